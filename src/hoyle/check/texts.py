"""Gives each message in a rule file its key, which comes from the names of its rule and its step.

Any field of any node that holds a `Message` is found, and ends the key with the field's name:
`sail.fare.refusal`. A `say` has no name, so it is numbered within its rule: `reef.say.1`.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from attrs import fields

from hoyle.cache import Memo
from hoyle.core.texts import Placeholder, Template, Text
from hoyle.source import Source, Span
from hoyle.syntax.expressions import Message, Name
from hoyle.syntax.rules import Card, Example, Rule, Ruleset
from hoyle.syntax.steps import ChooseAction, ChooseValue, Say, Step
from hoyle.syntax.walk import walk


def message_texts(ruleset: Ruleset) -> dict[Span, Text]:
    """The text of each message, by the message's span."""
    found: dict[Span, Text] = {}
    used: Counter[str] = Counter()
    for rule in ruleset.rules:
        for key, message in () if isinstance(rule, Example) else _messages(rule):
            if message.span not in found:
                used[key] += 1
                number = f".{used[key]}" if used[key] > 1 or key.endswith(".say") else ""
                found[message.span] = Text(key + number, template_of(message))
    return found


def template_of(message: Message) -> Template:
    """A placeholder's name is its expression, as the author wrote it."""
    return tuple(p if isinstance(p, str) else Placeholder(_written(p.span)) for p in message.parts)


def rule_key(rule: Rule) -> str:
    """What the keys of a rule's texts begin with. A rule with no name goes by its kind."""
    name = getattr(rule, "name", None)
    plain = f"{name.text}" if isinstance(name, Name) else type(rule).__name__.lower()
    return f"card.{plain}" if isinstance(rule, Card) else plain


def _messages(rule: Rule) -> Iterator[tuple[str, Message]]:
    owner = top = rule_key(rule)
    for node in walk(rule):
        if isinstance(node, Step):
            owner = f"{top}.{_step_name(node)}"
        for field in _MESSAGE_FIELDS[type(node)]:
            if message := getattr(node, field):
                ending = ".text" if field == "message" else f".{field}"
                yield owner + ("" if isinstance(node, Say) else ending), message


def _step_name(step: Step) -> str:
    if isinstance(step, ChooseValue):
        return step.parameters[0].name.text
    if isinstance(name := getattr(step, "name", None), Name):
        return name.text
    return "choose" if isinstance(step, ChooseAction) else type(step).__name__.lower()


def _message_fields(kind: type[Any]) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind) if field.type in (Message, Message | None))


_MESSAGE_FIELDS = Memo(_message_fields)


def _written(span: Span) -> str:
    line = _lines(span.source)[span.line - 1]
    end = span.end_column - 1 if span.end_line == span.line else None
    return " ".join(line[span.column - 1 : end].split())


@lru_cache(maxsize=16)
def _lines(source: Source) -> list[str]:
    return source.text.split("\n")
