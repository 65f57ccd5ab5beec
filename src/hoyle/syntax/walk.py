"""Walks, rewrites and compares any part of the tree."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

import attrs

from hoyle.source import Span
from hoyle.syntax.expressions import Name
from hoyle.syntax.rules import Row

T = TypeVar("T")

_LEAVES = (Span, str, int, bool)
_LABELS = (Name, Name | None, tuple[Name, ...], tuple[Row, ...])
"""The types of the fields that declare or label something, and hold no expression and no step."""


def walk(root: object, labels: bool = False) -> Iterator[object]:
    """Every node of a tree or of a tuple of trees, in pre-order, which is that of the text.

    A `Name` is a use of a value, unless `labels` also asks for the names of rules, steps and so on.
    """
    fields = _FIELDS[labels]
    pending = [root]
    while pending:
        node = pending.pop()
        if type(node) is tuple:
            pending += node[::-1]
        elif (names := fields[type(node)]) is not None:
            yield node
            for name in names:
                pending.append(getattr(node, name))


def nodes(root: object) -> Iterator[object]:
    """`walk`, with the labels."""
    return walk(root, labels=True)


def mentions(root: object) -> set[str]:
    """Every name under the root, whatever it is used for."""
    return {node.text for node in nodes(root) if type(node) is Name}


def children(node: object) -> list[object]:
    """The nodes directly inside a node or a tuple, without the labels."""
    found: list[object] = []
    for value in node if isinstance(node, tuple) else [getattr(node, f) for f in _parts(node)]:
        if isinstance(value, tuple):
            found += children(value)
        elif hasattr(value, "span"):
            found.append(value)
    return found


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


class _Fields(dict[type, tuple[str, ...] | None]):
    """For each class, the fields that can hold nodes, last first; or None if it is not a node."""

    def __init__(self, skipped: tuple[object, ...]) -> None:
        self._skipped = skipped

    def __missing__(self, kind: type) -> tuple[str, ...] | None:
        found = None
        if attrs.has(kind):
            found = tuple(f.name for f in attrs.fields(kind)[::-1] if f.type not in self._skipped)
        self[kind] = found
        return found


_FIELDS = {True: _Fields(_LEAVES), False: _Fields(_LEAVES + _LABELS)}


def _parts(node: object) -> tuple[str, ...]:
    return (_FIELDS[False][type(node)] or ())[::-1]
