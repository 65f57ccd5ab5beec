"""An export reads a seating when it is first used, unless it could not do so then."""

import json
import subprocess

import pytest

PROGRAM = """
import { readFileSync } from "node:fs";
const [url, options, body] = process.argv.slice(1);
const { load } = await import(url);
const asked = [];
const now = (name) => (asked.push(name), readFileSync(new URL(name, url)));
const later = async (name) => now(name);
const rules = await load(eval(`(${options})`));
const result = await eval(`(async () => { ${body} })()`).catch((error) => `${error}`);
console.log(JSON.stringify([result, asked.sort()]));
"""
THREE = "return rules.newGame({ players: 3 }).seats.length"


def files(*numbers):
    return ["rules.json", *(f"seating-{n}.{kind}" for n in numbers for kind in ("json", "wasm"))]


@pytest.fixture
def run(bazaar_folder, node):
    def run(options, body):
        url = (bazaar_folder / "index.js").as_uri()
        command = [node, "--input-type=module", "-e", PROGRAM, url, options, body]
        return json.loads(subprocess.check_output(command))

    return run


def test_a_reader_that_must_be_awaited_is_read_in_full_as_released_programs_expect(run):
    assert run("{ read: later }", THREE) == [3, files(1, 2, 3)]


def test_a_reader_that_blocks_is_asked_once_for_what_is_used(run):
    assert run("{ read: now }", "return rules.players") == [[2, 3], files()]
    assert run("{ read: now }", f"rules.components(3); {THREE}") == [3, files(3)]


def test_a_lazy_program_prepares_its_seatings(run):
    lazy = "{ read: later, lazy: true }"
    twice = "await Promise.all([rules.prepare(3), rules.prepare(3)]);"
    assert run(lazy, twice + THREE) == [3, files(3)]
    refusal, asked = run(lazy, THREE)
    assert "await rules.prepare(players)" in refusal
    assert asked == files()


def test_a_seating_that_failed_to_load_is_named_and_can_be_tried_again(run):
    flaky = """{ lazy: true, read: async (name) => {
      if (name.endsWith("wasm") && !globalThis.online) throw new Error("offline");
      return now(name);
    } }"""
    failing = "await rules.prepare(3)"
    assert run(flaky, failing)[0] == "HoyleError: cannot load seating-3.wasm: offline"
    again = f"{failing}.catch(() => (globalThis.online = true)); {failing}; {THREE}"
    assert run(flaky, again)[0] == 3
