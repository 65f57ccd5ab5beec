"""What must be true of every game, tried on each bundled one with each number of players."""

from functools import cache

import pytest
from hypothesis import HealthCheck, given, settings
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
QUICK = settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    max_examples=4,
    stateful_step_count=10,
)


@pytest.mark.sampled(7)
@pytest.mark.parametrize(("game", "players"), SEATINGS)
def test_every_property_holds_however_a_game_is_used(game, players):
    run_state_machine_as_test(testing.state_machine(load(game), players), settings=QUICK)


@pytest.mark.sampled(5)
@pytest.mark.parametrize(("game", "players"), SEATINGS)
@settings(QUICK, max_examples=2)
@given(data=st.data())
def test_the_odds_sum_to_one_at_every_draw_and_roll(game, players, data):
    played = data.draw(testing.games(load(game), players, chance="manual", most_moves=150))
    for moment in played.replay():
        testing.odds_sum_to_one(moment)
    testing.check_position(played)
