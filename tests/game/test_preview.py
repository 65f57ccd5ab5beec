"""What a move is sure to cause, and when it can be taken back."""

import random

import pytest

import hoyle
from hoyle import bots

SAFE = hoyle.loads("""\
game "Safe"
seats ann, bo
cards coin:
    name  count
    Gold  2
    Tin   2
zone bag: seen by nobody
zone purse per seat: seen by its owner
zone counter
var code per seat: 1..3, seen by its owner
var total = 0

action guess(number: 1..3):
    discloses code
    say "{me} tries {number}."
    if number = code[next(me)]: say "It opens."
    say "{me} steps back."
action tally: add 1 to total
action boast:
    discloses code
    say "Mine is {code[me]}."
action pay(item: purse[me]): move item to counter
action search:
    discloses purse
    if purse[next(me)] has Gold: say "It clinks."
action rob: move purse[next(me)] to counter
action toss:
    say "Up it goes."
    roll side: 1..2
    say "It is {side}."

flow:
    for each player in seat:
        deal 1 from bag to purse[player]
        roll secretly digit: 1..3
        code[player] = digit
    take turns until total = 9: choose guess, tally, boast, pay, search, rob, toss
""")


def safe(coin="Gold", code=2):
    game = SAFE.new_game(chance="manual")
    for outcome in ("deal Tin", "roll 3", f"deal {coin}", f"roll {code}"):
        game.play(outcome)
    return game


@pytest.mark.parametrize(
    ("move", "kinds", "said"),
    [
        ("guess 2", "move say", ["ann tries 2."]),
        ("tally", "move set turn", []),
        ("boast", "move say turn", ["Mine is 3."]),
        ("pay Tin", "move card turn", []),
        ("search", "move", []),
        ("rob", "move", []),
        ("toss", "move say", ["Up it goes."]),
    ],
)
def test_a_preview_stops_at_chance_and_at_another_seats_secret(move, kinds, said):
    for game in (safe("Gold", 2), safe("Tin", 1)):
        before, events = game.dumps(), game.preview(move)
        assert [event.kind for event in events] == kinds.split()
        assert [event.text for event in events if event.kind == "say"] == said
        assert game.dumps() == before


def test_a_preview_refuses_what_play_would():
    with pytest.raises(hoyle.IllegalMove):
        safe().preview("pay Gold")
    with pytest.raises(hoyle.IllegalMove):
        safe().preview("tally", "bo")


def test_a_preview_of_keezen_has_the_landing_and_the_capture(bundled):
    game = bundled("keezen").new_game(players=2, chance="manual")
    for card in ("AS", "5S", "2S", "3S", "6S", "AH", "QH", "QS", "8H", "9H"):
        game.play(f"deal {card}")
    for move in ("enter AS", "enter AH"):
        game.play(move)
    (step,) = [e.data for e in game.preview("advance 5S pawn.red.1 5") if e.kind == "piece"]
    assert (step["from"], step["to"]) == ("track.0", "track.5")


@pytest.mark.sampled(4)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_a_preview_is_sure_and_is_the_same_in_any_world_that_fits(bundled, name):
    game, rng, dealer = bundled(name).new_game(seed=3), random.Random(3), bots.Dealer(seed=3)
    for _ in range(12):
        if game.over:
            break
        seat = game.to_move[0]
        move = rng.choice(game.legal_moves(seat))
        events, world = game.preview(move), dealer.deal(bots.Situation(game, seat))
        assert events[0].kind == "move"
        assert world.preview(str(move), seat) == events
        assert world.play(str(move), seat)[: len(events)] == events
        assert game.play(move)[: len(events)] == events


@pytest.mark.parametrize(
    ("move", "allowed"),
    [("tally", True), ("guess 1", False), ("boast", False), ("pay Tin", False), ("search", False)],
)
def test_only_a_move_that_shows_nothing_hidden_can_be_taken_back(move, allowed):
    for game in (safe("Gold", 2), safe("Tin", 1)):
        game.play(move)
        assert game.can_take_back("ann") is allowed
        assert not game.can_take_back("bo")


def test_half_a_seven_can_be_taken_back_but_not_the_card(bundled):
    game = bundled("keezen").new_game(players=2, chance="manual")
    for card in ("AS", "5S", "KS", "7S", "6S", "AH", "2H", "3H", "8H", "9H"):
        game.play(f"deal {card}")
    red, blue = "advance 5S pawn.red.1 5", "advance 2H pawn.blue.1 2"
    for move in ("enter AS", "enter AH", red, blue, "enter KS", "advance 3H", "split 7S"):
        game.play(move)
    assert not game.can_take_back("red")
    before = game.view("red")
    game.play("part pawn.red.1 3")
    assert str(game.take_back("red")) == "part pawn.red.1 3"
    assert game.view("red") == before


def test_a_host_can_allow_a_take_back_after_chance_and_answers():
    game = safe()
    assert not game.can_take_back("ann", freely=True)
    before = game.dumps()
    for move in ("toss", "roll 1", "tally"):
        game.play(move)
    with pytest.raises(hoyle.IllegalMove):
        game.take_back("ann")
    assert str(game.take_back("ann", freely=True)) == "toss"
    assert game.dumps() == before
