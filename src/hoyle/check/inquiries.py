"""Lowers what a referee writes about a game in progress: an expression, or a position."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NoReturn

from attrs import evolve, frozen

from hoyle.check import examples
from hoyle.check.declarations.settings import Settings
from hoyle.check.environment import Environment, Scope
from hoyle.check.expressions import access, collections, lower
from hoyle.check.expressions.conversions import as_collection
from hoyle.check.flow.graph import Graph, link
from hoyle.check.flow.routines import Routine
from hoyle.check.metering import metered, metered_expression
from hoyle.check.piles import in_order
from hoyle.check.program import lowered, reporting
from hoyle.check.report import Mistake
from hoyle.check.values import Family, Scalar, Value, sort_of, thing
from hoyle.core.expressions import Const, Each, Expression
from hoyle.core.program import Program
from hoyle.core.visibility import Sort
from hoyle.limits import Limits
from hoyle.source import Span
from hoyle.syntax import expressions as tree
from hoyle.syntax.examples import Given, Then
from hoyle.syntax.rules import Example, Ruleset
from hoyle.syntax.walk import nodes


@frozen
class Term:
    """One value, or a sequence of them."""

    sort: Sort
    code: Expression | Each


Query = Term | Mapping[str, "Query"]
"""What to evaluate. A family of variables or zones has one for each value of its first index."""


@frozen
class Arrangement:
    """A program whose block 0 sets up a position."""

    program: Program
    seat: int | None
    """The seat that is to move, if the facts say."""
    zones: set[int]
    """The addresses of the zones that they give."""


class Inquiries:
    """One lowering of a seating, kept open for more code. Threads may share it.

    Each piece of code comes with a program of its own, whose state begins as that of the game does:
    with all that the rules declare, and then the order of play.
    """

    def __init__(
        self, ruleset: Ruleset, seating: Sequence[str], settings: Settings, limits: Limits
    ) -> None:
        self.limits = limits
        self._ruleset = evolve(
            ruleset, rules=tuple(rule for rule in ruleset.rules if not isinstance(rule, Example))
        )
        self._settings = settings
        self._lock = threading.Lock()
        self._lower(seating, ())

    def _lower(self, seating: Sequence[str], tests: tuple[tree.CanMove, ...]) -> None:
        """Whether a seat `can move` takes more code, which the checker writes for any example."""
        span = self._ruleset.span
        lines = tuple(Then(test, test.span) for test in tests)
        rules = (*self._ruleset.rules, Example(tree.Name("", span), None, (), lines, "", span))
        env = Environment(evolve(self._ruleset, rules=rules), seating, self.limits)
        self._context, self._program = lowered(env, self._settings)
        self._env, self._tests = env, tests

    def query(self, node: tree.Expression, me: str | None) -> tuple[Program, Query]:
        """An expression, in which `me` may stand for a seat."""
        with self._lock:
            known = {test.action.text for test in self._tests}
            tests = [n for n in nodes(node) if isinstance(n, tree.CanMove)]
            if any(test.action.text not in known for test in tests):
                self._lower(self._env.seating, (*self._tests, *tests))
            return self._lowered_query(node, me)

    def _lowered_query(self, node: tree.Expression, me: str | None) -> tuple[Program, Query]:
        env = self._env
        seat = None if me is None else thing(env.seats[env.seating.index(me)])
        with self._apart():
            query = self._query(lower.value(Scope(env, me=seat), node), node.span)
            program = evolve(self._program, things=env.catalogue.things(), temps=env.temps)
        return program, query

    def arrangement(self, lines: Sequence[Given]) -> Arrangement:
        """The facts of some `given` lines."""
        with self._lock:
            return self._lowered_arrangement(lines)

    def _lowered_arrangement(self, lines: Sequence[Given]) -> Arrangement:
        env, lowering = self._env, evolve(self._context.lowering, graph=Graph(), slot_names={})
        context = evolve(
            self._context, lowering=lowering, rule="given", routine=Routine("given", lines[0].span)
        )
        assert lowering.unmetered
        with self._apart(), _without_probes(env):
            facts = [fact for line in lines for fact in line.facts]
            seat, zones = examples.arrange(context, facts, lines[0].span, deals_the_rest=True)
            linked = link(context.graph, [0])
            program = evolve(
                lowering.unmetered,
                blocks=linked.blocks,
                chances=linked.chances,
                decisions=(),
                probes=(),
                events=tuple(context.graph.events),
                initial=tuple(env.state),
                temps=env.temps,
            )
            program = metered(env, program, linked.spans)
        return Arrangement(program, seat, zones)

    @contextmanager
    def _apart(self) -> Iterator[None]:
        with self._env.report.apart(), self._env.provisionally(), reporting(self._env):
            yield

    def _query(self, value: Value, span: Span) -> Query:
        env = self._env
        if isinstance(value, Family) and not value.of_things and value.name not in env.per_copy:
            axis = value.axes[0]
            env.spend(len(axis.members))
            return {
                env.catalogue.written(member, axis.type): self._query(
                    access.index(env, value, Scalar(Const(member), axis.type), span, span), span
                )
                for member in axis.members
            }
        if isinstance(value, Scalar):
            return Term(
                sort_of(value.type), metered_expression(env, self._program, value.code, span)
            )
        members = in_order(env, as_collection(env, value, span))
        each = collections.sequence(env, members)
        return Term(sort_of(members.type), metered_expression(env, self._program, each, span))


@contextmanager
def _without_probes(env: Environment) -> Iterator[None]:
    def refuse(_: Scope, node: tree.CanMove) -> NoReturn:
        raise Mistake(node.span, "nobody can move until the position has been set up")

    before, env.can_move = env.can_move, refuse
    try:
        yield
    finally:
        env.can_move = before
