"""How large and how slow a ruleset may be."""

from collections.abc import Callable, Mapping
from functools import partial

from attrs import asdict, frozen

SMALLEST = -(2**31) + 1
LARGEST = 2**31 - 1
MOST_SEATS = 30
"""A set of seats is the bits of one integer."""
NO_LIMIT = 2**63 - 1
"""The value of a limit that is off."""


@frozen(kw_only=True, getstate_setstate=False)
class Limits:
    """The most that a ruleset may ask for. Pass your own to `hoyle.load` to change them.

    The defaults are for rules that you trust. For a stranger's, use `Limits.strict()`.

    Examples:
        >>> Limits.strict(moves=500).work < Limits().work
        True
    """

    file_size: int = 500_000
    """Characters in one rule file."""
    words: int = 50_000
    """Words, numbers and signs in all the rule files that are given at once."""
    nesting: int = 50
    """Depth of blocks and brackets, and of rules that use other rules."""
    variants: int = 32
    """Variants in force at once, with those that they build on."""
    things: int = 20_000
    """Cards, places, pieces, routes and other named things."""
    state: int = 100_000
    """Integers in the state of a game."""
    code: int = 500_000
    """Expressions and steps, once each rule is written out wherever it is used."""
    tables: int = 1_000_000
    """Integers in the tables of routes, paths and columns."""
    moves: int = 10_000
    """Moves that one decision may offer."""
    work: int = 20_000_000
    """Work to list a seat's moves, or to play one. A unit is a round of a light loop."""
    search_time: int = NO_LIMIT
    """Milliseconds of processor time that the interpreter may take to find a seat's moves."""
    look_ahead: int = 60
    """Decisions that the engine looks ahead to see whether a move can be finished."""
    game_length: int = 1_000_000
    """Decisions in one playout."""
    number: int = LARGEST
    """The size of any number in play, positive or negative."""
    save_size: int = NO_LIMIT
    """Characters in a saved game."""
    replay: int = NO_LIMIT
    """Work to play all the moves of a saved game again."""
    request_size: int = 4_000_000
    """Bytes on one line sent to `hoyle engine`."""
    batch: int = 1_000
    """Requests on one such line."""
    open_games: int = 10_000
    """Games and rules that `hoyle engine` keeps open at once."""

    @classmethod
    def strict(cls, **changes: int) -> "Limits":
        """The limits for a stranger's rules and saves, which the web table uses."""
        strict = {"code": 80_000, "work": 700_000, "save_size": 8_000_000, "replay": 1_000_000}
        return cls(**strict | changes)

    def advice(self, name: str) -> str:
        """What a refusal says of a limit: its name, its value, and how to raise it."""
        value = getattr(self, name)
        stated = f"the limit `{name}` is {value:,}"
        if name == "number" and value == LARGEST:
            return f"{stated}, and cannot be raised"
        return f"{stated}; raise it with `--limit {name}=N` or `hoyle.Limits({name}=N)`"

    def __reduce__(self) -> tuple[Callable[[], "Limits"], tuple[()]]:
        return partial(Limits, **asdict(self)), ()

    def __setstate__(self, state: Mapping[str, int]) -> None:
        """Reads the first release's pickle, where a default of that release means the default."""
        chosen = {name: n for name, n in state.items() if n != _FIRST_DEFAULTS.get(name)}
        for name, value in asdict(Limits(**chosen)).items():
            object.__setattr__(self, name, value)


_FIRST_DEFAULTS = {
    "code": 80_000,
    "work": 200_000,
    "search_time": 1_000,
    "save_size": 8_000_000,
    "replay": 1_000_000,
}
