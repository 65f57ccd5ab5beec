"""`SEAT can move`: whether a seat has a legal move as things stand.

An action's clauses become nested searches within the test itself. Its steps are lowered once more,
as a probe, which a `Trial` runs only if they can meet a dead end.
"""

from collections.abc import Iterator
from functools import cached_property

from attrs import evolve

from hoyle.analysis.folding import both, either, negation, slot, within
from hoyle.check.environment import Scope
from hoyle.check.expressions import lower
from hoyle.check.flow import actions
from hoyle.check.flow.context import Context
from hoyle.check.flow.routines import substituted
from hoyle.check.report import Mistake
from hoyle.core.decisions import Bind, Guard, Pick, Probe
from hoyle.core.expressions import FALSE, TRUE, Const, Expression, Fold, Reduce, Site, Temp, Trial
from hoyle.core.statements import Halt, Store
from hoyle.errors import Problem
from hoyle.source import Span
from hoyle.syntax import rules, steps
from hoyle.syntax.expressions import CanMove, Name
from hoyle.syntax.walk import mentions, nodes, wording


class Probes:
    """The actions that the tests of one program ask about."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._headings: list[actions.Heading] = []
        self._tests: dict[str, tuple[int, Expression]] = {}
        """For each action, a temp for the seat and the test that reads it."""
        self._open: set[str] = set()
        self._is_finished = False

    def can_move(self, scope: Scope, node: CanMove) -> Expression:
        bindings, seat = scope.env.named(lower.seat(scope, node.seat))

        def can(name: Name) -> Expression:
            temp, test = self._test(name, node.span)
            return within(((temp, seat.code),), test)

        wanted, rivals = self._meant(node)
        return within(
            bindings, both(either(*map(can, wanted)), negation(either(*map(can, rivals))))
        )

    def write_steps(self, for_examples: bool) -> None:
        """Lower the probes, and those for tests that come later, such as a figure's."""
        env, graph = self._context.env, self._context.graph
        for node in nodes(env.ruleset.rules) if for_examples else env.nodes:
            if isinstance(node, CanMove):
                # A mistake is reported where the test is used.
                with env.report.apart(), env.report.noting():
                    for names in self._meant(node):
                        for name in names:
                            self._test(name, node.span)
        for index, head in enumerate(self._headings):
            with env.report.noting():
                assert head.context.scope.me
                option = actions.steps_of(head, head.context.scope.me, False, False)
                graph.probes[index] = evolve(graph.probes[index], block=option.block)
                graph.barrier()
                graph.close(Halt())
        self._is_finished = True

    def abandon_calls(self) -> None:
        """A trial may begin within calls, which are no part of the move that is tried."""
        graph, control = self._context.graph, self._context.lowering.calls.control
        for block in (probe.block for probe in graph.probes if probe.block is not None):
            graph.builders[block].statements[:0] = [Store(Const(each), FALSE) for each in control]

    def _meant(self, node: CanMove) -> tuple[tuple[Name, ...], tuple[Name, ...]]:
        """The actions that a test asks about, and those that must be taken first if they can."""
        name, choices = node.action, self._choices
        if name.text != "move":
            is_usual = any(name.text in mentions(choice.actions) for choice in choices)
            after = [choice for choice in choices if name.text in mentions(choice.fallbacks)]
            return (name,), after[0].actions if after and not is_usual else ()
        hint = "name the actions, as in `me can draw or me can play`"
        if not choices:
            raise Mistake(node.span, "the turns of this game hold no choice of actions", hint)
        if len(choices) > 1 or choices[0].given or choices[0].actor:
            places = (Problem(choice.span, "this is a choice") for choice in choices[:2])
            message = "what a turn offers depends on its steps, so `move` is not clear"
            raise Mistake(node.span, message, hint, *places)
        # The order is free, and a fallback is the likeliest to end the search.
        offered = (*choices[0].fallbacks, *choices[0].actions)
        for each in filter(self._is_always_legal, offered):
            message = f"`{each.text}` is always legal, so every seat can always move"
            self._context.env.report.warn(node.span, message, hint)
        return offered, ()

    def _is_always_legal(self, name: Name) -> bool:
        env, action = self._context.env, self._context.lowering.actions.get(name.text)
        limits = steps.Require | steps.ChooseAction | steps.ChooseValue | steps.ChooseCards
        if action is None or action.parameters or env.rules_of(rules.Law):
            return False
        return not any(isinstance(node, limits) for node in env.uses.nodes_under(action.body))

    @cached_property
    def _choices(self) -> list[steps.ChooseAction]:
        """The different choices of actions that the turns hold, or else that the flow does."""
        flow = [*self._with_procedures(tuple(self._context.env.rules_of(rules.Flow)))]
        turns = tuple(n for n in flow if isinstance(n, steps.TakeTurns) and not n.once)
        found = {
            wording((n.actions, n.fallbacks, n.given, n.actor)): n
            for n in (self._with_procedures(turns) if turns else flow)
            if isinstance(n, steps.ChooseAction) and not n.like
        }
        return list(found.values())

    def _with_procedures(self, root: object) -> Iterator[object]:
        found, unseen = [*nodes(root)], dict(self._context.lowering.procedures)
        for node in found:
            yield node
            if isinstance(node, steps.Do) and node.name.text in unseen:
                found += nodes(unseen.pop(node.name.text))

    def _test(self, name: Name, span: Span) -> tuple[int, Expression]:
        if name.text in self._open:
            message = f"`{name.text}` would be legal only if it were legal"
            raise Mistake(span, message, "ask this after the action's first step, or outside it")
        if name.text not in self._tests:
            action = actions.action_named(self._context, name)
            if self._is_finished:
                message = f"no rule of this game asks whether a seat can play `{name.text}`"
                raise Mistake(span, message, "list the seat's legal moves instead")
            self._open.add(name.text)
            try:
                self._tests[name.text] = self._search(action, span)
            finally:
                self._open.remove(name.text)
        return self._tests[name.text]

    def _search(self, action: rules.Action, span: Span) -> tuple[int, Expression]:
        context, env = self._context, self._context.env
        mover, seat = context.variable(span), Temp(env.temp())
        inner = evolve(context.as_seat(env.seat_value(slot(mover))), in_turn=True)
        head = actions.heading(inner, action, span, {})
        picks = [clause for clause in head.clauses if isinstance(clause, Pick)]
        arguments = (seat, *(Temp(pick.temp) for pick in picks))
        test: Expression = Trial(len(self._headings), env.seat_index(seat), arguments)
        self._headings.append(head)
        slots = (mover, *(pick.slot for pick in picks))
        context.graph.probes.append(Probe(None, slots, Site(span, "this test")))
        for clause in reversed(head.clauses):
            match clause:
                case Guard():
                    test = both(clause.test, test)
                case Bind(temp, value):
                    test = within(((temp, value),), test)
                case Pick(temp=temp, each=each):
                    where = both(each.where, within(((temp, each.item),), test))
                    test = Fold(Reduce.FIRST, evolve(each, where=where, item=TRUE))
        return seat.index, substituted(test, {slot(mover): seat})
