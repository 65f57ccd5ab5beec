"""The flags that commands share, as annotations for their parameters, and what their text means."""

from collections.abc import Sequence
from typing import Annotated

import typer
from attrs import evolve, fields_dict

import hoyle
from hoyle.game.rules import checked_limits
from hoyle.limits import Limits

GameName = Annotated[
    str,
    typer.Argument(metavar="GAME", help="A bundled game, or the path of a game or a variant."),
]
With = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="VARIANT", help="Add a variant, by name or path. Repeatable."),
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a setting. Repeatable."),
]
Limit = Annotated[
    list[str] | None,
    typer.Option("--limit", metavar="NAME=VALUE", help="Change one of the limits. Repeatable."),
]
Players = Annotated[
    str | None,
    typer.Option("--players", metavar="N|SEAT,SEAT", help="How many play, or their seats."),
]
Seed = Annotated[
    int | None, typer.Option("--seed", metavar="N", help="Make chance fall the same way each time.")
]
Games = Annotated[int, typer.Option("--games", metavar="N", min=0, help="How many games to play.")]
Language = Annotated[
    str | None,
    typer.Option("--language", metavar="CODE|FILE", help="A bundled language, or a PO file."),
]
Json = Annotated[bool, typer.Option("--json", help="Write JSON, for a program to read.")]


def rules_from(
    game: str,
    variants: Sequence[str] | None,
    settings: Sequence[str] | None,
    limits: Sequence[str] | None,
    language: str | None = None,
) -> hoyle.Rules:
    """The rules that `GAME`, `--with`, `--set`, `--limit` and `--language` ask for."""
    rules = hoyle.load(game, variants or (), settings_from(settings), limits_from(limits))
    return rules.worded(language)


def settings_from(assignments: Sequence[str] | None) -> dict[str, str]:
    """The names and values of `--set`. The rules judge the values."""
    settings = {}
    for assignment in assignments or ():
        name, _, value = (part.strip() for part in assignment.partition("="))
        if not name or not value:
            raise hoyle.UsageError(f"--set takes NAME=VALUE, not `{assignment}`")
        settings[name] = value
    return settings


def limits_from(assignments: Sequence[str] | None, usual: Limits = Limits()) -> Limits:
    """The usual limits with those of `--limit`, whose digits may be grouped as in a message."""
    known, changes = fields_dict(Limits), {}
    for assignment in assignments or ():
        name, _, value = (part.strip() for part in assignment.partition("="))
        if name not in known:
            choices = ", ".join(known)
            raise hoyle.UsageError(f"there is no limit called `{name}`; the names are {choices}")
        digits = value.replace(",", "").replace("_", "")
        if not digits.isdecimal() or len(digits) > 19:
            raise hoyle.UsageError(f"--limit takes NAME=VALUE with a number, not `{assignment}`")
        changes[name] = int(digits)
    return checked_limits(evolve(usual, **changes))


def players_from(text: str | None) -> int | tuple[str, ...] | None:
    """The value of `--players`, as `new_game` takes it."""
    if text is None:
        return None
    if text.strip().removeprefix("-").isdecimal() and len(text) < 10:
        return int(text)
    seats = tuple(seat.strip() for seat in text.split(","))
    if not all(seats):
        raise hoyle.UsageError(f"--players takes a number, or seats parted by commas, not `{text}`")
    return seats
