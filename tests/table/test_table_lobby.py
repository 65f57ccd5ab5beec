"""The lobby and the front page, in a real Chromium."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def lobby_of(server, visit, game, **options):
    lobby = visit(server.url, **options)
    lobby.locator(f"#games [value={game}]").check()
    expect(lobby.locator("#seats div").first).to_be_visible()
    return lobby


def links_in(page):
    expect(page.locator("#ready")).to_be_visible()
    return [field.input_value() for field in page.locator(".links input").all()]


def test_a_setting_and_a_name_are_typed_whole_and_one_click_starts(server, visit):
    lobby = lobby_of(server, visit, "pig")
    lobby.get_by_text("Settings", exact=True).click()
    target = lobby.locator("[name='set target']")
    with lobby.expect_response("**/api/rules*"):
        target.fill("50")
        lobby.locator("#seats input").first.click()
        lobby.keyboard.type("Anna")
    expect(lobby.locator("#start")).to_be_enabled()
    lobby.keyboard.type("bella", delay=30)
    target.fill("37")
    lobby.locator("#start").click()
    anna = server.client(links_in(lobby)[0].partition("#")[2])
    assert anna.get().json()["players"][0]["name"] == "Annabella"
    assert "37" in server.http.get(f"rulebook/{anna.token}").text


def test_what_is_entered_outlasts_a_reload_and_a_wrong_setting_can_be_mended(server, visit):
    lobby, text = (
        lobby_of(server, visit, "pig"),
        'variant "Ours" of pig\nsetting luck = 1 in 1..3\n',
    )
    lobby.get_by_text("Paste your own rules").click()
    lobby.locator("#text").fill(text)
    lobby.get_by_text("Settings", exact=True).click()
    lobby.locator("[name='set luck']").fill("4")
    lobby.reload()
    expect(lobby.locator("#text")).to_have_value(text)
    expect(lobby.locator("#problems")).to_have_text("Luck: give a whole number from 1 to 3.")
    lobby.locator("#text").fill("")  # The setting goes with its house rule.
    lobby.locator("#start").click()
    assert len(links_in(lobby)) == 2


def test_a_phone_shows_groups_partners_and_a_clash_in_finnish(server, visit):
    lobby = lobby_of(server, visit, "keezen", locale="fi", **PHONE)
    expect(lobby.locator("h3:text('Korttipelit') + .tiles [value=hearts]")).to_have_count(1)
    lobby.locator("#variants [value=teams]").check()
    expect(lobby.locator("#seats small").first).to_have_text("parina vihreä")
    for variant in ("six_players", "tock"):
        lobby.locator(f"#variants [value={variant}]").check()
    expect(lobby.locator("#problems")).to_contain_text("”Kuusi pelaajaa” ja ”Tock” eivät sovi")
    expect(lobby.locator("#problems")).to_be_in_viewport()
    assert lobby.evaluate("document.documentElement.scrollWidth") == 360


def test_the_host_mends_local_links_and_a_guest_finds_the_game_again(server, visit):
    host = lobby_of(server, visit, "tic_tac_toe")
    host.locator("#seats input").first.fill("<b>Anna")
    host.locator("#seats select").nth(1).select_option("")
    host.locator("#start").click()
    anna, other, _ = links_in(host)
    expect(host.locator(".local")).to_contain_text("hoyle serve --host 0.0.0.0")
    host.locator(".local input").fill("http://192.168.1.7/")
    assert links_in(host)[1] == other.replace("127.0.0.1", "192.168.1.7")

    guest = visit(other)
    expect(guest.locator("main[data-version]")).to_be_visible()
    guest.goto(server.url)
    card = guest.locator("#tables article")
    expect(card.locator("p")).to_have_text(["<b>Anna and O (you)", "Waiting for <b>Anna…"])
    assert card.get_by_role("link", name="Play").get_attribute("href") == other

    host.reload()
    expect(host.locator(".stand")).to_contain_text("Waiting")
    host.get_by_role("button", name="Links").click()
    host.get_by_role("button", name="Let a bot play").click()
    expect(host.get_by_role("button", name="Give it back")).to_be_visible()
    with server.client(anna.partition("#")[2]).updates() as states:
        next(state for state in states if state["version"] == 1)
    guest.reload()
    expect(card.locator(".stand")).to_have_text("Your move")
