"""The page, in a real Chromium, driven by the mouse and the keyboard alone."""

import os
import random
import shutil
from collections import Counter

import pytest
from playwright.sync_api import expect, sync_playwright

import hoyle

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
HOMEWARD = ("[data-move=declare]", "[data-move=negotiate]", ".lit[data-key='place:{seat}']")
MARKUP = "<img src=x><b>bold</b>"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")
expect.set_options(timeout=30_000)

# Where to click: the only move, something favoured, something lit, or else any move's button.
TARGET = """([luck, favoured]) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const lists = [
    all("#choices .primary"),
    ...favoured.map(all),
    all(".lit, #choices > [data-move]:not([data-move*=' '])"),
    all("#choices > :is([data-move], [data-key])"),
  ];
  const list = lists.find((list) => list.length);
  const element = list[Math.floor(luck * list.length)];
  element.scrollIntoView({ block: "nearest" });
  const box = (element.querySelector(".halo") ?? element).getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""
SETTLED = """(version) => {
  const main = document.querySelector("main:not([aria-busy])");
  return Number(main?.dataset.version) >= version && main.dataset.stand;
}"""


@pytest.fixture(scope="module")
def browsers():
    arguments = ["--no-sandbox"] if os.name == "posix" and os.geteuid() == 0 else []
    with sync_playwright() as playwright:
        launch = playwright.chromium.launch
        yield [launch(executable_path=CHROMIUM, args=arguments) for _ in range(2)]


@pytest.fixture
def visit(browsers):
    """Opens a link, in each of the two browsers by turns. No script may fail meanwhile."""
    pages, errors = [], []

    def open_page(link, **options):
        page = browsers[len(pages) % 2].new_page(**{"reduced_motion": "reduce"} | options)
        pages.append(page)
        page.on("pageerror", errors.append)
        page.goto(link)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []


def settled(page, version):
    """Waits for a version to be drawn, and gives `due`, `waiting` or `over`."""
    for _ in range(3000):
        if stand := page.evaluate(SETTLED, version):
            return stand
        page.wait_for_timeout(10)
    raise AssertionError(f"version {version} is never drawn")


def click_on(pages, watcher, most, favoured=()):
    """Clicks at random for whoever is due, until the end or so many moves, and gives the view."""
    luck, clicks = random.Random(1), Counter()
    with watcher.updates() as states:
        state = next(states)
        while not state["view"]["over"] and len(clicks) <= most:
            version, due = state["version"], [s for s in pages if s in state["view"]["to_move"]]
            if due and settled(page := pages[due[0]], version) == "due":
                clicks[version] += 1
                assert clicks[version] < 12, "clicks lead to no move"
                wanted = [selector.format(seat=due[0]) for selector in favoured]
                page.mouse.click(*page.evaluate(TARGET, [luck.random(), wanted]))
                settled(page, version)
                if page.get_attribute("main", "data-version") == str(version):
                    continue
            state = next(states)
    return state["view"]


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    ("game", "settings", "favoured"),
    [
        ("keezen", {"pawns": 2, "fields": 24}, ()),
        ("parkkipeli", {"shares_needed": 10, "crew_needed": 0, "roll_needed": 3}, HOMEWARD),
    ],
)
def test_two_browsers_play_from_the_lobby_to_the_end(server, visit, game, settings, favoured):
    lobby = visit(server.url)
    lobby.locator(f"#games [value={game}]").check()
    lobby.get_by_text("Settings", exact=True).click()
    for name, value in settings.items():
        lobby.locator(f"[name='set {name}']").fill(str(value))
        with lobby.expect_response("**/api/rules*"):
            lobby.keyboard.press("Tab")
        expect(lobby.locator("#start")).to_be_enabled()
    lobby.locator("#counts [value='2']").check()
    lobby.locator("#seats select").nth(1).select_option("")
    lobby.locator("#start").click()
    expect(lobby.locator("#links input")).to_have_count(3)
    first, second, watch = (field.input_value() for field in lobby.locator("#links input").all())
    one, other = hoyle.load(game).seats[:2]
    pages = {one: visit(first), other: visit(second, **PHONE)}

    view = click_on(pages, server.client(watch.partition("#")[2]), 400, favoured)

    (winner,) = view["winners"]
    for seat, page in pages.items():
        said = "You win!" if seat == winner else f"{winner.capitalize()} wins."
        expect(page.locator("#prompt")).to_have_text(said)
        expect(page.locator("#log .told-end")).to_contain_text(winner)
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


@pytest.mark.sampled(6)
@pytest.mark.parametrize("game", sorted({*hoyle.bundled()} - {"keezen", "parkkipeli"}))
def test_every_other_game_can_be_played_by_clicking(server, visit, game):
    outline = server.http.post("api/rules", json={"game": game}).json()
    me, *others = outline["seats"][: outline["players"][0]]
    seats = server.open(game, me, *({"seat": seat, "bot": "random"} for seat in others))
    view = click_on({me: (page := visit(seats[me].link))}, seats[None], 6)
    made = [e for e in seats[me].state()["events"] if e["kind"] == "move" and e["seat"] == me]
    assert len(made) >= (1 if view["over"] else 3)
    expect(page.locator("#log p").last).to_be_visible()


def test_a_card_lights_its_pawn_and_landing_and_the_pawn_walks_there(server, visit):
    text = """variant "Rigged" of keezen
in flow:
    at start: move pawn[red][1] to track[2]
    replace dealing:
        for each card in deck where card in (5H, JH): move card to hand[red]
        move 9H from deck to hand[blue]
"""
    page = visit(
        server.open("keezen", "red", "blue", text=text)["red"].link, reduced_motion="no-preference"
    )
    settled(page, 0)
    page.get_by_role("button", name="J of hearts").click()
    expect(page.locator("#notice")).to_contain_text("The pawns must differ in colour.")
    page.get_by_role("button", name="5 of hearts").click()
    expect(page.locator(".board .lit")).to_have_count(2)
    pawn, landing = (
        page.locator(f"[data-key='{k}']") for k in ("piece:pawn.red.1", "place:track.7")
    )
    expect(pawn).to_have_attribute("role", "button")
    landing.click()
    walk = "(pawn) => pawn.getAnimations()[0]?.effect.getKeyframes().length"
    assert page.wait_for_function(walk, arg=pawn.element_handle()).json_value() == 1 + 5
    expect(page.locator("#log")).to_contain_text("Red's pawn 1 moves 5 to track 7.")


def test_a_game_can_be_played_by_keyboard_and_a_move_taken_back(server, visit):
    seats = server.open("tic_tac_toe", "x", "o")
    page = visit(seats["x"].link)
    settled(page, 0)
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert settled(page, 1) == "waiting"
    assert seats["o"].state()["view"]["vars"]["mark.cell.1.2"] == "x"
    page.get_by_role("button", name="Take back").press("Enter")
    assert settled(page, 2) == "due"
    expect(page.locator(".marks > *")).to_have_count(0)
    page.get_by_role("button", name="Hint").press("Enter")
    expect(page.locator(".board .hinted")).to_have_count(1)


def test_a_page_resumes_after_a_reload_and_after_the_server_is_killed(own_server, visit):
    server = own_server()
    seats = server.open("tic_tac_toe", "x", "o")
    page = visit(seats["o"].link)
    seats["x"].play("place cell.1.1")
    page.reload()
    assert settled(page, 1) == "due"
    server.kill()
    expect(page.locator("#connection")).to_contain_text("cannot be reached")
    server.start()
    expect(page.locator("#connection")).to_be_hidden()
    page.locator("[data-key='place:cell.1.1']").click()
    expect(page.locator("#notice")).to_have_text("Cell 1,1 is taken.")
    page.locator("[data-key='place:cell.2.2']").click()
    expect(page.locator("#log p")).to_have_text(["X marks cell 1,1.", "O marks cell 2,2."])


def test_names_and_rule_texts_stay_text(server, visit):
    text = f"""game "{MARKUP}"
seats anna, ben
cards note: '{MARKUP}'
zone deck
board sea:
    places port: '{MARKUP}', Cove
action shout:
    "{MARKUP}"
    say "{MARKUP}"
flow:
    take turns: choose shout
"""
    seats = server.open(None, {"seat": "anna", "name": MARKUP}, "ben", text=text)
    seats["anna"].play()
    page = visit(seats["ben"].link)
    for part in ("#title", "#prompt", "#log", "#seats", "#commons", ".board"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    assert page.locator("img[src=x], b:text-is('bold')").count() == 0


def test_a_mistake_in_pasted_rules_is_marked_on_its_line(server, visit):
    lobby = visit(server.url)
    lobby.locator("#games [value=pig]").check()
    lobby.get_by_text("Paste your own rules").click()
    lobby.locator("#text").fill('variant "Ours" of pig\n\nset targte = 20\n')
    expect(lobby.locator("#gutter .wrong")).to_have_text("3")
    expect(lobby.locator(".problem")).to_contain_text("did you mean `target`?")
    expect(lobby.locator("#start")).to_be_disabled()
    lobby.locator("#text").fill('variant "Ours" of pig\n\nset target = 20\n')
    expect(lobby.locator("#start")).to_be_enabled()


def test_a_route_is_worded_and_traced_whatever_its_places_are_called(server, visit):
    text = """game "Coast"
seats 'Dr.No', ben
board:
    places port: Ayr, Le, 'Le-Mans', 'St.Ives', 'New Quay'
    lane Ayr - Le
    lane Ayr - 'Le-Mans' - 'St.Ives' - 'New Quay'
piece boat per seat at Ayr
action sail(way: routes(Ayr, 'New Quay')):
    move boat[me] to way.end
flow:
    take turns: choose sail
"""
    page = visit(server.open("", "Dr.No", "ben", text=text)["Dr.No"].link)
    settled(page, 0)
    button = page.locator("#choices [data-move]")
    expect(button).to_have_text("Sail to New Quay (3 away, by Le-Mans and St.Ives)")
    button.hover()
    assert page.get_attribute(".trail", "d").count("L") == 3
    expect(page.locator("[data-key='piece:boat.Dr.No'] title")).to_have_text("Dr.No's boat, Ayr")


def test_the_page_shows_the_question_the_labels_and_each_figure_where_it_belongs(server, visit):
    seats = server.open("keezen", "red", "blue")
    while True:
        seat = seats[None].state()["view"]["to_move"][0]
        if seats[seat].state()["moves"][0]["action"] == "enter":
            break
        seats[seat].play("fold")
    page = visit(seats[seat].link)
    settled(page, 0)
    expect(page.locator("#prompt")).to_contain_text("If none can be played, you must fold.")
    expect(page.locator("[data-move^=enter]").first).to_contain_text("Bring a pawn on with")
    seats[seat].play()
    expect(page.locator(".seat .figure")).to_have_text(["pawn 1: protected"])
    expect(page.locator(f"[data-key='piece:pawn.{seat}.1'] .badges")).to_have_text("P")

    page = visit(server.open("parkkipeli", "Langholma", "Pukkila")["Pukkila"].link)
    settled(page, 0)
    figures = ["8 of 33 shares", "4 of 33 shares", "0 of 6 people for a crew"]
    expect(page.locator(".seat .figure")).to_have_text(figures)
    expect(page.locator("[data-key='place:Krookla'] .fact")).to_have_text("2 shares")
    expect(page.locator(".facts")).to_contain_text("Pukkila 4 shares, likes Antwerpenin piippu")
