"""Information-state tensors, resampling, and OpenSpiel's search on top of them."""

from collections import Counter, defaultdict
from random import Random

import numpy as np
import pyspiel
import pytest
from open_spiel.python import observation
from open_spiel.python.algorithms import get_all_states, ismcts, mcts

import hoyle
from hoyle.adapters.openspiel import as_game
from hoyle.bots.determinize import belief

# Nothing of what is shown, chosen or said stays in a view.
FORGETFUL = """game "Forgetful"
seats ann, bo
cards gem: Ruby, Opal, Jade
zone deck: seen by nobody
zone hand per seat: seen by its owner
flow:
    deal 2 from deck to hand[bo]
    show hand[bo] to ann
    ann chooses secretly first: 0..1
    bo chooses second: gem
    roll secretly die: 1..2
    say "It is {die}." to bo
    ann chooses third: 1..2
"""


def after(game, *texts):
    state = game.new_initial_state()
    for text in texts:
        state.apply_action(state.string_to_action(text))
    return state


def played(state, decisions, random):
    while not state.is_terminal() and (decisions or state.is_chance_node()):
        decisions -= not state.is_chance_node()
        state.apply_action(random.choice(state.legal_actions()))
    return state


def searcher(game, simulations, rollout=None):
    random = np.random.RandomState(1)
    evaluator = mcts.RandomRolloutEvaluator(1, random, rollout)
    return ismcts.ISMCTSBot(game, evaluator, 2.0, simulations, random_state=random)


def known_to(state, player):
    return state.information_state_string(player), state.information_state_tensor(player)


@pytest.mark.parametrize("load", [lambda: hoyle.load("kuhn_poker"), lambda: hoyle.loads(FORGETFUL)])
def test_two_states_have_one_tensor_exactly_if_they_have_one_string(load):
    game, tensors = as_game(load(), memory=24), defaultdict(set)
    for state in get_all_states.get_all_states(game, to_string=lambda s: str(s.history())).values():
        for player in range(2):
            string, tensor = known_to(state, player)
            tensors[string].add(tuple(tensor))
    assert all(len(each) == 1 for each in tensors.values())
    assert len(set().union(*tensors.values())) == len(tensors) > 12


def test_a_tensor_is_the_observation_and_the_latest_events_newest_first(rules_of):
    game = as_game(rules_of("tic_tac_toe"), memory=50)
    short = as_game(rules_of("tic_tac_toe"), memory=2)
    parts = []
    for each, moves in ((game, 1), (game, 2), (short, 2)):
        state = after(each, *["place cell.1.1", "place cell.2.2"][:moves])
        seen = observation.make_observation(each, observation.INFO_STATE_OBS_TYPE)
        seen.set_from(state, 0)
        assert seen.dict["observation"].tolist() == state.observation_tensor(0)
        parts.append([row for row in seen.dict["events"].tolist() if any(row)])
        events = len(state.information_state_string(0).splitlines()) - 1
        assert len(parts[-1]) == min(events, len(seen.dict["events"]))
    earlier, later, cut = parts
    assert later[-len(earlier) :] == earlier and later[:2] == cut


def test_resampling_deals_the_unseen_card_evenly_whatever_it_was(rules_of):
    game, drawn = as_game(rules_of("kuhn_poker")), []
    for hidden in ("deal J", "deal K"):
        state, sampler = after(game, hidden, "deal Q", "bet"), Random(1).random
        drawn.append([state.resample_from_infostate(1, sampler).history() for _ in range(200)])
    assert drawn[0] == drawn[1]
    counts = Counter(map(tuple, drawn[0]))
    assert {*counts} == {
        (*after(game, c, "deal Q", "bet").history(),) for c in ("deal J", "deal K")
    }
    assert min(counts.values()) > 75


@pytest.mark.sampled(6)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_no_player_can_tell_a_resampled_state_from_the_real_one(rules_of, name):
    game, random = as_game(rules_of(name)), Random(1)
    state = played(game.new_initial_state(), 12, random)
    for player in range(game.num_players()):
        world = state.resample_from_infostate(player, random.random)
        assert known_to(world, player) == known_to(state, player)
        assert world.current_player() == state.current_player()
        assert world.legal_actions(player) == state.legal_actions(player)


def test_a_state_without_a_past_tells_the_others_only_their_new_cards(rules_of, monkeypatch):
    monkeypatch.setattr(belief, "_WINDOW", 2)
    game, random = as_game(rules_of("hearts")), Random(1)
    state = played(game.new_initial_state(), 20, random)
    worlds = [state.resample_from_infostate(0, random.random) for _ in range(3)]
    assert [world.history() for world in worlds] == [[]] * 3
    assert all(known_to(world, 0) == known_to(state, 0) for world in worlds)
    *public, view = zip(*(w.information_state_string(1).splitlines() for w in worlds), strict=True)
    assert len(public) - 1 == len(state.game.history(None))
    assert all(len({*line}) == 1 for line in public) and len({*view}) == 3
    world = played(worlds[0], 2, random)
    _, again = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, world))
    assert known_to(again.resample_from_infostate(1, random.random), 1) == known_to(world, 1)


@pytest.mark.parametrize(("cards", "answer"), [("JK", "call"), ("KJ", "fold")])
def test_openspiels_search_answers_a_bet_in_kuhn_poker(rules_of, cards, answer):
    game = as_game(rules_of("kuhn_poker"), zero_sum=True)
    state = after(game, *(f"deal {card}" for card in cards), "bet")
    assert state.action_to_string(searcher(game, 30).step(state)) == answer


def test_openspiels_search_plays_keezen(rules_of):
    game, random = as_game(rules_of("keezen"), 4), Random(2)
    state, bot, searched = played(game.new_initial_state(), 20, random), searcher(game, 6, 5), 0
    while searched < 4:
        searched += len(state.legal_actions()) > 1
        state.apply_action(bot.step(state))
        played(state, 0, random)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rules: as_game(rules, memory=0), "from 1 up"),
        (lambda rules: after(as_game(rules)).resample_from_infostate(0, float), "chance"),
        (lambda rules: after(as_game(rules)).resample_from_infostate(2, float), "from 0 to 1"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(rules_of, call, message):
    with pytest.raises(hoyle.UsageError, match=message):
        call(rules_of("kuhn_poker"))
