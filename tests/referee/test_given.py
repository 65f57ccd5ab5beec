"""Games that begin at a given position, and expressions that a referee works out."""

import json
import pickle
from collections import Counter
from functools import cache

import pytest

import hoyle

PUZZLE = "pawn[red][1] at track[5], hand[red] = 4H 5S"


@cache
def load(name):
    return hoyle.load(name)


def cards_in(game, zone):
    return [card["name"] for card in game.view(hoyle.REFEREE)["zones"][zone]["cards"]]


@pytest.mark.parametrize("engine", ["interpreter", "wasm"])
def test_a_given_game_plays_on_and_survives_saving_pickling_undo_and_replay(engine):
    game = load("keezen").new_game(4, 1, engine=engine, given=PUZZLE)
    opening = game.view(hoyle.REFEREE)
    moves = ["advance 4H pawn.red.1 -4", "advance 5S pawn.red.1 5"]
    assert [str(move) for move in game.legal_moves("red")] == moves
    for _ in range(30):
        game.play(game.legal_moves()[0])
    for other in (hoyle.restore(game.dumps(), rules=game.rules), pickle.loads(pickle.dumps(game))):
        assert other.dumps() == game.dumps() and other.history("red") == game.history("red")
    assert next(game.replay()).view(hoyle.REFEREE) == opening
    while game.moves_made:
        game.undo()
    assert game.view(hoyle.REFEREE) == opening


def test_a_save_opens_by_its_named_position_if_the_state_is_laid_out_otherwise(monkeypatch):
    game = load("ludo").new_game(2, 4, given="pawn[red][1] at track[5], green to move")
    for _ in range(6):
        game.play(game.legal_moves()[0])
    text = game.dumps()
    monkeypatch.setattr(game.rules.setup(2), "layout_digest", b"next")
    again = hoyle.restore(text, rules=game.rules)
    assert again.key() == game.key() and again.history(None) == game.history(None)
    save = json.loads(text)
    save["steps"][0]["position"]["zones"] = 3
    with pytest.raises(hoyle.SaveError, match=r"steps\[0\].position"):
        hoyle.restore(json.dumps(save), rules=game.rules)


def test_the_cards_that_are_not_placed_are_dealt_at_random_and_no_hand_is_left_short():
    clubs = " ".join(f"{rank}C" for rank in (*range(2, 11), *"JQKA"))
    holders = Counter()
    for seed in range(10):
        game = load("hearts").new_game(seed=seed, given=f"hand[north] = {clubs}, north to move")
        hands = {seat: cards_in(game, f"hand.{seat}") for seat in game.seats}
        assert hands["north"] == clubs.split() and {len(hand) for hand in hands.values()} == {13}
        holders.update(seat for seat, hand in hands.items() if "QS" in hand)
    assert holders.keys() == {"east", "south", "west"}


def test_the_same_seed_deals_the_same_rest():
    one, same, other = (load("keezen").new_game(4, seed, given=PUZZLE).key() for seed in (1, 1, 2))
    assert one == same != other


def test_a_deal_that_breaks_an_invariant_is_made_again():
    text = """game "Odd"
seats a, b
cards coin: Gold, Tin, Lead
zone bag
zone hand per seat
action wait: say "{me} waits."
flow:
    move Gold from bag to hand[b]
    take turns: choose wait
always no_lead: hand[b] has no Lead
"""
    rules = hoyle.loads(text)
    for seed in range(8):
        assert cards_in(rules.new_game(seed=seed, given="hand[a] = Gold"), "hand.b") == ["Tin"]


def test_facts_may_stand_on_several_lines_and_hold_a_picture():
    given = "given mark = picture:\n    x x .\n    o o .\n    . . .\nturn = 5,\no to move"
    game = load("tic_tac_toe").new_game(given=given)
    assert (game.to_move, game.evaluate("turn"), len(game.legal_moves())) == (("o",), 5, 5)


def test_with_manual_chance_the_roll_that_opens_the_turn_is_the_callers():
    game = load("ludo").new_game(chance="manual", given="pawn[red][1] at track[5]")
    game.play("roll 3")
    game.play("advance pawn.red.1")
    assert game.evaluate("pawn[red][1].at") == "track.8"


def test_a_game_without_turns_begins_at_its_first_choice():
    roles = zip(
        ("ada", "ben", "cleo", "dag", "eva"), ("Wolf", "Seer", *["Villager"] * 3), strict=True
    )
    game = load("werewolf").new_game(5, 1, given=", ".join(f"role[{s}] = {r}" for s, r in roles))
    assert game.view("ada")["vars"]["role.ada"] == "Wolf" and game.to_move == game.seats
    assert "role.ada" not in game.view("ben")["vars"]


@pytest.mark.parametrize(
    ("given", "line", "column", "message"),
    [
        ("round = 2, hnad[red] = 4H", 1, 12, "the name `hnad` is not known"),
        ("round = 2\nhand[red] 4H", 2, 11, "expected `=`, `at` or `to`"),
        ("hand[red] = 4H 4H", 1, 16, "no copy of this card left"),
        ("hand[red] = 4H,", 1, 16, "stops short"),
        ("green to move", 1, 1, "this seat is not playing"),
        ("  ", 1, 1, "there is nothing here"),
        ("pawn[red][1] at track[5], pawn[blue][1] at track[5]", 1, 1, "`one_pawn_to_a_field` is"),
    ],
)
def test_a_wrong_position_is_refused_at_its_place(given, line, column, message):
    with pytest.raises(hoyle.RulesError) as raised:
        load("keezen").new_game(2, given=given)
    (problem,) = raised.value.problems
    assert (problem.file, problem.line, problem.column) == ("<given>", line, column)
    assert message in problem.message


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * count(hand[me])", 5),
        ("hand[red]", ["4H", "5S"]),
        ("pawn[red][1].at", "track.5"),
        ("pawn on track[6]", None),
        ("protected(pawn[red][1])", False),
        ("path(pawn[red][1].at, 2)", ["track.6", "track.7"]),
        ("player in seat\nwhere player is not me", ["blue", "green", "yellow"]),
        ("me can advance and me cannot enter", True),
        ("fields", 64),
    ],
)
def test_an_expression_gives_plain_data(expression, value):
    game = load("keezen").new_game(4, 1, given=PUZZLE)
    before, found = game.dumps(), game.evaluate(expression)
    assert (found, type(found)) == (value, type(value)) and game.dumps() == before


def test_a_family_is_keyed_by_its_index_and_me_may_be_given():
    game = load("keezen").new_game(2, 1, given=f"{PUZZLE}, hand[blue] = KH")
    assert game.evaluate("hand") == {"red": ["4H", "5S"], "blue": ["KH"]}
    assert game.evaluate("hand[me]", "blue") == ["KH"]


def test_an_expression_follows_the_game_and_may_name_a_route_that_no_rule_does():
    game = load("parkkipeli").new_game(["Pukkila", "Krookla"], 1, given="bonus = 0")
    assert game.evaluate("shares(Pukkila)") == 4
    assert game.evaluate("routes(w20, w21)")[0] == "w20-Pukkila-w21"
    game.resign("Krookla")
    assert game.evaluate("winners") == ["Pukkila"]


@pytest.mark.parametrize(
    ("expression", "error", "message"),
    [
        ("count(hnad)", hoyle.RulesError, "<expression>:1:7: the name `hnad` is not known"),
        ("1 +", hoyle.RulesError, "<expression>:1:4: this line stops short"),
        ("1 / (round - 1)", hoyle.PlayFault, "divides by zero"),
        (None, hoyle.UsageError, "an expression is text"),
    ],
)
def test_a_wrong_expression_is_refused_and_spoils_no_other(expression, error, message):
    game = load("keezen").new_game(4, 1)
    with pytest.raises(error, match=message):
        game.evaluate(expression)
    assert game.evaluate("round + 1") == 2


def test_expressions_do_not_use_up_the_limit_on_code():
    game = hoyle.load("pig", limits=hoyle.Limits(code=600)).new_game()
    assert [game.evaluate(f"{n} + banked[me] + at_risk") for n in range(200)] == [*range(200)]


def test_a_card_taken_from_a_row_is_replaced_where_it_lay():
    for seed in range(6):
        game = load("klondike").new_game(seed=seed, given="waste = AS AH AD AC KS KH KD KC QS QH")
        zones = game.view(hoyle.REFEREE)["zones"]
        for size in range(1, 8):
            faces = [copy["face_up"] for copy in zones[f"column.{size}"]["copies"]]
            assert faces == [False] * (size - 1) + [True]


def test_the_card_that_the_set_up_turned_up_is_not_one_that_is_given():
    hand = " ".join(f"{rank}{suit}" for rank in "234" for suit in "CDHS")
    for seed in range(12):
        game = load("crazy_eights").new_game(seed=seed, given=f"hand[north] = {hand}")
        assert game.evaluate("starter") == [game.evaluate("top")]


def test_two_seats_cannot_both_be_given_the_move():
    with pytest.raises(hoyle.HoyleError, match="given the move already"):
        hoyle.load("tic_tac_toe").new_game(given="x to move, o to move")
