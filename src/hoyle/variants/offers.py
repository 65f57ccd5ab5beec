"""Puts new actions into the game's choices, and takes removed ones out.

This waits until every variant has been applied, so that it also reaches the choices that another
variant writes, whichever of the two comes first.
"""

from collections.abc import Callable

from attrs import evolve

from hoyle.errors import Problem, RulesError
from hoyle.syntax.changes import Offer
from hoyle.syntax.expressions import Name
from hoyle.syntax.steps import Block, ChooseAction
from hoyle.syntax.walk import rewritten, walk
from hoyle.variants.draft import Amendment, Draft, Exhausted, Key, mistake
from hoyle.variants.editing import Scripted


def settle_offers(draft: Draft) -> list[Problem]:
    """Make the offers, and then withdraw the actions that are gone. Gives what went wrong."""
    problems: list[Problem] = []
    for variant, offer in draft.offers:
        try:
            _offer(variant, offer, draft)
        except Exhausted:
            raise
        except RulesError as error:
            problems.extend(error.problems)
    if gone := draft.withdrawn - set(draft.names("action")):
        for key in _offering(gone, draft):
            _rewrite(key, lambda choice: _without(choice, gone), draft)
    return problems


def _offer(variant: str, offer: Offer, draft: Draft) -> None:
    old = offer.beside
    for name in (*offer.actions, old):
        if name.text not in draft.withdrawn:
            draft.find("action", name)
    keys = _offering({old.text}, draft)
    if not keys:
        hint = "name an action that stands in a `choose`"
        raise mistake(old.span, f"`{old.text}` is never offered itself", hint)

    def widened(choice: ChooseAction) -> Block:
        present = {name.text for name in (*choice.actions, *choice.fallbacks)}
        new = {name.text: name for name in offer.actions if name.text not in present}

        def beside_old(names: tuple[Name, ...]) -> tuple[Name, ...]:
            return (*names, *new.values()) if any(n.text == old.text for n in names) else names

        actions, fallbacks = beside_old(choice.actions), beside_old(choice.fallbacks)
        return (evolve(choice, actions=actions, fallbacks=fallbacks),)

    for key in keys:
        _rewrite(key, widened, draft)
        draft.amendments.append(Amendment(variant, "extended", *key, "", offer.span, None))


def _without(choice: ChooseAction, gone: set[str]) -> Block:
    actions, fallbacks = (
        tuple(name for name in names if name.text not in gone)
        for names in (choice.actions, choice.fallbacks)
    )
    if not actions:
        actions, fallbacks = fallbacks, ()
    return (evolve(choice, actions=actions, fallbacks=fallbacks),) if actions else ()


def _offering(actions: set[str], draft: Draft) -> list[Key]:
    keys: dict[Key, None] = {}
    for key, rule in draft.rules.items():
        for node in walk(rule.body if isinstance(rule, Scripted) else ()):
            draft.spend(1, rule.span)
            if isinstance(node, ChooseAction) and any(
                name.text in actions for name in (*node.actions, *node.fallbacks)
            ):
                keys[key] = None
    return list(keys)


def _rewrite(key: Key, change: Callable[[ChooseAction], Block], draft: Draft) -> None:
    draft.rules[key] = rewritten(
        draft.rules[key], lambda node: change(node) if isinstance(node, ChooseAction) else None
    )
