"""A ruleset that asks for too much is refused by name, when it is loaded or when it is played."""

import re
import subprocess
import sys

import pytest

import hoyle
from hoyle.source import Source

HEAD = 'game "Big"\nseats a, b\nvar n = 0\n'
FLOW = "action go:\n    add 1 to n\nflow:\n    take turns until turn = 2: choose go\n"


def doubling(rule, first):
    return first + "".join(rule.format(n + 1, n) for n in range(40))


def acting(*steps):
    body = "".join(f"    {step}\n" for step in steps)
    return f"action go:\n{body}flow:\n    take turns until turn = 2: choose go\n"


TOO_MUCH_TO_LOAD = {
    "one long line": ("define d = (" + "n, " * 30_000 + "n)\n" + FLOW, "50,000 words"),
    "mistakes": ("".join(f"var v{n} = w{n}\n" for n in range(200)) + FLOW, "more mistakes"),
    "places": ("board:\n    grid cell 5000 by 5000\n" + FLOW, "named things"),
    "pieces": ("board:\n    ring r of 3\npiece p per 1..900, 1..900\n" + FLOW, "named things"),
    "cards": ("kind k: 1..200\ncards c: 1 of each k, k, k\nzone z\n" + FLOW, "cards"),
    "copies": ("kind k: 1..20\ncards c: 2000000000 of each k\nzone z\n" + FLOW, "cards"),
    "variables": ("var v per 1..9000, 1..9000 = 0\n" + FLOW, "state"),
    "zones": ("kind k: 1..900\ncards c: 1 of each k\nzone z per 1..900\n" + FLOW, "state"),
    "definitions": (
        doubling("define d{0} = d{1} + d{1}\n", "define d0 = n\n") + "win w: d40 > 0\n" + FLOW,
        "parts",
    ),
    "collections": (
        doubling("define d{0} = (x in d{1} where x > n)\n", "define d0 = 1..3\n")
        + "win w: count(d40 - d40) > 0\n"
        + FLOW.replace("go:", "go(x: d40 + d40):")
        + "".join(f"define e{n + 1} = e{n} + (n, 1)\n" for n in range(40))
        + "define e0 = 1..3\nwin v: count(e40) > 0\n",
        "limit",
    ),
    "joins": (
        acting(
            "let c0 = (n, 1)", *(f"let c{n + 1} = c{n} + c{n}" for n in range(14)), "n = sum(c14)"
        ),
        "limit",
    ),
    "procedures with ever other constants": (
        doubling(
            "procedure p{0}(k):\n    do p{1}(k * 2)\n    do p{1}(k * 2 + 1)\n",
            "procedure p0(k):\n    n = k\n",
        )
        + acting("do p20(1)"),
        "parts",
    ),
    "columns": (
        "board:\n    ring r of 15000\npiece p at r[0]\n"
        + doubling("define d{0} = d{1} + d{1}\n", "define d0 = p.at.number\n")
        + "win w: d40 > 0\n"
        + FLOW,
        "limit",
    ),
    "routes": (
        "board:\n    grid cell 12 by 12\n"
        + FLOW.replace("go:", "go(way: routes(cell[1][1], cell)):"),
        "routes",
    ),
    "distances": (
        "board:\n    ring r of 9000\npiece p at r[0]\nwin w: distance(p.at, p.at) > 0\n" + FLOW,
        "tables",
    ),
    "parameters": (
        FLOW.replace("go:", f"go({', '.join(f'p{n}: 1' for n in range(200))}):"),
        "parameters",
    ),
    "lanes": (
        "board:\n    ring r of 3\n    lane l per 1..9000, 1..9000: r[0] - r[1]\n" + FLOW,
        "tables",
    ),
}
TOO_MUCH_TO_PLAY = {
    "a loop": (acting("repeat: add 0 to n"), "too long"),
    "procedures": (
        doubling("procedure p{0}:\n    do p{1}\n    do p{1}\n", "procedure p0:\n    n = 1\n")
        + acting("do p25"),
        "too often",
    ),
    "chance": (acting("repeat: roll die: 1..6"), "too long"),
    "a range": (acting("n = count(x in 1..2000000000 + n where x > n)"), "too long"),
    "a roll": (acting("roll die: 1..2000000000 + n"), "outcomes"),
    "moves": (acting("choose x: 1..900, y: 1..900"), "moves"),
    "looking ahead": (acting("repeat:", "    choose x: 1..9 where x > n"), "to finish"),
    "a search": (
        acting("repeat 20 times:", "    choose x: 1..9", "require never: n > 0"),
        "legal moves",
    ),
    "candidates": (
        FLOW.replace("go:", "go(x: 1..200, y: 1..200, z: 1..200, w: 1..200):").replace(
            "add 1 to n", "require never: (x + y + z + w) mod 7 < n"
        ),
        "legal moves",
    ),
    "candidates ahead": (
        acting("choose x: 1..9000", "choose y: 1..9000 where (x + y) mod 7 < n", "n = 1"),
        "`work` is 50,000",
    ),
    "effects": (
        "cards c:\n    name\n    x\nzone z\neffects nest 40 deep\ncard x:\n    effect:\n"
        "        add 1 to n\n        repeat 2 times: if n < 30: do effect of x\n"
        "        subtract 1 from n\n" + acting("do effect of x"),
        "`work` is 50,000",
    ),
    "a number": (acting("n = 2", "repeat 40 times: n = n * n"), "limit"),
    "loops in loops": (
        acting("repeat: n = count(x in 1..400 where any y in 1..400: x + y < n - 5)"),
        "too long",
    ),
}


@pytest.mark.parametrize("case", TOO_MUCH_TO_LOAD)
def test_too_large_a_ruleset_is_refused(case):
    text, cause = TOO_MUCH_TO_LOAD[case]
    with pytest.raises(hoyle.RulesError) as raised:
        hoyle.loads(HEAD + text, limits=hoyle.Limits.strict())
    refusal = next(problem for problem in raised.value.problems if cause in problem.message)
    assert case == "mistakes" or re.search(
        r"`(\w+)` is [\d,]+;.*--limit \1=.*Limits\(\1=", refusal.hint
    )


@pytest.mark.parametrize("case", TOO_MUCH_TO_PLAY)
def test_too_much_work_is_the_same_fault_in_both_engines(case):
    text, cause = TOO_MUCH_TO_PLAY[case]
    rules, faults = hoyle.loads(HEAD + text, limits=hoyle.Limits.strict(work=50_000)), set()
    for engine in ("interpreter", "wasm"):
        with pytest.raises(hoyle.PlayFault) as raised:
            rules.playouts(1, seed=1, engine=engine)
        faults.update(raised.value.problems)
    (fault,) = faults
    assert cause in str(fault)
    assert re.match(r"the limit `\w+` is \d", fault.hint)


def test_an_embedding_program_can_move_a_limit():
    text = HEAD + acting("repeat 500 times: add 1 to n")
    assert hoyle.loads(text).playouts(1, engine="interpreter").decisions == 2
    with pytest.raises(hoyle.PlayFault):
        hoyle.loads(text, limits=hoyle.Limits(work=400)).playouts(1, engine="interpreter")


@pytest.mark.parametrize("wrong", [{"work": "9"}, {"state": -1}, {"moves": 2.5}, {"number": 2**31}])
def test_a_limit_that_cannot_be_kept_is_refused_by_name(wrong):
    with pytest.raises(hoyle.UsageError, match=f"the limit `{next(iter(wrong))}`"):
        hoyle.load("pig", limits=hoyle.Limits(**wrong))


CARDS = "kind k: 1..2000\ncards c: 1 of each k\nzone z: seen by nobody\nzone y\n"
HEAVY_ROUNDS = {
    "many steps": ("", ["n = (n + 1) mod 7"] * 100),
    "a deal": (CARDS, ["deal 1 from z to y"]),
    "a whole zone": (CARDS, ["move z to y", "move y to z"]),
    "a show": (CARDS, ["show z"]),
    "many pieces": (
        "board:\n    ring r of 3\npiece p per 1..2, 1..1000 at r[0]\n",
        ["if p[n + 1] on r[1] is none: n = 0"],
    ),
}


@pytest.mark.parametrize("engine", ["interpreter", "wasm"])
@pytest.mark.parametrize("case", HEAVY_ROUNDS)
def test_a_heavy_round_counts_for_more_work_than_a_light_one(case, engine):
    def play(parts, steps):
        text = HEAD + parts + acting("repeat 100 times:", *(f"    {step}" for step in steps))
        game = hoyle.loads(text, limits=hoyle.Limits(work=2000)).new_game(engine=engine)
        game.play("go")
        return game

    parts, steps = HEAVY_ROUNDS[case]
    assert play(parts, ["n = 1"]).to_move == ("b",)
    with pytest.raises(hoyle.PlayFault, match="too long"):
        play(parts, steps)


@pytest.mark.parametrize("engine", ["interpreter", "wasm"])
@pytest.mark.parametrize("heavy", [{"size": 5000}, {"steps": 20}, {"conditions": 100}])
def test_looking_ahead_counts_for_more_work_with_more_state_or_steps(heavy, engine):
    def play(size=10, steps=0, conditions=0):
        sums = ["n = sum(x + y for y in 1..900)"] * steps
        tests = [f"require r{k}: x > n - n" for k in range(conditions)]
        search = acting("choose x: 1..200", *sums, *tests, "require last: x = 200")
        text = f"{HEAD}var v per 1..{size} = 0\n{search}"
        return (
            hoyle.loads(text, limits=hoyle.Limits(work=5000)).new_game(engine=engine).legal_moves()
        )

    assert [str(move) for move in play()] == ["go"]
    with pytest.raises(hoyle.PlayFault, match="`work` is 5,000"):
        play(**heavy)


def test_only_a_long_search_is_held_to_the_clock():
    def moves(search_time, options):
        search = acting(f"choose x: 1..{options}", f"require last: x = {options}")
        limits = hoyle.Limits(search_time=search_time)
        return [
            str(move) for move in hoyle.loads(HEAD + search, limits=limits).new_game().legal_moves()
        ]

    assert moves(0, 20) == moves(100_000, 5_000) == ["go"]
    with pytest.raises(hoyle.PlayFault, match="legal moves"):
        moves(0, 5_000)


def test_no_clock_is_read_unless_search_time_is_set(monkeypatch):
    monkeypatch.setattr("hoyle.interpreter.work._processor_time", lambda: pytest.fail("a clock"))
    text = HEAD + acting("choose x: 1..900", "require last: x = 900")
    for limits in (hoyle.Limits(), hoyle.Limits.strict()):
        game = hoyle.loads(text, limits=limits).new_game(engine="interpreter")
        game.play("go")
        assert hoyle.restore(game.dumps(), limits, engine="interpreter").moves_made == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on a process's memory")
def test_a_failure_to_get_memory_is_a_hoyle_error():
    program = """
import hoyle, resource, sys
limits = hoyle.Limits(state=10**9, work=10**12)
resource.setrlimit(resource.RLIMIT_DATA, (100_000_000,) * 2)
for text in sys.argv[1:]:
    try:
        hoyle.loads(text, limits=limits).new_game(engine="interpreter").play("go")
    except hoyle.HoyleError as error:
        print(error)
"""
    talking = acting('repeat: say "' + "{n}" * 500 + '"')
    texts = HEAD + "var v per 1..9000, 1..9000 = 0\n" + FLOW, HEAD + talking
    done = subprocess.run([sys.executable, "-c", program, *texts], capture_output=True, text=True)
    assert done.stdout.count("not enough memory") == 2, done.stderr


def test_the_defaults_open_a_save_that_is_too_much_work_for_a_strangers():
    heavy = acting("n = count(x in 1..600000 + n where x < 0)").replace("turn = 2", "turn = 9")
    game = hoyle.loads(HEAD + heavy).new_game(engine="wasm")
    for _ in range(9):
        game.play("go")
    assert hoyle.restore(game.dumps(), engine="wasm").over
    with pytest.raises(hoyle.SaveError, match="`replay` is 1,000,000"):
        hoyle.restore(game.dumps(), hoyle.Limits.strict(), engine="wasm")


def test_the_words_of_all_files_count_together():
    notes = "#" + " word" * 400
    variants = [Source(f"v{n}.rules", f'variant "V" of pig\n{notes}') for n in range(3)]
    limits = hoyle.Limits(words=1000)
    assert hoyle.load("pig", variants[:2], limits=limits).variants == ("v0", "v1")
    with pytest.raises(hoyle.RulesError, match=r"v2\.rules:2:.* limit of 1,000 words"):
        hoyle.load("pig", variants, limits=limits)


def test_a_deck_of_ten_times_the_usual_size_can_be_dealt_out_at_once():
    parts = "kind k: 1..1300\ncards c: 1 of each k\nzone z: refilled from x\nzone y\nzone x\n"
    game = hoyle.loads(HEAD + parts + acting("deal 1300 from z to y")).new_game()
    game.play("go")
    assert game.view(None)["zones"]["y"]["count"] == 1300


def test_a_huge_name_is_cut_short_in_its_message():
    with pytest.raises(hoyle.RulesError) as raised:
        hoyle.loads(HEAD + acting("n = " + "x" * 100_000))
    assert len(str(raised.value)) < 1000
