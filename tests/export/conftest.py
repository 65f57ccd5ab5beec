"""Ways to hold an export to the Python library, which defines the right results."""

import functools
import json
import random
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import hoyle
from hoyle.export import export

PERFORM = Path(__file__).with_name("perform.mjs")
IN_NODE = f"""
import {{ readFileSync }} from "node:fs";
import {{ perform }} from {json.dumps(PERFORM.as_uri())};
console.log(await perform(process.argv[1], readFileSync(0, "utf8")));
"""

BAZAAR = """\
game "Bazaar </script><b>"
seats anna, björn, constructor
players 2, 3
setting rounds = 12 in 1..20
cards ware:
    name         count  price
    Päärynä      3      1
    Blue Cheese  2      2
    Blue         1      3
    Cheese       2      5
    BLUE         1      4
zone deck: seen by nobody, refilled from sold
zone hand per seat: seen by its owner
zone sold
board:
    line street of 6
piece cart per seat, 1..2 at street[1]
var coins per seat = 0
var __proto__ per seat: 0..3, seen by its owner
var laden per cart = false

action push(mover: cart[me], steps: 1..3, full: (true, false)):
    "Push a cart along the <i>street</i>."
    require on_street: ahead(mover.at, steps) is not none  else "{mover} would leave the street."
    let passed = path(mover.at, steps)
    move mover to ahead(mover.at, steps) via passed
    mover.laden = full

action sell(item: hand[me], other: ware):
    require unlike: item is not other  else "${item} & `{other}` are alike."
    move item to sold
    add item.price to coins[me]
    deal 1 from deck to hand[me]

action bundle:
    choose pack: ware cards from hand[me] worth 4 price  else "Nothing adds up to 4."
    show pack to next(me)
    move pack to sold

secret action hoard(amount: 0..3):
    __proto__[me] = amount
    say "{me} hoards {amount}." to me

action gamble:
    require stake: coins[me] > 0  else "You have {coins[me]} coins."
    roll die: 1..6
    coins[me] = die

action rest:
    say "{me} rests."

flow:
    for each player in seat: deal 2 from deck to hand[player]
    everyone at once: choose hoard
    take turns until turn = rounds: choose push, sell, bundle, gamble, hoard otherwise rest

define score(player) = coins[player]
"""


class Script:
    """Calls for JavaScript, each with what Python gives for the same."""

    def __init__(self, rules):
        self.rules, self.calls, self.expected = rules, [], []

    def expect(self, result, *call):
        self.calls.append([{"referee": True} if a is hoyle.REFEREE else a for a in call])
        self.expected.append(json.loads(json.dumps(result), parse_float=_as_javascript))

    def new_game(self, players=None, seed=1, chance="auto"):
        options = {"players": players, "seed": {"bigint": str(seed)}, "chance": chance}
        self.expect("a game", "newGame", options)
        return self.rules.new_game(players, seed, chance)

    def wander(self, game, most, look_every=1):
        """Plays at random, and on the way asks all that can be asked."""
        rng = random.Random(game.moves_made)
        for made in range(most):
            if game.over:
                break
            seat = rng.choice(game.to_move)
            moves = game.legal_moves(seat)
            if made % look_every == 0:
                self.look(game)
                self.expect([move.to_json() for move in moves], "legalMoves", seat)
                for text in _attempts(game, seat, moves, rng):
                    self.attempt(game, text, seat)
            self.play(game, rng.choice(moves))
        self.look(game)
        self.attempt(game, "nothing", game.seats[-1])
        for viewer in (game.seats[0], None, hoyle.REFEREE):
            self.expect(game.history(viewer), "history", viewer)
            since = rng.randint(-20, 3 * game.moves_made)
            self.expect(game.history(viewer)[since:], "history", viewer, {"since": since})

    def play(self, game, move):
        self.expect([event.to_json() for event in game.preview(move)], "preview", move.to_json())
        self.expect([event.to_json() for event in game.play(move)], "play", str(move), move.seat)
        if move.seat != "chance":
            self.expect(game.can_take_back(move.seat), "canTakeBack", move.seat)

    def look(self, game):
        for viewer in (*game.seats, None, hoyle.REFEREE):
            self.expect(game.view(viewer), "view", viewer)
            self.expect([e.to_json() for e in game.last_events(viewer)], "lastEvents", viewer)
        self.expect(game.snapshot(), "snapshot")
        self.expect(game.to_move, "toMove")
        self.expect(game.moves_made, "movesMade")
        for name in ("seats", "over", "result", "winners", "scores", "resigned"):
            self.expect(getattr(game, name), name)

    def attempt(self, game, text, seat):
        if no := game.why_not(text, seat):
            refusal = {
                key: getattr(no, key) for key in ("rule", "message", "where", "key", "values")
            }
            self.expect(refusal, "whyNot", text, seat)
        else:
            self.expect(game.parse_move(text, seat).to_json(), "parseMove", text, seat)

    def check(self, results):
        for number, (call, got, expected) in enumerate(
            zip(self.calls, results, self.expected, strict=True)
        ):
            # As text, 1 is not true.
            if json.dumps(got, sort_keys=True) != json.dumps(expected, sort_keys=True):
                assert got == expected, f"call {number}: {call}"
                pytest.fail(f"call {number}, {call}, gives a number for a flag or the reverse")


def _as_javascript(digits):
    number = float(digits)
    return int(number) if number.is_integer() else number


def _attempts(game, seat, moves, rng):
    """Moves as a careless or a hopeful player would type them."""
    text = str(rng.choice(moves))
    action, *args = text.split()
    things = [thing.name for thing in game.rules.program(game.seats).things[:160]]
    cut = rng.randrange(len(text))
    yield from (f"  {text.upper()} ", action, text[:cut] + text[cut + 1 :], f"{text} 3")
    yield from (" ".join(args), " ".join(args[:1]), " ".join(args[:1] * 2))
    yield " ".join([action, *rng.sample(args, len(args))[1:]])
    yield " ".join([action, *(rng.choice([a, rng.choice(things), "-2"]) for a in args)])
    yield rng.choice(["", "\x1b[2J", "x" * 2001, text.replace(".", "[", 1) + "]", "__proto__"])
    for offered in game.view(seat)["prompt"]["actions"] if seat != "chance" else ():
        yield from (offered, f"{offered} {rng.choice(args or things)}")


@pytest.fixture(scope="session")
def script():
    return Script


@pytest.fixture(scope="session")
def in_node(node):
    """Makes calls on the export in a folder."""

    def run(folder, calls):
        command = [node, "--input-type=module", "-e", IN_NODE, (folder / "index.js").as_uri()]
        done = subprocess.run(command, input=json.dumps(calls).encode(), capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    return run


@pytest.fixture
def site(tmp_path):
    """The address of a server of the test's folder, and the paths that it has been asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", asked
        server.shutdown()


@pytest.fixture(scope="session")
def bazaar():
    """A small game with secrets, rolls, look-ahead, and names that are hard to type or to hold."""
    return hoyle.loads(BAZAAR)


@pytest.fixture(scope="session")
def bazaar_folder(bazaar, tmp_path_factory):
    folder = tmp_path_factory.mktemp("an export #1")
    export(bazaar, folder, [2, 3, ["constructor", "anna"]])
    return folder
