"""The time of `hoyle check` and `hoyle test` for a five-line house rule, as whole commands.

Each figure is the least of a few rounds, after one that writes the bytecode. Processor time counts
every thread, so it can be more than the time on the clock.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 3

HOUSE_RULES = {
    "keezen": """variant "Long queen" of keezen
    "A queen moves 14."

replace steps(card) =
    if card.rank is Q then 14 else original(card)
""",
    "parkkipeli": """variant "Even shares" of parkkipeli
    "Every master's share is 6, and hands are smaller."

set master.share = 6
set hand_dealt = 8
""",
}


def timed(command: str, path: Path) -> tuple[float, float]:
    """The seconds that one run takes, on the clock and on the processor."""
    before, began = os.times(), time.perf_counter()
    subprocess.run([sys.executable, "-m", "hoyle", command, path], check=True, capture_output=True)
    wall, after = time.perf_counter() - began, os.times()
    user = after.children_user - before.children_user
    return wall, user + after.children_system - before.children_system


def main() -> None:
    print(f"{'':24}{'clock':>8}{'processor':>12}")
    with tempfile.TemporaryDirectory() as folder:
        for command in ("check", "test"):
            for game, text in HOUSE_RULES.items():
                path = Path(folder, "house_rule.rules")
                path.write_text(text, encoding="utf-8")
                _, *runs = (timed(command, path) for _ in range(1 + ROUNDS))
                wall, processor = map(min, zip(*runs, strict=True))
                print(f"{f'hoyle {command}, {game}':24}{wall:6.2f} s{processor:10.2f} s")


if __name__ == "__main__":
    main()
