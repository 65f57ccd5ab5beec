"""A ring with its seats' lines and yards: a cross if the lines fit its arms, or else a circle.

Play runs clockwise, and the first line points up from the bottom.
"""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise

from attrs import frozen

from hoyle.layout.sheet import Figure

_DOWN = 1j
_ARMS = (4, 6, 3, 5, 7, 8)
"""In order of preference: two seats sit at a board for four."""
_YARD = 2.3
"""The room that a yard needs round its centre, to hold several pieces."""


@frozen
class Spur:
    """A line or a yard, and the index of the ring's field that it belongs by."""

    places: tuple[int, ...]
    field: int


def ring(fields: Sequence[int], lines: Sequence[Spur], yards: Sequence[Spur]) -> Figure:
    crosses = (_cross(fields, lines, yards, arms) for arms in _ARMS if lines)
    return next(filter(None, crosses), None) or _circle(fields, lines, yards)


def _cross(
    fields: Sequence[int], lines: Sequence[Spur], yards: Sequence[Spur], arms: int
) -> Figure | None:
    per_arm, half_gap, first = len(fields) / arms, math.pi / arms, lines[0].field

    def arms_round(field: int) -> float:
        return (field - first) % len(fields) / per_arm

    def turned(point: complex, by_arms: float) -> complex:
        return point * _DOWN * cmath.rect(1, 2 * half_gap * by_arms)

    # An arm has whole steps across and along. What is left over cuts the corner between two arms.
    half_width = max(1, int(per_arm) // 8)
    length = (int(per_arm) - 2 * half_width - (not per_arm.is_integer())) // 2
    cut = per_arm - 2 * half_width - 2 * length
    root = (cut / 2 + half_width * math.cos(half_gap)) / math.sin(half_gap)
    tip = root + length
    homes = [arms_round(line.field) for line in lines]
    if (
        any(abs(home - round(home)) * per_arm > 0.99 for home in homes)
        or len({round(home) % arms for home in homes}) < len(lines)
        or length < 2
        or tip - max(len(line.places) for line in lines) < 0.5 / math.sin(half_gap)
    ):
        return None

    side = [complex(tip, 0), complex(tip, half_width), complex(root, half_width)]
    edge = side + [corner.conjugate() * cmath.rect(1, 2 * half_gap) for corner in side[::-1]]
    figure = {}
    for index, field in enumerate(fields):
        arm, part = divmod(arms_round(index), 1)
        figure[field] = turned(_along(edge, part * per_arm), arm)
    for line, home in zip(lines, homes, strict=True):
        for depth, place in enumerate(line.places, 1):
            figure[place] = turned(tip - depth, round(home))
    out = max((half_width + _YARD) / math.sin(half_gap), 0.95 * tip)
    for yard in yards:
        gap = math.floor(arms_round(yard.field) + 0.2) + 0.5
        figure[yard.places[0]] = turned(out, gap)
    return figure


def _along(corners: Sequence[complex], way: float) -> complex:
    for start, end in pairwise(corners):
        if way < abs(end - start):
            return start + (end - start) * way / abs(end - start)
        way -= abs(end - start)
    return corners[-1]


def _circle(fields: Sequence[int], lines: Sequence[Spur], yards: Sequence[Spur]) -> Figure:
    first = lines[0].field if lines else 0
    hub = 0.5 / math.sin(math.pi / max(2, len(lines)))
    radius = max(
        [0.5 / math.sin(math.pi / max(2, len(fields))), *(len(line.places) + hub for line in lines)]
    )

    def outward(field: int) -> complex:
        return _DOWN * cmath.rect(1, math.tau * (field - first) / len(fields))

    figure = {field: radius * outward(index) for index, field in enumerate(fields)}
    for line in lines:
        for depth, place in enumerate(line.places, 1):
            figure[place] = (radius - depth) * outward(line.field)
    return figure | {yard.places[0]: (radius + _YARD) * outward(yard.field) for yard in yards}
