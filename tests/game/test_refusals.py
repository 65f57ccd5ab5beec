import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hoyle
from hoyle.errors import printable


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("  PUSH   Cart.Anna.1\t2 ", "push cart.anna.1 2"),
        ("push cart[anna][2] +3", "push cart.anna.2 3"),
        ("push cart [ anna ] [ 2 ], 3", "push cart.anna.2 3"),
        ("sell blue\u00a0 cheese", "sell Blue Cheese"),
        ("sell 'Blue Cheese'", "sell Blue Cheese"),
        (unicodedata.normalize("NFD", "sell PÄÄRYNÄ"), "sell Päärynä"),
    ],
)
def test_a_typed_move_is_forgiven_its_case_and_spacing(dealt, typed, meant):
    assert str(dealt().parse_move(typed)) == meant


def test_arguments_may_be_left_out_if_one_move_fits(dealt):
    game = dealt()
    refusal = game.why_not("push 3")
    assert refusal.rule == "ambiguous_move"
    assert "`push cart.anna.1 3` or `push cart.anna.2 3`" in refusal.message
    game.play("push cart.anna.1 3")
    game.play("push cart.ben.1 1")
    assert str(game.parse_move("push 3")) == "push cart.anna.2 3"


def test_a_refusal_gives_the_rule_its_sentence_and_its_line(dealt):
    game = dealt()
    game.play("push cart.anna.1 3")
    game.play("push cart.ben.1 1")
    before = game.dumps()
    with pytest.raises(hoyle.IllegalMove) as caught:
        game.play("push cart.anna.1 3")
    assert str(caught.value) == "anna's cart 1 would leave the street. (on_street, <text>:19)"
    assert game.dumps() == before


def test_a_move_that_cannot_be_finished_is_refused_at_the_start(dealt):
    assert dealt().why_not("bundle").message == "Nothing adds up to 4."
    assert dealt("Blue", "Päärynä", "Cheese", "Päärynä").why_not("bundle") is None


def test_a_condition_beyond_later_choices_is_named():
    game = hoyle.loads("""\
game "G"
seats a
action bid(first: 1..3):
    choose second: 1..3
    require five: first + second >= 5  else "{first} is too low."
flow: a chooses bid
""").new_game()
    assert [str(move) for move in game.legal_moves()] == ["bid 2", "bid 3"]
    assert (game.why_not("bid 1").rule, game.why_not("bid 1").message) == ("five", "1 is too low.")
    game.play("bid 2")
    assert [str(move) for move in game.legal_moves()] == ["second 3"]


def test_a_fallback_is_refused_while_another_move_is_legal(dealt):
    assert dealt().why_not("rest").message == "You may rest only if you have no other move."


def test_a_card_that_is_not_held_is_refused_alike_wherever_it_lies(dealt):
    with_ben = dealt("Päärynä", "Päärynä", "Cheese", "Blue").why_not("sell Cheese")
    in_deck = dealt("Päärynä", "Päärynä", "Blue Cheese", "Blue").why_not("sell Cheese")
    assert "Cheese" in with_ben.message
    assert str(with_ben) == str(in_deck)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("", "No move is given."),
        ("psuh", "`psuh` is not on offer now; did you mean `push`?"),
        ("sell Chese", "Nothing is called `Chese`; did you mean `Cheese`?"),
        ("sell Chese", "Choose `sell Päärynä` or `sell Blue Cheese`."),
        ("push cart.anna.1 1 1", "does not fit `push MOVER STEPS`"),
        ("push cart.anna.1 " + "9" * 500, "Nothing is called"),
        ("gamble 3", "does not fit `gamble`"),
        ("\x1b[2J", "`\ufffd.2J` is not on offer"),
        ("sell " * 9999, "too long"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_nonsense_is_refused_with_its_cause_and_the_choices(dealt, typed, said):
    refusal = dealt().why_not(typed)
    assert refusal.rule == "unknown_move"
    assert said in refusal.message
    assert "Choose `" in refusal.message


def test_any_text_gets_a_move_or_a_refusal(bundled):
    game = bundled("keezen").new_game(players=4, seed=8)
    words = "enter advance swap split fold 7H AS JD none pawn.red.1 pawn[blue][2] track.3 -4 1 0 ["
    word = (
        st.sampled_from(words.split())
        | st.text("a7 .-[]'\n\x1b²٣ß", max_size=4)
        | st.integers().map(str)
    )

    @settings(max_examples=300 * settings().max_examples)
    @given(st.lists(word, max_size=5).map(" ".join))
    def check(text):
        refusal = game.why_not(text)
        if refusal is None:
            assert game.parse_move(text) in game.legal_moves()
        else:
            assert refusal.rule and refusal.message == printable(refusal.message)

    check()


def test_two_names_with_spaces_are_quoted_so_that_every_move_reads_back():
    game = hoyle.loads("""\
game "G"
seats s
kind word: 'A', 'a', 'A B', 'B C', 'C'
action pair(left: word, right: word): say "."
flow: take turns: choose pair
""").new_game()
    moves = game.legal_moves()
    assert len(moves) == 25
    assert [game.parse_move(str(move)) for move in moves] == list(moves)
    assert game.parse_move("PAIR a  A").args == ("a", "A")


def test_a_move_from_another_game_or_built_by_hand_is_judged_afresh(dealt):
    game, stale = dealt(), dealt().parse_move("sell Blue Cheese")
    game.play(stale)
    assert game.why_not(stale).rule == "not_to_move"
    game.play(hoyle.Move("ben", "push", ("cart.ben.1", 2)))
    assert "Blue Cheese" in game.why_not(stale).message


@pytest.mark.parametrize("move", [None, 3, ["sell"], b"sell"])
def test_what_is_no_move_at_all_is_a_wrong_call(dealt, move):
    with pytest.raises(hoyle.UsageError, match="a Move or its text"):
        dealt().play(move)


def test_a_card_that_overshoots_a_sum_is_called_too_much():
    rules = hoyle.loads("""game "Toll"
seats ann
cards coin:
    name    count  value
    Penny   1      1
    Double  1      2
    Groat   1      3
zone purse
action pay:
    choose toll: coin cards from purse worth 3 value  else "You cannot make up the toll."
flow: take turns: choose pay
""")
    game = rules.new_game()
    game.play("pay")
    game.play("toll Double")
    refusal = game.why_not("toll Groat")
    assert (refusal.rule, refusal.message) == (
        "toll",
        "Groat is worth 3, which is too much: 1 is due.",
    )


def test_a_move_without_its_action_is_refused_by_the_action_whose_piece_it_moves():
    game = hoyle.loads(
        'game "G"\nseats a\nboard:\n    grid cell a..c by 1..3\nvar rider per cell = it is a1\n'
        "action walk(origin: cell, target: step(origin, orthogonal)):\n"
        "    require on_foot: not rider[origin]\n"
        "action ride(origin: cell, target: ray(origin, diagonal)):\n"
        "    require mounted: rider[origin]\n"
        "flow:\n    take one turn each: choose walk, ride\n"
    ).new_game()
    assert [game.why_not(text).rule for text in ("a1 b3", "b1 c3")] == ["ride", "walk"]
