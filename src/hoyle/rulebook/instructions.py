"""Steps in plain words, as the points of a list."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from hoyle.game.names import listed
from hoyle.rulebook.document import Item, Phrase, Term
from hoyle.rulebook.phrases import NoPlainWords, Phrases, Scope, capitalised, words
from hoyle.rulebook.sentences import Sentences
from hoyle.source import Span
from hoyle.syntax import rules, steps
from hoyle.syntax.expressions import Binary, Call, Expression, Name, Unary
from hoyle.syntax.walk import walk, wording

Scripted = rules.Action | rules.Trigger | rules.Reaction | rules.Effect | rules.Flow
EXACT_RULES = Term("the exact rules", "exact")
GAP = Item(("See ", EXACT_RULES, " for what happens here."))
"""Stands for a step that has no plain words."""

_FACING = {None: "", True: ", face down", False: ", face up"}


def has_gap(items: Iterable[Item]) -> bool:
    return any(EXACT_RULES in item.phrase or has_gap(item.items) for item in items)


class Instructions:
    """Puts one ruleset's steps in words, as instructions to a player."""

    def __init__(self, ruleset: rules.Ruleset, phrases: Phrases, sentences: Sentences) -> None:
        self._procedures = {r.name.text: r for r in ruleset.rules if isinstance(r, rules.Procedure)}
        self._has_effects = any(isinstance(rule, rules.Effect) for rule in ruleset.rules)
        self._phrases = phrases
        self._sentences = sentences

    def chosen(self, parameters: Iterable[steps.Parameter], scope: Scope) -> Scope:
        for parameter in parameters:
            scope = self._phrases.given(scope, parameter.name, parameter.source)
        return scope

    def cause_and_scope(self, rule: Scripted) -> tuple[str, Scope]:
        """When a trigger runs, and the names that any rule begins with."""
        scope: Scope = {}
        if isinstance(rule, rules.Effect):
            return "", {"it": "this card"}
        its_cards = listed([words(name.text) for name in getattr(rule, "cards", ())], "or")
        if isinstance(rule, rules.Reaction):
            scope = {"it": "that card", **{p.text: f"the {words(p.text)}" for p in rule.parameters}}
            held = next(node.text for node in walk(rule.zone) if isinstance(node, Name))
            answered, where = words(rule.procedure.text), self._phrases.called(held).text
            return f"Before “{answered}”, with {its_cards} in your {where}, you may react:", scope
        if not isinstance(rule, rules.Trigger):
            return "", self.chosen(getattr(rule, "parameters", ()), scope)
        for node in walk(rule.cause):
            if isinstance(node, rules.Pattern) and node.name:
                scope = self._phrases.given(scope, node.name, node.things)
        if rule.cards:
            scope = {**scope, "it": "that card"}

        def one_of(pattern: rules.Pattern) -> str:
            if rule.cards and wording(pattern.things) == "it":
                return its_cards
            noun = self._phrases.noun_phrase(pattern.things, {})
            return f"one of {noun.text}" if noun.singular else noun.text

        try:
            match rule.cause:
                case rules.Enters(cards, zone, indexes):
                    owners = ("that player", *[""] * len(indexes))
                    scope = {**scope, **{i.text: o for i, o in zip(indexes, owners, strict=False)}}
                    where = self._phrases.called(zone.text).text
                    whose = "a player's" if indexes else "the"
                    return f"When {one_of(cards)} comes to {whose} {where}:", scope
                case rules.Lands(pieces, places):
                    return f"When {one_of(pieces)} lands on {one_of(places)}:", scope
                case rules.Resigns(name):
                    return "When a player resigns:", {**scope, name.text: "that player"}
                case rules.TurnEdge(starts):
                    return f"At the {'start' if starts else 'end'} of each turn:", scope
        except NoPlainWords:
            return "", scope

    def conditions(self, rule: rules.Action, helpers: Iterable[object]) -> Iterator[Item]:
        """What can forbid a move: the author's message, or else the condition in words."""
        scope = self.chosen(rule.parameters, {})
        for node in walk((rule, *helpers)):
            match node:
                case rules.Procedure(parameters=names):
                    scope = dict.fromkeys((name.text for name in names), "")
                case rules.Definition(parameters=names, refusal=refusal) if refusal:
                    said = self._phrases.message(refusal, {name.text: "" for name in names})
                    yield Item((f"“{said}”",), mark=self._sentences.by(node.span, rule.span))
                case steps.Require() | steps.ChooseValue() | steps.ChooseCards() if node.refusal:
                    said = self._phrases.message(node.refusal, scope)
                    yield Item((f"“{said}”",), mark=self._sentences.by(node.span, rule.span))
                case steps.Require(name, condition):
                    try:
                        need = f"It needs that {self._phrases.test(condition, scope)}."
                    except NoPlainWords:
                        need = f"The condition “{words(name.text)}”."
                    yield Item((need,), mark=self._sentences.by(node.span, rule.span))
            scope = self._after(node, scope)

    def announcements(self, block: steps.Block, scope: Scope) -> str:
        """The unconditional `say` messages, which describe a rule that has no sentence."""
        said = []
        for step in steps.unnamed(block):
            if isinstance(step, steps.Say):
                said.append(self._phrases.message(step.message, scope))
            scope = self._after(step, scope)
        return " ".join(said)

    def items(self, block: steps.Block, scope: Scope, within: Span) -> tuple[Item, ...]:
        """A point for each step. One that a variant put `within` another file's rule is marked."""
        items: list[Item] = []
        for step in steps.unnamed(block):
            mark = self._sentences.by(step.span, within)
            try:
                told = list(self._told(step, scope))
            except NoPlainWords:
                told = [GAP]
            if mark and GAP in told and (purpose := self._sentences.purpose(step.span)):
                told = [Item((purpose, " See ", EXACT_RULES, " for this step."))]
            items += [evolve(item, mark=mark or item.mark) for item in told]
            scope = self._after(step, scope)
        return tuple(
            item
            for n, item in enumerate(items)
            if not (n and item == items[n - 1] and has_gap([item]))
        )

    def _after(self, step: object, scope: Scope) -> Scope:
        match step:
            case steps.ChooseValue(parameters=parameters):
                return self.chosen(parameters, scope)
            case steps.ChooseCards(name=name):
                return {**scope, name.text: "those cards"}
            case steps.Roll(name, source):
                is_seat = self._phrases.sort(source) == "player"
                return {**scope, name.text: f"the {words(name.text)}" if is_seat else "the roll"}
            case steps.Deal(name=Name(text)):
                return {**scope, text: "the card dealt"}
            case steps.Let(name, Binary("on", pieces)):
                return self._phrases.given(scope, name, pieces)
            case steps.Var(name):
                return {**scope, name.text: f"“{words(name.text)}”"}
            case steps.Let(name) | steps.ForEach(name):
                return {**scope, name.text: ""}
        return scope

    def _told(self, step: steps.Step, scope: Scope) -> Iterator[Item]:
        noun, test = self._phrases.noun, self._phrases.test

        def clause(opening: str, condition: Expression | None, inner: Scope = scope) -> str:
            return opening + test(condition, inner) if condition else ""

        def over(block: steps.Block, heading: str, inner: Scope = scope) -> Iterator[Item]:
            items = self.items(block, inner, step.span)
            if len(items) == 1 and not (items[0].items or items[0].mark or has_gap(items)):
                yield Item((f"{heading}: ", *items[0].phrase))
            elif items:
                yield Item((f"{heading}:",), items)

        match step:
            case steps.If(condition, then, otherwise):
                if told := list(over(then, clause("If ", condition))):
                    yield from (*told, *over(otherwise, "Otherwise"))
                else:
                    yield from over(otherwise, f"If {test(condition, scope, denied=True)}")
            case steps.ForEach(name, source, condition, body):
                inner = self._phrases.given(scope, name, source)
                each = f"For each {self._each(source, scope)}{clause(', if ', condition, inner)}"
                yield from over(body, each, inner)
            case steps.Repeat(times, until, body):
                often = ""
                if times:
                    count = self._phrases.noun_phrase(times, scope)
                    often = (
                        f" {count.text} times" if count.is_number else f" as often as {count.text}"
                    )
                yield from over(body, f"Repeat{often}{clause(' until ', until)}")
            case steps.TakeTurns(once, first, skipping, until, body):
                heading = "Take one turn each" if once else "Take turns"
                try:
                    order = f", starting with {noun(first, scope)}" if first else ""
                    order += clause(", until ", until) + clause(". Miss your turn if ", skipping)
                except NoPlainWords:
                    order = ""
                    yield GAP
                yield from over(body, f"{heading}{order}. On your turn")
            case steps.AtOnce(body):
                yield from over(body, "Everybody, at the same time")
            case steps.Do(name, arguments):
                procedure = self._procedures[name.text]
                if said := self._sentences.of(procedure):
                    yield Item((said,), mark=self._sentences.mark(procedure))
                else:
                    body = self._phrases.applied(procedure.body, procedure.parameters, arguments)
                    yield from self.items(body, scope, step.span)
            case steps.DoEffect() if not self._has_effects:
                pass
            case steps.ChooseAction(chooser, actions, fallbacks):
                last = (". If none of these is possible: ", *_moves(fallbacks)) if fallbacks else ()
                moves = _moves(actions) or ("one of the usual moves",)
                how = [f" for {noun(step.actor, scope)}"] if step.actor else []
                how += [f", with {noun(each.source, scope)}" for each in step.given]
                yield Item((f"{self._chooser(chooser, scope)} ", *moves, *how, *last, "."))
            case steps.Say() | steps.Require() | steps.Let() | steps.Original() | steps.Discloses():
                pass
            case _:
                yield Item((f"{capitalised(self._sentence(step, scope))}.",))

    def _sentence(self, step: steps.Step, scope: Scope) -> str:
        def noun(node: Expression) -> str:
            return self._phrases.noun(node, scope)

        match step:
            case steps.Assign("=", target, value) if self._phrases.is_flag(target):
                return self._marking(target, value, scope)
            case steps.Assign("+", target, value):
                return f"Add {noun(value)} to {noun(target)}"
            case steps.Assign("-", target, value):
                return f"Take {noun(value)} off {noun(target)}"
            case steps.Assign(_, Name(role) as target, Name("me")) if self._phrases.is_role(role):
                return f"You are now {noun(target)}"
            case steps.Assign(_, target, Call(Name("next"), (old,))) if _same(old, target):
                return f"Move {noun(target)} on to the next"
            case steps.Assign(_, target, value):
                return f"Set {noun(target)} to {noun(value)}"
            case steps.ChooseValue(chooser, (parameter,), None):
                subject = noun(chooser.seat) if chooser.seat else "you"
                pronouns = {k: "them" for k, v in scope.items() if v == subject == "that player"}
                one = self._each(parameter.source, {**scope, **pronouns}, "from")
                return f"{self._chooser(chooser, scope)} one {one}"
            case steps.ChooseCards(chooser, _, amount, different, kind, zone, total, column):
                if isinstance(amount, Name) and self._phrases.sort(amount) == "card":
                    amount, kind = None, amount
                many = [noun(amount) if amount else "", "different" * different]
                sort = " ".join(filter(None, [*many, words(kind.text) if kind else "", "cards"]))
                worth = f", whose {column.text} add up to {noun(total)}" if total and column else ""
                if amount and self._phrases.noun_phrase(amount, scope).determined:
                    raise NoPlainWords
                return f"{self._chooser(chooser, scope)} {sort} from {noun(zone)}{worth}"
            case steps.Var(name, start=start):
                return f"Keep track of “{words(name.text)}”" + (
                    f", from {noun(start)}" if start else ""
                )
            case steps.Roll(name, source):
                unseen = " in secret" * step.secret
                if self._phrases.sort(source) == "player":
                    return f"Pick the {words(name.text)} at random{unseen}"
                sort = "a number from" if self._phrases.sort(source) == "number" else "one of"
                return f"Roll{unseen} for {sort} {noun(source)}"
            case steps.RollDice(name, dice, kept):
                rolled = f"“{words(name.text)}”" if isinstance(dice, Name) else noun(dice)
                return f"Roll {rolled}" + (f", but keep {noun(kept)}" if kept else "")
            case steps.Move(every, what, target):
                way = f"to {noun(target)}{_FACING[step.face_down]}"
                return f"Move {'every ' * every}{noun(what)} {way}"
            case steps.Deal(amount, source, target):
                count = self._phrases.noun_phrase(amount, scope)
                if not count.is_number and not isinstance(amount, Name):
                    raise NoPlainWords
                cards = count.text + (" card" if count.text == "1" else " cards") * count.is_number
                way = "from the top of" if self._phrases.is_ordered(source) else "at random from"
                way = "from" if isinstance(source, Unary) else way
                ends = f"{way} {noun(source)} to {noun(target)}"
                return f"Deal {cards} {ends}{_FACING[step.face_down]}"
            case steps.Shuffle(zone, into):
                return f"Shuffle {noun(zone)}" + (f" into {noun(into)}" if into else "")
            case steps.Flip(what, face_down):
                return f"Turn {noun(what)} face {'down' if face_down else 'up'}"
            case steps.Show(what, audience):
                return f"Show {noun(what)} to {noun(audience) if audience else 'everybody'}"
            case steps.GoesNext(seat):
                return "Take another turn" if noun(seat) == "you" else f"{noun(seat)} plays next"
            case steps.AnotherTurn(seat):
                you = noun(seat) == "you"
                return "Take another turn" if you else f"{noun(seat)} takes an extra turn"
            case steps.Reverses():
                return "Reverse the direction of play"
            case steps.DropsOut(seat):
                return "You are out" if noun(seat) == "you" else f"{noun(seat)} is out"
            case steps.ComesBack(seat):
                return "You are back in" if noun(seat) == "you" else f"{noun(seat)} is back in"
            case steps.DoEffect(card):
                return f"Do what {noun(card)} says"
            case steps.Cancel():
                return "What you react to does not happen"
            case steps.Undo(kept) | steps.StartAgain(kept):
                again = isinstance(step, steps.StartAgain)
                names = listed([f"“{words(name.text)}”" for name in kept])
                told = (
                    "Start a new game" if again else "Put all back as it was before the last move"
                )
                return told + f", but keep {names}" * bool(kept)
            case steps.Stop(rule=Name(name)):
                return f"Skip the rest of “{words(name)}”"
            case steps.Stop():
                return "Stop repeating, and go on with what follows"
        raise NoPlainWords

    def _marking(self, target: Expression, value: Expression, scope: Scope) -> str:
        mark, bearer = self._phrases.flag(target, scope)
        bearer = "yourself" if bearer == "you" else bearer
        match value:
            case Name("true"):
                return f"Give {bearer} the mark {mark}" if bearer else f"Switch {mark} on"
            case Name("false"):
                return f"Take the mark {mark} off {bearer}" if bearer else f"Switch {mark} off"
            case Unary("not", old) if _same(old, target) and not bearer:
                return f"Switch {mark} on, or off if it is on"
        raise NoPlainWords

    def _each(self, source: Expression, scope: Scope, joint: str = "in") -> str:
        """One member of a collection, as it follows `each`."""
        match source:
            case Binary("+", Call(Name("others"), (one,)), last) if _same(one, last):
                return f"player, ending with {self._phrases.noun(last, scope)}"
            case Call(Name("others"), (Name("me"),)):
                return "other player"
            case Binary("from"):
                return self._phrases.noun(source, scope)
        sort, whole = self._phrases.sort(source), self._phrases.noun(source, scope)
        if not sort or isinstance(source, Binary):
            raise NoPlainWords
        return sort if whole == f"the {sort}s" else f"{sort} {joint} {whole}"

    def _chooser(self, chooser: steps.Chooser, scope: Scope) -> str:
        who = self._phrases.noun(chooser.seat, scope) if chooser.seat else "you"
        if who == "you":
            said = "you may choose" if chooser.optional else "choose"
        else:
            said = f"{who} {'may choose' if chooser.optional else 'chooses'}"
        return capitalised(said) + " in secret" * chooser.secret


def _same(one: Expression, other: Expression) -> bool:
    return wording(one) == wording(other)


def _moves(names: Sequence[Name]) -> Phrase:
    terms = [Term(capitalised(words(name.text)), f"action-{name.text}") for name in names]
    joints = ["", *[", "] * (len(terms) - 2), " or "]
    return tuple(part for pair in zip(joints, terms, strict=False) for part in pair if part)
