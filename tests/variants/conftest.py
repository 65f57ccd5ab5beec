import pytest

from hoyle.errors import RulesError
from hoyle.limits import Limits
from hoyle.source import Source
from hoyle.variants import assemble

GAME = """\
game "Base"
seats red, blue
setting size = 3 in 1..9  "How big."
kind rank: A, K, Q
kind suit: S, H
cards pack: 1 of each rank, suit
cards ship:
    name   points  fast
    Sloop  1       true
    Brig   3       false
zone deck
board:
    places town: Ayr, w1, w2, Bude, Cork
    lane Ayr - w1 - w2 - Bude -> Cork
    lane ferry: Cork - Ayr
var round = 1
define wild(card) = card.rank is A
define worth(card) = 1
define goal = 10
action sail(card: deck):
    "Set sail."
    require afloat: true  else "Sunk."
    let wind = 1
    step pay:
        if true:
            step toll: round = 2
    roll die: 1..6
action rest:
    round = 3
procedure tidy(player):
    round = 4
when dawn: turn starts:
    round = 5
flow:
    take turns:
        step act: choose sail otherwise rest
win rich: round > 5
always sane: round > 0
example opening:
    then round = 1
"""


class Bench:
    """Applies variants to a small game. Each keyword is a variant's name, and its changes."""

    def assemble(self, game=GAME, **variants):
        files = []
        for name, text in variants.items():
            order = text.startswith(("with ", "after "))
            heading = f'variant "{name}" of base' + (" " if order else "\n")
            files.append(Source(f"{name}.rules", heading + text))
        return assemble(Source("base.rules", game), files, limits=Limits.strict())

    def rules(self, **variants):
        return self.assemble(**variants).ruleset.rules

    def edited(self, *edits):
        """The rules of the game's text as someone would edit it by hand."""
        text = GAME
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert text.count(old) == 1
            text = text.replace(old, new)
        return self.assemble(text).ruleset.rules

    def problems(self, **variants):
        with pytest.raises(RulesError) as caught:
            self.assemble(**variants)
        return caught.value.problems


@pytest.fixture
def bench():
    return Bench()
