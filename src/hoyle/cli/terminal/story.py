"""Sets the story in colour."""

import re
from collections.abc import Iterable, Iterator

from rich.text import Text

from hoyle import Event, EventKind, Game
from hoyle.drawing import Legend

_STYLES: dict[str, str] = {
    EventKind.CARD: "dim",
    EventKind.CARDS: "dim",
    EventKind.END: "bold",
    EventKind.OUT: "bold",
}


def tell(game: Game, events: Iterable[Event], legend: Legend) -> Iterator[Text]:
    """A line for each paragraph."""
    for paragraph in game.narrate(events):
        line = Text(" ").join(
            Text(each["text"], _STYLES.get(each["kind"], "")) for each in paragraph["sentences"]
        )
        for seat in legend.seats:
            name = re.escape(legend.word(seat))
            line.highlight_regex(rf"(^|(?<=\. )){name}(?!\w)", legend.style(seat))
        yield line
