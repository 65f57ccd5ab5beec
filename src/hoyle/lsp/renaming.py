"""Renames a name throughout one file, if the file keeps its meaning."""

from attrs import evolve
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from hoyle.errors import printable
from hoyle.limits import Limits
from hoyle.lsp.candidates import Query
from hoyle.lsp.features import diagnose, spelling, uses
from hoyle.lsp.recovery import recover
from hoyle.lsp.symbol_index import Symbol
from hoyle.lsp.workspace import FileSet
from hoyle.source import Span
from hoyle.syntax.expressions import Name
from hoyle.syntax.walk import walk


def renamed(query: Query, typed: str, limits: Limits) -> types.WorkspaceEdit:
    """Raises an error that the editor shows, where the change would not be safe."""
    files, own, new = query.index.files, query.index.files.own, typed.strip().strip("'")
    spans = uses(query)
    if not spans or any(span.source != own.source for span in spans):
        raise _refusal("only a name that this file declares can be renamed")
    trees = tuple(item for file in files.members for item in recover(file.source)[0])
    taken = {node.text for node in walk(trees, labels=True) if isinstance(node, Name)}
    if new in taken or any(new == value.name for value in query.index.values()):
        raise _refusal(f"`{new}` is in use already")
    written = spelling(Symbol("name", new))
    after = evolve(own, text=_replaced(own.source.text, spans, written))
    for mark in diagnose(FileSet((*files.members[:-1], after)), limits):
        if mark.severity == types.DiagnosticSeverity.Error:
            raise _refusal(f"line {mark.range.start.line + 1} would have an error: {mark.message}")
    return types.WorkspaceEdit({own.uri: [types.TextEdit(own.range(s), written) for s in spans]})


def _replaced(text: str, spans: list[Span], new: str) -> str:
    lines = text.split("\n")
    for span in sorted(spans, key=lambda span: -span.column):
        line = lines[span.line - 1]
        lines[span.line - 1] = line[: span.column - 1] + new + line[span.end_column - 1 :]
    return "\n".join(lines)


def _refusal(message: str) -> JsonRpcException:
    return JsonRpcException(printable(message), types.LSPErrorCodes.RequestFailed)
