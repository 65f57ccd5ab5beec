"""The twin-game test for leaks, which is a test of noninterference.

A random game is forked where chance or another seat decides something that the viewer does not see.
Both games are played on with the same moves. For as long as the viewer has witnessed the same in
both, all that it is given must be the same too.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from attrs import frozen

from hoyle.analysis.sight import name_of
from hoyle.authoring.programs import programs_of
from hoyle.core.engine import State
from hoyle.core.visibility import EventKind, Variable, Zone
from hoyle.errors import PlayFault
from hoyle.game import Game, Move, Rules, Setup, game_at, latest_step, setup_of, state_of
from hoyle.game.moves import CHANCE
from hoyle.game.rules import Players
from hoyle.syntax.rules import Figure, Viewers
from hoyle.syntax.steps import Discloses
from hoyle.syntax.walk import walk

_MOVES = 250
"""Those of one search, with chance's, in both games of each pair."""
_DECISIONS_COMPARED = 6
_FORKS_OF_A_KIND = 3
"""In one game, at chance and at seats' choices."""
_IDLE_DECISIONS = 20
"""After so many without a fork, another game is begun."""

Alike = Callable[[Game, Game, str | None], bool]
"""Whether a viewer has witnessed the same in the latest moves of two games."""


@frozen
class Difference:
    """Something that a viewer is given, and that depends on what it has not seen.

    Examples:
        >>> import hoyle
        >>> blab = 'variant "Blab" of high_card\\nin play: at end: say "{first(hand[me])}!"'
        >>> twin_games(hoyle.load("examples/high_card.rules", [hoyle.Source("blab", blab)])).where
        'a sentence'
    """

    viewer: str | None
    """A seat, or `None` for a spectator."""
    fork: tuple[str, str]
    """The move in which the two games differ."""
    where: str
    seen: tuple[str, str]

    def __str__(self) -> str:
        viewer = self.viewer or "a spectator"
        return (
            f"Two games differ only in `{self.fork[0]}` and `{self.fork[1]}`, which {viewer} does "
            f"not see. Yet {viewer} can tell them apart by {self.where}:\n"
            f"    {self.seen[0]}\n    {self.seen[1]}"
        )


def twin_games(rules: Rules, players: Players = None, seed: int = 0) -> Difference | None:
    """Looks for a leak in a few hundred moves of twin games, and gives the first that it finds."""
    setup = Setup(programs_of(rules).for_seating(rules.outline.seating(players)).program)
    if not setup.views.has_secrets:
        return None
    return Twins(rules, seed).search(
        setup, setup.engines.interpreter.start(None).state, "interpreter"
    )


def witnessed_alike(one: Game, other: Game, viewer: str | None) -> bool:
    """Judged from the engine's records, and not by the views that are under test."""

    def witnessed(game: Game) -> Iterator[object]:
        setup = setup_of(game)
        for index, audience, *values in latest_step(game).log:
            event = setup.program.events[index]
            if audience & setup.views.eyes(viewer):
                # A sentence shows nothing by right, so its values are among what is compared.
                yield index, () if event.kind is EventKind.SAY else values
            elif event.veiled:
                yield index, [v for f, v in zip(event.fields, values, strict=False) if not f.secret]

    return [*witnessed(one)] == [*witnessed(other)]


class Twins:
    """One search for a leak. `compared` counts the positions that it has compared."""

    def __init__(
        self, rules: Rules, seed: int, alike: Alike = witnessed_alike, moves: int = _MOVES
    ) -> None:
        self._random = random.Random(seed)
        self._alike = alike
        nodes = [*walk(rules.assembly.ruleset.rules)]
        self._marked = {n.text for s in nodes if isinstance(s, Discloses) for n in s.secrets}
        self._told = {
            node.name.text
            for node in nodes
            if isinstance(node, Figure)
            and (node.seen_by == "everybody" or isinstance(node.seen_by, Viewers))
        }
        """The figures that are meant to tell what they do."""
        self._moves, self._most = 0, moves
        self.compared = 0

    def search(self, setup: Setup, start: State, engine: str | None = None) -> Difference | None:
        """Plays games from a position until it has found a leak, or has played enough."""
        with suppress(PlayFault):  # Faults are for the random games to report.
            while self._moves < self._most:
                game = game_at(setup, start, seed=0, manual=True, engine=engine)
                if game.over:
                    break
                if difference := self._fork_along(game):
                    return difference
        return None

    def _fork_along(self, game: Game) -> Difference | None:
        forks, idle = {True: _FORKS_OF_A_KIND, False: _FORKS_OF_A_KIND}, 0
        while not game.over and self._moves < self._most and idle < _IDLE_DECISIONS:
            move, twin = self._any_move(game), game.copy()
            others = [m for m in game.legal_moves(move.seat) if m.action == move.action]
            other, by_chance = self._random.choice(others), move.seat == CHANCE
            self._play(game, move)
            idle += not by_chance
            # A deal has many cards, so not only its first ones are tried.
            if other == move or not forks[by_chance] or (by_chance and self._random.random() > 0.3):
                continue
            self._play(twin, other)
            viewers = [v for v in (*game.seats, *game.seats, None) if v != move.seat]
            self._random.shuffle(viewers)
            for viewer in dict.fromkeys(viewers):
                if self._alike(game, twin, viewer):
                    if difference := self._compare(game.copy(), twin, move, other, viewer):
                        return difference
                    forks[by_chance], idle = forks[by_chance] - 1, 0
                    break
        return None

    def _compare(
        self, game: Game, twin: Game, move: Move, other: Move, viewer: str | None
    ) -> Difference | None:
        """Plays both on, for as long as they differ only in secret."""
        pair = next(each for each in zip(move.args, other.args, strict=True) if each[0] != each[1])
        fork = f"{move.seat} {move}", f"{other.seat} {other}"
        names = {argument.name for argument in move.arguments}
        names |= {setup_of(game).program.events[index].rule for index, *_ in latest_step(game).log}
        meant, decisions = not self._marked.isdisjoint(names), 0
        started = False

        def difference(whole: bool = True) -> Difference | None:
            self.compared += 1
            ours, theirs = (self._given(each, viewer, pair, meant, whole) for each in (game, twin))
            for where, value in ours.items():
                if value != theirs[where]:
                    return Difference(viewer, fork, where, _narrowed(value, theirs[where]))
            return None

        while self._alike(game, twin, viewer) and _same_ending(game, twin):
            meant = meant or self._differs_where_marked(game, twin)
            waiting = game.to_move == (CHANCE,)
            if found := difference(whole=not (waiting and started)):
                return found
            started, decisions = True, decisions + (not waiting)
            if game.over or decisions == _DECISIONS_COMPARED or self._moves > 2 * self._most:
                return None
            following = self._any_move(game)
            if (matching := _counterpart(following, twin, pair)) is None:
                return None
            self._play(game, following)
            self._play(twin, matching)
        if not started:
            return None
        # The secret has come out. Once the referee takes that back, no trace of it may stay.
        game.undo()
        twin.undo()
        return difference()

    def _given(
        self, game: Game, viewer: str | None, pair: tuple[Any, Any], meant: bool, whole: bool
    ) -> dict[str, Any]:
        """All that a front end could send to a viewer, but what a `discloses` may account for."""
        events = game.last_events(viewer)
        given: dict[str, Any] = {
            "an event": [e.rule if e.kind == "say" else e.to_json() for e in events]
        }
        if not meant:
            given["a sentence"] = [event.text for event in events if event.kind == "say"]
        if not whole:
            return given
        view: dict[str, Any] = {**game.view(viewer)}
        prompt, values, labels = view.pop("prompt"), view.pop("shown"), view.pop("figures")
        given["its view"] = view
        given["a figure"] = {
            name: (value, labels.get(name))
            for name, value in values.items()
            if name.partition(".")[0] not in self._told
        }
        if viewer is not None:
            given["whether it may take a move back"] = game.can_take_back(viewer)
        if viewer is not None and not meant:
            moves = game.legal_moves(viewer)
            given["its legal moves"] = [*map(str, moves)]
            given["the label of a move"] = [move.to_json() for move in moves]
            given["its question"] = prompt
            actions = prompt["actions"] if prompt else ()
            guesses = ["nonsense", *actions, *(f"{a} {value}" for a in actions for value in pair)]
            given["a refusal"] = [f"{text}: {game.why_not(text, viewer)}" for text in guesses]
        return given

    def _differs_where_marked(self, game: Game, twin: Game) -> bool:
        program, ours, theirs = setup_of(game).program, state_of(game), state_of(twin)
        parts: list[Zone | Variable] = [*program.zones, *program.variables]
        for part in parts if self._marked else ():
            if name_of(part) in self._marked:
                runs = [slice(part.address, part.address + 1)]
                if isinstance(part, Zone):
                    runs = [slice(part.address, part.address + program.cards + 1)]
                    if order := part.order:
                        runs.append(slice(order.cards, order.cards + order.capacity))
                if any(ours[run] != theirs[run] for run in runs):
                    return True
        return False

    def _any_move(self, game: Game) -> Move:
        return self._random.choice(game.legal_moves(self._random.choice(game.to_move)))

    def _play(self, game: Game, move: Move) -> None:
        self._moves += 1
        game.play(move)


def _same_ending(one: Game, other: Game) -> bool:
    return one.to_move == other.to_move and (not one.over or one.scores == other.scores)


def _counterpart(move: Move, twin: Game, pair: tuple[Any, Any]) -> Move | None:
    """The same move in the twin, or else the move with the two values exchanged."""
    exchange = {pair[0]: pair[1], pair[1]: pair[0]}
    exchanged = Move(move.seat, move.action, tuple(exchange.get(a, a) for a in move.args))
    return next((m for m in (move, exchanged) if m in twin.legal_moves(move.seat)), None)


def _narrowed(ours: Any, theirs: Any) -> tuple[str, str]:
    """The first parts in which two values differ."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        key = next(
            key
            for key in (*ours, *theirs)
            if ours.get(key) != theirs.get(key) or (key in ours) != (key in theirs)
        )
        one, other = _narrowed(ours.get(key), theirs.get(key))
        return f"{key}: {one}", f"{key}: {other}"
    if isinstance(ours, list) and isinstance(theirs, list):
        alone = [
            [x for x in a if x not in b] or ["(nothing)"]
            for a, b in ((ours, theirs), (theirs, ours))
        ]
        if alone[0] != alone[1]:
            return _narrowed(alone[0][0], alone[1][0])
    return str(ours), str(theirs)
