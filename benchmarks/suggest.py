"""How often an export's `suggest` beats random players, in Node, with seats rotated.

    python benchmarks/suggest.py [GAME ...] [--games N] [--players N] [--playouts N] [--seed N]

Intervals are Wilson's, at 95%, and a draw is no win. The time of a move is the process's CPU time,
over the decisions at which there was a choice. It includes compiling the search, and its helpers.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from strength import wilson

import hoyle
from hoyle.export import export

TARGET = 0.85
MOST_SECONDS = 0.3


def play(name: str, arguments: argparse.Namespace) -> bool:
    """Plays a match, prints its line, and says whether it met its targets."""
    games = arguments.games
    with tempfile.TemporaryDirectory() as folder:
        export(hoyle.load(name), folder, [arguments.players])
        numbers = arguments.players, games, arguments.playouts, arguments.seed
        script, url = Path(__file__).with_suffix(".mjs"), Path(folder, "index.js").as_uri()
        result = json.loads(subprocess.check_output(["node", script, url, *map(str, numbers)]))
    wins, times = result["wins"], result["times"]
    low, high = wilson(wins, games)
    met = wins >= TARGET * games and statistics.mean(times) < MOST_SECONDS
    print(
        f"{name:12} wins {wins} of {games}, {wins / games:.1%} ({low:.1%} to {high:.1%}),"
        f" at {1000 * statistics.mean(times):.1f} ms a move and {1000 * max(times):.0f} at most:"
        f" {'met' if met else 'MISSED'}",
        flush=True,
    )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="GAME", default=["keezen", "parkkipeli"])
    parser.add_argument("--games", type=int, default=20, help="games in each match")
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--playouts", type=int, default=0, help="if not those of the default")
    parser.add_argument("--seed", type=int, default=10_000, help="the first game's seed")
    arguments = parser.parse_args()
    met = [play(name, arguments) for name in arguments.names]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
