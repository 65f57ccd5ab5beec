"""Ordered zones, face-down cards and the state of copies, in whole games."""

import json
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

import hoyle
from hoyle.authoring import run_examples
from hoyle.rulebook import rulebook
from hoyle.testing import check_position

SAMPLE = Path(__file__).parents[1] / "samples" / "piles-1.rules"


@pytest.fixture(scope="module")
def orchard():
    return hoyle.load(SAMPLE)


def scripted(rules, *moves):
    game = rules.new_game(chance="manual")
    for move in moves:
        game.play(move)
    return game


def odds(game):
    return {move.args[0]: move.probability for move in game.legal_moves("chance")}


def seen_by(game, seat):
    return json.dumps([game.view(seat), game.history(seat), [*map(str, game.legal_moves(seat))]])


def test_the_examples_of_the_sample_hold(orchard):
    results = list(run_examples(orchard))
    assert [result.status for result in results] == ["passed"] * 12, "".join(map(str, results))


def test_both_engines_agree_and_every_list_matches_its_zone(orchard):
    box = Counter(Apple=4, Pear=3, Plum=2, Fig=1)
    for seed in range(4):
        random = Random(seed)
        ours, theirs = (orchard.new_game(seed=seed, engine=e) for e in ("interpreter", "wasm"))
        while not ours.over:
            assert ours.legal_moves() == theirs.legal_moves()
            move = random.choice(ours.legal_moves())
            assert ours.play(move) == theirs.play(move)
            zones = ours.view(hoyle.REFEREE)["zones"]
            assert Counter(card["name"] for z in zones.values() for card in z["cards"]) == box
            if ours.moves_made == 25:
                check_position(ours)
        assert ours.key() == theirs.key() == hoyle.restore(ours.dumps()).key()


def test_a_card_at_the_bottom_is_left_out_of_the_odds_of_the_top(orchard):
    game = scripted(orchard, "lay", "deal Apple", "deal Fig", "uncover 2", "bury Fig", "draw")
    assert odds(game) == {"Apple": Fraction(3, 8), "Pear": Fraction(3, 8), "Plum": Fraction(2, 8)}


def test_beneath_a_known_top_card_the_deck_is_undecided(orchard):
    game = scripted(orchard, "peek", "deal Fig", "draw", "draw")
    assert odds(game) == {"Apple": Fraction(4, 9), "Pear": Fraction(3, 9), "Plum": Fraction(2, 9)}


@pytest.mark.parametrize(
    ("moves", "blind", "sighted"),
    [
        (("draw", "deal {}", "mix"), "ann", "bo"),
        (("peek", "deal {}", "tidy"), "bo", "ann"),
        (("lay", "deal Pear", "deal {}", "uncover 1"), "ann", None),
    ],
)
def test_an_unseen_card_makes_no_difference_to_a_seat(orchard, moves, blind, sighted):
    one, other = (scripted(orchard, *(m.format(c) for m in moves)) for c in ("Fig", "Plum"))
    assert seen_by(one, blind) == seen_by(other, blind)
    assert sighted is None or seen_by(one, sighted) != seen_by(other, sighted)


def test_the_state_of_a_copy_does_not_mark_it_in_a_hidden_hand():
    rules = hoyle.loads("""game "Marks"
seats ann, bo
cards gem: Ruby, Opal
zone deck: seen by nobody
zone hand per seat: seen by its owner
var marked per copy = false
action mark(card: hand[me]): marked[card] = true
flow:
    deal 2 from deck to hand[ann]
    take turns until turn = 1: choose mark
""")
    one, other = (scripted(rules, "deal Ruby", "deal Opal", f"mark {c}") for c in ("Ruby", "Opal"))
    assert seen_by(one, "bo") == seen_by(other, "bo")
    copies = one.view("ann")["zones"]["hand.ann"]["copies"]
    assert [copy["card"] for copy in copies if copy["vars"]["marked"]] == ["Ruby"]


def test_the_words_of_piles_can_still_be_names():
    rules = hoyle.loads("""game "Words"
seats ann
setting top = 2
kind face: up, down
cards coin: top of each face
zone bottom
var shuffle = 0
var ordered: face
flow:
    shuffle = count(bottom) + top
    ordered = down
    take turns until turn = 1: choose into: face
""")
    variables = rules.new_game().view("ann")["vars"]
    assert (variables["shuffle"], variables["ordered"]) == (6, "down")


def test_the_rule_book_tells_of_piles(orchard):
    book = rulebook(orchard)
    for sentence in (
        "Move the card to the top of the deck.",
        "Deal 2 cards from the top of the deck to the row pile, face down.",
        "Turn the card face up.",
        "Its cards stay in order. Its top card is seen by everybody.",
        "for each copy in the basket or cellar",
        "Shuffle the waste pile into the deck.",
    ):
        assert sentence in book


def test_a_hand_that_its_owner_cannot_see_is_played_by_position_without_being_called_ordered():
    game = hoyle.loads("""game "Blind"
seats ann, bo
cards beast: Otter, Heron, Newt
zone deck: seen by nobody
zone hand per seat: seen by others
zone table
action play(card: hand[me]): move card to table
flow:
    deal 2 from deck to hand[ann]
    ann chooses play
""").new_game(chance="manual")
    game.play("deal Newt")
    game.play("deal Otter")
    assert [str(move) for move in game.legal_moves()] == ["play 1", "play 2"]
    assert game.view("ann")["zones"]["hand.ann"]["cards"] == []
    game.play("play 2")
    assert game.view("ann")["zones"]["table"]["cards"] == [{"name": "Otter"}]
