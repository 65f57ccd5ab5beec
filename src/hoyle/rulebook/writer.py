"""Builds the rule book's document, in the order in which a player needs it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from attrs import evolve

from hoyle.game import Rules
from hoyle.game.names import listed
from hoyle.game.rules import Players
from hoyle.rulebook import texts
from hoyle.rulebook.appendix import sources
from hoyle.rulebook.cards import card_texts
from hoyle.rulebook.components import Components
from hoyle.rulebook.document import Block, Item, Paragraph, Points, Section, Table
from hoyle.rulebook.instructions import EXACT_RULES, GAP, Instructions, Scripted, has_gap
from hoyle.rulebook.laws import law_items
from hoyle.rulebook.phrases import NoPlainWords, Phrases, capitalised, words
from hoyle.rulebook.reach import Helper, Reach
from hoyle.rulebook.sentences import Sentences
from hoyle.syntax import rules as kinds
from hoyle.syntax import steps
from hoyle.syntax.walk import mentions, walk
from hoyle.wording import verb

_Titled = kinds.Action | kinds.Trigger | kinds.Reaction | kinds.Effect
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
        self._rules, self._program, self._say = rules, rules.program(players), rules.language
        ruleset = rules.assembly.ruleset
        self._all = ruleset.rules
        self._phrases, self._sentences = Phrases(rules), Sentences(rules, repeat)
        self._reach = Reach(ruleset)
        self._steps = Instructions(ruleset, self._phrases, self._sentences)
        self._components = Components(rules, players, self._sentences)
        self._flow = next(rule for rule in self._all if isinstance(rule, kinds.Flow))
        self._worded_cards = {
            r.name.text for r in self._all if isinstance(r, kinds.Card) and r.text
        }

    def book(self) -> Section:
        say, sentences, assembly = self._say, self._sentences, self._rules.assembly
        special = [
            rule
            for rule in self._all
            if isinstance(rule, kinds.Definition) and rule.name.text in ("score", "team")
        ]
        aside = (kinds.Definition, kinds.Procedure, kinds.Example, kinds.Invariant)
        roots = [*(rule for rule in self._all if not isinstance(rule, aside)), *special]
        in_play = [*roots, *self._reach.of(roots)]
        titles = sentences.listed([*map(sentences.title, assembly.variants)])
        opening = Paragraph(say(texts.WITH, variants=titles) * bool(assembly.variants))
        # A sentence goes to the first section that asks for it, so these are made in their order.
        goal = Section(say(texts.GOAL), tuple(self._goal(special)), "goal")
        parts, prelude = tuple(self._components.sections()), self._prelude()
        play = tuple(self._play())
        records = self._components.records(self._kept(in_play))
        used = set(map(id, in_play))
        idle = (r.span for r in self._all if isinstance(r, Helper) and id(r) not in used)
        exact = Section("Step by step", tuple(self._step_by_step()))
        return Section(
            self._rules.title,
            (
                opening,
                goal,
                Section(say(texts.SET_UP), (*parts, records, prelude), "set-up"),
                *play,
                Section(say(texts.VARIANTS), (Points(tuple(self._variants())),), "variants"),
                self._components.settings(),
                Section(say(texts.APPENDIX), (*sources(assembly, idle), exact), "exact"),
            ),
        )

    def _goal(self, special: Sequence[kinds.Definition]) -> Iterator[Block]:
        sentences = self._sentences
        yield Paragraph(self._rules.about()["text"])
        endings = [rule for rule in self._all if isinstance(rule, kinds.Ending)]
        items = [*map(self._ending, endings)]
        decides = not endings or any(rule.outcome == "end" for rule in endings)
        scores = [r for r in special if r.name.text == "score" and (r.text or decides)]
        for rule in scores:
            told = sentences.of(rule) or sentences.purpose(rule.span) or self._score(rule)
            sentences.once(told)
            said = f"{told} {self._say(texts.HIGHEST_WINS) * decides}".strip()
            items += [Item((said,), mark=sentences.mark(rule)), *[GAP] * (not told)]
        notes = sentences.notes([*endings, *scores], [*endings, *scores])
        yield Points((*(item for item in items if item.phrase[0]), *notes.items))

    def _score(self, rule: kinds.Definition) -> str:
        try:
            scope = {name.text: "you" for name in rule.parameters}
            return f"Your score is {self._phrases.noun(rule.value, scope)}."
        except NoPlainWords:
            return ""

    def _ending(self, rule: kinds.Ending) -> Item:
        sentences = self._sentences
        mark, opening = sentences.mark(rule), _OUTCOMES[rule.outcome][bool(rule.each)]
        if said := sentences.of(rule):
            return Item((said,), mark=mark)
        lead = sentences.purpose(rule.span)
        sentences.once(lead)
        scope = {rule.each.text: "that player"} if rule.each else {}
        try:
            said = f"{lead} {opening} if {self._phrases.test(rule.condition, scope)}.".strip()
        except NoPlainWords:
            told = (f"{opening} by “{words(rule.name.text)}”: see ", EXACT_RULES, ".")
            return Item((lead,) if lead else told, mark=mark)
        return Item((said,), mark=mark)

    def _prelude(self) -> Section:
        """The sentences of what the flow does before its first turn, unless its steps are told."""
        first = takewhile(lambda step: not _has_turns([step]), self._flow.body)
        notes = self._sentences.notes([*first] if self._sentences.of(self._flow) else [])
        return Section(self._say(texts.PRELUDE), (notes,))

    def _play(self) -> Iterator[Section]:
        say, flow, sentences = self._say, self._flow, self._sentences
        yield Section(say(texts.ORDER), self._body(flow), "flow", sentences.mark(flow))
        procedures = (r for r in self._reach.of([flow]) if isinstance(r, kinds.Procedure))
        turns = [node for node in walk((flow, *procedures)) if isinstance(node, steps.TakeTurns)]
        within: Sequence[object] = turns or [flow]
        choices = walk((*within, *self._reach.of(within)))
        offered = mentions(tuple(c for c in choices if isinstance(c, steps.ChooseAction)))
        actions = [rule for rule in self._all if isinstance(rule, kinds.Action)]
        own = (self._section(rule) for rule in actions if rule.name.text in offered)
        yield Section(say(texts.TURN), tuple(own), "turn")
        others = (self._section(rule) for rule in actions if rule.name.text not in offered)
        yield Section(say(texts.OTHER_MOVES), tuple(others), "moves")
        laws = tuple(law_items(self._rules.assembly.ruleset, self._phrases, sentences))
        notes = sentences.notes([rule for rule in self._all if isinstance(rule, kinds.Law)])
        yield Section(say(texts.LAWS), (Points((*laws, *notes.items)),), "laws")
        triggers = (r for r in self._all if isinstance(r, kinds.Trigger) and not r.cards)
        yield Section(say(texts.TRIGGERS), tuple(map(self._section, triggers)), "triggers")
        yield Section(say(texts.CARD_TEXTS), tuple(self._cards()), "card-texts")

    def _cards(self) -> Iterator[Block]:
        """The cards' texts, and then the rules in their blocks that those texts do not cover."""
        sentences = self._sentences
        yield Points(tuple(card_texts(self._program, self._all, sentences)))
        yield from (Paragraph(sentences.of(r)) for r in self._all if isinstance(r, kinds.Nesting))
        parts = [
            rule
            for rule in self._all
            if isinstance(rule, kinds.Trigger | kinds.Reaction | kinds.Effect | kinds.Lasting)
            and (isinstance(rule, kinds.Effect) or rule.cards)
        ]
        yield sentences.notes([rule for rule in parts if self._is_covered(rule)])
        for rule in (rule for rule in parts if not self._is_covered(rule)):
            if isinstance(rule, kinds.Lasting):
                changed = listed([f"“{words(change.name.text)}”" for change in rule.changes])
                told = (f"While it lies there, it changes {changed}: see ", EXACT_RULES, ".")
                item = Item((sentences.of(rule),) if rule.text else told)
                yield Section(sentences.heading(rule.cards[0].text), (Points((item,)),))
            else:
                yield self._section(rule)

    def _is_covered(self, rule: _Titled | kinds.Lasting) -> bool:
        """Whether it has no sentence but the text of its cards. A reaction is told as a move."""
        if isinstance(rule, kinds.Reaction):
            return False
        cards = (rule.name,) if isinstance(rule, kinds.Effect) else getattr(rule, "cards", ())
        return not rule.text and any(card.text in self._worded_cards for card in cards)

    def _section(self, rule: _Titled) -> Section:
        name, sentences = rule.name.text, self._sentences
        is_move = isinstance(rule, kinds.Action | kinds.Reaction)
        heading = capitalised(self._say(verb(name).text)) if is_move else sentences.heading(name)
        anchor = f"{type(rule).__name__.lower()}-{name}"
        return Section(heading, self._body(rule), anchor, sentences.mark(rule))

    def _body(self, rule: Scripted) -> tuple[Block, ...]:
        """The rule's sentence. Only a rule that has none is told by its steps, in English."""
        sentences = self._sentences
        secret = Paragraph(self._say(texts.SECRET) * getattr(rule, "secret", False))
        if said := sentences.of(rule):
            if cards := [sentences.name(card.text) for card in getattr(rule, "cards", ())]:
                said = f"{capitalised(sentences.listed(cards))}: {said}"
            return Paragraph(said), secret, sentences.notes([rule], [rule])
        cause, scope = self._steps.cause_and_scope(rule)
        mentioned = set(self._phrases.mentioned)
        items = self._steps.items(rule.body, scope, rule.span)
        lead = sentences.purpose(rule.span)
        if has_gap(items) and lead and not isinstance(rule, kinds.Flow):
            items, self._phrases.mentioned = (), mentioned
        elif has_gap(items):
            lead = lead or self._steps.announcements(rule.body, scope)
        for text in (lead, *_texts(items)):
            sentences.once(text)
        return (
            Paragraph(lead or "Nothing changes." * (not items)),
            Paragraph(cause * bool(items)),
            secret,
            Points(items, numbered=True),
            sentences.notes([rule], [rule]),
            Points(self._conditions(rule), aside=True),
        )

    def _conditions(self, rule: Scripted) -> tuple[Item, ...]:
        if not isinstance(rule, kinds.Action):
            return ()
        conditions = tuple(dict.fromkeys(self._steps.conditions(rule, self._reach.of([rule]))))
        return (Item(("What can forbid it:",), conditions),) * bool(conditions)

    def _step_by_step(self) -> Iterator[Section]:
        """The steps and the conditions of the rules that the book has told by their sentences."""
        for rule in self._all:
            if isinstance(rule, Scripted) and self._sentences.of(rule):
                cause, scope = self._steps.cause_and_scope(rule)
                items = self._steps.items(rule.body, scope, rule.span)
                if has_gap(items):
                    items = ()
                name = "flow" if isinstance(rule, kinds.Flow) else rule.name.text
                blocks = Paragraph(cause * bool(items)), Points(items, numbered=True)
                asides = Points(self._conditions(rule), aside=True)
                yield Section(capitalised(words(name)), (*blocks, asides), f"steps-{name}")

    def _kept(self, in_play: Sequence[object]) -> set[str]:
        """The variables that play changes, if they have a sentence or the book has named them."""
        every = [*walk(tuple(in_play))]
        targets = [node.target for node in every if isinstance(node, steps.Assign)]
        targets += [node.dice for node in every if isinstance(node, steps.RollDice)]
        told = {r.name.text for r in self._all if isinstance(r, kinds.Variable) and r.text}
        return self._phrases.mentioned | (told & mentions(tuple(targets)))

    def _variants(self) -> Iterator[Item]:
        for variant in self._rules.assembly.variants:
            if said := self._sentences.once(self._sentences.summary(variant)):
                yield Item((said,), label=self._sentences.title(variant))


def _has_turns(block: Sequence[steps.Step]) -> bool:
    """Whether the steps take turns, or loop with no count, as a game of rounds does."""
    loops = (
        node for node in walk(tuple(block)) if isinstance(node, steps.TakeTurns | steps.Repeat)
    )
    return any(not getattr(loop, "times", None) for loop in loops)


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
