"""`while in ZONE:`, the changes to named rules that hold while a card lies there.

Changes to steps are applied once, as a variant's are, with each new step put under a test of the
zone. A change to a definition is lowered wherever that definition is used.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from attrs import evolve

from hoyle.analysis.folding import Bindings, add, binary, cond, nonzero
from hoyle.check.declarations.cards import cards_named
from hoyle.check.environment import Environment, Scope
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.conversions import as_number
from hoyle.check.expressions.scalars import arithmetic
from hoyle.check.expressions.unknown_names import unknown_rule
from hoyle.check.report import Mistake
from hoyle.check.values import Numbers, Scalar, Value, flag, number, or_nothing, thing
from hoyle.core.expressions import FALSE, Load, Op
from hoyle.source import Span
from hoyle.syntax import edits, rules, steps
from hoyle.syntax import expressions as tree
from hoyle.syntax.changes import Change, Replace
from hoyle.syntax.expressions import Expression, Name
from hoyle.syntax.rules import Definition, Lasting
from hoyle.syntax.walk import mentions, rewritten, wording
from hoyle.variants import with_changes
from hoyle.variants.draft import key_of

_Wrapper = tuple[Lasting, Definition]
_Holding = tuple[dict[str, Value], Scalar]
"""A card and a zone where it may lie: the names `it` and the holder's, and the copies there."""

_IN_FORCE = "'in force"
"""A name that no rule can write."""


def apply_lasting_changes(env: Environment) -> None:
    """Put the changes to steps into the ruleset, and note those to definitions."""
    made: list[Change] = []
    wrappers: dict[str, list[_Wrapper]] = {}
    for rule in env.rules_of(Lasting):
        for change in rule.changes:
            with env.report.noting():
                _zone_rule(env, rule)
                if _is_gone(env, change.name):
                    continue
                if isinstance(change, Definition):
                    wrapper = _checked(env, change)
                    wrappers.setdefault(change.name.text, []).append((rule, wrapper))
                else:
                    made.append(_Guard(env, rule).change(change))
    env.lasting = {name: partial(_changed, each) for name, each in wrappers.items()}
    if made:
        env.ruleset, problems = with_changes(env.ruleset, made, env.limits)
        for problem in problems:
            env.report.add(problem)


def _is_gone(env: Environment, name: Name) -> bool:
    """Whether a variant has removed the rule that one of the game's cards changes."""
    ruleset = env.ruleset
    if name.span.source != ruleset.span.source or name.text not in mentions(ruleset.amended):
        return False
    return all(key_of(rule)[1] != name.text for rule in ruleset.rules)


def _zone_rule(env: Environment, rule: Lasting) -> rules.Zone:
    zones = {zone.name.text: zone for zone in env.rules_of(rules.Zone)}
    if (zone := zones.get(rule.zone.text)) is None:
        raise unknown_rule(env, "zone", rule.zone, zones)
    if len(zone.per) != bool(rule.holder):
        name = rule.zone.text
        hint = f"write `while in {name}[holder]:`" if zone.per else f"write `while in {name}:`"
        message = f"`{name}` has {('no index', 'an index')[bool(zone.per)]}"
        if len(zone.per) > 1:
            message, hint = f"`{name}` has more than one index", "use a zone with one at most"
        raise Mistake(rule.zone.span, message, hint)
    if rule.holder and rule.holder.text in env.catalogue.numbers:
        hint = f"write a new name such as `holder`, and then test `holder is {rule.holder.text}`"
        raise Mistake(rule.holder.span, "this gives a new name to the zone's owner", hint)
    return zone


def _zone_of(rule: Lasting) -> Expression:
    return tree.Index(rule.zone, rule.holder, rule.zone.span) if rule.holder else rule.zone


def _holders(env: Environment, rule: Lasting) -> Expression | None:
    """What the new name in the zone's brackets goes through, if there is one."""
    return _zone_rule(env, rule).per[0] if rule.holder and rule.holder.text != "me" else None


class _Guard:
    """Rewrites changes to steps, so that they take effect only while a card lies in a zone."""

    def __init__(self, env: Environment, rule: Lasting) -> None:
        span = self._span = rule.zone.span
        names = (Name(env.catalogue.names[card], span) for card in cards_named(env, rule.cards))
        copies = tree.Binary("from", tree.Listing(tuple(names), span), _zone_of(rule), span)
        self._loops: list[tuple[Name, Expression]] = [(Name("it", span), copies)]
        """Each name that the changes may use, with what it goes through, from the inside out."""
        if rule.holder and (holders := _holders(env, rule)):
            self._loops.append((rule.holder, holders))

    def change(self, change: rules.Procedure | edits.Inside) -> Change:
        if isinstance(change, rules.Procedure):
            return Replace(evolve(change, body=self._instead(change.body)), change.span)
        inner: list[edits.Edit] = []
        for joins, group in groupby(change.edits, lambda e: isinstance(e, edits.AddConditions)):
            if joins:
                block = tuple(
                    s for e in group if isinstance(e, edits.AddConditions) for s in e.steps
                )
                inner.append(edits.AddConditions(self._for_each_copy(block), change.span))
            else:
                inner += [made for edit in group for made in self._edits(edit)]
        return evolve(change, edits=tuple(inner), text="")

    def _edits(self, edit: edits.Edit) -> Iterator[edits.Edit]:
        match edit:
            case edits.RemoveSteps(names, span):
                yield from (edits.ReplaceStep(n, False, self._instead(()), span) for n in names)
            case edits.ReplaceStep(_, True, (steps.Require() as step,), span):
                test = self._quantified("all", step.condition, self._loops)
                test = tree.Conditional(
                    self._present(self._loops), test, Name("original", span), span
                )
                yield evolve(edit, steps=(evolve(step, condition=test),))
            case edits.ReplaceStep():
                yield evolve(edit, steps=self._instead(edit.steps))
            case edits.AddConditions() | edits.Insert():
                yield evolve(edit, steps=self._for_each_copy(edit.steps))

    def _for_each_copy(self, block: steps.Block) -> steps.Block:
        for name, source in self._loops:
            block = (steps.ForEach(name, source, None, block, self._span),)
        return block

    def _instead(self, block: steps.Block) -> steps.Block:
        """The steps, for the first copy if there is one, and otherwise the original."""
        span = self._span
        for depth, (name, source) in enumerate(self._loops):
            if name.text in mentions(block):
                having = tree.Selection(
                    name, name, source, self._present(self._loops[:depth]), span
                )
                first = tree.Call(Name("first", span), (having,), span)
                block = (steps.Let(name, first, span), *block)
        return (steps.If(self._present(self._loops), block, (steps.Original(span),), span),)

    def _present(self, loops: Sequence[tuple[Name, Expression]]) -> Expression:
        return self._quantified("any", Name("true", self._span), loops)

    def _quantified(
        self, word: str, test: Expression, loops: Sequence[tuple[Name, Expression]]
    ) -> Expression:
        for name, source in loops:
            test = tree.Quantifier(word, name, source, test, self._span)
        return test


def _checked(env: Environment, new: Definition) -> Definition:
    """The wrapper, with a plain `original` wherever it uses the value without the card."""
    name, old = new.name, env.names.get(new.name.text)
    if not isinstance(old, Definition):
        if old:
            hint = "give the value a name with `define`, use that in the rules, and change it here"
            raise Mistake(
                name.span, f"`{name.text}` is not a definition, so no card changes it", hint
            )
        known = {text: rule for text, rule in env.names.items() if isinstance(rule, Definition)}
        raise unknown_rule(env, "definition", name, known)
    lower.refuse_miscount(old.name, old.parameters, len(new.parameters), name.span)

    def plain(node: object) -> Name | None:
        if not isinstance(node, tree.Call) or node.name.text != "original":
            return None
        if wording(node.arguments) != wording(new.parameters):
            message = "under `while`, `original` takes the same values as the definition"
            raise Mistake(node.span, message, "write `original` by itself")
        return node.name

    return evolve(new, value=rewritten(new.value, plain))


def _changed(
    wrappers: Sequence[_Wrapper], scope: Scope, arguments: Sequence[Value], value: Value
) -> tuple[Bindings, Value]:
    """A definition's value after each change, once for each copy, and the bindings that it needs.

    A change that adds to a number is a product. Any other is unrolled, a round for each copy.
    """
    env, bindings, rounds = scope.env, Bindings(), 0
    terms: list[Scalar] = []
    for rule, wrapper in wrappers:
        span, repeats = wrapper.name.span, "original" in mentions(wrapper.value)
        given = {p.text: each for p, each in zip(wrapper.parameters, arguments, strict=True)}
        for names, copies in _holdings(scope, rule):
            inner = evolve(scope, names=given | names)
            if term := _term(inner, wrapper.value, value, copies):
                terms.append(term)
                continue
            value, terms = _plus(env, value, terms, span), []
            assert isinstance(copies.type, Numbers)
            most = copies.type.high if repeats and isinstance(value, Scalar) else 1
            for copy in range(most):
                if (rounds := rounds + 1) > env.limits.nesting:
                    hint = "write it as `original + ...` or `original - ...`, which has no limit"
                    raise Mistake(span, "too many copies of cards can change this at once", hint)
                if isinstance(value, Scalar):
                    needed, value = env.named(value)
                    bindings += needed
                elif repeats:
                    env.spend(2**rounds)  # A collection is written out at each of its two uses.
                there = flag(binary(Op.LT, copy, copies.code))
                trying = inner.with_name("original", value).with_name(_IN_FORCE, there)
                test, otherwise = Name(_IN_FORCE, span), Name("original", span)
                value = lower.value(trying, tree.Conditional(test, wrapper.value, otherwise, span))
    return bindings, _plus(env, value, terms, wrappers[0][1].span)


def _holdings(scope: Scope, rule: Lasting) -> Iterator[_Holding]:
    env, owners = scope.env, list[dict[str, Value]]([{}])
    if rule.holder and (holders := _holders(env, rule)):
        members, type_ = lower.fixed_collection(Scope(env), holders, "what follows `per`")
        each = (collections.first(env, collections.fixed((m,), type_)) for m in members)
        owners = [{rule.holder.text: owner} for owner in each]
    for names in owners:
        zone = lower.zone(evolve(scope, names=names), _zone_of(rule))
        for card in cards_named(env, rule.cards):
            copies = Scalar(Load(add(zone.address, card)), Numbers(0, env.copies[card]))
            yield {**names, "it": thing(card)}, copies


def _term(scope: Scope, node: Expression, value: Value, copies: Scalar) -> Scalar | None:
    """What some copies add to a number, if the change is `original + ...` or `original - ...`."""
    if not (isinstance(value, Scalar) and isinstance(value.type, Numbers)):
        return None
    match node:
        case tree.Binary("+" | "-" as sign, Name("original"), amount, span):
            if "original" not in mentions(amount):
                env = scope.env
                total = arithmetic(env, Op.MUL, copies, lower.numeric(scope, amount), span)
                total = arithmetic(env, Op(sign), number(0), total, span)
                code = cond(nonzero(copies.code), total.code, FALSE)
                return Scalar(code, or_nothing(total.type))
    return None


def _plus(env: Environment, value: Value, terms: Sequence[Scalar], span: Span) -> Value:
    """The sum as a balanced tree, which stays shallow however many cards there are."""
    if not terms:
        return value
    middle = len(terms) // 2
    left, right = _plus(env, value, terms[:middle], span), terms[middle]
    right = as_number(env, _plus(env, right, terms[middle + 1 :], span), span)
    return arithmetic(env, Op.ADD, as_number(env, left, span), right, span)
