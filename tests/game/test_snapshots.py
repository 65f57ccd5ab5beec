"""Snapshots, restoring with rules that are loaded, and the recent part of a history."""

import copy
import json
import pickle
import random

import pytest
from attrs import evolve

import hoyle
from hoyle.game import snapshots, state_of

COUNT = """\
game "Count"
seats a, b, c
players 2, 3
setting goal = 50 in 1..100
var total = 0
action go(jump: (-200, 1, 200)): add jump to total
flow: take turns: choose go
win reached: total = goal
"""


@pytest.fixture(scope="module")
def count():
    return hoyle.loads(COUNT)


@pytest.mark.sampled(4)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_a_resumed_game_has_the_same_position_and_the_same_future(bundled, wander, name):
    game = bundled(name).new_game(seed=5)
    wander(game, 23)
    again = bundled(name).resume(game.snapshot())
    assert (again.moves_made, again.history(None)) == (game.moves_made, [])
    for move in wander(game.copy(), 25, seed=1):
        assert again.play(str(move), move.seat) == game.play(move)
    assert again.view(hoyle.REFEREE) == game.view(hoyle.REFEREE)
    assert again.snapshot() == game.snapshot()


def test_a_snapshot_does_not_grow_with_the_game(bundled, wander):
    game = bundled("keezen").new_game(players=4, seed=5)
    wander(game, 300)
    assert len(game.snapshot()) < 600


def test_a_snapshot_keeps_the_seating_manual_chance_and_any_number(count):
    game = count.new_game(players=["a", "c"], chance="manual")
    game.play("go -200")
    again = count.resume(game.snapshot())
    assert (again.seats, again.to_move) == (("a", "c"), ("c",))
    assert again.view("a")["vars"]["total"] == -200
    assert json.loads(again.dumps())["chance"] == "manual"


def test_a_resumed_game_saves_undoes_replays_and_pickles(market, wander):
    game = market.new_game(seed=2)
    wander(game, 3)
    again = market.resume(game.snapshot())
    with pytest.raises(hoyle.UsageError, match="no move to undo"):
        again.undo()
    made = wander(again, 3)
    assert json.loads(again.dumps())["version"] == 2
    for other in (
        hoyle.restore(again.dumps()),
        pickle.loads(pickle.dumps(again)),
        copy.copy(again),
    ):
        assert (other.snapshot(), other.history("ben")) == (again.snapshot(), again.history("ben"))
        assert [each.moves_made for each in other.replay()] == [3, 4, 5, 6]
        assert [other.undo() for _ in made] == made[::-1]
        assert other.snapshot() == game.snapshot()


@pytest.mark.parametrize("chance", ["auto", "manual"])
def test_a_resumed_games_save_opens_by_name_from_its_first_turn(market, monkeypatch, chance):
    game = market.new_game(seed=2, chance=chance)
    while game.to_move == ("chance",):
        game.play(game.legal_moves()[0])
    again = market.resume(game.snapshot())
    again.play(again.legal_moves()[0])
    text = again.dumps()
    assert hoyle.restore(text, rules=market).dumps() == text
    monkeypatch.setattr(market.setup(), "layout_digest", b"next")
    later = hoyle.restore(text, rules=market)
    assert (later.key(), later.history("anna")) == (again.key(), again.history("anna"))


def test_any_damage_to_a_snapshot_is_refused(market):
    text = market.new_game(seed=2).snapshot()
    altered = [text[:n] + c + text[n + 1 :] for n in range(len(text)) for c in ("A", "_", "ä", "")]
    for bad in {*altered, *(text[:n] for n in range(len(text))), text + "A", text * 2} - {text}:
        with pytest.raises(hoyle.SaveError):
            market.resume(bad)
    for bad in (None, 3, b"\xff", market.new_game().dumps()):
        with pytest.raises(hoyle.SaveError, match="snapshot"):
            market.resume(bad)
    for good in (f"\ufeff{text}\r\n", text.encode()):
        assert market.resume(good).snapshot() == text


def test_a_snapshot_with_a_true_checksum_and_an_impossible_position_is_refused(market):
    good = snapshots.loads(market.new_game(seed=2).snapshot())
    forgeries = [
        {"seats": [0, 9]},
        {"seats": [0]},
        {"changes": [3 * 10**6]},
        {"changes": [14, 900]},
    ]
    for change in [*forgeries, {"changes": [*good.changes[:3], 2]}]:
        with pytest.raises(hoyle.SaveError, match="altered"):
            market.resume(snapshots.dumps(evolve(good, **change)))


def test_a_forged_result_or_card_of_a_pile_is_refused(bundled):
    rules = bundled("fireworks")
    game, program = rules.new_game(seed=1), rules.program()
    hand = next(zone.order for zone in program.zones if zone.order and zone.order.variables)
    for slot in (program.result, hand.cards, hand.variables[0].address):
        state = list(state_of(game))
        state[slot] = 900
        forged = evolve(snapshots.loads(game.snapshot()), changes=snapshots.changes(program, state))
        with pytest.raises(hoyle.SaveError, match="altered"):
            rules.resume(snapshots.dumps(forged))


def test_a_snapshot_of_other_rules_or_a_later_version_is_refused(count):
    text = count.new_game().snapshot()
    for other in (hoyle.loads(COUNT, settings={"goal": 9}), hoyle.loads(COUNT.replace("50", "9"))):
        with pytest.raises(hoyle.SaveError, match="other rules"):
            other.resume(text)
    with pytest.raises(hoyle.SaveError, match="version is 2"):
        count.resume(text.replace("-1:", "-2:"))
    with pytest.raises(hoyle.SaveError, match="another version of Hoyle"):
        count.resume(snapshots.dumps(evolve(snapshots.loads(text), layout=b"else")))
    same = hoyle.loads(COUNT.replace("\n", "\r\n"), settings={"goal": 50})
    assert same.resume(text).snapshot() == text


def test_restore_uses_the_rules_that_it_is_given_if_they_are_the_saves(count):
    game = count.new_game()
    game.play("go 1")
    assert hoyle.restore(game.dumps(), rules=count).rules is count
    same = hoyle.loads(COUNT, settings={"goal": 50})
    assert hoyle.restore(game.dumps(), rules=same).key() == game.key()
    with pytest.raises(hoyle.SaveError, match="setting `goal`"):
        hoyle.restore(game.dumps(), rules=hoyle.loads(COUNT, settings={"goal": 9}))
    with pytest.raises(hoyle.SaveError, match="other rules"):
        hoyle.restore(game.dumps(), rules=hoyle.loads(COUNT.replace("50", "9")))
    with pytest.raises(hoyle.UsageError):
        hoyle.restore(game.dumps(), rules="count")


def test_history_since_is_a_slice_of_the_history(market, wander):
    game, rng = market.new_game(seed=4), random.Random(4)
    for turn in range(9):
        wander(game, 2, seed=turn)
        if turn % 3 == 0:
            game.undo()
        for viewer in ("anna", None, hoyle.REFEREE):
            whole = game.history(viewer)
            for since in (rng.randrange(len(whole)), len(whole), 999, -3, -999):
                assert game.history(viewer, since=since) == whole[since:]
    with pytest.raises(hoyle.UsageError, match="since"):
        game.history("anna", since="3")
    with pytest.raises(hoyle.UsageError, match="number of moves"):
        game.last_events("anna", None)
    with pytest.raises(hoyle.UsageError, match="takes events"):
        game.narrate([{"text": "Hello."}])
