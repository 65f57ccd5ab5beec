"""The names that every game has, with a sentence for each."""

from hoyle.check.expressions.functions import FUNCTIONS
from hoyle.lsp.symbols import Symbol

_VALUES = (
    ("me", "seat", "The seat whose turn or choice it is."),
    ("seat", "seat", "The seats in play, in order."),
    ("players", "", "How many seats are in play."),
    ("card", "card", "All cards."),
    ("place", "place", "All places."),
    ("piece", "piece", "All pieces."),
    ("turn", "", "How many turns have been finished."),
    ("playing", "seat", "The seats that have not dropped out."),
    ("over", "", "Whether the game has ended."),
    ("winners", "seat", "The seats that won."),
    ("to_move", "seat", "The seats that owe a decision."),
    ("true", "", "The flag that holds."),
    ("false", "", "The flag that does not hold."),
    ("none", "", "No thing."),
)
_COLUMNS = (
    ("count", "card", "How many copies of the card there are."),
    ("at", "piece", "The place where a piece stands, or none."),
    ("owner", "piece place", "The seat that it belongs to, if it is declared per seat."),
    ("number", "piece place seat", "Its number. Seats count from 1."),
    ("column", "place", "Its column in a grid, from 1."),
    ("row", "place", "Its row in a grid, from 1."),
    ("start", "route", "Where a route or a line starts."),
    ("end", "route", "Where a route or a line ends."),
)

NAMES = (
    *(Symbol("built-in", name, text=text, sort=sort) for name, sort, text in _VALUES),
    *(Symbol("function", name, text=function.usage) for name, function in FUNCTIONS.items()),
)
COLUMNS = tuple(
    Symbol("column", name, text=text, sort=sort)
    for name, sorts, text in _COLUMNS
    for sort in sorts.split()
)
