"""Metering: makes a program count its work, so that `Limits.work` bounds the time of one decision.

The *cost* of some code is the most operations that it can run and does not pay for itself. Whatever
holds the code pays that cost: a round of a loop, an arm of a branch, or a block. Each of those
spends work as it is entered, unless it is so small that it can pass its cost outward. So the work
that is counted is that which is done, to within a small part.

Code that runs at most once for a move is free, up to an allowance for its worst case. That covers
most of an ordinary game, whose loops so stay pure, for the compiler to unroll and move.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar, assert_never

from attrs import evolve

from hoyle.analysis.walk import N, Node, map_children, risky_from, successors
from hoyle.check.environment import Environment
from hoyle.core.decisions import Bind, Clause, Decision, Guard, Option
from hoyle.core.expressions import (
    FALSE,
    CanMake,
    Cond,
    Const,
    Each,
    Expression,
    Held,
    Listed,
    Range,
    Search,
    Shortest,
    Site,
    Spend,
)
from hoyle.core.program import Program
from hoyle.core.statements import (
    Ask,
    AwaitChance,
    Block,
    Emit,
    If,
    MoveAll,
    MoveCard,
    Statement,
    Tick,
    While,
)
from hoyle.core.texts import SILENCE, Term
from hoyle.core.visibility import Refusal
from hoyle.errors import Problem
from hoyle.limits import LARGEST
from hoyle.source import Source, Span

T = TypeVar("T")

# All of these are in operations, of which a node of the core is one.
_UNIT = 32
"""What a unit of work pays for."""
_SMALL_ARM = 64
_SMALL_LOOP = 250
_SMALL_SCAN = 1_000
"""For a loop whose rounds are too light to be worth a unit each."""
_SMALL_TRIAL = 256
"""What looking ahead may run before it pays. `Program.trial_work` covers this much."""
_SMALL_SEARCH = 12_000
"""A wide search of a small board is paid for as a whole, which leaves its order to the compiler."""
_SMALL_PATH = 2_000
_FREE_FOR_A_MOVE = 1_000_000
_FREE_FOR_A_LISTING = 8_000_000
_MOST_FOR_A_LABEL = 20_000
_STATEMENT = 3
_CANDIDATE = 10
_SLOTS_TO_AN_OPERATION = 4
"""A zone has a slot for every card of the game, and is scanned whole."""

_UNITS_OF_AN_EVENT = 8
_CHARACTERS_TO_A_UNIT = 20
"""An event is kept, and worded for each seat, so its price bounds the size of a move's log."""

_LOOP = "this loop{} runs too long without anybody's decision"
_STEPS = "this step{} is done too often, or takes too long, without anybody's decision"
_LISTING = "listing the legal moves{} takes too much work"


def metered(env: Environment, program: Program, written: Sequence[Span | None]) -> Program:
    """The program, spending work as it runs. `written` has the span of each block that has one."""
    meter, blocks = _Meter(env, program), program.blocks
    spans = [env.ruleset.span]
    for span in written:
        spans.append(span or spans[-1])
    tried = _tried(program)
    ahead = {way_out.decision for n in tried if isinstance(way_out := blocks[n].exit, Ask)}
    rest = evolve(program, blocks=(), decisions=(), figures=())
    return evolve(
        map_children(rest, lambda node: meter.alone(node, env.ruleset.span)),
        figures=tuple(
            meter.alone(f, env.ruleset.span, len(program.figures)) for f in program.figures
        ),
        blocks=meter.blocks(spans[1:], tried),
        decisions=tuple(meter.decision(d, n in ahead) for n, d in enumerate(program.decisions)),
    )


def metered_expression(env: Environment, program: Program, code: N, span: Span) -> N:
    """An expression that is evaluated on the program's states, but is no part of it."""
    return _Meter(env, program).alone(code, span)


def _units(cost: int) -> int:
    return min(max(1, -(-cost // _UNIT)), LARGEST)


class _Meter:
    """Most methods give some code with its charges, and the cost that it leaves to its holder."""

    def __init__(self, env: Environment, program: Program) -> None:
        self._program = program
        self._report = env.report
        self._rules = env.ruleset.rules
        self._copies = sum(env.copies.values())
        self._longest_name = max(len(thing.name) for thing in program.things)
        self._loops = set[Span]()
        self._sites: dict[tuple[Span, str], Site] = {}
        self._known: dict[tuple[int, bool], tuple[Node, Node, int]] = {}
        self._free = False
        """Whether expressions are being left as they are, so that their cost is their worst."""

    def code(self, node: N, span: Span) -> tuple[N, int]:
        """Any node but a statement that holds others. `span` is that of the innermost loop."""
        # Expressions share their parts. Keeping a node keeps its id from being reused.
        if (known := self._known.get(key := (id(node), self._free))) is None:
            known = self._known[key] = node, *self._code(node, span)
        return known[1:]  # type: ignore[return-value]

    def alone(self, node: N, span: Span, parts: int = 1) -> N:
        """Code that is evaluated by itself, as a score is, or as one of so many `parts`."""
        return self._within(_FREE_FOR_A_MOVE // parts, lambda: self.code(node, span))[0]

    def blocks(self, spans: Sequence[Span], tried: set[int]) -> tuple[Block, ...]:
        """A block that play can come back to pays for itself, and for small ones before it."""
        blocks, costs, allowance = [], {}, _FREE_FOR_A_MOVE
        following = [_following(self._program, block) for block in self._program.blocks]
        looping = _among_cycles(following)
        for index, (block, span) in enumerate(zip(self._program.blocks, spans, strict=True)):
            once = index not in looping and index not in tried
            block, cost = self._within(allowance * once, partial(self._block, block, span))
            if not once:
                costs[index] = cost
            elif cost <= allowance:
                allowance -= cost
            else:
                block = evolve(block, statements=self._paying(block.statements, cost, span))
            blocks.append(block)
        for index, due in _payers(blocks, costs, following, tried).items():
            paying = self._paying(blocks[index].statements, due, spans[index])
            blocks[index] = evolve(blocks[index], statements=paying)
        return tuple(blocks)

    def decision(self, decision: Decision, ahead: bool) -> Decision:
        """A decision that may be met in looking `ahead` is listed many times for one move."""
        span, options = decision.site.span, []
        allowance = _SMALL_TRIAL if ahead else _FREE_FOR_A_LISTING
        for option in decision.options:
            site = self._site(option.picks[0].refusal.span if option.picks else span, _LISTING)
            self._sites[site.span, _LOOP] = site
            clauses, cost = self._within(allowance, partial(self._clauses, option, site))
            if cost <= allowance:
                allowance -= cost
            else:
                clauses.insert(0, _charge(cost, site))
            options.append(evolve(option, clauses=tuple(clauses)))
            with self._freely(True):
                if option.label and self.code(option.label, span)[1] > _MOST_FOR_A_LABEL:
                    message = f"the label of `{option.action}` takes too much work for each move"
                    self._report.add(Problem(site.span, message, "put the value in an `asking`"))
        decision = evolve(decision, question=self.alone(decision.question, span))
        return evolve(decision, options=tuple(options), refusal=self.alone(decision.refusal, span))

    def _within(self, allowance: int, meter: Callable[[], tuple[T, int]]) -> tuple[T, int]:
        """What `meter` gives with no charges, if that costs no more than the allowance."""
        if allowance:
            with self._freely(True):
                if (result := meter())[1] <= allowance:
                    return result
        return meter()

    @contextmanager
    def _freely(self, free: bool) -> Iterator[None]:
        before, self._free = self._free, free
        yield
        self._free = before

    def _exceeds(self, cost: int, small: int) -> bool:
        return cost > small and not self._free

    def _block(self, block: Block, span: Span) -> tuple[Block, int]:
        statements, cost = self._steps(block.statements, span, _SMALL_TRIAL)
        way_out, more = self.code(block.exit, span)
        if isinstance(way_out, AwaitChance):
            domain = self._program.chances[way_out.chance].domain
            more += self.code(domain, span)[1]
            more += self._copies // _SLOTS_TO_AN_OPERATION if isinstance(domain, Held) else 0
        return Block(statements, way_out, block.risky), _STATEMENT + cost + more

    def _code(self, node: Node, span: Span) -> tuple[Node, int]:
        if isinstance(node, Each):
            return self._each(node, node.span or span)
        if isinstance(node, Search):
            allowance = 0 if node.is_local else _SMALL_SEARCH
            return self._within(allowance, partial(self._search, node, node.each.span or span))
        if isinstance(node, Cond):
            test, cost = self.code(node.test, span)
            (then, a), (otherwise, b) = self._arm(node.then, span), self._arm(node.otherwise, span)
            return Cond(test, then, otherwise), 1 + cost + max(a, b)
        cost = self._own_cost(node)

        def part(child: Node) -> Node:
            nonlocal cost
            child, more = self.code(child, span)
            cost += more
            return child

        return map_children(node, part), cost

    def _search(self, node: Search, span: Span) -> tuple[Node, int]:
        (starts, cost), (steps, more) = self.code(node.starts, span), self.code(node.steps, span)
        each, total = self._each(node.each, span, more)
        return Search(node.reduce, each, starts, steps), cost + total

    def _own_cost(self, node: Node) -> int:
        match node:
            case Const():
                return 0
            case Held(_, low, high):
                return _CANDIDATE + (high - low) // _SLOTS_TO_AN_OPERATION
            case MoveAll():
                return self._program.cards
            case MoveCard():
                return _STATEMENT
            case Shortest(vertices, arcs):
                return vertices * vertices // _SLOTS_TO_AN_OPERATION + _STATEMENT * len(arcs)
            case CanMake(most=most):
                return _CANDIDATE + self._copies * (1 + most // 2_000)
        return 1

    def _arm(self, node: Expression, span: Span) -> tuple[Expression, int]:
        node, cost = self.code(node, span)
        if self._exceeds(cost, _SMALL_ARM):
            return self._after_paying(node, cost, span), 0
        return node, cost

    def _after_paying(self, node: Expression, cost: int, span: Span) -> Expression:
        return Cond(Spend(self._site(span, _LOOP), _units(cost)), node, FALSE)

    def _each(self, each: Each, span: Span, more: int = 0) -> tuple[Each, int]:
        """Each round costs `more` beside the sequence's own code."""
        domain, cost = self.code(each.domain, span)
        (where, a), (item, b) = self.code(each.where, span), self._arm(each.item, span)
        round_ = 2 + a + b + more
        small = _SMALL_SCAN if round_ <= _UNIT // 2 else _SMALL_LOOP
        if self._exceeds(total := self._rounds(each) * round_, small):
            where, total = self._after_paying(where, round_, span), 0
        return evolve(each, domain=domain, where=where, item=item), cost + total

    def _rounds(self, each: Each) -> int:
        match each.domain:
            case Range(Const(low), Const(high)):
                return max(0, high - low + 1)
            case Range():
                return each.most
            case Listed(lists):
                return max(map(len, lists), default=0)
            case Held(_, low, high, copies):
                return max(self._copies, high - low + 1) if copies else high - low + 1
        assert_never(each.domain)

    def _clauses(self, option: Option, site: Site) -> tuple[list[Clause], int]:
        """From the innermost out. What a guard turns away does not pay for the loops behind it."""
        clauses: list[Clause] = []
        own, inner = _CANDIDATE, 0
        behind = 0
        """Where in `clauses` the next pick stands, whose loop costs `inner`."""
        for clause in reversed(option.clauses):
            if isinstance(clause, Guard | Bind):
                clause, cost = self.code(clause, site.span)
                clauses.insert(0, clause)
                own, behind = own + cost, behind + 1
                continue
            rounds = self._rounds(clause.each)
            if self._exceeds(inner, _SMALL_ARM):
                clauses.insert(behind, _charge(inner, site))
                inner = 0
            if self._exceeds(rounds * (own + inner), _SMALL_LOOP):
                clauses.insert(0, _charge(own + inner, site))
                own = inner = 0
            each, cost = self._each(clause.each, site.span)
            clauses.insert(0, evolve(clause, each=each))
            own, inner, behind = 0, cost + rounds * (own + inner), 0
        return clauses, own + inner

    def _steps(
        self, statements: Sequence[Statement], span: Span, small: int
    ) -> tuple[tuple[Statement, ...], int]:
        done = [self._step(statement, span, small) for statement in statements]
        return tuple(step for step, _ in done), sum(cost for _, cost in done)

    def _step(self, node: Statement, span: Span, small: int) -> tuple[Statement, int]:
        match node:
            case If(test, then, otherwise):
                test, cost = self.code(test, span)
                (then, a), (otherwise, b) = (
                    self._branch(s, span, small) for s in (then, otherwise)
                )
                return If(test, then, otherwise), _STATEMENT + cost + max(a, b)
            case While(test, body):
                span = next((tick.site.span for tick in body if isinstance(tick, Tick)), span)
                with self._freely(False):
                    test, cost = self.code(test, span)
                    body, more = self._steps(body, span, 2 * _UNIT)
                return While(test, self._paying(body, cost + more, span)), _STATEMENT + cost
            case Emit():
                with self._freely(False):
                    node, cost = self.code(node, span)
                units = min(self._price(node) + cost // _UNIT, LARGEST)
                return evolve(node, charge=Spend(self._site(span, _STEPS), units)), 0
            case Tick(site, units):
                self._loops.add(site.span)
                return Tick(self._site(site.span, _LOOP), units), 0
        node, cost = self.code(node, span)
        return node, _STATEMENT + cost

    def _price(self, node: Emit) -> int:
        sentence = self._program.events[node.event].sentence
        templates, names = [sentence.text.template], 0
        for _, fill in sentence.fills:
            if isinstance(fill, Term):
                templates.append(fill.text.template)
            else:
                names += 1 if isinstance(fill, int) else len(fill)
        parts = [part for template in templates for part in template]
        names = max(names, sum(not isinstance(part, str) for part in parts) - len(templates) + 1)
        text = names * self._longest_name + sum(len(p) for p in parts if isinstance(p, str))
        return _UNITS_OF_AN_EVENT + text // _CHARACTERS_TO_A_UNIT

    def _branch(
        self, statements: Sequence[Statement], span: Span, small: int
    ) -> tuple[tuple[Statement, ...], int]:
        steps, cost = self._steps(statements, span, small)
        return (self._paying(steps, cost, span), 0) if self._exceeds(cost, small) else (steps, cost)

    def _paying(self, steps: Sequence[Statement], cost: int, span: Span) -> tuple[Statement, ...]:
        """The steps, with their cost on the `Tick` that marks a loop's round, or on a new one."""
        for index, step in enumerate(steps):
            if isinstance(step, Tick):
                return *steps[:index], Tick(step.site, _units(cost)), *steps[index + 1 :]
        return Tick(self._site(span, _STEPS), _units(cost)), *steps

    def _site(self, span: Span, message: str) -> Site:
        """Where work is spent, with the name of the rule that is written there."""
        if message == _STEPS and span in self._loops:
            message = _LOOP
        if (span, message) not in self._sites:
            name = self._rule_names.get((span.source, span.line))
            where = f" in `{name.partition('@')[0]}`" if name else ""
            self._sites[span, message] = Site(span, message.format(where))
        return self._sites[span, message]

    @cached_property
    def _rule_names(self) -> dict[tuple[Source, int], str]:
        """For each line, the first named rule that it is a part of."""
        names: dict[Span, str] = {}
        for rule in self._rules:
            if name := getattr(rule, "name", None):
                names.setdefault(rule.span, name.text)
        return {
            (span.source, line): name
            for span, name in reversed(names.items())
            for line in range(span.line, span.end_line + 1)
        }


def _charge(cost: int, site: Site) -> Guard:
    return Guard(Spend(site, _units(cost)), Refusal("", SILENCE, (), site.span))


def _following(program: Program, block: Block) -> Sequence[int]:
    """The blocks that can run next with no decision between."""
    if isinstance(block.exit, Ask):
        return () if block.exit.then is None else (block.exit.then,)
    return successors(program, block.exit)


def _tried(program: Program) -> set[int]:
    """The blocks that looking ahead can run."""
    starts = (option.block for decision in program.decisions for option in decision.options)
    return risky_from(program, (*starts, *(probe.block for probe in program.probes)))


def _among_cycles(following: Sequence[Sequence[int]]) -> set[int]:
    """The blocks on or between cycles: those that a topological sort from either end leaves."""
    edges = [(block, later) for block, each in enumerate(following) for later in each]
    left = set(range(len(following)))
    for pairs in (edges, [edge[::-1] for edge in edges]):
        sorter = TopologicalSorter(dict.fromkeys(range(len(following)), ()))
        for block, other in pairs:
            sorter.add(block, other)
        with suppress(CycleError):
            sorter.prepare()
        while ready := sorter.get_ready():
            left.difference_update(ready)
            sorter.done(*ready)
    return left


def _payers(
    blocks: Sequence[Block],
    costs: Mapping[int, int],
    following: Sequence[Sequence[int]],
    tried: set[int],
) -> dict[int, int]:
    """Which of the blocks with `costs` pay, and how much: the longest path since a payment."""
    owed, due = dict.fromkeys(costs, 0), {}
    pending = list(reversed(costs))
    while pending:
        index = pending.pop()
        total = owed[index] + costs[index]
        small = _SMALL_TRIAL if index in tried else _SMALL_PATH
        if total > small or any(type(step) is Tick for step in blocks[index].statements):
            due[index] = total
            continue
        for later in following[index]:
            if owed.get(later, total) < total:
                owed[later] = total
                pending.append(later)
    return due
