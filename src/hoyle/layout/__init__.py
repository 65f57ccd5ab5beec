"""Gives every place of a board a position and a figure, so that anything can draw any board.

`x` and `y` columns are followed where a rule file has them. Grids are drawn as grids, a ring with
lines and yards for its seats as a cross-and-circle board, and the rest by its links. Inside this
package a point is a complex number, which makes turning it a multiplication.
"""

from hoyle.layout.picture import picture, sides
from hoyle.layout.placement import positions
from hoyle.layout.signs import abbreviated

__all__ = ["abbreviated", "picture", "positions", "sides"]
