"""Lists in cells, and the warnings about tables."""

from pathlib import Path

import pytest

import hoyle
from hoyle.check import review
from hoyle.source import Source
from hoyle.variants import assemble

SAMPLE = Path(__file__).parents[1] / "language" / "constructs" / "lists_in_cells.rules"


def game_with(table, test="true"):
    return (
        f'game "T"\ncards item:\n{table}\nseats ann\nzone deck\n'
        f"action take(card: deck): require fits: {test}\nflow: take one turn each: choose take\n"
    )


def faces(rules):
    return {card["name"]: card for cards in rules.components()["cards"].values() for card in cards}


def test_views_show_each_cell_of_a_column_of_lists_as_a_list():
    cards = faces(hoyle.load(SAMPLE))
    assert [card["Types"] for card in cards.values()] == [["Action"], ["Action", "Reaction"], []]
    assert [card["Pays On"] for card in cards.values()] == [[6], [2, 3], []]
    assert cards["Anvil"]["Text"] == "Draw, discard"


def test_changing_a_list_in_a_view_changes_no_other_view():
    game = hoyle.load(SAMPLE).new_game()
    game.view("ann")["zones"]["hand"]["cards"][0]["Types"].clear()
    assert game.view("ann")["zones"]["hand"]["cards"][0]["Types"] == ["Action"]


@pytest.mark.parametrize("typed", ["Miller's Wheel", "'Miller's Wheel'", "miller\u2019s wheel"])
def test_a_name_with_an_apostrophe_can_be_typed_in_a_move(typed):
    game = hoyle.load(SAMPLE).new_game()
    game.play(f"play {typed} 2")
    assert game.view("ann")["vars"]["coins"] == 2


@pytest.mark.parametrize(
    ("table", "test", "shown"),
    [
        ("name  x\nA  Paris, Texas", "true", "Paris, Texas"),
        ("name  x\nA  Paris, Texas\nB  Paris", "true", "Paris, Texas"),
        ("name  x\nA  Fish, Bird", "Bird in card.x", ["Fish", "Bird"]),
        ("name  x\nA  Fish; Bird\nB  Fish\nC  Bird", "true", ["Fish", "Bird"]),
        ("name  x\nA  A, B\nB  B", "true", ["A", "B"]),
        ("name  x\nA  A, B\nB  B", "card.x is 'A, B'", "A, B"),
        ("name  x\nA  B, A\nB  B\nB, A  A", "B in card.x", "B, A"),
        ("name  text\nA  A, B\nB  B", "true", "A, B"),
    ],
)
def test_a_comma_makes_a_list_only_of_known_names_or_where_a_rule_reads_one(table, test, shown):
    indented = "    " + table.replace("\n", "\n    ")
    _, cell = faces(hoyle.loads(game_with(indented, test)))["A"].values()
    assert cell == shown


def test_a_variant_adds_pasted_rows_and_sets_lists(tmp_path):
    (tmp_path / "more.rules").write_text(
        'variant "More" of lists_in_cells\nadd to building:\ntypes;NAME;victory points\n'
        "Victory, Action;Baker's Oven;2\nset Anvil.types = (Reaction, Victory)\n"
        "set 'Miller's Wheel'.pays_on = ()\nset Ruin.pays_on = (4, 5)\nset Ruin.Count = 0"
    )
    rules = hoyle.load(SAMPLE, variants=[tmp_path / "more.rules"])
    cards = faces(rules)
    assert cards["Baker's Oven"]["Types"] == ["Victory", "Action"]
    assert cards["Baker's Oven"]["Victory Points"] == 2
    assert cards["Anvil"]["Types"] == ["Reaction", "Victory"]
    assert (cards["Miller's Wheel"]["Pays On"], cards["Ruin"]["Pays On"]) == ([], [4, 5])
    assert rules.new_game().view("ann")["zones"]["hand"]["count"] == 4


@pytest.mark.parametrize(
    ("table", "test"),
    [
        ("name,Qty,count\nOtter,3,3", "true"),
        ("name,Amount\nOtter,3", "card.amount > 0"),
        ("name\tcost\nOtter\t3 # cheap\nHeron\t4\t# dear", "true"),
    ],
)
def test_a_table_that_means_what_it_seems_to_has_no_warning(table, test):
    ruleset = assemble(Source("t.rules", game_with(table, test))).ruleset
    assert review(ruleset, {}, hoyle.Limits()) == ()


@pytest.mark.parametrize("cell", ["n/a", "NaN", "TBD", "?", "about 3", "3?", "X", "K"])
def test_a_missing_number_among_numbers_has_a_warning_and_a_rank_has_none(cell):
    ruleset = assemble(Source("t.rules", game_with(f"name,cost\nOtter,3\nHeron,{cell}"))).ruleset
    warned = [warning.message for warning in review(ruleset, {}, hoyle.Limits())]
    wanted = f"`{cell}` is not a number, so this column holds names"
    assert warned == ([] if cell in ("X", "K") else [wanted])
