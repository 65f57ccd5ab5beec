"""A web back end that keeps no game in memory, so that any process can answer any request.

SQLite holds each game as a snapshot, and each seat's events as they were shown to it. A request
takes the same time at the thousandth move as at the first. The rule texts are stored too, so a game
goes on after they are edited. It is a WSGI application.

    python examples/stateless_server.py games.db 8000

    POST /games          {"game": "keezen", "players": 4}  gives a token for each seat
    GET  /state?since=N  the seat's view and moves, and its events from number N on
    POST /moves          {"move": "enter AS", "moves_made": 0}
    POST /resign

All but the first take `Authorization: Bearer TOKEN`.
"""

import json
import secrets
import sqlite3
import sys
from collections.abc import Iterable
from contextlib import closing
from functools import cache
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qs
from wsgiref.simple_server import make_server
from wsgiref.types import StartResponse, WSGIEnvironment

import hoyle

SCHEMA = """
CREATE TABLE IF NOT EXISTS rules (id INTEGER PRIMARY KEY, save TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS games (id INTEGER PRIMARY KEY, rules INTEGER, snapshot TEXT);
CREATE TABLE IF NOT EXISTS seats (token TEXT PRIMARY KEY, game INTEGER, seat TEXT);
CREATE TABLE IF NOT EXISTS events (
    game INTEGER, seat TEXT, number INTEGER, event TEXT, PRIMARY KEY (game, seat, number));
"""
LARGEST_BODY = 4096
BAD_INPUT = hoyle.IllegalMove, hoyle.UsageError, ValueError, OverflowError, RecursionError


@cache
def saved_rules(name: str) -> str:
    """A game that has not begun. Its save is the way to store a set of rules."""
    return hoyle.load(name).new_game(seed=0, chance="manual").dumps()


@cache
def rules_in(save: str) -> hoyle.Rules:
    return hoyle.restore(save).rules


class Refusal(Exception):
    """Its arguments are an HTTP status and a message."""


class BackEnd:
    def __init__(self, path: str) -> None:
        self.path = path
        with closing(sqlite3.connect(path)) as db:
            db.executescript(SCHEMA)

    def __call__(self, request: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        status = HTTPStatus.OK
        try:
            with closing(sqlite3.connect(self.path)) as db, db:
                # Of two requests that answer one question, the second waits, and is then too late.
                db.execute("BEGIN IMMEDIATE" if request["REQUEST_METHOD"] == "POST" else "BEGIN")
                reply = answer(db, request)
        except Refusal as refusal:
            status, reply = refusal.args[0], {"error": refusal.args[1]}
        except BAD_INPUT as error:
            status, reply = HTTPStatus.BAD_REQUEST, {"error": str(error)}
        start(f"{status.value} {status.phrase}", [("Content-Type", "application/json")])
        return [json.dumps(reply).encode()]


def answer(db: sqlite3.Connection, request: WSGIEnvironment) -> dict[str, Any]:
    route = request["REQUEST_METHOD"], request["PATH_INFO"]
    size = max(0, min(int(request.get("CONTENT_LENGTH") or 0), LARGEST_BODY))
    if not isinstance(body := json.loads(request["wsgi.input"].read(size) or "{}"), dict):
        raise Refusal(HTTPStatus.BAD_REQUEST, "send a JSON object")
    if route == ("POST", "/games"):
        return open_game(db, body.get("game"), body.get("players"))

    token = request.get("HTTP_AUTHORIZATION", "").removeprefix("Bearer ")
    query = """SELECT game, seat, save, snapshot FROM seats
        JOIN games ON games.id = game JOIN rules ON rules.id = rules WHERE token = ?"""
    if not (row := db.execute(query, [token]).fetchone()):
        raise Refusal(HTTPStatus.UNAUTHORIZED, "that token is no seat's")
    key, seat, save, snapshot = row
    game = rules_in(save).resume(snapshot)
    if route == ("GET", "/state"):
        since = int(parse_qs(request.get("QUERY_STRING", "")).get("since", ["0"])[0])
        query = "SELECT event FROM events WHERE game = ? AND seat = ? AND number >= ?"
        events = db.execute(f"{query} ORDER BY number", [key, seat, since])
        return {
            "moves_made": game.moves_made,
            "view": game.view(seat),
            "moves": [move.to_json() for move in game.legal_moves(seat)],
            "events": [json.loads(event) for (event,) in events],
        }
    if route == ("POST", "/moves"):
        if body.get("moves_made") != game.moves_made:
            raise Refusal(HTTPStatus.CONFLICT, "the game has moved on")
        game.play(body.get("move", ""), seat)
    elif route == ("POST", "/resign"):
        game.resign(seat)
    else:
        raise Refusal(HTTPStatus.NOT_FOUND, "there is no such route")
    store(db, key, game)
    return {"moves_made": game.moves_made}


def open_game(db: sqlite3.Connection, name: Any, players: Any) -> dict[str, Any]:
    # `hoyle.load` would take any other name for a path.
    if name not in hoyle.bundled():
        raise Refusal(HTTPStatus.BAD_REQUEST, f"`game` is one of {', '.join(hoyle.bundled())}")
    game = rules_in(save := saved_rules(name)).new_game(players)
    db.execute("INSERT OR IGNORE INTO rules (save) VALUES (?)", [save])
    query = "INSERT INTO games (rules) SELECT id FROM rules WHERE save = ? RETURNING id"
    (key,) = db.execute(query, [save]).fetchone()
    tokens = {seat: secrets.token_urlsafe() for seat in game.seats}
    db.executemany("INSERT INTO seats VALUES (?, ?, ?)", [(t, key, s) for s, t in tokens.items()])
    store(db, key, game)
    return {"seats": tokens}


def store(db: sqlite3.Connection, key: int, game: hoyle.Game) -> None:
    """Keeps the position, and what each seat has seen since the game was resumed."""
    db.execute("UPDATE games SET snapshot = ? WHERE id = ?", [game.snapshot(), key])
    for seat in game.seats:
        query = "SELECT coalesce(max(number) + 1, 0) FROM events WHERE game = ? AND seat = ?"
        (first,) = db.execute(query, [key, seat]).fetchone()
        events = enumerate(map(json.dumps, game.history(seat)), first)
        db.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", [(key, seat, *e) for e in events])


if __name__ == "__main__":
    if len(sys.argv) != 3 or not sys.argv[2].isdecimal():
        sys.exit(__doc__)
    with make_server("127.0.0.1", int(sys.argv[2]), BackEnd(sys.argv[1])) as server:
        print(f"http://127.0.0.1:{server.server_port}/", flush=True)
        server.serve_forever()
