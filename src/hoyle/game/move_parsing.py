"""Reads the text of a move as people type it: in any letter case, and with arguments left out."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from hoyle.core.visibility import Sort
from hoyle.game.names import Names
from hoyle.limits import LARGEST

Words = tuple[str, ...]
Slot = tuple[Sort, Sequence[int]]
"""An argument's sort, and all the values that it could ever have."""
Reading = tuple[int | None, ...]
"""A value for each argument, or `None` for one that is left out."""

_PUNCTUATION = str.maketrans(
    {"[": ".", "]": "", ",": " ", "\ufeff": "", "\u200b": ""}
    | dict.fromkeys("'\"\u2018\u2019\u201c\u201d", "")
    | dict.fromkeys("\u2010\u2011\u2013\u2212", "-")
)
_NUMBER = re.compile(r"[+-]?[0-9]{1,10}")
_MOST_ARGUMENTS = 100
"""A move with more must be typed exactly."""
_FLAGS = {"true": 1, "yes": 1, "false": 0, "no": 0}


def split(text: str) -> Words:
    """The words of a move or a name, without the punctuation and spacing that mean nothing."""
    spaced = " ".join(unicodedata.normalize("NFC", text).translate(_PUNCTUATION).split())
    return tuple(spaced.replace(" .", ".").replace(". ", ".").split())


def folded(words: Words) -> Words:
    return tuple(word.casefold() for word in words)


class Notation:
    """Finds the values that words stand for in one program."""

    def __init__(self, names: Names) -> None:
        self._names = names

    @cached_property
    def _things(self) -> dict[Words, list[int]]:
        things: dict[Words, list[int]] = {}
        for index, name in enumerate(self._names.things):
            things.setdefault(folded(split(name if index else "none")), []).append(index)
        return things

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._things))

    def read(self, words: Words, slots: Sequence[Slot]) -> Reading | None:
        """Gives each word to the first argument that it could ever fit, legal now or not.

        If that fails, words go to the arguments in order, so that a rule can refuse them.
        """
        if len(slots) > _MOST_ARGUMENTS:
            return None
        for strict in (True, False):
            if (reading := self._read(words, slots, strict)) is not None:
                return reading
        return None

    def unknown(self, words: Words) -> str | None:
        """The first word that is no part of any value."""
        known = {word for name in self._things for word in name} | set(_FLAGS)
        strange = (w for w in words if w.casefold() not in known and not _NUMBER.fullmatch(w))
        return next(strange, None)

    def _read(self, words: Words, slots: Sequence[Slot], strict: bool) -> Reading | None:
        @cache
        def rest(word: int, slot: int) -> Reading | None:
            if word == len(words):
                return (None,) * (len(slots) - slot)
            if slot == len(slots):
                return None
            sort, possible = slots[slot]
            for end in range(min(len(words), word + self._longest), word, -1):
                for value in self._values(words[word:end], sort):
                    fits = not strict or value in possible
                    if fits and (later := rest(end, slot + 1)) is not None:
                        return (value, *later)
            if strict and (later := rest(word, slot + 1)) is not None:
                return (None, *later)
            return None

        return rest(0, 0)

    def _values(self, words: Words, sort: Sort) -> Iterator[int]:
        if sort is Sort.THING:
            # Of two names that differ only in letter case, the one that was typed comes first.
            alike = self._things.get(folded(words), [])
            yield from sorted(alike, key=lambda thing: split(self._names.things[thing]) != words)
        elif len(words) > 1:
            return
        elif sort is Sort.FLAG and words[0].casefold() in _FLAGS:
            yield _FLAGS[words[0].casefold()]
        elif sort is Sort.NUMBER and _NUMBER.fullmatch(words[0]) and abs(int(words[0])) <= LARGEST:
            yield int(words[0])
