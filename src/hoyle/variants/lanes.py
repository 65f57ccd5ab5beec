"""Closes links on the board. What is left of a lane stays, in as many pieces as it takes."""

from collections.abc import Hashable
from itertools import groupby, pairwise

from attrs import evolve

from hoyle.errors import Problem, did_you_mean
from hoyle.source import Span
from hoyle.syntax.changes import RemoveLinks
from hoyle.syntax.expressions import Expression, Name
from hoyle.syntax.rules import Lane
from hoyle.syntax.walk import wording
from hoyle.variants.conflicts import Effect, Touch
from hoyle.variants.draft import Draft, Key, mistake


def lane_label(stops: tuple[Expression, ...]) -> str:
    """A lane by its ends, as they are written."""
    return f"{_written(stops[0])} - {_written(stops[-1])}"


def remove_links(change: RemoveLinks, draft: Draft) -> None:
    """Close the stretch of a lane between each stop that is named and the next."""
    for ends in pairwise(change.stops):
        label = " - ".join(sorted(map(_written, ends)))
        touch = Touch(("link", label), Effect.OVERWRITES, change.span, f"`{label}`", "removed")
        if draft.touch(touch):
            key, lane, links = _stretch(ends, change.span, draft)
            _cut(key, lane, set(links), change.span, draft)
            draft.note("removed", ("lane", lane_label(ends)), "", change.span, lane.span)


def cut_links_to(place: Name, draft: Draft) -> None:
    """Close every link to a place."""
    for key, lane in _lanes(draft, place.span):
        stops = _stops(lane)
        if links := {n for n, ends in enumerate(pairwise(stops)) if place.text in ends}:
            _cut(key, lane, links, place.span, draft)


def _lanes(draft: Draft, span: Span) -> list[tuple[Key, Lane]]:
    lanes = [(key, rule) for key, rule in draft.rules.items() if isinstance(rule, Lane)]
    draft.spend((len(draft.rules) + sum(len(lane.stops) for _, lane in lanes)) // 10, span)
    return lanes


def _stops(lane: Lane) -> list[Hashable]:
    return [wording(stop) for stop in lane.stops]


def _stretch(
    ends: tuple[Expression, Expression], span: Span, draft: Draft
) -> tuple[Key, Lane, range]:
    wanted = [wording(end) for end in ends]
    found = []
    lanes = _lanes(draft, span)
    for key, lane in lanes:
        visits = [(n, stop) for n, stop in enumerate(_stops(lane)) if stop in wanted]
        found += [(key, lane, range(m, n)) for (m, a), (n, b) in pairwise(visits) if a != b]
    found = [stretch for stretch in found if len(stretch[2]) == 1] or found
    if len(found) == 1:
        return found[0]
    between = " and ".join(f"`{_written(end)}`" for end in ends)
    if found:
        related = (Problem(lane.span, "this lane joins them") for _, lane, _ in found[:3])
        hint = "name each place on the stretch that closes"
        raise mistake(span, f"more than one lane joins {between}", hint, *related)
    known = [stop.text for _, lane in lanes for stop in lane.stops if isinstance(stop, Name)]
    for end in ends:
        if isinstance(end, Name) and end.text not in known:
            message = f"no lane of {draft.title} goes to `{end.text}`"
            raise mistake(end.span, message, did_you_mean(end.text, known))
    hint = "name two places of one `lane`; a ring, line or grid can only be replaced whole"
    raise mistake(span, f"no lane of {draft.title} joins {between}", hint)


def _cut(key: Key, lane: Lane, links: set[int], span: Span, draft: Draft) -> None:
    if lane.name:
        draft.touch(Touch((*key, "links"), Effect.JOINS, span, f"the lane `{key[1]}`"))
    del draft.rules[key]
    name = lane.name
    for closed, run in groupby(range(len(lane.one_way)), links.__contains__):
        kept = list(run)
        if not closed:
            first, end = kept[0], kept[-1] + 1
            stops, one_way = lane.stops[first : end + 1], lane.one_way[first:end]
            draft.append(evolve(lane, name=name, stops=stops, one_way=one_way))
            name = None


def _written(stop: Expression) -> str:
    if isinstance(stop, Name):
        return stop.text
    span = stop.span
    line = span.source.text.split("\n", span.line)[span.line - 1]
    return line[span.column - 1 : span.end_column - 1 if span.end_line == span.line else None]
