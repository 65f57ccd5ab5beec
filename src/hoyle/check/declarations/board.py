"""Declares the board: its shapes, and the links between places."""

from itertools import pairwise

from hoyle.check.declarations.families import axes_of, counting, family_of_things, members, size_of
from hoyle.check.declarations.grids import name_cells
from hoyle.check.environment import Environment, Scope
from hoyle.check.expressions.collections import fixed_things
from hoyle.check.expressions.conversions import as_one_of
from hoyle.check.expressions.lower import fixed_number, fixed_scalar
from hoyle.check.grids import VECTORS, Grid
from hoyle.check.report import Mistake
from hoyle.check.values import Collection, Numbers, Value, thing
from hoyle.core import things
from hoyle.errors import did_you_mean
from hoyle.syntax.expressions import Name, Number
from hoyle.syntax.rules import ENDS, Lane, Shape, Surface, Table, dotted

Link = tuple[int, int]


def declare_shape(env: Environment, shape: Shape) -> Value:
    per = axes_of(env, shape.per)
    sizes = [fixed_number(Scope(env), size, "the number of places", 1) for size in shape.sizes]
    own = tuple(counting(0 if shape.form == "ring" else 1, n, env, shape.span) for n in sizes)
    axes = per + own
    numbered = bool(axes) and isinstance(axes[-1].type, Numbers)
    columns = ("column", "row") if shape.form in VECTORS else ("number",) * numbered
    named = name_cells(env, shape, sizes[0], sizes[1]) if shape.letters else ()
    letters = tuple(letter.text for letter in shape.letters[: sizes[0]]) if named else ()
    family, made = family_of_things(env, shape.name, things.ThingSort.PLACE, axes, columns, named)
    places, run = tuple(made), size_of(own) if own else len(made)
    for start in range(0, len(places), run):
        part = places[start : start + run]
        env.shapes.append(things.Shape(shape.form, shape.name.text, part, letters))
        if shape.form in VECTORS:
            env.grids |= dict.fromkeys(part, Grid(shape.form, part, *sizes))
    return family


def all_places(env: Environment) -> Collection:
    for shape in env.rules_of(Shape):
        env.declared(shape.name)
    return fixed_things(env.catalogue.of_kind("place"))


def declare_ends(env: Environment) -> None:
    """Finds the two places that each row of a `links` table joins."""
    catalogue = env.catalogue
    for table in (table for table in env.rules_of(Table) if table.role == "links"):
        headings = [column.text for column in table.columns]
        with env.report.noting():
            all_places(env)
        for row in table.rows:
            with env.report.noting():
                start, end = (_place(env, row.cells[headings.index(each)]) for each in ENDS)
                if start == end:
                    raise Mistake(row.span, "a link cannot join a place to itself")
                if link := catalogue.numbers.get(row.name.text):
                    catalogue.columns[link] |= {"from": thing(start), "to": thing(end)}
                    env.named_links.append(things.Link(link, table.name.text, start, end))


def _place(env: Environment, cell: Name | Number) -> int:
    catalogue = env.catalogue
    name = cell.text if isinstance(cell, Name) else str(cell.value)
    places = catalogue.kinds.get("place", set())
    for spelling in (name, dotted(name)):
        if (place := catalogue.numbers.get(spelling)) in places:
            return place
    known = (catalogue.names[place] for place in sorted(places))
    hint = did_you_mean(name, known) or "list it on the board, as in `places town: Here, There`"
    raise Mistake(cell.span, f"there is no place called `{name}`", hint)


class Links:
    """The board's links, worked out when they are first needed."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._links: tuple[Link, ...] | None = None

    def __call__(self) -> tuple[Link, ...]:
        if self._links is None:
            env, self._links = self._env, ()
            all_places(env)
            links = [link for shape in env.shapes for link in _own_links(env, shape)]
            for lane in env.rules_of(Lane):
                with env.report.noting():
                    links += _lane_links(env, lane)
            env.plain_links = set(links)
            for link in env.named_links:
                links += [(link.start, link.end), (link.end, link.start)]
            self._links = tuple(dict.fromkeys(links))
        return self._links


def _own_links(env: Environment, shape: things.Shape) -> list[Link]:
    places = shape.places
    match shape.form:
        case "ring":
            return list(pairwise((*places, places[0])))
        case "line":
            return list(pairwise(places))
        case "grid" | "hex":
            grid = env.grids[places[0]]
            onward = grid.linked[: len(grid.linked) // 2]
            pairs = [(a, b) for way in onward for a in places if (b := grid.step(a, way))]
            return pairs + [(b, a) for a, b in pairs]
    return []


def _lane_links(env: Environment, lane: Lane) -> list[Link]:
    links: list[Link] = []
    axes = axes_of(env, lane.per)
    env.reserve_table(size_of(axes) * len(lane.stops), lane.span)
    for member in members(env, "lane", axes):
        scope = member.scope(env)
        stops = [
            as_one_of(env, fixed_scalar(scope, stop, "a lane"), "place", stop.span).constant or 0
            for stop in lane.stops
        ]
        for (a, b), one_way, stop in zip(
            pairwise(stops), lane.one_way, lane.stops[1:], strict=True
        ):
            if a == b:
                raise Mistake(stop.span, "a lane cannot join a place to itself")
            links += [(a, b)] if one_way else [(a, b), (b, a)]
    return links


def finished_board(env: Environment) -> things.Board:
    surface = ""
    for name in (rule.name for rule in env.rules_of(Surface)):
        if (surface := name.text) not in things.SURFACES:
            hint = (
                did_you_mean(surface, things.SURFACES)
                or f"choose from {', '.join(things.SURFACES)}"
            )
            env.report.warn(
                name.span, f"Hoyle cannot draw a `{surface}` board, so it is plain", hint
            )
    return things.Board(surface, tuple(env.shapes), tuple(env.links()), tuple(env.named_links))
