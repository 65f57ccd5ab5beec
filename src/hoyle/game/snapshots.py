"""A position as short text, which opens in a time that does not depend on the game's length.

After `hoyle-position-1:` come these bytes, in URL-safe Base64 with no padding. A *number* has 7
bits in each byte, the lowest first, and the top bit set in all but its last (LEB128).

| Part                | Form                                                                  |
|---------------------|-----------------------------------------------------------------------|
| the rules           | 8 bytes: `rules_digest`                                               |
| the layout          | 4 bytes: `layout_digest`                                              |
| the generator       | 8 bytes, the lowest first                                             |
| manual chance       | a number: 1 or 0                                                      |
| the moves made      | a number                                                              |
| the seats           | their count, and then the index of each in `Rules.seats`, as numbers  |
| each changed slot   | 3 times the slots skipped, plus the value if that is 0 or 1; or else  |
|                     | plus 2, and then the value as a number in zigzag form                 |
| a checksum          | 4 bytes, the lowest first: the CRC-32 of all that went before         |

A slot has changed if it differs from `Program.initial`. So a stored snapshot opens only while its
rules are lowered to the same layout, which `tests/samples/test_frozen_positions.py` guards.
"""

import json
import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, count
from operator import ne

from attrs import frozen

from hoyle.analysis.walk import nodes
from hoyle.core.engine import State
from hoyle.core.expressions import Const
from hoyle.core.program import ASKED, CHANCE, Program, Result
from hoyle.core.statements import Ask, Call, Store
from hoyle.core.things import Cell
from hoyle.core.visibility import Variable, Zone
from hoyle.errors import SaveError

VERSION = 1
_NAME = "hoyle-position"
_FORM = re.compile(rf"\ufeff?\s*{_NAME}-([0-9]{{1,9}}):(\S*)\s*")


@frozen
class Snapshot:
    """What the text holds."""

    rules: bytes
    layout: bytes
    generator: int
    manual: bool
    moves_made: int
    seats: Sequence[int]
    changes: Sequence[int]
    """The numbers that give the changed slots."""


def rules_digest(texts: Iterable[str], settings: Mapping[str, Cell]) -> bytes:
    """Tells rules apart by their texts, in order, and the value of every setting."""
    lines = [text.splitlines() for text in texts]
    return _digest([lines, sorted(settings.items())], 8)


def layout_digest(program: Program) -> bytes:
    """Tells apart the ways in which versions of Hoyle, or limits, lay out a state of some rules."""
    parts: list[Zone | Variable] = [*program.zones, *program.variables]
    flow: list[object] = []
    for node in nodes(*program.blocks):
        match node:
            case Store(Const(slot), _, span) if slot >= program.frames:
                flow.append([slot, span and span.line])
            case Call(_, link, then):
                flow.append([link, then])
            case Ask(_, decision):
                options = program.decisions[decision].options
                flow.append([decision, [[o.action, *(p.slot for p in o.picks)] for o in options]])
    chances = [(chance.site.span.line, chance.slot) for chance in program.chances]
    things, addresses = [each.name for each in program.things], [(p.name, p.address) for p in parts]
    return _digest([program.initial, things, addresses, flow, chances], 4)


def changes(program: Program, state: State) -> list[int]:
    numbers, after = [], 0
    for slot in compress(count(), map(ne, state, program.initial)):
        skipped, value, after = slot - after, state[slot], slot + 1
        if value in (0, 1):
            numbers.append(3 * skipped + value)
        else:
            numbers += 3 * skipped + 2, 2 * value if value > 0 else -2 * value - 1
    return numbers


def changed(program: Program, numbers: Sequence[int]) -> State:
    """The state that some `changes` give."""
    state, slot, left = list(program.initial), -1, iter(numbers)
    try:
        for number in left:
            skipped, value = divmod(number, 3)
            if value == 2:
                half, odd = divmod(next(left), 2)
                value = -half - 1 if odd else half
            state[slot := slot + 1 + skipped] = value
    except (IndexError, StopIteration):
        raise damaged() from None
    if max(numbers, default=0) >= 2**32 or not _is_plausible(program, state):
        raise damaged()
    return tuple(state)


def dumps(snapshot: Snapshot) -> str:
    data = bytearray(snapshot.rules + snapshot.layout + snapshot.generator.to_bytes(8, "little"))
    seats = snapshot.seats
    for number in (snapshot.manual, snapshot.moves_made, len(seats), *seats, *snapshot.changes):
        while number > 127:
            data.append(number & 127 | 128)
            number >>= 7
        data.append(number)
    data += zlib.crc32(data).to_bytes(4, "little")
    return f"{_NAME}-{VERSION}:{_base64(data)}"


def loads(text: str | bytes) -> Snapshot:
    if not isinstance(text, str | bytes):
        raise SaveError(f"a snapshot is the text that `snapshot` gives, not {type(text).__name__}")
    found = _FORM.fullmatch(text if isinstance(text, str) else text.decode(errors="replace"))
    if not found:
        raise SaveError(f"this is no snapshot, which is one word that begins with `{_NAME}-`")
    if found[1] != str(VERSION):
        raise SaveError(f"the snapshot's version is {found[1]}, and this Hoyle reads {VERSION}")
    try:
        data = urlsafe_b64decode(found[2] + "==")
        body = data[:-4]
        # Base64 has spare bits, and its decoder skips strange letters.
        if _base64(data) != found[2] or zlib.crc32(body).to_bytes(4, "little") != data[-4:]:
            raise damaged()
        manual, moves_made, seated, *rest = _numbers(body[20:])
    except ValueError:
        raise damaged() from None
    generator = int.from_bytes(body[12:20], "little")
    return Snapshot(
        body[:8], body[8:12], generator, bool(manual), moves_made, rest[:seated], rest[seated:]
    )


def damaged() -> SaveError:
    return SaveError("the snapshot has been cut short or altered")


def _numbers(data: bytes) -> Iterator[int]:
    number = shift = 0
    for byte in data:
        number |= (byte & 127) << shift
        if byte < 128:
            yield number
            number = shift = 0
        elif (shift := shift + 7) > 28:
            raise damaged()


def _is_plausible(program: Program, state: State) -> bool:
    """Whether what a view shows of a state is in range. The flow's slots are taken on trust."""
    asked, cards = state[ASKED : ASKED + len(program.seats)], program.cards
    held = (state[zone.address : zone.address + 1 + cards] for zone in program.zones)
    return (
        0 <= state[CHANCE] <= len(program.chances)
        and 0 <= min(asked) <= max(asked) <= len(program.decisions)
        and all(2 * slots[0] == sum(slots) and min(slots) >= 0 for slots in held)
        and 0 <= state[program.result] <= max(Result)
        and all(not state[v.address] or state[v.address] in v.values for v in program.variables)
        and all(_is_plausible_list(program, state, zone) for zone in program.zones)
    )


def _is_plausible_list(program: Program, state: State, zone: Zone) -> bool:
    if (order := zone.order) is None:
        return True
    size = state[zone.address]
    columns = [
        (order.cards, range(program.cards + 1)),
        *((v.address, v.values) for v in order.variables),
    ]
    return size <= order.capacity and all(
        value in values for at, values in columns for value in {*state[at : at + size]} - {0}
    )


def _base64(data: bytes | bytearray) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


def _digest(data: object, size: int) -> bytes:
    from hashlib import sha256

    return sha256(json.dumps(data).encode()).digest()[:size]
