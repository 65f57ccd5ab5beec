"""Turns drafts into blocks: marks the risky ones, drops the idle, and numbers the rest."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from attrs import evolve, frozen

from hoyle.check.flow.graph import Draft, Graph
from hoyle.check.flow.work import search_units
from hoyle.core.decisions import Chance, Decision
from hoyle.core.expressions import Site
from hoyle.core.faults import TOO_MUCH_WORK
from hoyle.core.statements import (
    Ask,
    AwaitChance,
    Block,
    Branch,
    Call,
    Exit,
    Halt,
    Jump,
    Refuse,
    Return,
    Tick,
)


@frozen
class Linked:
    """The final blocks, and the new number of each draft that was asked for as a root."""

    blocks: tuple[Block, ...]
    decisions: tuple[Decision, ...]
    chances: tuple[Chance, ...]
    roots: dict[int, int]


def link(graph: Graph, roots: Sequence[int]) -> Linked:
    _resolve_returns(graph, roots)
    drafts, risky = graph.drafts, risky_blocks(graph.drafts)

    def onward(block: int) -> int:
        seen = set()
        while block not in seen and not drafts[block].statements:
            seen.add(block)
            exit_ = drafts[block].exit
            if not isinstance(exit_, Jump) or (block in risky) != (exit_.block in risky):
                break
            block = exit_.block
        return block

    uses = _count_uses(graph, roots, onward)
    numbers: dict[int, int] = {}
    order: list[int] = []

    def numbered(block: int) -> int:
        if block not in numbers:
            numbers[block] = len(order)
            order.append(block)
        return numbers[block]

    linker = _Renumbering(graph, lambda block: numbered(onward(block)))
    new_roots = {root: numbered(root) for root in roots}
    blocks = []
    for block in order:
        run, exit_ = [drafts[block]], drafts[block].exit
        # Joining a safe block to a risky one would make every look-ahead run it.
        while isinstance(exit_, Jump) and uses[later := onward(exit_.block)] == 1:
            if block in risky and later not in risky:
                break
            run.append(drafts[later])
            exit_ = drafts[later].exit
        statements = [statement for draft in run for statement in draft.statements]
        if block in risky:
            statements[:0] = _dues(run)
        blocks.append(Block(tuple(statements), linker.exit(exit_ or Halt()), block in risky))
    return Linked(tuple(blocks), tuple(linker.decisions), tuple(linker.chances), new_roots)


def _resolve_returns(graph: Graph, roots: Sequence[int]) -> None:
    """Give each `Return` the sites that play can reach. A routine with one needs only jumps."""
    drafts = graph.drafts
    calls: dict[int, list[tuple[Draft, Call]]] = {}
    reached = [drafts[block] for block in sorted(_count_uses(graph, roots, lambda block: block))]
    for draft in reached:
        if isinstance(draft.exit, Call):
            calls.setdefault(draft.exit.link, []).append((draft, draft.exit))
    for draft in reached:
        if isinstance(draft.exit, Return):
            match calls.get(draft.exit.link, []):
                case []:
                    draft.exit = Halt()
                case [(caller, call)]:
                    caller.exit, draft.exit = Jump(call.block), Jump(call.then)
                case several:
                    draft.exit = Return(draft.exit.link, tuple(call.then for _, call in several))


def _dues(run: Sequence[Draft]) -> list[Tick]:
    """A risky block may be tried many times for one move, so it pays for its steps."""
    heaviest = max(run, key=lambda draft: draft.effort)
    due = search_units(sum(draft.effort for draft in run))
    if not (due and heaviest.span):
        return []
    return [Tick(Site(heaviest.span, TOO_MUCH_WORK), due)]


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
            case Branch(test, then, otherwise):
                return Branch(test, number(then), number(otherwise))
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
        counter.exit(graph.drafts[waiting.pop()].exit or Halt())
    return uses


def risky_blocks(drafts: Sequence[Draft]) -> set[int]:
    """The blocks from which a dead end can be reached without passing chance or a barrier.

    Calls are followed by summary edges (Reps, Horwitz and Sagiv), so a call is not risky merely
    because another call of the same routine returns to a risky block.
    """
    before: dict[int, list[int]] = {}
    dead_ends, returns, calls = [], {}, {}
    for index, draft in enumerate(drafts):
        after: Sequence[int] = ()
        match draft.exit:
            case Call() as call:
                calls[index] = call
            case _ if draft.barrier:
                pass
            case Jump(block):
                after = (block,)
            case Branch(_, then, otherwise):
                after = (then, otherwise)
            case Return(link):
                returns[link] = index
            case Ask() if draft.certain is not None:
                after = draft.certain
            case Ask() | Refuse():
                dead_ends.append(index)
        for block in after:
            before.setdefault(block, []).append(index)

    open_calls = {index: call for index, call in calls.items() if not drafts[index].barrier}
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
