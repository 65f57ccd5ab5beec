"""The rule book as a tree, independent of the output format."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from hoyle.wording import Language


@frozen
class Term:
    """Words that name another rule, which the book explains under `anchor`."""

    words: str
    anchor: str


Phrase = tuple[str | Term, ...]


@frozen
class Item:
    """One point of a list, with any points under it."""

    phrase: Phrase
    items: tuple["Item", ...] = ()
    mark: str = ""
    """What a variant did to it, such as `changed by Teams`."""
    label: str = ""


@frozen
class Paragraph:
    text: str


@frozen
class Points:
    items: tuple[Item, ...]
    numbered: bool = False
    aside: bool = False
    """Whether it is small print."""


@frozen
class Code:
    """Lines of a rule file."""

    text: str


@frozen
class Table:
    """Rows of cells under headings, with a mark or "" for each row."""

    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    marks: tuple[str, ...]


@frozen
class Drawing:
    """The board as a game begins."""

    components: Mapping[str, Any]
    view: Mapping[str, Any]
    language: Language
    title: str


@frozen
class Section:
    title: str
    blocks: tuple["Block", ...]
    anchor: str = ""
    mark: str = ""


Block = Paragraph | Points | Code | Table | Drawing | Section
