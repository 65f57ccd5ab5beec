"""`asking`, `passing` and `label`, each of which ends up in the field of its name."""

from collections.abc import Sequence
from typing import TypeVar

from attrs import evolve, frozen

from hoyle.errors import Problem, RulesError
from hoyle.source import Span
from hoyle.syntax.expressions import Message
from hoyle.syntax.steps import CAPTIONS, ChooseAction, ChooseCards, ChooseValue

T = TypeVar("T")

Choice = ChooseAction | ChooseValue | ChooseCards


@frozen
class Caption:
    """One of `CAPTIONS` with its message, or with none where a variant removes it."""

    word: str
    message: Message | None
    span: Span


def captioned(node: T, captions: Sequence[Caption]) -> T:
    """A choice, an action or a reaction, with the captions in place of any that it had."""
    given: dict[str, Message | None] = {}
    for caption in captions:
        if not hasattr(node, caption.word):
            raise stray_caption(caption)
        if caption.word in given:
            message = f"this is the second `{caption.word}` here"
            raise RulesError([Problem(caption.span, message, "join them, or remove one")])
        if caption.word == "passing" and isinstance(node, Choice) and not node.chooser.optional:
            message = "this choice has no `pass` for `passing` to word"
            raise RulesError([Problem(caption.span, message, "to allow one, write `may choose`")])
        given[caption.word] = caption.message
    return evolve(node, **given)  # type: ignore[misc]


def captions_of(node: object) -> list[Message]:
    return [message for word in CAPTIONS if (message := getattr(node, word, None))]


def stray_caption(caption: Caption) -> RulesError:
    """The error for a caption that stands where nothing can have it."""
    message = f"`{caption.word}` belongs to a choice"
    hint = "put it at the end of the `choose`, or indent it further under that line"
    if caption.word == "label":
        message = "a `label` belongs to an action, or to a choice of values or cards"
        hint = "put it straight under `action NAME:`, or at the end of such a `choose`"
    return RulesError([Problem(caption.span, message, hint)])
