"""A variant's changes to steps: the edits under `in action name:`, and `offer`."""

from collections.abc import Callable, Hashable
from typing import Any

from attrs import evolve

from hoyle.errors import Problem, RulesError, did_you_mean
from hoyle.source import Span
from hoyle.syntax import rules, steps
from hoyle.syntax.captions import Caption, Choice, captioned
from hoyle.syntax.changes import Offer
from hoyle.syntax.edits import (
    AddConditions,
    Edit,
    Insert,
    Inside,
    RemoveSteps,
    ReplaceStep,
    ReplaceTurns,
    Reword,
)
from hoyle.syntax.expressions import Call, Expression, Name
from hoyle.syntax.rules import Action, Flow, Procedure, Reaction, Trigger
from hoyle.syntax.steps import Block, ChooseAction, Step, name_of
from hoyle.syntax.walk import rewritten, walk, wording
from hoyle.variants.conflicts import AFTER, BEFORE, CONDITIONS, END, START, Effect, Touch
from hoyle.variants.draft import (
    MOST_PROBLEMS,
    Amendment,
    Draft,
    Exhausted,
    Key,
    choices,
    in_words,
    mistake,
)
from hoyle.variants.original import (
    first_original,
    pay_for_copies,
    refuse_original,
    wrap_steps,
    wrap_value,
    wrapper_form,
)

Scripted = Action | Procedure | Trigger | rules.Effect | Reaction | Flow
"""The rules that have steps."""

_KINDS = {kind: kind for kind in ("action", "procedure", "trigger", "effect", "reaction")} | {
    "when": "trigger"
}


def edit_rule(change: Inside, draft: Draft) -> None:
    """Make each edit in turn, and report all those that cannot be made."""
    key = _target(change, draft)
    problems: list[Problem] = []
    for edit in change.edits:
        try:
            _Editor(key, change.name, draft).edit(edit)
        except Exhausted:
            raise
        except RulesError as error:
            problems.extend(error.problems)
        if key not in draft.rules or len(problems) >= MOST_PROBLEMS:
            break
    if problems:
        raise RulesError(problems)
    if change.text:
        rule: Any = draft.find(key[0], change.name)
        draft.rules[key] = evolve(rule, text=change.text)
        draft.worded.add((draft.variant.name, key))


def _target(change: Inside, draft: Draft) -> Key:
    name = change.name
    if change.kind:
        if change.kind.text not in _KINDS:
            message = (
                "`in` changes the steps of an `action`, a `procedure`, a `trigger` or the `flow`"
            )
            hint = did_you_mean(change.kind.text, _KINDS)
            raise mistake(change.kind.span, message, hint or "any other rule takes `replace`")
        return _KINDS[change.kind.text], name.text
    kinds = ("flow", *_KINDS.values())
    found = draft.keys_called(name.text, kinds) or draft.keys_called(name.text)
    found = found or draft.once_called(name.text)
    if not found:
        message = f"{draft.title} has no action, procedure or trigger called `{name.text}`"
        raise mistake(name.span, message, choices(name, draft.names(*kinds)))
    if not change.edits and len(found) == 1 and hasattr(draft.rules.get(found[0]), "text"):
        return found[0]
    if len(found) > 1 and found[0][0] in kinds:
        hint = "write " + " or ".join(f"`in {kind} {name.text}:`" for kind, _ in found)
        raise mistake(name.span, f"more than one rule is called `{name.text}`", hint)
    return found[0] if found[0][0] in kinds else ("action", name.text)


def _scripted(key: Key, name: Name, draft: Draft) -> Scripted:
    rule = draft.find(key[0], name)
    assert isinstance(rule, Scripted)
    return rule


def _named_steps(block: object) -> list[tuple[str, Step]]:
    found = ((name_of(node), node) for node in walk(block) if isinstance(node, Step))
    return [(name.text, step) for name, step in found if name]


def _is_condition(step: Step) -> bool:
    return isinstance(step, steps.Require | steps.Let | steps.Discloses)


def commutes(step: Step) -> bool:
    """Whether its order among such steps is no matter: a condition, an extra turn, a reversal."""
    inner = [node for node in walk(step) if isinstance(node, Step)]
    turns = [s for s in inner if steps.plays_again(s) or isinstance(s, steps.Reverses)]
    rest = (s for s in inner if s not in turns)
    harmless = steps.If | steps.Named | steps.Say
    return _is_condition(step) or (bool(turns) and all(isinstance(s, harmless) for s in rest))


class _Editor:
    """One edit. A part is claimed before it is looked for, since a rival may have removed it."""

    def __init__(self, key: Key, name: Name, draft: Draft) -> None:
        self._key = key
        self._name = name
        self._draft = draft

    @property
    def _rule(self) -> Scripted:
        return _scripted(self._key, self._name, self._draft)

    def edit(self, edit: Edit) -> None:
        if isinstance(rule := self._draft.rules.get(self._key), Scripted):
            says = (node.span for node in walk(rule.body) if isinstance(node, steps.Say))
            if rule.span not in self._draft.says:
                self._draft.says[rule.span] = [*says]
        match edit:
            case AddConditions():
                self._add_conditions(edit)
            case Insert():
                self._insert(edit)
            case ReplaceStep(name, True, (steps.Say() as new,)):
                self._replace_say(edit, self._numbered(name), new)
            case ReplaceStep():
                self._replace(edit)
            case Reword():
                self._reword(edit)
            case ReplaceTurns():
                self._replace_turns(edit)
            case RemoveSteps():
                for name in edit.names:
                    self._remove(self._numbered(name))

    def _numbered(self, name: Name) -> Name:
        """`say` and `say 2` stand for a rule's sentences, unless a step is called that."""
        word, _, number = name.text.partition(" ")
        is_say = word == "say" and (number or "1").isdecimal()
        if not is_say or ("say" in dict(_named_steps(self._rule.body)) and not number):
            return name
        says = self._draft.says.get(self._rule.span, [])
        if not (1 <= int(number) <= len(says) if number else len(says) == 1):
            count = f"{len(says) or 'no'} `say` step{'s' * (len(says) != 1)}"
            places = (Problem(span, f"this is `say {n}`") for n, span in enumerate(says, 1))
            hint = "give the number of one, as in `say 1`" if says else "add one with `at end:`"
            raise mistake(name.span, f"{in_words(self._key)} has {count}", hint, *places)
        return Name(f"say {int(number or 1)}", name.span)

    def _replace_say(self, edit: ReplaceStep, name: Name, new: steps.Say) -> None:
        """It is said to the same seats, unless the new one has a `to` of its own."""
        if self._touch((name.text,), Effect.REFILLS, edit.span, wording(new)):
            found = self._find(name)

            def reworded(old: Step) -> Block:
                inner = (node for node in walk(old) if isinstance(node, steps.Say))
                audience = new.audience or next(inner, new).audience
                return (steps.Named(name, (evolve(new, audience=audience),), edit.span),)

            self._rewrite(name, reworded, edit.span)
            self._draft.note("replaced", self._key, name.text, edit.span, found[0].span)

    def _reword(self, edit: Reword) -> None:
        """The name may be that of a `step`, if it holds just one choice."""
        name, part = edit.name, (edit.name.text,) if edit.name else ()
        captions = [
            caption
            for caption in edit.captions
            if self._touch((*part, caption.word), Effect.OVERWRITES, edit.span, wording(caption))
        ]

        def reworded(step: Step) -> Block:
            found = [node for node in walk(step) if isinstance(node, Choice)]
            if len(found) != 1:
                message = f"this step holds {'more than one' if found else 'no'} choice"
                raise mistake(edit.span, message, "write the name that follows `choose`")
            new = captioned(found[0], captions)
            return (rewritten(step, lambda node: new if node is found[0] else None),)

        if name:
            self._find(name)
            self._rewrite(name, reworded, edit.span)
        elif strays := [c for c in captions if not hasattr(self._rule, c.word)]:
            hint = f"write `replace NAME {strays[0].word} ...`, with the name of a choice"
            raise mistake(edit.span, "this does not say which choice it words", hint)
        else:
            self._draft.put(self._key, captioned(self._rule, captions), edit.span)

    def _replace_turns(self, edit: ReplaceTurns) -> None:
        span, part = edit.span, ("take turns", edit.within.text if edit.within else "")
        self._touch((*part, "once"), Effect.REFILLS, span, edit.once)
        old = self._the_turns(edit)
        first_seat = Call(Name("first", span), (Name("seat", span),), span)
        clauses: dict[str, Expression] = {}
        for clause in ("first", "skipping", "until"):
            if (new := getattr(edit, clause)) is None:
                continue
            was = getattr(old, clause) or (first_seat if clause == "first" else Name("false", span))
            wraps = first_original(new) is not None
            effect = Effect.WRAPS if wraps else Effect.REFILLS
            form = wrapper_form(new, lambda _: False) if wraps else wording(new)
            if self._touch((*part, clause), effect, span, form):
                pay_for_copies(new, was, span, self._draft)
                clauses[clause] = wrap_value(new, was)
                refuse_original(clauses[clause], "here it is written with no brackets")
        turns = evolve(old, once=edit.once, **clauses)  # type: ignore[arg-type]
        self._put(rewritten(self._rule.body, lambda n: turns if n is old else None), span)
        self._draft.note("set", self._key, part[1] or part[0], span, old.span)

    def _the_turns(self, edit: ReplaceTurns) -> steps.TakeTurns:
        within = tuple(self._find(edit.within)) if edit.within else self._rule.body
        where = f"`{edit.within.text}`" if edit.within else in_words(self._key)
        found = [node for node in walk(within) if isinstance(node, steps.TakeTurns)]
        if not found:
            raise mistake(edit.span, f"there is no `take turns` in {where}")
        if len(found) > 1:
            hint = "name a step that holds just one, as in `replace take turns in STEP from ...`"
            places = (Problem(each.span, "here is one") for each in found[:2])
            raise mistake(edit.span, f"{where} has more than one `take turns`", hint, *places)
        return found[0]

    def _add_conditions(self, edit: AddConditions) -> None:
        refuse_original(edit.steps, "to change a condition, write `replace require ...`")
        self._touch((CONDITIONS,), Effect.JOINS, edit.span)
        if not self._claim_names(edit.steps):
            return
        body = self._rule.body
        end = 0
        while end < len(body) and (
            _is_condition(body[end]) or body[end].span in self._draft.preludes
        ):
            end += 1
        self._put((*body[:end], *edit.steps, *body[end:]), edit.span)
        for name, _ in _named_steps(edit.steps):
            self._draft.note("added", self._key, name, edit.span)

    def _claim_names(self, block: Block) -> bool:
        for name, step in _named_steps(block):
            if not self._touch((name,), Effect.OVERWRITES, step.span, wording(step)):
                return False
            for old in self._called(name)[0]:
                word = "let" if isinstance(step, steps.Let) else "require"
                message = f"there is already a step called `{name}` in {in_words(self._key)}"
                hint = f"to change it, write `replace {word} {name}`; or choose another name"
                raise mistake(step.span, message, hint, Problem(old.span, "it is here"))
        return True

    def _insert(self, edit: Insert) -> None:
        refuse_original(edit.steps)
        effect = Effect.JOINS if all(map(commutes, edit.steps)) else Effect.INSERTS

        def beside(old: Block) -> Block:
            return (*edit.steps, *old) if edit.before else (*old, *edit.steps)

        if edit.name:
            self._touch((edit.name.text, BEFORE if edit.before else AFTER), effect, edit.span)
            copies = len(self._find(edit.name))
            self._draft.spend(copies * len(list(walk(edit.steps))), edit.span)
            self._rewrite(edit.name, lambda old: beside((old,)), edit.span)
        else:
            self._touch((START if edit.before else END,), effect, edit.span)
            self._put(beside(self._rule.body), edit.span)
            self._draft.preludes.update(step.span for step in edit.steps if edit.before)
        self._draft.note("extended", self._key, edit.name.text if edit.name else "", edit.span)

    def _replace(self, edit: ReplaceStep) -> None:
        name = edit.name
        wraps = first_original(edit.steps) is not None
        effect = Effect.WRAPS if wraps else Effect.REFILLS
        form = wrapper_form(edit.steps, lambda _: False) if wraps else wording(edit.steps)
        if not self._touch((name.text,), effect, edit.span, form):
            return
        old_span = self._replace_parameter(edit) or self._replace_step(edit, wraps)
        verb = "wrapped" if wraps else "replaced"
        self._draft.note(verb, self._key, name.text, edit.span, old_span)

    def _replace_step(self, edit: ReplaceStep, wraps: bool) -> Span:
        name = edit.name
        found = self._find(name)
        if wraps:
            pay_for_copies(edit.steps, tuple(found), edit.span, self._draft)
        else:
            self._claim_inner(found, name.text, edit.span)

        def replacement(old: Step) -> Block:
            new = wrap_steps(edit.steps, old) if wraps else edit.steps
            # The name stays, so that other variants can still find the place.
            named = any((label := name_of(step)) and label.text == name.text for step in new)
            keep_whole = edit.whole or (named and not isinstance(old, steps.Named))
            return new if keep_whole else (steps.Named(name, new, edit.span),)

        self._rewrite(name, replacement, edit.span)
        return found[0].span

    def _replace_parameter(self, edit: ReplaceStep) -> Span | None:
        """`replace choose name: source` also reaches what an action chooses in its first line."""
        rule = self._rule
        if not isinstance(rule, Action):
            return None
        old = next((p for p in rule.parameters if p.name.text == edit.name.text), None)
        if old is None:
            return None
        match edit.steps:
            case (steps.ChooseValue(steps.Chooser(None, False, False), (new,), None, None),):
                pay_for_copies(new, old, edit.span, self._draft)
                new = evolve(new, source=wrap_value(new.source, old.source))
                refuse_original(new, "here it is written with no brackets")
                parameters = tuple(new if p is old else p for p in rule.parameters)
                self._draft.put(self._key, evolve(rule, parameters=parameters), edit.span)
                return old.span
        message = f"`{old.name.text}` is chosen in the first line of {in_words(self._key)}"
        hint = f"write `replace choose {old.name.text}: ...`, with what it is chosen from"
        raise mistake(edit.span, message, hint)

    def _remove(self, name: Name) -> None:
        is_caption = name.text in steps.CAPTIONS and hasattr(self._rule, name.text)
        if is_caption and name.text not in dict(_named_steps(self._rule.body)):
            self._reword(Reword(None, (Caption(name.text, None, name.span),), name.span))
        elif self._touch((name.text,), Effect.OVERWRITES, name.span, "removed"):
            found = self._find(name)
            self._claim_inner(found, name.text, name.span)
            self._rewrite(name, lambda _: (), name.span)
            self._draft.note("removed", self._key, name.text, name.span, found[0].span)

    def _claim_inner(self, lost: list[Step], outer: str, span: Span) -> None:
        for name in dict.fromkeys(name for name, _ in _named_steps(tuple(lost)) if name != outer):
            self._touch((name,), Effect.OVERWRITES, span)

    def _touch(
        self, part: tuple[str, ...], effect: Effect, span: Span, form: Hashable = None
    ) -> bool:
        gaps = {START: "the start of", END: "the end of", CONDITIONS: "the conditions of"}
        sides = {BEFORE: "what comes before ", AFTER: "what comes after "}
        what = gaps.get(part[0]) or f"{sides.get(part[-1], '')}`{part[0]}` in"
        what = f"{what} {in_words(self._key)}"
        return self._draft.touch(Touch((*self._key, *part), effect, span, what, form))

    def _called(self, name: str) -> tuple[list[Step], list[Step]]:
        """The steps of a name: those that the variant knows of, and those of unrelated variants.

        An edit passes over the latter, which are there only if their file's name sorts first.
        """
        variant = self._draft.variant
        edits = [
            each
            for each in self._draft.amendments
            if (each.kind, each.name) == self._key
            and each.variant != variant.name
            and each.variant not in variant.follows
        ]
        renewing = (e for e in edits if e.part == name and e.verb in ("replaced", "wrapped"))
        strangers = {e.span.source for e in edits} - {e.span.source for e in renewing}
        found = [step for other, step in _named_steps(self._rule.body) if other == name]
        known = [step for step in found if step.span.source not in strangers]
        return known, [step for step in found if step.span.source in strangers]

    def _find(self, name: Name) -> list[Step]:
        known, foreign = self._called(name.text)
        if found := known or foreign:
            return found
        says = enumerate(self._draft.says.get(self._rule.span, ()), 1)
        wanted = [span for number, span in says if name.text == f"say {number}"]
        inside = (node for node in walk(self._rule.body) if isinstance(node, steps.Say))
        for say in inside:
            if say.span in wanted:
                return [say]
        named = _named_steps(self._rule.body)
        message = f"there is no step called `{name.text}` in {in_words(self._key)}"
        home = home_of_step(name.text, self._draft)
        hint = f"there is one in {in_words(home)}" if home else choices(name, dict(named))
        raise mistake(
            name.span, message, hint or "it has no named steps: use `at start:` or `at end:`"
        )

    def _rewrite(self, name: Name, change: Callable[[Step], Block], span: Span) -> None:
        found = set(map(id, self._find(name)))
        self._put(rewritten(self._rule.body, lambda n: change(n) if id(n) in found else None), span)

    def _put(self, body: Block, span: Span) -> None:
        self._draft.put(self._key, evolve(self._rule, body=body), span)


def home_of_step(name: str, draft: Draft) -> Key | None:
    """The first rule that has a step of this name."""
    for key, rule in draft.rules.items():
        if isinstance(rule, Scripted) and any(
            name == other for other, _ in _named_steps(rule.body)
        ):
            return key
    return None


def settle_offers(draft: Draft) -> list[Problem]:
    """Put offered actions into the game's choices, take removed ones out, and give any problems.

    This runs after every variant has been applied, so that it also reaches the choices that another
    variant writes, whichever of the two comes first.
    """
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
            _rewrite_choices(key, lambda choice: _without(choice, gone), draft)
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
        _rewrite_choices(key, widened, draft)
        draft.amendments.append(Amendment(variant, "extended", *key, "", offer.span, None))


def _without(choice: ChooseAction, gone: set[str]) -> Block:
    actions, fallbacks = (
        tuple(name for name in names if name.text not in gone)
        for names in (choice.actions, choice.fallbacks)
    )
    if choice.like:
        return (evolve(choice, fallbacks=fallbacks),)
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


def _rewrite_choices(key: Key, change: Callable[[ChooseAction], Block], draft: Draft) -> None:
    draft.rules[key] = rewritten(
        draft.rules[key], lambda node: change(node) if isinstance(node, ChooseAction) else None
    )
