"""The `hoyle` command. `app` lists the subcommands, which are grouped by who uses them.

A command reads its flags through `options` and writes through `output`, so that text from a rule
file stays text. It raises a `HoyleError` for what goes wrong, and `app` picks the exit status.
It imports what it needs when it runs, so that the others start quickly.
"""

import os
import signal
from collections.abc import Sequence

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> None:
    """Runs the command line, and exits."""
    # An import that is interrupted can raise anything, and there is nothing to tidy up yet.
    own = arguments is None and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if own:
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    from hoyle.cli.app import run

    try:
        if own:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        run(arguments)
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
