"""Builds the rule book's document, in the order in which a player needs it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from hoyle.game import Rules
from hoyle.game.names import listed
from hoyle.game.rules import Players
from hoyle.rulebook.components import Components, title
from hoyle.rulebook.document import Block, Code, Item, Paragraph, Points, Section, Table
from hoyle.rulebook.instructions import EXACT_RULES, GAP, Instructions, has_gap
from hoyle.rulebook.laws import law_items
from hoyle.rulebook.phrases import NoPlainWords, Phrases, Scope, words
from hoyle.rulebook.provenance import Provenance
from hoyle.rulebook.reach import Helper, Reach
from hoyle.source import Source, Span
from hoyle.syntax import rules as kinds
from hoyle.syntax.expressions import Name
from hoyle.syntax.walk import walk, wording
from hoyle.variants import Assembly

_Titled = kinds.Action | kinds.Trigger | kinds.Reaction | kinds.Effect
_Scripted = _Titled | kinds.Flow
_OUTCOMES = {
    "win": ("You win", "A player wins"),
    "lose": ("You are out", "A player is out"),
    "draw": ("The game is drawn",) * 2,
    "end": ("The game ends, and the highest score wins,",) * 2,
}


def write(rules: Rules, players: Players, repeat: bool = False) -> Section:
    """The whole book. Its board and cards are for `players`, or else for the most who can play.

    A helper's sentence stands where it is first needed, or with `repeat`, wherever it is.
    """
    book = _Writer(rules, rules.players[-1] if players is None else players, repeat).book()
    return evolve(book, blocks=tuple(_without_empty(book.blocks)))


class _Writer:
    def __init__(self, rules: Rules, players: Players, repeat: bool) -> None:
        self._assembly, self._repeat = rules.assembly, repeat
        self._ruleset = ruleset = rules.assembly.ruleset
        self._all = ruleset.rules
        self._phrases, self._provenance = Phrases(rules), Provenance(rules.assembly)
        self._reach = Reach(ruleset)
        self._steps = Instructions(ruleset, self._phrases, self._provenance)
        self._told: set[str] = set()
        self._components = Components(rules, players, self._phrases, self._provenance, self._notes)

    def book(self) -> Section:
        special = [
            rule
            for rule in self._all
            if isinstance(rule, kinds.Definition) and rule.name.text in ("score", "team")
        ]
        aside = (kinds.Definition, kinds.Procedure, kinds.Example, kinds.Invariant)
        roots = [*(rule for rule in self._all if not isinstance(rule, aside)), *special]
        in_play = [*roots, *self._reach.of(roots)]
        parts = tuple(self._components.sections())
        flow = next(rule for rule in self._all if isinstance(rule, kinds.Flow))
        order = Section("The order of play", self._body(flow), "flow", self._provenance.on(flow))
        moves, triggers = self._each(kinds.Action), self._each(kinds.Trigger)
        reactions, effects = self._each(kinds.Reaction), tuple(self._unworded_cards())
        endings = (*self._endings(), *self._scoring(special))
        laws = tuple(law_items(self._ruleset, self._phrases, self._provenance))
        used = set(map(id, in_play))
        idle = (r.span for r in self._all if isinstance(r, Helper) and id(r) not in used)
        return Section(
            self._ruleset.title,
            (
                Paragraph(self._ruleset.text),
                Section("House rules in force", tuple(self._provenance.summary()), "variants"),
                *parts,
                order,
                Section("Moves", moves, "moves"),
                Section("What no move may do", (Points(laws),), "laws"),
                Section("Reactions", reactions, "reactions"),
                Section("What other cards do", effects, "effects"),
                Section("What happens when", triggers, "triggers"),
                Section("How the game ends", endings, "endings"),
                self._components.records(walk(tuple(in_play))),
                _appendix(self._assembly, idle),
            ),
        )

    def _each(self, kind: type[_Titled]) -> tuple[Block, ...]:
        found = (r for r in self._all if isinstance(r, _Titled))
        return tuple(self._section(r, self._body(r)) for r in found if isinstance(r, kind))

    def _unworded_cards(self) -> Iterator[Section]:
        """The effects and lasting changes of the blocks that have no text to tell of them."""
        worded = {r.name.text for r in self._all if isinstance(r, kinds.Card) and r.text}
        for rule in self._all:
            if isinstance(rule, kinds.Effect) and rule.name.text not in worded:
                yield self._section(rule, self._body(rule))
            elif isinstance(rule, kinds.Lasting) and rule.cards[0].text not in worded:
                changed = listed([f"“{words(change.name.text)}”" for change in rule.changes])
                told = (f"While it lies there, it changes {changed}: see ", EXACT_RULES, ".")
                yield self._section(rule, (Points((Item(told),)),))

    def _section(
        self, rule: _Titled | kinds.Lasting | kinds.Ending, blocks: tuple[Block, ...]
    ) -> Section:
        anchor = f"{type(rule).__name__.lower()}-{rule.name.text}"
        return Section(title(rule.name.text), blocks, anchor, self._provenance.on(rule))

    def _body(self, rule: _Scripted) -> tuple[Block, ...]:
        """The rule's sentence, and then its steps unless the sentence is the plainer of the two."""
        cause, scope = self._cause_and_scope(rule)
        lead = rule.text or self._provenance.purpose(rule.span)
        mentioned = set(self._phrases.mentioned)
        items = self._steps.items(rule.body, scope, rule.span)
        asides = []
        if (lead and has_gap(items)) or (rule.text and not self._worth_listing(items)):
            items, self._phrases.mentioned = (), mentioned
        elif has_gap(items):
            lead = self._steps.announcements(rule.body, scope)
        changes = [] if items else self._provenance.changes(rule)
        notes = self._notes([rule], [lead, *_texts(items)], [*changes, *self._settings_used(rule)])
        if rule.text:
            opening, asides = [f"{cause} {lead}".lstrip()], [Item(("Step by step:",), items)]
            items = ()
        else:
            opening = [lead, cause] if items else [lead or "Nothing changes."]
        if isinstance(rule, kinds.Action):
            helpers = (r for r in self._reach.of([rule]) if isinstance(r, kinds.Procedure))
            conditions = tuple(dict.fromkeys(self._steps.conditions(rule, helpers)))
            asides.append(Item(("What can forbid it:",), conditions))
            opening.append("The others do not see what you choose." * rule.secret)
        return (
            *map(Paragraph, opening),
            Points(items, numbered=True),
            notes,
            Points(tuple(aside for aside in asides if aside.items), aside=True),
        )

    def _worth_listing(self, items: Sequence[Item]) -> bool:
        """Whether steps add to a rule's sentence: one repeats it, and nested ones confuse."""
        borrowed = any(map(self._provenance.is_purpose, _texts(items)))
        return len(items) > 1 and not borrowed and not any(item.items for item in items)

    def _notes(
        self, rules: Sequence[object], said: Iterable[str] = (), more: Iterable[Item] = ()
    ) -> Points:
        """The sentences of all that some rules depend on, apart from what is `said` already."""
        given, notes = [*said], list[Item]()
        # What a variant has wrapped comes before the variant's own words.
        for helper in sorted(self._reach.of(rules), key=self._provenance.rank):
            term = isinstance(helper, kinds.Definition)
            if self._repeat or not term or helper.name.text not in self._told:
                self._told.update([helper.name.text] * term)
                notes += self._provenance.sentences(helper)
        fresh = {note.phrase: note for note in (*notes, *more)}.values()
        return Points(tuple(n for n in fresh if not any(str(n.phrase[0]) in s for s in given)))

    def _settings_used(self, rule: kinds.Rule) -> Iterator[Item]:
        """The settings that a rule names, since its sentence may give only their usual values."""
        procedures = (r for r in self._reach.of([rule]) if isinstance(r, kinds.Procedure))
        names = {node.text for node in walk((rule, *procedures)) if isinstance(node, Name)}
        for name, value, text, mark in self._components.settings():
            if name in names:
                yield Item((f"{text.rstrip('.') or title(name)}: {value}.",), mark=mark)

    def _cause_and_scope(self, rule: _Scripted) -> tuple[str, Scope]:
        """When a trigger runs, and the names that any rule begins with."""
        scope: Scope = {}
        if isinstance(rule, kinds.Effect):
            return "", {"it": "this card"}
        its_cards = listed([words(name.text) for name in getattr(rule, "cards", ())], "or")
        if isinstance(rule, kinds.Reaction):
            scope = {"it": "that card", **{p.text: f"the {words(p.text)}" for p in rule.parameters}}
            held = next(node.text for node in walk(rule.zone) if isinstance(node, Name))
            answered, where = words(rule.procedure.text), self._phrases.called(held).text
            return f"Before “{answered}”, with {its_cards} in your {where}, you may react:", scope
        if not isinstance(rule, kinds.Trigger):
            return "", self._steps.chosen(getattr(rule, "parameters", ()), scope)
        for node in walk(rule.cause):
            if isinstance(node, kinds.Pattern) and node.name:
                scope = self._phrases.given(scope, node.name, node.things)
        if rule.cards:
            scope = {**scope, "it": "that card"}

        def one_of(pattern: kinds.Pattern) -> str:
            if rule.cards and wording(pattern.things) == "it":
                return its_cards
            noun = self._phrases.noun_phrase(pattern.things, {})
            return f"one of {noun.text}" if noun.singular else noun.text

        try:
            match rule.cause:
                case kinds.Enters(cards, zone, indexes):
                    owners = ("that player", *[""] * len(indexes))
                    scope = {**scope, **{i.text: o for i, o in zip(indexes, owners, strict=False)}}
                    where = self._phrases.called(zone.text).text
                    whose = "a player's" if indexes else "the"
                    return f"When {one_of(cards)} comes to {whose} {where}:", scope
                case kinds.Lands(pieces, places):
                    return f"When {one_of(pieces)} lands on {one_of(places)}:", scope
                case kinds.TurnEdge(starts):
                    return f"At the {'start' if starts else 'end'} of each turn:", scope
        except NoPlainWords:
            return "", scope

    def _endings(self) -> Iterator[Section]:
        for rule in self._all:
            if isinstance(rule, kinds.Ending):
                lead = rule.text or self._provenance.purpose(rule.span)
                opening = _OUTCOMES[rule.outcome][bool(rule.each)]
                scope = {rule.each.text: "that player"} if rule.each else {}
                items: tuple[Item, ...] = ()
                if not rule.text:
                    try:
                        test = self._phrases.test(rule.condition, scope)
                        lead = f"{lead} {opening} if {test}.".strip()
                    except NoPlainWords:
                        told = (f"{opening} by “{words(rule.name.text)}”: see ", EXACT_RULES, ".")
                        items = () if lead else (Item(told),)
                more = (*self._provenance.changes(rule), *self._settings_used(rule))
                notes = self._notes([rule], [lead], more)
                yield self._section(rule, (Paragraph(lead), Points(items), notes))

    def _scoring(self, special: list[kinds.Definition]) -> Iterator[Section]:
        """A section on the score, if it decides the game or has a sentence."""
        endings = [rule.outcome for rule in self._all if isinstance(rule, kinds.Ending)]
        decides = "end" in endings or not endings
        for rule in special:
            if rule.name.text == "score" and (rule.text or decides):
                told = rule.text or self._provenance.purpose(rule.span)
                lead = f"{told} {'The highest score wins.' * decides}".strip()
                notes = self._notes([rule], [lead], self._provenance.changes(rule))
                gap = Points(() if told else (GAP,))
                yield Section(
                    "Score", (Paragraph(lead), gap, notes), mark=self._provenance.on(rule)
                )


def _texts(items: Iterable[Item]) -> Iterator[str]:
    for item in items:
        yield from (part for part in item.phrase if isinstance(part, str))
        yield from _texts(item.items)


def _without_empty(blocks: Iterable[Block]) -> Iterator[Block]:
    """Leaves out whatever has nothing in it."""
    for block in blocks:
        match block:
            case Paragraph("") | Points(()) | Table(rows=()):
                pass
            case Section():
                if inner := tuple(_without_empty(block.blocks)):
                    yield evolve(block, blocks=inner)
            case _:
                yield block


_RULE = re.compile(r"^[^\s#].*(?:\n+[^\S\n]+\S.*)*", re.MULTILINE)
_TEST = re.compile(r"(replace )?(example|always) ")
_OPENING = "To settle a doubt, here is every rule as it is written for Hoyle."
_VARIANTS = " Each house rule changes what stands before it."


def _appendix(assembly: Assembly, idle: Iterable[Span]) -> Section:
    """The rules' source text, without the examples, the invariants and the unused `idle` rules."""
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
