"""Fuzzes PO files, by editing some entries of the bundled ones, and plays in what they give."""

import json
from contextlib import suppress

from harness import ROOT, main
from hypothesis import strategies as st
from moves import position

import hoyle
from hoyle.rulebook import rulebook
from hoyle.wording.loader import LOCALE

HEADER, *ENGINE = (LOCALE / "fi.po").read_text("utf-8").split("\n\n")
GAME = (ROOT / "rulesets/keezen.fi.po").read_text("utf-8").split("\n\n")[1:]
ODD = [
    *[
        "{",
        "}",
        "{}",
        "{{",
        "{seat",
        "{seat:x}",
        "{0}",
        "{card.name}",
        "{count:illative}",
        "|",
        "=",
    ],
    *[
        '"',
        "\\",
        "\\n",
        "\\x1b[2J",
        "%s",
        "\n",
        "\nmsgstr[9] ",
        '\nmsgid_plural "a"\n',
        "#, fuzzy\n",
    ],
    *["n/0", "n%0", "nplurals=0", "9" * 30, "?", ":", "(" * 300, "charset=x", "\ufeff", "\0"],
]


@st.composite
def edited_files(draw):
    random = draw(st.randoms(use_true_random=True))
    entries = [HEADER, *random.sample(ENGINE, 25), *random.sample(GAME, 25)]
    for _ in range(random.choice([1, 2, 5])):
        which = random.choice([0, *range(len(entries))]) if random.random() < 0.8 else 0
        text = entries[which]
        start = random.randrange(max(0, text.rfind("msgstr")) * random.randrange(2), len(text) + 1)
        new = random.choice([*ODD, "", chr(random.randrange(0x3000))])
        entries[which] = text[:start] + new + text[start + random.choice([0, 0, 1, 7]) :]
    return "\n\n".join(entries)


def check(text):
    with suppress(hoyle.HoyleError):
        game = position("keezen", 41).worded(hoyle.Source("own.po", text))
        seat = game.to_move[0]
        moves = [move.to_json() for move in game.legal_moves(seat)]
        story = game.narrate(game.history(seat))
        json.dumps([game.view(seat), moves, story, str(game.why_not("fold")), game.rules.about()])
        rulebook(game.rules, "html", 2)


if __name__ == "__main__":
    main(edited_files(), check)
