"""Error recovery: parses a file that is being typed, leaving out the lines that do not parse."""

import re
from functools import lru_cache
from itertools import dropwhile

from attrs import evolve
from lark import Token

from hoyle.errors import RulesError
from hoyle.limits import Limits
from hoyle.source import Source
from hoyle.syntax.building import Item, build
from hoyle.syntax.layout import read_rule
from hoyle.syntax.lines import Line, rules_of

_LIMITS = Limits()
_MOST_MENDS = 10
_UNFINISHED = re.compile(r"\s+let +\w+")


@lru_cache(maxsize=64)
def rule_lines(source: Source) -> list[list[Line]]:
    """The lines of each rule, or none if the file is too long to be rules."""
    return rules_of(source) if len(source.text) <= _LIMITS.file_size else []


@lru_cache(maxsize=64)
def recover(source: Source) -> tuple[list[Item], Source]:
    """The heading, rules and changes that parse, and a text that holds only those."""
    read = [recover_rule(lines, source) for lines in rule_lines(source)]
    text = "\n".join(line.text for _, lines in read for line in lines)
    return [item for items, _ in read for item in items], Source(source.name, text)


def name_in(token: Token) -> str:
    """A name without the quotes that it may be written in."""
    return token.strip("'")


def recover_rule(lines: list[Line], source: Source) -> tuple[list[Item], list[Line]]:
    """What can be read of one rule, and the lines that it was read from."""
    for _ in range(_MOST_MENDS):
        if not lines:
            break
        try:
            tree = read_rule(lines, source, _LIMITS)
            return build(tree, source, _LIMITS), lines
        except RulesError as error:
            lines = _mended(lines, error.problems[0].line)
    return [], []


def _mended(lines: list[Line], number: int) -> list[Line]:
    """Without the faulty line. Its block is kept if it can be, and an empty one is given a step."""
    *before, faulty = [line for line in lines if line.number <= number] or lines[:1]
    later = lines[len(before) + 1 :]
    after = list(dropwhile(lambda line: line.indent > faulty.indent, later))
    if faulty.text.endswith(":") and after == later:
        filler = "at end: stop" if faulty.text.split()[0] == "in" else "stop"
        return [*before, evolve(faulty, text=f"{faulty.text} {filler}"), *after]
    stand_in = f"{faulty.text[: faulty.start]}repeat:"
    if unfinished := _UNFINISHED.match(faulty.text):
        stand_in = f"{unfinished[0]} = none"
    if before and faulty.text != stand_in and (unfinished or after != later):
        return [*before, evolve(faulty, text=stand_in), *(after if unfinished else later)]
    return before and [*before, *after]
