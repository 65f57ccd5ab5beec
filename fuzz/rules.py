"""Fuzzes the parser, the variants and the checker, and plays whatever they let through."""

import re
from contextlib import suppress

from harness import ROOT, main
from hypothesis import strategies as st

import hoyle
from hoyle.check import review, script
from hoyle.syntax.rules import Example

TOKEN = re.compile(r'"[^"\n]*"|\'[^\'\n]*\'|\w+|\.\.|[<>-][=>]|\S')
FILES = [
    *(path for part in ("rulesets", "tests/language") for path in (ROOT / part).rglob("*.rules")),
    *(ROOT / "tests/samples").glob("*.rules"),
]
TEXTS = [path.read_text(encoding="utf-8", errors="replace") for path in sorted(FILES)]
GAMES = [text for text in TEXTS if text.startswith("game") and 500 < len(text) < 7000]
"""The small games, which load fast enough to be tried most often."""
WORDS = sorted({word for text in TEXTS for word in TOKEN.findall(text)})
ODD_VALUES = [
    *["0", "-1", "1", "2147483647", "-2147483647", "99999999999", "1..0", "0..2147483647"],
    *["none", "()", "me", "true", "seat", "card", "place", "piece", "playing", "winners", "turn"],
    *["(1 / 0)", "(1, me)", "(none, none)", "to_move", "first(())", "(turn, turn)", "(1..turn)"],
]
WRAPPERS = [
    *["count({})", "first({})", "last({})", "sum({})", "max({})", "different({})", "next({})"],
    *["others({})", "neighbours({})", "abs({})", "length({})", "({0} + {0})", "({0} - {0})"],
    *["({0} * {0})", "({0} mod {0})", "({0}, {0})", "(q in {} where turn > 1)", "(-{})"],
    *["(if turn > 1 then {} else none)", "(if turn > 1 then {} else ())", "(q for q in {})"],
    *["path({}, turn)", "ahead({}, turn)", "routes({0}, {0})", "distance({0}, {0})", "{}[me]"],
]
LIMITS = hoyle.Limits(work=5000, game_length=300)


@st.composite
def edited_rules(draw):
    """A rule file with a few edits, most of which leave its syntax whole."""
    random = draw(st.randoms(use_true_random=True))
    text = random.choice(GAMES if random.random() < 0.9 else TEXTS)
    if random.random() < 0.7:
        text = text.partition("\nexample ")[0]
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        text = random.choice([edit_word] * 4 + [edit_line])(random, text)
    return text


def edit_word(random, text):
    tokens = list(TOKEN.finditer(text))
    words = [token for token in tokens if token[0][0].isalnum()]
    if not words:
        return text
    old = random.choice(words if random.random() < 0.9 else tokens)
    near = [token[0] for token in words if abs(token.start() - old.start()) < 400]
    new = random.choice(
        [
            random.choice(near or WORDS),
            random.choice(words)[0],
            random.choice(ODD_VALUES),
            random.choice(WRAPPERS).format(old[0]),
            random.choice([random.choice(WORDS), "", chr(random.randrange(0x3000))]),
        ]
    )
    return text[: old.start()] + new + text[old.end() :]


def edit_line(random, text):
    lines = text.split("\n")
    spot = random.randrange(len(lines))
    indent = re.match(" *", lines[spot])[0]
    other = (
        indent
        + random.choice(random.choice([text, text, random.choice(GAMES)]).split("\n")).lstrip()
    )
    lines[spot : spot + 1] = random.choice([[], [other], [other, lines[spot]]])
    return "\n".join(lines)


def outcome(rules, engine):
    try:
        return rules.playouts(2, seed=1, engine=engine)
    except hoyle.PlayFault as fault:
        return fault.problems[0].line


def check(text):
    try:
        rules = hoyle.loads(text, limits=LIMITS)
    except hoyle.HoyleError as error:
        assert str(error)
        return
    ruleset = rules.assembly.ruleset
    examples = [rule for rule in ruleset.rules if isinstance(rule, Example)]
    with suppress(hoyle.HoyleError):
        for example in examples[-2:]:
            script(ruleset, example, {}, LIMITS)
    with suppress(hoyle.HoyleError):
        if len(rules.players) < 3:
            review(ruleset, {}, LIMITS)
        rules.components()
        game = rules.new_game(seed=1)
        for step in range(60):
            if not game.over:
                moves = game.legal_moves(game.to_move[0])
                game.play(moves[step * 7 % len(moves)])
        game.view(hoyle.REFEREE), game.history(hoyle.REFEREE), game.scores
    assert outcome(rules, "interpreter") == outcome(rules, "wasm")


if __name__ == "__main__":
    main(edited_rules(), check)
