"""What stands on each place and link in a view."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from attrs import define, evolve, field

from hoyle.core.things import Cell
from hoyle.types import Picture

TALLEST_STACK = 5
_COUNTED = ("field", "pit", "store")
"""These show a count of 0, lest their own number be taken for one."""


@define
class Stack:
    """A piece, some pieces that are alike, or a bare count."""

    thing: str | None
    """The piece or the seat whose sign it has."""
    count: int | None = None
    variable: str | None = None
    """The variable that holds it, unless it is one of the view's `pieces`."""


@define
class Contents:
    stacks: list[Stack] = field(factory=list)
    notes: dict[str, Cell] = field(factory=dict)
    """The other variables that are set there, by name."""

    def in_a_row(self) -> list[Stack]:
        """Piece by piece. If there are too many for a row, the last has the count of them all."""
        row = []
        for stack in self.stacks:
            single, count = evolve(stack, count=None), stack.count or 1
            row += [single] * min(count, TALLEST_STACK) if count > 0 else [stack]
        total = sum(max(stack.count or 1, 1) for stack in self.stacks)
        if total > TALLEST_STACK:
            row[TALLEST_STACK - 1 :] = [evolve(row[-1], count=total)]
        return row


def contents(picture: Picture, view: Mapping[str, Any]) -> dict[str, Contents]:
    """Where a variable holds a piece and another a number, that is the number of such pieces."""
    held = defaultdict[str, Contents](Contents)
    for piece, details in view["pieces"].items():
        if details["at"] is not None:
            held[details["at"]].stacks.append(Stack(piece))
    variables = ((name, picture["variables"].get(name)) for name in view["vars"])
    found = [(name, drawn) for name, drawn in variables if drawn and view["vars"][name]]
    for name, drawn in sorted(found, key=lambda pair: pair[1]["role"] != "piece"):
        here, value = held[drawn["at"]], view["vars"][name]
        holders = [stack for stack in here.stacks if stack.variable and stack.count is None]
        if drawn["role"] == "piece":
            here.stacks.append(Stack(value, None, name))
        elif drawn["role"] == "note":
            here.notes[name] = value
        elif len(holders) == 1 and not drawn["seat"]:
            holders[0].count, holders[0].variable = value, name
        else:
            here.stacks.append(Stack(drawn["seat"], value, name))
    for name, drawn in picture["variables"].items():
        spot = picture["spots"].get(drawn["at"])
        is_count = drawn["role"] == "count" and not drawn["seat"] and name in view["vars"]
        if is_count and spot and spot["figure"] in _COUNTED and not held[drawn["at"]].stacks:
            held[drawn["at"]].stacks.append(Stack(None, 0, name))
    return dict(held)
