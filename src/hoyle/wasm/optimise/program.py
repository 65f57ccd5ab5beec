"""Takes the other passes to every part of a program."""

from collections.abc import Sequence
from typing import assert_never

from attrs import evolve

from hoyle.core.decisions import Decision
from hoyle.core.expressions import Expression
from hoyle.core.program import Program
from hoyle.core.statements import (
    Ask,
    Block,
    Branch,
    Emit,
    If,
    MoveAll,
    MoveCard,
    Statement,
    Store,
    Tick,
    While,
)
from hoyle.wasm.optimise import clauses
from hoyle.wasm.optimise.simplify import Simplifier


def optimise(program: Program, events: bool) -> Program:
    """A program that plays the same games. Unless it is to keep its `events`, it emits none."""
    rewriter = _Rewriter(Simplifier(program), events)
    return evolve(
        program,
        blocks=tuple(map(rewriter.block, program.blocks)),
        decisions=tuple(map(rewriter.decision, program.decisions)),
        chances=tuple(
            evolve(chance, domain=rewriter.simplifier.domain(chance.domain, {}))
            for chance in program.chances
        ),
        scores=tuple(map(rewriter.value, program.scores)),
        temps=rewriter.simplifier.new_temp(),
    )


class _Rewriter:
    def __init__(self, simplifier: Simplifier, events: bool) -> None:
        self.simplifier = simplifier
        self._events = events

    def value(self, node: Expression) -> Expression:
        return self.simplifier.value(node, {})

    def decision(self, decision: Decision) -> Decision:
        options = (
            evolve(option, clauses=clauses.improved(self.simplifier, option.clauses))
            for option in decision.options
        )
        return evolve(decision, options=tuple(options))

    def block(self, block: Block) -> Block:
        way_out = block.exit
        if isinstance(way_out, Branch):
            way_out = evolve(way_out, test=self.value(way_out.test))
        elif isinstance(way_out, Ask):
            way_out = evolve(way_out, seat=self.value(way_out.seat))
        return Block(self._statements(block.statements), way_out, block.risky)

    def _statements(self, statements: Sequence[Statement]) -> tuple[Statement, ...]:
        kept = (each for each in statements if self._events or not isinstance(each, Emit))
        return tuple(map(self._statement, kept))

    def _statement(self, node: Statement) -> Statement:
        value = self.value
        match node:
            case Store(address, stored):
                return Store(value(address), value(stored))
            case MoveCard(card, source, target):
                return MoveCard(value(card), value(source), value(target))
            case MoveAll(source, target):
                return MoveAll(value(source), None if target is None else value(target))
            case If(test, then, otherwise):
                return If(value(test), self._statements(then), self._statements(otherwise))
            case While(test, body):
                return While(value(test), self._statements(body))
            case Tick() | Emit():
                return node
            case _:
                assert_never(node)
