"""Which variant added or changed each rule, as marks such as `changed by Teams`."""

from collections.abc import Sequence

from hoyle.game.names import listed
from hoyle.rulebook.document import Item, Paragraph, Points, Section
from hoyle.rulebook.phrases import words
from hoyle.source import Span
from hoyle.syntax.expressions import plain
from hoyle.syntax.rules import Definition, Procedure, Rule
from hoyle.variants import Amendment, Assembly
from hoyle.variants.draft import key_of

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


class Provenance:
    """The changes that the variants in force have made."""

    def __init__(self, assembly: Assembly) -> None:
        self._assembly = assembly
        self._titles = {variant.name: variant.title for variant in assembly.variants}
        self._authors = {variant.source: variant.title for variant in assembly.variants}
        self._purposes = {variant.source: variant.text for variant in assembly.variants}

    def author(self, span: Span) -> str:
        return self._authors.get(span.source, "")

    def by(self, span: Span, within: Span) -> str:
        """The mark for a step that a variant has put into somebody else's rule."""
        author = self.author(span)
        return f"by {author}" if author and span.source != within.source else ""

    def purpose(self, span: Span) -> str:
        """The sentence of the variant that wrote a rule, for a rule that has none of its own."""
        return self._purposes.get(span.source, "")

    def is_purpose(self, text: str) -> bool:
        return text in self._purposes.values()

    def rank(self, rule: Rule) -> int:
        """The game's rules come first, and then those of each variant in turn."""
        source = rule.span.source
        return [*self._authors].index(source) if source in self._authors else -1

    def sentences(self, rule: Definition | Procedure) -> list[Item]:
        """A helper's sentence, and those of the variants that changed it without a word."""
        author = self.author(rule.span)
        mark = self.on(rule) or f"by {author}" * bool(author)
        return [Item((rule.text,), mark=mark)] * bool(rule.text) + self.changes(rule)

    def changes(self, rule: Rule) -> list[Item]:
        """The sentence of each variant that has changed the rule and not worded the change."""
        text, (kind, name) = getattr(rule, "text", ""), key_of(rule)
        changers = {
            change.span.source
            for change in self._assembly.changes
            if (change.kind, change.name) == (kind, plain(name))
            and (change.part or change.verb != "added")
        }
        if isinstance(rule, Definition):
            # Each form of a wrapped definition is a rule of its own, with one author.
            changers &= {rule.span.source, rule.value.span.source}
        return [
            Item((variant.text,), mark=f"changed by {variant.title}")
            for variant in self._assembly.variants
            if variant.source in changers and variant.text
            if not (text and text in variant.source.text)
        ]

    def on(self, rule: Rule, row: str | None = None) -> str:
        """The mark for a rule, or for one row of a table."""
        verbs: dict[str, str] = {}
        for change in self._assembly.changes:
            if (change.kind, change.name) == key_of(rule) and row in (None, change.part):
                new = change.verb == "added" and change.part == (row or "")
                verbs.setdefault(self._titles[change.variant], "added" if new else "changed")
        return "; ".join(
            f"{verb} by {listed(titles)}"
            for verb in ("added", "changed")
            if (titles := [title for title, done in verbs.items() if done == verb])
        )

    def on_any(self, rules: Sequence[Rule]) -> str:
        """One mark for several rules that the book tells together."""
        return "; ".join(dict.fromkeys(filter(None, map(self.on, rules))))

    def summary(self) -> list[Section]:
        """Each variant with all that it did, since a removed rule has no place to be marked."""
        sections = []
        for variant in self._assembly.variants:
            done: dict[str, dict[str, None]] = {}
            for change in self._assembly.changes:
                if change.variant == variant.name and change.kind in _RULE_NOUNS:
                    verb, subject = _summarised(change)
                    if subject not in done.get("Adds", ()):
                        done.setdefault(verb, {})[subject] = None
            points = (Item((f"{verb} {listed([*what])}.",)) for verb, what in done.items())
            blocks = (Paragraph(variant.text), Points(tuple(points)))
            sections.append(Section(variant.title, blocks))
        return sections


def _summarised(change: Amendment) -> tuple[str, str]:
    rule = _RULE_NOUNS[change.kind].format(words(change.name))
    if change.verb == "removed" and change.part:
        return "Removes", f"“{words(change.part)}”" + f" from {rule}" * (change.kind != "table")
    whole = not change.part and change.kind not in ("lane", "place")
    return {"added": "Adds", "removed": "Removes"}.get(change.verb * whole, "Changes"), rule
