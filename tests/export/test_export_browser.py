"""An export runs in a real browser, from a plain web server."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import hoyle
from hoyle.export import export

PAGE = """<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'self' 'wasm-unsafe-eval'">"""
PERFORM = """async (calls) => {
  const { perform } = await import("./perform.js");
  return perform("./game/index.js", calls);
}"""


USE = """
import { load } from "./game/index.js";

export async function use() {
  const rules = await load();
  const game = rules.newGame({ players: 2, seed: 7 });
  game.play(game.suggest("anna", { playouts: 20 }));
  await rules.prepare(3);
  return [game.dumps(), rules.newGame({ players: 3 }).seats.length];
}"""
APP = {
    "index.html": '<!doctype html><script type="module" src="./main.js"></script>',
    "use.js": USE,
    "worker.js": 'import { use } from "./use.js"; use().catch(String).then(postMessage);',
    "main.js": """
import { use } from "./use.js";
const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const answer = new Promise((done) => (worker.onmessage = ({ data }) => done(data)));
window.results = Promise.all([use(), answer]);
""",
}


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page()


def test_chromium_takes_up_a_save_and_plays_it_to_the_end_as_python_does(
    script, site, page, tmp_path
):
    rules = hoyle.load("keezen", settings={"pawns": 2})
    export(rules, tmp_path / "game")
    (tmp_path / "index.html").write_text(PAGE)
    shutil.copy(Path(__file__).with_name("perform.mjs"), tmp_path / "perform.js")
    calls = script(rules)
    game = calls.new_game(seed=11)
    calls.wander(game, 20, look_every=5)
    calls.expect("a game", "restore", game.dumps())
    calls.wander(game, 5000, look_every=40)
    assert game.over

    address, asked = site
    page.goto(address)
    *results, save = json.loads(page.evaluate(PERFORM, json.dumps([*calls.calls, ["dumps"]])))
    calls.check(results)
    assert hoyle.restore(save).key() == game.key()
    seatings = [path for path in asked if "seating-" in path]
    assert seatings == ["/game/seating-1.json", "/game/seating-1.wasm"]


def test_it_works_after_vite_build_in_a_page_and_in_a_worker(
    bazaar_folder, in_node, installed, site, page, tmp_path
):
    vite = installed("vite")
    shutil.copytree(bazaar_folder, tmp_path / "app" / "game")
    for name, text in APP.items():
        (tmp_path / "app" / name).write_text(text)
    built = subprocess.run([vite, "build"], cwd=tmp_path / "app", capture_output=True)
    assert (built.returncode, built.stderr) == (0, b"")
    shutil.copytree(tmp_path / "app" / "dist", tmp_path, dirs_exist_ok=True)
    shutil.rmtree(tmp_path / "app")

    address, asked = site
    page.goto(address)
    in_page, in_worker = page.evaluate("window.results")
    begun = ["newGame", {"players": 2, "seed": 7}]
    _, move = in_node(bazaar_folder, [begun, ["suggest", "anna", {"playouts": 20}]])
    *_, save = in_node(bazaar_folder, [begun, ["play", move], ["dumps"]])
    assert in_page == in_worker == [save, 3]
    assert not [path for path in asked if "seating-2" in path]
