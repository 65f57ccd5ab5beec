import pytest

from hoyle import wasm
from hoyle.errors import PlayFault

HEAD = """\
game "Faulty"
seats anna, ben
var total = 0
var big = 2000000000
flow:
    take turns until turn = 6: choose act
action act:
"""
FLOW_LINE, FIRST_STEP = 6, 8

FAULTS = {
    "overflow": (["add 1 to total", "big = big * total"], {}, FIRST_STEP + 1),
    "division by zero": (["big = big / total"], {}, FIRST_STEP),
    "remainder by zero": (["big = big mod total"], {}, FIRST_STEP),
    "a sum that overflows": (["total = sum(big for n in 1..3)"], {}, FIRST_STEP),
    "an endless loop": (["repeat: total = 1"], {"work": 500}, FIRST_STEP),
    "endless chance": (["repeat: roll die: 1..6"], {"work": 500}, FIRST_STEP),
    "a vast range": (["total = count(n in 1..big where n = total)"], {"work": 500}, FIRST_STEP),
    "a late refusal": (["roll die: 1..6", "require luck: die > total + 6"], {}, FIRST_STEP + 1),
    "no legal move": (["require never: total > 0"], {}, FLOW_LINE),
    "too many moves": (["roll die: 1..2", "choose n: 1..50"], {"moves": 49}, FIRST_STEP + 1),
    "too deep": (
        ["repeat 9 times: choose n: 1..2", "require last: total = 0"],
        {"look_ahead": 5},
        FLOW_LINE,
    ),
    "too much looking ahead": (
        ["choose a: 1..30", "choose b: 1..30", "require hard: a + b = total"],
        {"work": 500},
        FLOW_LINE,
    ),
    "too long": (["add 1 to total"], {"game_length": 5}, FLOW_LINE),
}


def ruleset(steps):
    return HEAD + "".join(f"    {step}\n" for step in steps)


@pytest.mark.parametrize("kind", FAULTS)
def test_a_fault_names_its_line_in_both_engines(kind, program_of, same_playouts):
    steps, limits, line = FAULTS[kind]
    assert same_playouts(program_of(ruleset(steps), **limits), games=1).line == line


@pytest.mark.parametrize(
    ("steps", "limits"),
    [
        (["choose n: 1..50"], {"moves": 50}),
        (["add 1 to total"], {"game_length": 6}),
    ],
)
def test_play_may_go_right_up_to_a_limit(steps, limits, program_of, same_playouts):
    assert same_playouts(program_of(ruleset(steps), **limits), games=3).games == 3


def test_an_engine_plays_on_after_a_fault(program_of):
    program = program_of(ruleset(["roll die: 0..9", "total = 9 / die"]))
    engine, fresh = wasm.Engine(program), wasm.Engine(program)
    with pytest.raises(PlayFault, match="divides by zero"):
        engine.playouts(100, seed=1)
    assert engine.results(5, 1, cap=0) == fresh.results(5, 1, cap=0)
