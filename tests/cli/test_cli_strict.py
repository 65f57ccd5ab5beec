"""`hoyle test` on examples that a variant overturns."""

import json
from pathlib import Path

import pytest

FILES = {
    "race": """game "Race"
seats anna
setting stride = 1 in 1..9
var total = 0
action climb: add stride to total
flow: take turns: choose climb
win top: total >= 9
example one_step:
    anna plays climb
    then total = 1
example a_stride_is_one:
    then stride = 1
example all_start_level:
    then total = 0
""",
    "half_said": 'variant "Half" of race\nset stride = 2\noverturns a_stride_is_one',
    "said": 'variant "Said" of race\nset stride = 2\noverturns a_stride_is_one, one_step',
    "too_much": 'variant "Much" of race\nset total = 1\noverturns a_stride_is_one',
    "timid": 'variant "Timid" of race\nexample short_steps:\n    then stride < 2',
    "later": 'variant "Later" of race after said\nexample short_steps:\n    then stride < 2',
}


@pytest.fixture
def run(command):
    for name, text in FILES.items():
        Path(f"{name}.rules").write_text(text, encoding="utf-8")

    def run(variants, flags=""):
        files = "".join(f" --with {name}.rules" for name in variants.split())
        return command(f"test race.rules{files} --games 0 {flags}")

    return run


def test_an_example_that_is_not_named_comes_first_and_fails_only_under_strict(run):
    lenient, strict = run("half_said"), run("half_said", "--strict")
    assert (lenient.status, strict.status) == (0, 1)
    assert lenient.out.index("overturns one_step\n") < lenient.out.index("a_stride_is_one")
    assert "Examples: 1 passed, 1 changed, 1 failed" in strict.out


def test_named_examples_and_settings_pass_strict(run):
    assert run("said", "--strict").status == 0
    assert run("", "--strict --set stride=2").status == 0


@pytest.mark.parametrize(("name", "status"), [("timid", 0), ("later", 1)])
def test_a_variants_example_that_fails_under_another_is_a_clash(run, name, status):
    found = run(f"said {name}")
    assert found.status == status
    assert f"The variants {name} and said clash: {name}'s example short_steps fails" in found.out
    assert run(f"said {name}", "--strict").status == 1


def test_naming_an_example_that_still_passes_is_warned_of(run):
    (warning,) = json.loads(run("too_much", "--json").out)["warnings"]
    assert "`a_stride_is_one` is not overturned" in warning["message"]


@pytest.mark.parametrize(("only", "ran"), [("one_step", "one_step"), ("timid", "short_steps")])
def test_only_picks_an_example_or_a_variant(run, only, ran):
    examples = json.loads(run("timid", f"--only {only} --json").out)["examples"]
    assert [example["name"] for example in examples] == [ran]


def test_only_with_an_unknown_name_offers_the_nearest(run):
    found = run("", "--only one_stp")
    assert found.status != 0 and "did you mean `one_step`?" in found.err
