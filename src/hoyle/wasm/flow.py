"""Code for the blocks: `$run`, which plays them, and `$probe`, which tries the risky ones out."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from hoyle.core import faults
from hoyle.core.program import ASKED, CHANCE, Program
from hoyle.core.statements import Ask, AwaitChance, Branch, Call, Exit, Halt, Jump, Refuse, Return
from hoyle.wasm import domains, why_not
from hoyle.wasm.assembly import Assembly
from hoyle.wasm.expressions import Expressions
from hoyle.wasm.layout import Build
from hoyle.wasm.statements import Statements
from hoyle.wasm.text import Function, const, get, plus, put


def run(assembly: Assembly) -> str:
    """`$run` plays until it halts, from an option, a chance, the beginning or a side entry.

    The second argument is the address of the move, or in a full build the outcome. In the other
    builds chance falls at random where it is met, and halts only the `$opening`.
    """
    flow = _Flow(assembly, Function("$run", "(param $entry i32) (param $given i32)"), trial=False)
    program = assembly.program
    entries = [
        *range(flow.first_option, flow.first_option + len(assembly.layout.options)),
        *range(len(program.blocks), flow.first_option),
        0,
        *side_entries(assembly),
    ]
    return flow.text(entries)


def side_entries(assembly: Assembly) -> list[int]:
    """The blocks that `$run` enters for a seat that has resigned, and last any rulings."""
    program, referee = assembly.program, assembly.program.referee
    forfeits = (each.forfeit for each in (*referee.turns, *program.decisions) if each)
    rulings = referee.rulings if assembly.build is Build.FULL else ()
    return [referee.settle, *dict.fromkeys(filter(None, forfeits)), *rulings]


def probe(assembly: Assembly) -> str:
    """`$probe` runs from a block for as long as it is risky, and says if the move can be finished.

    It is entered by the block's index in `risky_starts`.
    """
    flow = _Flow(assembly, Function("$probe", "(param $entry i32) (result i32)"), trial=True)
    return flow.text(assembly.layout.risky_starts)


def decisions_ahead(program: Program) -> list[int]:
    """The decisions that looking ahead can meet."""
    exits = (block.exit for block in program.blocks if block.risky)
    return sorted({way_out.decision for way_out in exits if isinstance(way_out, Ask)})


class _Flow:
    """Lays out a graph whose nodes are the blocks, then the chances, and then the options.

    A jump forward leaves a block of WebAssembly. A jump backward goes round by a table.
    """

    def __init__(self, assembly: Assembly, function: Function, trial: bool) -> None:
        self._assembly = assembly
        self._program = assembly.program
        self._function = function
        self._trial = trial
        self._code = Expressions(assembly, function)
        self._statements = Statements(self._code, trial)
        self._by_hand = assembly.build is Build.FULL
        self.first_option = len(self._program.blocks) + len(self._program.chances)
        self._entries: list[int] = []
        self._places: dict[int, int] = {}
        self._here = 0

    def text(self, entries: Iterable[int]) -> str:
        self._entries = list(entries)
        order = self._order()
        self._places = {node: place for place, node in enumerate(order)}
        bodies = []
        for self._here, node in enumerate(order):
            bodies.append(f"end {self._node(node)}\n")
        if not bodies:
            return self._function.text("(unreachable)")
        opening = " ".join(f"block $n{node}" for node in reversed(order))
        table = " ".join(f"$n{node}" for node in self._entries)
        return self._function.text(
            f"loop $enter {opening} (br_table {table} {get('$entry')})\n{''.join(bodies)}"
            "end (unreachable)"
        )

    def _order(self) -> list[int]:
        """Reverse postorder, in which only the jumps that close loops go backward."""
        order: list[int] = []
        seen: set[int] = set()
        path = [(-1, iter(self._entries))]
        while path:
            node = next((n for n in path[-1][1] if n not in seen), None)
            if node is None:
                order.append(path.pop()[0])
            else:
                seen.add(node)
                path.append((node, iter(self._successors(node))))
        return order[-2::-1]

    def _successors(self, node: int) -> list[int]:
        blocks = self._program.blocks
        if node >= self.first_option:
            return [self._assembly.layout.options[node - self.first_option].block]
        if node >= len(blocks):
            return [self._program.chances[node - len(blocks)].block]
        match blocks[node].exit:
            case Jump(block) | Call(block):
                following = [block]
            case Return(_, sites):
                following = list(sites)
            case Branch(_, then, otherwise):
                following = [otherwise, then]
            case Ask(then=int(then)) if not self._trial:
                following = [then]
            case AwaitChance(chance) if not self._trial and not self._by_hand:
                following = [len(blocks) + chance]
            case _:
                following = []
        return [block for block in following if not self._trial or blocks[block].risky]

    def _node(self, node: int) -> str:
        blocks = self._program.blocks
        if node >= self.first_option:
            option = self._assembly.layout.options[node - self.first_option]
            stores = (
                f"(i32.store {const(4 * pick.slot)} (i32.load offset={4 * n} {get('$given')}))"
                for n, pick in enumerate(option.picks, 1)
            )
            return f"{' '.join(stores)} {self._go(option.block)}"
        if node >= len(blocks):
            chance = self._program.chances[node - len(blocks)]
            outcome = get("$given") if self._by_hand else domains.draw(self._code, chance.domain)
            return (
                f"(i32.store {const(4 * chance.slot)} {outcome})"
                f" (i32.store {const(4 * CHANCE)} {const(0)}) {self._go(chance.block)}"
            )
        way_out = self._try_exit if self._trial else self._exit
        return f"{self._statements.all(blocks[node].statements)} {way_out(blocks[node].exit)}"

    def _go(self, node: int) -> str:
        if node not in self._places:
            return f"(return {const(1)})"
        if self._places[node] > self._here:
            return f"(br $n{node})"
        self._entries.append(node)
        return f"{put('$entry', const(len(self._entries) - 1))} (br $enter)"

    def _go_to_one_of(self, sites: Sequence[int], local: str) -> str:
        """A binary search for the block that the local names. A jump table would be sparse."""
        if len(sites) == 1:
            return self._go(sites[0])
        half = len(sites) // 2
        return (
            f"(if (i32.lt_u {get(local)} {const(sites[half])})"
            f" (then {self._go_to_one_of(sites[:half], local)}))"
            f" {self._go_to_one_of(sites[half:], local)}"
        )

    def _exit(self, node: Exit) -> str:
        match node:
            case Jump(block):
                return self._go(block)
            case Branch(test, then, otherwise):
                return f"{self._code.choose(test, self._go(then))} {self._go(otherwise)}"
            case Call(block, link, then):
                return f"{self._statements.store(const(4 * link), const(then))} {self._go(block)}"
            case Return(link, sites):
                with self._function.scratch() as site:
                    return (
                        f"{put(site, f'(i32.load {const(4 * link)})')}"
                        f" {self._statements.store(const(4 * link), const(0))}"
                        f" {self._go_to_one_of(sites, site)}"
                    )
            case Ask(seat, decision, then):
                slot = plus(self._code.address(seat), 4 * ASKED)
                onward = "(return)" if then is None else self._go(then)
                return f"(i32.store {slot} {const(decision + 1)}) {onward}"
            case AwaitChance(chance):
                halt = f"(i32.store {const(4 * CHANCE)} {const(chance + 1)}) (return)"
                if self._by_hand:
                    return halt
                onward = self._go(len(self._program.blocks) + chance)
                return f"(if (global.get $opening) (then {halt})) {onward}"
            case Refuse(refusal):
                return self._assembly.fault(faults.too_late(refusal))
            case Halt():
                return "(return)"
            case _:
                assert_never(node)

    def _try_exit(self, node: Exit) -> str:
        match node:
            case Jump() | Branch() | Call() | Return():
                return self._exit(node)
            case Ask(seat, decision):
                another = f"(i32.ne {self._code.value(seat)} (global.get $seat))"
                return (
                    f"(if {another} (then (return {const(1)})))"
                    f" {why_not.at_question(self._code, decision)}"
                    f" (return (call $answerable{decision}))"
                )
            case Refuse(refusal):
                return f"{why_not.at_dead_end(self._code, refusal)} (return {const(0)})"
            case AwaitChance() | Halt():
                return f"(return {const(1)})"
            case _:
                assert_never(node)
