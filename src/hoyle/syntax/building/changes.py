"""Builds a file's heading, and the changes that a variant makes."""

from attrs import frozen
from lark import Token, Tree

from hoyle.limits import Limits
from hoyle.source import Source, Span
from hoyle.syntax import changes, edits, steps
from hoyle.syntax.building.cards import CardBuilder, as_name
from hoyle.syntax.building.expressions import mistake
from hoyle.syntax.building.rules import Contents, Values
from hoyle.syntax.building.steps import Body, Sentence, only_steps, part_text
from hoyle.syntax.captions import Caption
from hoyle.syntax.changes import Change, Variant
from hoyle.syntax.edits import Edit
from hoyle.syntax.expressions import Expression, Field, Message, Name, Number
from hoyle.syntax.rules import Rule, Ruleset, Table
from hoyle.syntax.steps import Step


@frozen
class Language:
    """`language 1`: the version of the language that a file is written in."""

    version: int
    span: Span


Item = Language | Ruleset | Variant | Rule | Change
"""What can stand at the margin of a file. A heading has nothing under it yet."""


def build(tree: Tree[Token], source: Source, limits: Limits) -> list[Item]:
    """The nodes for one rule: several for a board or a card, and otherwise one."""
    built: Item | list[Item] = _ChangeBuilder(source, limits).build(tree)
    return built if isinstance(built, list) else [built]


class _ChangeBuilder(CardBuilder):
    def language(self, span: Span, version: Number) -> Language:
        return Language(version.value, span)

    def game(self, span: Span, title: Token, text: str) -> Ruleset:
        return Ruleset(title[1:-1], text, (), span)

    def builds_on(self, _: Span, names: tuple[Name, ...] = ()) -> tuple[Name, ...]:
        return names

    follows = builds_on

    def variant(
        self,
        span: Span,
        title: Token,
        game: Name,
        builds_on: tuple[Name, ...],
        follows: tuple[Name, ...],
        text: str,
    ) -> Variant:
        return Variant(title[1:-1], text, game, builds_on, follows, (), span)

    def set_value(self, span: Span, target: Expression, value: Expression) -> Change:
        match target:
            case Name():
                return changes.Set(target, None, value, span)
            case Field(Name() | Number() as row, column):
                return changes.Set(as_name(row), column, value, span)
        hint = "write `set some_setting = 3`, or `set SomeRow.some_column = 3`"
        raise mistake(target.span, "`set` changes a setting or one cell of a table", hint)

    def add_rows(self, span: Span, name: Name, contents: Contents) -> Change:
        return changes.AddRows(Table("", name, *contents, span), span)

    def removed(
        self, _: Span, *labels: Name | Number | None
    ) -> tuple[tuple[Name, ...], Name | None]:
        *names, table = labels
        return tuple(as_name(name) for name in names if name), as_name(table) if table else None

    def remove(
        self, span: Span, kind: Name | None, removed: tuple[tuple[Name, ...], Name | None]
    ) -> Change:
        return changes.Remove(kind, *removed, span)

    def remove_lane(self, span: Span, name: Name) -> Change:
        return changes.Remove(Name("lane", span), (name,), None, span)

    def remove_links(self, span: Span, stops: tuple[Values, tuple[bool, ...]]) -> Change:
        return changes.RemoveLinks(stops[0], span)

    def replace(self, span: Span, rule: Rule) -> Change:
        return changes.Replace(rule, span)

    def replace_board(self, span: Span, lines: list[Rule]) -> Change:
        return changes.ReplaceBoard(tuple(lines), span)

    def overturns(self, span: Span, examples: tuple[Name, ...]) -> Change:
        return changes.Overturns(examples, span)

    def offer(self, span: Span, actions: tuple[Name, ...], beside: Name) -> Change:
        return changes.Offer(actions, beside, span)

    def inside(
        self, span: Span, first: Name, second: Name | None, *lines: Edit | Sentence
    ) -> Change:
        text, inner = part_text(lines)
        return edits.Inside(first if second else None, second or first, inner, text, span)

    def add_step(self, span: Span, step: Step) -> Edit:
        if not isinstance(step, steps.Require | steps.Let | steps.Discloses):
            hint = "put it under `at start:`, `at end:`, `before some_step:` or `after some_step:`"
            raise mistake(span, "this step does not say where it goes", hint)
        return edits.AddConditions((step,), span)

    def replace_step(self, span: Span, step: Step) -> Edit:
        name = Name("say", step.span) if isinstance(step, steps.Say) else steps.name_of(step)
        if name is None:
            hint = "write `replace some_step:` with the new steps under it"
            raise mistake(step.span, "this step has no name to say which one it replaces", hint)
        return edits.ReplaceStep(name, True, (step,), span)

    def replace_named(self, span: Span, name: Name, body: Body) -> Edit:
        return edits.ReplaceStep(name, False, only_steps(body), span)

    def replace_turns(
        self,
        span: Span,
        once: bool,
        within: Name | None,
        first: Expression | None,
        skipping: Expression | None,
        until: Expression | None,
    ) -> Edit:
        return edits.ReplaceTurns(once, within, first, skipping, until, span)

    def replace_say(
        self, span: Span, number: Number, message: Message, audience: Expression | None
    ) -> Edit:
        name = Name(f"say {number.value}", number.span)
        return edits.ReplaceStep(name, True, (steps.Say(message, audience, span),), span)

    def remove_say(self, span: Span, word: Name, number: Number) -> Edit:
        if word.text != "say":
            hint = f"write `remove {word.text}`"
            raise mistake(number.span, "only a `say` is reached by its number", hint)
        return edits.RemoveSteps((Name(f"say {number.value}", number.span),), span)

    def remove_steps(self, span: Span, names: tuple[Name, ...]) -> Edit:
        return edits.RemoveSteps(names, span)

    def set_caption(self, span: Span, caption: Caption) -> Edit:
        return edits.Reword(None, (caption,), span)

    def set_captions(self, span: Span, name: Name, *captions: Caption) -> Edit:
        return edits.Reword(name, captions, span)

    def remove_captions(self, span: Span, words: tuple[Name, ...], name: Name) -> Edit:
        for word in words:
            if word.text not in steps.CAPTIONS:
                message = "only `asking`, `passing` or `label` is removed from a step"
                raise mistake(word.span, message, f"to remove a step, write `remove {word.text}`")
        return edits.Reword(name, tuple(Caption(w.text, None, w.span) for w in words), span)

    def side(self, _: Span, word: Token) -> bool:
        return word in ("before", "start")

    edge = side

    def beside(self, span: Span, before: bool, name: Name, body: Body) -> Edit:
        return edits.Insert(before, name, only_steps(body), span)

    def at_edge(self, span: Span, before: bool, body: Body) -> Edit:
        return edits.Insert(before, None, only_steps(body), span)
