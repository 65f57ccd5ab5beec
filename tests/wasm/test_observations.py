"""A batch's observations, held to the views and to twin games."""

from collections import defaultdict

import numpy as np
import pytest

import hoyle
from hoyle import wasm
from hoyle.adapters.observations import Observations
from hoyle.adapters.pettingzoo import Environment
from hoyle.game import game_at
from hoyle.wasm import host

# Each game rolls a secret from two, in a way of its own. Ann decides first, and then Bo.
HEAD = """game "Secret"
seats ann, bo, cy
cards gem:
    name  count
    Ruby  2
    Opal  2
zone deck: seen by nobody
"""
TAIL = """
    ann chooses one: 1..1
    bo chooses two: 1..1
"""
SECRETS = {
    "a hand": ("zone hand per seat: seen by its owner", "deal 1 from deck to hand[bo]", "bo"),
    "a zone for nobody": ("zone box: seen by nobody", "deal 1 from deck to box", ""),
    "a hand for others": (
        "zone hand per seat: ordered, seen by others",
        "deal 1 from deck to hand[ann]",
        "bo",
    ),
    "a team's hand": (
        "define team(player) = player is ann\nzone hand per seat: seen by its team",
        "deal 1 from deck to hand[cy]",
        "bo",
    ),
    "a zone whose audience reads the state": (
        "var keeper: seat = ann\nzone box: seen by keeper",
        "keeper = bo; deal 1 from deck to box",
        "bo",
    ),
    "a card beneath the top": (
        "zone pile: ordered, top seen by everybody\nzone spare: seen by nobody",
        "move Ruby from deck to spare; deal 1 from deck to pile; deal 1 from spare to pile",
        "",
    ),
    "a top card for one seat": (
        "zone pile: ordered, top seen by bo",
        "deal 1 from deck to pile",
        "bo",
    ),
    "a card face down": ("zone row: ordered", "deal 1 from deck to row face down", ""),
    "a card face down in a zone without order": (
        "zone row",
        "deal 1 from deck to row face down",
        "",
    ),
    "a copy's variable": (
        "zone field\nvar charge per copy in field: 0..2 = 0, seen by bo",
        "move Ruby from deck to field; roll secretly n: 1..2; for each c in field: charge[c] = n",
        "bo",
    ),
    "a number": (
        "var code per seat: 0..2 = 0, seen by its owner",
        "roll secretly n: 1..2; code[bo] = n",
        "bo",
    ),
    "a role whose audience reads it": (
        "var mole: seat or none, seen by (other in seat where other is bo or other is mole)",
        "roll secretly who: others(ann); mole = who",
        "bo",
    ),
    "a variable that is shown to one seat": (
        "var code: 0..2 = 0, seen by nobody",
        "roll secretly n: 1..2; code = n; show code to bo",
        "bo",
    ),
    "a variable that was shown and is set again": (
        "var code: 0..2 = 0, seen by nobody",
        "show code; roll secretly n: 1..2; code = n",
        "",
    ),
    "a roll that only the flow keeps": ("", "roll secretly n: 1..2", ""),
}


def compare_with_views(rules, players, steps):
    setup = rules.setup(players)
    batch, observations = wasm.Batch(setup.program, games=2, seed=3), Observations(setup.program)
    states, seats, masks, seen = map(
        np.asarray, (batch.states, batch.seats, batch.masks, batch.observations)
    )
    random = np.random.default_rng(1)
    assert batch.features == observations.names
    for _ in range(steps):
        for state, seat, row in zip(states.tolist(), seats, seen, strict=True):
            expected = np.zeros_like(row)
            if seat >= 0:
                game = game_at(setup, state, engine="interpreter")
                expected = observations.array(game.view(game.seats[seat]))
            assert [batch.features[n] for n in np.flatnonzero(row != expected)] == []
        if (seats < 0).any():
            batch.restart()
        else:
            batch.step([random.choice(np.flatnonzero(mask)) for mask in masks])


@pytest.mark.sampled(6)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_an_observation_is_that_of_the_movers_view(name):
    rules = hoyle.load(name)
    compare_with_views(rules, rules.players[-1], steps=80)


@pytest.mark.parametrize("secret", SECRETS)
def test_twin_games_differ_only_for_those_who_see_the_secret(secret):
    parts, steps, knower = SECRETS[secret]
    flow = "".join(f"\n    {step}" for step in steps.split("; "))
    rules = hoyle.loads(f"{HEAD}{parts}\nflow:{flow}{TAIL}")
    batch = wasm.Batch(rules.program(), games=16, seed=1)
    for seat in ("ann", "bo"):
        states, seen = ({*map(tuple, each.tolist())} for each in (batch.states, batch.observations))
        assert (len(states), len(seen)) == (2, 2 if seat == knower else 1)
        batch.step(np.asarray(batch.masks).argmax(axis=1))
    compare_with_views(rules, None, steps=3)


def test_a_choice_made_at_once_is_hidden_from_the_seat_that_moves_second(program_of):
    batch = wasm.Batch(program_of("goofspiel"), games=40, seed=1)
    masks, seen = np.asarray(batch.masks), np.asarray(batch.observations)
    prizes = [row.tobytes() for row in seen]
    batch.step([np.flatnonzero(mask)[game % 13] for game, mask in enumerate(masks)])
    twins = defaultdict(set)
    for prize, row, state in zip(prizes, seen, batch.states.tolist(), strict=True):
        twins[prize, row.tobytes()].add(tuple(state))
    assert len(twins) == len({*prizes}) < sum(map(len, twins.values()))


@pytest.mark.parametrize("covered", [False, True])
def test_a_shuffled_zone_is_observed_as_it_is_viewed(covered):
    flow = f"deal 4 from deck to row{' face down' * covered}\n    shuffle row"
    rules = hoyle.loads(f"{HEAD}zone row: ordered, seen by ann\nflow:\n    {flow}{TAIL}")
    compare_with_views(rules, None, steps=3)


def test_observations_that_are_first_asked_for_in_mid_game_are_the_environments():
    rules = hoyle.load("tic_tac_toe")
    batch, env = wasm.Batch(rules.program(), games=2, seed=1), Environment(rules)
    env.reset()
    batch.step([0, 4])
    env.step(4)
    assert batch.observations.tolist()[1] == env.observe("o")["observation"].tolist()
    assert batch.observations[0, batch.features.index("var mark.cell.1.1 x")] == 1


def test_a_batch_with_no_room_for_observations_still_steps(program_of, monkeypatch):
    monkeypatch.setattr(host, "_MOST_MEMORY", 2**21)
    batch = wasm.Batch(program_of("tic_tac_toe"), games=9_000, seed=1)
    batch.step([0] * len(batch))
    with pytest.raises(hoyle.UsageError, match="fewer games"):
        batch.observations.tolist()
