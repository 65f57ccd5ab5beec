"""Finds the steps that the rule file tells of in its own words, whose events the story can omit.

A block narrates if it is sure to `say` something to everybody. That covers its other steps and the
procedures that they do, but not the actions that they offer, nor any turns that are taken in it.
"""

from collections.abc import Iterator, Mapping
from functools import cache

from hoyle.source import Span
from hoyle.syntax.rules import Action, Effect, Flow, Procedure, Reaction, Ruleset, Trigger
from hoyle.syntax.steps import AtOnce, Block, Branches, Do, If, Named, Say, Step, TakeTurns
from hoyle.syntax.walk import walk


def narrated(ruleset: Ruleset, procedures: Mapping[str, Procedure]) -> set[Span]:
    """The spans of the steps, and of the actions' names, that are covered wherever they run."""
    bodies = {name: procedure.body for name, procedure in procedures.items()}
    unvisited, unjudged = dict(bodies), dict(bodies)

    @cache
    def procedure_speaks(name: str) -> bool:
        # Taking the body out ends a circle of calls, which is reported elsewhere.
        return speaks(unjudged.pop(name, ()))

    def speaks(block: Block) -> bool:
        return any(map(step_speaks, block))

    def step_speaks(step: Step) -> bool:
        match step:
            case Say():
                return step.audience is None
            case Do():
                return procedure_speaks(step.name.text)
            case Named():
                return speaks(step.body)
            case If() | Branches():
                return all(map(speaks, _blocks(step)))
        return False

    rules = [r for r in ruleset.rules if isinstance(r, Action | Trigger | Effect | Reaction | Flow)]
    pending = [rule.body for rule in rules]
    covered = {step.span for step in _steps((*pending, *bodies.values()))}
    covered |= {rule.name.span for rule in rules if isinstance(rule, Action) and speaks(rule.body)}
    while pending:
        block = pending.pop()
        if not speaks(block) or any(isinstance(s, TakeTurns | AtOnce) for s in _steps(block)):
            for step in block:
                covered.discard(step.span)
                called = isinstance(step, Do) and unvisited.pop(step.name.text, ())
                pending += [called] if called else _blocks(step)
    return covered


def _steps(root: object) -> Iterator[Step]:
    return (node for node in walk(root) if isinstance(node, Step))


def _blocks(step: Step) -> list[Block]:
    if isinstance(step, If | Branches):
        arms = step.arms if isinstance(step, Branches) else (step,)
        return [*(arm.then for arm in arms), step.otherwise]
    return [getattr(step, "body", ())]
