"""Every command loads rules and opens saves under the limits of `--limit`."""

import pytest

import hoyle

LOADING = [
    "list pig",
    "check pig",
    "test pig",
    "play pig",
    "rulebook pig",
    "simulate pig",
    "compare tic_tac_toe --with none.rules",
    "export pig -o out",
    "replay save.json",
    "play --resume save.json",
]


@pytest.mark.parametrize("line", LOADING)
def test_a_command_keeps_to_a_lowered_limit(command, line):
    hoyle.load("pig").new_game().save("save.json")
    done = command(f"{line} --limit state=7")
    assert done.status != 0
    assert "7 numbers" in done.err


def test_a_raised_limit_lets_a_large_game_through(command, tmp_path):
    text = "var n per 1..320, 1..320 = 0\naction go: n[1][1] = 1\nflow: take turns: choose go"
    (tmp_path / "big.rules").write_text(f'game "Big"\nseats a\n{text}')
    assert command("check big.rules").status == 1
    assert command("check big.rules --limit state=110,000").status == 0


def test_a_save_of_ten_megabytes_is_resumed(command, tmp_path):
    name = "x" * 100_000
    text = f'game "Long"\nseats a\naction {name}: say "."\nflow: take turns: choose {name}'
    game = hoyle.loads(text).new_game()
    for _ in range(100):
        game.play(game.legal_moves()[0])
    game.save("long.json")
    assert (tmp_path / "long.json").stat().st_size > 10_000_000
    assert command("play --resume long.json", "quit", "n").status == 0
    refused = command("play --resume long.json --limit save_size=8000000")
    assert "--limit save_size=N" in refused.err


def test_the_command_that_resumes_a_game_has_its_limits(command):
    done = command("play pig --limit work=5000", "save", "quit")
    assert "--limit work=5000" in done.out


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [
        ("size=9", "no limit called `size`"),
        ("work", "with a number"),
        ("work=-1", "with a number"),
        ("number=3000000000", "from 0 to 2,147,483,647"),
    ],
)
def test_a_limit_that_cannot_be_is_a_wrong_call(command, assignment, cause):
    done = command(f"check pig --limit {assignment}")
    assert done.status == 2
    assert cause in done.err
