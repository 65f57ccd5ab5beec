"""Declares what grids bring with them: the names of cells, and directions."""

from functools import partial
from itertools import product

from hoyle.check.environment import Environment
from hoyle.check.expressions.collections import fixed_things
from hoyle.check.grids import CORNERS, SIDES, SQUARE, VECTORS
from hoyle.check.report import Mistake
from hoyle.core.things import NameParts
from hoyle.syntax.expressions import Name, Number
from hoyle.syntax.rules import Shape

_DIRECTED = (
    "step",
    "ray",
    "edge",
    "forward",
    "either_side",
    "directions",
    "orthogonal",
    "diagonal",
)
"""The functions and collections that need directions."""


def name_cells(env: Environment, shape: Shape, columns: int, rows: int) -> list[NameParts]:
    """The cells of a lettered grid, as things with consecutive numbers."""
    if shape.per:
        hint = "give its size in numbers, as in `10 by 10`"
        raise Mistake(shape.per[0].span, "a lettered grid is one of its kind, with no `per`", hint)
    if columns > len(shape.letters):
        message = f"this grid has {columns} columns, but only {len(shape.letters)} letters"
        raise Mistake(shape.letters[-1].span, message)
    catalogue, cells = env.catalogue, product(shape.letters[:columns], range(1, rows + 1))
    names = []
    for letter, row in cells:
        parts = NameParts(f"{letter.text}{row}")
        known = catalogue.numbers.get(parts.base)
        if (known and env.lettered.get(known) is not shape) or parts.base in env.names:
            message = f"`{parts}` is already the name of something else"
            raise Mistake(shape.name.span, message, "rename that, or use other letters")
        env.lettered[catalogue.add(parts, "place", shape.name.span)] = shape
        names.append(parts)
    if len(set(names)) < len(names):
        raise Mistake(shape.name.span, "two cells would get the same name", "use other letters")
    return names


def name_cells_of_fixed_grids(env: Environment) -> None:
    """Where no setting decides a grid's size, a table can name its cells."""
    for shape in env.rules_of(Shape):
        match shape.sizes:
            case [Number(columns), Number(rows)] if shape.letters:
                with env.report.noting():
                    name_cells(env, shape, columns, rows)


def declare_directions(env: Environment) -> None:
    """A file with plain grids has these things only if it asks for them."""
    shapes = [shape for shape in env.rules_of(Shape) if shape.form in VECTORS]
    free = {name for name in _DIRECTED if name not in env.names}
    asked = (node.text in free for node in env.nodes if isinstance(node, Name))
    if not (shapes and (any(s.letters or s.form == "hex" for s in shapes) or any(asked))):
        return
    catalogue = env.catalogue
    ways = {name: catalogue.add(NameParts(name), "direction", shapes[0].span) for name in SQUARE}
    known = [name for name in SQUARE if any(name in VECTORS[shape.form] for shape in shapes)]
    catalogue.orders += [tuple(ways[name] for name in known), tuple(ways.values())]
    collections = {"directions": tuple(known)}
    if any(shape.form == "grid" for shape in shapes):
        collections |= {"orthogonal": SIDES, "diagonal": CORNERS}
    for name, members in collections.items():
        if name not in catalogue.numbers:
            env.built_in[name] = partial(fixed_things, [ways[member] for member in members])
