"""Reads a gettext PO file, which may be a stranger's.

An entry's `msgctxt` is its key and its `msgid` is the English. A translation is only ever text and
placeholders, and the rule for plurals becomes a table as the file is read.
"""

import gettext
import re
from collections import Counter
from collections.abc import Iterable

import polib

from hoyle.core.texts import Template
from hoyle.errors import Problem, RulesError, did_you_mean, printable, shortened
from hoyle.source import Source, Span
from hoyle.wording.catalogue import NAME_KEYS
from hoyle.wording.language import ENGLISH_PLURALS, PLURAL_COUNTS, Language, Translation, lookups
from hoyle.wording.templates import parse, placeholders

_MOST_PROBLEMS = 20
_MOST_PLURAL_FORMS = 6
_MOST_FORMS = 32
"""Of the inflected forms that one file asks for."""
_SPARE_CHARACTERS = 1_000
_SPARE_REPEATS = 2
_PLURAL_FORMS = re.compile(r"\s*nplurals\s*=\s*([0-9])\s*;\s*plural\s*=([^;]{1,300});?\s*")
_FORM = re.compile(r"\s*(\w{1,40})\s*=(.*)", re.DOTALL)
_ODD_LINE_ENDS = re.compile("[\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def entries(source: Source) -> polib.POFile:
    """The file as polib has it, with nothing checked but its syntax."""
    # polib takes text for a path if there is such a file, and none has a NUL in its name.
    text = _ODD_LINE_ENDS.sub(" ", source.text) + "\n# \0\n"
    try:
        return polib.pofile(text, encoding="utf-8")
    except (OSError, LookupError, ValueError) as error:
        line = int(found[1]) if (found := re.search(r"\(line (\d+)\)", str(error))) else 1
        hint = 'an entry is lines such as msgstr "...", with \\" for a quote inside them'
        span = _line(source, source.text.split("\n"), line, "")
        raise RulesError([Problem(span, "this is not a line of a PO file", hint)]) from None


def read(source: Source) -> Language:
    """The finished translations in a file. Raises `RulesError` with the line of each mistake."""
    file, lines = entries(source), source.text.split("\n")
    try:
        plurals = plural_table(file.metadata.get("Plural-Forms", ""))
    except ValueError as error:
        span = _line(source, lines, 1, '"Plural-Forms')
        hint = "write, say, nplurals=2; plural=(n != 1);"
        raise RulesError([Problem(span, str(error), hint)]) from None
    found: dict[tuple[str, str], Translation] = {}
    problems: list[Problem] = []
    forms: set[str] = set()
    for entry in file:
        if not entry.translated() or not entry.msgctxt or len(problems) == _MOST_PROBLEMS:
            continue
        try:
            translation = _translation(entry, plurals)
            if len(forms := forms | translation.forms_asked) > _MOST_FORMS:
                raise ValueError(f"the file asks for more than {_MOST_FORMS} inflected forms")
        except ValueError as error:
            span = _line(source, lines, entry.linenum or 1, "msgstr")
            problems.append(Problem(span, *error.args))
        else:
            found |= dict.fromkeys(lookups(entry.msgctxt, entry.msgid), translation)
    if problems:
        raise RulesError(problems)
    code = re.match("[a-z]{2,3}(?![a-z])", file.metadata.get("Language", "").lower())
    return Language(code[0] if code else "", found)


def plural_table(header: str) -> tuple[int, ...]:
    """The index of the plural form for each count, by a `Plural-Forms` header."""
    if not header or "EXPRESSION" in header:
        return ENGLISH_PLURALS
    if not (match := _PLURAL_FORMS.fullmatch(header)):
        raise ValueError("`Plural-Forms` cannot be read")
    try:
        # gettext accepts only C's arithmetic on `n`, with no loops and no powers.
        table = tuple(map(gettext.c2py(match[2].strip()), range(PLURAL_COUNTS)))
    except (ValueError, ArithmeticError, SyntaxError):
        raise ValueError("the rule in `Plural-Forms` cannot be worked out") from None
    if not 0 <= min(table) <= max(table) < min(int(match[1]), _MOST_PLURAL_FORMS):
        raise ValueError("the rule in `Plural-Forms` gives a form that there is not")
    return table


def _translation(entry: polib.POEntry, plurals: tuple[int, ...]) -> Translation:
    is_name = str(entry.msgctxt).startswith(NAME_KEYS)
    english = "" if is_name else entry.msgid
    known = placeholders(parse(entry.msgid)) + placeholders(parse(entry.msgid_plural))
    written = [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
    if entry.msgstr_plural and len(written) <= max(plurals):
        raise ValueError(f"this needs {max(plurals) + 1} plural forms, and has {len(written)}")
    if max(map(len, written)) > (most := 2 * len(english) + _SPARE_CHARACTERS):
        raise ValueError(f"this translation is longer than {most:,} characters, the limit")
    forms = []
    if is_name:
        plain, *inflected = written[0].split("|")
        written = [plain.strip()]
        for each in inflected:
            if not (match := _FORM.fullmatch(each)):
                message = f"`{shortened(each.strip())}` is not an inflected form"
                raise ValueError(message, "write WORD | FORM=WORD | FORM=WORD")
            forms.append((match[1], _template(match[2].strip(), known, english)))
    templates = tuple(_template(text, known, english) for text in written)
    return Translation(templates, plurals, tuple(forms))


def _template(written: str, known: list[str], english: str) -> Template:
    lines = written.split("\n") if "\n" in english else [written.replace("\n", " ")]
    template = parse("\n".join(map(printable, lines)), known)
    for name, times in Counter(placeholders(template)).items():
        if name not in known:
            raise ValueError(f"this text has no `{{{shortened(name)}}}`", _choices(name, known))
        if times > (most := english.count(f"{{{name}}}") + _SPARE_REPEATS):
            raise ValueError(f"`{{{shortened(name)}}}` is here more than {most} times, the limit")
    return template


def _choices(name: str, known: Iterable[str]) -> str:
    known = list(dict.fromkeys(known))[:10]
    listing = ", ".join(f"{{{shortened(each)}}}" for each in known)
    return did_you_mean(name, known) or (f"it has {listing}" if known else "it has no placeholders")


def _line(source: Source, lines: list[str], first: int, start: str) -> Span:
    """The first line that has such a start, from some line on."""
    first = min(first, len(lines))
    later = (n for n in range(first, len(lines) + 1) if lines[n - 1].lstrip().startswith(start))
    number = next(later, first)
    return Span(source, number, 1, number, len(lines[number - 1]) + 1)
