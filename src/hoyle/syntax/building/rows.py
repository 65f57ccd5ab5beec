"""Writes out a list of names, such as `A, 2..10, J`."""

import re
from collections.abc import Iterable, Iterator

from hoyle.errors import RulesError
from hoyle.source import Span
from hoyle.syntax.building.expressions import mistake
from hoyle.syntax.expressions import Binary, Expression, Name, Number

_NUMBERED = re.compile(r"(\D*)([0-9]{1,9})")


def written_out(members: Iterable[Expression], most: int, hint: str = "") -> tuple[Name, ...]:
    """A name for each member of a list, and for each one in a range."""
    names: list[Name] = []
    for member in members:
        for text in _texts(member):
            names.append(Name(text, member.span))
            if len(names) > most:
                raise too_many(member.span, most, hint)
    return tuple(names)


def too_many(span: Span, most: int, hint: str) -> RulesError:
    """The error for lists that name more things than the limit."""
    return mistake(span, f"this makes more than the limit of {most:,} things", hint)


def _texts(member: Expression) -> Iterator[str]:
    match member:
        case Name() | Number():
            return iter([_spelling(member)])
        case Binary("..", Name() | Number() as first, Name() | Number() as last):
            low, high = (_NUMBERED.fullmatch(_spelling(end)) for end in (first, last))
            if not low or not high or low[1] != high[1]:
                hint = "write out each name, or number them as in `2..10` or `w1..w9`"
                raise mistake(member.span, "only numbered names make a range", hint)
            if int(low[2]) > int(high[2]):
                hint = f"write `{high[0]}..{low[0]}`"
                raise mistake(member.span, "a range runs from the smaller to the larger", hint)
            stem, width = low[1], len(low[2])
            return (f"{stem}{n:0{width}}" for n in range(int(low[2]), int(high[2]) + 1))
    hint = "part the names with commas; a name with a dash or a space goes in single quotes"
    raise mistake(member.span, "this list takes only names, numbers and ranges", hint)


def _spelling(word: Name | Number) -> str:
    return word.text if isinstance(word, Name) else str(word.value)
