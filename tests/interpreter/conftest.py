import pytest

from hoyle.core.program import ASKED, Program
from hoyle.core.things import Board, Thing
from hoyle.interpreter.machine import Machine
from hoyle.limits import Limits


@pytest.fixture(scope="session")
def machine_for():
    """A machine for some core written by hand, with two seats and three cards."""

    def build(blocks=(), decisions=(), chances=(), slots=20, limits=None):
        names = ("none", "c1", "c2", "c3", "a", "b")
        return Machine(
            Program(
                title="Test",
                things=tuple(Thing(name, {}) for name in names),
                seats=(4, 5),
                cards=3,
                card_tables={},
                teams=(1, 2),
                board=Board("", (), ()),
                zones=(),
                variables=(),
                initial=(0,) * (ASKED + 2 + slots),
                frames=0,
                temps=40,
                blocks=tuple(blocks),
                decisions=tuple(decisions),
                chances=tuple(chances),
                events=(),
                scores=(),
                estimates=None,
                invariants=(),
                limits=limits or Limits(),
            )
        )

    return build
