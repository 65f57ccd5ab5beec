"""Loops over a row of a variable that is chosen in play, which are compiled to vectors."""

import hoyle
from hoyle.wasm.module import compile_module

ROWS = """game "Rows"
seats a, b, c
board:
    line point of 13
var men per seat, point = it.number * owner.number mod 5
var total per seat = 0
action lift(spot: point):
    require several: men[me][spot] > 2
    total[me] = sum(men[me][other] * other.number for other in point)
flow:
    take one turn each: choose lift
"""


def test_each_seat_reads_its_own_row():
    rules = hoyle.loads(ROWS)
    assert "v128.load (i32.shl" in compile_module(rules.program()).text
    game = rules.new_game(engine="wasm")
    for number, seat in enumerate("abc", 1):
        men = {point: point * number % 5 for point in range(1, 14)}
        moves = [str(move) for move in game.legal_moves()]
        assert moves == [f"lift point.{point}" for point in men if men[point] > 2]
        game.play(moves[0])
        assert game.view(seat)["vars"][f"total.{seat}"] == sum(p * men[p] for p in men)
