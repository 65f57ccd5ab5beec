"""Resigning and ending. What becomes of each kind of decision is in `samples/leavers-1.rules`."""

import copy
import json
import pickle
import random
from functools import cache
from pathlib import Path

import pytest

import hoyle
from hoyle import bots
from hoyle.game import setup_of, state_of

SAMPLES = Path(__file__).parents[1] / "samples"
ENGINES = ("interpreter", "wasm")


@cache
def leavers():
    return hoyle.load(SAMPLES / "leavers-1.rules")


def play_some(game, choices, moves):
    for _ in range(moves):
        if not game.over:
            game.play(choices.choice(game.legal_moves(choices.choice(game.to_move))))
    return game


@pytest.mark.parametrize("chance", ["auto", "manual"])
def test_both_engines_go_on_alike_wherever_seats_resign(chance):
    for seed in range(15):
        games = [leavers().new_game(4, seed, chance, engine) for engine in ENGINES]
        for game in games:
            choices = random.Random(seed)
            for seat in choices.sample(game.seats, 2):
                if not play_some(game, choices, choices.randrange(10)).over:
                    game.resign(seat)
                assert set(game.to_move).isdisjoint(game.resigned)
        assert games[0].key() == games[1].key()
        assert games[0].playouts(5, 1, "interpreter") == games[1].playouts(5, 1, "wasm")
        ours, theirs = (play_some(game, random.Random(seed), 99) for game in games)
        assert ours.over and set(ours.winners).isdisjoint(ours.resigned)
        assert ours.history(hoyle.REFEREE) == theirs.history(hoyle.REFEREE)


@pytest.mark.sampled(6)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_a_bundled_game_goes_on_without_a_leaver_or_ends(name):
    rules = hoyle.load(name)
    for seed in range(3):
        game = rules.new_game(rules.players[-1], seed, "auto" if seed else "manual", "interpreter")
        choices, seats = random.Random(seed), game.seats
        if play_some(game, choices, 3 * seed).over:
            continue
        game.resign(leaver := game.to_move[0] if seed == 1 else choices.choice(seats))
        if len(seats) <= 2:
            assert game.over and game.winners == tuple(seat for seat in seats if seat != leaver)
        for _ in range(12):
            assert leaver not in (*game.to_move, *game.winners)
            if play_some(game, choices, 1).to_move != ("chance",):
                assert setup_of(game).engines.interpreter.broken_invariant(state_of(game)) is None
        assert game.view(None)["resigned"] == [leaver]


@pytest.mark.parametrize("engine", ENGINES)
def test_rulings_survive_saving_pickling_replay_and_undo(engine):
    game = play_some(leavers().new_game(4, 1, engine=engine), random.Random(1), 5)
    before = game.copy()
    assert json.loads(game.dumps())["version"] == 1
    game.resign("bob")
    play_some(game, random.Random(2), 2).end(["dot", "ann"], "Time is up for {cid} <b>.")
    assert json.loads(game.dumps())["version"] == 2
    others = hoyle.restore(game.dumps()), pickle.loads(pickle.dumps(game)), [*game.replay()][-1]
    for other in (*others, copy.copy(game)):
        assert (other.winners, other.resigned, other.key()) == (
            ("ann", "dot"),
            ("bob",),
            game.key(),
        )
        last = other.history("cid")[-1]
        assert last["text"] == "The game is won by ann and dot. Time is up for {cid} <b>."
        assert last["winners"] == ["ann", "dot"]
    undone = [game.undo() for _ in range(4)]
    assert [str(undone[0]), str(undone[-1])] == ["end ann dot", "resign"]
    assert pickle.loads(pickle.dumps(undone)) == undone
    assert game.dumps() == before.dumps() and game.resigned == ()


def test_an_end_with_no_winners_is_a_draw_even_while_chance_is_due():
    game = leavers().new_game(chance="manual")
    assert [event.text for event in game.end([], "We\nagree.")] == ["The game is drawn. We agree."]
    assert (game.result, game.to_move, game.legal_moves()) == ("drawn", (), ())


def test_the_trigger_waits_for_the_chance_that_is_due():
    game = leavers().new_game(chance="manual")
    game.resign("ann")
    for card in ("Silver", "Silver", *["Copper"] * 4):
        game.play(f"deal {card}")
    assert [str(move) for move in game.legal_moves()] == ["deal Silver"]
    game.play("deal Silver")
    assert game.view(None)["zones"]["bank"]["count"] == 1 and game.to_move == ("bob", "cid")


@pytest.mark.parametrize(
    ("team", "leaving", "result", "winners"),
    [
        ("player.number mod 2", ["ann"], None, ()),
        ("player.number mod 2", ["ann", "bob", "cid"], "won", ("dot",)),
        ("1", ["ann", "bob", "cid"], None, ()),
        ("1", ["ann", "bob", "cid", "dot"], "lost", ()),
    ],
)
def test_a_team_is_in_until_its_last_seat_has_left(team, leaving, result, winners):
    text = (SAMPLES / "leavers-1.rules").read_text("utf-8") + f"define team(player) = {team}\n"
    game = hoyle.loads(text).new_game(4, 1)
    for seat in leaving:
        game.resign(seat)
    assert (game.result, game.winners) == (result, winners)


@pytest.mark.parametrize("engine", ENGINES)
def test_rules_that_ask_only_a_leaver_for_ever_are_a_fault_that_changes_nothing(engine):
    text = 'game "Nag"\nseats a, b, c\nflow: take turns: a may choose answer: 1..2\n'
    game = hoyle.loads(text).new_game(engine=engine)
    with pytest.raises(hoyle.PlayFault, match="comes back to this choice for ever"):
        game.resign("a")
    assert game.resigned == () and game.to_move == ("a",)


def test_a_ruling_is_never_taken_back_and_nor_is_a_move_before_one():
    game = play_some(leavers().new_game(4, 1), random.Random(1), 4)
    game.play("work")
    game.resign("cid")
    assert not any(game.can_take_back(seat, freely=True) for seat in game.seats)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda game: game.resign("eve"), hoyle.UsageError, "no seat 'eve'"),
        (lambda game: game.resign("chance"), hoyle.UsageError, "no seat 'chance'"),
        (lambda game: game.resign("ann"), hoyle.IllegalMove, "ann has resigned already"),
        (lambda game: game.end(None, "x"), hoyle.UsageError, "a list of seats"),
        (lambda game: game.end([["bob"]], "x"), hoyle.UsageError, "no seat"),
        (lambda game: game.end([], 3), hoyle.UsageError, "the reason is a sentence"),
        (lambda game: game.end([], "x" * 201), hoyle.UsageError, "longer than 200"),
    ],
)
def test_a_wrong_ruling_changes_nothing(call, error, message):
    game = leavers().new_game(4, 1)
    game.resign("ann")
    before = game.dumps()
    with pytest.raises(error, match=message):
        call(game)
    assert game.dumps() == before


def test_a_game_that_is_over_takes_no_ruling():
    game = leavers().new_game(4, 1)
    game.end("bob")
    for call in (lambda: game.resign("ann"), lambda: game.end([])):
        with pytest.raises(hoyle.IllegalMove, match="The game is over"):
            call()


@pytest.mark.parametrize("step", [{"resign": "eve"}, {"end": 3}, {"end": {"winners": ["ann"]}}])
def test_a_damaged_ruling_in_a_save_is_named(step):
    save = json.loads(leavers().new_game(4, 1).dumps())
    save["steps"].append(step)
    with pytest.raises(hoyle.SaveError, match=r"steps\[1\]"):
        hoyle.restore(json.dumps(save))


def test_a_procedure_that_asks_is_cut_short_when_a_resignation_does_it():
    ransom = """variant "Ransom" of keezen
in procedure send_back:
    at end:
        step ransom: victim.owner may choose paid: hand[victim.owner]
        if paid is not none: move paid to discard
"""
    game = hoyle.loads(ransom, ["quick"]).new_game(4, 1)
    game.resign("blue")
    assert game.view(None)["pieces"]["pawn.blue.1"]["at"] == "yard.blue"
    assert game.to_move == ("red",)


@pytest.mark.parametrize("name", ["keezen", "hearts", "fireworks"])
def test_a_bot_still_finds_worlds_that_fit_after_a_resignation(name):
    game, choices = hoyle.load(name).new_game(4, 3, engine="interpreter"), random.Random(3)
    dealer = bots.Dealer(seed=1)
    play_some(game, choices, 5).resign(game.to_move[0])
    for _ in range(4):
        seat = play_some(game, choices, 2).to_move[0]
        assert dealer.deal(bots.Situation(game, seat)).view(seat) == game.view(seat)


def test_the_frozen_save_of_version_2_with_a_position_and_rulings_still_opens():
    game = hoyle.restore((SAMPLES / "referee-2.json").read_text("utf-8"))
    assert (game.winners, game.resigned, game.moves_made) == (("cid",), ("ann",), 5)
    assert game.scores == {"ann": 0, "bob": 1, "cid": 112, "dot": 7}
    assert game.evaluate("bank") == game.evaluate("purse[ann]") == ["Silver"]
    assert game.history(None)[-1]["text"] == "The game is won by cid. Time is up."
