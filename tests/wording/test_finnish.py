"""Hoyle, both founding games and all their variants are whole in Finnish."""

import pytest

import hoyle
from hoyle.cli.texts import own_texts
from hoyle.game.texts import texts_of
from hoyle.wording import load_language
from hoyle.wording.language import lookups
from hoyle.wording.templates import source

RULESETS = [
    (game, variants)
    for game in ("keezen", "parkkipeli")
    for variants in ([], *([name] for name in hoyle.bundled_variants(game)))
]


def untranslated(texts, language):
    return {
        text.key: source(text.template)
        for text in texts
        if not language.translations.keys() & {*lookups(text.key, source(text.template))}
    }


def test_hoyles_own_texts():
    assert untranslated(own_texts(), load_language("fi")) == {}


@pytest.mark.parametrize(("game", "variants"), RULESETS, ids=str)
def test_a_bundled_files_texts(game, variants):
    rules = hoyle.load(game, variants, language="fi")
    assert untranslated(texts_of(rules, rules.players[:1]), rules.language) == {}
