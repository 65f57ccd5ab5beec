"""Generates code for the core's statements."""

from collections.abc import Sequence
from typing import assert_never

from hoyle.core.expressions import Const
from hoyle.core.statements import Emit, If, MoveAll, MoveCard, Statement, Store, Tick, While
from hoyle.wasm.expressions import Expressions
from hoyle.wasm.layout import Build
from hoyle.wasm.text import const, get, plus, put


class Statements:
    """Writes statements into one function. In a `trial` they are journaled, and emit nothing."""

    def __init__(self, code: Expressions, trial: bool) -> None:
        self._code = code
        self._trial = trial
        if trial and code.assembly.layout.risky_starts:
            # A trial is undone, so the slots that only it reads need neither memory nor a journal.
            code.promoted = {slot: code.function.local("i32") for slot in code.assembly.transient}

    def all(self, statements: Sequence[Statement]) -> str:
        return "\n".join(map(self._one, statements))

    def store(self, address: str, value: str) -> str:
        """Code that writes a slot, given the code for its place in memory."""
        if not self._trial:
            return f"(i32.store {address} {value})"
        return f"(call $try_store {address} {value})"

    def _one(self, node: Statement) -> str:
        code = self._code
        match node:
            case Store(Const(slot), value) if slot in code.promoted:
                return put(code.promoted[slot], code.value(value))
            case Store(address, value):
                return self.store(code.address(address), code.value(value))
            case MoveCard():
                return self._move_card(node)
            case MoveAll(source, target):
                goal = const(-1) if target is None else code.address(target)
                function = "$try_move_all" if self._trial else "$move_all"
                return f"(call {function} {code.address(source)} {goal})"
            case If(Const(value), then, otherwise):
                return self.all(then if value else otherwise)
            case If(test, then, otherwise):
                return code.choose(test, self.all(then), self.all(otherwise))
            case While(test, body):
                again = code.function.label()
                return f"(loop {again} {code.choose(test, f'{self.all(body)} (br {again})')})"
            case Tick(site, units):
                return code.spend(site, units)
            case Emit():
                return "" if self._trial else self._emit(node)
            case _:
                assert_never(node)

    def _move_card(self, node: MoveCard) -> str:
        code, scratch = self._code, self._code.function.scratch
        with scratch() as card, scratch() as source, scratch() as target:
            text = [
                put(card, code.address(node.card)),
                put(source, code.address(node.source)),
                put(target, code.address(node.target)),
            ]
            for zone, change in ((source, -1), (target, 1)):
                for slot in (get(zone), f"(i32.add {get(zone)} {get(card)})"):
                    text.append(self.store(slot, plus(f"(i32.load {slot})", change)))
            return " ".join(text)

    def _emit(self, node: Emit) -> str:
        code, build = self._code, self._code.assembly.build
        if build not in (Build.FULL, Build.COUNTING):
            return ""
        paid = code.spend(node.charge.site, node.charge.units) if node.charge else ""
        return paid + (self._record(node) if build is Build.FULL else self._count(node))

    def _record(self, node: Emit) -> str:
        code = self._code
        values = [const(node.event), *map(code.value, (node.audience, *node.values))]
        text = " ".join(f"(call $write {value})" for value in values)
        if node.listing is not None:
            text += code.each(node.listing, lambda item: f"(call $write {item})")
        return f"(call $open_record) {text} (call $close_record)"

    def _count(self, node: Emit) -> str:
        code, layout = self._code, self._code.assembly.layout

        def count_card(card: str) -> str:
            return f"(call $count {const(layout.card_counts)} {card})"

        text = f"(call $count {const(layout.event_counts)} {const(node.event)})"
        kind = code.assembly.program.events[node.event].kind
        if kind == "card":
            return text + count_card(code.value(node.values[2]))
        if kind == "cards" and node.listing is not None:
            return text + code.each(node.listing, count_card)
        return text
