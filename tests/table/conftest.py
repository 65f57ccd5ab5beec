"""Real servers on loopback, and clients and visitors for them."""

import json
import sqlite3
import subprocess
import sys
from collections import defaultdict
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest

SERVER = """
import json, sys
from hoyle import table

database, port, options = sys.argv[1], int(sys.argv[2]), json.loads(sys.argv[3])
ample = {"requests_a_minute": 10**6, "heavy_requests_a_minute": 10**6, "seconds": 60, "wait": 60}
limits = table.TableLimits(**ample | options.pop("limits", {}))
app = table.create_app(database, limits=limits, **{"seed": 1, "pause": 0} | options)
table.serve(app, port=port, ready=lambda url: print(url, flush=True))
"""


class Server:
    def __init__(self, database, **options):
        self.database, self._options, self._port = database, options, 0
        self.start()
        self.http = httpx.Client(base_url=self.url, timeout=90, trust_env=False)

    def start(self):
        arguments = [self.database, str(self._port), json.dumps(self._options)]
        self._process = subprocess.Popen(
            [sys.executable, "-c", SERVER, *arguments], stdout=subprocess.PIPE, text=True
        )
        self.url = self._process.stdout.readline().strip()
        self._port = httpx.URL(self.url).port

    def kill(self):
        self._process.kill()
        self._process.wait()
        self._process.stdout.close()

    def open(self, game, *players, **order):
        """A client for each person at a new table, and under `None`, one for a spectator."""
        entries = [{"seat": player} if isinstance(player, str) else player for player in players]
        reply = self.http.post("api/tables", json={"game": game, "players": entries, **order})
        assert reply.status_code == 201, reply.text
        tokens = reply.json()["seats"] | {None: reply.json()["watch"]}
        return {seat: self.client(token) for seat, token in tokens.items()}

    def client(self, token):
        return Client(self, token)


class Client:
    def __init__(self, server, token):
        self.token, self.link = token, f"{server.url}play#{token}"
        self._http, self._headers = server.http, {"Authorization": f"Bearer {token}"}

    def get(self, route="", **query):
        path = f"api/table/{route}".rstrip("/")
        return self._http.get(path, params=query, headers=self._headers)

    def post(self, route, **body):
        return self._http.post(f"api/table/{route}", json=body, headers=self._headers)

    def state(self, **query):
        return self.get("state", **query).raise_for_status().json()

    def play(self, move=None):
        """Plays a move, or else the first that is legal."""
        state = self.state()
        move = move or state["moves"][0]["text"]
        return self.post("moves", version=state["version"], move=move).raise_for_status().json()

    @contextmanager
    def updates(self):
        with self._http.stream("GET", "api/table/updates", headers=self._headers) as reply:
            yield states_in(reply.raise_for_status().iter_lines())


def states_in(lines):
    """A stream never ends, so one that has only heartbeats to give must fail the test."""
    heartbeats = 0
    for line in lines:
        heartbeats += line == ":"
        assert heartbeats < 4, "no update comes"
        if line.startswith("data: "):
            state = json.loads(line[6:])
            assert state["trouble"] is None
            yield state


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """It has one worker, since each would have to load every game for itself."""
    database = tmp_path_factory.mktemp("table") / "tables.db"
    server = Server(database, hosts=["table.example"], limits={"workers": 1})
    yield server
    server.http.close()
    server.kill()


@pytest.fixture
def sample(tmp_path):
    """Puts the frozen database of a version where `own_server` will find it."""

    def lay_out(version):
        with closing(sqlite3.connect(path := tmp_path / "tables.db")) as db:
            db.executescript(Path(__file__).with_name(f"tables_{version}.sql").read_text("utf-8"))
        return path

    return lay_out


@pytest.fixture
def own_server(tmp_path):
    """Starts a server that a test may set up as it likes, or kill."""
    started = []

    def start(**options):
        started.append(Server(tmp_path / "tables.db", **options))
        return started[-1]

    yield start
    for server in started:
        server.http.close()
        server.kill()


@pytest.fixture(scope="module")
def spare_pages(browser):
    """Pages that earlier tests have left blank, by their options. A new one costs half a second."""
    return defaultdict(list)


@pytest.fixture
def visit(browser, spare_pages):
    """Opens a link as a new visitor, with storage of their own. No script may fail meanwhile."""
    pages, errors = [], []

    def on_error(error):
        errors.append(error)

    def open_page(link, **options):
        spare = spare_pages[repr(options)]
        page = spare.pop() if spare else browser.new_page(reduced_motion="reduce", **options)
        pages.append((page, spare))
        page.on("pageerror", on_error)
        page.goto(link)
        return page

    yield open_page
    for page, spare in pages:
        page.remove_listener("pageerror", on_error)
        page.evaluate("addEventListener('pagehide', () => localStorage.clear())")
        page.goto("about:blank")
        page.emulate_media(reduced_motion="reduce")
        spare.append(page)
    assert errors == []
