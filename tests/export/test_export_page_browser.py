"""An exported page in a real Chromium, under a path of a plain static server."""

import pytest
from playwright.sync_api import expect

import hoyle
from hoyle.export import export

TITLE = "Gems {start} <b>"
GEMS = """game "Gems {start} <b>"
seats ann, bo
setting rounds = 3 in 1..3
cards gem: Ruby, Opal, Jade, Onyx, Topaz, Beryl
zone deck: seen by nobody
zone hand per seat: seen by its owner
zone table per seat
action lay(card: hand[me]): move card to table[me]
flow:
    for each player in seat: deal 3 from deck to hand[player]
    take turns until turn = 2 * rounds: choose lay
"""


@pytest.fixture(scope="module")
def tab(browser):
    """The tests share it, since a new one costs half a second."""
    return browser.new_context(reduced_motion="reduce").new_page()


@pytest.fixture
def visit(tab, site, tmp_path):
    """Exports rules, and opens their start screen. No script may fail, and no file be missing."""
    problems = []
    listeners = {
        "weberror": lambda error: problems.append(error.error),
        "response": lambda reply: reply.status < 400 or problems.append(reply.url),
    }
    for kind, listener in listeners.items():
        tab.context.on(kind, listener)

    def open_page(rules, page=tab):
        export(rules, tmp_path / "my games" / "one", page=True)
        page.goto(f"{site[0]}my games/one/")
        return page

    yield open_page
    for page in {*tab.context.pages} - {tab}:
        page.close()
    tab.evaluate("addEventListener('pagehide', () => localStorage.clear())")
    tab.goto("about:blank")
    for kind, listener in listeners.items():
        tab.context.remove_listener(kind, listener)
    assert problems == []


def gems(rounds=2, **options):
    return hoyle.loads(GEMS, settings={"rounds": rounds}, **options)


def begin(page, *people, free=False):
    """The first seats go to people with these names, and the rest to bots."""
    for index, name in enumerate(people):
        page.locator("#seats select").nth(index).select_option("")
        page.locator("#seats input").nth(index).fill(name)
    page.locator("#free").set_checked(free)
    page.click("#start")


def press(page, selector):
    """A click aside comes first, since two quick ones on the same spot would be a double click."""
    page.mouse.click(0, 0)
    page.locator(selector).first.click()


def hand(page, size):
    cards = page.locator("main:not([aria-busy]) #hand [data-card]")
    expect(cards).to_have_count(size)
    return {card.get_attribute("data-card") for card in cards.all()}


def lay(page):
    press(page, "main[data-stand=due]:not([aria-busy]) #hand .lit")


def test_a_game_against_a_bot_outlasts_a_reload_and_is_played_again(visit):
    page = visit(gems(language="fi"))
    expect(page.locator("h1")).to_have_text(TITLE)
    expect(page.locator("#variants")).to_contain_text("Rounds: 2")
    expect(page.locator("html[lang=fi] #start")).to_have_text("Aloita peli")
    begin(page, "<i>Aino")
    with page.context.expect_page() as book:
        page.click("#rulebook[href^='rulebook-']")
    expect(book.value.locator("h1")).to_have_text(TITLE)
    book.value.close()
    dealt = hand(page, 3)
    lay(page)
    left = hand(page, 2)
    page.reload()
    assert hand(page, 2) == left < dealt
    expect(page.locator("#log")).to_contain_text("<i>Aino")

    page.click("header > a")
    page.get_by_text("Jatka").click()
    assert hand(page, 2) == left
    lay(page)
    page.click("#again")
    hand(page, 3)
    page.click("header > a")
    expect(page.locator("#tables article")).to_have_count(1)


def test_a_hand_is_hidden_before_the_device_is_passed_and_after_a_reload(visit):
    page = visit(gems())
    begin(page, "Aino", "Eero")
    expect(page.locator("#curtain")).to_contain_text("Aino")
    press(page, "#curtain button")
    first = hand(page, 3)
    lay(page)
    kept = hand(page, 2)
    press(page, "#handover button")
    for _ in range(2):
        expect(page.locator("#curtain")).to_contain_text("Eero")
        expect(page.locator("[data-card]:visible, #log:visible")).to_have_count(0)
        press(page, "#curtain button")
        page.wait_for_selector("#curtain", state="detached")
        assert not [card for card in kept if card in page.content()]
        assert not hand(page, 3) & first
        page.reload()
    press(page, "#curtain button")
    page.click("#resign")
    page.click("dialog .danger")
    expect(page.locator("#prompt")).to_have_text("Aino wins.")


def test_with_no_secrets_a_move_is_taken_back_from_the_next_persons_screen(visit):
    page = visit(hoyle.load("tic_tac_toe"))
    begin(page, "Aino", "Eero")
    press(page, ".lit")
    expect(page.locator(".lit")).to_have_count(8)
    press(page, "#take-back")
    expect(page.locator(".lit")).to_have_count(9)
    expect(page.locator("#log")).not_to_contain_text("Aino")


def test_a_game_goes_to_the_latest_tab_and_is_not_lost_to_other_rules(visit, tmp_path):
    page = visit(gems())
    begin(page, "Aino", free=True)
    dealt = hand(page, 3)
    lay(page)
    page.wait_for_selector("main[data-stand=due] #take-back:visible")
    press(page, "#take-back")
    assert hand(page, 3) == dealt
    second = page.context.new_page()
    second.goto(page.url)
    assert hand(second, 3) == dealt
    expect(page.locator("#curtain")).to_contain_text("another tab")

    second.route("**", lambda route: route.continue_())  # This turns the browser's cache off.
    export(gems(rounds=1), tmp_path / "my games" / "one", page=True)
    second.reload()
    expect(second.locator("#connection")).to_contain_text("rules have changed")
    export(gems(), tmp_path / "my games" / "one", page=True)
    second.reload()
    assert hand(second, 3) == dealt


def test_a_browser_that_keeps_nothing_says_so_and_plays(visit, tab):
    page = tab.context.new_page()
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw 0; } })")
    visit(gems(), page)
    begin(page, "Aino")
    expect(page.locator("#notice")).to_contain_text("cannot save")
    lay(page)
    hand(page, 2)
