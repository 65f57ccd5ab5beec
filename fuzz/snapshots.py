"""Fuzzes snapshots: cut or scribbled on, which must be refused, or forged with a true checksum."""

from contextlib import suppress

from attrs import evolve
from harness import damaged_bytes, main
from hypothesis import strategies as st
from moves import position

import hoyle
from hoyle.game import snapshots


@st.composite
def damaged_snapshots(draw):
    name, length = draw(st.sampled_from(hoyle.bundled())), draw(st.sampled_from([0, 3, 14]))
    text = position(name, length).snapshot()
    if draw(st.booleans()):
        return name, length, draw(damaged_bytes(text.encode()))
    snapshot = snapshots.loads(text)
    part = draw(st.sampled_from(["changes"] * 9 + ["seats"]))
    numbers = list(getattr(snapshot, part))
    spot = draw(st.integers(0, len(numbers)))
    numbers[spot : spot + 1] = draw(
        st.lists(st.integers(0, 40) | st.integers(0, 2**33), max_size=2)
    )
    return name, length, snapshots.dumps(evolve(snapshot, **{part: numbers}))


def check(case):
    name, length, data = case
    original = position(name, length)
    with suppress(hoyle.HoyleError):
        game = original.rules.resume(data)
        assert isinstance(data, str) or game.snapshot() == original.snapshot()
        game.view(None)


if __name__ == "__main__":
    main(damaged_snapshots(), check)
