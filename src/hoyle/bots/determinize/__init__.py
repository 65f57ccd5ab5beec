"""Determinization: samples whole states, called worlds, that agree with all that a seat has seen.

Hiding the secrets of the true state would mean finding them all, in every slot that the flow
keeps. So no world is made from the true state. The game is replayed with guesses for the cards,
rolls and choices that the seat did not see, and a replay is accepted only if each move is legal and
it shows the seat the very same. A world is therefore playable, and it cannot hold a secret.

| Module          | Job                                                                     |
|-----------------|-------------------------------------------------------------------------|
| `observer`      | Reads what the seat saw of each step                                    |
| `opening`       | Finds what the seat cannot know where a game with no past begins        |
| `card_paths`    | Keeps a route through the zones for each card, and swaps parts of them  |
| `positions`     | Gives each position in an ordered zone a place of its own on the routes |
| `card_tracking` | Turns what was seen into such routes                                    |
| `replay`        | Plays one step with some guesses, and says where it differs             |
| `inference`     | Finds which cards a step rules out, such as a suit that was not followed |
| `belief`        | Changes the guesses until the replay fits, and then for each new world  |
"""

from hoyle.bots.determinize.dealer import Dealer

__all__ = ["Dealer"]
