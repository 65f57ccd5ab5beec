"""The list of commands, and the one place where anything that goes wrong becomes an exit."""

import atexit
import gc
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from hoyle.cli import INTERRUPTED, authoring, lab, listing, new, output, play, servers, texts
from hoyle.errors import HoyleError, RulesError, UsageError

FAULTY_RULES = 1
WRONG_CALL = 2
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


class Commands(TyperGroup):
    """Runs a command. Errors are caught here because Typer would give some a status of its own."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except BrokenPipeError:
            output.drop_output()
            raise typer.Exit from None

    def invoke(self, ctx: Any) -> Any:
        as_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            output.drop_output()
            raise typer.Exit from None
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None
        except (HoyleError, OSError) as error:
            output.show_error(error, as_json)
            raise typer.Exit(
                FAULTY_RULES if isinstance(error, RulesError) else WRONG_CALL
            ) from None
        except Exception as error:
            # Typer words a wrong flag itself, with classes that not every version of it exports.
            if as_json and hasattr(error, "format_message"):
                output.show_error(UsageError(error.format_message()), as_json)
                raise typer.Exit(WRONG_CALL) from None
            raise


app = typer.Typer(
    cls=Commands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        output.say(f"hoyle {version('hoyle')}")
        raise typer.Exit


@app.callback()
def hoyle(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version, and stop.")
    ] = False,
) -> None:
    """Board and card games from plain-text rule files."""


app.command("list")(listing.listing)
app.command("new")(new.new)
app.command("check")(authoring.check)
app.command("test")(authoring.test)
app.command("play")(play.play)
app.command("replay")(play.replay)
app.command("rulebook")(authoring.rulebook)
app.command("texts")(texts.texts)
app.command("simulate")(lab.simulate)
app.command("compare")(lab.compare)
app.command("engine")(servers.engine)
app.command("export")(authoring.export)
app.command("serve")(servers.serve)
app.command("tables")(servers.tables)
app.command("lsp")(servers.lsp)


def _tune_garbage_collection() -> None:
    """For a process of the command's own. Rules make many objects, and little garbage."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Python would otherwise trace every object as it exits.


def run(arguments: Sequence[str] | None) -> None:
    """Runs the command line, and exits."""
    output.forgive_encodings()
    if arguments is None:
        _tune_garbage_collection()
    try:
        app(list(sys.argv[1:] if arguments is None else arguments), prog_name="hoyle")
    finally:
        output.flush()
