from collections import Counter

import pytest

import hoyle
from hoyle.core.expressions import Const
from hoyle.core.generator import Generator
from hoyle.core.statements import Block, Halt, MoveAll, MoveCard
from hoyle.interpreter import Interpreter


def game_of(body, **limits):
    rules = hoyle.loads(f'game "G"\nseats a, b\n{body}', limits=hoyle.Limits(**limits))
    return rules.new_game(engine="interpreter")


@pytest.mark.parametrize(
    ("statement", "zones"),
    [
        (MoveCard(Const(3), Const(6), Const(10)), [2, 2, 0, 0, 2, 1, 0, 1]),
        (MoveCard(Const(1), Const(6), Const(6)), [3, 2, 0, 1, 1, 1, 0, 0]),
        (MoveAll(Const(6), Const(10)), [0, 0, 0, 0, 4, 3, 0, 1]),
        (MoveAll(Const(6), Const(6)), [3, 2, 0, 1, 1, 1, 0, 0]),
        (MoveAll(Const(6), None), [0, 0, 0, 0, 1, 1, 0, 0]),
    ],
)
def test_moving_cards_keeps_each_zones_size_with_its_counts(machine_for, statement, zones):
    machine = machine_for([Block((statement,), Halt(), False)], slots=8)
    m = machine.memory([0] * 6 + [3, 2, 0, 1, 1, 1, 0, 0])
    machine.run(m, 0)
    assert list(machine.state(m)[6:]) == zones


@pytest.mark.parametrize(
    ("body", "limits", "line", "said"),
    [
        ("var n = 0\nflow:\n    repeat:\n        n = 1 - n\n", {"work": 5000}, 5, ""),
        ("flow:\n    repeat:\n        roll die: 1..6\n", {"work": 500}, 4, ""),
        ("flow:\n    a chooses x: 1..40, y: 1..40\n", {"moves": 1000}, 4, "1000 moves"),
        ("var n = 0\nflow:\n    a chooses x: 1..3 where x < n\n", {}, 5, "a must choose"),
        (
            "action go:\n    roll die: 1..6\n    require lucky: die > 6\nflow: a chooses go\n",
            {},
            5,
            "lucky",
        ),
        (
            "var n = 0\naction go:\n    repeat 9 times: choose x: 1..9\n    require never: n > 0\n"
            "flow: a chooses go\n",
            {"work": 2000},
            None,
            "",
        ),
        (
            "var n = 0\naction go:\n    repeat 9 times: choose x: 1..2\n    require ever: n = 0\n"
            "flow: a chooses go\n",
            {"look_ahead": 4},
            7,
            "4 choices",
        ),
    ],
)
def test_play_that_cannot_go_on_is_a_fault_at_its_line(body, limits, line, said):
    with pytest.raises(hoyle.RulesError, match=said or None) as caught:
        game = game_of(body, **limits)
        game.play(game.legal_moves()[0])
    assert caught.value.problems[0].line in ((line,) if line else (5, 7))


def test_looking_ahead_stops_at_another_seat():
    game = game_of("action go:\n    b chooses x: 1..2\n    require r: x = 2\nflow: a chooses go\n")
    assert [str(move) for move in game.legal_moves()] == ["go"]
    game.play("go")
    assert [str(move) for move in game.legal_moves()] == ["x 2"]


def test_a_random_move_is_each_legal_move_with_equal_odds():
    game = game_of(
        "action go(x: 1..9):\n    choose y: 1..2\n    require r: x + y > 8\nflow: a chooses go\n"
    )
    engine, generator = Interpreter(game.rules.program()), Generator(1)
    drawn = Counter(engine.random_move(game.key(), 0, generator)[1] for _ in range(1500))
    assert drawn == pytest.approx({7: 500, 8: 500, 9: 500}, abs=60)


def test_a_run_of_playouts_can_be_split_anywhere():
    engine = Interpreter(hoyle.load("hearts").program())
    whole = engine.playouts(9, seed=3)
    parts = engine.playouts(4, seed=3), engine.playouts(5, seed=3, first=4)
    assert whole.decisions == sum(part.decisions for part in parts)
    assert whole.wins == tuple(map(sum, zip(*(part.wins for part in parts), strict=True)))


def test_a_move_too_deep_for_python_is_a_fault():
    names = ", ".join(f"p{n}: 1..1" for n in range(40))
    game = game_of(
        f"var n = 1\naction go:\n    repeat 55 times: choose {names}\n    require r: n > 0\n"
        "flow: a chooses go\n"
    )
    with pytest.raises(hoyle.PlayFault, match="too many arguments"):
        game.legal_moves()
