"""Gathers the texts of some rules, for a translator."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve, fields, has

from hoyle.check.texts import message_texts, rule_key
from hoyle.core.program import Program
from hoyle.core.texts import Text
from hoyle.core.things import NameParts
from hoyle.game.rules import Rules
from hoyle.source import Source, Span
from hoyle.syntax.rules import Card, Example, Shape, Table, Trigger
from hoyle.variants.loader import file_name
from hoyle.wording import description, noun, summary, title, verb
from hoyle.wording.catalogue import NAME_KEYS


def texts_of(rules: Rules, counts: Sequence[int] = ()) -> list[Text]:
    """The names and then the sentences of the rules, for some numbers of players or else all."""
    assembly, ruleset = rules.assembly, rules.assembly.ruleset
    lowered = [text for n in counts or rules.players for text in _within(rules.program(n))]
    names = [text for text in lowered if text.key.startswith(NAME_KEYS)]
    names += [noun(name).text for name in (*rules.seats, *rules.settings)]
    counted = {text.key: text.count for text in lowered if text.count}
    files = [(v.name, v.title, v.text) for v in assembly.variants]
    sentences = []
    for name, heading, about in [(assembly.name, ruleset.title, ruleset.text), *files]:
        sentences += [title(name, heading), summary(name, about, rules.settings)]
    for rule in ruleset.rules:
        if not isinstance(rule, Card | Example):
            sentences.append(description(rule_key(rule), getattr(rule, "text", ""), rules.settings))
        if isinstance(rule, Table | Shape | Trigger):
            # The rule book has headings of these.
            names += [noun(name.text).text for name in (rule.name, *getattr(rule, "columns", ()))]
    for span, text in message_texts(ruleset).items():
        note = f"In {file_name(span.source)}: {_line(span)}".rstrip(": ")
        sentences.append(evolve(text, count=counted.get(text.key, ""), note=note))
    by_key = {text.key: text for text in names if not text.key.startswith("hoyle.")}
    named = [_spaced(by_key[key]) for key in sorted(by_key)]
    return [text for text in (*named, *sentences) if text.template]


def _within(program: Program) -> Iterator[Text]:
    """Every text that is anywhere in a program, and one for each word of each name."""
    words = [column for thing in program.things for column in thing.columns]
    words += program.card_tables
    for thing in program.things[1:]:
        words += () if thing.route else thing.parts.flattened()
    for decision in program.decisions:
        for option in decision.options:
            yield verb(option.action).text
            words += [pick.name for pick in option.picks]
    pending: list[object] = [getattr(program, f.name) for f in fields(Program)]
    seen = set()
    while pending:
        node = pending.pop()
        if isinstance(node, Text):
            yield node
        elif isinstance(node, NameParts):
            words += node.flattened()
        elif id(node) not in seen and not isinstance(node, Span | Source):
            seen.add(id(node))
            pending += _parts(node) if not getattr(node, "route", None) else ()
    yield from (noun(word).text for word in words if not word.lstrip("-").isdecimal())


def _parts(node: object) -> Iterable[object]:
    if isinstance(node, tuple):
        return [part for part in node if not isinstance(part, int | str)]
    return [getattr(node, f.name) for f in fields(kind)] if has(kind := type(node)) else ()


def _spaced(name: Text) -> Text:
    kind, _, word = name.key.partition(".")
    note = "An action or a choice." if kind == "action" else "A name."
    return evolve(name, template=noun(word).text.template, note=note)


def _line(span: Span) -> str:
    """What leads up to a message on its line."""
    start = span.source.text.split("\n")[span.line - 1][: span.column - 1].strip()
    return start and f'{start} "..."'
