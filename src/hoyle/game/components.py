"""A game's components: all that a front end needs before the first move, and nothing secret."""

from typing import Any

from hoyle.core.visibility import SPECTATOR, Zone
from hoyle.game.setup import Setup
from hoyle.layout import positions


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
    return {
        "title": program.title,
        "seats": [names.thing(seat) for seat in program.seats],
        "teams": [] if program.dealt_teams else [*map(seats_in, dict.fromkeys(program.teams))],
        "cards": {
            table: [names.card(card) for card in cards]
            for table, cards in program.card_tables.items()
        },
        "zones": list(map(described, program.zones)),
        "pieces": [names.thing(piece) for piece in sorted(names.families["piece"])],
        "board": {
            "surface": board.surface,
            "shapes": [
                {
                    "form": shape.form,
                    "name": shape.name,
                    "places": [things[p] for p in shape.places],
                }
                for shape in board.shapes
            ],
            "places": [names.thing(place) for place in places],
            "positions": {things[place]: list(point) for place, point in places.items()},
            "links": [[things[start], things[end]] for start, end in board.links],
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
    }
