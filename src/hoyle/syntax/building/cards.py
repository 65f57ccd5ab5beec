"""Builds a card's block, which becomes several rules, and the changes that it may hold."""

from collections.abc import Sequence
from functools import lru_cache

from attrs import evolve, frozen

from hoyle.source import Source, Span
from hoyle.syntax import changes, edits, rules, steps
from hoyle.syntax.building.expressions import mistake
from hoyle.syntax.building.rules import RuleBuilder
from hoyle.syntax.building.steps import Body, only_steps, part_captions
from hoyle.syntax.captions import captioned
from hoyle.syntax.changes import Change
from hoyle.syntax.edits import Edit
from hoyle.syntax.expressions import Expression, Index, Message, Name, Number
from hoyle.syntax.rules import Card, CardCell, Effect, Lasting, Pattern, Reaction, Rule, Trigger

_Part = Effect | Trigger | Reaction | Lasting
_Line = Message | CardCell | _Part


@frozen
class _Block:
    """The lines of a block, as rules for the cards that it names."""

    cards: tuple[Card, ...]
    parts: tuple[Rule, ...]


def as_name(label: Name | Number) -> Name:
    return label if isinstance(label, Name) else Name(str(label.value), label.span)


class CardBuilder(RuleBuilder):
    """Builds card blocks."""

    def labels(self, _: Span, *labels: Name | Number) -> tuple[Name, ...]:
        return tuple(map(as_name, labels))

    def card(
        self, span: Span, names: tuple[Name, ...], table: Name | None, *lines: _Line
    ) -> list[Rule]:
        block = _block(span, names, table, lines)
        return [*block.cards, *block.parts]

    def card_text(self, _: Span, message: Message) -> Message:
        return message

    def card_cell(self, span: Span, column: Name, value: Expression) -> CardCell:
        if not isinstance(value, Name | Number):
            raise mistake(value.span, "a cell holds a plain number or name", "write its value out")
        if column.text == "name":
            raise mistake(column.span, "a card's name stands after `card`", "remove this line")
        return CardCell(column, value, span)

    def effect(self, span: Span, body: Body) -> Effect:
        return Effect(Name("effect", span), only_steps(body), "", span)

    def reaction(
        self,
        span: Span,
        name: Name,
        zone: Expression,
        procedure: Name,
        parameters: tuple[Name, ...],
        body: Body,
    ) -> Reaction:
        text, block, captions = part_captions(body)
        reaction = Reaction(name, (), zone, procedure, parameters, block, text, span)
        return captioned(reaction, captions)

    def lasting(self, span: Span, zone: Expression, *made: Change) -> Lasting:
        match zone:
            case Name():
                name, holder = zone, None
            case Index(Name() as name, Name() as holder):
                pass
            case _:
                hint = "a name in square brackets is given to its owner, as in `played[holder]`"
                raise mistake(zone.span, "after `while in` comes the name of a zone", hint)
        return Lasting(name, (), name, holder, tuple(map(_passing, made)), "", span)

    def nesting(self, span: Span, depth: Expression, text: str) -> Rule:
        return rules.Nesting(depth, text, span)

    def do_effect(self, span: Span, card: Expression) -> steps.Step:
        return steps.DoEffect(card, span)

    def cancel(self, span: Span) -> steps.Step:
        return steps.Cancel(span)

    def replace_card(self, span: Span, block: list[Rule]) -> Change:
        cards = tuple(rule for rule in block if isinstance(rule, Card))
        parts = (changes.Add(rule, rule.span) for rule in block if not isinstance(rule, Card))
        return changes.InCard(cards, tuple(parts), (), True, span)

    def replace_part(self, span: Span, part: _Part) -> changes.Replace:
        return changes.Replace(part, span)

    def inside_card(
        self, span: Span, names: tuple[Name, ...], *lines: _Line | changes.Replace | Edit
    ) -> Change:
        block = _block(span, names, None, [line for line in lines if isinstance(line, _Line)])
        parts: list[changes.Add | changes.Replace] = []
        for line in lines:
            if isinstance(line, changes.Replace) and isinstance(line.rule, _Part):
                parts += [changes.Replace(rule, line.span) for rule in _owned(line.rule, names)]
        parts += [changes.Add(rule, rule.span) for rule in block.parts]
        inner = tuple(line for line in lines if isinstance(line, Edit))
        return changes.InCard(block.cards, tuple(parts), inner, False, span)


def _block(
    span: Span, names: tuple[Name, ...], table: Name | None, lines: Sequence[_Line]
) -> _Block:
    cells: dict[str, CardCell] = {}
    for cell in (line for line in lines if isinstance(line, CardCell)):
        if cells.setdefault(cell.name.text, cell) is not cell:
            raise mistake(cell.name.span, f"this card has its `{cell.name.text}` already")
    for extra in [line for line in lines if isinstance(line, Effect)][1:]:
        raise mistake(extra.span, "a card has only one `effect`", "join them")
    sentences = [line for line in lines if isinstance(line, Message)]
    message = None
    if sentences:
        parts = (part for sentence in sentences for part in (" ", *sentence.parts))
        message = Message(tuple(parts)[1:], sentences[0].span)
    text = " ".join(map(_as_written, sentences))
    return _Block(
        tuple(Card(name, table, tuple(cells.values()), message, text, span) for name in names),
        tuple(rule for line in lines if isinstance(line, _Part) for rule in _owned(line, names)),
    )


def _as_written(sentence: Message) -> str:
    return "".join(p if isinstance(p, str) else f"{{{_source_of(p.span)}}}" for p in sentence.parts)


def _source_of(span: Span) -> str:
    return _lines(span.source)[span.line - 1][span.column - 1 : span.end_column - 1]


@lru_cache(maxsize=1)
def _lines(source: Source) -> list[str]:
    return source.text.split("\n")


def _owned(part: _Part, names: tuple[Name, ...]) -> list[Rule]:
    """A part of a block, as the rules that say whose it is."""
    match part:
        case Effect():
            return [evolve(part, name=name) for name in names]
        case Lasting():
            label = f"{', '.join(name.text for name in names)} in {part.zone.text}"
            return [evolve(part, name=Name(label, part.zone.span), cards=names)]
        case Trigger(cause=rules.Enters(Pattern(None, Name("it") as it, span)) as cause):
            named = evolve(cause, cards=Pattern(it, it, span))
            return [evolve(part, cause=named, cards=names)]
    return [evolve(part, cards=names)]


def _passing(change: Change) -> rules.Definition | rules.Procedure | edits.Inside:
    """A change that can come and go in play."""
    match change:
        case changes.Replace(rules.Definition() | rules.Procedure() as rule):
            return rule
        case changes.Set(name, None, value, span):
            return rules.Definition(name, (), value, "", span)
        case edits.Inside(edits=inner):
            for edit in inner:
                match edit:
                    case edits.Reword():
                        hint = "put a value in the sentence, and let the card change that"
                        raise mistake(edit.span, "a card cannot change these words in play", hint)
                    case edits.ReplaceStep(_, True, [step]) if not isinstance(step, steps.Require):
                        hint = "give its value a name with `define`, and replace that"
                        raise mistake(edit.span, "a card cannot replace this step in play", hint)
            return change
    hint = "it can `replace` a definition or a procedure, or edit steps with `in action NAME:`"
    raise mistake(change.span, "a card cannot make this change in play", hint)
