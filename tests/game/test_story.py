"""What a player is told, and why a card cannot be played."""

import random

import pytest

import hoyle

GAME = """game "Market"
seats anna, bert
cards coin:
    name  count
    Gold  20
    Tin   20
zone bag: seen by nobody
zone hand per seat: seen by its owner
zone till
var sales = 0
procedure pay: move every coin from hand[me] to till
procedure boast:
    if sales > 1: say "{me} buys again."
    else: say "{me} buys."
action buy:
    do pay
    add 1 to sales
    do boast
action tip:
    if sales > 5: say "{me} is generous."
    move first(hand[me]) to till
action hoard:
    say "{me} reaches into the bag."
    deal 1 from bag to hand[me]
secret action wish(number: 1..2): add 1 to sales
flow:
    for each player in seat: deal 3 from bag to hand[player]
    take turns: choose buy, tip, hoard, wish
draw closed: turn = 9
"""
DEAL = ["deal Gold", "deal Gold", "deal Tin", "deal Tin", "deal Tin", "deal Tin"]


@pytest.fixture(scope="module")
def rules():
    return hoyle.loads(GAME)


def told(game, events):
    return [[each["text"] for each in part["sentences"]] for part in game.narrate(events)]


def after(rules, *moves):
    game = rules.new_game(chance="manual")
    for move in (*DEAL, *moves):
        game.play(move)
    return game


@pytest.mark.parametrize(
    ("moves", "viewer", "story"),
    [
        (["buy"], "bert", [["anna buys."]]),
        (["tip"], "bert", [["anna: tip.", "Gold goes from anna's hand to till."]]),
        (["wish 2"], "anna", [["anna: wish 2."]]),
        (["wish 2"], "bert", []),
        (["hoard", "deal Tin"], "bert", [["anna reaches into the bag."]]),
        (
            ["hoard", "deal Tin"],
            "anna",
            [["anna reaches into the bag.", "Tin goes from bag to anna's hand."]],
        ),
    ],
)
def test_the_rules_own_words_replace_the_engines(rules, moves, viewer, story):
    game = after(rules, *moves)
    assert told(game, game.last_events(viewer, len(moves))) == story


def test_cards_that_go_the_same_way_share_a_sentence_in_any_names(rules):
    game = after(rules).worded(names={"anna": "Ann"})
    assert told(game, game.history("anna")) == [["From bag to Ann's hand: Gold x2 and Tin."]]
    assert told(game, game.history(None)) == []


def test_dice_share_a_sentence():
    game = hoyle.loads(
        'game "G"\nseats a\nvar die per 1..3: 1..6\n'
        "flow:\n    roll die\n    take one turn each: choose face: die\n"
    ).new_game(chance="manual")
    for pips in (1, 3, 3):
        game.play(f"roll {pips}")
    assert told(game, game.history("a")) == [["The rolls are 1, 3 and 3."]]


def test_a_procedure_is_told_if_any_rule_does_it_in_silence():
    game = after(hoyle.loads(GAME.replace("move first(hand[me]) to till", "do pay")), "tip")
    assert told(game, game.last_events(None)) == [
        ["anna: tip.", "From anna's hand to till: Gold x2 and Tin."]
    ]


@pytest.mark.parametrize(
    ("name", "variants", "never"),
    [("parkkipeli", ["storm"], ("?", "facing", " is now ")), ("hearts", [], ("?", "seats along"))],
)
def test_no_bookkeeping_reaches_a_player(name, variants, never):
    game, luck = hoyle.load(name, variants).new_game(4, seed=1), random.Random(1)
    while not game.over and game.moves_made < 400:
        game.play(luck.choice(game.legal_moves(game.to_move[0])))
    events = game.history(game.seats[0])
    assert all(any(word in event["text"] for event in events) for word in never)
    assert [e["text"] for e in events if e["story"] and any(w in e["text"] for w in never)] == []


@pytest.fixture(scope="module")
def keezen():
    """Red has one pawn on its start, and holds a 7, a jack, a king and a 5."""
    game = hoyle.load("keezen").new_game(2, chance="manual")
    for card in ["AH", "7H", "JH", "KH", "5H", "2S", "3S", "5S", "6S", "8S"]:
        game.play(f"deal {card}")
    game.play("enter AH")
    game.play("fold")
    return game


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ("7H", "A 7 needs two pawns that can share its seven steps."),
        ("JH", "The pawns must differ in colour."),
        ("KH", "Your own pawn stands on your start."),
        ("QH", "QH is not among the cards that you can choose."),
        ("advance 5H pawn.red.1 11", "You cannot choose 11 with 5H."),
    ],
)
def test_a_card_is_refused_by_the_rule_that_came_nearest_to_allowing_it(keezen, move, message):
    assert keezen.why_not(move).message == message


def test_a_card_with_one_move_is_that_move(keezen):
    assert str(keezen.parse_move("5H")) == "advance 5H pawn.red.1 5"
