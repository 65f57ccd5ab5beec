"""However a run is shared out or disturbed, its result is the same."""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from types import SimpleNamespace

import distributed
import pytest

import hoyle
from hoyle import lab
from hoyle.lab import cluster, executors

GAMES = 300_001
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 60}


@pytest.fixture(scope="module")
def alone(noughts):
    return lab.simulate(noughts, GAMES, seed=5, workers=1)


@pytest.fixture(scope="module")
def faulty(coin_text):
    return hoyle.loads(coin_text.replace("fell = face", "fell = 10 / (face - 3)"))


def once(act):
    """A progress callback that acts the first time that it is called."""
    calls = []

    def progress(done, asked):
        calls.append(done)
        if len(calls) == 1:
            act()

    return progress


def test_any_number_of_workers_gives_the_same_result(noughts, alone):
    assert lab.simulate(noughts, GAMES, seed=5, workers=3) == alone
    assert not multiprocessing.active_children()


def test_a_program_with_other_threads_gets_the_same_result(noughts):
    with ThreadPoolExecutor(1) as thread:
        result = thread.submit(lab.simulate, noughts, 50, seed=5, workers=2).result()
    assert result == lab.simulate(noughts, 50, seed=5, workers=1)


def test_windows_gets_no_more_workers_than_its_process_pool_takes(monkeypatch):
    sizes = []
    monkeypatch.setattr(executors, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(
        executors, "ProcessPoolExecutor", lambda n, *_: nullcontext(sizes.append(n))
    )
    with executors.local(64):
        assert sizes == [61]


def test_bots_play_alike_in_any_number_of_workers(noughts):
    options = {"seed": 5, "bots": "greedy", "skill": "search:20", "skill_games": 6}
    assert lab.simulate(noughts, 9, workers=1, **options) == lab.simulate(
        noughts, 9, workers=2, **options
    )


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, workers are spawned")
def test_a_script_needs_no_main_guard_on_linux(tmp_path):
    script = tmp_path / "study.py"
    script.write_text(
        "import hoyle, hoyle.lab\n"
        "print(hoyle.lab.simulate(hoyle.load('tic_tac_toe'), 10, workers=2).games)\n"
    )
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("10\n", "")


def test_progress_rises_to_the_number_asked_for(noughts):
    seen = []
    lab.compare(noughts, noughts, 500, workers=1, progress=lambda *told: seen.append(told))
    assert len(seen) > 2
    assert seen == sorted(set(seen))
    assert seen[-1] == (1000, 1000)


def test_ctrl_c_gives_the_first_games_of_the_run(noughts):
    def interrupt():
        raise KeyboardInterrupt

    result = lab.simulate(noughts, 10**9, seed=5, workers=2, progress=once(interrupt))
    assert result.stopped == "interrupted"
    assert not multiprocessing.active_children()
    assert result.lengths == lab.simulate(noughts, result.games, seed=5, workers=1).lengths


def test_ctrl_c_before_there_is_anything_to_compare_is_passed_on(noughts):
    def interrupt(done, asked):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lab.compare(noughts, noughts, workers=1, progress=interrupt)


def test_the_death_of_a_process_keeps_the_results_so_far(noughts):
    kill = once(lambda: multiprocessing.active_children()[0].kill())
    result = lab.simulate(noughts, 10**9, workers=2, progress=kill)
    assert result.stopped.startswith("a worker process died")
    assert result.games > 0


def test_a_fault_in_a_worker_names_its_line(faulty):
    with pytest.raises(hoyle.PlayFault, match=":11:12: this divides by zero"):
        lab.simulate(faulty, 200, seed=1, workers=2)


MEMORY = """
import gc, sys, hoyle.lab

def note(done, asked):
    gc.collect()
    print(sys.getallocatedblocks())

rules = hoyle.load("tic_tac_toe")
gc.freeze()
hoyle.lab.simulate(rules, 400_000, seed=1, workers=1, progress=note)
"""


def test_memory_does_not_grow_with_the_games():
    """It has a process of its own, where no other test's threads are at work."""
    held = [*map(int, subprocess.check_output([sys.executable, "-c", MEMORY]).split())]
    # The first few batches are small, so nearly all the games come after the second.
    assert held[-1] - held[1] < 500


def test_a_cluster_gives_the_same_result_though_a_worker_is_killed(noughts, alone, faulty):
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as dask,
        distributed.Client(dask, set_as_default=False) as client,
    ):
        pids = client.run(os.getpid)
        victims = []

        def kill_a_busy_worker(done, asked):
            busy = [] if victims else [w for w, tasks in client.processing().items() if tasks]
            if busy:
                victims.append(pids[busy[0]])
                os.kill(victims[0], getattr(signal, "SIGKILL", signal.SIGTERM))

        address = dask.scheduler_address
        result = lab.simulate(noughts, GAMES, seed=5, cluster=address, progress=kill_a_busy_worker)
        assert victims[0] not in client.run(os.getpid, on_error="ignore").values()
        with pytest.raises(hoyle.PlayFault, match=":11:12: this divides by zero"):
            lab.simulate(faulty, 200, seed=1, cluster=address)
    assert result == alone


def test_a_cluster_without_workers_or_a_scheduler_is_explained(noughts, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 2)
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as dask:
        with pytest.raises(hoyle.UsageError, match="has no workers"):
            lab.simulate(noughts, cluster=dask.scheduler_address)
        with pytest.raises(hoyle.UsageError, match="either workers or a cluster"):
            lab.simulate(noughts, cluster=dask.scheduler_address, workers=2)
    with pytest.raises(hoyle.UsageError, match="cannot reach a Dask scheduler"):
        lab.simulate(noughts, cluster="no-such-protocol://127.0.0.1")
