"""The names that make sense at the cursor. Completion offers them, and hover looks in them."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from attrs import frozen

from hoyle.check.symbols import Inferred, Local, Occurrence, Role, occurrences
from hoyle.core.things import SURFACES
from hoyle.lsp.cursor import Cursor
from hoyle.lsp.recovery import recover_rule
from hoyle.lsp.symbol_index import SCRIPTED, Symbol, SymbolIndex, local_symbol
from hoyle.lsp.workspace import Document, Workspace, heading_of, name_of
from hoyle.source import Span
from hoyle.syntax.expressions import Field, Name
from hoyle.syntax.rules import ENDS
from hoyle.syntax.steps import Parameter
from hoyle.variants.draft import KINDS

_KIND_OF_WORD = {
    word: kind
    for words, kind in {
        "define": "definition",
        "var": "variable",
        "when": "trigger",
        "always": "invariant",
        "never": "law",
        "win lose draw end": "ending",
        "ring line grid": "place",
        "seats cards kind places": "table",
    }.items()
    for word in words.split()
} | {kind: kind for kind in KINDS.values()}
_CHOOSING = ("choose", "chooses", "secretly", "otherwise")


@frozen(slots=False)
class Query:
    """A cursor, with the names that its file can use."""

    cursor: Cursor
    index: SymbolIndex
    workspace: Workspace

    @cached_property
    def occurrence(self) -> Occurrence | None:
        """The word in its scope, if it stands in an expression or declares a local name."""
        word = self.cursor.word
        if exact := self.index.applied.get(word):
            return exact
        for lines in self.cursor.completed():
            items, _ = recover_rule(lines, word.source)
            for found in occurrences(tuple(items), self._inherited()):
                if (found.name.span.line, found.name.span.column) == (word.line, word.column):
                    return found
        return None

    def inferred(self) -> Inferred | None:
        """What the checker knows of the word's value."""
        word = self.cursor.word
        name = Name(self.cursor.text.strip("'"), word)
        if not (found := self.occurrence):
            return self.index.infer(name, {})
        return self.index.infer(
            Field(found.target, name, word) if found.target else name, found.scope
        )

    def candidates(self) -> list[Symbol]:
        """The nearest meaning of a name comes first."""
        cursor = self.cursor
        words = [token.strip("'") for token in cursor.statement]
        if words[-1:] == ["."]:
            return self._after_dot(words)
        if cursor.reading and "NAME" not in cursor.expected:
            return []
        if words[-1:] in (["can"], ["cannot"]) and words[2:]:
            return [*_words("move"), *(a for a in self.index.rules("action") if a.name != "move")]
        if words[-1:] == ["counting"] and self.occurrence and self.occurrence.role is Role.COLUMN:
            tables = (table for table in self.index.rules("table") if table.role == "links")
            columns = (
                c for table in tables for c in table.columns if c.name.casefold() not in ENDS
            )
            return [*columns, *self.index.rules("variable", "definition")]
        if cursor.depth == cursor.depth_of_opening:
            found = self._in_first_line(words)
        elif "example" in cursor.opening[:2]:
            found = self._in_example(words)
        else:
            found = self._in_step(words)
        if found is not None:
            return found
        return self._values() if not cursor.reading or "NUMBER" in cursor.expected else []

    def _values(self) -> list[Symbol]:
        return [*self._locals(), *self._original(), *self.index.values()]

    def _after_dot(self, words: list[str]) -> list[Symbol]:
        match words, self.occurrence:
            case ["set", row, "."], _:
                return self.index.columns(self.index.infer(Name(row, self.cursor.word), {}))
            case _, Occurrence(target=target, scope=scope) if target:
                return self._columns(self.index.infer(target, scope))
        return self._columns(None)

    def _columns(self, owner: Inferred | None) -> list[Symbol]:
        readable = owner.columns if owner else ()
        return [c for c in self.index.columns(owner) if c.name != "count" or c.name in readable]

    def _seats(self) -> list[Symbol]:
        return [
            row
            for table in self.index.rules("table")
            if table.role == "seats"
            for row in table.parts
        ]

    def _card_groups(self) -> list[Symbol]:
        """All that a block can be written for: cards, their tables, and a pack's ranks or suits."""
        index = self.index
        packs, tables = index.rules("pack"), index.rules("table")
        kinds = {column.name for pack in packs for column in pack.columns}
        rows = [row for t in tables if t.role == "cards" or t.name in kinds for row in t.parts]
        made = [thing for thing in index.things if thing.place in [pack.place for pack in packs]]
        return [*rows, *(table for table in tables if table.role == "cards"), *packs, *made]

    def _in_first_line(self, words: list[str]) -> list[Symbol] | None:
        rules = self.index.rules
        match words:
            case ["variant", _, "of"]:
                return _files("game", self.workspace.games())
            case ["variant", *_]:
                return _files("variant", self.workspace.variants())
            case ["in"]:
                return [*_words(*SCRIPTED[:-1], "card"), *rules(*SCRIPTED)]
            case ["var", _, "per", "copy", "in", *zones] if {"=", ":"}.isdisjoint(zones):
                return rules("zone")
            case ["card", *_, "in"] | ["replace", "card", *_, "in"]:
                return [table for table in rules("table") if table.role == "cards"]
            case ["card", *_] | ["in" | "replace", "card", *_] if ":" not in words:
                return self._card_groups()
            case ["in", kind]:
                return rules(kind) if kind in SCRIPTED[:-1] else []
            case ["offer", *_]:
                return rules("action")
            case ["overturns", *_]:
                return rules("example")
            case ["set"]:
                settable = ("setting", "variable", "definition", "table", "pack")
                return [*rules(*settable), *self.index.things]
            case ["add", "to"] | ["remove", *_, "from"]:
                return rules("table")
            case ["shown"] | ["replace" | "remove", "shown"]:
                values = [*rules("definition", "variable", "setting"), *self._columns(None)]
                shown = {figure.name for figure in rules("figure")}
                return [value for value in values if words == ["shown"] or value.name in shown]
            case ["replace"]:
                return rules("definition")
            case ["replace", "secret", "action"]:
                return rules("action")
            case ["replace" | "remove", word] if word in _KIND_OF_WORD:
                kind = _KIND_OF_WORD[word]
                places = self.index.things if words == ["remove", "lane"] else []
                return [*rules(kind, "pack" if kind == "table" else kind), *places]
            case ["remove"] | ["remove", *_, ","]:
                return [*rules(), *self.index.things]
            case [*_, "or"] if "var" in words[:2] and "=" not in words:
                return _words("none")
            case ["board"]:
                return _words(*SURFACES)
            case [*_, "seen", "by"]:
                return [*_words("everybody", "nobody", "others"), *self._values()]
            case [*_, "by", "its"]:
                return _words("owner", "team")
            case [*_, "each" | ","] if "cards" in words[:2] and "each" in words:
                return rules("table")
        return None

    def _in_example(self, words: list[str]) -> list[Symbol] | None:
        match words:
            case [] | ["players", *_]:
                return self._seats()
            case ["set"]:
                return self.index.rules("setting")
            case [*_, "because"]:
                conditions = _steps(self.index.scripts(), "require", "choose")
                return [*conditions, *self.index.rules("law")]
            case [_, "plays" | "can" | "cannot"] | [_, "can", "only"] | [_, "can", *_, ","]:
                choices = _steps(self.index.scripts(), "choose")
                return [*self.index.rules("action", "reaction"), *choices, *_words("pass", "done")]
        return None

    def _in_step(self, words: list[str]) -> list[Symbol] | None:
        cursor = self.cursor
        if cursor.depth == cursor.depth_of_opening + 1 and cursor.opening[:1] == ["in"]:
            match words:
                case ["remove"] | ["remove", *_, ","] if cursor.opening[1] == "card":
                    parts = self.index.rules("trigger", "reaction")
                    return [*_steps(self._enclosing()), *_words("effect"), *parts]
                case ["replace", "when" | "reaction" as word]:
                    return self.index.rules(_KIND_OF_WORD[word])
                case ["remove", *_, "from"]:
                    return _steps(self._enclosing(), "choose", "step")
                case ["before" | "after" | "replace" | "remove"] | ["remove", *_, ","]:
                    return _steps(self._enclosing())
                case ["replace", "choose"]:
                    given = (local for rule in self._enclosing() for local in rule.locals)
                    chosen = [
                        local_symbol(g) for g in given if isinstance(g.declaration, Parameter)
                    ]
                    return [*_steps(self._enclosing(), "choose"), *chosen]
                case ["replace", "step" | "require" | "let" | "roll" as kind]:
                    return _steps(self._enclosing(), kind)
        match words:
            case ["reaction", *_, "before"] | ["replace", "reaction", *_, "before"]:
                return [*self.index.rules("procedure"), *_steps(self.index.scripts(), "step")]
            case [*_, "as", "in"]:
                return [
                    *self.index.rules("procedure", "flow"),
                    *_steps(self.index.scripts(), "step"),
                ]
            case ["undo" | "start", *_, "keeping" | ","]:
                return self.index.rules("variable", "zone", "piece")
            case ["do"]:
                return [*self.index.rules("procedure"), *self._original()]
            case [*_, last] if last in (*_CHOOSING, ",") and ":" not in words:
                if set(words) & set(_CHOOSING):
                    return self.index.rules("action")
            case [*_] if "worth" in words and "NUMBER" not in self.cursor.expected:
                return self._columns(self.index.infer(Name("card", self.cursor.word), {}))
        return None

    def _enclosing(self) -> list[Symbol]:
        """Each form of the rule that a variant is changing here."""
        match [token.strip("'") for token in self.cursor.opening if token != "secret"]:
            case ["in" | "replace", "card", name, *_] if name != ":":
                return self.index.scripts(name, "effect")
            case ["in" | "replace", name, ":", *_]:
                return self.index.scripts(name)
            case ["in" | "replace", word, name, *_] if word in _KIND_OF_WORD and name not in "(=":
                kind = _KIND_OF_WORD[word]
                forms = self.index.scripts(name, kind) if kind in SCRIPTED else []
                return forms or [rule for rule in self.index.rules(kind) if rule.name == name]
            case ["replace", name, *_]:
                return [rule for rule in self.index.rules("definition") if rule.name == name]
        return []

    def _original(self) -> list[Symbol]:
        if not any(token == "replace" for token in self._openers()):
            return []
        earlier = (s for s in self._enclosing() if s.place and not self._is_in_this_rule(s.place))
        return [Symbol(s.kind, "original", s.place, s.extent, s.text) for s in earlier][:1]

    def _openers(self) -> list[str]:
        return [word for line in self.cursor.lines for word in line.text.split()[:1]]

    def _locals(self) -> list[Symbol]:
        """The innermost first."""
        scope = self.occurrence.scope if self.occurrence else {}
        if not self.occurrence or self.cursor.depth_of_opening:  # A `while` is not yet applied.
            scope = {**self._inherited(), **scope}
        return [local_symbol(local) for local in reversed([*scope.values()])]

    def _inherited(self) -> dict[str, Local]:
        """Where a change cannot be applied yet, any local of the rule that it changes may do."""
        forms = [s for s in self._enclosing() if s.place and not self._is_in_this_rule(s.place)]
        return {local.name.text: local for rule in reversed(forms) for local in rule.locals}

    def _is_in_this_rule(self, span: Span) -> bool:
        word = self.cursor.word
        return span.source == word.source and self.cursor.lines[0].number <= span.line <= word.line


def _steps(rules: Sequence[Symbol], *kinds: str) -> list[Symbol]:
    return [step for rule in rules for step in rule.parts if not kinds or step.kind in kinds]


def _words(*words: str) -> list[Symbol]:
    return [Symbol("keyword", word) for word in words]


def _files(kind: str, files: Iterable[Document]) -> list[Symbol]:
    starts = ((file, heading_of(file.source).span) for file in files)
    tops = ((file, Span(at.source, at.line, 1, at.line, 1)) for file, at in starts)
    return [Symbol(kind, name_of(file), top, top) for file, top in tops]
