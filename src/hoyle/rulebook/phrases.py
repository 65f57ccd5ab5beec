"""Expressions in English. One that would read like code raises `NoPlainWords`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from attrs import evolve, frozen

from hoyle.game import Rules
from hoyle.game.names import written
from hoyle.syntax import expressions as tree
from hoyle.syntax import rules as kinds
from hoyle.syntax.expressions import Binary, Call, Expression, Name, Number, Unary
from hoyle.syntax.walk import rewritten, walk, wording

T = TypeVar("T")
Scope = Mapping[str, str]
"""The words for each name that a rule has given, or "" where there are none."""

_Parts = kinds.Table | kinds.Pack | kinds.Shape | kinds.Piece | kinds.Zone | kinds.Variable
_NAMES = {
    "players": "the number of players",
    "turn": "the number of turns played",
    "playing": "the players still in",
}
_FUNCTIONS = {
    "first": "the first of {}",
    "last": "the last of {}",
    "next": "the one after {}",
    "previous": "the one before {}",
    "length": "the length of {}",
}
_SEARCHES = {
    "connected": "{0} is {denial}joined to {1}",
    "distance": "the distance from {} to {}",
    "group": "the group around {}",
    "neighbours": "the neighbours of {}",
    "routes": "the routes from {} to {}",
    "longest_trail": "the longest trail along {}",
}
_OF_PLACES = ("group", "neighbours", "step", "ray", "between", "leaps", "row", "column", "edge")
"""The functions that give places."""
_COMPARISONS = {
    "is": ("", "not "),
    "<": ("less than ", "at least "),
    "<=": ("at most ", "more than "),
    ">": ("more than ", "at most "),
    ">=": ("at least ", "less than "),
}
_POSSESSIVES = {"you": "your", "them": "their"}
_JOINTS = {"+": "plus", "-": "minus", "*": "times", "..": "to"}
_MOST_WORK = 5_000
"""Nodes to copy in spelling out definitions and procedures, which can multiply without bound."""
_LARGEST_DEFINITION = 8


class NoPlainWords(Exception):
    """An expression or a step has no plain English, so the book must refer to the exact rules."""


@frozen
class Noun:
    """A noun phrase, with the facts of grammar that the sentence round it depends on."""

    text: str
    singular: str = ""
    """The phrase for one of them, if it is plural."""
    determined: bool = False
    """Whether it opens with a word such as `the` or `your`, and not with a name or a number."""
    compound: bool = False
    """Whether `'s` after it would be unclear, as after `red's boat` or `the one after red`."""
    quotes_a_variable: bool = False
    is_number: bool = False


def words(name: str) -> str:
    """A name in words."""
    return name.replace("_", " ")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def plural(name: str) -> str:
    noun = words(name)
    return noun if noun.endswith("s") else f"{noun}s"


class Phrases:
    """Puts one ruleset's expressions in words."""

    def __init__(self, rules: Rules) -> None:
        every = rules.assembly.ruleset.rules
        self._declared = {r.name.text: r for r in every if isinstance(r, _Parts | kinds.Definition)}
        lasting = (rule for rule in every if isinstance(rule, kinds.Lasting))
        self._varying = {change.name.text for rule in lasting for change in rule.changes}
        """What a card changes while it lies somewhere, and so has no one value to spell out."""
        self._settings = rules.settings
        self._game = rules.assembly.game
        self._work = 0
        self.mentioned: set[str] = set()
        """The variables that have been put in words."""

    def noun(self, node: Expression, scope: Scope) -> str:
        """A value: `your hand`, `the deck`, `6`."""
        return self.noun_phrase(node, scope).text

    def noun_phrase(self, node: Expression, scope: Scope) -> Noun:
        match node:
            case Number(value):
                return Noun(str(value), is_number=value >= 0)
            case Unary("-", Number(value)):
                return Noun(str(-value))
            case Unary("top" | "bottom" as end, zone):
                text = f"the {end} of {self.noun(zone, scope)}"
                return Noun(text, determined=True, compound=True)
            case Binary("+", card, Call(Name("above"), (same,))) if wording(card) == wording(same):
                text = f"{self.noun(card, scope)} and all that lie on it"
                return Noun(text, determined=True, compound=True)
            case Name(text):
                return self._name(text, scope)
            case tree.Index(Name(text), Number(value)) if not self._is_per_seat(text):
                return Noun(f"{words(text)} {value}")
            case tree.Index(tree.Index() as family, Number(value)):
                whole = self.noun_phrase(family, scope)
                return evolve(whole, text=f"{whole.singular or whole.text} {value}", singular="")
            case tree.Index(Name(text), owner) if text not in scope and not self.is_flag(node):
                rule = self._declared.get(text)
                if isinstance(rule, kinds.Variable):
                    self.mentioned.add(text)
                elif not self._is_per_seat(text):
                    raise NoPlainWords
                many = isinstance(rule, kinds.Piece) and len(rule.per) > 1
                owned = Noun(plural(text), words(text)) if many else self.called(text)
                return self._owned(owner, owned, scope)
            case tree.Field(owner, Name(text)) if not self.is_flag(node):
                if text != "at":
                    text = {"from": "start", "to": "end"}.get(text, text)
                    return self._owned(owner, self.called(text), scope)
                where = f"the place of {self.noun(owner, scope)}"
                return Noun(where, determined=True, compound=True)
            case tree.Search(Call(Name(text))) | Call(Name(text)) if self._is_a_search(text):
                return Noun(self._search(node, scope), determined=True, compound=True)
            case Call(Name("edge"), (_, side)) if "edge" not in self._declared:
                return self._side(side, scope)
            case Call(Name(text), (argument,)):
                return self._call(text, argument, scope)
            case tree.Selection(item, name, source, None, _, "highest" | "lowest" as best, key):
                if isinstance(item, Name) and item.text == name.text and key:
                    return self._best(source, best, key, name, scope)
            case Binary("from", Name(text), place) if self._is_of_places(text):
                return Noun(f"the {words(text)} from {self.noun(place, scope)}", compound=True)
            case Binary("from", left, zone):
                return Noun(
                    f"{self.cards(left, scope)} from {self.noun(zone, scope)}", compound=True
                )
            case Binary(operator, left, right) if operator in _JOINTS:
                if not (isinstance(left, Binary) or isinstance(right, Binary)):
                    a, b = self.noun_phrase(left, scope), self.noun_phrase(right, scope)
                    return Noun(
                        f"{a.text} {_JOINTS[operator]} {b.text}",
                        determined=a.determined,
                        compound=True,
                        quotes_a_variable=a.quotes_a_variable or b.quotes_a_variable,
                    )
        raise NoPlainWords

    def called(self, name: str) -> Noun:
        """A name may be any part of speech, so a zone is a pile and a variable is in quotes."""
        match self._declared.get(name):
            case kinds.Zone() if not name.endswith(("hand", "deck", "pile")):
                return Noun(f"{words(name)} pile")
            case kinds.Variable() if not self.is_role(name):
                return Noun(f"“{words(name)}”", quotes_a_variable=True)
        return Noun(words(name))

    def is_ordered(self, zone: Expression) -> bool:
        while isinstance(zone, tree.Index):
            zone = zone.target
        rule = self._declared.get(zone.text) if isinstance(zone, Name) else None
        return isinstance(rule, kinds.Zone) and rule.ordered

    def is_role(self, name: str) -> bool:
        """Whether a variable holds one seat, so that its name is a word for a person."""
        rule = self._declared.get(name)
        if not isinstance(rule, kinds.Variable) or rule.per:
            return False
        return getattr(rule.values, "text", "") == "seat"

    def cards(self, node: Expression, scope: Scope, each: str = "") -> str:
        """Some sort of card: `ship card`, or a card by its name."""
        match node:
            case Binary("+", left, right):
                return f"{self.cards(left, scope)} and {self.cards(right, scope)}"
            case Name(text) if text in self._declared and text not in scope:
                return f"{each}{words(text).removesuffix(' card')} card"
            case Name():
                return self.noun(node, scope)
        raise NoPlainWords

    def test(
        self, node: Expression, scope: Scope, denied: bool = False, nested: bool = False
    ) -> str:
        """A condition, as it follows `if`. One `nested` in `and` or `or` may hold neither."""
        if self.is_flag(node):
            mark, bearer = self.flag(node, scope)
            if bearer:
                verb = ("lack" if denied else "bear") + "s" * (bearer != "you")
                return f"{bearer} {verb} the mark {mark}"
            return f"{mark} is {'off' if denied else 'on'}"
        match node:
            case Unary("not", operand):
                return self.test(operand, scope, not denied, nested)
            case tree.Field(card, Name("face_up")):
                return f"{self.noun(card, scope)} lies face {'down' if denied else 'up'}"
            case tree.CanMove(seat, Name(action)):
                deed = action if action == "move" else f"play “{words(action)}”"
                return f"{self.noun(seat, scope)} can{'not' * denied} {deed}"
            case tree.Repeats(_, times, window):
                often = f"{self.noun(times, scope)} times " if times else ""
                before = f"occurred {often}before in the last {self.noun(window, scope)} turns"
                return f"the position has {'not ' * denied}{before}"
            case Unary("empty", zone):
                return f"{self.noun(zone, scope)} is {'not ' * denied}empty"
            case Binary("and" | "or" as joint, left, right) if not (denied or nested):
                return f" {joint} ".join(self.test(x, scope, nested=True) for x in (left, right))
            case Binary("has", zone, what) if not (nested and isinstance(what, Binary)):
                sort = self.cards(what, scope, "" if denied else "any ")
                return f"{self.noun(zone, scope)} holds {'no ' * denied}{sort}"
            case Binary("is", Name(text), Name("none")) if scope.get(text):
                return f"{scope[text]} was {'' if denied else 'not '}chosen"
            case Binary("is", tree.Index(Name(text), place), Name("none")) if self._is_of_places(
                text
            ):
                self.mentioned.add(text)
                amount = "some" if denied else "no"
                return f"{self.noun(place, scope)} has {amount} {self.called(text).text}"
            case Binary("is" | "in" as operator, tree.Field(piece, Name("at")), where):
                verb = f"is {'not ' * denied}{'at' if operator == 'is' else 'on'}"
                return f"{self.noun(piece, scope)} {verb} {self.noun(where, scope)}"
            case Binary("in", player, Name("playing")):
                return f"{self.noun(player, scope)} is {'out' if denied else 'still in'}"
            case Binary("in", left, Binary("..") as numbers):
                return f"{self.noun(left, scope)} is {'not ' * denied}{self.noun(numbers, scope)}"
            case Binary(operator, left, right) if operator in _COMPARISONS:
                subject = self.noun(left, scope)
                verb = f"{'are' if subject == 'you' else 'is'} {_COMPARISONS[operator][denied]}"
                return f"{subject} {verb}{self.noun(right, scope)}"
            case tree.Search(Call(Name("connected" as text))) | Call(Name("connected" as text)) if (
                self._is_a_search(text)
            ):
                return self._search(node, scope, "not " * denied)
            case Name(text) | Call(Name(text)) if text not in scope:
                meaning = self._meaning(text, getattr(node, "arguments", ()))
                return self.test(meaning, scope, denied, nested)
        raise NoPlainWords

    def is_flag(self, node: Expression) -> bool:
        rule = self._declared.get(_variable_name(node))
        return isinstance(rule, kinds.Variable) and holds_a_flag(rule)

    def flag(self, node: Expression, scope: Scope) -> tuple[str, str]:
        """A flag's name in quotes, and the thing that it belongs to, or "" if there is none."""
        name = _variable_name(node)
        match node:
            case Name():
                bearer = ""
            case tree.Index(Name(), owner) | tree.Field(owner):
                bearer = self.noun(owner, scope)
            case _:
                raise NoPlainWords
        self.mentioned.add(name)
        return f"“{words(name)}”", bearer

    def message(self, message: tree.Message, scope: Scope) -> str:
        """An author's sentence, with words or else a gap where play would set in a value."""
        said = ""
        for part in message.parts:
            said += part if isinstance(part, str) else self._filling(part, said, scope)
        return said

    def sort(self, source: Expression) -> str:
        """What one member of a collection is called, or "" if that is not clear."""
        match source:
            case Name("seat" | "playing") | Call(Name("others")):
                return "player"
            case tree.Search(call):
                return self.sort(call)
            case Call(Name("routes")):
                return "route"
            case Call(Name(text)) if text in _OF_PLACES and text not in self._declared:
                return "place"
            case Call(Name("selections")):
                return "selection"
            case Binary(".."):
                return "number"
            case Binary("from") | Unary("top" | "bottom"):
                return "card"
            case tree.Selection(Name(item), Name(name), inner) if item == name:
                return self.sort(inner)
            case tree.Index(inner) | Binary("+" | "-", inner) | tree.Listing((inner, *_)):
                return self.sort(inner)
            case Name(text):
                match self._declared.get(text):
                    case kinds.Zone() | kinds.Pack() | kinds.Table(role="cards"):
                        return "card"
                    case kinds.Shape(form="ring" | "line"):
                        return "place"
                    case kinds.Table() | kinds.Piece() | kinds.Shape():
                        return words(text)
        return ""

    def given(self, scope: Scope, name: Name, source: Expression) -> Scope:
        """The scope with one more name, worded by its sort, as `the card` or `that player`."""
        sort = self.sort(source)
        ways = [f"{'that' if sort == 'player' else 'the'} {sort}", f"the other {sort}"]
        free = (way for way in ways if sort and way not in scope.values())
        return {**scope, name.text: next(free, "")}

    def applied(self, body: T, names: Sequence[Name], values: Sequence[Expression]) -> T:
        """A definition's value or a procedure's steps, with its arguments written in."""
        self._work += sum(1 for _ in walk(body))
        if self._work > _MOST_WORK or len(names) != len(values):
            raise NoPlainWords
        given = {name.text: value for name, value in zip(names, values, strict=True)}
        return rewritten(body, lambda n: given.get(n.text) if isinstance(n, Name) else None)

    def _filling(self, value: Expression, before: str, scope: Scope) -> str:
        try:
            noun = self.noun_phrase(value, scope)
        except NoPlainWords:
            return "…"
        noun = Noun("the player", determined=True) if noun.text == "you" else noun
        has_article = before.casefold().split()[-1:] in (["a"], ["an"], ["no"], ["the"], ["those"])
        clashes = has_article and (noun.determined or noun.compound)
        if noun.quotes_a_variable or noun.text == "the number" or clashes:
            return "…"
        return capitalised(noun.text) if noun.determined and not before else noun.text

    def _meaning(self, name: str, arguments: Sequence[Expression]) -> Expression:
        rule = None if name in self._varying else self._declared.get(name)
        if isinstance(rule, kinds.Definition) and len([*walk(rule.value)]) <= _LARGEST_DEFINITION:
            return self.applied(rule.value, rule.parameters, arguments)
        raise NoPlainWords

    def _name(self, name: str, scope: Scope) -> Noun:
        if name in scope:
            if not scope[name]:
                raise NoPlainWords
            return Noun(scope[name], determined=scope[name] not in _POSSESSIVES)
        if name in self._settings:
            value = self._settings[name]
            return Noun(written(value), is_number=type(value) is int and value >= 0)
        match rule := self._declared.get(name):
            case kinds.Definition():
                if not (rule.text and isinstance(rule.value, Binary)):
                    with suppress(NoPlainWords):
                        return self.noun_phrase(self._meaning(name, ()), {})
                # A name will do if a sentence explains it: the rule's own, or its variant's.
                if not rule.text and rule.span.source == self._game and name not in self._varying:
                    raise NoPlainWords
            case kinds.Variable():
                if rule.per or holds_a_flag(rule):
                    raise NoPlainWords
                self.mentioned.add(name)
            case kinds.Table() | kinds.Pack() | kinds.Shape(form="grid" | "hex"):
                return Noun(f"the {plural(name)}", f"the {words(name)}", determined=True)
            case kinds.Piece(per=per) | kinds.Shape(per=per) | kinds.Zone(per=per) if per:
                return Noun(f"the {plural(name)}", f"the {words(name)}", determined=True)
            case None if name in ("none", "true", "false", "over", "winners", "to_move"):
                raise NoPlainWords
            case None if name == "seat":
                return Noun("the players", "the player", determined=True)
            case None if name in _NAMES:
                return Noun(_NAMES[name], determined=True)
            case None:
                return Noun("you" if name == "me" else name)
        called = self.called(name)
        return called if called.quotes_a_variable else Noun(f"the {called.text}", determined=True)

    def _is_a_search(self, name: str) -> bool:
        return name in _SEARCHES and name not in self._declared

    def _search(self, node: tree.Search | Call, scope: Scope, denial: str = "") -> str:
        search = tree.Search(node, None, None, None, node.span) if isinstance(node, Call) else node
        given = "links" if search.call.name.text == "longest_trail" else "places"
        parts = [self._members(argument, given, scope) for argument in search.call.arguments]
        said = _SEARCHES[search.call.name.text].format(*parts, denial=denial)
        terms = ("through", "places", search.through), ("over", "links", search.over)
        for word, sort, term in terms:
            said += f" {word} {self._members(term, sort, scope)}" if term else ""
        return f"{said} by {words(search.counting.text)}" if search.counting else said

    def _members(self, node: Expression, sort: str, scope: Scope) -> str:
        """Some places or links. A definition that picks out a player's own goes by its name."""
        match node:
            case Call(Name(text), (owner,)) if text in self._declared and "_" not in text:
                # A name that is no plural, such as `held`, may be no noun either.
                called = text if text.endswith("s") else f"“{text}” {sort}"
                return self._owned(owner, Noun(called), scope).text
        return self.noun(node, scope)

    def _side(self, side: Expression, scope: Scope) -> Noun:
        if isinstance(side, Name) and side.text not in {*scope, *self._declared}:
            return Noun(f"the {side.text} side", determined=True)
        if isinstance(side, tree.Field):
            return self._owned(side.target, Noun(f"{words(side.name.text)} side"), scope)
        raise NoPlainWords

    def _call(self, name: str, argument: Expression, scope: Scope) -> Noun:
        if isinstance(rule := self._declared.get(name), kinds.Definition):
            if rule.text:
                if "_" in name:
                    raise NoPlainWords
                return self._owned(argument, Noun(words(name)), scope)
            return self.noun_phrase(self._meaning(name, (argument,)), scope)
        if name == "count" and self.sort(argument) == "card" and not isinstance(argument, Binary):
            pattern = "the number of cards in {}"
        elif name in _FUNCTIONS:
            pattern = _FUNCTIONS[name]
        else:
            raise NoPlainWords
        inner = self.noun_phrase(argument, scope)
        match name, inner.text:
            case ("next", "you" | "them" | "that player") | ("first" | "last", "the players"):
                return Noun(f"the {name} player", determined=True)
        return Noun(
            pattern.format(inner.text),
            determined=True,
            compound=inner.compound or name == "next",
            quotes_a_variable=inner.quotes_a_variable,
        )

    def _best(
        self, source: Expression, best: str, key: Expression, name: Name, scope: Scope
    ) -> Noun:
        """As in `the card in your hand with the highest rank`."""
        sort, whole = self.sort(source), self.noun(source, scope)
        own = self.noun(key, {**scope, name.text: "them"})
        if not (sort and own.startswith("their ")):
            raise NoPlainWords
        among = "" if whole == f"the {sort}s" else f" {'in' if sort == 'card' else 'among'} {whole}"
        text = f"the {sort}{among} with the {best} {own.removeprefix('their ')}"
        return Noun(text, determined=True, compound=True)

    def _owned(self, owner: Expression, noun: Noun, scope: Scope) -> Noun:
        whose = self.noun_phrase(owner, scope)
        possessive = _POSSESSIVES.get(whose.text)

        def of_owner(text: str) -> str:
            if whose.compound:
                return f"the {text} of {whose.text}"
            return f"{possessive} {text}" if possessive else f"{whose.text}'s {text}"

        return Noun(
            of_owner(noun.text),
            noun.singular and of_owner(noun.singular),
            determined=bool(possessive) or whose.compound or whose.determined,
            compound=not possessive,
            quotes_a_variable=noun.quotes_a_variable or whose.quotes_a_variable,
        )

    def _is_of_places(self, name: str) -> bool:
        """Whether each place has such a variable, which a step can move from one to another."""
        rule = self._declared.get(name)
        per = rule.per if isinstance(rule, kinds.Variable) else ()
        return any(isinstance(self._declared.get(_variable_name(p)), kinds.Shape) for p in per)

    def _is_per_seat(self, name: str) -> bool:
        per: Sequence[Expression] = getattr(self._declared.get(name), "per", ())
        return bool(per) and getattr(per[0], "text", "") == "seat"


def holds_a_flag(variable: kinds.Variable) -> bool:
    declared = variable.values or variable.start
    return isinstance(declared, Name) and declared.text in ("flag", "true", "false")


def _variable_name(node: Expression) -> str:
    while isinstance(node, tree.Index):
        node = node.target
    return node.name.text if isinstance(node, tree.Field) else getattr(node, "text", "")
