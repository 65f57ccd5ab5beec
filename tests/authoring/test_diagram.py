from xml.etree import ElementTree

import hoyle
from hoyle.authoring import rulebook
from hoyle.drawing import Legend, draw, plain


def rules_with(parts, seats="anna, alf", set_up='say "."'):
    play = f'action wait:\n    say "."\nflow:\n    {set_up}\n    take turns: choose wait'
    return hoyle.loads(f'game "G"\nseats {seats}\n{parts}\n{play}')


def drawn(parts, columns=60, **options):
    rules = rules_with(parts, **options)
    lines = draw(Legend(rules.components()), rules.new_game().view(None), columns)
    return [plain(line).rstrip() for line in lines]


def test_a_grid_has_its_first_row_at_the_bottom():
    assert drawn("board:\n    grid cell 3 by 2\npiece king at cell[3][1]") == [
        "  +----+----+----+",
        "2 |    |    |    |",
        "  +----+----+----+",
        "1 |    |    | *k |",
        "  +----+----+----+",
        "    1    2    3",
        "*k king",
    ]


def test_a_ring_runs_clockwise_and_says_who_shares_a_field():
    assert drawn("board:\n    ring track of 9\npiece man per seat at track[4]", 9) == [
        " 0  1  2",
        "       3",
        " 8    +2",
        " 7  6  5",
        "track",
        "track 4: an, al",
    ]


def test_named_places_lie_as_the_file_has_them_with_who_stands_there():
    board = "board:\n    places town:\n        name  x  y\n        Ely   0  0\n        Rye   9  9\n"
    lines = drawn(f"{board}    lane Ely - Rye\npiece cart per seat at Rye")
    top, bottom = lines[0], lines[-2]
    assert top.index("Ely") < bottom.index("Rye:an:al")
    assert lines[-1] == "Rye: anna's cart, alf's cart"


def test_places_without_links_are_listed():
    assert drawn("board:\n    places town: Ely, Rye") == ["Places: Ely, Rye"]


def test_kinds_of_piece_differ_and_have_a_key():
    pieces = "piece knight per seat at cell[owner.number][1]\npiece archer per seat"
    lines = drawn(f"board:\n    grid cell 3 by 1\n{pieces}\npiece robber at cell[3][1] letter R")
    assert lines[1] == "1 | anK | alK |  R  |"
    assert lines[-1] == "anna: anK knight   alf: alK knight   R robber"


def test_a_letter_that_both_seats_share_follows_the_seat():
    table = "pieces man:\n    name  letter\n    king  K\n    pawn  P p\n"
    men = "var men per cell: man or none = if it.column = 1 then king[alf] else pawn[alf]"
    assert drawn(f"board:\n    grid cell 2 by 1\n{table}{men}")[1] == "1 | alK |  p  |"


def test_a_flag_is_a_note_on_the_piece_and_a_number_is_its_count():
    lines = drawn(
        "board:\n    grid cell 3 by 1\n"
        "var troops per cell = if it.column = 2 then 4 else 0\n"
        "var army per cell: seat or none = if it.column < 3 then anna else none\n"
        "var crowned per cell = it.column = 1\n"
        "var seen per cell = true, bookkeeping"
    )
    assert lines[1] == "1 | an+c | anx4 |      |"
    assert lines[-1] == "an anna, +c crowned, xN number of troops"


def test_a_count_on_a_ring_is_never_a_bare_number():
    lines = drawn(
        "board:\n    ring pit of 4\nvar seeds per pit = if it.number = 1 then 3 else 0", 9
    )
    assert lines[:2] == ["0:x0 1:x3", "3:x0 2:x0"]


def test_hexagons_lie_in_shifted_rows_between_their_seats_sides():
    seats = "side:\n    name  near   far\n    anna  south  north\n    alf   west   east"
    board = "board:\n    hex grid cell a..c by 1..2\npiece man at b2 letter M"
    assert drawn(board, seats=seats) == [
        "        --- anna ---",
        " alf 2 / .   M   .   /",
        "   1 / .   .   .   / alf",
        "     a   b   c",
        "    --- anna ---",
        "M man",
    ]


def test_pits_run_anticlockwise_with_a_store_at_each_end():
    board = "board pits:\n    line pit of 2 per seat\n    place bin per seat\n"
    lines = drawn(board + "var seeds per place = if it in bin then 12 else it.number")
    assert [line.split() for line in lines] == [
        ["2", "1"],
        ["(", "2)", "(", "1)"],
        ["(12)", "(12)"],
        ["alf's", "bin", "anna's", "bin"],
        ["(", "1)", "(", "2)"],
        ["1", "2"],
    ]


def test_points_hold_stacks_and_a_tall_one_has_its_height():
    men = "var men per seat, point = if owner is anna then 3 * it.number * (it.number mod 2) else 0"
    assert drawn(f"board points:\n    line point of 4\n{men}")[:-1] == [
        " 3  |  4",
        *["an  |  ."] + ["an  |"] * 3,
        "x9  |",
        *["    |"] * 3,
        *["    | an"] * 2,
        " .  | an",
        " 2  |  1",
    ]


MAP = """board paper:
    places town:
        name  x  y
        Ely   0  0
        Rye   9  0
        Hay   9  9
    links road:
        from  to   length  colour
        Ely   Rye  2       red
        Ely   Rye  2       green
        Rye   Hay  3       red
var holder per road: seat or none = if it.colour is green then alf else none"""


def test_links_are_listed_by_colour_until_a_seat_claims_them():
    lines = drawn(MAP)
    assert lines[:2] == ["Unclaimed:", "red: Ely-Rye (2), Rye-Hay (3)"]
    assert lines[-1] == "alf: Ely-Rye/2 (2)"
    assert "a" in lines[2].partition("Ely")[2] and "3" in "".join(lines[3:-1])


def test_each_of_two_links_between_the_same_places_has_a_dash_for_each_unit():
    tracks = rules_with(MAP).components()["board"]["picture"]["tracks"]
    assert {name: track["dashes"].count("M") for name, track in tracks.items()} == {
        "Ely-Rye": 2, "Ely-Rye/2": 2, "Rye-Hay": 3,
    }  # fmt: skip
    (_, one), (_, other) = (tracks[name]["ends"][0] for name in ("Ely-Rye", "Ely-Rye/2"))
    assert abs(one - other) > 0.3


def test_the_rule_book_draws_what_the_flow_sets_up_and_keeps_names_as_text():
    board = "board:\n    places town: '<b>Ely', Rye\n    lane '<b>Ely' - Rye\npiece cart symbol '♜'"
    page = rulebook(rules_with(board, set_up="move cart to Rye"), "html")
    svg = ElementTree.fromstring(page[page.index("<svg") : page.index("</svg>") + 6])
    assert [text.text for text in svg if text.text] == ["♜\ufe0e", "<b>Ely", "Rye", "♜ cart"]


def test_one_piece_and_a_count_on_a_cell_are_both_drawn():
    lines = drawn("board:\n    grid cell 1 by 1\npiece king at cell[1][1]\nvar gold per cell = 3")
    assert lines[1] == "1 | *k,x3 |"
