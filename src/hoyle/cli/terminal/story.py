"""Narrates events, in the rule file's own sentences where it has any.

Events also record bookkeeping, which would bury the story. Within one seat's run of moves, what
the rules `say` replaces the moves, rolls and pieces, and cards are named only if it omits them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.text import Text

from hoyle import Event
from hoyle.cli.terminal.picture import in_words, tallied
from hoyle.core.visibility import EventKind
from hoyle.drawing import Legend
from hoyle.game.names import written

_MOST_CARDS_NAMED = 13


def tell(events: Iterable[Event], legend: Legend) -> list[Text]:
    """A line for each run of one seat's moves that has something worth telling."""
    lines = (Text(" ").join(_told(run, legend)) for run in _by_mover(events))
    return [_coloured(line, legend) for line in lines if line]


def _coloured(line: Text, legend: Legend) -> Text:
    for seat in legend.seats:
        line.highlight_regex(rf"(^|(?<=\. )){re.escape(seat)}(?!\w)", legend.style(seat))
    return line


def _by_mover(events: Iterable[Event]) -> Iterator[list[Event]]:
    run: list[Event] = []
    seat = None
    for event in events:
        if event.kind == EventKind.TURN or (
            event.kind == EventKind.MOVE and event.data["seat"] != seat
        ):
            yield run
            run, seat = [], event.data["seat"]
        run.append(event)
    yield run


def _told(run: Sequence[Event], legend: Legend) -> Iterator[Text]:
    said = " ".join(event.text for event in run if event.kind == EventKind.SAY)

    def is_news(name: object) -> bool:
        return not re.search(rf"(?<!\w){re.escape(str(name))}(?!\w)", said)

    def matters(event: Event) -> bool:
        if event.kind in (EventKind.MOVE, EventKind.PIECE):
            return not said
        if event.kind in (EventKind.CARD, EventKind.CARDS):
            return any(map(is_news, _cards([event])))
        if event.kind == EventKind.ROLL:
            return "value" in event.data and is_news(event.data["value"])
        return event.kind not in (EventKind.SET, EventKind.HIDE)

    worth = (event for event in run if event.kind != EventKind.TURN and matters(event))
    for (kind, *ends), group in groupby(worth, _group_key):
        events = list(group)
        if kind == EventKind.CARDS:
            cards = _cards(events)
            what = tallied(cards) if len(cards) <= _MOST_CARDS_NAMED else f"{len(cards)} cards"
            source, target = (in_words(zone, legend) for zone in ends)
            yield Text(f"From {source} to {target}: {what}.", "dim")
        elif kind == EventKind.MOVE:
            yield Text(f"{_moves(events, legend)}.")
        else:
            style = "bold" if kind in (EventKind.END, EventKind.OUT) else ""
            yield from (Text(event.text, style) for event in events)


def _group_key(event: Event) -> tuple[str, ...]:
    if event.kind in (EventKind.CARD, EventKind.CARDS):
        return EventKind.CARDS, event.data["from"], event.data["to"]
    return event.kind, event.rule


def _cards(events: Iterable[Event]) -> list[str]:
    """The cards that the viewer saw move."""
    details = [event.data for event in events]
    return [card for d in details for card in d.get("cards", [d.get("card")]) if card is not None]


def _moves(events: Sequence[Event], legend: Legend) -> str:
    """`anna: give 3H`, three times over, is `anna: give 3H, 4H, 5H`."""
    first = events[0]
    if all(event.text == first.text for event in events):
        return first.text + f" ({len(events)} times)" * (len(events) > 1)
    arguments = [
        " ".join(legend.words(v) if v in legend.names else written(v) for v in values)
        for values in (event.data["args"].values() for event in events)
    ]
    opening = f"{first.data['seat']}: {first.data['action']}"
    # Only its own sentence shows that a move had an argument which this viewer did not see.
    if first.text != f"{opening} {arguments[0]}":
        return "; ".join(event.text for event in events)
    return f"{opening} {', '.join(arguments)}"
