"""The letters for what stands on a board in one view, and the key to them."""

from collections.abc import Collection, Mapping
from typing import Any

from hoyle.core.things import Cell
from hoyle.drawing import texts
from hoyle.drawing.contents import Contents, Stack, contents
from hoyle.drawing.legend import Legend
from hoyle.drawing.lines import Line, joined
from hoyle.wording import noun

_LAST_MOVE: Line = [("*", "bold cyan")]
_CAPTURE: Line = [("!", "bold red")]


class Marks:
    """Each mark that is asked for is remembered, so that the key explains just those."""

    def __init__(
        self,
        legend: Legend,
        view: Mapping[str, Any],
        last_move: Collection[str] = (),
        captures: Collection[str] = (),
    ) -> None:
        self._legend = legend
        self._signs = legend.picture["signs"]
        self._last_move, self._captures = last_move, captures
        self._contents = contents(legend.picture, view)
        self._key: dict[str | None, dict[str, Line]] = {seat: {} for seat in (*legend.seats, None)}

    def on(self, spot: str, bare: bool = False, but_seats: bool = False) -> list[Line]:
        """A mark for each stack on a place or a link, with the notes joined to the last.

        A count has an `x` before it, unless it is `bare` and nobody's.
        """
        here = self._contents.get(spot, Contents())
        stacks = (s for s in here.stacks if not but_seats or s.count or s.thing not in self._key)
        marks = [self._stack(stack, bare) for stack in stacks]
        notes = [run for name, value in here.notes.items() for run in self._note(name, value)]
        return [*marks[:-1], [*(marks[-1] if marks else []), *notes]] if notes else marks

    def in_a_row(self, spot: str) -> list[Line]:
        """A mark for each piece of a stack, where the last may be the count of them all."""
        row = self._contents.get(spot, Contents()).in_a_row()
        return [[(f"x{s.count}", self._style(s))] if s.count else self._piece(s) for s in row]

    def in_full(self, spot: str) -> list[Line]:
        """The same as `on`, but with the view's pieces in words."""
        legend, marks = self._legend, self.on(spot)
        for index, stack in enumerate(self._contents[spot].stacks):
            if stack.thing and not stack.variable:
                marks[index] = [(legend.words(stack.thing), self._style(stack))]
        return marks

    def pieces(self, spot: str) -> int:
        """How many things stand there that are no count."""
        return sum(s.count is None for s in self._contents.get(spot, Contents()).stacks)

    def seat(self, spot: str) -> str | None:
        """Whose is the first thing there."""
        stacks = self._contents.get(spot, Contents()).stacks
        return next((self._signs[stack.thing]["seat"] for stack in stacks if stack.thing), None)

    def after(self, spot: str) -> Line:
        """What marks a capture that is on offer, and the last move."""
        say, marks = self._legend.language, Line()
        if spot in self._captures:
            marks += self._explained(_CAPTURE, say(texts.CAPTURE))
        if spot in self._last_move:
            marks += self._explained(_LAST_MOVE, say(texts.LAST_MOVE))
        return marks

    def key(self) -> list[Line]:
        """A line for each seat's marks, and one for the rest. Short ones share a line."""
        groups = []
        for seat, entries in self._key.items():
            pairs = sorted(entries.items(), key=lambda e: (e[1] in (_LAST_MOVE, _CAPTURE), e[0]))
            explained = [[*mark, (f" {words}", "dim")] for words, mark in pairs]
            if explained:
                whose = [(f"{self._legend.word(seat)}: ", "dim")] if seat else []
                groups.append([*whose, *joined(explained, ", ")])
        is_short = all(len(entries) <= 2 for seat, entries in self._key.items() if seat)
        return [joined(groups, "   ")] if groups and is_short else groups

    def _explained(self, mark: Line, words: str, seat: str | None = None) -> Line:
        self._key[seat][words] = mark
        return mark

    def _name(self, name: str) -> str:
        """The words for the base of a name."""
        return self._legend.language(noun(self._legend.names[name]["base"]).text)

    def _style(self, stack: Stack) -> str:
        return self._legend.style(stack.thing and self._signs[stack.thing]["seat"])

    def _stack(self, stack: Stack, bare: bool) -> Line:
        if stack.count is None:
            return self._piece(stack)
        if bare and not stack.thing:
            return [(str(stack.count), "bold" if stack.count else "dim")]
        if stack.variable:
            self._explained(
                [("xN", "bold")],
                self._legend.language(texts.COUNT, name=self._name(stack.variable)),
            )
        piece = self._piece(stack) if stack.thing else []
        return [*piece, (f"x{stack.count}", self._style(stack) if stack.count else "dim")]

    def _piece(self, stack: Stack) -> Line:
        legend, thing, style = self._legend, stack.thing, self._style(stack)
        if thing is None:
            return [("o", style)]
        if thing in legend.seats:
            if stack.variable and legend.initials[thing] != thing:
                self._explained(legend.initial(thing), legend.word(thing))
            return legend.initial(thing)
        sign = self._signs[thing]
        if sign["letter"] or sign["symbol"]:
            self._explained([(legend.stems[thing], style)], self._name(thing), sign["seat"])
        return legend.token(thing)

    def _note(self, variable: str, value: Cell) -> Line:
        """A flag as `+c`, a number as `+c3`, and a thing by its own letter."""
        letter, words = self._legend.picture["variables"][variable]["letter"], self._name(variable)
        if isinstance(value, str):
            mark = self._signs[value]["symbol"] or self._signs[value]["letter"] or value
            if mark == value:
                return [(f"+{mark}", "")]
            return self._explained([(f"+{mark}", "")], f"{words} {self._legend.words(value)}")
        self._explained([(f"+{letter}", "")], words)
        return [(f"+{letter}{'' if value is True else value}", "")]
