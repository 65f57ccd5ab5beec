"""Undoing, starting again, borrowed choices, `stop NAME`, the header of the turns, own refusals."""

import random
from pathlib import Path

import pytest

import hoyle
from hoyle import bots
from hoyle.authoring import examples_of, run_example, run_examples
from hoyle.check import review
from hoyle.source import Source
from hoyle.testing import cards_are_conserved
from hoyle.variants import assemble

SAMPLES = Path(__file__).parents[1] / "samples"
ENCORE = SAMPLES / "again-1.rules"


def variant(text, name="ours"):
    return Source(f"{name}.rules", f"variant \"Ours\" of 'again-1'\n{text}")


def legal(game):
    return set(map(str, game.legal_moves()))


def position(game):
    """All that the seats see between them, apart from the count of turns."""
    views = [game.view(seat) for seat in game.seats]
    return [(v["zones"], v["pieces"], {**v["vars"], "turn": 0}) for v in views]


@pytest.fixture(scope="module")
def encore():
    return hoyle.load(ENCORE)


def test_the_samples_examples_hold_and_it_draws_no_warning(encore):
    assert [result.status for result in run_examples(encore)] == ["passed"] * 10
    assert review(encore.assembly.ruleset, {}, hoyle.Limits()) == ()


def test_undoing_shows_every_seat_what_it_saw_before_the_last_action():
    extra = "var steps per seat = 0\nwhen count: runner lands on lap: add 1 to steps[me]"
    rules, undone = hoyle.load(ENCORE, [variant(extra)]), set()
    for seed in range(24):
        game = rules.new_game(seed=seed, engine="interpreter")
        choices, last = random.Random(seed), None
        while not game.over:
            before, move = position(game), choices.choice(game.legal_moves())
            opens = "draw" in legal(game)
            game.play(move)
            cards_are_conserved(game)
            if move.action == "regret" and last:
                assert position(game) == last[1]
                undone.add(last[0])
            if opens:
                last = None if move.action == "bow" else (move.action, before)
    assert undone >= {"draw", "perform", "hide", "retire", "regret", "improvise"}


def test_both_engines_go_back_alike(encore):
    ours, theirs = (encore.playouts(30, 3, 1, engine) for engine in ("interpreter", "wasm"))
    assert ours == theirs and ours.decisions > 300


def test_nobody_else_is_told_a_hidden_card_that_goes_back(encore):
    game = encore.new_game(seed=1)
    game.play("draw")
    told = len(game.history("cy"))
    game.play("regret")
    said = {seat: " ".join(map(str, game.history(seat)[told:])) for seat in ("ann", "cy")}
    named = {seat: any(card in said[seat] for card in ("Jig", "Reel", "Waltz")) for seat in said}
    assert named == {"ann": True, "cy": False} and "taken back" in said["cy"]


def test_a_searching_bot_follows_a_game_that_goes_back(encore):
    game, bot = encore.new_game(seed=1), bots.make("search:5", seed=1)
    for move in ("draw", "draw", "regret", "draw", "bow", "draw", "draw", "regret"):
        game.play(move)
    assert bots.ask(bot, game, "ann") in game.legal_moves("ann")


def test_a_borrowed_choice_has_the_actions_in_force():
    text = "remove hide\naction burn(card: hand[me]): move card to deck\noffer burn with draw"
    game = hoyle.load(ENCORE, [variant(text)]).new_game(seed=1)
    game.play("stand_in")
    assert {move.action for move in game.legal_moves()} - {"perform"} == {"burn"}


def test_a_law_binds_the_seat_that_is_acted_for():
    game = hoyle.load(ENCORE, [variant("never moody: me is bo and mood[me] > 0")]).new_game(seed=1)
    (hide,) = (move for move in legal(game) if move.startswith("hide"))
    game.play("stand_in")
    assert game.why_not(hide).rule == "moody"


def test_stop_does_not_skip_a_law_about_the_position():
    text = """action cheat:
    add 9 to applause[me]
    if true: stop cheat
    applause[me] = 0
offer cheat with draw
never fair: applause[me] > 5"""
    assert hoyle.load(ENCORE, [variant(text)]).new_game().why_not("cheat").rule == "fair"


def test_the_header_of_the_turns_is_changed():
    rules = hoyle.load(ENCORE, [SAMPLES / "late-1.rules"])
    assert run_example(rules, [*examples_of(rules)][-1]).status == "passed"


def header(name, words):
    return variant(f"in flow:\n    replace take turns {words}", name)


def test_two_variants_change_different_parts_of_the_header_or_wrap_the_same():
    files = [
        header("a", "from bo skipping original or me is bo"),
        header("b", "skipping original or me is cy until turn > 5"),
    ]
    assert hoyle.load(ENCORE, files).new_game().to_move == ("ann",)
    assert assemble(ENCORE, files).warnings(hoyle.Limits()) == ()


def test_two_variants_that_replace_one_part_of_the_header_conflict():
    with pytest.raises(hoyle.RulesError, match="conflict"):
        assemble(ENCORE, [header("a", "from bo"), header("b", "from cy")])


def test_each_wrapper_of_a_definition_gives_its_own_refusal():
    files = [
        variant('replace suits(card) = original and card is not Jig  else "No jigs."', "a"),
        variant('replace suits(card) = original and card is not Reel  else "No reels."', "b"),
    ]
    game = hoyle.load(ENCORE, files).new_game(seed=1)
    for _ in range(4):
        for _ in game.seats:
            game.play("draw" if game.to_move == ("ann",) else "regret_moving")
    said = {card: game.why_not(f"perform {card}").message for card in ("Jig", "Reel", "Waltz")}
    assert said == {"Jig": "No jigs.", "Reel": "No reels.", "Waltz": "Not from the start."}


STAND_IN = """game "Stand-in"
seats a, b, c
cards spell: Zap
zone hand per seat
var hit per seat = 0
var posted = false
card Zap:
    effect:
        choose victim: others(me)
        add 1 to hit[victim]
action post: posted = true
action cast: do effect of Zap
action drive: choose cast for next(me)
action regret: undo last move
flow:
    a chooses post
    take turns skipping hit[me] > 3: choose cast, drive, regret
draw tired: turn = 9
"""


def test_the_chooser_makes_the_choices_of_an_effect_that_is_run_for_another_seat():
    game = hoyle.loads(STAND_IN).new_game()
    for move in ("post", "drive", "cast"):
        game.play(move)
    assert (game.to_move, legal(game)) == (("a",), {"victim a", "victim c"})


def test_an_action_of_the_set_up_is_not_undone():
    game = hoyle.loads(STAND_IN).new_game()
    for move in ("post", "regret"):
        game.play(move)
    assert game.view(None)["vars"]["posted"]


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ("in cast:\n    at end: me gets another turn", "in a move for another seat"),
        ("in regret:\n    at end: c goes next", "if that seat is skipped"),
        ("in regret:\n    at end: if hit[c] <= 3: c goes next", None),
    ],
)
def test_a_turn_that_may_go_to_the_wrong_seat_is_warned_of(change, warning):
    files = Source("stand_in", STAND_IN), [Source("v", f'variant "V" of stand_in\n{change}\n')]
    found = review(assemble(*files).ruleset, {}, hoyle.Limits())
    assert [warning in each.message for each in found] == [True] * bool(warning)
