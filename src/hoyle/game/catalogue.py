"""The bundled games and their variants, for a menu."""

from collections.abc import Mapping
from typing import Any

from hoyle.check import outline
from hoyle.check.seating import seats_of
from hoyle.limits import Limits
from hoyle.syntax.rules import Ruleset, Shape, Table, Zone
from hoyle.variants import Overlay, assemble, bundled, bundled_variants
from hoyle.wording import Language, load_language, summary, title
from hoyle.wording.catalogue import QUOTE
from hoyle.wording.loader import Given

_Settings = Mapping[str, object]


def catalogue(language: Given = "en") -> list[dict[str, Any]]:
    """Each bundled game's `name`, `title`, `text`, `variants` and `players`, ready for JSON.

    `holds` lists which of `"board"` and `"cards"` it has.
    """
    # The files are only read, since checking them all takes long.
    games = []
    for name in bundled():
        ruleset = assemble(name).ruleset
        words = load_language(language, name, bundled_variants(name))
        variants = [
            described(overlay, words, _settings_for(overlay.text, varied.ruleset))
            for variant in bundled_variants(name)
            for varied in [assemble(name, [variant])]
            for overlay in varied.variants
            if overlay.name == variant
        ]
        parts = {"players": [*seats_of(ruleset).players], "holds": _holds(ruleset)}
        heading = _heading(name, ruleset, words, _settings_for(ruleset.text, ruleset))
        games.append({**heading, "variants": variants, **parts})
    return games


def _settings_for(text: str, ruleset: Ruleset) -> _Settings:
    """The usual settings, which are worked out only for a sentence that may quote one."""
    if not QUOTE.search(text):
        return {}
    return {each.name: each.value for each in outline(ruleset, {}, Limits()).settings}


def _holds(ruleset: Ruleset) -> list[str]:
    roles = {rule.role for rule in ruleset.rules if isinstance(rule, Table)}
    kinds = set(map(type, ruleset.rules))
    held = {"board": "places" in roles or Shape in kinds, "cards": Zone in kinds}
    return [part for part in held if held[part]]


def described(variant: Overlay, language: Language, settings: _Settings) -> dict[str, str]:
    return _heading(variant.name, variant, language, settings)


def _heading(
    name: str, file: Ruleset | Overlay, language: Language, settings: _Settings
) -> dict[str, str]:
    words = language(title(name, file.title)), language(summary(name, file.text, settings))
    return {"name": name, "title": words[0], "text": words[1]}
