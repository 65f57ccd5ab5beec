"""The language server knows of piles and copies."""

from lsprotocol import types

GAME = """game "G"
seats a
cards gem: Ruby, Opal
zone deck: seen by nobody
zone row: ordered
var tapped per copy in row = false
flow: deal 1 from deck to row face down
"""


def test_a_copy_offers_its_face_and_its_variables(editor, uri):
    found = editor.at(uri, GAME + "define hidden = any one in row: one.|", "completion")
    assert {"face_up", "tapped"} <= {item.label for item in getattr(found, "items", found)}


def test_the_zone_of_a_variable_leads_to_its_declaration(editor, uri):
    (found,) = editor.at(uri, GAME.replace("in row", "in r|ow"), "definition")
    assert found.range.start == types.Position(4, 5)
