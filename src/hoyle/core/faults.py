"""The faults that an engine finds by itself, worded once so that all engines agree."""

from hoyle.core.expressions import Site
from hoyle.core.program import Program
from hoyle.core.visibility import Refusal
from hoyle.errors import Problem
from hoyle.limits import Limits

KINDS = ("too_many", "too_much_work", "too_deep", "too_long", "stuck")
"""The faults that each decision has, in order. The last is there once for each seat."""
TOO_MUCH_WORK = "finding the legal moves takes more work than the limits allow"


def problem(site: Site) -> Problem:
    return Problem(site.span, site.message)


def too_late(refusal: Refusal) -> Problem:
    """The fault of a dead end that real play has reached."""
    return Problem(
        refusal.span,
        f"`{refusal.rule}` does not hold, and it is too late to refuse the move",
        "the engine cannot look past chance or another seat's decision",
    )


def too_many(limits: Limits) -> str:
    return f"this choice offers more than {limits.moves} moves"


def too_deep(limits: Limits) -> str:
    return f"a move here needs more than {limits.look_ahead} choices to finish"


def too_long(limits: Limits) -> str:
    return f"the game has not ended after {limits.game_length} decisions"


def stuck(program: Program, seat: int) -> str:
    return f"{program.things[program.seats[seat]].name} must choose, but has no legal move"


def at_decisions(program: Program) -> list[Problem]:
    """The faults of each decision in turn, in the order of `KINDS`."""
    limits = program.limits
    messages = (
        *(too_many(limits), TOO_MUCH_WORK, too_deep(limits), too_long(limits)),
        *(stuck(program, seat) for seat in range(len(program.seats))),
    )
    return [Problem(d.site.span, message) for d in program.decisions for message in messages]
