"""What stands for each piece and variable in a drawing of the board."""

import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import pairwise, takewhile
from operator import eq

from hoyle.core.program import Program
from hoyle.core.things import Thing, ThingSort
from hoyle.core.visibility import Sort, Variable
from hoyle.types import Drawn, Sign


def drawn_variables(program: Program, spots: Container[str]) -> dict[str, Drawn]:
    """The variables of some places and links, and the numbers that have a seat as well.

    The first number of a place is its count, and any other is a note. Of the numbers that have a
    seat, only the first is drawn.
    """
    seats = {program.things[seat].name for seat in program.seats}
    found = []
    for variable in program.variables:
        indexes = [str(index) for index in variable.parts.indexes]
        owners, rest = [i for i in indexes if i in seats], [i for i in indexes if i not in seats]
        fits = len(owners) <= (variable.sort is Sort.NUMBER) and len(rest) == 1
        if fits and rest[0] in spots and not variable.bookkeeping:
            found.append((variable, rest[0], owners[0] if owners else None))
    letters = abbreviated(variable.parts.base for variable, _, _ in found)
    of_pieces = {v.parts.base: v for v, _, _ in found if v.sort is Sort.THING}
    of_pieces = {base: v for base, v in of_pieces.items() if _holds_pieces(program, v)}
    counts: dict[tuple[str, str | None], str] = {}
    drawn = {}
    for variable, at, seat in found:
        base = variable.parts.base
        entry = drawn[variable.name] = Drawn(at=at, role="note", seat=seat, letter=letters[base])
        if base in of_pieces:
            entry["role"] = "piece"
        elif variable.sort is Sort.NUMBER and counts.setdefault((at, seat), base) == base:
            entry["role"] = "count"
        elif seat:
            del drawn[variable.name]
    return drawn


def signs(program: Program, drawn: Mapping[str, Drawn]) -> dict[str, Sign]:
    """For each seat and piece, and all else that the drawn variables can hold."""
    things = program.things
    held = {v.parts.base: v for v in program.variables if v.name in drawn and v.sort is Sort.THING}
    others = [things[n] for variable in held.values() for n in variable.values if n]
    letters = abbreviated(thing.name for thing in others if ThingSort.PLACE not in thing.sorts)
    found = {each.name: _sign(program, each, letters.get(each.name, each.name)) for each in others}
    for seat in (things[number] for number in program.seats):
        found[seat.name] = _sign(program, seat, "")
        if len(seat.name) == 1 and not found[seat.name]["symbol"]:
            found[seat.name]["symbol"] = seat.name.upper()
    return found | dict(_of_pieces(program))


def _of_pieces(program: Program) -> Iterator[tuple[str, Sign]]:
    """A kind with no letter goes by its initial, unless it is the only kind that seats have."""
    pieces = [
        thing for thing in program.things if ThingSort.PIECE in thing.sorts or _is_kind(thing)
    ]
    for owned in (True, False):
        group = [piece for piece in pieces if bool(_seat(program, piece)) == owned]
        letters = abbreviated(piece.parts.base for piece in group)
        for piece in group:
            letter = "" if owned and len(letters) == 1 else letters[piece.parts.base].upper()
            yield piece.name, _sign(program, piece, letter)


def _sign(program: Program, thing: Thing, initial: str) -> Sign:
    letter, symbol = (thing.columns.get(column) for column in ("letter", "symbol"))
    seat = _seat(program, thing)
    sign = "" if symbol is None else str(symbol)
    return Sign(
        seat=seat,
        letter=initial if letter is None else str(letter),
        symbol=_solid(sign) if seat else sign,
    )


def _seat(program: Program, thing: Thing) -> str | None:
    seats = (program.things[seat].name for seat in program.seats)
    return next((seat for seat in seats if seat in (thing.name, thing.columns.get("owner"))), None)


def _holds_pieces(program: Program, variable: Variable) -> bool:
    held = (program.things[number] for number in variable.values if number)
    return all(ThingSort.SEAT in thing.sorts or _is_kind(thing) for thing in held)


def _is_kind(thing: Thing) -> bool:
    """Whether it stands for all of a seat's pieces of one kind."""
    return {"owner", "kind"} <= thing.columns.keys()


def _solid(symbol: str) -> str:
    """Unicode calls a hollow shape white, and its solid twin black."""
    try:
        return unicodedata.lookup(unicodedata.name(symbol).replace("WHITE", "BLACK"))
    except (KeyError, TypeError, ValueError):
        return symbol


def abbreviated(names: Iterable[str]) -> dict[str, str]:
    """The shortest start of each name that no other name shares.

    Examples:
        >>> abbreviated(["knight", "king", "pawn"])
        {'king': 'ki', 'knight': 'kn', 'pawn': 'p'}
    """
    shared = dict.fromkeys(sorted(names), 0)
    for pair in pairwise(list(shared)):
        common = sum(takewhile(bool, map(eq, *pair)))
        for name in pair:
            shared[name] = max(shared[name], common)
    return {name: name[: length + 1] for name, length in shared.items()}
