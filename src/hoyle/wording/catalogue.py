"""How texts are declared, and the keys of names."""

from collections.abc import Iterator

from hoyle.core.texts import Term, Text, literal
from hoyle.wording.templates import parse

ENGINE_ACTIONS = ("pass", "done", "deal", "roll")
NAME_KEYS = ("name.", "action.", "hoyle.name.", "hoyle.action.")
"""How the keys of names begin. The translation of a name may list its inflected forms."""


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


def description(rule: str, english: str) -> Text:
    """The sentence that stands under a rule."""
    return literal(f"{rule}.text", english, f"What the rule `{rule}` says.")


def title(file: str, english: str) -> Text:
    """The title of a game or a variant, given the short name of its file."""
    return literal(f"file.{file}.title", english, "The title of a game or a variant.")


def summary(file: str, english: str) -> Text:
    """The sentence that stands under that title."""
    return literal(f"file.{file}.text", english, "What a game or a variant is about.")
