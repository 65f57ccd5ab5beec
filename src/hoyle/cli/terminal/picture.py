"""Shows a position: the board, what each seat has, and last, the viewer's own cards."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from rich.text import Text

from hoyle import Event
from hoyle.cli.terminal import texts
from hoyle.core.texts import Term
from hoyle.drawing import LastMove, Legend, draw
from hoyle.wording import ENGLISH, Language, noun
from hoyle.wording.texts import MORE

View = Mapping[str, Any]
Card = Mapping[str, Any]

_MOST_CARDS_SHOWN = 8
_MOST_COPIES_SHOWN = 20
_LONGEST_UNSORTED_HAND = 6


class Picture:
    """Draws the views of one seating."""

    def __init__(self, components: Mapping[str, Any], language: Language = ENGLISH) -> None:
        self.legend, self._words = Legend(components, language), language
        self._last_move = LastMove(self.legend.picture)
        self._dice = components["dice"]
        self._drawn = {*self._dice, *self.legend.picture["variables"]}
        self._public = {zone["name"] for zone in components["zones"] if zone["public"]}
        self._seen_by = {zone["name"]: zone["seen_by"] for zone in components["zones"]}
        self.cards = {card["name"]: card for each in components["cards"].values() for card in each}

    def hear(self, events: Iterable[Event], afresh: bool = False) -> None:
        """Keeps track of the last move, to mark it on the board."""
        if afresh:
            self._last_move = LastMove(self.legend.picture)
        self._last_move.hear(event.to_json() for event in events if self.legend.places)

    def table(self, view: View, columns: int) -> list[Text]:
        """All of a position but the viewer's own cards."""
        return [*self.board(view, columns), *self.standings(view), *self.piles(view)]

    def board(
        self,
        view: View,
        columns: int,
        hints: Mapping[str, str] | None = None,
        captures: Collection[str] = (),
    ) -> list[Text]:
        drawn = draw(self.legend, view, columns, hints, self._last_move.spots, captures)
        lines = [Text.assemble(*line) for line in drawn]
        for line in lines:
            line.rstrip()
        return lines

    def standings(self, view: View) -> list[Text]:
        """A line for the things that belong to nobody, and one for each seat."""
        legend, lines = self.legend, []
        facts = self._facts(view)
        if places := self._places(view):
            lines.append(Text(places, "dim"))
        if common := facts.pop(None, None):
            lines.append(Text("; ".join(common)))
        column = max(len(legend.word(seat)) for seat in legend.seats)
        for seat in filter(facts.__contains__, legend.seats):
            name = (legend.word(seat).ljust(column), legend.style(seat))
            lines.append(Text.assemble(name, "  ", "; ".join(facts[seat])))
        return lines

    def piles(self, view: View) -> list[Text]:
        """A line for each zone in which it matters where or how a card lies."""
        zones = [name for name in view["zones"] if self._is_laid_out(name, view)]
        rows = {in_words(name, self.legend): name for name in zones if not self._is_own(name, view)}
        column = max(map(len, rows), default=0) + 1
        return [
            Text(f"{f'{words}:':<{column}} {self.contents(name, view, _MOST_COPIES_SHOWN)}")
            for words, name in rows.items()
        ]

    def contents(self, name: str, view: View, most: int | None = None) -> str:
        """All that is seen of a zone, or of its list, the `most` that lie highest."""
        zone = view["zones"][name]
        if not zone["count"]:
            return self._words(texts.EMPTY)
        if self._is_laid_out(name, view):
            blind = self._is_blind(name, view)
            return _laid_out(zone["copies"], blind, most or zone["count"], self.legend)
        return spread(zone["cards"], self.legend) or self._words(
            texts.HIDDEN_CARDS, count=zone["count"]
        )

    def texts(self, cards: Iterable[str]) -> list[Text]:
        """What some cards do. Those that do the same share a line."""
        alike: dict[str, list[str]] = {}
        for card in dict.fromkeys(cards):
            if text := _text_of(self.cards[card]):
                alike.setdefault(text, []).append(self.legend.word(card))
        return [
            Text.assemble(
                f"  {self._words.listed(names, most=_MOST_CARDS_SHOWN).words('')}: ", (text, "dim")
            )
            for text, names in alike.items()
        ]

    def held(self, view: View) -> list[str]:
        """The names of the viewer's own cards."""
        zones = (zone for name, zone in view["zones"].items() if self._is_own(name, view))
        return [card for zone in zones for card in _names(zone["cards"])]

    def own_cards(self, view: View) -> list[Text]:
        """The viewer's cards that are not public, and those that they are picking."""
        lines = [
            Text.assemble(
                (f"{self._words(texts.YOUR, zone=self._bare(name))} ", "bold"),
                self.contents(name, view),
            )
            for name, zone in view["zones"].items()
            if self._is_own(name, view) and (zone["cards"] or self._is_laid_out(name, view))
        ]
        if view["prompt"] and (picked := view["prompt"]["picked"]):
            lines.append(
                Text.assemble(
                    (f"{self._words(texts.PICKED)} ", "bold"), spread(picked, self.legend)
                )
            )
        return lines

    def _is_own(self, zone: str, view: View) -> bool:
        parts = self.legend.names[zone]
        owned = parts["owner"] is not None and parts["owner"] == view["seat"]
        return owned and not parts["indexes"] and zone not in self._public

    def _is_blind(self, zone: str, view: View) -> bool:
        """Whether it is the viewer's own, and yet for other eyes only."""
        seen_by = self._seen_by[zone]
        return self._is_own(zone, view) and bool(seen_by) and view["seat"] not in seen_by

    def _is_laid_out(self, name: str, view: View) -> bool:
        """Whether a zone's list says more than its count. An empty one in the open is a space."""
        copies = view["zones"][name].get("copies")
        if not copies:
            return copies is not None and name in self._public
        tells = any(copy["card"] or copy["vars"] or not copy["face_up"] for copy in copies)
        return tells or self._is_blind(name, view)

    def _places(self, view: View) -> str:
        """The figures of the places that have any."""
        facts: dict[str, list[str]] = {}
        for figure in view["figures"].values():
            if figure["about"] == "place":
                facts.setdefault(figure["subject"], []).append(figure["text"])
        return "; ".join(f"{self.legend.words(at)}: {', '.join(of)}" for at, of in facts.items())

    def _facts(self, view: View) -> dict[str | None, list[str]]:
        """What there is to say of each seat, and under `None`, of the table."""
        facts: dict[str | None, list[str]] = {
            seat: [self._words(texts.RESIGNED)] for seat in view["resigned"]
        }
        marked: dict[tuple[str | None, str], list[str]] = {}
        for figure in view["figures"].values():
            if figure["about"] == "piece":
                mark = self.legend.owners[figure["subject"]], figure["text"]
                marked.setdefault(mark, []).append(self.legend.tokens[figure["subject"]])
            elif figure["about"] != "place":
                facts.setdefault(figure["subject"], []).append(figure["text"])
        for name, zone in view["zones"].items():
            if self._is_laid_out(name, view):
                continue
            owner, words = self._owned(name)
            shown = 0 < len(zone["cards"]) <= _MOST_CARDS_SHOWN or view["seat"] == "referee"
            if shown and zone["cards"] and not self._is_own(name, view):
                cards = tallied(map(self.legend.word, _names(zone["cards"])))
                facts.setdefault(owner, []).append(f"{words}: {cards}")
            elif zone["count"]:
                cards = self._words(texts.CARDS, count=zone["count"])
                facts.setdefault(owner, []).append(f"{words}: {cards}")
        dice: dict[tuple[str | None, str], list[str]] = {}
        for name in filter(view["vars"].get, self._dice):
            whose = self.legend.names[name]["owner"], base_and_index(name, self.legend)[0]
            dice.setdefault(whose, []).append(f"[{self.legend.word(view['vars'][name])}]")
        for (owner, words), faces in dice.items():
            facts.setdefault(owner, []).append(f"{words}: {' '.join(faces)}")
        for name, value in view["vars"].items():
            if name in view["shown"] or name in self._drawn:
                continue
            owner, words = self._owned(name)
            base, index = base_and_index(name, self.legend)
            if self.legend.names[name]["base"] == "playing" and owner:
                is_out = not value and owner not in view["resigned"]
                facts.setdefault(owner, []).extend([self._words(texts.OUT)] * is_out)
            elif name == "turn" or value is None or value is False:
                continue
            elif value is True:
                marked.setdefault((owner, base), []).extend(filter(None, [index]))
            else:
                facts.setdefault(owner, []).append(f"{words}: {self.legend.word(value)}")
        for piece, details in view["pieces"].items():
            owner, token = self.legend.owners[piece], self.legend.tokens[piece]
            for name, value in details.items():
                if name != "at" and value and f"{name}.{piece}" not in view["shown"]:
                    entry = token if value is True else f"{token} {self.legend.word(value)}"
                    marked.setdefault((owner, without_owner(name, self.legend)), []).append(entry)
        for (owner, flag), names in marked.items():
            facts.setdefault(owner, []).append(f"{flag}: {', '.join(names)}" if names else flag)
        return {owner: said for owner, said in facts.items() if said}

    def _bare(self, zone: str) -> Term:
        """The name of a seat's own zone, without the seat."""
        return noun(self.legend.names[zone]["base"])

    def _owned(self, name: str) -> tuple[str | None, str]:
        """The seat that a name belongs to, and the rest of the name in words."""
        return self.legend.names[name]["owner"], without_owner(name, self.legend)


def spread(cards: Sequence[Card], legend: Legend) -> str:
    """Cards with the numbers on them. A large hand from a pack is sorted by its last column."""
    columns = [[value for key, value in card.items() if key != "text"] for card in cards]
    if cards and all("".join(map(str, rest)) == name for name, *rest in columns):
        groups: dict[object, list[str]] = {}
        for name, *rest in columns:
            key = rest[-1] if len(cards) > _LONGEST_UNSORTED_HAND else None
            groups.setdefault(key, []).append(legend.word(name))
        return "   ".join(" ".join(groups[key]) for key in sorted(groups, key=str))
    return tallied(_with_numbers(card, legend) for card in cards)


def _laid_out(copies: Sequence[Mapping[str, Any]], blind: bool, most: int, legend: Legend) -> str:
    """A zone's list from the bottom up, numbered if a move may have to tell copies by position."""
    seen = [copy["card"] for copy in copies if copy["card"]]
    skipped = max(len(copies) - most, 0) if len(seen) > most else 0
    words = [f"[{legend.language(MORE, count=skipped)}]"] if skipped else []
    if blind or len(set(seen)) < len(seen) or any(copy["vars"] for copy in copies):
        numbered = enumerate(copies[skipped:], skipped + 1)
        return "  ".join(
            [*words, *(f"{position}:{_copy(copy, legend)}" for position, copy in numbered)]
        )
    unseen = {"?": texts.HIDDEN_RUN, f"? ({legend.language(texts.FACE_DOWN)})": texts.FACE_DOWN_RUN}
    for label, alike in groupby(copies[skipped:], lambda copy: _copy(copy, legend)):
        run = unseen.get(label)
        words.append(f"[{legend.language(run, count=len([*alike]))}]" if run else label)
    return (", " if any(" " in card for card in seen) else " ").join(words)


def _copy(copy: Mapping[str, Any], legend: Legend) -> str:
    state = [] if copy["face_up"] else [legend.language(texts.FACE_DOWN)]
    for name, value in copy["vars"].items():
        if value:
            state.append(
                _spaced(name, legend) + ("" if value is True else f" {legend.word(value)}")
            )
    return legend.word(copy["card"] or "?") + (f" ({', '.join(state)})" if state else "")


def _text_of(card: Card) -> str:
    return text if isinstance(text := card.get("text"), str) else ""


def described(card: Card, legend: Legend) -> Text:
    """A card with all of its columns, and its text."""
    text = _text_of(card)
    cells = {
        _spaced(column, legend): " ".join(map(legend.word, value)) if type(value) is list else value
        for column, value in card.items()
        if column != "name" and value not in (None, []) and value is not text
    }
    columns = ", ".join(f"{column} {legend.word(value)}" for column, value in cells.items())
    return Text.assemble(
        (legend.word(card["name"]), "bold"), columns and f" ({columns})", text and f": {text}"
    )


def _with_numbers(card: Card, legend: Legend) -> str:
    numbers = [f"{legend.word(name)} {n}" for name, n in card.items() if n and type(n) is int]
    return legend.word(card["name"]) + (f" ({', '.join(numbers)})" if numbers else "")


def _spaced(name: str, legend: Legend) -> str:
    return legend.language(noun(name).text)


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
    return _spaced(parts["base"], legend), " ".join(map(legend.word, indexes))


def tallied(names: Iterable[str]) -> str:
    """Each name once, with how many there are of it."""
    counts = Counter(names)
    return ", ".join(name if n == 1 else f"{name} x{n}" for name, n in counts.items())
