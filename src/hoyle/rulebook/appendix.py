"""The rules as their files have them, for settling an argument."""

import re
from collections.abc import Iterable, Iterator

from hoyle.rulebook.document import Code, Paragraph, Section
from hoyle.source import Source, Span
from hoyle.variants import Assembly

_RULE = re.compile(r"^[^\s#].*(?:\n+[^\S\n]+\S.*)*", re.MULTILINE)
_TEST = re.compile(r"(replace )?(example|always) ")
_OPENING = "To settle a doubt, here is every rule as it is written for Hoyle."
_VARIANTS = " Each house rule changes what stands before it."


def appendix(assembly: Assembly, idle: Iterable[Span]) -> Section:
    """Leaves out the examples and invariants, and the `idle` rules, on which no play depends."""
    left_out = {(span.source, span.line) for span in idle}
    files = [(assembly.ruleset.title, assembly.game)]
    files += [(variant.title, variant.source) for variant in assembly.variants]
    parts = (Section(title, (Code("\n".join(_rules(file, left_out))),)) for title, file in files)
    opening = Paragraph(_OPENING + _VARIANTS * bool(assembly.variants))
    return Section("Appendix: the exact rules", (opening, *parts), "exact")


def _rules(source: Source, left_out: set[tuple[Source, int]]) -> Iterator[str]:
    line, read = 1, 0
    for found in _RULE.finditer(source.text):
        line, read = line + source.text.count("\n", read, found.start()), found.start()
        if not _TEST.match(found[0]) and (source, line) not in left_out:
            yield "\n" * source.text.endswith("\n\n", 0, read) + found[0].expandtabs(4)
