"""How the integers of a program are shown: by name to programs, and in words to people."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, cast

from hoyle.cache import Memo
from hoyle.core.program import Program
from hoyle.core.texts import Sentence
from hoyle.core.things import Cell, NameParts, Thing, ThingSort
from hoyle.core.visibility import Sort, Variable, Zone
from hoyle.types import ArgumentSort
from hoyle.wording import ENGLISH, Language, Phrase, Said, noun, texts, verb
from hoyle.wording.naming import Naming


class _WithLists(dict[str, Any]):
    """A thing whose copies share no list. Views copy each card, and most have none."""

    def copy(self) -> dict[str, Any]:
        return {key: cell[:] if isinstance(cell, list) else cell for key, cell in self.items()}


class Names:
    """The names of one program's things, zones and variables, and their words in one language."""

    def __init__(
        self, program: Program, language: Language = ENGLISH, people: Mapping[str, str] = {}
    ) -> None:
        self.language, self.people = language, people
        self._program = program
        self.things = [thing.name for thing in program.things]
        self.seats = tuple(self.things[seat] for seat in program.seats)
        self.zones = {zone.address: zone for zone in program.zones}
        of_copies = (each for zone in program.zones if zone.order for each in zone.order.variables)
        self.variables = {each.address: each for each in (*program.variables, *of_copies)}
        shared = [
            self.things[seat] for seat in program.seats if len(program.things[seat].sorts) > 1
        ]
        self._naming = Naming(language, self.seats, people, shared)
        self._in_words = Memo[tuple[Sort, int, str], str](lambda key: self._words(*key))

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

    def words(self, sort: Sort, number: int, form: str = "") -> str:
        """A value as a sentence has it: `token.anna.2` is `anna's token 2`."""
        return str(number) if sort is Sort.NUMBER else self._in_words[sort, number, form]

    def phrase(self, sort: Sort, number: int) -> Phrase:
        """A value with its words, to set into a text."""
        return Phrase(self.value(sort, number), partial(self.words, sort, number))

    def named(self, sort: Sort, name: str) -> Phrase:
        """The same for a thing or a zone, by its name."""
        return self.phrase(sort, (self._addresses if sort is Sort.ZONE else self._numbers)[name])

    def seat(self, name: str) -> Phrase:
        """A seat by its name, to set into a text."""
        return Phrase(name, partial(self._naming.words, NameParts(name)))

    def tell(self, sentence: Sentence, values: Iterable[tuple[Sort, int]] = ()) -> Said:
        """A sentence of the core, with its values set in."""
        return self.language.tell(sentence, [self.phrase(*value) for value in values])

    def label(self, action: str, words: Sequence[str] = ()) -> str:
        """The words on a move's button."""
        name = self.language(verb(action).text)
        return f"{name[:1].upper()}{name[1:]}{' ' * bool(words)}{', '.join(words)}"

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
        named += [(parts, self._naming.words(parts)) for parts in slots]
        entries = {}
        for parts, words in named:
            owner, indexes = self._naming.owner_and_rest(parts)
            entries[str(parts)] = {
                "base": parts.base,
                "owner": owner,
                "indexes": [index if isinstance(index, int) else str(index) for index in indexes],
                "words": words,
            }
        return entries

    def vocabulary(self) -> dict[str, dict[str, str]]:
        """The words for each name that has no parts, such as a column's, and for each action."""
        program, language = self._program, self.language
        options = [option for decision in program.decisions for option in decision.options]
        parts: list[Thing | Zone | Variable] = [*program.zones, *self.variables.values()]
        parts += [thing for thing in program.things[1:] if not thing.route]
        nouns = [
            *(part.parts.base for part in parts),
            *(column for thing in program.things for column in thing.columns),
            *program.card_tables,
            *(pick.name for option in options for pick in option.picks),
        ]
        return {
            "names": {name: language(noun(name).text) for name in dict.fromkeys(nouns)},
            "actions": {option.action: language(verb(option.action).text) for option in options},
        }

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
        if text := self.tell(self._program.things[number].text).text:
            card["text"] = text
        return card

    def sort_of(self, sort: Sort, values: Sequence[int]) -> ArgumentSort:
        """What all of some values are. One name can be, say, both a card and a place."""
        # A range of numbers can hold billions, so only things are gathered.
        things, families = (set(values) - {0}, self.families) if sort is Sort.THING else (set(), {})
        found = next((name for name, all_ in families.items() if things <= all_), sort.value)
        return cast("ArgumentSort", found)

    @cached_property
    def _numbers(self) -> dict[str | None, int]:
        return {name if index else None: index for index, name in enumerate(self.things)}

    @cached_property
    def _addresses(self) -> dict[str | None, int]:
        return {zone.name: address for address, zone in self.zones.items()}

    @cached_property
    def families(self) -> dict[str, set[int]]:
        """The things of each `ThingSort`."""
        things = list(enumerate(self._program.things))
        return {sort.value: {n for n, thing in things if sort in thing.sorts} for sort in ThingSort}

    def _words(self, sort: Sort, number: int, form: str = "") -> str:
        things, language, words = self._program.things, self.language, self._naming.words
        match sort:
            case Sort.THING if not number:
                return language.inflected(texts.NONE, form)
            case Sort.THING if route := things[number].route:
                return route.separator.join(words(things[place].parts) for place in route.places)
            case Sort.THING:
                return words(things[number].parts, form)
            case Sort.ZONE:
                return words(self.zones[number].parts, form)
            case Sort.VARIABLE:
                variable = self.variables[number]
                name = Phrase(variable.name, partial(words, variable.parts))
                if not variable.piece:
                    return name.words(form)
                piece = self.phrase(Sort.THING, variable.piece)
                return language.inflected(texts.OF_PIECE, form, {"name": name, "piece": piece})
        return language.inflected(texts.TRUE if number else texts.FALSE, form)


def written(value: Cell) -> str:
    """A value as a rule file or a move has it."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return str(value)


def listed(words: Sequence[str], joiner: str = "and", most: int | None = None) -> str:
    """Words as a list in an English message for an author, cut short after `most`."""
    return ENGLISH.listed(words, {"and": texts.AND, "or": texts.OR}[joiner], most).words("")
