"""A file's name never decides what two variants mean, unless a conflict is named."""

import random
from itertools import combinations

import pytest

import hoyle
from hoyle.authoring import run_examples
from hoyle.authoring.lint import warnings_of
from hoyle.limits import Limits
from hoyle.source import Source
from hoyle.variants import assemble

GAME = """\
game "Base"
seats red, blue, green
kind tone: low, high
cards ship:
    name   points
    Sloop  1
board:
    places town: Ayr, Bude, Cork
    lane Ayr - Bude - Cork
zone deck
var purse = 1
var tally = 0
define fee(size) = size
procedure pay(size):
    step lap: add fee(size) to purse
    step wrap: purse = purse mod 50
action sail(size: 1..4):
    require small: size < 4 or purse > 9
    step paying: do pay(size)
action wait: say "{me} waits."
action rest: tally = sum(each.points for each in ship)
    + position(last(tone), tone) + distance(Ayr, Cork)
flow:
    take turns:
        step act: choose sail, rest otherwise wait
end tired: turn >= 12
"""
CHANGES = [
    "in procedure pay: at start: require lap: size is not {n}",
    "in procedure pay: at end: step lap: add {n} to tally",
    "in procedure pay: remove lap",
    "in procedure pay: replace lap: add {n} to purse",
    "in procedure pay: after lap: purse = purse * {n}",
    "in procedure pay: before wrap: add {n} to purse",
    "in procedure pay: require {own}: size is not {n}",
    "in procedure pay: at end: if size = {n}: me gets another turn",
    "in procedure pay: at end: if size = {n}: me goes next",
    "in procedure pay: at end: if size = {n}: play reverses",
    "replace procedure pay: if size is not {n}: original",
    "replace procedure pay(size): do original(size + {n})",
    "in action sail: after small: add {n} to purse",
    "in action sail: before small: add {n} to purse",
    "in action sail: require {own}: purse mod 2 = 1",
    "in action sail: at start: let size = {n}",
    "in action sail: replace require small: original and size is not {n}",
    "in action sail: remove small",
    "replace fee(size) = original(size) + {n}",
    "replace fee(size) = original(size) * {n}",
    "replace fee(size) = if size is {n} then 7 else original(size)",
    "when {own}: turn ends: purse = purse * {n} mod 50",
    "when {own}: turn ends: add {n} to purse",
    "when {own}: turn ends: add purse to tally",
    "when {own}: turn ends: next(me, {n}) goes next",
    "win {own}: turn >= 5",
    "draw {own}: turn >= 5",
    "add to tone: {own}",
    "add to ship: {own}",
    "set ship.points = {n}",
    "lane Ayr - Cork",
    "remove lane Ayr - Cork",
    "action {own}: add {n} to tally\noffer {own} with rest",
    "remove rest",
]
PAIRS = 40


def outcome(one, other, names):
    """`conflict`, `refused`, or all that happens in some seeded games."""
    files = [
        Source(f"{name}.rules", f'variant "House" of base\n{text}')
        for name, text in zip(names, (one, other), strict=True)
    ]
    game = Source("base.rules", GAME)
    try:
        if any("conflict" in p.message for p in assemble(game, files).warnings(Limits())):
            return "conflict"
        rules = hoyle.load(game, files)
        if "goes next" in one and any("overrules" in p.message for p in warnings_of(rules)):
            return "conflict"
    except hoyle.RulesError as error:
        return "conflict" if any("conflict" in p.message for p in error.problems) else "refused"
    story, choices = [], random.Random(1)
    for _ in range(2):
        played = rules.new_game(players=3, seed=1, engine="interpreter")
        while not played.over and (moves := sorted(map(str, played.legal_moves()))):
            story.append((played.to_move, moves, played.view(None)["vars"]))
            played.play(choices.choice(moves))
        story.append(played.winners)
    return story


def test_renaming_two_variants_changes_nothing_or_a_conflict_is_named():
    choices, compared = random.Random(14), 0
    pairs = [*combinations(CHANGES, 2), *zip(CHANGES, CHANGES, strict=True)]
    for one, other in choices.sample(pairs, PAIRS):
        texts = one.format(n=2, own="first_own"), other.format(n=3, own="second_own")
        ours, theirs = outcome(*texts, "ab"), outcome(*texts, "ba")
        assert ours == theirs, texts
        compared += isinstance(ours, list)
    assert compared > PAIRS / 2


@pytest.mark.parametrize("name", ["a_lap", "z_lap"])
def test_a_step_outlives_an_unrelated_variants_removal_of_its_namesake(name):
    text = """variant "No twelve" of keezen
in procedure go:
    at start: require lap: count is not 12
example twelve_is_refused:
    given pawn[red][1] at track[5], hand[red] = QH
    red cannot advance QH pawn[red][1] 12
"""
    rules = hoyle.load("keezen", ["classic", Source(f"{name}.rules", text)])
    (result,) = run_examples(rules, only=["twelve_is_refused"])
    assert result.status == "passed"
    assert rules.assembly.warnings(rules.limits) == ()


@pytest.mark.parametrize("step", ["me goes next", "me gets another turn", "play reverses"])
def test_two_variants_that_add_an_extra_turn_or_a_reversal_stack(step):
    one, other = (f"in procedure pay: at end: if size = {n}: {step}" for n in (1, 2))
    assert isinstance(outcome(one, other, "ab"), list)


def test_after_settles_the_order_of_two_triggers(bench):
    one, two = "when one: turn ends: round = 1", "when two: turn ends: add 1 to round"
    (warning,) = bench.assemble(one=one, two=two).warnings(Limits())
    assert "both use `round`" in warning.message and "`after one`" in warning.hint
    assert bench.assemble(one=one, two=f"after one\n{two}").warnings(Limits()) == ()
