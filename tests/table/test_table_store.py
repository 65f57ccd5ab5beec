import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest

import hoyle
from hoyle.table.store import Store

SAMPLE = Path(__file__).with_name("tables_1.sql")


def test_a_killed_server_loses_no_move_that_it_acknowledged(own_server):
    server = own_server(seed=None)
    seats = server.open("pig", "north", "south", settings={"target": 1000})
    acknowledged, under_way = [], threading.Event()

    def play_on():
        with suppress(httpx.TransportError):
            while True:
                mover = seats[seats[None].state()["view"]["to_move"][0]]
                version = mover.play("roll")["version"]
                acknowledged.append(version)
                heard[:] = seats[None].state()["events"]
                if version % 15 == 0:
                    under_way.set()

    for _ in range(2):
        heard = []
        under_way.clear()
        player = threading.Thread(target=play_on)
        player.start()
        assert under_way.wait(60)
        server.kill()
        player.join()
        server.start()
        state = seats[None].state()
        # One more move may have been kept that the server had no time to acknowledge.
        assert state["version"] - acknowledged[-1] in (0, 1)
        assert heard and state["events"][: len(heard)] == heard
        assert sum(event["kind"] == "roll" for event in state["events"]) == state["version"]
        mover = seats[state["view"]["to_move"][0]]
        assert mover.post("moves", version=state["version"] - 1, move="roll").status_code == 409


def test_a_database_of_version_1_opens_and_plays_on(own_server, tmp_path):
    with closing(sqlite3.connect(tmp_path / "tables.db")) as db:
        db.executescript(SAMPLE.read_text("utf-8"))
    server = own_server()
    anna = server.client("annas-token")
    state = anna.state()
    assert anna.get().json()["players"][0] == {"seat": "anna", "name": "Äiti", "bot": None}
    assert [e["value"] for e in state["events"] if e["kind"] == "set"][:2] == [4, 4 + 6]
    assert "anna rests." not in [event["text"] for event in state["events"]]
    assert server.client("watchers-token").get().json()["seat"] is None
    with anna.updates() as states:
        assert next(state for state in states if state["version"] == 4)["moves"]


def test_the_file_is_private_and_holds_no_seats_token(server):
    seats = server.open("tic_tac_toe", "x", "o")
    files = list(server.database.parent.iterdir())
    data = b"".join(file.read_bytes() for file in files)
    assert seats[None].token.encode() in data and seats["x"].token.encode() not in data
    assert os.name == "nt" or {file.stat().st_mode & 0o077 for file in files} == {0}


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE recipes (name)", "not a database of Hoyle's"),
        (SAMPLE.read_text("utf-8") + "PRAGMA user_version = 99", "has version 99"),
    ],
    ids=["foreign", "later"],
)
def test_a_database_that_is_not_ours_to_change_is_left_alone(tmp_path, script, cause):
    with closing(sqlite3.connect(path := tmp_path / "other.db")) as db:
        db.executescript(script)
    before = path.read_bytes()
    with pytest.raises(hoyle.SaveError, match=cause):
        Store(path)
    assert path.read_bytes() == before and [*tmp_path.iterdir()] == [path]


def test_a_file_that_cannot_be_opened_is_named(tmp_path, server):
    (text := tmp_path / "notes.txt").write_text("Not a database at all, but some notes.")
    for path in (text, tmp_path / "missing" / "tables.db"):
        with pytest.raises(hoyle.SaveError, match=path.name):
            Store(path)
    with pytest.raises(hoyle.SaveError, match="another server is using it"):
        Store(server.database)


def test_the_command_listens_on_loopback_and_stops_cleanly_with_a_stream_open(tmp_path):
    command = [sys.executable, "-m", "hoyle", "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        try:
            url = process.stdout.readline().split()[4]
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
                order = {"game": "tic_tac_toe", "players": [{"seat": "x"}, {"seat": "o"}]}
                token = http.post("api/tables", json=order).json()["watch"]
                headers = {"Authorization": f"Bearer {token}"}
                with http.stream("GET", "api/table/updates", headers=headers) as reply:
                    lines = reply.iter_lines()
                    assert next(lines).startswith("data: ")
                    process.send_signal(signal.SIGINT)
                    assert process.communicate(timeout=30)[1] == ""
        finally:
            process.kill()
    assert [file.name for file in tmp_path.iterdir()] == ["hoyle-tables.db"]
