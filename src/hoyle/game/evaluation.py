"""Works out an expression of the language in a game's position."""

from typing import Any

from hoyle.check.inquiries import Inquiries, Query, Term
from hoyle.core.engine import State
from hoyle.core.expressions import Each
from hoyle.core.visibility import Sort
from hoyle.interpreter import Interpreter
from hoyle.source import Source
from hoyle.syntax.fragments import parse_expression


class Evaluator:
    """One expression, ready to be worked out in any game of one seating."""

    def __init__(self, inquiries: Inquiries, text: str, me: str | None) -> None:
        node = parse_expression(Source("<expression>", text), inquiries.limits)
        self._program, self._query = inquiries.query(node, me)
        self._engine = Interpreter(self._program)

    def __call__(self, state: State) -> Any:
        size = len(self._program.initial)
        return self._value(self._query, (*state[:size], *self._program.initial[len(state) :]))

    def _value(self, query: Query, state: State) -> Any:
        if not isinstance(query, Term):
            return {index: self._value(part, state) for index, part in query.items()}
        if isinstance(query.code, Each):
            return [self._shown(query.sort, n) for n in self._engine.items(state, query.code)]
        return self._shown(query.sort, *self._engine.evaluate(state, [query.code]))

    def _shown(self, sort: Sort, number: int) -> Any:
        if sort is Sort.THING:
            return self._program.things[number].name if number else None
        return bool(number) if sort is Sort.FLAG else number
