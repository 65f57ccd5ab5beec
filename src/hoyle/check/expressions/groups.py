"""`sets`, `runs` and `selections`: groups that are worked out before play, each a thing."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from attrs import evolve

from hoyle.analysis.folding import Bindings, binary, both, equal, table
from hoyle.check.environment import Environment
from hoyle.check.expressions.collections import count, filtered, fixed_things
from hoyle.check.report import Mistake
from hoyle.check.values import NONE, Collection, Flag, Scalar, Things, values_of
from hoyle.core.expressions import Expression, Op
from hoyle.core.things import NameParts
from hoyle.source import Span

Group = tuple[int, ...]

_MOST_FACES = 100


def sets(alike: Group, size: int) -> Iterator[Group]:
    return combinations(alike, size)


def runs(alike: Group, size: int) -> Iterator[Group]:
    return (alike[start : start + size] for start in range(len(alike) - size + 1))


def sharing(
    env: Environment, members: Sequence[int], kind: Sequence[int], span: Span
) -> list[Group]:
    """For each member of a kind, the things that have it in their column of that kind."""
    catalogue, found = env.catalogue, dict[str, dict[int, list[int]]]()
    of_the_kind = set(kind)
    for member in dict.fromkeys(members):
        for heading, cell in catalogue.columns[member].items():
            if isinstance(cell.type, Things) and cell.constant in of_the_kind:
                found.setdefault(heading, {}).setdefault(cell.constant, []).append(member)
    if not found:
        hint = "name a kind that they have in a column, such as `rank` or `suit`"
        raise Mistake(span, "none of these things has a column of this kind", hint)
    if len(found) > 1:
        one, other, *_ = found
        raise Mistake(span, f"both `{one}` and `{other}` are columns of this kind")
    (alike,) = found.values()
    return [tuple(alike[each]) for each in kind if each in alike]


def as_things(env: Environment, groups: Iterable[Group], span: Span) -> Collection:
    made = []
    for group in groups:
        env.reserve_table(len(group), span)
        made.append(env.catalogue.add_group(group, span))
    return fixed_things(made)


def selections(env: Environment, dice: Collection, span: Span) -> Collection:
    """Each way to take some of the members, where equal ones are alike: its sub-multisets.

    Each is a list that is named for its members, as `3+6+6`, and the empty one is `none`.
    """
    catalogue, faces = env.catalogue, values_of(dice.type)
    if dice.origin:
        raise Mistake(span, "these are cards", "write `choose NAME: 0..5 cards from ZONE`")
    if isinstance(dice.type, Flag) or len(faces) > _MOST_FACES:
        hint = "say what a die can show, as in `var die per 1..5: 1..6`"
        raise Mistake(span, f"`selections` needs up to {_MOST_FACES} numbers or things", hint)
    if isinstance(dice.type, Things):
        named = {face: face for face in faces if face != NONE}
    else:
        named = {face: catalogue.add(NameParts(str(face)), "selection", span) for face in faces}
    made: dict[int, Group] = {NONE: ()}
    # Without a list among them, a single number would be read as the thing of that name.
    for size in range(1, max(dice.most, 2) + 1):
        for group in combinations_with_replacement(named, size):
            env.reserve_table(size + len(named), span)
            members = tuple(named[face] for face in group)
            name = "+".join(catalogue.names[member] for member in members)
            made[index := catalogue.add(NameParts(name), "selection", span)] = group
            if size > 1:
                catalogue.lists[index] = members

    bindings: Bindings = ()
    showing: dict[int, Scalar] = {}
    for face in named:
        alike = filtered(env, dice, lambda die, face=face: equal(die.code, face))  # type: ignore[misc]
        needed, showing[face] = env.named(count(env, alike, span))
        bindings += needed

    def is_there(selection: Scalar) -> Expression:
        taken = ({index: group.count(face) for index, group in made.items()} for face in named)
        pairs = zip(taken, showing.values(), strict=True)
        return both(*(binary(Op.LE, table(selection.code, row), n.code) for row, n in pairs))

    return evolve(filtered(env, fixed_things(tuple(made)), is_there), bindings=bindings)
