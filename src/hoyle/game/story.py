"""The narrator: turns one viewer's events into the story that every front end tells."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, cast

from hoyle.core.visibility import EventKind, Sort
from hoyle.game.events import Event
from hoyle.game.names import Names
from hoyle.types import Paragraph, Sentence
from hoyle.wording import Phrase, texts

Json = Mapping[str, Any]

_MOST_CARDS_NAMED = 13


def narrate(names: Names, events: Iterable[Event | Json]) -> list[Paragraph]:
    """A paragraph for each run of one seat's moves that has something to tell."""
    return [
        {"seat": seat, "sentences": [*_sentences(names, run)]}
        for seat, run in _runs(e.to_json() if isinstance(e, Event) else e for e in events)
        if run
    ]


def _runs(events: Iterable[Json]) -> Iterator[tuple[str | None, list[Json]]]:
    seat, run = None, list[Json]()
    for event in events:
        kind = event["kind"]
        if kind == EventKind.TURN or (kind == EventKind.MOVE and event["seat"] != seat):
            yield seat, run
            seat, run = event["seat"], []
        if event.get("story", True):
            run.append(event)
    yield seat, run


def _sentences(names: Names, events: Sequence[Json]) -> Iterator[Sentence]:
    """Cards that go the same way share a sentence, as do dice, and an event that is repeated."""
    for way, group in groupby(events, lambda event: _way(event) or _die(event) or event["text"]):
        first, *others = group
        said = {
            "text": first["text"],
            "key": first.get("key", ""),
            "values": first.get("values", {}),
        }
        if isinstance(way, tuple) and (others or first["kind"] == EventKind.CARDS):
            cards = [card for e in (first, *others) for card in e.get("cards", [e.get("card")])]
            source, target = (names.named(Sort.ZONE, zone) for zone in way)
            said = names.language.say(
                texts.CARDS, source=source, target=target, cards=_tallied(names, cards)
            )._asdict()
        elif others and _die(first):
            faces = (event["value"] for event in (first, *others))
            values = [names.named(Sort.THING, f) if isinstance(f, str) else str(f) for f in faces]
            said = names.language.say(texts.ROLLS, values=names.language.listed(values))._asdict()
        elif others:
            event, count = first["text"].removesuffix("."), 1 + len(others)
            said = names.language.say(texts.REPEATED, event=event, count=count)._asdict()
        elif first["kind"] == EventKind.MOVE:
            said["text"] += "."
        yield cast("Sentence", {"kind": first["kind"], **said})


def _way(event: Json) -> tuple[str, str] | None:
    is_cards = event["kind"] in (EventKind.CARD, EventKind.CARDS)
    return (event["from"], event["to"]) if is_cards else None


def _die(event: Json) -> str | None:
    """The name of a roll whose result is seen."""
    is_seen = event["kind"] == EventKind.ROLL and type(event.get("value")) in (int, str)
    return event["rule"] if is_seen else None


def _tallied(names: Names, cards: Sequence[str]) -> Phrase:
    language = names.language

    def copies(card: str, count: int) -> Phrase | str:
        one = names.named(Sort.THING, card)
        return one if count == 1 else language(texts.COPIES, card=one, count=count)

    if len(cards) > _MOST_CARDS_NAMED:
        return Phrase(cards, lambda _: language(texts.MANY_CARDS, count=len(cards)))
    return Phrase(cards, language.listed([copies(*each) for each in Counter(cards).items()]).words)
