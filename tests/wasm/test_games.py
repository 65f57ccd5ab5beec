"""A `Game` on the compiled engine, beside one on the interpreter."""

import os
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import wasmtime

import hoyle
from hoyle import wasm
from hoyle.game import engines
from hoyle.interpreter import Interpreter

FAULTY = """game "Faulty"
seats a
var n = 0
action share(among: 0..2): n = 6 / among
flow:
    take turns: choose share
"""
TALKATIVE = """game "Talkative"
seats a
action talk:
    for each n in 1..15000: say "{n} {n} {n} {n} {n} {n} {n} {n} {n} {n} {n} {n}"
flow:
    take turns: choose talk
"""


def played(game, moves, seed=0):
    choices = random.Random(seed)
    while game.moves_made < moves and not game.over:
        game.play(choices.choice(game.legal_moves(choices.choice(game.to_move))))
    return game


@pytest.fixture(params=["unchecked", "public"])
def binding(request, monkeypatch):
    """Each way of calling a module. The first must not come to use the second unnoticed."""
    if request.param == "public":
        monkeypatch.setattr("hoyle.wasm.binding._UNCHECKED", "no_such_function")
    else:
        monkeypatch.delattr(wasmtime.Func, "__call__")


def test_a_fault_leaves_the_game_as_it_was_by_either_binding(binding):
    game = hoyle.loads(FAULTY).new_game(engine="wasm")
    for _ in range(2):
        with pytest.raises(hoyle.PlayFault, match=r"divides by zero \(after a played `share 0`\)"):
            game.play("share 0")
    game.play("share 2")
    assert (game.moves_made, game.view("a")["vars"]["n"]) == (1, 3)


def test_events_that_outgrow_the_modules_memory_all_arrive(binding):
    game = hoyle.loads(TALKATIVE).new_game(engine="wasm")
    said = [event for event in game.play("talk") if event.kind == "say"]
    assert (len(said), said[-1].text.split()[0]) == (15000, "15000")


@pytest.mark.parametrize("name", ["keezen", "goofspiel", "crazy_eights"])
@pytest.mark.parametrize("chance", ["auto", "manual"])
def test_a_seed_gives_the_same_save_on_either_engine(name, chance):
    rules = hoyle.load(name)
    one, other = (
        played(rules.new_game(seed=4, chance=chance, engine=engine), 120)
        for engine in ("interpreter", "wasm")
    )
    assert one.dumps() == other.dumps()
    assert one.history(hoyle.REFEREE) == other.history(hoyle.REFEREE)
    assert one.key() == other.key() == hoyle.restore(one.dumps(), engine="wasm").key()


@pytest.mark.parametrize("name", ["hearts", "pig"])
def test_both_engines_count_the_same_results(name):
    program = hoyle.load(name).program()
    ours, theirs = (
        engine(program).results(5, 3, first=2, cap=40, counts=True, choices=True)
        for engine in (Interpreter, wasm.Engine)
    )
    assert ours == theirs and sum(ours.counts.actions.values()) == sum(ours.decisions) == 200


def test_a_game_changes_over_to_the_compiled_engine_and_plays_on_alike(monkeypatch):
    monkeypatch.setattr(engines, "_SECONDS_BEFORE_COMPILING", 0)
    rules = hoyle.load("crazy_eights")
    game = played(rules.new_game(seed=2), 3)
    engines.finish_compiling()
    expected = played(played(rules.new_game(seed=2, engine="interpreter"), 3), 30)
    monkeypatch.delattr(Interpreter, "play")
    assert played(game, 30).dumps() == expected.dumps()
    while game.moves_made:
        game.undo()
    assert game.key() == rules.new_game(seed=2).key()


def test_a_short_game_loads_no_compiler():
    script = """
import sys, hoyle
hoyle.load("tic_tac_toe").new_game().play("place cell.1.1")
print("wasmtime" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_process_can_fork_and_exit_while_it_compiles():
    script = """
import os, hoyle
from hoyle.game import engines
engines._SECONDS_BEFORE_COMPILING = 0
rules = hoyle.load("hearts")
rules.new_game().legal_moves("north")
if not os.fork():
    os._exit(rules.new_game(engine="wasm").view("north")["zones"]["hand.north"]["count"])
print(os.waitstatus_to_exitcode(os.wait()[1]))
hoyle.load("keezen").new_game().legal_moves()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "13\n"


def test_threads_share_the_compiled_rules():
    rules = hoyle.load("hearts")

    def save(seed, engine="wasm"):
        return played(rules.new_game(seed=seed, engine=engine), 60, seed).dumps()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(save, range(12))) == [save(n, "interpreter") for n in range(12)]


def test_a_pickle_keeps_the_engine_that_was_asked_for(monkeypatch):
    data = pickle.dumps(played(hoyle.load("pig").new_game(engine="wasm"), 5))
    monkeypatch.delattr(Interpreter, "play")
    assert played(pickle.loads(data), 9).moves_made == 9


def test_an_unknown_engine_is_refused_by_name():
    rules = hoyle.load("pig")
    with pytest.raises(hoyle.UsageError, match="no engine 'fast'"):
        rules.new_game(engine="fast")
    with pytest.raises(hoyle.UsageError, match="no engine 'fast'"):
        hoyle.restore(rules.new_game().dumps(), engine="fast")
