"""Many live tables on one server: how soon is a move acknowledged, and in how much memory?

Each table has a bot, and named people who each have a stream of updates open and move every few
seconds. The peer is a request that touches no game, sent to the same server under the same load.
Linux only.

    python benchmarks/table.py [--tables 200] [--players 4] [--bot search] [--seconds 20]
"""

import argparse
import asyncio
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GAMES = ("keezen", "parkkipeli")
SERVER = """
import sys
from hoyle import table

# All clients share one address here.
limits = table.TableLimits(requests_a_minute=10**6, heavy_requests_a_minute=10**6)
app = table.create_app(sys.argv[1], limits=limits)
table.serve(app, port=0, ready=lambda url: print(url, flush=True))
"""


class Connection:
    """Bare HTTP, since a full client would take more of the machine than the server does."""

    @classmethod
    async def to(cls, port):
        self = cls()
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def send(self, route, token="", body=None):
        data = json.dumps(body).encode() if body else b""
        self.writer.write(
            f"{'POST' if body else 'GET'} /api/{route} HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {token}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(data)}\r\n\r\n".encode()
            + data
        )
        head = await self.reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 20"), head
        return head

    async def call(self, route, token="", body=None):
        head = await self.send(route, token, body)
        length = int(head.partition(b"content-length: ")[2].split()[0])
        return json.loads(await self.reader.readexactly(length))

    async def chunk(self):
        return await self.reader.readexactly(int(await self.reader.readline(), 16) + 2)


class Table:
    def __init__(self, port, tokens):
        self.port, self.tokens, self.latest = port, tokens, {}
        self.followers = [asyncio.create_task(self.follow(seat)) for seat in tokens]

    async def follow(self, seat):
        stream = await Connection.to(self.port)
        await stream.send("table/updates?recent=100", self.tokens[seat])
        while True:
            if (chunk := await stream.chunk()).startswith(b"data: "):
                self.latest[seat] = int(chunk[18 : chunk.index(b",")]), chunk[6:]

    async def due(self, least):
        """The version, a person who is to move and their moves, once the streams tell of them."""
        while True:
            least = max([least, *(version for version, _ in self.latest.values())])
            for seat, (version, text) in self.latest.items():
                if version == least and b'"moves": []' not in text:
                    return version, seat, json.loads(text)["moves"]
            await asyncio.sleep(0.05)

    async def play(self, luck, think, times, waits):
        connection, version = await Connection.to(self.port), 0
        while True:
            await asyncio.sleep(luck.uniform(0, 2 * think))
            version, seat, moves = await self.due(version)
            body = {"version": version, "move": luck.choice(moves)["text"]}
            start = time.perf_counter()
            version = (await connection.call("table/moves", self.tokens[seat], body))["version"]
            times.append(time.perf_counter() - start)
            if (await self.due(version))[0] > version:
                waits.append(time.perf_counter() - start)


async def ping(port, times):
    connection = await Connection.to(port)
    while True:
        start = time.perf_counter()
        await connection.call("games")
        times.append(time.perf_counter() - start)
        await asyncio.sleep(0.05)


async def measure(port, process, options):
    lobby, tables = await Connection.to(port), []
    await lobby.call("games")
    orders = []
    for game in GAMES:
        seats = (await lobby.call("rules", body={"game": game}))["seats"][: options.players]
        orders.append((game, seats))
    for index in range(options.tables):
        game, seats = orders[index % len(orders)]
        players = [{"seat": seat, "name": f"Player {index}.{n}"} for n, seat in enumerate(seats)]
        players[1 + index // 2 % (len(seats) - 1)]["bot"] = options.bot
        made = await lobby.call("tables", body={"game": game, "players": players})
        tables.append(Table(port, made["seats"]))
    for table in tables:
        await table.due(0)
    moves, waits, pings, luck = [], [], [], random.Random(1)
    jobs = [ping(port, pings), *(table.play(luck, options.think, moves, waits) for table in tables)]
    tasks = [*map(asyncio.create_task, jobs), *(f for table in tables for f in table.followers)]
    before = cpu_seconds(process)
    failed, _ = await asyncio.wait(tasks, timeout=options.seconds, return_when="FIRST_EXCEPTION")
    for task in failed:
        task.result()
    return moves, waits, pings, cpu_seconds(process) - before


def cpu_seconds(process):
    user, system = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(process):
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--players", type=int, default=4, choices=(2, 4))
    parser.add_argument("--bot", default="search", help='one to a table, or "" for none')
    parser.add_argument("--think", type=float, default=3, help="mean seconds between moves")
    parser.add_argument("--seconds", type=float, default=20)
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65_536), most_files))
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", SERVER, f"{folder}/tables.db"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                port = int(server.stdout.readline().rpartition(":")[2].strip("/\n"))
                moves, waits, pings, cpu = asyncio.run(measure(port, server.pid, options))
                lists = Path(f"/proc/{server.pid}/task").glob("*/children")
                workers = [peak_megabytes(pid) for one in lists for pid in one.read_text().split()]
                own = peak_megabytes(server.pid)
            finally:
                server.terminate()
    streams = options.tables * (options.players - bool(options.bot))
    rate = len(moves) / options.seconds
    print(f"{options.tables} tables, {streams} streams, {rate:.0f} moves by people a second")
    move, peer = (statistics.quantiles(times, n=100) for times in (moves, pings))
    for name, at in (("median", 49), ("99th percentile", 98)):
        print(
            f"{name}: {move[at] * 1000:.1f} ms for a move, {peer[at] * 1000:.1f} ms for no game"
            f" ({move[at] / peer[at]:.1f} times)"
        )
    if waits:
        middle, most = statistics.median(waits), max(waits)
        print(f"{len(waits)} turns of bots: {middle:.1f} s at the median, {most:.1f} s at the most")
    print(f"server's CPU time for each move by a person: {cpu / len(moves) * 1000:.1f} ms")
    print(f"peak memory: {own:.0f} MB, and {sum(workers):.0f} MB in {len(workers)} workers")


if __name__ == "__main__":
    main()
