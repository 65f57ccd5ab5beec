"""Determinization: samples whole states, called worlds, that agree with all that a seat has seen.

Hiding the secrets of the true state would mean finding them all, in every slot that the flow
keeps. So no world is made from the true state. It is replayed from the start of the game, with
guesses for the cards and choices that the seat did not see, and is accepted only if it shows the
seat the very same events. It is therefore playable, and it cannot hold a secret.
"""

from hoyle.bots.determinize.dealer import Dealer

__all__ = ["Dealer"]
