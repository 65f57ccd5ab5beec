"""Reads what a person types as a move, with as little typing as will do."""

from collections.abc import Sequence

from hoyle import Game, Move
from hoyle.core.things import Cell
from hoyle.drawing import Legend
from hoyle.game.move_parsing import folded, split
from hoyle.game.names import written


def meant(
    text: str, game: Game, seat: str, shown: Sequence[Move], legend: Legend
) -> Sequence[Move]:
    """The legal moves that the text could mean, looking first among those that are `shown`.

    A piece may go by its token on the board, and the action may be left out. If no move fits,
    raises the `IllegalMove` that says why.
    """
    legal = game.legal_moves(seat)
    known = {word for move in legal for word in folded(split(str(move)))}
    pieces = {token.casefold(): piece for piece, token in legend.tokens.items()}
    words = [w if w.casefold() in known else pieces.get(w.casefold(), w) for w in split(text)]
    if game.why_not(" ".join(words), seat):
        words = _with_cells(words, legend)
    actions = list(game.view(seat)["prompt"]["actions"])
    named = bool(words) and words[0].casefold() in map(str.casefold, actions)
    refusal = game.why_not(" ".join(words), seat)
    if refusal is None:
        return [game.parse_move(" ".join(words), seat)]
    if named and refusal.rule != "ambiguous_move":
        raise refusal
    for moves in (shown, legal):
        if fitting := [move for move in moves if _fits(folded(tuple(words)), move, legend)]:
            return fitting
    if not named:
        # Of the actions that these could be the arguments of, the first says why they will not do.
        for action in dict.fromkeys([*(move.action for move in shown), *actions]):
            other = game.why_not(" ".join([action, *words]), seat)
            if other is not None and other.rule not in ("unknown_move", "ambiguous_move"):
                raise other
    raise refusal


def _with_cells(words: list[str], legend: Legend) -> list[str]:
    """On a board with one grid, two numbers are the column and row of a cell."""
    grids = [shape for shape in legend.board["shapes"] if shape["form"] == "grid"]
    for index in range(len(words) - 1) if len(grids) == 1 else ():
        cell = ".".join([grids[0]["name"], *words[index : index + 2]])
        if cell in legend.places:
            return [*words[:index], cell, *_with_cells(words[index + 2 :], legend)]
    return words


def _fits(words: Sequence[str], move: Move, legend: Legend) -> bool:
    """Whether the words come in the move, in order."""
    texts = [move.action, *(text for value in move.args for text in _spellings(value, legend))]
    parts = (word for text in texts for word in folded(split(text)))
    return bool(words) and all(word in parts for word in words)


def _spellings(value: Cell, legend: Legend) -> list[str]:
    """A value and what will do for it: `5` for `track.5`, and a route's end for the route."""
    if value in legend.routes:
        return [written(value), legend.routes[value]["end"]]
    parts = legend.flattened(value)
    return [written(value), *parts] if len(parts) > 1 else parts
