"""Fuzzes saved games: cut, scribbled on, and altered by somebody who mends the checksums."""

import json
from contextlib import suppress

from harness import JSON, damaged_bytes, main
from hypothesis import strategies as st
from moves import position

import hoyle
from hoyle.game.saves import PARTS, checksum


def slots(holder):
    for key in range(len(holder)) if isinstance(holder, list) else holder:
        yield holder, key
        if isinstance(holder[key], list | dict):
            yield from slots(holder[key])


@st.composite
def damaged_saves(draw):
    name = draw(st.sampled_from(hoyle.bundled()))
    game = position(name, draw(st.sampled_from([0, 3, 14]))).copy()
    if draw(st.booleans()):
        game = game.rules.resume(game.snapshot())
    if draw(st.booleans()) and not game.over:
        game.resign(game.seats[-1]) if draw(st.booleans()) else game.end(game.seats[:1], "Time.")
    text = game.dumps()
    if draw(st.integers(0, 4)) == 0:
        return draw(damaged_bytes(text.encode()))
    save = json.loads(text)
    part = draw(st.sampled_from(list(save)))
    places = [(save, part), *(slots(save[part]) if isinstance(save[part], list | dict) else ())]
    holder, key = draw(st.sampled_from(places))
    others = [json.loads(json.dumps(other[spot])) for other, spot in places[1:]]
    holder[key] = draw(JSON | st.sampled_from(others or [None]))
    if draw(st.integers(0, 5)) == 0:
        del holder[key]
    if part != "checksums":
        save["checksums"] = {name: checksum(save.get(name)) for name in PARTS}
    return json.dumps(save).encode()


def check(data):
    with suppress(hoyle.HoyleError):
        game = hoyle.restore(data)
        json.dumps([game.view(hoyle.REFEREE), game.history(None)])
        for seat in game.to_move[:1]:
            game.play(game.legal_moves(seat)[0])
        assert hoyle.restore(game.dumps()).view(hoyle.REFEREE) == game.view(hoyle.REFEREE)


if __name__ == "__main__":
    main(damaged_saves(), check)
