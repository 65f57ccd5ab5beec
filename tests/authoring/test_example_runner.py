import pytest

import hoyle
from hoyle.authoring import proofread, run_examples
from hoyle.source import Source

GAME = """game "Race"
seats anna, ben
players 1, 2
setting goal = 6 in 1..20
var total = 0
var die = 0
action climb(size: 1..2):
    require small: size = 1 or total > 0  else "Begin with one."
    add size to total
    say "{me} climbs to {total}."
action toss:
    roll pips: 1..6
    die = pips
flow:
    take turns: choose climb, toss
win top: total >= goal
always never_five: total is not 5
"""


def result_of(lines):
    body = "".join(f"    {line.strip()}\n" for line in lines.split(";"))
    (result,) = run_examples(hoyle.loads(f"{GAME}example case:\n    players 2\n{body}"))
    return result


@pytest.mark.parametrize(
    "lines",
    [
        "anna plays climb 1; ben plays climb 2; then total = 3",
        "anna can only climb 1, toss; anna cannot climb 2 because small; ben cannot toss",
        "given total = 4, ben to move; ben plays climb 2; then ben in winners",
        "anna plays toss; chance gives 4; then die = 4",
        "chance gives 2 3; anna plays toss; then die = 2; ben plays toss; then die = 3",
        "set goal = 1; anna plays climb 1; then over",
    ],
)
def test_a_true_example_passes(lines):
    assert result_of(lines).status == "passed"


def test_the_reason_in_one_line_quotes_the_test_that_failed():
    reason = result_of("anna plays climb 1; then total = 2").reason
    assert reason == "`then total = 2`: this does not hold, since the left side is `1`"


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        ("anna plays climb 1; then total = 2", "then total = 2", "left side is `1`"),
        ("anna plays climb 1; then total = 1 and die > 3", "die > 3", "left side is `0`"),
        ("then total = 0 and over", "over", "this does not hold"),
        ("anna plays climb 2", "anna plays climb 2", "Begin with one. (small"),
        ("ben can toss", "ben can toss", "for anna to move"),
        ("anna can only toss", "anna can only toss", "can also play `climb 1`"),
        ("anna cannot toss", "anna cannot toss", "anna can play `toss`"),
        ("given total = 1; anna cannot climb", "anna cannot climb", "anna can play"),
        ("anna cannot climb 2 because top", "because top", "not because of `top`"),
        ("anna plays toss; chance gives 7", "chance gives 7", "chance cannot give 7"),
        ("anna plays climb 1; chance gives 3", "chance gives 3", "nothing was dealt or rolled"),
        ("then totl = 0", "then totl", "did you mean `total`"),
        (
            "given total = 3; anna plays climb 2; ben plays climb 1; then over",
            "anna plays climb 2",
            "`never_five` is broken",
        ),
    ],
)
def test_a_false_example_fails_at_its_line(lines, line, words):
    result = result_of(lines)
    (problem,) = result.problems
    assert result.status == "failed"
    assert line in problem.span.source.text.split("\n")[problem.line - 1]
    assert words in str(result)


def test_a_failure_tells_what_happened_and_the_legal_moves():
    told = str(result_of("anna plays climb 1; then total = 2"))
    assert "anna climbs to 1." in told
    assert "ben can: `climb 1`, `climb 2` or `toss`" in told


WITH_EXAMPLES = f"""{GAME}
example one_step:
    anna plays climb 1
    then total = 1 and not over
example tossing:
    anna can toss
example wrong:
    then total = 9
"""
EXTRA = 'variant "Extra" of race\nvar spare = 0\nexample far:\n    then goal = 6\n'


def fates(variants, settings=None):
    files = [Source(f"{name}.rules", text) for name, text in variants.items()]
    rules = hoyle.load(Source("race.rules", WITH_EXAMPLES), files, settings)
    return {result.name: (result.status, *result.changed_by) for result in run_examples(rules)}


def test_an_inherited_example_is_changed_by_the_variant_that_overturns_it():
    short = 'variant "Short" of race\nset goal = 1\nremove toss\nexample own:\n    then goal = 2\n'
    assert fates({"extra": EXTRA, "short": short}) == {
        "one_step": ("changed", "short"),
        "tossing": ("changed", "short"),
        "far": ("changed", "short"),
        "wrong": ("failed",),
        "own": ("failed",),
    }


def test_an_example_is_changed_by_a_setting_that_overturns_it():
    assert fates({"extra": EXTRA}, {"goal": 1})["one_step"] == ("changed", "goal=1")


def test_an_example_with_a_mistake_does_not_spoil_the_others():
    text = """game "Count"
seats a
var n = 0
setting goal = 2
action go: add 1 to n
flow: take turns: choose go
example misspelt:
    given m = 1
example sound:
    given n = 1
    a plays go
    then n = 2 and goal = 2
example longer:
    set goal = 3
    then goal = 3
"""
    results = run_examples(hoyle.loads(text))
    assert [result.status for result in results] == ["failed", "passed", "passed"]


def test_proofreading_finds_a_mistake_that_only_some_numbers_of_players_have():
    text = GAME.replace("var die = 0", "var die: 0..6 = 14 - 7 * players")
    (problem,) = proofread(Source("race.rules", text)).problems
    assert problem.line == 6 and problem.message.endswith("(with 1 player)")


def test_proofreading_reads_a_files_own_examples_but_excuses_inherited_ones():
    variant = 'variant "Calm" of race\nremove toss\nexample own:\n    anna plays clim 1\n'
    found = proofread(Source("race.rules", WITH_EXAMPLES), [Source("calm.rules", variant)])
    assert [(problem.file, problem.line) for problem in found.problems] == [("calm.rules", 4)]
