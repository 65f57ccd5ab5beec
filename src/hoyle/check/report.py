"""Collects a ruleset's problems, so that one run reports them all."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from hoyle.errors import Problem, RulesError
from hoyle.source import Span
from hoyle.syntax.expressions import Name
from hoyle.syntax.rules import Definition, Ruleset
from hoyle.syntax.walk import mentions

_MOST_PROBLEMS = 50


class Mistake(Exception):
    """Abandons the step or rule that is being checked. The checker goes on with the next."""

    def __init__(self, span: Span, message: str, hint: str = "", *related: Problem) -> None:
        super().__init__(message)
        self.problem = Problem(span, message, hint, related)


class AlreadyReported(Exception):
    """Abandons a step without a message: it depends on a mistake that is reported already."""


class LimitExceeded(Exception):
    """Abandons the whole check, because the ruleset is past a limit."""

    def __init__(self, span: Span, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.problem = Problem(span, message, hint)


class Report:
    """Problems and warnings. A rule is checked wherever it is used, but is reported only once."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._problems: dict[Span, tuple[Problem, Span | None]] = {}
        self._warnings: dict[Span, Problem] = {}

    @property
    def warnings(self) -> tuple[Problem, ...]:
        return tuple(sorted(self._warnings.values(), key=_place))

    def add(self, problem: Problem, trail: Sequence[Span] = ()) -> None:
        """Record a problem, and the uses of rules that led to it."""
        in_variants = (span for span in trail[::-1] if span.source != self._ruleset.span.source)
        self._problems.setdefault(problem.span, (problem, next(in_variants, None)))

    def warn(self, span: Span, message: str, hint: str = "", *related: Problem) -> None:
        self._warnings.setdefault(span, Problem(span, message, hint, related))

    @contextmanager
    def noting(self, trail: Sequence[Span] = ()) -> Iterator[None]:
        """Record a mistake made inside the block, and carry on after it."""
        try:
            yield
        except Mistake as mistake:
            if len(self._problems) >= _MOST_PROBLEMS:
                # Finding each one's mend goes through all the names.
                hint = "mend the others, and check again"
                raise LimitExceeded(mistake.problem.span, "there are more mistakes", hint) from None
            self.add(mistake.problem, trail)
        except AlreadyReported:
            pass

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Give the block an empty report of its own, which is dropped after it."""
        problems, warnings = self._problems, self._warnings
        self._problems, self._warnings = {}, {}
        try:
            yield
        finally:
            self._problems, self._warnings = problems, warnings

    @contextmanager
    def as_warnings(self) -> Iterator[None]:
        """Make each mistake inside the block a warning.

        What is checked there is out of its context, so its own warnings are dropped.
        """
        with self.apart():
            with suppress(LimitExceeded, RecursionError), self.noting():
                yield
            found = self._problems
        for span, (problem, _) in found.items():
            self._warnings.setdefault(span, problem)

    def raise_problems(self) -> None:
        if self._problems:
            found = sorted(self._problems.values(), key=lambda entry: _place(entry[0]))
            raise RulesError(sorted(blamed(self._ruleset, found), key=_place))


def _place(problem: Problem) -> tuple[str, int, int]:
    return problem.file, problem.line, problem.column


def listed(names: Sequence[object], word: str = "or", most: int = 12) -> str:
    """`a, b or c`, for a message."""
    shown = [str(name) for name in names[:most]]
    if len(names) > most:
        return f"{', '.join(shown)} {word} {len(names) - most} more"
    return f" {word} ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def counted(count: int, noun: str) -> str:
    """`no arguments`, `1 argument`, `2 arguments`."""
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


_MOST_SHOWN = 2


def blamed(ruleset: Ruleset, problems: Iterable[tuple[Problem, Span | None]]) -> list[Problem]:
    """Move each problem in the game's own file to the line of the variant that caused it.

    Each is given with the last line of a variant in its trail, if there is one.
    """
    result = []
    by_change: dict[Span, list[Problem]] = {}
    for problem, led_by in problems:
        cause = None
        if problem.span.source == ruleset.span.source:
            change = _change_behind(ruleset, problem.span)
            cause = led_by or (change.span if change else None)
        if cause:
            by_change.setdefault(cause, []).append(problem)
        else:
            result.append(problem)
    for cause, broken in by_change.items():
        message = f"this breaks a rule of {ruleset.title}: {broken[0].message}"
        more = len(broken) - _MOST_SHOWN
        hint = "mend this, or change what is shown below too" + f", and {more} more" * (more > 0)
        shown = (Problem(each.span, each.message) for each in broken[:_MOST_SHOWN])
        result.append(Problem(cause, message, hint, tuple(shown)))
    return result


def _change_behind(ruleset: Ruleset, span: Span) -> Name | None:
    """The nearest changed name: at the place itself, on its line, or in a definition used there."""
    changes = {name.text: name for name in ruleset.amended}
    if not changes:
        return None
    definitions = {r.name.text: r for r in ruleset.rules if isinstance(r, Definition)}
    line = span.source.text.split("\n")[span.line - 1]
    end = span.end_column if span.end_line == span.line else len(line) + 1
    for text in (line[span.column - 1 : end - 1], line):
        names = [quoted or word for quoted, word in re.findall(r"'([^']*)'|(\w+)", text)]
        seen = set(names)
        for name in names:
            if name in changes:
                return changes[name]
            further = sorted(mentions(definitions.get(name)) - seen)
            seen.update(further)
            names += further
    return None


def with_article(noun: str) -> str:
    """`a` or `an`, by the sound that the spelling suggests.

    Examples:
        >>> [with_article(noun) for noun in ("army", "unit", "urn", "pawn")]
        ['an army', 'a unit', 'an urn', 'a pawn']
    """
    is_vowel = noun[0] in "aeiou" and not noun.startswith(("uni", "use", "uti", "eu"))
    return f"{'an' if is_vowel else 'a'} {noun}"
