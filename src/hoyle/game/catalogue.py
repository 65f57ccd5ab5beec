"""The bundled games and their variants, for a menu."""

from typing import Any

from hoyle.syntax.rules import Ruleset
from hoyle.variants import Overlay, assemble, bundled, bundled_variants
from hoyle.wording import Language, load_language, summary, title
from hoyle.wording.loader import Given


def catalogue(language: Given = "en") -> list[dict[str, Any]]:
    """Each bundled game's `name`, `title`, `text` and `variants`, ready for JSON."""
    # The files are only read, since checking them all takes long.
    games = []
    for name in bundled():
        ruleset = assemble(name).ruleset
        words = load_language(language, name, bundled_variants(name))
        variants = [
            described(overlay, words)
            for variant in bundled_variants(name)
            for overlay in assemble(name, [variant]).variants
            if overlay.name == variant
        ]
        games.append({**_heading(name, ruleset, words), "variants": variants})
    return games


def described(variant: Overlay, language: Language) -> dict[str, str]:
    return _heading(variant.name, variant, language)


def _heading(name: str, file: Ruleset | Overlay, language: Language) -> dict[str, str]:
    words = language(title(name, file.title)), language(summary(name, file.text))
    return {"name": name, "title": words[0], "text": words[1]}
