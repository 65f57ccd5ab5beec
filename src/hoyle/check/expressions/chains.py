"""Lowers a long chain of operators or of `else if` as a balanced tree, to keep the core shallow."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import TypeVar

from hoyle.analysis.folding import cond, nonzero, within
from hoyle.check.environment import Environment
from hoyle.check.expressions.operators import operate
from hoyle.check.values import Numbers, Scalar, Value, number
from hoyle.core.expressions import FALSE, Const, Expression
from hoyle.syntax import expressions as tree

T = TypeVar("T")
_Operand = tuple[str, tree.Expression, Value]
"""With the operator before it."""


def balanced(join: Callable[[T, T], T], parts: Sequence[T]) -> T:
    """Like `reduce`, for an associative `join`, but in a tree of the least depth."""
    if len(parts) == 1:
        return parts[0]
    middle = len(parts) // 2
    return join(balanced(join, parts[:middle]), balanced(join, parts[middle:]))


def operate_all(env: Environment, node: tree.Chain, values: Sequence[Value]) -> Value:
    def join(left: _Operand, right: _Operand) -> _Operand:
        step = tree.Binary(right[0], left[1], right[1], node.span)
        return left[0], step, operate(env, step, left[2], right[2])

    operands = list(zip(("", *node.operators), node.operands, values, strict=True))
    if node.operators[0] in ("and", "or"):
        return balanced(join, operands)[2]
    if all(isinstance(each, Scalar) and isinstance(each.type, Numbers) for each in values):
        zero = "+", node, number(0)
        terms = [join(zero, each) if each[0] == "-" else each for each in operands]
        return balanced(join, terms)[2]
    return reduce(join, operands)[2]  # With collections, `+` and `-` are not associative.


def first_to_hold(env: Environment, tests: Sequence[Expression]) -> Scalar:
    """The number of the first test that holds, from 1, or 0. No later test is evaluated."""
    numbers = Numbers(0, len(tests))

    def first(early: Expression, late: Expression) -> Expression:
        bindings, found = env.named(Scalar(early, numbers))
        return within(bindings, cond(nonzero(found.code), found.code, late))

    each = [cond(test, Const(n), FALSE) for n, test in enumerate(tests, 1)]
    return Scalar(balanced(first, each), numbers)
