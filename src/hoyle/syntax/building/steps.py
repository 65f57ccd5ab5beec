"""Builds steps, and the lines of an example."""

from typing import Any, TypeVar

from attrs import frozen
from lark import Token

from hoyle.source import Span
from hoyle.syntax import examples, steps
from hoyle.syntax.building.expressions import ExpressionBuilder, Ranking, mistake
from hoyle.syntax.captions import Caption, captioned, stray_caption
from hoyle.syntax.examples import MoveText
from hoyle.syntax.expressions import Call, Expression, Index, Message, Name
from hoyle.syntax.steps import Block, Chooser, Parameter, Step

T = TypeVar("T")


@frozen
class Sentence:
    """A line of a rule's text."""

    text: str
    span: Span


Body = tuple[Step | Sentence | Caption, ...]
Remarks = tuple[Message | None, tuple[Caption, ...]]
"""What ends a choice: its `else`, and its captions."""


def part_text(lines: tuple[T | Sentence | Caption, ...]) -> tuple[str, tuple[T, ...]]:
    """The text that opens a block, and the rest of its lines."""
    text: list[str] = []
    rest: list[T] = []
    for line in lines:
        if isinstance(line, Caption):
            raise stray_caption(line)
        if not isinstance(line, Sentence):
            rest.append(line)
        elif rest:
            raise _stray(line)
        else:
            text.append(line.text)
    return " ".join(text), tuple(rest)


def part_captions(body: Body) -> tuple[str, Block, tuple[Caption, ...]]:
    """The text, the steps and the captions of an action or a reaction."""
    captions = tuple(line for line in body if isinstance(line, Caption))
    return *part_text(tuple(line for line in body if not isinstance(line, Caption))), captions


def only_steps(body: Body) -> Block:
    """A block inside a rule, which has no text of its own."""
    for line in body:
        if isinstance(line, Sentence):
            raise _stray(line)
    return part_text(body)[1]


def _stray(sentence: Sentence) -> Exception:
    hint = "put `say` before it to tell the players, or `#` to make it a comment"
    return mistake(sentence.span, "a rule's text must be the first line of that rule's block", hint)


class StepBuilder(ExpressionBuilder):
    """Builds steps."""

    def sentence(self, span: Span, text: Token) -> Sentence:
        return Sentence(text[1:-1], span)

    def block(self, _: Span, *lines: Step | Sentence | Caption) -> Body:
        return lines

    def parameters(self, _: Span, *parameters: Parameter) -> tuple[Parameter, ...]:
        return parameters

    def parameter(self, span: Span, name: Name, source: Expression) -> Parameter:
        return Parameter(name, source, span)

    def branch(
        self,
        span: Span,
        condition: Expression,
        then: Body,
        otherwise: Body | steps.If | None = None,
    ) -> steps.If:
        match then:
            case [steps.If(otherwise=[stray, *_]) as inner] if inner.span.line == span.line:
                hint = "start the second `if` on a line of its own, and line the `else` up"
                raise mistake(stray.span, "this `else` could belong to either `if`", hint)
        if isinstance(otherwise, steps.If):
            otherwise = (otherwise,)
        return steps.If(condition, only_steps(then), only_steps(otherwise or ()), span)

    def branches(self, span: Span, otherwise: Body | None, *arms: steps.If) -> steps.Branches:
        return steps.Branches(arms, only_steps(otherwise or ()), span)

    def for_each(
        self,
        span: Span,
        name: Name,
        source: Expression,
        condition: Expression | None,
        sorting: Ranking | None,
        body: Body,
    ) -> Step:
        if sorting:
            source = self.selection(source.span, name, name, source, None, sorting)
        return steps.ForEach(name, source, condition, only_steps(body), span)

    def repeat(self, span: Span, times: Expression | None, body: Body) -> Step:
        return steps.Repeat(times, None, only_steps(body), span)

    def repeat_until(self, span: Span, until: Expression, body: Body) -> Step:
        return steps.Repeat(None, until, only_steps(body), span)

    def turns(self, _: Span, *words: Token) -> bool:
        return "one" in words

    def take_turns(
        self,
        span: Span,
        once: bool,
        first: Expression | None,
        skipping: Expression | None,
        until: Expression | None,
        body: Body,
    ) -> Step:
        return steps.TakeTurns(once, first, skipping, until, only_steps(body), span)

    def at_once(self, span: Span, body: Body) -> Step:
        return steps.AtOnce(only_steps(body), span)

    def named(self, span: Span, name: Name, body: Body) -> Step:
        return steps.Named(name, only_steps(body), span)

    def require(
        self, span: Span, name: Name, condition: Expression, refusal: Message | None
    ) -> Step:
        return steps.Require(name, condition, refusal, span)

    def let(self, span: Span, name: Name, value: Expression) -> Step:
        return steps.Let(name, value, span)

    def local_variable(
        self,
        span: Span,
        name: Name,
        values: tuple[Expression, bool] | None,
        start: Expression | None,
    ) -> Step:
        held, optional = values or (None, False)
        return steps.Var(name, held, optional, start, span)

    def assign(self, span: Span, target: Expression, value: Expression) -> Step:
        return steps.Assign("=", target, value, span)

    def add(self, span: Span, value: Expression, target: Expression) -> Step:
        return steps.Assign("+", target, value, span)

    def subtract(self, span: Span, value: Expression, target: Expression) -> Step:
        return steps.Assign("-", target, value, span)

    def chooser(self, span: Span, *parts: Token | Expression) -> Chooser:
        seat = None if isinstance(parts[0], Token) else parts[0]
        return Chooser(seat, "may" in parts, "secretly" in parts, span)

    def borrowed(self, _: Span, name: Name) -> Name:
        return name

    def choose_action(
        self,
        span: Span,
        chooser: Chooser,
        offered: tuple[Name, ...] | Name,
        fallbacks: tuple[Name, ...] | None,
        actor: Expression | None,
        given: tuple[Parameter, ...] | None,
        captions: tuple[Caption, ...],
    ) -> Step:
        like, actions = (offered, ()) if isinstance(offered, Name) else (None, offered)
        step = steps.ChooseAction(
            chooser, actions, fallbacks or (), span, like=like, actor=actor, given=given or ()
        )
        return captioned(step, captions)

    def caption(self, span: Span, word: Token, message: Message) -> Caption:
        return Caption(str(word), message, span)

    def captions(self, _: Span, *captions: Caption) -> tuple[Caption, ...]:
        return captions

    def remarks(
        self,
        _: Span,
        before: tuple[Caption, ...],
        refusal: Message | None,
        after: tuple[Caption, ...] | None,
    ) -> Remarks:
        return refusal, before + (after or ())

    def choose_value(
        self,
        span: Span,
        chooser: Chooser,
        parameters: tuple[Parameter, ...],
        condition: Expression | None,
        remarks: Remarks,
    ) -> Step:
        refusal, captions = remarks
        return captioned(steps.ChooseValue(chooser, parameters, condition, refusal, span), captions)

    def sort(self, _: Span, *parts: Token | Name) -> tuple[bool, Name | None]:
        return "different" in parts, next((p for p in parts if isinstance(p, Name)), None)

    def worth(
        self, _: Span, total: Expression | None = None, column: Name | None = None
    ) -> tuple[Expression | None, Name | None]:
        return total, column

    def choose_cards(
        self,
        span: Span,
        chooser: Chooser,
        name: Name,
        amount: Expression | None,
        sort: tuple[bool, Name | None],
        zone: Expression,
        worth: tuple[Expression | None, Name | None],
        remarks: Remarks,
    ) -> Step:
        (different, kind), (refusal, captions) = sort, remarks
        if amount is None and not different:
            amount, kind = kind, None
        step = steps.ChooseCards(
            chooser, name, amount, different, kind, zone, *worth, refusal, span
        )
        return captioned(step, captions)

    def roll(self, span: Span, secretly: object, name: Name, source: Expression) -> Step:
        return steps.Roll(name, source, span, secretly is not None)

    def roll_dice(self, span: Span, dice: Expression, kept: Expression | None) -> Step:
        name = dice
        while isinstance(name, Index):
            name = name.target
        if not isinstance(name, Name):
            raise mistake(dice.span, "name what is rolled", "write `roll die: 1..6`")
        return steps.RollDice(name, dice, kept, span)

    def every(self, _: Span, word: Token) -> Token:
        return word

    secretly = its = bookkeeping = ordered = every

    def facing(self, _: Span, *words: Token) -> bool:
        return "down" in words

    def move(
        self,
        span: Span,
        every: object,
        what: Expression,
        to: Expression,
        via: Expression | None,
        face_down: bool | None,
    ) -> Step:
        return steps.Move(every is not None, what, to, via, span, face_down)

    def deal(
        self,
        span: Span,
        amount: Expression,
        source: Expression,
        to: Expression,
        face_down: bool | None,
        name: Name | None,
    ) -> Step:
        return steps.Deal(amount, source, to, name, span, face_down)

    def shuffle(self, span: Span, zone: Expression, target: Expression | None) -> Step:
        return steps.Shuffle(zone, target, span)

    def flip(self, span: Span, what: Expression, face_down: bool) -> Step:
        return steps.Flip(what, face_down, span)

    def show(self, span: Span, what: Expression, audience: Expression | None) -> Step:
        return steps.Show(what, audience, span)

    def say(self, span: Span, message: Message, audience: Expression | None) -> Step:
        return steps.Say(message, audience, span)

    def discloses(self, span: Span, secrets: tuple[Name, ...]) -> Step:
        return steps.Discloses(secrets, span)

    def do(self, span: Span, what: Expression) -> Step:
        match what:
            case Name():
                return steps.Do(what, (), span)
            case Call(name, arguments):
                return steps.Do(name, arguments, span)
        hint = "any arguments go in round brackets, as in `do clear(field)`"
        raise mistake(what.span, "`do` needs the name of a procedure", hint)

    def goes_next(self, span: Span, seat: Expression) -> Step:
        return steps.GoesNext(seat, span)

    def another_turn(self, span: Span, seat: Expression) -> Step:
        return steps.AnotherTurn(seat, span)

    def reverses(self, span: Span) -> Step:
        return steps.Reverses(span)

    def drops_out(self, span: Span, seat: Expression) -> Step:
        return steps.DropsOut(seat, span)

    def comes_back(self, span: Span, seat: Expression) -> Step:
        return steps.ComesBack(seat, span)

    def undo(self, span: Span, kept: tuple[Name, ...] | None) -> Step:
        return steps.Undo(kept or (), span)

    def start_again(self, span: Span, kept: tuple[Name, ...] | None) -> Step:
        return steps.StartAgain(kept or (), span)

    def stop(self, span: Span, rule: Name | None) -> Step:
        return steps.Stop(span, rule)

    def original(self, span: Span) -> Step:
        return steps.Original(span)

    def given(
        self, span: Span, *facts: examples.Placed | examples.Holding | examples.ToMove
    ) -> examples.Given:
        return examples.Given(facts, span)

    def placed(self, span: Span, piece: Expression, place: Expression) -> examples.Placed:
        return examples.Placed(piece, place, span)

    def holding(self, span: Span, target: Expression, *parts: Any) -> examples.Holding:
        return examples.Holding(target, parts[:-1], span, parts[-1])

    def to_move(self, span: Span, seat: Expression) -> examples.ToMove:
        return examples.ToMove(seat, span)

    def verb(self, _: Span, *words: Token) -> str:
        return " ".join(words)

    def move_text(self, span: Span, action: Name, *arguments: Expression) -> MoveText:
        return MoveText(action, arguments, span)

    def move_claim(
        self, span: Span, seat: Name, verb: str, *parts: MoveText | Name | None
    ) -> examples.Claim:
        moves = tuple(part for part in parts if isinstance(part, MoveText))
        because = parts[-1] if isinstance(parts[-1], Name) else None
        if because and verb != "cannot":
            message = "`because` names the rule that refuses a move, so it goes with `cannot`"
            raise mistake(because.span, message, f"this line says `{verb}`")
        if len(moves) > 1 and verb == "plays":
            hint = "give each move its own line, with no commas between its parts"
            raise mistake(moves[1].span, "`plays` takes one move", hint)
        return examples.Claim(seat, verb, moves, because, span)

    def resignation(self, span: Span, seat: Name) -> examples.Claim:
        return examples.Claim(seat, "resigns", (), None, span)

    def chance_gives(self, span: Span, *outcomes: Expression) -> examples.ChanceGives:
        return examples.ChanceGives(outcomes, span)

    def then(self, span: Span, condition: Expression) -> examples.Then:
        return examples.Then(condition, span)
