"""The last move and the captures on offer, as the terminal and the page each read them."""

import json
import random
import subprocess
from pathlib import Path

import chess
import pytest

import hoyle
from hoyle.drawing import LastMove, captures

pytestmark = pytest.mark.usefixtures("node")

SCRIPT = """
import { readFileSync } from "node:fs";
const source = readFileSync(process.argv[1], "base64");
const { LastMove, captures } = await import(`data:text/javascript;base64,${source}`);
const { picture, moments } = JSON.parse(readFileSync(0, "utf8"));
for (const part of ["spots", "signs", "variables"])
  picture[part] = new Map(Object.entries(picture[part]));
const last = new LastMove(picture);
console.log(JSON.stringify(moments.map(({ view, preview, events }) => {
  last.hear(events);
  return [captures(picture, view, preview).sort(), [...last.spots].sort()];
})));
"""


def in_python(picture, moments):
    last, read = LastMove(picture), []
    for moment in moments:
        last.hear(moment["events"])
        taken = captures(picture, moment["view"], moment["preview"])
        read.append([sorted(taken), sorted(last.spots)])
    return read


def in_node(picture, moments):
    module = Path(hoyle.__file__).parent / "table/static/board-changes.js"
    command = ["node", "--input-type=module", "-e", SCRIPT, str(module)]
    given = json.dumps({"picture": picture, "moments": moments})
    return json.loads(subprocess.check_output(command, input=given, encoding="utf-8"))


def read(game, *moves):
    """Plays some moves. For each, gives what it was to capture, and then the last move."""
    moments = []
    for move in moves:
        view = game.view(game.to_move[0])
        preview = [event.to_json() for event in game.preview(move)]
        events = [event.to_json() for event in game.play(move)]
        moments.append({"view": view, "preview": preview, "events": events})
    picture = game.rules.components(game.seats)["board"]["picture"]
    found = in_python(picture, moments)
    assert in_node(picture, moments) == found
    return found


def test_chess_agrees_with_python_chess():
    board, luck, texts, expected = chess.Board(), random.Random(4), [], []
    opening = [
        "e2e4",
        "a7a6",
        "e4e5",
        "d7d5",
        "e5d6",
        "c7d6",
        "g1f3",
        "h7h6",
        "f1e2",
        "h6h5",
        "e1g1",
    ]
    for number in range(30):
        legal = list(board.legal_moves)
        move = chess.Move.from_uci(opening[number]) if opening[number:] else luck.choice(legal)
        before, mover = board.piece_map(), board.turn
        board.push(move)
        changed = [s for s in chess.SQUARES if before.get(s) != board.piece_at(s)]
        taken = [s for s in changed if s in before and before[s].color != mover]
        expected.append([sorted(map(chess.square_name, each)) for each in (taken, changed)])
        kind = f" {chess.piece_name(move.promotion)}" if move.promotion else ""
        texts.append(f"{move.uci()[:2]} {move.uci()[2:4]}{kind}")
    assert read(hoyle.load("chess").new_game(engine="interpreter"), *texts) == expected


RACE = """game "Race"
seats red, blue
board:
    line track of 4
    place yard per seat
piece pawn per seat, 1..2 at track[number + 2 * owner.number - 2]
var men per seat, track = if it.number = owner.number then 1 else 0
action land(mover: pawn, field: track):
    for each other in pawn where other.at is field: move other to yard[other.owner]
    move mover to field
action push(other: pawn):
    require room: other.at in track and other.at is not track[1]
    move other to ahead(other.at, -1)
action hit(field: track):
    for each player in seat: men[player][field] = 0
action twice:
    repeat 2 times: choose push
action rest: say "Nothing moves."
flow:
    take turns: choose land, push, hit, twice, rest
"""


def test_a_piece_that_is_sent_off_is_captured_but_one_that_is_pushed_is_not():
    moves = ["land pawn.red.1 track.2", "push pawn.red.1", "land pawn.red.1 track.4"]
    assert read(hoyle.loads(RACE).new_game(), *moves) == [
        [["track.2"], ["track.1", "track.2", "yard.red"]],
        [[], ["track.1", "track.2"]],
        [["track.4"], ["track.1", "track.4", "yard.blue"]],
    ]


def test_only_another_seats_count_is_captured_and_a_rest_keeps_the_last_move():
    assert read(hoyle.loads(RACE).new_game(), "hit track.1", "rest", "hit track.2") == [
        [[], ["track.1"]],
        [[], ["track.1"]],
        [["track.2"], ["track.2"]],
    ]


def test_all_the_moves_of_a_turn_are_the_last_move():
    moves = ["twice", "push pawn.blue.1", "push pawn.blue.2"]
    last = read(hoyle.loads(RACE).new_game(), *moves)[-1][1]
    assert last == ["track.2", "track.3", "track.4"]
