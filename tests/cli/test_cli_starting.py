"""A newcomer's first commands."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import hoyle

ROOT = Path(__file__).parents[2]


def test_the_version_is_the_projects(command):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert command("--version").out == f"hoyle {project['version']}\n"


@pytest.mark.parametrize("flags", ["", "--board", "--of pig", "--of game.rules"])
def test_what_new_writes_passes_the_test_that_it_suggests(command, flags):
    command("new game")
    written = command(f"new meidän_peli {flags}")
    suggested = re.search(r"hoyle (test .*)", written.out)[1]
    result = command(f"{suggested} --games 5 --strict")
    assert (written.status, result.status, result.err) == (0, 0, "")
    assert '"Meidän peli"' in Path("meidän_peli.rules").read_text("utf-8")


@pytest.mark.sampled(6)
@pytest.mark.parametrize("game", hoyle.bundled())
def test_a_new_house_rule_loads_with_every_suggestion_switched_on(command, game):
    command(f"new ours --of {game}")
    text = re.sub("(?m)^# (set|draw) ", r"\1 ", Path("ours.rules").read_text("utf-8"))
    assert hoyle.loads(text).name == game


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("new mine", "there already"),
        ("new 2nd", "will not do"),
        ('new a"b', "will not do"),
        ("new ours --of keezn", "keezen"),
        ("new ours --of pig --board", "not both"),
        ("new nowhere/ours", "nowhere"),
    ],
)
def test_new_refuses_and_loses_nothing(command, line, cause):
    Path("mine.rules").write_text("my work")
    result = command(line)
    assert result.status == 2 and cause in result.err
    assert [path.name for path in Path().iterdir()] == ["mine.rules"]
    assert Path("mine.rules").read_text() == "my work"


INTERRUPT = """
import runpy, signal, sys

def interrupt(event, arguments):
    if event == "import" and arguments[0] == module:
        signal.raise_signal(signal.SIGINT)

sys.argv[1:], module = ["list", "pig"], sys.argv[1]
sys.addaudithook(interrupt)
runpy.run_module("hoyle", run_name="__main__")
"""


@pytest.mark.parametrize("module", ["typer", "attrs", "hoyle.check.flow"])
def test_ctrl_c_during_start_up_prints_nothing(module):
    result = subprocess.run([sys.executable, "-c", INTERRUPT, module], capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (130, b"", b"")


def test_run_py_lists_its_jobs_and_make_has_each_of_them():
    result = subprocess.run([sys.executable, ROOT / "run.py"], capture_output=True, text=True)
    listed = set(re.findall(r"(?m)^    (?:python run.py )?([a-z-]+)", result.stdout))
    targets = re.search("JOBS := (.*)", (ROOT / "Makefile").read_text())[1].split()
    assert listed == {"hoyle", *targets}
