"""Traversal and rewriting of the core.

A node's children are found from the types of its fields, so a new operation needs no code here.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, TypeVar, assert_never, get_args, get_type_hints

from attrs import evolve, fields

from hoyle.core.captions import Caption, Figure, Question
from hoyle.core.decisions import Chance, Clause, Decision, Option
from hoyle.core.expressions import Domain, Each, Expression, Trial
from hoyle.core.program import Invariant, Program
from hoyle.core.statements import (
    Ask,
    AwaitChance,
    Block,
    Branch,
    Call,
    Exit,
    Halt,
    Jump,
    Refuse,
    Return,
    Statement,
)
from hoyle.core.visibility import Refusal

Node = (
    (Expression | Domain | Each)
    | (Statement | Exit | Block)
    | (Clause | Option | Decision | Chance | Refusal)
    | (Caption | Question | Figure)
    | (Invariant | Program)
)
"""Any part of the core that is code or holds code."""

N = TypeVar("N", bound=Node)

_KINDS = frozenset(get_args(Node))


def children(node: Node) -> list[Node]:
    """The nodes directly inside a node, in the order of its fields."""
    found: list[Node] = []
    for name in _code_fields(type(node)):  # type: ignore[arg-type]
        _collect(getattr(node, name), found)
    return found


def nodes(*roots: Node) -> Iterator[Node]:
    """The roots and all that is inside them, in preorder."""
    pending: list[Any] = [roots]
    while pending:
        if (kind := type(part := pending.pop())) is tuple:
            pending += part[::-1]
        elif kind in _KINDS:
            yield part
            for name in _code_fields(kind)[::-1]:  # type: ignore[arg-type]
                pending.append(getattr(part, name))


def map_children(node: N, change: Callable[[Any], Node]) -> N:
    """The node with `change` applied to each child. If none changes, it is the same object."""
    changes = {}
    for name in _code_fields(type(node)):  # type: ignore[arg-type]
        old = getattr(node, name)
        new = change(old) if type(old) in _KINDS else _mapped(old, change)
        if new is not old:
            changes[name] = new
    return evolve(node, **changes) if changes else node  # type: ignore[arg-type]


def successors(program: Program, way_out: Exit) -> tuple[int, ...]:
    """The blocks that can run next after an exit, at once or when a seat or chance has answered."""
    match way_out:
        case Jump(block):
            return (block,)
        case Branch(_, then, otherwise):
            return then, otherwise
        case Call(block):
            return (block,)
        case Return(_, sites):
            return sites
        case Ask(_, decision, after):
            answers = tuple(option.block for option in program.decisions[decision].options)
            return answers if after is None else (*answers, after)
        case AwaitChance(chance):
            return (program.chances[chance].block,)
        case Refuse() | Halt():
            return ()
        case _:
            assert_never(way_out)


def tried_by(program: Program, trial: Trial) -> list[Node]:
    """The blocks and decisions that a trial can run."""
    blocks = [program.blocks[n] for n in risky_from(program, [program.probes[trial.probe].block])]
    asked = (block.exit.decision for block in blocks if isinstance(block.exit, Ask))
    return [*blocks, *(program.decisions[index] for index in asked)]


def risky_from(program: Program, starts: Iterable[int | None]) -> set[int]:
    """The blocks that looking ahead can run, from some first ones."""
    found: set[int] = set()
    pending = [start for start in starts if start is not None]
    while pending:
        if (index := pending.pop()) not in found and program.blocks[index].risky:
            found.add(index)
            pending += successors(program, program.blocks[index].exit)
    return found


@cache
def _code_fields(kind: type) -> tuple[str, ...]:
    hints = get_type_hints(kind)
    return tuple(field.name for field in fields(kind) if _holds_code(hints[field.name]))


def _holds_code(hint: object) -> bool:
    return hint in _KINDS or any(map(_holds_code, get_args(hint)))


def _collect(value: Any, found: list[Node]) -> None:
    if type(value) in _KINDS:
        found.append(value)
    elif type(value) is tuple:
        for part in value:
            _collect(part, found)


def _mapped(value: Any, change: Callable[[Any], Node]) -> object:
    if type(value) in _KINDS:
        return change(value)
    if type(value) is not tuple:
        return value
    parts = tuple([_mapped(part, change) for part in value])
    return value if all(new is old for new, old in zip(parts, value, strict=True)) else parts
