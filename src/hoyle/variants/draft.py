"""The rules while variants are being applied, with a record of who changed what."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from attrs import frozen

from hoyle.errors import Problem, RulesError, did_you_mean
from hoyle.limits import Limits
from hoyle.source import Span
from hoyle.syntax import rules
from hoyle.syntax.changes import Offer
from hoyle.syntax.expressions import Alias, Name
from hoyle.syntax.rules import Rule, Ruleset
from hoyle.syntax.walk import children
from hoyle.variants.conflicts import Part, Touch, agree, clash, conflict
from hoyle.variants.ordering import Overlay

Key = tuple[str, str]
"""A rule's kind and its name."""

KINDS: dict[type, str] = {
    rules.Table: "table",
    rules.Pack: "table",
    rules.Players: "players",
    rules.Setting: "setting",
    rules.Shape: "place",
    rules.Lane: "lane",
    rules.Surface: "board",
    rules.Piece: "piece",
    rules.Zone: "zone",
    rules.Variable: "variable",
    rules.Figure: "figure",
    rules.Definition: "definition",
    rules.Action: "action",
    rules.Procedure: "procedure",
    rules.Trigger: "trigger",
    rules.Law: "law",
    rules.Card: "card",
    rules.Effect: "effect",
    rules.Reaction: "reaction",
    rules.Lasting: "while",
    rules.Nesting: "nesting",
    rules.Flow: "flow",
    rules.Ending: "ending",
    rules.Invariant: "invariant",
    rules.Example: "example",
}
_SELF_NAMED = tuple(kind for kind in KINDS.values() if kind not in ("card", "effect", "figure"))
"""The kinds of rule that a bare name can mean. Each of the others bears another rule's name."""
MOST_PROBLEMS = 20
_MOST_CHOICES = 12


@frozen
class Amendment:
    """One change that a variant made."""

    variant: str
    verb: str
    """`added`, `replaced`, `wrapped`, `removed`, `set`, or for steps put in, `extended`."""
    kind: str
    """The kind of the rule: `action`, `definition`, `table`, `flow` and so on."""
    name: str
    """The name of the rule. The flow is `flow`, and a lane without a name is `A - B`."""
    part: str
    """The step or row inside the rule, or "" for the rule as a whole."""
    span: Span
    """The change, in the variant."""
    old: Span | None
    """What was there before, if anything."""
    column: str = ""
    """The row's column, if one cell was set."""


class Exhausted(RulesError):
    """The variants ask for more work than the limit, so nothing further is tried."""


def key_of(rule: Rule) -> Key:
    """The kind and name by which a variant reaches a rule. A lane may have no name."""
    kind = KINDS[type(rule)]
    if isinstance(rule, rules.Players | rules.Surface | rules.Nesting | rules.Flow):
        return kind, kind
    return kind, rule.name.text if rule.name else ""


def in_words(key: Key) -> str:
    """A rule as a message names it."""
    kind, name = key
    special = {"flow": "the flow", "players": "the number of players", "board": "the board's look"}
    special |= {"nesting": "the depth of effects", "effect": f"the effect of `{name}`"}
    return special.get(kind) or f"the {kind} `{name}`"


def mistake(span: Span, message: str, hint: str = "", *related: Problem) -> RulesError:
    """The error for a change that cannot be made."""
    return RulesError([Problem(span, message, hint, related)])


def choices(name: Name, known: Iterable[str]) -> str:
    """A hint with the nearest of the known names, or else with all of them if they are few."""
    names = [other for other in dict.fromkeys(known) if other]
    listed = "it has " + ", ".join(f"`{other}`" for other in names)
    return did_you_mean(name.text, names) or (listed if 0 < len(names) <= _MOST_CHOICES else "")


class Draft:
    """A game's rules in their order, as changed so far."""

    def __init__(self, game: Ruleset, limits: Limits) -> None:
        self.title = game.title
        self.source = game.span.source
        self.limits = limits
        self.rules: dict[Key, Rule] = {}
        self.amendments: list[Amendment] = []
        self.offers: list[tuple[str, Offer]] = []
        self.withdrawn: set[str] = set()
        """The actions that have been removed."""
        self.says: dict[Span, list[Span]] = {}
        """Each rule's `say` steps as it was written, so that no edit changes their numbers."""
        self.preludes: set[Span] = set()
        """The steps that were put in by `at start`."""
        self.worded: set[tuple[str, Key]] = set()
        """Each variant with each rule that it has given a sentence."""
        self._touches: dict[Part, dict[str, list[Touch]]] = defaultdict(lambda: defaultdict(list))
        self._serial = count(1)
        self._work = 0
        for rule in game.rules:
            self.append(rule)

    def begin(self, variant: Overlay) -> None:
        """Take the changes that follow to be this variant's."""
        self.variant = variant

    def append(self, rule: Rule) -> None:
        """Add a rule. One with no name, or with a name in use, is kept for the checker to judge."""
        key = key_of(rule)
        self.rules[key if key[1] and key not in self.rules else (key[0], self.alias(""))] = rule

    def alias(self, name: str) -> Alias:
        """A form of the name that no rule has, and that no variant can reach."""
        return Alias(name, next(self._serial))

    def put(self, key: Key, rule: Rule, span: Span) -> None:
        """Set a rule, unless wrapping has made it too deep or too large."""
        level: list[object] = [rule]
        # A tree has a few more levels than the blocks and brackets that an author would count.
        for _ in range(self.limits.nesting + 5):
            self.spend(len(level), span)
            if not (level := [child for node in level for child in children(node)]):
                break
        if level:
            message = f"this change gives {in_words(key)} more than {self.limits.nesting} levels"
            raise mistake(
                span,
                message,
                f"give a part of it a name of its own; {self.limits.advice('nesting')}",
            )
        self.rules[key] = rule

    def spend(self, work: int, span: Span) -> None:
        """Count work towards the limit, as each change costs as much as the rule that it alters."""
        self._work += work
        if self._work > (most := self.limits.code * 5 // 2):
            message = f"these variants take more than the limit of {most:,} steps to apply"
            raise Exhausted([Problem(span, message, self.limits.advice("code"))])

    def touch(self, touch: Touch) -> bool:
        """Claim a part for the variant. False if another has made this very change already."""
        by_variant = self._touches[touch.part[:2]]
        needed = True
        for other, touches in by_variant.items():
            if other == self.variant.name or other in self.variant.follows:
                continue
            self.spend(len(touches), touch.span)
            for earlier in touches:
                if clash(touch, earlier):
                    raise RulesError([conflict(touch, self.variant.name, earlier, other)])
                needed = needed and not agree(touch, earlier)
        by_variant[self.variant.name].append(touch)
        return needed

    def note(
        self, verb: str, key: Key, part: str, span: Span, old: Span | None = None, column: str = ""
    ) -> None:
        """Record a change, for the rule book."""
        self.amendments.append(Amendment(self.variant.name, verb, *key, part, span, old, column))

    def keys_called(self, name: str, kinds: Iterable[str] = _SELF_NAMED) -> list[Key]:
        """The rules of these kinds that have a name."""
        return [(kind, name) for kind in dict.fromkeys(kinds) if (kind, name) in self.rules]

    def once_called(self, name: str) -> list[Key]:
        """The rules of this name that a variant has removed."""
        found = (a.kind for a in self._removals() if (a.name, a.part) == (name, ""))
        return [(kind, name) for kind in found if kind in _SELF_NAMED][:1]

    def once_holding(self, row: str) -> list[Key]:
        """The tables from which a variant has removed this row."""
        return [(a.kind, a.name) for a in self._removals() if (a.kind, a.part) == ("table", row)][
            :1
        ]

    def names(self, *kinds: str) -> list[str]:
        """The names by which a variant can reach the rules of these kinds."""
        return [name for kind, name in self.rules if kind in kinds and not isinstance(name, Alias)]

    def find(self, kind: str, name: Name, new: str = "") -> Rule:
        """The rule of this kind and name. `new` is the hint where no name is near."""
        if rule := self.rules.get((kind, name.text)):
            return rule
        if kind == "effect":
            hint = "write `effect:` to give it one"
            raise mistake(name.span, f"`{name.text}` has no effect of its own", hint)
        message = f"{self.title} has no {kind} called `{name.text}`"
        if others := self.keys_called(name.text):
            actual = others[0][0]
            hint = f"`{name.text}` is {'an' if actual[0] in 'aei' else 'a'} {actual}"
            raise mistake(
                name.span, message, hint + _HOW_TO_CHANGE.get(actual, "").format(name.text)
            )
        known = self.names(kind)
        raise mistake(
            name.span, message, did_you_mean(name.text, known) or new or choices(name, known)
        )

    def _removals(self) -> list[Amendment]:
        return [amendment for amendment in self.amendments if amendment.verb == "removed"]


_HOW_TO_CHANGE = {
    "setting": ": change it with `set {} = ...`",
    "definition": ": change it with `replace {}`",
    "action": ": change it with `in action {}:`",
    "procedure": ": change it with `in procedure {}:`",
    "trigger": ": change it with `in trigger {}:`",
    "law": ": change it with `replace never {}:`",
    "reaction": ": change it with `in reaction {}:`",
    "table": ": change it with `add to {}:`, `set` or `remove`",
}
