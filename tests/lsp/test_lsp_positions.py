"""The language server knows of `can`, `repeats` and dice."""

import pytest
from lsprotocol import types

GAME = """game "G"
seats a, b
var die per 1..2: 1..6
action throw(kept: selections(die)): roll die keeping kept
flow:
    take turns: choose throw
win stuck: next(me) cannot throw
draw again: (die, to_move) repeats within 4 turns
"""


def test_the_actions_are_offered_after_cannot(editor, uri):
    found = editor.at(uri, GAME.replace("cannot throw", "cannot |"), "completion")
    assert {item.label for item in getattr(found, "items", found)} == {"throw", "move"}


@pytest.mark.parametrize(
    ("marked", "place"),
    [
        ("cannot th|row", (3, 7)),
        ("(d|ie, to_move", (2, 4)),
        ("roll d|ie", (2, 4)),
        ("keeping k|ept", (3, 13)),
    ],
)
def test_a_name_leads_to_its_declaration(editor, uri, marked, place):
    (found,) = editor.at(uri, GAME.replace(marked.replace("|", ""), marked), "definition")
    assert found.range.start == types.Position(*place)
