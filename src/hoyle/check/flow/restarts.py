"""Names the places where play can be taken up again, and the slots that are in use there.

The names let a position pass to other rules, or to a Hoyle that lays its state out otherwise.
"""

from collections.abc import Iterator
from functools import lru_cache

from hoyle.check.flow.context import Context, RestartPoint
from hoyle.check.flow.graph import Linked
from hoyle.check.flow.routines import Routine
from hoyle.core.refereeing import NamedSlots, Restart, told_apart
from hoyle.core.visibility import Variable, Zone
from hoyle.source import Source, Span


def restarts_of(context: Context, linked: Linked) -> tuple[Restart, ...]:
    """Those that play can reach."""
    points = [each for each in context.lowering.restarts if each.block in linked.roots]
    names = told_apart([f"{each.routine.name}: {each.step}" for each in points])
    return tuple(
        Restart(name, linked.roots[each.block], each.seat, tuple(_in_use(context, linked, each)))
        for name, each in zip(names, points, strict=True)
    )


def _in_use(context: Context, linked: Linked, point: RestartPoint) -> Iterator[NamedSlots]:
    """The slots of the point's routine and of those that call it, and what the rules remember."""
    env, lowering = context.env, context.lowering
    yield from env.remembered
    parts: list[Zone | Variable] = [*env.zones.values(), *env.variables.values()]
    for part in parts:
        if part.viewers and (shown := env.audiences[part.viewers].shown):
            yield NamedSlots(f"who was shown {part.name}", shown, is_needed=False)
    routines = sorted({point.routine, *point.routine.callers()}, key=lambda each: each.entry)
    in_scope = dict.fromkeys(point.in_scope, point.routine)
    for routine in routines:
        in_scope |= {each: site.caller for site in routine.sites for each in site.in_scope}
        if routine.link is not None:
            sites = _sites(routine, linked)
            yield NamedSlots("the call", routine.link, sites=sites).within(routine.name)
    for (address, size, span), routine in sorted(
        in_scope.items(), key=lambda pair: pair[0].address
    ):
        unnamed = NamedSlots(_head(span), address, size, is_needed=size == 1)
        yield lowering.slot_names.get(address, unnamed).within(routine.name)


def _sites(routine: Routine, linked: Linked) -> tuple[tuple[str, int], ...]:
    sites = [site for site in routine.sites if site.then in linked.returns]
    names = told_apart([site.caller.name for site in sites])
    return tuple(zip(names, (linked.returns[site.then] for site in sites), strict=True))


def _head(span: Span) -> str:
    """The words of a step, up to any colon."""
    return " ".join(_lines(span.source)[span.line - 1][span.column - 1 :].split(":")[0].split())


@lru_cache(maxsize=16)
def _lines(source: Source) -> list[str]:
    return source.text.split("\n")
