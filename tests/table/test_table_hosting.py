"""The application under other servers than its own, and behind the manual's proxy."""

import asyncio
import json
import mimetypes
import re
import socket
import ssl
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import httpx
import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount

from hoyle.table import create_app
from hoyle.table.store import Store

MANUAL = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text("utf-8")
NAME = "games.example.org"
ORDER = {"game": "tic_tac_toe", "players": [{"seat": "x"}, {"seat": "o"}]}


def mounted(database):
    return Starlette(routes=[Mount("/games", create_app(database))])


def get(app, *paths):
    """The replies of an application that is given no lifespan, on a loop of their own."""

    async def run():
        transport = httpx.ASGITransport(app)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
            return [await http.get(path) for path in paths]

    return asyncio.run(run())


@pytest.mark.parametrize(("make", "prefix"), [(create_app, ""), (mounted, "games/")])
def test_plain_uvicorn_stops_with_a_player_connected_and_frees_the_database(sample, make, prefix):
    database = sample(2)
    server = uvicorn.Server(uvicorn.Config(make(database), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/{prefix}api/table/updates"
        running = threading.Thread(target=server.run, args=([listener],), daemon=True)
        running.start()
        headers = {"Authorization": "Bearer watchers-token"}
        with httpx.stream("GET", url, headers=headers, timeout=60, trust_env=False) as reply:
            lines = reply.iter_lines()
            assert next(lines).startswith("data: ")
            server.should_exit = True
            running.join(60)
            assert not running.is_alive()
    Store(database).close()


def test_a_mounted_application_closes_with_its_loop_and_opens_again_on_the_next(tmp_path):
    app = mounted(tmp_path / "tables.db")
    for _ in range(2):
        assert get(app, "/games/rulebook/unknown")[0].json()["error"] == "no_table"
        assert [file.name for file in tmp_path.iterdir()] == ["tables.db"]


def test_the_pages_files_have_their_types_whatever_the_system_says(monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css", ".svg", ".html"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("play.js")[0] == "text/plain"
    paths = "/static/play.js", "/static/base.css", "/static/icon.svg", "/", "/play"
    types = [r.headers["content-type"].split(";")[0] for r in get(create_app(":memory:"), *paths)]
    assert types == ["text/javascript", "text/css", "image/svg+xml", "text/html", "text/html"]


@pytest.fixture
def nginx(installed, tmp_path):
    """Starts nginx with the manual's site, with only its ports and paths changed."""
    program, openssl, started = installed("nginx"), installed("openssl"), []

    def start(upstream):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        site = re.search(r'title="hoyle.conf"\n(.*?)```', MANUAL, re.DOTALL)[1]
        location = re.search(r"location / .*?}", site, re.DOTALL)[0]
        site = site.replace(location, location + location.replace("/ {", "/hoyle/ {"))
        site = site.replace("listen 443", f"listen 127.0.0.1:{port}")
        site = site.replace("http://127.0.0.1:8000/", upstream).replace("/etc/ssl", str(tmp_path))
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}"
            f"http {{ access_log off; {folders} {site} }}"
        )
        certify = "req -x509 -newkey ed25519 -nodes -keyout games.key -out games.crt -subj"
        subprocess.run([openssl, *certify.split(), f"/CN={NAME}"], cwd=tmp_path, check=True)
        started.append(
            subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        )
        while not (tmp_path / "nginx.pid").exists():
            assert started[0].poll() is None
            time.sleep(0.02)
        return port

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.mark.skipif(
    sys.platform != "linux", reason="it needs Linux, for several loopback addresses"
)
def test_a_game_is_played_behind_the_manuals_nginx(own_server, nginx, tmp_path):
    port = nginx(own_server(hosts=[NAME], limits={"heavy_requests_a_minute": 1}).url)
    trust = ssl.create_default_context(cafile=tmp_path / "games.crt")
    trust.check_hostname = False

    def visitor(address, path):
        """Sends what a browser at that address sends to the public name."""
        return httpx.Client(
            base_url=f"https://127.0.0.1:{port}/{path}",
            headers={"Host": f"{NAME}:{port}", "Origin": f"https://{NAME}:{port}"},
            transport=httpx.HTTPTransport(verify=trust, local_address=address),
            timeout=60,
        )

    with closing(visitor("127.0.0.2", "")) as one, closing(visitor("127.0.0.3", "hoyle/")) as other:
        tokens = one.post("api/tables", json=ORDER).raise_for_status().json()["seats"]
        one.headers["Authorization"], other.headers["Authorization"] = (
            f"Bearer {tokens[seat]}" for seat in "xo"
        )
        with other.stream("GET", "api/table/updates") as reply:
            states = (json.loads(line[6:]) for line in reply.iter_lines() if line[:1] == "d")
            assert next(states)["version"] == 0
            one.post("api/table/moves", json={"version": 0, "move": "place cell.1.1"})
            assert next(states)["version"] == 1
        # Each has a limit of their own, and cannot borrow another's.
        borrowed = {"X-Forwarded-For": "127.0.0.4"}
        statuses = [one.post("api/rules", json=ORDER, headers=borrowed).status_code for _ in "12"]
        assert statuses[-1] == 429 and other.post("api/rules", json=ORDER).status_code == 200
