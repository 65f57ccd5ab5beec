"""What must be true of every game, tried on the bundled ones and on every construct."""

from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import run_state_machine_as_test

import hoyle
from hoyle import testing
from hoyle.check.seating import seats_of
from hoyle.variants import assemble

load = cache(hoyle.load)
SEATINGS = [
    (game, players)
    for game in hoyle.bundled()
    for players in seats_of(assemble(game).ruleset).players
]
TESTS = Path(__file__).parents[1]
CONSTRUCTS = [
    *sorted((TESTS / "samples").glob("*.rules")),
    *sorted((TESTS / "language" / "house_rules").glob("*.rules")),
]
"""Between them, the samples use every rule of the grammar."""
BASES = {
    "cantrips-1": ["spells-1"],
    "detour-1": ["relay-1"],
    "frost-1": ["fair-1"],
    "late-1": ["again-1"],
    "questions-house-1": ["questions-1"],
    "whispers-house-1": ["whispers-1"],
    "winter-1": ["fair-1", "frost-1"],
}


def run_machine(rules, players=None):
    often = settings(max_examples=4 * settings().max_examples)
    run_state_machine_as_test(testing.state_machine(rules, players), settings=often)


@pytest.mark.hypothesis
@pytest.mark.sampled(9)
@pytest.mark.parametrize("path", CONSTRUCTS, ids=lambda path: path.stem)
def test_every_property_holds_with_each_construct(path):
    game, *variants = [*(path.with_stem(each) for each in BASES.get(path.stem, ())), path]
    run_machine(hoyle.load(game, variants))


@pytest.mark.hypothesis
@pytest.mark.sampled(9)
@pytest.mark.parametrize(("game", "players"), SEATINGS)
def test_every_property_holds_however_a_game_is_used(game, players):
    run_machine(load(game), players)


@pytest.mark.sampled(5)
@pytest.mark.parametrize(("game", "players"), SEATINGS)
@settings(max_examples=2 * settings().max_examples)
@given(data=st.data())
def test_the_odds_sum_to_one_at_every_draw_and_roll(game, players, data):
    played = data.draw(testing.games(load(game), players, chance="manual", most_moves=150))
    for moment in played.replay():
        testing.odds_sum_to_one(moment)
    testing.check_position(played)
