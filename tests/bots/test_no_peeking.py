"""Two games that a seat cannot tell apart must get the same worlds, and so the same choice."""

import random

import pytest

import hoyle
from hoyle import REFEREE, bots

OPEN_GAMES = (
    "backgammon",
    "chess",
    "connect_four",
    "draughts",
    "go",
    "hex",
    "kalah",
    "ludo",
    "othello",
    "pig",
    "tic_tac_toe",
)


def seen(game, seat):
    return game.history(seat), game.view(seat), game.legal_moves(seat)


def twin(rules, game, seat, script, rng):
    """The same game for a seat, with other secrets: two values swap in what it did not see."""
    if not (names := [move.args[0] for move, secret in script if secret]):
        return None
    cards = [card["name"] for table in rules.components()["cards"].values() for card in table]
    one, other = rng.choice(names), rng.choice(cards or [m.args[0] for m, _ in script if m.args])
    swap, second = {one: other, other: one}, rules.new_game(game.seats, chance="manual")
    for move, secret in script:
        args = (swap.get(move.args[0], move.args[0]), *move.args[1:]) if secret else move.args
        changed = hoyle.Move(move.seat, move.action, args)
        if second.why_not(changed):
            return None
        second.play(changed)
    differs = second.view(REFEREE) != game.view(REFEREE)
    return (
        second
        if differs and seat in second.to_move and seen(second, seat) == seen(game, seat)
        else None
    )


def played(rules, decisions, seed):
    """A game at a real choice, its seat, and its moves, each with whether it hid a value."""
    rng, game, moves = random.Random(seed), rules.new_game(chance="manual"), []
    while not game.over:
        seat = rng.choice(game.to_move)
        legal = game.legal_moves(seat)
        decisions -= seat != "chance"
        if decisions < 0 and seat != "chance" and len(legal) > 1:
            script = []
            for move, after in zip(moves, list(game.replay())[1:], strict=True):
                missed = after.last_events(seat)[:1] != after.last_events(REFEREE)[:1]
                script.append((move, missed))
            return game, seat, script
        moves.append(rng.choice(legal))
        game.play(moves[-1])
    return None


def thoughts(game, seat):
    dealer, situation = bots.Dealer(seed=5), bots.Situation(game, seat)
    choices = [bots.ask(bots.make(name, 5), game, seat) for name in ("greedy", "search:30")]
    return [dealer.deal(situation).key() for _ in range(3)], choices


@pytest.mark.sampled(2)
@pytest.mark.parametrize("name", [name for name in hoyle.bundled() if name not in OPEN_GAMES])
def test_a_choice_cannot_change_with_what_the_seat_has_not_seen(bundled, name):
    rules, pairs = bundled(name), 0
    for seed, decisions in enumerate((25, 12, 6, 3, 2, *[1, 0] * 12)):
        if not (found := played(rules, decisions, seed)):
            continue
        (game, seat, _), rng = found, random.Random(seed)
        if second := next(filter(None, (twin(rules, *found, rng) for _ in range(12))), None):
            assert thoughts(second, seat) == thoughts(game, seat)
            pairs += 1
        if pairs == 3:
            break
    assert pairs == 3


@pytest.mark.sampled(3)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_a_choice_cannot_change_with_the_luck_that_is_to_come(bundled, stroll, name):
    game = bundled(name).new_game(seed=1)
    for seat in stroll(game, 12):
        if game.moves_made % 4 == 0:
            assert thoughts(game.copy(seed=2), seat) == thoughts(game, seat)


@pytest.mark.parametrize("name", OPEN_GAMES)
def test_in_an_open_game_the_only_world_is_the_real_one(bundled, stroll, name):
    game, dealer = bundled(name).new_game(seed=1), bots.Dealer()
    for seat in stroll(game, 40):
        assert dealer.deal(bots.Situation(game, seat)).key() == game.key()


def test_a_choice_cannot_change_with_a_secret_that_only_the_flow_holds(scripted):
    rules = hoyle.loads("""\
game "Guess"
seats ann, bob
var right = false
flow:
    bob chooses secretly digit: 0..9
    ann chooses guess: 0..9
    right = guess = digit
define score(player) = if right and player is ann then 1 else 0
""")
    first, *others = [thoughts(scripted(rules, f"digit {n}"), "ann") for n in range(10)]
    assert others == [first] * 9
