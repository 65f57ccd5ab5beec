"""An export with a page: its files, and its referee beside the Python library."""

import json
import subprocess
from importlib.resources import files
from itertools import groupby, pairwise
from pathlib import Path

import pytest

import hoyle
from hoyle.cli import main
from hoyle.export import export

REFEREE = Path(__file__).with_name("referee.mjs")


def played(node, folder, moves, *players):
    """Each state that the referee gave, with the save of that moment, and the log's last pages."""
    entries = [dict(zip(("seat", "name", "bot"), each, strict=True)) for each in players]
    given = json.dumps({"players": entries, "moves": moves})
    result = json.loads(subprocess.check_output([node, REFEREE, folder, given], timeout=120))
    return result["heard"], result["pages"]


def sentences(story):
    return [
        (part["seat"], each["kind"], each["text"]) for part in story for each in part["sentences"]
    ]


def as_json(data):
    return json.loads(json.dumps(data))


@pytest.fixture(scope="module")
def keezen(node, tmp_path_factory):
    rules, folder = hoyle.load("keezen", language="fi"), tmp_path_factory.mktemp("page")
    export(rules, folder, [2], page=True)
    seats = rules.setup(2).names.seats
    heard, pages = played(
        node, folder, 120, (seats[0], "Aino $& {1}", None), (seats[1], "", "random")
    )
    named = rules.worded(names={seats[0]: "Aino $& {1}"})
    return heard, pages, lambda state: hoyle.restore(state["save"], rules=named)


def test_the_story_has_peoples_names_and_is_the_librarys(keezen):
    heard, pages, game_of = keezen
    game, seat = game_of(heard[-1]), heard[-1]["seat"]
    assert len(pages) > 1
    assert [event for page in pages for event in page["events"]] == game.history(seat)
    for part in (*pages, *heard[:60]):
        assert sentences(part["story"]) == sentences(game.narrate(part["events"]))
    assert heard[-1]["view"] == as_json(game.view(seat))
    assert "pelaajan Aino $& {1}" in json.dumps(pages, ensure_ascii=False)


def test_a_place_keeps_the_name_that_it_shares_with_a_seat(node, tmp_path):
    text = """game "Coast"
seats Ayr, Hull
board:
    places port: Ayr, Hull
piece boat per seat, port at Ayr
flow:
    say "{boat[Ayr][Hull]} leaves {Ayr} for {Hull}."
    Ayr chooses knots: 1..2
"""
    export(hoyle.loads(text), tmp_path, page=True)
    heard, _ = played(node, tmp_path, 0, ("Ayr", "Anna", None), ("Hull", "", "random"))
    assert sentences(heard[0]["story"])[0][2] == "Anna's boat Hull leaves Ayr (Anna) for Hull."


def test_half_a_seven_is_previewed_with_the_moves_that_follow_it(keezen):
    heard, _, game_of = keezen
    state = next(s for s in heard if s.get("previews", {}).get("follows"))
    for text, following in state["previews"]["follows"].items():
        game = game_of(state)
        assert state["previews"]["events"][text] == [e.to_json() for e in game.preview(text)]
        game.play(text)
        assert [move["text"] for move in following] == [*map(str, game.legal_moves())]


def test_a_draw_is_previewed_with_its_pile_and_without_its_card(node, tmp_path):
    text = """game "Draw"
seats ann
cards gem: Ruby, Opal, Jade
zone deck: ordered, seen by nobody
zone hand
action draw: deal 1 from deck to hand
flow: ann chooses draw
"""
    export(hoyle.loads(text), tmp_path, page=True)
    previews = played(node, tmp_path, 1, ("ann", "", None))[0][0]["previews"]
    assert previews["transfers"] == {"draw": {"from": "deck", "to": "hand"}}
    assert not any(card in str(previews) for card in ("Ruby", "Opal", "Jade"))


def test_with_secrets_the_screen_changes_hands_only_when_it_is_passed(node, bazaar, tmp_path):
    export(bazaar, tmp_path, [3], page=True)
    people = ("anna", "", None), ("björn", "", "search:easy"), ("constructor", "", None)
    heard, _ = played(node, tmp_path, 99, *people)
    assert heard[0]["seat"] is None and heard[-1]["view"]["over"]
    assert {state["seat"] for state in heard[1:]} == {"anna", "constructor"}
    for before, state in pairwise(heard):
        assert state["seat"] in (before["seat"], before["next"])
        assert state["whole"] or state["seat"] == before["seat"]
        game = hoyle.restore(state["save"], rules=bazaar)
        assert state["view"] == as_json(game.view(state["seat"]))


def test_without_secrets_the_screen_follows_the_turn(node, tmp_path):
    export(hoyle.load("tic_tac_toe"), tmp_path, page=True)
    heard, _ = played(node, tmp_path, 3, ("x", "", None), ("o", "", None))
    assert [seat for seat, _ in groupby(state["seat"] for state in heard)] == ["x", "o", "x", "o"]
    assert not any(state["next"] for state in heard)


def test_a_move_after_which_a_rule_goes_wrong_changes_nothing(node, tmp_path):
    text = """game "Faulty"
seats ann, bo
var parts: 0..2 = 2
flow:
    ann chooses cut: 0..0
    parts = cut
    bo chooses share: (n in 1..2 where n <= 2 / parts)
"""
    export(hoyle.loads(text), tmp_path, page=True)
    heard, _ = played(node, tmp_path, 1, ("ann", "", "random"), ("bo", "", None))
    assert heard[1]["trouble"].startswith("A rule went wrong at <text>:7:")
    assert heard[-1]["view"] == heard[0]["view"]


def test_the_command_writes_the_tables_own_page_to_a_folder_named_for_the_game(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for flags, code in (["--page"], 0), ([], 2):
        with pytest.raises(SystemExit) as exit_:
            main(["export", "pig", "--players", "2", *flags])
        assert exit_.value.code == code
    table, folder = files("hoyle") / "table" / "static", tmp_path / "pig-page"
    for name, path in {"play.html": "play.html", "play.js": "static/play.js"}.items():
        assert (folder / path).read_bytes() == (table / name).read_bytes()


def test_a_page_replaces_an_earlier_page_and_nobody_elses_files(tmp_path):
    rules = hoyle.load("tic_tac_toe")
    bare = set(export(rules, tmp_path))
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(hoyle.UsageError, match=r"index\.html is no part of an export"):
        export(rules, tmp_path, page=True)
    (tmp_path / "index.html").rename(mine := tmp_path / "mine.html")
    export(rules, tmp_path, page=True)
    export(rules, tmp_path, page=True)
    export(rules, tmp_path)
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == {*bare, mine}
