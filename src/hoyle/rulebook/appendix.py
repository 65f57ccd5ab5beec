"""The appendix, which is in English: what each variant changes, and the rules as written."""

import re
from collections.abc import Iterable, Iterator

from hoyle.game.names import listed
from hoyle.rulebook.document import Block, Code, Item, Paragraph, Points, Section
from hoyle.rulebook.phrases import words
from hoyle.source import Source, Span
from hoyle.variants import Amendment, Assembly

_RULE_NOUNS = {
    "action": "the move “{}”",
    "trigger": "the rule “{}”",
    "law": "the law “{}”",
    "card": "the card “{}”",
    "effect": "the card “{}”",
    "reaction": "the reaction “{}”",
    "ending": "the ending “{}”",
    "table": "the list “{}”",
    "setting": "the setting “{}”",
    "zone": "the pile “{}”",
    "lane": "the lanes",
    "place": "the board",
    "piece": "the piece “{}”",
    "flow": "the order of play",
    "players": "the number of players",
}
"""The kinds of rule that a player meets by name."""
_RULE = re.compile(r"^[^\s#].*(?:\n+[^\S\n]+\S.*)*", re.MULTILINE)
_TEST = re.compile(r"(replace )?(example|always) ")
_OPENING = "To settle a doubt, here is every rule as it is written for Hoyle."
_VARIANTS = " Each house rule changes what stands before it."


def sources(assembly: Assembly, idle: Iterable[Span]) -> Iterator[Block]:
    """The rules' source text, without the examples, the invariants and the unused `idle` rules."""
    left_out = {(span.source, span.line) for span in idle}
    yield Paragraph(_OPENING + _VARIANTS * bool(assembly.variants))
    yield Section(assembly.ruleset.title, (Code("\n".join(_rules(assembly.game, left_out))),))
    for variant in assembly.variants:
        code = Code("\n".join(_rules(variant.source, left_out)))
        yield Section(variant.title, (_changes(assembly, variant.name), code))


def _changes(assembly: Assembly, variant: str) -> Points:
    """All that a variant did, since a removed rule has no place to be marked."""
    done: dict[str, dict[str, None]] = {}
    for change in assembly.changes:
        if change.variant == variant and change.kind in _RULE_NOUNS:
            verb, subject = _summarised(change)
            if subject not in done.get("Adds", ()):
                done.setdefault(verb, {})[subject] = None
    return Points(tuple(Item((f"{verb} {listed([*what])}.",)) for verb, what in done.items()))


def _summarised(change: Amendment) -> tuple[str, str]:
    rule = _RULE_NOUNS[change.kind].format(words(change.name))
    if change.verb == "removed" and change.part:
        return "Removes", f"“{words(change.part)}”" + f" from {rule}" * (change.kind != "table")
    whole = not change.part and change.kind not in ("lane", "place")
    return {"added": "Adds", "removed": "Removes"}.get(change.verb * whole, "Changes"), rule


def _rules(source: Source, left_out: set[tuple[Source, int]]) -> Iterator[str]:
    line, read = 1, 0
    for found in _RULE.finditer(source.text):
        line, read = line + source.text.count("\n", read, found.start()), found.start()
        if not _TEST.match(found[0]) and (source, line) not in left_out:
            yield "\n" * source.text.endswith("\n\n", 0, read) + found[0].expandtabs(4)
