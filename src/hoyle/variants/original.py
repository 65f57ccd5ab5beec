"""Expands `original` to the rule, step or value that a `replace` takes the place of."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any, TypeVar

from attrs import evolve

from hoyle.source import Span
from hoyle.syntax import rules, steps
from hoyle.syntax.expressions import (
    Alias,
    Binary,
    Call,
    Conditional,
    Expression,
    Listing,
    Name,
    Number,
)
from hoyle.syntax.rules import Definition, Procedure, Rule
from hoyle.syntax.steps import Block, Step
from hoyle.syntax.walk import rewritten, walk, wording
from hoyle.variants.conflicts import Cases
from hoyle.variants.draft import Draft, mistake

T = TypeVar("T")

_VALUES = ("condition", "value", "choices", "values", "start", "on", "copies", "source", "amount")
"""The fields in which `original` stands for the same field of what is replaced."""


def first_original(node: object) -> Span | None:
    """Where a node first says `original`, if it does."""
    return next(_originals(node), None)


def pay_for_copies(new: object, old: object, span: Span, draft: Draft) -> None:
    """Count the work before `original` is written out, as that can multiply a rule's size."""
    draft.spend(len(list(_originals(new))) * len(list(walk(old))), span)


def _originals(node: object) -> Iterator[Span]:
    for part in walk(node):
        match part:
            case steps.Original(span) | Name("original", span):
                yield span
            case Call(Name("original", span)) | steps.Do(Name("original", span)):
                yield span


def refuse_original(node: object, hint: str = "it can be used only in a `replace`") -> None:
    """Refuse an `original` that has nothing to stand for."""
    if span := first_original(node):
        raise mistake(span, "there is nothing here for `original` to stand for", hint)


def wrap_rule(new: Rule, old: Rule, draft: Draft) -> Rule:
    """The new rule, with the old one wherever it says `original`."""
    if isinstance(new, Definition) and isinstance(old, Definition):
        return _wrap_definition(new, old, draft)
    pay_for_copies(new, old, new.span, draft)
    wrapper: Any = new
    if isinstance(new, Procedure) and isinstance(old, Procedure):
        wrapper = _call_old_procedure(new, old, draft)
    if hasattr(old, "body"):
        wrapper = _with_old_steps(wrapper, old)
    elif isinstance(new, rules.Ending) and isinstance(old, rules.Ending):
        _same_names(new.name, (new.each,) if new.each else (), (old.each,) if old.each else ())
    elif isinstance(new, rules.Law) and isinstance(old, rules.Law):
        wrapper = evolve(new, cause=new.cause or old.cause)
    wrapper = _with_old_values(wrapper, old)
    refuse_original(wrapper, "in a rule with steps, it is a step on a line by itself")
    kept = (word for word in ("text", *steps.CAPTIONS) if getattr(old, word, None))
    wrapped: Rule = evolve(wrapper, **{k: getattr(wrapper, k) or getattr(old, k) for k in kept})
    return wrapped


def wrap_steps(new: Block, old: Step) -> Block:
    """The new steps, with the old one wherever they say `original`."""
    body = old.body if isinstance(old, steps.Named) else (old,)
    wrapped = rewritten(
        tuple(_with_old_values(step, old) for step in new),
        lambda node: body if isinstance(node, steps.Original) else None,
    )
    refuse_original(wrapped, "here it is a step, on a line by itself")
    return wrapped


def wrap_value(new: Expression, old: Expression) -> Expression:
    """The new expression, with the old one wherever it says `original`."""
    return rewritten(new, lambda node: old if _is_bare(node) else None)


def wrapper_form(node: object, is_thing: Callable[[str], bool]) -> Hashable:
    """The operator or `Cases` of a wrapper that commutes with others of its form, or None."""
    match node:
        case Definition(parameters=parameters, value=value):
            return _form(value, parameters, is_thing)
        case rules.Ending(condition=test) | rules.Invariant(condition=test):
            return _form(test, (), is_thing)
        case (steps.Require(condition=test),) | rules.Law(cause=None, condition=Binary() as test):
            return _form(test, (), is_thing)
        case Binary():
            return _form(node, (), is_thing)
    return None


def is_original(node: Expression, given: tuple[Name, ...]) -> bool:
    """Whether an expression is just the old value, for the same arguments."""
    if isinstance(node, Call):
        return _is_bare(node.name) and wording(node.arguments) == wording(given)
    return _is_bare(node)


def _form(value: Expression, given: tuple[Name, ...], is_thing: Callable[[str], bool]) -> Hashable:
    unchanged = partial(is_original, given=given)
    if isinstance(value, Binary) and value.operator in ("or", "and", "+"):
        wrapped = [term for term in _terms(value, value.operator) if first_original(term)]
        return value.operator if len(wrapped) == 1 and unchanged(wrapped[0]) else None
    numbered = {name.text: Name(Alias("parameter", n), name.span) for n, name in enumerate(given)}
    subjects, values = set(), set()
    while isinstance(value, Conditional):
        test = value.condition
        if (
            not isinstance(test, Binary)
            or test.operator not in ("is", "in")
            or first_original(test)
        ):
            return None
        for member in test.right.items if isinstance(test.right, Listing) else (test.right,):
            text = str(member.value) if isinstance(member, Number) else getattr(member, "text", "")
            if not isinstance(member, Number) and (text in numbered or not is_thing(text)):
                return None
            values.add(text)
        if any(
            isinstance(n, Call) and _is_bare(n.name) and not unchanged(n) for n in walk(value.then)
        ):
            return None
        subject = rewritten(
            test.left, lambda n: numbered.get(n.text) if isinstance(n, Name) else None
        )
        subjects.add(wording(subject))
        value = value.otherwise
    return (
        Cases(subjects.pop(), frozenset(values))
        if len(subjects) == 1 and unchanged(value)
        else None
    )


def _terms(value: Expression, operator: str) -> Iterator[Expression]:
    if isinstance(value, Binary) and value.operator == operator:
        yield from _terms(value.left, operator)
        yield from _terms(value.right, operator)
    else:
        yield value


def _is_bare(node: object) -> bool:
    return isinstance(node, Name) and node.text == "original"


def _keep(old: Definition | Procedure, draft: Draft) -> str:
    """Keep a rule under a new name, for its wrapper to use. The wrapper has the sentence."""
    alias = draft.alias(old.name.text)
    draft.append(evolve(old, name=evolve(old.name, text=alias), text=""))
    return alias


def _wrap_definition(new: Definition, old: Definition, draft: Draft) -> Definition:
    alias = _keep(old, draft)

    def point_at_old(node: object) -> Expression | None:
        match node:
            case Call(Name("original", place), arguments, span):
                arguments = rewritten(arguments, point_at_old)
            case Name("original", span):
                place, arguments = span, new.parameters if old.parameters else ()
            case _:
                return None
        _count_arguments(len(arguments), old, span)
        return Call(Name(alias, place), arguments, span) if arguments else Name(alias, place)

    return evolve(new, value=rewritten(new.value, point_at_old), text=new.text or old.text)


def _call_old_procedure(new: Procedure, old: Procedure, draft: Draft) -> Procedure:
    calls = [n for n in walk(new) if isinstance(n, steps.Do) and _is_bare(n.name)]
    for call in calls:
        _count_arguments(len(call.arguments), old, call.span)
    alias = _keep(old, draft) if calls else ""
    return rewritten(
        new, lambda n: evolve(n, name=Name(alias, n.name.span)) if n in calls else None
    )


def _count_arguments(given: int, old: Definition | Procedure, span: Span) -> None:
    if given != len(old.parameters):
        names = ", ".join(name.text for name in old.parameters)
        wanted = {0: "no values", 1: "1 value"}.get(len(old.parameters))
        message = (
            f"the original `{old.name.text}` takes {wanted or f'{len(old.parameters)} values'}"
        )
        raise mistake(span, message, f"write `original({names})`" if names else "write `original`")


def _with_old_steps(new: Any, old: Any) -> Any:
    if not any(isinstance(node, steps.Original) for node in walk(new.body)):
        return new
    if hasattr(old, "parameters"):
        new = evolve(new, parameters=new.parameters or old.parameters)
        labels = [tuple(getattr(p, "name", p) for p in rule.parameters) for rule in (new, old)]
        _same_names(new.name, *labels)
    body = rewritten(new.body, lambda n: old.body if isinstance(n, steps.Original) else None)
    return evolve(new, body=body)


def _same_names(rule: Name, new: tuple[Name, ...], old: tuple[Name, ...]) -> None:
    if missing := [name.text for name in old if name.text not in {n.text for n in new}]:
        message = f"the original `{rule.text}` needs the name `{missing[0]}`, which this one lacks"
        raise mistake(rule.span, message, "keep the names that the original has in its first line")


def _with_old_values(new: T, old: object) -> T:
    if type(new) is not type(old) or not first_original(new):
        return new
    changed: dict[str, object] = {}
    for field in _VALUES:
        ours, theirs = getattr(new, field, None), getattr(old, field, None)
        if ours and field == "condition" and theirs is None:
            theirs = Name("true", ours.span)
        if ours and theirs:
            changed[field] = wrap_value(ours, theirs)
    if isinstance(new, rules.Shape) and isinstance(old, rules.Shape) and new.form == old.form:
        changed["sizes"] = tuple(map(wrap_value, new.sizes, old.sizes))
    if isinstance(new, steps.ChooseValue | rules.Action):
        before = {p.name.text: p for p in getattr(old, "parameters", ())}
        changed["parameters"] = tuple(
            _with_old_values(p, before.get(p.name.text)) for p in new.parameters
        )
    if isinstance(new, steps.Require | steps.ChooseValue | steps.ChooseCards | rules.Law):
        changed["refusal"] = new.refusal or getattr(old, "refusal", None)
    return evolve(new, **changed)  # type: ignore[misc]
