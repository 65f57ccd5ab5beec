"""The page, in a real Chromium, driven by the mouse and the keyboard alone."""

import math
import random
import re
from collections import Counter

import pytest
from playwright.sync_api import expect

import hoyle

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
HOMEWARD = ("[data-move=declare]", "[data-move=negotiate]", ".lit[data-key='place:{seat}']")
MARKUP = "<img src=x><b>bold</b>"


# Where to click: the only move, something favoured, something lit, or else any move's button.
TARGET = """([luck, favoured]) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const lists = [
    all("#choices .primary"),
    ...favoured.map(all),
    all(".lit, #choices > [data-move]:not([data-move*=' '])"),
    all("#choices > :is([data-move], [data-key]):not(.barred)"),
  ];
  const list = lists.find((list) => list.length);
  const element = list[Math.floor(luck * list.length)];
  element.scrollIntoView({ block: "nearest" });
  const box = (element.querySelector(".halo") ?? element).getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""
SETTLED = """async (version) => {
  for (const end = Date.now() + 60_000; Date.now() < end; ) {
    const main = document.querySelector("main:not([aria-busy], [data-working])");
    if (Number(main?.dataset.version) >= version) return main.dataset.stand;
    await new Promise((done) => setTimeout(done, 15));
  }
  throw new Error(`version ${version} is never drawn`);
}"""

WATCH_ANIMATION = """(element) => {
  element.animate = (frames, timing) => {
    element.dataset.frames = frames.length;
    return Element.prototype.animate.call(element, frames, timing);
  };
}"""


def settled(page, version):
    """Waits for a version to be drawn, and gives `due`, `waiting` or `over`."""
    return page.evaluate(SETTLED, version)


def click_aside(page):
    """Without this between them, two quick clicks on one spot would be a double click."""
    page.mouse.click(0, 0)


def click_on(pages, watcher, most, favoured=()):
    """Clicks at random for whoever is due, until the end or so many moves, and gives the view."""
    luck, clicks, spots = random.Random(1), Counter(), {}
    with watcher.updates() as states:
        state = next(states)
        while not state["view"]["over"] and len(clicks) <= most:
            version, due = state["version"], [s for s in pages if s in state["view"]["to_move"]]
            if due and settled(page := pages[due[0]], version) == "due":
                clicks[version] += 1
                assert clicks[version] < 12, "clicks lead to no move"
                wanted = [selector.format(seat=due[0]) for selector in favoured]
                spot = page.evaluate(TARGET, [luck.random(), wanted])
                if math.dist(spot, spots.get(page, (0, 0))) < 20:
                    click_aside(page)
                page.mouse.click(*spot)
                spots[page] = spot
                settled(page, version)
                if page.get_attribute("main", "data-version") == str(version):
                    continue
            state = next(states)
    return state["view"]


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    ("game", "settings", "favoured"),
    [
        ("keezen", {"pawns": 1, "fields": 24}, ()),
        ("parkkipeli", {"shares_needed": 10, "crew_needed": 0, "roll_needed": 3}, HOMEWARD),
    ],
)
def test_two_browsers_play_from_the_lobby_to_the_end(server, visit, game, settings, favoured):
    lobby = visit(server.url)
    lobby.locator(f"#games [value={game}]").check()
    lobby.get_by_text("Settings", exact=True).click()
    lobby.locator("#seats select").nth(1).select_option("")
    for name, value in settings.items():
        lobby.locator(f"[name='set {name}']").fill(str(value))
    lobby.locator("#counts [value='2']").check()
    lobby.locator("#start").click()
    expect(lobby.locator("#links li input")).to_have_count(3)
    first, second, watch = (field.input_value() for field in lobby.locator("#links li input").all())
    one, other = hoyle.load(game).seats[:2]
    lobby.goto(first)
    pages = {one: lobby, other: visit(second, **PHONE)}

    view = click_on(pages, server.client(watch.partition("#")[2]), 400, favoured)

    (winner,) = view["winners"]
    for seat, page in pages.items():
        said = "You win!" if seat == winner else f"{winner.capitalize()} wins."
        expect(page.locator("#prompt")).to_have_text(said)
        expect(page.locator("#log .told-end")).to_contain_text(winner)
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


@pytest.mark.sampled(8)
@pytest.mark.parametrize("game", sorted({*hoyle.bundled()} - {"keezen", "parkkipeli"}))
def test_every_other_game_can_be_played_by_clicking(server, visit, game):
    outline = server.http.post("api/rules", json={"game": game}).json()
    me, *others = outline["seats"][: outline["players"][0]]
    seats = server.open(game, me, *({"seat": seat, "bot": "random"} for seat in others))
    view = click_on({me: (page := visit(seats[me].link))}, seats[None], 6)
    made = [e for e in seats[me].state()["events"] if e["kind"] == "move" and e["seat"] == me]
    assert len(made) >= (1 if view["over"] else 3)
    expect(page.locator("#log p").last).to_be_visible()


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
    page.locator("[data-key='place:cell.3.3']").click()
    expect(page.locator("#notice")).to_contain_text("cannot be reached")
    server.start()
    expect(page.locator("#connection")).to_be_hidden()
    expect(page.locator("#notice")).to_be_hidden()
    expect(page.locator("#prompt")).to_have_text("Mark a free cell.")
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
    click(page, "place:New Quay")
    button.click()
    settled(page, 1)
    assert page.get_attribute(".trail", "d") == ""


# Red holds a jack, a 7, a 5 and a 3. Its pawn 3 cannot go 5, since blue's pawn is on its start.
RIGGED = """variant "Rigged" of keezen
in flow:
    at start:
        move pawn[red][1] to track[5]
        move pawn[red][2] to track[10]
        move pawn[red][3] to track[29]
        move pawn[blue][1] to track[32]
        say "There are no trumps, not even {H}."
    replace dealing:
        for each card in deck where card in (JH, 7H, 5H, 3H): move card to hand[red]
        move 9H from deck to hand[blue]
"""


def seated(visit, client, **options):
    """A seat's page, once it has drawn the game as it stands."""
    page = visit(client.link, **options)
    settled(page, client.state()["version"])
    return page


def spot_of(page, key):
    """The middle of a thing as the eye sees it, whatever lies on top of it."""
    thing = page.locator(f"main [data-key$='{key}']").first
    box = (thing.locator(".halo").first if ":" in key[1:] else thing).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click(page, *keys):
    """Clicks at once on each of some things, such as `:7H` or `place:track.8`."""
    for spot in [spot_of(page, key) for key in keys]:
        page.mouse.click(*spot)


def moves_by(client, seat):
    moves = (e for e in client.state()["events"] if e["kind"] == "move" and e["seat"] == seat)
    return [" ".join([move["action"], *map(str, move["args"].values())]) for move in moves]


def on_screen(page, selector):
    """Whether all of the elements can be seen whole, with nothing over their middles."""
    return page.locator(selector).evaluate_all("""(all) => all.length > 0 && all.every((each) => {
      const { left, top, right, bottom } = each.getBoundingClientRect();
      const seen = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
      const fits = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
      return fits && each.contains(seen);
    })""")


def test_a_card_lights_its_pawns_a_blocked_one_gives_its_reason_and_another_walks(server, visit):
    red = server.open("keezen", {"seat": "red", "name": "JH"}, "blue", text=RIGGED)["red"]
    page = seated(visit, red)
    expect(page.locator("#prompt")).to_contain_text("If none can be played, you must fold.")
    expect(page.locator(".seat").last.locator(".figure")).to_have_text(["pawn 1: protected"])
    expect(page.locator("[data-key='piece:pawn.blue.1'] .badges")).to_have_text("P")
    page.get_by_role("button", name="J of hearts").click()
    expect(page.locator("#notice")).to_have_text("Those two pawns cannot be swapped.")

    click(page, ":5H", "piece:pawn.red.3")
    expect(page.locator("#notice")).to_have_text("A pawn on its own start is in the way.")
    expect(page.locator(".picked")).to_have_attribute("data-card", "5H")
    expect(page.locator("#prompt")).to_be_visible()
    lit = page.locator(".board .lit").evaluate_all("(all) => all.map((e) => e.dataset.key)")
    assert lit == ["place:track.10", "place:track.15", "piece:pawn.red.1", "piece:pawn.red.2"]

    pawn = page.locator("[data-key='piece:pawn.red.2']")
    expect(pawn).to_have_attribute("role", "button")
    pawn.evaluate(WATCH_ANIMATION)
    page.emulate_media(reduced_motion="no-preference")
    click(page, "place:track.15")
    expect(pawn).to_have_attribute("data-frames", str(1 + 5))
    for line in ("not even ♥.", "JH plays 5♥.", "JH's pawn 2 moves 5 to track 15."):
        expect(page.locator("#log")).to_contain_text(line)


def test_a_seven_a_pawn_and_a_field_make_the_first_part_of_the_seven(server, visit):
    red = server.open("keezen", "red", "blue", text=RIGGED)["red"]
    page = seated(visit, red)
    click(page, ":7H", "piece:pawn.red.1", "place:track.8")
    settled(page, 2)
    assert moves_by(red, "red") == ["split 7H", "part pawn.red.1 3"]


def test_a_lit_field_under_an_own_pawn_is_where_the_other_pawn_lands(server, visit):
    red = server.open("keezen", "red", "blue", text=RIGGED)["red"]
    page = seated(visit, red)
    click(page, ":5H", "place:track.10")  # In the middle stands the pawn, which could go 5 too.
    expect(page.locator("#which")).to_be_visible()
    offered = page.locator("#choices [data-move]")
    expect(offered).to_contain_text(["pawn 1 by 5 with 5♥, capturing on track 10", "pawn 2 by 5"])
    assert moves_by(red, "red") == []

    page.keyboard.press("Escape")
    click(page, ":5H")
    ring = page.locator("[data-key='place:track.10'] .halo").bounding_box()
    page.mouse.click(ring["x"] + 0.18 * ring["width"], ring["y"] + 0.18 * ring["height"])
    settled(page, 1)
    assert moves_by(red, "red") == ["advance 5H pawn.red.1 5"]


def test_a_joker_a_pawn_and_an_opponents_field_ask_whether_to_capture_or_swap(server, visit):
    text = """variant "Rigged" of keezen with dog
replace flow:
    move pawn[red][1] to track[5]
    move pawn[blue][1] to track[8]
    move Joker from deck to hand[red]
    take turns: choose enter, advance, split, swap otherwise fold
"""
    red = server.open("keezen", "red", "blue", "green", "yellow", text=text)["red"]
    page = seated(visit, red)
    click(page, ":Joker", "piece:pawn.red.1", "place:track.8")
    expect(page.locator("#choices [data-move]")).to_contain_text(["capturing", "Swap"])
    page.get_by_role("button", name="capturing").click()
    settled(page, 1)
    assert moves_by(red, "red") == ["advance Joker pawn.red.1 3"]


def test_a_double_click_keeps_one_card_and_the_row_stays_still(server, visit):
    seats = server.open("parkkipeli", "Langholma", "Pukkila")
    page = seated(visit, master := seats["Langholma"])
    figures = ["8 of 33 shares", "0 of 6 people for a crew", "4 of 33 shares"]
    expect(page.locator(".seat .figure")).to_have_text(figures)
    expect(page.locator("[data-key='place:Krookla'] .fact")).to_have_text("2 shares")
    expect(page.locator(".facts")).to_contain_text("Pukkila 4 shares, likes Antwerpenin piippu")

    cards = page.locator("#hand .card")
    order = cards.evaluate_all(names := "(all) => all.map((card) => card.dataset.card)")
    card = page.locator("#hand .lit").first.get_attribute("data-card")
    spot = spot_of(page, f":{card}")
    page.mouse.click(*spot)
    settled(page, 1)  # The server may well be quicker than the finger.
    page.mouse.move(*spot)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    settled(page, 1)
    assert moves_by(master, "Langholma") == [f"keep {card}"]
    assert cards.evaluate_all(names) == order

    phone = seated(visit, master, **PHONE)
    assert on_screen(phone, "#prompt, #choices summary, #hand .lit:first-child")
    text = phone.locator("#hand .lit .text").first
    expect(text).to_be_visible()
    assert text.evaluate("(text) => parseFloat(getComputedStyle(text).fontSize)") >= 12


def test_a_long_hand_gives_way_to_the_cards_on_offer_and_to_the_result(server, visit):
    text = """game "Hoard"
seats ann
board:
    line path of 2
kind rank: 1..30
kind suit: S, H
cards playing_card: 1 of each rank, suit
zone deck
zone hand per seat: seen by its owner
zone table
action lay(card: hand[me]):
    require last: card is 30H
    move card to table
flow:
    move deck to hand[ann]
    take one turn each: choose lay
"""
    page = seated(visit, server.open(None, "ann", text=text)["ann"])
    assert on_screen(page, "#hand .lit, #choices button")
    click(page, ":30H")
    assert settled(page, 1) == "over"
    assert on_screen(page, "#result tr, #again")


def test_a_man_lights_his_landings_and_the_die_that_he_has_played_goes(server, visit):
    text = """variant "Rigged" of backgammon
in flow:
    replace opening:
        die[1] = 5
        die[2] = 3
"""
    page = seated(visit, server.open("backgammon", "white", "black", text=text)["white"])
    expect(page.locator(".board .dice")).to_have_count(2)
    click(page, "place:point.13")
    expect(page.locator(".board .lit title")).to_contain_text(["point 8", "point 10"])
    click(page, "place:point.8")
    settled(page, 1)
    expect(page.locator(".board .dice")).to_have_attribute("aria-label", "3")


def test_a_ship_that_overpays_is_too_much_and_a_phone_shows_the_whole_turn(server, visit):
    text = """variant "Rigged" of parkkipeli
in flow:
    replace dealing:
        for each card in (Jahti, Kuunari, Priki, Toti): move card from deck to hand[Karjamaa]
    replace posting: move snooper to w1
"""
    master = server.open("parkkipeli", "Karjamaa", "Pukkila", text=text)["Karjamaa"]
    page = seated(visit, master, **PHONE)
    assert on_screen(page, "#prompt, #hand .card, #choices > button, .viewport")
    page.get_by_role("button", name="Toti").tap()
    expect(page.locator("#reading")).to_contain_text("or drink it while you study")
    page.locator("#help").tap()
    expect(page.locator("#dialog")).to_contain_text("Look at 3 cards from the deck")
    page.keyboard.press("Escape")
    page.locator("#menu").tap()
    page.locator("#cards").tap()
    expect(page.locator("#dialog-title")).to_be_in_viewport()
    page.keyboard.press("Escape")

    click(page, "place:Kirkko")
    page.get_by_role("button", name="Kuunari").click()
    settled(page, 2)
    assert moves_by(master, "Karjamaa") == ["sail Karjamaa-w15-w16-Kirkko", "fare Kuunari"]
    click_aside(page)
    page.get_by_role("button", name="Priki").click()
    expect(page.locator("#notice")).to_have_text("Priki is worth 3, which is too much: 1 is due.")


def test_a_game_ends_with_its_result_stays_won_and_is_played_again(server, visit):
    seats = server.open("tic_tac_toe", {"seat": "x", "name": "Anna"}, {"seat": "o", "name": "Ben"})
    for seat, cell in zip("xoxo", ("1.1", "2.1", "1.2", "2.2"), strict=True):
        seats[seat].play(f"place cell.{cell}")
    page = seated(visit, seats["x"])
    click(page, "place:cell.2.2")
    expect(page.locator("#notice")).to_have_text("Cell 2,2 is taken.")
    seats["x"].play("place cell.1.3")
    expect(page.locator("#prompt")).to_have_text("You win!")
    expect(page.locator("#notice")).to_be_hidden()
    expect(page.locator("#take-back")).to_be_hidden()
    assert seats["x"].post("take-back", version=5).is_client_error
    expect(page.locator("#log")).to_contain_text("Ben marks cell 2,2.")
    expect(page.locator("#result [scope=row]")).to_have_text(["Anna ★", "Ben"])
    expect(page.locator("#result .score")).to_have_text(["1", "-1"])

    page.get_by_role("button", name="Play again").click()
    expect(page.locator("#prompt")).to_have_text("Mark a free cell.")
    ben = server.client(seats["o"].post("again").json()["token"])
    click(page, "place:cell.3.3")
    settled(page, 1)
    assert moves_by(ben, "x") == ["place cell.3.3"]


def test_a_finished_trick_stays_until_the_next_turn_and_a_hand_is_sorted_by_suit(server, visit):
    seats = server.open("hearts", "north", "east", "south", "west")

    def play_until(done):
        while not done(state := seats[None].state()):
            seats[state["view"]["to_move"][0]].play()
        return state

    state = play_until(lambda s: any(e.get("from") == "trick" for e in s["events"]))
    trick = [e["card"] for e in state["events"] if e.get("to") == "trick"]
    (taker,) = state["view"]["to_move"]
    page = seated(visit, seats[taker], **PHONE)
    names = "(all) => all.map((card) => card.dataset.card)"
    assert page.locator("#recap .card").evaluate_all(names) == trick
    expect(page.locator("#recap figcaption")).to_have_text(f"Trick → {taker}")
    assert on_screen(page, "#recap .card, #prompt, #hand .card")

    suits = [card[-1] for card in page.locator("#hand .card").evaluate_all(names)]
    assert suits == sorted(suits, key="CDHS".index)
    page.get_by_role("button", name="Sort by rank").tap()
    ranks = [card[:-1] for card in page.locator("#hand .card").evaluate_all(names)]
    assert ranks == sorted(ranks, key=[*map(str, range(2, 11)), *"JQKA"].index)
    seats[taker].play()
    expect(page.locator("#recap")).to_be_hidden()


def test_a_tab_in_the_background_shows_when_it_is_its_move(server, visit):
    seats = server.open("tic_tac_toe", "x", "o")
    page = seated(visit, seats["o"])
    with page.expect_response("**/table/state?*"):
        page.evaluate("""() => {
          const wait = setTimeout;
          window.setTimeout = (then, milliseconds) => wait(then, milliseconds / 20);
          Object.defineProperty(document, "hidden", { value: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""")
    assert "Your move" not in page.title()
    seats["x"].play()
    expect(page).to_have_title(re.compile("^● Your move"))


def test_a_board_zooms_and_a_finger_among_small_places_is_asked(server, visit):
    text = """game "Dots"
seats ann, ben
board:
    grid cell 21 by 21
var mark per cell: seat or none
action dot(spot: cell): mark[spot] = me
flow: take turns: choose dot
"""
    ann = server.open(None, "ann", "ben", text=text)["ann"]
    page = seated(visit, ann, **PHONE)
    page.touchscreen.tap(*spot_of(page, "place:cell.11.11"))
    expect(page.locator("#choices .primary")).to_have_attribute("data-move", "dot cell.11.11")
    page.locator("#unpick").tap()
    for _ in range(2):
        page.get_by_role("button", name="Zoom in").tap()
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    page.touchscreen.tap(*spot_of(page, "place:cell.12.12"))
    settled(page, 1)
    assert moves_by(ann, "ann") == ["dot cell.12.12"]


def test_the_older_part_of_a_long_log_is_fetched_on_demand(server, visit):
    text = """game "Counting"
seats ann
var said = 0
action count:
    add 1 to said
    say "That makes {said}."
flow: take turns: choose count
"""
    ann = server.open(None, "ann", text=text)["ann"]
    for version in range(110):
        ann.post("moves", version=version, move="count").raise_for_status()
    page = seated(visit, ann)
    expect(page.locator("#log p")).to_have_count(100)
    # The log loses room between scrolling to its end and hearing that it has scrolled.
    page.locator("#log").evaluate("""(log) => {
      Object.assign(log.style, { flex: "none", height: "5rem" });
      log.dispatchEvent(new Event("scroll"));
    }""")
    ann.play()
    expect(page.locator("#log").get_by_text("That makes 111.")).to_be_in_viewport()
    page.get_by_role("button", name="Show earlier moves").click()
    expect(page.locator("#log p")).to_have_text([f"That makes {n + 1}." for n in range(111)])
    expect(page.locator("#earlier")).to_be_hidden()


def test_a_host_hands_an_empty_seat_to_a_bot_and_then_resigns(server, visit):
    seats = server.open("tic_tac_toe", "x", "o")
    page = visit(f"{server.url}static/icon.svg")
    links = [{"seat": seat, "token": seats[seat].token} for seat in "xo"]
    entry = {"title": "Ours", "made": 0, "watch": seats[None].token, "seats": links}
    page.evaluate("(all) => localStorage.setItem('hoyle.tables.1', JSON.stringify(all))", [entry])
    page.goto(seats["o"].link)
    page.get_by_role("button", name="x is away: let a bot play").click()
    assert settled(page, 1) == "due"
    expect(page.locator(".seat").first).to_contain_text("bot")

    page.get_by_role("button", name="Resign").click()
    assert not seats[None].state()["view"]["over"]
    page.locator("#dialog").get_by_role("button", name="Resign").click()
    expect(page.locator("#prompt")).to_have_text("X wins.")
    expect(page.locator(".seat").last).to_contain_text("resigned")
    expect(page.locator("#resign")).to_be_hidden()
