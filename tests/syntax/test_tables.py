"""Whatever a spreadsheet writes gives the right rows, or a message at the cell."""

import csv
import io
import random

import pytest

CELLS = [
    "Otter", "Miller's Wheel", "Draw one, then rest.", "Swim; or fly", "Take card #2 of the row.",
    'Say "hello".', '"Hello," she said.', "Draw a card.\nThen rest.", "One.\n\n# two\nzone deck",
    "wide  gap", "#ff8800", "a | b", "", "", 0, 7, -3,
]  # fmt: skip


def read(table):
    headings = [column.text for column in table.columns]
    values = [[getattr(c, "value", None) for c in row.cells] for row in table.rows]
    return {
        row.name.text: {
            heading: cell.text if value is None else value
            for heading, cell, value in zip(headings, row.cells, numbers, strict=True)
        }
        for row, numbers in zip(table.rows, values, strict=True)
    }


def meant(cell):
    return " ".join(filter(None, cell.split("\n"))) or "none" if isinstance(cell, str) else cell


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("indented", ["no line", "the first line", "each row", "each line"])
def test_a_sheet_is_read_as_the_csv_module_wrote_it(rules, separator, indented):
    chance = random.Random(separator + indented)
    for _ in range(40):
        headings = ["Name", *chance.sample(["Set", "Victory Points", "Rules\nText", "cost"], 3)]
        chance.shuffle(headings)
        sheet = [
            {heading: chance.choice(CELLS) for heading in headings} | {"Name": name}
            for name in ("Heron", "ring", "Smith, John")
        ]
        quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        spacer = [""] * chance.randrange(2)
        records = []
        for cells in [headings, [""] * 4, *([row[h] for h in headings] for row in sheet)]:
            text = io.StringIO()
            csv.writer(text, delimiter=separator, quoting=quoting).writerow(cells + spacer)
            records.append(text.getvalue())
        margin = chance.choice(["    ", "\t"])
        pasted = {
            "no line": "".join(records),
            "the first line": margin + "".join(records),
            "each row": "".join(margin + record for record in records),
            "each line": "".join(margin + line for line in "".join(records).splitlines(True)),
        }[indented]
        table, players = rules(f"cards item:\n{pasted}players 2,4")
        assert read(table) == {
            row["Name"]: {meant(h): meant(row[h]) for h in headings if h != "Name"} for row in sheet
        }, pasted
        assert players.counts == (2, 4)
        assert [row.doubts for row in table.rows] == [()] * 3


@pytest.mark.parametrize(
    "table",
    [
        "\ufeffsep=;\nName;Count;Rare\nOtter;1\xa0200;TRUE\nHeron;2,00;FALSE",
        '"Animals, mostly."\n    ,,\n    NAME, COUNT, Rare\n    Otter, "1 200", TRUE\n'
        "    Heron, 2.0, FALSE".replace('"A', '    "A'),
        "Name\tCount\tRare\nOtter\t1'200\tTRUE\n\n\t\t\nHeron\t2\tFALSE",
        "| Name | Count | Rare |\n|---|--:|---|\n| Otter | 1200 | true |\n| Heron | 2 | false |",
        "    count  name  Rare\n    1200  Otter  true\n    2  Heron  false",
        "name\t\tcount\tRare\nOtter\t1200\t\ttrue\nHeron\t\t\t2\tfalse",
        "name,count,Rare  # one, two\n# Pike,1,true\nOtter,1200,true  # a, b\nHeron,2,false,# c",
        "name\tcount\tRare\t# note\n#Pike\t1\ttrue\nOtter\t1200\ttrue\t#2\nHeron\t2\tfalse  # c\td",
    ],
)
def test_the_same_table_may_be_written_in_many_ways(rules, table):
    (table,) = rules(f"cards item:\n{table}")
    assert read(table) == {
        "Otter": {"count": 1200, "Rare": "true"},
        "Heron": {"count": 2, "Rare": "false"},
    }


@pytest.mark.parametrize("separator", "\t,;|")
def test_a_column_may_be_headed_with_a_hash(rules, separator):
    (table,) = rules("cards item:\n#,Name\n#1,Otter\n2,Heron".replace(",", separator))
    assert read(table) == {"Otter": {"#": "#1"}, "Heron": {"#": 2}}


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ("Otter  Take card #2.", "Take card #2."),
        ('Otter  "Draw  # cards."  # or fewer', "Draw  # cards."),
        ('Otter  "Draw.\n        Rest."', "Draw. Rest."),
        ("Otter  Swim.  #2 in the box", "Swim."),
        ("Otter  Swim. # note", "Swim."),
        ("Otter  3 #2 in the box", 3),
        ("Otter  #fff", "#fff"),
    ],
)
def test_a_typed_row_tells_a_comment_from_a_cell(rules, row, text):
    (table,) = rules(f"cards item:\n    name  the text\n    {row}")
    assert read(table) == {"Otter": {"the text": text}}


def test_rows_pasted_at_the_margin_stay_in_their_board(rules):
    ports, lane = rules(
        "board:\n    places port:\nname,x\nTurku,1\nRauma,2\n    lane Turku - Rauma"
    )
    assert read(ports) == {"Turku": {"x": 1}, "Rauma": {"x": 2}}
    assert [stop.text for stop in lane.stops] == ["Turku", "Rauma"]


@pytest.mark.parametrize(
    ("table", "place", "cause"),
    [
        ("name;cost\nOtter;1,5", (4, 7), "`1,5` is not a whole number"),
        ('name,cost\nOtter,"1,200"', (4, 7), "`1,200` could be 1200"),
        ("name,cost\nOtter,1,200", (4, 9), "this cell has no heading"),
        ('name,text,cost\nOtter,"One.\nTwo.",1.5', (5, 7), "`1.5` is not a whole number"),
        ("name,cost,cost\nOtter,1,2", (3, 11), "two columns called `cost`"),
        ("name,count,Count\nOtter,1,2", (3, 12), "two columns called `count`"),
        ("name,cost\nOtter,1\n,2", (5, 1), "this row has no name"),
        ("name\tcost\tsize\nOtter\t1\t1\n\t2\t3", (5, 1), "this row has no name"),
        ("My cards,,\nname,cost,size\nOtter,1,2", (3, 1), "no column called `name`"),
        ("Card\tCost\nOtter\t1", (3, 1), "no column called `name`"),
    ],
)
def test_a_cell_that_cannot_be_read_is_pointed_at(problems, table, place, cause):
    (problem,) = problems(f"cards item:\n{table}")
    assert cause in problem.message
    assert (problem.line, problem.column) == place


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("'Miller's Wheel'", "Miller's Wheel"),
        ("\u2018Miller\u2019s Wheel\u2019", "Miller's Wheel"),
        ("'Miller''s Wheel'", "Miller's Wheel"),
        ("'Millers'' Inn'", "Millers' Inn"),
        ("'Smokin'''", "Smokin'"),
    ],
)
def test_a_quoted_name_may_hold_an_apostrophe(rules, written, name):
    listed, table = rules(f"kind a: {written}, 'b c'\nkind b:\n    name  x\n    {written}  1")
    assert [row.name.text for row in listed.rows] == [name, "b c"]
    assert table.rows[0].name.text == name
