"""A variant's changes to components: the rows and cells of tables, and the links of lanes."""

from collections.abc import Hashable, Iterable, Iterator
from functools import reduce
from itertools import groupby, islice, pairwise, product

from attrs import evolve

from hoyle.errors import Problem, did_you_mean
from hoyle.source import Span
from hoyle.syntax.changes import RemoveLinks
from hoyle.syntax.expressions import Binary, Conditional, Expression, Listing, Name, Number
from hoyle.syntax.rules import ENDS, Lane, Pack, Row, Rule, Ruleset, Shape, Table, column_key
from hoyle.syntax.walk import mentions, wording
from hoyle.variants.conflicts import Effect, Touch
from hoyle.variants.draft import Amendment, Draft, Key, choices, mistake
from hoyle.variants.original import refuse_original

_ROWS_TO_A_STEP = 20
"""Rows that can be looked through for the cost of one step of work."""
_ON_BOARD = ("places", "links")


def with_numbered_rows(ruleset: Ruleset) -> Ruleset:
    """A second row that is named `A-B` for its ends becomes `A-B/2`, in any table of links."""
    links: set[str] = set()

    def renamed(table: Table) -> Table:
        taken = links if table.role == "links" else set()
        return evolve(table, rows=tuple(_numbered(table.rows, taken)))

    found = (renamed(rule) if isinstance(rule, Table) else rule for rule in ruleset.rules)
    return evolve(ruleset, rules=tuple(found))


def _numbered(rows: Iterable[Row], taken: set[str]) -> Iterator[Row]:
    """Gives each unnamed row a name that is not yet taken, and takes it."""
    latest: dict[str, int] = {}
    for row in rows:
        name = plain = row.name.text
        while row.is_unnamed and name in taken:
            latest[plain] = latest.get(plain, 1) + 1
            name = f"{plain}/{latest[plain]}"
        taken.add(name)
        yield row if name == plain else evolve(row, name=Name(name, row.name.span))


def tables(draft: Draft, span: Span) -> dict[Key, Table]:
    """Every table that lists its rows."""
    found = {key: rule for key, rule in draft.rules.items() if isinstance(rule, Table)}
    size = len(draft.rules) + sum(len(table.rows) for table in found.values())
    draft.spend(size // _ROWS_TO_A_STEP, span)
    return found


def row_names(draft: Draft, span: Span) -> list[str]:
    """The name of every row of every table."""
    return [row.name.text for table in tables(draft, span).values() for row in table.rows]


def holders(name: Name, draft: Draft) -> list[Key]:
    """The tables that have a row of this name, or make a card of this name."""
    listed = tables(draft, name.span)
    packs = [key for key, rule in draft.rules.items() if isinstance(rule, Pack)]
    found = [key for key, table in listed.items() if _row(table, name.text)]
    return found + [key for key in packs if _combination(key, name, draft)]


def table_key(name: Name, draft: Draft) -> Key:
    """The key of a table. `seats` is the table of seats, whatever that is called."""
    if name.text == "seats":
        for key, table in tables(draft, name.span).items():
            if table.role == "seats":
                return key
    return "table", name.text


def add_rows(added: Table, draft: Draft) -> None:
    """Add rows at the end of a table. A column that they leave out is 0, `false` or `none`."""
    key = table_key(added.name, draft)
    added = evolve(added, columns=tuple(_heading(draft.rules.get(key), c) for c in added.columns))
    columns = wording(added.columns)
    rows = [r for r in added.rows if touch_row(key, r.name, (columns, wording(r)), draft)]
    table = draft.find("table", Name(key[1], added.name.span))
    if not isinstance(table, Table):
        hint = "add to one of its kinds, or give the new cards a `cards` table of their own"
        raise mistake(added.name.span, f"`{key[1]}` is made of combinations, not of rows", hint)
    for column in added.columns:
        table = _with_column(table, column)
    given = {column.text: index for index, column in enumerate(added.columns)}
    existing = {row.name.text: row for row in table.rows}
    for row in _numbered(rows, set(existing)):
        if old := existing.get(row.name.text):
            message = f"`{key[1]}` already has `{row.name.text}`"
            hint = (
                f"to change it, write `set {row.name.text}.{table.columns[0].text} = ...`"
                if table.columns
                else ""
            )
            raise mistake(row.name.span, message, hint, Problem(old.span, "it is here"))
        cells = tuple(
            row.cells[given[c.text]] if c.text in given else _blank(table, index, row.span)
            for index, c in enumerate(table.columns)
        )
        existing[row.name.text] = evolve(row, cells=cells)
        draft.note("added", key, row.name.text, row.span)
    draft.spend(len(existing) // _ROWS_TO_A_STEP, added.span)
    draft.rules[key] = evolve(table, rows=tuple(existing.values()))


def remove_row(key: Key, name: Name, draft: Draft) -> None:
    """Remove a row, with the links to it if it is a place."""
    if not touch_row(key, name, "removed", draft):
        return
    table = draft.find("table", Name(key[1], name.span))
    if key not in holders(name, draft):
        known = (row.name.text for row in table.rows) if isinstance(table, Table) else ()
        raise mistake(name.span, f"`{key[1]}` has no `{name.text}`", choices(name, known))
    if isinstance(table, Table):
        rows = tuple(row for row in table.rows if row.name.text != name.text)
        draft.rules[key] = evolve(table, rows=rows)
        if table.role == "places":
            cut_links_to(name, draft)
    else:
        _set_copies(key, name, Number(0, name.span), draft)
    draft.note("removed", key, name.text, name.span, table.span)


def set_cell(name: Name, column: Name, value: Expression, span: Span, draft: Draft) -> None:
    """Set one cell, in whichever table has both that row and that column, or a whole column."""
    keys = holders(name, draft) or draft.once_holding(name.text)
    if not keys and isinstance(table := draft.rules.get(key := table_key(name, draft)), Table):
        for row in table.rows:
            _set_cell(key, evolve(row.name, span=name.span), column, value, span, draft)
        return
    if not keys:
        message = f"no table of {draft.title} has a row called `{name.text}`"
        raise mistake(name.span, message, did_you_mean(name.text, row_names(draft, span)))
    having = [key for key in keys if column.text in _columns(draft.rules.get(key))]
    having += [key for key in keys if _heading(draft.rules.get(key), column) != column]
    key = [*having, *keys][0]
    _set_cell(key, name, column, value, span, draft)


def _set_cell(
    key: Key, name: Name, column: Name, value: Expression, span: Span, draft: Draft
) -> None:
    column = _heading(draft.rules.get(key), column)
    what = f"`{name.text}.{column.text}`"
    touch = Touch((*key, name.text, column.text), Effect.OVERWRITES, span, what, wording(value))
    draft.touch(touch)
    refuse_original(value, "a cell is set to a plain number or name")
    table = draft.rules.get(key)
    if isinstance(table, Pack):
        if column.text != "count":
            message = f"`{name.text}` is a combination, and only its `count` can be set"
            raise mistake(column.span, message, did_you_mean(column.text, ["count"]))
        _set_copies(key, name, value, draft)
        draft.note("set", key, name.text, span, table.span, column.text)
        return
    if not isinstance(table, Table) or not (old := _row(table, name.text)):
        raise mistake(name.span, f"`{name.text}` has been removed from `{key[1]}`")
    cell = _as_cell(value)
    table = _with_column(table, column)
    index = [other.text for other in table.columns].index(column.text)
    rows = tuple(
        evolve(row, cells=(*row.cells[:index], cell, *row.cells[index + 1 :]))
        if row.name.text == name.text
        else row
        for row in table.rows
    )
    draft.spend(len(rows) // _ROWS_TO_A_STEP, span)
    draft.rules[key] = evolve(table, rows=rows)
    draft.note("set", key, name.text, span, old.span, column.text)


def touch_row(key: Key, name: Name, form: Hashable, draft: Draft) -> bool:
    """Claim a whole row."""
    what = f"`{name.text}` in `{key[1]}`"
    return draft.touch(Touch((*key, name.text), Effect.OVERWRITES, name.span, what, form))


def _row(table: Table, name: str) -> Row | None:
    return next((row for row in table.rows if row.name.text == name), None)


def _columns(table: object) -> list[str]:
    if not isinstance(table, Table):
        return ["count"]
    names = [column.text for column in table.columns]
    return [*names, "count"] if table.role == "cards" and "count" not in names else names


def _heading(table: object, column: Name) -> Name:
    """A column as its table spells it."""
    alike = [text for text in _columns(table) if column_key(text) == column_key(column.text)]
    return Name(alike[0], column.span) if len(alike) == 1 else column


def _as_cell(value: Expression) -> Name | Number:
    """A list is written as a spreadsheet's cell would have it."""
    if isinstance(value, Name | Number):
        return value
    if not isinstance(value, Listing):
        hint = "write its value out"
        raise mistake(value.span, "a cell holds a plain number or name, or a list of them", hint)
    members = (m.text if isinstance(m, Name) else str(m.value) for m in map(_as_cell, value.items))
    return Name(", ".join(f'"{m}"' if "," in m else m for m in members) or "none", value.span)


def _with_column(table: Table, column: Name) -> Table:
    if column.text not in _columns(table):
        message = f"`{table.name.text}` has no column called `{column.text}`"
        raise mistake(column.span, message, choices(column, _columns(table)))
    if any(other.text == column.text for other in table.columns):
        return table
    rows = tuple(evolve(row, cells=(*row.cells, Number(1, row.span))) for row in table.rows)
    return evolve(table, columns=(*table.columns, column), rows=rows)


def _blank(table: Table, index: int, span: Span) -> Name | Number:
    is_count = table.role == "cards" and table.columns[index].text == "count"
    return blank(is_count, table.rows[0].cells[index] if table.rows else None, span)


def blank(is_count: bool, sample: object, span: Span) -> Name | Number:
    """The cell that a new row leaves out, in a column that holds the sample."""
    if is_count or isinstance(sample, Number):
        return Number(int(is_count), span)
    is_flag = isinstance(sample, Name) and sample.text in ("true", "false")
    return Name("false" if is_flag else "none", span)


def _combination(key: Key, card: Name, draft: Draft) -> tuple[str, ...] | None:
    pack = draft.rules[key]
    assert isinstance(pack, Pack)
    kinds = (draft.rules.get(("table", kind.text)) for kind in pack.kinds)
    parts = [
        [row.name.text for row in kind.rows if row.name.text in card.text]
        if isinstance(kind, Table)
        else []
        for kind in kinds
    ]
    for names in islice(product(*parts), draft.limits.things):
        draft.spend(len(names), card.span)
        if "".join(names) == card.text:
            return names
    return None


def _set_copies(key: Key, card: Name, copies: Expression, draft: Draft) -> None:
    pack, span = draft.rules[key], card.span
    assert isinstance(pack, Pack)
    tests = (
        Binary("is", Name(kind.text, span), Name(name, span), span)
        for kind, name in zip(pack.kinds, _combination(key, card, draft) or (), strict=True)
    )
    test = reduce(lambda one, other: Binary("and", one, other, span), tests)
    draft.put(key, evolve(pack, copies=Conditional(test, copies, pack.copies, span)), span)


def is_on_board(rule: Rule) -> bool:
    """Whether a rule declares places or links."""
    return isinstance(rule, Shape | Lane) or (isinstance(rule, Table) and rule.role in _ON_BOARD)


def touch_board(effect: Effect, span: Span, form: Hashable, draft: Draft) -> bool:
    """Claim the places and lanes as a whole: to replace them all, or to add or close some."""
    return draft.touch(Touch(("board", "<places>"), effect, span, "the board", form))


def places_lost_to_lanes(game: Ruleset, draft: Draft) -> list[Problem]:
    """A problem for each new list of places that leaves out some to which older lanes still go."""
    problems = []
    for change, lost in lost_rows(game, draft):
        lanes = [
            lane
            for _, lane in _lanes(draft, change.span)
            if lane.span.source != change.span.source and not mentions(lane).isdisjoint(lost)
        ]
        if lanes:
            name = next(name for name in lost if name in mentions(lanes[0]))
            message = f"`{change.name}` no longer has `{name}`, but an old lane still goes there"
            hint = "to drop the old lanes too, put all places and lanes under `replace board:`"
            others = f"and {len(lanes) - 1} more" if len(lanes) > 1 else ""
            shown = Problem(lanes[0].span, "this is the lane", others)
            problems.append(Problem(change.span, message, hint, (shown,)))
    return problems


def lost_rows(game: Ruleset, draft: Draft) -> Iterator[tuple[Amendment, list[str]]]:
    """The latest change to each table as a whole, with the game's rows that are now in none."""
    whole = {a.name: a for a in draft.amendments if (a.kind, a.part) == ("table", "")}
    if not whole:
        return
    present = {*row_names(draft, game.span), *(name for _, name in draft.rules)}
    present.update(a.part for a in draft.amendments if a.verb == "removed")
    for table in game.rules:
        if isinstance(table, Table) and (change := whole.get(table.name.text)):
            yield change, [row.name.text for row in table.rows if row.name.text not in present]


def lane_label(stops: tuple[Expression, ...]) -> str:
    """A lane by its ends, as they are written."""
    return f"{_written(stops[0])} - {_written(stops[-1])}"


def remove_links(change: RemoveLinks, draft: Draft) -> None:
    """Close the stretch of a lane between each stop that is named and the next."""
    touch_board(Effect.JOINS, change.span, None, draft)
    for ends in pairwise(change.stops):
        label = " - ".join(sorted(map(_written, ends)))
        touch = Touch(("link", label), Effect.OVERWRITES, change.span, f"`{label}`", "removed")
        if draft.touch(touch):
            key, lane, links = _stretch(ends, change.span, draft)
            _cut(key, lane, set(links), change.span, draft)
            draft.note("removed", ("lane", lane_label(ends)), "", change.span, lane.span)


def cut_links_to(place: Name, draft: Draft) -> None:
    """Close every link to a place."""
    for key, table in tables(draft, place.span).items():
        if table.role == "links":
            ends = [n for n, column in enumerate(table.columns) if column.text in ENDS]
            rows = (r for r in table.rows if all(wording(r.cells[n]) != place.text for n in ends))
            draft.rules[key] = evolve(table, rows=tuple(rows))
    for key, lane in _lanes(draft, place.span):
        stops = _stops(lane)
        if links := {n for n, ends in enumerate(pairwise(stops)) if place.text in ends}:
            _cut(key, lane, links, place.span, draft)


def _lanes(draft: Draft, span: Span) -> list[tuple[Key, Lane]]:
    lanes = [(key, rule) for key, rule in draft.rules.items() if isinstance(rule, Lane)]
    draft.spend((len(draft.rules) + sum(len(lane.stops) for _, lane in lanes)) // 10, span)
    return lanes


def _stops(lane: Lane) -> list[Hashable]:
    return [wording(stop) for stop in lane.stops]


def _stretch(
    ends: tuple[Expression, Expression], span: Span, draft: Draft
) -> tuple[Key, Lane, range]:
    wanted = [wording(end) for end in ends]
    found = []
    lanes = _lanes(draft, span)
    for key, lane in lanes:
        visits = [(n, stop) for n, stop in enumerate(_stops(lane)) if stop in wanted]
        found += [(key, lane, range(m, n)) for (m, a), (n, b) in pairwise(visits) if a != b]
    found = [stretch for stretch in found if len(stretch[2]) == 1] or found
    if len(found) == 1:
        return found[0]
    between = " and ".join(f"`{_written(end)}`" for end in ends)
    if found:
        related = (Problem(lane.span, "this lane joins them") for _, lane, _ in found[:3])
        hint = "name each place on the stretch that closes"
        raise mistake(span, f"more than one lane joins {between}", hint, *related)
    known = [stop.text for _, lane in lanes for stop in lane.stops if isinstance(stop, Name)]
    for end in ends:
        if isinstance(end, Name) and end.text not in known:
            message = f"no lane of {draft.title} goes to `{end.text}`"
            raise mistake(end.span, message, did_you_mean(end.text, known))
    hint = "name two places of one `lane`; a ring, line or grid can only be replaced whole"
    raise mistake(span, f"no lane of {draft.title} joins {between}", hint)


def _cut(key: Key, lane: Lane, links: set[int], span: Span, draft: Draft) -> None:
    if lane.name:
        draft.touch(Touch((*key, "links"), Effect.JOINS, span, f"the lane `{key[1]}`"))
    del draft.rules[key]
    name = lane.name
    for closed, run in groupby(range(len(lane.one_way)), links.__contains__):
        kept = list(run)
        if not closed:
            first, end = kept[0], kept[-1] + 1
            stops, one_way = lane.stops[first : end + 1], lane.one_way[first:end]
            draft.append(evolve(lane, name=name, stops=stops, one_way=one_way))
            name = None


def _written(stop: Expression) -> str:
    if isinstance(stop, Name):
        return stop.text
    span = stop.span
    line = span.source.text.split("\n", span.line)[span.line - 1]
    return line[span.column - 1 : span.end_column - 1 if span.end_line == span.line else None]
