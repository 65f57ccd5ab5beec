import copy
import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import hoyle
from hoyle.game import game_at


def snapshot(game):
    return game.key(), game.view(hoyle.REFEREE), game.history(hoyle.REFEREE), game.dumps()


def test_tic_tac_toe_has_255168_complete_games(bundled):
    endings = {}

    def count(game):
        """Games won by x, won by o, and drawn. Equal keys must mean equal futures."""
        if game.over:
            return [game.winners == result for result in (("x",), ("o",), ())]
        if game.key() not in endings:
            below = []
            for move in game.legal_moves():
                game.play(move)
                below.append(count(game))
                game.undo()
            endings[game.key()] = [sum(column) for column in zip(*below, strict=True)]
        return endings[game.key()]

    totals = count(bundled("tic_tac_toe").new_game())
    assert totals == [131_184, 77_904, 46_080]
    assert sum(totals) == 255_168


def test_the_same_seed_and_moves_give_the_same_game_in_another_process(bundled, wander):
    game = bundled("parkkipeli").new_game(players=3, seed=11)
    moves = [(move.seat, str(move)) for move in wander(game, 150)]
    code = """if True:
        import json, sys, hoyle
        game = hoyle.load("parkkipeli").new_game(players=3, seed=11)
        for seat, text in json.load(sys.stdin):
            game.play(text, seat=seat)
        loaded = {"typer", "rich", "wasmtime"} & set(sys.modules)
        print(json.dumps([game.history(hoyle.REFEREE), sorted(loaded)]))
    """
    printed = subprocess.check_output(
        [sys.executable, "-c", code],
        input=json.dumps(moves).encode(),
        env=os.environ | {"PYTHONHASHSEED": "123"},
    )
    assert json.loads(printed) == [game.history(hoyle.REFEREE), []]


@pytest.mark.parametrize("name", ["kuhn_poker", "pig"])
def test_a_game_is_the_same_however_many_have_gone_before_it(wander, name):
    def story(rules, seed):
        game = rules.new_game(seed=seed)
        wander(game, 60, seed)
        return snapshot(game)

    used = hoyle.load(name)
    for seed in range(100):
        wander(used.new_game(seed=seed), 60, seed)
    for seed in (3, 99, 100, 101):
        assert story(used, seed) == story(hoyle.load(name), seed)


def test_games_without_a_seed_differ(bundled):
    assert len({bundled("keezen").new_game(players=4).key() for _ in range(3)}) == 3


def test_a_copy_is_independent_and_its_chance_falls_alike(bundled, wander):
    game = bundled("keezen").new_game(players=4, seed=3)
    wander(game, 20)
    before, twins = snapshot(game), [game.copy(), copy.copy(game), copy.deepcopy(game)]
    for twin in twins:
        wander(twin, 40)
    assert snapshot(game) == before
    wander(game, 40)
    assert all(snapshot(twin) == snapshot(game) for twin in twins)


def test_copies_that_share_a_list_of_moves_each_make_only_their_own(bundled):
    game = game_at(bundled("tic_tac_toe").setup(2), bundled("tic_tac_toe").new_game().key())
    for move in game.legal_moves():
        twin = game.copy()
        twin.play(move)
        marked = [name for name, mark in twin.view(None)["vars"].items() if mark in ("x", "o")]
        assert marked == [f"mark.{move.args[0]}"]


def test_a_copy_with_a_seed_has_other_luck(bundled, wander):
    game = bundled("keezen").new_game(players=4, seed=3)
    twin = game.copy(seed=4)
    assert twin.key() == game.key()
    wander(game, 40)
    wander(twin, 40)
    assert twin.key() != game.key()


@pytest.mark.parametrize("chance", ["auto", "manual"])
def test_undo_and_replay_pass_through_every_earlier_position(bundled, wander, chance):
    game = bundled("parkkipeli").new_game(seed=5, chance=chance)
    positions, moves = [snapshot(game)], []
    for seed in range(70):
        moves += wander(game, 1, seed)
        positions.append(snapshot(game))
    assert [snapshot(then) for then in game.replay()] == positions
    for move, position in zip(reversed(moves), reversed(positions[:-1]), strict=True):
        assert game.undo() == move
        assert snapshot(game) == position
    with pytest.raises(hoyle.UsageError, match="no move to undo"):
        game.undo()


def test_undo_does_not_buy_another_roll(market):
    game = market.new_game(seed=1)
    for _ in game.seats:
        game.play(next(move for move in game.legal_moves() if move.action == "sell"))
    rolls = set()
    for _ in range(12):
        game.play("gamble")
        rolls.add(game.scores["anna"])
        game.undo()
    assert len(rolls) == 1


def test_a_very_long_game_is_copied_and_freed_without_recursion():
    rules = hoyle.loads('game "G"\nseats a\naction wait: say "."\nflow: take turns: choose wait\n')
    game = rules.new_game()
    for _ in range(30_000):
        game.play(game.legal_moves()[0])
    assert copy.deepcopy(game).moves_made == 30_000
    del game


def test_chance_offers_each_card_once_with_its_exact_odds(market):
    game = market.new_game(chance="manual")
    assert game.to_move == ("chance",)
    assert {str(move): move.probability for move in game.legal_moves()} == {
        "deal Päärynä": Fraction(2, 5),
        "deal Blue Cheese": Fraction(1, 5),
        "deal Blue": Fraction(1, 5),
        "deal Cheese": Fraction(1, 5),
    }
    game.play("deal Blue")
    assert "Chance cannot give `Blue`" in game.why_not("deal Blue").message
    assert game.why_not("push cart.anna.1 1", "anna").rule == "not_to_move"
    assert game.legal_moves("anna") == ()


def test_a_seat_cannot_play_chance_that_the_engine_plays(market):
    assert market.new_game(seed=1).why_not("deal Blue", seat="chance").rule == "not_to_move"


def test_a_forced_move_waits_for_its_seat(dealt):
    game = dealt()
    game.play("push cart.anna.1 1")
    game.play("bundle")
    game.play(game.legal_moves()[0])
    assert game.to_move == ("ben",) and len(game.legal_moves()) == 1


def test_seats_that_decide_at_once_must_be_named_and_may_go_in_any_order(bundled):
    game = bundled("parkkipeli").new_game(players=2, seed=2)
    assert game.to_move == game.seats
    for call in (game.legal_moves, lambda: game.play("keep Toti")):
        with pytest.raises(hoyle.UsageError, match="seat="):
            call()
    move = game.legal_moves("Alastalo")[0]
    assert game.why_not(move, seat="Langholma").rule == "not_to_move"
    game.play(move)
    assert [card["name"] for card in game.view("Alastalo")["prompt"]["picked"]] == [*move.args]
    assert game.view("Langholma")["prompt"]["picked"] == []


def test_a_finished_game_has_winners_and_scores_and_no_moves(dealt):
    game = dealt()
    game.play("sell Blue Cheese")
    assert game.view("ben")["scores"] is None
    while not game.over:
        game.play(next(move for move in game.legal_moves() if move.action == "push"))
    assert (game.winners, game.scores) == (("anna",), {"anna": 2, "ben": 0})
    assert (game.to_move, game.legal_moves()) == ((), ())
    assert game.view(None)["scores"] == game.scores
    assert game.why_not("rest").rule == "game_over"


def test_a_fault_names_the_line_and_the_move_and_changes_nothing():
    game = hoyle.loads("""\
game "G"
seats a
var pot = 6
action share(parts: 0..2):
    pot = 12
    pot = pot / parts
flow: take turns: choose share
""").new_game()
    before = snapshot(game)
    with pytest.raises(hoyle.PlayFault, match="after a played `share 0`") as caught:
        game.play("share 0")
    assert caught.value.problems[0].line == 6
    assert snapshot(game) == before
    game.play("share 2")


def test_a_player_takes_back_only_their_own_latest_move(bundled):
    game = bundled("tic_tac_toe").new_game()
    assert not game.can_take_back("x")
    game.play("place cell.1.1")
    assert (game.can_take_back("x"), game.can_take_back("o")) == (True, False)
    with pytest.raises(hoyle.IllegalMove, match="only your own"):
        game.take_back("o")
    assert str(game.take_back("x")) == "place cell.1.1"
    assert game.to_move == ("x",)


def test_a_picked_card_can_be_taken_back_until_it_is_shown(dealt):
    game = dealt()
    game.play("push cart.anna.1 1")
    game.play("bundle")
    game.play(game.legal_moves()[0])
    assert game.can_take_back("ben")
    game.play(game.legal_moves()[0])
    assert not game.can_take_back("ben")


def test_a_roll_cannot_be_taken_back():
    text = 'game "G"\nseats a\naction throw: roll die: 1..6\nflow: take turns: choose throw\n'
    game = hoyle.loads(text).new_game()
    game.play("throw")
    assert not game.can_take_back("a")


@pytest.mark.parametrize("name", ["keezen", "connect_four"])
def test_games_of_one_ruleset_can_run_on_several_threads(wander, name):
    def story(rules, seed):
        game = rules.new_game(seed=0)
        wander(game, 150, seed)
        return game.history(None), game.key()

    alone, shared = hoyle.load(name), hoyle.load(name)
    expected = [story(alone, seed) for seed in range(4)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(lambda seed: story(shared, seed), range(4))) == expected
    finally:
        sys.setswitchinterval(interval)


def test_tic_tac_toe_has_a_key_for_each_of_its_5478_positions(bundled):
    start = bundled("tic_tac_toe").new_game()
    keys, waiting = {start.key()}, [start]
    for game in waiting:
        for move in game.legal_moves():
            (after := game.copy()).play(move)
            if after.key() not in keys:
                keys.add(after.key())
                waiting.append(after)
    assert len(keys) == 5478


def test_an_event_that_has_not_been_read_is_like_any_other(bundled):
    game = bundled("keezen").new_game(seed=1)
    move = game.legal_moves()[0]
    unread = [game.copy().play(move) for _ in range(4)]
    game.play(move)
    worded = game.last_events(move.seat)
    assert unread[0] == worded and hash(unread[1]) == hash(worded)
    assert (repr(unread[2]), pickle.loads(pickle.dumps(unread[3]))) == (repr(worded), worded)
    with pytest.raises(AttributeError):
        game.play(game.legal_moves()[0])[0].text = "changed"
