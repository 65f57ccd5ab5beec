"""One game, from its first deal to its end."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from attrs import evolve

from hoyle.core.program import CHANCE, OVER
from hoyle.errors import IllegalMove, PlayFault, UsageError, shortened
from hoyle.game import history, refusals, saves
from hoyle.game.events import Event
from hoyle.game.history import Step
from hoyle.game.moves import Move
from hoyle.game.names import listed
from hoyle.game.playouts import Playouts, run_playouts
from hoyle.game.positions import BY_CHANCE, Fallen, Log, Position
from hoyle.game.seeds import generator_for
from hoyle.game.setup import Setup
from hoyle.game.views import ALL_SEEING, Viewer, no_such_seat
from hoyle.interpreter import Chooser

if TYPE_CHECKING:
    from hoyle.game.rules import Rules


class Game:
    """A game in progress, made by `Rules.new_game` or `hoyle.restore`.

    Whoever holds it is the referee. Show a player only what `view`, `history`, `last_events`,
    `legal_moves` and `why_not` give for that seat. One game is for one thread at a time.
    """

    __slots__ = ("_generator", "_manual", "_position", "_rules", "_setup", "_step")

    def __init__(
        self,
        rules: "Rules | None",
        setup: Setup,
        position: Position,
        step: Step,
        generator: int,
        manual: bool,
    ) -> None:
        self._rules = rules
        self._setup = setup
        self._position = position
        self._step = step
        self._generator = generator
        self._manual = manual

    @property
    def rules(self) -> "Rules":
        """The rules that it is played by."""
        if self._rules is None:
            raise UsageError("this game began at an arranged position, so it cannot be saved")
        return self._rules

    @property
    def seats(self) -> tuple[str, ...]:
        """The seats, in order of play."""
        return self._setup.names.seats

    @property
    def to_move(self) -> tuple[str, ...]:
        """The seats that owe a decision, or `("chance",)`, or `()` once the game is over."""
        return self._position.to_move

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._position.memory[OVER] != 0

    @property
    def winners(self) -> tuple[str, ...]:
        """The seats that have won: none before the end, and none in a draw."""
        return self._setup.sight.winners(self._position.memory)

    @property
    def scores(self) -> dict[str, int]:
        """Each seat's score, which may count what is hidden."""
        return self._setup.sight.scores(self._position.memory)

    @property
    def moves_made(self) -> int:
        """How many moves have gone through `play`."""
        return self._step.number

    def legal_moves(self, seat: str | None = None) -> tuple[Move, ...]:
        """A seat's moves, in a stable order. `seat` is optional where only one is to move."""
        position = self._position
        moves = position.legal.get(seat) if seat is None or type(seat) is str else None
        if moves is None:
            index = self._mover(seat)
            try:
                moves = () if index is None else self._setup.positions.legal_moves(position, index)
            except PlayFault as fault:
                raise _blamed(fault, self._step.move) from None
            position.legal[seat] = moves
        return moves

    def parse_move(self, move: Move | str, seat: str | None = None) -> Move:
        """The legal move that some text means. If there is none, raises `IllegalMove`."""
        if isinstance(move, Move):
            if seat not in (None, move.seat):
                raise IllegalMove("not_to_move", f"That move is {shortened(move.seat)}'s to make.")
            seat = move.seat
            if move in (legal := self.legal_moves(seat)):
                return legal[legal.index(move)]
        elif not isinstance(move, str):
            raise UsageError(f"a move is a Move or its text, not {type(move).__name__}")
        index = self._mover(seat)
        if index is None and self.over:
            raise IllegalMove("game_over", "The game is over.")
        if index is None:
            raise IllegalMove("not_to_move", f"It is for {listed(self.to_move)} to move.")
        setup, legal = self._setup, self.legal_moves(seat)
        if index == BY_CHANCE:
            return refusals.find_outcome(setup, self._position.memory, legal, str(move))
        return refusals.find_move(setup, self._position.memory, index, legal, str(move))

    def why_not(self, move: Move | str, seat: str | None = None) -> IllegalMove | None:
        """`None` if `play` would accept the move, and otherwise the refusal that it would raise."""
        try:
            self.parse_move(move, seat)
        except IllegalMove as refusal:
            return refusal.with_traceback(None)
        return None

    def play(self, move: Move | str, seat: str | None = None) -> tuple[Event, ...]:
        """Makes a move, and gives what followed as the mover saw it.

        After an `IllegalMove` or a `PlayFault`, the game is as it was.
        """
        # A move that has just been listed needs no second look.
        for legal in self._position.legal.get(None, ()) if seat is None else ():
            if legal is move:
                break
        else:
            legal = self.parse_move(move, seat)
        return self._advance(legal)

    def view(self, seat: Viewer) -> dict[str, Any]:
        """The position as a seat, a spectator (`None`) or `REFEREE` sees it, ready for JSON."""
        return self._setup.sight.view(self._position.memory, seat, self.to_move)

    def history(self, seat: Viewer) -> list[dict[str, Any]]:
        """Every event so far as that viewer saw it, ready for JSON."""
        sight = self._setup.sight
        log = (record for step in history.steps_to(self._step) for record in step.log)
        return [event.to_json() for event in sight.events(log, sight.eyes(seat))]

    def last_events(self, seat: Viewer) -> tuple[Event, ...]:
        """The events of the latest move, or else of the set-up, as that viewer saw them."""
        sight = self._setup.sight
        return sight.events(self._step.log, sight.eyes(seat))

    def key(self) -> tuple[int, ...]:
        """A hashable form of the position, hidden parts and all, without its past or its seed."""
        return self._setup.machine.state(self._position.memory)

    def copy(self, seed: int | None = None) -> "Game":
        """An independent game with the same past. Its chance falls alike, unless given a seed."""
        generator = self._generator if seed is None else generator_for(seed).state
        return Game(self._rules, self._setup, self._position, self._step, generator, self._manual)

    def undo(self) -> Move:
        """Takes back the latest move with the chance that followed it, and gives that move."""
        step = self._step
        if step.before is None or step.move is None:
            raise UsageError("there is no move to undo")
        self._position = history.position_before(self._setup, step)
        self._step, self._generator = step.before, step.generator
        return step.move

    def can_take_back(self, seat: str) -> bool:
        """Whether the latest move is the seat's own, and neither chance nor a secret came of it."""
        if seat not in self.seats:
            raise no_such_seat(seat, self.seats)
        step = self._step
        if step.move is None or step.move.seat != seat or step.fallen:
            return False
        return not self._setup.sight.discloses(step.log, self._setup.indexes[seat])

    def take_back(self, seat: str) -> Move:
        """A player's undo. Unless `can_take_back` allows it, raises `IllegalMove`."""
        if not self.can_take_back(seat):
            raise IllegalMove(
                "take_back",
                "You can take back only your own latest move, "
                "and not once chance has fallen or something hidden may have been shown.",
            )
        return self.undo()

    def replay(self) -> Iterator["Game"]:
        """A copy of the game as it stood after the set-up, and then after each move."""
        steps = history.steps_to(self._step)
        position = history.position_before(self._setup, steps[1]) if steps[1:] else self._position
        generators = [*(step.generator for step in steps[1:]), self._generator]
        for step, generator in zip(steps, generators, strict=True):
            if step.move is not None:
                position = history.repeated(self._setup, position, [step])
            yield Game(self._rules, self._setup, position, step, generator, self._manual)

    def playouts(self, games: int, seed: int | None = None, engine: str | None = None) -> Playouts:
        """Plays random games on from this position, which stays as it is."""
        return run_playouts(self._setup, games, seed, engine, self.key())

    def dumps(self) -> str:
        """The game as JSON text for `hoyle.restore`. It holds every secret, and the seed."""
        rules, steps = self.rules, history.steps_to(self._step)
        return saves.dumps(
            {
                "rules": [{"name": name, "text": text} for name, text in rules.assembly.texts()],
                "settings": rules.given_settings,
                "seats": self.seats,
                "chance": "manual" if self._manual else "auto",
                "generator": {
                    "start": f"{steps[0].generator:016x}",
                    "now": f"{self._generator:016x}",
                },
                "steps": [history.saved(self._setup.names, step) for step in steps],
            }
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes `dumps()` to a file. If that fails, an earlier file of that name is untouched."""
        saves.write(path, self.dumps())

    def __repr__(self) -> str:
        stand = "over" if self.over else f"{listed(self.to_move)} to move"
        return f"<Game {self._setup.program.title}: {self.moves_made} moves made, {stand}>"

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def __reduce__(self) -> tuple[Callable[..., "Game"], tuple[object, ...]]:
        from hoyle.game.restoring import unpickled

        return unpickled, (self.dumps(), self.rules.limits)

    def _mover(self, seat: str | None) -> int | None:
        """The index of the seat that is meant, or `None` if it is not to move."""
        to_move, indexes = self._position.to_move, self._setup.indexes
        if seat is None:
            if len(to_move) > 1:
                raise UsageError(f"{listed(to_move)} are to move, so say which with `seat=`")
            return indexes[to_move[0]] if to_move else None
        if not isinstance(seat, str) or seat not in indexes:
            raise no_such_seat(seat, self.seats)
        return indexes[seat] if seat in to_move else None

    def _advance(self, move: Move, choose: Chooser | None = None) -> tuple[Event, ...]:
        setup, before, step, luck = self._setup, self._position, self._step, self._generator
        try:
            arrival = setup.positions.after(before, move, luck, self._manual, choose)
        except PlayFault as fault:
            raise _blamed(fault, move) from None
        self._position, log, fallen, self._generator = arrival
        checkpoint = None if step.number % setup.checkpoint_gap else before
        self._step = Step(
            step, step.number + 1, move, fallen, log, luck, self._generator, checkpoint
        )
        seat = setup.indexes[move.seat]
        return setup.sight.events(log, ALL_SEEING if seat == BY_CHANCE else 1 << seat)


def _blamed(fault: PlayFault, move: Move | None) -> PlayFault:
    """The fault, naming the move that led to it."""
    cause = f" (after {move.seat} played `{move}`)" if move else ""
    return PlayFault(evolve(problem, message=problem.message + cause) for problem in fault.problems)


def begin(
    rules: "Rules | None",
    setup: Setup,
    opening: tuple[Position, Log],
    seed: int,
    manual: bool,
    choose: Chooser | None = None,
) -> Game:
    """A game that is played from an opening up to its first decision, with a generator's state."""
    position, log = opening
    fallen: Fallen = ()
    luck = seed
    if position.memory[CHANCE] and not manual:
        position, log, fallen, luck = setup.positions.settled(position, log, seed, choose)
    first = Step(None, 0, None, fallen, log, seed, luck, None)
    return Game(rules, setup, position, first, luck, manual)


def game_at(
    setup: Setup, state: Sequence[int], seed: int | None = None, manual: bool = False
) -> Game:
    """A game with no past at an arranged state, as for an example or a bot's guess at the world."""
    position = setup.positions.at(setup.machine.memory(state))
    return begin(None, setup, (position, []), generator_for(seed).state, manual)


def setup_of(game: Game) -> Setup:
    """The program and machine behind a game. Its state is `game.key()`."""
    return game._setup
