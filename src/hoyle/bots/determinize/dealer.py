"""The public face of determinization, for bots that think by playing on."""

from contextlib import suppress
from random import Random

from hoyle.bots.base import Situation
from hoyle.bots.determinize.belief import Belief
from hoyle.bots.determinize.observer import Observer, setup_for
from hoyle.core.engine import State
from hoyle.errors import PlayFault
from hoyle.game import Game, game_at
from hoyle.game.seeds import generator_for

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
        for _ in range(_TRIES):
            for state in belief.worlds(1):
                game = game_at(setup_for(situation), state, self._random.getrandbits(64))
                with suppress(PlayFault):
                    moves = game.legal_moves(situation.seat)
                    if moves == situation.moves and game.view(situation.seat) == view:
                        return game
        return None

    def states(self, situation: Situation, count: int) -> list[State]:
        """Up to `count` worlds as an engine's states, for the bundled search.

        They fit the seat's history. Unlike `deal`, it does not check the seat's view and moves.
        """
        return self._updated_belief(situation).worlds(count)

    def _updated_belief(self, situation: Situation) -> Belief:
        belief = self._beliefs.get(situation.seat)
        if belief is None or not belief.update(situation):
            belief = self._beliefs[situation.seat] = Belief(Observer(situation), self._random)
            belief.update(situation)
        return belief
