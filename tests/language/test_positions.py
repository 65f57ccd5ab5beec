"""`can move`, `repeats` and dice, each beside an account that the test keeps for itself."""

import itertools
from collections import Counter
from functools import cache
from random import Random

import pytest

import hoyle

ENGINES = pytest.mark.parametrize("engine", ["interpreter", "wasm"])
loads = cache(hoyle.loads)

LAMPS = """game "Lamps"
seats a, b, c
board:
    ring field of 3
piece token at field[0]
cards coin: penny, shilling
zone purse
zone table
var lit per 1..40 = false
var tally = 0
action switch(lamp: (1, 40)): lit[lamp] = not lit[lamp]
action walk: move token to ahead(token.at, 1)
action swing: tally = if tally = 0 then -2000000000 else 0
action lay(one: purse): move one to table
action gather: move table to purse
action linger: me gets another turn
action skip: next(me, 2) goes next
action turn_round: play reverses
action leave:
    require last_seat: me is c and turn > 60
    me drops out
flow:
    take turns: choose switch, walk, swing, lay, gather, linger, skip, turn_round, leave
when after: turn ends:
    say "{lit repeats within 1 turns} {everything} {twice}"
define twice = (token, to_move) repeats 2 times within 9 turns
define everything = (lit, token, tally, table) repeats within 7 turns
shown lately  "the lamps were so before"
define lately = lit repeats within 3 turns
"""


@ENGINES
def test_a_position_repeats_just_when_a_list_of_them_all_says_so(engine):
    game, random, past, seen = loads(LAMPS).new_game(engine=engine), Random(2), [], set()

    def position():
        view = game.view(None)
        held = view["vars"]
        return {
            "lit": (held["lit.1"], held["lit.40"]),
            "token": view["pieces"]["token"]["at"],
            "tally": held["tally"],
            "table": str(view["zones"]["table"]),
            "to_move": game.to_move,
        }

    def times(parts, window):
        return sum(all(old[p] == now[p] for p in parts.split()) for old in past[-window:])

    now = position()
    for _ in range(400):
        past.append(now)
        events = game.play(random.choice(game.legal_moves()))
        now = position()
        expected = (
            times("lit", 1) > 0,
            times("lit token tally table", 7) > 0,
            times("token to_move", 9) >= 2,
        )
        said = [event.text for event in events if event.kind == "say"][-1]
        assert said.split() == [str(each).lower() for each in expected]
        assert game.view(None)["shown"]["lately"] == (times("lit", 3) > 0)
        seen |= set(enumerate(expected))
    assert len(seen) == 6


def test_earlier_positions_pass_to_other_rules_only_if_they_mean_the_same():
    text = """game "Levels"
seats a
{extra}
var level: {values}
action put(new: 1..2): level = new
flow:
    take turns: choose put
draw again: level repeats within 5 turns
"""
    game = loads(text.format(extra="", values="1..3")).new_game()
    game.play("put 2")
    for extra, values, is_drawn in (("var spare = 0", "1..3", True), ("", "0..2", False)):
        mended = game.with_rules(loads(text.format(extra=extra, values=values)))
        mended.play("put 1")
        assert mended.over == is_drawn


def test_a_law_can_forbid_a_repetition():
    game = loads("""game "Ko"
seats a, b
var level: 0..2
action put(new: 0..2): level = new
never going_back: level repeats within 2 turns
flow:
    take turns: choose put
""").new_game()
    for expected in (["put 1", "put 2"], ["put 2"], ["put 0"], ["put 1"]):
        assert [str(move) for move in game.legal_moves()] == expected
        game.play(expected[0])
    assert game.why_not("put 0").rule == "going_back"


HEAPS = """game "Heaps"
seats a, b, c
var heap per seat, 1..2: 0..9 = 2 + owner.number
var bank: 0..99
action take(which: 1..2, amount: 1..3):
    require enough: heap[me][which] >= amount
    do pay(which, amount)
    require spare: any other in others(me): other can split
action split(which: 1..2):
    do pay(which, 1)
    choose share: 1..2 where heap[me][3 - which] >= share
    do pay(3 - which, share)
action borrow:
    require funds: bank mod 4 = 1
    bank = 0
action rest:
    require tired: bank mod 2 = 0
    add 1 to bank
procedure pay(which, amount):
    require solvent: heap[me][which] >= amount
    subtract amount from heap[me][which]
    add amount to bank
    require lucky: bank mod 5 > 0
flow:
    take turns skipping me cannot move: choose take, split, borrow otherwise rest
define able(player) = player can move
define taking(player) = player can take
define resting(player) = player can rest
shown able(player)
shown taking(player)
shown resting(player)
"""


def legal_actions(held, seat):
    """The rules of `HEAPS`, written again."""

    def pay(position, who, which, amount):
        name, bank = f"heap.{who}.{which}", position["bank"] + amount
        if position[name] >= amount and bank % 5:
            yield {**position, name: position[name] - amount, "bank": bank}

    def can_split(position, who):
        firsts = ((n, after) for n in (1, 2) for after in pay(position, who, n, 1))
        return any(any(pay(after, who, 3 - n, k)) for n, after in firsts for k in (1, 2))

    takes = (after for n in (1, 2) for k in (1, 2, 3) for after in pay(held, seat, n, k))
    usual = {
        "take": any(can_split(after, other) for after in takes for other in set("abc") - {seat}),
        "split": can_split(held, seat),
        "borrow": held["bank"] % 4 == 1,
    }
    return {name for name in usual if usual[name]} or ({"rest"} if held["bank"] % 2 == 0 else set())


@ENGINES
def test_a_seat_can_move_just_when_it_would_have_a_legal_move(engine):
    seen = set()
    for seed in range(12):
        game, random = loads(HEAPS).new_game(engine=engine), Random(seed)
        while not game.over and game.moves_made < 25:
            view = game.view(None)
            for seat in game.seats:
                legal = legal_actions(view["vars"], seat)
                found = [view["shown"][f"{name}.{seat}"] for name in ("able", "taking", "resting")]
                assert found == [bool(legal), "take" in legal, "rest" in legal]
                seen |= set(enumerate(found))
            offered = {move.action for move in game.legal_moves()}
            assert offered in ({"share"}, legal_actions(view["vars"], game.to_move[0]))
            game.play(random.choice(game.legal_moves()))
    assert len(seen) == 6


def test_both_engines_play_out_and_explain_alike_where_moves_are_tried():
    rules = loads(HEAPS.replace("flow:", "draw long: turn > 30\nflow:"))
    assert rules.playouts(30, 3, 1, "interpreter") == rules.playouts(30, 3, 1, "wasm")
    for engine in ("interpreter", "wasm"):
        game = rules.new_game(engine=engine)
        game.play("take 1 2")
        game.play("take 1 1")
        assert game.why_not("take 1 2").rule == "lucky"


@ENGINES
def test_a_move_that_is_legal_only_if_the_next_is_meets_the_limit(engine):
    game = loads("""game "Regress"
seats a, b
var n = 0
action go:
    add 1 to n
    require answered: next(me) can go
flow:
    take turns: choose go
""").new_game(engine=engine)
    with pytest.raises(hoyle.PlayFault, match="needs more than 60 choices") as raised:
        game.legal_moves()
    assert raised.value.problems[0].span.line == 6


CUP = """game "Cup"
seats a, b
kind face: skull, sword, star
var die per 1..4: 1..6
var rune per seat, 1..2: face, seen by its owner
action again(kept: selections(die)): roll die keeping kept
action high: roll die keeping (pips in die where pips > 3)
action cast(kept: selections(rune[me])): roll rune[me] keeping kept
flow:
    roll die
    roll rune
    take turns: choose again, high, cast
"""


def faces(game):
    return [game.view(None)["vars"][f"die.{n}"] for n in range(1, 5)]


@ENGINES
def test_each_selection_is_offered_once_and_only_the_other_dice_are_rolled(engine):
    game, random = loads(CUP).new_game(seed=1, engine=engine), Random(1)
    for _ in range(40):
        before = sorted(faces(game))
        moves = {str(move): move for move in game.legal_moves() if move.action == "again"}
        some = {part for n in range(5) for part in itertools.combinations(before, n)}
        texts = {f"again {'+'.join(map(str, part)) or 'none'}": part for part in some}
        assert sorted(moves) == sorted(texts)
        texts["high"] = [pips for pips in before if pips > 3]
        events = game.play(chosen := random.choice([*sorted(texts), *["high"] * 5]))
        rolled = [event.data["value"] for event in events if event.kind == "roll"]
        assert Counter(faces(game)) == Counter([*texts[chosen], *rolled])


@pytest.mark.parametrize("typed", ["2+6+6", "6+2+6", "6 6 2", "6, 2, 6"])
def test_a_selection_may_be_typed_in_any_order(typed):
    game = loads(CUP).new_game(chance="manual")
    for outcome in (2, 6, 5, 6, *["star"] * 4):
        game.play(f"roll {outcome}")
    assert game.why_not("again 6 2 2").rule == "again"
    game.play(f"again {typed}")
    game.play("roll 1")
    assert faces(game) == [2, 6, 1, 6]


def test_each_die_is_a_chance_event_with_even_odds():
    game = loads(CUP).new_game(chance="manual")
    odds = {str(move): move.probability for move in game.legal_moves("chance")}
    assert odds == pytest.approx({f"roll {n}": 1 / 6 for n in range(1, 7)})
    for move in ("roll 2", "roll 6", "roll 2", "roll 5"):
        game.play(move)
    assert faces(game) == [2, 6, 2, 5]


def test_a_hidden_die_is_rolled_for_the_eyes_of_those_who_see_it():
    game = loads(CUP).new_game(chance="manual")
    for outcome in (1, 1, 1, 1, "skull", "skull", "star", "star"):
        game.play(f"roll {outcome}")
    assert "skull" in str(game.history("a")) and "star" not in str(game.history("a"))
    assert "star" in str(game.history("b")) and "skull" not in str(game.history("b"))
    assert {str(move) for move in game.legal_moves() if move.action == "cast"} == {
        "cast none",
        "cast skull",
        "cast skull+skull",
    }


@ENGINES
def test_assigning_off_the_board_is_a_fault_whichever_index_is_the_place(engine):
    game = loads("""game "Off"
seats a
board:
    line track of 3
var stack per track, seat = 0
action drop(n: 3..4): add 1 to stack[track[n]][me]
flow:
    take turns: choose drop
""").new_game(engine=engine)
    with pytest.raises(hoyle.PlayFault, match="the index of `stack` cannot take `none`"):
        game.play("drop 4")
    game.play("drop 3")
    assert game.view(None)["vars"]["stack.track.3.a"] == 1
