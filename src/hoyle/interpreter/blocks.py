"""Blocks as closures, each built when play first reaches it."""

from collections.abc import Callable
from typing import NoReturn, assert_never

from hoyle.core.faults import too_late
from hoyle.core.program import ASKED, CHANCE
from hoyle.core.statements import Ask, AwaitChance, Branch, Call, Exit, Halt, Jump, Refuse, Return
from hoyle.errors import PlayFault
from hoyle.interpreter.expressions import Compiler
from hoyle.interpreter.memory import Memory
from hoyle.interpreter.statements import Log, Step, steps

HALTED = -1

Successor = Callable[[Memory], int]
"""Carries out a block's exit, and gives the next block or `HALTED`."""
Built = tuple[list[Step], Successor]


class Blocks:
    """One build of a program's blocks: a `loud` one records events, and a quiet one does not."""

    def __init__(self, compiler: Compiler, loud: bool) -> None:
        self._compiler = compiler
        self._loud = loud
        self._blocks = compiler.program.blocks
        self._built: list[Built | None] = [None] * len(self._blocks)

    def run(self, m: Memory, block: int, log: Log) -> None:
        """Runs from a block until play halts."""
        built = self._built
        while block >= 0:
            body, successor = built[block] or self._build(block)
            for step in body:
                step(m, log)
            block = successor(m)

    def probe(self, m: Memory, block: int) -> Exit | None:
        """Runs while blocks are risky. Gives the `Ask` or `Refuse` that it meets, if any."""
        built, blocks = self._built, self._blocks
        log: Log = []
        while block >= 0 and blocks[block].risky:
            body, successor = built[block] or self._build(block)
            for step in body:
                step(m, log)
            way_out = blocks[block].exit
            if type(way_out) is Ask or type(way_out) is Refuse:
                return way_out
            block = successor(m)
        return None

    def _build(self, index: int) -> Built:
        block = self._blocks[index]
        built = steps(self._compiler, block.statements, self._loud), self._exit(block.exit)
        self._built[index] = built
        return built

    def _exit(self, node: Exit) -> Successor:
        match node:
            case Jump(block):
                return lambda _: block
            case Branch(test, then, otherwise):
                holds = self._compiler.test(test)
                return lambda m: then if holds(m) else otherwise
            case Call(block, link, then):

                def call(m: Memory) -> int:
                    m[link] = then
                    return block

                return call
            case Return(link):

                def return_(m: Memory) -> int:
                    site, m[link] = m[link], 0
                    return site

                return return_
            case Ask(who, decision, after):
                seat, following = self._compiler.value(who), HALTED if after is None else after

                def ask(m: Memory) -> int:
                    m[ASKED + seat(m)] = decision + 1
                    return following

                return ask
            case AwaitChance(chance):

                def await_chance(m: Memory) -> int:
                    m[CHANCE] = chance + 1
                    return HALTED

                return await_chance
            case Refuse(refusal):

                def refuse(m: Memory) -> NoReturn:
                    raise PlayFault([too_late(refusal)])

                return refuse
            case Halt():
                return lambda _: HALTED
        assert_never(node)
