"""A change that does nothing is reported."""

import pytest

from hoyle.authoring import proofread
from hoyle.limits import Limits
from hoyle.source import Source


def warnings(bench, **variants):
    found = bench.assemble(**variants).warnings(Limits())
    return [(problem.file, problem.line, problem.message) for problem in found]


@pytest.mark.parametrize(
    "change",
    [
        "set size = 3",
        "set size = original",
        "set round = 1",
        "set Brig.points = 3",
        "replace goal = 10",
        "replace wild(card) = card.rank is A",
        "replace wild(card) = original(card)",
        "replace procedure tidy: original",
        "replace win rich: original",
        "replace zone deck",
        "replace lane ferry: Cork - Ayr",
        "in action sail: replace let wind = 1",
        "in action sail: replace pay: original",
        "offer rest with sail",
        "offer sail with sail",
    ],
)
def test_a_change_that_says_what_the_rules_say_is_reported(bench, change):
    ((file, line, message),) = warnings(bench, ours=change)
    assert (file, line) == ("ours.rules", 2) and "has no effect" in message


@pytest.mark.parametrize(
    "change",
    [
        "set size = 4",
        "set ship.points = 3",
        'replace goal = 10  "Ten wins."',
        'in action rest:\n    "Take a rest."',
        "set size = 4\nset size = original + 1",
        "replace goal = 11\nreplace goal = original * 2",
        "in action sail:\n    remove toll\n    at end: round = 7",
        "remove lane Ayr - Bude\nlane Ayr - Bude",
    ],
)
def test_a_change_with_an_effect_is_not(bench, change):
    assert warnings(bench, ours=change) == []


def test_one_idle_edit_among_others_is_found(bench):
    edits = "in action sail:\n    remove toll\n    replace roll die: 1..6"
    assert [line for _, line, _ in warnings(bench, ours=edits)] == [4]


@pytest.mark.parametrize("change", ["set size = 4", "set Brig.points = 4", "remove rest"])
def test_two_variants_may_make_the_same_change(bench, change):
    assert warnings(bench, one=change, two=change) == []


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("set size = 4", "set size = 5"),
        ("set Brig.points = 4", "remove Brig"),
        ("replace goal = original + 1", "replace goal = 20"),
        ("in action sail: after toll: round = 9", "in action sail: remove pay"),
        ("in action sail: remove toll", "replace action sail: round = 8"),
        ("in action rest: require tired: round > 1", "remove rest"),
        ("lane Ayr - Bude", "replace board:\n    ring track of 4"),
    ],
)
def test_a_change_that_a_later_one_undoes_is_reported(bench, first, later):
    undone = "this change has no effect, since {} undoes it"
    apart = warnings(bench, one=first, two=f"after one\n{later}")
    assert apart == [("one.rules", 2, undone.format("`two`"))]
    together = warnings(bench, one=f"{first}\n{later}")
    assert together == [("one.rules", 2, undone.format("a later line"))]


def test_overturning_an_unknown_example_is_reported(bench):
    (problem,) = bench.assemble(ours="overturns openning").warnings(Limits())
    assert problem.hint == "did you mean `opening`?"
    assert warnings(bench, ours="after absent\noverturns one_of_its_own") == []


def checked(game, text):
    return proofread(Source("ours.rules", f'variant "Ours" of {game}\n{text}'))


def test_a_change_to_a_rule_that_play_never_reaches_is_reported():
    text = "in flow: replace playing: choose roll\nin action hold: require bold: at_risk > 5"
    game = Source(
        "dice.rules",
        'game "Dice"\nseats a, b\nvar at_risk = 0\naction roll: add 1 to at_risk\n'
        "action hold: at_risk = 0\nflow: take turns: step playing: choose roll, hold",
    )
    proof = proofread(game, [Source("ours.rules", f'variant "Ours" of dice\n{text}')])
    assert [(problem.line, problem.message) for problem in proof.warnings] == [
        (3, "this change has no effect: play never reaches the action `hold`")
    ]


def test_removing_the_board_says_that_its_places_stay():
    (warning,) = checked("keezen", "remove board").warnings
    assert "only the board's look" in warning.message and "`replace board:`" in warning.hint
