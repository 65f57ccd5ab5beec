"""Card blocks: the rows that they add to tables, and a variant's changes to them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product

from attrs import evolve

from hoyle.errors import Problem, RulesError
from hoyle.source import Span
from hoyle.syntax.changes import Change, InCard, Remove, Replace
from hoyle.syntax.edits import Edit, Inside, RemoveSteps, ReplaceStep
from hoyle.syntax.expressions import Name, Number
from hoyle.syntax.rules import (
    Card,
    Effect,
    Lasting,
    Pack,
    Reaction,
    Row,
    Rule,
    Ruleset,
    Table,
    Trigger,
)
from hoyle.syntax.walk import wording
from hoyle.variants import conflicts
from hoyle.variants.components import add_rows, blank, holders, set_cell
from hoyle.variants.conflicts import Touch
from hoyle.variants.draft import MOST_PROBLEMS, Draft, Key, choices, mistake

_BLOCK, _TEXT = "<block>", "<text>"
_OVERWRITES = conflicts.Effect.OVERWRITES


def with_listed_cards(game: Ruleset) -> Ruleset:
    """The game with a row for each `card NAME in TABLE`, and one `Card` for each name."""
    if not (blocks := [rule for rule in game.rules if isinstance(rule, Card)]):
        return game
    declared = {rule.name.text: rule for rule in game.rules if isinstance(rule, Table | Pack)}
    listed: dict[str, list[Card]] = {}
    merged: dict[str, Card] = {}
    problems: list[Problem] = []
    for card in blocks:
        try:
            if card.table:
                _check_table(card.table, declared.get(card.table.text), card)
                listed.setdefault(card.table.text, []).append(card)
            elif card.cells:
                hint = "put it in the card's row, or add the card here with `card NAME in TABLE:`"
                raise mistake(card.cells[0].span, "only a new card's block gives columns", hint)
            merged[card.name.text] = _merged(merged.get(card.name.text), card)
        except RulesError as error:
            problems += error.problems
    if problems:
        raise RulesError(list(dict.fromkeys(problems))[:MOST_PROBLEMS])
    rules: list[Rule] = []
    for rule in game.rules:
        if isinstance(rule, Table) and rule.name.text in listed:
            rules.append(_with_cards(rule, listed.pop(rule.name.text)))
        elif not isinstance(rule, Card):
            rules.append(rule)
        else:
            if rule.table and rule.table.text not in declared and rule.table.text in listed:
                rules.append(_with_cards(_new_table(rule.table), listed.pop(rule.table.text)))
            if rule.name.text in merged:
                rules.append(merged.pop(rule.name.text))
    return evolve(game, rules=tuple(rules))


def _new_table(name: Name) -> Table:
    return Table("cards", name, (), (), "", name.span)


def _check_table(name: Name, table: Rule | None, card: Card) -> None:
    """A table with a heading has the columns that it says. One that blocks make takes any."""
    if table is None:
        return
    if not isinstance(table, Table) or table.role != "cards":
        hint = "name a table of cards with rows, or a new one"
        raise mistake(name.span, f"a card cannot be added to `{name.text}`", hint)
    known = [*(column.text for column in table.columns), "count"]
    for cell in card.cells:
        if cell.name.text not in known and not table.is_implied:
            message = f"`{name.text}` has no column called `{cell.name.text}`"
            raise mistake(cell.name.span, message, choices(cell.name, known))


def _with_cards(table: Table, cards: Sequence[Card]) -> Table:
    """The table with a row for each card, and with every column that they give."""
    columns = {column.text: column for column in table.columns}
    samples: dict[str, object] = {}
    for cell in (cell for card in cards for cell in card.cells):
        columns.setdefault(cell.name.text, cell.name)
        samples.setdefault(cell.name.text, cell.value)
    old = [dict(zip(columns, row.cells, strict=False)) for row in table.rows]
    new = [{cell.name.text: cell.value for cell in card.cells} for card in cards]
    samples |= old[0] if old else {}

    def row(name: Name, given: dict[str, Name | Number], span: Span) -> Row:
        cells = (given.get(c) or blank(c == "count", samples.get(c), span) for c in columns)
        return Row(name, tuple(cells), span)

    rows = [row(each.name, given, each.span) for each, given in zip(table.rows, old, strict=True)]
    rows += [row(card.name, given, card.span) for card, given in zip(cards, new, strict=True)]
    return evolve(table, columns=tuple(columns.values()), rows=tuple(rows))


def _merged(old: Rule | None, card: Card) -> Card:
    if not isinstance(old, Card) or not old.message:
        return evolve(card, cells=())
    if card.message:
        hint = "keep one of the two"
        if old.span.source != card.span.source:
            hint = f"to change it, write `in card {card.name.text}:`"
        here = Problem(old.message.span, "it is here")
        raise mistake(card.message.span, f"`{card.name.text}` has a text already", hint, here)
    return old


def add_card(card: Card, draft: Draft, new_text: bool = False) -> None:
    """Add a card's row, or set its cells, and give it its text."""
    name, key = card.name, ("card", card.name.text)
    if card.table:
        _add_row(card.table, card, draft)
    else:
        _claim_row(name, draft)
        for cell in card.cells:
            set_cell(name, cell.name, cell.value, cell.span, draft)
    if not card.message:
        draft.rules.setdefault(key, evolve(card, cells=()))
        return
    span, old = card.message.span, draft.rules.get(key)
    if draft.touch(Touch((*key, _TEXT), _OVERWRITES, span, f"the text of `{key[1]}`", card.text)):
        draft.rules[key] = _merged(None if new_text else old, card)
        draft.note("replaced" if old else "added", key, "", span, old.span if old else None)


def _add_row(name: Name, card: Card, draft: Draft) -> None:
    key = ("table", name.text)
    _check_table(name, draft.rules.get(key), card)
    if key not in draft.rules:
        draft.rules[key] = _new_table(name)
        draft.note("added", key, "", name.span)
    table = draft.rules[key]
    assert isinstance(table, Table)
    widened = _with_cards(table, [card])
    draft.rules[key] = evolve(widened, rows=widened.rows[:-1])
    row = Row(card.name, tuple(cell.value for cell in card.cells), card.span)
    columns = tuple(cell.name for cell in card.cells)
    add_rows(Table("", name, columns, (row,), "", card.span), draft)


def _claim_row(name: Name, draft: Draft) -> None:
    """A change to a card's block conflicts with adding or removing that card."""
    present = holders(name, draft)
    for key in present or draft.once_holding(name.text):
        what = f"the card `{name.text}`"
        draft.touch(Touch((*key, name.text, _BLOCK), conflicts.Effect.JOINS, name.span, what))
        if not present:
            raise mistake(name.span, f"`{name.text}` has been removed from `{key[1]}`")


def edit_card(change: InCard, draft: Draft) -> Iterator[Change]:
    """Change the cards' texts and cells, and give the changes to the rules of their blocks."""
    for card in change.cards:
        if change.whole:
            _drop_block(card.name.text, card.name.span, wording(change), draft)
        add_card(card, draft, new_text=True)
    yield from change.parts
    for card in change.cards:
        for edit in change.edits:
            yield from _edited(card.name, edit, draft)


def _edited(name: Name, edit: Edit, draft: Draft) -> Iterator[Change]:
    """An edit names a step of the effect, unless it names a whole part of the block."""
    if isinstance(edit, ReplaceStep) and edit.name.text == "effect" and not edit.whole:
        yield Replace(Effect(name, edit.steps, "", edit.span), edit.span)
    elif isinstance(edit, RemoveSteps):
        for removed in edit.names:
            keys = [key for key in _parts_of(name.text, draft) if removed.text in key]
            for kind, label in keys:
                part = Name(label, removed.span)
                yield Remove(Name(kind, removed.span), (part,), None, edit.span)
            if not keys:
                yield _in_effect(name, evolve(edit, names=(removed,)))
    else:
        yield _in_effect(name, edit)


def _in_effect(name: Name, edit: Edit) -> Inside:
    return Inside(Name("effect", name.span), name, (edit,), "", edit.span)


def _parts_of(name: str, draft: Draft) -> list[Key]:
    return [
        key
        for key, rule in draft.rules.items()
        if key == ("effect", name)
        or (
            isinstance(rule, Trigger | Reaction | Lasting)
            and any(card.text == name for card in rule.cards)
        )
    ]


def _drop_block(name: str, span: Span, form: object, draft: Draft) -> None:
    """Remove a card's text and rules. A rule that it shares stays with the other cards."""
    draft.spend(len(draft.rules) // 20, span)
    for key in (("card", name), *_parts_of(name, draft)):
        rule = draft.rules.get(key)
        if isinstance(rule, Trigger | Reaction | Lasting) and len(rule.cards) > 1:
            others = tuple(card for card in rule.cards if card.text != name)
            draft.rules[key] = evolve(rule, cards=others)
        else:
            draft.touch(Touch(key, _OVERWRITES, span, f"the card `{name}`", form))
            if draft.rules.pop(key, None) and form == "removed":
                draft.note("removed", key, "", span)


def drop_lost_blocks(before: Iterable[Rule], span: Span, draft: Draft) -> None:
    """Remove the block of each card, table or rank that was there `before`, and is gone."""
    if blocks := draft.names("card"):
        most = draft.limits.things
        lost = _block_names(before, most) - _block_names(draft.rules.values(), most)
        for name in blocks:
            if name in lost:
                _drop_block(name, span, "removed", draft)


def _block_names(rules: Iterable[Rule], most: int) -> set[str]:
    """All that a block can be written for."""
    tables = {rule.name.text: rule for rule in rules if isinstance(rule, Table | Pack)}

    def rows(name: str) -> list[str]:
        return [row.name.text for row in getattr(tables.get(name), "rows", ())]

    names: set[str] = set()
    for name, table in tables.items():
        if isinstance(table, Pack):
            kinds = [rows(kind.text) for kind in table.kinds]
            names.update([name], *kinds, map("".join, islice(product(*kinds), most)))
        elif table.role == "cards":
            names.update([name], rows(name))
    return names
