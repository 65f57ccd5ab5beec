"""The answers to an editor: completion, hover, navigation, the outline and diagnostics.

Text from a rule file is always sent as plain text.
"""

from collections.abc import Iterator
from functools import lru_cache

from attrs import evolve
from lsprotocol import types
from lsprotocol.types import CompletionItemKind, SymbolKind
from lsprotocol.types import DiagnosticSeverity as Severity

from hoyle.authoring import proofread
from hoyle.check.symbols import Role
from hoyle.errors import HoyleError, Problem, printable
from hoyle.limits import Limits
from hoyle.lsp.candidates import Query
from hoyle.lsp.cursor import cursor_at
from hoyle.lsp.recovery import recover
from hoyle.lsp.symbol_index import Symbol, local_symbol, symbols_of
from hoyle.lsp.workspace import Document, FileSet, heading_of
from hoyle.source import Span
from hoyle.syntax.expressions import Name
from hoyle.syntax.grammar import RESERVED, grammar
from hoyle.syntax.lines import Line, quoted, scan
from hoyle.syntax.walk import walk

_MOST_LINES = 6
_LOCAL_KINDS = ("local", "parameter")
_COMPLETION_KINDS = {
    "keyword": CompletionItemKind.Keyword,
    "definition": CompletionItemKind.Function,
    "function": CompletionItemKind.Function,
    "action": CompletionItemKind.Method,
    "procedure": CompletionItemKind.Method,
    "trigger": CompletionItemKind.Event,
    "reaction": CompletionItemKind.Event,
    "table": CompletionItemKind.Enum,
    "pack": CompletionItemKind.Enum,
    "thing": CompletionItemKind.EnumMember,
    "column": CompletionItemKind.Field,
    "setting": CompletionItemKind.Constant,
    "built-in": CompletionItemKind.Constant,
    "game": CompletionItemKind.File,
    "variant": CompletionItemKind.File,
}


def completions(query: Query) -> list[types.CompletionItem]:
    cursor, index = query.cursor, query.index
    names = [symbol for symbol in query.candidates() if not index.is_removed(symbol)]
    names = [symbol for symbol in names if symbol.kind != "member"]  # They are written by index.
    keywords = [Symbol("keyword", word) for word in sorted(cursor.expected & grammar().keywords)]
    if cursor.statement[-1:] == (".",) or cursor.statement[-2:] == ("by", "its"):
        keywords = []
    once: dict[str, Symbol] = {}
    for symbol in [*names, *keywords] if cursor.statement else [*keywords, *names]:
        if symbol.place != cursor.word and not symbol.name.isdigit():
            once.setdefault(symbol.name, symbol)
    word = index.files.own.range(cursor.word)
    return [
        types.CompletionItem(
            label=printable(symbol.name),
            kind=_COMPLETION_KINDS.get(symbol.kind, CompletionItemKind.Variable),
            detail=symbol.kind,
            documentation=printable(symbol.text) or None,
            sort_text=f"{rank:05}",
            filter_text=spelling(symbol) if cursor.text.startswith("'") else None,
            text_edit=types.TextEdit(word, spelling(symbol)),
        )
        for rank, symbol in enumerate(once.values())
    ]


def hover(query: Query) -> types.Hover | None:
    """The rule as it is written, its sentence, what the checker knows, and where it stands."""
    meanings = _meanings(query)
    if not meanings:
        return None
    shown = meanings[0]
    text = next((symbol.text for symbol in meanings if symbol.text), "")
    written = _excerpt(shown) or [f"{shown.kind} {shown.name}"]
    paragraphs = (written, [text], _facts(query, shown), [str(shown.place or "")])
    value = "\n\n".join("\n".join(map(printable, lines)) for lines in paragraphs if any(lines))
    word = query.index.files.own.range(query.cursor.word)
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, value), word)


def _facts(query: Query, symbol: Symbol) -> list[str]:
    """The type and cells of what has no rule of its own to show them."""
    if symbol.kind not in ("thing", "member", *_LOCAL_KINDS) or not (known := query.inferred()):
        return []
    cells = (f"{column}: {value}" for column, value in known.cells.items() if value != symbol.text)
    return [f"{symbol.name} is {known.description}.", *cells]


def definitions(query: Query) -> list[types.Location]:
    """Each form of the rule, beginning with the one in force."""
    spans = dict.fromkeys(symbol.place for symbol in _meanings(query) if symbol.place)
    return [location for span in spans if (location := _locate(query, span))]


def references(query: Query, with_declarations: bool) -> list[types.Location]:
    return [found for span in uses(query, with_declarations) if (found := _locate(query, span))]


def uses(query: Query, with_declarations: bool = True) -> list[Span]:
    """Where the name has this meaning, in the file and in those that it builds on."""
    declared = {symbol.place for symbol in _meanings(query) if symbol.place}
    text = query.cursor.text.strip("'")
    trees = tuple(item for file in query.index.files.members for item in recover(file.source)[0])
    names = (node for node in walk(trees, labels=True) if isinstance(node, Name))
    found = []
    for span in dict.fromkeys(name.span for name in names if declared and name.text == text):
        if span in declared:
            found += [span] * with_declarations
        elif cursor := cursor_at(span):
            meanings = _meanings(evolve(query, cursor=cursor))
            found += [span] * any(symbol.place in declared for symbol in meanings)
    return found


def _meanings(query: Query) -> list[Symbol]:
    cursor = query.cursor
    name = cursor.text.strip("'")
    use = query.occurrence if name else None
    if use and use.local:
        return [local_symbol(use.local)]
    found = [s for s in query.candidates() if s.name == name and s.kind != "keyword"]
    if use and use.role is Role.FUNCTION:
        found = [s for s in found if s.kind in ("definition", "function")]
    rules = symbols_of(cursor.word.source)
    own = [
        s for rule in rules for s in (rule, *rule.parts, *rule.columns) if s.place == cursor.word
    ]
    own += [s for s in found if s.place == cursor.word and s.kind == "table"]
    others = [s for s in found if s.place != cursor.word and not _only_edits(s, found)]
    # A figure and a roll of dice bear the name of what they show or roll.
    own = [s for s in own if s.kind not in ("figure", "roll")]
    if own and not own[0].amends and "replace" not in cursor.statement[:1]:
        return own[:1]
    # Only a rule or a thing can have several forms.
    if others and others[0].kind in (*_LOCAL_KINDS, "function", "built-in", "column"):
        return others[:1]
    return [symbol for symbol in others if symbol.kind == others[0].kind]


def _only_edits(symbol: Symbol, forms: list[Symbol]) -> bool:
    """Whether this is an `in ...:` or an `add to`, and the rule itself is known too."""
    is_edit = symbol.amends and not "".join(_excerpt(symbol)).startswith("replace")
    return is_edit and len(forms) > 1


def _excerpt(symbol: Symbol) -> list[str]:
    if not (span := symbol.extent):
        return []
    lines = span.source.text.split("\n")[span.line - 1 : span.end_line]
    first, *rest = (line.expandtabs(4).rstrip() for line in lines)
    margin = len(first) - len(first.lstrip())
    code = [line for line in [first, *rest] if not line.lstrip().startswith(("#", '"')) and line]
    shown = [line[margin:].replace(f'"{symbol.text}"', "").rstrip() for line in code]
    return shown if len(shown) <= _MOST_LINES else [*shown[: _MOST_LINES - 1], "    ..."]


def _locate(query: Query, span: Span) -> types.Location | None:
    if location := query.index.files.locate(span):
        return location
    file = next((d for d in query.workspace.variants() if d.source == span.source), None)
    return types.Location(file.uri, file.range(span)) if file else None


def spelling(symbol: Symbol) -> str:
    """The name as a file writes it, in quotes if it needs them."""
    tokens = scan(Line(1, symbol.name, 0, 0))
    is_word = tokens == [symbol.name] and symbol.name not in RESERVED
    return symbol.name if is_word or symbol.kind == "keyword" else quoted(symbol.name)


_SYMBOL_KINDS = {
    "definition": SymbolKind.Function,
    "action": SymbolKind.Method,
    "procedure": SymbolKind.Method,
    "flow": SymbolKind.Method,
    "trigger": SymbolKind.Event,
    "reaction": SymbolKind.Event,
    "effect": SymbolKind.Method,
    "card": SymbolKind.EnumMember,
    "table": SymbolKind.Enum,
    "pack": SymbolKind.Enum,
    "thing": SymbolKind.EnumMember,
    "setting": SymbolKind.Constant,
    "variable": SymbolKind.Variable,
    "zone": SymbolKind.Array,
    "ending": SymbolKind.Boolean,
    "invariant": SymbolKind.Boolean,
    "law": SymbolKind.Boolean,
    "require": SymbolKind.Boolean,
    "example": SymbolKind.String,
}


def outline(document: Document) -> list[types.DocumentSymbol]:
    return _entries(tuple(_in_blocks(symbols_of(document.source))), document)


def _in_blocks(symbols: tuple[Symbol, ...]) -> list[Symbol]:
    """With the rules of a card's block under that card, or under the last of several."""
    found: list[Symbol] = []
    for symbol in symbols:
        block = found[-1] if found and found[-1].kind in ("card", "thing") else None
        if (
            not (block and block.extent and symbol.extent)
            or symbol.kind in ("card", "thing")
            or symbol.extent.line > block.extent.end_line
        ):
            found.append(symbol)
        elif symbol.extent not in [part.extent for part in block.parts]:
            part = evolve(symbol, name="effect") if symbol.kind == "effect" else symbol
            found[-1] = evolve(block, parts=(*block.parts, part))
    return found


def _entries(symbols: tuple[Symbol, ...], document: Document) -> list[types.DocumentSymbol]:
    entries = []
    for symbol in symbols:
        if symbol.place and symbol.extent and symbol.name.strip():
            name, whole = document.range(symbol.place), document.range(symbol.extent)
            entry = types.DocumentSymbol(
                name=printable(symbol.name),
                detail=f"{symbol.kind} {symbol.removes}".strip(),
                kind=_SYMBOL_KINDS.get(symbol.kind, SymbolKind.Object),
                # An editor refuses the whole outline if one name lies outside its entry.
                range=types.Range(min(whole.start, name.start), max(whole.end, name.end)),
                selection_range=name,
                children=_entries(symbol.parts, document),
            )
            entries.append(entry)
    return entries


@lru_cache(maxsize=32)
def diagnose(files: FileSet, limits: Limits = Limits()) -> tuple[types.Diagnostic, ...]:
    game, *variants = (file.source for file in files.members)
    heading = heading_of(files.own.source).span
    try:
        proof = proofread(game, variants, limits=limits)
    except HoyleError as error:
        return tuple(_shown(Problem(heading, str(error)), Severity.Error, files, heading))
    errors = (d for p in proof.problems for d in _shown(p, Severity.Error, files, heading))
    # A warning that lies wholly in another file is for the author of that file.
    warnings = (d for p in proof.warnings for d in _shown(p, Severity.Warning, files, None))
    return (*errors, *warnings)


def _shown(
    problem: Problem, severity: Severity, files: FileSet, fallback: Span | None
) -> Iterator[types.Diagnostic]:
    """A mark at each place in this file that takes part, or else one at the fallback."""
    places = list(_places(problem))
    here = [place for place in places if place.span.source == files.own.source]
    message = _wording(problem)
    if problem not in here:
        message = f"{problem.span}: {message}"
    marks = [(place.span, _wording(place), Severity.Information) for place in here[1:]]
    if first := here[0].span if here else fallback:
        marks.insert(0, (first, message, severity))
    for span, words, level in marks:
        related = [
            types.DiagnosticRelatedInformation(location, printable(other.message))
            for other in places
            if other.span != span and (location := files.locate(other.span))
        ]
        yield types.Diagnostic(
            range=files.own.range(span),
            message=printable(words),
            severity=level,
            source="hoyle",
            related_information=related or None,
        )


def _places(problem: Problem) -> Iterator[Problem]:
    yield problem
    for other in problem.related:
        yield from _places(other)


def _wording(problem: Problem) -> str:
    return f"{problem.message}; {problem.hint}" if problem.hint else problem.message
