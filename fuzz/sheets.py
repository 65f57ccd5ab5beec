"""Fuzzes tables that are pasted from a spreadsheet or a CSV file."""

import csv
import io
import json

from harness import main
from hypothesis import strategies as st

import hoyle

CELLS = st.text(max_size=6) | st.sampled_from(
    [
        *[
            "Otter",
            "Heron",
            "Miller's Wheel",
            "a, b",
            "2, 3",
            "a; b",
            'say "so"',
            "one\ntwo",
            "# x",
        ],
        *["", " ", "0", "3", "-1", "1 200", "1,5", "3.00", "1e9", "9" * 20, "TRUE", "none", "$4"],
        *["me", "deck", "item", "{me}", "{", "1..3", "=A1", "sep=;", "\t", "|", '"', "'", "name"],
    ]
)
HEADINGS = (
    st.sampled_from(["count", "Count", "text", "cost", "Victory Points", "from", "x"]) | CELLS
)


@st.composite
def pasted_tables(draw):
    headings = draw(st.permutations(["Name", *draw(st.lists(HEADINGS, max_size=3))]))
    rows = [
        [
            f"Row{n}" if each == "Name" and draw(st.integers(0, 3)) else draw(CELLS)
            for each in headings
        ]
        for n in range(draw(st.integers(0, 4)))
    ]
    dialect = {
        "delimiter": draw(st.sampled_from("\t,;|")),
        "quoting": draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    }
    csv.writer(sheet := io.StringIO(), **dialect).writerows([headings, *rows])
    text = sheet.getvalue()
    cut = draw(st.integers(0, len(text)))
    text = text[:cut] + text[cut + draw(st.sampled_from([0, 0, 1, 5])) :]
    kind = draw(st.sampled_from(["cards", "cards", "kind"]))
    flow = "flow: take one turn each: may choose one: item"
    return f'game "Sheet"\nseats a, b\nzone deck\n{kind} item:\n{text}\n{flow}\n'


def check(text):
    try:
        rules = hoyle.loads(text)
    except hoyle.RulesError as error:
        assert all(problem.line for problem in error.problems)
        return
    game = rules.new_game()
    json.dumps([rules.components(), game.view(None)])
    for move in game.legal_moves():
        assert game.parse_move(str(move)) == move


if __name__ == "__main__":
    main(pasted_tables(), check)
