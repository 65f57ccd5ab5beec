"""Reads text that is only a part of a rule: an expression, or the facts of a `given`."""

from attrs import evolve

from hoyle.errors import Problem, RulesError
from hoyle.limits import Limits
from hoyle.source import Source, Span
from hoyle.syntax.building import Item, build
from hoyle.syntax.decoding import refuse_control_codes, tidy
from hoyle.syntax.examples import Given
from hoyle.syntax.expressions import Expression
from hoyle.syntax.layout import read_rule
from hoyle.syntax.lines import Line, rules_of, scan
from hoyle.syntax.parsing import measure
from hoyle.syntax.rules import Definition, Example


def parse_expression(source: Source, limits: Limits) -> Expression:
    """Anything that can follow `define name =`, on as many lines as it likes."""
    source, statements = _statements(source, limits, "write an expression, such as `count(seat)`")
    first, *others = (line for statement in statements for line in statement)
    lines = [
        evolve(first, opening="define value ="),
        *(_deeper(o, first.indent + 1) for o in others),
    ]
    try:
        (rule,) = _built(lines, source, limits)
    except RulesError as error:  # A hint may show a whole definition, which would mislead.
        hints = (evolve(p, hint="") if "`define" in p.hint else p for p in error.problems)
        raise RulesError(hints) from None
    assert isinstance(rule, Definition)
    return rule.value


def parse_given(source: Source, limits: Limits) -> list[Given]:
    """Facts, parted by commas or on lines of their own. A line may begin with `given`."""
    source, statements = _statements(source, limits, "write facts, such as `hand[red] = 4H 5S`")
    margin = statements[0][0].indent
    lines = [Line(1, "example position:", 0, 0)]
    for first, *rest in statements:
        goes_on = any(token.type == "COMMA" for token in scan(lines[-1])[-1:])
        opening = "" if goes_on or scan(first)[:1] == ["given"] else "given"
        depth = margin + 1 + goes_on
        lines.append(evolve(first, indent=depth, wide_indent=depth, opening=opening))
        lines += [_deeper(line, margin + 1) for line in rest]
    (rule,) = _built(lines, source, limits)
    assert isinstance(rule, Example)
    return [line for line in rule.lines if isinstance(line, Given)]


def _statements(source: Source, limits: Limits, hint: str) -> tuple[Source, list[list[Line]]]:
    measure(source, limits)
    refuse_control_codes(source := tidy(source))
    if not (statements := rules_of(source)):
        raise RulesError([Problem(Span(source, 1, 1, 1, 1), "there is nothing here", hint)])
    return source, statements


def _deeper(line: Line, by: int) -> Line:
    return evolve(line, indent=line.indent + by, wide_indent=line.wide_indent + by)


def _built(lines: list[Line], source: Source, limits: Limits) -> list[Item]:
    return build(read_rule(lines, source, limits), source, limits)
