"""The words for a program's things, zones and variables, in one language."""

from collections.abc import Collection, Mapping
from functools import partial

from hoyle.core.things import NameParts
from hoyle.wording import texts
from hoyle.wording.catalogue import noun
from hoyle.wording.language import Language, Phrase


class Naming:
    """Words a name from its parts. `people` has the names that stand in place of seats.

    A seat that is `shared` has the name of a place or a card too. Either may be meant, so that name
    stays, with the person's after it.
    """

    def __init__(
        self,
        language: Language,
        seats: tuple[str, ...],
        people: Mapping[str, str],
        shared: Collection[str] = (),
    ) -> None:
        self._language, self._seats, self._people, self._shared = language, seats, people, shared

    def owner_and_rest(self, parts: NameParts) -> tuple[str | None, tuple[NameParts | int, ...]]:
        """A name belongs to the seat that is its first index."""
        match parts.indexes:
            case (NameParts(first, ()), *rest) if first in self._seats:
                return first, tuple(rest)
        return None, parts.indexes

    def words(self, parts: NameParts, form: str = "") -> str:
        """`hand.red` is `red's hand`, and `cell.1.2` is `cell 1,2`. The base takes the form."""
        if not parts.indexes:
            return self._word(parts.base, form)
        language = self._language
        owner, indexes = self.owner_and_rest(parts)
        name = language.phrase(noun(parts.base))
        if owner:
            values = {"owner": Phrase(owner, partial(self._seat, owner)), "name": name}
            words = language.inflected(texts.OWNED, form, values)
        else:
            words = name.words(form)
        before = ""
        for index in NameParts("", indexes).flattened()[1:]:
            words += "," if before[-1:].isdecimal() and index[:1].isdecimal() else " "
            words += self._word(index, "")
            before = index
        return words

    def _word(self, name: str, form: str) -> str:
        if name in self._shared and (person := self._people.get(name)):
            return f"{self._noun(name, form)} ({person})"
        return self._seat(name, form)

    def _seat(self, name: str, form: str) -> str:
        language = self._language
        if person := self._people.get(name):
            return language.inflected(texts.PERSON, form, {"name": language.phrase(person)})
        return self._noun(name, form)

    def _noun(self, name: str, form: str) -> str:
        language = self._language
        return language.inflected(noun(name, name).text, form) if language.translations else name
