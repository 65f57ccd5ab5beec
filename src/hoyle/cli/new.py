"""`hoyle new`: writes a small game, or a house rule, to start from."""

import re
from pathlib import Path
from typing import Annotated

import typer

import hoyle
from hoyle.bundle import STARTERS
from hoyle.cli.output import say
from hoyle.errors import echoed
from hoyle.game.names import written
from hoyle.syntax.rules import Action

_HOUSE_RULE = """\
# A house rule says only what changes. `hoyle list {given}` shows every name that you can use.

variant "{title}" of {game}
    "We knock on the table for luck."

in {rule}:
    at end: say "Knock, knock!"

# To try another change, take away the # in front of it, and edit it.

# draw out_of_time: turn >= 100  "The time has run out."
"""


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file will be NAME.rules.")],
    board: Annotated[
        bool, typer.Option("--board", help="A board game, and not a card game.")
    ] = False,
    of: Annotated[
        str | None, typer.Option("--of", metavar="GAME", help="A house rule for this game.")
    ] = None,
) -> None:
    """Write a small game or house rule that works, to start from."""
    path = Path(name if name.endswith(".rules") else f"{name}.rules")
    if not re.fullmatch(r"[^\W\d]\w*", path.stem):
        raise hoyle.UsageError(f"{echoed(name)} will not do; use letters and _, as in my_game")
    if board and of:
        raise hoyle.UsageError("give --board for a game or --of for a house rule, and not both")
    title = path.stem.replace("_", " ").capitalize()
    if of:
        text = _house_rule(title, of)
    else:
        starter = STARTERS / ("board.rules" if board else "cards.rules")
        text = starter.read_text("utf-8").replace("TITLE", title)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise hoyle.UsageError(f"{path} is there already; choose another name") from None
    own = of and of not in hoyle.bundled()
    words = f"{_quoted(of)} --with {_quoted(path)}" if own else _quoted(path)
    say(f"Wrote {path}. Open it in a text editor, and try:")
    say(f"  hoyle play {words}\n  hoyle test {words}")


def _house_rule(title: str, given: str) -> str:
    rules = hoyle.load(given)
    if rules.variants:
        raise hoyle.UsageError(f"--of takes a game, and {given} is a variant of {rules.name}")
    actions = (rule for rule in rules.assembly.ruleset.rules if isinstance(rule, Action))
    rule = next((f"action {action.name.text}" for action in actions), "flow")
    text = _HOUSE_RULE.format(title=title, game=rules.name, given=_quoted(given), rule=rule)
    return text + "".join(f"# set {n} = {written(value)}\n" for n, value in rules.settings.items())


def _quoted(path: object) -> str:
    """Double quotes work in every shell."""
    return f'"{path}"' if " " in str(path) else str(path)
