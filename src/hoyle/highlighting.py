"""Colours rule files for Pygments, which finds this lexer by the name `hoyle`."""

# Pygments' `bygroups` and `using` have no types.
# mypy: allow-untyped-calls

import re
from collections.abc import Iterator
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, include, this, using
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text

from hoyle.syntax.grammar import RESERVED, grammar

# `\w` leaves out the vowel signs and accents that many alphabets cannot do without.
_WORD = r"[\w\u0300-\u1fff]+"
_NAMING = (
    "(?:(?:replace|in|secret) +)*"
    "(?:action|procedure|define|when|example|always|win|lose|draw|end|require|step)"
)
_QUOTES = '"“”„'
_SIGNS = "->|<=|>=|\\.\\.|[-+*/<>=→≤≥\u2010-\u2014\u2212\xd7]"


def _word(_: RegexLexer, found: re.Match[str]) -> Iterator[tuple[int, Any, str]]:
    word, kind = found[0], Name
    following = found.string[found.end() : found.end() + 1]
    if word in RESERVED:
        kind = Keyword
    elif following == "(":
        kind = Name.Function
    elif word in ("true", "false", "none", "me"):
        kind = Keyword.Constant
    elif word in grammar().keywords and following not in ("[", "."):
        kind = Keyword
    elif word.isascii() and word.isdigit():
        kind = Number.Integer
    yield found.start(), kind, word


class HoyleLexer(RegexLexer):
    """Games and variants. A keyword that serves as a name is mostly still coloured as a keyword."""

    name = "Hoyle"
    aliases: ClassVar = ["hoyle"]
    filenames: ClassVar = ["*.rules"]

    tokens: ClassVar = {
        "root": [
            (
                r"^([ \t]+)(name(?:(?:  |\t) *\w.*)?)(\n(?:\1.*\n?)+)",
                bygroups(Text.Whitespace, Name.Attribute, using(this, state="rows")),
            ),
            (
                rf"^([ \t]*{_NAMING} +)({_WORD})(?= *[:(=]| for )",
                bygroups(using(this, state="code"), Name.Function),
            ),
            (r"#.*", Comment.Single),
            (r'"', String.Double, "straight"),
            (r"[“”„]", String.Double, "curly"),
            include("code"),
        ],
        "code": [
            (r"\n|[^\S\n]+", Text.Whitespace),
            (r"['\u2018\u2019](?:[^'\u2018\u2019\n]|''|\b['\u2019]\b)+['\u2018\u2019]", Name),
            (_SIGNS, Operator),
            (rf"(\.)({_WORD})", bygroups(Punctuation, Name.Attribute)),
            (_WORD, _word),
            (r"[()\[\],:.]", Punctuation),
        ],
        "rows": [(r"(?<!\S)#.*", Comment.Single), (r"[0-9]+(?!\S)", Number), (r"\S+|\s+", Text)],
        "straight": [(r'"|$', String.Double, "#pop"), include("sentence")],
        "curly": [(rf"[{_QUOTES}]|$", String.Double, "#pop"), include("sentence")],
        "sentence": [
            (
                rf"(\{{)([^{{}}{_QUOTES}\n]*)(\}})",
                bygroups(String.Interpol, using(this, state="code"), String.Interpol),
            ),
            (rf"[^{{{_QUOTES}\n]+|.", String.Double),
        ],
    }
