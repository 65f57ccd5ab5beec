"""The `hoyle` command. `app` lists the subcommands, which are grouped by who uses them.

A command reads its flags through `options` and writes through `output`, so that text from a rule
file stays text. It raises a `HoyleError` for what goes wrong, and `app` picks the exit status.
It imports what it needs when it runs, so that the others start quickly.
"""

from hoyle.cli.app import main

__all__ = ["main"]
