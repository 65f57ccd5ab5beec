"""Who can play: a ruleset's seats, and its numbers of players."""

from collections.abc import Sequence

from attrs import frozen

from hoyle.check.report import listed
from hoyle.check.values import Setting
from hoyle.errors import Problem, RulesError, UsageError, did_you_mean, echoed, shortened
from hoyle.limits import MOST_SEATS
from hoyle.syntax.rules import Players, Ruleset, Table


@frozen
class Outline:
    """A ruleset's title, seats, numbers of players and settings, which hold for every seating."""

    title: str
    seats: tuple[str, ...]
    players: tuple[int, ...]
    """The numbers that can play, ascending."""
    settings: tuple[Setting, ...] = ()

    def seating(self, players: int | Sequence[str] | None = None) -> tuple[str, ...]:
        """The seats for a number of players, or the given seats once they are found to be right."""
        if players is None:
            return self.seats[: self.players[0]]
        if isinstance(players, bool | str) or not isinstance(players, int | Sequence):
            raise UsageError(
                f"`players` must be a number or a list of seats, not {echoed(players)}"
            )
        count = players if isinstance(players, int) else len(players)
        if count not in self.players:
            raise UsageError(
                f"{self.title} is for {listed(self.players)} players, not {echoed(count)}"
            )
        if isinstance(players, int):
            return self.seats[:players]
        for name in players:
            if name not in self.seats:
                hint = did_you_mean(str(name), self.seats) or f"it has {listed(self.seats, 'and')}"
                raise UsageError(
                    f"{self.title} has no seat called `{shortened(str(name))}`: {hint}"
                )
            if players.count(name) > 1:
                raise UsageError(f"the seat `{name}` is named twice")
        return tuple(players)


def seats_of(ruleset: Ruleset) -> Outline:
    tables = [rule for rule in ruleset.rules if isinstance(rule, Table) and rule.role == "seats"]
    seats = tuple(dict.fromkeys(row.name.text for table in tables for row in table.rows))
    if not seats:
        hint = "add a line such as `seats north, south`"
        raise RulesError([Problem(ruleset.span, f"{ruleset.title} has no seats", hint)])
    if len(seats) > MOST_SEATS:
        raise RulesError([Problem(tables[-1].span, f"a game can have at most {MOST_SEATS} seats")])
    lines = [rule for rule in ruleset.rules if isinstance(rule, Players)]
    if len(lines) > 1:
        first = Problem(lines[0].span, "it is first said here")
        raise RulesError([Problem(lines[1].span, "`players` is said twice", "keep one", (first,))])
    counts = tuple(sorted(set(lines[0].counts))) if lines else (len(seats),)
    if not counts or counts[0] < 1 or counts[-1] > len(seats):
        message = f"there are {len(seats)} seats, so from 1 to {len(seats)} can play"
        raise RulesError([Problem(lines[0].span, message, "change this, or add seats")])
    return Outline(ruleset.title, seats, counts)
