"""The lab: plays many games, and says what they show and how surely.

A run is cut into batches, each of which comes back as sums of integers. Sums can be added in any
order, so a seed gives one result however the work is shared out, and no game has to be kept.
"""

from hoyle.lab.intervals import Estimate
from hoyle.lab.report import Comparison, Simulation
from hoyle.lab.studies import compare, simulate
from hoyle.pickles import moved

moved("hoyle.lab.results", "hoyle.lab.report")

__all__ = ["Comparison", "Estimate", "Simulation", "compare", "simulate"]
