"""The commands for a rule file's author: `check`, `test`, `rulebook` and `export`."""

import io
import os
import shlex
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from attrs import asdict

import hoyle
from hoyle.cli import options
from hoyle.cli.output import counted, problem_json, reader_has_left, say, show_error, show_json
from hoyle.errors import Problem

if TYPE_CHECKING:
    from hoyle.authoring import ExampleResult, Trials
_POLL_SECONDS = 0.25
"""Seconds between looks at the watched files."""


def check(
    game: options.GameName,
    variants: options.With = None,
    settings: options.Set = None,
    limits: options.Limit = None,
    as_json: options.Json = False,
) -> None:
    """Find a rule file's mistakes, and warn of likely slips."""
    from hoyle.authoring import proofread
    from hoyle.rulebook.headcount import headcount

    changed = options.settings_from(settings)
    found = proofread(game, variants or (), changed, options.limits_from(limits))
    if as_json:
        problems, warnings = (list(map(problem_json, p)) for p in (found.problems, found.warnings))
        show_json({"ok": not problems, "problems": problems, "warnings": warnings})
    else:
        for problem in found.problems:
            say(str(problem), "\n", stderr=True)
        _show_warnings(found.warnings)
        warned = f", and {counted(len(found.warnings), 'warning')}" if found.warnings else ""
        if found.problems or found.rules is None:
            say((f"{counted(len(found.problems), 'problem')}{warned}.", "bold red"), stderr=True)
        else:
            whom = f"{found.rules.title}, for {headcount(found.rules.players)}"
            say((f"{whom}: no problems{warned}.", "green"))
    raise typer.Exit(1 if found.problems else 0)


def _show_warnings(warnings: Iterable[Problem]) -> None:
    for warning in warnings:
        say(("warning: ", "yellow"), str(warning), "\n", stderr=True)


def test(
    game: options.GameName,
    variants: options.With = None,
    settings: options.Set = None,
    limits: options.Limit = None,
    players: options.Players = None,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Random games to play. [default: a few seconds]"),
    ] = None,
    seed: options.Seed = 0,
    longest: Annotated[
        int, typer.Option(metavar="N", min=1, help="Decisions after which a game is endless.")
    ] = 50_000,
    strict: Annotated[
        bool,
        typer.Option("--strict", help="Fail on a leak, or a change that no `overturns` names."),
    ] = False,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Run only this example, or this variant's. Repeatable."),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Run again on each save.")] = False,
    as_json: options.Json = False,
) -> None:
    """Run a rule file's examples, and then random games."""
    from hoyle.authoring import never_fired, random_games, run_examples, twin_games
    from hoyle.authoring.example_runner import needless_overturns
    from hoyle.authoring.lint import load_for_testing, warnings_of

    def run() -> bool:
        changed, seating = options.settings_from(settings), options.players_from(players)
        allowed = options.limits_from(limits)
        rules = load_for_testing(game, variants or (), changed, allowed, seating)
        results = list(run_examples(rules, only or ()))
        warnings = (*warnings_of(rules), *needless_overturns(rules, results))
        if not as_json:
            _show_warnings(warnings)
            _show_examples(results, strict, in_full=bool(only))
        trials = random_games(rules, games or 0 if only else games, seating, seed or 0, longest)
        fired = trials.fired.union(*(result.fired for result in results))
        idle = [
            {"kind": kind, "name": name, "file": span.source.name, "line": span.line}
            for kind, name, span in (() if trials.finding or only else never_fired(rules, fired))
        ]
        leak = (
            twin_games(rules, seating, seed or 0) if trials.games and not trials.finding else None
        )
        ok = trials.finding is None and not any(result.fails(strict) for result in results)
        ok = ok and not (strict and leak)
        if as_json:
            examples = list(map(_example_json, results))
            remarks = {"never_fired": idle, "warnings": list(map(problem_json, warnings))}
            remarks["leaks"] = [asdict(leak)] if leak else []
            show_json({"ok": ok, "examples": examples, **_trials_json(trials), **remarks})
        else:
            _show_trials(trials, seed or 0, idle)
            if leak:
                say(("A secret leaks.", "bold red" if strict else "yellow"), f"\n{leak}")
        return ok

    if watch:
        _watch([game, *(variants or ())], run, as_json)
    elif not run():
        raise typer.Exit(1)


def _show_examples(results: Sequence["ExampleResult"], strict: bool, in_full: bool) -> None:
    """Failures and clashes in full, then the changes that nobody has said to be meant."""
    changed: dict[tuple[bool, str], list[ExampleResult]] = {}
    for result in results:
        if result.status == "failed" or (result.variant and result.fails(strict=True)):
            say((result.verdict, "bold red"), f"\n{result}\n")
        elif result.status == "changed":
            if in_full and not result.meant:
                say((result.verdict, "yellow"), f"\n{result}\n")
            changed.setdefault((result.meant, ", ".join(result.changed_by)), []).append(result)
    for (meant, cause), group in sorted(changed.items()):
        named = meant and "=" not in cause
        lines = (f"\n    {r.name}" + ("" if named else f": {r.reason}") for r in group)
        heading = f"Examples changed by {cause}{', as meant' if named else ''}:"
        say((heading, "dim" if named else "yellow"), *lines)
        if not meant:
            names = ", ".join(result.name for result in group)
            say(f"If that is meant, say so in {cause}:\n    overturns {names}")
    counts = Counter("failed" if result.fails(strict) else result.status for result in results)
    tally = ", ".join(f"{counts[s]} {s}" for s in ("passed", "changed", "failed") if counts[s])
    say(("Examples: ", "bold"), (tally or "none", "red" if counts["failed"] else "green"))


def _show_trials(trials: "Trials", seed: int, idle: Sequence[dict[str, Any]]) -> None:
    from hoyle.rulebook.headcount import headcount

    if trials.finding:
        say("\n", ("A random game goes wrong.", "bold red"), f"\n{trials.finding}")
    if trials.games:
        extent = f"{counted(trials.decisions, 'decision')}, {headcount(trials.players)}"
        verdict = ("1 failed", "red") if trials.finding else (f"{trials.games:,} passed", "green")
        say(("Random games: ", "bold"), verdict, f" ({extent}, seed {seed})")
    if idle:
        rules = ("\n    {kind} {name} ({file}:{line})".format_map(rule) for rule in idle)
        say(("Never fired, in any example or game:", "yellow"), *rules)


def _example_json(result: "ExampleResult") -> dict[str, Any]:
    return {
        "name": result.name,
        "file": result.span.source.name,
        "line": result.span.line,
        "status": result.status,
        "changed_by": result.changed_by,
        "meant": result.meant,
        "variant": result.variant,
        "problems": list(map(problem_json, result.problems)),
        "notes": result.notes,
    }


def _trials_json(trials: "Trials") -> dict[str, Any]:
    findings = [
        {
            "kind": finding.kind,
            "problem": problem_json(finding.problem),
            "seats": finding.seats,
            "game": finding.game,
            "example": finding.example,
        }
        for finding in filter(None, [trials.finding])
    ]
    return {"games": trials.games, "decisions": trials.decisions, "findings": findings}


def _watch(files: Sequence[str], run: Callable[[], object], as_json: bool) -> None:
    paths = [file for file in files if os.path.isfile(file)]
    if not paths:
        raise hoyle.UsageError("--watch needs the path of a rule file, as GAME or after --with")
    with suppress(KeyboardInterrupt):
        while not reader_has_left():
            seen = _file_stamps(paths)
            try:
                run()
            except hoyle.HoyleError as error:
                show_error(error, as_json)
            say((f"Watching {', '.join(paths)}. Ctrl-C stops.\n", "dim"), stderr=True)
            # An editor may remove a file or empty it on the way to saving it, so let it settle.
            latest = seen
            while (now := _file_stamps(paths)) == seen or now != latest:
                latest = now
                time.sleep(_POLL_SECONDS)


def _file_stamps(paths: Sequence[str]) -> list[tuple[int, int]]:
    stamps = []
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            stamps.append((status.st_mtime_ns, status.st_size))
    return stamps


class Format(StrEnum):
    MARKDOWN = "markdown"
    HTML = "html"


def rulebook(
    game: options.GameName,
    variants: options.With = None,
    settings: options.Set = None,
    limits: options.Limit = None,
    players: options.Players = None,
    form: Annotated[
        Format | None,
        typer.Option("--format", help="[default: html for a file so named, else markdown]"),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a file.")
    ] = None,
    language: options.Language = None,
) -> None:
    """Print the rules in force, as Markdown or HTML."""
    from hoyle import authoring

    rules = options.rules_from(game, variants, settings, limits, language)
    if output and output.name.endswith(".rules"):
        raise hoyle.UsageError(f"{output} is the name of a rule file; end it in .md or .html")
    named_html = output is not None and output.suffix.lower() in (".html", ".htm")
    form = form or (Format.HTML if named_html else Format.MARKDOWN)
    book = authoring.rulebook(rules, form.value, options.players_from(players))
    if output:
        output.write_text(book, encoding="utf-8")
        say(f"Wrote {output}.")
        return
    # What is redirected becomes a file, which is UTF-8 whatever the terminal may be.
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    say(book.rstrip("\n"))


Folder = Annotated[
    Path | None,
    typer.Option(
        "--out", "-o", metavar="DIR", help="The folder to write. For a page it is NAME-page."
    ),
]
Page = Annotated[
    bool, typer.Option("--page", help="Add a page that plays the game on any static web host.")
]
Seatings = Annotated[
    list[str] | None,
    typer.Option(
        "--players",
        metavar="N|SEAT,SEAT",
        help="Export only this seating, and not one for each number of players. Repeatable.",
    ),
]


def export(
    game: options.GameName,
    folder: Folder = None,
    page: Page = False,
    variants: options.With = None,
    settings: options.Set = None,
    limits: options.Limit = None,
    players: Seatings = None,
    language: options.Language = None,
    as_json: options.Json = False,
) -> None:
    """Write a game as WebAssembly, with an ES module and TypeScript types, or as a web page."""
    from hoyle.export import export as write

    if folder is None and not page:
        raise hoyle.UsageError("say which folder to write with --out DIR, or ask for a --page")
    rules = options.rules_from(game, variants, settings, limits, language)
    folder = folder or Path(f"{rules.name}-page")
    paths = write(rules, folder, [options.players_from(text) for text in players or ()], page=page)
    if as_json:
        show_json({"ok": True, "files": list(map(str, paths))})
    else:
        size = sum(path.stat().st_size for path in paths) // 1000
        say(f"Exported {rules.title} to {folder}: {len(paths)} files, {size:,} kB.")
        if page:
            say(
                "Put the folder on any web host. To try it first, open http://localhost:8000 after:"
            )
            say(f"  python -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(folder))}")
        else:
            say(f'In JavaScript: import {{ load }} from "./{folder.resolve().name}/index.js"')
