"""How soon does a server that has just started show a very long game, and how much does it send?

The table is Keezen on its longest track, played at random. The peer is the same table after ten
moves, whose time is that of loading the rules.

    python benchmarks/long_table.py [--moves 15000]
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from urllib.request import Request, urlopen

import hoyle
from hoyle.table.records import Player, Record
from hoyle.table.session import Session
from hoyle.table.store import Store

ENDLESS = hoyle.Source("endless.rules", 'variant "Endless" of keezen\nremove everyone_home\n')


def make_table(database, moves):
    rules, luck = hoyle.load("keezen", [ENDLESS], {"fields": 240}), random.Random(1)
    opening = rules.new_game(4, chance="manual").dumps()
    players = tuple(Player(seat, seat.title(), None) for seat in rules.seats)
    record = Record("watch", opening, False, players, 0, ())
    session = Session(record, hoyle.Limits.strict())
    with closing(Store(database)) as store, store.transaction():
        store.add(record.after(session.play(0, None, None, luck)), {}, 1)
        for version in range(1, moves + 1):
            move = luck.choice(session.game.legal_moves())
            store.add_turn(record.id, session.play(version, move.seat, str(move), luck))


def reopen(database):
    """The seconds that the page's first two requests take, and the bytes of the state."""
    command = [sys.executable, "-m", "hoyle", "serve", "--port", "0", "--database", database]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url, headers = server.stdout.readline().split()[4], {"Authorization": "Bearer watch"}
            urlopen(f"{url}api/texts").close()
            start = time.perf_counter()
            for route in ("table", "table/state?recent=100"):
                with urlopen(Request(f"{url}api/{route}", headers=headers)) as reply:
                    size = len(reply.read())
            return time.perf_counter() - start, size
        finally:
            server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--moves", type=int, default=15_000)
    # Just before a snapshot, the most moves have to be played again.
    for moves in (10, parser.parse_args().moves - 1):
        with tempfile.TemporaryDirectory() as folder:
            make_table(database := f"{folder}/tables.db", moves)
            seconds, size = reopen(database)
        print(f"{moves:,} moves: open in {seconds:.2f} s, with a state of {size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
