"""The bundled rule files fit a page's width, and the engine knows none of them."""

import re
from pathlib import Path

import hoyle
from hoyle.bundle import RULESETS

PLAIN_WORDS = ("cheat", "go", "hearts", "hex")
"""Ordinary words, which name a game only with a capital, in backticks or as a file."""
NOT_GAMES = ("Go on", "`hex`")
"""The verb, and the form of a grid."""
SOURCE = Path(hoyle.__file__).parent


def mentions(words, flags=0):
    """Where the package's own files have any of some words."""
    pattern = re.compile(rf"(?<![^\W_])({'|'.join(words)})(?![^\W_])", flags)
    files = [p for p in SOURCE.rglob("*") if p.is_file() and p.suffix != ".pyc"]
    return [
        f"{path.relative_to(SOURCE)}: {found[0]}"
        for path in files
        if path.relative_to(SOURCE).parts[0] != "rulesets"
        for found in pattern.finditer(path.read_text("utf-8", errors="ignore"))
    ]


def test_no_line_is_longer_than_100_characters():
    lines = (line for p in RULESETS.rglob("*.rules") for line in p.read_text("utf-8").splitlines())
    assert [line for line in lines if len(line) > 100] == []


def test_the_search_finds_a_word_that_the_engine_does_use():
    assert "errors.py: HoyleError" in mentions(["HoyleError"])


def test_the_engine_names_no_game():
    names = [name.replace("_", "[-_ ]?") for name in hoyle.bundled() if name not in PLAIN_WORDS]
    assert mentions(names, re.IGNORECASE) == []
    found = mentions([*NOT_GAMES, *(f"{w.title()}|`{w}`|{w}.rules" for w in PLAIN_WORDS)])
    assert [each for each in found if not each.endswith(NOT_GAMES)] == []


def test_the_engine_names_no_card():
    tables = (
        t for name in hoyle.bundled() for t in hoyle.load(name).components()["cards"].values()
    )
    names = {card["name"] for table in tables for card in table}
    # A rank and a suit, such as `7H`, belong to no one game.
    own = [re.escape(name) for name in names if not re.fullmatch(r"(\d+|[AJQK])[CDHS]?", name)]
    assert "Mustaklupu" in own
    assert mentions(own) == []
