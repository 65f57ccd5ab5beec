"""What `simulate` and `compare` give back."""

from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate
from math import ceil, isfinite
from typing import Any

from attrs import asdict, field, frozen

from hoyle.core.things import Cell
from hoyle.lab.figures import Figures

VERSION = 1
"""Of the JSON and of the CSV."""

_MARKS = {"min": 0, "p5": 5, "p25": 25, "median": 50, "p75": 75, "p95": 95, "max": 100}


class _Report:
    def to_csv(self) -> str:
        """A row for each figure. No cell is one that a spreadsheet would run as a formula."""
        from hoyle.lab.spreadsheet import spreadsheet

        assert isinstance(self, Simulation | Comparison)
        return spreadsheet(self)

    def to_html(self) -> str:
        """A page with plots, which needs no other file. It takes the extra `lab`."""
        from hoyle.lab.page import page

        assert isinstance(self, Simulation | Comparison)
        return page(self)


@frozen
class Simulation(_Report):
    """What many games of one ruleset came to."""

    label: str
    title: str
    variants: tuple[str, ...] = field(repr=False)
    settings: Mapping[str, Cell] = field(repr=False)
    bots: Mapping[str, str] = field(repr=False)
    """Who played each seat, in order of play."""
    seed: int
    games: int
    """How many were played, not counting those with the stronger bot."""
    skill: str | None = field(repr=False)
    skill_games: int = field(repr=False)
    stopped: str | None
    """Why fewer games were played than were asked for: `"interrupted"`, or what went wrong."""
    figures: Figures = field(repr=False)
    """By group and name, as in `figures["outcome"]["draws"]`, each with its 95% interval."""
    lengths: Mapping[int, int] = field(repr=False)
    """How many games took each number of decisions, from the shortest."""
    findings: tuple[str, ...]
    """What the figures show, in sentences."""

    @property
    def spread(self) -> dict[str, int]:
        """The shortest and longest game in decisions, and some percentiles between them."""
        lengths, so_far = [*self.lengths], [*accumulate(self.lengths.values())]
        return {
            name: lengths[bisect_left(so_far, ceil(self.games * percent / 100))]
            for name, percent in _MARKS.items()
        }

    def to_json(self) -> dict[str, Any]:
        """The simulation as a dictionary that is ready for JSON."""
        return {
            "format": "hoyle-simulation",
            "version": VERSION,
            "label": self.label,
            "title": self.title,
            "variants": [*self.variants],
            "settings": {**self.settings},
            "bots": {**self.bots},
            "seed": self.seed,
            "games": self.games,
            "skill": self.skill,
            "skill_games": self.skill_games,
            "stopped": self.stopped,
            "findings": [*self.findings],
            "spread": self.spread,
            "figures": _figures_json(self.figures),
            "lengths": {str(length): games for length, games in self.lengths.items()},
        }


@frozen
class Comparison(_Report):
    """Some rulesets, each set beside a base."""

    base: Simulation
    others: tuple[Simulation, ...]
    differences: Mapping[str, Figures] = field(repr=False)
    """By label, each other's figures less the base's. All the intervals hold at once, at 95%."""
    findings: tuple[str, ...]
    """What changed and what the sample cannot tell, in sentences."""

    @property
    def stopped(self) -> str | None:
        """Why fewer games were played than were asked for, if they were."""
        return self.base.stopped

    def to_json(self) -> dict[str, Any]:
        """The comparison as a dictionary that is ready for JSON."""
        return {
            "format": "hoyle-comparison",
            "version": VERSION,
            "stopped": self.stopped,
            "findings": [*self.findings],
            "differences": {label: _figures_json(f) for label, f in self.differences.items()},
            "base": self.base.to_json(),
            "others": [other.to_json() for other in self.others],
        }


def runs(result: Simulation | Comparison) -> tuple[Simulation, ...]:
    """The simulations in a result, with the base first."""
    return (result,) if isinstance(result, Simulation) else (result.base, *result.others)


def _figures_json(figures: Figures) -> dict[str, Any]:
    return {
        group: {
            name: {part: n if isfinite(n) else None for part, n in asdict(estimate).items()}
            for name, estimate in estimates.items()
        }
        for group, estimates in figures.items()
    }
