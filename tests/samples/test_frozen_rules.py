"""Rule files of version 1, which every later Hoyle must read. Add new samples; never edit these."""

from pathlib import Path

import pytest

import hoyle
from hoyle.authoring import run_examples
from hoyle.source import Source
from hoyle.syntax.grammar import grammar
from hoyle.syntax.layout import read_rule
from hoyle.syntax.lines import rules_of

HERE = Path(__file__).parent
GAME, VARIANTS = HERE / "fair-1.rules", [HERE / "frost-1.rules", HERE / "winter-1.rules"]


@pytest.mark.parametrize(
    ("files", "count"), [([HERE / "duel-1.rules"], 1), ([GAME], 12), ([GAME, *VARIANTS], 3)]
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
