"""A game's components: all that a front end needs before the first move, and nothing secret."""

from typing import Any

from hoyle.core.program import Program
from hoyle.core.things import Link, Shape
from hoyle.core.visibility import SPECTATOR, Sort, Variable, Zone
from hoyle.game.setup import Setup
from hoyle.layout import picture, positions


def components(setup: Setup) -> dict[str, Any]:
    """The seats, cards, zones, pieces and board of a program, ready for JSON."""
    program, names = setup.program, setup.names
    things, board = names.things, program.board

    def seats_in(audience: int) -> list[str]:
        return [name for seat, name in enumerate(names.seats) if audience >> seat & 1]

    def described(zone: Zone) -> dict[str, Any]:
        entry = {
            "name": zone.name,
            "seen_by": seats_in(zone.audience),
            "public": bool(zone.audience & SPECTATOR),
        }
        if order := zone.order:
            entry["ordered"] = order.ordered
            entry["top_seen_by"] = seats_in(zone.audience | order.top_audience)
        return entry

    places = positions(program)
    found: dict[str, Any] = {
        "title": program.title,
        "seats": [names.thing(seat) for seat in program.seats],
        "teams": [] if program.dealt_teams else [*map(seats_in, dict.fromkeys(program.teams))],
        "cards": {
            table: [names.card(card) for card in cards]
            for table, cards in program.card_tables.items()
        },
        "zones": list(map(described, program.zones)),
        "pieces": [names.thing(piece) for piece in sorted(names.families["piece"])],
        "dice": [each.name for each in program.variables if _is_die(program, each)],
        "board": {
            "surface": board.surface,
            "shapes": [
                {
                    "form": shape.form,
                    "name": shape.name,
                    "places": [things[p] for p in shape.places],
                    **_coordinates(program, shape),
                }
                for shape in board.shapes
            ],
            "places": [names.thing(place) for place in places],
            "positions": {things[place]: list(point) for place, point in places.items()},
            "standing": _standing(setup, "place"),
            "claims": _standing(setup, "link"),
            "links": [[things[start], things[end]] for start, end in board.links],
            "named_links": [_link(setup, link) for link in board.named_links],
            "routes": [
                {
                    **names.thing(number),
                    "places": [things[place] for place in thing.route.places],
                    "length": len(thing.route.members),
                }
                for number, thing in enumerate(program.things)
                if thing.route
            ],
        },
        "names": names.glossary(),
        "words": names.vocabulary(),
    }
    found["board"]["picture"] = picture(program, found)
    return found


def _is_die(program: Program, variable: Variable) -> bool:
    """Whether the rules roll it, or it is a number by that name."""
    is_named = variable.parts.base == "die" and variable.sort is Sort.NUMBER
    is_in_view = not variable.bookkeeping and not variable.piece
    return is_in_view and (is_named or variable.address in program.dice)


def _coordinates(program: Program, shape: Shape) -> dict[str, list[str]]:
    """The names of a grid's columns from the left, and of its rows from the bottom."""
    if shape.form not in ("grid", "hex"):
        return {}
    corner = program.things[shape.places[-1]].columns
    sizes = (size for axis in ("column", "row") if isinstance(size := corner[axis], int))
    columns, rows = ([str(n) for n in range(1, size + 1)] for size in sizes)
    return {"columns": list(shape.letters) or columns, "rows": rows}


def _link(setup: Setup, link: Link) -> dict[str, Any]:
    columns = setup.names.thing(link.thing)
    own = {key: columns.pop(key) for key in ("name", "from", "to")}
    return {**own, "table": link.table, "columns": columns}


def _standing(setup: Setup, sort: str) -> list[dict[str, Any]]:
    """The variables of places or links that hold seats or owned pieces, with what each can hold."""
    program, names = setup.program, setup.names
    places = {(program.things[place].parts,) for place in names.families[sort]}
    owned = {n for n, thing in enumerate(program.things) if {"owner", "kind"} <= {*thing.columns}}
    holders = {0, *owned, *program.seats}
    found = {
        variable.parts.base: variable.values
        for variable in program.variables
        if variable.sort is Sort.THING
        and variable.parts.indexes in places
        and holders.issuperset(variable.values)
    }
    return [
        {"name": name, "values": [names.thing(value) for value in values if value]}
        for name, values in found.items()
    ]
