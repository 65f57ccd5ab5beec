"""The lab's commands, `simulate` and `compare`, with their flags and their output."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.text import Text

import hoyle
from hoyle.cli import options, output
from hoyle.errors import UsageError, printable

if TYPE_CHECKING:
    from hoyle.lab import Comparison, Simulation

GAMES = 2_000
_MOST_ROWS = 8
_RANGE = re.compile(r"(-?[0-9]{1,10})\.\.(-?[0-9]{1,10})")


def _flag(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help)


Bots = Annotated[
    list[str] | None,
    _flag("--bot", "[SEAT=]BOT", "The bot for all seats, or one. Repeatable. [default: random]"),
]
Skill = Annotated[
    str | None, _flag("--skill", "BOT", "Weigh luck against skill by seating this stronger bot.")
]
SkillGames = Annotated[
    int | None, _flag("--skill-games", "N", "How many games that bot plays. [default: 100]")
]
Workers = Annotated[int | None, _flag("--workers", "N", "Processes. [default: one for each core]")]
Cluster = Annotated[str | None, _flag("--cluster", "ADDRESS", "Play on this Dask scheduler.")]
Engine = Annotated[str | None, _flag("--engine", "wasm|interpreter", "What plays the games.")]
Csv = Annotated[Path | None, _flag("--csv", "FILE", "Also write every figure as CSV.")]
Html = Annotated[Path | None, _flag("--html", "FILE", "Also write a report with plots.")]
Everything = Annotated[bool, typer.Option("--all", help="Show every action, rule and card.")]
Variants = Annotated[
    list[str] | None,
    typer.Option(
        "--with",
        metavar="VARIANT",
        help="A variant to set beside the base game, or several together as a+b. Repeatable.",
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUES",
        help="Values of a setting to set beside the base game: 3, or 2,4,8, or 1..5. Repeatable.",
    ),
]
Base = Annotated[
    list[str] | None,
    typer.Option(
        "--base",
        metavar="VARIANT|NAME=VALUE",
        help="Change the base game, and so all the others too. Repeatable.",
    ),
]


def simulate(
    game: options.GameName,
    variants: options.With = None,
    settings: options.Set = None,
    limits: options.Limit = None,
    players: options.Players = None,
    games: options.Games = GAMES,
    seed: options.Seed = None,
    bots: Bots = None,
    skill: Skill = None,
    skill_games: SkillGames = None,
    workers: Workers = None,
    cluster: Cluster = None,
    engine: Engine = None,
    csv: Csv = None,
    html: Html = None,
    everything: Everything = False,
    as_json: options.Json = False,
) -> None:
    """Play many games, and report who wins, how long it takes and what is used."""
    from hoyle import lab

    rules = options.rules_from(game, variants, settings, limits)
    _check_files(csv, html)
    with _progress_bar() as progress:
        result = lab.simulate(
            rules,
            games,
            players=options.players_from(players),
            seed=seed,
            bots=_bots_from(bots),
            skill=skill,
            skill_games=skill_games,
            workers=workers,
            cluster=cluster,
            engine=engine,
            progress=progress,
        )
    _report(result, csv, html, everything, as_json)


def compare(
    game: options.GameName,
    variants: Variants = None,
    settings: Settings = None,
    base: Base = None,
    limits: options.Limit = None,
    players: options.Players = None,
    games: options.Games = GAMES,
    seed: options.Seed = None,
    bots: Bots = None,
    skill: Skill = None,
    skill_games: SkillGames = None,
    workers: Workers = None,
    cluster: Cluster = None,
    engine: Engine = None,
    csv: Csv = None,
    html: Html = None,
    everything: Everything = False,
    as_json: options.Json = False,
) -> None:
    """Set variants or settings beside the base game, and say what they change."""
    from hoyle import lab

    shared = [part for text in base or () for part in _parts(text)]
    rules = _load(game, shared, limits)
    others = [_load(game, [*shared, *_parts(text)], limits) for text in variants or ()]
    for assignment in settings or ():
        changed = [_load(game, [*shared, one], limits) for one in _assignments(assignment)]
        others += [other for other in changed if other.settings != rules.settings] or changed
    if not others:
        raise UsageError(
            "say what to compare with the base game: --with VARIANT, or --set NAME=VALUES"
        )
    _check_files(csv, html)
    with _progress_bar() as progress:
        result = lab.compare(
            rules,
            others,
            games,
            players=options.players_from(players),
            seed=seed,
            bots=_bots_from(bots),
            skill=skill,
            skill_games=skill_games,
            workers=workers,
            cluster=cluster,
            engine=engine,
            progress=progress,
        )
    _report(result, csv, html, everything, as_json)


def _bots_from(assignments: Sequence[str] | None) -> dict[str, str]:
    """The bots of `--bot`, by seat."""
    parts = (assignment.rpartition("=") for assignment in assignments or ())
    return {seat.strip() or "*": bot.strip() for seat, _, bot in parts}


def _check_files(csv: Path | None, html: Path | None) -> None:
    """Finds out before a long run, and not after it, that its files cannot be written."""
    for path in filter(None, (csv, html)):
        if path.is_dir() or not path.parent.is_dir():
            cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
            raise UsageError(f"cannot write {path}: {cause}")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise UsageError(f"cannot write {path}: permission denied")
        if path.suffix == ".rules":
            raise UsageError(f"will not write a report to the rule file {path}")
    if csv and html and csv.resolve() == html.resolve():
        raise UsageError(f"--csv and --html cannot both write {csv}")
    if html:
        import_module("hoyle.lab.plots")


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, if that is a terminal."""
    from rich import progress

    console = output.terminal(stderr=True)
    # With no thread to refresh the bar, the workers can be forked.
    with progress.Progress(
        "Playing",
        progress.BarColumn(16),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        "Ctrl-C stops and reports",
        console=console,
        auto_refresh=False,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, asked: bar.update(task, completed=done, total=asked, refresh=True)


def _report(
    result: "Simulation | Comparison",
    csv: Path | None,
    html: Path | None,
    everything: bool,
    as_json: bool,
) -> None:
    """Shows a result and writes its files. A run that stopped short does not exit with 0."""
    from hoyle.lab.executors import INTERRUPTED

    if as_json:
        output.show_json(result.to_json())
    else:
        _show_result(result, None if everything else _MOST_ROWS)
    if csv:
        # Without the mark of its encoding, Excel would garble every name beyond ASCII.
        csv.write_text(result.to_csv(), "utf-8-sig", newline="")
    if html:
        html.write_text(result.to_html(), "utf-8")
    if result.stopped:
        output.say(f"hoyle: {result.stopped}; these are the results so far", stderr=True)
        raise typer.Exit(130 if result.stopped == INTERRUPTED else 2)


def _show_result(result: "Simulation | Comparison", most: int | None) -> None:
    from rich.cells import cell_len

    from hoyle.lab import Comparison, report

    title, method = map(printable, report.heading(result))
    output.say((title, "bold"))
    _prose([method])
    for table in report.tables(result, most):
        rows = [[*map(printable, row)] for row in (table.header, *table.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        # Padded here, since rich would cut digits off to fit a narrow terminal.
        lines = [
            "  ".join(
                gap + cell if index else cell + gap
                for index, (cell, width) in enumerate(zip(row, widths, strict=True))
                for gap in [" " * (width - cell_len(cell))]
            ).rstrip()
            for row in rows
        ]
        more = f"\nand {table.left_out} more, with --all" if table.left_out else ""
        output.say("\n", (lines[0], "bold"), "\n", "\n".join(lines[1:]), (more, "dim"))
    if isinstance(result, Comparison):
        output.say("\n", (report.KEY, "dim"))
    for sentences in filter(None, (report.asides(result), result.findings)):
        _prose(["", *sentences])


def _prose(lines: Sequence[str]) -> None:
    """Writes sentences, which at a terminal break between words."""
    console = output.terminal()
    console.print(Text("\n".join(map(printable, lines))), soft_wrap=not console.is_terminal)


def _parts(text: str) -> list[str]:
    return [text] if os.path.isfile(text) else text.split("+")


def _load(game: str, changes: Sequence[str], limits: Sequence[str] | None) -> hoyle.Rules:
    settings = [change for change in changes if "=" in change and not os.path.isfile(change)]
    return options.rules_from(game, [c for c in changes if c not in settings], settings, limits)


def _assignments(text: str) -> Iterator[str]:
    """`size=1..3,8` is `size=1`, `size=2`, `size=3` and `size=8`."""
    from hoyle.lab.batches import MOST_RULESETS

    ((name, values),) = options.settings_from([text]).items()
    for value in map(str.strip, values.split(",")):
        if ends := _RANGE.fullmatch(value):
            numbers = range(int(ends[1]), int(ends[2]) + 1)
            if not 0 < len(numbers) < MOST_RULESETS:
                raise UsageError(
                    f"a range runs upward through at most {MOST_RULESETS - 1} values, "
                    f"and {value} does not"
                )
            yield from (f"{name}={number}" for number in numbers)
        else:
            yield f"{name}={value}"
