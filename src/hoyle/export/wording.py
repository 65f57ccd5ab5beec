"""A language's texts as JSON, in the shapes that `wrapper/wording.js` fills in."""

from typing import Any

from hoyle.core.texts import Sentence, Term, Text
from hoyle.wording import Language, Phrase, texts


def words_json(language: Language, value: Phrase | Term) -> list[Any]:
    """A value, its words, and those of its inflected forms that differ, if any do."""
    phrase = language.phrase(value)
    plain = phrase.words("")
    forms = {form: words for form in language.forms if (words := phrase.words(form)) != plain}
    return [phrase.value, plain, *([forms] if forms else [])]


def sentence_json(language: Language, sentence: Sentence) -> dict[str, Any]:
    fills = [
        [name, {"term": words_json(language, fill)} if isinstance(fill, Term) else fill]
        for name, fill in sentence.fills
    ]
    return {**_text(language, sentence.text), "fills": fills}


def texts_json(language: Language) -> dict[str, Any]:
    """The engine's texts by key, and the words for an empty list."""
    own = {text.key: _text(language, text) for text in texts.TEXTS}
    return {**own, "nothing": words_json(language, language.listed([]))}


def _text(language: Language, text: Text) -> dict[str, Any]:
    translation = language.translation(text)
    templates = [
        [part if isinstance(part, str) else [part.name, part.form] for part in template]
        for template in translation.templates
    ]
    counted = {"count": text.count, "plurals": "".join(map(str, translation.plurals))}
    return {"key": text.key, "templates": templates, **(counted if templates[1:] else {})}
