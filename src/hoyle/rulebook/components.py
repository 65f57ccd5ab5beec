"""The sections on a game's components: players, the board, cards, zones, variables and settings."""

from collections.abc import Container, Iterator, Sequence

from hoyle.core.program import Program
from hoyle.core.things import Cell, ThingSort
from hoyle.errors import HoyleError
from hoyle.game import Rules
from hoyle.game.rules import Players
from hoyle.rulebook import texts
from hoyle.rulebook.document import Block, Drawing, Item, Paragraph, Points, Section, Table
from hoyle.rulebook.sentences import Sentences
from hoyle.syntax import expressions as tree
from hoyle.syntax import rules as kinds
from hoyle.syntax.walk import walk
from hoyle.types import View
from hoyle.wording import noun
from hoyle.wording.texts import OR

_Part = kinds.Zone | kinds.Variable | kinds.Shape | kinds.Piece


class Components:
    """Describes the parts of a game, for one seating."""

    def __init__(self, rules: Rules, players: Players, sentences: Sentences) -> None:
        self._rules = rules
        self._players = players
        self._program: Program = rules.program(players)
        self._box = rules.components(players)
        self._sentences, self._say = sentences, rules.language
        self._all = rules.assembly.ruleset.rules

    def sections(self) -> Iterator[Section]:
        yield Section(self._say(texts.PLAYERS), tuple(self._seats()))
        yield Section(self._say(texts.BOARD), tuple(self._board()))
        yield Section(self._say(texts.CARDS), tuple(self._cards()))
        zones = [rule for rule in self._all if isinstance(rule, kinds.Zone)]
        items = tuple(self._zone(zone, first=zone is zones[0]) for zone in zones)
        yield Section(self._say(texts.ZONES), (Points(items), self._viewer_notes(zones)))
        yield from map(self._table, (*self._tables("kind"), *self._tables("pieces")))

    def records(self, names: Container[str]) -> Section:
        """Some of the variables."""
        variables = [rule for rule in self._all if isinstance(rule, kinds.Variable)]
        kept = tuple(self._variable(rule) for rule in variables if rule.name.text in names)
        return Section(self._say(texts.RECORDS), (Points(kept), self._viewer_notes(variables)))

    def settings(self) -> Section:
        declared = {rule.name.text: rule for rule in self._all if isinstance(rule, kinds.Setting)}
        sentences, items = self._sentences, []
        for each in self._rules.outline.settings:
            mark = sentences.mark(declared[each.name])
            if each.value != each.default:
                mark = self._say(texts.USUALLY, value=self._setting(each.default))
            said = f"{self._setting(each.value)}. {sentences.of(declared[each.name])}".strip()
            items.append(Item((said,), mark=mark, label=sentences.heading(each.name)))
        return Section(self._say(texts.SETTINGS), (Points(tuple(items)),), "settings")

    def _setting(self, value: Cell) -> str:
        if isinstance(value, bool):
            return self._say(texts.YES if value else texts.NO)
        return self._sentences.value(value)

    def _viewer_notes(self, rules: Sequence[kinds.Zone | kinds.Variable]) -> Points:
        viewers = [rule.seen_by for rule in rules if isinstance(rule.seen_by, kinds.Viewers)]
        return self._sentences.notes(viewers)

    def _tables(self, role: str) -> list[kinds.Table]:
        packed = {k.text for rule in self._all if isinstance(rule, kinds.Pack) for k in rule.kinds}
        tables = (rule for rule in self._all if isinstance(rule, kinds.Table) and rule.role == role)
        return [table for table in tables if table.columns or table.name.text not in packed]

    def _listed(self, names: Sequence[str]) -> str:
        return self._sentences.listed([*map(self._sentences.name, names)])

    def _seats(self) -> Iterator[Block]:
        say, counts, seated = self._say, self._rules.players, len(self._program.seats)
        numbers = say.listed(counts, OR).words("")
        if len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1:
            numbers = say(texts.RANGE, least=counts[0], most=counts[-1])
        said = [say(texts.SEATS, counts=numbers, seats=self._listed(self._rules.seats))]
        said = [say(texts.SOLO)] if counts[-1] == 1 else said
        if len(counts) > 1 and (self._box["cards"] or self._box["board"]["places"]):
            said.append(say(texts.SEATING, count=seated))
        teams = self._box["teams"]
        if not teams:
            said.append(say(texts.DEALT_TEAMS))
        elif len(teams) == 1 < seated:
            said.append(say(texts.ONE_TEAM))
        elif len(teams) < seated:
            said.append(say(texts.TEAMS, teams="; ".join(map(self._listed, teams))))
        declared = (rule for rule in self._all if isinstance(rule, kinds.Players))
        mark = self._sentences.mark(*declared, *self._tables("seats"))
        yield Points((Item((said[0],), mark=mark), *(Item((each,)) for each in said[1:])))
        definitions = (rule.name for rule in self._all if isinstance(rule, kinds.Definition))
        yield self._sentences.notes([name for name in definitions if name.text == "team"])
        for table in self._tables("seats"):
            yield from self._table(table).blocks[: 2 if table.columns else 1]

    def _cards(self) -> Iterator[Block]:
        program = self._program
        copies = {
            program.things[card].name: sum(program.initial[z.address + card] for z in program.zones)
            for card in range(1, program.cards + 1)
        }
        if copies:
            yield Paragraph(self._say(texts.CARD_COUNT, count=sum(copies.values())))
        for rule in self._all:
            if isinstance(rule, kinds.Pack):
                yield self._pack(rule, copies)
        yield from (self._table(table, copies) for table in self._tables("cards"))

    def _pack(self, pack: kinds.Pack, copies: dict[str, int]) -> Section:
        things, by, sentences = self._program.things, pack.kinds[-1].text, self._sentences
        groups: dict[tuple[str, int], list[str]] = {}
        for card in (things[index] for index in self._program.card_tables[pack.name.text]):
            if count := copies[card.name]:
                kind = sentences.name(str(card.columns[by]))
                groups.setdefault((kind, count), []).append(sentences.name(card.name))
        rows = tuple((kind, " ".join(names), str(count)) for (kind, count), names in groups.items())
        headings = (sentences.name(by), self._say(texts.NAME), self._say(texts.COPIES))
        used = {kind.text for kind in pack.kinds}
        tables = (r for r in self._all if isinstance(r, kinds.Table) and r.name.text in used)
        blocks = (
            Paragraph(sentences.of(pack)),
            Table(headings, rows, ("",) * len(rows)),
            sentences.notes([pack]),
        )
        return Section(
            sentences.heading(pack.name.text), blocks, mark=sentences.mark(pack, *tables)
        )

    def _table(self, table: kinds.Table, copies: dict[str, int] | None = None) -> Section:
        sentences, names = self._sentences, [row.name.text for row in table.rows]
        unshown = ["x", "y", "count"] if copies else ["x", "y"]
        if all(row.is_unnamed for row in table.rows):
            unshown += kinds.ENDS
        shown = [i for i, column in enumerate(table.columns) if column.text not in unshown]
        counted = bool(copies and (shown or any(copies[name] != 1 for name in names)))
        body: Block
        if shown or counted:
            headings = [self._say(texts.NAME), *[self._say(texts.COPIES)] * counted]
            headings += [sentences.name(table.columns[index].text) for index in shown]
            rows = tuple(
                (
                    sentences.name(row.name.text),
                    *([str(copies[row.name.text])] if copies else []),
                    *(self._cell(row.cells[index]) for index in shown),
                )
                for row in table.rows
            )
            body = Table(tuple(headings), rows, tuple(sentences.mark(table, row=n) for n in names))
        elif copies:
            body = Paragraph(self._say(texts.ONE_EACH, cards=self._listed(names)))
        else:
            body = Paragraph(f"{self._listed(names)}.")
        blocks = (Paragraph(sentences.of(table)), body)
        return Section(sentences.heading(table.name.text), blocks, mark=sentences.mark(table))

    def _cell(self, cell: tree.Name | tree.Number) -> str:
        if isinstance(cell, tree.Number):
            return str(cell.value)
        return "" if cell.text == "none" else self._sentences.name(cell.text)

    def _zone(self, zone: kinds.Zone, first: bool) -> Item:
        say = self._say
        count = sum(each.parts.base == zone.name.text for each in self._program.zones)
        source = next((n.text for n in walk(zone.refill) if isinstance(n, tree.Name)), "")
        return self._item(
            zone,
            self._how_many(zone, count) if zone.per else "",
            say(texts.SEEN, viewers=self._viewers(zone.seen_by)),
            say(texts.ORDERED) * zone.ordered,
            say(texts.TOP_SEEN, viewers=self._viewers(zone.top_seen_by))
            if zone.top_seen_by
            else "",
            say(texts.FIRST_ZONE) * first,
            say(texts.REFILLED, zone=noun(source)) if source else "",
        )

    def _viewers(self, sight: kinds.Sight) -> str:
        return self._say(texts.VIEWERS[sight if isinstance(sight, str) else "some"])

    def _variable(self, variable: kinds.Variable) -> Item:
        facts, settings = [], self._rules.settings
        if variable.zones:
            zones = self._say.listed([noun(zone.text) for zone in variable.zones], OR)
            facts.append(self._say(texts.PER_COPY, zones=zones))
        elif [getattr(each, "text", "") for each in variable.per] == ["seat"]:
            facts.append(self._say(texts.EACH, count=1))
        match variable.start:
            case tree.Number(value):
                facts.append(self._say(texts.AT_FIRST, value=value))
            case tree.Name(name) if name in settings:
                start = self._sentences.value(settings[name])
                facts.append(self._say(texts.AT_FIRST, value=start))
        if variable.seen_by != "everybody":
            facts.append(self._say(texts.SEEN, viewers=self._viewers(variable.seen_by)))
        return self._item(variable, *facts)

    def _board(self) -> Iterator[Block]:
        if self._box["board"]["places"]:
            yield Drawing(self._box, self._opening(), self._say, self._say(texts.BOARD))
        parts = [rule for rule in self._all if isinstance(rule, kinds.Shape | kinds.Piece)]
        lanes = [rule for rule in self._all if isinstance(rule, kinds.Lane)]
        yield Points(tuple(self._item(r, self._how_many(r, self._count(r))) for r in parts))
        yield self._sentences.notes([*parts, *lanes])
        yield Points(tuple(filter(None, map(self._lane, lanes))))
        yield from map(self._table, self._tables("places") + self._tables("links"))

    def _opening(self) -> View:
        """The position at the first choice or chance, or before the flow if that faults."""
        try:
            return self._rules.new_game(self._players, chance="manual", engine="interpreter").view(
                None
            )
        except HoyleError:
            views = self._rules.setup(self._players).views
            return views.view(self._program.initial, None, (), None)

    def _count(self, rule: kinds.Shape | kinds.Piece) -> int:
        name = rule.name.text
        if isinstance(rule, kinds.Shape) and rule.letters:
            return sum(len(s["places"]) for s in self._box["board"]["shapes"] if s["name"] == name)
        sort = ThingSort.PIECE if isinstance(rule, kinds.Piece) else ThingSort.PLACE
        return sum(sort in each.sorts and each.parts.base == name for each in self._program.things)

    def _how_many(self, rule: _Part, count: int) -> str:
        if any(getattr(each, "text", "") == "seat" for each in rule.per):
            return self._say(texts.EACH, count=count // len(self._program.seats))
        return self._say(texts.IN_ALL, count=count)

    def _lane(self, lane: kinds.Lane) -> Item | None:
        """Only the picture can show a lane whose stops are worked out."""
        places = self._box["board"]["positions"]
        names = [stop.text for stop in lane.stops if isinstance(stop, tree.Name)]
        if len(names) < len(lane.stops) or not all(name in places for name in names):
            return None
        links = ["", *(" → " if one_way else " - " for one_way in lane.one_way)]
        said = "".join(a + self._sentences.name(b) for a, b in zip(links, names, strict=True))
        return Item((said,), mark=self._sentences.mark(lane))

    def _item(self, rule: _Part, *facts: str) -> Item:
        sentences = self._sentences
        said = " ".join(filter(None, (sentences.of(rule), *facts)))
        label = sentences.heading(rule.name.text)
        return Item((said or label,), mark=sentences.mark(rule), label=label * bool(said))
