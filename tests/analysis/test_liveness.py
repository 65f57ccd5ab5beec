import random
from pathlib import Path

import pytest

import hoyle
from hoyle.analysis.liveness import Liveness
from hoyle.core.program import ASKED, CHANCE
from hoyle.interpreter.machine import Machine

CONSTRUCTS = sorted((Path(__file__).parent.parent / "language" / "constructs").glob("*.rules"))


def answers(machine, m):
    """All that can happen next: each outcome of chance, or each legal move of each seat."""
    if m[CHANCE]:
        return [(None, outcome) for outcome in machine.outcomes(m)]
    return [(seat, move) for seat in machine.asked(m) for move in machine.legal(m, seat)]


def after(machine, m, answer):
    m, log, (seat, move) = m.copy(), [], answer
    if seat is None:
        machine.fall(m, move, log)
    else:
        machine.make(m, seat, move, log)
    return m, log


def opening(machine):
    machine.run(m := machine.memory(), 0)
    return m


def positions(rules):
    """The canonical states of a whole game, without those in which chance is due."""
    machine = Machine(rules.program())
    canonical = Liveness(machine.program).canonical
    seen, pending = set(), [opening(machine)]
    while pending:
        if (state := canonical(pending.pop())) not in seen:
            seen.add(state)
            m = machine.memory(state)
            pending += [after(machine, m, answer)[0] for answer in answers(machine, m)]
    return {state for state in seen if not state[CHANCE]}


def test_tic_tac_toe_has_5478_positions():
    assert len(positions(hoyle.load("tic_tac_toe"))) == 5478


@pytest.mark.sampled(3)
@pytest.mark.parametrize("source", [*hoyle.bundled(), *CONSTRUCTS], ids=lambda s: Path(s).stem)
def test_clearing_or_scrambling_the_dead_slots_changes_nothing(source):
    play_with_other_dead_slots(hoyle.load(source).program())


def test_the_frames_of_a_procedure_that_is_entered_twice_stay_live():
    rules = hoyle.loads("""
game "Echo"
seats north, south
cards coin: penny, pound
zone bank
zone pot
var tips = 0

procedure pay(bonus):
    north chooses tip: 1..3
    if bank is not empty: deal 1 from bank to pot
    south chooses thanks: 1..2
    add bonus * tip + thanks to tips

when small: penny enters pot: do pay(tips mod 5)
when large: pound enters pot: do pay(tips mod 5)

flow:
    north chooses start: 1..4
    tips = start
    deal 1 from bank to pot
""")
    play_with_other_dead_slots(rules.program())


def play_with_other_dead_slots(program):
    """Plays at random, and checks each step against states that differ in their dead slots."""
    machine, canonical, rng = Machine(program), Liveness(program).canonical, random.Random(1)
    m = opening(machine)
    for _ in range(250):
        if not (offered := answers(machine, m)):
            break
        state, answer = canonical(m), rng.choice(offered)
        live = canonical([*m[: program.frames], *[1] * (len(state) - program.frames)])
        noise = [
            value if slot < program.frames or live[slot] else rng.randrange(1, 1000)
            for slot, value in enumerate(state)
        ]
        m, log = after(machine, m, answer)
        for other in map(machine.memory, (state, noise)):
            assert answers(machine, other) == offered
            other, other_log = after(machine, other, answer)
            assert (canonical(other), other_log) == (canonical(m), log)


def test_a_state_that_has_yet_to_start_is_left_as_it_is():
    program = hoyle.load("pig").program()
    state = (*program.initial[:-1], 7)
    assert not any(state[: ASKED + len(program.seats)])
    assert Liveness(program).canonical(state) == state


def test_a_pile_of_chosen_cards_is_forgotten_after_its_last_use():
    rules = hoyle.loads("""
game "Piles"
seats north, south
cards playing_card: J, Q, K
zone deck: seen by everybody
flow:
    north chooses shown: 2 cards from deck
    say "North has chosen {count(shown)} cards."
    south chooses answer: 1..1
""")
    # North holds no card or one of three, then south is asked, and then the game is over.
    assert len(positions(rules)) == 1 + 3 + 1 + 1
