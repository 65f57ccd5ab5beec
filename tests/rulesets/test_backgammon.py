"""Backgammon beside OpenSpiel, whose one action is two of our moves."""

import re
from random import Random

import pyspiel
import pytest

import hoyle

SEATS = ("black", "white")
BAR = 100


def their_moves(state, action):
    seat = SEATS[state.current_player()]
    return tuple(
        f"move {f'bar.{seat}' if each.pos == BAR else f'point.{each.pos + 1}'} {each.num}"
        for each in state.spiel_move_to_checker_moves(state.current_player(), action)
        if each.pos >= 0
    )


def our_moves(game, seat):
    """Each way to play the next two dice, or as many as can be played."""
    if game.to_move != (seat,):
        return {()}
    found = set()
    for move in game.legal_moves():
        after = game.copy()
        after.play(move)
        rest = after.legal_moves() if after.to_move == (seat,) else ()
        found |= {(str(move), str(second)) for second in rest} or {(str(move),)}
    return found


def throw(game, state, random):
    outcome = random.choice(state.chance_outcomes())[0]
    text = state.action_to_string(outcome)
    dice = sorted(re.search(r"roll: (\d)(\d)", text).groups(), reverse="O starts" in text)
    for pips in dice:
        game.play(f"roll {pips}")
    state.apply_action(outcome)
    return dice


@pytest.mark.sampled(1)
@pytest.mark.parametrize("seed", range(10))
def test_backgammon_agrees_with_openspiel(seed):
    rules, peer, random = hoyle.load("backgammon"), pyspiel.load_game("backgammon"), Random(seed)
    lengths = set()
    for _ in range(3):
        game, state = rules.new_game(chance="manual", engine="wasm"), peer.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                dice = throw(game, state, random)
            actions = {their_moves(state, action): action for action in state.legal_actions()}
            assert our_moves(game, SEATS[state.current_player()]) == set(actions)
            for move in (chosen := random.choice(sorted(actions))):
                game.play(move)
            state.apply_action(actions[chosen])
            lengths.add((dice[0] == dice[1], len(chosen)))
        assert game.over and [game.scores[seat] for seat in SEATS] == state.returns()
    assert lengths >= {(False, 0), (False, 1), (False, 2), (True, 0), (True, 2)}


def position(white, black):
    def table(men):
        cases = "".join(f"if spot is point[{n}] then {count} else " for n, count in men.items())
        return f"({cases}if spot is tray[player] then {15 - sum(men.values())} else 0)"

    return hoyle.loads(
        'variant "Position" of backgammon\n'
        f"replace at_the_start(player, spot) = if player is white then {table(white)}"
        f" else {table(black)}"
    ).new_game(chance="manual")


def test_a_die_may_not_be_played_so_that_the_other_is_wasted():
    game = position({24: 1, 6: 1}, {18: 2, 17: 2, 5: 1})
    game.play("roll 6")
    game.play("roll 2")
    # Only 24 to 22 to 16 plays both.
    assert [str(move) for move in game.legal_moves()] == ["move point.24 2"]
    assert game.why_not("move point.6 2").rule == "both"


def test_the_higher_die_is_played_if_only_one_can_be():
    game = position({24: 1}, {16: 2})
    game.play("roll 6")
    game.play("roll 2")
    assert [str(move) for move in game.legal_moves()] == ["move point.24 6"]
    assert game.why_not("move point.24 2").rule == "higher"
    assert "white cannot play the rest of the roll." in [
        e.text for e in game.play("move point.24 6")
    ]
