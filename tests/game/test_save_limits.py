"""A save is refused if it is too long to read, or to play again."""

import pickle

import pytest

import hoyle

RULES = """game "Endless"
seats a, b
var n = 0
action go(x: 1..{moves}):
    repeat {rounds} times: n = x
flow:
    take turns: choose go
"""


def played(length, moves=1, rounds=1, limits=None):
    game = hoyle.loads(RULES.format(moves=moves, rounds=rounds), limits=limits).new_game()
    for _ in range(length):
        game.play("go 1")
    return game


def test_a_save_over_the_size_limit_is_refused_unread():
    text = played(1).dumps()
    assert hoyle.restore(text, hoyle.Limits(save_size=len(text))).moves_made == 1
    with pytest.raises(hoyle.SaveError, match="`save_size` is 8,000,000; raise it"):
        hoyle.restore("[" * 8_000_001, hoyle.Limits.strict())


@pytest.mark.parametrize("heavy", [{"length": 200}, {"moves": 500}, {"rounds": 500}])
def test_a_save_that_takes_too_much_work_to_replay_is_refused(heavy):
    limits = hoyle.Limits(replay=1000)
    assert hoyle.restore(played(10).dumps(), limits).moves_made == 10
    with pytest.raises(hoyle.SaveError, match="`replay` is 1,000; raise it"):
        hoyle.restore(played(**{"length": 10, **heavy}).dumps(), limits)


def test_a_game_of_any_length_can_be_pickled():
    game = played(20, limits=hoyle.Limits(replay=10, save_size=10))
    assert pickle.loads(pickle.dumps(game)).moves_made == 20
