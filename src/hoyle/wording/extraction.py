"""Writes texts as a PO file, and keeps what an earlier one has translated, as msgmerge does."""

from collections.abc import Iterable, Sequence

import polib

from hoyle.core.texts import Text
from hoyle.source import Source
from hoyle.wording import po
from hoyle.wording.catalogue import NAME_KEYS
from hoyle.wording.templates import placeholders, source

_HEADER = """\
Texts for Hoyle. Translate what you like: the rest stays as it is.
Keep each {placeholder} as it is written. It may be moved, or left out.
A name may list inflected forms, as in: talo | genitive=talon | illative=taloon
A sentence asks for one as {place:illative}."""
_ENGLISH_PLURALS = "nplurals=2; plural=(n != 1);"


def merged(
    texts: Iterable[Text], code: str, earlier: Source | None, bundled: Sequence[Source] = ()
) -> polib.POFile:
    """An entry for each text, with its translation from the earlier file, or else a bundled one.

    One whose English has changed is marked fuzzy. One whose text has gone is kept as obsolete.
    """
    file = po.entries(earlier or Source("", ""))
    old, others = list(file), [po.entries(each) for each in bundled]
    file.clear()
    file.header = file.header if earlier else _HEADER
    file.metadata = {
        "Language": code,
        "MIME-Version": "1.0",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": (others[0].metadata if others else {}).get(
            "Plural-Forms", _ENGLISH_PLURALS
        ),
        **{name: value for name, value in file.metadata.items() if value},
        "Content-Type": "text/plain; charset=UTF-8",
    }
    forms = max(po.plural_table(file.metadata["Plural-Forms"])) + 1
    own = [entry for entry in old if any(_written(entry))]
    wanted = {(text.key, source(text.template)): text for text in texts}
    exact = {(e.msgctxt, e.msgid): e for e in (*(e for each in others for e in each), *own)}
    left = [entry for entry in own if (entry.msgctxt, entry.msgid) not in wanted]
    changed = {entry.msgctxt: entry for entry in left}
    moved = {(str(entry.msgctxt).partition(".")[0], entry.msgid): entry for entry in left}
    kept = set()
    for (key, english), text in wanted.items():
        before = exact.get((key, english))
        if before is None or not any(_written(before)):
            before = moved.get((key.partition(".")[0], english)) or changed.get(key)
        kept.add(id(before))
        file.append(_entry(text, forms, before))
    for entry in left:
        if id(entry) not in kept:
            entry.obsolete = True
            file.append(entry)
    return file


def _entry(text: Text, forms: int, before: polib.POEntry | None) -> polib.POEntry:
    notes = [text.note]
    if text.count:
        notes.append(f"The number {{{text.count}}} chooses the plural form.")
    elif text.key.startswith(NAME_KEYS):
        notes.append("It may have forms: WORD | FORM=WORD")
    english = source(text.template)
    entry = polib.POEntry(msgctxt=text.key, msgid=english, comment="\n".join(filter(None, notes)))
    written = _written(before) if before else [""]
    if text.count or (len(written) > 1 and placeholders(text.template)):
        entry.msgid_plural = source(text.plural or text.template)
        entry.msgstr_plural = dict(enumerate((written + written[-1:] * forms)[:forms]))
    else:
        entry.msgstr = written[-1]
    if before:
        entry.tcomment = before.tcomment
        if before.msgid != english or before.fuzzy:
            entry.flags.append("fuzzy")
            entry.previous_msgid = (
                before.previous_msgid if before.msgid == english else before.msgid
            )
    return entry


def _written(entry: polib.POEntry) -> list[str]:
    return [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
