"""Tabulation: a definition that reads only its arguments becomes a table of them."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from math import prod

from attrs import evolve

from hoyle.analysis.folding import NotConstant, add, table
from hoyle.analysis.walk import nodes
from hoyle.check.environment import Environment
from hoyle.check.expressions import collections
from hoyle.check.values import Collection, Scalar, Value, holding, values_of
from hoyle.core.expressions import FALSE, Cond, Expression, Load

_MOST_VALUES = 300
_MOST_COMBINATIONS = 400


def tabulated(env: Environment, result: Value, keys: Sequence[Scalar]) -> Value:
    """The result as a table, if it depends on no state but the keys, and they have few values."""
    with suppress(NotConstant):
        if len(keys) == 1 and len(values_of(keys[0].type)) <= _MOST_VALUES:
            return _of_one(env, result, keys[0])
        if len(keys) > 1 and isinstance(result, Scalar) and result.origin is None:
            return _of_several(env, result, keys)
    return result


def combined_index(keys: Sequence[Scalar]) -> Expression:
    """Where the keys stand among all the combinations of their values."""
    index: Expression = FALSE
    stride = 1
    for key in reversed(keys):
        values = values_of(key.type)
        index = add(table(key.code, {v: n * stride for n, v in enumerate(values)}), index)
        stride *= len(values)
    return index


def _of_one(env: Environment, result: Value, key: Scalar) -> Value:
    keys = values_of(key.type)
    if isinstance(result, Scalar) and result.origin is None:
        entries = {k: env.evaluator.value(result.code, {key.code: k}) for k in keys}
        return Scalar(table(key.code, entries), holding(result.type, entries.values()))
    if isinstance(result, Collection) and result.fixed is None:
        each = collections.sequence(env, result)
        lists = {k: tuple(env.evaluator.items(each, {key.code: k})) for k in keys}
        return collections.by_key(key, lists, result.type)
    return result


def _of_several(env: Environment, result: Scalar, keys: Sequence[Scalar]) -> Scalar:
    """Only code that branches is slower than such a table."""
    codes, values = [key.code for key in keys], [values_of(key.type) for key in keys]
    if prod(map(len, values)) > _MOST_COMBINATIONS:
        return result
    if any(isinstance(node, Load) and node not in codes for node in nodes(result.code)):
        return result
    if not any(isinstance(node, Cond) for node in nodes(result.code)):
        return result
    cases = (dict(zip(codes, each, strict=True)) for each in product(*values))
    entries = [env.tabulator.value(result.code, known) for known in cases]
    return evolve(result, code=table(combined_index(keys), dict(enumerate(entries))))
