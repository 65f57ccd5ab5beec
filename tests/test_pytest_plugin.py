import pytest

pytest_plugins = ["pytester"]

GAME = """game "Race"
seats anna
var total = 0
action climb:
    step rise: add 1 to total
flow:
    take turns: choose climb
win top: total >= 3
example one_step:
    anna plays climb
    then total = 1
"""


@pytest.fixture
def run(pytester):
    def run(files, *arguments):
        for name, text in files.items():
            (pytester.path / name).parent.mkdir(exist_ok=True)
            (pytester.path / name).write_text(text)
        return pytester.runpytest_inprocess("-v", "-p", "no:hypothesispytest", *arguments)

    return run


def test_each_example_is_a_test_that_fails_at_its_line(run):
    result = run({"race.rules": f"{GAME}example wrong:\n    then total = 9\n"})
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*::one_step PASSED*", "*race.rules:13:*this does not hold*`0`"])


def test_a_file_with_a_mistake_fails_and_lets_others_run(run):
    result = run({"race.rules": GAME, "bad.rules": 'game "Bad"\nseats a b c ]\n'})
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*bad.rules:2:*"])


def test_a_variant_finds_the_files_it_names_and_runs_only_its_own_examples(run):
    fast = 'variant "Fast" of race\nin action climb:\n    replace rise: add 2 to total\n'
    both = (
        'variant "Both" of race with fast\nexample two:\n    anna plays climb\n    then total = 2'
    )
    result = run({"race.rules": GAME, "race/fast.rules": fast, "race/both.rules": both}, "race")
    result.assert_outcomes(passed=3)


def test_collection_can_be_kept_to_some_folders(run):
    files = {
        "good/race.rules": GAME,
        "bad/x.rules": "?",
        "pytest.ini": "[pytest]\nhoyle_rules = good",
    }
    run(files).assert_outcomes(passed=2)
    run({}, "bad/x.rules").assert_outcomes(failed=1)


def test_random_games_are_played_when_asked_for(run):
    files = {"race.rules": f"{GAME}always low: total < 2\n"}
    run(files).assert_outcomes(passed=2)
    result = run({}, "--hoyle-games=3")
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["example low_holds:"])


@pytest.mark.parametrize(("line", "failed"), [("", 1), ("overturns one_step\n", 0)])
def test_strict_fails_a_variant_that_overturns_an_example_unsaid(run, line, failed):
    fast = 'variant "Fast" of race\nin action climb:\n    replace rise: add 2 to total\n'
    result = run({"race.rules": GAME, "fast.rules": fast + line}, "--hoyle-strict")
    result.assert_outcomes(passed=4 - failed, failed=failed)
