"""How texts are declared, and the keys of names."""

import re
from collections.abc import Iterator, Mapping

from hoyle.core.texts import Placeholder, Term, Text, literal
from hoyle.wording.templates import parse

ENGINE_ACTIONS = ("pass", "done", "deal", "roll")
NAME_KEYS = ("name.", "action.", "hoyle.name.", "hoyle.action.")
"""How the keys of names begin. The translation of a name may list its inflected forms."""
QUOTE = re.compile(r"\{\s*(\w+)\s*\}")
"""How a rule's sentence quotes a setting."""


class Catalogue:
    """The texts of one part of Hoyle, whose keys share a prefix.

    Examples:
        >>> from hoyle.wording import ENGLISH
        >>> cards = Catalogue("hoyle.demo").add("cards", "{count} card", plural="{count} cards")
        >>> ENGLISH.say(cards, count=2)
        Said(text='2 cards', key='hoyle.demo.cards', values={'count': 2})
    """

    def __init__(self, prefix: str, note: str = "") -> None:
        self._prefix, self._note = prefix, note
        self._texts: dict[str, Text] = {}

    def add(self, name: str, english: str, note: str = "", *, plural: str | None = None) -> Text:
        """Declares a text. If it has a `{count}`, that chooses among its plural forms."""
        key = f"{self._prefix}.{name}"
        assert key not in self._texts, key
        count = "count" if "{count}" in (plural or english) else ""
        many = None if plural is None else parse(plural)
        self._texts[key] = Text(key, parse(english), count, many, f"{self._note} {note}".strip())
        return self._texts[key]

    def __iter__(self) -> Iterator[Text]:
        return iter(self._texts.values())


def noun(name: str, english: str | None = None) -> Term:
    """The name of a thing, zone, variable, column or parameter. Its English has no underscores."""
    return Term(name, literal(f"name.{name}", english or name.replace("_", " ")))


def verb(action: str, english: str | None = None) -> Term:
    """The name of an action or a choice."""
    key = f"hoyle.action.{action}" if action in ENGINE_ACTIONS else f"action.{action}"
    return Term(action, literal(key, english or action.replace("_", " ")))


def description(rule: str, english: str, settings: Mapping[str, object] = {}) -> Text:
    """The sentence that stands under a rule. Braces round anything but a setting are only text.

    Examples:
        >>> from hoyle.wording import ENGLISH
        >>> ENGLISH(description("buy", "Pay {price} for a {card}.", {"price": 3}))
        'Pay 3 for a {card}.'
    """
    return _quoting(f"{rule}.text", english, settings, f"What the rule `{rule}` says.")


def _quoting(key: str, english: str, settings: Mapping[str, object], note: str) -> Text:
    parts: list[str | Placeholder] = []
    given: dict[str, Term] = {}
    read = 0
    for quote in QUOTE.finditer(english):
        if (name := quote[1]) in settings:
            parts += [english[read : quote.start()], Placeholder(name)]
            given[name], read = _term(settings[name]), quote.end()
    count = next((name for name in given if type(settings[name]) is int), "")
    template = tuple(filter(None, (*parts, english[read:])))
    return Text(key, template, count, note=note, given=tuple(given.items()))


def _term(value: object) -> Term:
    if type(value) is int:
        return Term(value, literal("", str(value)))
    if isinstance(value, str):
        return noun(value, value)
    word = str(value).lower()
    return Term(word, literal(f"hoyle.name.{word}", word))


def title(file: str, english: str) -> Text:
    """The title of a game or a variant, given the short name of its file."""
    return literal(f"file.{file}.title", english, "The title of a game or a variant.")


def summary(file: str, english: str, settings: Mapping[str, object]) -> Text:
    """The sentence that stands under that title. It may quote settings, as a rule's does."""
    return _quoting(f"file.{file}.text", english, settings, "What a game or a variant is about.")
