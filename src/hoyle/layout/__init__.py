"""Gives every place of a board a position, so that anything can draw any board.

`x` and `y` columns are followed where a rule file has them. Grids are drawn as grids, a ring with
lines and yards for its seats as a cross-and-circle board, and the rest by its links. Inside this
package a point is a complex number, which makes turning it a multiplication.
"""

from hoyle.layout.placement import positions

__all__ = ["positions"]
