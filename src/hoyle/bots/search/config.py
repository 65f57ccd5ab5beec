"""The interface that the two implementations of the search share, and the keys of its nodes."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Protocol

from attrs import frozen

from hoyle.core.engine import State
from hoyle.core.generator import GAMMA
from hoyle.core.program import Program
from hoyle.core.visibility import EVERYBODY, SPECTATOR, EventKind
from hoyle.game import Move, candidate_of

ROOT = 0x243F6A8885A308D3
"""The key of the node at which every seat starts. A small one would hash some move to `ANY`."""
ANY = 0
"""In place of a root move's key: lets the tree policy select the move."""
MAX_DEPTH = 256
"""The depth below which no nodes are added."""
DISCOUNT = 0.8
"""The weight of gains after the current turn. Below 1, a gain is better taken than put off."""
MAX_WORLDS = 64
MAX_ROOT_MOVES = 1024
NO_HORIZON = 2**31 - 1
NO_SEAT = SPECTATOR
"""Stands among the winners of a game that is lost by all, which is thus no draw."""


@frozen(kw_only=True)
class Config:
    """The parameters of one search."""

    seat: int
    seed: int
    turns: int
    """A playout stops once so many turns are finished. With 0, it lasts the seat's own turn."""
    decisions: int
    """It also stops after so many decisions."""
    adversarial: bool
    """Whether the other seats follow the tree policy too. If not, they play at random."""
    estimating: bool
    """Whether a position is judged by the ruleset's estimates, and not by its scores."""
    margin: float
    """The share of a finished game's reward that depends on the scores, and not on who won."""
    scale: float = 1.0
    """The lead that earns half of the greatest reward for a lead."""
    exploration: float = 0.45
    """The exploration constant of UCB."""
    proving: bool
    """Whether a move always leads to the same position, so that wins and losses can be proved."""
    edges: int
    """The most that the tree may hold."""


@frozen
class Edge:
    """The statistics of a move from a node."""

    visits: int
    total: float
    """The sum of the mover's rewards, each from 0 to 1."""
    proof: int
    """If the end of the game from here is proved, the bits of its winners plus 1."""


@frozen
class Progress:
    """How the playouts so far have gone."""

    finished: int
    """Those that reached the end of the game."""
    lead_sum: float
    """The sum of the absolute values of the seat's leads."""
    solved: bool


class Tree(Protocol):
    """A search tree. A node's key is a hash of the moves that lead to it, as its mover saw them."""

    def load(self, worlds: Sequence[State], teams: Sequence[tuple[int, ...]]) -> None:
        """Takes the worlds in which playouts start, each in turn, and the teams in each."""

    def reset(self, config: Config) -> None:
        """Begins an empty tree."""

    def search(
        self, iterations: int, root_moves: Sequence[int] = (ANY,), exploiting: bool = False
    ) -> Progress:
        """Runs some iterations, each of which is one playout for each key in `root_moves`.

        The playouts of an iteration share a world and, turn for turn, their random numbers. While
        `exploiting`, selection is by mean reward alone. A root move other than `ANY` has its own
        statistics updated only then. A playout in which the rules fault counts for nothing.
        """

    def edge(self, key: int) -> Edge | None:
        """The statistics of the move that leads to a node, if it was ever made."""


@lru_cache(maxsize=256)
def lead_weights(teams: tuple[int, ...]) -> tuple[tuple[float, ...], ...]:
    """A seat's lead is its team's mean less that of the others: its row, times the standings."""
    return tuple(
        tuple(
            1 / team.bit_count() if team >> seat & 1 else -1 / (len(teams) - team.bit_count())
            for seat in range(len(teams))
        )
        for team in teams
    )


def extend_key(key: int, number: int) -> int:
    """A key with one more number hashed into it."""
    key = (key ^ number & 0xFFFFFFFF) * GAMMA & 0xFFFFFFFFFFFFFFFF
    return key ^ key >> 32


@frozen
class Traits:
    """What a search needs to know of a program."""

    actions: dict[str, int]
    """A number for each action, from 1."""
    secret: frozenset[tuple[str, str]]
    """The arguments that other seats may not see, with their actions."""
    deterministic: bool
    """Whether there is neither chance nor any secret."""
    cooperative: bool
    """Whether all the seats are one side, so that only the score tells two draws apart."""

    def root_key(self, move: Move) -> int:
        """The key of the node that a move leads to from the root."""
        return reduce(extend_key, (self.actions[move.action], *candidate_of(move)[1:]), ROOT)


@lru_cache(maxsize=16)
def traits(program: Program) -> Traits:
    names = dict.fromkeys(option.action for d in program.decisions for option in d.options)
    moves = [event for event in program.events if event.kind is EventKind.MOVE]
    secret = frozenset((m.rule, field.name) for m in moves for field in m.fields if field.secret)
    audiences = {zone.audience for zone in program.zones} | {v.audience for v in program.variables}
    covered = any(zone.order and zone.order.face_down is not None for zone in program.zones)
    audiences |= {v.audience for zone in program.zones if zone.order for v in zone.order.variables}
    return Traits(
        {name: number for number, name in enumerate(names, 1)},
        secret,
        not (program.chances or secret or covered or audiences - {EVERYBODY}),
        len(set(program.teams)) == 1,
    )
