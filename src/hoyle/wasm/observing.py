"""Code that writes a seat's observation, by calls to `runtime/observing.wat`.

It must give what the adapters make of that seat's view, and the tests compare the two.
"""

from collections.abc import Iterator

from hoyle.core.decisions import Decision
from hoyle.core.features import Feature, Features, prefix_of
from hoyle.core.program import ASKED
from hoyle.core.visibility import Sort, Variable, Zone
from hoyle.wasm.assembly import Assembly
from hoyle.wasm.text import Function, const, get, plus, put, switch


def functions(assembly: Assembly) -> list[str]:
    """`$see`, which adds what a seat sees of the state to an empty row, and the size of a row."""
    features = Features(assembly.program)
    writer = _Writer(assembly, features)
    return [f"(global $row_size i32 {const(4 * len(features.names))})", writer.function()]


def _load(slot: int) -> str:
    return f"(i32.load {const(4 * slot)})"


def _sees(audience: int, viewers: int | None = None) -> str:
    now = const(audience) if viewers is None else f"(i32.or {const(audience)} {_load(viewers)})"
    return f"(i32.and {now} {get('$eyes')})"


def _when(test: str, *steps: str) -> str:
    return f"(if {test} (then {' '.join(steps)}))"


def _call(name: str, *arguments: int | str) -> str:
    return f"(call {name} {' '.join(a if isinstance(a, str) else const(a) for a in arguments)})"


class _Writer:
    """Offsets are in bytes from the start of the row. The first is a seat's, so 0 can mean none."""

    def __init__(self, assembly: Assembly, features: Features) -> None:
        self._assembly = assembly
        self._program = program = assembly.program
        self._offsets = {feature: 4 * place for feature, place in features.places.items()}
        self._things = [None, *(thing.name for thing in program.things[1:])]
        self._card = self._things[1]
        """The first card. The features of the others follow its own."""

    def function(self) -> str:
        program, seat = self._program, get("$seat")
        steps = [put("$eyes", f"(i32.shl {const(1)} {seat})")]
        for index, name in enumerate(self._things[each] for each in program.seats):
            steps.append(self._add(("seat", name), f"(i32.eq {seat} {const(index)})"))
            steps.append(
                self._add(("to_move", name), f"(i32.ne {_load(ASKED + index)} {const(0)})")
            )
        for zone in program.zones:
            steps += self._zone(zone)
        for variable in program.variables:
            steps += self._variable(variable)
        decision = f"(i32.load offset={4 * ASKED} (i32.shl {seat} {const(2)}))"
        steps.append(switch(plus(decision, -1), [*map(self._prompt, program.decisions)]))
        return Function("$see", "(param $seat i32) (local $eyes i32)").text("\n".join(steps))

    def _prompt(self, decision: Decision) -> str:
        actions = dict.fromkeys(option.action for option in decision.options)
        steps = [self._add(("asked", action), const(1)) for action in actions]
        if decision.pile is not None:
            steps.append(
                _call("$see_cards", self._offsets["picked", self._card], 4 * decision.pile)
            )
        return " ".join([*steps, "(return)"])

    def _zone(self, zone: Zone) -> Iterator[str]:
        size, seen = _load(zone.address), _sees(zone.audience, zone.viewers)
        yield self._add(("count", zone.name), size)
        cards = self._offsets.get(("zone", zone.name, self._card))
        if (order := zone.order) is None:
            if cards:
                yield _when(seen, _call("$see_cards", cards, 4 * zone.address))
            return
        if cards:
            slots = 4 * zone.address, 4 * order.cards, 4 * (order.face_down or 0)
            at = self._positions("at", zone, self._card)
            yield _call("$see_list", cards, *at, *slots, seen, _sees(order.top_audience))
        if order.face_down is not None:
            at = self._positions("face_down", zone)
            yield _call("$see_values", *at, 4 * order.face_down, size, 0, 0)
        for each in order.variables:
            at = self._positions("copy", zone, each.name, *self._first_value(each))
            if at[0]:
                yield _when(_sees(each.audience, each.viewers), self._values(each, *at, size))

    def _variable(self, variable: Variable) -> Iterator[str]:
        prefix = prefix_of(self._program, variable)
        if at := self._offsets.get((*prefix, *self._first_value(variable))):
            steps = [self._values(variable, at, 0, const(1))]
            if variable.viewers is not None:
                steps.append(self._add(("seen", *prefix), const(1)))
            yield _when(_sees(variable.audience, variable.viewers), *steps)

    def _values(self, variable: Variable, at: int, stride: int, count: str) -> str:
        things = variable.values if variable.sort is Sort.THING else ()
        table = self._assembly.words(things), len(things)
        return _call("$see_values", at, stride, 4 * variable.address, count, *table)

    def _first_value(self, variable: Variable) -> Feature:
        return (self._things[variable.values[0]],) if variable.sort is Sort.THING else ()

    def _positions(self, kind: str, zone: Zone, *rest: str | None) -> tuple[int, int]:
        """A feature's offset at the bottom of a zone, or 0, and the stride from one to the next."""
        first = self._offsets.get((kind, zone.name, "1", *rest), 0)
        return first, self._offsets.get((kind, zone.name, "2", *rest), first) - first

    def _add(self, feature: Feature, amount: str) -> str:
        return _call("$add_to", self._offsets[feature], amount)
