"""Finds which zones must keep a list of their cards, and lays out what each list must hold.

Zones are laid out before any step is lowered, so this reads the syntax tree.
"""

from collections.abc import Iterator, Mapping

from attrs import evolve, frozen

from hoyle.check.declarations import families
from hoyle.check.environment import Environment
from hoyle.check.report import Mistake
from hoyle.check.values import sort_of, values_of
from hoyle.core.things import NameParts
from hoyle.core.visibility import EVERYBODY, NOBODY, Order, Variable, Zone
from hoyle.errors import did_you_mean
from hoyle.syntax import expressions as tree
from hoyle.syntax import rules, steps
from hoyle.syntax.walk import walk, wording

_UNKNOWN = ""
"""Stands for a zone that only lowering can tell, such as a procedure's argument."""

_Locals = Mapping[str, frozenset[str]]


@frozen
class Uses:
    """The names of the zones where a step lays cards face down, and of those that one shuffles."""

    face_down: frozenset[str]
    shuffled: frozenset[str]

    def shuffles(self, zone: str) -> bool:
        return zone in self.shuffled or _UNKNOWN in self.shuffled


def uses_of(env: Environment) -> Uses:
    face_down: set[str] = set()
    shuffled: set[str] = set()
    if not any(isinstance(n, steps.Shuffle) or getattr(n, "face_down", None) for n in env.nodes):
        return Uses(frozenset(), frozenset())
    known: dict[str, frozenset[str]] = {}

    def zones(node: tree.Expression) -> frozenset[str]:
        return frozenset(_zones(env, node, known, frozenset()))

    for rule in env.ruleset.rules:
        known.clear()
        for node in walk(rule):
            match node:
                case steps.Shuffle():
                    shuffled |= zones(node.target or node.zone)
                case steps.Flip(face_down=True):
                    face_down |= zones(node.what)
                case steps.Move(face_down=True) | steps.Deal(face_down=True):
                    face_down |= zones(node.target)
            match node:
                case (
                    steps.Parameter(tree.Name(name), source)
                    | steps.Let(tree.Name(name), source)
                    | steps.ForEach(tree.Name(name), source)
                    | steps.ChooseCards(name=tree.Name(name), zone=source)
                    | steps.Deal(name=tree.Name(name), target=source)
                    | rules.Enters(rules.Pattern(tree.Name(name)), source)
                ):
                    known[name] = zones(source)
                case steps.Move(what=tree.Name(name), target=source) if name in known:
                    known[name] = zones(source)
    return Uses(frozenset(face_down), frozenset(shuffled))


def _zones(
    env: Environment, node: tree.Expression, known: _Locals, within: frozenset[str]
) -> Iterator[str]:
    """The zones that an expression may be, or take its cards from."""
    match node:
        case tree.Name(name) if name in known:
            yield from known[name]
        case tree.Name(name) | tree.Call(tree.Name(name)) if name in env.names.keys() - within:
            if not isinstance(definition := env.names[name], rules.Definition):
                yield name
                return
            given = zip(definition.parameters, getattr(node, "arguments", ()), strict=False)
            inner = {key.text: frozenset(_zones(env, value, known, within)) for key, value in given}
            yield from _zones(env, definition.value, inner, within | {name})
        case (
            tree.Index(part)
            | tree.Unary(_, part)
            | tree.Call(_, (part,))
            | tree.Selection(source=part)
            | tree.Binary("from", _, part)
            | tree.Binary("+" | "-", part)
        ):
            yield from _zones(env, part, known, within)
        case tree.Conditional(_, then, otherwise):
            for part in (then, otherwise):
                yield from _zones(env, part, known, within)
        case _:
            yield _UNKNOWN


def is_per_copy(env: Environment, rule: rules.Variable) -> bool:
    """Whether it says `per copy`, and nothing of the game's own has that name."""
    match rule.per:
        case [tree.Name("copy")]:
            return "copy" not in env.names and "copy" not in env.catalogue.numbers
    return False


def variables_in(env: Environment, zone: rules.Zone) -> list[rules.Variable]:
    """The variables that each copy in the zone has."""
    return [
        rule
        for rule in env.rules_of(rules.Variable)
        if is_per_copy(env, rule)
        and not is_unseen(zone)
        and (not rule.zones or any(name.text == zone.name.text for name in rule.zones))
    ]


def is_unseen(zone: rules.Zone) -> bool:
    return zone.seen_by == "nobody" and zone.top_seen_by in (None, "nobody")


def check_zones_of(env: Environment, rule: rules.Variable) -> None:
    """Reports a mistake in the `in` of a variable."""
    zones = {zone.name.text: zone for zone in env.rules_of(rules.Zone)}
    for name in rule.zones:
        if not is_per_copy(env, rule):
            hint = "write `per copy in ...`, or for all that it can hold, `: ...`"
            raise Mistake(name.span, "only a variable of each copy is kept `in` zones", hint)
        if name.text not in zones:
            hint = did_you_mean(name.text, zones)
            raise Mistake(name.span, f"there is no zone called `{name.text}`", hint)
        if is_unseen(zones[name.text]):
            message = f"nobody sees `{name.text}`, so its cards keep no state of their own"
            raise Mistake(name.span, message, "to hide such cards, lay them `face down` in a zone")


def with_list(
    env: Environment, uses: Uses, rule: rules.Zone, member: families.Member, zone: Zone
) -> Zone:
    """One of the rule's zones, with the list that it needs, if any."""
    name, owned = rule.name.text, variables_in(env, rule)
    has_facing = name in uses.face_down and not is_unseen(rule)
    ordered = rule.ordered or _is_played_blind(env, rule)
    if not (ordered or owned or has_facing):
        return zone
    capacity = max(sum(env.copies.values()), 1)

    def column() -> int:
        return env.allocate(capacity, rule.span)

    def variable(each: rules.Variable) -> Variable:
        if each.bookkeeping:
            hint = "write `seen by nobody` to keep it out of views"
            raise Mistake(each.name.span, "what a copy has of its own is not bookkeeping", hint)
        type_, own = env.per_copy[each.name.text][0], each.name.text
        audience = families.audience(env, each.seen_by, member, each.span)
        # The list of a zone without order would let others follow a card that they cannot see.
        audience &= EVERYBODY if ordered else zone.audience
        values = values_of(type_)
        return Variable(own, column(), sort_of(type_), audience, values, parts=NameParts(own))

    for each in owned:
        env.declared(each.name)  # Before any column is laid out, as that may take slots too.
    order = Order(
        column(),
        capacity,
        ordered,
        families.audience(env, rule.top_seen_by, member, rule.span) if rule.top_seen_by else NOBODY,
        column() if has_facing else None,
        tuple(map(variable, owned)),
        column() if any(copies > 1 for copies in env.copies.values()) else None,
    )
    is_mixed = rule is env.rules_of(rules.Zone)[0] or rule.refill or uses.shuffles(name)
    if ordered and is_mixed and not (zone.audience or zone.viewers):
        env.shuffled.add(zone.address)
    return evolve(zone, order=order)


def _is_played_blind(env: Environment, rule: rules.Zone) -> bool:
    """Whether a seat chooses from a zone of its own that it cannot see, and so goes by position."""
    if rule.seen_by != "others":
        return False
    own = wording(tree.Index(rule.name, tree.Name("me", rule.span), rule.span))
    sources = (node.source for node in env.nodes if isinstance(node, steps.Parameter))
    return own in map(wording, sources)


def list_all_cards(env: Environment, zone: Zone) -> None:
    """The first zone's list: undecided if nobody sees it, and else in the order of the tables."""
    if order := zone.order:
        cards = (card for card, copies in sorted(env.copies.items()) for _ in range(copies))
        for spot, card in enumerate(cards):
            env.state[order.cards + spot] = 0 if zone.address in env.shuffled else card
            if order.labels is not None:
                env.state[order.labels + spot] = spot + 1
            for variable in order.variables:
                env.state[variable.address + spot] = env.per_copy[variable.name][1]
