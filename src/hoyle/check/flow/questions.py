"""The question of each kind of choice: its author's sentence or the engine's, and its facts."""

from collections.abc import Sequence

from attrs import evolve

from hoyle.analysis.folding import slot
from hoyle.check.captions import caption
from hoyle.check.flow.context import Context
from hoyle.check.values import Zone
from hoyle.core.captions import UNLIMITED, Caption, Question
from hoyle.core.decisions import Option
from hoyle.core.expressions import FALSE, Const, Expression
from hoyle.core.texts import Text
from hoyle.core.visibility import Sort
from hoyle.syntax.expressions import Message
from hoyle.syntax.rules import Reaction
from hoyle.syntax.steps import ChooseAction, ChooseCards, Chooser, ChooseValue
from hoyle.wording import noun, texts, verb
from hoyle.wording.templates import placeholders


def of_actions(context: Context, step: ChooseAction, offered: Sequence[Option]) -> Question:
    sentence = texts.CHOOSE_A_MOVE.sentence()
    match [option for option in offered if option.action != "pass" or option.picks]:
        case [only] if only.text.template:
            sentence = only.text.sentence()
        case [only]:
            sentence = texts.CHOOSE.sentence(action=verb(only.action))
    own = caption(context.scope, step.asking)
    return _question(context, step.chooser, own, Caption(sentence, ()))


def of_values(context: Context, step: ChooseValue, zone: Zone | None) -> Question:
    name, address = verb(step.parameters[0].name.text), _address(zone)
    plain = Caption(texts.CHOOSE.sentence(action=name), ())
    if zone and len(step.parameters) == 1:
        sentence = texts.CHOOSE_A_CARD.sentence(name=name, zone=0)
        plain = Caption(sentence, ((Sort.ZONE, address),))
    own = caption(context.scope, step.asking)
    return evolve(_question(context, step.chooser, own, plain), zone=address)


def of_cards(
    context: Context,
    step: ChooseCards,
    zone: Zone,
    counts: tuple[Expression, Expression | None],
    sums: tuple[Expression, Expression] | None,
) -> Question:
    """Takes the least and the most cards, and any sum that is needed and what is left of it."""
    (least, most), (needed, left) = counts, sums or (UNLIMITED, UNLIMITED)
    name, address = verb(step.name.text), _address(zone)
    if step.column:
        column = noun(step.column.text)
        sentence = texts.CHOOSE_WORTH.sentence(name=name, zone=0, count=3, column=column)
    elif most is None:
        sentence = texts.CHOOSE_ANY_CARDS.sentence(name=name, zone=0)
    elif most is least:
        sentence = texts.CHOOSE_CARDS.sentence(name=name, zone=0, count=2)
    else:
        sentence = texts.CHOOSE_SOME_CARDS.sentence(name=name, zone=0, least=1, count=2)
    numbers = ((Sort.NUMBER, code) for code in (least, most or UNLIMITED, needed))
    plain = Caption(sentence, ((Sort.ZONE, address), *numbers))
    return evolve(
        _question(context, step.chooser, caption(context.scope, step.asking), plain),
        zone=address,
        least=least,
        most=most or UNLIMITED,
        needed=needed,
        left=left,
        column=step.column.text if step.column else "",
    )


def of_reactions(context: Context, chooser: Chooser, reaction: Reaction, zone: Zone) -> Question:
    plain = Caption(texts.REACT.sentence(action=verb(reaction.procedure.text)), ())
    own = caption(context.scope, reaction.asking)
    return evolve(_question(context, chooser, own, plain), zone=_address(zone))


def declining(
    context: Context, option: Option, own: Message | None, text: Text, name: str = ""
) -> Option:
    """A `pass`, with a label that says what it declines."""
    plain = text.sentence(**{blank: verb(name) for blank in placeholders(text.template)})
    return evolve(option, label=caption(context.scope, own) or Caption(plain, ()))


def _question(context: Context, chooser: Chooser, own: Caption | None, plain: Caption) -> Question:
    me, action = context.scope.me, context.action if context.in_action else 0
    calls = context.lowering.calls
    part_of = slot(calls.action_slot(context.routine)) if action is None else Const(action)
    asker = me.code if me and chooser.seat else FALSE
    return Question(own or plain, own is not None, part_of, asker)


def _address(zone: Zone | None) -> Expression:
    """Cards that have been chosen still lie where they were chosen from."""
    while zone and zone.picked_from:
        zone = zone.picked_from
    return zone.address if zone else FALSE
