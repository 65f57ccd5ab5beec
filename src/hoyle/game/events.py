"""Events, as callers see them."""

from typing import Any

from attrs import field, frozen

from hoyle.core.things import Cell

Detail = Cell | tuple[Cell, ...]


@frozen
class Event:
    """Something that happened, as one viewer saw it. What the viewer did not see is left out.

    >>> import hoyle
    >>> event = hoyle.load("tic_tac_toe").new_game().play("place cell.2.2")[0]
    >>> event.kind, event.rule, event.data["args"]
    ('move', 'place', {'spot': 'cell.2.2'})
    """

    kind: str
    """`move`, `card`, `cards`, `piece`, `set`, `roll`, `show`, `say`, `turn`, `out` or `end`."""
    rule: str
    """The name of the rule that caused it. For a `move`, that is the action."""
    text: str
    """A sentence for a log."""
    _details: tuple[tuple[str, Detail], ...] = field(default=(), repr=False)
    _args: tuple[tuple[str, Detail], ...] = field(default=(), repr=False)

    @property
    def data(self) -> dict[str, Any]:
        """The fields of its kind, such as `card`, `from` and `to`."""
        data: dict[str, Any] = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in self._details
        }
        if self.kind == "move":
            data["args"] = dict(self._args)
        return data

    def to_json(self) -> dict[str, Any]:
        """The event as `Game.history` gives it."""
        return {"kind": self.kind, "rule": self.rule, "text": self.text, **self.data}

    def __str__(self) -> str:
        return self.text
