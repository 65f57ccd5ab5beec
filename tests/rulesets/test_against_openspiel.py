"""Seeded random games, played in Hoyle and in OpenSpiel side by side."""

from random import Random

import pyspiel
import pytest

import hoyle

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
CARDS = [rank + suit for rank in RANKS for suit in "CDHS"]
ACE_LOW = ["A", *RANKS[:-1]]


class Pair:
    """One game in both engines. `text` is Hoyle's move for an action in OpenSpiel's state."""

    def __init__(self, rules, peer, text, seed):
        self.game = rules.new_game(peer.num_players(), chance="manual")
        self.state = peer.new_initial_state()
        self.text = text
        self.random = Random(seed)

    def pick(self, player):
        """A random action, once the engines agree on what can happen and on its odds."""
        if player == pyspiel.PlayerId.CHANCE:
            odds = dict(self.state.chance_outcomes())
            ours = {str(move): move.probability for move in self.game.legal_moves("chance")}
            assert ours == pytest.approx({self.text(self, a): p for a, p in odds.items()})
            return self.random.choices(list(odds), list(odds.values()))[0]
        actions = self.state.legal_actions(player)
        ours = [str(move) for move in self.game.legal_moves(self.game.seats[player])]
        assert sorted(ours) == sorted(self.text(self, action, player) for action in actions)
        return self.random.choice(actions)

    def step(self):
        if self.state.is_simultaneous_node():
            assert self.game.to_move == self.game.seats
            actions = [self.pick(player) for player in range(len(self.game.seats))]
            for player, seat in enumerate(self.game.seats):
                self.game.play(self.text(self, actions[player], player), seat)
            self.state.apply_actions(actions)
            return
        player = self.state.current_player()
        seat = "chance" if self.state.is_chance_node() else self.game.seats[player]
        assert self.game.to_move[0] == seat
        action = self.pick(player)
        self.game.play(self.text(self, action, player), seat)
        self.state.apply_action(action)

    def play_out(self):
        while not self.state.is_terminal():
            self.step()
        return self

    def result(self):
        assert self.game.over
        returns = self.state.returns()
        assert list(self.game.scores.values()) == returns
        best = [s for s, r in zip(self.game.seats, returns, strict=True) if r == max(returns)]
        assert list(self.game.winners) == ([] if len(set(returns)) == 1 else best)
        return tuple(returns)


def pairs(name, text, games, settings=None, **parameters):
    rules, peer = hoyle.load(name, settings=settings), pyspiel.load_game(name, parameters)
    return (Pair(rules, peer, text, seed) for seed in range(games))


def results(*arguments, **parameters):
    return {pair.play_out().result() for pair in pairs(*arguments, **parameters)}


def test_tic_tac_toe_agrees():
    def text(pair, action, player):
        return f"place cell.{action % 3 + 1}.{action // 3 + 1}"

    assert results("tic_tac_toe", text, 200) == {(1, -1), (0, 0), (-1, 1)}


def drop(pair, action, player):
    return f"drop {action + 1}"


def test_connect_four_agrees():
    assert results("connect_four", drop, 100) >= {(1, -1), (-1, 1)}


def test_connect_four_agrees_on_a_frame_that_often_fills():
    size = {"rows": 4, "columns": 5}
    assert results("connect_four", drop, 100, size, **size) == {(1, -1), (0, 0), (-1, 1)}


def roll_or_hold(pair, action, player=-1):
    return f"roll {action + 1}" if player < 0 else ("roll", "hold")[action]


def test_pig_agrees():
    assert results("pig", roll_or_hold, 40) == {(1, -1), (-1, 1)}


def test_pig_is_drawn_at_the_same_horizon():
    for pair in pairs("pig", roll_or_hold, 20, {"move_limit": 15}, horizon=15):
        # OpenSpiel stops with the last die in the air, where Hoyle lets it land.
        if pair.play_out().game.to_move == ("chance",):
            pair.game.play("roll 6")
        assert pair.result() == (0, 0)


def test_kuhn_poker_agrees():
    def text(pair, action, player=-1):
        if player < 0:
            return f"deal {'JQK'[action]}"
        after_a_bet = 1 in pair.state.history()[2:]
        return (("check", "bet"), ("fold", "call"))[after_a_bet][action]

    played = [pair.play_out() for pair in pairs("kuhn_poker", text, 400)]
    assert {pair.result() for pair in played} == {(1, -1), (-1, 1), (2, -2), (-2, 2)}
    assert len({tuple(pair.state.history()) for pair in played}) == 6 * 5


@pytest.mark.parametrize(("dice", "sides"), [(1, 6), (3, 4)])
def test_liars_dice_agrees(dice, sides):
    def text(pair, action, player=-1):
        if player < 0:
            return f"roll {action + 1}"
        quantity, face = divmod(action, sides)
        return "liar" if quantity == 2 * dice else f"bid {quantity + 1} {face + 1}"

    settings = {"dice": dice, "sides": sides}
    found = results("liars_dice", text, 150, settings, numdice=dice, dice_sides=sides)
    assert found == {(1, -1), (-1, 1)}


def test_goofspiel_agrees():
    def text(pair, action, player=-1):
        return f"deal {ACE_LOW[action]}D" if player < 0 else f"bid {ACE_LOW[action]}{'SH'[player]}"

    seen = set()
    for pair in pairs("goofspiel", text, 150):
        # OpenSpiel turns up the last prize without a chance node.
        (last_prize,) = pair.play_out().game.legal_moves("chance")
        pair.game.play(last_prize)
        seen.add(pair.result())
    assert seen == {(1, -1), (0, 0), (-1, 1)}


def test_hearts_agrees():
    def text(pair, action, player=-1):
        made = pair.state.history()
        if player < 0:
            return f"deal {CARDS[action]}" if made else f"roll {action}"
        return f"{'give' if made[0] and len(made) < 1 + 52 + 12 else 'play'} {CARDS[action]}"

    seen = set()
    for pair in pairs("hearts", text, 120):
        pair.play_out()
        seen.add(tuple(sorted(pair.result())))
    assert (0, 0, 0, 26) in seen, "nobody shot the moon"


@pytest.mark.sampled(3)
@pytest.mark.parametrize("players", [2, 3, 5, 6, 8])
def test_crazy_eights_agrees(players):
    def text(pair, action, player=-1):
        if player < 0:
            return (
                f"deal {CARDS[action]}" if action < 52 else f"roll {pair.game.seats[action - 52]}"
            )
        others = ["draw", "pass", *(f"nominate {suit}" for suit in "CDHS")]
        return f"play {CARDS[action]}" if action < 52 else others[action - 52]

    seen = results("crazy_eights", text, 25, players=players)
    assert {0 in returns for returns in seen} == {True, False}, "both endings should be met"
