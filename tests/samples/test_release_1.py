"""What users stored with the first release. Add new samples; never edit those in `release-1`."""

import json
import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest

import hoyle
from hoyle import bots
from hoyle.authoring import contents, examples_of, run_example
from hoyle.variants import assemble

RELEASE = Path(__file__).parent / "release-1"
PICKLES = RELEASE / "pickles"
GAMES = sorted((RELEASE / "rulesets").glob("*.rules"))
VARIANTS = sorted((RELEASE / "rulesets").glob("*/*.rules"))
HOUSE_RULES = sorted((RELEASE / "house_rules").glob("*.rules"))
RECORDED = json.loads((PICKLES / "game.json").read_text("utf-8"))
"""What the release itself said of the pickled game and of the pickled simulation."""


def unpickled(name):
    return pickle.loads((PICKLES / f"{name}.pickle").read_bytes())


def holds(found, recorded):
    """Whether JSON data has all that was recorded. A later version may add keys."""
    if isinstance(recorded, dict):
        return all(key in found and holds(found[key], value) for key, value in recorded.items())
    if isinstance(recorded, list):
        return len(found) == len(recorded) and all(map(holds, found, recorded))
    return found == recorded


def names_in(*files):
    entries = contents(assemble(*files).ruleset)
    return {
        (entry.kind, entry.name, part)
        for entry in entries
        if entry.kind != "example"
        for part in ("", *entry.parts, *entry.columns, *enumerate(entry.parameters))
    }


def test_the_samples_are_all_there():
    assert (len(GAMES), len(VARIANTS), len(HOUSE_RULES)) == (11, 23, 18)


@pytest.mark.parametrize("path", VARIANTS + HOUSE_RULES, ids=lambda path: path.stem)
def test_a_released_house_rule_passes_its_examples_on_todays_game(path):
    rules = hoyle.load(path)
    examples = [each for each in examples_of(rules) if each.span.source.name == str(path)]
    results = [run_example(rules, example) for example in examples]
    assert results and {result.status for result in results} == {"passed"}, results


@pytest.mark.parametrize("path", GAMES + VARIANTS, ids=lambda path: path.stem)
def test_a_bundled_file_keeps_its_released_names(path):
    today = path.relative_to(RELEASE / "rulesets").with_suffix("").as_posix()
    base = [RELEASE / "rulesets" / f"{path.parent.name}.rules"] if path in VARIANTS else []
    assert names_in(path, base) <= names_in(today)


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_a_bundled_game_keeps_the_text_of_its_moves(path):
    released, today = (hoyle.load(given).new_game(chance="manual") for given in (path, path.stem))
    choices = random.Random(1)
    while not released.over and released.moves_made < 150:
        seat = released.to_move[0]
        texts = sorted(map(str, released.legal_moves(seat)))
        assert sorted(map(str, today.legal_moves(seat))) == texts
        text = choices.choice(texts)
        released.play(text, seat)
        today.play(text, seat)


def test_a_pickled_game_opens_whole():
    game = unpickled("game")
    assert holds(game.view(hoyle.REFEREE)["zones"], RECORDED["view"]["zones"])
    assert holds(game.view(hoyle.REFEREE)["pieces"], RECORDED["view"]["pieces"])
    assert [event["text"] for event in game.history(hoyle.REFEREE)] == RECORDED["history"]
    assert [str(move) for move in game.legal_moves()] == RECORDED["legal_moves"]
    assert (game.moves_made, game.rules.limits.moves) == (41, 5000)


def test_pickled_rules_open_whole():
    rules = unpickled("rules")
    assert (rules.title, rules.variants) == ("Keezen", ("teams", "exchange"))
    assert (rules.settings["pawns"], rules.limits.moves) == (3, 5000)
    assert rules.limits == hoyle.Limits(moves=5000)  # What was left at its default is today's.
    assert rules.playouts(1, seed=1).games == 1


def test_a_pickled_move_can_be_played():
    game, move = unpickled("game"), unpickled("move")
    assert (move.seat, str(move)) == ("green", "advance 6S pawn.green.1 6")
    assert [argument.sort for argument in move.arguments] == ["card", "piece", "number"]
    assert pickle.loads(pickle.dumps(move)) == move
    assert game.play(move) == unpickled("values")["events"]


def test_pickled_values_open_whole():
    values = unpickled("values")
    assert values["referee"] is hoyle.REFEREE
    assert values["events"][1].to_json() == {
        "kind": "card",
        "rule": "spend",
        "text": "6S goes from green's hand to discard.",
        "from": "hand.green",
        "to": "discard",
        "card": "6S",
    }
    assert values["playouts"] == hoyle.Playouts(5, 617, {"north": 2, "south": 3}, 0)
    assert values["refusal"].rule == "fold"
    assert "no action called `nothing`" in str(values["error"])
    assert (values["limits"].tables, values["limits"].rules.words) == (7, 50_000)
    assert str(values["outcome"].probability) == "1/6"


@pytest.mark.parametrize("name", ["random", "greedy", "search:easy"])
def test_a_pickled_bot_plays(name):
    game = hoyle.load("tic_tac_toe").new_game()
    assert bots.ask(unpickled("bots")[name], game) in game.legal_moves()


def test_pickled_reports_open_whole():
    reports = unpickled("reports")
    assert holds(json.loads(json.dumps(reports["simulation"].to_json())), RECORDED["simulation"])
    assert reports["comparison"].base.games == 20
    assert (reports["example"].status, reports["trials"].decisions) == ("passed", 238)
    assert (reports["proof"].rules.title, reports["contents"][0].name) == ("Pig", "seats")
    assert (sum(reports["results"].decisions), reports["tally"].decisions) == (191, 191)


def test_each_pickle_opens_before_hoyle_is_imported():
    program = "import pickle, sys\nfor name in sys.argv[1:]: pickle.load(open(name, 'rb'))"
    subprocess.run([sys.executable, "-c", program, *PICKLES.glob("*.pickle")], check=True)
