"""Things, routes and names keep their structure, whatever signs an author puts in a name."""

import pytest

import hoyle
from hoyle.cli.terminal.menu import Menu, meant
from hoyle.cli.terminal.picture import Picture
from hoyle.drawing import Legend

COAST = """game "Coast"
seats 'Dr.No', ben
cards ticket:
    name     start  end
    Express  Ayr    Rye
    Ayr      Rye    Rye
zone deck
zone spare_cards per seat: seen by its owner
board:
    places port: Ayr, Le, 'Le-Mans', Mans, 'St.Ives', 'New Quay', Rye
    lane Ayr - Le - Mans
    lane Ayr - 'Le-Mans' - 'St.Ives' - 'New Quay'
    grid cell 2 by 2
piece boat per seat, 1..2 at Ayr
var toll per port = 0
var stone per cell = false
var 'rank (old)' per seat = true
action sail(way: routes(Ayr, port)):
    move boat[me][1] to way.end
    say "{boat[me][1]} sails {length(way)} to {way.end}."
action punch(item: ticket):
    move Express from deck to spare_cards[me]
flow:
    take turns: choose sail, punch
"""


@pytest.fixture(scope="module")
def coast():
    return hoyle.loads(COAST)


def sailings(game):
    return [move for move in game.legal_moves() if move.action == "sail"]


def test_a_route_has_its_places_and_length_and_a_card_with_two_ends_is_no_route(coast):
    routes = coast.components()["board"]["routes"]
    assert {route["name"]: (route["places"], route["length"]) for route in routes} == {
        "Ayr-Le": (["Ayr", "Le"], 1),
        "Ayr-Le-Mans": (["Ayr", "Le-Mans"], 1),
        "Ayr-Le-Mans/2": (["Ayr", "Le", "Mans"], 2),
        "Ayr-Le-Mans-St.Ives": (["Ayr", "Le-Mans", "St.Ives"], 2),
        "Ayr-Le-Mans-St.Ives-New Quay": (["Ayr", "Le-Mans", "St.Ives", "New Quay"], 3),
    }


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("sail Ayr-Le-Mans", "Dr.No's boat 1 sails 1 to Le-Mans."),
        ("SAIL Ayr-Le-Mans/2", "Dr.No's boat 1 sails 2 to Mans."),
        ("sail Ayr-Le-Mans-St.Ives", "Dr.No's boat 1 sails 2 to St.Ives."),
    ],
)
def test_each_route_leads_to_its_own_end(coast, text, said):
    assert said in [event.text for event in coast.new_game().play(text)]


def test_a_line_of_a_grid_counts_all_its_cells():
    routes = hoyle.load("tic_tac_toe").components()["board"]["routes"]
    assert len(routes) == 8 and {(len(r["places"]), r["length"]) for r in routes} == {(3, 3)}


def test_one_name_can_be_a_card_and_a_place(coast):
    sorts = {thing.name: thing.sorts for thing in coast.program(2).things}
    assert (sorts["Ayr"], sorts["Express"]) == ({"card", "place"}, {"card"})
    assert (sorts["ben"], sorts["boat.ben.1"], sorts["Ayr-Le"]) == ({"seat"}, {"piece"}, {"route"})


@pytest.mark.parametrize(
    ("name", "base", "owner", "indexes", "words"),
    [
        ("St.Ives", "St.Ives", None, [], "St.Ives"),
        ("spare_cards.Dr.No", "spare_cards", "Dr.No", [], "Dr.No's spare cards"),
        ("boat.Dr.No.2", "boat", "Dr.No", [2], "Dr.No's boat 2"),
        ("toll.St.Ives", "toll", None, ["St.Ives"], "toll St.Ives"),
        ("stone.cell.1.2", "stone", None, ["cell.1.2"], "stone cell 1,2"),
    ],
)
def test_a_name_has_its_parts_and_words(coast, name, base, owner, indexes, words):
    entry = {"base": base, "owner": owner, "indexes": indexes, "words": words}
    assert coast.components()["names"][name] == entry


def test_the_terminal_gives_each_route_its_length_and_takes_its_end_for_it(coast):
    game, components = coast.new_game(), coast.components()
    labels = [entry.label for entry in Menu(sailings(game), components).entries]
    assert "sail Ayr-Le-Mans (1 to Le-Mans)" in labels
    assert "sail Ayr-Le-Mans-St.Ives-New Quay (3 to New Quay)" in labels
    for end, route in [("le-mans", "Ayr-Le-Mans"), ("mans", "Ayr-Le-Mans/2")]:
        found = meant(end, game, "Dr.No", sailings(game), Legend(components))
        assert [move.args for move in found] == [(route,)]


def test_the_terminal_knows_whose_things_are_whatever_they_are_called(coast):
    game, picture = coast.new_game(), Picture(coast.components())
    game.play("punch Express")
    view = game.view("Dr.No")
    assert [line.plain for line in picture.own_cards(view)] == ["Your spare cards: Express"]
    assert picture.standings(view)[1].plain == "Dr.No  spare cards: 1 card; rank (old)"
    assert picture.legend.tokens["boat.Dr.No.2"] == "D2"
    assert picture.board(view, 80)[-1].plain.startswith("Ayr: Dr.No's boat 1, Dr.No's boat 2")
