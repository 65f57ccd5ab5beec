"""A referee's calls give what they give in Python."""

import json
from functools import partial

import pytest
from attrs import evolve

import hoyle
from hoyle.export import export
from hoyle.game import snapshots


def refused(calls, action, *call):
    """Expects the error that Python raises."""
    with pytest.raises(hoyle.HoyleError) as error:
        action()
    message = getattr(error.value, "message", str(error.value))
    calls.expect({"threw": type(error.value).__name__, "message": message}, *call)


@pytest.mark.parametrize("chance", ["auto", "manual"])
def test_a_snapshot_and_a_save_that_begins_with_one_pass_both_ways(
    chance, bazaar, bazaar_folder, script, in_node
):
    game = bazaar.new_game(["constructor", "anna"], seed=5, chance=chance)
    script(bazaar).wander(game, 7, look_every=99)
    calls = script(bazaar)
    calls.expect("a game", "resume", f"\ufeff {game.snapshot()}\n")
    game = bazaar.resume(game.snapshot())
    refused(calls, game.undo, "undo")
    calls.expect("a game", "copy", {"seed": 9})
    calls.wander(game := game.copy(9), 3)
    calls.expect("a game", "restore", game.dumps())
    calls.wander(game, 3)
    *results, snapshot, save = in_node(bazaar_folder, [*calls.calls, ["snapshot"], ["dumps"]])
    calls.check(results)
    assert bazaar.resume(snapshot).view(hoyle.REFEREE) == game.view(hoyle.REFEREE)
    assert json.loads(save) == json.loads(game.dumps())


def test_a_save_of_a_given_or_a_mended_game_comes_back_whole(
    bazaar, bazaar_folder, script, in_node
):
    given = bazaar.new_game(seed=1, given="hand[anna] = Blue Cheese, coins[anna] = 5")
    ((_, text),) = bazaar.assembly.texts()
    earlier = hoyle.loads(text.replace("1..6", "1..8")).new_game(seed=2)
    for seat in earlier.seats:
        earlier.play("hoard 1", seat)
    for game in (given, earlier.with_rules(bazaar)):
        calls = script(bazaar)
        calls.expect("a game", "restore", game.dumps())
        calls.wander(game, 2)
        *results, save = in_node(bazaar_folder, [*calls.calls, ["dumps"]])
        calls.check(results)
        assert json.loads(save) == json.loads(game.dumps())


def test_a_damaged_snapshot_or_one_of_other_rules_is_refused(bazaar, bazaar_folder, in_node):
    good = bazaar.new_game(seed=1).snapshot()
    ((_, text),) = bazaar.assembly.texts()

    def forged(**parts):
        return snapshots.dumps(evolve(snapshots.loads(good), **parts))

    deck = bazaar.program().zones[0].address
    damaged = [good[:-n] for n in range(1, 6)] + [good + "A", good + "=", "hoyle-position-1:"]
    damaged += [good[:n] + "AB"[good[n] == "A"] + good[n + 1 :] for n in range(17, len(good))]
    damaged += [forged(changes=changes) for changes in ([3 * 10**6], [2], [3 * deck], [11, 99])]
    cases = {
        **dict.fromkeys(damaged, "cut short or altered"),
        "": "no snapshot",
        7: "the text that `snapshot` gives",
        good.replace("-1:", "-2:"): "version is 2",
        hoyle.loads(text, settings={"rounds": 3}).new_game().snapshot(): "other rules",
        bazaar.new_game(["björn", "anna"]).snapshot(): "is only for",
        forged(seats=[7]): "is only for",
        forged(layout=b"1234"): "another version",
    }
    errors = in_node(bazaar_folder, [["resume", text] for text in cases])
    for said, error in zip(cases.values(), errors, strict=True):
        assert error["threw"] == "SaveError"
        assert said in error["message"]


def test_half_a_seven_can_be_taken_back_and_more_if_the_host_allows(script, in_node, tmp_path):
    rules = hoyle.load("keezen")
    export(rules, tmp_path, [2])
    calls = script(rules)
    game = calls.new_game(seed=1)
    while not (splits := [move for move in game.legal_moves() if move.action == "split"]):
        calls.play(game, game.legal_moves()[0])
    calls.play(game, splits[0])
    seat, other = game.to_move[0], next(s for s in game.seats if s not in game.to_move)
    refused(calls, lambda: game.take_back(seat), "takeBack", seat)
    calls.play(game, part := game.legal_moves()[0])
    calls.expect(False, "canTakeBack", other)
    calls.expect(True, "canTakeBack", seat)
    calls.expect(part.to_json(), "takeBack", seat)
    game.take_back(seat)
    calls.expect(True, "canTakeBack", other, {"freely": True})
    calls.expect(game.take_back(other, freely=True).to_json(), "takeBack", other, {"freely": True})
    calls.wander(game, 2)
    calls.check(in_node(tmp_path, calls.calls))


@pytest.mark.parametrize("chance", ["auto", "manual"])
def test_seats_resign_at_any_moment_and_the_save_holds_it(
    chance, bazaar, bazaar_folder, script, in_node
):
    calls = script(bazaar)
    for made, seat in [(14, "anna"), (9, "constructor"), (1, "björn"), (0, "anna")]:
        calls.wander(game := calls.new_game(3, made, chance), made, look_every=99)
        calls.expect([event.to_json() for event in game.resign(seat)], "resign", seat)
        refused(calls, partial(game.resign, seat), "resign", seat)
        for each in game.seats:
            calls.expect(False, "canTakeBack", each, {"freely": True})
        calls.wander(game, 4)
        calls.expect("a game", "restore", game.dumps())
        calls.look(game)
    while game.to_move == ("chance",):
        calls.play(game, game.legal_moves()[0])
    suggest = ["suggest", game.to_move[0], {"playouts": 20}]
    *results, move, save = in_node(bazaar_folder, [*calls.calls, suggest, ["dumps"]])
    calls.check(results)
    assert move in [each.to_json() for each in game.legal_moves(game.to_move[0])]
    assert json.loads(save) == json.loads(game.dumps())


def test_a_referee_ends_a_game_and_undoes_that(bazaar, bazaar_folder, script, in_node):
    calls = script(bazaar)
    game = calls.new_game(3)
    refused(calls, lambda: game.end([], "x" * 201), "end", [], "x" * 201)
    no_seat = "there is no seat `bo` in this game; the seats are anna, björn and constructor"
    calls.expect({"threw": "UsageError", "message": no_seat}, "end", ["bo"])
    reason = " {seat}\tran\x85out of \U0001f550\x1b[2J\ufeff. "
    for ending in ([[]], [[], "Time."], ["anna"], [["constructor", "anna", "anna"], reason]):
        if game.over:
            calls.expect(game.undo().to_json(), "undo")
        calls.expect([event.to_json() for event in game.end(*ending)], "end", *ending)
        calls.expect("a game", "restore", game.dumps())
        calls.look(game)
    refused(calls, lambda: game.end([]), "end", [])
    refused(calls, lambda: game.resign("anna"), "resign", "anna")
    *results, save = in_node(bazaar_folder, [*calls.calls, ["dumps"]])
    calls.check(results)
    assert json.loads(save) == json.loads(game.dumps())


@pytest.mark.parametrize(
    "step", [{"resign": ["anna"]}, {"end": None}, {"end": {"winners": [[]], "reason": ""}}]
)
def test_a_damaged_ruling_names_its_place(step, bazaar, bazaar_folder, in_node):
    (game := bazaar.new_game(3)).resign("anna")
    save = json.loads(game.dumps())
    save["steps"][1] = step
    (error,) = in_node(bazaar_folder, [["restore", json.dumps(save)]])
    assert error["threw"] == "SaveError"
    assert "`steps[1]`" in error["message"]
