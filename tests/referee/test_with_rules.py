"""Changing the rules between turns."""

import pickle
import random
from functools import cache

import pytest

import hoyle
from hoyle import REFEREE

GAME = """game "Orchard"
seats ann, bob, cid
players 2..3
cards fruit:
    name   count
    Apple  4
    Plum   2
zone tree: ordered, seen by nobody
zone basket per seat: seen by its owner
zone compost
var ladder: 0..9 = 0
action pick:
    deal 1 from tree to basket[me]
action climb:
    choose rungs: 1..2
    add rungs to ladder
procedure season(boss):
    take one turn each from boss: choose pick, climb
    say "{boss} counts the fruit."
flow:
    shuffle tree
    do season(ann)
    repeat 2 times: do season(bob)
"""


@cache
def orchard(*changes):
    text = GAME
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return hoyle.loads(text)


def after(*moves, players=2):
    game = orchard().new_game(players, 1)
    for move in moves:
        game.play(move)
    return game


def counts(game):
    return {name: zone["count"] for name, zone in game.view(REFEREE)["zones"].items()}


@pytest.mark.sampled(6)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_the_same_rules_leave_a_bundled_game_as_it_stands(name):
    rules, choices, changed = hoyle.load(name), random.Random(1), 0
    game = rules.new_game(seed=1, engine="interpreter")
    while not game.over and changed < 2:
        try:
            mended = game.with_rules(rules)
        except hoyle.UsageError as error:
            assert "only between turns" in str(error)
        else:
            changed += 1
            assert all(mended.view(seat) == game.view(seat) for seat in (*game.seats, REFEREE))
        game.play(choices.choice(game.legal_moves(game.to_move[0])))
    assert changed == 2


@pytest.mark.parametrize("engine", ["interpreter", "wasm"])
def test_a_house_rule_holds_from_then_on_and_the_game_survives_a_save(engine):
    game = hoyle.load("keezen").new_game(4, 1, engine=engine, given="hand[red] = KH 2H")
    game.play("enter KH")
    mended = game.with_rules(hoyle.load("keezen", ["king_13", "jokers"]))
    assert (mended.moves_made, mended.to_move, game.rules.variants) == (1, ("blue",), ())
    assert mended.evaluate("hand") == game.evaluate("hand")
    assert mended.evaluate("pawn on track[0]") == "pawn.red.1"
    assert mended.evaluate("steps(KH)") == [13] and mended.evaluate("deck has joker")
    for _ in range(20):
        mended.play(mended.legal_moves()[0])
    for other in (hoyle.restore(mended.dumps()), pickle.loads(pickle.dumps(mended))):
        assert other.dumps() == mended.dumps() and other.key() == mended.key()


def test_the_place_in_the_flow_is_kept_when_every_thing_gets_another_number():
    game = after("pick", "pick", "pick")
    mended = game.with_rules(orchard("    Apple  4", "    Fig    3\n    Apple  4"))
    assert counts(mended) == counts(game) | {"tree": 6}
    movers, told = [], []
    while not mended.over:
        movers += mended.to_move
        told += [event.text for event in mended.play("pick") if event.kind == "say"]
    assert movers == ["ann", "bob", "ann"] and told == ["bob counts the fruit."] * 2


@pytest.mark.parametrize("chance", ["auto", "manual"])
def test_the_roll_that_opened_the_turn_stands(chance):
    rules = hoyle.load("ludo")
    for seed in range(4):
        game = rules.new_game(seed=seed, chance=chance, given="turn = 3")
        if chance == "manual":
            game.play(f"roll {seed + 1}")
        assert game.copy(seed=9).with_rules(rules).with_rules(rules).key() == game.key()


def test_a_resumed_game_and_one_with_a_leaver_can_be_changed():
    game = after("pick", players=3)
    game.resign("cid")
    for each in (game, game.rules.resume(game.snapshot())):
        mended = each.with_rules(orchard("0..9", "0..20"))
        mended.play("pick")
        assert (mended.resigned, mended.to_move) == (("cid",), ("bob",))  # The next season.


def test_the_rules_cannot_change_within_a_turn_or_after_the_end():
    game = after("climb")
    with pytest.raises(hoyle.UsageError, match="only between turns"):
        game.with_rules(orchard())
    game.end([])
    with pytest.raises(hoyle.UsageError, match="the game is over"):
        game.with_rules(orchard())


@pytest.mark.parametrize(
    ("changes", "misfit"),
    [
        (("ladder", "stool"), "`ladder` is `2`, and these rules lack it"),
        (("0..9", "0..1"), "`ladder` is `2`, which it cannot be"),
        (("basket", "sack"), "`basket.ann` holds cards, and these rules lack that zone"),
        (("Apple", "Pear", "Plum", "Fig"), "these rules have no such card"),
        (("2 times", "5 times"), "needs a value for `flow: repeat 5 times`"),
        (("take one turn each", "take turns"), "no place like `procedure season: take one turn"),
        (("flow:", "always low: ladder < 2\nflow:"), "the invariant `low` is broken"),
        (("ann, bob, cid", "ann, bob, cid\nplayers 3", "players 2..3\n", ""), "cannot seat ann"),
    ],
)
def test_it_says_what_cannot_be_carried(changes, misfit):
    game = after("pick", "climb", "rungs 2")
    with pytest.raises(hoyle.UsageError) as raised:
        game.with_rules(orchard(*changes))
    assert misfit in str(raised.value)


def test_what_is_named_is_left_behind_and_its_cards_go_to_the_first_zone():
    rules = orchard("ladder", "stool", "basket", "sack")
    mended = after("pick", "climb", "rungs 2").with_rules(rules, dropping=["ladder", "basket"])
    assert mended.evaluate("stool") == 0 and counts(mended)["tree"] == 6


def test_every_zone_can_be_left_behind():
    plain = 'game "G"\nseats a, b\naction wait: say "Hm."\nflow: take turns: choose wait\n'
    game = hoyle.loads(f"{plain}cards coin: Gold\nzone bag\n").new_game()
    with pytest.raises(hoyle.UsageError, match="`bag` holds cards"):
        game.with_rules(rules := hoyle.loads(plain))
    assert game.with_rules(rules, dropping=["bag"]).view(None)["zones"] == {}


def test_positions_still_count_towards_a_repetition():
    rules = hoyle.load("chess")
    game = rules.new_game()
    shuffle = ["move g1 f3", "move g8 f6", "move f3 g1", "move f6 g8"]
    for move in shuffle:
        game.play(move)
    mended = game.with_rules(rules)
    for move in shuffle:
        mended.play(move)
    assert mended.result == "drawn"
