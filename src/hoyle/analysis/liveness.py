"""Liveness of the flow's slots: a backward dataflow analysis over blocks, decisions and chances.

A slot is *live* where play may read it before writing it, and otherwise *dead*. The slots below
`Program.frames` hold what the rules declare, and are always live.
"""

from collections.abc import Sequence
from functools import cached_property
from operator import mul
from typing import assert_never

from attrs import Factory, define

from hoyle.analysis.addresses import Addresses, slot_mask, slots_in
from hoyle.cache import Memo
from hoyle.core.expressions import Const
from hoyle.core.program import ASKED, CHANCE, OVER, Program
from hoyle.core.statements import (
    Ask,
    AwaitChance,
    Branch,
    Call,
    Halt,
    If,
    Jump,
    MoveAll,
    Refuse,
    Return,
    Statement,
    Store,
    While,
)


@define
class _Point:
    """A node of the control-flow graph. Its sets of slots are bit sets."""

    live: int = 0
    """The slots known so far to be live on entry."""
    edges: list[tuple[int, int]] = Factory(list)
    """Each node that can follow, with the slots that are surely written on the way there."""


class Liveness:
    """The live slots of one program, wherever play can pause. Nothing is computed until asked."""

    def __init__(self, program: Program, precise: bool = True) -> None:
        """Unless it is to be `precise`, any computed address keeps all the arrays live."""
        self._program = program
        self._precise = precise
        self._first_decision = len(program.blocks)
        self._first_chance = self._first_decision + len(program.decisions)
        self._factors = Memo(self._factors_at, 1000)

    @cached_property
    def addresses(self) -> Addresses:
        """The analysis of addresses that this one rests on."""
        return Addresses(self._program, self._precise)

    def at_decision(self, decision: int) -> int:
        """The bit set of the slots that are live while a seat owes a decision."""
        return self._live[self._first_decision + decision]

    def at_block(self, block: int) -> int:
        """The bit set of the slots that are live where a block begins."""
        return self._live[block]

    def transient(self) -> set[int]:
        """The flow's scalars that only `Store` writes, and that are dead wherever play pauses."""
        program, kept = self._program, self._readings | self._live[0]
        for live in self._live[self._first_decision :]:
            kept |= live
        for block in (probe.block for probe in program.probes if probe.block is not None):
            kept |= self._live[block]
        picks = (p for d in program.decisions for option in d.options for p in option.picks)
        links = (block.exit.link for block in program.blocks if isinstance(block.exit, Call))
        others = {*links, *(pick.slot for pick in picks), *(c.slot for c in program.chances)}
        return set(slots_in(self.addresses.scalars & ~kept)) - others

    def canonical(self, state: Sequence[int]) -> tuple[int, ...]:
        """The state with each dead slot set to 0. It plays on exactly as the original does.

        Anything past the end of the state, such as the rest of an engine's memory, is left out.
        """
        frames = self._program.frames
        waiting = tuple(state[CHANCE : ASKED + len(self._program.seats)])
        if not state[OVER] and not any(waiting):
            # The flow has yet to start, and the state does not say at which block it will.
            return tuple(state[: len(self._program.initial)])
        return (*state[:frames], *map(mul, state[frames:], self._factors[waiting]))

    def _factors_at(self, waiting: tuple[int, ...]) -> tuple[int, ...]:
        """For each of the flow's slots, 1 if it is live and 0 if not.

        Seats that decide at once may do so in any order, so what is live for one is live for all.
        """
        program, (chance, *asked) = self._program, waiting
        live = self._readings
        if chance:
            live |= self._live[self._first_chance + chance - 1]
        for decision in filter(None, asked):
            live |= self.at_decision(decision - 1)
        return tuple(live >> slot & 1 for slot in range(program.frames, len(program.initial)))

    @cached_property
    def _readings(self) -> int:
        """The slots that scores, estimates and invariants read, which they may do at any pause."""
        program = self._program
        return self.addresses.reads(*program.scores, *program.estimates or (), *program.invariants)

    @cached_property
    def _live(self) -> list[int]:
        """The live slots of each block, then of each decision, and then of each chance.

        It is context-insensitive: a return may lead to any call's continuation. So a dead slot
        becomes live only by a write, and two states with one canonical form stay alike in play.
        """
        program, reads = self._program, self.addresses.reads
        points = [self._of_block(index) for index in range(len(program.blocks))]
        for decision in program.decisions:
            shown = 0 if decision.pile is None else self.addresses.zone(decision.pile)
            edges = [
                (option.block, sum({slot_mask(pick.slot) for pick in option.picks}))
                for option in decision.options
            ]
            if decision.forfeit is not None:
                edges.append((decision.forfeit, 0))
            elif decision.in_turn:
                edges += [(turn.forfeit, 0) for turn in program.referee.turns if turn]
            points.append(_Point(reads(decision) | shown, edges))
        points += [_Point(reads(c), [(c.block, slot_mask(c.slot))]) for c in program.chances]
        _propagate(points)
        return [point.live for point in points]

    def _of_block(self, index: int) -> _Point:
        block = self._program.blocks[index]
        read, written = self._scan(block.statements, 0)
        read |= self.addresses.reads(block.exit) & ~written
        following: list[int] = []
        match block.exit:
            case Jump(target):
                following = [target]
            case Branch(_, then, otherwise):
                following = [then, otherwise]
            case Call(target, link):
                following, written = [target], written | slot_mask(link)
            case Return(link, sites):
                read |= slot_mask(link) & ~written
                following, written = [*sites], written | slot_mask(link)
            case Ask(_, decision, after):
                following = [self._first_decision + decision, *([] if after is None else [after])]
            case AwaitChance(chance):
                following = [self._first_chance + chance]
            case Refuse() | Halt():
                pass
            case _:
                assert_never(block.exit)
        return _Point(read, [(node, written) for node in following])

    def _scan(self, statements: Sequence[Statement], written: int) -> tuple[int, int]:
        """The slots that may be read before they are written, and all those surely written."""
        reads, read = self.addresses.reads, 0
        for statement in statements:
            match statement:
                case If(test, then, otherwise):
                    one, other = self._scan(then, written), self._scan(otherwise, written)
                    read |= reads(test) & ~written | one[0] | other[0]
                    written = one[1] & other[1]
                case While(test, body):
                    read |= reads(test) & ~written | self._scan(body, written)[0]
                case MoveAll(Const(zone), None):
                    written |= self.addresses.zone(zone)
                case Store(Const(address), value):
                    read |= reads(value) & ~written
                    written |= slot_mask(address)
                case _:
                    read |= reads(statement) & ~written
        return read, written


def _propagate(points: list[_Point]) -> None:
    """The worklist algorithm: grows each live set until it covers what its successors need."""
    predecessors: list[list[tuple[int, int]]] = [[] for _ in points]
    for index, point in enumerate(points):
        for target, written in point.edges:
            predecessors[target].append((index, written))
    pending = dict.fromkeys(range(len(points)))
    while pending:
        target, _ = pending.popitem()
        for index, written in predecessors[target]:
            if more := points[target].live & ~written & ~points[index].live:
                points[index].live |= more
                pending[index] = None
