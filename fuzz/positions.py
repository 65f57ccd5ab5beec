"""Fuzzes the words of `given` and `evaluate`, by editing those of the bundled games' examples."""

import json
import re
from contextlib import suppress

from harness import ROOT, main
from hypothesis import strategies as st
from moves import position
from rules import edit_word

import hoyle

LINES = [
    (name, *line)
    for name in hoyle.bundled()
    for line in re.findall(
        r"(?m)^ +(given|then) (.*)", (ROOT / "rulesets" / f"{name}.rules").read_text("utf-8")
    )
]


@st.composite
def edited_lines(draw):
    random = draw(st.randoms(use_true_random=True))
    name, kind, text = random.choice(LINES)
    for _ in range(random.choice([0, 1, 1, 2])):
        text = edit_word(random, text)
    return name, kind, text


def check(case):
    name, kind, text = case
    game = position(name, 3)
    with suppress(hoyle.HoyleError):
        if kind == "then":
            json.dumps(game.evaluate(text))
            return
        game = game.rules.new_game(seed=1, given=text)
        for seat in game.to_move[:1]:
            game.play(game.legal_moves(seat)[0])
        assert hoyle.restore(game.dumps(), rules=game.rules).key() == game.key()


if __name__ == "__main__":
    main(edited_lines(), check)
