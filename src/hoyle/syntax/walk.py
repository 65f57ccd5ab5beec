"""Walks, rewrites and compares any part of the tree."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from typing import Any, TypeVar

import attrs

from hoyle.source import Span
from hoyle.syntax.expressions import Name
from hoyle.syntax.rules import Row

T = TypeVar("T")

_LABELS = (Span, Name, Name | None, tuple[Name, ...], tuple[Row, ...])
"""The types of the fields that hold no expression and no step."""


def children(node: object) -> list[object]:
    """The nodes directly inside a node or a tuple, leaving out names that only label."""
    found: list[object] = []
    for value in node if isinstance(node, tuple) else [getattr(node, f) for f in _parts(node)]:
        if isinstance(value, tuple):
            found += children(value)
        elif hasattr(value, "span"):
            found.append(value)
    return found


def walk(node: object) -> Iterator[object]:
    """A node and all that is inside it, in the order of the text."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending.extend(reversed(children(node)))


def rewritten(node: T, change: Callable[[Any], object]) -> T:
    """A copy with `change` applied from the top down.

    `change` gives None to go on into a node, or else what takes its place. In a block, that may be
    a tuple of any number of steps.
    """
    result: Any
    if isinstance(node, tuple):
        parts = (rewritten(part, change) for part in node)
        result = tuple(p for part in parts for p in (part if isinstance(part, tuple) else (part,)))
    elif not hasattr(node, "span"):
        result = node
    elif (result := change(node)) is None:
        inner = {name: rewritten(getattr(node, name), change) for name in _parts(node)}
        result = attrs.evolve(node, **inner)  # type: ignore[misc]
    typed: T = result
    return typed


def wording(node: object) -> Hashable:
    """What a node says, apart from where it stands and from its sentence for the rule book."""
    if isinstance(node, tuple):
        return tuple(map(wording, node))
    if isinstance(node, Name):
        return node.text
    if not attrs.has(kind := type(node)):
        return node
    names = (field.name for field in attrs.fields(kind) if field.name not in ("span", "text"))
    return (kind, *(wording(getattr(node, name)) for name in names))


def _parts(node: object) -> tuple[str, ...]:
    kind: type = type(node)
    return _parts_of(kind)


@cache
def _parts_of(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in attrs.fields(kind) if field.type not in _LABELS)


_LEAVES = ("span", "site", "table", "lists")


def nodes(root: object) -> Iterator[object]:
    """The root and all that is under it, apart from spans and tables of numbers."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, tuple):
            waiting.extend(reversed(node))
        elif fields := getattr(node, "__attrs_attrs__", None):
            yield node
            waiting.extend(getattr(node, f.name) for f in reversed(fields) if f.name not in _LEAVES)


def mentions(root: object) -> set[str]:
    """Every name under the root, whatever it is used for."""
    return {node.text for node in nodes(root) if isinstance(node, Name)}
