"""The commands that serve other programs: `engine`, `serve` and `lsp`."""

import signal
import sys
from io import BufferedIOBase
from pathlib import Path
from typing import Annotated, cast

import typer
from attrs import evolve

from hoyle import UsageError
from hoyle.cli import options
from hoyle.cli.output import say

Schema = Annotated[
    bool, typer.Option("--schema", help="Print the JSON Schema of the messages, and stop.")
]


def engine(
    schema: Schema = False, limits: options.Limit = None, language: options.Language = None
) -> None:
    """Speak JSON-RPC 2.0 on standard input and output, one message a line."""
    from hoyle import protocol

    if sys.stdin is None or sys.stdout is None:
        raise UsageError("the engine needs a standard input and a standard output")
    if schema:
        sys.stdout.write(protocol.schema())
        return
    source, sink = (cast(BufferedIOBase, stream.buffer) for stream in (sys.stdin, sys.stdout))
    protocol.serve(source, sink, options.limits_from(limits), language)


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 is every network.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port. 0 takes a free one.")
    ] = 8000,
    database: Annotated[
        Path, typer.Option(metavar="FILE", help="The file that keeps the tables.")
    ] = Path("hoyle-tables.db"),
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also answer to this host name. Repeatable."),
    ] = None,
    seed: options.Seed = None,
    limits: options.Limit = None,
    language: options.Language = None,
) -> None:
    """Serve a web table for every game."""
    from hoyle import table

    usual = table.TableLimits()
    changed = evolve(usual, rules=options.limits_from(limits, usual.rules))
    app = table.create_app(
        database, hosts=[host, *(allow_host or ())], limits=changed, seed=seed, language=language
    )
    table.serve(app, host, port, lambda url: say(f"The table is at {url} (Ctrl-C stops it)"))


def lsp(limits: options.Limit = None) -> None:
    """Speak the Language Server Protocol on standard input and output."""
    from hoyle.lsp import serve

    if sys.stdin is None or sys.stdout is None:
        raise UsageError("the language server needs a standard input and a standard output")
    # After Ctrl-C, pygls would wait for its thread that is reading the next line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve(options.limits_from(limits))
