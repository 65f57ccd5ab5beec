"""Worlds of games with ordered zones, face-down cards and hands that their owners cannot see."""

from pathlib import Path

import pytest

import hoyle
from hoyle import REFEREE, bots

ORCHARD = Path(__file__).parents[1] / "samples" / "piles-1.rules"

BLIND = """\
game "Blind"
seats ann, bob
kind colour: red, blue, green
kind rank: 1..3
cards tile: 1 of each colour, rank
zone deck: ordered, seen by nobody
zone hand per seat: ordered, seen by others
zone table
var told per copy in hand = false
action hint(shade: colour):
    for each card in hand[next(me)] where card.colour is shade: told[card] = true
action play(card: hand[me]): move card to table
action put_back(card: table): move card to top of deck
action draw: deal 1 from deck to hand[me]
action peek:
    let next_card = top of deck
    show next_card to me
action mix: shuffle deck
action wait: say "{me} waits."
flow:
    deal 3 from deck to hand[ann]
    take turns from bob: choose hint, play, put_back, draw, peek, mix, wait
"""
DEALT = ("deal red1", "deal blue2", "deal red3")


@pytest.fixture(scope="module")
def blind():
    return hoyle.loads(BLIND)


def held(game, zone):
    return tuple(copy["card"] for copy in game.view(REFEREE)["zones"][zone]["copies"])


def worlds(game, count=60):
    dealer, situation = bots.Dealer(seed=1), bots.Situation(game, "ann")
    return [dealer.deal(situation) for _ in range(count)]


def test_a_hint_tells_what_the_marked_cards_are_and_what_the_others_are_not(blind, scripted):
    hands = [held(world, "hand.ann") for world in worlds(scripted(blind, *DEALT, "hint red"))]
    reds = {"red1", "red2", "red3"}
    assert {hand[0] for hand in hands} == {hand[2] for hand in hands} == reds
    assert {hand[1] for hand in hands} == {f"{c}{n}" for c in ("blue", "green") for n in "123"}


def test_a_hint_stays_with_its_card_when_the_positions_shift(blind, scripted):
    game = scripted(blind, *DEALT, "hint red", "play 1", "wait")
    hands = [held(world, "hand.ann") for world in worlds(game)]
    assert {hand[1] for hand in hands} == {"red2", "red3"}


def test_a_card_put_on_the_deck_is_known_until_a_shuffle(blind, scripted):
    moves = (*DEALT, "wait", "play 2", "put_back blue2")
    assert {held(world, "deck")[-1] for world in worlds(scripted(blind, *moves), 9)} == {"blue2"}
    shuffled = worlds(scripted(blind, *moves, "wait", "mix"), 9)
    assert {held(world, "deck") for world in shuffled} == {(None,) * 7}


def test_a_card_that_another_seat_peeked_at_is_decided_and_unknown(blind, scripted):
    decks = [held(w, "deck") for w in worlds(scripted(blind, *DEALT, "peek", "deal green1"), 150)]
    assert {deck[:-1] for deck in decks} == {(None,) * 5}
    assert len({deck[-1] for deck in decks} - {None}) == 9


def test_worlds_do_not_depend_on_the_cards_that_a_hint_left_open(blind, scripted):
    def keys(game):
        return [world.key() for world in worlds(game, 5)]

    one = scripted(blind, *DEALT, "hint red", "wait", "peek", "deal green1")
    twin = ("deal red2", "deal green1", "deal red1", "hint red", "wait", "peek", "deal red3")
    assert keys(one) == keys(scripted(blind, *twin))


def test_a_game_with_no_past_keeps_its_hidden_positions_secret(blind, scripted):
    outer = worlds(scripted(blind, *DEALT, "peek", "deal green1"), 5)
    inner = {tuple(str(world.view(REFEREE)) for world in worlds(game, 3)) for game in outer}
    assert len({game.key() for game in outer}) == 5 and len(inner) == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_world_fits_every_construct_of_piles(bundled, stroll, seed):
    game, dealer = bundled(ORCHARD).new_game(seed=seed), bots.Dealer(seed=1)
    for seat in stroll(game, 40, seed):
        world = dealer.deal(bots.Situation(game, seat))
        assert world.view(seat) == game.view(seat)
        assert world.legal_moves(seat) == game.legal_moves(seat)
