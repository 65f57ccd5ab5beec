"""Which seats are people, and which bot plays each of the others."""

import random
import shlex
from collections.abc import Sequence

from attrs import frozen

from hoyle import Rules, UsageError, bots
from hoyle.game.names import listed


@frozen
class Seating:
    people: tuple[str, ...]
    bots: dict[str, str]
    """The name of the bot at each other seat."""

    def flags(self) -> str:
        """The flags that ask for this seating again."""
        flags = [f"--as {shlex.quote(','.join(self.people) or 'nobody')}"]
        named = {seat: name for seat, name in self.bots.items() if name != bots.DEFAULT}
        if len(named) == len(self.bots) and len(set(named.values())) == 1:
            return f"{flags[0]} --bot {shlex.quote(named.popitem()[1])}"
        return " ".join(flags + [f"--bot {shlex.quote(f'{s}={n}')}" for s, n in named.items()])


def seating(seats: Sequence[str], people: Sequence[str], opponents: Sequence[str]) -> Seating:
    """Reads `--as` and `--bot`. Without `--as`, a person has the first seat that has no bot."""
    usual, special = bots.DEFAULT, {}
    for opponent in opponents:
        seat, equals, name = opponent.rpartition("=")
        if equals:
            special[seat_named(seat, seats)] = name
        else:
            usual = name
    free = [seat for seat in seats if seat not in special]
    seated = set() if people else set(free[:1])
    for name in (name.strip() for names in people for name in names.split(",")):
        if name in seats or name not in ("everybody", "nobody"):
            seated.add(seat_named(name, seats, "everybody", "nobody"))
        elif name == "everybody":
            seated.update(free)
    if both := seated & special.keys():
        raise UsageError(f"{min(both)} is given both to a person, by --as, and to a bot")
    others = {seat: special.get(seat, usual) for seat in seats if seat not in seated}
    return Seating(tuple(seat for seat in seats if seat in seated), others)


def by_lot(
    rules: Rules, players: int | tuple[str, ...] | None, seed: int | None
) -> tuple[tuple[str, ...], str]:
    """As many seats as `--players` asks for, drawn unless it names them, and one of those."""
    lot, seats = random.Random(seed), rules.setup(players).names.seats
    if not isinstance(players, tuple):
        seats = tuple(sorted(lot.sample(rules.seats, len(seats)), key=rules.seats.index))
    return seats, lot.choice(seats)


def seat_named(name: str, seats: Sequence[str], *others: str) -> str:
    """The seat with this name, in any letter case. `others` are named among the choices."""
    alike = (seat for seat in seats if seat.casefold() == name.strip().casefold())
    if found := name if name in seats else next(alike, None):
        return found
    choices = listed([*seats, *others], "or")
    raise UsageError(f"there is no seat `{name}` in this game; choose {choices}")
