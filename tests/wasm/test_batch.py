import gc
import random

import pytest

from hoyle import wasm
from hoyle.core.generator import Generator
from hoyle.errors import IllegalMove, UsageError
from hoyle.interpreter.machine import Machine


@pytest.mark.parametrize("name", ["tic_tac_toe", "keezen", "parkkipeli"])
def test_a_batch_steps_as_the_interpreter_does(name, program_of):
    program = program_of(name)
    batch, machine = wasm.Batch(program, games=3, seed=9), Machine(program)
    games = [(machine.memory(), Generator.for_game(9, index)) for index in range(3)]
    rng = random.Random(1)
    for m, _ in games:
        machine.run(m, 0)
    for _ in range(60):
        for m, generator in games:
            machine.settle(m, generator)
        assert batch.states.tolist() == [list(machine.state(m)) for m, _ in games]
        assert batch.seats.tolist() == [min(machine.asked(m), default=-1) for m, _ in games]
        moves = []
        for (m, _), seat, mask in zip(games, batch.seats, batch.masks.tolist(), strict=True):
            legal = {}
            for move in machine.legal(m, seat) if seat >= 0 else ():
                option = machine.decision(m, seat).options[move[0]]
                legal[batch.numbering.family(option).number(move[1:])] = move
            assert [number for number, bit in enumerate(mask) if bit] == sorted(legal)
            moves.append(rng.choice(sorted(legal) or [-1]))
            if legal:
                machine.make(m, seat, legal[moves[-1]])
        batch.step(moves)


@pytest.fixture
def pair(program_of):
    return wasm.Batch(program_of("tic_tac_toe"), games=2, seed=1)


def test_a_finished_game_keeps_its_scores_until_it_is_restarted(pair):
    for moves in ([0, 0], [3, 3], [1, 1], [4, 4], [2, 8]):
        pair.step(moves)
    assert (pair.seats.tolist(), pair.scores.tolist()) == ([-1, 1], [[1, -1], [0, 0]])
    pair.restart()
    assert pair.seats.tolist() == [0, 1]
    assert [sum(mask) for mask in pair.masks.tolist()] == [9, 4]


@pytest.mark.parametrize("move", [4, 9, -1])
def test_an_illegal_move_changes_no_game(pair, move):
    pair.step([4, 4])
    before = pair.states.tolist()
    with pytest.raises(IllegalMove, match="game 1"):
        pair.step([0, move])
    assert pair.states.tolist() == before


@pytest.mark.parametrize("moves", [[0], [0, 1.5], [0, 2**40], ["a", "b"]])
def test_moves_of_the_wrong_shape_are_refused(pair, moves):
    with pytest.raises(UsageError):
        pair.step(moves)


def test_numpy_arrays_follow_the_games_and_outlive_the_batch(program_of):
    numpy = pytest.importorskip("numpy")
    batch = wasm.Batch(program_of("tic_tac_toe"), games=4, seed=1)
    masks = numpy.asarray(batch.masks)
    batch.step(masks.argmax(axis=1))
    del batch
    gc.collect()
    assert masks.tolist() == [[0] + [1] * 8] * 4


def test_moves_too_many_for_a_mask_are_refused(program_of):
    text = 'game "Wide"\nseats a\nvar most = 3\nflow:\n    a chooses n: 1..most\n'
    with pytest.raises(UsageError, match="mask"):
        wasm.Batch(program_of(text), games=1, seed=1)
