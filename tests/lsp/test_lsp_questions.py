from pathlib import Path

import pytest

FERRY = (Path(__file__).parents[1] / "samples" / "questions-1.rules").read_text("utf-8")
OURS = 'variant "Ours" of parkkipeli\n'


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("shown |", "pledged lighthouse rowers favourite", "sail"),
        ("replace shown |", "shares crew favourite", "pledged"),
        ('shown pledged(player) "{|', "player shares_needed", "way"),
        ("var along = 0, |", "bookkeeping seen", "shares"),
        ("in action sail:\n    replace fare |", "asking label", "shares"),
        ('in action sail:\n    replace fare asking "{|', "way", "goal"),
        ("in action sail:\n    remove asking from |", "fare", "has_ships"),
    ],
)
def test_completion_knows_questions_and_figures(editor, uri, text, wanted, unwanted):
    offered = {item.label for item in editor.at(uri, OURS + text, "completion")}
    assert offered >= set(wanted.split()) and not offered & set(unwanted.split())


@pytest.mark.parametrize("at", ["define pur|se", "shown pur|se", "You have {pur|se"])
def test_renaming_a_definition_reaches_its_figure_and_its_questions(editor, uri, at):
    text = FERRY.replace(at.replace("|", ""), at, 1)
    edits = editor.at(uri, text, "rename", new_name="wealth").changes[uri]
    lines = FERRY.split("\n")
    wanted = [n for n, line in enumerate(lines) for _ in range(line.count("purse"))]
    assert sorted(edit.range.start.line for edit in edits) == wanted
