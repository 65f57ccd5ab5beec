"""Finds the changes that have no effect, by making them one at a time and comparing the rules."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from attrs import define, evolve

from hoyle.errors import Problem, did_you_mean
from hoyle.limits import Limits
from hoyle.source import Span
from hoyle.syntax import changes, rules
from hoyle.syntax.changes import Change, Variant
from hoyle.syntax.edits import Inside
from hoyle.syntax.rules import Rule, Ruleset
from hoyle.syntax.steps import ChooseAction
from hoyle.syntax.walk import nodes, walk, wording
from hoyle.variants.applying import apply
from hoyle.variants.draft import Draft, Key, in_words
from hoyle.variants.ordering import Overlay
from hoyle.variants.original import first_original, is_original

_NO_EFFECT = "this change has no effect"


@define
class _Made:
    """A change that has been made, with what is left of it."""

    variant: Overlay
    span: Span
    keys: set[Key]
    """The rules that it altered."""
    spans: set[Span] | None
    """Those of its nodes that are still in the rules, or None if it only took something away."""


def changes_without_effect(
    game: Ruleset, variants: Sequence[tuple[Overlay, Variant]], limits: Limits
) -> Iterator[Problem]:
    """A warning for each change that leaves the rules as they were, or that a later one undoes."""
    draft = Draft(game, limits)
    standing: list[_Made] = []
    offers: list[tuple[Overlay, changes.Offer]] = []
    for overlay, variant in variants:
        draft.begin(overlay)
        for change in _one_by_one(variant.changes):
            if isinstance(change, changes.Offer):
                offers.append((overlay, change))
            else:
                yield from _make(change, standing, draft)
    yield from _idle_offers(offers, draft)
    examples = draft.names("example")
    for overlay, variant in variants:
        # It may name an example of a variant that it comes `after`, and that is not in force.
        if all(other.text in overlay.follows for other in variant.follows):
            lines = (line for line in variant.changes if isinstance(line, changes.Overturns))
            for name in (n for line in lines for n in line.examples if n.text not in examples):
                message = f"there is no example called `{name.text}` to overturn"
                yield Problem(name.span, message, did_you_mean(name.text, examples))


def _one_by_one(made: Iterable[Change]) -> Iterator[Change]:
    for change in made:
        if isinstance(change, Inside | changes.InCard) and change.edits:
            head = evolve(change, edits=())
            if isinstance(head, Inside):
                yield from (evolve(head, edits=(e,), text="", span=e.span) for e in change.edits)
                yield from [head] if head.text else []
                continue
            if not head.whole and not head.parts and not any(map(_says_more, head.cards)):
                yield from (evolve(head, edits=(e,), span=e.span) for e in change.edits)
                continue
        yield change


def _says_more(card: rules.Card) -> bool:
    return bool(card.cells or card.message)


def _make(change: Change, standing: list[_Made], draft: Draft) -> Iterator[Problem]:
    before, noted, variant = dict(draft.rules), len(draft.amendments), draft.variant
    apply([change], draft)
    altered = [key for key in before | draft.rules if before.get(key) is not draft.rules.get(key)]
    old = [before[key] for key in altered if key in before]
    new = [draft.rules[key] for key in altered if key in draft.rules]
    if not altered and len(draft.amendments) == noted:
        return  # It changes no rule, or another variant has made the very same change.
    if _is_only_original(change) or _say_the_same(old, new):
        if not _repeats_a_stranger(noted, draft):
            yield Problem(change.span, f"{_NO_EFFECT}: the rules say this already", "take it out")
        return
    if isinstance(change, changes.Remove) and any(isinstance(r, rules.Surface) for r in old):
        message = "this removes only the board's look: its places and lanes stay"
        yield Problem(change.span, message, "to have other places, write `replace board:`")
    were, are = _spans(old), _spans(new)
    draft.spend(len(were) // 10, change.span)
    rewrites = isinstance(change, changes.Replace) and not first_original(change)
    for earlier in [made for made in standing if not made.keys.isdisjoint(altered)]:
        if earlier.spans is not None:
            earlier.spans -= were - are
        if not earlier.spans and (rewrites or earlier.spans is not None):
            standing.remove(earlier)
            yield _undone(earlier, change, variant)
    # Each variant says which numbers of players it suits and what its cards do; the last counts.
    if any(kind not in ("players", "card") for kind, _ in altered):
        own = {span for span in are - were if _is_within(span, change.span)}
        if own or (isinstance(change, Inside) and change.edits):
            standing.append(_Made(variant, change.span, set(altered), own or None))


def _is_only_original(change: Change) -> bool:
    match change:
        case changes.Replace(rules.Definition(parameters=given, value=value, text="")):
            return is_original(value, given)
        case changes.Set(value=value):
            return is_original(value, ())
    return False


def _say_the_same(old: list[Rule], new: list[Rule]) -> bool:
    """Whether the new rules are worded as the old, and bring no new sentence for the rule book."""
    were, are = ({"", *(getattr(rule, "text", "") for rule in side)} for side in (old, new))
    return are <= were and Counter(map(wording, old)) == Counter(map(wording, new))


def _repeats_a_stranger(noted: int, draft: Draft) -> bool:
    """Whether an unrelated variant has set the same cell, so that each has an effect alone."""
    known = {draft.variant.name, *draft.variant.follows}
    places = {(a.kind, a.name, a.part, a.column) for a in draft.amendments[noted:]}
    earlier = (a for a in draft.amendments[:noted] if a.variant not in known)
    return any((a.kind, a.name, a.part, a.column) in places for a in earlier)


def _spans(found: list[Rule]) -> set[Span]:
    return {span for node in nodes(tuple(found)) if (span := getattr(node, "span", None))}


def _is_within(inner: Span, outer: Span) -> bool:
    return inner.source == outer.source and outer.line <= inner.line <= outer.end_line


def _undone(lost: _Made, change: Change, variant: Overlay) -> Problem:
    who = "a later line" if lost.variant is variant else f"`{variant.name}`"
    hint = "" if isinstance(change, changes.Remove) else "to keep both, build on `original` here"
    later = Problem(change.span, "this takes its place", hint)
    return Problem(lost.span, f"{_NO_EFFECT}, since {who} undoes it", related=(later,))


def _idle_offers(offers: list[tuple[Overlay, changes.Offer]], draft: Draft) -> Iterator[Problem]:
    """Offers are judged against the choices as they are written."""
    choices = [
        (key, {name.text for name in (*node.actions, *node.fallbacks)}, node)
        for key, rule in (draft.rules.items() if offers else ())
        for node in walk(rule)
        if isinstance(node, ChooseAction)
    ]
    offered: dict[tuple[str, str], set[str]] = {}
    for variant, offer in offers:
        old = offer.beside.text
        beside = [choice for choice in choices if old in choice[1]]
        draft.spend(len(choices), offer.span)
        for name in offer.actions:
            by = offered.setdefault((name.text, old), set())
            message = f"{_NO_EFFECT}: `{name.text}` is already offered wherever `{old}` is"
            if name.text not in draft.names("action"):
                yield Problem(name.span, f"{_NO_EFFECT}: the action `{name.text}` is removed")
            elif not by.isdisjoint({variant.name, *variant.follows}):
                yield Problem(name.span, message, "take it out")
            elif beside and all(name.text in names for _, names, _ in beside):
                key, _, choice = beside[0]
                late = {fallback.text for fallback in choice.fallbacks}
                hint = "take it out"
                if (name.text in late) != (old in late):
                    hint = f"to move it across `otherwise`, `replace` the step in {in_words(key)}"
                yield Problem(name.span, message, hint, (Problem(choice.span, "it is here"),))
            by.add(variant.name)
