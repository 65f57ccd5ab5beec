"""The frame of the command line, and `list`, `check`, `test` and `rulebook`."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import hoyle

GAME = """game "Räce [bold]x[/bold]"
seats anna, ben
setting goal = 3 in 1..9  "How far it is."
var total = 0
action climb:
    require going: total < 99
    step rise: add 1 to total
flow:
    take turns: choose climb
win top: total >= goal
example one_step:
    anna plays climb
    then total = 1 and not over
"""
HOYLE = [sys.executable, "-m", "hoyle"]


@pytest.fixture
def race(tmp_path):
    (tmp_path / "race.rules").write_text(GAME, encoding="utf-8")
    return tmp_path / "race.rules"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("check keezn", "did you mean `keezen`"),
        ("test missing.rules", "read missing.rules"),
        ("list race.rules --set goal", "NAME=VALUE"),
        ("check race.rules --set goal=10", "from 1 to 9"),
        ("test race.rules --players 3", "for 2 players"),
        ("test race.rules --players anna,", "parted by commas"),
        ("test race.rules --players anna,bob", "no seat called `bob`"),
        ("test race.rules --games -1", "--games"),
        ("test tic_tac_toe --watch", "needs the path"),
        ("list --with teams", "need a game"),
        ("rulebook race.rules -o nowhere/book.md", "No such file"),
        ("rulebook race.rules -o race.rules", "name of a rule file"),
        ("nonsense", "No such command"),
    ],
)
def test_a_wrong_call_exits_with_2_and_says_why(command, race, line, words):
    result = command(line)
    assert result.status == 2 and words in result.err and not result.out


@pytest.mark.parametrize("name", ["list", "check", "test", "play", "rulebook"])
def test_faulty_rules_exit_with_1(command, race, name):
    race.write_text(GAME.replace("to total", "to totl"), encoding="utf-8")
    result = command(f"{name} race.rules")
    assert result.status == 1 and "race.rules:7:" in result.err


@pytest.mark.parametrize("name", ["list", "check", "test"])
def test_with_json_an_error_is_json_too(command, race, name):
    race.write_text(GAME.replace("to total", "to totl"), encoding="utf-8")
    answer = json.loads(command(f"{name} race.rules --json").out)
    assert answer["ok"] is False and [p["line"] for p in answer["problems"]] == [7]


def test_text_is_neither_markup_nor_control_codes(command, race):
    assert "Räce [bold]x[/bold]" in command("list race.rules").out
    assert "\x1b" not in command("check race.rules --set \x1b[2J").err


def test_ctrl_c_exits_quietly(command, race, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("hoyle.authoring.run_examples", interrupt)
    result = command("test race.rules")
    assert (result.status, result.err) == (130, "")


def test_a_terminal_that_is_not_utf_8_gets_a_question_mark(race):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*HOYLE, "check", race], capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (0, b"") and done.stdout.startswith(b"R?ce")


def test_a_closed_pipe_is_no_error_and_hides_no_failure(race):
    race.write_text(f"{GAME}always low: total < 2", encoding="utf-8")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*HOYLE, "test", race], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_list_names_every_bundled_game(command):
    assert [g["name"] for g in json.loads(command("list --json").out)["games"]] == [
        *hoyle.bundled()
    ]


def test_list_shows_what_can_be_changed(command, race):
    lines = [
        " ".join(line.split()) for line in command("list race.rules --set goal=5").out.split("\n")
    ]
    assert {
        "goal=5 How far it is. (from 1 to 9)",
        "total number, at first 0",
        "action climb",
        "going condition require going: total < 99",
        "rise step step rise: add 1 to total",
        "top win top: total >= goal",
    } <= set(lines)
    variants = json.loads(command("list keezen --with teams --json").out)["variants"]
    assert [v["name"] for v in variants] == [*hoyle.bundled_variants("keezen")]
    assert [v["name"] for v in variants if v["in_force"]] == ["teams"]


def test_list_gives_types_packs_and_lines_in_straight_columns(command, race):
    more = """kind size: S, L
kind hue: R, B
cards tile: 1 of each size, hue
zone bag
var seen per seat, hue = false  "What is known."
var a_variable_whose_name_is_longer_than_any_column: seat or none, seen by nobody
procedure tidy(who):
    let far = total
        + 1
    step sweep:
        total = far
        seen[who][R] = true
"""
    race.write_text(GAME + more, encoding="utf-8")
    out = command("list race.rules").out
    assert "rows: SR, SB, LR, LB\n" in out and "columns: size, hue, count\n" in out
    assert (
        "  total  number, at first 0\n"
        "  seen   flag, per seat and hue, at first false\n"
        '         "What is known."\n'
        "  a_variable_whose_name_is_longer_than_any_column\n"
        "         seat or none, seen by nobody\n"
    ) in out
    assert (
        "  procedure tidy(who)\n"
        "    far    let   let far = total + 1\n"
        "    sweep  step  step sweep: total = far ...\n"
    ) in out


def test_test_gives_the_checkers_warnings(command, race):
    race.write_text(f"{GAME}define spare = 1", encoding="utf-8")
    result = command("test race.rules --games 1")
    assert result.status == 0 and "warning: race.rules:14:" in result.err
    answer = json.loads(command("test race.rules --games 1 --json").out)
    assert [warning["line"] for warning in answer["warnings"]] == [14]


def test_check_warns_without_failing(command, race):
    race.write_text(f"{GAME}define spare = 1", encoding="utf-8")
    result = command("check race.rules")
    assert result.status == 0 and "warning: race.rules:14:" in result.err
    assert "no problems, and 1 warning." in result.out


def test_test_passes_sound_rules_and_lists_idle_ones(command, race):
    race.write_text(f"{GAME}draw bored: turn > 50", encoding="utf-8")
    result = command("test race.rules --games 7")
    assert result.status == 0 and "ending bored (race.rules:14)" in result.out
    assert "Examples: 1 passed\nRandom games: 7 passed (21 decisions" in result.out


def test_test_fails_on_an_example_but_not_on_one_that_is_changed(command, race):
    changed = command("test race.rules --set goal=1 --games 0")
    assert changed.status == 0 and "changed by goal=1:\n" in changed.out
    assert "    one_step: `then total = 1 and not over`: this does not hold\n" in changed.out
    race.write_text(GAME.replace("total = 1", "total = 2"), encoding="utf-8")
    failed = command("test race.rules --games 0 --json")
    assert failed.status == 1 and json.loads(failed.out)["examples"][0]["status"] == "failed"


def test_test_prints_an_example_that_fails_when_it_is_pasted(command, race):
    race.write_text(f"{GAME}always low: total < 2\n", encoding="utf-8")
    found = command("test race.rules")
    example = found.out.split("rule file:\n\n")[1].split("\n\n")[0]
    race.write_text(race.read_text(encoding="utf-8") + example, encoding="utf-8")
    again = command("test race.rules --games 0")
    assert found.status == again.status == 1 and "The example low_holds fails." in again.out


@pytest.mark.skipif(sys.platform == "win32", reason="it sends Ctrl-C as a signal")
def test_watch_runs_again_on_each_save_and_outlives_a_mistake(race):
    def next_run():
        lines = iter(watcher.stdout.readline, "")
        return "".join(iter(lambda: "" if "Watching" in (line := next(lines)) else line, ""))

    with subprocess.Popen(
        [*HOYLE, "test", race, "--watch", "--games", "1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        preexec_fn=lambda: (signal.signal(signal.SIGINT, signal.SIG_DFL), signal.alarm(120)),
    ) as watcher:
        try:
            assert "Examples: 1 passed" in next_run()
            race.write_text(GAME.replace("to total", "to totl"), encoding="utf-8")
            assert "did you mean `total`" in next_run()
            race.write_text(GAME.replace("total = 1", "total = 2"), encoding="utf-8")
            assert "Examples: 1 failed" in next_run()
        finally:
            watcher.send_signal(signal.SIGINT)
        assert watcher.wait() == 0


def test_a_rulebooks_form_follows_its_flag_or_its_file(command, race):
    assert command("rulebook race.rules").out.startswith("# Räce")
    assert command("rulebook race.rules --format html").out.startswith("<!doctype html>")
    assert command("rulebook race.rules -o book.html").status == 0
    assert "<h1>Räce" in Path("book.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("flag", ["--games many", "--nope"])
def test_a_wrong_flag_is_also_explained_in_json(command, flag):
    result = command(f"simulate pig {flag} --json")
    assert result.status == 2
    assert flag.split()[0] in json.loads(result.out)["error"]
