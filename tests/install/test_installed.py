"""Hoyle as someone meets it who has installed it, and has no checkout."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

ROOT = Path(__file__).parents[2]
FOLDERS = {"src/hoyle": "hoyle"} | {f: f"hoyle/{f}" for f in ("grammars", "rulesets", "starters")}


def test_the_wheel_holds_every_file_of_the_package_and_no_other(wheel):
    expected = {
        f"{inside}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, inside in FOLDERS.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    shipped = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert shipped == expected
    assert {"hoyle/py.typed", "hoyle/grammars/rules.tables.jsonl"} <= shipped


@pytest.mark.parametrize("game", ["keezen", "parkkipeli"])
def test_it_plays_a_whole_game_with_no_extras(bare, game):
    result = bare.run("hoyle", "play", game, "--as", "nobody", "--bot", "random", "--seed", "1")
    assert (result.returncode, result.stderr) == (0, "")
    assert "Game over" in result.stdout


@pytest.mark.parametrize(
    ("command", "package"),
    [
        ("serve", "starlette uvicorn"),
        ("lsp", "pygls"),
        ("export pig --out site", "wasmtime"),
        ("simulate pig --games 2 --engine wasm", "wasmtime"),
        ("simulate pig --games 2 --html pig.html", "matplotlib"),
        ("simulate pig --games 2 --cluster tcp://127.0.0.1:1", "distributed"),
    ],
)
def test_a_command_says_in_one_line_what_it_lacks(bare, command, package):
    result = bare.run("hoyle", *command.split())
    assert result.returncode == 2
    assert result.stderr.endswith(f"pip install {package}\n") and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("module", "package"),
    [
        ("adapters.pettingzoo", "pettingzoo"),
        ("adapters.openspiel", "open-spiel"),
        ("testing", "hypothesis"),
    ],
)
def test_a_module_says_what_it_lacks(bare, module, package):
    last = bare.run("python", "-c", f"import hoyle.{module}").stderr.splitlines()[-1]
    assert last.startswith("hoyle.errors.HoyleError: ") and last.endswith(f"pip install {package}")


def test_a_bare_install_plays_in_finnish(bare):
    assert "Näkemiin." in bare.run("hoyle", "play", "tic_tac_toe", "--language", "fi").stdout


def test_the_library_loads_only_lark_and_attrs_of_all_that_is_installed(with_extras):
    script = """
import sys
before = set(sys.modules)
import hoyle
game = hoyle.load("keezen").new_game()
game.play(game.legal_moves()[0])
hoyle.restore(game.dumps())
print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    loaded = with_extras.run("python", "-c", script).stdout.split()
    assert {name for name in loaded if name[0] != "_"} == {"hoyle", "lark", "attr", "attrs"}


def test_it_serves_the_table(with_extras):
    with with_extras.start("hoyle", "serve", "--port", "0", stdout=subprocess.PIPE) as server:
        try:
            url = server.stdout.readline().split()[4]
            for page, held in [("", b"<html"), ("static/play.js", b"import")]:
                with urlopen(url + page, timeout=60) as reply:
                    assert held in reply.read()
            order = {"game": "keezen", "players": [{"seat": "red"}, {"seat": "blue"}]}
            headers = {"Content-Type": "application/json"}
            request = Request(url + "api/tables", json.dumps(order).encode(), headers)
            with urlopen(request, timeout=60) as reply:
                assert set(json.load(reply)["seats"]) == {"red", "blue"}
        finally:
            server.terminate()


def test_in_a_checkout_an_edit_to_the_grammar_or_a_game_takes_effect_at_once(tmp_path):
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in ("grammars/rules.lark", "rulesets/tic_tac_toe.rules"):
        text = (tmp_path / file).read_text("utf-8")
        text = text.replace('"flow"', '"course"').replace("flow:", "course:")
        (tmp_path / file).write_text(text.replace("Tic-tac-toe", "Noughts"), "utf-8")
    command = [sys.executable, "-c", "import hoyle; print(hoyle.load('tic_tac_toe').title)"]
    assert subprocess.check_output(command, cwd=tmp_path / "src", text=True) == "Noughts\n"
