import hoyle
from hoyle.drawing import Legend, draw, plain


def drawn(parts, columns=60):
    play = 'action wait:\n    say "."\nflow:\n    take turns: choose wait'
    rules = hoyle.loads(f'game "G"\nseats anna, alf\n{parts}\n{play}')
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
