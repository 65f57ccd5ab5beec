"""Any ruleset as a PettingZoo environment, whose agents are the seats."""

from random import Random
from typing import Any, SupportsIndex

from hoyle.adapters.actions import Actions
from hoyle.core.numbering import Numbering
from hoyle.errors import HoyleError, UsageError
from hoyle.game import Game, Move, Rules
from hoyle.game.rules import Players
from hoyle.game.views import no_such_seat

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError:
    raise HoyleError(
        "This adapter needs PettingZoo. Install it with: pip install pettingzoo"
    ) from None

from hoyle.adapters.observations import Observations

__all__ = ["Environment"]


class Environment(AECEnv):  # type: ignore[misc]
    """A game in which one agent acts at a time, and chance is played for them.

    The reward is 0 until the end, and then each seat's score. A game that has not ended after
    `max_cycles` decisions for each seat is truncated, with no reward.

    Examples:
        >>> import hoyle
        >>> env = Environment(hoyle.load("examples/high_card.rules"))
        >>> env.reset()
        >>> env.agent_selection, str(env.move(5))
        ('north', 'play Ace')
        >>> int(env.observe("north")["action_mask"].sum())
        2
    """

    def __init__(
        self,
        rules: Rules,
        players: Players = None,
        *,
        max_cycles: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if not isinstance(rules, Rules):
            raise UsageError(f"rules come from `hoyle.load`, and are no {type(rules).__name__}")
        if render_mode not in (None, "ansi"):
            raise UsageError(f"render_mode is 'ansi' or None, not {render_mode!r}")
        if max_cycles is not None and (not isinstance(max_cycles, int) or max_cycles < 1):
            raise UsageError(f"max_cycles is a number from 1 up, or None, not {max_cycles!r}")
        setup = rules.setup(players)
        if not setup.program.decisions:
            raise UsageError(f"no seat ever decides anything in {rules.title}, so it has no agents")
        self.metadata = {"name": rules.name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode = render_mode
        self.max_cycles = max_cycles
        self.possible_agents = list(setup.names.seats)
        self._rules = rules
        self._actions = Actions(setup.program, Numbering.of_moves(setup.program))
        self._observations = Observations(setup.program)
        self._seeds = Random()
        self._game: Game | None = None
        # A space holds a random generator, so no two agents share one.
        self.action_spaces = {a: spaces.Discrete(self._actions.size) for a in self.possible_agents}
        self.observation_spaces = {a: self._observation_space() for a in self.possible_agents}

    @property
    def game(self) -> Game:
        """The game since the last `reset`, secrets and all."""
        if self._game is None:
            raise UsageError("there is no game yet; call `reset` first")
        return self._game

    @property
    def features(self) -> tuple[str, ...]:
        """What each entry of an observation measures."""
        return self._observations.names

    def move(self, action: SupportsIndex) -> Move:
        """The move that an action stands for, as the selected agent would make it."""
        return self._actions.move(action, (self.game.to_move or self.possible_agents)[0])

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._seat(agent)]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[self._seat(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts the game that `new_game` gives for the seed, which also fixes later games."""
        game_seed = self._seeds.getrandbits(63) if seed is None else seed
        self._game = self._rules.new_game(self.possible_agents, game_seed)
        self._seeds.seed(int(game_seed))
        self.agents = self.possible_agents.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self._update_agents()

    def step(self, action: SupportsIndex | None) -> None:
        """Plays the selected agent's action. One outside its mask raises `IllegalMove`."""
        game = self.game
        if not self.agents:
            raise UsageError("the game is over; call `reset` for another")
        if game.over or self._truncated():
            self._was_dead_step(action)
        elif action is None:
            raise UsageError(f"{self.agent_selection} is to move, so its action cannot be None")
        else:
            self._actions.play(game, action)
            self._update_agents()

    def observe(self, agent: str) -> dict[str, Any]:
        """The seat's view as an array, and a mask that is empty unless the seat is selected."""
        game, mask = self.game, np.zeros(self._actions.size, np.int8)
        if game.to_move[:1] == (self._seat(agent),):
            mask[list(self._actions.numbered(game.legal_moves(agent)))] = 1
        return {"observation": self._observations.array(game.view(agent)), "action_mask": mask}

    def render(self) -> str | None:
        """With `render_mode="ansi"`, what a spectator saw of the latest move."""
        return "\n".join(map(str, self.game.last_events(None))) if self.render_mode else None

    def close(self) -> None:
        """Does nothing, as a game holds no resources."""

    def _update_agents(self) -> None:
        game = self.game
        self.agent_selection = (game.to_move or self.agents)[0]
        self.terminations = dict.fromkeys(self.agents, game.over)
        self.truncations = dict.fromkeys(self.agents, not game.over and self._truncated())
        self.rewards = game.scores if game.over else dict.fromkeys(self.agents, 0)
        self._accumulate_rewards()

    def _truncated(self) -> bool:
        cycles = self.game.moves_made // len(self.possible_agents)
        return self.max_cycles is not None and cycles >= self.max_cycles

    def _observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(self._observations.low, self._observations.high),
            action_mask=spaces.Box(0, 1, (self._actions.size,), np.int8),
        )

    def _seat(self, agent: str) -> str:
        if agent not in self.possible_agents:
            raise no_such_seat(agent, self.possible_agents)
        return agent
