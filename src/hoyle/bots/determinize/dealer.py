"""The public face of determinization, for bots that think by playing on."""

from contextlib import suppress
from random import Random

from hoyle.bots.base import Situation
from hoyle.bots.determinize.belief import Belief
from hoyle.bots.determinize.observer import Observer, to_move
from hoyle.errors import PlayFault
from hoyle.game import Game, Setup, game_at
from hoyle.game.seeds import generator_for
from hoyle.interpreter import Memory

_TRIES = 100


class Dealer:
    """Deals games that a seat cannot tell from the real one.

    Keep one for the length of a game: it reads each event only once.

    >>> import hoyle
    >>> game = hoyle.load("kuhn_poker").new_game(seed=1)
    >>> world = Dealer(seed=1).deal(Situation(game, "north"))
    >>> world.view("north") == game.view("north")
    True
    """

    def __init__(self, seed: int | None = None) -> None:
        self._random = Random(generator_for(seed).next())
        self._beliefs: dict[str, Belief] = {}

    def __getstate__(self) -> dict[str, Random]:
        # Beliefs hold an engine, which cannot be pickled. The next situation rebuilds them.
        return {"_random": self._random}

    def __setstate__(self, state: dict[str, Random]) -> None:
        self._random, self._beliefs = state["_random"], {}

    def deal(self, situation: Situation) -> Game | None:
        """A game with no past, in which the seat has the same view and the same moves.

        Gives `None` if none of its guesses at the secrets fits what the seat has seen.
        """
        belief, view = self._updated_belief(situation), situation.view()
        setup = belief.observer.setup
        for _ in range(_TRIES):
            for m in belief.worlds(1):
                game = game_at(setup, setup.machine.state(m), self._random.getrandbits(64))
                with suppress(PlayFault):
                    moves = game.legal_moves(situation.seat)
                    if moves == situation.moves and game.view(situation.seat) == view:
                        return game
        return None

    def _worlds(self, situation: Situation, count: int) -> tuple[Setup, list[Memory]]:
        """Up to so many worlds as bare memories, which is far quicker than making games."""
        belief = self._updated_belief(situation)
        return belief.observer.setup, belief.worlds(count)

    def _updated_belief(self, situation: Situation) -> Belief:
        belief = self._beliefs.get(situation.seat)
        new_events = None if belief is None else belief.observer.new_events(situation)
        if belief is None or new_events is None:
            belief = Belief(Observer(situation), self._random)
            self._beliefs[situation.seat] = belief
            new_events = belief.observer.new_events(situation)
        belief.update(new_events or (), to_move(situation))
        return belief
