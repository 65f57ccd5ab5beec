"""Each property can fail: here is a fault for it to catch."""

import pytest
from hypothesis import Phase, find, settings
from hypothesis.stateful import run_state_machine_as_test

import hoyle
from hoyle import Game, testing
from hoyle.game import game_at, setup_of, state_of

GAME = """game "Plain"
seats anna, ben
cards coin: Groat, Penny, Crown
zone bag: seen by nobody
zone purse per seat
board:
    places town: Ely, Rye
piece cart at Ely
var total = 0
action take(size: 1..2):
    add size to total
    deal 1 from bag to purse[me]
flow:
    take turns: choose take
end done: total > 5
"""
SEEDED = settings(
    derandomize=True, max_examples=100, stateful_step_count=50, phases=[Phase.generate]
)


@pytest.fixture
def game():
    sound = hoyle.loads(GAME).new_game(seed=1)
    testing.check_position(sound)
    return sound


def caught(check, game, words):
    with pytest.raises(testing.BrokenProperty, match=words):
        check(game)
    assert check in testing.PROPERTIES


def tampered(game, changes):
    state = list(state_of(game))
    for address, change in changes.items():
        state[address] += change
    return game_at(setup_of(game), state)


@pytest.mark.parametrize(
    ("count", "groats", "words"), [(-1, -1, "lost.*Groat"), (1, 1, "too many"), (1, 0, "miscounts")]
)
def test_a_card_that_is_lost_or_doubled_is_caught(game, count, groats, words):
    bag = setup_of(game).program.zones[0].address
    caught(testing.cards_are_conserved, tampered(game, {bag: count, bag + 1: groats}), words)


def test_a_piece_that_vanishes_is_caught(game):
    cart = next(v.address for v in setup_of(game).program.variables if v.piece)
    caught(
        testing.pieces_are_conserved, tampered(game, {cart: -state_of(game)[cart]}), "cart cannot"
    )


def test_a_broken_invariant_is_caught():
    game = hoyle.loads(f"{GAME}always some: total > 0").new_game()
    caught(testing.invariants_hold, game, "`some`")


def test_a_stuck_seat_and_the_move_that_leads_there_are_caught():
    game = hoyle.loads(
        GAME.replace("    add size", "    require fresh: total < 2\n    add size")
    ).new_game()
    testing.a_legal_move_exists(game)
    caught(testing.listed_moves_can_be_played, game, "anna is offered `take 2`")
    game.play("take 2")
    caught(testing.a_legal_move_exists, game, "ben must choose")


def test_a_listed_move_that_is_refused_is_caught(game, monkeypatch):
    def refuse(self, move, seat=None):
        raise hoyle.IllegalMove("planted", "No.")

    monkeypatch.setattr(Game, "play", refuse)
    caught(testing.listed_moves_can_be_played, game, "planted")


def test_a_refusal_that_changes_the_game_is_caught(game, monkeypatch):
    play = Game.play

    def careless(self, move, seat=None):
        if (refusal := self.why_not(move, seat)) and not self.moves_made:
            play(self, "take 1")
            raise refusal
        return play(self, move, seat)

    monkeypatch.setattr(Game, "play", careless)
    caught(testing.a_refused_move_changes_nothing, game, "has changed the game")


def test_a_copy_that_is_the_game_itself_is_caught(game, monkeypatch):
    monkeypatch.setattr(Game, "copy", lambda self: self)
    caught(testing.a_copy_is_independent, game, "has changed its copy")


def test_an_undo_that_leaves_the_position_is_caught(game, monkeypatch):
    first = game.legal_moves()[0]
    monkeypatch.setattr(Game, "undo", lambda self: first)
    caught(testing.undo_restores, game, "does not restore")


def test_odds_that_do_not_add_up_are_caught(monkeypatch):
    game = hoyle.loads(GAME).new_game(chance="manual")
    game.play("take 1")
    testing.odds_sum_to_one(game)
    outcomes = game.legal_moves()
    monkeypatch.setattr(Game, "legal_moves", lambda self: outcomes[1:])
    caught(testing.odds_sum_to_one, game, "add up to 2/3")


def test_the_state_machine_finds_a_fault_that_takes_several_moves():
    machine = testing.state_machine(hoyle.loads(f"{GAME}always not_five: total is not 5"))
    with pytest.raises(testing.BrokenProperty, match="not_five"):
        run_state_machine_as_test(machine, settings=settings(SEEDED, report_multiple_bugs=False))


def test_the_strategies_reach_the_end_and_give_both_legal_and_illegal_text(game):
    assert find(testing.games(game.rules), lambda found: found.over, settings=SEEDED).over
    for legal in (True, False):
        find(
            testing.move_texts(game),
            lambda t, legal=legal: (game.why_not(t) is None) == legal,
            settings=SEEDED,
        )
