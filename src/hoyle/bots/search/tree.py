"""ISMCTS in Python, which defines what `tree.wat` must do."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from itertools import product
from math import sqrt

from attrs import Factory, define

from hoyle.bots.search.config import (
    ANY,
    DISCOUNT,
    MAX_DEPTH,
    NO_SEAT,
    ROOT,
    Config,
    Edge,
    Progress,
    extend_key,
    lead_weights,
    traits,
)
from hoyle.core import faults
from hoyle.core.decisions import Candidate, Option
from hoyle.core.engine import State
from hoyle.core.generator import Generator
from hoyle.core.program import ASKED, OVER, WINNERS, Program, Result
from hoyle.errors import PlayFault, Problem
from hoyle.interpreter import Interpreter


@define
class _Edge:
    visits: int = 0
    availability: int = 1
    """How often the move was legal at its node, which differs from world to world."""
    total: float = 0.0
    proof: int = 0


@define
class _Descent:
    """One playout's path through the tree."""

    iteration: int
    root_move: int
    keys: list[int]
    """The node at which each seat stands."""
    path: list[tuple[_Edge, int]] = Factory(list)
    """The edges taken, each with the seat that took it."""
    made: int = 0
    in_tree: bool = True
    resumed: bool = False
    """Whether the latest move was by another seat than the one that is searching."""
    proof: int = 0


class InterpretedTree:
    """A `Tree` that needs no extra."""

    def __init__(self, program: Program, engine: Interpreter) -> None:
        self._program = program
        self._engine = engine
        self._traits = traits(program)
        self._seats = len(program.seats)

    def load(self, worlds: Sequence[State], teams: Sequence[tuple[int, ...]]) -> None:
        self._worlds, self._teams = worlds, teams

    def reset(self, config: Config) -> None:
        self._config = config
        self._edges: dict[int, _Edge] = {}
        self._baselines: dict[int, list[int]] = {}
        self._root = _Edge()
        self._iterations = self._finished = 0
        self._lead_sum = 0.0

    def search(
        self, iterations: int, root_moves: Sequence[int] = (ANY,), exploiting: bool = False
    ) -> Progress:
        self._exploiting = exploiting
        for iteration, root_move in product(
            range(self._iterations, self._iterations + iterations), root_moves
        ):
            if self._root.proof:
                break
            with suppress(PlayFault):
                self._playout(iteration, root_move)
        self._iterations += iterations
        return Progress(self._finished, self._lead_sum, self._root.proof != 0)

    def edge(self, key: int) -> Edge | None:
        edge = self._edges.get(key)
        return Edge(edge.visits, edge.total, edge.proof) if edge else None

    def _playout(self, iteration: int, root_move: int) -> None:
        engine, config, turn = self._engine, self._config, self._program.turn
        world = iteration % len(self._worlds)
        state, generator = self._worlds[world], Generator.for_game(config.seed, iteration)
        if world not in self._baselines:
            self._baselines[world] = (
                self._standings(state) if config.estimating else [0] * self._seats
            )
        descent = _Descent(iteration, root_move, [ROOT] * self._seats)
        first_turn = this_turn = state[turn]
        early, midway = 0, 0.0
        while (seat := self._mover(state, descent.made, state[turn] - first_turn)) is not None:
            if state[turn] != this_turn and not config.adversarial:
                this_turn = state[turn]
                generator = Generator.for_game(config.seed + this_turn, iteration)
                if not early:
                    early, midway = (
                        len(descent.path),
                        self._rewards(state, world, 0, 0)[config.seat],
                    )
            if (
                descent.in_tree
                and len(descent.path) < MAX_DEPTH
                and (config.adversarial or seat == config.seat)
            ):
                move = self._descend(descent, state, seat)
                if descent.proof:
                    break
            else:
                move = engine.random_move(state, seat, generator)
            played = engine.play(state, seat, move, generator.state)
            assert played.generator is not None
            state, generator.state = played.state, played.generator
            descent.made, descent.resumed = descent.made + 1, seat != config.seat
        if state[OVER]:
            lost = state[self._program.result] == Result.LOST
            descent.proof = (NO_SEAT if lost else state[WINNERS]) + 1
            if config.proving and len(descent.path) == descent.made:
                descent.path[-1][0].proof = descent.proof
        rewards = self._rewards(state, world, descent.proof, descent.made)
        self._finished += descent.proof != 0
        for depth, (edge, seat) in enumerate(descent.path):
            if depth or root_move == ANY or self._exploiting:
                reward, later = rewards[seat], rewards[seat] - midway
                if early:
                    reward = midway + DISCOUNT * later if depth < early else 0.5 + later
                edge.visits += 1
                edge.total += reward

    def _mover(self, state: State, made: int, turns: int) -> int | None:
        """The seat that moves next in a playout, or `None` where the playout stops."""
        config = self._config
        if state[OVER] or made >= config.decisions or turns >= max(config.turns, 1):
            return None
        if state[ASKED + config.seat]:
            return config.seat
        asked = (seat for seat in range(self._seats) if state[ASKED + seat])
        return next(asked, None) if config.turns else None

    def _descend(self, descent: _Descent, state: State, seat: int) -> Candidate:
        """The tree policy: selects a move, and adds its edge to the descent."""
        config, keys = self._config, descent.keys
        if descent.resumed and not config.adversarial:
            # All later turns share one node, or each card drawn would split what is learnt of them.
            keys[seat] = extend_key(ROOT, 0)
        decision = self._program.decisions[state[ASKED + seat] - 1]
        (legal, _), options = self._engine.legal(state, seat), decision.options
        if not legal:
            raise PlayFault([Problem(decision.site.span, faults.stuck(self._program, seat))])
        start = (extend_key(keys[seat], descent.iteration) & 0xFFFFFFFF) % len(legal)
        legal = [*legal[start:], *legal[:start]]
        parent = descent.path[-1][0] if descent.path else self._root
        wanted = ANY if descent.made else descent.root_move
        move, edge = self._select(keys[seat], seat, options, legal, parent, wanted)
        descent.proof, descent.in_tree = parent.proof, False
        if edge and not descent.proof:
            descent.path.append((edge, seat))
            descent.proof = edge.proof
            descent.in_tree = edge.visits > 0 or len(legal) == 1 or not config.adversarial
            for viewer in range(self._seats) if config.adversarial else (seat,):
                keys[viewer] = self._key(keys[viewer], options[move[0]], move, viewer == seat)
        return move

    def _select(
        self,
        node: int,
        seat: int,
        options: Sequence[Option],
        legal: list[Candidate],
        parent: _Edge,
        wanted: int,
    ) -> tuple[Candidate, _Edge | None]:
        """Selects an untried move, or else by UCB, and proves the parent if the children allow.

        `urgency` is the first-play urgency: the value that an untried move is given.
        """
        config = self._config
        exploration, urgency = (0.0, 0.0) if self._exploiting else (config.exploration, 1e9)
        best, best_key, best_value, unproved, settled = legal[0], 0, -1.0, False, 0
        for move in legal:
            key = self._key(node, options[move[0]], move, own=True)
            edge = self._edges.get(key)
            if edge is not None and edge.proof:
                if edge.proof - 1 >> seat & 1:
                    parent.proof = edge.proof
                    return move, edge
                settled = edge.proof if settled != 1 else 1
                value = 0.5 if edge.proof == 1 else 0.0
            elif edge is None or not edge.visits:
                unproved, value = True, urgency
            else:
                # The length in bits stands in for a logarithm, which WebAssembly lacks.
                edge.availability += 1
                bonus = sqrt(edge.availability.bit_length() / edge.visits)
                unproved, value = True, edge.total / edge.visits + exploration * bonus
            if key == wanted:
                value = 2e9
            if value > best_value:
                best, best_key, best_value = move, key, value
        if not unproved:
            parent.proof = settled
        if best_key not in self._edges and len(self._edges) < config.edges:
            self._edges[best_key] = _Edge()
        return best, self._edges.get(best_key)

    def _key(self, node: int, option: Option, move: Candidate, own: bool) -> int:
        arguments: Sequence[int] = move[1:]
        if not own and self._traits.secret:
            named = zip(option.picks, arguments, strict=True)
            arguments = [n for p, n in named if (option.action, p.name) not in self._traits.secret]
        return reduce(extend_key, arguments, extend_key(node, self._traits.actions[option.action]))

    def _standings(self, state: State) -> list[int]:
        program = self._program
        rules = (self._config.estimating and program.estimates) or program.scores
        return self._engine.evaluate(state, rules)

    def _rewards(self, state: State, world: int, ending: int, made: int) -> list[float]:
        """Each seat's reward. `ending` is the winners' bits plus 1, or 0 if the game goes on."""
        config, baseline, rewards = self._config, self._baselines[world], []
        share = config.margin if ending else 1.0
        standings = self._standings(state) if share else baseline
        # A sooner win is a little better, or a bot that is sure to win would never get round to it.
        win = 1 - min(made, 100) / 2500
        for seat, weights in enumerate(lead_weights(self._teams[world])):
            lead = 0.0
            for weight, now, then in zip(weights, standings, baseline, strict=True):
                lead += weight * (now - then)
            if seat == config.seat:
                self._lead_sum += abs(lead)
            judged = 0.5 + 0.45 * (lead / (config.scale + abs(lead)))
            outcome = 0.5 if ending < 2 else win if ending - 1 >> seat & 1 else 1 - win
            rewards.append(outcome + share * (judged - outcome))
        return rewards
