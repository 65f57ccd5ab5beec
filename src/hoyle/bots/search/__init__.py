"""Information set Monte Carlo tree search (ISMCTS), and the two bots that use it.

The algorithm is from Cowling, Powley and Whitehouse, "Information Set Monte Carlo Tree Search"
(2012). Each playout starts in one of several determinizations, called worlds here, and all update
one tree. An adversarial search is their multiple-observer form, in which each seat has its own
nodes. Where there is neither chance nor a secret, it also proves wins and losses, as MCTS-Solver
does (Winands, Björnsson and Saito, 2008).

A call into the compiled engine costs more than a playout, so the whole loop is written twice: in
`tree.py`, which defines it, and in `tree.wat`. They give the same tree to the bit. An export runs
`tree.wat` too, and its `search.js` and `tree.js` follow `bots.py`, `budget.py` and `compiled.py`.
"""

from hoyle.bots.search.bots import Greedy, Search
from hoyle.bots.search.budget import Budget

__all__ = ["Budget", "Greedy", "Search"]
