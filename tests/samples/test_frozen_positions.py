"""Stored snapshots, and saves that begin with one. Add new samples; never edit these.

A snapshot holds a state as Hoyle lays it out. If one of these is refused, a change to lowering has
stranded those that users keep: keep the layout of the files that load today, or have
`game/snapshots.py` convert the old one. The rule files use every construct of the language.
"""

import json
import random
from pathlib import Path

import pytest

import hoyle

HERE = Path(__file__).parent
SNAPSHOTS = json.loads((HERE / "snapshots-1.json").read_text("utf-8"))
"""By the rule files, a snapshot of the game that `wander` plays by them."""


def wander(game, moves, choices):
    """Plays by the texts of moves, chance included, so that every Hoyle plays the same game."""
    for _ in range(moves):
        if not game.over:
            seat = game.to_move[0]
            texts = sorted(move.text for move in game.legal_moves(seat))
            game.play(texts[int(choices.random() * len(texts))], seat)
    return game


def views(game):
    return [game.view(viewer) for viewer in (*game.seats, hoyle.REFEREE)]


@pytest.mark.parametrize("files", SNAPSHOTS)
def test_a_snapshot_of_version_1_opens_at_its_position_and_has_its_future(files):
    game, *variants = (HERE / name for name in files.split())
    rules = hoyle.load(game, variants)
    stored = rules.resume(SNAPSHOTS[files], "interpreter")
    played = rules.new_game(chance="manual", engine="interpreter")
    assert views(wander(played, stored.moves_made, random.Random(1))) == views(stored)
    assert stored.moves_made and not stored.over
    assert views(wander(played, 9, random.Random(2))) == views(wander(stored, 9, random.Random(2)))


@pytest.mark.parametrize(("layout", "first"), [(None, 5), (b"next", 6)])
def test_the_save_of_a_resumed_game_opens_even_if_its_snapshot_does_not(layout, first):
    """It was resumed in the middle of ann's trade, which earns her 10, her bid of 2, and 100."""
    rules = hoyle.load(HERE / "leavers-1.rules")
    if layout:
        rules.setup(4).layout_digest = layout
    game = hoyle.restore((HERE / "resumed-2.json").read_text("utf-8"), rules=rules)
    assert [each.moves_made for each in game.replay()] == [*range(first, 10)]
    assert game.scores == {"ann": 112, "bob": 1, "cid": 10, "dot": 0}
    assert (game.resigned, game.evaluate("count(bank)")) == (("dot",), 1)
    assert game.to_move == ("cid",)
    game.play("bid 1")
    assert game.scores["cid"] == 111
