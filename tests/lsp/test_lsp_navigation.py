import pytest
from lsprotocol import types
from pygls.uris import to_fs_path

from hoyle.bundle import RULESETS

OURS = 'variant "Ours" of race\n'


@pytest.mark.parametrize(
    ("text", "line", "word"),
    [
        ("in action r|un:\n    remove pay", 15, "run"),
        ("in action run:\n    after |pay: stop", 19, "pay"),
        ("in action run:\n    replace require fresh|: true", 17, "fresh"),
        ("in action run:\n    require near: land|ing is", 18, "landing"),
        ("in action run:\n    require big: card.st|eps > 1", 4, "steps"),
        ("in fl|ow:\n    remove refill", 22, ""),
        ("set go|al = 3", 2, "goal"),
        ("remove wa|it", 21, "wait"),
        ("replace re|ach(card) = 2", 13, "reach"),
        ("replace reach(card) = orig|inal(card) + 1", 13, "reach"),
        ("replace win ho|me: true", 26, "home"),
        ("add to bo|ost: Tiny", 3, "boost"),
        ("define best = 'Big| Push'", 6, "Big Push"),
        ('action a: say "\U0001f3b2\U0001f3b2\U0001f3b2\U0001f3b2 a\u0308 {goal|}"', 2, "goal"),
        ("example e:\n    red cannot run Small because fr|esh", 17, "fresh"),
    ],
)
def test_a_name_in_a_variant_leads_into_its_game(editor, uri, race, text, line, word):
    (found,) = editor.at(uri, OURS + text, "definition")
    start, end = found.range.start, found.range.end
    assert (found.uri, start.line) == (race.as_uri(), line)
    assert race.read_text().split("\n")[line][start.character : end.character] == word


@pytest.mark.parametrize(
    ("text", "file"),
    [
        ("of kee|zen", "keezen.rules"),
        ("of keezen with te|ams", "keezen/teams.rules"),
        ("of keezen after te|ams", "keezen/teams.rules"),
        ("of keezen with exchange\ndefine ally = part|ner(me)", "keezen/teams.rules"),
    ],
)
def test_a_bundled_name_leads_to_the_bundled_file(editor, uri, text, file):
    (found,) = editor.at(uri, f'variant "Ours" {text}', "definition")
    assert to_fs_path(found.uri) == str(RULESETS / file)


def test_a_replaced_rule_has_the_form_in_force_first(editor, uri, race):
    found = editor.at(uri, OURS + "replace reach(c) = 2\ndefine a = re|ach(Small)", "definition")
    assert [(f.uri, f.range.start.line) for f in found] == [(uri, 1), (race.as_uri(), 13)]


def test_a_local_name_hides_the_games(editor, uri, race):
    (found,) = editor.at(uri, OURS + "define twice(goal) = 2 * go|al", "definition")
    assert (found.uri, found.range.start) == (uri, types.Position(1, 13))


@pytest.mark.parametrize(
    ("text", "line", "column"),
    [
        ("action count_up:\n    var total = 0\n    add 1 to to|tal", 2, 8),
        ('action gamble:\n    roll secretly luck: 1..6\n    say "{lu|ck}" to me', 2, 18),
        ("define best = one in seat with highest o|ne.number", 1, 14),
        ("flow:\n    for each one in seat sorted by o|ne.number: one comes back", 2, 13),
        ("define spies = seat\nvar code = 0, seen by sp|ies", 1, 7),
    ],
)
def test_a_name_leads_to_its_own_variable_roll_ranking_or_viewers(editor, uri, text, line, column):
    (found,) = editor.at(uri, f'game "G"\n{text}\nseats a, b', "definition")
    assert found.range.start == types.Position(line, column)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            "set |goal = 3",
            "setting goal = 5 in 1..7\n\nThe field to reach.\n\nrace.rules:3",
        ),
        (
            "define a = re|ach(",
            "define reach(card) = card.steps\n\nHow far a card goes.\n\nrace.rules:14",
        ),
        (
            'define o|ne = 1  "![a](b) <b>\x1b[2J"',
            "define one = 1\n\n![a](b) <b>\ufffd[2J\n\nour rules.rules:2",
        ),
        ("define a = ah|ead(", "function ahead\n\nahead(place, n)"),
    ],
)
def test_hover_shows_the_rule_and_its_sentence_as_plain_text(editor, uri, race, text, shown):
    contents = editor.at(uri, OURS + text, "hover").contents
    assert (contents.kind, contents.value) == ("plaintext", shown)


@pytest.mark.parametrize("text", ["# go|al", 'define a = 1  "go|al"', "def|ine a = 1", "|"])
def test_what_is_no_name_has_no_hover(editor, uri, race, text):
    assert editor.at(uri, OURS + text, "hover") is None


def test_the_outline_keeps_the_rules_round_a_half_typed_line(editor, uri):
    text = "set goal = 3\nzone\naction jump:\n    if (\n    step hop: stop\nin flow:\n    after"
    editor.write(uri, OURS + text)
    params = types.DocumentSymbolParams(types.TextDocumentIdentifier(uri))
    found = editor.ask("text_document_document_symbol", params)
    assert [(s.detail, s.name, [part.name for part in s.children]) for s in found] == [
        ("set", "goal", []),
        ("action", "jump", ["hop"]),
        ("flow", "flow", []),
    ]
    assert (found[1].range.start.line, found[1].range.end.line) == (3, 5)


TRIP = """\
game "Trip"
seats red, blue
kind rank: 7, 8
kind suit: H, S
cards pack: 1 of each rank, suit
cards ticket:
    name   price
    Turku  3
places town:
    name   size
    Turku  9
    Pori   4
board:
    ring track of 4
zone deck: seen by nobody
setting goal = 5
"""


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("define a = 7|H", "7H is a card.\nrank: 7\nsuit: H"),
        ("define a = 7|H +", "7H is a card.\nrank: 7\nsuit: H"),
        ("define a = Tur|ku", "Turku is a card and a place.\nprice: 3\nsize: 9"),
        ("define a = 'track|.2'", "track.2 is a place.\nnumber: 2"),
        ("flow:\n    roll goal: 1..6\n    let b = go|al", "goal is a number from 1 to 6."),
        ("flow:\n    for each t in town:\n        let b = |t.size", "t is a place."),
    ],
)
def test_hover_shows_what_the_checker_knows(editor, uri, text, facts):
    assert facts in editor.at(uri, TRIP + text, "hover").contents.value.split("\n\n")


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("define a = 7|H", [(4, 6)]),
        ("define a = Tur|ku", [(10, 4), (7, 4)]),
        ("define a = Pori.si|ze", [(9, 11)]),
        ("flow:\n    let goal = go|al + 1", [(15, 8)]),
        ("flow:\n    let goal = 1\n    let b = go|al", [(17, 8)]),
        ("define a = go|al + sum(goal for goal in 1..3)", [(15, 8)]),
        ("define a = goal + sum(go|al for goal in 1..3)", [(16, 31)]),
        ("define a(count) = cou|nt(deck)", []),
    ],
)
def test_a_name_leads_to_the_declaration_that_the_checker_uses(editor, uri, text, places):
    found = editor.at(uri, TRIP + text, "definition")
    assert [(f.range.start.line, f.range.start.character) for f in found] == places


def test_steps_put_in_before_a_local_do_not_see_it(editor, uri, race):
    text = "setting landing = 1\nin action run:\n    at start: let a = land|ing"
    (found,) = editor.at(uri, OURS + text, "definition")
    assert (found.uri, found.range.start.line) == (uri, 1)


@pytest.mark.parametrize(
    ("text", "declared", "in_game", "in_ours"),
    [
        ("define a = go|al\ndefine b(goal) = goal", True, [2, 26], [1]),
        ("define a = go|al\ndefine b(goal) = goal\nzone", False, [26], [1]),
        ("define a = goal\ndefine b(go|al) = goal", True, [], [2, 2]),
        ("in action run:\n    after pay: let a = land|ing", True, [18, 20], [2]),
    ],
)
def test_references_are_the_uses_with_the_same_meaning(
    editor, uri, race, text, declared, in_game, in_ours
):
    found = editor.at(uri, OURS + text, "references", context=types.ReferenceContext(declared))
    expected = [(race.as_uri(), line) for line in in_game] + [(uri, line) for line in in_ours]
    assert [(f.uri, f.range.start.line) for f in found] == expected
