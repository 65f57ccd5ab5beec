"""The faults that an engine finds by itself, worded once so that all engines agree."""

from hoyle.core.expressions import Site
from hoyle.core.program import Program
from hoyle.core.visibility import Refusal
from hoyle.errors import Problem
from hoyle.limits import Limits
from hoyle.source import Span

KINDS = ("too_many", "too_much_work", "too_deep", "too_long", "abandoned", "stuck")
"""The faults that each decision has, in order. The last is there once for each seat."""


def problem(site: Site) -> Problem:
    return Problem(site.span, site.message, site.hint)


def watched_from(limits: Limits) -> int:
    """The work past which each charge is also a vote for the site that is to take the blame.

    This is the weighted majority vote of Boyer and Moore. The charge that passes this mark starts
    the lead at 0. One at the leading site adds to the lead, and any other takes from it, and takes
    over if it is the larger. So a site that spends more than all the others is the one blamed.
    """
    return limits.work // 8


def overworked(site: Site, limits: Limits) -> Problem:
    """The fault of a site that has spent too much."""
    return Problem(site.span, site.message, limits.advice("work"))


def too_late(refusal: Refusal) -> Problem:
    """The fault of a dead end that real play has reached."""
    return Problem(
        refusal.span,
        f"`{refusal.rule}` does not hold, and it is too late to refuse the move",
        "the engine cannot look past chance or another seat's decision",
    )


def too_many(span: Span, limits: Limits) -> Problem:
    message = f"this choice offers more than {limits.moves} moves"
    return Problem(span, message, limits.advice("moves"))


def looking_ahead(span: Span) -> Site:
    """Where the work of trying a decision's moves ahead is spent."""
    return Site(span, "finding the legal moves takes more work than the limits allow")


def too_deep(span: Span, limits: Limits) -> Problem:
    message = f"a move here needs more than {limits.look_ahead} choices to finish"
    return Problem(span, message, limits.advice("look_ahead"))


def too_long(span: Span, limits: Limits) -> Problem:
    message = f"the game has not ended after {limits.game_length} decisions"
    return Problem(span, message, limits.advice("game_length"))


def abandoned(span: Span) -> Problem:
    message = "play comes back to this choice for ever, now that a seat has resigned"
    return Problem(span, message, "ask only a seat that is `in playing`")


def stuck(program: Program, seat: int) -> str:
    return f"{program.things[program.seats[seat]].name} must choose, but has no legal move"


def at_decisions(program: Program) -> list[Problem]:
    """The faults of each decision in turn, and then of each probe, in the order of `KINDS`."""
    limits, found = program.limits, []
    sites = (*(each.site for each in program.decisions), *(each.site for each in program.probes))
    for span in (site.span for site in sites):
        found += [too_many(span, limits), overworked(looking_ahead(span), limits)]
        found += [too_deep(span, limits), too_long(span, limits), abandoned(span)]
        found += [Problem(span, stuck(program, seat)) for seat in range(len(program.seats))]
    return found
