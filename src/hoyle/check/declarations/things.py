"""Declares the things that have names of their own: seats, cards, kinds and named places."""

from functools import partial
from itertools import product

from hoyle.check.declarations.columns import declare_lists, warn_of_doubtful_cells
from hoyle.check.declarations.grids import name_cells_of_fixed_grids
from hoyle.check.declarations.piece_kinds import all_pieces, declare_pieces
from hoyle.check.environment import Environment, Scope, declared_twice
from hoyle.check.expressions.collections import fixed_things
from hoyle.check.expressions.lower import fixed_number
from hoyle.check.report import AlreadyReported, LimitExceeded, Mistake
from hoyle.check.values import FLAG, NONE, Collection, Scalar, number, thing
from hoyle.core.expressions import Const
from hoyle.core.things import NameParts, Shape, ThingSort
from hoyle.errors import Problem, did_you_mean
from hoyle.syntax.expressions import Name, Number
from hoyle.syntax.rules import ENDS, Pack, Table

_NOUNS = {"seats": "seat", "cards": "card", "places": "place", "links": "link"}
_RESERVED = ("none", "me", "true", "false")
_RESERVED_SEATS = ("chance", "referee")

Combinations = dict[str, tuple[str, ...]]
"""A pack's cards, each with the members of the kinds that make it."""


def declare_tables(env: Environment) -> None:
    tables = env.rules_of(Table)
    first_named: dict[tuple[str, str], Name] = {}
    # Cards get the lowest numbers, since a zone has a slot for each.
    for rule in env.ruleset.rules:
        with env.report.noting():
            if isinstance(rule, Pack):
                _declare_pack(env, rule, tables, first_named)
            elif isinstance(rule, Table) and rule.role == "cards":
                _declare_rows(env, rule, first_named)
    for role in ("seats", "places", "links", "kind", "pieces"):
        for table in tables:
            if table.role == role:
                _declare_rows(env, table, first_named)
    catalogue = env.catalogue
    catalogue.kinds = {k: catalogue.kinds.get(k, set()) for k in ("seat", *catalogue.kinds)}
    name_cells_of_fixed_grids(env)
    for table in tables:
        _fill_columns(env, table)
    declare_lists(env, tables)
    warn_of_doubtful_cells(env, tables)
    for pack in env.rules_of(Pack):
        with env.report.noting():
            _fill_pack(env, pack, tables)
    if not set(env.seating).isdisjoint(_RESERVED + _RESERVED_SEATS):
        raise AlreadyReported
    env.seats = tuple(catalogue.numbers[name] for name in env.seating)
    catalogue.mark(env.seats, ThingSort.SEAT)
    catalogue.mark(env.copies, ThingSort.CARD)
    catalogue.orders.insert(0, env.seats)
    for position, seat in enumerate(env.seats, 1):
        catalogue.columns[seat]["number"] = number(position)
        if seat in env.copies:
            catalogue.off_card.setdefault(seat, set()).add("number")
    for table in tables:
        if table.role == "pieces":
            with env.report.noting():
                declare_pieces(env, table)


def _add(env: Environment, name: Name, noun: str, first_named: dict[tuple[str, str], Name]) -> int:
    if earlier := first_named.get((noun, name.text)):
        env.report.add(declared_twice(name, earlier))
    first_named[noun, name.text] = name
    if name.text in _RESERVED or (noun == "seat" and name.text in _RESERVED_SEATS):
        message = f"`{name.text}` has a meaning of its own, so a {noun} cannot be called that"
        env.report.add(Problem(name.span, message, "choose another name"))
        return env.catalogue.add(NameParts(f"{name.text}?"), noun, name.span)
    return env.catalogue.add(NameParts(name.text), noun, name.span)


def _declare_rows(env: Environment, table: Table, first_named: dict[tuple[str, str], Name]) -> None:
    noun = _NOUNS.get(table.role, table.name.text)
    noun = f"kind of {noun}" if table.role == "pieces" else noun
    members = tuple(_add(env, row.name, noun, first_named) for row in table.rows)
    whole = partial(all_pieces, env) if table.role == "pieces" else fixed_things
    env.declare(table.name, partial(whole, members))
    if table.role == "cards":
        env.card_tables[table.name.text] = members
        env.copies |= dict.fromkeys(members, 1)
    elif table.role == "places":
        env.shapes.append(Shape("places", table.name.text, members))
        env.catalogue.mark(members, ThingSort.PLACE)
    elif table.role == "links":
        env.catalogue.mark(members, ThingSort.LINK)
    # A kind's order goes before that of a table which happens to list the same names.
    env.catalogue.orders.insert(0 if table.role == "kind" else len(env.catalogue.orders), members)


def _combinations(env: Environment, pack: Pack, tables: list[Table]) -> Combinations:
    kinds = {table.name.text: table for table in tables if table.role == "kind"}
    size = 1
    for kind in pack.kinds:
        if kind.text not in kinds:
            hint = did_you_mean(kind.text, kinds) or f"declare it: `kind {kind.text}: ...`"
            raise Mistake(kind.span, f"there is no kind called `{kind.text}`", hint)
        size *= len(kinds[kind.text].rows)
    if size > env.limits.things:
        raise LimitExceeded(
            pack.span,
            f"this makes more than {env.limits.things:,} cards, the limit",
            env.limits.advice("things"),
        )
    members = ([row.name.text for row in kinds[kind.text].rows] for kind in pack.kinds)
    combinations = {"".join(parts): parts for parts in product(*members)}
    if len(combinations) < size:
        raise Mistake(
            pack.span, "two of these cards would get the same name", "rename a kind's members"
        )
    return combinations


def _declare_pack(
    env: Environment, pack: Pack, tables: list[Table], first_named: dict[tuple[str, str], Name]
) -> None:
    env.declare(pack.name, partial(_pack_cards, env, pack, tables))
    names = _combinations(env, pack, tables)
    members = tuple(_add(env, Name(n, pack.name.span), "card", first_named) for n in names)
    env.card_tables[pack.name.text] = members
    env.copies |= dict.fromkeys(members, 1)


def _pack_cards(env: Environment, pack: Pack, tables: list[Table]) -> Collection:
    names = _combinations(env, pack, tables)
    return fixed_things([env.catalogue.numbers.get(name, NONE) for name in names])


def _fill_pack(env: Environment, pack: Pack, tables: list[Table]) -> None:
    numbers = env.catalogue.numbers
    for name, parts in _combinations(env, pack, tables).items():
        for kind, part in zip(pack.kinds, parts, strict=True):
            env.catalogue.columns[numbers.get(name, NONE)][kind.text] = thing(
                numbers.get(part, NONE)
            )


def count_packs(env: Environment) -> None:
    """Work out the copies of each card in a pack, which can depend on any setting."""
    for pack in env.rules_of(Pack):
        with env.report.noting():
            for card in env.card_tables.get(pack.name.text, ()):
                scope = Scope(env, env.catalogue.columns[card])
                env.copies[card] = fixed_number(scope, pack.copies, "the number of copies", 0)
    if sum(env.copies.values()) > env.limits.state:
        raise LimitExceeded(
            env.ruleset.span,
            f"this has more than {env.limits.state:,} cards, the limit",
            env.limits.advice("state"),
        )


def _fill_columns(env: Environment, table: Table) -> None:
    for position, column in enumerate(table.columns):
        if table.role == "links" and column.text in ENDS:
            continue  # These wait until the board has its places.
        cells = [row.cells[position] for row in table.rows]
        for row, cell, value in zip(table.rows, cells, _values(env, column, cells), strict=True):
            member = env.catalogue.numbers.get(row.name.text, NONE)
            if table.role != "cards" and member in env.copies:
                env.catalogue.off_card.setdefault(member, set()).add(column.text)
            with env.report.noting():
                if table.role == "cards" and column.text == "count":
                    env.copies[member] = _copies(cell)
                elif env.catalogue.columns[member].setdefault(column.text, value) != value:
                    message = f"another table gives `{row.name.text}` a different `{column.text}`"
                    raise Mistake(cell.span, message, "rename one of the columns")
    env.catalogue.columns[NONE].clear()


def _copies(cell: Name | Number) -> int:
    if isinstance(cell, Name) and cell.text == "none":
        return 1
    if not isinstance(cell, Number) or cell.value < 0:
        raise Mistake(cell.span, "a card's `count` must be a number, 0 or more")
    return cell.value


def _values(env: Environment, column: Name, cells: list[Name | Number]) -> list[Scalar]:
    """A column is numbers or flags if all its filled cells are, and otherwise things."""
    texts = [cell.text if isinstance(cell, Name) else str(cell.value) for cell in cells]
    words = {cell.text for cell in cells if isinstance(cell, Name)} - {"none"}
    numbers = [cell for cell in cells if isinstance(cell, Number)]
    if numbers and not words:
        most = env.limits.number
        for cell in numbers:
            if abs(cell.value) > most:
                env.report.add(
                    Problem(
                        cell.span,
                        f"this number is past {most:,}, the limit",
                        env.limits.advice("number"),
                    )
                )
        return [number(cell.value if isinstance(cell, Number) else 0) for cell in cells]
    if words and not numbers and words <= {"true", "false"}:
        return [Scalar(Const(int(text == "true")), FLAG) for text in texts]
    return [
        thing(NONE if text == "none" else _cell_thing(env, column, Name(text, cell.span)))
        for text, cell in zip(texts, cells, strict=True)
    ]


def _cell_thing(env: Environment, column: Name, name: Name) -> int:
    known = env.catalogue.numbers.get(name.text)
    return known or env.catalogue.add(NameParts(name.text), column.text, name.span)
