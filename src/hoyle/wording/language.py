"""A language: the translations that it has, and how a text is filled in."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from attrs import frozen

from hoyle.core.texts import Placeholder, Sentence, Template, Term, Text
from hoyle.errors import IllegalMove
from hoyle.wording import texts
from hoyle.wording.catalogue import NAME_KEYS
from hoyle.wording.templates import placeholders, source

PLURAL_COUNTS = 200
"""A table of plural forms has an entry for each count below this. Its last hundred repeat."""
ENGLISH_PLURALS = tuple(int(count != 1) for count in range(PLURAL_COUNTS))


class Phrase(NamedTuple):
    """A value as JSON has it, and its words in any inflected form. The plain form is ""."""

    value: Any
    words: Callable[[str], str]


class Said(NamedTuple):
    """A text that is filled in, with its key and the value of each placeholder."""

    text: str
    key: str
    values: dict[str, Any]

    def refusing(self, rule: str, where: str = "") -> IllegalMove:
        """The refusal that has this for its message."""
        return IllegalMove(rule, self.text, where, self.key, self.values)


Value = Phrase | Term | str | int
"""What can fill a placeholder. A string is never translated."""


@frozen
class Translation:
    """A text in one language."""

    templates: tuple[Template, ...]
    """One for each plural form, or only one."""
    plurals: tuple[int, ...] = ENGLISH_PLURALS
    """For each count, the index of its template."""
    forms: tuple[tuple[str, Template], ...] = ()
    """The inflected forms of a name."""

    @cached_property
    def placeholders(self) -> frozenset[Placeholder]:
        templates = (*self.templates, *(template for _, template in self.forms))
        return frozenset(p for each in templates for p in each if isinstance(p, Placeholder))

    @property
    def forms_asked(self) -> set[str]:
        return {placeholder.form for placeholder in self.placeholders} - {""}

    def template(self, count: object, form: str) -> Template:
        if len(self.templates) == 1 or not isinstance(count, int):
            return dict(self.forms).get(form, self.templates[0]) if form else self.templates[0]
        count = abs(count)
        return self.templates[self.plurals[min(count, 100 + count % 100)]]


def lookups(key: str, english: str) -> tuple[tuple[str, str], ...]:
    """Where a text's translation is looked for, in order.

    It must be of the same English, so a rule that is reworded is never told in its old words. It
    may be under another key of the same rule, since a variant can renumber a rule's messages.
    """
    if key.startswith(NAME_KEYS):
        return ((key, ""),)
    return (key, english), (key.partition(".")[0], english)


@frozen(eq=False)
class Language:
    """Translations, and English for each text that has none."""

    code: str
    translations: Mapping[tuple[str, str], Translation]
    """Each under all of its `lookups`."""

    @cached_property
    def forms(self) -> list[str]:
        """The inflected forms that its translations ask for."""
        return sorted({form for each in self.translations.values() for form in each.forms_asked})

    def translation(self, text: Text) -> Translation:
        for lookup in lookups(text.key, source(text.template)) if self.translations else ():
            known = placeholders((*text.template, *(text.plural or ())))
            found = self.translations.get(lookup)
            if found and all(each.name in known for each in found.placeholders):
                return found
        return Translation((text.template, text.plural) if text.plural else (text.template,))

    def say(self, text: Text, /, **values: Value) -> Said:
        """A text with its placeholders filled in, with its key and its values."""
        phrases = {name: self.phrase(value) for name, value in values.items()}
        plain = {name: phrase.value for name, phrase in phrases.items()}
        return Said(self.inflected(text, "", phrases), text.key, plain)

    def __call__(self, text: Text, /, **values: Value) -> str:
        """Only the words of `say`."""
        return self.say(text, **values).text

    def tell(self, sentence: Sentence, values: Sequence[Phrase | None] = ()) -> Said:
        """A sentence of the core. Only the values that it names are read."""
        named: dict[str, Value] = {}
        for name, fill in sentence.fills:
            if isinstance(fill, tuple):
                named[name] = _row([None if n is None else values[n] for n in fill])
            elif (value := values[fill] if isinstance(fill, int) else fill) is not None:
                named[name] = value
        return self.say(sentence.text, **named)

    def phrase(self, value: Value) -> Phrase:
        if isinstance(value, Phrase):
            return value
        if isinstance(value, Term):
            return Phrase(value.value, lambda form: self.inflected(value.text, form))
        return Phrase(value, lambda _: str(value))

    def listed(
        self, items: Sequence[Value], joiner: Text = texts.AND, most: int | None = None
    ) -> Phrase:
        """A list in a sentence, cut short after `most`. Each item takes the form asked for."""
        phrases = [self.phrase(item) for item in items[:most]]

        def words(form: str) -> str:
            each = [phrase.words(form) for phrase in phrases]
            if left_out := len(items) - len(each):
                each.append(self(texts.MORE, count=left_out))
            if len(each) < 2:
                return each[0] if each else self.inflected(texts.NOTHING, form)
            return self(joiner, others=", ".join(each[:-1]), last=each[-1])

        return Phrase([phrase.value for phrase in phrases], words)

    def inflected(self, text: Text, form: str, values: Mapping[str, Phrase] = {}) -> str:
        """A text in one of its forms, which its `{name}` takes too unless that asks for another."""
        if text.given:
            values = {**{name: self.phrase(term) for name, term in text.given}, **values}
        count = values[text.count].value if text.count in values else None
        written = ""
        for part in self.translation(text).template(count, form):
            if not isinstance(part, Placeholder):
                written += part
            elif words := values[part.name].words(part.form or form * (part.name == "name")):
                written += words
            else:
                written = written.removesuffix(" ")
        return written


def _row(phrases: Sequence[Phrase | None]) -> Phrase:
    return Phrase(
        [phrase.value for phrase in phrases if phrase],
        lambda form: " ".join([phrase.words(form) if phrase else "?" for phrase in phrases]),
    )


ENGLISH = Language("en", {})
