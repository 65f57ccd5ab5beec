"""Reads off events where the last move was made, and what a move on offer would capture.

The web table does the same in `board-changes.js`.
"""

from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import Any

from hoyle.types import Picture

Event = Mapping[str, Any]


class LastMove:
    """The places and links that were changed by the latest turn that changed any."""

    def __init__(self, picture: Picture) -> None:
        self.spots: set[str] = set()
        self._variables = picture["variables"]
        self._mover: str | None = None
        self._has_begun = self._is_old = False

    def hear(self, events: Iterable[Event]) -> None:
        for event in events:
            if event["kind"] == "turn":
                self._mover = None
            elif event["kind"] == "move" and event["seat"] != self._mover:
                self._mover, self._has_begun, self._is_old = event["seat"], True, True
            elif self._has_begun and (changed := self._changed(event)):
                self.spots = changed if self._is_old else self.spots | changed
                self._is_old = False

    def _changed(self, event: Event) -> set[str]:
        if event["kind"] == "piece":
            return {event["from"], event["to"]} - {None}
        drawn = self._variables.get(event.get("var", "")) if event["kind"] == "set" else None
        return {drawn["at"]} if drawn and drawn["role"] != "note" else set()


def captures(picture: Picture, view: Mapping[str, Any], events: Iterable[Event]) -> list[str]:
    """The places where the viewer's move takes something, from the events of its preview.

    Something is taken if it is another seat's and leaves the board, changes hands or grows fewer,
    or if it is sent off by a piece that lands on it.
    """
    signs, spots, mine = picture["signs"], picture["spots"], (view["seat"], None)
    events = [*takewhile(lambda event: event["kind"] != "turn", events)]
    steps = [event for event in events if event["kind"] == "piece" and event["from"]]
    found = [
        step["from"]
        for step in steps
        if step["piece"] in view["pieces"]
        and (step["to"] is None or spots[step["to"]]["figure"] in ("yard", "bar"))
        and (
            signs[step["piece"]]["seat"] not in mine
            or any(e["kind"] == "piece" and e["to"] == step["from"] for e in events)
        )
    ]
    moved = {(step["piece"], step["from"]) for step in steps}
    values = {e["var"]: e["value"] for e in events if e["kind"] == "set" and "value" in e}
    for name, value in values.items():
        drawn, before = picture["variables"].get(name), view["vars"].get(name)
        if (
            not drawn
            or drawn["at"] not in spots
            or not before
            or drawn["role"] == "note"
            or (before, drawn["at"]) in moved
        ):
            continue
        if drawn["role"] == "count":
            seat = drawn["seat"] or spots[drawn["at"]].get("seat")
            is_lost = value < before
        else:
            seat = signs[before]["seat"]
            is_lost = not value or signs[value]["seat"] != seat
        if is_lost and seat not in mine:
            found.append(drawn["at"])
    return [*dict.fromkeys(found)]
