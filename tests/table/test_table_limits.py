import asyncio
import os
import signal
import sys
import time
from contextlib import closing

import httpx
import pytest

import hoyle
from hoyle.game.engines import Engines
from hoyle.table import TableLimits
from hoyle.table.process_pool import ProcessPool
from hoyle.table.records import Record
from hoyle.table.refusal import Refusal
from hoyle.table.session import Session

# Each roll is within the limit on work, and there are enough of them to take many minutes.
ENDLESS = """game "Endless"
seats anna, ben
var total = 0
action wait:
    total = 0
flow:
    repeat 4000 times:
        roll die: 1..2
        repeat 20000 times: total = (total * 7 + die) mod 1000
    take turns: choose wait
"""


@pytest.mark.parametrize(
    ("headers", "error"),
    [
        ({"Host": "elsewhere.example"}, "wrong_host"),
        ({"Host": "localhost.elsewhere.example"}, "wrong_host"),
        ({"Host": "[no"}, "wrong_host"),
        ({"Origin": "http://elsewhere.example"}, "wrong_origin"),
        ({"Origin": "null"}, "wrong_origin"),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, "wrong_origin"),
    ],
)
def test_a_request_by_way_of_another_site_is_refused(server, headers, error):
    reply = server.http.get("", headers=headers)
    assert (reply.status_code, reply.json()["error"]) == (403, error)


@pytest.mark.parametrize("host", ["localhost:8000", "[::1]:8000", "Table.example"])
def test_the_servers_own_names_are_answered(server, host):
    reply = server.http.get("", headers={"Host": host, "Origin": f"https://{host}"})
    assert reply.status_code == 200
    assert "default-src 'self'" in reply.headers["Content-Security-Policy"]


def test_a_form_cannot_stand_in_for_json(server):
    assert server.http.post("api/rules", data={"game": "pig"}).status_code == 415


def test_an_embedding_program_sets_the_limits(own_server):
    limits = {"request_size": 200, "tables": 1, "watchers": 1, "heavy_requests_a_minute": 3}
    server = own_server(limits=limits | {"requests_a_minute": 20})
    order = {"game": "tic_tac_toe", "players": [{"seat": "x"}, {"seat": "o"}]}
    seats = server.open("tic_tac_toe", "x", "o")
    with seats["x"].updates() as states, seats[None].updates():
        next(states)
        assert seats["x"].get("updates").json()["error"] == "too_many_watchers"
    assert seats["x"].post("moves", version=0, move="x" * 200).json()["error"] == "too_large"
    errors = [server.http.post("api/tables", json=order).json()["error"] for _ in range(5)]
    assert errors[:2] == ["full", "full"] and errors[-1] == "too_fast"
    statuses = [seats["x"].get("state").status_code for _ in range(30)]
    assert statuses[0] == 200 and 429 in statuses


def test_other_tables_play_on_while_heavy_rules_run(own_server):
    server = own_server()
    seats = server.open("tic_tac_toe", "x", {"seat": "o", "bot": "random"})
    order = {"text": ENDLESS, "players": [{"seat": "anna"}, {"seat": "ben"}]}
    server.http.post("api/rules", json=order).raise_for_status()
    with pytest.raises(httpx.ReadTimeout):
        server.http.post("api/tables", json=order, timeout=1)
    with seats["x"].updates() as states:
        for state in states:
            if state["view"]["over"]:
                break
            if state["moves"]:
                seats["x"].play()
    assert state["version"] >= 5


def test_only_a_jobs_own_processor_time_makes_it_too_heavy():
    async def run():
        # That is less than a worker takes to start, and less than the sleep.
        with closing(ProcessPool(TableLimits(workers=1, seconds=0.1, wait=60))) as workers:
            first = await workers.run(os.getpid)
            await workers.run(time.sleep, 0.6)
            with pytest.raises(Refusal, match=r"over 0\.1 seconds") as refusal:
                await workers.run(exec, "while True: pass")
            assert refusal.value.status == 422 and await workers.run(os.getpid) != first

    asyncio.run(run())


def test_a_job_that_waits_too_long_for_a_worker_or_the_processor_is_told_busy():
    async def run():
        with closing(ProcessPool(TableLimits(workers=1, seconds=0.1, wait=0.1))) as workers:
            jobs = workers.run(time.sleep, 60), workers.run(os.getpid)
            return await asyncio.gather(*jobs, return_exceptions=True)

    assert [(r.status, r.body["error"]) for r in asyncio.run(run())] == [(503, "busy")] * 2


def test_a_killed_idle_worker_costs_no_job_on_a_loop_that_cannot_run_subprocesses():
    class Loop(asyncio.SelectorEventLoop):
        """Like the loop that uvicorn uses on Windows with `--reload`."""

        _make_subprocess_transport = asyncio.BaseEventLoop._make_subprocess_transport

    async def run():
        with closing(ProcessPool(TableLimits(workers=1, wait=60))) as workers:
            os.kill(first := await workers.run(os.getpid), signal.SIGTERM)
            assert await workers.run(os.getpid) != first

    with asyncio.Runner(loop_factory=Loop) as runner:
        runner.run(run())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts mapped memory as data")
def test_a_worker_gets_no_more_memory_than_its_limit():
    async def run():
        workers = ProcessPool(TableLimits(memory=300_000_000, seconds=60))
        with pytest.raises(Refusal, match="more memory"):
            await workers.run(bytearray, 400_000_000)
        workers.close()

    asyncio.run(run())


@pytest.mark.parametrize("pasted", [False, True])
def test_only_bundled_rules_are_compiled_in_the_background(monkeypatch, pasted):
    compiled = []
    monkeypatch.setattr("hoyle.game.engines._SECONDS_BEFORE_COMPILING", 0)
    monkeypatch.setattr(Engines, "change_over_soon", lambda self: compiled.append(self))
    opening = hoyle.load("tic_tac_toe").new_game(engine="interpreter").dumps()
    limits = hoyle.Limits.strict(moves=100 + pasted)  # Rules with other limits are not shared.
    assert Session(Record("id", opening, pasted, (), 0, ()), limits).game.legal_moves()
    assert len(compiled) == (0 if pasted else 1)
