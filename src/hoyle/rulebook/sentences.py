"""The authors' sentences and names in the book's language, and the marks of the variants."""

from collections.abc import Iterable, Sequence

from hoyle.check.texts import rule_key
from hoyle.core.things import Cell
from hoyle.game import Rules
from hoyle.game.names import written
from hoyle.rulebook import texts
from hoyle.rulebook.document import Item, Points
from hoyle.rulebook.phrases import capitalised
from hoyle.rulebook.reach import Helper, Reach
from hoyle.rulebook.stale import stale, unworded
from hoyle.source import Span
from hoyle.syntax.expressions import plain
from hoyle.syntax.rules import Rule
from hoyle.variants.draft import key_of
from hoyle.variants.ordering import Overlay
from hoyle.wording import Text, description, noun, summary, title
from hoyle.wording.catalogue import QUOTE

_ADDED_TO_FLOW = ("flow", "extended", "")
"""The change that an `offer` makes, and so does an `at start` or `at end` in the flow."""


class Sentences:
    """Gives each sentence that is still true. A note is given only once, unless with `repeat`."""

    def __init__(self, rules: Rules, repeat: bool) -> None:
        self.language = rules.language
        self._assembly, self._settings, self._repeat = rules.assembly, rules.settings, repeat
        self._given = rules.given_settings
        self._variants = {variant.name: variant for variant in rules.assembly.variants}
        self._authors = {variant.source: variant for variant in rules.assembly.variants}
        self._stale, self._unworded = stale(rules.assembly), [*unworded(rules.assembly)]
        self._reach = Reach(rules.assembly.ruleset)
        self._said: set[str] = set()

    def of(self, rule: Rule) -> str:
        """A rule's own sentence, unless a variant has made it stale."""
        if key_of(rule) in self._stale:
            return ""
        return self.language(description(rule_key(rule), getattr(rule, "text", ""), self._settings))

    def name(self, name: str) -> str:
        return self.language(noun(plain(name)).text)

    def heading(self, name: str) -> str:
        return capitalised(self.name(name))

    def value(self, value: Cell) -> str:
        if isinstance(value, str):
            return self.name(value)
        word = written(value)
        return self.language(Text(f"hoyle.name.{word}", (word,)))

    def listed(self, items: Sequence[str], most: int | None = None) -> str:
        return self.language.listed(items, most=most).words("")

    def title(self, variant: Overlay) -> str:
        return self.language(title(variant.name, variant.title))

    def summary(self, variant: Overlay) -> str:
        """A variant's sentence, unless a setting that it may speak of has been set again."""
        own: set[str] = set()
        for change in self._assembly.changes:
            if change.kind == "setting" and change.variant == variant.name:
                own.add(change.name)
            elif change.kind == "setting" and change.name in own:
                return ""
        if own & set(self._given) - set(QUOTE.findall(variant.text)):
            return ""
        return self.language(summary(variant.name, variant.text, self._settings))

    def purpose(self, span: Span) -> str:
        """The sentence of the variant that wrote a rule, for a rule that has none of its own."""
        return self.summary(self._authors[span.source]) if span.source in self._authors else ""

    def once(self, sentence: str) -> str:
        """The sentence, or "" if the book has it already."""
        if sentence in self._said and not self._repeat:
            return ""
        self._said.add(sentence)
        return sentence

    def notes(self, users: Sequence[object], changed: Iterable[Rule] = ()) -> Points:
        """The sentences of all that some rules use, and of the variants that have `changed` any."""
        notes = [note for rule in changed for note in self._changes(rule)]
        for helper in self._reach.of(users):
            notes += [Item((self.of(helper),), mark=self.mark(helper)), *self._changes(helper)]
        fresh = {str(note.phrase[0]): note for note in notes}
        return Points(tuple(note for said, note in fresh.items() if self.once(said)))

    def _changes(self, rule: Rule) -> list[Item]:
        """The sentence of each variant that has made the rule's own untrue or incomplete."""
        if isinstance(rule, Helper) and not rule.text:
            return []  # The sentences of the rules that use it, or of the cards, speak for it.
        own = (c for c in self._unworded if (c.kind, c.name) == key_of(rule))
        # An action that is offered in the flow has a section of its own.
        variants = {c.variant: None for c in own if (c.kind, c.verb, c.part) != _ADDED_TO_FLOW}
        return [
            Item((self.summary(self._variants[name]),), mark=self._marked(texts.CHANGED, [name]))
            for name in variants
        ]

    def by(self, span: Span, within: Span) -> str:
        """The mark for a step that a variant has put into somebody else's rule."""
        author = self._authors.get(span.source) if span.source != within.source else None
        return self._marked(texts.ADDED, [author.name]) if author else ""

    def mark(self, *rules: Rule, row: str | None = None) -> str:
        """Which variants have added or changed some rules, or one row of a table."""
        keys = set(map(key_of, rules))
        done: dict[str, Text] = {}
        for change in self._assembly.changes:
            if (change.kind, change.name) in keys and row in (None, change.part):
                new = change.verb == "added" and change.part == (row or "")
                done.setdefault(change.variant, texts.ADDED if new else texts.CHANGED)
        for name in self._variants:
            if any((name, key) in self._assembly.worded for key in keys) and row is None:
                done.setdefault(name, texts.CHANGED)
        return "; ".join(
            self._marked(text, names)
            for text in (texts.ADDED, texts.CHANGED)
            if (names := [name for name in done if done[name] is text])
        )

    def _marked(self, text: Text, variants: Sequence[str]) -> str:
        titles = [self.title(self._variants[name]) for name in variants]
        return self.language(text, variants=self.listed(titles))
