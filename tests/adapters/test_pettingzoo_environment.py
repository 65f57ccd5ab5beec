import copy
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import hoyle
from hoyle.adapters.pettingzoo import Environment

# PettingZoo lets only its own games off these: a mask beside the array, and seats with names.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably",
    "ignore:We recommend agents to be named",
    "ignore:Action mask numpy array is all zeros",
)


def started(rules, seed=1, **options):
    env = Environment(rules, **options)
    env.reset(seed=seed)
    return env


def play(env, *texts):
    for text in texts:
        actions = range(env.action_space(env.agent_selection).n)
        env.step(next(action for action in actions if str(env.move(action)) == text))


def lit(env, seat):
    values = env.observe(seat)["observation"]
    return {name: value for name, value in zip(env.features, values, strict=True) if value}


@pytest.mark.sampled(3)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_a_bundled_game_passes_pettingzoos_own_tests(rules_of, name):
    rules = rules_of(name)
    api_test(Environment(rules), num_cycles=150)
    seed_test(lambda: Environment(rules, rules.players[-1]), num_cycles=30)


@pytest.mark.sampled(3)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_the_mask_is_the_legal_moves_and_the_rewards_are_the_scores(rules_of, name):
    rules, random = rules_of(name), Random(2)
    env, game, rewards = started(rules, seed=5), rules.new_game(seed=5), {}
    for agent in env.agent_iter():
        seen, rewards[agent], over, _, _ = env.last()
        actions = np.flatnonzero(seen["action_mask"]).tolist()
        assert {env.move(action) for action in actions} == set(game.legal_moves(agent))
        assert env.observation_space(agent).contains(seen)
        action = None if over else random.choice(actions)
        if not over:
            assert rewards[agent] == 0
            game.play(env.move(action))
        env.step(action)
    assert game.over and rewards == game.scores


def test_an_observation_names_what_the_seat_sees(rules_of):
    env = started(rules_of("kuhn_poker"))
    play(env, "bet")
    (card,) = env.game.view("south")["zones"]["hand.south"]["cards"]
    assert lit(env, "south") == {
        "seat south": 1,
        "to_move south": 1,
        **{f"asked {action}": 1 for action in ("check", "bet", "call", "fold")},
        **{f"count {zone}": 1 for zone in ("deck", "hand.north", "hand.south")},
        f"zone hand.south {card['name']}": 1,
        "var stake.north": 2,
        "var stake.south": 1,
        **{f"var {name}": 1 for name in ("turn", "playing.north", "playing.south")},
    }


def test_an_observation_does_not_change_with_what_is_hidden(rules_of):
    deals, arrays = set(), set()
    for seed in range(40):
        env = started(rules_of("kuhn_poker"), seed)
        deals.add(env.game.key())
        arrays.add(env.observe("north")["observation"].tobytes())
    assert (len(deals), len(arrays)) == (6, 3)


def test_a_bid_made_at_once_is_hidden_from_the_agent_who_acts_second(rules_of):
    low, high = started(rules_of("goofspiel")), started(rules_of("goofspiel"))
    play(low, "bid AS")
    play(high, "bid KS")
    assert low.agent_selection == "south"
    assert lit(low, "south") == lit(high, "south")
    assert lit(low, "north") != lit(high, "north")


def test_pieces_and_cards_being_chosen_are_observed(rules_of):
    assert lit(started(rules_of("ludo")), "red")["piece pawn.green.2 at yard.green"] == 1
    env = started(rules_of("cheat"))
    card = env.game.view("north")["zones"]["hand.north"]["cards"][0]["name"]
    play(env, "claim", f"lay {card}")
    assert f"picked {card}" in lit(env, "north")
    assert not any(card in name.split() for name in lit(env, "east"))


def test_a_seed_fixes_later_games_too_and_they_differ(rules_of):
    one, other = started(rules_of("cheat")), started(rules_of("cheat"))
    first = one.game.key()
    one.reset()
    other.reset()
    assert first != one.game.key() == other.game.key()


def test_a_long_game_is_truncated_without_reward(rules_of):
    env = started(rules_of("connect_four"), max_cycles=2)
    play(env, "drop 1", "drop 2", "drop 1")
    assert not any(env.truncations.values())
    play(env, "drop 2")
    for _ in env.agent_iter():
        assert env.last()[1:4] == (0, False, True)
        env.step(None)
    with pytest.raises(hoyle.UsageError, match="call `reset`"):
        env.step(0)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alone(rules_of, clone):
    env = started(rules_of("tic_tac_toe"), render_mode="ansi")
    env.step(0)
    twin = clone(env)
    twin.step(4)
    assert "o marks cell 2,2." in twin.render()
    assert (env.game.moves_made, twin.game.moves_made) == (1, 2)


def test_a_masked_action_is_refused_by_its_rule_and_changes_nothing(rules_of):
    env = started(rules_of("tic_tac_toe"))
    env.step(np.int64(4))
    with pytest.raises(hoyle.IllegalMove) as refusal:
        env.step(4)
    assert (refusal.value.rule, env.agent_selection, env.game.moves_made) == ("free", "o", 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rules: started(rules).step(9), "from 0 to 8, not 9"),
        (lambda rules: started(rules).step(-1), "from 0 to 8, not -1"),
        (lambda rules: started(rules).step(1.5), "from 0 to 8, not 1.5"),
        (lambda rules: started(rules).step(None), "cannot be None"),
        (lambda rules: started(rules).observe("z"), "the seats are x and o"),
        (lambda rules: Environment(rules).step(0), "call `reset` first"),
        (lambda rules: Environment(rules, render_mode="human"), "'ansi' or None"),
        (lambda rules: Environment(rules, max_cycles=0), "from 1 up"),
        (lambda rules: Environment("tic_tac_toe"), "hoyle.load"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(rules_of, call, message):
    with pytest.raises(hoyle.UsageError, match=message):
        call(rules_of("tic_tac_toe"))


def test_moves_without_a_bound_cannot_be_numbered():
    text = """game "Bids"
seats a, b
var purse = 3
flow:
    a chooses bid: 1..purse
    purse = bid
"""
    with pytest.raises(hoyle.UsageError, match="`bid` could have"):
        Environment(hoyle.loads(text))


@pytest.mark.parametrize(
    ("adapter", "package"), [("pettingzoo", "pettingzoo"), ("openspiel", "open-spiel")]
)
def test_a_missing_extra_gives_its_install_command(adapter, package):
    code = f"import sys; sys.modules['numpy'] = None; import hoyle.adapters.{adapter}"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    last = run.stderr.splitlines()[-1]
    assert "HoyleError" in last and last.endswith(f"pip install {package}")


def test_a_game_without_decisions_is_refused():
    with pytest.raises(hoyle.UsageError, match="no seat ever decides"):
        Environment(hoyle.loads('game "Dice"\nseats a, b\nflow: roll die: 1..6\n'))
