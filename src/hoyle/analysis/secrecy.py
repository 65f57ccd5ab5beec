"""Which values depend on what is hidden, and from whom: a taint analysis of data flow.

Secrets start in the cards of hidden zones, in hidden variables, in piles that are being chosen and
in the secret fields of events. They spread through stores to the flow's own slots. The analysis is
flow-insensitive, so a slot is secret if it ever holds a secret, even one that is later shown. A
constant that is stored under a secret condition is not secret, unless implicit flows are followed.
"""

from functools import cached_property, reduce
from operator import and_, or_

from hoyle.analysis.addresses import slot_mask
from hoyle.analysis.control import join_points, onward
from hoyle.analysis.liveness import Liveness
from hoyle.analysis.walk import Node, nodes
from hoyle.core.expressions import Binary, Cond, Const, Expression, Let, Load, Lookup, Op
from hoyle.core.program import Program
from hoyle.core.statements import Ask, Branch, Emit, If, MoveAll, MoveCard, Store, While
from hoyle.core.visibility import EVERYBODY, NOBODY, SPECTATOR, Variable, Zone


class Secrecy:
    """The secrets of one program. A `viewer` is the bit that an audience has for a seat or for
    spectators, and a set of slots is a bit set.
    """

    def __init__(
        self, program: Program, liveness: Liveness | None = None, implicit: bool = False
    ) -> None:
        self._program = program
        self._implicit = implicit
        self._liveness = liveness or Liveness(program)
        self._addresses = self._liveness.addresses
        self._flow = slot_mask(program.frames, len(program.initial) - program.frames)
        self._hidden: dict[int, int] = {}

    def hidden_from(self, viewer: int) -> int:
        """The slots whose values may depend on something that the viewer does not see."""
        if viewer not in self._hidden:
            hidden = 0
            for slots, audience in self._sources:
                hidden |= 0 if audience & viewer else slots
            before = None
            while hidden != before:
                before = hidden
                for written, read in self._stores:
                    hidden |= written if read & hidden else 0
            self._hidden[viewer] = hidden
        return self._hidden[viewer]

    def audience(self, code: Node) -> int:
        """Those who are sure to see all that some code reads."""
        read = self._addresses.reads(code)
        viewers = (SPECTATOR, *(1 << seat for seat in range(len(self._program.seats))))
        return sum(viewer for viewer in viewers if not read & self.hidden_from(viewer))

    def decisions_with_secrets(self, viewer: int = SPECTATOR) -> frozenset[int]:
        """The decisions at which a live slot of the flow may hold a secret from the viewer.

        Of its arrays, only the cards being chosen count. One computed address can keep all the
        others live for the whole game, though they mostly last for a single step.
        """
        addresses, counted = self._addresses, self._addresses.scalars
        for decision in self._program.decisions:
            counted |= 0 if decision.pile is None else addresses.zone(decision.pile)
        secrets = self.hidden_from(viewer) & counted
        decisions = range(len(self._program.decisions) if secrets else 0)
        return frozenset(n for n in decisions if self._liveness.at_decision(n) & secrets)

    @cached_property
    def _statements(self) -> list[Store | Emit]:
        return [node for node in nodes(*self._program.blocks) if isinstance(node, Store | Emit)]

    @cached_property
    def _sources(self) -> list[tuple[int, int]]:
        """Slots that are secret in themselves, each set with the audience that surely sees it."""
        program, addresses = self._program, self._addresses
        found = []
        for zone in program.zones:
            order = zone.order
            audience = NOBODY if order and order.face_down else zone.audience
            found.append((slot_mask(zone.address + 1, program.cards), audience))
            if order:
                columns = [(order.cards, audience), (order.labels, audience)]
                columns += [(variable.address, variable.audience) for variable in order.variables]
                found += [(slot_mask(at, order.capacity), seen) for at, seen in columns if at]
        found += [(slot_mask(v.address), v.audience) for v in program.variables]
        parts: list[Zone | Variable] = [*program.zones, *program.variables]
        found += [(slot_mask(part.viewers), NOBODY) for part in parts if part.viewers is not None]
        found += [(addresses.zone(d.pile), NOBODY) for d in program.decisions if d.pile is not None]
        for emit in self._statements:
            if isinstance(emit, Emit) and (audience := _sure_audience(emit.audience)) != EVERYBODY:
                for field, value in zip(
                    program.events[emit.event].fields, emit.values, strict=True
                ):
                    if field.secret:
                        found.append((addresses.reads(value) & self._flow, audience))
        return found

    @cached_property
    def _stores(self) -> list[tuple[int, int]]:
        """For each store to the flow's slots, those that it may write and all that it reads."""
        addresses = self._addresses
        stores = [
            (store, written)
            for store in self._statements
            if isinstance(store, Store) and (written := self._written(store))
        ]
        # A slot that is restored from a stack gets back only what it had.
        pops = {
            Store(store.value.address, Load(store.address))
            for store, written in stores
            if isinstance(store.value, Load) and not written & addresses.scalars
        }
        found = [
            (written, addresses.reads(store)) for store, written in stores if store not in pops
        ]
        return found + self._implicit_flows() if self._implicit else found

    def _implicit_flows(self) -> list[tuple[int, int]]:
        """The same for cards moved into the flow's slots, and for all that a condition controls.

        A branch in which a seat is asked is left out, since everybody sees whether one is.
        """
        program, reads = self._program, self._addresses.reads
        found = []
        for node in nodes(*program.blocks):
            if isinstance(node, If | While):
                found.append((self._written(node), reads(node.test)))
            elif isinstance(node, MoveCard | MoveAll):
                found.append((self._written(node), reads(node)))
        writes = [self._written(block) for block in program.blocks]
        for start, join in join_points(program).items():
            branch = program.blocks[start].exit
            assert isinstance(branch, Branch)
            arms, waiting = set[int](), [start]
            while waiting:
                way_out = program.blocks[waiting.pop()].exit
                if isinstance(way_out, Ask):
                    break
                waiting += (new := {n for n in onward(program, way_out) if n != join} - arms)
                arms |= new
            else:
                found.append((reduce(or_, (writes[n] for n in arms), 0), reads(branch.test)))
        return found

    def _written(self, code: Node) -> int:
        """The flow's slots that some code may write."""
        at, written = self._addresses.at, 0
        for node in nodes(code):
            if isinstance(node, Store):
                written |= at(node.address)
            elif isinstance(node, MoveCard | MoveAll) and node.target is not None:
                written |= at(node.target, 0, self._program.cards + 1)
        return written & self._flow


def _sure_audience(audience: Expression) -> int:
    """The bits that a computed audience always has."""
    match audience:
        case Const(bits):
            return bits
        case Lookup(table):
            return reduce(and_, table, EVERYBODY)
        case Binary(Op.BIT_OR, left, right):
            return _sure_audience(left) | _sure_audience(right)
        case Cond(_, then, otherwise):
            return _sure_audience(then) & _sure_audience(otherwise)
        case Let(_, _, body):
            return _sure_audience(body)
        case _:
            return NOBODY
