import json
import subprocess
from pathlib import Path

import pytest

from hoyle import wasm
from hoyle.core.generator import Generator
from hoyle.interpreter.machine import Machine


def test_node_plays_a_module_as_the_interpreter_does(node, program_of, tmp_path):
    program = program_of("hearts")
    path = tmp_path / "hearts.wasm"
    path.write_bytes(wasm.compile_module(program, wasm.Build.FULL).binary())
    script = Path(__file__).with_name("last_moves.mjs")
    played = json.loads(subprocess.check_output([node, script, path, "4", "7"]))

    machine, generator, log = Machine(program), Generator.for_game(7, 0), []
    machine.run(m := machine.memory(), 0, log)
    machine.settle(m, generator, log)
    while seats := machine.asked(m):
        machine.make(m, seats[0], machine.legal(m, seats[0])[-1], log)
        machine.settle(m, generator, log)
    assert played["imports"] == []
    assert played["events"] == [list(record) for record in log]
    assert played["state"] == list(machine.state(m))
    assert sum(played["scores"]) in (26, 78)


@pytest.mark.parametrize("build", [wasm.Build.PLAYOUTS, wasm.Build.FULL])
def test_an_action_can_have_hundreds_of_conditions(build, program_of):
    steps = "".join(f"    let v{n} = turn + n\n    require r{n}: v{n} < 50\n" for n in range(350))
    flow = "flow:\n    take one turn each: choose act\n"
    program = program_of(f'game "Strict"\nseats a, b\naction act(n: 1..3):\n{steps}{flow}')
    assert wasm.compile_module(program, build).binary().startswith(b"\0asm")


@pytest.mark.parametrize("build", wasm.Build)
def test_no_text_of_a_rule_file_gets_into_a_module(build, program_of):
    text = """\
game "zebra"
seats 'zebra) (import', zebra_two
var zebra_total = 0
action zebra_act(zebra_n: 1..3):
    require zebra_rule: zebra_n > zebra_total  else "zebra {zebra_n}"
    say "zebra"
flow:
    take one turn each: choose zebra_act
"""
    module = wasm.compile_module(program_of(text), build)
    assert "zebra" not in module.text
    assert b"zebra" not in module.binary()
