"""A variant reaches a `say` by its number, and an example states what a seat sees."""

from pathlib import Path

import pytest

import hoyle
from hoyle.authoring import run_examples

GAME = Path(__file__).parents[1] / "samples" / "whispers-1.rules"


def load(**variants):
    texts = ((name, f'variant "V" of whispers\n{text}\n') for name, text in variants.items())
    return hoyle.load(GAME, [hoyle.Source(name, text) for name, text in texts])


def said(rules):
    game = rules.new_game(seed=1)
    game.play("guess 1")
    return [[e.text for e in game.last_events(seat) if e.kind == "say"] for seat in game.seats]


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_says_keep_their_numbers_and_their_hearers_under_other_edits(names):
    edits = (
        'in guess:\n    at start: say "Hm."\n    remove say 1',
        'in guess: replace say 2 "Psst."',
    )
    rules = load(**dict(zip(names, edits, strict=True)))
    assert said(rules) == [["Hm.", "Psst.", "Hits: 0."], ["Hm.", "Hits: 0."]]


@pytest.mark.parametrize(
    ("variants", "message"),
    [
        ({"a": 'in guess: replace say "X"'}, "has 3 `say` steps(.|\n)*this is `say 2`"),
        ({"a": "in guess: remove say 4"}, "has 3 `say` steps"),
        ({"a": "in ask: remove say"}, "has no `say` steps"),
        ({"a": "in guess: remove held 1"}, "only a `say` is reached by its number"),
        ({"a": 'in lay: replace say "X"', "b": 'in lay: replace say 1 "Y"'}, "conflict"),
    ],
)
def test_a_say_that_cannot_be_reached_is_an_error(variants, message):
    with pytest.raises(hoyle.RulesError, match=message):
        load(**variants)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("bo cannot see hand[bo]", "bo can see this zone"),
        ("bo can see code[ann]", "bo cannot see this variable"),
        ("bo cannot see Ruby", "bo can see Ruby, and was told: ann lays Ruby."),
        ("bo cannot see 3", "one zone, variable or card"),
    ],
)
def test_a_false_claim_about_sight_fails(claim, message):
    lines = ["given hand[ann] = Ruby, ann to move", "ann plays lay Ruby", claim]
    example = "".join(f"\n    {line}" for line in lines)
    rules = load(a=f"replace zone table: seen by nobody\nexample ours:{example}")
    (result,) = run_examples(rules, ["ours"])
    assert message in str(result)
