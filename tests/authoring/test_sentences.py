"""A book's sentences follow the settings, the variants and the language."""

import pytest

import hoyle
from hoyle.authoring import proofread, rulebook
from hoyle.source import Source

GAME = """game "Climb"
seats anna, ben
setting goal = 3 in 1..9
setting rungs = 6 in 1..9
var height per seat = 0
define stride = 1  "A stride is one rung."
action climb:
    "Climb towards rung {goal}."
    require room: height[me] < rungs
    step up: add stride to height[me]
action rest:
    "Rest, on one of six rungs."
    require room: height[me] < rungs
flow:
    take turns: choose climb, rest
win top: height[me] >= goal  "The first to rung {goal} wins."
"""


def house(changes):
    return [Source("house.rules", f'variant "House" of climb\n    "Ours."\n{changes}\n')]


def warnings(changes, game=GAME):
    proof = proofread(Source("climb.rules", game), house(changes))
    assert not proof.problems
    return [warning.message for warning in proof.warnings]


def family_part(book):
    return book[: book.rindex("\n## ")]


def test_a_quoted_setting_has_its_value_wherever_the_sentence_goes():
    rules = hoyle.loads(GAME, settings={"goal": 1})
    game = rules.new_game()
    assert game.legal_moves()[0].description == "Climb towards rung 1."
    assert game.view("anna")["prompt"]["actions"]["climb"] == "Climb towards rung 1."
    game.play("climb")
    assert "The first to rung 1 wins." in game.history("anna")[-1]["text"]
    assert "Climb towards rung 1." in rulebook(rules)


def test_a_translation_quotes_the_setting_too(tmp_path):
    file = tmp_path / "fi.po"
    file.write_text(
        'msgctxt "climb.text"\nmsgid "Climb towards rung {goal}."\nmsgstr "{goal}:een!"\n'
    )
    rules = hoyle.loads(GAME, settings={"goal": 5}, language=file)
    assert rules.new_game().legal_moves()[0].description == "5:een!"


def test_other_braces_are_only_text():
    game = GAME.replace("rung {goal}.", "{gaol}, {1 + 1} or } {.")
    move = hoyle.loads(game).new_game().legal_moves()[0]
    assert move.description == "Climb towards {gaol}, {1 + 1} or } {."
    assert warnings("", game) == [
        "`gaol` is not a setting, so this rule's sentence shows it in braces"
    ]
    assert warnings('    "Climb to {gaol}."\nset goal = 4') == [
        "`gaol` is not a setting, so this file's sentence shows it in braces"
    ]


@pytest.mark.parametrize(
    ("change", "rule", "old"),
    [
        ("replace stride = original + 1", "the definition `stride`", "A stride is one rung"),
        ("in action climb: replace up: height[me] = 2", "the action `climb`", "Climb towards"),
        ("in action climb: remove room", "the action `climb`", "Climb towards"),
        ("replace win top: original and turn > 4", "the ending `top`", "The first to"),
    ],
)
def test_a_sentence_that_is_left_is_warned_of_and_leaves_the_book(change, rule, old):
    assert warnings(change) == [f"this changes {rule}, and leaves its sentence"]
    book = family_part(rulebook(hoyle.loads(GAME, house(change))))
    assert old not in book and book.count("Ours.") == 1


@pytest.mark.parametrize(
    "change",
    [
        'replace stride = original + 1  "A stride is two rungs."',
        'replace stride = original + 1\nin stride:\n    "A stride is two rungs."',
    ],
)
def test_a_new_sentence_takes_the_place_of_the_old(change):
    assert warnings(change) == []
    book = family_part(rulebook(hoyle.loads(GAME, house(change))))
    assert "two rungs. **(changed by House)**" in book and "one rung" not in book


def test_a_cards_text_that_is_left_is_warned_of():
    game = GAME.replace("    step up:", "    do effect of Rope\n    step up:") + (
        'zone deck\ncards gear: Rope\ncard Rope:\n    "Go up one."\n    effect: add 1 to height[me]'
    )
    change = "in card Rope:\n    replace effect: add 2 to height[me]"
    assert warnings(change, game) == ["this changes what `Rope` does, and leaves its text"]
    assert warnings(change.replace(":\n", ':\n    "Go up two."\n'), game) == []


def test_a_rule_that_only_gains_a_step_keeps_its_sentence():
    change = "in action climb: require early: turn < 9"
    assert warnings(change) == []
    assert "Climb towards rung 3.\n\n- Ours." in rulebook(hoyle.loads(GAME, house(change)))


def test_a_number_that_a_setting_has_left_behind_is_warned_of():
    assert warnings("set rungs = 8") == ["the sentence of the action `rest` still says six"]
    assert warnings("set goal = 4") == []


def test_a_replaced_flow_is_told_even_if_a_step_has_no_plain_words():
    change = "replace flow:\n    height[ben] = (turn + 1) * 2 mod 3\n    take turns: choose climb"
    assert "On your turn: Choose *Climb*." in rulebook(hoyle.loads(GAME, house(change)))


def test_the_goal_comes_first_and_then_the_set_up_a_turn_and_the_cards():
    book = rulebook(hoyle.load("parkkipeli", ["short"]), players=2)
    parts = ("## The goal", "## Set-up", "```text", "## A turn", "## What the cards do")
    assert sorted(parts, key=book.index) == list(parts)
    assert "at least 24 shares in your book and 4 different people" in book


def test_a_variants_sentence_goes_when_its_setting_is_set_again():
    assert "24 shares" not in family_part(
        rulebook(hoyle.load("parkkipeli", ["short"], settings={"shares_needed": 30}))
    )


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ("draw stuck: next(me) cannot move", "the next player cannot move"),
        ("draw stuck: me cannot rest", "you cannot play “rest”"),
        (
            "draw again: height repeats 2 times within 9 turns",
            "the position has occurred 2 times before in the last 9 turns",
        ),
        (
            "var die per 1..2: 1..6\nin action climb:\n    at end: roll die keeping 6",
            "“die”, but keep 6",
        ),
    ],
)
def test_legal_moves_repetition_and_dice_have_plain_words(change, told):
    variant = Source("house.rules", f'variant "House" of climb\n{change}\n')
    assert told in rulebook(hoyle.loads(GAME, [variant]))


def test_a_boards_sentence_and_a_test_for_an_empty_cell_are_in_the_book():
    book = rulebook(
        hoyle.loads(
            'game "G"\nseats a\nboard:\n    "North is uphill."\n    grid cell a..b by 1..2\n'
            "var stone per cell: seat or none\n"
            "action put(spot: ray(a1, north)):\n"
            "    require free: stone[spot] is none\n    stone[spot] = me\n"
            "flow:\n    take one turn each: choose put\n"
        )
    )
    assert "North is uphill." in family_part(book)
    assert "the place has no “stone”" in family_part(book)
