"""Finds the sentences that may no longer be true of their rules."""

import re
from collections.abc import Iterator

from hoyle.errors import Problem, did_you_mean
from hoyle.game import Rules
from hoyle.rulebook.reach import Reach
from hoyle.syntax import rules as kinds
from hoyle.syntax.walk import mentions
from hoyle.variants import Amendment, Assembly
from hoyle.variants.draft import Key, in_words, key_of
from hoyle.wording.catalogue import QUOTE

_KINDS = (
    "definition",
    "action",
    "procedure",
    "trigger",
    "law",
    "effect",
    "reaction",
    "flow",
    "ending",
)
"""The rules whose sentences say what they do. That of a setting, say, holds for any value."""
_ADDITIONS = ("added", "extended")
_UNREAD = kinds.Card | kinds.Example | kinds.Invariant
_NUMBERS = dict(
    enumerate(re.findall(r"\w+", "two three four five six seven eight nine ten eleven twelve"), 2)
)


def unworded(assembly: Assembly) -> Iterator[Amendment]:
    """The changes to rules that neither their own variant nor one that follows it has worded."""
    follows = {variant.name: variant.follows for variant in assembly.variants}
    worded = {(name, key) for last, key in assembly.worded for name in (last, *follows[last])}
    for change in assembly.changes:
        is_worded = (change.variant, (change.kind, change.name)) in worded
        if change.kind in _KINDS and (change.part or change.verb != "added") and not is_worded:
            yield change


def stale(assembly: Assembly) -> dict[Key, Amendment]:
    """Each rule that has lost some part since its sentence was written, with the first such change.

    A rule that has only gained steps still does what its sentence says.
    """
    order = {variant.name: index for index, variant in enumerate(assembly.variants)}
    written = {key: order[name] for name, key in sorted(assembly.worded, key=lambda w: order[w[0]])}
    told = {key_of(rule) for rule in assembly.ruleset.rules if getattr(rule, "text", "")}
    found: dict[Key, Amendment] = {}
    for change in unworded(assembly):
        key = change.kind, change.name
        is_later = order[change.variant] > written.get(key, -1)
        if key in told and is_later and change.verb not in _ADDITIONS:
            found.setdefault(key, change)
    return found


def sentence_warnings(rules: Rules) -> Iterator[Problem]:
    """Stale sentences, numbers that a setting has left behind, and quotes of unknown settings."""
    every = [r for r in rules.assembly.ruleset.rules if not isinstance(r, _UNREAD)]
    told = {key_of(rule): (rule, text) for rule in every if (text := getattr(rule, "text", ""))}
    for key, change in stale(rules.assembly).items():
        message = f"this changes {in_words(key)}, and leaves its sentence"
        hint = "write the sentence that is true now, even if it is the same"
        old = Problem(told[key][0].span, f'it says "{told[key][1]}"')
        yield Problem(change.span, message, hint, (old,))
    yield from _old_card_texts(rules.assembly)
    game = rules.assembly.ruleset
    said = [
        ("file", game.span, game.text),
        *(("file", v.span, v.text) for v in rules.assembly.variants),
    ]
    said += [("rule", getattr(rule, "name", rule).span, text) for rule, text in told.values()]
    for what, span, text in said:
        for name in QUOTE.findall(text):
            if name not in rules.settings:
                message = f"`{name}` is not a setting, so this {what}'s sentence shows it in braces"
                hint = did_you_mean(name, rules.settings) or "a sentence can quote only a setting"
                yield Problem(span, message, hint)
    yield from _old_numbers(rules, {k: told[k] for k in told if k[0] in _KINDS})


def _old_card_texts(assembly: Assembly) -> Iterator[Problem]:
    """A variant changes a rule that has no sentence but the text of its card."""
    rules = {key_of(rule): rule for rule in assembly.ruleset.rules}
    found: dict[str, Problem] = {}
    for change in unworded(assembly):
        rule = rules.get((change.kind, change.name))
        if change.verb in _ADDITIONS or getattr(rule, "text", None):
            continue
        later = assembly.changes[assembly.changes.index(change) :]
        since = {each.variant for each in later}
        reworded = {c.name for c in assembly.changes if c.kind == "card" and c.variant in since}
        names = (rule.name,) if isinstance(rule, kinds.Effect) else getattr(rule, "cards", ())
        for name in (name.text for name in names if name.text not in reworded):
            if isinstance(card := rules.get(("card", name)), kinds.Card) and card.text:
                message = f"this changes what `{name}` does, and leaves its text"
                hint = f"write the text that is true now under `in card {name}:`"
                old = Problem(card.span, f'it says "{card.text}"')
                found.setdefault(name, Problem(change.span, message, hint, (old,)))
    yield from found.values()


def _old_numbers(rules: Rules, told: dict[Key, tuple[kinds.Rule, str]]) -> Iterator[Problem]:
    """A variant sets a setting, and a rule that uses it spells out the game's own value."""
    changes = [c for c in rules.assembly.changes if (c.verb, c.kind) == ("set", "setting")]
    if not changes:
        return
    game, reach = rules.assembly.with_only((), rules.limits).ruleset, Reach(rules.assembly.ruleset)
    usual = {r.name.text: r.value for r in game.rules if isinstance(r, kinds.Setting)}
    reworded = {key for _, key in rules.assembly.worded}
    for key, (rule, text) in told.items():
        if key in reworded or rule.span.source != game.span.source:
            continue
        words = set(re.findall(r"\w+", text.casefold()))
        for change in changes:
            old = getattr(usual.get(change.name), "value", None)
            if type(old) is not int or old == rules.settings.get(change.name):
                continue
            said = words & {str(old), _NUMBERS.get(old)}
            if said and change.name in mentions((rule, *reach.of([rule]))):
                message = f"the sentence of {in_words(key)} still says {min(said)}"
                hint = f"reword it, and write `{{{change.name}}}` for the number"
                yield Problem(
                    change.span, message, hint, (Problem(rule.span, f'it says "{text}"'),)
                )
