"""A bot in a game with no past knows no more than its seat sees."""

import pytest

import hoyle
from hoyle import REFEREE, bots

BLUFF = """game "Bluff"
seats a, b
action guess(number: 1..6): say "{me} guesses {number}."
flow:
    a chooses secretly hidden: 1..6
    b chooses guess
    say "It was {hidden}."
"""


def worlds(game, seat, show=lambda world: world.view(REFEREE)):
    dealer = bots.Dealer(seed=1)
    dealt = [dealer.deal(bots.Situation(game, seat)) for _ in range(6)]
    assert all(world.view(seat) == game.view(seat) for world in dealt)
    return [show(world) for world in dealt]


def test_hidden_variables_are_guessed_within_the_invariants():
    rules, seen = hoyle.load("werewolf"), []
    for cast in ("Villager Wolf Seer Villager Villager", "Villager Villager Villager Seer Wolf"):
        facts = (f"role[{s}] = {r}" for s, r in zip(rules.seats, cast.split(), strict=False))
        game = rules.new_game(5, 1, given=", ".join(facts))
        seen.append(worlds(game, "ada", lambda world: world.view(REFEREE)["vars"]))
    assert seen[0] == seen[1]
    wolves = [[name for name, value in each.items() if value == "Wolf"] for each in seen[0]]
    assert all(len(found) == 1 for found in wolves) and len({found[0] for found in wolves}) > 1


def test_hidden_cards_are_guessed():
    rules = hoyle.load("keezen")
    facts = "hand[red] = KH AH, hand[blue] = "
    one, other = (rules.new_game(2, 1, given=facts + hand) for hand in ("2H 3H", "JS QS"))
    assert worlds(one, "red") == worlds(other, "red")


def test_a_secret_choice_that_the_flow_still_holds_is_guessed():
    rules, seen = hoyle.loads(BLUFF), []
    for secret in (1, 6):
        game = rules.new_game()
        game.play(f"hidden {secret}")
        seen.append(worlds(rules.resume(game.snapshot()), "b", lambda w: w.play("guess 1")[2].text))
    assert seen[0] == seen[1] and len(set(seen[0])) > 1


@pytest.mark.parametrize("seed", [1, 2])
def test_the_cards_that_another_seat_is_choosing_are_guessed(seed):
    rules, seen = hoyle.load("parkkipeli"), []
    for pick in (0, -1):
        game = rules.new_game(2, seed)
        game.play(game.legal_moves("Alastalo")[pick])
        seen.append(worlds(rules.resume(game.snapshot()), "Langholma", hoyle.Game.key))
    assert seen[0] == seen[1]
