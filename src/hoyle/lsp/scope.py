"""The local names that hold at the cursor. They are found by their words, as in `let x`."""

from collections.abc import Iterator

from lark import Token

from hoyle.lsp.cursor import Cursor
from hoyle.lsp.recovery import name_in
from hoyle.lsp.symbol_index import Symbol
from hoyle.syntax.grammar import RESERVED
from hoyle.syntax.lines import Line, scan, span_of

_LASTING = ("let", "roll", "as", "choose", "chooses", "secretly")
"""The words before a name that holds for the rest of the block."""
_RANGING = ("any", "all", "no", "for", "each")
_OPENS_A_BLOCK = ("if", "else", "for", "repeat", "take", "everyone")


def locals_at(cursor: Cursor) -> list[Symbol]:
    """The innermost first."""
    source = cursor.word.source
    held: list[tuple[int, Symbol]] = []
    """Each name, with the least depth of a line that it holds on."""
    named_steps: list[int] = []
    for line in cursor.lines:
        tokens = scan(line)
        held = [(depth, symbol) for depth, symbol in held if depth <= line.indent]
        named_steps = [depth for depth in named_steps if depth < line.indent]
        # A name that is given inside `step name:` lasts beyond it.
        block = _depth_of_block(line, cursor.lines, named_steps)
        is_first = line is cursor.lines[0]
        for index, kind, lasts in _bindings(tokens, is_first):
            token = tokens[index]
            if line is cursor.lines[-1] and tokens[index - 1] in ("let", "roll", "as"):
                continue
            lasts = lasts and not is_first and tokens[0] not in _OPENS_A_BLOCK
            origin = _origin(tokens[index + 2 :]) if kind != "argument" else ""
            kind = "local" if kind == "local" else "parameter"
            place = span_of(token, source)
            symbol = Symbol(kind, name_in(token), place, line.span(source), source=origin)
            held.append((block if lasts else line.indent + 1, symbol))
        if tokens[:1] == ["step"]:
            named_steps.append(line.indent)
    return [symbol for _, symbol in reversed(held)]


def _depth_of_block(line: Line, lines: tuple[Line, ...], named_steps: list[int]) -> int:
    depth = line.indent
    for above in reversed(lines[: lines.index(line)] if named_steps else ()):
        if above.indent < depth:
            if above.indent not in named_steps:
                break
            depth = above.indent
    return depth


def _bindings(tokens: list[Token], is_first: bool) -> Iterator[tuple[int, str, bool]]:
    """Each token that gives a name, its kind, and whether it outlasts its own statement."""
    words = [str(token) for token in tokens]
    parameters = _parameter_list(words) if is_first else range(0)
    is_trigger = is_first and "when" in words[:2]
    choosing = False
    for index, (before, word, after) in enumerate(
        zip(["", *words], words, [*words[1:], ""], strict=False)
    ):
        choosing = choosing or word in ("choose", "chooses")
        if word in RESERVED or not (word[0].isalnum() or word[0] in "_'"):
            continue
        is_also_chosen = choosing and before == ","
        is_filtered = before in ("(", ",", "=") and after == "in" and "where" in words[index:]
        if index in parameters and before in ("(", ","):
            if after == ":" or "action" not in words[:3]:
                yield index, "parameter" if after == ":" else "argument", False
        elif is_trigger and ((before in (":", "on") and after == "in") or before == "["):
            yield index, "parameter" if after == "in" else "argument", False
        elif before == "as" or (after in (":", "=") and (before in _LASTING or is_also_chosen)):
            yield index, "local", True
        elif is_filtered or (before in _RANGING and after in ("in", ":")):
            yield index, "local", False


def _parameter_list(words: list[str]) -> range:
    if "(" not in words[:5] or {"=", ":"} & set(words[: words.index("(")]):
        return range(0)
    depth = 0
    for index, word in enumerate(words):
        depth += (word == "(") - (word == ")")
        if word == ")" and depth == 0:
            return range(words.index("("), index)
    return range(words.index("("), len(words))


def _origin(tokens: list[Token]) -> str:
    """The name that an expression only indexes, as `hand` in `hand[me]`, or else nothing."""
    depth = 0
    for token in tokens[1:]:
        if depth == 0 and token != "[":
            return name_in(tokens[0]) if token in (",", ")", ":", "where", "else") else ""
        depth += (token == "[") - (token == "]")
    return name_in(tokens[0]) if tokens else ""
