"""A long game is opened at a snapshot, and told a part at a time."""

import asyncio
from contextlib import closing

import pytest

import hoyle
from hoyle.table.records import RECENT, Player, Record, Turn
from hoyle.table.responses import EventStream
from hoyle.table.session import Session
from hoyle.table.store import Store

COUNT = """game "Count"
seats anna, ben
var total = 0
action count:
    roll die: 1..2
    add die to total
    say "{total}"
flow:
    take turns: choose count
"""
MOVES = 3 * RECENT - 1


@pytest.fixture
def long_table(server, request):
    """A table with no snapshots, as an earlier Hoyle left them, in which every roll was a 1."""
    name = request.node.name.replace("[", "-").replace("]", "")
    opening = hoyle.loads(COUNT).new_game(chance="manual").dumps()
    players = Player("anna", "", None), Player("ben", "", None)
    record = Record(name, opening, False, players, 0, (Turn(0, None, None, ()),), True)
    with closing(Store(server.database, serving=False)) as store:
        with store.transaction():
            store.add(record, {seat: f"{name}.{seat}" for seat in ("anna", "ben")}, 10**6)
            for version in range(1, MOVES + 1):
                seat = ("ben", "anna")[version % 2]
                store.add_turn(name, Turn(version, seat, "count", ("roll 1",)))
        yield store, name


def counted(told):
    return [int(event["text"]) for event in told["events"] if event["kind"] == "say"]


def test_the_recent_part_and_the_earlier_pages_add_up_to_the_whole(server, long_table):
    watcher = server.client(long_table[1])
    part = watcher.state(recent=10)
    assert part["whole"] and counted(part) == [*range(MOVES - 9, MOVES + 1)]
    events = part["events"]
    while part["earlier"]:
        part = watcher.get("history", before=part["earlier"]).json()
        assert 0 < len(part["story"]) <= RECENT + 1
        events = part["events"] + events
    whole = watcher.state()
    assert counted(whole) == [*range(1, MOVES + 1)] and whole["earlier"] is None
    assert events == whole["events"]


def test_play_and_take_back_go_on_across_a_snapshot(server, long_table):
    store, name = long_table
    ben = server.client(f"{name}.ben")
    before = ben.state(recent=RECENT)
    assert store.read(name).turns[0].version == RECENT
    version = ben.play()["version"]
    assert store.read(name).turns[0].version == 2 * RECENT
    version = ben.post("take-back", version=version).json()["version"]
    assert ben.state(recent=RECENT) == before | {"version": version}
    ben.play()
    reopened = Session(store.read(name), hoyle.Limits.strict())
    assert len(reopened.turns) == RECENT + 1
    assert reopened.game.view("ben") == ben.state(recent=1)["view"]


def test_a_snapshot_that_cannot_be_resumed_is_made_again(server, long_table):
    store, name = long_table
    with store.transaction():
        store.set_snapshots(name, {RECENT: "of another Hoyle", 2 * RECENT: "likewise"})
    assert server.client(name).state(recent=1)["view"]["vars"]["total"] == MOVES
    assert (
        Session(store.read(name), hoyle.Limits.strict()).game.view(None)["vars"]["total"] == MOVES
    )


def test_a_watcher_that_stops_reading_is_dropped_with_little_sent():
    sent, ended = [], []

    async def events():
        try:
            yield "x" * 5_000_000
        finally:
            ended.append(True)

    async def send(message):
        sent.append(len(message.get("body", b"")))
        if sum(sent) > 100_000:
            await asyncio.Event().wait()

    asyncio.run(EventStream(events(), stall=0.01).stream_response(send))
    assert ended and sum(sent) < 200_000
