"""How a person picks a move: by its number in a list that narrows, or by typing a part of it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count, groupby
from typing import Any

from attrs import evolve, frozen
from rich.cells import cell_len
from rich.text import Text

from hoyle import Argument, Game, Move
from hoyle.cli.terminal import texts
from hoyle.core.texts import Term
from hoyle.core.things import Cell
from hoyle.drawing import Legend
from hoyle.game.move_parsing import folded, split
from hoyle.game.names import written
from hoyle.wording import ENGLISH, Language, noun, verb
from hoyle.wording.texts import NOT_NOW

_STRAY = NOT_NOW.key
_LONGEST_LIST = 14
_LONGEST_GROUP = 8
_MOST_CELLS = 25
_LARGEST_OWN_NUMBER = 99


@frozen
class Entry:
    """One number on a menu. It stands for a move, or for several to choose among next."""

    label: str
    moves: tuple[Move, ...]
    note: str = ""
    """What the rules call the move, if that says more than its text."""


class Menu:
    """Some legal moves, in few enough entries to read."""

    def __init__(
        self,
        moves: Sequence[Move],
        components: Mapping[str, Any],
        language: Language = ENGLISH,
        outcome: Callable[[Move], str] = lambda _: "",
    ) -> None:
        """`outcome` says what a move would do on the board."""
        self._moves, self._language, self._outcome = moves, language, outcome
        shapes = components["board"]["shapes"]
        self._cells = {cell for shape in shapes if "rows" in shape for cell in shape["places"]}
        self._routes = {route["name"]: route for route in components["board"]["routes"]}
        actions = _grouped(moves, [move.action for move in moves])
        self._tracks = [shape["places"] for shape in shapes if shape["form"] in ("ring", "line")]
        numbers = {place["name"]: place.get("number") for place in components["board"]["places"]}
        self._numbers = {place: numbers[place] for track in self._tracks for place in track}
        self._own = own = _own_numbers(moves, self._numbers) if len(actions) == 1 else None
        if own or len(moves) <= _LONGEST_LIST:
            self.entries = [self._single(move) for group in actions for move in group]
        elif len(actions) == 1:
            self.entries = self._narrowed(moves)
        else:
            self.entries = [entry for group in actions for entry in self._beside_others(group)]
        self.numbered = dict(zip(own or count(1), self.entries, strict=False))
        """Each entry, under the number that picks it."""

    def hints(self) -> dict[str, str]:
        """The number of each place, if an entry is simply a place to choose."""
        firsts = [entry.moves[0] for entry in self.entries]
        if len({move.action for move in firsts}) > 1 or any(len(m.args) != 1 for m in firsts):
            return {}
        if self._any_cell(self._moves):
            return {}
        return {
            str(move.args[0]): str(number)
            for number, move in zip(self.numbered, firsts, strict=True)
        }

    def unlisted(self, number: str) -> str | None:
        """The move that a number would be, if the entries go by their arguments' own numbers."""
        if not self._own:
            return None
        action, (value,) = self._moves[0].action, self._moves[0].args
        beside = (place for track in self._tracks if value in track for place in track)
        return f"{action} {next((p for p in beside if str(self._numbers[p]) == number), number)}"

    def cards(self) -> list[str]:
        """The cards that an entry is about, whichever of its moves is then chosen."""
        return [
            str(argument.value)
            for entry in self.entries
            for argument in entry.moves[0].arguments
            if argument.sort == "card"
            and argument.value
            and all(argument in move.arguments for move in entry.moves)
        ]

    def lines(self, columns: int, prompt: str = "") -> list[Text]:
        """The entries in columns, under the sentence of their action unless that is the prompt."""
        if advice := self._any_cell(self._moves):
            return [Text(f"  {advice}")]
        lines = []
        digits = len(str(max(self.numbered)))
        numbered = self.numbered.items()
        for sentence, group in groupby(numbered, lambda pair: _sentence(pair[1])):
            cells = [
                Text.assemble(
                    (f"  {number:>{digits}}", "bold cyan"), f" {entry.label}", _dim(entry.note)
                )
                for number, entry in group
            ]
            sentence = "" if sentence in prompt else sentence
            if (
                sentence
                and len(cells) == 1
                and cells[0].cell_len + cell_len(sentence) < columns - 2
            ):
                cells[0].append(f"  {sentence}", "dim")
            elif sentence:
                lines.append(Text(sentence, "dim"))
            lines += _in_columns(cells, columns)
        return lines

    def _any_cell(self, moves: Sequence[Move]) -> str:
        """What to type, if the moves are one action on too many cells to be worth listing."""
        are_cells = all(len(move.args) == 1 and move.args[0] in self._cells for move in moves)
        if len(moves) <= _MOST_CELLS or not are_cells or len({m.action for m in moves}) > 1:
            return ""
        cell = written(moves[len(moves) // 2].args[0])
        return self._language(texts.ANY_CELL, cell=cell)

    def _single(self, move: Move) -> Entry:
        entry = self._labelled(move)
        return evolve(entry, note="; ".join(filter(None, [entry.note, self._outcome(move)])))

    def _labelled(self, move: Move) -> Entry:
        worded = move.label_key or self._language.translations
        if worded and folded(split(move.label)) != folded(split(str(move))):
            return Entry(str(move), (move,), move.label)
        routes = (self._routes[a.value] for a in move.arguments if self._is_route(a))
        ends = (self._language(texts.ROUTE, length=r["length"], place=_end(r)) for r in routes)
        return Entry(" ".join([str(move), *(f"({end})" for end in ends)]), (move,))

    def _group(self, start: str, moves: Sequence[Move]) -> Entry:
        action = self._language(verb(moves[0].action, moves[0].action).text)
        note = self._any_cell(moves) or ("" if action == moves[0].action else action)
        return Entry(self._language(texts.WAYS, start=start, count=len(moves)), tuple(moves), note)

    def _is_route(self, argument: Argument) -> bool:
        return argument.sort == "route" and argument.value in self._routes

    def _beside_others(self, moves: Sequence[Move]) -> list[Entry]:
        entries = self._narrowed(moves)
        if len(entries) <= _LONGEST_GROUP:
            return entries
        return [self._group(moves[0].action, moves)]

    def _narrowed(self, moves: Sequence[Move]) -> list[Entry]:
        """Groups the moves of one action at the first word in which they differ."""
        words = [self._words(move) for move in moves]
        for depth in range(1, max(map(len, words)) + 1):
            labels = [" ".join(each[:depth]) for each in words]
            if len(set(labels)) > 1:
                return [
                    self._single(group[0]) if len(group) == 1 else self._group(label, group)
                    for label, group in zip(
                        dict.fromkeys(labels), _grouped(moves, labels), strict=True
                    )
                ]
        return [self._single(move) for move in moves]

    def _words(self, move: Move) -> list[str]:
        """A route counts as two words, since people choose where to go before which way."""
        words = [move.action]
        for argument in move.arguments:
            if self._is_route(argument):
                words.append(
                    self._language(texts.TO_PLACE, place=_end(self._routes[argument.value]))
                )
            words.append(written(argument.value))
        return words


def _end(route: Mapping[str, Any]) -> Term:
    return noun(route["end"], route["end"])


def _sentence(entry: Entry) -> str:
    """The label of a `pass` says more than its sentence would."""
    first = entry.moves[0]
    return "" if entry.note and first.action == "pass" and not first.args else first.description


def _dim(note: str) -> tuple[str, str]:
    return f"  {note}" if note else "", "dim"


def _own_numbers(moves: Sequence[Move], of_places: Mapping[Any, Any]) -> list[int] | None:
    """Each move's only argument, if all are small numbers or places with such, as menu numbers."""
    values = (of_places.get(m.args[0], m.args[0]) for m in moves if len(m.args) == 1)
    numbers = [n for n in values if type(n) is int and 0 <= n <= _LARGEST_OWN_NUMBER]
    return numbers if len(set(numbers)) == len(moves) else None


def _grouped(moves: Sequence[Move], keys: Sequence[str]) -> list[list[Move]]:
    groups: dict[str, list[Move]] = {}
    for move, key in zip(moves, keys, strict=True):
        groups.setdefault(key, []).append(move)
    return list(groups.values())


def _in_columns(cells: Sequence[Text], columns: int) -> list[Text]:
    size = max(cell.cell_len for cell in cells) + 1
    across = max(columns // size, 1)
    lines = []
    for start in range(0, len(cells), across):
        line = Text()
        for index, cell in enumerate(cells[start : start + across]):
            line += Text(" " * (index * size - line.cell_len)) + cell
        lines.append(line)
    return lines


def meant(
    text: str, game: Game, seat: str, shown: Sequence[Move], legend: Legend
) -> Sequence[Move]:
    """The legal moves that the text could mean, looking first among those that are `shown`.

    A piece may go by its token on the board, a name by its translation, and the action may be left
    out. If no move fits, raises the `IllegalMove` that says why.
    """
    legal = game.legal_moves(seat)
    known = {word for move in legal for word in folded(split(str(move)))}
    view: Mapping[str, Any] = game.view(seat)
    actions = list(view["prompt"]["actions"])
    aliases = {legend.word(name).casefold(): name for name in legend.names}
    aliases |= {legend.language(verb(action).text).casefold(): action for action in actions}
    aliases = {word: name for word, name in aliases.items() if word != name.casefold()}
    aliases |= {
        token.casefold(): piece for piece, token in legend.tokens.items() if piece in view["pieces"]
    }
    words = [w if w.casefold() in known else aliases.get(w.casefold(), w) for w in split(text)]
    if game.why_not(" ".join(words), seat):
        words = _with_cells(words, legend)
    named = bool(words) and words[0].casefold() in map(str.casefold, actions)
    refusal = game.why_not(" ".join(words), seat)
    if refusal is None:
        return [game.parse_move(" ".join(words), seat)]
    if named and refusal.rule not in ("ambiguous_move", "unknown_move") and refusal.key != _STRAY:
        raise refusal
    for moves in (shown, legal):
        if fitting := [move for move in moves if _fits(folded(tuple(words)), move, legend)]:
            return fitting
    if named and refusal.key == _STRAY:
        # A place stands for the shortest route to it that the action could take.
        routes = (r for r in legend.routes.values() if folded((r["end"],)) == folded((words[-1],)))
        for route in sorted(routes, key=lambda route: route["length"]):
            other = game.why_not(" ".join([*words[:-1], route["name"]]), seat)
            if other is not None and other.key != _STRAY:
                raise other
    if not named and refusal.rule == "unknown_move":
        # Of the actions that these could be the arguments of, the first says why they will not do.
        for action in dict.fromkeys([*(move.action for move in shown), *actions]):
            other = game.why_not(" ".join([action, *words]), seat)
            if other is not None and other.rule not in ("unknown_move", "ambiguous_move"):
                raise other
    raise refusal


def _with_cells(words: list[str], legend: Legend) -> list[str]:
    """On a board with one grid, two numbers are the column and row of a cell."""
    grids = [shape for shape in legend.board["shapes"] if "rows" in shape]
    for index in range(len(words) - 1) if len(grids) == 1 else ():
        cell = ".".join([grids[0]["name"], *words[index : index + 2]])
        if cell in legend.places:
            return [*words[:index], cell, *_with_cells(words[index + 2 :], legend)]
    return words


def _fits(words: Sequence[str], move: Move, legend: Legend) -> bool:
    """Whether the words come in the move, in order."""
    texts = [move.action, *(text for value in move.args for text in _spellings(value, legend))]
    parts = (word for text in texts for word in folded(split(text)))
    return bool(words) and all(word in parts for word in words)


def _spellings(value: Cell, legend: Legend) -> list[str]:
    """A value and what will do for it: `5` for `track.5`, and a route's end for the route."""
    if value in legend.routes:
        return [written(value), legend.routes[value]["end"]]
    parts = legend.flattened(value)
    return [written(value), *parts] if len(parts) > 1 else parts
