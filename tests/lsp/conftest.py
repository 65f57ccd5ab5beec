"""An editor: pygls's own client, talking to `hoyle lsp` over standard input and output."""

import asyncio
import sys
from contextlib import contextmanager

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

PATIENCE = 60


class Editor:
    def __init__(self, runner, encoding):
        self.runner, self.client = runner, LanguageClient("editor", "1")
        self.published, self.complaints, self.versions = [], [], {}
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.published.append(params)
        )
        self.client.feature(types.WINDOW_SHOW_MESSAGE)(
            lambda params: self.complaints.append(params.message)
        )
        runner.run(self.client.start_io(sys.executable, "-m", "hoyle", "lsp"))
        general = types.GeneralClientCapabilities(position_encodings=encoding and [encoding])
        start = types.InitializeParams(types.ClientCapabilities(general=general))
        self.capabilities = self.ask("initialize", start).capabilities
        self.client.initialized(types.InitializedParams())

    def ask(self, method, params):
        async def asking():
            answer = getattr(self.client, f"{method}_async")(params)
            return await asyncio.wait_for(answer, PATIENCE)

        return self.runner.run(asking())

    def write(self, uri, text):
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if version == 1:
            item = types.TextDocumentItem(uri, "hoyle", version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            name = types.VersionedTextDocumentIdentifier(version, uri)
            change = [types.TextDocumentContentChangeWholeDocument(text)]
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, change))

    def close(self, uri):
        del self.versions[uri]
        name = types.TextDocumentIdentifier(uri)
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(name))

    def marks(self, uri):
        """The next diagnostics for the file as it now stands."""
        wanted, seen = (uri, self.versions.get(uri)), len(self.published)

        async def waiting():
            while not (new := [p for p in self.published[seen:] if (p.uri, p.version) == wanted]):
                assert not self.complaints
                await asyncio.sleep(0.01)
            return list(new[0].diagnostics)

        return self.runner.run(asyncio.wait_for(waiting(), PATIENCE))

    def at(self, uri, text, request, **more):
        """Writes the text, and asks about the place of its `|`."""
        before, _, after = text.partition("|")
        self.write(uri, before + after)
        *above, line = before.split("\n")
        position = types.Position(len(above), len(line.encode("utf-16-le")) // 2)
        params = getattr(types, f"{request.title().removesuffix('s')}Params")
        name = types.TextDocumentIdentifier(uri)
        asked = params(text_document=name, position=position, **more)
        return self.ask(f"text_document_{request}", asked)


@contextmanager
def running(encoding=None):
    with asyncio.Runner() as runner:
        editor = Editor(runner, encoding)
        try:
            yield editor
        finally:
            editor.ask("shutdown", None)
            editor.client.exit(None)
            runner.run(asyncio.wait_for(editor.client.stop(), PATIENCE))


@pytest.fixture(scope="session")
def start_editor():
    return running


@pytest.fixture(scope="session")
def _editor():
    with running() as editor:
        yield editor


@pytest.fixture
def editor(_editor):
    yield _editor
    for uri in list(_editor.versions):
        _editor.close(uri)
    assert not _editor.complaints


@pytest.fixture
def uri(tmp_path):
    return (tmp_path / "our rules.rules").as_uri()


@pytest.fixture
def race(tmp_path):
    """A game of the user's own, beside the file at `uri`."""
    path = tmp_path / "race.rules"
    path.write_text(RACE, encoding="utf-8")
    return path


RACE = """\
game "Race"
seats red, blue
setting goal = 5 in 1..7  "The field to reach."
cards boost:
    name       count  steps
    Small      9      1
    Big Push   9      2
zone deck: seen by nobody
zone hand per seat: seen by its owner
board:
    ring track of 8
piece runner per seat at track[0]
var tired per seat = false
define reach(card) = card.steps  "How far a card goes."
procedure rest(who): tired[who] = false
action run(card: hand[me]):
    "Play a card to run."
    require fresh: not tired[me]  else "You are tired."
    let landing = ahead(runner[me].at, reach(card))
    step pay: move card to deck
    step travel: move runner[me] to landing
action wait: do rest(me)
flow:
    take turns:
        step refill: deal 1 from deck to hand[me]
        choose run, wait
win home: runner[me].at.number >= goal
"""
