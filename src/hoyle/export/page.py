"""The files that make an export a site: the web table's page, and a referee in the browser for it.

The table's scripts are taken as they are, but for the two that call the server, `api.js` and
`texts.js`. The export's `api.js` still takes what it does not replace from the table's, which is
written as `server.js`.
"""

import html
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from hoyle import Rules
from hoyle.core.visibility import Sort
from hoyle.export.wording import words_json
from hoyle.rulebook.api import rulebook
from hoyle.wording import noun
from hoyle.wording.page import page_texts
from hoyle.wording.texts import FALSE, TRUE

Json = dict[str, Any]
Seats = tuple[str, ...]

_RENAMED = {"api.js": "static/server.js", "play.html": "play.html"}
_SERVER_ONLY = ("lobby.html", "lobby.js", "lobby-rules.js", "lobby-tables.js")


def page_files(rules: Rules, seatings: Sequence[Seats]) -> dict[str, bytes | Json]:
    """The content of each file by its path, or for JSON the data."""
    contents: dict[str, bytes | Json] = {}
    for file in sorted(files("hoyle").joinpath("table", "static").iterdir(), key=str):
        if file.name not in _SERVER_ONLY:
            contents[_RENAMED.get(file.name, f"static/{file.name}")] = file.read_bytes()
    for file in sorted(files("hoyle.export").joinpath("static").iterdir(), key=str):
        contents[f"static/{file.name}"] = file.read_bytes()
    texts: Json = page_texts(rules.language) | {"languages": [], "chosen": None}
    start = contents.pop("static/index.html")
    assert isinstance(start, bytes)
    filled = {"code": texts["language"], "title": rules.title, **texts["texts"]}
    escaped = {key: html.escape(text) for key, text in filled.items()}
    contents["index.html"] = start.decode().format_map(escaped).encode()
    contents["static/texts.json"] = texts
    for number, seats in enumerate(seatings, 1):
        contents[f"rulebook-{number}.html"] = rulebook(rules, "html", seats).encode()
    about = rules.about()
    contents["page.json"] = {
        **{key: about[key] for key in ("title", "text", "variants")},
        "settings": [
            {"title": _setting(rules, each.name, each.value), "text": described["text"]}
            for each, described in zip(rules.outline.settings, about["settings"], strict=True)
            if each.value != each.default
        ],
        "words": {"names": {seat: rules.language(noun(seat).text) for seat in rules.seats}},
        "seatings": [_seating(rules, seats) for seats in seatings],
    }
    return contents


def _setting(rules: Rules, name: str, value: object) -> str:
    if isinstance(value, bool):
        value = rules.language(TRUE if value else FALSE)
    elif isinstance(value, str):
        value = rules.language(noun(value).text)
    return f"{rules.language(noun(name).text)}: {value}"


def _seating(rules: Rules, seats: Seats) -> Json:
    return {
        "seats": seats,
        "teams": rules.components(seats)["teams"],
        "personal": _personal_names(rules, seats),
    }


def _personal_names(rules: Rules, seats: Seats) -> Json:
    """The entries of a seating's `names` that mention a seat, with `{0}` for the first's person."""
    marks = {seat: f"{{{index}}}" for index, seat in enumerate(seats)}
    setup = rules.worded(names=marks).setup(seats)
    names = setup.names
    numbers = {
        Sort.THING: [n for n, thing in enumerate(setup.program.things) if not thing.route],
        Sort.ZONE: [*names.zones],
        Sort.VARIABLE: [*names.variables],
    }
    return {
        sort.value: {
            number: words_json(names.language, names.phrase(sort, number))
            for number in all_
            if any(mark in names.words(sort, number) for mark in marks.values())
        }
        for sort, all_ in numbers.items()
    }
