"""What the two engines of the search are asked, and what they answer."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Protocol

from attrs import frozen

from hoyle.core.generator import GAMMA
from hoyle.core.program import Program
from hoyle.core.visibility import EVERYBODY, Sort
from hoyle.game import Move
from hoyle.interpreter import Memory

ROOT = 0x243F6A8885A308D3
"""The key of the node at which every seat starts. A small one would hash some move to `ANY`."""
ANY = 0
"""Stands for whichever first move is the most promising."""
DEEPEST = 256
"""A playout's moves after so many leave no mark on the tree."""
FAITH = 0.8
"""What later turns count for, beside this one. Below 1, a gain is better taken than put off."""
MOST_WORLDS = 64
MOST_OPENINGS = 1024
NO_HORIZON = 2**31 - 1


@frozen(kw_only=True)
class Terms:
    """How to grow one tree."""

    seat: int
    seed: int
    turns: int
    """A playout stops once so many turns are finished. With 0, it lasts the seat's own turn."""
    decisions: int
    """It also stops after so many decisions."""
    rivals: bool
    """Whether other seats learn too. If not, they play at random."""
    estimating: bool
    """Whether a position is judged by the ruleset's estimates, and not by its scores."""
    margin: float
    """The share of a finished game's reward that depends on the scores, and not on who won."""
    scale: float = 1.0
    """A lead that is worth half of what any lead can be."""
    exploration: float = 0.45
    """How much a move is favoured for having been tried seldom."""
    proving: bool
    """Whether a move always leads to the same position, so that wins and losses can be proved."""
    edges: int
    """The most that the tree may hold."""


@frozen
class Edge:
    """What is known of a move from a node."""

    visits: int
    total: float
    """The mover's rewards, each from 0 to 1."""
    proof: int
    """If the end of the game from here is proved, the bits of its winners plus 1."""


@frozen
class Progress:
    """How the playouts so far have gone."""

    finished: int
    """Those that reached the end of the game."""
    swing: float
    """The sum of the sizes of the seat's leads."""
    solved: bool


class Tree(Protocol):
    """A node is a hash of the moves that lead to it, as the seat that moves there saw them."""

    def load(self, worlds: Sequence[Memory]) -> None:
        """Takes the worlds in which playouts start, each in turn."""

    def plant(self, terms: Terms) -> None:
        """Begins an empty tree."""

    def grow(self, laps: int, openings: Sequence[int] = (ANY,), judging: bool = False) -> Progress:
        """Adds a playout for each opening, which is the key of a first move, so many times over.

        All the playouts of a lap have the same world and, turn for turn, the same luck. In
        `judging`, nothing is tried for its novelty. A given opening counts only such playouts.
        One in which the rules go wrong counts for nothing.
        """

    def edge(self, key: int) -> Edge | None:
        """What is known of the move that leads to a node, if it was ever made."""


def extended(key: int, number: int) -> int:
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
    turn: int
    """The slot that counts the turns."""
    weights: tuple[tuple[float, ...], ...]
    """A seat's lead is its team's mean less that of the others: this row, times the standings."""
    certain: bool
    """Whether there is neither chance nor any secret."""
    unopposed: bool
    """Whether all the seats are one side, so that only the score tells two draws apart."""

    def opening(self, move: Move) -> int:
        """The key of the node that a move leads to from the root."""
        return reduce(extended, (self.actions[move.action], *move._candidate[1:]), ROOT)


@lru_cache(maxsize=16)
def traits(program: Program) -> Traits:
    names = dict.fromkeys(option.action for d in program.decisions for option in d.options)
    moves = [event for event in program.events if event.kind == "move"]
    secret = frozenset((m.rule, field.name) for m in moves for field in m.fields if field.secret)
    audiences = {zone.audience for zone in program.zones} | {v.audience for v in program.variables}
    seats = len(program.seats)
    return Traits(
        {name: number for number, name in enumerate(names, 1)},
        secret,
        next(v.address for v in program.variables if (v.name, v.sort) == ("turn", Sort.NUMBER)),
        tuple(
            tuple(
                1 / team.bit_count() if team >> seat & 1 else -1 / (seats - team.bit_count())
                for seat in range(seats)
            )
            for team in program.teams
        ),
        not (program.chances or secret or audiences - {EVERYBODY}),
        len(set(program.teams)) == 1,
    )
