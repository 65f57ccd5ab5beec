"""Guesses the cause of a syntax error.

Each likely cause is tried in turn, the most specific first. The last resort says what could have
come next, and shows how that kind of line is written.
"""

import re
from collections.abc import Callable

from lark import Token

from hoyle.errors import Problem, did_you_mean
from hoyle.source import Span
from hoyle.syntax.diagnostics.context import ErrorContext, sample, what_was_expected
from hoyle.syntax.diagnostics.samples import (
    CARD_LINES,
    EDITS,
    EXAMPLE_LINES,
    FOREIGN_OPENINGS,
    FOREIGN_SIGNS,
    RULES,
    STEPS,
)
from hoyle.syntax.grammar import RESERVED, grammar
from hoyle.syntax.lines import DOUBLE_QUOTES, STRAY, plain, quoted


def wrong_opening(context: ErrorContext) -> Problem | None:
    """A statement starts with a word that starts no statement here."""
    first, *others = context.statement
    if len(others) > 1 or not first or not first[0].isalpha():
        return None
    word, openings = first.value, context.openings
    if openings is RULES and word in STEPS and context.is_under_while and others != ["to"]:
        hint = "put it under a line such as `in action some_action:`, or in the card's `effect:`"
        return context.problem("under `while` come changes to rules, not steps", hint, first)
    if word in openings and (others or word != "else"):
        return None
    if first.type == "NAME" and openings is not RULES and others and others[0] in ("=", "[", "."):
        return None
    if others and openings is EXAMPLE_LINES and not did_you_mean(word, openings):
        return None
    if others and (near := near_word(context)) and not did_you_mean(word, openings):
        return near
    return context.problem(*_misplaced_word(word, context), at=first)


def _misplaced_word(word: str, context: ErrorContext) -> tuple[str, str]:
    openings = context.openings
    message = f"{context.line_kind} cannot start with `{word}`"
    if word == "else":
        return "this `else` has no `if`", "line it up with its `if`, straight after that block"
    if word in ("and", "or", "where", "otherwise", "then"):
        return message, "to continue the line above, indent this one further"
    if word.lower() in openings:
        return message, f"write `{word.lower()}`, in small letters"
    if openings is CARD_LINES and word.lower() == "name":
        return message, "a table of cards starts with `cards`"
    if openings is CARD_LINES and word in STEPS:
        return message, "what the card does goes under `effect:`"
    if word in CARD_LINES and word not in (*RULES, *FOREIGN_OPENINGS):
        return message, "it goes straight under a line such as `card Sun:`"
    if openings is RULES:
        if word in EDITS and word not in RULES:
            return message, "indent it under a line such as `in action some_action:` or `in flow:`"
        if word in STEPS or word in EXAMPLE_LINES:
            home = "action, procedure, trigger or flow" if word in STEPS else "example"
            return f"`{word}` cannot stand by itself", f"indent it under its {home}"
        if context.rest[:1] in (("=",), ("(",)) and not did_you_mean(word, openings):
            return message, "start with `define` for a new rule, or `replace` or `set` for a change"
    elif word in FOREIGN_OPENINGS:
        return message, FOREIGN_OPENINGS[word]
    elif word in RULES or word in EDITS:
        opener = (
            f"the block that opens on line {context.levels[max(-2, -len(context.levels))].number}"
        )
        where = "straight under an `in ...:` line" if word in EDITS else "at the left margin"
        return f"`{word}` cannot stand inside {opener}", f"it goes {where}"
    hint = did_you_mean(word, openings) or FOREIGN_OPENINGS.get(word.lower())
    common = ", ".join(f"`{other}`" for other in list(openings)[:5])
    return message, hint or f"it starts with a word such as {common}"


def near_word(context: ErrorContext) -> Problem | None:
    """A keyword is misspelt, or has run into the next word."""
    word = context.token.value
    if not word.isalpha():
        return None
    keywords = [other for other in context.expected if other in grammar().keywords]
    hint = did_you_mean(word, keywords)
    if word.lower() in keywords:
        hint = f"write `{word.lower()}`, in small letters"
    elif not hint or not context.rest:
        stems = (k for k in keywords if word.startswith(k) and k not in RESERVED - {"to", "from"})
        if stem := max(stems, key=len, default=""):
            hint = f"did you mean `{stem} {word.removeprefix(stem)}`?"
    return context.problem(f"`{word}` cannot come here", hint) if hint else None


_APOSTROPHE_NAME = re.compile(r"\b(?:[A-ZÀ-Þ]\w* ){0,5}\w+'\w*(?: [A-ZÀ-Þ]\w*)*")
_CLOSERS = {"(": ")", "[": "]"}


def explain(context: ErrorContext) -> Problem:
    """The likeliest cause, and its mend."""
    return next(problem for diagnose in _DIAGNOSES if (problem := diagnose(context)))


def _over_indented(context: ErrorContext) -> Problem | None:
    """A line was read as the rest of the one above, though it looks like a statement itself."""
    tokens = (*context.before, context.token)
    first = next(token for token in tokens if token.line == context.token.line)
    above = [token for token in tokens if token.line != first.line]
    if not above or first is not context.token or context.at_end or first.type == STRAY:
        return None
    if ":" in context.expected and above[-1] != ":":
        return _missing_colon_after(above[-1], context)
    if "_NL" not in context.expected or (first == "else" and ":" not in context.rest):
        return None
    if above[0].line == context.levels[0].number and above[0] in ("game", "variant"):
        hint = "move it to the left margin: only the sentence under the heading is indented"
    else:
        hint = f"line it up with line {context.levels[-1].number}"
    return context.problem("this line is indented, but the line above does not open a block", hint)


def _missing_colon_after(last: Token, context: ErrorContext) -> Problem:
    line, column = last.end_line or 1, last.end_column or 1
    span = Span(context.source, line, column, line, column + 1)
    return _open_bracket(context) or Problem(span, "a colon is missing here", sample(context))


def _apostrophe(context: ErrorContext) -> Problem | None:
    token = context.token
    starts = {word.start_pos for word in context.before if word.line == token.line}
    line = context.source.text.split("\n")[(token.line or 1) - 1]
    for found in _APOSTROPHE_NAME.finditer(plain(line)):
        is_here = found.start() in starts and found.start() < (token.start_pos or 0) < found.end()
        if is_here and found[0][0].isupper():
            message = "a name with an apostrophe goes in single quotes"
            return context.problem(message, f"write {quoted(found[0])}")
    return None


def _name_with_a_dash(context: ErrorContext) -> Problem | None:
    """In an example's move, where a dash can only start a number."""
    match context.statement[-3:]:
        case first, "-", last if first.type == last.type == "NAME":
            if (first.end_pos or 0) + 1 == last.start_pos and "NUMBER" in context.expected:
                suffix = "".join(context.rest[:2]) if context.rest[:1] == ("/",) else ""
                message = "a name with a dash goes in single quotes"
                return context.problem(message, f"write '{first}-{last}{suffix}'")
    return None


def _open_quote(context: ErrorContext) -> Problem | None:
    if context.token.type != STRAY:
        return None
    if context.token in DOUBLE_QUOTES:
        hint = "close it on this line; a rule's text can go on in new quotes on the next"
        return context.problem("this sentence has no closing quote", hint)
    if context.token == "'":
        last = context.before[-1] if context.before else None
        if last and last.end_pos == context.token.start_pos:
            hint = "for something that belongs to a thing, write `card.rank` or `hand[me]`"
            return context.problem("an apostrophe can stand only inside a quoted name", hint)
        return context.problem("this name has no closing quote", "add `'` at its end")
    return None


def _foreign_sign(context: ErrorContext) -> Problem | None:
    if context.token.type != STRAY and context.token not in ("{", "["):
        return None
    if context.token == "[" and "NUMBER" in context.expected:
        return context.problem("a list goes in round brackets", "write it as `(a, b, c)`")
    if context.token == "[":
        return None
    hint = FOREIGN_SIGNS.get(context.token, "delete it, or put the name in single quotes")
    return context.problem(f"`{context.token}` has no meaning in a rule", hint)


def _stray_sentence(context: ErrorContext) -> Problem | None:
    token, before = context.token, context.before
    if token.type != "TEXT":
        return None
    if not before:
        hint = "indent it under the rule that it describes, or start it with `#`"
        return context.problem("this sentence belongs to no rule", hint)
    if "else" in context.expected:
        return context.problem(
            "the message for a refused move comes after `else`", "put `else` before it"
        )
    if (
        "NAME" in context.expected
        and "_INDENT" not in context.expected
        and "_NL" not in context.expected
    ):
        hint = f"a name needs no quotes, or single ones if it has a space: {quoted(token[1:-1])}"
        return context.problem("double quotes are only for sentences", hint)
    if before[-1] == ":":
        hint = "move it to the next line, and indent it"
        return context.problem("a rule's text is the first line of its block", hint)
    return None


def _unquoted_sentence(context: ErrorContext) -> Problem | None:
    wanted = context.expected & {"TEXT", "_QUOTE"}
    if not wanted or context.expected - wanted or context.at_end:
        return None
    last = context.before[-1]
    if last == "else" and context.token in (":", "if"):
        hint = "give the `if` a block of its own, with this `else` lined up under the word `if`"
        return context.problem(
            "an `else` on a `require` gives its message, not more steps", hint, last
        )
    words = context.source.text.split("\n")[(context.token.line or 1) - 1][
        context.token.start_pos :
    ]
    if last == "variant":
        words = words.partition(" of ")[0]
    what = "title" if "TEXT" in wanted else "message"
    words = words.strip(DOUBLE_QUOTES + "' ")[:60]
    hint = f'write "{words}"'
    return context.problem(f"the {what} after `{last}` goes in double quotes", hint)


def _missing_block(context: ErrorContext) -> Problem | None:
    if not context.at_end or not context.before:
        return None
    if "_INDENT" in context.expected:
        hint = "indent the lines that belong to it"
        return context.problem("nothing is indented under this colon", hint, context.before[-1])
    if "ROW" in context.expected:
        hint = "add a line such as `name  count`, and then a line for each row"
        return context.problem("this table has no rows", hint)
    return None


def _keyword_as_name(context: ErrorContext) -> Problem | None:
    word, expected = context.token, context.expected
    if word not in RESERVED or "NAME" not in expected or len(context.statement) == 1:
        return None
    following = context.rest[0] if context.rest else None
    if following is None:
        is_name = "NUMBER" not in expected or context.before[-1] in (",", ":")
    else:
        is_name = following in (":", ",", "=", ")", "]", ".", "per") or (
            following == "(" and "NUMBER" not in expected
        )
    if not is_name:
        return None
    hint = f"choose another name, or write it in single quotes: '{word}'"
    return context.problem(f"`{word}` is a word of the language, so it cannot be a name", hint)


def _open_bracket(context: ErrorContext) -> Problem | None:
    opened: list[Token] = []
    for token in context.before:
        if token in _CLOSERS and token.type != "WORDS":
            opened.append(token)
        elif token in _CLOSERS.values() and token.type != "WORDS":
            opened.pop()
    if not opened:
        if context.token in _CLOSERS.values() and "NAME" not in context.expected:
            return context.problem(
                f"this `{context.token}` closes nothing", "delete it, or open it"
            )
        return None
    closer = _CLOSERS[opened[-1]]
    if closer not in context.expected or closer in context.rest:
        return None
    place = "at the end" if context.at_end else f"before `{context.token}`"
    if context.token in _CLOSERS.values():
        place = f"in place of the `{context.token}`"
    return context.problem(
        f"this `{opened[-1]}` is never closed", f"put `{closer}` {place}", opened[-1]
    )


def _known_habit(context: ErrorContext) -> Problem | None:
    token, expected, before = context.token, context.expected, context.before
    last, opening = before[-1] if before else "", context.statement[0]
    if last == "for" and "each" in expected:
        return context.problem("`for` needs `each`", "write `for each`", before[-1])
    named = opening in ("require", "always", "never", "win", "lose", "draw", "end", "when")
    named = named and opening in context.openings and len(context.statement) <= 3
    if named and not context.at_end and (":" not in context.rest or token == ":"):
        return context.problem(f"this `{opening}` needs a name first", sample(context), opening)
    if opening == "action" and last != ":" and token in (",", ")") and ":" in expected:
        hint = f"write `{last}: ...`, as in `card: hand[me]`"
        return context.problem(f"`{last}` does not say what it is chosen from", hint, before[-1])
    if token == ":" and "(" in before and expected == {",", ")"}:
        hint = "only an action says what its values are chosen from"
        return context.problem("only a name goes here, with no colon after it", hint)
    if token == "then" and ":" in expected and opening in ("if", "else"):
        return context.problem("a step's `if` takes a colon, not `then`", sample(context))
    if (
        "else" in expected
        and "_NL" not in expected
        and "then" in before
        and (context.at_end or token.type == "TEXT")
    ):
        return context.problem(
            "this `if` gives a value, so it needs an `else`", "write `if a then b else c`"
        )
    if token in ("<", "<=", ">", ">=", "=", "is") and "and" in expected:
        hint = "write `a < b and b < c`, or `b in 1..6`"
        return context.problem("two comparisons in a row need `and` between them", hint)
    if token in ("<", "<=", ">", ">=", "in") and last == "is":
        return context.problem(f"`{token}` needs no `is`", "delete this word", before[-1])
    if token == "," and "]" in expected:
        return context.problem("each index has its own square brackets", "write `cell[1][2]`")
    if token in ("where", "for") and "and" in expected:
        hint = "write `(x in things where test)`"
        return context.problem(f"here a value with `{token}` needs round brackets about it", hint)
    if context.at_end and last == "." and "NAME" in expected:
        return context.problem("a line does not end with a full stop", "delete it", before[-1])
    if context.at_end and ":" in expected and "_NL" not in expected:
        return _missing_colon_after(before[-1], context)
    return None


def _name_with_a_space(context: ErrorContext) -> Problem | None:
    if len(context.statement) < 3 or not context.token.isalnum() or context.token in RESERVED:
        return None
    *_, earlier, last, token = context.statement
    if last.type != "NAME" or last.line != token.line:
        return None
    if token.type == "NAME" and last[0].isupper():
        hint = f"write '{last} {token}' if it is one name"
        hint += ", or put a comma between two" if "," in context.expected else ""
    elif earlier is context.statement[0] and ":" in context.rest[:3] and ":" in context.expected:
        hint = f"a name is one word: write `{last}_{token}`"
    elif "," in context.expected and earlier in (",", ":", "seats"):
        hint = "put a comma between them"
    else:
        return None
    return context.problem(f"`{token}` cannot come straight after `{last}`", hint)


_DIAGNOSES: tuple[Callable[[ErrorContext], Problem | None], ...] = (
    _apostrophe,
    _name_with_a_dash,
    _open_quote,
    _unquoted_sentence,
    _foreign_sign,
    _missing_block,
    _over_indented,
    _keyword_as_name,
    wrong_opening,
    _open_bracket,
    _known_habit,
    _stray_sentence,
    near_word,
    _name_with_a_space,
    what_was_expected,
)
