"""`sets` and `runs`: groups of things that are worked out before play, each a thing of its own."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from hoyle.check.environment import Environment
from hoyle.check.expressions.collections import fixed_things
from hoyle.check.report import Mistake
from hoyle.check.values import Collection, Things
from hoyle.source import Span

Group = tuple[int, ...]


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
