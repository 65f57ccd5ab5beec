"""Every sequence of clicks, in positions from every bundled game and variant.

The page's logic of choosing runs in Node. What a move has in it is judged here, by playing it.
"""

import json
import random
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

import hoyle
from hoyle import bots, table
from hoyle.table.previews import previews

pytestmark = pytest.mark.usefixtures("node")

VARIANTS = [(game, name) for game in hoyle.bundled() for name in hoyle.bundled_variants(game)]


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page") / "static"
    shutil.copytree(Path(table.__file__).with_name("static"), folder)
    (folder / "package.json").write_text('{"type": "module"}')
    return f"{folder.as_uri()}/"


def positions(rules, moves=150):
    """From a random game, the position with the most moves for each set of actions on offer."""
    luck, game, best = random.Random(1), rules.new_game(seed=1, engine="interpreter"), {}
    while game.to_move and game.moves_made < moves:
        legal = game.legal_moves(game.to_move[0])
        actions = frozenset(move.action for move in legal)
        if len(legal) > best.get(actions, (0,))[0]:
            best[actions] = len(legal), game.copy()
        game.play(luck.choice(legal))
    return [game for _, game in best.values()]


def explored(modules, games):
    def position(game):
        seat = game.to_move[0]
        session = SimpleNamespace(game=game, worded=game.worded, dealer=bots.Dealer())
        moves = [move.to_json() for move in game.legal_moves(seat)]
        return {"view": game.view(seat), "moves": moves, "previews": previews(session, seat, "en")}

    components = games[0].rules.components(games[0].seats)
    given = json.dumps({"components": components, "positions": [*map(position, games)]})
    command = ["node", Path(__file__).with_name("clicking.mjs"), modules]
    node = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", check=False)
    assert node.returncode == 0, node.stderr
    return components, zip(games, json.loads(node.stdout), strict=True)


class Played:
    """The names of what a move is given, of where its piece lands, and of all that it touches."""

    def __init__(self, game, move, components):
        view, board = game.view(move.seat), components["board"]
        events = [event.data for event in game.copy().play(move)]
        ends = {route["name"]: route["places"][-1] for route in board["routes"]}
        axes = {a.name: a.value for a in move.arguments if a.name in ("column", "row")}
        cells = {p["name"] for p in board["places"] if axes and axes.items() <= p.items()}

        def standing(places):
            return places | {
                name for name, piece in view["pieces"].items() if piece["at"] in places
            }

        self.named = {move.action, *cells, *map(str, move.args), *map(ends.get, move.args)} - {None}
        steps = [e for e in events if e.get("piece") in self.named and "to" in e]
        self.landings = standing({steps[0]["to"]}) if len(steps) == 1 else set()
        touched = {e.get(field) for e in events for field in ("piece", "from", "to", "card")}
        touched |= {card for event in events for card in event.get("cards", ())}
        for name in (e["var"] for e in events if e.get("var") in components["names"]):
            touched |= {*components["names"][name]["indexes"]}
        piles = {
            zone for zone in touched & {*view["zones"]} if not components["names"][zone]["owner"]
        }
        on_piles = {card["name"] for zone in piles for card in view["zones"][zone]["cards"]}
        under = {view["pieces"][piece]["at"] for piece in self.named & {*view["pieces"]}}
        self.touched = standing(self.named | touched) | on_piles | under


def check(modules, games):
    components, results = explored(modules, games)
    for game, found in results:
        legal = game.legal_moves(game.to_move[0])
        moves = {str(move): Played(game, move, components) for move in legal}
        assert {text for _, text in found["played"]} | {*found["by_button"]} == {*moves}
        assert found["dead"] == [], "a lit thing does nothing"
        assert found["dropped"] == [], "a pick is let go by a click on something of another kind"
        for clicks, text in found["played"]:
            first, *others = names = [key.partition(":")[2] for key in clicks]
            assert {*names} <= moves[text].touched, f"{clicks} plays {text}"
            rivals = [
                other
                for other, move in moves.items()
                if first in move.named and {*others} <= move.named | move.landings
            ]
            # Only their order tells a move from its reverse.
            rivals = [other for other in rivals if sorted(other.split()) != sorted(text.split())]
            assert rivals == [], f"{clicks} plays {text} without asking"


@pytest.mark.sampled(3)
@pytest.mark.parametrize("game", hoyle.bundled())
def test_clicks_make_every_move_of_a_game_and_none_that_was_not_meant(modules, game):
    check(modules, positions(hoyle.load(game)))


@pytest.mark.sampled(8)
@pytest.mark.parametrize(("game", "variant"), VARIANTS)
def test_clicks_make_every_move_of_a_variant_and_none_that_was_not_meant(modules, game, variant):
    check(modules, positions(hoyle.load(game, [variant])))


@pytest.mark.parametrize(
    ("game", "clicks", "move"),
    [
        ("chess", ["place:g1", "place:f3"], "move g1 f3"),
        ("connect_four", ["place:cell.4.5"], "drop 4"),
        ("fireworks", ["action:play", "card/1/2:2"], "play 2"),
        ("backgammon", ["place:point.13", "place:point.8"], "move point.13 5"),
    ],
)
def test_a_move_is_made_on_the_things_themselves(modules, game, clicks, move):
    games = (hoyle.load(game).new_game(seed=seed, engine="interpreter") for seed in range(50))
    first = next(each for each in games if move in map(str, each.legal_moves()))
    _, [(_, found)] = explored(modules, [first])
    assert [clicks, move] in found["played"]


def test_a_meld_is_clicked_card_by_card_and_one_that_could_be_longer_is_asked_about(modules):
    rules = hoyle.loads("""game "Runs"
seats ann
kind rank: 1..4
kind suit: H
cards playing_card: 1 of each rank, suit
zone deck
zone hand per seat
zone table
action lay(run: runs(playing_card, suit, 3..4)): move every run from hand[me] to table
flow:
    deal 4 from deck to hand[ann]
    take one turn each: choose lay
""")
    _, [(_, found)] = explored(modules, [rules.new_game()])
    played = {("".join(sorted(key[-2] for key in keys)), move) for keys, move in found["played"]}
    assert played == {("1234", "lay 1H+2H+3H+4H")}
