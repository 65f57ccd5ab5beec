"""Writes things, moves and positions as the lines of an example do."""

import re
from collections.abc import Iterator, Sequence

from hoyle.core.things import Cell
from hoyle.game import REFEREE, Game, Move, Rules, Setup
from hoyle.game.names import written


class Spelling:
    """Turns the dotted names of one seating back into the expressions of a rule file."""

    def __init__(self, rules: Rules, setup: Setup) -> None:
        self._things = set(setup.names.things)
        self._quoted = {
            name for _, text in rules.assembly.texts() for name in re.findall(r"'(\w+)'", text)
        }
        routes = setup.names.families["route"]
        self._routes = {setup.names.things[route] for route in routes}
        self._families = {shape.name.split(".")[0] for shape in setup.program.board.shapes} | {
            setup.names.things[piece].split(".")[0] for piece in setup.names.families["piece"]
        }

    def value(self, value: Cell) -> str:
        if not isinstance(value, str):
            return written(value)
        base, _, indexes = value.partition(".")
        if indexes and base in self._families and value not in self._routes:
            return self.indexed(value)
        # A word of the language can be a name only in quotes, so its file has it in quotes too.
        return value if re.fullmatch(r"\w+", value) and value not in self._quoted else f"'{value}'"

    def indexed(self, name: str) -> str:
        """`mark.cell.1.2` is `mark[cell[1][2]]`."""
        base, *parts = name.split(".")
        return self.value(base) + "".join(f"[{index}]" for index in self._indexes(parts))

    def move(self, move: Move) -> str:
        return " ".join(map(self.value, (move.action, *move.args)))

    def facts(self, game: Game) -> list[str]:
        """All that `given` can say of a position. The first zone takes the cards that are left."""
        view, facts = game.view(REFEREE), []
        for piece, details in view["pieces"].items():
            for name, value in details.items():
                who, what = self.value(piece), self.value(value)
                facts.append(f"{who} at {what}" if name == "at" else f"{who}.{name} = {what}")
        facts += [f"{self.indexed(name)} = {self.value(v)}" for name, v in view["vars"].items()]
        for name, zone in list(view["zones"].items())[1:]:
            cards = " ".join(self.value(card["name"]) for card in zone["cards"])
            facts.append(f"{self.indexed(name)} = {cards or 'none'}")
        return facts

    def _indexes(self, parts: Sequence[str]) -> Iterator[str]:
        while parts:
            ends = range(len(parts), 1, -1)
            end = next((end for end in ends if ".".join(parts[:end]) in self._things), 1)
            index, parts = ".".join(parts[:end]), parts[end:]
            yield index if re.fullmatch(r"-?\d+", index) else self.value(index)
