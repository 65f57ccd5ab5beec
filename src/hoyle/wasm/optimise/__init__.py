"""Rewrites the core into a core that means the same and runs faster.

Random play is slow where it branches, since no processor can guess a random move. So these passes
unroll small loops, turn cheap branches into arithmetic, and test each condition as early as it can
be tested. They never add, drop or reorder a fault or a unit of work.
"""

from hoyle.analysis.purity import Purity
from hoyle.wasm.optimise.program import optimise

__all__ = ["Purity", "optimise"]
