"""Edits to the steps inside a rule."""

from attrs import frozen

from hoyle.source import Span
from hoyle.syntax.captions import Caption
from hoyle.syntax.expressions import Expression, Name
from hoyle.syntax.steps import Block


@frozen
class AddConditions:
    """A `require` by itself, with any `let` that it needs. It joins those at the top."""

    steps: Block
    span: Span


@frozen
class Insert:
    """`before name:` and `after name:`, or without a name, `at start:` and `at end:`."""

    before: bool
    name: Name | None
    steps: Block
    span: Span


@frozen
class ReplaceStep:
    """`replace name:` with its new steps, or with `whole`, a step that bears the name itself."""

    name: Name
    whole: bool
    steps: Block
    span: Span


@frozen
class RemoveSteps:
    """`remove name, name`, inside a rule."""

    names: tuple[Name, ...]
    span: Span


@frozen
class Reword:
    """`replace name asking "..."`, `remove asking from name`, or for the rule, `label "..."`."""

    name: Name | None
    captions: tuple[Caption, ...]
    span: Span


@frozen
class ReplaceTurns:
    """`replace take turns in step from a skipping b until c`. A clause that is left out stays."""

    once: bool
    within: Name | None
    first: Expression | None
    skipping: Expression | None
    until: Expression | None
    span: Span


Edit = Reword | AddConditions | Insert | ReplaceStep | RemoveSteps | ReplaceTurns


@frozen
class Inside:
    """`in action name:` or `in flow:`, with the edits to its steps and perhaps a new text."""

    kind: Name | None
    name: Name
    edits: tuple[Edit, ...]
    text: str
    span: Span
