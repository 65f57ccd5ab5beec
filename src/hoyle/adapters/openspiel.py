"""Any ruleset as an OpenSpiel game, with chance's exact odds and each seat's perfect recall."""

import json
from functools import lru_cache, partial
from hashlib import sha256
from typing import Any, ClassVar

from attrs import frozen

from hoyle.adapters.actions import Actions
from hoyle.core.numbering import Numbering
from hoyle.errors import HoyleError, IllegalMove, UsageError
from hoyle.game import REFEREE, Event, Game, Rules
from hoyle.game.moves import CHANCE
from hoyle.game.rules import Players

try:
    import numpy as np
    import pyspiel
except ImportError:
    raise HoyleError(
        "This adapter needs OpenSpiel. Install it with: pip install open-spiel"
    ) from None

from hoyle.adapters.observations import Observations

__all__ = ["as_game"]


def as_game(rules: Rules, players: Players = None, *, zero_sum: bool = False) -> Any:
    """A `pyspiel.Game` whose returns are the scores.

    Many solvers insist on a game that is declared `zero_sum`. That is checked as each game ends.

    Examples:
        >>> import hoyle
        >>> state = as_game(hoyle.load("examples/high_card.rules")).new_initial_state()
        >>> [round(odds, 2) for _, odds in state.chance_outcomes()]
        [0.17, 0.17, 0.17, 0.17, 0.17, 0.17]
    """
    if not isinstance(rules, Rules):
        raise UsageError(f"rules come from `hoyle.load`, and are no {type(rules).__name__}")
    seats = rules.setup(players).names.seats
    # OpenSpiel restores a game from its registered name alone, so the name stands for everything.
    identity = [[text for _, text in rules.assembly.texts()], dict(rules.settings), seats, zero_sum]
    digest = sha256(json.dumps([*identity, repr(rules.limits)]).encode()).hexdigest()
    name = f"hoyle_{digest[:16]}"
    if name not in pyspiel.registered_names():
        shared = _Shared(name, rules, seats, zero_sum)
        # OpenSpiel lets go of its factories after Python has stopped, which only a class survives.
        pyspiel.register_game(shared.type, type(name, (_Game,), {"shared": shared}))
    return pyspiel.load_game(name)


@frozen
class _Recall:
    """The text of what each seat saw of each move, kept because a solver asks at every node."""

    seen: tuple[tuple[str, ...], ...]

    def after(self, game: Game) -> "_Recall":
        news = ("".join(map(_line, game.last_events(seat))) for seat in game.seats)
        return _Recall(tuple((*old, new) for old, new in zip(self.seen, news, strict=True)))

    def __deepcopy__(self, memo: object) -> "_Recall":
        return self


class _Shared:
    """What all the states of one registered game share."""

    def __init__(self, name: str, rules: Rules, seats: tuple[str, ...], zero_sum: bool) -> None:
        setup, kinds = rules.setup(seats), pyspiel.GameType
        program = setup.program
        self.opening = rules.new_game(seats, seed=0, chance="manual")
        self.recall = _Recall(((),) * len(seats)).after(self.opening)
        self.zero_sum = zero_sum
        self.remake = partial(as_game, rules, seats, zero_sum=zero_sum)
        self.moves = Actions(program, Numbering.of_moves(program))
        self.outcomes = Actions(program, Numbering.of_outcomes(program))
        self.observations = Observations(program)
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
            provides_information_state_tensor=False,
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
        return _Observer(self.shared.observations, kind.perfect_recall)


class _State(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel copies and pickles every attribute, so what states share stays with the game."""

    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self.game = game.shared.opening.copy()
        self.recall = game.shared.recall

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
        self.recall = self.recall.after(game)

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
    """Shows a seat its view, or with perfect recall its history, which has no array."""

    def __init__(self, observations: Observations, perfect_recall: bool) -> None:
        self._observations = observations
        self._perfect_recall = perfect_recall
        self.tensor = None if perfect_recall else np.zeros(len(observations.names), np.float32)
        self.dict = {} if self.tensor is None else {"observation": self.tensor}

    def set_from(self, state: _State, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = self._observations.array(state.game.view(state.game.seats[player]))

    def string_from(self, state: _State, player: int) -> str:
        seat = state.game.seats[player]
        if self._perfect_recall:
            return "".join((f"{seat} saw:\n", *state.recall.seen[player]))
        return json.dumps(state.game.view(seat), ensure_ascii=False)


@lru_cache(maxsize=4096)
def _line(event: Event) -> str:
    """An event in full, since its sentence alone might not tell it from another."""
    return f"{json.dumps(event.to_json(), ensure_ascii=False)}\n"
