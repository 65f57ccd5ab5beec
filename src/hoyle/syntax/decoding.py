"""Decodes a file's bytes, and normalizes its line ends, spaces and Unicode."""

import codecs
import re
import unicodedata

from hoyle.errors import Problem, RulesError
from hoyle.source import Source, Span

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_DOCUMENTS = {
    b"PK\x03\x04": "a word processor's document",
    b"\xd0\xcf\x11\xe0": "a word processor's document",
    b"{\\rtf": "rich text",
    b"%PDF": "a PDF document",
}
_SAVE_AS_TEXT = "save it as plain text, in UTF-8"
_HEAP = 30
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
_LINE_END = re.compile("(?<!\r)\r+\n|[\r\x0b\x85\u2028\u2029]")
_SPACE = re.compile("[\x0c\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(name: str, data: bytes) -> Source:
    """Read the bytes of a rule file: UTF-8, UTF-16 or UTF-32, or failing those Windows-1252."""
    for opening, kind in _DOCUMENTS.items():
        if data.startswith(opening):
            raise _unreadable(Source(name, ""), 0, f"this file is {kind}, not plain text")
    encoding = _encoding(data)
    try:
        return tidy(Source(name, data.decode(encoding)))
    except UnicodeDecodeError:
        source = tidy(Source(name, data.decode(encoding, "replace")))
        message = "this character cannot be read, as the file is damaged or mixes encodings"
        raise _unreadable(source, source.text.index("\ufffd"), message) from None


def tidy(source: Source) -> Source:
    """The same text with plain line ends and spaces, composed letters, and nothing invisible."""
    text = source.text.rstrip("\x1a")
    if not text.isascii() or any(odd in text for odd in "\r\x0b\x0c"):
        text = _composed(_SPACE.sub(" ", _LINE_END.sub("\n", _INVISIBLE.sub("", text))))
    return source if text == source.text else Source(source.name, text)


def refuse_control_codes(source: Source) -> None:
    """Refuse terminal control codes, and bidirectional marks that could disguise a rule."""
    if found := _CONTROL.search(source.text):
        message = f"there is a control code here (U+{ord(found[0]):04X}), which is not text"
        raise _unreadable(source, found.start(), message, "delete it")


def span_at(source: Source, offset: int) -> Span:
    """The place of one character."""
    line = source.text.count("\n", 0, offset) + 1
    column = offset - source.text.rfind("\n", 0, offset)
    return Span(source, line, column, line, column + 1)


def _composed(text: str) -> str:
    """Unicode NFC, except for long runs of accents, which would take quadratic time."""
    accents = [c for c in set(text) if unicodedata.combining(unicodedata.normalize("NFD", c)[0])]
    parts = re.split(f"([{''.join(accents)}]{{{_HEAP},}})", text) if accents else [text]
    parts[::2] = [unicodedata.normalize("NFC", part) for part in parts[::2]]
    return "".join(parts)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without its mark, UTF-16 shows by the zero beside each plain letter.
    opening = data[:200]
    if opening.count(0) * 4 > len(opening):
        return "utf-16-le" if opening[1::2].count(0) > opening[::2].count(0) else "utf-16-be"
    try:
        data.decode()
    except UnicodeDecodeError:
        # A file that is partly UTF-8 would be misread, and its names would no longer match.
        return "utf-8" if _UTF8_LETTER.search(data) else "cp1252"
    return "utf-8"


def _unreadable(source: Source, offset: int, message: str, hint: str = _SAVE_AS_TEXT) -> RulesError:
    return RulesError([Problem(span_at(source, offset), message, hint)])
