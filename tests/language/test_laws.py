"""Laws: what they refuse, what variants do to them, and what is said where they cannot bind."""

import re
from pathlib import Path

import pytest

import hoyle
from hoyle.authoring import run_examples
from hoyle.bundle import RULESETS
from hoyle.check import review
from hoyle.check.bypasses import warn_of_bypassed_conditions
from hoyle.check.environment import Environment
from hoyle.rulebook import rulebook
from hoyle.source import Source
from hoyle.variants import assemble

ROOT = Path(__file__).parents[2]
FORDS = ROOT / "tests" / "samples" / "laws-1.rules"
ENGINES = ("interpreter", "wasm")


def variant(text, game="'laws-1'"):
    return Source("ours.rules", f'variant "Ours" of {game}\n{text}')


def warnings(text):
    return review(assemble(FORDS, [variant(text)]).ruleset, {}, hoyle.Limits())


def legal(game):
    return set(map(str, game.legal_moves()))


@pytest.fixture(scope="module")
def fords():
    return hoyle.load(FORDS)


def test_the_samples_examples_hold_and_it_draws_no_warning(fords):
    assert [result.status for result in run_examples(fords)] == ["passed"] * 8
    assert review(fords.assembly.ruleset, {}, hoyle.Limits()) == ()


@pytest.mark.parametrize("engine", ENGINES)
def test_a_refusal_gives_the_laws_name_and_message(fords, engine):
    refusal = fords.new_game(engine=engine).why_not("stride 1")
    assert refusal.rule == "no_ambush" and "is safe." in str(refusal)


def test_the_readmes_house_rule_is_true_of_a_split_seven():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    example = """
example a_seven:
    given pawn[red][1] at track[5], pawn[red][2] at track[8], pawn[blue][1] at track[9]
    given hand[red] = 7H 3H
    red cannot advance 3H pawn[red][1] 3 because spare_own
    red plays split 7H
    red cannot part pawn[red][1] 3 because spare_own
    red plays part pawn[red][1] 4
    then pawn[blue][1].at is yard[blue]
"""
    text = re.search(r'title="ours.rules"\n(.*?)```', readme, re.DOTALL)[1]
    rules = hoyle.load(Source("ours.rules", text + example))
    (ours,) = (each for each in hoyle.authoring.examples_of(rules) if each.name.text == "a_seven")
    assert hoyle.authoring.run_example(rules, ours).status == "passed"


def test_a_law_binds_an_action_that_a_variant_adds():
    text = "action leap(count: 5..6): do walk(count)\noffer leap with stride"
    moves = legal(hoyle.load(FORDS, [variant(text)]).new_game())
    assert "leap 5" in moves and "leap 6" not in moves


@pytest.mark.parametrize(
    ("change", "refused"),
    [
        ("remove no_ambush", set()),
        ("replace never no_ambush: scout lands on bank[4]", {"stride 3"}),
        ("replace never no_ambush: original and turn > 0", set()),
        ("replace never no_ambush: original and turn = 0", {"stride 1"}),
    ],
)
def test_a_variant_changes_a_law_by_its_name(change, refused):
    game = hoyle.load(FORDS, [variant(change)]).new_game()
    assert {"stride 1", "stride 2", "stride 3"} - legal(game) == refused


GAMBLE = "action gamble:\n    roll die: 5..7\n    {}\noffer gamble with stride"


@pytest.mark.parametrize("engine", ENGINES)
def test_a_law_that_is_broken_after_chance_is_a_fault(engine):
    game = hoyle.load(FORDS, [variant(GAMBLE.format("add die to load[me]"))]).new_game(
        engine=engine
    )
    with pytest.raises(hoyle.PlayFault, match=r"`overloaded`.*too late"):
        game.play("gamble")


@pytest.mark.parametrize(
    ("text", "law"),
    [
        (GAMBLE.format("move scout[me] to bank[die]"), "deep_water"),
        (GAMBLE.format("move Stone from store to bag[me]"), "no_stones"),
        ("in action heave:\n    at start: next(me) chooses nod: 1..2", "overloaded"),
        (
            "when soaked: Stone enters river: add 1 to load[me]\n"
            + GAMBLE.format("move every Stone from store to river"),
            "overloaded",
        ),
    ],
)
def test_the_checker_names_a_law_that_lies_past_chance_or_another_seat(text, law):
    late = f"`{law}` can be broken when it is too late to refuse the move"
    assert late in [warning.message for warning in warnings(text)]


def test_a_choice_that_may_be_declined_after_a_roll_is_bound_without_a_warning():
    text = GAMBLE.format("may choose take")
    assert [w for w in warnings(text) if "no_stones" in w.message] == []


def test_a_step_outside_any_action_is_warned_of_and_is_not_refused():
    text = "when tide: turn ends: move every Bread from store to river"
    assert [w.message for w in warnings(text)] == [
        "a step outside any action can break `no_waste`, and play then goes on"
    ]
    game = hoyle.load(FORDS, [variant(text)]).new_game()
    game.play("stride 2")
    assert game.view("ann")["zones"]["river"]["count"] == 4


def test_a_step_of_a_turn_that_changes_what_a_law_tests_is_warned_of():
    assert [w.message for w in warnings("when rain: turn starts: add 1 to load[me]")] == [
        "a step outside any action can break `overloaded`, and play then goes on"
    ]


def test_a_law_that_nothing_can_break_is_warned_of():
    assert [w.message for w in warnings("never idle: Stone enters store")] == [
        "no action can break `idle`"
    ]


def bypasses(*files):
    env = Environment(assemble(*files).ruleset, [], hoyle.Limits())
    warn_of_bypassed_conditions(env)
    return [warning.message for warning in env.report.warnings]


SPARE = "in action advance:\n    require spare: no other in pawn[me]: other.at is landing\n"


def test_a_condition_that_another_action_bypasses_is_warned_of():
    assert bypasses(variant(SPARE, "keezen")) == [
        "`split` can also do `go`, where `spare` does not apply"
    ]


@pytest.mark.parametrize(
    "text",
    [
        SPARE + "in action split:\n    require spare: true",
        "in action advance:\n    require no_queens: card.rank is not Q",
        "in action swap:\n    require earned: any mine in pawn[me]: mine.at in home",
    ],
)
def test_a_condition_that_is_meant_for_one_action_is_not(text):
    assert bypasses(variant(text, "keezen")) == []


def test_no_variant_in_the_repository_draws_that_warning():
    paths = [*RULESETS.glob("*/*.rules"), *Path(__file__).parent.glob("house_rules/*.rules")]
    assert len(paths) > 30 and [found for path in paths for found in bypasses(path)] == []


def test_the_rule_book_gives_each_law(fords):
    book = rulebook(fords)
    assert "You may make no move that brings Stone to your bag pile. “That is too heavy.”" in book
    worded = variant('never calm: luck > 9  else "Calm down."\n    "Luck stays below ten."')
    assert "Luck stays below ten." in rulebook(hoyle.load(FORDS, [worded]))
    assert "You may make no move after which your “load” is more than 4." in book
