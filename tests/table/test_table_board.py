"""What the page draws on a board, in a real Chromium."""

from playwright.sync_api import expect

RULES = """game "All sorts"
seats red, blue
board:
    grid square a..c by 1..1
    places town:
        name  x  y
        Ely   0  0
        Rye   9  0
    links road:
        from  to   length  colour
        Ely   Rye  2       green
        Ely   Rye  3       yellow
pieces man:
    name    letter  symbol
    king    K k     ♔ ♚
    archer  A       none
var men per square: man or none = picture:
    K k .
var troops per seat, town = if owner is blue and it is Rye then 7 else 0
var walled per square = it is a1
var holder per road: seat or none
action build(way: road):
    holder[way] = me
    if men[c1] is none: men[c1] = archer[me]
action take:
    move men from b1 to a1
flow:
    take turns: choose build, take
"""


def test_kinds_counts_claims_the_last_move_and_a_capture_are_drawn(server, visit):
    seats = server.open(None, "red", "blue", text=RULES)
    seats["red"].play("build Ely-Rye/2")
    board = visit(seats["blue"].link).locator(".board")

    def keys(selector, name="data-key"):
        return sorted(each.get_attribute(name) for each in board.locator(selector).all())

    expect(board.locator("[data-capture]")).to_have_count(1, timeout=30_000)
    assert keys("[data-capture]", "data-capture") == ["a1"]
    marks = {m.get_attribute("data-at"): m.text_content() for m in board.locator("[data-at]").all()}
    assert marks == {"a1": "♚\ufe0e", "b1": "♚\ufe0e", "c1": "A", "Rye": "7", "Ely-Rye/2": "R"}
    assert keys(".claimed") == ["link:Ely-Rye/2"]
    assert keys(".last") == ["link:Ely-Rye/2", "place:c1"]
    fill = "(mark) => getComputedStyle(mark).fill"
    assert len({each.evaluate(fill) for each in board.locator(".symbol").all()}) == 2
    expect(board.locator(".badge")).to_have_text("w")
    expect(board.locator(".label").last).to_have_text("♚ king · A archer · w walled")
