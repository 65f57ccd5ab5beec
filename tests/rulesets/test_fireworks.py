"""Fireworks, played in Hoyle and in OpenSpiel side by side."""

import re
from random import Random

import pyspiel
import pytest

import hoyle

COLOURS = {"R": "red", "Y": "yellow", "G": "green", "W": "white", "B": "blue"}


@pytest.fixture(scope="module")
def rules():
    return hoyle.load("fireworks")


def text(state, action, seats):
    player = state.current_player()
    match state.action_to_string(player, action).strip("()").split():
        case ["Deal", card]:
            return f"deal {COLOURS[card[0]]}{card[1]}"
        case [verb, position]:
            return f"{verb.lower()} {int(position) + 1}"
        case ["Reveal", "player", offset, sort, value]:
            target = seats[(player + int(offset)) % len(seats)]
            return f"hint_{sort.replace('color', 'colour')} {target} {COLOURS.get(value, value)}"


def hands(state):
    """Each card of each hand, with the colour and the rank that hints have told of it, or X."""
    listed = str(state).partition("Hands:")[2].partition("Deck size")[0]
    return [re.findall(r"(\w\w) \|\| (\w)(\w)\|", hand) for hand in listed.split("-----")]


def peeks(state, random):
    """A policy that sees its own cards, so that its games run to the end of the deck."""
    built = dict(re.findall(r"([RYGWB])(\d)", str(state).partition("Hands:")[0]))
    hand = [card for card, _, _ in hands(state)[state.current_player()]]
    moves = {state.action_to_string(action): action for action in state.legal_actions()}
    ahead = [int(rank) - int(built[colour]) for colour, rank in hand]
    if 1 in ahead:
        return moves[f"(Play {ahead.index(1)})"]
    if min(ahead) < 1 and "(Discard 0)" in moves:
        return moves[f"(Discard {ahead.index(min(ahead))})"]
    hints = [action for name, action in moves.items() if "Reveal" in name]
    return random.choice(hints or [a for name, a in moves.items() if "Discard" in name])


def at_random(state, random):
    return random.choice(state.legal_actions())


def assert_same_hands(game, state):
    zones = game.view(hoyle.REFEREE)["zones"]
    for seat, hand in zip(game.seats, hands(state), strict=True):
        assert [(copy["card"], copy["vars"]) for copy in zones[f"hand.{seat}"]["copies"]] == [
            (
                COLOURS[card[0]] + card[1],
                {"told_colour": COLOURS.get(colour), "told_rank": None if rank == "X" else rank},
            )
            for card, colour, rank in hand
        ]


def played(rules, players, policy, seed):
    game, random = rules.new_game(players, chance="manual"), Random(seed)
    state = pyspiel.load_game("hanabi", {"players": players}).new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            odds = dict(state.chance_outcomes())
            theirs = {text(state, action, game.seats): odds[action] for action in odds}
            assert {str(m): m.probability for m in game.legal_moves()} == pytest.approx(theirs)
            (action,) = random.choices(list(odds), list(odds.values()))
        else:
            assert game.to_move == (game.seats[state.current_player()],)
            theirs = sorted(text(state, action, game.seats) for action in state.legal_actions())
            assert sorted(map(str, game.legal_moves())) == theirs
            assert_same_hands(game, state)
            action = policy(state, random)
        game.play(text(state, action, game.seats))
        state.apply_action(action)
    assert game.over
    assert list(game.scores.values()) == state.returns()
    return game


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_random_play_blows_up_at_the_same_move(rules, players):
    assert {played(rules, players, at_random, seed).result for seed in range(5)} == {"lost"}


@pytest.mark.parametrize("players", [2, 4])
def test_careful_play_ends_with_the_same_score(rules, players):
    games = [played(rules, players, peeks, seed) for seed in range(6)]
    endings = {(game.result, game.scores["ada"] == 25) for game in games}
    assert endings == {("won", True), ("scored", False)}


def test_a_seat_sees_every_hand_but_its_own(rules):
    zones = rules.new_game(3, seed=1).view("ben")["zones"]
    assert [len(zones[f"hand.{seat}"]["cards"]) for seat in ("ada", "ben", "cleo")] == [5, 0, 5]
