"""Finds the variant behind a failure that shows in somebody else's file."""

from collections.abc import Iterator

from attrs import evolve

from hoyle.authoring.playthrough import Failure, Playthrough
from hoyle.errors import Problem
from hoyle.game import Rules
from hoyle.rulebook.reach import Reach
from hoyle.source import Span
from hoyle.syntax import rules as tree
from hoyle.variants.draft import key_of

_INTERRUPTS = (
    "no move is checked past another seat's choice, so ask after the move, as at `turn ends`"
)


def blame(rules: Rules, walk: Playthrough, failure: Failure) -> Problem:
    """The failure's problem, with the change that is nearest to it, if a variant has made any."""
    problem, assembly = failure.problem, rules.assembly
    titles = {variant.source: variant.title for variant in assembly.variants}
    if problem.span.source in titles:
        return problem
    if failure.kind == "stuck" and walk.moves:
        last = walk.moves[-1]
        if last.asked_at.source in titles and last.seat not in walk.stage.asked:
            message = f"{titles[last.asked_at.source]} asks another seat just before that"
            return evolve(problem, related=(Problem(last.asked_at, message, _INTERRUPTS),))
    for key in _rules_near(rules, walk, problem.span):
        for change in reversed(assembly.changes):
            if key in (None, (change.kind, change.name)) and change.kind != "example":
                message = f"this change by {titles[change.span.source]} may be the cause"
                return evolve(problem, related=(*problem.related, Problem(change.span, message)))
    return problem


def _rules_near(rules: Rules, walk: Playthrough, span: Span) -> Iterator[tuple[str, str] | None]:
    """The rule that fails, those that fired last, and all that they use. `None` is any rule."""
    every, events = rules.assembly.ruleset.rules, walk.stage.setup.program.events
    before = [r for r in every if r.span.source == span.source and r.span.line <= span.line]
    near: list[tree.Rule] = sorted(before, key=lambda rule: rule.span.line)[-1:]
    fired = (events[index] for index in dict.fromkeys(r[0] for r in reversed(walk.stage.log)))
    declared = {(rule.span.source, rule.span.line): rule for rule in every}
    places = ((event.span.source, event.span.line) for event in fired if event.kind == "fired")
    near += [declared[place] for place in places if place in declared]
    reach = Reach(rules.assembly.ruleset)
    for rule in near:
        yield from map(key_of, (rule, *reach.of([rule])))
    yield None
