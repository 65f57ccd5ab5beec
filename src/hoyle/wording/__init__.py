"""The one place where a name, an event, a question or a refusal becomes words in some language.

A `Text` is an English template under a stable key. A `Language` has the translations of texts,
which come from gettext PO files, and fills them in. Each part of Hoyle that speaks to players
declares its own texts in a `Catalogue`.
"""

from hoyle.core.texts import Text
from hoyle.wording.catalogue import Catalogue, description, noun, summary, title, verb
from hoyle.wording.language import ENGLISH, Language, Phrase, Said
from hoyle.wording.loader import languages, load_language

__all__ = [
    "ENGLISH",
    "Catalogue",
    "Language",
    "Phrase",
    "Said",
    "Text",
    "description",
    "languages",
    "load_language",
    "noun",
    "summary",
    "title",
    "verb",
]
