"""The types that a program sees are true, and catch its slips."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from typeguard import CollectionCheckStrategy, check_type

import hoyle
from hoyle import types

ROOT = Path(__file__).parents[1]
SLIPS = """\
import hoyle

rules = hoyle.load("keezen")
game = rules.new_game(chance="manual")
view = game.view("red")
count: int = view["zones"]["hand.red"]["count"]
text: str = game.legal_moves()[0].text
for event in game.history("red"):
    if event["kind"] == "card":
        source: str = event["from"]
        event["winners"]  # slip
length: int = rules.components()["board"]["routes"][0]["length"]
view["zonez"]  # slip
view["prompt"]["text"]  # slip
rules.new_game(chance="manaul")  # slip
rules.new_game(engine="wsam")  # slip
rules.components()["board"]["routs"]  # slip
game.legal_moves()[0].to_json()["lable"]  # slip
"""


def fits(value, kind):
    check_type(value, kind, collection_check_strategy=CollectionCheckStrategy.ALL_ITEMS)


@pytest.mark.sampled(3)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_what_a_game_gives_has_its_declared_type(name):
    rules = hoyle.load(name)
    game = rules.new_game(seed=1)
    for _ in range(25):
        for seat in game.to_move[:1]:
            fits(game.view(seat), types.View)
            fits((move := game.legal_moves(seat)[-1]).to_json(), types.MoveJson)
            game.play(move)
    for viewer in (None, hoyle.REFEREE):
        events = {event["key"]: event for event in game.history(viewer)}
        fits([*events.values()], list[types.EventJson])
        fits(game.narrate(events.values()), list[types.Paragraph])
    fits(rules.components(), types.Components)


def test_mypy_catches_each_slip_and_nothing_else(tmp_path):
    (program := tmp_path / "program.py").write_text(SLIPS)
    command = [sys.executable, "-m", "mypy", "--strict", f"--cache-dir={os.devnull}", str(program)]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    found = {int(line) for line in re.findall(r"program\.py:(\d+): error", output)}
    assert found == {n for n, line in enumerate(SLIPS.splitlines(), 1) if "# slip" in line}, output


def test_components_have_the_sentences_of_tables_and_zones_in_the_rules_language():
    rules = hoyle.loads(
        'game "G"\nseats a, b\nsetting most = 3\n'
        'cards coin: Gold, Tin  "What you pay with."\n'
        'zone purse per seat  "It holds {most} coins."\nzone bag\n'
        "flow: take one turn each: choose n: 1..2\n"
    )
    assert rules.components()["texts"] == {
        "coin": "What you pay with.",
        "purse": "It holds 3 coins.",
    }
    texts = hoyle.load("keezen", language="fi").components()["texts"]
    assert "nappula" in texts["yard"].lower()


@pytest.mark.sampled(3)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_the_readmes_loop_plays_every_bundled_game(name):
    loop = re.search(r"while not game\.over:\n.*\n", (ROOT / "README.md").read_text("utf-8"))[0]
    game = hoyle.load(name).new_game(seed=7, engine="wasm")
    exec(f"import random\nrandom.seed(7)\n{loop}", {"game": game})
    assert game.result
