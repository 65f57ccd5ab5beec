"""A file gives the same game however it was saved or typed."""

import re
import unicodedata

import pytest

from hoyle.errors import RulesError
from hoyle.source import Source
from hoyle.syntax import decode, parse
from hoyle.syntax.walk import wording

TEXT = """\
game "Härkä"
    "A text."
seats Härkäniemi, 'Iso Pöyli'
cards ship:
    name        count  points
    Pikku Jahti  10    -1
    Priki       5      none
board:
    lane a - b -> c
flow:
    if 1 <= 2:
        say "Hei, {'Iso Pöyli'}."  # a comment
"""
EXPECTED = parse(Source("t", TEXT))

SAVED = {
    "no last newline": TEXT.rstrip().encode(),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "crlf twice over": TEXT.replace("\n", "\r\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "soft returns": TEXT.replace("\n", "\x0b").encode(),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + TEXT).encode("utf-16-be"),
    "utf-16 with no mark": TEXT.encode("utf-16-le"),
    "utf-32": TEXT.encode("utf-32"),
    "windows-1252": TEXT.encode("cp1252"),
    "end-of-file mark": TEXT.encode() + b"\x1a",
    "decomposed": unicodedata.normalize("NFD", TEXT).encode(),
    "tabs": re.sub(r"    | {2,}", "\t", TEXT).encode(),
    "tabs for some spaces": TEXT.replace("    ", "\t").encode(),
    "trailing spaces": TEXT.replace("\n", " \t \n").encode(),
    "non-breaking spaces": TEXT.replace(" ", "\xa0").encode(),
    "invisible marks": TEXT.replace("ship", "sh\u200bi\xadp").encode(),
    "curly quotes": re.sub(r'"(.*)"', "“\\1”", re.sub("'(.*?)'", "\u2018\\1\u2019", TEXT)).encode(
        "cp1252"
    ),
    "finnish quotes": TEXT.replace('"', "”").encode(),
    "german quotes": re.sub(r'"(.*)"', "„\\1“", TEXT).encode(),
    "en dashes": TEXT.replace("-", "\u2013").encode("cp1252"),
    "arrows and signs": TEXT.replace("->", "→").replace("<=", "≤").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_gives_the_same_rules_however_it_was_saved(way):
    tree = parse(decode("t", SAVED[way]))
    assert (tree.title, tree.text) == ("Härkä", "A text.")
    assert wording(tree.rules) == wording(EXPECTED.rules)
    assert [rule.span.line for rule in tree.rules] == [3, 4, 9, 10]


def test_a_text_that_was_read_elsewhere_is_tidied_too():
    text = "\ufeff" + unicodedata.normalize("NFD", TEXT).replace("\n", "\r\n")
    assert parse(Source("t", text)) == EXPECTED


@pytest.mark.parametrize(
    "table",
    [
        "name\tcount\tpoints\nPikku Jahti\t10\t-1\nPriki\t5\t\n",
        "    Name\tCount\tpoints\nPikku Jahti\t10\t-1\nPriki\t5\n",
        '\t"name"\t"count"\t"points"\n\t"Pikku Jahti"\t10\t-1\n\t\t\t\n\t"Priki"\t5\t""\n',
        '    "The ships."\nname\tcount\tpoints\t\nPikku Jahti \t 10\t\u22121\t\nPriki\t5\t\t\n',
        "  name count points\n  Pikku Jahti 10 -1\n  Priki 5 none  # the brig\n",
        "   name  count  points\n  'Pikku Jahti'  10 -1\n       Priki  5  none\n",
    ],
)
def test_a_table_may_be_pasted_from_a_spreadsheet_or_loosely_typed(rules, table):
    ships, zone = rules(f"cards ship:\n{table}zone deck")
    assert wording(ships) == wording(EXPECTED.rules[1])
    assert zone.name.text == "deck"


def test_an_empty_cell_between_tabs_is_none(rules):
    (table,) = rules("kind k:\nname\ta\tb\tc\nx\t\t\t3")
    first, second, third = table.rows[0].cells
    assert (first.text, second.text, third.value) == ("none", "none", 3)


def test_a_name_with_a_space_is_not_split_to_fill_a_short_row(problems):
    (problem,) = problems("cards c:\n  name  count  share\n  Janne Pihlman  2")
    assert problem.message.startswith("this row has 2 cells")


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ('game "ä"\nseats '.encode() + "ö".encode("cp1252"), 2, "mixes encodings"),
        ('game "T"\nseats a'.encode("utf-16")[:-1], 2, "damaged"),
        (b'game "T"\nflow: say "\x1b[2J"', 2, "control code here (U+001B)"),
        ('game "T"\n\n# \u202e'.encode(), 3, "control code here (U+202E)"),
        (b"PK\x03\x04\x14\x00", 1, "word processor's document"),
        (b"{\\rtf1\\ansi game", 1, "rich text"),
        (b'game "T"\nflow:\n    stop\n\tstop', 4, "mix tabs and spaces"),
    ],
)
def test_where_the_meaning_is_in_doubt_the_message_names_the_cause_and_the_line(data, line, cause):
    with pytest.raises(RulesError) as caught:
        parse(decode("t", data))
    (problem,) = caught.value.problems
    assert cause in problem.message
    assert problem.line == line
    assert str(problem).replace("\n", "").isprintable()


def test_a_heap_of_accents_is_not_sorted_and_the_rest_is_still_composed():
    heap = "\u0301\u0316" * 100
    assert decode("t", f"a\u0308 1{heap} o\u0308".encode()).text == f"\u00e4 1{heap} \u00f6"
