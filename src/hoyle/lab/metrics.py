"""Turns the totals of some games into estimates, and two sets of them into differences."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from hoyle.lab.batches import CHOICES, DECISIONS, PAR, TURNS
from hoyle.lab.intervals import Estimate, difference, gap, proportion, ratio
from hoyle.lab.totals import Key, Totals

Figures = Mapping[str, Mapping[str, Estimate]]
"""Estimates by group, and then by name."""

ALPHA = 0.05
DRAWS: Key = ("outcome", "draws")
GAP: Key = ("outcome", "gap")
SKILL: Key = ("skill", "wins")
LEAD: Key = ("skill", "lead")

SHARES = ("wins", "teams", "outcome", "skill")
"""The groups whose figures are shares of the games."""
HEADLINES = (*SHARES, "length", "choices")
USES = ("actions", "rules", "cards_chosen", "cards_moved")
GROUPS = (*HEADLINES, "scores", *USES)

_HEADLINES_PART = 0.8
"""Of the alpha in a comparison. Hundreds of cards would otherwise blur the few main figures."""
_UNUSED = Estimate(0.0, 0.0, 0.0)


@frozen
class Sample:
    """The games that were played of one ruleset."""

    seats: tuple[str, ...]
    teams: tuple[int, ...]
    """For each seat, the bits of the seats on its team."""
    totals: Totals
    challenges: Totals
    """The games that had a stronger bot in one seat."""
    only_draws: bool
    """Whether a game that nobody wins is a draw, and cannot be lost by all or only scored."""

    @property
    def sides(self) -> dict[str, int]:
        """The bits of each team, or of each seat that plays alone, by name."""
        return {
            "+".join(seat for n, seat in enumerate(self.seats) if bits >> n & 1): bits
            for bits in self.teams
        }

    def is_like(self, other: "Sample") -> bool:
        """Whether both have the same seats in the same teams, so that their wins compare."""
        return (self.seats, self.teams) == (other.seats, other.teams)

    def wins(self, bits: int, alpha: float) -> Estimate:
        won = sum(games for winners, games in self.totals.endings.items() if winners & bits)
        return proportion(won, self.totals.games, alpha)

    def standings(self, alpha: float) -> dict[str, Estimate]:
        """The wins of each side, with intervals that all hold at once."""
        sides = self.sides
        return {side: self.wins(bits, alpha / len(sides)) for side, bits in sides.items()}

    def estimates(self, alpha: float) -> dict[Key, Estimate]:
        totals, sides = self.totals, self.sides
        found = {("wins", seat): self.wins(1 << n, alpha) for n, seat in enumerate(self.seats)}
        if len(sides) < len(self.seats):
            found |= {("teams", side): self.wins(bits, alpha) for side, bits in sides.items()}
        found[DRAWS] = proportion(totals.endings[0], totals.games, alpha)
        if len(sides) > 1:
            found[GAP] = gap([*self.standings(alpha).values()])
        if self.challenges.games:
            found[SKILL] = proportion(self.challenges.challenger_wins, self.challenges.games, alpha)
            found[PAR] = ratio(totals.ratios[PAR], alpha)
            found[LEAD] = difference(found[SKILL], found[PAR])
        for key, sums in totals.ratios.items():
            if key != PAR:
                found[key] = _not_below_zero(key, ratio(sums, alpha))
        return found


def differences(base: Sample, others: Sequence[Sample]) -> list[dict[Key, Estimate]]:
    """Each other sample less the base. All the intervals hold at once (Bonferroni)."""
    keys = [_comparable(base, other) for other in others]
    headlines = sum(group in HEADLINES for some in keys for group, _ in some)
    details = sum(map(len, keys)) - headlines
    alphas = {
        True: ALPHA * _HEADLINES_PART / headlines,
        False: ALPHA * (1 - _HEADLINES_PART) / max(details, 1),
    }
    found: list[dict[Key, Estimate]] = [{} for _ in others]
    for headline, alpha in alphas.items():
        old = base.estimates(alpha)
        for other, some, changes in zip(others, keys, found, strict=True):
            new = other.estimates(alpha)
            for key in some:
                if (key[0] in HEADLINES) is headline:
                    changes[key] = difference(new.get(key, _UNUSED), old.get(key, _UNUSED))
    return found


def grouped(estimates: Mapping[Key, Estimate]) -> Figures:
    groups = {
        group: {name: estimate for (home, name), estimate in estimates.items() if home == group}
        for group in GROUPS
    }
    return {group: names for group, names in groups.items() if names}


def _comparable(base: Sample, other: Sample) -> list[Key]:
    """A rule that one game lacks is used 0 times there. Wins compare only between like sides."""
    old, new = base.estimates(ALPHA), other.estimates(ALPHA)
    shared = old.keys() & new.keys() & {DRAWS, DECISIONS, TURNS, CHOICES}
    if other.is_like(base):
        shared = (old.keys() & new.keys()) - {SKILL, PAR}
    return [key for key in old | new if key in shared or key[0] in USES]


def _not_below_zero(key: Key, estimate: Estimate) -> Estimate:
    if key[0] == "scores" or estimate.high == float("inf"):
        return estimate
    return Estimate(estimate.value, max(estimate.low, 0.0), estimate.high)
