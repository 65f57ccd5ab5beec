"""`hoyle play` and `hoyle replay`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import hoyle
from hoyle.cli.terminal.menu import Menu

CARDS = """game "Secrets"
seats anna, ben
cards coin: Groat, Penny, Crown, Ducat
zone bag: seen by nobody
zone hand per seat: seen by its owner
zone table
var spent = 0
action pay(card: hand[me]):
    require modest: card is not Crown  else "Keep your crown."
    move card to table
    add 1 to spent
    say "{me} pays [b]{card}[/b]."
action help:
    deal 1 from bag to hand[me]
flow:
    move Groat from bag to hand[anna]
    move Crown from bag to hand[anna]
    move Ducat from bag to hand[ben]
    take turns: choose pay, help
draw enough: turn >= 4
"""
BOTH = "play tic_tac_toe --as everybody"


@pytest.fixture
def cards(tmp_path):
    (tmp_path / "cards.rules").write_text(CARDS)
    return tmp_path / "cards.rules"


@pytest.mark.sampled(2)
@pytest.mark.parametrize("game", hoyle.bundled())
def test_every_bundled_game_can_be_played_by_number(command, game):
    result = command(f"play {game} --seed 1 --bot random --save game.json", *["1"] * 6)
    assert result.status == 0 and not result.err
    assert hoyle.restore(Path("game.json").read_text()).moves_made >= 2
    assert re.search(r"(Game over: .*|Goodbye\.|Scores: .*)\n$", result.out)


def test_two_people_play_to_the_end_with_moves_typed_in_any_way(command):
    result = command(BOTH, "place cell.1.1", "PLACE Cell[1][2]", "2 2", "1,3", "5")
    assert "3 | o |   | x*|\n" in result.out and "1 | x |   |   |\n" in result.out
    assert result.out.endswith("Game over: x wins.\n")


def test_bots_alone_play_to_the_end(command):
    assert "Game over" in command("play tic_tac_toe --as nobody --bot random").out


def test_a_seed_repeats_the_game(command):
    line = "play tic_tac_toe --as nobody --bot random --seed"
    assert command(f"{line} 1").out == command(f"{line} 1").out != command(f"{line} 2").out


def test_a_person_sees_their_own_hand_and_the_story_without_bookkeeping(command, cards):
    out = command("play cards.rules --bot random --seed 1", "groat").out
    before = out.split("anna> ")[0]
    assert "Your hand: Groat, Crown" in before and "Ducat" not in before
    assert "\nanna pays [b]Groat[/b].\n" in out and "spent is now" not in out


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("pay crown", "Keep your crown. (modest, cards.rules:9)"),
        ("Crown", "Keep your crown. (modest"),
        ("payy Groat", "did you mean `pay`"),
        ("9", "from 1 to 2"),
        ("0", "from 1 to 2"),
        ("undo", "You have not moved yet."),
        ("/help", "what a bot would play"),
        ("look hand", "anna's hand: Groat, Crown\nben's hand: 1 card, hidden"),
        ("look sleeve", "This game has bag, hand, table."),
        ("rules pay", "“Keep your crown.”"),
        ("save cards.rules", "is not a saved game"),
        ("save nowhere/x.json", "cannot write"),
    ],
)
def test_what_is_no_move_is_answered_and_the_seat_is_asked_again(command, cards, typed, answer):
    result = command("play cards.rules --bot random", typed)
    _, reply, _ = result.out.split("anna> ")
    assert answer in reply and result.status == 0 and cards.read_text() == CARDS


def test_a_move_comes_before_a_command_of_the_same_name(command, cards):
    out = command("play cards.rules --bot random", "help").out
    assert "anna: help. Penny goes from bag to anna's hand." in out


def test_a_hint_is_the_winning_move(command):
    out = command(BOTH, "1 1", "2 1", "1 2", "2 2", "hint").out
    assert "Hint: place cell.1.3 (number 1)" in out


def test_undo_takes_back_a_bots_answer_too_where_nothing_is_hidden(command):
    command("play tic_tac_toe --bot random --save game.json", "5", "undo")
    assert hoyle.restore(Path("game.json").read_text()).moves_made == 0


def test_undo_is_refused_once_a_card_has_been_drawn(command, cards):
    assert "cannot be taken back" in command("play cards.rules --bot random", "help", "undo").out


def test_a_saved_game_is_taken_up_by_the_command_that_saving_prints(command):
    Path("tic_tac_toe.json").write_text("mine")
    out = command(BOTH, "1 1", "2 1", "1 2", "2 2", "save", "quit").out
    resume = re.search(r"hoyle (play --resume .*)", out)[1]
    assert command(resume, "1 3").out.endswith("x wins.\n")
    assert Path("tic_tac_toe.json").read_text() == "mine"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("play tic_tac_toe --as z", "choose x, o, everybody or nobody"),
        ("play tic_tac_toe --bot clever", "there is no bot"),
        ("play tic_tac_toe --as x --bot x=random", "both to a person"),
        ("play tic_tac_toe --save cards.rules", "is there already"),
        ("play tic_tac_toe --resume a.json", "a save holds its game"),
        ("play missing.json", "cannot read missing.json"),
        ("replay cards.rules", "not JSON"),
    ],
)
def test_a_wrong_call_exits_with_2(command, cards, line, words):
    result = command(line)
    assert result.status == 2 and words in result.err


def test_moves_that_are_one_small_number_keep_it_when_another_is_gone(command):
    result = command("play connect_four --as everybody", *"111111", "1", "2", "quit", "n")
    assert "Column 1 is full." in result.out
    assert "drops a disc into column 2" in result.out and "into column 3" not in result.out
    assert "2 drop 2" in result.out.partition("Column 1 is full.")[0].rpartition("to move")[2]


def test_without_a_game_there_is_a_menu(command):
    number = hoyle.bundled().index("tic_tac_toe") + 1
    out = command("play --bot random", "croquet", number).out
    assert "Type a number from 1 to" in out and "x to move" in out
    assert command("play").status == 0


def test_a_long_list_is_narrowed_and_every_move_stays_within_reach():
    rules = hoyle.loads(CARDS.replace("action help:", "action help(a: 1..12, b: 1..12, c: 1..3):"))
    legal = rules.new_game().legal_moves()

    def reached(moves):
        entries = Menu(moves, rules.components()).entries
        assert len(entries) <= 14
        return [m for e in entries for m in (reached(e.moves) if e.moves[1:] else e.moves)]

    assert len(legal) == 433 and reached(legal) == list(legal)


def test_a_route_is_listed_with_its_length_and_can_be_named_by_its_end(command):
    board = (
        "board:\n    places town: Ely, 'Stow-on-Wold', Rye\n    lane Ely - 'Stow-on-Wold' - Rye\n"
    )
    Path("road.rules").write_text(
        CARDS.replace("action help:", f"{board}action help(way: routes(Ely, town)):")
    )
    out = command("play road.rules --bot random", "rye").out
    assert (
        "help Ely-Stow-on-Wold-Rye (2 to Rye)" in out and "anna: help Ely-Stow-on-Wold-Rye." in out
    )


def test_a_piece_can_be_named_by_its_token(command):
    Path("race.rules").write_text(
        'game "Race"\nseats red\nboard:\n    ring track of 8\n'
        "piece man per seat, 1..2 at track[0]\n"
        "action run(who: man[me], far: 1..2):\n    move who to ahead(who.at, far)\n"
        "flow:\n    take turns: choose run\n"
    )
    assert "red: run red's man 2 2" in command("play race.rules", "r2", "2").out


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_people_who_share_a_terminal_leave_nothing_on_its_open_screen(cards):
    import pty

    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
    line = [sys.executable, "-m", "hoyle", "play", cards, "--as", "everybody"]
    with subprocess.Popen(
        line, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ) as game:
        os.close(theirs)
        seen = b""
        for prompt, typed in [
            (b"to anna, and press Enter. ", b"\n"),
            (b"anna> ", b"help\n"),
            (b"to ben, and press Enter. ", b"\n"),
            (b"ben> ", b"\x04"),
            (b"Goodbye", b""),
        ]:
            while prompt not in seen:
                seen += os.read(ours, 4096)
            if typed:
                os.write(ours, typed)
        assert game.wait(60) == 0
    os.close(ours)
    before, annas, between, bens, after = re.split(r"\x1b\[\?1049[hl]", seen.decode())
    assert "Crown" in annas and "Ducat" not in annas
    assert "Ducat" in bens and not re.search("Groat|Crown|Penny", bens)
    assert not re.search("Groat|Crown|Penny|Ducat", before + between + after)


@pytest.fixture
def saved(cards):
    game = hoyle.load(cards).new_game(seed=1)
    game.play("help")
    game.play("pay Ducat")
    game.save(cards.with_name("game.json"))
    return game


@pytest.mark.parametrize(
    ("seat", "sees"), [("anna", 1), ("ben", 0), ("spectator", 0), ("referee", 1)]
)
def test_a_replay_shows_a_viewer_only_what_they_saw(command, saved, seat, sees):
    out = command(f"replay game.json --as {seat}").out
    assert "ben pays" in out and ("Penny" in out) == ("Crown" in out) == bool(sees)


def test_a_replay_steps_both_ways(command, saved):
    out = command("replay game.json", "", "e", "b", "0", "99", "q").out
    assert re.findall(r"Move \d|The set-up", out) == [
        *("The set-up", "Move 1", "Move 2", "Move 1", "The set-up", "Move 2")
    ]


def test_a_replay_as_json_is_the_seats_history(command, saved):
    answer = json.loads(command("replay game.json --as ben --json").out)
    assert answer["history"] == saved.history("ben")


def test_the_lot_draws_the_seats_in_play_and_the_persons_own(command):
    lines = {
        line
        for seed in range(6)
        for line in command(f"play cheat --lot --bot random --seed {seed}").out.splitlines()
        if line.startswith("Playing: ")
    }
    assert all((line.count("(you)"), line.count("(random)")) == (1, 2) for line in lines)
    assert any("west" in line for line in lines), "only the first three seats are ever in play"
    assert any(not line.split(", ")[0].endswith("(you)") for line in lines)


def test_a_learner_is_told_how_far_a_harbour_is_and_what_a_word_means(command, tmp_path):
    game = hoyle.load("parkkipeli", settings={"hand_dealt": 1}).new_game(chance="manual")
    for move in ("deal Kuunari", "deal Toti"):
        game.play(move)
    game.play("keep Kuunari", "Langholma")
    game.play("keep Toti", "Alastalo")
    game.play("post_snooper w1")
    game.save(tmp_path / "sea.json")
    out = command(
        "play sea.json --bot random", "sail Kirkko", "rules lighthouse", "sail pukkila"
    ).out
    _, far, lighthouse, near, *_ = (" ".join(part.split()) for part in out.split("Langholma> "))
    # The chart has two links from Langholma to Pukkila, and four more to Kirkko.
    assert "cannot add up to exactly 6" in far
    assert "adds 1" in lighthouse
    assert "Pay exactly 2 in ship cards to reach Pukkila." in near


RACE = """game "Race"
seats red, blue
board:
    line track of 5
    place yard per seat
piece pawn per seat at track[2 * owner.number]
var die per 1..2: 1..6 = it + 2
action hop(count: 1..2):
    let field = ahead(pawn[me].at, count)
    for each other in pawn where other.at is field: move other to yard[other.owner]
    move pawn[me] to field
action leap(field: track):
    require odd: field.number in (3, 5)  else "{field} is even."
    move pawn[me] to field
flow:
    take one turn each:
        if me is red:
            choose hop
            choose leap
"""


def test_the_menu_says_where_a_move_ends_and_numbers_a_place_as_the_board_does(command, tmp_path):
    (tmp_path / "race.rules").write_text(RACE)
    out = command(f"play {tmp_path / 'race.rules'} --as red", "1", "4", "5").out
    assert "1 hop 1  ends on track 3" in out and "die: [3] [4]" in out
    assert "2 hop 2  ends on track 4, captures on track 4" in out
    assert "track .  r  .  b! ." in out
    assert "track 4 is even." in out
    assert "5 leap track.5" in out and "track .  .* .* b  r*" in out
