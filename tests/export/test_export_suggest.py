"""`suggest` plays well, and only from what its seat has seen."""

import json
import random

import pytest

import hoyle
from hoyle import bots
from hoyle.export import export
from hoyle.game import state_of
from hoyle.game.game import positioned

RIDDLES = """\
game "Riddles"
seats ann, bo
kind riddle: held, covered, stacked, noted, rolled, chosen, counted, branched, forked, coming
cards gem:
    name  worth
    Ruby  1
    Opal  2
    Jade  3
zone bag: seen by nobody
zone hand per seat: seen by its owner
zone table
zone stack: ordered, seen by nobody
var note per seat: 1..3, seen by its owner
var said = 0
var right = false
var done = false

procedure quiz(answer):
    bo chooses dawdle
    ann chooses guess: 1..3
    said = guess
    right = guess = answer

action dawdle: say "Well?"

action pose(what: riddle, telling: (true, false)):
    discloses hand
    if what is held:
        deal 1 from bag to hand[bo]
        if telling: show hand[bo]
        bo chooses dawdle
        ann chooses guess: 1..3
        right = guess = first(hand[bo]).worth
    else if what is covered:
        deal 1 from bag to hand[bo]
        if telling: show hand[bo]
        move first(hand[bo]) to table face down
        ann chooses guess: 1..3
        right = guess = first(table).worth
    else if what is stacked:
        deal 1 from bag to hand[bo]
        if telling: show hand[bo]
        let picked = first(hand[bo])
        move bag to stack
        move picked to top of stack
        ann chooses guess: 1..3
        let found = top of stack
        right = guess = found.worth
    else if what is noted:
        roll secretly die: 1..3
        note[bo] = die
        if telling: show note[bo] to ann
        ann chooses guess: 1..3
        right = guess = note[bo]
    else if what is rolled:
        roll secretly die: 1..3
        if telling: say "It is {die}."
        do quiz(die)
    else if what is chosen:
        choose secretly number: 1..3
        if telling: say "It is {number}."
        do quiz(number)
    else if what is counted:
        deal 1 from bag to hand[bo]
        if telling: show hand[bo]
        var total = 0
        repeat first(hand[bo]).worth times: add 1 to total
        do quiz(total)
    else if what is branched:
        deal 1 from bag to hand[bo]
        if telling: show hand[bo]
        var total = 1
        if hand[bo] has Opal: total = 2
        if hand[bo] has Jade: total = 3
        do quiz(total)
    else if what is forked:
        deal 1 from bag to hand[bo]
        if hand[bo] has Ruby:
            do quiz(0)
            right = said = 1
        else if hand[bo] has Opal:
            do quiz(0)
            right = said = 2
        else:
            do quiz(0)
            right = said = 3
    else:
        ann chooses guess: 1..3
        roll die: 1..3
        right = guess = die
    done = true

flow:
    bo chooses pose

win solved for each player: done and (player is ann) = right
"""
SECRETS = ["held", "covered", "stacked", "noted", "rolled", "chosen", "counted", "branched"]
WITH_SECRETS = [
    *("cheat", "courtiers", "crazy_eights", "fireworks", "gin_rummy", "goofspiel", "guildhall"),
    *("hearts", "keezen", "klondike", "liars_dice", "parkkipeli", "railways", "werewolf"),
]


@pytest.fixture(scope="module")
def riddles(tmp_path_factory):
    rules, folder = hoyle.loads(RIDDLES), tmp_path_factory.mktemp("riddles")
    export(rules, folder)
    return rules, folder


def posed(rules, riddle, telling=False):
    """For each answer, a game in which ann is to guess it."""
    games = {}
    for seed in range(30):
        game, choices = rules.new_game(seed=seed), random.Random(seed)
        game.play(f"pose {riddle} {telling}")
        while game.to_move == ("bo",):
            game.play(choices.choice(game.legal_moves()))
        for guess in game.legal_moves():
            (ended := game.copy()).play(guess)
            if ended.winners == ("ann",):
                games[str(guess)] = game
    assert len(games) == 3
    return games


def suggestions(in_node, folder, openings, seeds, seat="ann"):
    """For each call that opens a game, what a seat is told to play with each seed."""
    asked = [["suggest", seat, {"playouts": 60, "seed": seed}] for seed in seeds]
    results = in_node(folder, [call for opening in openings for call in (opening, *asked)])
    size = 1 + len(asked)
    return [[m["text"] for m in results[n + 1 : n + size]] for n in range(0, len(results), size)]


@pytest.mark.parametrize("riddle", [*SECRETS, "coming"])
def test_twins_that_differ_only_in_a_secret_get_the_same_suggestions(riddle, riddles, in_node):
    rules, folder = riddles
    twins = list(posed(rules, riddle).values())
    assert len({json.dumps([twin.history("ann"), twin.view("ann")]) for twin in twins}) == 1
    openings = [["restore", twin.dumps()] for twin in twins]
    openings += [["resume", twin.snapshot()] for twin in twins]
    found = suggestions(in_node, folder, openings, range(12))
    assert found == 3 * [found[0]] + 3 * [found[3]]
    assert len(set(found[0])) > 1


def test_a_secret_that_only_decides_where_the_flow_waits_is_not_used(riddles, in_node):
    rules, folder = riddles
    openings = [["restore", twin.dumps()] for twin in posed(rules, "forked").values()]
    first, *others = suggestions(in_node, folder, openings, range(12))
    assert others == [first, first]


@pytest.mark.sampled(14)
@pytest.mark.parametrize("name", WITH_SECRETS)
def test_a_game_and_the_twins_that_python_deals_get_the_same_suggestions(name, in_node, tmp_path):
    rules, choices = hoyle.load(name), random.Random(1)
    export(rules, tmp_path, [rules.players[0]])
    game, dealer, pairs = rules.new_game(seed=2), bots.Dealer(seed=3), []
    seat = game.seats[-1]
    while not game.over and game.moves_made < 150 and len(pairs) < 24:
        if len(game.legal_moves(seat)) > 1 and (world := dealer.deal(bots.Situation(game, seat))):
            pairs += [game.snapshot(), positioned(game.copy(seed=4), state_of(world)).snapshot()]
        game.play(choices.choice(game.legal_moves(game.to_move[0])))
    found = suggestions(in_node, tmp_path, [["resume", text] for text in pairs], range(3), seat)
    assert found
    assert found[::2] == found[1::2]


def test_what_the_seat_was_shown_is_used(riddles, in_node):
    rules, folder = riddles
    told = [each for riddle in SECRETS for each in posed(rules, riddle, telling=True).items()]
    found = suggestions(in_node, folder, [["restore", game.dumps()] for _, game in told], [1, 2])
    assert found == [[answer, answer] for answer, _ in told]


def test_a_win_is_taken_and_a_loss_is_blocked(in_node, tmp_path):
    rules = hoyle.load("connect_four")
    export(rules, tmp_path)
    plays = [["play", f"drop {column}"] for column in (2, 7, 2, 7, 2)]
    calls = [["newGame"], *plays, ["suggest"], ["play", "drop 6"], ["suggest"], ["movesMade"]]
    *_, block, _, win, made = in_node(tmp_path, calls)
    assert (block["text"], win["text"], made) == ("drop 2", "drop 2", 6)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (["suggest", "bo", {"playouts": 0}], "playouts is a whole number"),
        (["suggest", "bo", {"playouts": "many"}], "playouts is a whole number"),
        (["suggest", "bo", {"plays": 5}], "any of playouts and seed"),
        (["suggest", "bo", 500], "any of playouts and seed"),
        (["suggest", "ann"], "ann is not to move"),
        (["suggest", "cy"], "the seats are ann and bo"),
        (["copy", 5], "copy takes an object with seed"),
    ],
)
def test_a_wrong_call_says_what_is_wanted(call, said, riddles, in_node):
    _, error = in_node(riddles[1], [["newGame"], call])
    assert error["threw"] == "UsageError"
    assert said in error["message"]
