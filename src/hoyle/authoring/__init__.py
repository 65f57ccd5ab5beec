"""Tools for those who write rules: examples, random testing, and the rule book.

They answer an author's two questions: do these rules work, and what do they say?
"""

from hoyle.authoring.contents import Entry, contents
from hoyle.authoring.example_runner import ExampleResult, run_example, run_examples
from hoyle.authoring.lint import Proof, proofread
from hoyle.authoring.programs import examples_of
from hoyle.authoring.random_testing import Finding, Trials, never_fired, random_games
from hoyle.authoring.twins import Difference, twin_games
from hoyle.pickles import moved
from hoyle.rulebook import rulebook

moved("hoyle.authoring.examples", "hoyle.authoring.example_runner")
moved("hoyle.authoring.proofreading", "hoyle.authoring.lint")
moved("hoyle.authoring.trials", "hoyle.authoring.random_testing")

__all__ = [
    "Difference",
    "Entry",
    "ExampleResult",
    "Finding",
    "Proof",
    "Trials",
    "contents",
    "examples_of",
    "never_fired",
    "proofread",
    "random_games",
    "rulebook",
    "run_example",
    "run_examples",
    "twin_games",
]
