"""The one place that decides what a viewer sees.

Views, histories, what `play` returns and the offer of a take-back all come from here. The flow's
own slots and the random generator are shown to nobody.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import cached_property, partial
from itertools import compress, count
from typing import Any, NamedTuple, cast

from attrs import evolve

from hoyle import types
from hoyle.cache import Memo
from hoyle.core.decisions import Decision
from hoyle.core.engine import Engine, Record, State, Trace
from hoyle.core.program import ASKED, CHANCE, OVER, WINNERS, Program, Result
from hoyle.core.texts import Term, literal
from hoyle.core.things import Cell
from hoyle.core.visibility import (
    EVERYBODY,
    SPECTATOR,
    EventKind,
    EventType,
    Field,
    Order,
    Sort,
    Story,
    Variable,
    Zone,
)
from hoyle.errors import UsageError, echoed
from hoyle.game.captions import Captions
from hoyle.game.events import Detail, Event, blank_event, defer
from hoyle.game.names import Names, listed
from hoyle.wording import Phrase


class Referee(Enum):
    """The viewer who sees everything. It is no string, so no text from outside can name it."""

    REFEREE = "referee"

    def __repr__(self) -> str:
        return "hoyle.REFEREE"


REFEREE = Referee.REFEREE

Viewer = str | Referee | None
"""A seat, the referee, or `None` for a spectator."""

ALL_SEEING = 0
"""The referee's eyes. Those of any other viewer are its bit in an audience."""

_MOST_EVENTS = 40_000
_MOST_SIGHTS = 1_000

_Shown = Memo[int, tuple[tuple[tuple[str, Cell], ...], Phrase]] | None
"""The details and the phrase for each value of a field, or `None` if the field is not seen."""


class _Visible(NamedTuple):
    """The parts of a state, as they are shown to one viewer."""

    pieces: Sequence[str]
    variables: Sequence[tuple[str, str, int, Sequence[Cell]]]
    """Each one's piece or "", name and address, and unless it is a number, what its values show."""
    zones: Sequence[tuple[str, int, bool]]
    """Each one's name and address, and whether its cards are seen."""
    lists: Sequence[tuple[Zone, Order, bool]]
    """The zones that keep a list of their cards, and whether each is seen."""


class Views:
    """Shows the games of one program to their viewers."""

    def __init__(self, program: Program, names: Names) -> None:
        self._program = program
        self._names = names
        self._open = Memo[Record, Event | None](partial(self._tell, False), _MOST_EVENTS)
        self._veiled = Memo[Record, Event | None](partial(self._tell, True), _MOST_EVENTS)
        self._has_veil = [event.veiled is not None for event in program.events]
        self._visible = Memo(self._visible_to, _MOST_SIGHTS)
        parts: list[Zone | Variable] = [*program.zones, *program.variables]
        self._viewers = sorted({part.viewers for part in parts if part.viewers is not None})
        """The slots that hold the audiences which change in play."""
        self._faces = Memo(names.card, len(program.things))
        self._captions = Captions(program, names, self.has_secrets)
        self._passes = [_bare_pass(decision) for decision in program.decisions]
        self._tellings = Memo(self._telling)
        self._fields = Memo[Field, _Shown](lambda field: Memo(partial(self._show, field)))

    def eyes(self, viewer: Viewer) -> int:
        if viewer is REFEREE:
            return ALL_SEEING
        if viewer is None:
            return SPECTATOR
        if viewer not in self._names.seats:
            raise no_such_seat(viewer, self._names.seats)
        return 1 << self._names.seats.index(viewer)

    def events(self, log: Iterable[Record], eyes: int) -> tuple[Event, ...]:
        """What some eyes saw of what happened."""
        seen = []
        for record in log:
            event = self._open[record] if record[1] & eyes == eyes else self._veiled[record]
            if event is not None:
                seen.append(event)
        return tuple(seen)

    def deferred_events(self, trace: Trace, eyes: int) -> tuple[Event, ...]:
        """The same as `events`, but each is worded only if it is read, as most never are."""
        seen, at, end, source = [], 0, len(trace), (self, trace, eyes)
        while at < end:
            if (index := trace[at + 1]) >= 0 and (
                self._has_veil[index] or trace[at + 2] & eyes == eyes
            ):
                defer(event := blank_event(), (_worded, source, at))
                seen.append(event)
            at += 1 + trace[at]
        return tuple(seen)

    def view(
        self,
        state: State,
        viewer: Viewer,
        to_move: Sequence[str],
        scores: dict[str, int] | None,
        engine: Engine | None = None,
    ) -> types.View:
        """What a viewer sees of a position. It takes an engine to read a prompt or figures."""
        eyes = self.eyes(viewer)
        visible = self._visible[eyes, *[slot for slot in self._viewers if state[slot] & eyes]]
        pieces: dict[str, dict[str, Any]] = {piece: {} for piece in visible.pieces}
        variables: dict[str, Any] = {}
        for piece, name, address, values in visible.variables:
            group = pieces[piece] if piece else variables
            group[name] = values[state[address]] if values else state[address]
        zones: dict[str, types.Zone] = {
            name: {"count": state[address], "cards": self._cards(state, address) if seen else []}
            for name, address, seen in visible.zones
        }
        for zone, order, seen in visible.lists:
            zones[zone.name] = self._listed(state, zone.address, order, seen, eyes)
        shown: dict[str, Any] = {}
        figures: dict[str, Any] = {}
        if engine and self._program.figures:
            shown, figures = self._captions.figures(eyes, engine.read(state, 0))
        return {
            "seat": viewer.value if isinstance(viewer, Referee) else viewer,
            "to_move": list(to_move),
            "over": bool(state[OVER]),
            "result": self.result(state),
            "winners": list(self.winners(state)),
            "resigned": list(self.resigned(state)),
            "scores": scores,
            "prompt": self._prompt(engine, state, viewer) if engine else None,
            "zones": zones,
            "pieces": pieces,
            "vars": variables,
            "shown": shown,
            "figures": figures,
        }

    def result(self, state: State) -> types.Result | None:
        number = state[self._program.result]
        return cast(types.Result, Result(number).name.lower()) if number else None

    def winners(self, state: State) -> tuple[str, ...]:
        seats = enumerate(self._names.seats) if state[WINNERS] else ()
        return tuple([name for seat, name in seats if state[WINNERS] >> seat & 1])

    def resigned(self, state: State) -> tuple[str, ...]:
        bits = state[self._program.referee.resigned]
        return tuple(
            [n for seat, n in enumerate(self._names.seats if bits else ()) if bits >> seat & 1]
        )

    def discloses(self, log: Sequence[Record], seat: int, is_public: Callable[[], bool]) -> bool:
        """Whether a seat's move may have shown anybody something that was hidden.

        A bare choice shows nothing, nor does putting one's own cards where no more eyes see them.
        Any other step can act on a secret, so then the move must be one that `is_public`: it read
        only what everybody sees. The answer rests on what the seat saw, and gives nothing away.
        """
        if not self.has_secrets:
            return False
        # An audience can change by a step that the seat did not see.
        eyes, zones, bare = 1 << seat, self._names.zones, not self._viewers
        for record in log:
            kind = self._program.events[record[0]].kind
            if kind is EventKind.MOVE or not self.events([record], eyes):
                continue
            if kind in (EventKind.SHOW, EventKind.REVEAL, EventKind.FLIP):
                return True
            if kind not in (EventKind.CARD, EventKind.CARDS):
                bare = False
                continue
            source, target = zones[record[2]], zones[record[3]]
            before = source.audience
            after = target.audience | (target.order.top_audience if target.order else 0)
            if not before & eyes or after & ~before or _covers(source):
                return True
        return not (bare or is_public())

    @cached_property
    def has_secrets(self) -> bool:
        """Whether any card, variable, choice or roll is hidden from anybody."""
        program = self._program
        return (
            any(zone.audience != EVERYBODY or _covers(zone) for zone in program.zones)
            or any(variable.audience != EVERYBODY for variable in program.variables)
            or any(
                field.secret
                for event in program.events
                if event.kind in (EventKind.MOVE, EventKind.ROLL)
                for field in event.fields
            )
        )

    def _visible_to(self, sight: tuple[int, ...]) -> _Visible:
        """Takes some eyes, and then the slots of the changing audiences that they are in."""
        program, things = self._program, self._names.things
        values = {Sort.THING: (None, *things[1:]), Sort.FLAG: (False, True)}
        eyes, *joined = sight

        def sees(part: Zone | Variable) -> bool:
            return part.audience & eyes == eyes or part.viewers in joined

        return _Visible(
            [*dict.fromkeys(things[each.piece] for each in program.variables if each.piece)],
            [
                (things[v.piece] if v.piece else "", v.name, v.address, values.get(v.sort, ()))
                for v in program.variables
                if sees(v) and not v.bookkeeping
            ],
            [(zone.name, zone.address, sees(zone) and not zone.order) for zone in program.zones],
            [(zone, zone.order, sees(zone)) for zone in program.zones if zone.order],
        )

    def _listed(self, state: State, zone: int, order: Order, seen: bool, eyes: int) -> types.Zone:
        """A zone that keeps a list of its cards, with what is seen of the copy at each position."""
        size, names = state[zone], self._names
        held = state[order.cards : order.cards + size]
        visible = in_sight(state, zone, order, seen, eyes)
        variables = [
            each
            for each in order.variables
            if (each.audience | (0 if each.viewers is None else state[each.viewers])) & eyes == eyes
        ]
        copies: list[types.Copy] = [
            {
                "card": names.things[card] if card and visible[n] else None,
                "face_up": order.face_down is None or not state[order.face_down + n],
                "vars": {v.name: names.value(v.sort, state[v.address + n]) for v in variables},
            }
            for n, card in enumerate(held)
        ]
        cards = [card for card in compress(held, visible) if card]
        if seen and 0 in held and all(visible[n] for n in range(size) if not held[n]):
            # These cards are known to be there, though chance has yet to say where.
            counts = Counter(dict(enumerate(state[zone + 1 : zone + 1 + self._program.cards], 1)))
            cards = [*(counts - Counter(held)).elements(), *cards]
        faces = [self._faces[card].copy() for card in (cards if order.ordered else sorted(cards))]
        return {"count": size, "cards": faces, "copies": copies}

    def _cards(self, state: State, zone: int) -> list[dict[str, Any]]:
        if not state[zone]:
            return []
        counts, faces = state[zone + 1 : zone + 1 + self._program.cards], self._faces
        held = [*compress(count(1), counts)]
        if len(held) < state[zone]:
            held = [card for card in held for _ in range(counts[card - 1])]
        return [faces[card].copy() for card in held]

    def _prompt(self, engine: Engine, state: State, viewer: Viewer) -> types.Prompt | None:
        if not isinstance(viewer, str) or state[CHANCE]:
            return None
        seat = self._names.seats.index(viewer)
        if not state[ASKED + seat]:
            return None
        pile = self._program.decisions[index := state[ASKED + seat] - 1].pile
        picked, passing = [] if pile is None else self._cards(state, pile), self._passes[index]
        only_pass = passing is not None and [*engine.legal(state, seat)[0]] == [(passing,)]
        values = engine.read(state, 1 + index)
        return self._captions.prompt(viewer, index, values, picked, only_pass)

    def _tell(self, veiled: bool, record: Record) -> Event | None:
        event, fields, listing = self._tellings[record[0], veiled]
        sentence = event.veiled if veiled else event.sentence
        if sentence is None:
            return None
        details: list[tuple[str, Detail]] = []
        phrases: list[Phrase | None] = []
        for shown, number in zip(fields, record[2:], strict=False):
            more, phrase = shown[number] if shown is not None else ((), None)
            details += more
            phrases.append(phrase)
        language = self._names.language
        if event.listing and listing is not None:
            numbers = record[2 + len(fields) :]
            if event.kind is EventKind.END and numbers and numbers[-1] < 0:
                reason = "".join(chr(-number) for number in numbers if number < 0)
                numbers = tuple(number for number in numbers if number > 0)
                fill = ("reason", Term(reason, literal("", reason)))
                sentence = evolve(sentence, fills=(*sentence.fills, fill))
            items = [listing[number][1] for number in numbers]
            phrases.append(language.listed(items))
            details.append((event.listing.name, tuple([item.value for item in items])))
        text, key, given = language.tell(sentence, [*phrases, None])
        values = tuple([(name, tuple(v) if type(v) is list else v) for name, v in given.items()])
        args: list[tuple[str, Detail]] = []
        if event.kind is EventKind.MOVE:
            details, args = [details[0], ("action", event.rule)], details[1:]
        elif event.kind is EventKind.SAY:
            details = []
        story = self._in_story(event.story, veiled, record)
        return Event(event.kind.value, event.rule, text, (*details,), (*args,), key, values, story)

    def _in_story(self, story: Story, veiled: bool, record: Record) -> bool:
        if veiled or story is not Story.IF_PRIVATE_NEWS:
            return story is Story.ALWAYS or (story is Story.IF_SEEN and not veiled)
        _, audience, source, *_ = record
        return not audience & SPECTATOR and audience & ~self._names.zones[source].audience != 0

    def _telling(self, key: tuple[int, bool]) -> tuple[EventType, list[_Shown], _Shown]:
        event, veiled = self._program.events[key[0]], key[1]

        def shown(field: Field | None) -> _Shown:
            return None if field is None or (veiled and field.secret) else self._fields[field]

        return event, [shown(field) for field in event.fields], shown(event.listing)

    def _show(self, field: Field, number: int) -> tuple[tuple[tuple[str, Cell], ...], Phrase]:
        names = self._names
        details = [(field.name, names.value(field.sort, number))]
        if field.sort is Sort.VARIABLE and (piece := names.variables[number].piece):
            details.append(("piece", names.things[piece]))
        return tuple(details), names.phrase(field.sort, number)


def in_sight(state: State, zone: int, order: Order, seen: bool, eyes: int) -> list[bool]:
    """For each position of a zone's list, whether some eyes see the card there."""
    size, down, sees_top = state[zone], order.face_down, order.top_audience & eyes == eyes
    return [
        eyes == ALL_SEEING
        or (not (down and state[down + n]) and (seen or (sees_top and n == size - 1)))
        for n in range(size)
    ]


def _covers(zone: Zone) -> bool:
    """Whether a card that leaves a zone may bring to light more than the zone's audience saw."""
    order = zone.order
    return order is not None and (
        order.face_down is not None
        or bool(order.top_audience & ~zone.audience)
        or any(variable.audience != EVERYBODY for variable in order.variables)
    )


def _worded(source: tuple[Views, Trace, int], at: int) -> Event:
    views, trace, eyes = source
    return views.events([tuple(trace[at + 1 : at + 1 + trace[at]])], eyes)[0]


def _bare_pass(decision: Decision) -> int | None:
    """The index of a decision's `pass`, if it has one that takes no arguments."""
    found = (n for n, o in enumerate(decision.options) if o.action == "pass" and not o.picks)
    return next(found, None)


def no_such_seat(name: object, seats: Sequence[str]) -> UsageError:
    shown = echoed(name)
    return UsageError(f"there is no seat {shown} in this game; the seats are {listed(seats)}")
