"""`replace board:`, and the errors on the way to it."""

import pytest

import hoyle
from hoyle.source import Source

BOARD = "replace board:\n    places town: Ayr, Dale\n    lane Ayr - Dale"


def test_a_new_board_takes_the_place_of_every_place_and_lane(bench):
    names = {getattr(getattr(rule, "name", None), "text", "") for rule in bench.rules(ours=BOARD)}
    lanes = [rule for rule in bench.rules(ours=BOARD) if hasattr(rule, "stops")]
    assert "ferry" not in names
    assert [[stop.text for stop in lane.stops] for lane in lanes] == [["Ayr", "Dale"]]


@pytest.mark.parametrize("other", ["lane Ayr - Cork", "add to town: Eye", "ring track of 4"])
@pytest.mark.parametrize("name", ["a", "z"])
def test_a_new_board_conflicts_with_any_other_change_to_the_old(bench, other, name):
    problems = bench.problems(ours=BOARD, **{name: other})
    assert any("conflict: both change" in problem.message for problem in problems)


def test_a_shorter_list_of_places_is_blamed_for_the_lanes_that_it_breaks(bench):
    (problem,) = bench.problems(ours="set Brig.points = 2\nreplace places town: Ayr, Bude, Cork")
    assert problem.line == 3 and "no longer has `w1`" in problem.message
    assert "`replace board:`" in problem.hint


def test_a_second_board_is_pointed_to_replace_board(bench):
    (problem,) = bench.problems(ours="board:\n    places town: Ayr, Dale")
    assert "`replace board:`" in problem.hint


def test_a_table_that_loses_a_row_is_blamed_rather_than_a_cell_on_the_same_line():
    game = Source(
        "base.rules",
        'game "Base"\nseats a, b\ncards ship:\n    name  points\n    Brig  1\n'
        "zone deck\ncards gust: Gale, Calm\naction go: require odd: Brig is not Gale\n"
        "flow: take turns: choose go",
    )
    ours = 'variant "Ours" of base\nreplace cards gust: Calm\nset Brig.points = 2'
    with pytest.raises(hoyle.RulesError) as caught:
        hoyle.load(game, [Source("ours.rules", ours)])
    assert [(problem.file, problem.line) for problem in caught.value.problems] == [
        ("ours.rules", 2)
    ]


@pytest.mark.parametrize("line", ["replace board:", "flow:", "replace flow:", "board:"])
def test_a_refused_line_is_never_its_own_advice(line):
    with pytest.raises(hoyle.RulesError) as caught:
        hoyle.loads(f'variant "Ours" of pig\n{line}\n')
    assert all(f"`{line}`" not in problem.hint for problem in caught.value.problems)
