"""`hoyle engine` as a process, and the Node client that drives it."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path
from subprocess import PIPE

import hoyle
from hoyle import protocol

SCRIPTS = sysconfig.get_path("scripts")
ENGINE = [os.path.join(SCRIPTS, "hoyle"), "engine"]
ABOUT = b'{"jsonrpc": "2.0", "id": 1, "method": "about"}\n'


def test_the_node_client_plays_a_whole_game(node):
    client = Path(__file__).parents[2] / "examples" / "client.mjs"
    path = {**os.environ, "PATH": SCRIPTS + os.pathsep + os.environ["PATH"]}
    done = subprocess.run([node, client, "hearts"], env=path, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    winners = done.stdout.splitlines()[-1].removeprefix("Winners: ").split(", ")
    assert set(winners) <= set(hoyle.load("hearts").seats)


def test_it_speaks_utf8_whatever_the_locale_and_ends_with_its_input():
    sent = b"\xff\n" + b"9" * 101 + b"\n" + ABOUT.replace(b"1", '"ä"'.encode())
    legacy = {**os.environ, "PYTHONIOENCODING": "ascii", "LC_ALL": "C"}
    command = [*ENGINE, "--limit", "request_size=100"]
    done = subprocess.run(command, input=sent, env=legacy, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    bad, long, good = map(json.loads, done.stdout.splitlines())
    assert (bad["error"]["code"], good["id"]) == (-32700, "ä")
    assert "limit of 100 bytes" in long["error"]["message"]


def test_it_ends_quietly_when_its_reader_leaves():
    with subprocess.Popen(ENGINE, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0) as engine:
        engine.stdin.write(ABOUT)
        assert json.loads(engine.stdout.readline())["id"] == 1
        engine.stdout.close()
        engine.stdin.write(ABOUT)
        assert (engine.wait(30), engine.stderr.read()) == (0, b"")


def test_a_flag_prints_the_schema():
    done = subprocess.run([*ENGINE, "--schema"], capture_output=True, check=True)
    assert json.loads(done.stdout) == json.loads(protocol.schema())


def test_an_unknown_limit_is_a_wrong_call():
    done = subprocess.run([*ENGINE, "--limit", "size=9"], input=b"", capture_output=True)
    assert done.returncode == 2
    assert b"request_size" in done.stderr
