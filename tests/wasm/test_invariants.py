"""Both engines find the first invariant that is broken."""

import pytest

import hoyle
from hoyle.game import setup_of, state_of

RULES = hoyle.loads("""game "Climb"
seats a
var n = 0
action up: add 1 to n
flow: take turns: choose up
always low: n < 2
always odd_one_out: all step in 1..n: step is not 1
always finite: 6 / (3 - n) > 0 or n > 3
""")


@pytest.mark.parametrize("engine", ["interpreter", "wasm"])
def test_the_first_broken_invariant_is_given_and_later_ones_are_not_tried(engine):
    game, found = RULES.new_game(engine=engine), []
    for _ in range(4):
        found.append(setup_of(game).engines.named(engine).broken_invariant(state_of(game)))
        game.play("up")
    assert found == [None, 1, 0, 0]
