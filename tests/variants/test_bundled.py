"""The bundled house rules, alone and in pairs."""

import random
from itertools import combinations

import pytest

import hoyle
from hoyle.authoring import examples_of
from hoyle.authoring.example_runner import run_against
from hoyle.authoring.playthrough import random_game
from hoyle.core.program import OVER
from hoyle.game.seeds import generator_for
from hoyle.variants import assemble, bundled_variants

GAMES = ("keezen", "parkkipeli")
VARIANTS = [(game, name) for game in GAMES for name in bundled_variants(game)]
PAIRS = [(game, *pair) for game in GAMES for pair in combinations(bundled_variants(game), 2)]
# Each of these pairs gives two different rules for one card, the deck, the hands or the track.
CONFLICTS = {
    ("classic", "dog"),
    ("dog", "draw_one"),
    ("dog", "jokers"),
    ("dog", "king_13"),
    ("dog", "six_players"),
    ("dog", "tock"),
    ("king_13", "tock"),
    ("six_players", "tock"),
}
MOST_DECISIONS = 50_000


@pytest.mark.sampled(5)
@pytest.mark.parametrize(("game", "name"), VARIANTS)
def test_a_variants_examples_fail_without_it(game, name):
    rules = hoyle.load(game, [name])
    variant = rules.assembly.variants[-1]
    without = assemble(game, variant.builds_on).ruleset
    examples = [e for e in examples_of(rules) if e.span.source == variant.source]
    assert examples
    for example in examples:
        assert run_against(without, example, {}, rules.limits).status == "failed", example.name.text


@pytest.mark.parametrize(("game", "one", "other"), PAIRS)
def test_a_pair_combines_or_is_a_named_conflict(game, one, other):
    if (one, other) not in CONFLICTS:
        assert {one, other} <= {variant.name for variant in assemble(game, [one, other]).variants}
        return
    with pytest.raises(hoyle.RulesError) as caught:
        assemble(game, [one, other])
    for problem in caught.value.problems:
        assert "conflict: both change" in problem.message
        assert problem.file != problem.related[0].file


@pytest.mark.sampled(11)
@pytest.mark.parametrize(("game", "one", "other"), [p for p in PAIRS if p[1:] not in CONFLICTS])
def test_a_pair_plays_to_the_end(game, one, other):
    setup = hoyle.load(game, [one, other]).setup()
    generator = generator_for(random.Random(f"{one} {other}").getrandbits(64))
    played = random_game(setup, "wasm", generator, MOST_DECISIONS)
    assert played.failure is None
    assert played.state[OVER]
