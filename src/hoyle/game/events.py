"""Events, as callers see them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from attrs import field, fields_dict, frozen

from hoyle.core.things import Cell
from hoyle.core.visibility import EventKind
from hoyle.types import EventJson

Detail = Cell | tuple[Cell, ...]


class _Deferred:
    """Gives an event room for a function that words it, which is no field and is not pickled."""

    __slots__ = ("_wording",)
    _wording: tuple[Any, ...]


@frozen
class Event(_Deferred):
    """Something that happened, as one viewer saw it. What the viewer did not see is left out.

    Examples:
        >>> import hoyle
        >>> game = hoyle.load("examples/high_card.rules").new_game(seed=1)
        >>> event = game.play("play Jack")[1]
        >>> event.kind, event.rule, event.data
        ('card', 'play', {'from': 'hand.north', 'to': 'table.north', 'card': 'Jack'})
    """

    kind: str
    """`move`, `card`, `cards`, `piece`, `set`, `roll`, `show`, `say`, `turn`, `out` or `end`."""
    rule: str
    """The name of the rule that caused it. For a `move`, that is the action."""
    text: str
    """A sentence for a log."""
    _details: tuple[tuple[str, Detail], ...] = field(default=(), repr=False)
    _args: tuple[tuple[str, Detail], ...] = field(default=(), repr=False)
    key: str = field(default="", eq=False, repr=False)
    """The stable key of its sentence."""
    _values: tuple[tuple[str, Detail], ...] = field(default=(), eq=False, repr=False)
    story: bool = field(default=True, eq=False, repr=False)
    """Whether a player should be told of it. The others are there to draw and to animate by."""

    @property
    def values(self) -> dict[str, Any]:
        """What is set into its sentence, by placeholder."""
        return {name: list(v) if isinstance(v, tuple) else v for name, v in self._values}

    @property
    def data(self) -> dict[str, Any]:
        """The fields of its kind, such as `card`, `from` and `to`."""
        data: dict[str, Any] = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in self._details
        }
        if self.kind == EventKind.MOVE:
            data["args"] = dict(self._args)
        return data

    def to_json(self) -> EventJson:
        """The event as `Game.history` gives it."""
        worded = {"key": self.key, "values": self.values, "story": self.story} if self.key else {}
        whole = {"kind": self.kind, "rule": self.rule, "text": self.text, **worded, **self.data}
        return cast("EventJson", whole)

    def __str__(self) -> str:
        return self.text

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            """Python comes here for a field that is not set, as none is in a blank event."""
            if name not in fields_dict(Event):
                raise AttributeError(f"'Event' object has no attribute {name!r}")
            if not hasattr(self, "_wording"):  # It was pickled before it had this field.
                return fields_dict(Event)[name].default
            word, *arguments = self._wording
            worded = word(*arguments)
            for each in fields_dict(Event):
                object.__setattr__(self, each, getattr(worded, each))
            return getattr(worded, name)


blank_event: Callable[[], Event] = partial(object.__new__, Event)
defer: Callable[[Event, object], None] = vars(_Deferred)["_wording"].__set__
"""Gives a blank event a function and its arguments, by which it is worded when it is first read."""
