import functools
import random

import pytest

import hoyle
from hoyle.game.engines import Engines


@pytest.fixture(autouse=True, params=["interpreter", "wasm"])
def engine(request, monkeypatch):
    """Runs each test of the library twice, with each engine as the one that games get."""
    # A property, since rules that the tests share have chosen their engine already.
    for_game = property(
        lambda self: lambda name: self.named(name or request.param),
        lambda self, usual: vars(self).update(for_game=usual),
    )
    monkeypatch.setattr(Engines, "for_game", for_game, raising=False)
    return request.param


@pytest.fixture(scope="session")
def bundled():
    """Loads a bundled game, once for all the tests that leave it as it is."""
    return functools.cache(hoyle.load)


@pytest.fixture(scope="session")
def wander():
    """Plays up to so many random moves, and gives them."""

    def play(game, moves, seed=0):
        rng, made = random.Random(seed), []
        while len(made) < moves and not game.over:
            made.append(rng.choice(game.legal_moves(rng.choice(game.to_move))))
            game.play(made[-1])
        return made

    return play


@pytest.fixture(scope="session")
def market():
    """A small game with names that are hard to type, a roll, and a move to look ahead for."""
    return hoyle.loads("""\
game "Market"
seats anna, ben
cards ware:
    name         count  price
    Päärynä      2      1
    Blue Cheese  1      2
    Blue         1      3
    Cheese       1      5
zone deck: seen by nobody
zone hand per seat: seen by its owner
zone sold
board:
    line street of 6
piece cart per seat, 1..2 at street[1]
var coins per seat = 0

action push(mover: cart[me], steps: 1..3):
    "Push a cart along the street."
    require on_street: ahead(mover.at, steps) is not none  else "{mover} would leave the street."
    let passed = path(mover.at, steps)
    move mover to ahead(mover.at, steps) via passed

action sell(item: hand[me]):
    move item to sold
    add item.price to coins[me]

action bundle:
    choose pack: ware cards from hand[me] worth 4 price  else "Nothing adds up to 4."
    move pack to sold

action gamble:
    require stake: coins[me] > 0  else "You have {coins[me]} coins."
    roll die: 1..6
    coins[me] = die

action rest:
    say "{me} rests."

flow:
    deal 2 from deck to hand[anna]
    deal 2 from deck to hand[ben]
    take turns until turn = 8: choose push, sell, bundle, gamble otherwise rest

define score(player) = coins[player]
""")


@pytest.fixture
def dealt(market):
    """The market, with two cards for each seat as the test says."""

    def deal(*cards):
        game = market.new_game(chance="manual")
        for card in cards or ("Päärynä", "Blue Cheese", "Blue", "Päärynä"):
            game.play(f"deal {card}")
        return game

    return deal
