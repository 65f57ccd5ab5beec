"""Finds the variant behind a failure that shows in somebody else's file."""

from collections.abc import Iterator

from attrs import evolve

from hoyle.authoring.playthrough import Failure, Playthrough, rules_fired
from hoyle.core.program import ASKED
from hoyle.errors import Problem
from hoyle.game import Rules
from hoyle.rulebook.reach import Reach
from hoyle.syntax import rules as tree
from hoyle.variants.draft import key_of

_INTERRUPTS = (
    "no move is checked past another seat's choice, so ask after the move, as at `turn ends`"
)


def blame(rules: Rules, playthrough: Playthrough, failure: Failure) -> Problem:
    """The failure's problem, with the change that is nearest to it, if a variant has made any."""
    problem, assembly = failure.problem, rules.assembly
    titles = {variant.source: variant.title for variant in assembly.variants}
    if problem.span.source in titles:
        return problem
    if failure.kind == "stuck" and playthrough.moves:
        last = playthrough.moves[-1]
        asked_at = last.decision.site.span
        if asked_at.source in titles and not playthrough.state[ASKED + last.seat]:
            message = f"{titles[asked_at.source]} asks another seat just before that"
            return evolve(problem, related=(Problem(asked_at, message, _INTERRUPTS),))
    for key in _rules_near(rules, playthrough, failure):
        for change in reversed(assembly.changes):
            if key in (None, (change.kind, change.name)) and change.kind != "example":
                message = f"this change by {titles[change.span.source]} may be the cause"
                return evolve(problem, related=(*problem.related, Problem(change.span, message)))
    return problem


def _rules_near(
    rules: Rules, playthrough: Playthrough, failure: Failure
) -> Iterator[tuple[str, str] | None]:
    """The rule that fails, those that ran last, and all that they use. `None` is any rule."""
    every, span = rules.assembly.ruleset.rules, failure.problem.span
    before = [r for r in every if r.span.source == span.source and r.span.line <= span.line]
    near: list[tree.Rule] = sorted(before, key=lambda rule: rule.span.line)[-1:]
    fired = rules_fired(playthrough.setup.program, playthrough.log)
    if failure.kind == "fault" and playthrough.moves:
        # A move that faults leaves no log.
        last = playthrough.moves[-1]
        action = ("action", last.decision.options[last.candidate[0]].action)
        near += [rule for rule in every if key_of(rule) == action]
    declared = {(rule.span.source, rule.span.line): rule for rule in every}
    places = ((event.span.source, event.span.line) for event in fired)
    near += [declared[place] for place in places if place in declared]
    reach = Reach(rules.assembly.ruleset)
    for rule in near:
        yield from map(key_of, (rule, *reach.of([rule])))
    yield None
