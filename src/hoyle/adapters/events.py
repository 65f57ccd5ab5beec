"""Events as rows of an array. Only what a seat saw of each is read, so a row holds no secret."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from hoyle.cache import Memo
from hoyle.core.program import Program
from hoyle.core.visibility import EventKind, EventType
from hoyle.game import Event

_MOST_ROWS = 4096


class EventRows:
    """Encodes the events of a program, each in `width` numbers.

    A row has three parts: 1 for the event's sentence; the copies of each card or seat that it
    lists; and for each of its other values, the number or else the binary code of the name.
    """

    def __init__(self, program: Program) -> None:
        kinds = dict.fromkeys(
            (event.kind.value, event.rule, sentence.text.key)
            for event in program.events
            for sentence in filter(None, (event.sentence, event.veiled))
        )
        things = [thing.name for thing in program.things]
        listed = [things[each] for each in (*range(1, program.cards + 1), *program.seats)]
        self._columns = {key: column for column, key in enumerate([*kinds, *listed])}
        of_copies = (each for zone in program.zones if zone.order for each in zone.order.variables)
        variables = (each.name for each in (*program.variables, *of_copies))
        names = dict.fromkeys([*things[1:], *(zone.name for zone in program.zones), *variables])
        self._codes = {name: code for code, name in enumerate(names, 1)}
        self._bits = np.arange(len(names).bit_length())
        self._slots = max(map(_most_values, program.events), default=0)
        self.width = len(self._columns) + self._slots * (1 + len(self._bits))
        self.row = Memo(self._row, _MOST_ROWS).__getitem__
        """An event's row, which is not to be changed."""

    def _row(self, event: Event) -> NDArray[np.float32]:
        row = np.zeros(self.width, np.float32)
        row[self._columns[event.kind, event.rule, event.key]] = 1
        slots = iter(row[len(self._columns) :].reshape(self._slots, -1))
        for value, in_list in _values(event):
            if in_list and value in self._columns:
                row[self._columns[value]] += 1
            elif (slot := next(slots, None)) is None:
                continue
            elif isinstance(value, int):
                slot[0] = value
            else:
                slot[1:] = self._codes.get(value or "", 0) >> self._bits & 1
        return row


def _most_values(event: EventType) -> int:
    if event.kind is EventKind.SAY:
        return sum(len(fill) if isinstance(fill, tuple) else 1 for _, fill in event.sentence.fills)
    # The variable of a piece is named by the piece as well.
    return len(event.fields) + (event.kind in (EventKind.SET, EventKind.REVEAL, EventKind.HIDE))


def _values(event: Event) -> Iterator[tuple[str | int | None, bool]]:
    """Each value of an event, and whether it is in a list."""
    data = event.values if event.kind == EventKind.SAY else event.data
    values = (
        [data["seat"], *data["args"].values()] if event.kind == EventKind.MOVE else data.values()
    )
    for value in values:
        if isinstance(value, list):
            yield from ((member, True) for member in value)
        else:
            yield value, False
