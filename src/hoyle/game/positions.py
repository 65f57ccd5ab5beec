"""A position by name, as JSON-ready data that does not depend on how a state is laid out.

It is taken where a turn or a simultaneous choice is about to begin, and has:

| Key        | Holds                                                                           |
|------------|---------------------------------------------------------------------------------|
| `at`       | The name of that place in the flow                                              |
| `zones`    | For each zone its `cards`, and if it keeps a list, its `copies` from the bottom  |
| `vars`     | Each variable and each piece's place                                            |
| `changed`  | The names of those variables that are not as they were before the set-up        |
| `flow`     | What the flow still needs there, such as whose turn it is                       |
| `resigned` | The seats that have resigned                                                    |
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from hoyle.core.engine import State
from hoyle.core.generator import Generator
from hoyle.core.refereeing import NamedSlots, Restart, told_apart
from hoyle.core.visibility import Order, Sort, Variable, Zone
from hoyle.errors import HoyleError, shortened
from hoyle.game.names import listed, written
from hoyle.game.setup import Setup
from hoyle.limits import LARGEST, SMALLEST

Position = Mapping[str, Any]


class Misfit(HoyleError):
    """Some parts of a position have no place in some rules. Each argument tells of one."""


def position_of(setup: Setup, state: State, restart: Restart) -> dict[str, Any]:
    """The position of a state that is about to run a restart's block."""
    program, names = setup.program, setup.names
    variables = {_name(setup, each): each for each in program.variables}
    return {
        "at": restart.name,
        "zones": {zone.name: _zone(setup, state, zone) for zone in program.zones},
        "vars": {name: names.value(v.sort, state[v.address]) for name, v in variables.items()},
        "changed": [
            name
            for name, each in variables.items()
            if (each.piece and each.name == "at")
            or state[each.address] != program.initial[each.address]
        ],
        "flow": {name: _read(setup, state, slots) for name, slots in _live(setup, restart).items()},
        "resigned": list(setup.views.resigned(state)),
    }


def state_at(
    setup: Setup, position: Position, generator: Generator, dropping: Collection[str] = ()
) -> tuple[State, Restart]:
    """The state of a position, and where it goes on. Raises `Misfit` with all that cannot be put.

    What the position lacks is as it is before the set-up. Whatever is named in `dropping` is too.
    """
    restart = next((r for r in setup.program.referee.restarts if r.name == position["at"]), None)
    layout = _Layout(setup, generator, dropping)
    layout.put_variables(position)
    layout.put_zones(position["zones"])
    if restart is None:
        layout.misfits.append(f"the order of play has no place like `{position['at']}`")
    else:
        layout.put_flow(restart, position["flow"])
    if layout.misfits or restart is None:
        raise Misfit(*layout.misfits)
    refresh = setup.program.referee.refresh
    return setup.engines.interpreter.run(layout.state, refresh, None).state, restart


def _name(setup: Setup, variable: Variable) -> str:
    piece = variable.piece
    return f"{setup.names.things[piece]}.{variable.name}" if piece else variable.name


def _zone(setup: Setup, state: State, zone: Zone) -> dict[str, Any]:
    names, order = setup.names, zone.order
    counts = enumerate(state[zone.address + 1 : zone.address + 1 + setup.program.cards], 1)
    held: dict[str, Any] = {"cards": {names.things[card]: n for card, n in counts if n}}
    if order:
        firsts = dict(setup.program.referee.copy_defaults)
        held["copies"] = [
            {
                "card": names.value(Sort.THING, state[order.cards + n]),
                "face_up": not (order.face_down and state[order.face_down + n]),
                "vars": {
                    each.name: names.value(each.sort, state[each.address + n])
                    for each in order.variables
                    if state[each.address + n] != firsts[each.name]
                },
            }
            for n in range(state[zone.address])
        ]
    return held


def _live(setup: Setup, restart: Restart) -> dict[str, NamedSlots]:
    """The slots that play can read from a restart on, by their names."""
    live, frames = setup.liveness.at_block(restart.block), setup.program.frames
    kept = [each for each in restart.slots if each.address < frames or live >> each.address & 1]
    return dict(zip(told_apart([each.name for each in kept]), kept, strict=True))


def _read(setup: Setup, state: State, slots: NamedSlots) -> Any:
    if slots.size > 1:
        return list(state[slots.address : slots.address + slots.size])
    number = state[slots.address]
    if slots.sites:
        return next((name for name, block in slots.sites if block == number), None)
    if slots.sort is Sort.ZONE and number not in setup.names.zones:
        return None
    return setup.names.value(slots.sort, number)


class _Layout:
    """A state that is being filled in."""

    def __init__(self, setup: Setup, generator: Generator, dropping: Collection[str]) -> None:
        self._setup = setup
        self._program = setup.program
        self._names = setup.names
        self._generator = generator
        self._dropping = dropping
        self.state = list(setup.program.initial)
        self.misfits: list[str] = []

    def put_variables(self, position: Position) -> None:
        program, state, seats = self._program, self.state, self._names.seats
        variables = {_name(self._setup, each): each for each in program.variables}
        state[program.referee.resigned] = sum(1 << seats.index(s) for s in {*position["resigned"]})
        out = {f"playing.{seat}": False for seat in position["resigned"]}
        changed = {*position["changed"]} - out.keys()
        for name, value in (position["vars"] | out).items():
            if self._is_dropped(name):
                continue
            if variable := variables.get(name):
                self._put(variable, variable.address, name, value)
            elif name in changed:
                piece, _, last = name.rpartition(".")
                what = f"`{piece}` is at" if last == "at" else f"`{name}` is"
                self.misfits.append(f"{what} `{written(value)}`, and these rules lack it")
        at = {v.piece: state[v.address] for v in program.variables if v.piece and v.name == "at"}
        for address, places, pieces in program.referee.occupants:
            state[address : address + places] = [0] * places
            for piece in filter(at.__getitem__, reversed(pieces)):
                state[address + at[piece]] = piece

    def put_zones(self, zones: Mapping[str, Any]) -> None:
        """Cards that the position lacks go to the first zone, and only that zone can lose any."""
        program, things = self._program, self._names.things
        known = {zone.name for zone in program.zones}
        for name, zone in zones.items():
            if name not in known and zone["cards"] and not self._is_dropped(name):
                self.misfits.append(f"`{name}` holds cards, and these rules lack that zone")
        if not program.zones:
            return
        first, *others = program.zones
        box = {things[n]: program.initial[first.address + n] for n in range(1, program.cards + 1)}
        left = Counter(box)
        for zone in others:
            held = {} if self._is_dropped(zone.name) else zones.get(zone.name, {})
            cards = Counter[str]()
            for card, count in held.get("cards", {}).items():
                cards[card] = 0 if self._is_dropped(card) else max(0, min(count, left[card]))
                if cards[card] != count and not self._is_dropped(card):
                    lack = "too few of them" if card in box else "no such card"
                    self.misfits.append(
                        f"`{zone.name}` holds `{card}`, and these rules have {lack}"
                    )
            left -= cards
            self._fill(zone, +cards, held.get("copies", ()))
        self._fill(first, +left, zones.get(first.name, {}).get("copies", ()))

    def put_flow(self, restart: Restart, values: Mapping[str, Any]) -> None:
        for name, slots in _live(self._setup, restart).items():
            numbers = self._numbers(slots, values[name]) if name in values else None
            if numbers is not None:
                self.state[slots.address : slots.address + slots.size] = numbers
            elif slots.is_needed or (name in values and slots.size == 1):
                self.misfits.append(f"the order of play needs a value for `{name}`")

    def _numbers(self, slots: NamedSlots, value: Any) -> Sequence[int] | None:
        if slots.size > 1:
            fits = isinstance(value, list) and len(value) == slots.size
            return value if fits and all(map(_is_number, value)) else None
        if slots.sites:
            number = dict[str | None, int]([(None, 0), *slots.sites]).get(value)
        elif slots.sort is Sort.ZONE:
            zones = {zone.name: zone.address for zone in self._program.zones}
            number = 0 if value is None else zones.get(value)
        else:
            number = self._names.number(slots.sort, value)
        return [number] if number is not None and _is_number(number) else None

    def _is_dropped(self, name: str) -> bool:
        """A family is dropped by its name, and so is a variable that each piece has."""
        return any(f"{name}.".startswith(f"{n}.") or name.endswith(f".{n}") for n in self._dropping)

    def _put(self, variable: Variable, address: int, name: str, value: Any) -> None:
        number = self._names.number(variable.sort, value)
        if number is None or number not in variable.values:
            self.misfits.append(f"`{name}` is `{shortened(written(value))}`, which it cannot be")
        else:
            self.state[address] = number

    def _fill(self, zone: Zone, cards: Counter[str], copies: Sequence[Mapping[str, Any]]) -> None:
        state, address, order = self.state, zone.address, zone.order
        things = self._names.things[1 : 1 + self._program.cards]
        state[address : address + 1 + len(things)] = cards.total(), *(cards[c] for c in things)
        if order is None:
            if any(not copy["face_up"] or copy["vars"] for copy in copies):
                self._refuse(zone, "has cards that lie face down or have variables")
            return
        if cards.total() > order.capacity:
            self._refuse(zone, "holds more cards than it can")
            return
        columns = (
            order.cards,
            order.face_down,
            order.labels,
            *(v.address for v in order.variables),
        )
        for column in filter(None, columns):
            state[column : column + order.capacity] = [0] * order.capacity
        for n, copy in enumerate(self._listed(zone, cards, copies)):
            self._put_copy(zone, order, n, copy)

    def _listed(
        self, zone: Zone, cards: Counter[str], copies: Sequence[Mapping[str, Any]]
    ) -> Iterator[Mapping[str, Any]]:
        """An entry for each of a zone's cards. Those that are new to it go in at random."""
        left, kept = cards.copy(), list[Mapping[str, Any]]()
        for copy in copies:
            if copy["card"] is None or left[copy["card"]]:
                left.subtract(filter(None, [copy["card"]]))
                kept.append(copy)
        undecided = [copy for copy in kept if copy["card"] is None]
        for copy in undecided[left.total() :]:
            kept.remove(copy)
        unplaced, draw = [*left.elements()], self._generator.below
        may_wait = zone.address in self._program.referee.shuffled
        for _ in range(cards.total() - len(kept)):
            kept.insert(draw(len(kept) + 1), {"card": None, "face_up": True, "vars": {}})
        for copy in kept:
            is_due = copy["card"] is None and not may_wait
            yield {**copy, "card": unplaced.pop(draw(len(unplaced)))} if is_due else copy

    def _put_copy(self, zone: Zone, order: Order, n: int, copy: Mapping[str, Any]) -> None:
        state, firsts = self.state, dict(self._program.referee.copy_defaults)
        state[order.cards + n] = self._names.number(Sort.THING, copy["card"]) or 0
        if order.labels is not None:
            state[order.labels + n] = n + 1
        if order.face_down is not None:
            state[order.face_down + n] = int(not copy["face_up"])
        elif not copy["face_up"]:
            self._refuse(zone, "has cards that lie face down")
        values = {name: value for name, value in copy["vars"].items() if not self._is_dropped(name)}
        for each in order.variables:
            state[each.address + n] = firsts[each.name]
            if each.name in values:
                self._put(each, each.address + n, each.name, values.pop(each.name))
        if values:
            self._refuse(zone, f"has cards with {listed([f'`{name}`' for name in values])}")

    def _refuse(self, zone: Zone, why: str) -> None:
        if (misfit := f"`{zone.name}` {why}, which these rules do not allow") not in self.misfits:
            self.misfits.append(misfit)


def _is_number(value: object) -> bool:
    return type(value) is int and SMALLEST <= value <= LARGEST
