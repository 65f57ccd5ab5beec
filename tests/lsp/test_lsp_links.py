"""The language server knows tables of links, and the searches of a board."""

from pathlib import Path

import pytest

ROADS = (Path(__file__).parents[1] / "samples" / "links-1.rules").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("define a = distance(Bay, Cove) counting |", "miles toll", "from Bay count"),
        ("define a = connected(Bay, Cove) over |", "road roads ferry", "miles"),
        ("define a = connected(Bay, Cove) |", "through over", "road"),
        ("define a = Steamer.|", "from to", "miles"),
        ("pieces army:\n    name  worth\n    foot  1\ndefine a = foot.|", "worth", "kind miles"),
        ("pieces army: foot\ndefine a = first(army).|", "kind owner", "at miles"),
        ("board |", "wood chequered points", "road"),
        ("define a = |", "group connected longest_trail", "miles"),
    ],
)
def test_completion_knows_links_and_searches(editor, uri, text, wanted, unwanted):
    offered = {item.label for item in editor.at(uri, ROADS + text, "completion")}
    assert offered >= set(wanted.split()) and not offered & set(unwanted.split())


@pytest.mark.parametrize("at", ["define to|ll", "counting to|ll"])
def test_renaming_a_definition_reaches_where_it_is_counted(editor, uri, at):
    text = ROADS.replace(at.replace("|", ""), at, 1)
    edits = editor.at(uri, text, "rename", new_name="fee").changes[uri]
    wanted = [n for n, line in enumerate(ROADS.split("\n")) if "toll" in line]
    assert sorted(edit.range.start.line for edit in edits) == wanted
