"""Post-dominators: where the two arms of each branch meet again."""

from collections import Counter

from hoyle.analysis.walk import successors
from hoyle.core.program import Program
from hoyle.core.statements import Ask, Branch, Call, Exit, Halt, Refuse, Return


def onward(program: Program, way_out: Exit) -> tuple[int, ...]:
    """The blocks that follow in the same routine, for the seat that is asked."""
    match way_out:
        case Call(then=then):
            return (then,)
        case Return():
            return ()
        case Ask(_, decision):
            return tuple(option.block for option in program.decisions[decision].options)
    return successors(program, way_out)


def join_points(program: Program) -> dict[int, int | None]:
    """For each block that branches, the first that both arms reach, or `None` if they return.

    An arm that ends the game or is refused does not count. Were it to, an ending that is tested
    inside a branch would keep the branch open for the rest of the game.
    """
    blocks = program.blocks
    edges = [onward(program, block.exit) for block in blocks]
    ways_in = Counter(target for targets in edges for target in targets)
    stops = [isinstance(b.exit, Halt | Refuse) and ways_in[n] == 1 for n, b in enumerate(blocks)]
    branches = [n for n, block in enumerate(blocks) if isinstance(block.exit, Branch)]
    for n in branches:
        edges[n] = tuple(target for target in edges[n] if not stops[target]) or edges[n]
    every = (1 << len(blocks)) - 1
    after = [every if targets else 1 << n for n, targets in enumerate(edges)]
    while True:
        before = after.copy()
        for n in reversed(range(len(blocks))):
            common = every if edges[n] else 0
            for target in edges[n]:
                common &= after[target]
            after[n] = common | 1 << n
        if after == before:
            if (
                endless := next((n for n in ways_in if after[n] == every and edges[n]), None)
            ) is None:
                break
            edges[_loop_head(edges, endless)] = ()  # A loop with no way out ends at its head.
    owners = {bits: n for n, bits in enumerate(after)}
    return {n: owners.get(after[n] & ~(1 << n)) for n in branches}


def _loop_head(edges: list[tuple[int, ...]], block: int) -> int:
    """The first block of the last loop that play comes to from here."""

    def reached(start: int) -> set[int]:
        found, waiting = {start}, [start]
        while waiting:
            waiting += (new := set(edges[waiting.pop()]) - found)
            found |= new
        return found

    loops = [reached(start) for start in reached(block)]
    return min(sorted(loops, key=len)[0])


def reverse_postorder(program: Program) -> dict[int, int]:
    """A rank for each block, by which those of a routine come after all that lead to them."""
    entries = [0, *(b.exit.block for b in program.blocks if isinstance(b.exit, Call))]
    finished: list[int] = []
    seen: set[int] = set()
    stack = [(-1, entries)]
    while stack:
        block, targets = stack[-1]
        if not targets:
            finished.append(block)
            stack.pop()
        elif (target := targets.pop()) not in seen:
            seen.add(target)
            stack.append((target, [*onward(program, program.blocks[target].exit)]))
    return {block: rank for rank, block in enumerate(reversed(finished))}
