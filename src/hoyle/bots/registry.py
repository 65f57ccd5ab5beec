"""Bots by name."""

import inspect
import re
from importlib import import_module

from hoyle.bots.base import Bot, Random
from hoyle.bots.search import Budget, Greedy, Search
from hoyle.errors import UsageError
from hoyle.game.names import listed

_BUDGETS = {"easy": Budget(40, 0.5), "medium": Budget(4_000, 1.0), "hard": Budget(100_000, 2.0)}

LEVELS = tuple(_BUDGETS)
"""The levels of `search`, from the weakest."""
NAMES = ("random", "greedy", "search", *(f"search:{level}" for level in LEVELS))
"""The bundled bots, for a menu. `search` also takes a budget: `search:2000` or `search:0.2s`."""
DEFAULT = "search"
"""The opponent, and the giver of hints, where the user names none."""

_IMPORT_PATH = re.compile(r"\w+(\.\w+)*:\w+")


def make(name: str, seed: int | None = None, *, trusted: bool = True) -> Bot:
    """A new bot, from a bundled name or an import path such as `my_bots:Cautious`.

    For a name that comes from a stranger, pass `trusted=False`. Only `NAMES` are then accepted, so
    that nobody can import code or ask for an hour's thought.

    Examples:
        >>> import hoyle
        >>> game = hoyle.load("examples/high_card.rules").new_game(seed=1)
        >>> str(hoyle.bots.ask(make("search:200", seed=1), game))
        'play Ace'
    """
    if not isinstance(name, str):
        raise UsageError(f"a bot is given by its name, not by {type(name).__name__}")
    if not trusted and name not in NAMES:
        raise UsageError(f"there is no bot {name!r:.60}; choose {listed(NAMES, 'or')}")
    match name.partition(":"):
        case "random", "", _:
            return Random(seed)
        case "greedy", "", _:
            return Greedy(seed)
        case "search", colon, level:
            return Search(_budget(level if colon else "medium"), seed)
        case "random" | "greedy" as plain, _, _:
            raise UsageError(f"the bot {plain} has no levels; only search has")
    if _IMPORT_PATH.fullmatch(name):
        return _imported(name, seed)
    raise UsageError(
        f"there is no bot {name!r:.60}; choose {listed(NAMES, 'or')}, "
        "or give an import path such as my_bots:Cautious"
    )


def _budget(text: str) -> Budget:
    if text in _BUDGETS:
        return _BUDGETS[text]
    if re.fullmatch("[0-9]{1,9}", text) and int(text):
        return Budget(playouts=int(text))
    if re.fullmatch(r"[0-9]{0,6}\.?[0-9]{1,6}s", text) and float(text[:-1]):
        return Budget(seconds=float(text[:-1]))
    raise UsageError(
        f"search has no level {text!r:.60}; choose {listed(LEVELS, 'or')}, "
        "or give playouts, as in search:2000, or seconds, as in search:0.2s"
    )


def _imported(path: str, seed: int | None) -> Bot:
    module, _, attribute = path.partition(":")
    try:
        maker = getattr(import_module(module), attribute)
        takes_seed = "seed" in inspect.signature(maker).parameters
        bot = maker(seed=seed) if takes_seed else maker()
    except Exception as error:
        raise UsageError(f"cannot make the bot {path}: {type(error).__name__}: {error}") from error
    if not isinstance(bot, Bot):
        raise UsageError(f"{path} is no bot: it has no `choose` method")
    return bot
