"""What `hoyle export` writes, and what it leaves alone."""

import json
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest

import hoyle
from hoyle.cli import main
from hoyle.export import export

SAMPLES = Path(__file__).parents[1] / "samples"


def run(*arguments):
    with pytest.raises(SystemExit) as exit_:
        main(["export", *map(str, arguments)])
    return exit_.value.code


def test_the_command_exports_variants_settings_and_seatings(in_node, tmp_path, capsys):
    flags = ["--with", "gentle", "--set", "pawns=2", "--players", "red,green", "--json"]
    assert run("keezen", *flags, "-o", tmp_path / "new" / "game") == 0
    listed = json.loads(capsys.readouterr().out)["files"]
    assert sorted(listed) == sorted(map(str, (tmp_path / "new" / "game").iterdir()))
    calls = [["variants"], ["newGame"], ["view"]]
    variants, _, view = in_node(tmp_path / "new" / "game", calls)
    assert variants == ["gentle"]
    assert list(view["pieces"]) == ["pawn.red.1", "pawn.red.2", "pawn.green.1", "pawn.green.2"]


def test_each_number_of_players_is_exported_unless_some_are_named(bazaar, in_node, tmp_path):
    export(bazaar, tmp_path)
    assert in_node(tmp_path, [["players"]]) == [[2, 3]]


def test_exporting_again_replaces_only_the_earlier_export(bazaar, tmp_path):
    export(bazaar, tmp_path)
    (tmp_path / "index.html").write_text("mine")
    (tmp_path / "package.json").write_text('{"type": "module", "name": "mine"}')
    export(hoyle.load("tic_tac_toe"), tmp_path)
    assert [path.name for path in tmp_path.glob("*.wasm")] == ["seating-1.wasm"]
    assert json.loads((tmp_path / "rules.json").read_text())["name"] == "tic_tac_toe"
    assert all("mine" in (tmp_path / name).read_text() for name in ("index.html", "package.json"))


def test_the_manifest_still_says_what_version_2_said_and_its_export_is_replaced(tmp_path):
    frozen = json.loads(text := (SAMPLES / "export-2.json").read_text("utf-8"))
    (tmp_path / "static").mkdir()
    for name in (*frozen["files"], "seating-2.wasm", "static/mine.css"):
        (tmp_path / name).touch()
    (tmp_path / "rules.json").write_text(text)
    written = export(hoyle.loads(frozen["texts"][0]["text"], settings={"goal": 4}), tmp_path)
    left = {path for path in tmp_path.rglob("*") if path.is_file()}
    assert left == {*written, tmp_path / "static" / "mine.css"}
    today = json.loads((tmp_path / "rules.json").read_text())
    assert today | {"files": frozen["files"]} == today | frozen


def test_an_export_of_version_1_is_replaced_but_not_a_script_that_it_lacked(tmp_path):
    shutil.copy(SAMPLES / "export-1.json", tmp_path / "rules.json")
    for name in ("index.js", "game.js", "search.js"):
        (tmp_path / name).write_text("earlier")
    with pytest.raises(hoyle.UsageError, match=r"search\.js is no part of an export"):
        export(rules := hoyle.load("pig"), tmp_path)
    (tmp_path / "search.js").unlink()
    assert not [path for path in export(rules, tmp_path) if path.read_bytes() == b"earlier"]


@pytest.mark.parametrize("name", ["index.js", "rules.json", "package.json"])
def test_somebody_elses_file_is_never_overwritten(name, tmp_path, capsys):
    (tmp_path / name).write_text("mine")
    assert run("tic_tac_toe", "-o", tmp_path) == 2
    assert name in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_a_wrong_call_or_a_faulty_ruleset_writes_nothing(tmp_path):
    (tmp_path / "bad.rules").write_text('game "Bad"\nseats a\nflow: choose nothing\n')
    assert run(tmp_path / "bad.rules", "-o", tmp_path / "out") == 1
    assert run("tic_tac_toe", "--players", 9, "-o", tmp_path / "out") == 2
    assert run("tic_tac_toe", "-o", tmp_path / "bad.rules") == 2
    assert run("tic_tac_toe", "-o", tmp_path / "bad.rules" / "out") == 2
    assert [path.name for path in tmp_path.iterdir()] == ["bad.rules"]


def test_rule_text_is_only_in_json_and_holds_no_markup_there(bazaar_folder):
    wrapper = {f.name: f.read_bytes() for f in files("hoyle.export").joinpath("wrapper").iterdir()}
    for path in bazaar_folder.iterdir():
        content = path.read_bytes()
        if path.suffix == ".json":
            assert content.isascii()
            assert not set(content) & set(b"<>&")
        elif path.suffix == ".wasm":
            assert b"script" not in content
        else:
            assert content == wrapper[path.name]
    assert json.loads((bazaar_folder / "rules.json").read_text())["title"] == "Bazaar </script><b>"


def test_an_export_does_not_tell_where_its_rule_file_lay(bazaar, tmp_path):
    source = tmp_path / "private_folder" / "bazaar.rules"
    source.parent.mkdir()
    source.write_text(bazaar.assembly.game.text, "utf-8")
    for path in export(hoyle.load(source), tmp_path / "out", [2]):
        assert b"private_folder" not in path.read_bytes()


def test_the_types_fit_real_results_and_catch_a_wrong_call(
    bazaar, bazaar_folder, installed, script, tmp_path
):
    tsc = installed("tsc")
    shutil.copytree(bazaar_folder, tmp_path, dirs_exist_ok=True)
    calls = script(bazaar)
    for rules in (bazaar, *map(hoyle.load, ("railways", "backgammon", "hex"))):
        calls.expect(rules.components(), "components")
    for seed, chance in enumerate(["auto", "manual", "auto"]):
        calls.wander(calls.new_game(3, seed, chance), 60, look_every=9)
    lines = [
        'import { load, REFEREE, IllegalMove } from "./index.js";',
        "const rules = await load();",
        "const game = rules.newGame({ players: 2, seed: 7n });",
        "const refusal: IllegalMove | null = game.whyNot(game.legalMoves()[0]);",
        'for (const e of game.history(REFEREE)) if (e.kind === "cards") e.count.toFixed();',
        'game.play(game.suggest("anna", { playouts: 10 }));',
        'rules.resume(game.copy({ seed: 1 }).snapshot()).end(["anna"], "Time.");',
        "// @ts-expect-error\ngame.play(7);",
        '// @ts-expect-error\nrules.newGame({ chance: "fate" });',
        "// @ts-expect-error\ngame.history()[0].count;",
    ]
    for (name, *_), result in zip(calls.calls, calls.expected, strict=True):
        if name in ("components", "view", "history", "legalMoves", "parseMove", "play", "preview"):
            owner = "rules" if name == "components" else "game"
            lines.append(f"({json.dumps(result)}) satisfies ReturnType<typeof {owner}.{name}>;")
    (tmp_path / "use.ts").write_text("\n".join(lines))
    flags = ["--noEmit", "--strict", "--target", "es2022", "--module", "nodenext"]
    done = subprocess.run([tsc, *flags, "use.ts"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout[:2000]) == (0, "")


@pytest.mark.parametrize("options", [3, {"player": 3}, ["anna", "ben"]])
def test_a_new_game_is_refused_what_it_would_have_to_ignore(options, bazaar_folder, in_node):
    (result,) = in_node(bazaar_folder, [["newGame", options]])
    assert result["threw"] == "UsageError"


def test_a_first_export_keeps_the_package_file_of_a_module(tmp_path):
    (tmp_path / "package.json").write_text(mine := '{"name": "mine", "type": "module"}')
    export(hoyle.load("pig"), tmp_path)
    assert (tmp_path / "package.json").read_text() == mine
