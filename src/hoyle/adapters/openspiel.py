"""Any ruleset as an OpenSpiel game, with chance's exact odds and each seat's perfect recall."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from hashlib import sha256
from typing import Any, ClassVar, cast

from attrs import evolve, frozen

from hoyle.adapters.actions import Actions
from hoyle.bots import Dealer
from hoyle.bots.base import situation_of
from hoyle.core.decisions import Candidate
from hoyle.core.engine import State
from hoyle.core.numbering import Numbering
from hoyle.errors import HoyleError, IllegalMove, UsageError
from hoyle.game import REFEREE, Event, Game, Rules, candidate_of
from hoyle.game.game import positioned
from hoyle.game.moves import CHANCE
from hoyle.game.rules import Players

try:
    import numpy as np
    import pyspiel
except ImportError:
    raise HoyleError(
        "This adapter needs OpenSpiel. Install it with: pip install open-spiel"
    ) from None

from hoyle.adapters.events import EventRows
from hoyle.adapters.observations import Observations

__all__ = ["as_game"]

_MEMORY = 64
_ATTEMPTS = 5
"""At resampling, each with a new dealer."""


def as_game(
    rules: Rules, players: Players = None, *, zero_sum: bool = False, memory: int = _MEMORY
) -> Any:
    """A `pyspiel.Game` whose returns are the scores.

    Many solvers insist on a game that is declared `zero_sum`. That is checked as each game ends.
    An information-state tensor holds the seat's observation and its latest `memory` events.

    Examples:
        >>> import hoyle
        >>> state = as_game(hoyle.load("examples/high_card.rules")).new_initial_state()
        >>> [round(odds, 2) for _, odds in state.chance_outcomes()]
        [0.17, 0.17, 0.17, 0.17, 0.17, 0.17]
    """
    if not isinstance(rules, Rules):
        raise UsageError(f"rules come from `hoyle.load`, and are no {type(rules).__name__}")
    if not isinstance(memory, int) or memory < 1:
        raise UsageError(f"memory is a number of events from 1 up, not {memory!r}")
    seats = rules.setup(players).names.seats
    # OpenSpiel restores a game from its registered name alone, so the name stands for everything.
    identity = [[text for _, text in rules.assembly.texts()], dict(rules.settings), seats, zero_sum]
    identity += [memory] if memory != _MEMORY else []
    digest = sha256(json.dumps([*identity, repr(rules.limits)]).encode()).hexdigest()
    name = f"hoyle_{digest[:16]}"
    if name not in pyspiel.registered_names():
        shared = _Shared(name, rules, seats, zero_sum, memory)
        # OpenSpiel lets go of its factories after Python has stopped, which only a class survives.
        pyspiel.register_game(shared.type, type(name, (_Game,), {"shared": shared}))
    return pyspiel.load_game(name)


@frozen(slots=False)
class _Recall:
    """What a viewer has seen, kept because a solver asks at every node.

    States that were serialised by release 1 hold an object of this name, and never read it.
    """

    steps: int = 0
    """How many of the game's moves it covers. The set-up counts as one."""
    lines: tuple[str, ...] = ()
    latest: tuple[Event, ...] = ()

    def caught_up(self, game: Game, viewer: str | None, memory: int) -> "_Recall":
        if (steps := game.moves_made + 1) == self.steps:
            return self
        events = game.last_events(viewer, steps - self.steps)
        text = "".join(map(_line, events))
        return _Recall(steps, (*self.lines, text), (*self.latest, *events)[-memory:])

    def __deepcopy__(self, memo: object) -> "_Recall":
        return self


class _Resampler:
    """A dealer that goes with every copy of a state, so that it reads each event only once."""

    _dealer: Dealer | None = None

    def sample(
        self, game: Game, seat: str, sampler: Callable[[], float]
    ) -> tuple[State, list[Candidate] | None]:
        for _ in range(_ATTEMPTS):
            self._dealer = self._dealer or Dealer()
            if sample := self._dealer.sample(situation_of(game, seat), int(sampler() * 2**53)):
                return sample
            self._dealer = None
        raise HoyleError(f"no deal of the secrets was found that fits all that {seat} has seen")

    def __deepcopy__(self, memo: object) -> "_Resampler":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _Resampler, ()


class _Shared:
    """What all the states of one registered game share."""

    def __init__(
        self, name: str, rules: Rules, seats: tuple[str, ...], zero_sum: bool, memory: int
    ) -> None:
        setup, kinds = rules.setup(seats), pyspiel.GameType
        program = setup.program
        self.opening = rules.new_game(seats, seed=0, chance="manual")
        self.setup, self.zero_sum, self.memory = setup, zero_sum, memory
        self.remake = partial(as_game, rules, seats, zero_sum=zero_sum, memory=memory)
        self.moves = Actions(program, Numbering.of_moves(program))
        self.outcomes = Actions(program, Numbering.of_outcomes(program))
        self.observations = Observations(program)
        self.events = EventRows(program)
        chance, information = kinds.ChanceMode, kinds.Information
        self.type = kinds(
            short_name=name,
            long_name=rules.title,
            dynamics=kinds.Dynamics.SEQUENTIAL,
            chance_mode=chance.EXPLICIT_STOCHASTIC if program.chances else chance.DETERMINISTIC,
            information=information.IMPERFECT_INFORMATION
            if setup.views.has_secrets
            else information.PERFECT_INFORMATION,
            utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
            reward_model=kinds.RewardModel.TERMINAL,
            max_num_players=len(seats),
            min_num_players=len(seats),
            provides_information_state_string=True,
            provides_information_state_tensor=True,
            provides_observation_string=True,
            provides_observation_tensor=True,
        )
        lowest, highest = program.score_range
        self.info = pyspiel.GameInfo(
            num_distinct_actions=self.moves.size,
            max_chance_outcomes=self.outcomes.size,
            num_players=len(seats),
            min_utility=lowest,
            max_utility=max(highest, lowest + 1),
            utility_sum=0.0 if zero_sum else None,
            max_game_length=rules.limits.game_length,
        )


class _Game(pyspiel.Game):  # type: ignore[misc]
    shared: ClassVar[_Shared]

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        super().__init__(self.shared.type, self.shared.info, params or {})

    def __reduce__(self) -> tuple[Any, ...]:
        return self.shared.remake, ()

    def new_initial_state(self) -> "_State":
        return _State(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        # Asked for its default observer, OpenSpiel passes the parameters in first place.
        if isinstance(iig_obs_type, dict):
            iig_obs_type, params = None, iig_obs_type
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        own = kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or not own:
            raise UsageError("an observer sees what one seat sees, and takes no parameters")
        return _Observer(self.shared, kind.perfect_recall)


class _State(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel copies and pickles every attribute, so what states share stays with the game."""

    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self.game = game.shared.opening.copy()
        self.recalls: dict[str | None, _Recall] = {}
        self.resampler = _Resampler()

    def current_player(self) -> int:
        if self.game.over:
            return int(pyspiel.PlayerId.TERMINAL)
        seat = self.game.to_move[0]
        return int(pyspiel.PlayerId.CHANCE) if seat == CHANCE else self.game.seats.index(seat)

    def is_terminal(self) -> bool:
        return self.game.over

    def chance_outcomes(self) -> list[tuple[int, float]]:
        outcomes = self._shared().outcomes.numbered(self.game.legal_moves(CHANCE))
        return [(action, float(move.probability or 0)) for action, move in outcomes.items()]

    def returns(self) -> list[float]:
        if not self.game.over:
            return [0.0] * len(self.game.seats)
        scores = self.game.scores
        if self._shared().zero_sum and sum(scores.values()) != 0:
            raise UsageError(f"the game was declared zero_sum, but has ended with scores {scores}")
        return [float(score) for score in scores.values()]

    def recalled(self, viewer: str | None) -> _Recall:
        """What a seat or a spectator has seen so far."""
        earlier = self.recalls.get(viewer, _Recall())
        self.recalls[viewer] = recall = earlier.caught_up(self.game, viewer, self._shared().memory)
        return recall

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "_State":
        """A state that the player cannot tell from this one, with its secrets dealt afresh."""
        if not 0 <= player < len(self.game.seats):
            raise UsageError(f"a player is a number from 0 to {len(self.game.seats) - 1}")
        if not self._shared().setup.views.has_secrets:
            return cast("_State", self.clone())
        if self.is_chance_node():
            raise UsageError("a state cannot be resampled while chance is to move")
        seat = self.game.seats[player]
        position, past = self.resampler.sample(self.game, seat, sampler)
        return self._arranged(position, seat) if past is None else self._replayed(past)

    def _replayed(self, past: Sequence[Candidate]) -> "_State":
        world = _State(self.get_game())
        for candidate in past:
            moves = world.game.legal_moves(world.game.to_move[0])
            move = next(move for move in moves if candidate_of(move) == candidate)
            world.apply_action(self._actions(world.current_player()).number(move))
        return world

    def _arranged(self, position: State, seat: str) -> "_State":
        """A state with no past. The other seats recall what was public, and then what they hold."""
        world, public = _State(self.get_game()), evolve(self.recalled(None), steps=1)
        world.game = game = positioned(self.game, position)
        world.recalls = {None: public, seat: evolve(self.recalled(seat), steps=1)}
        for other in game.seats:
            if other != seat:
                view = json.dumps(game.view(other), ensure_ascii=False)
                world.recalls[other] = evolve(public, lines=(*public.lines, f"{view}\n"))
        return world

    def __str__(self) -> str:
        return json.dumps(self.game.view(REFEREE), ensure_ascii=False)

    def _legal_actions(self, player: int) -> list[int]:
        moves = self.game.legal_moves(self.game.seats[player])
        return list(self._shared().moves.numbered(moves))

    def _apply_action(self, action: int) -> None:
        game = self.game
        if game.over:
            raise IllegalMove("game_over", "The game is over.")
        self._actions(self.current_player()).play(game, action)

    def _action_to_string(self, player: int, action: int) -> str:
        seat = CHANCE if player == pyspiel.PlayerId.CHANCE else self.game.seats[player]
        return str(self._actions(player).move(action, seat))

    def _actions(self, player: int) -> Actions:
        shared = self._shared()
        return shared.outcomes if player == pyspiel.PlayerId.CHANCE else shared.moves

    def _shared(self) -> _Shared:
        game: _Game = self.get_game()
        return game.shared


class _Observer:
    """Shows a seat its view, or with perfect recall its history."""

    def __init__(self, shared: _Shared, perfect_recall: bool) -> None:
        self._shared = shared
        self._perfect_recall = perfect_recall
        seen, width = len(shared.observations.names), shared.events.width
        self.tensor = np.zeros(seen + perfect_recall * shared.memory * width, np.float32)
        self.dict: dict[str, Any] = {"observation": self.tensor[:seen]}
        if perfect_recall:
            self.dict["events"] = self.tensor[seen:].reshape(shared.memory, width)

    def set_from(self, state: _State, player: int) -> None:
        seat = state.game.seats[player]
        self.dict["observation"][:] = self._shared.observations.array(state.game.view(seat))
        if self._perfect_recall:
            rows = self.dict["events"]
            rows.fill(0)
            for age, event in enumerate(reversed(state.recalled(seat).latest)):
                rows[age] = self._shared.events.row(event)

    def string_from(self, state: _State, player: int) -> str:
        seat = state.game.seats[player]
        if self._perfect_recall:
            return "".join((f"{seat} saw:\n", *state.recalled(seat).lines))
        return json.dumps(state.game.view(seat), ensure_ascii=False)


@lru_cache(maxsize=4096)
def _line(event: Event) -> str:
    """An event in full, since its sentence alone might not tell it from another."""
    return f"{json.dumps(event.to_json(), ensure_ascii=False)}\n"
