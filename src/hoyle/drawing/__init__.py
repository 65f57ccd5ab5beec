"""Draws any board in letters, from `Rules.components` and a view alone.

A grid is drawn as a grid, a ring as a loop round its seats' own places, and linked places as a
chart. The result is styled text that knows nothing of terminals, so a rule book can use it too.
"""

from hoyle.drawing.board import draw
from hoyle.drawing.changes import LastMove, captures
from hoyle.drawing.legend import Legend
from hoyle.drawing.lines import Line, plain

__all__ = ["LastMove", "Legend", "Line", "captures", "draw", "plain"]
