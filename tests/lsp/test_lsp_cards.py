from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

SPELLS = (Path(__file__).parents[1] / "samples" / "spells-1.rules").read_text("utf-8")
OURS = 'variant "Ours" of spells\n'
WARD = "card X in ward:\n    "


@pytest.fixture
def spells(tmp_path):
    path = tmp_path / "spells.rules"
    path.write_text(SPELLS, encoding="utf-8")
    return path


def pointing(text):
    """The game, with a cursor at the `|` of a text that it holds."""
    assert text.replace("|", "") in SPELLS
    return SPELLS.replace(text.replace("|", ""), text, 1)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('in card Sp|ark: "New."', "card Spark in spell:"),
        ("in card Spark:\n    after ga|in: stop", "step gain: add spark_mana to mana[me]"),
        ('card |K: "New."', "kind rank: A, 7, K"),
        ('card Flare in sp|ell: "New."', "card Spark in spell:"),
        ("remove Wa|ll", "card Wall in ward:"),
        ("remove shi|eld", "reaction shield from hand[victim] before suffer(victim, amount):"),
        ("define dear = Echo.co|st", "cost = 4"),
        (WARD + "reaction r from hand[v] before suf|fer(v, n): cancel", "procedure suffer"),
        (WARD + "while in pla|yed[h]: set reward = 2", "zone played per seat"),
        (WARD + "while in discard:\n        set rew|ard = 2", "define reward = 1"),
        (WARD + "while in discard:\n        in rest:\n            after sl|eep: stop", "step sl"),
        ("example e:\n    ann plays shi|eld Wall", "reaction shield"),
    ],
)
def test_a_name_in_a_cards_block_leads_to_its_declaration(editor, uri, spells, text, line):
    (found,) = editor.at(uri, OURS + text, "definition")
    assert found.uri == spells.as_uri()
    assert SPELLS.split("\n")[found.range.start.line].strip().startswith(line)


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("in card |", "Spark Wall ward pack K KH", "ann deck suffer"),
        ("card Flare in |", "spell ward", "rank Spark"),
        ("card Flare in spell:\n    |", "effect reaction when while", "move"),
        ("card Flare in spell:\n    effect: do effect of |", "it Echo", "suffer"),
        ("card Flare in spell:\n    effect: add it.|", "cost", "at"),
        (WARD + "reaction r from hand[v] before |", "suffer", "rest Echo"),
        (WARD + "while in played[h]:\n        replace |", "price", "Echo"),
        (WARD + "while in played[h]:\n        set reward = |", "h it", "rest"),
        ("in card Spark:\n    after |", "gain", "sleep"),
    ],
)
def test_completion_knows_the_parts_of_a_block(editor, uri, spells, text, wanted, unwanted):
    offered = {item.label for item in editor.at(uri, OURS + text, "completion")}
    assert offered >= set(wanted.split()) and not offered & set(unwanted.split())


@pytest.mark.parametrize(("card", "text"), [("Spark", "Gain 2 mana."), ("7H", "A plain 7.")])
def test_hovering_over_a_card_shows_its_text_filled_in(editor, uri, spells, card, text):
    assert text in editor.at(uri, f"{OURS}define a = |{card}", "hover").contents.value


def test_the_outline_has_a_blocks_rules_under_its_card(editor, uri):
    editor.write(uri, SPELLS)
    asked = types.DocumentSymbolParams(types.TextDocumentIdentifier(uri))
    found = {s.name: s.children for s in editor.ask("text_document_document_symbol", asked)}
    (effect,) = found["Spark"]
    assert (effect.name, [step.name for step in effect.children]) == ("effect", ["gain"])
    assert [part.name for part in found["Wall"]] == ["shield"] and "shield" not in found


@pytest.mark.parametrize(
    ("at", "old", "new", "written"),
    [
        ("card Wa|ll in", "Wall", "Stone wall", "'Stone wall'"),
        ("reaction shi|eld", "shield", "parry", "parry"),
        ("define pri|ce", "price(", "toll", "toll("),
        ("procedure suf|fer", "suffer", "bear", "bear"),
        ("card Wall in wa|rd", "in ward", "charm", "in charm"),
    ],
)
def test_renaming_reaches_every_use(editor, uri, at, old, new, written):
    edits = editor.at(uri, pointing(at), "rename", new_name=new).changes[uri]
    lines = SPELLS.split("\n")
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        start, end = edit.range.start, edit.range.end
        line = lines[start.line]
        lines[start.line] = line[: start.character] + edit.new_text + line[end.character :]
    assert "\n".join(lines) == SPELLS.replace(old, written)


@pytest.mark.parametrize(
    ("text", "new", "reason"),
    [
        (OURS + "remove Wa|ll", "Fence", "only a name that this file declares"),
        (pointing("card Wa|ll in"), "Cloak", "`Cloak` is in use already"),
        (pointing("kind suit: |S"), "Spade", "would have an error"),
    ],
    ids=["elsewhere", "taken", "part of other names"],
)
def test_an_unsafe_renaming_is_refused(editor, uri, spells, text, new, reason):
    with pytest.raises(JsonRpcException, match=reason):
        editor.at(uri, text, "rename", new_name=new)
