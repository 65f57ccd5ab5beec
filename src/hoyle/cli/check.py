"""`hoyle check`: is there any mistake in these rules?"""

from collections.abc import Iterable

import typer

from hoyle.cli import options
from hoyle.cli.output import counted, problem_json, say, show_json
from hoyle.errors import Problem


def check(
    game: options.GameName,
    variants: options.With = None,
    settings: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Find a rule file's mistakes, and warn of likely slips."""
    from hoyle.authoring import proofread
    from hoyle.rulebook.headcount import headcount

    found = proofread(game, variants or (), options.settings_from(settings))
    if as_json:
        problems, warnings = (list(map(problem_json, p)) for p in (found.problems, found.warnings))
        show_json({"ok": not problems, "problems": problems, "warnings": warnings})
    else:
        for problem in found.problems:
            say(str(problem), "\n", stderr=True)
        show_warnings(found.warnings)
        warned = f", and {counted(len(found.warnings), 'warning')}" if found.warnings else ""
        if found.problems or found.rules is None:
            say((f"{counted(len(found.problems), 'problem')}{warned}.", "bold red"), stderr=True)
        else:
            whom = f"{found.rules.title}, for {headcount(found.rules.players)}"
            say((f"{whom}: no problems{warned}.", "green"))
    raise typer.Exit(1 if found.problems else 0)


def show_warnings(warnings: Iterable[Problem]) -> None:
    for warning in warnings:
        say(("warning: ", "yellow"), str(warning), "\n", stderr=True)
