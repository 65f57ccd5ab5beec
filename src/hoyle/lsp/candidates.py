"""The names that make sense at the cursor. Completion offers them, and hover looks in them."""

from collections.abc import Iterable, Sequence

from attrs import frozen

from hoyle.lsp.cursor import Cursor
from hoyle.lsp.scope import locals_at
from hoyle.lsp.symbol_index import SCRIPTED, Symbol, SymbolIndex
from hoyle.lsp.workspace import Document, Workspace, heading_of, name_of
from hoyle.source import Span
from hoyle.variants.draft import KINDS

_KIND_OF_WORD = {
    word: kind
    for words, kind in {
        "define": "definition",
        "var": "variable",
        "when": "trigger",
        "always": "invariant",
        "win lose draw end": "ending",
        "ring line grid": "place",
        "seats cards kind places": "table",
    }.items()
    for word in words.split()
} | {kind: kind for kind in KINDS.values()}
_CHOOSING = ("choose", "chooses", "secretly", "otherwise")


@frozen
class Query:
    """A cursor, with the names that its file can use."""

    cursor: Cursor
    index: SymbolIndex
    workspace: Workspace

    def candidates(self) -> list[Symbol]:
        """The nearest meaning of a name comes first."""
        cursor = self.cursor
        words = [token.strip("'") for token in cursor.statement]
        if words[-1:] == ["."]:
            # A variant can set a card's `count`, but no expression can read it.
            columns = self.index.columns(self._sorts(words[:-1]))
            return [
                c for c in columns if words[0] == "set" or (c.sort, c.name) != ("card", "count")
            ]
        if cursor.reading and "NAME" not in cursor.expected:
            return []
        if cursor.depth == 0:
            found = self._in_first_line(words)
        elif "example" in cursor.opening[:2]:
            found = self._in_example(words)
        else:
            found = self._in_step(words)
        if found is not None:
            return found
        wants_a_value = not cursor.reading or "NUMBER" in cursor.expected
        return [*self._locals(), *self._original(), *self.index.values()] * wants_a_value

    def _in_first_line(self, words: list[str]) -> list[Symbol] | None:
        rules = self.index.rules
        match words:
            case ["variant", _, "of"]:
                return _files("game", self.workspace.games())
            case ["variant", *_]:
                return _files("variant", self.workspace.variants())
            case ["in"]:
                return [*_words(*SCRIPTED[:-1]), *rules(*SCRIPTED)]
            case ["in", kind]:
                return rules(kind) if kind in SCRIPTED[:-1] else []
            case ["offer", *_]:
                return rules("action")
            case ["set"]:
                settable = ("setting", "variable", "definition", "table", "pack")
                return [*rules(*settable), *self.index.things]
            case ["add", "to"] | ["remove", *_, "from"]:
                return rules("table")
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
                return _words("wood", "sea", "felt")
            case [*_, "seen", "by"]:
                return _words("everybody", "nobody")
            case [*_, "by", "its"]:
                return _words("owner", "team")
            case [*_, "each" | ","] if "cards" in words[:2] and "each" in words:
                return rules("table")
        return None

    def _in_example(self, words: list[str]) -> list[Symbol] | None:
        match words:
            case [] | ["players", *_]:
                return [thing for thing in self.index.things if thing.sort == "seat"]
            case ["set"]:
                return self.index.rules("setting")
            case [*_, "because"]:
                return _steps(self.index.scripts(), "require", "choose")
            case [_, "plays" | "can" | "cannot"] | [_, "can", "only"] | [_, "can", *_, ","]:
                choices = _steps(self.index.scripts(), "choose")
                return [*self.index.rules("action"), *choices, *_words("pass", "done")]
        return None

    def _in_step(self, words: list[str]) -> list[Symbol] | None:
        if self.cursor.depth == 1 and self.cursor.opening[:1] == ["in"]:
            match words:
                case ["before" | "after" | "replace" | "remove"] | ["remove", *_, ","]:
                    return _steps(self._enclosing())
                case ["replace", "choose"]:
                    given = (v for rule in self._enclosing() for v in rule.values)
                    chosen = [value for value in given if value.kind == "parameter"]
                    return [*_steps(self._enclosing(), "choose"), *chosen]
                case ["replace", "step" | "require" | "let" | "roll" as kind]:
                    return _steps(self._enclosing(), kind)
        match words:
            case ["do"]:
                return [*self.index.rules("procedure"), *self._original()]
            case [*_, last] if last in (*_CHOOSING, ",") and ":" not in words:
                if set(words) & set(_CHOOSING):
                    return self.index.rules("action")
            case [*_] if "worth" in words and "NUMBER" not in self.cursor.expected:
                return self.index.columns({"card"})
        return None

    def _enclosing(self) -> list[Symbol]:
        """Each form of the rule that a variant is changing here."""
        match [token.strip("'") for token in self.cursor.opening if token != "secret"]:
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
        forms = (s for s in self._enclosing() if s.place and not self._is_in_this_rule(s.place))
        inherited = (
            value for rule in forms if rule.kind in (*SCRIPTED, "in") for value in rule.values
        )
        owned = _words("owner") if "per" in self.cursor.statement else []
        return [*locals_at(self.cursor), *inherited, *owned]

    def _is_in_this_rule(self, span: Span) -> bool:
        return span.source == self.cursor.word.source and span.line >= self.cursor.lines[0].number

    def _sorts(self, words: list[str]) -> set[str]:
        """The sorts of the thing that these words end with, if that is plain to see."""
        depth = 0
        while words and (depth or words[-1] == "]"):
            depth += (words[-1] == "]") - (words[-1] == "[")
            words = words[:-1]
        match words:
            case [*_, ".", column]:
                return {"at": {"place"}, "owner": {"seat"}}.get(column, set())
            case [*_, name]:
                local = next((each for each in self._locals() if each.name == name), None)
                return self.index.sorts(local.source if local else name)
        return set()


def _steps(rules: Sequence[Symbol], *kinds: str) -> list[Symbol]:
    return [step for rule in rules for step in rule.parts if not kinds or step.kind in kinds]


def _words(*words: str) -> list[Symbol]:
    return [Symbol("keyword", word) for word in words]


def _files(kind: str, files: Iterable[Document]) -> list[Symbol]:
    starts = ((file, heading_of(file.source).span) for file in files)
    tops = ((file, Span(at.source, at.line, 1, at.line, 1)) for file, at in starts)
    return [Symbol(kind, name_of(file), top, top) for file, top in tops]
