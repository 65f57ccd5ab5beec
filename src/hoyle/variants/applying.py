"""Applies one variant's changes. Those to whole rules are made here, and the rest dispatched."""

from collections.abc import Hashable, Iterable

from attrs import evolve

from hoyle.errors import Problem, RulesError, did_you_mean
from hoyle.source import Span
from hoyle.syntax import changes, edits, rules
from hoyle.syntax.changes import Change
from hoyle.syntax.expressions import Name
from hoyle.syntax.rules import Rule
from hoyle.syntax.walk import mentions, wording
from hoyle.variants.cards import add_card, drop_lost_blocks, edit_card
from hoyle.variants.components import (
    add_rows,
    holders,
    is_on_board,
    lane_label,
    remove_links,
    remove_row,
    row_names,
    set_cell,
    table_key,
    touch_board,
)
from hoyle.variants.conflicts import Effect, Touch
from hoyle.variants.draft import (
    KINDS,
    MOST_PROBLEMS,
    Draft,
    Exhausted,
    Key,
    in_words,
    key_of,
    mistake,
)
from hoyle.variants.editing import edit_rule, home_of_step
from hoyle.variants.original import first_original, refuse_original, wrap_rule, wrapper_form

_KIND_WORDS = {kind: kind for kind in KINDS.values() if kind != "card"} | {
    **dict.fromkeys(("cards", "kind", "links", "pieces", "places", "seats"), "table"),
    **dict.fromkeys(("ring", "line", "grid"), "place"),
    **dict.fromkeys(("win", "lose", "draw", "end"), "ending"),
    "var": "variable",
    "shown": "figure",
    "define": "definition",
    "when": "trigger",
    "always": "invariant",
    "never": "law",
}
_ROW_WORDS = {"card": "cards", "seat": "seats", "place": "places", "link": "links"}


def apply(made: Iterable[Change], draft: Draft) -> list[Problem]:
    """Make a variant's changes in their order, and give the problems of those that fail."""
    problems: dict[Problem, None] = {}
    before, done = tuple(draft.rules.values()), len(draft.amendments)
    for change in made:
        try:
            _change(change, draft)
        except Exhausted:
            raise
        except RulesError as error:
            problems.update(dict.fromkeys(error.problems))
        if len(problems) >= MOST_PROBLEMS:
            break
    losses = (a for a in draft.amendments[done:] if a.verb in ("removed", "replaced"))
    if loss := next((amendment for amendment in losses if amendment.kind == "table"), None):
        try:
            drop_lost_blocks(before, loss.span, draft)
        except RulesError as error:
            problems.update(dict.fromkeys(error.problems))
    return list(problems)


def _change(change: Change, draft: Draft) -> None:
    match change:
        case changes.Add(rules.Card() as card):
            add_card(card, draft)
        case changes.InCard():
            for part in edit_card(change, draft):
                _change(part, draft)
        case changes.Add(rule):
            _add(rule, draft)
        case changes.Replace(rule, span):
            _replace(rule, span, draft)
        case changes.ReplaceBoard():
            _replace_board(change, draft)
        case changes.Remove():
            for name in change.names:
                _remove(name, change, draft)
        case changes.RemoveLinks():
            remove_links(change, draft)
        case changes.Set(name, Name() as column, value, span):
            set_cell(name, column, value, span, draft)
        case changes.Set():
            _set(change, draft)
        case changes.AddRows(table):
            add_rows(table, draft)
        case changes.Offer():
            draft.offers.append((draft.variant.name, change))
        case edits.Inside():
            edit_rule(change, draft)


def _key(rule: Rule, draft: Draft) -> Key:
    if isinstance(rule, rules.Table) and rule.role == "seats":
        key = table_key(Name("seats", rule.span), draft)
        return key if key in draft.rules else key_of(rule)
    return key_of(rule)


def _touch(key: Key, effect: Effect, span: Span, form: Hashable, draft: Draft) -> bool:
    return draft.touch(Touch(key, effect, span, in_words(key), form))


def _add(rule: Rule, draft: Draft) -> None:
    if not isinstance(rule, rules.Lasting):
        refuse_original(rule, "to change a rule that is there, start this one with `replace`")
    key = _key(rule, draft)
    old = draft.rules.get(key)
    if is_on_board(rule):
        touch_board(Effect.JOINS, rule.span, None, draft)
    if isinstance(rule, rules.Lane) and not rule.name:
        draft.append(rule)
        draft.note("added", ("lane", lane_label(rule.stops)), "", rule.span)
    elif (
        isinstance(rule, rules.Example)
        and old
        and old.span.source not in (draft.source, rule.span.source)
    ):
        # Two authors may well give their examples one name, and that should not stop play.
        _add(evolve(rule, name=Name(f"{key[1]} ({draft.variant.name})", rule.name.span)), draft)
    elif _touch(key, Effect.OVERWRITES, rule.span, wording(rule), draft):
        if old and not isinstance(rule, rules.Surface):
            raise _already_there(rule, key, old, draft)
        draft.rules[key] = rule
        draft.note("added", key, "", rule.span)


def _already_there(rule: Rule, key: Key, old: Rule, draft: Draft) -> RulesError:
    hint = "to change it, put `replace` at the start of this line"
    if isinstance(rule, rules.Table):
        hint = f"write `add to {key[1]}:` to add to it, or start with `replace`"
    elif isinstance(rule, rules.Effect | rules.Lasting):
        hint = "to change it, write `in card NAME:`, and under it start this line with `replace`"
    elif isinstance(rule, rules.Setting):
        hint = f"to change it, write `set {key[1]} = ...`"
    if is_on_board(rule) and old.span.source != rule.span.source:
        hint += "; for a whole new board, write `replace board:`"
    verb = "gives" if key[0] == "players" else "has"
    what = {"flow": "a flow"}.get(key[0]) or in_words(key)
    place = getattr(rule, "name", rule).span
    return mistake(
        place, f"{draft.title} already {verb} {what}", hint, Problem(old.span, "it is here")
    )


def _replace(rule: Rule, span: Span, draft: Draft) -> None:
    key = _key(rule, draft)
    if not key[1]:
        hint = "close the old lane with `remove lane A - B`, and write the new one by itself"
        raise mistake(span, "only a lane with a name can be replaced", hint)
    wraps = not isinstance(rule, rules.Lasting) and first_original(rule) is not None
    if wraps:
        things = set(row_names(draft, span))
        _touch(key, Effect.WRAPS, span, wrapper_form(rule, things.__contains__), draft)
    elif not _touch(key, Effect.OVERWRITES, span, wording(rule), draft):
        return
    if isinstance(rule, rules.Players) and key not in draft.rules:
        draft.append(rule)
    name = Name(key[1], getattr(rule, "name", rule).span)
    old = draft.find(key[0], name, f"to add a new rule, {_as_new(rule)}")
    if isinstance(rule, rules.Table) and rule.name.text == "seats":
        rule = evolve(rule, name=name)
    if getattr(rule, "text", ""):
        draft.worded.add((draft.variant.name, key))
    rule = wrap_rule(rule, old, draft) if wraps else rule
    if (
        isinstance(rule, rules.Trigger)
        and isinstance(old, rules.Trigger)
        and "it" in mentions(rule)
    ):
        rule = evolve(rule, cards=rule.cards or old.cards)
    draft.put(key, rule, span)
    draft.note("wrapped" if wraps else "replaced", key, "", span, old.span)


def _replace_board(change: changes.ReplaceBoard, draft: Draft) -> None:
    """Every place and lane goes. Any other rule of the block is replaced, or else added."""
    if not touch_board(Effect.OVERWRITES, change.span, wording(change), draft):
        return
    draft.spend(len(draft.rules), change.span)
    kept = {key_of(rule) for rule in change.rules}
    for key, old in tuple(draft.rules.items()):
        if is_on_board(old) and key not in kept:
            del draft.rules[key]
            if isinstance(old, rules.Lane):
                key = ("lane", key_of(old)[1] or lane_label(old.stops))
            else:
                _touch(key, Effect.OVERWRITES, change.span, "removed", draft)
            draft.note("removed", key, "", change.span, old.span)
    replaceable = set(draft.rules)
    for rule in change.rules:
        if (key := key_of(rule)) in replaceable:
            replaceable.remove(key)
            _replace(rule, rule.span, draft)
        else:
            _add(rule, draft)


def _as_new(rule: Rule) -> str:
    is_definition = isinstance(rule, rules.Definition)
    return "write `define` in place of `replace`" if is_definition else "leave out `replace`"


def _set(change: changes.Set, draft: Draft) -> None:
    """`set` is for settings, but also does what is meant for a variable or a plain definition."""
    name, span = change.name, change.span
    found = draft.keys_called(name.text, ("setting", "definition", "variable"))
    key = found[0] if found else ("setting", name.text)
    wraps = first_original(change.value) is not None
    effect, form = (Effect.WRAPS, None) if wraps else (Effect.OVERWRITES, wording(change.value))
    if not _touch(key, effect, span, form, draft):
        return
    new: Rule
    match old := draft.rules.get(key):
        case rules.Setting() | rules.Definition(parameters=()):
            text = old.text if isinstance(old, rules.Setting) else ""
            new = evolve(old, value=change.value, text=text)
        case rules.Variable():
            new = evolve(old, start=change.value)
        case _:
            draft.find("setting", name)
            raise AssertionError("a setting is matched above")
    draft.put(key, wrap_rule(new, old, draft) if wraps else new, span)
    draft.note("set", key, "", span, old.span)


def _remove(name: Name, change: changes.Remove, draft: Draft) -> None:
    if change.table:
        remove_row(table_key(change.table, draft), name, draft)
        return
    keys, tables = _candidates(name, change.kind, draft)
    if len(keys) + len(tables) > 1:
        ways = [f"`remove {kind} {name.text}`" for kind, _ in keys]
        ways += [f"`remove {name.text} from {table}`" for _, table in tables]
        message = f"more than one thing is called `{name.text}`"
        raise mistake(name.span, message, "write " + " or ".join(ways))
    if tables:
        remove_row(tables[0], name, draft)
    elif not keys:
        raise _nothing_to_remove(name, draft)
    elif _touch(keys[0], Effect.OVERWRITES, name.span, "removed", draft):
        old = draft.find(keys[0][0], name)
        del draft.rules[keys[0]]
        if isinstance(old, rules.Action):
            draft.withdrawn.add(name.text)
        draft.note("removed", keys[0], "", name.span, old.span)


def _candidates(name: Name, word: Name | None, draft: Draft) -> tuple[list[Key], list[Key]]:
    """The rules of this name and the tables with such a row, or else those that had it."""
    keys, tables = draft.keys_called(name.text), holders(name, draft)
    if not keys and not tables:
        keys, tables = draft.once_called(name.text), draft.once_holding(name.text)
    if word is None:
        return keys, tables
    if word.text not in _KIND_WORDS and word.text not in _ROW_WORDS:
        message = f"`{word.text}` is not a kind of rule"
        hint = did_you_mean(word.text, [*_KIND_WORDS, *_ROW_WORDS])
        if word.text in ("step", "require", "let"):
            raise _nothing_to_remove(name, draft)
        raise mistake(word.span, message, hint or "part several names with commas")
    role, kind = _ROW_WORDS.get(word.text), _KIND_WORDS.get(word.text)
    tables = [key for key in tables if getattr(draft.rules.get(key), "role", "cards") == role]
    return ([(kind, name.text)] if kind and not tables else []), tables


def _nothing_to_remove(name: Name, draft: Draft) -> RulesError:
    if home := home_of_step(name.text, draft):
        opening = "in flow:" if home[0] == "flow" else f"in {home[0]} {home[1]}:"
        message = f"`{name.text}` is a step of {in_words(home)}, not a rule by itself"
        return mistake(name.span, message, f"write `{opening}` with `remove {name.text}` under it")
    known = draft.names(*KINDS.values()) + row_names(draft, name.span)
    message = f"{draft.title} has nothing called `{name.text}`"
    return mistake(name.span, message, did_you_mean(name.text, known))
