import json
import pickle
import subprocess
import sys
from random import Random

import pyspiel
import pytest
from open_spiel.python import policy, rl_environment
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability

import hoyle
from hoyle.adapters.openspiel import as_game

Kind = pyspiel.GameType


def after(game, *texts):
    state = game.new_initial_state()
    for text in texts:
        state.apply_action(state.string_to_action(text))
    return state


@pytest.mark.sampled(5)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_a_bundled_game_passes_openspiels_own_test(rules_of, name):
    game = as_game(rules_of(name), memory=2)
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


def test_cfr_finds_the_value_of_kuhn_poker(rules_of):
    game = as_game(rules_of("kuhn_poker"), zero_sum=True)
    assert len(policy.TabularPolicy(game).state_lookup) == 12
    solver = cfr.CFRPlusSolver(game)
    for _ in range(100):
        solver.evaluate_and_update_policy()
    solution = solver.average_policy()
    values = expected_game_score.policy_value(game.new_initial_state(), [solution] * 2)
    assert values == pytest.approx([-1 / 18, 1 / 18], abs=1e-4)
    assert exploitability.exploitability(game, solution) < 0.002


def test_the_cfr_that_is_written_in_cpp_finds_it_too(rules_of):
    game = as_game(rules_of("kuhn_poker"), zero_sum=True)
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(100):
        solver.evaluate_and_update_policy()
    solution = solver.tabular_average_policy()
    assert len(solution.policy_table()) == 12
    values = pyspiel.expected_returns(game.new_initial_state(), solution, -1, True)
    assert values[0] == pytest.approx(-1 / 18, abs=1e-4)


@pytest.mark.parametrize("name", ["tic_tac_toe", "connect_four", "pig", "kuhn_poker", "goofspiel"])
def test_a_games_description_is_that_of_openspiels_own(rules_of, name):
    ours, theirs = as_game(rules_of(name), zero_sum=True), pyspiel.load_game(name)
    assert (ours.min_utility(), ours.max_utility()) == (theirs.min_utility(), theirs.max_utility())
    assert ours.get_type().chance_mode == theirs.get_type().chance_mode
    # Moves that are made at once are taken in turn here, so the first is a secret.
    secret = (
        name == "goofspiel" or theirs.get_type().information != Kind.Information.PERFECT_INFORMATION
    )
    assert (ours.get_type().information == Kind.Information.IMPERFECT_INFORMATION) == secret


def test_equal_cards_add_up_their_odds():
    text = """game "Urn"
seats a, b
cards ball:
    name   count
    black  3
    white  1
zone urn: seen by nobody
zone table
flow:
    deal 1 from urn to table
    a chooses guess: 1..2
"""
    state = as_game(hoyle.loads(text)).new_initial_state()
    odds = {state.action_to_string(action): p for action, p in state.chance_outcomes()}
    assert odds == {"deal black": 0.75, "deal white": 0.25}


def test_an_information_state_is_the_seats_history(rules_of):
    rules, random = rules_of("hearts"), Random(3)
    state, game = as_game(rules).new_initial_state(), rules.new_game(chance="manual")
    while not state.is_terminal():
        action = random.choice(state.legal_actions())
        game.play(state.action_to_string(action), game.to_move[0])
        state.apply_action(action)
    for player, seat in enumerate(game.seats):
        _, *lines = state.information_state_string(player).splitlines()
        assert [json.loads(line) for line in lines] == game.history(seat)
    assert state.returns() == list(game.scores.values())


def test_the_second_bidder_cannot_tell_the_first_bid(rules_of):
    game = as_game(rules_of("goofspiel"))
    low, high = after(game, "deal 5D", "bid AS"), after(game, "deal 5D", "bid KS")
    for look in (
        "information_state_string",
        "information_state_tensor",
        "observation_string",
        "observation_tensor",
    ):
        assert getattr(low, look)(1) == getattr(high, look)(1)
        assert getattr(low, look)(0) != getattr(high, look)(0)


def test_a_learners_environment_takes_the_observation(rules_of):
    env = rl_environment.Environment(as_game(rules_of("tic_tac_toe")))
    env.reset()
    for action in (0, 3, 1, 4, 2):
        step = env.step([action])
    assert step.last() and step.rewards == [1, -1]


def test_other_settings_or_seats_make_another_game(rules_of):
    narrow = hoyle.load("connect_four", settings={"columns": 5})
    assert as_game(rules_of("connect_four")).num_distinct_actions() == 7
    assert as_game(narrow).num_distinct_actions() == 5
    assert [as_game(rules_of("ludo"), n).num_players() for n in (2, 4)] == [2, 4]


def test_a_false_claim_of_zero_sum_is_caught():
    text = 'game "Gift"\nseats a, b\ndefine score(player) = 1\nflow: a chooses number: 1..2'
    with pytest.raises(hoyle.UsageError, match="declared zero_sum"):
        after(as_game(hoyle.loads(text), zero_sum=True), "number 1").returns()


def test_an_illegal_action_is_refused_by_its_rule(rules_of):
    state = after(as_game(rules_of("tic_tac_toe")), "place cell.1.1")
    with pytest.raises(hoyle.IllegalMove, match="free"):
        state.apply_action(0)
    assert state.history() == [0]


def test_an_observer_of_more_or_less_than_one_seat_is_refused(rules_of):
    everything = pyspiel.IIGObservationType(
        perfect_recall=False, private_info=pyspiel.PrivateInfoType.ALL_PLAYERS
    )
    with pytest.raises(hoyle.UsageError, match="one seat"):
        as_game(rules_of("kuhn_poker")).make_py_observer(everything)


def test_a_state_is_restored_by_a_process_that_has_adapted_the_same_rules(rules_of):
    game = as_game(rules_of("kuhn_poker"))
    saved = pyspiel.serialize_game_and_state(game, after(game, "deal K", "deal J", "bet"))
    code = """
import sys, hoyle, pyspiel
from hoyle.adapters.openspiel import as_game
as_game(hoyle.load("kuhn_poker"))
_, state = pyspiel.deserialize_game_and_state(sys.stdin.read())
state.apply_action(state.string_to_action("call"))
print(state.returns())
"""
    assert subprocess.check_output([sys.executable, "-c", code], input=saved, text=True) == (
        "[2.0, -2.0]\n"
    )


def test_a_game_can_be_pickled():
    game = as_game(hoyle.load("kuhn_poker"), zero_sum=True)
    again = pickle.loads(pickle.dumps(game))
    assert again.get_type().short_name == game.get_type().short_name
    assert len(again.new_initial_state().chance_outcomes()) == 3
