"""Which cards each block is written for, and the text that each card gets."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from attrs import evolve

from hoyle.check.environment import Environment, Scope
from hoyle.check.expressions import lower
from hoyle.check.expressions.collections import fixed_things
from hoyle.check.report import Mistake
from hoyle.check.values import Numbers, Value, thing
from hoyle.core.texts import Sentence, Term, literal
from hoyle.errors import did_you_mean
from hoyle.syntax.expressions import Message, Name
from hoyle.syntax.rules import Card, Effect, Pack
from hoyle.wording import noun
from hoyle.wording.templates import placeholders

Part = TypeVar("Part", Card, Effect)


def declare_card_groups(env: Environment) -> None:
    """A block can name a card, a table of cards, or a member of a pack's kind."""
    if not env.rules_of(Card):
        return
    catalogue, members = env.catalogue, dict[str, list[int]]()
    for pack in env.rules_of(Pack):
        for card in env.card_tables.get(pack.name.text, ()):
            for cell in filter(None, (catalogue.columns[card].get(k.text) for k in pack.kinds)):
                members.setdefault(catalogue.names[cell.constant or 0], []).append(card)
    env.card_groups = {
        **{name: tuple(cards) for name, cards in members.items()},
        **env.card_tables,
        **{catalogue.names[card]: (card,) for card in env.copies},
    }


def cards_named(env: Environment, names: Iterable[Name]) -> tuple[int, ...]:
    found: set[int] = set()
    for name in names:
        if name.text not in env.card_groups:
            hint = did_you_mean(name.text, [*env.card_groups][:2000])
            hint = hint or f"to add the card here, write `card {name.text} in TABLE:`"
            raise Mistake(name.span, f"there is no card called `{name.text}`", hint)
        found.update(env.card_groups[name.text])
    return tuple(sorted(found))


def it_in(env: Environment, names: Sequence[Name]) -> dict[str, Value]:
    """`it` in a block's rule, where no one copy is at hand: the block's card, or all of them."""
    if not names:
        return {}
    cards = cards_named(env, names)
    return {"it": thing(cards[0]) if len(cards) == 1 else fixed_things(cards)}


def most_specific(env: Environment, parts: Iterable[Part]) -> dict[int, Part]:
    """For each card, the part that is written for the fewest cards, or the later of two such."""
    groups = env.card_groups
    known = (part for part in parts if part.name.text in groups)
    ordered = sorted(known, key=lambda part: -len(groups[part.name.text]))
    return {card: part for part in ordered for card in groups[part.name.text]}


def write_texts(env: Environment) -> None:
    blocks = env.rules_of(Card)
    for block in blocks:
        with env.report.noting():
            cards_named(env, [block.name])
    for card, block in most_specific(env, (block for block in blocks if block.message)).items():
        # A variant that takes away what a text quotes has only lost the text.
        excused = env.ruleset.amended and block.span.source == env.ruleset.span.source
        with env.report.as_warnings() if excused else env.report.noting():
            assert block.message
            env.catalogue.texts[card] = _filled(Scope(env, {"it": thing(card)}), block.message)


def _filled(scope: Scope, message: Message) -> Sentence:
    """A card's text, whose values are all known before play."""
    text, terms = scope.env.texts[message.span], {}
    parts = [part for part in message.parts if not isinstance(part, str)]
    for name, part in zip(placeholders(text.template), parts, strict=True):
        value = lower.fixed_scalar(scope, part, "a card's text")
        written = scope.env.catalogue.written(value.constant or 0, value.type)
        if isinstance(value.type, Numbers):
            terms[name] = Term(value.constant or 0, literal("", written))
            text = evolve(text, count=text.count or name)
        else:
            terms[name] = noun(written, written)
    return Sentence(text, tuple(terms.items()))
