"""Connects the protocol's messages to the answers, and checks the open files when typing pauses."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

from lsprotocol import types
from pygls.exceptions import FeatureNotificationError
from pygls.lsp.server import LanguageServer

from hoyle.limits import Limits
from hoyle.lsp import features
from hoyle.lsp.candidates import Query
from hoyle.lsp.cursor import cursor_at
from hoyle.lsp.features import diagnose, outline
from hoyle.lsp.renaming import renamed
from hoyle.lsp.symbol_index import SymbolIndex
from hoyle.lsp.workspace import Document, Workspace

_PAUSE = 0.25
"""Seconds without a change before the files are checked."""

_Change = (
    types.DidOpenTextDocumentParams
    | types.DidChangeTextDocumentParams
    | types.DidSaveTextDocumentParams
    | types.DidCloseTextDocumentParams
)
_Pointing = (
    types.CompletionParams
    | types.HoverParams
    | types.DefinitionParams
    | types.ReferenceParams
    | types.RenameParams
)


class _Server(LanguageServer):
    def __init__(self, limits: Limits) -> None:
        # pygls would misplace a partial change that follows a form feed or a U+2028.
        super().__init__("hoyle", version("hoyle"), types.TextDocumentSyncKind.Full)
        self._limits = limits
        self._checking: asyncio.Task[None] | None = None
        self._checker = ThreadPoolExecutor(1)

    def workspace_of(self, uri: str) -> Workspace | None:
        opened = self._opened()
        known_as = self.workspace.get_text_document(uri).uri
        own = next((file for file in opened if file.uri == known_as), None)
        return Workspace(own, opened) if own else None

    def query(self, params: _Pointing) -> Query | None:
        around = self.workspace_of(params.text_document.uri)
        if around and (cursor := cursor_at(around.own.point(params.position))):
            return Query(cursor, SymbolIndex(around.files()), around)
        return None

    def check_soon(self, changed: str) -> None:
        if self._checking:
            self._checking.cancel()
        self._checking = asyncio.create_task(self._check(changed))

    async def _check(self, changed: str) -> None:
        """Checks every open file, as any may build on the one that changed."""
        await asyncio.sleep(_PAUSE)
        opened, loop = self._opened(), asyncio.get_running_loop()
        for file in sorted(opened, key=lambda file: file.uri != changed):
            try:
                files = Workspace(file, opened).files()
                found = await loop.run_in_executor(self._checker, diagnose, files, self._limits)
            except Exception as error:  # Nothing awaits this task, so it would end in silence.
                self.report_server_error(error, FeatureNotificationError)
                continue
            number = self.workspace.get_text_document(file.uri).version
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(file.uri, list(found), number)
            )

    def _opened(self) -> list[Document]:
        encoding = self.workspace.position_encoding or types.PositionEncodingKind.Utf16
        files = self.workspace.text_documents.values()
        return [Document(file.uri, file.source, encoding) for file in files]


def serve(limits: Limits = Limits()) -> None:
    """Answers an editor on standard input and output, until it says to stop or goes away.

    Mistakes are looked for under the `limits`.
    """
    server = _Server(limits)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def changed(params: _Change) -> None:
        server.check_soon(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: _Change) -> None:
        uri = params.text_document.uri
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        server.check_soon(uri)

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(["."]))
    def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
        query = server.query(params)
        return features.completions(query) if query else []

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        query = server.query(params)
        return features.hover(query) if query else None

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def define(params: types.DefinitionParams) -> list[types.Location]:
        query = server.query(params)
        return features.definitions(query) if query else []

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    def refer(params: types.ReferenceParams) -> list[types.Location]:
        query = server.query(params)
        return features.references(query, params.context.include_declaration) if query else []

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        query = server.query(params)
        return renamed(query, params.new_name, limits) if query else None

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def list_symbols(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        around = server.workspace_of(params.text_document.uri)
        return outline(around.own) if around else []

    # pygls stops when the editor has gone, but first logs a traceback.
    log = logging.StreamHandler()
    log.addFilter(lambda record: not (record.exc_info and record.exc_info[0] is BrokenPipeError))
    logging.basicConfig(handlers=[log])
    server.start_io()
