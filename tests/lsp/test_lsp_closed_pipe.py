"""The editor may go away at any moment."""

import json
import os
import subprocess
import sys


def test_shutdown_and_exit_end_the_server_with_status_0():
    params = {"capabilities": {}, "processId": None, "rootUri": None}
    messages = [
        {"id": 1, "method": "initialize", "params": params},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    command = [sys.executable, "-m", "hoyle", "lsp", "--stdio"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as server:
        server.stdin.write("".join(f"Content-Length: {len(b)}\r\n\r\n{b}" for b in bodies).encode())
        server.stdin.flush()
        assert (server.wait(120), server.stderr.read()) == (0, b"")
        assert b'"id": 2' in server.stdout.read()


def test_the_server_ends_quietly_if_nobody_reads_its_reply():
    params = {"capabilities": {}, "processId": None, "rootUri": None}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as closed:
        result = subprocess.run(
            [sys.executable, "-m", "hoyle", "lsp"],
            input=f"Content-Length: {len(body)}\r\n\r\n{body}".encode(),
            stdout=closed,
            stderr=subprocess.PIPE,
            timeout=120,
        )
    assert (result.returncode, result.stderr) == (0, b"")
