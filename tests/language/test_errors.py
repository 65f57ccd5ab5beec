"""Each faulty rule file has its whole message beside it, so that wording is reviewed like code."""

import re
from pathlib import Path

import pytest

import hoyle
from hoyle.bundle import RULESETS
from hoyle.check import TracedProgram, review, script
from hoyle.check.seating import seats_of
from hoyle.source import Source
from hoyle.syntax.rules import Example
from hoyle.variants import assemble, bundled_variants

HERE = Path(__file__).parent
ERRORS = sorted((HERE / "errors").glob("*.rules"))
WARNINGS = sorted((HERE / "warnings").glob("*.rules"))


def warnings_of(path):
    source = Source(path.name, path.read_text(encoding="utf-8"))
    ruleset = assemble(source).ruleset
    warnings = review(ruleset, {}, hoyle.Limits())
    for rule in ruleset.rules:
        if isinstance(rule, Example) and rule.span.source == source:
            script(ruleset, rule, {}, hoyle.Limits())
    return warnings


def steady(message):
    """Without the line numbers of bundled files, which move whenever those files are edited."""
    names = {path.name for path in RULESETS.rglob("*.rules")}
    place = re.compile(r"^(?:\w+/)?(\w+\.rules):\d+(:.*\n) *\d+ \|", re.MULTILINE)
    return place.sub(
        lambda found: found.expand(r"\1\2|") if found[1] in names else found[0], message
    )


def expected(path):
    return steady(path.with_suffix(".txt").read_text(encoding="utf-8").rstrip("\n"))


@pytest.mark.parametrize("path", ERRORS, ids=lambda path: path.stem)
def test_a_mistake_gets_its_message(path):
    with pytest.raises(hoyle.RulesError) as raised:
        warnings_of(path)
    assert steady(str(raised.value)) == expected(path)


@pytest.mark.parametrize("path", WARNINGS, ids=lambda path: path.stem)
def test_a_likely_slip_gets_its_warning(path):
    assert "\n\n".join(map(str, warnings_of(path))) == expected(path)


def test_no_message_shows_a_parser_token_name():
    token = re.compile(r"\b_[A-Z]{2,}|__ANON|\$END|\b(LPAR|RPAR|LSQB|RSQB|COLON|COMMA)\b")
    assert [path.name for path in ERRORS if token.search(expected(path))] == []


@pytest.mark.parametrize("game", hoyle.bundled())
def test_a_bundled_game_has_no_warnings(game):
    assert review(assemble(game).ruleset, {}, hoyle.Limits()) == ()


@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    ("game", "variant"), [(g, v) for g in hoyle.bundled() for v in bundled_variants(g)]
)
def test_a_bundled_variant_has_no_warnings(game, variant):
    ruleset = assemble(game, [variant]).ruleset
    seats = seats_of(ruleset)
    fewest = TracedProgram(ruleset, seats.seating(seats.players[0]), {}, hoyle.Limits())
    assert fewest.warnings == ()
