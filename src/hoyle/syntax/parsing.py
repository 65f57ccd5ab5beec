"""Reads a whole file: each rule by itself, and then the rules under their heading."""

import re
from itertools import islice

from attrs import evolve

from hoyle.errors import Problem, RulesError
from hoyle.limits import Limits
from hoyle.source import Source, Span
from hoyle.syntax import changes
from hoyle.syntax.building import Item, Language, build
from hoyle.syntax.building.rows import too_many
from hoyle.syntax.changes import Add, Change, Variant
from hoyle.syntax.decoding import refuse_control_codes, span_at, tidy
from hoyle.syntax.grammar import grammar
from hoyle.syntax.layout import read_rule
from hoyle.syntax.lines import Line, rules_of, scan
from hoyle.syntax.rules import Rule, Ruleset, Table

LANGUAGE = 1
"""The latest version of the language."""

_MOST_PROBLEMS = 50
_WORD = re.compile(r"\w+|\S")
_HEADING = 'start the file with `game "Its name"`, or `variant "Its name" of some_game`'


def parse(source: Source, limits: Limits = Limits()) -> Ruleset | Variant:
    """The tree of a game or a variant. Its spans point into the text as `tidy` leaves it.

    Examples:
        >>> (zone,) = parse(Source("snap.rules", 'game "Snap"\\nzone deck: seen by nobody')).rules
        >>> zone.name.text, zone.seen_by, str(zone.span)
        ('deck', 'nobody', 'snap.rules:2')
    """
    measure(source, limits)
    source = tidy(source)
    refuse_control_codes(source)
    items: list[Item] = []
    problems: list[Problem] = []
    rows, block_is_due = 0, False
    for lines in rules_of(source):
        # The lines of a block that was not indented would each fail in turn.
        if block_is_due and not _opens_a_rule(lines[0]):
            continue
        block_is_due = len(lines) == 1 and lines[0].text.endswith(":")
        try:
            found = build(read_rule(lines, source, limits), source, limits)
        except RulesError as error:
            problems.extend(error.problems)
            if len(problems) >= _MOST_PROBLEMS:
                break
            continue
        _check_language(found)
        items.extend(found)
        if (rows := rows + sum(map(_rows_in, found))) > limits.things:
            raise too_many(lines[0].span(source), limits.things, limits.advice("things"))
    return _under_heading(items, problems, source)


def measure(source: Source, limits: Limits, words: int = 0) -> int:
    """Add this file's words to a running count. Its limit bounds the time to parse."""
    if len(source.text) > limits.file_size:
        raise too_large(source.name, limits)
    found = _WORD.finditer(source.text)
    words += sum(1 for _ in islice(found, max(0, limits.words - words)))
    if extra := next(found, None):
        message = f"here the rules pass the limit of {limits.words:,} words and signs"
        raise RulesError([Problem(span_at(source, extra.start()), message, limits.advice("words"))])
    return words


def too_large(name: str, limits: Limits) -> RulesError:
    """The error for a file that is longer than the limit."""
    message = f"this file is longer than the limit of {limits.file_size:,} characters"
    return RulesError(
        [Problem(Span(Source(name, ""), 1, 1, 1, 1), message, limits.advice("file_size"))]
    )


def _opens_a_rule(line: Line) -> bool:
    start = grammar().parser.parse_interactive("").parser_state.state_stack
    first, *rest = scan(line)
    if first == "add":
        return rest[:1] == ["to"]
    return grammar().after(start, first.type) is not None


def _rows_in(item: Item) -> int:
    match item:
        case (
            Table(rows=rows) | changes.AddRows(Table(rows=rows)) | changes.Replace(Table(rows=rows))
        ):
            return len(rows)
    return 0


def _check_language(items: list[Item]) -> None:
    """Stop at once at a later version, as the rest of the file may mean anything."""
    match items:
        case [Language(version=version, span=span)] if version != LANGUAGE:
            message = f"this file is in version {version} of the language"
            hint = f"this Hoyle reads version {LANGUAGE}"
            hint += ", so install a later one" if version > LANGUAGE else ""
            raise RulesError([Problem(span, message, hint)])


def _under_heading(items: list[Item], problems: list[Problem], source: Source) -> Ruleset | Variant:
    if items and isinstance(items[0], Language):
        items = items[1:]
    heading = items[0] if items and isinstance(items[0], Ruleset | Variant) else None
    if heading is None:
        span = items[0].span if items else Span(source, 1, 1, 1, 1)
        if not problems or (items and problems[0].line > span.line):
            problems.append(Problem(span, "this file does not say what game it is", _HEADING))
        raise RulesError(sorted(problems, key=lambda problem: problem.line))
    body: list[Rule | Change] = []
    for item in items[1:]:
        if isinstance(item, Language | Ruleset | Variant):
            problems.append(_misplaced(item, heading))
        elif isinstance(item, Change) and isinstance(heading, Ruleset):
            problems.append(_change_in_a_game(item))
        else:
            body.append(item)
    if problems:
        raise RulesError(sorted(problems, key=lambda problem: problem.line))
    if isinstance(heading, Variant):
        made = (item if isinstance(item, Change) else Add(item, item.span) for item in body)
        return evolve(heading, changes=tuple(made))
    return evolve(heading, rules=tuple(item for item in body if isinstance(item, Rule)))


def _misplaced(item: Language | Ruleset | Variant, heading: Ruleset | Variant) -> Problem:
    if isinstance(item, Language):
        return Problem(item.span, "`language` must be the file's first line", "move it to the top")
    message = f"this file already has a heading, on line {heading.span.line}"
    return Problem(item.span, message, "each game and each variant has a file of its own")


def _change_in_a_game(change: Change) -> Problem:
    hint = 'a file of changes starts with `variant "Its name" of some_game`'
    if isinstance(change, changes.Set):
        hint = f"to declare a setting, write `setting {change.name.text} = ...`"
    return Problem(change.span, "only a variant can change a rule, and this file is a game", hint)
