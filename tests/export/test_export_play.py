"""An export plays as the library does."""

import json
from pathlib import Path

import pytest

import hoyle
from hoyle.export import export

VARIANTS = [
    ("keezen", ["teams", "exchange"]),
    ("keezen", ["dog"]),
    ("keezen", ["tock"]),
    ("parkkipeli", ["trade", "storm"]),
]


@pytest.mark.sampled(4)
@pytest.mark.parametrize(("name", "variants"), [(g, []) for g in hoyle.bundled()] + VARIANTS)
def test_a_bundled_game_gives_the_same_results_and_saves(name, variants, script, in_node, tmp_path):
    rules = hoyle.load(name, variants)
    players = max(count for count in rules.players if count <= max(4, rules.players[0]))
    export(rules, tmp_path, [players])
    calls = script(rules)
    calls.expect(rules.components(players), "components", players)
    game = calls.new_game(players, seed=7)
    calls.wander(game, 120, look_every=41)
    while game.over:
        calls.expect(game.undo().to_json(), "undo")
    suggest = ["suggest", game.to_move[-1], {"playouts": 20}]
    *results, move, save = in_node(tmp_path, [*calls.calls, suggest, ["dumps"]])
    calls.check(results)
    assert move in [each.to_json() for each in game.legal_moves(game.to_move[-1])]
    assert json.loads(save) == json.loads(game.dumps())


def test_secrets_rankings_and_a_game_lost_by_all_are_the_same(script, in_node, tmp_path):
    sample = Path(__file__).parents[1] / "samples" / "masks-1.rules"
    more = """
zone box per seat: seen by (player in seat where luck[player] >= luck[owner])
action stash: deal 1 from deck to box[me]
action boast: show luck[me] to previous(me)
lose doom for each player: turn = 11
"""
    text = sample.read_text("utf-8").replace("choose lay, pick,", "choose stash, boast, pick,")
    rules = hoyle.loads(text.replace(", rest, recall", "") + more)
    export(rules, tmp_path)
    calls = script(rules)
    game = calls.new_game(seed=3)
    calls.wander(game, 40)
    *results, save = in_node(tmp_path, [*calls.calls, ["dumps"]])
    calls.check(results)
    assert game.result == "lost"
    assert hoyle.restore(save).history("bo") == game.history("bo")


@pytest.mark.parametrize("sample", ["piles-1.rules", "questions-1.rules"])
def test_piles_copies_questions_and_figures_are_the_same(sample, script, in_node, tmp_path):
    rules = hoyle.loads((Path(__file__).parents[1] / "samples" / sample).read_text())
    export(rules, tmp_path)
    calls = script(rules)
    calls.wander(calls.new_game(seed=3), 40)
    calls.check(in_node(tmp_path, calls.calls))


def test_dice_and_tests_of_the_position_are_the_same(script, in_node, tmp_path):
    rules = hoyle.loads((Path(__file__).parents[1] / "samples" / "shuttle-1.rules").read_text())
    export(rules, tmp_path)
    calls = script(rules)
    game = calls.new_game(seed=3)
    for kept in ("3 1", "1+3", "3+2", "2, 1", "3 3 3 3", "none"):
        calls.attempt(game, f"throw {kept}", "red")
    calls.wander(game, 30)
    calls.check(in_node(tmp_path, calls.calls))


@pytest.mark.parametrize("chance", ["auto", "manual"])
def test_every_kind_of_move_event_and_refusal_is_the_same(
    chance, bazaar, bazaar_folder, script, in_node
):
    calls = script(bazaar)
    game = calls.new_game()
    calls.wander(game, 2)
    for ware in ("Päärynä", "'blue cheese'", "Blue", "BLUE", "Cheese"):
        calls.attempt(game, f"sell {ware} {ware}", "anna")
    for seed, players in [(0, 2), (-5, 3), (2**64 + 2**63 + 1, ["constructor", "anna"])]:
        calls.wander(calls.new_game(players, seed, chance), 60)
    calls.check(in_node(bazaar_folder, calls.calls))
    results = zip(calls.calls, calls.expected, strict=True)
    refused = {result["rule"] for (name, *_), result in results if name == "whyNot"}
    assert {"unknown_move", "ambiguous_move", "game_over", "stake", "unlike", "rest"} <= refused


def test_undo_goes_back_and_the_same_move_meets_the_same_luck(
    bazaar, bazaar_folder, script, in_node
):
    calls = script(bazaar)
    game = calls.new_game(seed=3)
    calls.wander(game, 10, look_every=99)
    calls.expect("a game", "copy")
    for _ in range(10):
        calls.expect(game.undo().to_json(), "undo")
    calls.expect({"threw": "UsageError", "message": "there is no move to undo"}, "undo")
    calls.wander(game, 10, look_every=99)
    calls.check(in_node(bazaar_folder, calls.calls))


def test_a_copy_with_a_seed_meets_the_luck_of_pythons(bazaar, bazaar_folder, script, in_node):
    calls = script(bazaar)
    game = calls.new_game(seed=3)
    for seeds in ([4], [5, 5], [-1, None], [2**70]):
        for seed in seeds:
            game = game.copy(seed)
            calls.expect("a game", "copy", {"seed": seed and {"bigint": str(seed)}})
        calls.wander(game, 3, look_every=99)
    *results, save = in_node(bazaar_folder, [*calls.calls, ["dumps"]])
    calls.check(results)
    assert json.loads(save) == json.loads(game.dumps())


def test_games_without_a_seed_differ(bazaar_folder, in_node):
    _, first, _, second = in_node(bazaar_folder, [["newGame"], ["dumps"]] * 2)
    assert json.loads(first)["generator"] != json.loads(second)["generator"]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (["newGame", {"players": 5}], "3 (anna, björn, constructor)"),
        (["newGame", {"seed": 2**60}], "BigInt"),
        (["newGame", {"chance": "fate"}], '"auto" or "manual"'),
        (["view", "referee"], "the seats are anna and björn"),
        (["history", "toString"], "the seats are anna and björn"),
        (["legalMoves"], "anna and björn are to move"),
        (["play", 7, "anna"], "or its text"),
    ],
)
def test_a_wrong_call_names_the_choices(call, said, bazaar_folder, in_node):
    _, error = in_node(bazaar_folder, [["newGame"], call])
    assert error["threw"] == "UsageError"
    assert said in error["message"]


def test_a_refused_move_or_a_fault_changes_nothing(in_node, tmp_path):
    text = """\
game "Shares"
seats solo
var pot = 12
action share(ways: 0..3):
    require few: ways < 3  else "{ways} is too many."
    add 12 to pot
    pot = pot / ways
flow:
    take turns: choose share
"""
    export(hoyle.loads(text), tmp_path)
    calls = [["newGame"], ["play", "share 3"], ["play", "share 0"], ["view"]]
    _, refusal, fault, before, _, after = in_node(tmp_path, [*calls, ["play", "share 1"], ["view"]])
    assert refusal == {"threw": "IllegalMove", "message": "3 is too many."}
    assert fault["threw"] == "PlayFault"
    assert fault["message"].startswith("<text>:7:")
    assert (before["vars"]["pot"], after["vars"]["pot"]) == (12, 24)
