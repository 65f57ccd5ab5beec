"""An export speaks the language that it was exported in."""

from pathlib import Path

import hoyle
from hoyle.export import export

SAMPLES = Path(__file__).parents[1] / "wording"


def test_an_export_has_the_librarys_words_with_forms_and_plurals(script, in_node, tmp_path):
    market = hoyle.Source("market.rules", (SAMPLES / "market.rules").read_text("utf-8"))
    rules = hoyle.load(market, language=SAMPLES / "market.fi.po")
    export(rules, tmp_path)
    calls = script(rules)
    game = calls.new_game(seed=1)
    for move in ("rest 1", "rest 2", "sel"):
        calls.attempt(game, move, "red")
    calls.wander(game, 8)
    results = in_node(tmp_path, calls.calls)
    calls.check(results)
    for words in ("Tarvitset yhden kolikon.", "Tarvitset 2 kolikkoa.", "punaisen kädestä kojuun"):
        assert words in str(results)
