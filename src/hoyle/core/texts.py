"""What a player reads, before it is in any language: English templates under stable keys."""

from attrs import field, frozen


@frozen
class Placeholder:
    """Where a value goes in a template. A translation may ask for an inflected `form` of it."""

    name: str
    form: str = ""


Template = tuple[str | Placeholder, ...]


@frozen(cache_hash=True)
class Text:
    """One entry of the catalogue. Those of the engine have keys that begin with `hoyle.`."""

    key: str
    template: Template
    count: str = ""
    """The placeholder whose number chooses among a translation's plural forms, if any does."""
    plural: Template | None = None
    """The English for any count but 1, if that differs."""
    note: str = field(default="", eq=False)
    """What a translator should know."""
    given: tuple[tuple[str, "Term"], ...] = ()
    """The placeholders whose values are known before play, as the settings are."""

    def sentence(self, **fills: "Fill") -> "Sentence":
        return Sentence(self, tuple(fills.items()))


@frozen
class Term:
    """A value that is known before play, such as an action's name, and its words."""

    value: str | int
    text: Text


Fill = int | Term | tuple[int | None, ...]
"""What goes in a placeholder: the value at an index, a term, or a row of values. In a row, `None`
stands for one that is not seen."""


@frozen
class Sentence:
    """A text, and for each placeholder where its value comes from."""

    text: Text
    fills: tuple[tuple[str, Fill], ...] = ()


def literal(key: str, english: str, note: str = "") -> Text:
    """A text with no placeholders."""
    return Text(key, (english,) if english else (), note=note)


NO_TEXT = literal("", "")
SILENCE = Sentence(NO_TEXT)
