"""Rule files of version 1, which every later Hoyle must read. Add new samples; never edit these."""

import random
from pathlib import Path

import pytest

import hoyle
from hoyle.authoring import proofread, run_examples
from hoyle.source import Source
from hoyle.syntax.grammar import grammar
from hoyle.syntax.layout import read_rule
from hoyle.syntax.lines import rules_of

HERE = Path(__file__).parent
GAME, VARIANTS = HERE / "fair-1.rules", [HERE / "frost-1.rules", HERE / "winter-1.rules"]
FERRY = [HERE / "questions-1.rules", HERE / "questions-house-1.rules"]


@pytest.mark.parametrize(
    ("files", "count"),
    [([HERE / "duel-1.rules"], 1), (FERRY, 2), ([GAME], 12), ([GAME, *VARIANTS], 3)],
)
def test_the_examples_of_version_1_still_hold(files, count):
    every = run_examples(hoyle.load(files[0], files[1:]))
    results = [result for result in every if result.span.source.name == str(files[-1])]
    assert [result.status for result in results] == ["passed"] * count, "".join(map(str, results))


@pytest.mark.parametrize("variants", [[], VARIANTS])
def test_both_engines_play_the_samples_alike(variants):
    rules = hoyle.load(GAME, variants)
    ours, theirs = (rules.playouts(20, 3, 1, engine) for engine in ("interpreter", "wasm"))
    assert ours == theirs and ours.decisions > 20


def test_the_examples_of_the_secrets_sample_still_hold():
    results = run_examples(hoyle.load(HERE / "masks-1.rules"))
    assert [result.status for result in results] == ["passed"] * 6, "".join(map(str, results))


@pytest.mark.parametrize(("variants", "count"), [([], 10), ([HERE / "detour-1.rules"], 11)])
def test_the_examples_of_the_order_of_play_still_hold(variants, count):
    results = list(run_examples(hoyle.load(HERE / "relay-1.rules", variants)))
    assert len(results) == count
    assert [str(result) for result in results if result.fails(strict=True)] == []


@pytest.mark.parametrize(("variants", "count"), [([], 3), ([HERE / "whispers-house-1.rules"], 4)])
def test_the_examples_of_sight_still_hold_and_what_is_marked_draws_no_warning(variants, count):
    proof = proofread(HERE / "whispers-1.rules", variants)
    assert (proof.problems, proof.warnings) == ((), ())
    results = list(run_examples(proof.rules))
    assert len(results) == count
    assert [str(result) for result in results if result.fails(strict=True)] == []


def test_the_examples_of_grids_still_hold_and_both_engines_agree():
    rules = hoyle.load(HERE / "grids-1.rules")
    results = run_examples(rules)
    assert [result.status for result in results] == ["passed"] * 10, "".join(map(str, results))
    assert rules.playouts(10, 2, 1, "interpreter") == rules.playouts(10, 2, 1, "wasm")


def test_the_examples_of_positions_and_dice_still_hold_and_both_engines_agree():
    rules = hoyle.load(HERE / "shuttle-1.rules")
    results = run_examples(rules)
    assert [result.status for result in results] == ["passed"] * 4, "".join(map(str, results))
    assert rules.playouts(20, 2, 1, "interpreter") == rules.playouts(20, 2, 1, "wasm")


def test_the_examples_of_resigning_still_hold():
    results = run_examples(hoyle.load(HERE / "leavers-1.rules"))
    assert [result.status for result in results] == ["passed"] * 9, "".join(map(str, results))


def test_the_examples_of_links_still_hold_and_both_engines_agree():
    rules = hoyle.load(HERE / "links-1.rules")
    results = run_examples(rules)
    assert [result.status for result in results] == ["passed"] * 5, "".join(map(str, results))
    assert rules.playouts(20, 2, 1, "interpreter") == rules.playouts(20, 2, 1, "wasm")


def test_both_engines_take_turns_in_the_same_order():
    rules = hoyle.load(HERE / "relay-1.rules")
    ours, theirs = (rules.new_game(4, seed=1, engine=each) for each in ("interpreter", "wasm"))
    choices = random.Random(1)
    while not ours.over:
        assert ours.to_move == theirs.to_move
        move = str(choices.choice([m for m in ours.legal_moves() if m.action != "hurry_and_rest"]))
        ours.play(move)
        theirs.play(move)
    assert theirs.over and ours.moves_made >= 30


def test_the_samples_use_every_construct_of_the_grammar():
    used = set()
    for path in HERE.glob("*.rules"):
        source = Source(path.name, path.read_text("utf-8"))
        for lines in rules_of(source):
            tree = read_rule(lines, source, hoyle.Limits())
            used |= {part.data for part in tree.iter_subtrees()}
    rules = grammar().parser.rules
    constructs = {r.alias or r.origin.name for r in rules if r.alias or not r.options.expand1}
    assert {name for name in constructs if not name.startswith("_")} - used == set()
