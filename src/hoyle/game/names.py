"""How the integers of a program are shown: by name to programs, and in words to people."""

import re
from collections.abc import Sequence
from functools import cached_property

from hoyle.cache import Memo
from hoyle.core.program import Program
from hoyle.core.things import Cell
from hoyle.core.visibility import Sentence, Sort

_INDEXED = re.compile(r"\w+(\.[^.\s][^.]*)+")
_BETWEEN_NUMBERS = re.compile(r"(?<=[0-9]) (?=[0-9])")


class Names:
    """The names of one program's things, zones and variables."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.things = [thing.name for thing in program.things]
        self.seats = tuple(self.things[seat] for seat in program.seats)
        self.zones = {zone.address: zone for zone in program.zones}
        self.variables = {variable.address: variable for variable in program.variables}
        self._in_words = Memo[str, str](self._spell_out)

    def value(self, sort: Sort, number: int) -> Cell:
        """A value as JSON has it."""
        match sort:
            case Sort.THING:
                return self.things[number] if number else None
            case Sort.NUMBER:
                return number
            case Sort.FLAG:
                return bool(number)
            case Sort.ZONE:
                return self.zones[number].name
            case Sort.VARIABLE:
                return self.variables[number].name

    def number(self, sort: Sort, value: object) -> int | None:
        """The integer for a value from JSON, or `None` if it is no value of the sort."""
        if sort is Sort.THING:
            return self._numbers.get(value) if isinstance(value, str | None) else None
        exact = isinstance(value, bool) == (sort is Sort.FLAG)
        return int(value) if isinstance(value, int) and exact else None

    def words(self, sort: Sort, number: int) -> str:
        """A value as a sentence has it: `token.anna.2` is `anna's token 2`."""
        if sort is Sort.NUMBER:
            return str(number)
        words = self._in_words[written(self.value(sort, number))]
        if sort is Sort.VARIABLE and (piece := self.variables[number].piece):
            return f"{words} of {self.words(Sort.THING, piece)}"
        return words

    def thing(self, number: int) -> dict[str, Cell]:
        """A thing with all of its columns."""
        thing = self._program.things[number]
        return {"name": thing.name, **thing.columns}

    def card(self, number: int) -> dict[str, Cell]:
        """A card with its own table's columns."""
        card = self.thing(number)
        for column in self._program.things[number].off_card:
            del card[column]
        return card

    def sort_of(self, sort: Sort, values: Sequence[int]) -> str:
        """What all of some values are. One name can be, say, both a card and a place."""
        if sort is not Sort.THING:
            return str(sort.value)
        things = set(values) - {0}
        return next((name for name, all_ in self.families.items() if things <= all_), "thing")

    @cached_property
    def _numbers(self) -> dict[str | None, int]:
        return {name if index else None: index for index, name in enumerate(self.things)}

    @cached_property
    def families(self) -> dict[str, set[int]]:
        program = self._program
        return {
            "seat": set(program.seats),
            "card": set(range(1, program.cards + 1)),
            "piece": {variable.piece for variable in program.variables if variable.piece},
            "place": {place for shape in program.board.shapes for place in shape.places},
            "route": {
                index
                for index, thing in enumerate(program.things)
                if "start" in thing.columns and "end" in thing.columns
            },
        }

    def _spell_out(self, name: str) -> str:
        if not _INDEXED.fullmatch(name):
            return name
        base, *indexes = name.split(".")
        owner = f"{indexes.pop(0)}'s " if indexes[0] in self.seats else ""
        rest = _BETWEEN_NUMBERS.sub(",", " ".join(indexes))
        return f"{owner}{base.replace('_', ' ')} {rest}".rstrip()


def written(value: Cell) -> str:
    """A value as a rule file or a move has it."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return str(value)


def fill(sentence: Sentence, values: Sequence[str]) -> str:
    """A sentence with its values set in."""
    return "".join([part if isinstance(part, str) else values[part] for part in sentence])


def listed(words: Sequence[str], joiner: str = "and", most: int | None = None) -> str:
    """Words as a list in a sentence, cut short after `most`."""
    if most is not None and len(words) > most:
        return f"{', '.join(words[:most])} {joiner} {len(words) - most} more"
    if len(words) < 2:
        return words[0] if words else "nothing"
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}"
