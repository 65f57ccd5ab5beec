import functools
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest
from attrs import evolve

import hoyle
from hoyle import bots, wasm
from hoyle.bots.search import budget
from hoyle.bots.search.bots import teams_in
from hoyle.bots.search.compiled import compiled_tree
from hoyle.bots.search.config import NO_HORIZON, Config, traits
from hoyle.bots.search.tree import InterpretedTree
from hoyle.game import setup_of

BETS = """\
game "Bets"
seats ann, bob
var purse per seat = 0
action sure: add 2 to purse[me]
action long_shot:
    roll die: 1..6
    if die = 6: add 30 to purse[me]
action haggle:
    choose price: 0..LIMIT
    add price to purse[me]
flow: take turns until turn = 500: choose sure, long_shot, haggle
define estimate(player) = purse[player]
"""

PLANTING = """\
game "Planting"
seats ann, bob
var purse per seat = 0
var sown per seat = false
action beg: add 1 to purse[me]
action sow: sown[me] = true
action reap:
    require ripe: sown[me]
    roll crop: 8..12
    add crop to purse[me]
    sown[me] = false
flow: take turns until turn = 500: choose beg, sow, reap
define estimate(player) = purse[player]
"""


@pytest.fixture(params=["wasm", "interpreter"])
def either_engine(request, monkeypatch):
    monkeypatch.setattr(wasm, "available", lambda: request.param == "wasm")


def choices(name, game, seeds=3):
    return {str(bots.ask(bots.make(name, seed), game)) for seed in range(seeds)}


@pytest.mark.sampled(5)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_both_engines_grow_the_same_tree(bundled, stroll, name):
    game = bundled(name).new_game(seed=2)
    list(stroll(game, 1 if name in ("kuhn_poker", "liars_dice") else 4))
    seat = game.to_move[0]
    setup, worlds = setup_of(game), bots.Dealer(seed=1).states(bots.Situation(game, seat), 3)
    facts, estimating = traits(setup.program), setup.program.estimates is not None
    root_moves = [facts.root_key(move) for move in game.legal_moves(seat)][:4]
    duel = Config(
        seat=game.seats.index(seat),
        seed=2**64 - 2,
        turns=NO_HORIZON,
        decisions=40,
        adversarial=True,
        estimating=False,
        margin=0.0 if facts.deterministic else 0.5,
        scale=3.0,
        exploration=0.3,
        proving=facts.deterministic,
        edges=25,
    )
    planning = evolve(
        duel, turns=4, adversarial=False, estimating=estimating, proving=False, edges=200
    )
    python = InterpretedTree(setup.program, setup.engines.interpreter)
    with compiled_tree(setup.program) as compiled:
        for config in (duel, evolve(duel, edges=999), planning, evolve(planning, turns=0)):
            grown = []
            for tree in (python, compiled):
                tree.load(worlds, [teams_in(setup, world) for world in worlds])
                tree.reset(config)
                progress = [
                    tree.search(40),
                    tree.search(3, root_moves),
                    tree.search(3, root_moves, True),
                ]
                grown.append((progress, [tree.edge(key) for key in python._edges]))
            assert grown[0] == grown[1]
            assert sum(edge.visits for edge in grown[0][1]) > 0


def test_a_seed_and_a_count_of_playouts_give_one_game_on_either_engine(bundled, monkeypatch):
    def moves():
        game, bot = bundled("keezen").new_game(seed=4), bots.make("search:40", seed=1)
        while game.moves_made < 30:
            game.play(bots.ask(bot, game))
        return game.history(hoyle.REFEREE)

    compiled = moves()
    monkeypatch.setattr(wasm, "available", lambda: False)
    assert moves() == compiled


def test_no_line_of_play_beats_it_at_tic_tac_toe(bundled):
    bot = bots.make("search:4000", seed=1)

    def losses(game, seat):
        if game.over:
            return bool(game.winners) and seat not in game.winners
        total = 0
        for move in [bots.ask(bot, game)] if seat in game.to_move else game.legal_moves():
            after = game.copy()
            after.play(move)
            total += losses(after, seat)
        return total

    game = bundled("tic_tac_toe").new_game()
    assert [losses(game, seat) for seat in game.seats] == [0, 0]


@pytest.mark.usefixtures("either_engine")
def test_it_blocks_a_line_and_prefers_to_finish_its_own(bundled, scripted):
    drops = functools.partial(map, "drop {}".format)
    assert choices("search:120", scripted(bundled("connect_four"), *drops("12121")), 1) == {
        "drop 1"
    }
    both = scripted(bundled("connect_four"), *drops("171717"))
    assert choices("search:200", both) == choices("greedy", both) == {"drop 1"}


@pytest.mark.usefixtures("either_engine")
def test_it_calls_with_the_best_card_and_folds_the_worst(bundled, scripted):
    rules = bundled("kuhn_poker")
    assert choices("search:200", scripted(rules, "deal Q", "deal K", "bet")) == {"call"}
    assert choices("search:200", scripted(rules, "deal Q", "deal J", "bet")) == {"fold"}


@pytest.mark.usefixtures("either_engine")
@pytest.mark.parametrize(("limit", "best"), [(1, "long_shot"), (9, "haggle")])
def test_greedy_weighs_the_chance_and_the_later_choices_of_its_turn(limit, best):
    # The long shot is worth 5 on average, and haggling is worth its limit.
    game = hoyle.loads(BETS.replace("LIMIT", str(limit))).new_game()
    moves = [str(bots.ask(bots.make("greedy", seed), game)) for seed in range(10)]
    assert moves.count(best) >= 7


@pytest.mark.usefixtures("either_engine")
def test_search_sees_a_turn_further_than_greedy():
    game = hoyle.loads(PLANTING).new_game()
    assert (choices("greedy", game), choices("search:200", game)) == ({"beg"}, {"sow"})


@pytest.mark.usefixtures("either_engine")
def test_it_works_for_its_team():
    rules = hoyle.loads("""\
game "Gifts"
seats ann, bob, cat, dan
var purse per seat = 0
define team(player) = player.number mod 2
action give(taker: others(me)): add 1 to purse[taker]
flow: take turns until turn = 500: choose give
define estimate(player) = purse[player]
""")
    assert choices("greedy", rules.new_game()) == {"give cat"}
    assert choices("search:100", rules.new_game()) == {"give cat"}


@pytest.mark.usefixtures("either_engine")
def test_a_fault_in_an_imagined_future_does_not_stop_the_bot():
    text = PLANTING.replace("sown[me] = true", "purse[me] = 1 / (purse[me] - purse[me])")
    assert choices("search:100", hoyle.loads(text).new_game()) == {"beg"}


@pytest.mark.parametrize("name", ["connect_four", "keezen"])
def test_a_budget_in_time_ends_by_the_clock(bundled, stroll, monkeypatch, name):
    game = bundled(name).new_game(seed=1)
    next(seat for seat in stroll(game, 99) if len(game.legal_moves(seat)) > 2)
    now, search = [0.0], InterpretedTree.search

    def slowly(tree, iterations, root_moves=(0,), exploiting=False):
        now[0] += iterations * len(root_moves) / 100
        return search(tree, iterations, root_moves, exploiting)

    monkeypatch.setattr(wasm, "available", lambda: False)
    monkeypatch.setattr(InterpretedTree, "search", slowly)
    monkeypatch.setattr(budget.time, "perf_counter", lambda: now[0])
    bots.ask(bots.make("search:2s", seed=1), game)
    assert 1.8 < now[0] < 2.2


def test_bots_on_several_threads_play_as_they_do_alone(bundled):
    def moves(seed):
        game, bot = bundled("connect_four").new_game(), bots.make("search:500", seed)
        while not game.over:
            game.play(bots.ask(bot, game))
        return game.key()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(moves, range(4))) == list(map(moves, range(4)))


@pytest.mark.parametrize("bot", ["greedy", "search:60"])
@pytest.mark.parametrize("order", [*permutations(["tie", "take", "wait"])], ids=" ".join)
def test_a_win_is_taken_wherever_its_action_stands(either_engine, bot, order):
    text = f"""game "Choice"
seats ann, bob
var outcome = 0
action wait: outcome = 0
action take: outcome = 1
action tie: outcome = 2
flow: take turns: choose {", ".join(order)}
win taken: outcome = 1
draw tied: outcome = 2
"""
    assert choices(bot, hoyle.loads(text).new_game()) == {"take"}


@pytest.mark.parametrize("bot", ["greedy", "search:60"])
def test_a_lone_player_goes_for_the_highest_score(either_engine, bot):
    text = """game "Lone"
seats ann
var points = 0
action pick(size: (2, 5, 1, 3)): points = size
flow: take turns: choose pick
define score(player) = points
end picked: points > 0
"""
    assert choices(bot, hoyle.loads(text).new_game()) == {"pick 5"}


@pytest.mark.parametrize("bot", ["greedy", "search:60"])
@pytest.mark.parametrize("estimate", ["", "define estimate(player) = 0"])
def test_a_game_that_all_lose_is_worse_than_a_draw(either_engine, bot, estimate):
    text = f"""game "Brink"
seats ann, bob
var outcome = 0
action fall: outcome = 1
action tie: outcome = 2
flow: take turns: choose fall, tie
lose fallen for each player: outcome = 1
draw tied: outcome = 2
{estimate}
"""
    assert choices(bot, hoyle.loads(text).new_game(), 6) == {"tie"}


@pytest.mark.usefixtures("either_engine")
def test_it_works_for_the_team_that_it_was_dealt(scripted):
    rules = hoyle.loads("""\
game "Partners"
seats ann, bob, cat, dan
var purse per seat = 0
var partner: seat or none
define team(player) = player is ann or player is partner
action give(taker: others(me)): add 1 to purse[taker]
flow:
    roll drawn: others(ann)
    partner = drawn
    take turns until turn = 500: choose give
define estimate(player) = purse[player]
""")
    for partner in ("bob", "cat", "dan"):
        game = scripted(rules, f"roll {partner}")
        assert choices("greedy", game) == choices("search:100", game) == {f"give {partner}"}


def test_a_hurried_search_has_a_share_of_the_playouts_and_the_bot_keeps_its_own(monkeypatch):
    budgets, game = [], hoyle.load("tic_tac_toe").new_game()
    monkeypatch.setattr(
        "hoyle.bots.search.bots.best_by_ucb",
        lambda tree, config, keys, playouts, deadline: budgets.append(playouts) or keys[0],
    )
    bot = bots.make("search:2000", seed=1)
    for each in (bot.hurried(0.25), bot.hurried(0), bot):
        bots.ask(each, game)
    assert budgets == [500, 40, 2000]
