"""The groups of expressions that `Engine.read` evaluates, and how they are numbered."""

from attrs import frozen

from hoyle.core.expressions import Expression
from hoyle.core.program import Program


@frozen
class Reading:
    """Expressions that are evaluated in order, as one piece of work. The temps hold arguments."""

    codes: tuple[Expression, ...]
    temps: tuple[int, ...] = ()


def readings(program: Program) -> tuple[Reading, ...]:
    """All the figures; the question of each decision; the label of each option; dealt teams."""
    labels = (
        Reading(option.label.codes if option.label else (), tuple(p.temp for p in option.picks))
        for decision in program.decisions
        for option in decision.options
    )
    return (
        Reading(tuple(code for figure in program.figures for code in figure.codes)),
        *(Reading(decision.question.codes) for decision in program.decisions),
        *labels,
        Reading(program.dealt_teams or ()),
    )
