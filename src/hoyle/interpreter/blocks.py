"""Blocks as closures, each built when play first reaches it."""

from typing import NoReturn, assert_never

from hoyle.core.faults import too_late
from hoyle.core.program import ASKED, CHANCE
from hoyle.core.statements import Ask, AwaitChance, Branch, Exit, Halt, Jump, Refuse
from hoyle.errors import PlayFault
from hoyle.interpreter.expressions import Compiler
from hoyle.interpreter.memory import Memory, Test
from hoyle.interpreter.statements import Log, Step, steps

HALTED = -1

Built = tuple[list[Step], Test | None, int, int]
"""A block's statements, a test, and where play goes on if that holds or is `None`, and if not."""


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
            body, test, then, otherwise = built[block] or self._build(block)
            for step in body:
                step(m, log)
            block = then if test is None or test(m) else otherwise

    def probe(self, m: Memory, block: int) -> Exit | None:
        """Runs while blocks are risky. Gives the `Ask` or `Refuse` that it meets, if any."""
        built, blocks = self._built, self._blocks
        log: Log = []
        while block >= 0 and blocks[block].risky:
            body, test, then, otherwise = built[block] or self._build(block)
            for step in body:
                step(m, log)
            way_out = blocks[block].exit
            if type(way_out) is Ask or type(way_out) is Refuse:
                return way_out
            block = then if test is None or test(m) else otherwise
        return None

    def _build(self, index: int) -> Built:
        block = self._blocks[index]
        built = steps(self._compiler, block.statements, self._loud), *self._exit(block.exit)
        self._built[index] = built
        return built

    def _exit(self, node: Exit) -> tuple[Test | None, int, int]:
        match node:
            case Jump(block):
                return None, block, block
            case Branch(test, then, otherwise):
                return self._compiler.test(test), then, otherwise
            case Ask(who, decision, after):
                seat, following = self._compiler.value(who), HALTED if after is None else after

                def ask(m: Memory) -> None:
                    m[ASKED + seat(m)] = decision + 1

                return ask, following, following
            case AwaitChance(chance):

                def gamble(m: Memory) -> None:
                    m[CHANCE] = chance + 1

                return gamble, HALTED, HALTED
            case Refuse(refusal):

                def refuse(m: Memory) -> NoReturn:
                    raise PlayFault([too_late(refusal)])

                return refuse, HALTED, HALTED
            case Halt():
                return None, HALTED, HALTED
        assert_never(node)
