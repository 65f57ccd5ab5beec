import pytest

import hoyle
from hoyle.bundle import RULESETS


@pytest.mark.sampled(2)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_both_engines_play_a_game_alike(name, lockstep, same_playouts):
    rules = hoyle.load(name)
    program = rules.program(rules.players[-1])
    assert lockstep(program).play(seed=1, steps=250) is None
    assert same_playouts(program, games=2).games == 2


@pytest.mark.sampled(4)
@pytest.mark.parametrize(
    "path", sorted(RULESETS.glob("*/*.rules")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_both_engines_play_a_variant_alike(path, lockstep):
    assert lockstep(hoyle.load(path).program()).play(seed=1, steps=200) is None
