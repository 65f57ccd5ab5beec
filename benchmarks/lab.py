"""What the lab's counting costs beside bare playouts, what more cores gain, and its memory.

    python benchmarks/lab.py

Each command runs in a process of its own. Its CPU time counts its workers, and its memory is the
peak of the largest process.
"""

import os
import subprocess
import sys
import time

from hoyle.lab.executors import cores

GAMES = 20_000
COMPARE = f"-m hoyle compare keezen --with gentle --games {GAMES} --seed 1"
BARE = f"import hoyle\nfor v in [], ['gentle']: hoyle.load('keezen', v).playouts({GAMES}, seed=1)"


def measure(*arguments: str) -> tuple[float, float, float]:
    """Seconds by the clock, seconds of CPU, and megabytes."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(arguments)} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def main() -> None:
    print(f"hoyle compare keezen --with gentle --games {GAMES}")
    runs = {"bare playouts": measure("-c", BARE)}
    for workers in sorted({1, cores()}):
        runs[f"--workers {workers}"] = measure(*f"{COMPARE} --workers {workers}".split())
    for name, (clock, cpu, _) in runs.items():
        ratio = cpu / runs["bare playouts"][1]
        print(f"  {name:14} {clock:6.1f} s {cpu:6.1f} s of CPU, {ratio:.2f} of bare playouts")

    print("hoyle simulate tic_tac_toe")
    peaks = {
        games: measure(*f"-m hoyle simulate tic_tac_toe --games {games}".split())[2]
        for games in (100_000, 1_000_000, 10_000_000)
    }
    for games, peak in peaks.items():
        print(f"  {games:>10,} games {peak:6.1f} MB, {peak / peaks[100_000]:.2f} of the first")


if __name__ == "__main__":
    main()
