"""Conflict detection: whether the changes of two unrelated variants commute."""

from collections.abc import Hashable
from enum import Enum, auto

from attrs import frozen

from hoyle.errors import Problem
from hoyle.source import Span

Part = tuple[str, ...]
"""A part of the rules, from the outside in: a rule's kind and name, then a step, row or cell."""

START, END, BEFORE, AFTER, CONDITIONS = "<start>", "<end>", "<before>", "<after>", "<conditions>"
"""The gaps where steps are put in. The first two, and the last, are parts of a rule."""


class Effect(Enum):
    """What a change does to a part."""

    OVERWRITES = auto()
    """Adds, replaces or removes it, with all that is inside."""
    REFILLS = auto()
    """Replaces a step but keeps its name, and so the gaps before and after it."""
    WRAPS = auto()
    """Replaces it with something that uses `original`."""
    INSERTS = auto()
    """Puts steps into a gap."""
    JOINS = auto()
    """Adds what can come in any order, such as conditions or extra turns."""


@frozen
class Cases:
    """A wrapper that treats some values of one subject specially, and leaves the rest alone."""

    subject: Hashable
    values: frozenset[Hashable]


@frozen
class Touch:
    """One variant's change to one part."""

    part: Part
    effect: Effect
    span: Span
    what: str
    """The part in words, as in "the action `advance`"."""
    form: Hashable = None
    """For a wrapper, its operator or its `Cases`. For any other change, its wording."""


def agree(one: Touch, other: Touch) -> bool:
    """Whether both make the very same change, which then needs making only once."""
    same = (one.part, one.effect, one.form) == (other.part, other.effect, other.form)
    return same and one.form is not None and one.effect in (Effect.OVERWRITES, Effect.REFILLS)


def clash(one: Touch, other: Touch) -> bool:
    """Whether the order of two changes could matter."""
    outer, inner = sorted((one, other), key=lambda touch: len(touch.part))
    if inner.part[: len(outer.part)] != outer.part or agree(one, other):
        return False
    if inner.part != outer.part:
        if outer.effect is Effect.WRAPS:
            return inner.part[len(outer.part)] in (START, END)
        return outer.effect is Effect.OVERWRITES
    if one.effect is other.effect is Effect.WRAPS:
        return not _wrappers_commute(one.form, other.form)
    return not (one.effect is other.effect is Effect.JOINS)


def conflict(touch: Touch, variant: str, earlier: Touch, other: str) -> Problem:
    """The problem that names both places."""
    what = max(touch, earlier, key=lambda each: -len(each.part)).what
    message = f"`{variant}` and `{other}` conflict: both change {what}, and the order would matter"
    hint = f"to apply this one last, end its `variant` line with `after {other}`"
    other_way = f"or end this one's with `after {variant}`"
    related = Problem(earlier.span, f"this is the change that `{other}` makes", other_way)
    return Problem(touch.span, message, hint, (related,))


def _wrappers_commute(one: Hashable, other: Hashable) -> bool:
    if isinstance(one, Cases) and isinstance(other, Cases):
        return one.subject == other.subject and one.values.isdisjoint(other.values)
    return one is not None and one == other
