"""What a referee does to a game, as opposed to a move: taking a seat out, and ending the game."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrs import evolve, field, frozen

from hoyle.core.engine import BY_REFEREE, Engine, State, Transition, packed
from hoyle.core.program import OVER
from hoyle.core.refereeing import Entry
from hoyle.errors import UsageError, echoed, printable
from hoyle.game.moves import Move, candidate_of
from hoyle.game.setup import Setup
from hoyle.game.views import no_such_seat
from hoyle.wording import texts

_LONGEST_REASON = 200


@frozen(repr=False)
class Ruling(Move):
    """A step of a game that is no move: `resign` by a seat, or `end` with the winners as `args`."""

    reason: str = field(default="", kw_only=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return _ruling, (self.seat, self.action, self.args, candidate_of(self), self.reason)

    def saved(self) -> dict[str, Any]:
        """The ruling as a step of a save."""
        if self.action == "resign":
            return {"resign": self.seat}
        return {"end": {"winners": list(self.args), "reason": self.reason}}


def _ruling(
    seat: str, action: str, args: Sequence[Any], candidate: Sequence[int], reason: str = ""
) -> Ruling:
    return Ruling(seat, action, tuple(args), candidate=tuple(candidate), reason=reason)


def resignation(setup: Setup, state: State, seat: object) -> Ruling:
    """The ruling by which a seat resigns, if it can."""
    names = setup.names
    if not isinstance(seat, str) or seat not in names.seats:
        raise no_such_seat(seat, names.seats)
    _refuse_if_over(setup, state)
    if seat in setup.views.resigned(state):
        raise names.language.say(texts.HAS_RESIGNED, seat=names.seat(seat)).refusing("resigned")
    return _ruling(seat, "resign", (), (Entry.RESIGN.value, names.seats.index(seat)))


def ending(setup: Setup, state: State, winners: object, reason: object) -> Ruling:
    """The ruling that ends a game, if it is still going on."""
    seats = setup.names.seats
    if isinstance(winners, str):
        winners = [winners]
    if not isinstance(winners, Iterable) or isinstance(winners, Mapping | bytes):
        raise UsageError(
            f"the winners are a list of seats, or [] for a draw, not {echoed(winners)}"
        )
    for seat in (winners := list(winners)):
        if not isinstance(seat, str) or seat not in seats:
            raise no_such_seat(seat, seats)
    if not isinstance(reason, str):
        raise UsageError(f"the reason is a sentence, not {echoed(reason)}")
    if len(reason) > _LONGEST_REASON:
        raise UsageError(f"the reason is longer than {_LONGEST_REASON} characters")
    _refuse_if_over(setup, state)
    bits = sum(1 << index for index, seat in enumerate(seats) if seat in winners)
    in_order, said = [s for s in seats if s in winners], printable(" ".join(reason.split()))
    return _ruling("referee", "end", in_order, (Entry.END.value, bits), said)


def from_save(setup: Setup, state: State, step: Mapping[str, Any]) -> Ruling | None:
    """The ruling that a step of a save holds, if it holds one."""
    if "resign" in step:
        return resignation(setup, state, step["resign"])
    if "end" not in step:
        return None
    end = step["end"] if isinstance(step["end"], dict) else {}
    return ending(setup, state, end.get("winners"), end.get("reason"))


def played(
    setup: Setup, engine: Engine, state: State, move: Move, generator: int | None
) -> Transition:
    """Makes a legal move or a ruling. An ending's record gets its reason, as negated letters."""
    if not isinstance(move, Ruling):
        return engine.play(state, setup.indexes[move.seat], candidate_of(move), generator)
    after = engine.play(state, BY_REFEREE, candidate_of(move), generator)
    if not move.reason:
        return after
    *earlier, last = after.log
    return evolve(after, trace=packed([*earlier, (*last, *(-ord(c) for c in move.reason))]))


def _refuse_if_over(setup: Setup, state: State) -> None:
    if state[OVER]:
        raise setup.names.language.say(texts.GAME_OVER).refusing("game_over")
