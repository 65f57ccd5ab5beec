import asyncio
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest
from typer.testing import CliRunner

import hoyle
from hoyle.cli.app import app
from hoyle.table import TableLimits
from hoyle.table.dispatch import Dispatcher
from hoyle.table.records import Reader
from hoyle.table.registry import Registry
from hoyle.table.session import Session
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


def test_a_database_of_version_1_opens_with_its_wal_and_plays_on(own_server, tmp_path):
    # As a killed server of that version left it, with the table in the log alone.
    head, rows = SAMPLE.read_text("utf-8").split("BEGIN TRANSACTION;")
    with closing(sqlite3.connect(tmp_path / "old.db")) as db:
        db.executescript(f"{head} PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL")
        db.executescript(f"BEGIN; {rows}")
        for suffix in ("", "-wal"):
            shutil.copy(tmp_path / f"old.db{suffix}", tmp_path / f"tables.db{suffix}")
    assert b"watchers-token" not in (tmp_path / "tables.db").read_bytes()
    server = own_server(limits={"keep_days": 1})
    anna = server.client("annas-token")
    state = anna.state()
    assert anna.get().json()["players"][0] == {"seat": "anna", "name": "Äiti", "bot": None}
    assert [e["value"] for e in state["events"] if e["kind"] == "set"][:2] == [4, 4 + 6]
    assert "anna rests." not in [event["text"] for event in state["events"]]
    assert server.client("watchers-token").get().json()["seat"] is None
    with anna.updates() as states:
        assert next(state for state in states if state["version"] == 4)["moves"]
    assert not (tmp_path / "tables.db-wal").exists()


def tables(database, *arguments):
    return CliRunner().invoke(app, ["tables", "--database", *map(str, (database, *arguments))])


def listed(database):
    return {each["id"]: each for each in json.loads(tables(database, "--json").stdout)["tables"]}


def test_a_database_of_version_2_opens(sample):
    with closing(Store(sample(2))) as store:
        assert store.find("annas-token") == ("watchers-token", "anna")
        record = store.read("watchers-token")
    game = Session(record, hoyle.Limits.strict()).game
    assert (record.version, record.free_take_back) == (7, True)
    assert (game.view(None)["vars"]["total"], game.resigned, game.to_move) == (
        9,
        ("cleo",),
        ("anna",),
    )


def test_the_upgrade_keeps_every_row_and_gives_the_schema_of_a_new_database(sample, tmp_path):
    def dump(path, query):
        with closing(sqlite3.connect(path)) as db:
            return db.execute(query).fetchall()

    old, turns = sample(1), "SELECT table_id, version, seat, move, outcomes FROM turns"
    before = dump(old, turns)
    for path in (old, tmp_path / "new.db"):
        Store(path).close()
    columns = "SELECT m.name, c.* FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c"
    assert dump(old, turns) == before and len(before) == 4
    assert set(dump(old, columns)) == set(dump(tmp_path / "new.db", columns))


def test_a_copy_of_the_one_file_and_a_backup_are_whole_while_the_server_runs(server, tmp_path):
    seats = server.open("tic_tac_toe", {"seat": "x", "name": "Anna"}, "o")
    seats["x"].play()
    shutil.copy(server.database, tmp_path / "copy.db")
    assert tables(server.database, "--backup", tmp_path / "backup.db").exit_code == 0
    seats["o"].play()
    for name in ("copy.db", "backup.db"):
        assert listed(tmp_path / name)[seats[None].token]["version"] == 1
    assert os.name == "nt" or (tmp_path / "backup.db").stat().st_mode & 0o077 == 0
    assert "tic_tac_toe: Anna, o" in tables(tmp_path / "backup.db").stdout


def test_a_deleted_table_ends_its_streams_and_its_links_lead_nowhere(server):
    seats, kept = (server.open("tic_tac_toe", "x", "o") for _ in range(2))
    with seats["x"].updates() as states:
        next(states)
        assert "deleted: 1" in tables(server.database, "--delete", seats["o"].link).stdout
        move = seats["x"].post("moves", version=0, move="place cell.1.1")
        replies = move, seats["x"].get(), seats[None].get("state")
        assert [reply.json()["error"] for reply in replies] == ["no_table"] * 3
        assert [*states] == []
    # By hand, with the tokens left behind
    with closing(sqlite3.connect(server.database)) as db, db:
        db.execute("DELETE FROM tables WHERE id = ?", (kept[None].token,))
    assert kept["x"].get().status_code == 404


def test_tables_expire_by_their_last_move_and_make_room(sample, own_server):
    def last_played(days):
        with closing(sqlite3.connect(database)) as db, db:
            db.execute("UPDATE turns SET played = datetime('now', '-999 days')")
            db.execute("UPDATE turns SET played = datetime('now', ?) WHERE version = 7", [days])

    database = sample(2)
    last_played("-29 days")
    assert "deleted: 0" in tables(database, "--keep-days", 30).stdout
    server = own_server(limits={"tables": 1, "keep_days": 30})
    assert server.client("annas-token").get().status_code == 200
    last_played("-31 days")
    watch = server.open("tic_tac_toe", "x", "o")[None].token
    assert [*listed(database)] == [watch]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--delete watchers-token --delete nothing", "has no table 'nothing'"),
        ("--keep-days 0", "must be over 0"),
        ("--backup tables.db", "another file"),
        ("--backup missing/copy.db", "No such file"),
        ("--database missing.db", "No such file"),
    ],
)
def test_a_wrong_call_of_hoyle_tables_changes_nothing(sample, monkeypatch, arguments, cause):
    monkeypatch.chdir((database := sample(2)).parent)
    result = tables(database, *arguments.split())
    assert result.exit_code == 2 and cause in result.stderr
    assert os.listdir() == ["tables.db"] and [*listed(database)] == ["watchers-token"]


def test_a_bot_goes_on_by_itself_when_the_disk_has_room(sample):
    async def run(store, dispatcher):
        table, seat = await Registry(dispatcher).find("annas-token")
        states = (json.loads(state) async for state in table.updates(Reader(seat, "fi")))
        await table.play(seat, 7, "rest")
        store._db.execute("PRAGMA query_only = ON")  # Every write fails, as on a full disk.
        stuck = await anext(state async for state in states if state["trouble"])
        dispatcher._store_thread.submit(store._db.execute, "PRAGMA query_only = OFF")
        return stuck, await anext(states)

    store = Store(sample(2))
    with closing(Dispatcher(store, TableLimits(), 1, 0)) as dispatcher:
        stuck, freed = asyncio.run(run(store, dispatcher))
    assert stuck["version"] == 8 and stuck["trouble"].startswith(
        "Botti (ben) ei voi siirtää. Palvelin"
    )
    assert (freed["version"], freed["trouble"]) == (9, None)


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


@pytest.mark.skipif(sys.platform == "win32", reason="it sends Ctrl-C as a signal")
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
