"""The sections on a game's components: players, settings, cards, zones, pieces and the board."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from hoyle.core.program import Program
from hoyle.core.things import ThingSort
from hoyle.game import Rules
from hoyle.game.names import listed, written
from hoyle.game.rules import Players
from hoyle.rulebook.cards import card_texts
from hoyle.rulebook.document import (
    Block,
    Drawing,
    Item,
    Paragraph,
    Points,
    Section,
    Table,
)
from hoyle.rulebook.headcount import headcount
from hoyle.rulebook.phrases import NoPlainWords, Phrases, capitalised, each_of, holds_a_flag, words
from hoyle.rulebook.provenance import Provenance
from hoyle.syntax import expressions as tree
from hoyle.syntax import rules as kinds
from hoyle.syntax import steps
from hoyle.syntax.walk import walk

_SEEN = {
    "everybody": "open to everybody",
    "nobody": "hidden from everybody",
    "owner": "seen only by its owner",
    "team": "seen only by its owner's team",
    "others": "seen by every player but its owner",
}


class Components:
    """Describes the parts of a game, for one seating."""

    def __init__(
        self,
        rules: Rules,
        players: Players,
        phrases: Phrases,
        provenance: Provenance,
        notes: Callable[[Sequence[object]], Points],
    ) -> None:
        self._notes = notes
        """Gives the sentences of the definitions that some rules use."""
        self._rules = rules
        self._players = players
        self._program: Program = rules.program(players)
        self._phrases = phrases
        self._provenance = provenance
        self._all = rules.assembly.ruleset.rules

    def sections(self) -> Iterator[Section]:
        yield Section("Players", tuple(self._seats()))
        yield Section("Settings", tuple(self._settings()), "settings")
        yield Section("Cards", tuple(self._cards()))
        yield Section("The board", tuple(self._board()))
        yield Section("Lists", tuple(map(self._table, self._tables("kind"))))
        yield Section("The pieces", tuple(map(self._table, self._tables("pieces"))))

    def records(self, in_play: Iterable[object]) -> Section:
        """The variables that play changes, if they have a sentence or the book has named them."""
        targets = [node.target for node in in_play if isinstance(node, steps.Assign)]
        changed = {
            node.name.text if isinstance(node, tree.Field) else node.text
            for node in walk(tuple(targets))
            if isinstance(node, tree.Field | tree.Name)
        }
        kept = (
            self._variable(rule)
            for rule in self._all
            if isinstance(rule, kinds.Variable)
            and (
                rule.name.text in self._phrases.mentioned
                or (rule.text and rule.name.text in changed)
            )
        )
        variables = [rule for rule in self._all if isinstance(rule, kinds.Variable)]
        return Section("To keep track of", (Points(tuple(kept)), self._viewer_notes(variables)))

    def _viewer_notes(self, rules: Iterable[kinds.Zone | kinds.Variable]) -> Points:
        return self._notes([r.seen_by for r in rules if isinstance(r.seen_by, kinds.Viewers)])

    def _tables(self, role: str) -> list[kinds.Table]:
        packed = {k.text for rule in self._all if isinstance(rule, kinds.Pack) for k in rule.kinds}
        tables = (rule for rule in self._all if isinstance(rule, kinds.Table) and rule.role == role)
        return [table for table in tables if table.columns or table.name.text not in packed]

    def _seats(self) -> Iterator[Block]:
        rules, seats = self._rules, self._rules.outline.seating(self._players)
        counts = (rule for rule in self._all if isinstance(rule, kinds.Players))
        mark = self._provenance.on_any([*counts, *self._tables("seats")])
        items = [
            Item(
                (f"For {headcount(rules.players)}, in this order: {listed(rules.seats)}.",),
                mark=mark,
            )
        ]
        box = rules.components(self._players)
        if len(rules.players) > 1 and (box["cards"] or box["board"]["places"]):
            items.append(Item((f"The board and the numbers of cards below are for {len(seats)}.",)))
        teams = box["teams"]
        if not teams:
            items.append(Item(("The teams are settled in play.",)))
        elif len(teams) == 1 < len(seats):
            items.append(Item(("All the players are one team.",)))
        elif len(teams) < len(seats):
            items.append(Item((f"The teams are {'; '.join(map(listed, teams))}.",)))
        yield Points(tuple(items))
        definitions = (rule.name for rule in self._all if isinstance(rule, kinds.Definition))
        yield self._notes([name for name in definitions if name.text == "team"])
        yield from (self._table(table) for table in self._tables("seats") if table.columns)

    def settings(self) -> Iterator[tuple[str, str, str, str]]:
        """The name, value, sentence and mark of each."""
        declared = {rule.name.text: rule for rule in self._all if isinstance(rule, kinds.Setting)}
        for each in self._rules.outline.settings:
            usual = each.value == each.default
            mark = (
                self._provenance.on(declared[each.name])
                if usual
                else f"usually {written(each.default)}"
            )
            yield each.name, written(each.value), each.text, mark

    def _settings(self) -> Iterator[Block]:
        rows = tuple((words(name), value, text) for name, value, text, _ in self.settings())
        yield Table(("setting", "value", "meaning"), rows, tuple(s[-1] for s in self.settings()))

    def _cards(self) -> Iterator[Block]:
        program = self._program
        copies = {
            program.things[card].name: sum(program.initial[z.address + card] for z in program.zones)
            for card in range(1, program.cards + 1)
        }
        if copies:
            yield Paragraph(f"There are {sum(copies.values())} cards.")
        for rule in self._all:
            if isinstance(rule, kinds.Pack):
                yield self._pack(rule, copies)
        yield from (self._table(table, copies) for table in self._tables("cards"))
        texts = card_texts(program, self._all, self._provenance, self._rules.language)
        notes = self._notes([rule for rule in self._all if isinstance(rule, kinds.Effect)])
        depth = (Paragraph(r.text) for r in self._all if isinstance(r, kinds.Nesting) and r.text)
        yield Section("What the cards do", (Points(tuple(texts)), *depth, notes), "card-texts")
        zones = [rule for rule in self._all if isinstance(rule, kinds.Zone)]
        items = tuple(self._zone(zone, first=zone is zones[0]) for zone in zones)
        yield Section("Where cards lie", (Points(items), self._viewer_notes(zones)))

    def _pack(self, pack: kinds.Pack, copies: dict[str, int]) -> Section:
        things, by = self._program.things, pack.kinds[-1].text
        groups: dict[tuple[str, int], list[str]] = {}
        for card in (things[index] for index in self._program.card_tables[pack.name.text]):
            if count := copies[card.name]:
                groups.setdefault((str(card.columns[by]), count), []).append(card.name)
        rows = tuple((kind, " ".join(names), str(count)) for (kind, count), names in groups.items())
        table = Table((words(by), "cards", "of each"), rows, ("",) * len(rows))
        kinds_used = (
            r
            for r in self._all
            if isinstance(r, kinds.Table) and any(r.name.text == k.text for k in pack.kinds)
        )
        mark = self._provenance.on_any([pack, *kinds_used])
        return Section(
            title(pack.name.text), (Paragraph(pack.text), table, self._notes([pack])), mark=mark
        )

    def _table(self, table: kinds.Table, copies: dict[str, int] | None = None) -> Section:
        names = [row.name.text for row in table.rows]
        shown = [
            i
            for i, c in enumerate(table.columns)
            if c.text not in ("x", "y") and not (copies and c.text == "count")
        ]
        headings = ["name", *(words(table.columns[index].text) for index in shown)]
        rows = [
            [row.name.text, *(_cell(row.cells[index]) for index in shown)] for row in table.rows
        ]
        marks = tuple(self._provenance.on(table, name) for name in names)
        body: Block = Table(tuple(headings), tuple(map(tuple, rows)), marks)
        if copies and (shown or any(copies[name] != 1 for name in names)):
            counted = tuple((name, str(copies[name]), *rest) for name, *rest in rows)
            body = Table(("name", "copies", *headings[1:]), counted, marks)
        elif not shown:
            body = Paragraph(f"{'One each of ' if copies else ''}{listed(names)}.")
        return Section(
            title(table.name.text), (Paragraph(table.text), body), mark=self._provenance.on(table)
        )

    def _zone(self, zone: kinds.Zone, first: bool) -> Item:
        return self._item(
            zone,
            ", ".join(
                filter(
                    None, [f"one {each_of(zone.per)}" * bool(zone.per), self._seen(zone.seen_by)]
                )
            ),
            "Its cards stay in order" * zone.ordered,
            f"Its top card is {self._seen(zone.top_seen_by)}" if zone.top_seen_by else "",
            "All the cards begin here" * first,
            self._said("When it runs out, shuffle in {}", zone.refill),
        )

    def _seen(self, sight: kinds.Sight) -> str:
        if isinstance(sight, str):
            return _SEEN[sight]
        try:
            return f"seen only by {self._phrases.noun(sight.seats, {'owner': 'its owner'})}"
        except NoPlainWords:
            return "seen only by some players"

    def _variable(self, variable: kinds.Variable) -> Item:
        each, start = each_of(variable.per), self._said("at first {}", variable.start)
        if variable.zones:
            each += f" in the {listed([words(zone.text) for zone in variable.zones], 'or')}"
        if holds_a_flag(variable):
            on = getattr(variable.start, "text", "") == "true"
            each = f"a mark {each}" if each else ""
            start = f"at first {'on' if on else 'off'}"
        elif variable.optional and not variable.start:
            start = "at first none"
        seen = self._seen(variable.seen_by) * (variable.seen_by != "everybody")
        return self._item(variable, ", ".join(filter(None, [each, start, seen])))

    def _board(self) -> Iterator[Block]:
        components = self._rules.components(self._players)
        if components["board"]["places"]:
            views = self._rules.setup(self._players).views
            yield Drawing(components, views.view(self._program.initial, None, (), None))
        items = []
        parts = [r for r in self._all if isinstance(r, kinds.Shape | kinds.Piece | kinds.Lane)]
        for rule in parts:
            match rule:
                case kinds.Shape(form, _, sizes, per):
                    size = self._said(f" of {' by '.join(['{}'] * len(sizes))}", *sizes)
                    form = "hexagonal grid" if form == "hex" else form
                    items.append(self._item(rule, f"a {form}{size * bool(sizes)} {each_of(per)}"))
                case kinds.Piece(name, per, _, begins):
                    pieces = (t for t in self._program.things if ThingSort.PIECE in t.sorts)
                    count = sum(piece.parts.base == name.text for piece in pieces)
                    where = (
                        self._said(f"{'It' if count == 1 else 'Each'} starts at {{}}", begins)
                        if begins
                        else "Off the board at first"
                    )
                    many = f"{count} in all"
                    if each_of(per) == "for each player":
                        many = f"{count // len(self._program.seats)} for each player"
                    items.append(self._item(rule, many, where))
        yield Points(tuple(items))
        yield self._notes(parts)
        yield from map(self._table, self._tables("places"))
        lanes = (self._lane(rule) for rule in parts if isinstance(rule, kinds.Lane))
        yield Section("Lanes", (Points(tuple(lane for lane in lanes if lane.phrase[0])),))

    def _lane(self, lane: kinds.Lane) -> Item:
        links = "".join(" → {}" if one_way else " - {}" for one_way in lane.one_way)
        label = title(lane.name.text) if lane.name else ""
        stops = self._said("{}" + links, *lane.stops, owner="you")
        return Item((stops,), mark=self._provenance.on(lane), label=label)

    def _said(self, pattern: str, *values: tree.Expression | None, owner: str = "its owner") -> str:
        """The values set into a pattern, or "" if one is missing or has no plain words."""
        try:
            said = [self._phrases.noun(each, {"owner": owner}) for each in values if each]
        except NoPlainWords:
            return ""
        return pattern.format(*said) if all(values) else ""

    def _item(
        self, rule: kinds.Zone | kinds.Variable | kinds.Shape | kinds.Piece, *facts: str
    ) -> Item:
        sentences = [rule.text, *(f"{capitalised(fact.strip())}." for fact in facts if fact)]
        said = " ".join(filter(None, sentences)) or "It changes in play."
        return Item((said,), mark=self._provenance.on(rule), label=title(rule.name.text))


def title(name: str) -> str:
    return capitalised(words(name))


def _cell(cell: tree.Name | tree.Number) -> str:
    return (
        str(cell.value)
        if isinstance(cell, tree.Number)
        else ""
        if cell.text == "none"
        else cell.text
    )
