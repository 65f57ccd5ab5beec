import pickle
import signal
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from hoyle import interpreter, wasm
from hoyle.core.generator import Generator
from hoyle.errors import UsageError
from hoyle.interpreter.machine import Machine

COUNTING = """\
game "Counting"
seats anna, ben
cards coin:
    name   count
    penny  300
    crown  100
zone deck: seen by nobody
zone purse per seat
var total per seat = 0

action take(amount: 1..3):
    add amount to total[me]
    deal 1 from deck to purse[me]
    say "{me} takes {amount}."

flow:
    take turns until turn = 5: choose take

define score(player) = count(purse[player])
define estimate(player) = 10 * turn + player.number
"""


@pytest.fixture(scope="module")
def noughts(program_of):
    return wasm.Engine(program_of("tic_tac_toe"))


@pytest.fixture(scope="module")
def counting(program_of):
    return wasm.Engine(program_of(COUNTING))


def after(program, *cells):
    """The state after some marks, each given by its place among the free cells."""
    machine = Machine(program)
    machine.run(m := machine.memory(), 0)
    for turn, cell in enumerate(cells):
        machine.make(m, turn % 2, machine.legal(m, turn % 2)[cell])
    return machine.state(m)


def test_random_tic_tac_toe_has_its_known_odds(noughts):
    tally = noughts.playouts(1_000_000, seed=3)
    shares = [count / tally.games for count in (*tally.wins, tally.draws)]
    assert shares == pytest.approx([737 / 1260, 121 / 420, 8 / 63], abs=0.002)


def test_a_run_can_be_split_anywhere(noughts):
    whole = noughts.results(90_000, seed=-5)
    parts = noughts.results(1, seed=-5), noughts.results(89_999, seed=-5, first=1)
    assert whole.decisions == parts[0].decisions + parts[1].decisions
    assert sum(whole.decisions) == noughts.playouts(90_000, seed=-5).decisions


def test_no_games_come_to_nothing(noughts):
    assert noughts.playouts(0, seed=1).wins == (0, 0)
    assert noughts.results(0, seed=1).winners == []


def test_playouts_from_a_state_are_the_interpreters(noughts, program_of):
    program = program_of("tic_tac_toe")
    start = after(program, 4, 0, 2)
    expected = interpreter.Interpreter(program).playouts(200, 7, start, first=2**40)
    assert noughts.playouts(200, 7, start, first=2**40) == expected


def test_playouts_can_start_where_chance_is_due(counting, program_of):
    program = program_of(COUNTING)
    start = after(program, 0)
    assert counting.playouts(50, 7, start) == interpreter.Interpreter(program).playouts(
        50, 7, start
    )


def test_games_begin_from_each_start_in_turn(noughts, program_of):
    program = program_of("tic_tac_toe")
    x_has_won, o_has_won = after(program, 0, 2, 0, 1, 0), after(program, 8, 0, 3, 0, 3, 0)
    results = noughts.results(3, 1, [x_has_won, o_has_won])
    assert (results.winners, results.decisions) == ([1, 2, 1], [0, 0, 0])
    assert results.scores == ([1, -1, 1], [-1, 1, -1])


def test_a_game_that_is_cut_short_gives_scores_and_estimates(counting):
    results = counting.results(2, seed=1, cap=3)
    assert (results.over, results.decisions) == ([0, 0], [3, 3])
    assert results.scores == ([2, 2], [1, 1])
    assert results.estimates == ([31, 31], [32, 32])


def test_counting_tells_what_happened_and_changes_no_game(counting, program_of):
    program = program_of(COUNTING)
    counting.results(7, seed=1, counts=True)
    results = counting.results(2000, seed=1, counts=True, choices=True)
    assert results.winners == counting.results(2000, seed=1).winners == [1] * 2000
    assert results.choices == [5 * 3] * 2000
    assert results.counts.actions == {"take": 10_000}
    said = [
        n
        for n, event in zip(results.counts.events, program.events, strict=True)
        if event.kind == "say"
    ]
    assert said == [10_000]
    _, pennies, crowns = results.counts.cards_moved
    assert pennies + crowns == 10_000
    assert crowns == pytest.approx(2500, abs=150)


def test_counts_of_events_are_those_of_the_interpreters_log(program_of):
    program = program_of("hearts")
    machine, log, choices = Machine(program), [], 0
    for index in range(3):
        generator = Generator.for_game(5, index)
        machine.run(m := machine.memory(), 0, log)
        machine.settle(m, generator, log)
        while seats := machine.asked(m):
            choices += len(machine.legal(m, seats[0]))
            machine.make(m, seats[0], machine.random_move(m, seats[0], generator), log)
            machine.settle(m, generator, log)
    results = wasm.Engine(program).results(3, seed=5, counts=True, choices=True)
    assert +Counter(dict(enumerate(results.counts.events))) == Counter(event[0] for event in log)
    assert sum(results.choices) == choices


def test_counting_tells_which_things_were_chosen(noughts, program_of):
    things = program_of("tic_tac_toe").things
    chosen = noughts.results(900, seed=1, cap=1, counts=True).counts.chosen
    names = [thing.name for thing, count in zip(things, chosen, strict=True) if count]
    assert sum(chosen) == 900
    assert len(names) == 9
    assert all(name.startswith("cell") for name in names)


def test_a_state_of_other_rules_is_refused(noughts):
    with pytest.raises(UsageError, match="and not 3"):
        noughts.playouts(1, seed=1, start=[0, 0, 0])


def test_too_many_results_at_once_are_refused(noughts):
    with pytest.raises(UsageError, match="fewer games"):
        noughts.results(10**9, seed=1)


def test_threads_can_share_an_engine(noughts):
    with ThreadPoolExecutor(3) as pool:
        tallies = set(pool.map(lambda _: noughts.playouts(100_000, seed=1), range(6)))
    assert tallies == {noughts.playouts(100_000, seed=1)}


def test_an_engine_can_be_pickled(noughts):
    assert pickle.loads(pickle.dumps(noughts)).playouts(50, 1) == noughts.playouts(50, 1)


def test_ctrl_c_stops_a_long_run(noughts):
    before = noughts.playouts(50, seed=1)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        noughts.playouts(10**9, seed=1)
    assert noughts.playouts(50, seed=1) == before


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
def test_the_engine_runs_under_a_cap_on_memory():
    script = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
import hoyle.wasm
engine = hoyle.wasm.Engine(hoyle.load("tic_tac_toe").program())
print(sum(engine.results(20_000, seed=1).over))
"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"20000"


def test_without_wasmtime_the_error_says_what_to_install():
    script = """
import sys
sys.modules["wasmtime"] = None
import hoyle
try:
    hoyle.load("tic_tac_toe").playouts(1, engine="wasm")
except hoyle.HoyleError as error:
    print(error)
"""
    assert "pip install" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_a_fault_is_an_error_whatever_becomes_of_the_signal_handlers():
    script = """
import faulthandler, hoyle
rules = hoyle.loads('game "G"\\nseats a\\nvar n = 0\\nflow: n = 1 / n\\n')
faulthandler.enable()
for _ in range(2):
    try:
        rules.playouts(1, engine="wasm")
    except hoyle.PlayFault as fault:
        print(fault.problems[0].message)
    faulthandler.disable()
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (0, "this divides by zero\n" * 2)
