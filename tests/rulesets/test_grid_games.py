"""Games on grids, played at random beside OpenSpiel."""

from functools import cache
from random import Random

import pyspiel
import pytest

import hoyle

load = cache(hoyle.load)


def lockstep(name, peer, seats, ours, theirs, seeds, engine="wasm", **settings):
    """Each game's returns, once both sides have agreed on every turn, legal move and result."""
    results, rules = set(), hoyle.load(name, settings=settings) if settings else load(name)
    for seed in seeds:
        game, random = rules.new_game(engine=engine), Random(seed)
        state = pyspiel.load_game(peer).new_initial_state()
        while not state.is_terminal():
            assert game.to_move == (seats[state.current_player()],)
            moves = {ours(game, move): move for move in game.legal_moves()}
            actions = {theirs(state, action): action for action in state.legal_actions()}
            assert sorted(moves) == sorted(actions)
            game.play(moves[chosen := random.choice(sorted(moves))])
            state.apply_action(actions[chosen])
        assert game.over and [game.scores[seat] for seat in seats] == state.returns()
        results.add(tuple(state.returns()))
    return results


def test_othello_agrees_with_openspiel(seeds=range(30)):
    def ours(_, move):
        return move.args[0] if move.args else move.action

    theirs = pyspiel.State.action_to_string
    assert lockstep("othello", "othello", ("black", "white"), ours, theirs, seeds) >= {
        (1, -1),
        (-1, 1),
    }


def cell_or_action(_, move):
    return move.args[0] if move.args else move.action


def last_word(state, action):
    return state.action_to_string(action).split()[-1].lower()


@pytest.mark.parametrize(
    ("size", "engine", "games", "results"),
    [(9, "wasm", 12, 2), (3, "wasm", 150, 3), (4, "interpreter", 20, 2), (19, "wasm", 1, 1)],
)
def test_go_agrees_with_openspiel(size, engine, games, results):
    peer, seats = f"go(board_size={size})", ("black", "white")
    found = lockstep("go", peer, seats, cell_or_action, last_word, range(games), engine, size=size)
    assert len(found) >= results


@pytest.mark.parametrize(("size", "pie_rule"), [(11, False), (3, True)])
def test_hex_agrees_with_openspiel(size, pie_rule, seeds=range(20)):
    peer, seats = f"hex(board_size={size},swap={pie_rule})", ("black", "white")
    settings = {"size": size, "pie_rule": pie_rule}
    found = lockstep("hex", peer, seats, cell_or_action, last_word, seeds, **settings)
    assert found == {(1, -1), (-1, 1)}


def test_draughts_agrees_with_openspiel(seeds=range(60)):
    def ours(game, move):
        if move.action != "onward":
            return "".join(move.args)
        landed = next(e for e in reversed(game.history(None)) if e["kind"] == "piece")
        return landed["to"] + move.args[0]

    theirs = pyspiel.State.action_to_string
    results = lockstep("draughts", "checkers", ("black", "white"), ours, theirs, seeds)
    assert results == {(1, -1), (0, 0), (-1, 1)}


def test_kalah_agrees_with_openspiel(seeds=range(100)):
    def theirs(_, pit):
        return f"house.south.{pit}" if pit < 7 else f"house.north.{pit - 7}"

    results = lockstep(
        "kalah", "mancala", ("south", "north"), lambda _, m: m.args[0], theirs, seeds
    )
    assert results == {(1, -1), (0, 0), (-1, 1)}


def test_the_components_say_what_stands_on_a_grid():
    board = load("draughts").components()["board"]
    (shape,), (variable,) = board["shapes"], board["standing"]
    assert (shape["form"], shape["columns"], shape["rows"]) == (
        "grid",
        [*"abcdefgh"],
        [*"12345678"],
    )
    assert variable["name"] == "piece"
    king = {"name": "king.white", "owner": "white", "kind": "king", "letter": "W", "symbol": "⛁"}
    assert king in variable["values"] and len(variable["values"]) == 4


def test_a_moved_piece_is_an_event_that_front_ends_can_animate():
    events = load("draughts").new_game().play("c3 d4")
    (moved,) = (event.data for event in events if event.kind == "piece")
    assert moved == {"piece": "man.black", "from": "c3", "to": "d4"}
