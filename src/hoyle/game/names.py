"""How the integers of a program are shown: by name to programs, and in words to people."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from hoyle.cache import Memo
from hoyle.core.program import Program
from hoyle.core.things import Cell, NameParts, ThingSort
from hoyle.core.visibility import Sentence, Sort


class _WithLists(dict[str, Any]):
    """A thing whose copies share no list. Views copy each card, and most have none."""

    def copy(self) -> dict[str, Any]:
        return {key: cell[:] if isinstance(cell, list) else cell for key, cell in self.items()}


class Names:
    """The names of one program's things, zones and variables."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.things = [thing.name for thing in program.things]
        self.seats = tuple(self.things[seat] for seat in program.seats)
        self.zones = {zone.address: zone for zone in program.zones}
        self.variables = {variable.address: variable for variable in program.variables}
        self._in_words = Memo[tuple[Sort, int], str](lambda key: self._words(*key))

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
        return str(number) if sort is Sort.NUMBER else self._in_words[sort, number]

    def glossary(self) -> dict[str, dict[str, Any]]:
        """The parts and the words of the name of each thing, zone and variable, ready for JSON."""
        program = self._program
        named = []
        for number, thing in enumerate(program.things[1:], 1):
            words = self._words(Sort.THING, number)
            # A board can have thousands of routes with long names, and most need no other words.
            if thing.sorts != {ThingSort.ROUTE} or words != thing.name:
                named.append((thing.parts, words))
        slots = [*(v.parts for v in program.variables), *(zone.parts for zone in program.zones)]
        named += [(parts, self._phrase(parts)) for parts in slots]
        entries = {}
        for parts, words in named:
            owner, indexes = self._owner_and_rest(parts)
            entries[str(parts)] = {
                "base": parts.base,
                "owner": owner,
                "indexes": [index if isinstance(index, int) else str(index) for index in indexes],
                "words": words,
            }
        return entries

    def needs_quotes(self, choices: Iterable[tuple[Sort, Sequence[int]]]) -> bool:
        """Whether two of a move's arguments can hold spaces, so that its text must quote them."""
        things = [values for sort, values in choices if sort is Sort.THING]
        return sum(any(" " in self.things[n] for n in values) for values in things) > 1

    def thing(self, number: int) -> dict[str, Any]:
        """A thing with all of its columns."""
        thing = self._program.things[number]
        shown: dict[str, Any] = {"name": thing.name, **thing.columns}
        lists = {key: list(cell) for key, cell in shown.items() if isinstance(cell, tuple)}
        return _WithLists(shown | lists) if lists else shown

    def card(self, number: int) -> dict[str, Any]:
        """A card with its own table's columns, and its text if it has one."""
        card = self.thing(number)
        for column in self._program.things[number].off_card:
            del card[column]
        if text := self._program.things[number].text:
            card["text"] = text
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
        """The things of each `ThingSort`."""
        things = list(enumerate(self._program.things))
        return {sort.value: {n for n, thing in things if sort in thing.sorts} for sort in ThingSort}

    def _words(self, sort: Sort, number: int) -> str:
        match sort:
            case Sort.THING if route := self._program.things[number].route:
                places = (self._program.things[place].parts for place in route.places)
                return route.separator.join(map(self._phrase, places))
            case Sort.THING:
                return self._phrase(self._program.things[number].parts)
            case Sort.ZONE:
                return self._phrase(self.zones[number].parts)
            case Sort.VARIABLE:
                variable = self.variables[number]
                piece = f" of {self.words(Sort.THING, variable.piece)}" if variable.piece else ""
                return self._phrase(variable.parts) + piece
        return written(self.value(sort, number))

    def _owner_and_rest(self, parts: NameParts) -> tuple[str | None, tuple[NameParts | int, ...]]:
        """A name belongs to the seat that is its first index."""
        match parts.indexes:
            case (NameParts(first, ()), *rest) if first in self.seats:
                return first, tuple(rest)
        return None, parts.indexes

    def _phrase(self, parts: NameParts) -> str:
        """`hand.red` is `red's hand`, and `cell.1.2` is `cell 1,2`."""
        if not parts.indexes:
            return parts.base
        owner, indexes = self._owner_and_rest(parts)
        base, *rest = NameParts(parts.base.replace("_", " "), indexes).flattened()
        words = f"{owner}'s {base}" if owner else base
        for before, index in pairwise(["", *rest]):
            words += ("," if before[-1:].isdecimal() and index[:1].isdecimal() else " ") + index
        return words


def written(value: Cell) -> str:
    """A value as a rule file or a move has it."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return str(value)


def label(action: str, arguments: int) -> Sentence:
    """The words on a move's button, with a blank for each argument."""
    verb = action.replace("_", " ")
    blanks = (part for n in range(arguments) for part in (", " if n else " ", n))
    return (verb[:1].upper() + verb[1:], *blanks)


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
