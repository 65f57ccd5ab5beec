"""Shows a position: the board, what each seat has, and last, the viewer's own cards."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.text import Text

from hoyle.cli.output import counted
from hoyle.drawing import Legend, draw
from hoyle.game.names import written

View = Mapping[str, Any]
Card = Mapping[str, Any]

_MOST_CARDS_SHOWN = 8
_LONGEST_UNSORTED_HAND = 6


class Picture:
    """Draws the views of one seating."""

    def __init__(self, components: Mapping[str, Any]) -> None:
        self.legend = Legend(components)
        self._public = {zone["name"] for zone in components["zones"] if zone["public"]}

    def table(self, view: View, columns: int) -> list[Text]:
        """All of a position but the viewer's own cards."""
        return [*self.board(view, columns), *self.standings(view)]

    def board(self, view: View, columns: int, hints: Mapping[str, str] | None = None) -> list[Text]:
        lines = [Text.assemble(*line) for line in draw(self.legend, view, columns, hints)]
        for line in lines:
            line.rstrip()
        return lines

    def standings(self, view: View) -> list[Text]:
        """A line for the things that belong to nobody, and one for each seat."""
        legend, lines = self.legend, []
        facts = self._facts(view)
        if common := facts.pop(None, None):
            lines.append(Text("; ".join(common)))
        column = max(map(len, legend.seats))
        for seat in filter(facts.__contains__, legend.seats):
            name = (seat.ljust(column), legend.style(seat))
            lines.append(Text.assemble(name, "  ", "; ".join(facts[seat])))
        return lines

    def own_cards(self, view: View) -> list[Text]:
        """The cards that only this viewer sees, and those that they are in the midst of picking."""
        lines = [
            Text.assemble((f"Your {without_owner(name, self.legend)}: ", "bold"), spread(cards))
            for name, zone in view["zones"].items()
            if self._is_own(name, view) and (cards := zone["cards"])
        ]
        if view["prompt"] and (picked := view["prompt"]["picked"]):
            lines.append(Text.assemble(("Picked so far: ", "bold"), spread(picked)))
        return lines

    def _is_own(self, zone: str, view: View) -> bool:
        parts = self.legend.names[zone]
        return parts["owner"] == view["seat"] and not parts["indexes"] and zone not in self._public

    def _facts(self, view: View) -> dict[str | None, list[str]]:
        """What there is to say of each seat, and under `None`, of the table."""
        facts: dict[str | None, list[str]] = {}
        marked: dict[tuple[str | None, str], list[str]] = {}
        for name, zone in view["zones"].items():
            owner, words = self._owned(name)
            shown = 0 < len(zone["cards"]) <= _MOST_CARDS_SHOWN or view["seat"] == "referee"
            if shown and zone["cards"] and not self._is_own(name, view):
                facts.setdefault(owner, []).append(f"{words}: {tallied(_names(zone['cards']))}")
            elif zone["count"]:
                facts.setdefault(owner, []).append(f"{words}: {counted(zone['count'], 'card')}")
        for name, value in view["vars"].items():
            owner, words = self._owned(name)
            base, index = base_and_index(name, self.legend)
            if base == "playing" and owner:
                facts.setdefault(owner, []).extend([] if value else ["out"])
            elif name == "turn" or value is None or value is False or self.legend.place_of(name):
                continue
            elif value is True:
                marked.setdefault((owner, base), []).extend(filter(None, [index]))
            else:
                facts.setdefault(owner, []).append(f"{words}: {written(value)}")
        for piece, details in view["pieces"].items():
            owner, token = self.legend.owners[piece], self.legend.tokens[piece]
            for name, value in details.items():
                if name != "at" and value:
                    entry = token if value is True else f"{token} {written(value)}"
                    marked.setdefault((owner, without_owner(name, self.legend)), []).append(entry)
        for (owner, flag), names in marked.items():
            facts.setdefault(owner, []).append(f"{flag}: {', '.join(names)}" if names else flag)
        return {owner: said for owner, said in facts.items() if said}

    def _owned(self, name: str) -> tuple[str | None, str]:
        """The seat that a name belongs to, and the rest of the name in words."""
        return self.legend.names[name]["owner"], without_owner(name, self.legend)


def spread(cards: Sequence[Card]) -> str:
    """Cards with the numbers on them. A large hand from a pack is sorted by its last column."""
    if cards and all("".join(map(str, [*card.values()][1:])) == card["name"] for card in cards):
        groups: dict[object, list[str]] = {}
        for card in cards:
            key = [*card.values()][-1] if len(cards) > _LONGEST_UNSORTED_HAND else None
            groups.setdefault(key, []).append(card["name"])
        return "   ".join(" ".join(groups[key]) for key in sorted(groups, key=str))
    return tallied(map(_with_numbers, cards))


def _with_numbers(card: Card) -> str:
    numbers = [f"{name} {value}" for name, value in card.items() if value and type(value) is int]
    return f"{card['name']} ({', '.join(numbers)})" if numbers else str(card["name"])


def _names(cards: Sequence[Card]) -> list[str]:
    return [card["name"] for card in cards]


def in_words(name: str, legend: Legend) -> str:
    """A zone or a variable: `anna's spare cards`, or `spare cards (3)` if no seat owns it."""
    return legend.words(name) if legend.names[name]["owner"] else without_owner(name, legend)


def without_owner(name: str, legend: Legend) -> str:
    base, index = base_and_index(name, legend)
    return f"{base} ({index})" if index else base


def base_and_index(name: str, legend: Legend) -> tuple[str, str]:
    """A name's base in words, and its indexes other than its owner."""
    parts = legend.names[name]
    indexes = (text for index in parts["indexes"] for text in legend.flattened(index))
    return parts["base"].replace("_", " "), " ".join(indexes)


def tallied(names: Iterable[str]) -> str:
    """Each name once, with how many there are of it."""
    counts = Counter(names)
    return ", ".join(name if n == 1 else f"{name} x{n}" for name, n in counts.items())
