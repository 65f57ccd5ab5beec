"""Keezen's rule file against the rule book written out in plain Python, on random games."""

import random
from itertools import combinations, permutations

import pytest

import hoyle

FORWARD = {"A": 1, "Q": 12, **{str(n): n for n in (2, 3, 5, 6, 8, 9, 10)}}


class Book:
    """A position is {pawn: (place, owes a lap)}, where a pawn is (seat, number)."""

    def __init__(self, seats):
        self.starts = {seat: 64 // len(seats) * index for index, seat in enumerate(seats)}

    def protected(self, position, field):
        return any(
            at == ("track", field) and self.starts[pawn[0]] == field
            for pawn, (at, _) in position.items()
        )

    def landed(self, position, pawn, place, owes):
        cleared = {
            other: (("yard", 0), False) if at == place and place[0] == "track" else (at, debt)
            for other, (at, debt) in position.items()
        }
        return {**cleared, pawn: (place, owes)}

    def walk(self, position, pawn, steps, turn_in):
        (area, spot), owes = position[pawn]
        start, direction = self.starts[pawn[0]], 1 if steps > 0 else -1
        taken = {
            at[1] for other, (at, _) in position.items() if other[0] == pawn[0] and at[0] == "home"
        }
        for step in range(abs(steps)):
            if area == "track" and turn_in and not owes and (spot + 1) % 64 == start:
                area, spot = "home", 0
            if area == "home":
                spot += 1
                if direction < 0 or spot > 4 or spot in taken:
                    return None
                continue
            if direction < 0 and spot == start and step > 0:
                owes = True
            spot = (spot + direction) % 64
            if self.protected(position, spot):
                return None
            owes = owes and not (direction > 0 and spot == start)
        return self.landed(position, pawn, (area, spot), owes)

    def moved(self, position, pawn, steps):
        if position[pawn][0][0] == "yard":
            return None
        return self.walk(position, pawn, steps, steps > 0) or self.walk(
            position, pawn, steps, False
        )

    def results(self, position, seat, rank):
        own, start = [pawn for pawn in position if pawn[0] == seat], self.starts[seat]
        waiting = [pawn for pawn in own if position[pawn][0][0] == "yard"]
        if rank in "AK" and waiting and not self.protected(position, start):
            yield self.landed(position, waiting[0], ("track", start), False)
        if rank in FORWARD or rank == "4":
            yield from (self.moved(position, pawn, FORWARD.get(rank, -4)) for pawn in own)
        if rank == "7":
            for one, other in permutations(own, 2):
                for part in range(1, 7):
                    if between := self.moved(position, one, part):
                        yield self.moved(between, other, 7 - part)
        if rank == "J":
            free = [
                pawn
                for pawn, (at, _) in position.items()
                if at[0] == "track" and at[1] != self.starts[pawn[0]]
            ]
            for one, other in combinations(free, 2):
                if one[0] != other[0]:
                    yield {
                        **position,
                        one: (position[other][0], False),
                        other: (position[one][0], False),
                    }


def position_of(game):
    position = {}
    for name, piece in game.view(None)["pieces"].items():
        area, *_, spot = piece["at"].split(".")
        place = (area, 0 if area == "yard" else int(spot))
        position[tuple(name.split(".")[1:])] = (place, piece["owes_lap"])
    return position


def endings_of(game, move):
    """Every position in which the turn can end, once it has begun with this move."""
    after = game.copy()
    after.play(move)
    if after.view(None)["vars"]["turn"] > game.view(None)["vars"]["turn"]:
        return [position_of(after)]
    return [end for onward in after.legal_moves() for end in endings_of(after, onward)]


@pytest.mark.sampled(2)
@pytest.mark.parametrize(("players", "seed"), [(2, 1), (2, 2), (4, 3), (4, 4)])
def test_each_card_does_just_what_the_book_says(players, seed):
    game, pick = hoyle.load("keezen").new_game(players=players, seed=seed), random.Random(seed)
    book = Book(game.seats)
    while not game.over:
        (seat,), moves = game.to_move, game.legal_moves()
        if moves[0].action not in ("part", "rest"):
            wanted = {
                (card["name"], frozenset(result.items()))
                for card in game.view(seat)["zones"][f"hand.{seat}"]["cards"]
                for result in book.results(position_of(game), seat, card["rank"])
                if result
            }
            offered = {
                (move.args[0], frozenset(result.items()))
                for move in moves
                if move.action != "fold"
                for result in endings_of(game, move)
            }
            assert offered == wanted
            assert (moves[0].action == "fold") == (not wanted)
        game.play(pick.choice(moves))
    (winner,) = game.winners
    assert all(at[0] == "home" for pawn, (at, _) in position_of(game).items() if pawn[0] == winner)


@pytest.mark.parametrize(("players", "cards"), [(2, 26), (4, 52)])
def test_a_deck_lasts_three_rounds_and_the_lead_moves_each_round(players, cards):
    game, pick = hoyle.load("keezen").new_game(players=players, seed=1), random.Random(1)
    seats, rounds, deck = game.seats, [], None
    while len(rounds) < 7:
        view = game.view(None)
        if view["zones"]["deck"]["count"] != deck:
            deck = view["zones"]["deck"]["count"]
            hands = {view["zones"][f"hand.{seat}"]["count"] for seat in seats}
            rounds.append((hands, deck, game.to_move[0], view["vars"]["dealer"]))
        game.play(pick.choice(game.legal_moves()))
    left = [cards - 5 * players, cards - 9 * players, 0]
    assert rounds == [
        ({(5, 4, 4)[n % 3]}, left[n % 3], seats[n % players], seats[(n // 3 - 1) % players])
        for n in range(7)
    ]
