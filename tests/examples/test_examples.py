"""Runs the programs in `examples/` as their users would."""

import random
import runpy
from pathlib import Path

import httpx
import pygame
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    yield runpy.run_path(str(EXAMPLES / "pygame_parkkipeli.py"))["Window"](seed=1, bot="random")
    pygame.quit()


def test_the_pygame_window_shows_finnish_is_played_by_clicks_and_tells_the_end(window, monkeypatch):
    written, write, rng = set(), window.write, random.Random(1)

    def noted(text, *rest, **more):
        written.add(text)
        return write(text, *rest, **more)

    monkeypatch.setattr(window, "write", noted)
    window.step()
    assert any(text.startswith("Pidä näistä korteista") for text in written)
    assert any("Käytä purjehtimiseen" in text for text in written)
    assert all(figure["text"] in " ".join(written) for figure in seat_figures(window))
    while window.game.moves_made < 120:
        if window.buttons:
            area, move = rng.choice(window.buttons)
            pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=area.center))
            window.step()
            latest = [e for e in window.game.last_events(window.me, 2) if e.kind == "move"]
            assert (window.me, move.action) in [(e.data["seat"], e.rule) for e in latest]
        else:
            window.step()
    while not window.game.over:
        window.game.play(rng.choice(window.game.legal_moves(window.game.to_move[0])))
    window.step()
    assert window.game.last_events(None)[-1].text in written
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    assert not window.step()


def seat_figures(window):
    figures = [f for f in window.game.view(window.me)["figures"].values() if f["about"] == "seat"]
    assert figures
    return figures


@pytest.fixture
def ask(tmp_path):
    """Each request goes to a new back end, which shares only the database with the others."""
    back_end = runpy.run_path(str(EXAMPLES / "stateless_server.py"))["BackEnd"]

    def request(path, token="none", **body):
        transport = httpx.WSGITransport(back_end(str(tmp_path / "games.db")))
        with httpx.Client(transport=transport, base_url="http://back-end") as client:
            method = "GET" if path.startswith("/state") else "POST"
            headers = {"Authorization": f"Bearer {token}"}
            return client.request(method, path, json=body or None, headers=headers)

    return request


def test_the_stateless_back_end_plays_a_game_and_keeps_each_hand_to_its_seat(ask):
    tokens = ask("/games", game="kuhn_poker").json()["seats"]
    (me, mine), events = next(iter(tokens.items())), []
    while not (state := ask(f"/state?since={len(events)}", mine).json())["view"]["over"]:
        events += state["events"]
        seen = [name for name, zone in state["view"]["zones"].items() if zone["cards"]]
        assert seen == [f"hand.{me}"]
        token = tokens[state["view"]["to_move"][0]]
        move = ask("/state?since=9999", token).json()["moves"][0]["text"]
        assert ask("/moves", token, move=move, moves_made=state["moves_made"]).status_code == 200
    events += state["events"]
    assert events == ask("/state", mine).json()["events"]
    assert sum(event["kind"] == "move" for event in events) == state["moves_made"] >= 2
    assert events[-1]["kind"] == "end"


def test_the_stateless_back_end_refuses_what_it_should_and_lets_a_seat_resign(ask, monkeypatch):
    x, o = ask("/games", game="tic_tac_toe").json()["seats"].values()
    assert ask("/games", game="../ours.rules").status_code == 400
    assert ask("/games", game="tic_tac_toe", players=9).status_code == 400
    monkeypatch.delattr("hoyle.load")  # A game goes on by the rules in the database.
    assert ask("/state").status_code == 401
    assert ask("/state?since=x", x).status_code == 400
    assert ask("/moves", o, move="place cell.1.1", moves_made=0).status_code == 400
    statuses = [ask("/moves", x, move="place cell.1.1", moves_made=0).status_code for _ in "12"]
    assert statuses == [200, 409]
    ask("/resign", x)
    assert ask("/state", o).json()["view"]["winners"] == ["o"]
