"""Writes the manual's gallery: `python scripts/gallery.py [GAME ...]`.

A game with a board gets the rule book's picture of it, some random moves in. Any other gets a
screenshot of the web table, which needs Playwright and Chromium. Naming games redraws only those.
"""

import html
import queue
import random
import shutil
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

import hoyle
from hoyle import table
from hoyle.rulebook.board_svg import board_svg
from hoyle.rulebook.headcount import headcount

DOCS = Path(__file__).parents[1] / "docs"
PICTURES = DOCS / "images" / "gallery"
WIDTH = 420
MOVES = {"railways": 150, "keezen": 60, "ludo": 80, "go": 40, "hex": 40, "tic_tac_toe": 5}
"""How far in a game is drawn, if not 8 moves."""
INTRODUCTION = """# Gallery

These are the bundled games. Play one with `hoyle play NAME`, or at the [web table](../table.md).
[More games](others.md) has their moves and settings.
"""


def draw_board(name: str, rules: hoyle.Rules) -> None:
    game, luck = rules.new_game(rules.about()["players"][-1], seed=1), random.Random(1)
    while game.moves_made < MOVES.get(name, 8) and not game.over:
        game.play(luck.choice(game.legal_moves(game.to_move[0])))
    svg = board_svg(rules.components(game.seats), game.view(None), rules.title)
    (PICTURES / f"{name}.svg").write_text(
        svg.replace("<svg", f'<svg width="{WIDTH}"', 1) + "\n", encoding="utf-8"
    )


def photograph(names: Sequence[str], folder: Path) -> None:
    """The first seat's page, against bots, when it is first to move."""
    app, ready = table.create_app(folder / "tables.db", seed=1, pause=0), queue.Queue[str]()
    options = {"port": 0, "ready": ready.put}
    threading.Thread(target=table.serve, args=[app], kwargs=options, daemon=True).start()
    url = ready.get()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in names:
            about = hoyle.load(name).about()
            me, *others = about["seats"][: about["players"][0]]
            players = [{"seat": me}, *({"seat": seat, "bot": "random"} for seat in others)]
            order = {"game": name, "players": players}
            reply = httpx.post(f"{url}api/tables", json=order, timeout=120, trust_env=False)
            page = browser.new_page(
                viewport={"width": 1000, "height": 720},
                device_scale_factor=WIDTH / 1000,
                reduced_motion="reduce",
            )
            page.goto(f"{url}play#{reply.raise_for_status().json()['seats'][me]}")
            page.wait_for_selector(
                "main[data-stand=due]:not([aria-busy],[data-working])", timeout=120_000
            )
            page.screenshot(path=PICTURES / f"{name}.jpg", quality=85)
            page.close()


def entry(name: str, rules: hoyle.Rules, has_board: bool) -> str:
    about = rules.about()
    players = headcount(rules.players).rpartition(" ")[0]
    source = f"../images/gallery/{name}.{'svg' if has_board else 'jpg'}"
    words = f"**{rules.title}**, `{name}`, for {players}<br>{html.escape(about['text'], False)}"
    return f"| ![{rules.title}]({source}) | {words} |"


def main(wanted: Sequence[str]) -> None:
    PICTURES.mkdir(exist_ok=True)
    games = {name: hoyle.load(name) for name in hoyle.bundled()}
    boards = [name for name, rules in games.items() if rules.components()["board"]["places"]]
    cards = [name for name in games if name not in boards]
    page = [INTRODUCTION]
    for heading, names in (("With a board", boards), ("With cards or dice", cards)):
        rows = (entry(name, games[name], name in boards) for name in names)
        page += [f"## {heading}\n", "| Picture | Game |", "|---|---|", *rows, ""]
    (DOCS / "games" / "gallery.md").write_text("\n".join(page), encoding="utf-8")
    for name in boards:
        if not wanted or name in wanted:
            draw_board(name, games[name])
    if names := [name for name in cards if not wanted or name in wanted]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            photograph(names, Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
