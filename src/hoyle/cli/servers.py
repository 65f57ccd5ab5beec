"""The commands that serve other programs: `engine`, `serve` with its `tables`, and `lsp`."""

import signal
import sys
from contextlib import closing
from io import BufferedIOBase
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from attrs import evolve

from hoyle import SaveError, UsageError
from hoyle.cli import options
from hoyle.cli.listing import show_rows
from hoyle.cli.output import say, show_json
from hoyle.errors import echoed

Schema = Annotated[
    bool, typer.Option("--schema", help="Print the JSON Schema of the messages, and stop.")
]
Database = Annotated[Path, typer.Option(metavar="FILE", help="The file that keeps the tables.")]

_DATABASE = Path("hoyle-tables.db")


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
    database: Database = _DATABASE,
    keep_days: Annotated[
        float | None,
        typer.Option(metavar="N", help="Delete a table after so many days with no move."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also answer to this host name. Repeatable."),
    ] = None,
    proxy: Annotated[
        list[str] | None,
        typer.Option(metavar="ADDRESS", help="A proxy on another machine to trust. Repeatable."),
    ] = None,
    seed: options.Seed = None,
    limits: options.Limit = None,
    language: options.Language = None,
) -> None:
    """Serve a web table for every game."""
    from hoyle import table

    usual = table.TableLimits()
    changed = evolve(usual, keep_days=keep_days, rules=options.limits_from(limits, usual.rules))
    app = table.create_app(
        database, hosts=[host, *(allow_host or ())], limits=changed, seed=seed, language=language
    )

    def ready(url: str) -> None:
        # No browser on Windows opens the address that means every network.
        local = url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
        say(f"The table is at {local} (Ctrl-C stops it)")
        if local != url:
            say("Other devices reach it at this computer's network address, on the same port.")

    table.serve(app, host, port, ready, proxies=proxy or ())


def tables(
    database: Database = _DATABASE,
    backup: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a copy of the database.")
    ] = None,
    delete: Annotated[
        list[str] | None,
        typer.Option(metavar="TABLE", help="Delete a table, by its id or any link. Repeatable."),
    ] = None,
    keep_days: Annotated[
        float | None,
        typer.Option(metavar="N", help="Delete those with no move for so many days."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the web table's games, back them up or delete some. The server may be running."""
    import sqlite3

    from hoyle.table import TableLimits
    from hoyle.table.refusal import Refusal
    from hoyle.table.store import Store

    days = TableLimits(keep_days=keep_days).keep_days
    try:
        with closing(Store(database, serving=False)) as store:
            if backup:
                store.back_up(backup)
            with store.transaction():
                doomed = set()
                for given in delete or ():
                    try:
                        doomed.add(store.find(given.rpartition("#")[2])[0])
                    except Refusal:
                        raise UsageError(f"{database} has no table {echoed(given)}") from None
                for each in doomed:
                    store.delete(each)
                deleted = len(doomed) + (store.expire(days) if days else 0)
                left = store.listing()
    except sqlite3.Error as error:
        raise SaveError(f"cannot use the database {database}: {error}") from None
    if as_json:
        show_json({"tables": left, "deleted": deleted})
    elif backup or delete or days:
        copied = f"The copy is in {backup}. " if backup else ""
        say(f"{copied}Tables deleted: {deleted}. Tables kept: {len(left)}.")
    else:
        show_rows([(each["id"], _in_words(each)) for each in left], indent="")
        say((f"Tables: {len(left)}.", "dim"))


def _in_words(table: dict[str, Any]) -> str:
    players = (
        each["name"] or ("a bot" if each["bot"] else each["seat"]) for each in table["players"]
    )
    return f"{' + '.join(table['rules'])}: {', '.join(players)}\nlast move {table['played']} UTC"


def lsp(
    limits: options.Limit = None,
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Changes nothing. Some editors always give it.")
    ] = False,
) -> None:
    """Speak the Language Server Protocol on standard input and output."""
    from hoyle.lsp import serve

    if sys.stdin is None or sys.stdout is None:
        raise UsageError("the language server needs a standard input and a standard output")
    # After Ctrl-C, pygls would wait for its thread that is reading the next line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve(options.limits_from(limits))
