"""The control-flow graph: builds its blocks one step at a time, and then links them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy

from attrs import Factory, define, evolve, frozen

from hoyle.core.decisions import Chance, Decision, Probe
from hoyle.core.expressions import Const, Expression
from hoyle.core.statements import (
    Ask,
    AwaitChance,
    Block,
    Branch,
    Call,
    Exit,
    Halt,
    If,
    Jump,
    Refuse,
    Return,
    Statement,
    Store,
    While,
)
from hoyle.core.visibility import EventType
from hoyle.source import Span


@define
class BlockBuilder:
    """A basic block that is still being built."""

    statements: list[Statement] = Factory(list)
    exit: Exit | None = None
    barrier: bool = False
    """Looking ahead ends here, whatever follows."""
    certain: tuple[int, ...] | None = None
    """For a block that asks: the seat always has a move, and is safe if these blocks are."""
    span: Span | None = None
    """What is blamed for its work: the loop that it is in, or else its first step."""


class Graph:
    """A control-flow graph under construction.

    Loops and branches stay nested statements, unless play can pause or leave inside them.
    """

    def __init__(self) -> None:
        self.builders = [BlockBuilder()]
        self.current = 0
        self.decisions: list[Decision] = []
        self.chances: list[Chance] = []
        self.probes: list[Probe] = []
        self.events: dict[EventType, int] = {}
        self.blind_spots: list[tuple[int, Span]] = []
        """The barriers that can stand within a move, each with its step."""
        self.side_entries: dict[int, Sequence[int]] = {}
        """The blocks at which play can be entered from outside, by a block that it must reach."""
        self._loops: dict[int | None, Span] = {}
        """Each loop, by the block that follows it."""
        self.step: Span | None = None
        """The step that the stores and tests now being written belong to."""

    @contextmanager
    def writing(self, step: Span | None) -> Iterator[None]:
        outer, self.step = self.step, step
        try:
            yield
        finally:
            self.step = outer

    def block(self) -> int:
        self.builders.append(BlockBuilder())
        return len(self.builders) - 1

    def emit(self, *statements: Statement) -> None:
        self.builders[self.current].statements += statements

    def store(self, address: Expression | int, value: Expression | int) -> None:
        address, value = (Const(x) if isinstance(x, int) else x for x in (address, value))
        self.emit(Store(address, value, self.step))

    def mark(self, span: Span, loop_exit: int | None = None) -> None:
        """Note that a step begins in the current block, perhaps within a loop."""
        builder = self.builders[self.current]
        builder.span = builder.span or self._loops.get(loop_exit, span)

    def close(self, exit_: Exit, then: int | None = None) -> None:
        """End the current block, and go on writing at `then`, or where nothing leads."""
        self.builders[self.current].exit = exit_
        self.current = self.block() if then is None else then

    def enter(self, block: int) -> None:
        self.close(Jump(block), block)

    def barrier(self, span: Span | None = None) -> None:
        """End looking ahead. The span is that of a step after which the move itself goes on."""
        self.enter(self.block())
        if span:
            self.blind_spots.append((self.current, span))
        self.builders[self.current].barrier = True

    def unless(self, test: Expression, otherwise: int) -> None:
        """Go on if the test holds, and leave for another block if not."""
        onward = self.block()
        self.close(_branch(test, onward, otherwise, self.step), onward)

    def branch(
        self, test: Expression, then: Callable[[], object], otherwise: Callable[[], object] = tuple
    ) -> None:
        head = self.current
        (a, a_end), (b, b_end) = self._in_new_block(then), self._in_new_block(otherwise)
        self.current = head
        if a == a_end and b == b_end:
            yes, no = tuple(self.builders[a].statements), tuple(self.builders[b].statements)
            if isinstance(test, Const):
                self.emit(*(yes if test.value else no))
            elif yes or no:
                self.emit(If(test, yes, no, self.step))
            return
        after = self.block()
        self.builders[a_end].exit = self.builders[b_end].exit = Jump(after)
        self.close(_branch(test, a, b, self.step), after)

    def loop(self, test: Expression, span: Span, body: Callable[[int], object]) -> None:
        """Run the body while the test holds. It is given the block that follows the loop."""
        before, after = self.current, self.block()
        self._loops[after] = span
        start, end = self._in_new_block(lambda: body(after))
        self.current = before
        if start == end:
            self.emit(While(test, tuple(self.builders[start].statements), self.step))
            return
        head = self.block()
        self.builders[end].exit = Jump(head)
        self.enter(head)
        self.mark(span)
        self.close(_branch(test, start, after, self.step), after)

    def _in_new_block(self, write: Callable[[], object]) -> tuple[int, int]:
        self.current = start = self.block()
        write()
        return start, self.current


def _branch(test: Expression, then: int, otherwise: int, span: Span | None) -> Exit:
    if isinstance(test, Const):
        return Jump(then if test.value else otherwise)
    return Branch(test, then, otherwise, span)


@frozen
class Linked:
    """The final blocks, and the new number of each block that is a root or a side entry."""

    blocks: tuple[Block, ...]
    decisions: tuple[Decision, ...]
    chances: tuple[Chance, ...]
    probes: tuple[Probe, ...]
    roots: dict[int, int]
    returns: dict[int, int]
    """Likewise for each block that a call returns to."""
    spans: Sequence[Span | None]
    """Where each block is written, if any step begins in it."""


def link(graph: Graph, roots: Sequence[int]) -> Linked:
    """Mark the risky blocks, drop the unreachable and empty ones, merge chains, and renumber.

    The graph is left as it was, so that it can be linked again with more roots.
    """
    graph = copy(graph)
    graph.builders = [copy(b) if isinstance(b.exit, Call | Return) else b for b in graph.builders]
    # A probe that can meet no dead end is never run.
    probed = risky_blocks(graph.builders) if graph.probes else set()
    roots = [*roots, *(p.block for p in graph.probes if p.block is not None and p.block in probed)]
    sides = _side_entries(graph, roots)
    _resolve_returns(graph, [*roots, *sides])
    builders, risky = graph.builders, risky_blocks(graph.builders)

    def onward(block: int) -> int:
        seen = set()
        while block not in seen and not builders[block].statements:
            seen.add(block)
            exit_ = builders[block].exit
            if not isinstance(exit_, Jump) or (block in risky) != (exit_.block in risky):
                break
            block = exit_.block
        return block

    uses, in_play = _count_uses(graph, [*roots, *sides], onward), _count_uses(graph, roots, onward)
    numbers: dict[int, int] = {}
    waiting = deque[int]()

    def numbered(block: int) -> int:
        if block not in numbers:
            numbers[block] = len(numbers)
            waiting.append(block)
        return numbers[block]

    def joins(block: int, later: int, counts: Mapping[int, int]) -> bool:
        # Joining a safe block to a risky one would make every look-ahead run it.
        return counts.get(later) == 1 and (block not in risky or later in risky)

    linker = _Renumbering(graph, lambda block: numbered(onward(block)))
    new_roots = {root: numbered(root) for root in roots}
    done: dict[int, tuple[Block, Span | None]] = {}
    while waiting:
        block = waiting.popleft()
        run, exit_ = [builders[block]], builders[block].exit
        while isinstance(exit_, Jump) and joins(block, later := onward(exit_.block), uses):
            run.append(builders[later])
            exit_ = builders[later].exit
        statements = [statement for builder in run for statement in builder.statements]
        span = next((builder.span for builder in run if builder.span), None)
        # Moves are numbered in the order in which decisions are met, which side entries must keep.
        if isinstance(exit_, Jump) and later not in numbers and joins(block, later, in_play):
            numbered(later)
            waiting.rotate()
        way_out = linker.exit(exit_ or Halt())
        done[numbers[block]] = Block(tuple(statements), way_out, block in risky), span
        if not waiting:
            new_roots |= {side: numbered(side) for side in sides}
    blocks, spans = zip(*(done[number] for number in range(len(done))), strict=True)
    decisions = (
        each if each.forfeit is None else evolve(each, forfeit=new_roots[each.forfeit])
        for each in linker.decisions
    )
    tried: dict[int | None, int] = {root: new_roots[root] for root in roots if root in risky}
    probes = tuple(evolve(probe, block=tried.get(probe.block)) for probe in graph.probes)
    sites = (builder.exit.then for builder in builders if isinstance(builder.exit, Call))
    returns = {site: numbers[onward(site)] for site in sites if onward(site) in numbers}
    return Linked(
        blocks, tuple(decisions), tuple(linker.chances), probes, new_roots, returns, spans
    )


def _side_entries(graph: Graph, roots: Sequence[int]) -> list[int]:
    """Those of the blocks that play can reach, and the forfeits of the decisions that it can."""
    found: list[int] = []
    for block in _count_uses(graph, roots, lambda block: block):
        found += graph.side_entries.get(block, ())
        if isinstance(exit_ := graph.builders[block].exit, Ask):
            found += filter(None, [graph.decisions[exit_.decision].forfeit])
    return found


def _resolve_returns(graph: Graph, roots: Sequence[int]) -> None:
    """Give each `Return` the sites that play can reach. A routine with one needs only jumps."""
    builders = graph.builders
    calls: dict[int, list[tuple[BlockBuilder, Call]]] = {}
    reached = [builders[block] for block in sorted(_count_uses(graph, roots, lambda block: block))]
    for builder in reached:
        if isinstance(builder.exit, Call):
            calls.setdefault(builder.exit.link, []).append((builder, builder.exit))
    for builder in reached:
        if isinstance(builder.exit, Return):
            match calls.get(builder.exit.link, []):
                case []:
                    builder.exit = Halt()
                case [(caller, call)]:
                    caller.exit, builder.exit = Jump(call.block), Jump(call.then)
                case several:
                    builder.exit = Return(
                        builder.exit.link, tuple(call.then for _, call in several)
                    )


class _Renumbering:
    def __init__(self, graph: Graph, number: Callable[[int], int]) -> None:
        self._graph = graph
        self._number = number
        self.decisions: list[Decision] = []
        self.chances: list[Chance] = []

    def exit(self, exit_: Exit) -> Exit:
        number = self._number
        match exit_:
            case Jump(block):
                return Jump(number(block))
            case Branch(test, then, otherwise, span):
                return Branch(test, number(then), number(otherwise), span)
            case Call(block, link, then):
                return Call(number(block), link, number(then))
            case Return(link, sites):
                return Return(link, tuple(sorted({number(site) for site in sites})))
            case Ask(seat, index, then):
                decision = self._graph.decisions[index]
                options = tuple(evolve(o, block=number(o.block)) for o in decision.options)
                self.decisions.append(evolve(decision, options=options))
                return Ask(seat, len(self.decisions) - 1, None if then is None else number(then))
            case AwaitChance(index):
                chance = self._graph.chances[index]
                self.chances.append(evolve(chance, block=number(chance.block)))
                return AwaitChance(len(self.chances) - 1)
            case Refuse() | Halt():
                return exit_


def _count_uses(graph: Graph, roots: Sequence[int], onward: Callable[[int], int]) -> dict[int, int]:
    uses = dict.fromkeys(roots, 2)
    waiting = list(roots)

    def use(block: int) -> int:
        block = onward(block)
        if block not in uses:
            waiting.append(block)
        uses[block] = uses.get(block, 0) + 1
        return block

    counter = _Renumbering(graph, use)
    while waiting:
        counter.exit(graph.builders[waiting.pop()].exit or Halt())
    return uses


def risky_blocks(builders: Sequence[BlockBuilder]) -> set[int]:
    """The blocks from which a dead end can be reached without passing chance or a barrier.

    Calls are followed by summary edges (Reps, Horwitz and Sagiv), so a call is not risky merely
    because another call of the same routine returns to a risky block.
    """
    before: dict[int, list[int]] = {}
    dead_ends, returns, calls = [], {}, {}
    for index, builder in enumerate(builders):
        after: Sequence[int] = ()
        match builder.exit:
            case Call() as call:
                calls[index] = call
            case _ if builder.barrier:
                pass
            case Jump(block):
                after = (block,)
            case Branch(_, then, otherwise):
                after = (then, otherwise)
            case Return(link):
                returns[link] = index
            case Ask() if builder.certain is not None:
                after = builder.certain
            case Ask() | Refuse():
                dead_ends.append(index)
        for block in after:
            before.setdefault(block, []).append(index)

    open_calls = {index: call for index, call in calls.items() if not builders[index].barrier}
    unknown = dict(open_calls)
    while True:
        returning = _leading_to(returns.values(), before)
        if not (passed := [index for index, call in unknown.items() if call.block in returning]):
            break
        for index in passed:
            before.setdefault(unknown.pop(index).then, []).append(index)

    into_calls = {block: list(sources) for block, sources in before.items()}
    for index, call in open_calls.items():
        into_calls.setdefault(call.block, []).append(index)
    for call in calls.values():
        if call.link in returns:
            before.setdefault(call.then, []).append(returns[call.link])
    return _leading_to(_leading_to(dead_ends, into_calls), before)


def _leading_to(goals: Iterable[int], before: Mapping[int, Sequence[int]]) -> set[int]:
    found: set[int] = set()
    waiting = list(goals)
    while waiting:
        if (block := waiting.pop()) not in found:
            found.add(block)
            waiting += before.get(block, ())
    return found
