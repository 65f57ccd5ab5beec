"""Ordinary rules that take much work, or have long chains, play under the default limits."""

from itertools import combinations
from pathlib import Path

import pytest

import hoyle
from hoyle.rulebook import rulebook

HEAVY = Path(__file__).parent / "heavy"


def reopened(game, engine):
    again = hoyle.restore(game.dumps(), engine=engine)
    assert again.view(None) == game.view(None)
    return again


def test_go_captures_by_a_plain_flood_fill(engine):
    size = 19 if engine == "wasm" else 9  # The interpreter takes seconds for each full board.
    text = (HEAVY / "go19.rules").read_text().replace("19", str(size))
    game = hoyle.loads(text).new_game()
    assert len(game.legal_moves()) == size * size + 1
    for move in ("put cell.1.2", "put cell.1.1", "put cell.2.1"):
        game.play(move)
    game = reopened(game, engine)
    # The corner is empty again, and a white stone there would have no liberty.
    assert len(game.legal_moves()) == size * size - 3 + 1
    with pytest.raises(hoyle.IllegalMove, match="no liberty"):
        game.play("put cell.1.1")


def test_nested_loops_that_stop_early_pay_for_the_rounds_that_run(engine):
    rules = hoyle.load(HEAVY / "guarded_loops.rules", limits=hoyle.Limits(work=1_000))
    game = rules.new_game(engine=engine)
    game.play("go")
    assert reopened(game, engine).to_move == ("b",)


def deadwood(hand):
    """The fewest cards that are in no set or run, by trying every meld."""
    for size in range(3, len(hand) + 1):
        for meld in combinations(sorted(hand), size):
            ranks, suits = ({card[part] for card in meld} for part in (0, 1))
            if len(ranks) == 1 or (len(suits) == 1 and max(ranks) - min(ranks) == size - 1):
                yield min(deadwood(hand - set(meld)))
    yield len(hand)


def test_a_plain_search_finds_the_best_melds_of_a_hand(engine):
    rules, found = hoyle.load(HEAVY / "melds.rules"), set()
    rich = [f"{rank}{suit}" for rank in (1, 2, 3) for suit in "CDH"] + ["4C"]
    for cards in (rich, [*rich[:7], "9S", "10S", "12S"], [f"{n}S" for n in range(2, 12)]):
        game = rules.new_game(chance="manual", engine=engine)
        for card in cards:
            game.play(next(m for m in game.legal_moves() if str(m).split()[-1] == card))
        while game.to_move == ("chance",):
            game.play(game.legal_moves()[0])
        game.play("knock")
        game.play("knock")
        expected = min(deadwood({(int(card[:-1]), card[-1]) for card in cards}))
        assert reopened(game, engine).scores["a"] == -expected
        found.add(expected)
    assert found == {0, 4}


def test_too_much_work_is_blamed_on_the_loop_that_did_it():
    rules = hoyle.load(HEAVY / "go19.rules", limits=hoyle.Limits(work=20_000))
    with pytest.raises(hoyle.PlayFault) as raised:
        rules.new_game().legal_moves()
    (fault,) = raised.value.problems
    assert fault.line == 10  # Only this loop looks at the neighbours of every place.
    assert "`capture`" in fault.message
    for part in ("`work` is 20,000", "--limit work=", "Limits(work="):
        assert part in fault.hint


def chained(kind, length):
    """Steps that set `got` from `n`, and what they should set it to."""
    links = range(1, length + 1)
    match kind:
        case "else if":
            arms = "\n    else ".join(f"if n <= {k}: got = {3 * k}" for k in links)
            return f"{arms}\n    else: got = -1", lambda n: 3 * n if n <= length else -1
        case "then else if":
            arms = "".join(f"if n <= {k} then {3 * k} else " for k in links)
            return f"got = {arms}-1", lambda n: 3 * n if n <= length else -1
        case "or":
            test = " or ".join(f"n = {2 * k}" for k in links)
            return f"got = if {test} then 1 else 0", lambda n: 1 - n % 2
        case "and":
            # Each test guards the next against dividing by zero.
            test = " and ".join(f"n is not {k} and 0 / (n - {k}) = 0" for k in links[::2])
            return f"got = if {test} then 1 else 0", lambda n: n % 2 == 0 or n > length
        case "sum":
            total = "got = n" + " + n - 1" * (length // 2)
            return total, lambda n: n + (n - 1) * (length // 2)
    members = "(0, 1)" + "".join(f" + {k + 1} - {k}" for k in links[::2])
    return f"got = sum({members})", lambda _: sum(range(0, length + 1, 2))


@pytest.mark.parametrize("kind", ["else if", "then else if", "or", "and", "sum", "collections"])
def test_a_flat_chain_is_no_nesting(kind, engine, length=80):
    steps, expected = chained(kind, length)
    rules = hoyle.loads(
        f'game "Chain"\nseats a\nvar got = 0\naction go(n: 1..{length + 1}):\n    {steps}\n'
        "flow:\n    take one turn each: choose go\ndefine score(player) = got\n"
    )
    for n in (1, 2, length // 2, length - 1, length, length + 1):
        game = rules.new_game()
        game.play(f"go {n}")
        assert game.scores["a"] == expected(n)
    assert reopened(game, engine).over
    assert "Chain" in rulebook(rules)
