"""Property-based tests that every game must pass, to run on your own with hypothesis.

`properties` are plain functions of a position. `strategies` draw positions and moves, and
`state_machine` plays, undoes and saves in any order while it checks every property.

Examples:
    >>> import hoyle
    >>> check_position(hoyle.load("examples/high_card.rules").new_game())
"""

from hoyle.testing.properties import (
    PROPERTIES,
    BrokenProperty,
    a_copy_is_independent,
    a_legal_move_exists,
    a_refused_move_changes_nothing,
    cards_are_conserved,
    check_position,
    invariants_hold,
    listed_moves_can_be_played,
    odds_sum_to_one,
    pieces_are_conserved,
    secrets_are_kept,
    undo_restores,
)
from hoyle.testing.strategies import games, move_texts, moves, new_games, state_machine

__all__ = [
    "PROPERTIES",
    "BrokenProperty",
    "a_copy_is_independent",
    "a_legal_move_exists",
    "a_refused_move_changes_nothing",
    "cards_are_conserved",
    "check_position",
    "games",
    "invariants_hold",
    "listed_moves_can_be_played",
    "move_texts",
    "moves",
    "new_games",
    "odds_sum_to_one",
    "pieces_are_conserved",
    "secrets_are_kept",
    "state_machine",
    "undo_restores",
]
