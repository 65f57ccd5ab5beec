"""Gin rummy, played in Hoyle and in OpenSpiel side by side."""

from random import Random

import pyspiel
import pytest

import hoyle

CARDS = [rank + suit for suit in "SCDH" for rank in ["A", *map(str, range(2, 11)), *"JQK"]]
TAKE, DRAW, PASS, KNOCK, FIRST_MELD = range(52, 57)
PHASE = pyspiel.gin_rummy.Phase
UTILS = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
PEER = pyspiel.load_game("gin_rummy")


@pytest.fixture(scope="module")
def rules():
    return hoyle.load("gin_rummy")


def text(state, action):
    phase = state.current_phase()
    if action >= FIRST_MELD:
        return "lay " + "+".join(CARDS[c] for c in sorted(UTILS.int_to_meld[action - FIRST_MELD]))
    if action == KNOCK:
        return "take_and_knock" if phase == PHASE.WALL else "knock"
    if action >= TAKE:
        return {TAKE: "take", DRAW: "draw", PASS: "pass"}[action]
    return {PHASE.DEAL: "deal", PHASE.LAYOFF: "lay_off"}.get(phase, "discard") + f" {CARDS[action]}"


def deadwood_after_a_discard(hand):
    return min(UTILS.min_deadwood([card for card in hand if card != spare]) for spare in hand)


def legal_actions(state):
    """OpenSpiel picks the best melds of 11 cards before the discard, and so misses a few knocks."""
    hand, phase = state.hands()[state.current_player()], state.current_phase()
    if phase in (PHASE.DISCARD, PHASE.WALL):
        hand += [state.upcard()] if phase == PHASE.WALL else []
        if deadwood_after_a_discard(hand) <= 10:
            return {*state.legal_actions(), KNOCK}
    return set(state.legal_actions())


def builds_melds(state, random):
    """A policy that gets to knock, as random play hardly ever does."""
    actions, hand = state.legal_actions(), state.hands()[state.current_player()]
    if KNOCK in actions and random.random() < 0.4:
        return KNOCK
    if state.current_phase() == PHASE.DISCARD:
        return min(hand, key=lambda spare: UTILS.min_deadwood([c for c in hand if c != spare]))
    if {TAKE, DRAW} <= set(actions):
        gain = UTILS.min_deadwood(hand) - deadwood_after_a_discard([*hand, state.upcard()])
        return TAKE if gain > 6 else DRAW
    return random.choice([action for action in actions if action != PASS] * 9 or actions)


def at_random(state, random):
    return random.choice(state.legal_actions())


def takes_the_upcard(state, random):
    return TAKE if TAKE in state.legal_actions() else at_random(state, random)


def played(rules, policy, seed):
    """The moves of a game on which the engines agree throughout, and its first score."""
    game, state, random = rules.new_game(chance="manual"), PEER.new_initial_state(), Random(seed)
    moves = []
    while not state.is_terminal():
        if state.is_chance_node():
            odds = {text(state, action): odds for action, odds in state.chance_outcomes()}
            assert {str(m): m.probability for m in game.legal_moves()} == pytest.approx(odds)
            action = random.choice(state.legal_actions())
        else:
            assert game.to_move == (game.seats[state.current_player()],)
            ours = sorted(map(str, game.legal_moves()))
            assert ours == sorted(text(state, action) for action in legal_actions(state))
            action = policy(state, random)
        moves.append(text(state, action))
        game.play(moves[-1])
        state.apply_action(action)
    assert game.over
    assert list(game.scores.values()) == state.returns()
    return moves, game


def test_knocks_melds_and_layoffs_agree(rules):
    games = [played(rules, builds_melds, seed) for seed in (*range(8), 24)]
    assert any(move.startswith("lay_off") for moves, _ in games for move in moves)
    views = [game.view(hoyle.REFEREE) for _, game in games]
    knocked = [(view, knocker) for view in views if (knocker := view["vars"]["knocker"])]
    assert any(view["zones"][f"hand.{knocker}"]["count"] == 0 for view, knocker in knocked), "gin"
    assert any(view["scores"][knocker] < 0 for view, knocker in knocked), "an undercut"


def test_the_hand_is_drawn_at_the_same_wall(rules):
    assert any(played(rules, at_random, seed)[0][-1] == "pass" for seed in range(3))


def test_play_that_goes_nowhere_is_drawn_at_the_same_move(rules):
    last_moves = {played(rules, takes_the_upcard, seed)[0][-1].split()[0] for seed in range(8)}
    assert last_moves == {"take", "discard"}
