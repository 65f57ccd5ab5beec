"""What a move is sure to cause, and whether it showed anything that was hidden.

Both come from making the move on a state whose secrets are masked, until it would read one.
"""

from collections.abc import Iterator
from functools import cached_property

from hoyle.analysis.addresses import slot_mask, slots_in
from hoyle.analysis.liveness import Liveness
from hoyle.analysis.secrecy import Secrecy
from hoyle.analysis.unknowns import UNKNOWN, guard_reads
from hoyle.cache import Memo
from hoyle.core.decisions import Candidate, Decision
from hoyle.core.engine import Record, State
from hoyle.core.expressions import Const, Load
from hoyle.core.program import ASKED, Program
from hoyle.core.visibility import SPECTATOR, Variable, Zone
from hoyle.game.views import in_sight
from hoyle.interpreter import Interpreter


class Previews:
    """Makes the moves of one program with only what some eyes see."""

    def __init__(self, program: Program, liveness: Liveness) -> None:
        self._program = program
        self._addresses = liveness.addresses
        self._secrecy = Secrecy(program, liveness)
        self.flow_secrets = Memo(self._flow_secrets)
        """By some eyes, the slots of the flow and of audiences that may be hidden from them."""

    @cached_property
    def guarded(self) -> Program:
        """The program that stops at a masked slot. What a seat misses, a spectator does too."""
        return guard_reads(self._program, self._addresses, self._secrecy.hidden_from(SPECTATOR))

    @cached_property
    def _interpreter(self) -> Interpreter:
        return Interpreter(self.guarded)

    def run(
        self, state: State, seat: int, candidate: Candidate, eyes: int
    ) -> tuple[list[Record], bool]:
        """The events of a move up to the first secret or chance, and whether it met no secret."""
        masked = list(state)
        for slot in self._hidden(state, eyes):
            masked[slot] = UNKNOWN
        return self._interpreter.attempt(masked, seat, candidate)

    def _flow_secrets(self, eyes: int) -> list[int]:
        program = self._program
        flow = slot_mask(program.frames, len(program.initial) - program.frames)
        parts: list[Zone | Variable] = [*program.zones, *program.variables]
        audiences = {part.viewers for part in parts if part.viewers is not None}
        return [*slots_in(self._secrecy.hidden_from(eyes) & flow), *sorted(audiences)]

    def _hidden(self, state: State, eyes: int) -> Iterator[int]:
        program = self._program

        def sees(part: Zone | Variable) -> bool:
            return bool((part.audience | (state[part.viewers] if part.viewers else 0)) & eyes)

        asked = 0 if eyes == SPECTATOR else state[ASKED + eyes.bit_length() - 1]
        shown = in_prompt(program, program.decisions[asked - 1]) if asked else ()
        yield from (slot for slot in self.flow_secrets[eyes] if slot not in shown)
        yield from (variable.address for variable in program.variables if not sees(variable))
        for zone in program.zones:
            size, order = state[zone.address], zone.order
            seen = in_sight(state, zone.address, order, sees(zone), eyes) if order else None
            if size and not (sees(zone) and all(seen or ())):
                yield from range(zone.address + 1, zone.address + 1 + program.cards)
            if order and seen:
                covered = [n for n in range(size) if not seen[n]]
                yield from (at + n for at in (order.cards, order.labels) if at for n in covered)
                unseen = (each.address for each in order.variables if not sees(each))
                yield from (at + n for at in unseen for n in range(size))


def in_prompt(program: Program, decision: Decision) -> set[int]:
    """The slots that a decision's prompt shows as they are, with the cards chosen so far."""
    loads = (code.address for code in decision.question.codes if isinstance(code, Load))
    pile = () if decision.pile is None else range(decision.pile, decision.pile + 1 + program.cards)
    return {*pile, *(address.value for address in loads if isinstance(address, Const))}
