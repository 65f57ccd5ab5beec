"""The text of a saved game: writing it, and checking its shape when it comes back.

A save names things and never numbers them, and lists how chance fell. So it does not depend on how
any version of Hoyle lays out a state or draws a card.
"""

import json
import os
import re
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from hoyle.core.decisions import Chance
from hoyle.errors import SaveError, echoed, printable
from hoyle.game.history import Step
from hoyle.game.names import Names, written
from hoyle.game.rulings import Ruling
from hoyle.game.setup import Setup
from hoyle.limits import Limits

FORMAT = "hoyle-save"
VERSION = 2
"""The latest. A game that was set up by its rules and has only had moves is saved as version 1."""
_IN_VERSION_1 = {"seat", "move", "generator", "chance"}
PARTS: dict[str, type[object]] = {
    "rules": list,
    "settings": dict,
    "seats": list,
    "chance": str,
    "generator": dict,
    "steps": list,
}

Part = TypeVar("Part")

_IN_WORDS = {dict: "an object", list: "a list", str: "a string", int: "a whole number"}
_KEY = re.compile(rf'^ *"({"|".join([*PARTS, "checksums"])})":', re.MULTILINE)


def dumps(parts: Mapping[str, Any]) -> str:
    """JSON with a line for each part and for each step, so that a line number says much."""
    checksums = {name: checksum(part) for name, part in parts.items()}
    whole = {"format": FORMAT, "version": _version(parts), **parts, "checksums": checksums}
    lines = {name: json.dumps(part) for name, part in whole.items()}
    lines["steps"] = "[\n  " + ",\n  ".join(map(json.dumps, parts["steps"])) + "\n ]"
    return "{\n" + ",\n".join(f' "{name}": {text}' for name, text in lines.items()) + "\n}\n"


def _version(parts: Mapping[str, Any]) -> int:
    """The earliest version that can hold a game."""
    keys = {key for step in parts["steps"] if isinstance(step, dict) for key in step}
    return 1 if keys <= _IN_VERSION_1 else VERSION


def checksum(part: object) -> str:
    """CRC-32 of a part as UTF-8 JSON with sorted keys and no spaces. It is no signature."""
    text = json.dumps(part, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return f"{zlib.crc32(text.encode(errors='surrogatepass')):08x}"


def loads(text: str | bytes, limits: Limits = Limits()) -> dict[str, Any]:
    """The parts of a save, each of the right type. Their checksums are yet to be compared."""
    if not isinstance(text, str | bytes):
        raise SaveError(f"a save is the text that `dumps` gives, not {type(text).__name__}")
    if len(text) > limits.save_size:
        raise SaveError(f"the save has too many characters: {limits.advice('save_size')}")
    try:
        whole = json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text)
    except json.JSONDecodeError as error:
        within = _KEY.findall(error.doc, 0, error.pos)[-1:]
        place = f"line {error.lineno}, column {error.colno}" + "".join(
            f", in `{p}`" for p in within
        )
        raise SaveError(f"the save is cut short or is not JSON, at {place}") from None
    except (ValueError, RecursionError) as error:
        raise SaveError(f"the save cannot be read as JSON: {printable(str(error))}") from None
    if not isinstance(whole, dict) or whole.get("format") != FORMAT:
        raise SaveError(f'this is no saved game: its `format` is not "{FORMAT}"')
    version = typed(whole.get("version"), int, "version")
    if not 1 <= version <= VERSION:
        raise SaveError(
            f"the save's `version` is {echoed(version)}, and this Hoyle reads 1 to {VERSION}"
        )
    for name, kind in PARTS.items():
        typed(whole.get(name), kind, name)
    typed(whole.get("checksums"), dict, "checksums")
    if version > _version(whole):
        raise SaveError(f"the save has been altered: its `version` is {version}, but not its steps")
    return whole


def typed(value: object, kind: type[Part], place: str) -> Part:
    """The value, if it is of the type that its place in a save calls for."""
    if not isinstance(value, kind) or isinstance(value, bool):
        raise damaged(place, f"it should be {_IN_WORDS[kind]}")
    return value


def verify(whole: Mapping[str, Any], names: Sequence[str]) -> None:
    for name in names:
        try:
            intact = whole["checksums"].get(name) == checksum(whole[name])
        except RecursionError:
            intact = False
        if not intact:
            raise damaged(name, "it has been altered, and does not match its checksum")


def damaged(place: str, cause: object) -> SaveError:
    return SaveError(f"the save is wrong at `{place}`: {cause}")


def entry(setup: Setup, step: Step) -> dict[str, Any]:
    """A step as a save holds it."""
    saved: dict[str, Any] = {"seat": step.move.seat, "move": str(step.move)} if step.move else {}
    if isinstance(step.move, Ruling):
        saved = step.move.saved()
    if step.before and step.generator != step.before.left:
        saved["generator"] = f"{step.generator:016x}"
    if step.outcomes:
        chances = setup.program.chances
        saved["chance"] = [setup.names.value(chances[n].sort, fell) for n, fell in step.outcomes]
    return saved


def rule_texts(save: Mapping[str, Any]) -> tuple[tuple[str, str], ...]:
    """The name and the text of each rule file in a save."""
    texts = []
    for index, file in enumerate(save["rules"]):
        place = f"rules[{index}]"
        name, text = (typed(file, dict, place).get(key) for key in ("name", "text"))
        texts.append((typed(name, str, f"{place}.name"), typed(text, str, f"{place}.text")))
    return tuple(texts)


def settings(save: Mapping[str, Any]) -> tuple[tuple[str, str], ...]:
    """The name and the value of each setting that a save changes."""
    if not all(isinstance(value, int | str) for value in save["settings"].values()):
        raise damaged("settings", "each should be a number, a flag or a name")
    return tuple((name, written(value)) for name, value in save["settings"].items())


class Outcomes:
    """The outcomes that a save lists for one step."""

    def __init__(self, names: Names, step: object, place: str) -> None:
        self._names = names
        self._place = f"{place}.chance"
        self._left = typed(typed(step, dict, place).get("chance", []), list, self._place)[::-1]

    def next(self, chance: Chance, possible: Sequence[int]) -> int:
        if not self._left:
            raise damaged(self._place, f"the outcome of a {chance.action} is missing")
        listed = self._left.pop()
        outcome = self._names.number(chance.sort, listed)
        if outcome is None or outcome not in possible:
            shown = printable(listed)[:60] if isinstance(listed, str) else "that"
            raise damaged(self._place, f"the {chance.action} cannot give {shown}")
        return outcome

    def finish(self) -> None:
        if self._left:
            raise damaged(self._place, "it lists more outcomes than chance gave")


def generator(part: Mapping[str, Any], place: str, key: str) -> int:
    digits = part.get(key)
    if not isinstance(digits, str) or not re.fullmatch("[0-9a-f]{16}", digits):
        raise damaged(f"{place}.{key}", "it should be 16 hexadecimal digits")
    return int(digits, 16)


def write(path: str | os.PathLike[str], text: str) -> None:
    """Replaces a file in one step, and only once all the text is safely on the disk."""
    import tempfile

    if not isinstance(path, str | os.PathLike) or "\0" in os.fsdecode(path):
        raise SaveError(f"cannot write {echoed(path)}: that is no path")
    target = os.path.realpath(path)
    if os.path.exists(target) and not os.path.isfile(target):
        raise SaveError(f"cannot write {printable(os.fspath(path))}: it is not a plain file")
    draft = None
    try:
        handle, draft = tempfile.mkstemp(".tmp", ".hoyle-", os.path.dirname(target))
        with open(handle, "w", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(handle)
        os.replace(draft, target)
    except OSError as error:
        raise SaveError(f"cannot write {printable(os.fspath(path))}: {error.strerror}") from None
    finally:
        if draft is not None:
            with suppress(FileNotFoundError):
                os.unlink(draft)
