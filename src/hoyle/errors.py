"""Everything that Hoyle raises, and how a problem in a rule file is shown."""

import bisect
import difflib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from attrs import frozen

from hoyle.source import Span

_WIDEST_EXCERPT = 120
_LONGEST_ECHO = 60
_LONGEST_MISSPELT = 60
_MOST_COMPARED = 500
_LONG_WORD = re.compile(r"[^\s`]{200,}")


@frozen
class Problem:
    """One mistake in a rule file: its place, its cause, and if possible its mend."""

    span: Span
    message: str
    hint: str = ""
    related: tuple["Problem", ...] = ()
    """Other places that take part in the mistake."""

    @property
    def file(self) -> str:
        return self.span.source.name

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def __str__(self) -> str:
        message = _LONG_WORD.sub(lambda word: shortened(word[0]), self.message)
        heading = f"{self.file}:{self.line}:{self.column}: {message}"
        lines = [printable(line) for line in (heading, *self._excerpt())]
        return "\n".join([*lines, *map(str, self.related)])

    def _excerpt(self) -> tuple[str, str]:
        lines = self.span.source.text.split("\n")
        text = lines[self.line - 1].replace("\t", " ") if self.line <= len(lines) else ""
        end = self.span.end_column if self.span.end_line == self.line else len(text) + 1
        skipped = max(0, self.column - _WIDEST_EXCERPT + 20)
        text = text[skipped : skipped + _WIDEST_EXCERPT]
        indent = self.column - 1 - skipped
        carets = "^" * max(1, min(end - self.column, len(text) - indent))
        return (
            f"{self.line:>5} | {text}".rstrip(),
            f"      | {' ' * indent}{carets} {self.hint}".rstrip(),
        )


class HoyleError(Exception):
    """The base of every error that Hoyle raises."""


class UsageError(HoyleError):
    """A call asks for what the rules do not have: a game, a seat, a setting, so many players."""


class RulesError(HoyleError):
    """A rule file or a translation has mistakes. `problems` lists them all."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.problems))


class PlayFault(RulesError):
    """A rule went wrong during play, as by dividing by zero or looping for ever."""


class IllegalMove(HoyleError):
    """A move is refused. `rule` names the rule that forbids it, and `message` says why.

    `key` is the message's stable key, and `values` has what is set into it, ready for JSON.
    """

    def __init__(
        self,
        rule: str,
        message: str,
        where: str = "",
        key: str = "",
        values: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(rule, message, where)
        self.rule = rule
        self.message = message
        self.where = where
        self.key = key
        self.values = values or {}

    def __str__(self) -> str:
        return f"{self.message} ({', '.join(filter(None, (self.rule, self.where)))})"


class SaveError(HoyleError):
    """A saved game is cut short, altered, or from a later version of Hoyle."""


class OutOfMemory(HoyleError, MemoryError):
    """The system has refused memory."""

    def __str__(self) -> str:
        return "there is not enough memory for these rules or this game"


@contextmanager
def needing_memory() -> Iterator[None]:
    """Turns a `MemoryError` into a `HoyleError`."""
    try:
        yield
    except MemoryError:
        raise OutOfMemory from None


def printable(text: str) -> str:
    """Replace what a terminal would obey, or would show in another order, with a mark."""
    if text.isprintable():
        return text
    unsafe = ("Cc", "Cf", "Cs", "Zl", "Zp")
    return "".join("\ufffd" if unicodedata.category(c) in unsafe else c for c in text)


def echoed(value: object) -> str:
    """A caller's wrong value as an error shows it: as Python writes it, and cut short."""
    if isinstance(value, int) and value.bit_length() > 4 * _LONGEST_ECHO:
        return "a huge number"
    return shortened(repr(value))


def shortened(text: str) -> str:
    """Text from outside, short enough for a message."""
    return printable(text if len(text) <= _LONGEST_ECHO else f"{text[: _LONGEST_ECHO - 3]}...")


def did_you_mean(name: str, known: Iterable[str], most: int = _MOST_COMPARED) -> str:
    """A hint that offers the nearest known name, or nothing if none is near."""
    near = nearest(name, known, most)
    return f"did you mean `{near}`?" if near else ""


def nearest(name: str, known: Iterable[str], most: int = _MOST_COMPARED) -> str:
    """The known name that is most like a misspelt one, or nothing if none is near."""
    if len(name) > _LONGEST_MISSPELT:
        return ""
    by_folded = {other.casefold(): other for other in known if other != name}
    # Comparing is slow, so of very many names only the neighbours in the alphabet are tried.
    ordered = sorted(by_folded)
    centre = bisect.bisect(ordered, name.casefold())
    nearby = ordered[max(0, centre - most) : centre + most]
    near = difflib.get_close_matches(name.casefold(), nearby, n=1, cutoff=0.7)
    return by_folded[near[0]] if near else ""
