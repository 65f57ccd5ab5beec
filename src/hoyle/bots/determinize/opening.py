"""What a seat cannot know of the first state of a game with no past, besides where cards lie.

That is each variable that it does not see, and whatever secret the flow holds there. They are wiped
from the state, and a replay guesses them as it guesses a secret roll.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from random import Random

from hoyle.analysis.addresses import slot_mask, slots_in
from hoyle.analysis.secrecy import Secrecy
from hoyle.core.decisions import Chance, Pick
from hoyle.core.engine import State
from hoyle.core.expressions import Const, Load
from hoyle.core.program import ASKED, CHANCE, Program
from hoyle.core.visibility import EVERYBODY, SPECTATOR, Sort, Variable
from hoyle.errors import PlayFault
from hoyle.game import Setup
from hoyle.game.preview import in_prompt

_MOST_VALUES = 64
"""Of a wider range of numbers, only so many near 0 are guessed."""
_TRIES = 400


@lru_cache(maxsize=16)
def _secrecy(setup: Setup) -> Secrecy:
    return Secrecy(setup.program, setup.liveness)


@lru_cache(maxsize=64)
def _secret_decisions(setup: Setup, viewer: int) -> frozenset[int]:
    return _secrecy(setup).decisions_with_secrets(viewer)


def flow_is_open(setup: Setup, state: State, viewer: int) -> bool:
    """Whether play waits for a seat, and the flow holds nothing that is hidden from a viewer."""
    asked = state[ASKED : ASKED + len(setup.program.seats)]
    secret = _secret_decisions(setup, viewer)
    return not state[CHANCE] and secret.isdisjoint(decision - 1 for decision in asked)


class Unknowns:
    """The slots of one state that are unknown to a seat."""

    def __init__(self, setup: Setup, state: State, seat: int) -> None:
        self._setup, self._program, self._seat = setup, setup.program, seat
        self.values: dict[int, Sequence[int]] = dict(self._variables(state))
        """What each could hold, by its address."""
        self._piles: list[tuple[int, int]] = []
        """The address of each choice of cards that another seat is making, and that of its zone."""
        slots = list(state)
        for address in setup.program.referee.shown:
            slots[address] = EVERYBODY if state[address] & SPECTATOR else state[address] & 1 << seat
        self._wipe_flow(state, slots)
        for address, values in self.values.items():
            slots[address] = values[0]
        self.wiped: State = slots
        self._is_sound = False
        """Whether the invariants hold, as they do in all states of rules that have no fault."""
        with suppress(PlayFault):
            self._is_sound = setup.engines.interpreter.broken_invariant(state) is None

    def filled(
        self, state: State, guesses: dict[int, int], random: Random
    ) -> tuple[State, dict[int, int]] | None:
        """A state with a value for each unknown, that breaks no invariant; and those values.

        The guesses are kept where they can be, and the last of them always.
        """
        slots, engine = list(state), self._setup.engines.interpreter
        for pile, zone in self._piles:
            held = [c for c in range(1, self._program.cards + 1) for _ in range(state[zone + c])]
            for card in random.sample(held, min(slots[pile], len(held))):
                slots[pile + card] += 1
        fixed = [*guesses][-1:]
        for tried in range(_TRIES if self.values else 1):
            chosen = {
                address: guesses[address]
                if address in guesses and (address in fixed or random.random() > tried / 20)
                else random.choice(values)
                for address, values in self.values.items()
            }
            for address, value in chosen.items():
                slots[address] = value
            try:
                if not self._is_sound or engine.broken_invariant(slots) is None:
                    return engine.run(slots, self._program.referee.refresh, None).state, chosen
            except PlayFault:
                continue
        return None

    def _variables(self, state: State) -> Iterator[tuple[int, Sequence[int]]]:
        def is_unseen(variable: Variable) -> bool:
            viewers = 0 if variable.viewers is None else state[variable.viewers]
            return not (variable.audience | viewers) >> self._seat & 1

        for variable in filter(is_unseen, self._program.variables):
            yield variable.address, _few(variable.values)
        for zone in self._program.zones:
            for variable in filter(is_unseen, zone.order.variables if zone.order else ()):
                for position in range(state[zone.address]):
                    yield variable.address + position, _few(variable.values)

    def _wipe_flow(self, state: State, slots: list[int]) -> None:
        program, addresses = self._program, self._setup.liveness.addresses
        flow = slot_mask(program.frames, len(state) - program.frames)
        hidden = _secrecy(self._setup).hidden_from(1 << self._seat) & flow & ~self._own(state)
        live = 0
        for seat, asked in enumerate(state[ASKED : ASKED + len(program.seats)]):
            live |= self._setup.liveness.at_decision(asked - 1) if asked else 0
            decision = program.decisions[asked - 1] if asked else None
            if decision and decision.pile is not None and seat != self._seat:
                hidden &= ~slot_mask(decision.pile)  # Everybody has seen how many are chosen.
                (zone,) = self._setup.engines.interpreter.evaluate(state, [decision.question.zone])
                self._piles += [(decision.pile, zone)] if zone else []
        for address in slots_in(hidden):
            slots[address] = 0
            if (live & addresses.scalars) >> address & 1:
                found = addresses.values(Load(Const(address)))
                self.values[address] = sorted(found) if found else range(_MOST_VALUES // 4)

    def _own(self, state: State) -> int:
        """The slots that the analysis takes for secrets, though the seat knows them.

        They say whose turn it is, or are in its prompt. In its own turn they are also all that the
        turn itself has named, such as the card being played, but for secret rolls and answers.
        """
        program, liveness, referee = self._program, self._setup.liveness, self._program.referee
        own = sum(slot_mask(turn.seat) for turn in referee.turns if turn)
        if not (asked := state[ASKED + self._seat]):
            return own
        decision = program.decisions[asked - 1]
        if decision.forfeit is not None or state[referee.mover] == program.seats[self._seat]:
            others = sum({slot_mask(each.slot) for each in _answers(program)})
            for restart in referee.restarts:
                others |= liveness.at_block(restart.block)
            own |= liveness.at_decision(asked - 1) & ~others
        return own | sum(map(slot_mask, in_prompt(program, decision)))


def _answers(program: Program) -> Iterator[Pick | Chance]:
    """The rolls, and the arguments of moves that are not cards."""
    yield from (chance for chance in program.chances if chance.action == "roll")
    for pick in (p for each in program.decisions for option in each.options for p in option.picks):
        if pick.sort is not Sort.THING or max(pick.values, default=0) > program.cards:
            yield pick


def _few(values: range | tuple[int, ...]) -> Sequence[int]:
    if isinstance(values, range) and len(values) > _MOST_VALUES:
        low = max(values[0], min(0, values[-1] - _MOST_VALUES))
        return range(low, low + _MOST_VALUES)
    return values
