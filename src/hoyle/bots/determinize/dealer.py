"""The public face of determinization, for bots that think by playing on."""

from random import Random

from hoyle.bots.base import Situation
from hoyle.bots.determinize.belief import Belief
from hoyle.bots.determinize.observer import Observer, setup_for
from hoyle.core.decisions import Candidate
from hoyle.core.engine import State
from hoyle.game import Game, game_at
from hoyle.game.seeds import generator_for


class Dealer:
    """Deals games that a seat cannot tell from the real one.

    Keep one for the length of a game: it reads each event only once.

    Examples:
        >>> import hoyle
        >>> game = hoyle.load("examples/high_card.rules").new_game(seed=1)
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
        for state in self._belief(situation).worlds(1, hurried=False):
            return game_at(setup_for(situation), state, self._random.getrandbits(64))
        return None

    def states(self, situation: Situation, count: int) -> list[State]:
        """Up to `count` worlds as an engine's states, for the bundled search.

        Unlike `deal`, it stops replaying a move once it has been tried in many worlds.
        """
        return self._belief(situation).worlds(count, hurried=True)

    def sample(
        self, situation: Situation, seed: int
    ) -> tuple[State, list[Candidate] | None] | None:
        """What `deal` gives, as a state and its `Belief.past`, for the OpenSpiel adapter."""
        self._random.seed(seed)
        belief = self._belief(situation)
        return next(((state, belief.past()) for state in belief.worlds(1, hurried=False)), None)

    def _belief(self, situation: Situation) -> Belief:
        belief = self._beliefs.get(situation.seat)
        if belief is None or not belief.update(situation):
            belief = self._beliefs[situation.seat] = Belief(Observer(situation), self._random)
            belief.update(situation)
        return belief
