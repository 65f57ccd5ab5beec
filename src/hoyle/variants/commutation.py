"""Finds where the order of two unrelated variants matters, though `conflicts` lets them stack.

That order is alphabetical, so there a file's name decides. The variants are applied again with each
in turn first, and the results compared. Triggers and endings keep their wording in any order, so
they are judged by what they read and write.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, groupby

from attrs import evolve

from hoyle.errors import Problem
from hoyle.limits import Limits
from hoyle.source import Span
from hoyle.syntax import rules, steps
from hoyle.syntax.changes import Variant
from hoyle.syntax.expressions import Name, plain
from hoyle.syntax.rules import Rule, Ruleset
from hoyle.syntax.steps import Block
from hoyle.syntax.uses import Uses, stored_in
from hoyle.syntax.walk import children, mentions, nodes, wording
from hoyle.variants.applying import apply
from hoyle.variants.draft import Draft, Key, in_words, key_of
from hoyle.variants.editing import Scripted, commutes, settle_offers
from hoyle.variants.ordering import Overlay

_Variants = Sequence[tuple[Overlay, Variant]]
_Place = tuple[str, Span]
"""A variant's name, and a change in it."""


def order_dependence(game: Ruleset, variants: _Variants, limits: Limits) -> Iterator[Problem]:
    """A warning for each pair of changes that would mean something else in the other order."""
    if not (orders := list(_other_orders(variants))):
        return
    draft, _ = applied(game, variants, limits)
    forms = _forms(draft)
    for last, passed, order in orders:
        other, problems = applied(game, order, limits)
        keys = [key for problem in problems for key in _changed_at(problem.span, draft)]
        for key in dict.fromkeys(keys) if problems else _differences(forms, _forms(other)):
            if places := _places(key, passed, last, draft):
                yield _warning(f"both change {_in_words(key)}", *places)
    yield from _rivals(game, [overlay for overlay, _ in variants], draft)


def wrong_order(game: Ruleset, variants: _Variants, limits: Limits, span: Span) -> list[Problem]:
    """The conflict behind a change that has failed, if it can be made in another order."""
    for last, passed, order in _other_orders(variants):
        draft, problems = applied(game, order, limits)
        for key in () if problems else _changed_at(span, draft):
            if places := _places(key, passed, last, draft):
                return [_warning(f"both change {_in_words(key)}", places[1], places[0])]
    return []


def applied(game: Ruleset, variants: _Variants, limits: Limits) -> tuple[Draft, list[Problem]]:
    """The rules with the variants applied in this order, and the problems of what has failed."""
    draft = Draft(game, limits)
    problems: list[Problem] = []
    for overlay, variant in variants:
        draft.begin(overlay)
        problems += apply(variant.changes, draft)
    # An offer may name an action whose own change failed, which is not a second mistake.
    return draft, problems or settle_offers(draft)


def _other_orders(variants: _Variants) -> Iterator[tuple[str, list[str], _Variants]]:
    """Each variant that can go earlier, those that it then passes, and the order that results."""
    for index, (last, _) in enumerate(variants):
        if passed := [each.name for each, _ in variants[:index] if each.name not in last.follows]:
            early = {last.name, *last.follows}
            yield last.name, passed, sorted(variants, key=lambda v: v[0].name not in early)


def _changed_at(span: Span, draft: Draft) -> list[Key]:
    return [
        _label(each.kind, each.name)
        for each in draft.amendments
        if each.span.source == span.source and each.span.line <= span.line <= each.span.end_line
    ]


def _places(key: Key, passed: list[str], last: str, draft: Draft) -> tuple[_Place, _Place] | None:
    """Where one of the variants that were passed changes a rule, and where the last does."""
    made = [(a.variant, a.span) for a in draft.amendments if _label(a.kind, a.name) == key]
    theirs = next((place for place in made if place[0] in passed), None)
    ours = next((place for place in made if place[0] == last), None)
    return (theirs, ours) if theirs and ours else None


def _warning(what: str, first: _Place, last: _Place) -> Problem:
    message = f"`{last[0]}` and `{first[0]}` conflict: {what}, and their names decide the order"
    hint = f"to apply this one last, end its `variant` line with `after {first[0]}`"
    other = Problem(first[1], f"this is the change that `{first[0]}` makes")
    return Problem(last[1], message, hint, (other,))


def _label(kind: str, name: str) -> Key:
    return kind, "" if kind == "lane" else plain(name)


def _in_words(key: Key) -> str:
    return "the lanes" if key[0] == "lane" else in_words(key)


def _differences(ours: Counter[tuple[Key, str]], theirs: Counter[tuple[Key, str]]) -> list[Key]:
    return sorted({key for key, _ in (ours - theirs) + (theirs - ours)})


def _forms(draft: Draft) -> Counter[tuple[Key, str]]:
    """Each rule that two variants can both edit, in a normal form."""
    forms: Counter[tuple[Key, str]] = Counter()
    edited = {_label(a.kind, a.name) for a in draft.amendments}
    for rule in draft.rules.values():
        if (key := _label(*key_of(rule))) not in edited:
            continue
        match rule:
            case rules.Lane(stops=stops, one_way=one_way):
                for link in zip(stops, stops[1:], one_way, strict=False):
                    forms[key, repr(wording(link))] = 1
            case rules.Table(role="cards" | "places"):
                columns = [column.text for column in rule.columns]
                for row in rule.rows:
                    cells = dict(zip(columns, map(wording, row.cells), strict=True))
                    forms[key, repr((row.name.text, sorted(cells.items())))] += 1
            case rules.Table():
                forms[key, repr(wording(rule))] += 1
            case _ if isinstance(rule, Scripted):
                forms[key, repr((rule.text, _block(rule.body)))] += 1
    return forms


def _block(block: Block) -> tuple[Hashable, ...]:
    """Steps without their names, and sorted where their order cannot matter."""
    found: list[Hashable] = []
    for in_any_order, run in groupby(steps.unnamed(block), commutes):
        if in_any_order:
            # Of two `let`s with one name the later counts, so those keep their order.
            run = iter(
                sorted(run, key=lambda s: s.name.text if isinstance(s, steps.Let) else _text(s))
            )
        found += map(_text, run)
    return tuple(found)


def _text(step: object) -> str:
    if isinstance(step, steps.Require):
        # The wrappers of a condition commute, or else `conflicts` has refused them.
        return repr(sorted(map(plain, mentions(step))))
    if isinstance(step, steps.ChooseAction):
        actions = (sorted(n.text for n in names) for names in (step.actions, step.fallbacks))
        return repr((wording(step.chooser), *actions))
    if isinstance(step, steps.TakeTurns):
        tests = (sorted(map(plain, mentions(test))) for test in (step.skipping, step.until))
        return repr((step.once, wording(step.first), *tests, _block(step.body)))
    if isinstance(step, steps.Do):
        return repr((plain(step.name.text), wording(step.arguments)))
    if not any(isinstance(child, steps.Step) for child in children(step)):
        return repr(wording(step))
    blocks = [getattr(step, name, ()) for name in ("body", "then", "otherwise", "arms")]
    heading = tuple(child for child in children(step) if not isinstance(child, steps.Step))
    return repr((type(step), wording(heading), *map(_block, blocks)))


def _rivals(game: Ruleset, overlays: list[Overlay], draft: Draft) -> Iterator[Problem]:
    """New triggers and endings of unrelated variants that can apply at the same moment."""
    by_name = {overlay.name: overlay for overlay in overlays}
    added = [
        (by_name[a.variant], rule)
        for a in draft.amendments
        if (a.verb, a.part) == ("added", "")
        and isinstance(rule := draft.rules.get((a.kind, a.name)), rules.Trigger | rules.Ending)
    ]
    uses = Uses(evolve(game, rules=tuple(draft.rules.values())))
    for (first, one), (last, other) in combinations(added, 2):
        draft.spend(10, other.span)
        if first is last or first.name in last.follows:
            continue
        if what := _rivalry(one, other, uses):
            yield _warning(what, (first.name, one.name.span), (last.name, other.name.span))


def _rivalry(one: Rule, other: Rule, uses: Uses) -> str:
    match one, other:
        case rules.Ending(), rules.Ending():
            if (one.outcome, bool(one.each)) != (other.outcome, bool(other.each)) or one.each:
                return "their endings may hold at once with different results"
        case rules.Trigger(), rules.Trigger() if _same_moment(one, other, uses):
            ours, theirs = (list(uses.nodes_under(trigger.body)) for trigger in (one, other))
            if shared := _hazards(ours, theirs, uses) | _hazards(theirs, ours, uses):
                return f"their triggers fire together and both use `{min(shared)}`"
    return ""


def _same_moment(one: rules.Trigger, other: rules.Trigger, uses: Uses) -> bool:
    match one.cause, other.cause:
        case rules.TurnEdge() as a, rules.TurnEdge() as b:
            return a.starts == b.starts
        case rules.Resigns(), rules.Resigns():
            return True
        case rules.Enters() as a, rules.Enters() as b:
            return a.zone.text == b.zone.text and uses.may_overlap(a.cards.things, b.cards.things)
        case rules.Lands() as a, rules.Lands() as b:
            return uses.may_overlap(a.places.things, b.places.things)
    return False


def _hazards(writer: list[object], reader: list[object], uses: Uses) -> set[str]:
    """What the one changes and the other uses, apart from a number that both only add to."""
    sums = tuple(n.target for n in reader if isinstance(n, steps.Assign) and n.operator != "=")
    summed = set(map(id, nodes(sums)))
    used = [node for node in reader if isinstance(node, Name)]
    read = {name.text for name in used if id(name) not in summed}
    named = {node.text for node in writer if isinstance(node, Name)}
    shared: set[str] = set()
    for step in writer:
        if isinstance(step, steps.Assign):
            against = {name.text for name in used} if step.operator == "=" else read
            shared |= {stored_in(step.target)} & against
        elif isinstance(step, steps.RollDice):
            shared |= {step.name.text} & {name.text for name in used}
        elif isinstance(step, steps.Move | steps.Deal):
            shared |= named & read & (uses.zones | uses.pieces)
            if stored_in(step.target) not in uses.zones:
                shared |= read & {"at", *uses.pieces}
    return shared
