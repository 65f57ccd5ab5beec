"""Hypothesis strategies for games and moves, and a state machine built on them."""

import random

from hoyle.errors import HoyleError
from hoyle.game import REFEREE, Game, Move, Rules, restore, setup_of
from hoyle.game.rules import Players
from hoyle.testing import properties
from hoyle.testing.properties import BrokenProperty

try:
    from hypothesis import strategies as st
    from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
except ImportError:
    raise HoyleError("hoyle.testing needs hypothesis: pip install hypothesis") from None

SEEDS = st.integers(0, 2**32 - 1)
_LONGEST_RUN = 150


def new_games(
    rules: Rules, players: Players = None, chance: str | None = None
) -> st.SearchStrategy[Game]:
    """Games at their start. What is not given is drawn: the players, and `auto` or `manual`."""
    return st.builds(
        rules.new_game,
        st.sampled_from(rules.players) if players is None else st.just(players),
        SEEDS,
        st.sampled_from([chance] if chance else ["auto", "manual"]),
    )


def games(
    rules: Rules, players: Players = None, chance: str | None = None, most_moves: int = 200
) -> st.SearchStrategy[Game]:
    """Games after some random moves. They shrink towards the start."""
    starts = new_games(rules, players, chance)
    return st.builds(played_on, starts, st.integers(0, most_moves), SEEDS)


def moves(game: Game) -> st.SearchStrategy[Move]:
    """The legal moves of whoever is to move. A game that is over has none."""
    legal = [move for seat in game.to_move for move in game.legal_moves(seat)]
    return st.sampled_from(legal) if legal else st.nothing()


def move_texts(game: Game) -> st.SearchStrategy[str]:
    """What might be typed: the game's own words in any order, a legal move, or any text."""
    program = setup_of(game).program
    actions = sorted({o.action for decision in program.decisions for o in decision.options})
    words = st.sampled_from([thing.name for thing in program.things]) | st.integers(-9, 20).map(str)
    phrases = st.tuples(st.sampled_from([*actions, "deal", "roll"]), st.lists(words, max_size=3))
    jumbled = phrases.map(lambda parts: " ".join([parts[0], *parts[1]]))
    return jumbled | moves(game).map(str) | st.text(max_size=12)


def played_on(game: Game, count: int, seed: int) -> Game:
    """The same game, after so many random moves or at its end.

    One seed stands for all the moves, since hypothesis would give up on hundreds of draws.
    """
    chooser = random.Random(seed)
    for _ in range(count):
        if not game.over:
            game.play(chooser.choice(game.legal_moves(chooser.choice(game.to_move))))
    return game


def state_machine(
    rules: Rules, players: Players = None, chance: str | None = None
) -> type[RuleBasedStateMachine]:
    """A machine that plays, resigns, undoes, copies and saves, and checks every property.

    In a test file: `TestMine = state_machine(hoyle.load("mine.rules")).TestCase`.
    """

    class GameMachine(RuleBasedStateMachine):
        game: Game

        @initialize(game=new_games(rules, players, chance))
        def begin(self, game: Game) -> None:
            self.game = game
            self.keys = [game.key()]
            """The position after each move that can be undone."""

        @precondition(lambda self: not self.game.over)
        @rule(data=st.data())
        def play(self, data: st.DataObject) -> None:
            sure = self.game.preview(move := data.draw(moves(self.game)))
            if self.game.play(move)[: len(sure)] != sure:
                raise BrokenProperty(f"`{move}` does not cause what its preview said")
            self.keys.append(self.game.key())

        @precondition(lambda self: not self.game.over and len(self.keys) > 1)
        @rule(data=st.data())
        def resign(self, data: st.DataObject) -> None:
            seated = [seat for seat in self.game.seats if seat not in self.game.resigned]
            self.game.resign(data.draw(st.sampled_from(seated)))
            self.keys.append(self.game.key())

        @rule()
        def resume_a_snapshot(self) -> None:
            before, self.game = self.game.view(REFEREE), rules.resume(self.game.snapshot())
            if (self.game.key(), self.game.view(REFEREE)) != (self.keys[-1], before):
                raise BrokenProperty("a resumed game differs from its snapshot's")
            del self.keys[:-1]

        @precondition(lambda self: not self.game.over)
        @rule(count=st.integers(1, _LONGEST_RUN), seed=SEEDS)
        def play_on(self, count: int, seed: int) -> None:
            """Reaches the middle and the end of a long game, which single moves never would."""
            for index in range(count):
                if not self.game.over:
                    self.keys.append(played_on(self.game, 1, seed + index).key())
                    properties.invariants_hold(self.game)
                    properties.odds_sum_to_one(self.game)

        @precondition(lambda self: len(self.keys) > 1)
        @rule()
        def undo(self) -> None:
            self.game.undo()
            self.keys.pop()
            if self.game.key() != self.keys[-1]:
                raise BrokenProperty("undo does not restore the position before the move")

        @rule(data=st.data())
        def try_any_text(self, data: st.DataObject) -> None:
            texts = data.draw(st.lists(move_texts(self.game), min_size=1, max_size=4))
            properties.a_refused_move_changes_nothing(self.game, texts)

        @rule()
        def go_on_in_a_copy(self) -> None:
            self.game = self.game.copy()

        @rule()
        def save_and_restore(self) -> None:
            restored = restore(self.game.dumps(), rules.limits)
            if any(
                look(restored) != look(self.game)
                for look in (Game.key, lambda game: game.history(REFEREE))
            ):
                raise BrokenProperty("a restored game differs from the one that was saved")

        @invariant()
        def every_property_holds(self) -> None:
            properties.check_position(self.game)

    return GameMachine
