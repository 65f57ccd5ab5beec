"""Builds the rules that a game declares."""

from typing import Any

from attrs import evolve, frozen
from lark import Token

from hoyle.errors import did_you_mean
from hoyle.limits import MOST_SEATS
from hoyle.source import Span
from hoyle.syntax import rules
from hoyle.syntax.building.expressions import mistake
from hoyle.syntax.building.grids import GridBuilder
from hoyle.syntax.building.rows import written_out
from hoyle.syntax.building.steps import Body, Sentence, part_captions, part_text
from hoyle.syntax.building.tables import read_table
from hoyle.syntax.captions import captioned
from hoyle.syntax.examples import ExampleLine
from hoyle.syntax.expressions import Binary, Expression, Index, Message, Name, Number
from hoyle.syntax.rules import SIGHTS, Pattern, Row, Rule, Sight, Table
from hoyle.syntax.steps import Parameter

Values = tuple[Expression, ...]
Contents = tuple[tuple[Name, ...], tuple[Row, ...], str]
"""A table's columns, rows and text."""
Forbidden = tuple[rules.Enters | rules.Lands | None, Expression | None]
"""A law's cause and condition."""


def _as_pattern(test: Expression) -> Pattern:
    match test:
        case Binary("in", Name() as name, things):
            return Pattern(name, things, test.span)
    return Pattern(None, test, test.span)


def _joined(first: Span, last: Span) -> Span:
    return evolve(first, end_line=last.end_line, end_column=last.end_column)


@frozen
class Seating:
    """An example's `players` line."""

    players: int | tuple[Name, ...]


class RuleBuilder(GridBuilder):
    """Builds rules."""

    def text(self, _: Span, *sentences: Token) -> str:
        return " ".join(sentence[1:-1] for sentence in sentences)

    def role(self, _: Span, word: Token) -> str:
        return str(word)

    track = outcome = role

    def members(self, _: Span, *members: Expression) -> Values:
        return members

    def listed(self, _: Span, members: Values, text: str) -> Contents:
        names = written_out(members, self.limits.things, self.limits.advice("things"))
        return (), tuple(Row(name, (), name.span) for name in names), text

    def rows(self, _: Span, *lines: Sentence | Token) -> Contents:
        text, (heading, *rest) = part_text(lines)
        return *read_table(heading, rest, self.source), text

    def table(self, span: Span, role: str, name: Name, contents: Contents) -> Table:
        columns, rows, text = contents
        if role == "links":
            columns = tuple(
                Name(key, c.span) if (key := c.text.casefold()) in rules.ENDS else c
                for c in columns
            )
            if not {column.text for column in columns}.issuperset(rules.ENDS):
                hint = "start the table with a line such as `from  to  length`"
                raise mistake(name.span, "links need the columns `from` and `to`", hint)
        return Table(role, name, columns, rows, text, span)

    def seats(self, span: Span, members: Values, text: str) -> Table:
        name = Name("seats", evolve(span, end_line=span.line, end_column=span.column + 5))
        names = written_out(members, self.limits.things, self.limits.advice("things"))
        return Table("seats", name, (), tuple(Row(n, (), n.span) for n in names), text, span)

    def seat_table(self, span: Span, name: Name, contents: Contents) -> Table:
        return Table("seats", name, *contents, span)

    def card_table(self, span: Span, name: Name, contents: Contents) -> Table:
        return Table("cards", name, *contents, span)

    def pack(
        self, span: Span, name: Name, copies: Expression, kinds: tuple[Name, ...], text: str
    ) -> Rule:
        return rules.Pack(name, copies, kinds, text, span)

    def players(self, span: Span, members: Values, _text: str) -> Rule:
        counts = written_out(members, self.limits.things, self.limits.advice("things"))
        for count in counts:
            if not count.text.isascii() or not count.text.isdigit() or len(count.text) > 9:
                hint = "write `players 2, 4` or `players 2..6`; names go after `seats`"
                raise mistake(count.span, "`players` lists how many can play", hint)
            if int(count.text) > MOST_SEATS:
                raise mistake(count.span, f"a game has at most {MOST_SEATS} players")
        return rules.Players(tuple(int(count.text) for count in counts), span)

    def setting(
        self, span: Span, name: Name, value: Expression, choices: Expression | None, text: str
    ) -> Rule:
        return rules.Setting(name, value, choices, text, span)

    def per(self, _: Span, *parts: Values | Expression) -> Values:
        return tuple(e for part in parts for e in (part if isinstance(part, tuple) else (part,)))

    def track_shape(
        self, span: Span, form: str, name: Name, size: Expression, per: Values | None, text: str
    ) -> Rule:
        return rules.Shape(form, name, (size,), per or (), text, span)

    def place(self, span: Span, name: Name, per: Values | None, text: str) -> Rule:
        return rules.Shape("place", name, (), per or (), text, span)

    def lane_name(self, _: Span, name: Name, per: Values | None) -> tuple[Name, Values]:
        return name, per or ()

    def stops(self, _: Span, *parts: Expression | Token) -> tuple[Values, tuple[bool, ...]]:
        stops = tuple(part for part in parts if not isinstance(part, Token))
        return stops, tuple(link == "->" for link in parts[1::2])

    def lane(
        self,
        span: Span,
        name: tuple[Name, Values] | None,
        stops: tuple[Values, tuple[bool, ...]],
        _text: str,
    ) -> Rule:
        label, per = name or (None, ())
        return rules.Lane(label, per, *stops, span)

    def board(self, _: Span, surface: Name | None, *lines: Rule | Sentence) -> list[Rule]:
        text, parts = part_text(lines)
        parts = _introduced(text, parts)
        return [rules.Surface(surface, surface.span), *parts] if surface else [*parts]

    def piece(
        self,
        span: Span,
        name: Name,
        per: Values | None,
        on: Expression | None,
        start: Expression | None,
        *rest: rules.CardCell | str,
    ) -> Rule:
        marks = tuple(part for part in rest if isinstance(part, rules.CardCell))
        return rules.Piece(name, per or (), on, start, str(rest[-1]), span, marks)

    def sight(self, _: Span, its: Token | None, who: Expression) -> Sight:
        if isinstance(who, Name) and who.text in SIGHTS:
            return who.text
        if its:
            hint = did_you_mean(who.text, SIGHTS) if isinstance(who, Name) else ""
            raise mistake(who.span, "after `seen by its` comes `owner` or `team`", hint)
        return rules.Viewers(who, who.span)

    def top_sight(self, _: Span, sight: Sight) -> tuple[Sight]:
        return (sight,)

    def zone_options(
        self, span: Span, *options: Token | tuple[Sight] | Sight | Expression
    ) -> dict[str, Any]:
        """Of a zone that says only who sees its top, nobody sees the rest."""
        found: dict[str, Any] = {}
        for option in options:
            said: dict[str, object] = {"refill": option}
            if isinstance(option, Token):
                said = {"ordered": True}
            elif isinstance(option, tuple):
                said = {"top_seen_by": option[0]}
            elif isinstance(option, Sight):
                said = {"seen_by": option}
            if said.keys() <= found.keys():
                raise mistake(span, "a zone has one `seen by` and one `refilled from` at most")
            found |= said
        if "top_seen_by" in found and "ordered" not in found:
            raise mistake(span, "only an ordered zone has a top", "write `ordered, top seen by`")
        sight = "nobody" if "top_seen_by" in found else "everybody"
        return {"seen_by": sight, "refill": None, **found}

    def zone(
        self, span: Span, name: Name, per: Values | None, options: dict[str, Any], text: str
    ) -> Rule:
        return rules.Zone(name, per or (), text=text, span=span, **options)

    def values(self, _: Span, values: Expression, none: Name | None) -> tuple[Expression, bool]:
        if none and none.text != "none":
            hint = "to join two collections, write `+` in place of `or`"
            raise mistake(none.span, "only `none` can follow a variable's `or`", hint)
        return values, none is not None

    def variable(
        self,
        span: Span,
        name: Name,
        per: Values | None,
        zones: tuple[Name, ...] | None,
        values: tuple[Expression, bool] | None,
        start: Expression | None,
        sight: Sight | Token | None,
        text: str,
    ) -> Rule:
        held, optional = values or (None, False)
        unseen = sight == "bookkeeping"
        seen_by = "everybody" if unseen or not sight else sight
        return rules.Variable(
            name, per or (), held, optional, start, seen_by, text, span, unseen, zones or ()
        )

    def subject(
        self, _: Span, name: Name, things: Expression | None
    ) -> tuple[Name, Expression | None]:
        return name, things

    def figure(
        self,
        span: Span,
        name: Name,
        subject: tuple[Name, Expression | None] | None,
        sight: Sight | None,
        label: Message | None,
    ) -> Rule:
        each, things = subject or (None, None)
        return rules.Figure(name, each, things, sight, label, "", span)

    def arguments(self, _: Span, names: tuple[Name, ...] = ()) -> tuple[Name, ...]:
        return names

    def definition(
        self,
        span: Span,
        name: Name,
        parameters: tuple[Name, ...],
        value: Expression,
        refusal: Message | None,
        text: str,
    ) -> Rule:
        return rules.Definition(name, parameters, value, text, span, refusal)

    def action(
        self, span: Span, name: Name, parameters: tuple[Parameter, ...] | None, body: Body
    ) -> Rule:
        text, block, captions = part_captions(body)
        return captioned(rules.Action(name, False, parameters or (), block, text, span), captions)

    def secret_action(self, span: Span, action: rules.Action) -> Rule:
        return evolve(action, secret=True, span=span)

    def procedure(self, span: Span, name: Name, parameters: tuple[Name, ...], body: Body) -> Rule:
        text, block = part_text(body)
        return rules.Procedure(name, parameters, block, text, span)

    def pattern(self, span: Span, name: Name | None, things: Expression) -> Pattern:
        return Pattern(name, things, span)

    def enters(self, span: Span, cards: Pattern, zone: Expression) -> rules.Enters:
        indexes: list[Name] = []
        while isinstance(zone, Index) and isinstance(zone.index, Name):
            indexes.insert(0, zone.index)
            zone = zone.target
        if not isinstance(zone, Name):
            hint = "a name in square brackets is given to its owner, as in `hand[player]`"
            raise mistake(zone.span, "after `enters` comes the name of a zone", hint)
        return rules.Enters(cards, zone, tuple(indexes), span)

    def lands(self, span: Span, pieces: Pattern, places: Pattern) -> rules.Lands:
        return rules.Lands(pieces, places, span)

    def turn_starts(self, span: Span) -> rules.TurnEdge:
        return rules.TurnEdge(True, span)

    def turn_ends(self, span: Span) -> rules.TurnEdge:
        return rules.TurnEdge(False, span)

    def resigns(self, span: Span, name: Name) -> rules.Resigns:
        return rules.Resigns(name, span)

    def trigger(self, span: Span, name: Name, cause: rules.Cause, body: Body) -> Rule:
        text, block = part_text(body)
        return rules.Trigger(name, cause, block, text, span)

    def forbidden_position(self, _: Span, test: Expression) -> Forbidden:
        return None, test

    def forbidden_entry(
        self, _: Span, cards: Expression, zone: Expression, test: Expression | None
    ) -> Forbidden:
        return self.enters(_joined(cards.span, zone.span), _as_pattern(cards), zone), test

    def forbidden_landing(
        self, _: Span, pieces: Expression, places: Pattern, test: Expression | None
    ) -> Forbidden:
        return rules.Lands(_as_pattern(pieces), places, _joined(pieces.span, places.span)), test

    def law(
        self, span: Span, name: Name, forbidden: Forbidden, refusal: Message | None, text: str
    ) -> Rule:
        return rules.Law(name, *forbidden, refusal, text, span)

    def flow(self, span: Span, body: Body) -> Rule:
        text, block = part_text(body)
        return rules.Flow(block, text, span)

    def ending(
        self, span: Span, outcome: str, name: Name, each: Name | None, test: Expression, text: str
    ) -> Rule:
        return rules.Ending(outcome, name, each, test, text, span)

    def invariant(self, span: Span, name: Name, condition: Expression, text: str) -> Rule:
        return rules.Invariant(name, condition, text, span)

    def seating(self, _: Span, members: Values) -> Seating:
        match members:
            case [Number(count)]:
                return Seating(count)
        return Seating(written_out(members, MOST_SEATS))

    def example_setting(self, _: Span, name: Name, value: Expression) -> tuple[Name, Expression]:
        return name, value

    def example(
        self,
        span: Span,
        name: Name,
        *parts: Sentence | Seating | tuple[Name, Expression] | ExampleLine,
    ) -> Rule:
        text, rest = part_text(parts)
        seatings = [part.players for part in rest if isinstance(part, Seating)]
        if len(seatings) > 1:
            raise mistake(name.span, "this example has two `players` lines", "keep one")
        settings = tuple(part for part in rest if isinstance(part, tuple))
        lines = tuple(part for part in rest if isinstance(part, ExampleLine))
        return rules.Example(name, seatings[0] if seatings else None, settings, lines, text, span)


def _introduced(text: str, parts: tuple[Rule, ...]) -> tuple[Rule, ...]:
    """A board is no rule, so its sentence goes before that of its first places."""
    for index, part in enumerate(parts):
        if text and isinstance(part, rules.Shape | Table):
            first = evolve(part, text=f"{text} {part.text}".strip())
            return (*parts[:index], first, *parts[index + 1 :])
    return parts
