"""Every named thing of a ruleset, with its number, its columns and its kinds."""

import re
from collections.abc import Iterable
from itertools import count

from hoyle.check.report import LimitExceeded, Mistake, with_article
from hoyle.check.values import (
    NONE,
    Collection,
    Family,
    Flag,
    Numbers,
    Scalar,
    Things,
    Type,
    Value,
    Zone,
    thing,
)
from hoyle.core.texts import SILENCE, Sentence
from hoyle.core.things import Cell, Column, NameParts, Route, Thing, ThingSort
from hoyle.limits import Limits
from hoyle.source import Span


class Catalogue:
    """One name is one thing, however many tables list it."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.names = ["none"]
        self.parts = [NameParts("none")]
        self.numbers = {"none": NONE}
        self.columns: list[dict[str, Scalar]] = [{}]
        self.off_card: dict[int, set[str]] = {}
        """For each card, the columns that tables other than its own give it."""
        self.kinds: dict[str, set[int]] = {}
        """Things that it makes sense to compare, by the noun for one of them."""
        self.orders: list[tuple[int, ...]] = []
        """What `<` and `next` go by. The first that fits is used."""
        self.places_on: dict[int, tuple[int, ...]] = {}
        """The members of each route, line, set and run."""
        self.lists: dict[int, tuple[int, ...]] = {}
        """The members of each thing that is a list in a cell."""
        self.list_columns: set[str] = set()
        self.texts: dict[int, Sentence] = {}
        """What each card says that it does."""
        self._routes: dict[int, Route] = {}
        self._sorts: dict[int, set[ThingSort]] = {}

    def add(self, parts: NameParts, kind: str, span: Span) -> int:
        name = str(parts)
        if name not in self.numbers:
            if len(self.names) > (most := self._limits.things):
                raise LimitExceeded(
                    span,
                    f"this makes more than {most:,} named things, the limit",
                    self._limits.advice("things"),
                )
            self.numbers[name] = len(self.names)
            self.names.append(name)
            self.parts.append(parts)
            self.columns.append({})
        self.kinds.setdefault(kind, set()).add(self.numbers[name])
        return self.numbers[name]

    def add_route(self, route: Route, span: Span) -> int:
        """A route is named for its places, and numbered if a link or a route has that name."""
        stops = [self.names[place] for place in route.places]
        name = plain = route.separator.join(stops if len(stops) > 1 else [*stops, ""])
        # `A` to `B-C` and `A` to `B` to `C` are two routes.
        suffixes = count(2)
        while (known := self.numbers.get(name, NONE)) and (
            self._routes.get(known, route) != route or ThingSort.LINK in self._sorts.get(known, ())
        ):
            name = f"{plain}/{next(suffixes)}"
        index = self.add(NameParts(name), "line" if route.is_line else "route", span)
        self.mark([index], ThingSort.ROUTE)
        self._routes[index], self.places_on[index] = route, route.members
        self.columns[index] |= {"start": thing(route.places[0]), "end": thing(route.places[-1])}
        return index

    def stops_of(self, route: int) -> tuple[int, ...]:
        """All the places of a route, with its start. Any other thing has none."""
        return self._routes[route].places if route in self._routes else ()

    def add_group(self, members: tuple[int, ...], span: Span) -> int:
        """A set or a run is named for its members."""
        name = "+".join(self.names[member] for member in members)
        if name in self.numbers and self.places_on.get(self.numbers[name]) != members:
            raise Mistake(span, f"this makes `{name}`, which is the name of something else")
        index = self.add(NameParts(name), "group", span)
        self.places_on[index] = members
        return index

    def mark(self, members: Iterable[int], sort: ThingSort) -> None:
        """Records what things are. `kinds` cannot say, since an author's noun may be `place`."""
        for member in members:
            self._sorts.setdefault(member, set()).add(sort)

    def of_kind(self, kind: str) -> tuple[int, ...]:
        return tuple(sorted(self.kinds.get(kind, ())))

    def akin(self, a: Things, b: Things) -> bool:
        """Whether the two could sensibly be compared."""
        if not a.real or not b.real:
            return True
        return any(
            not kind.isdisjoint(a.members) and not kind.isdisjoint(b.members)
            for kind in self.kinds.values()
        )

    def order_of(self, members: Iterable[int]) -> tuple[int, ...] | None:
        wanted = set(members) - {NONE}
        return next((order for order in self.orders if wanted.issubset(order)), None)

    def noun(self, type_: Type) -> str:
        match type_:
            case Numbers():
                return "number"
            case Flag():
                return "true-or-false value"
            case Things():
                fitting = (noun for noun, kind in self.kinds.items() if type_.real <= kind)
                return next(fitting, "thing") if type_.real else "thing"

    def describe(self, value: Value | Type) -> str:
        """`a card`, `a collection of seats`: for messages."""
        match value:
            case Scalar():
                return self.describe(value.type)
            case Collection():
                return f"a collection of {self.noun(value.type)}s"
            case Zone():
                return "a zone"
            case Family():
                return f"the whole of `{value.name}`"
            case Things() if value.members == {NONE}:
                return "`none`"
        return with_article(self.noun(value))

    def shown(self, value: int, type_: Type) -> Cell:
        match type_:
            case Numbers():
                return value
            case Flag():
                return bool(value)
            case Things():
                return None if value == NONE else self.names[value]

    def written(self, value: int, type_: Type) -> str:
        """The value as it stands in a move."""
        shown = self.shown(value, type_)
        return str(shown).lower() if shown is None or isinstance(shown, bool) else str(shown)

    def as_index(self, value: int, type_: Type) -> NameParts | int:
        """The value as a part of a name."""
        match type_:
            case Numbers():
                return value
            case Flag():
                return NameParts(self.written(value, type_))
            case Things():
                return self.parts[value]

    def cells(self, heading: str) -> set[int]:
        """All the things in a column."""
        cells = (columns[heading] for columns in self.columns if heading in columns)
        return {cell.constant or NONE for cell in cells if isinstance(cell.type, Things)}

    def members(self, cell: int) -> tuple[int, ...]:
        """A cell in a column of lists, which may also hold one thing or `none`."""
        return self.lists.get(cell, () if cell == NONE else (cell,))

    def are_numbers(self, members: Iterable[int]) -> bool:
        return all(re.fullmatch(r"-?[0-9]{1,9}", self.names[member]) for member in members)

    def things(self) -> tuple[Thing, ...]:
        numeric = {
            heading: self.are_numbers(m for cell in self.cells(heading) for m in self.members(cell))
            for heading in self.list_columns
        }

        def shown(heading: str, cell: Scalar) -> Column:
            if heading not in numeric or not isinstance(cell.type, Things):
                return self.shown(cell.constant or 0, cell.type)
            names = (self.names[member] for member in self.members(cell.constant or NONE))
            return tuple(map(int, names) if numeric[heading] else names)

        return tuple(
            Thing(
                name,
                {key: shown(key, cell) for key, cell in columns.items()},
                frozenset(self.off_card.get(index, ())),
                frozenset(self._sorts.get(index, ())),
                self.parts[index],
                self._routes.get(index),
                self.texts.get(index, SILENCE),
            )
            for index, (name, columns) in enumerate(zip(self.names, self.columns, strict=True))
        )
