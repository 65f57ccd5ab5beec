"""Shrinks a failing game, and writes it as an example that can be pasted into the rule file.

A short game is written move by move from the start. A long one is written as the position of its
last turn, with only the facts that matter. That form is offered only once it has been seen to fail.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import TypeVar

from attrs import Factory, define

from hoyle.authoring.example_runner import changed_settings, examples_of, run_against
from hoyle.authoring.playthrough import Failure, Played, Playthrough, play_randomly, replay
from hoyle.authoring.stage import Stage
from hoyle.core.generator import Generator
from hoyle.core.things import Cell
from hoyle.errors import PlayFault, RulesError
from hoyle.game import REFEREE, Game, Move, Rules, Setup
from hoyle.game.names import written
from hoyle.source import Source
from hoyle.syntax import parse
from hoyle.syntax.rules import Example, Ruleset

Item = TypeVar("Item")

_EFFORT = 20_000
"""Moves to spend on each way of shrinking. A clock would make the result depend on the machine."""
_SHORT_PROBES = [100] * 30
_SHORT = 8
_TURNS_TRIED = 4
_FACT_TRIES = 45
_WIDTH = 92
_CHANCE = "chance gives"
_NAMES = {"stuck": "nobody_is_stuck", "fault": "no_rule_goes_wrong", "endless": "the_game_ends"}


def shrink(walk: Playthrough, failure: Failure) -> Playthrough:
    """A game that fails in the same way, and is no longer. An endless one is cut short."""
    if failure.kind == "endless":
        return _point_of_no_return(walk)
    best = _shortest_found(walk, failure)

    def still_fails(moves: Sequence[Played]) -> Sequence[Played] | None:
        again = replay(best, moves)
        return again.moves if failure.is_like(again.failure) else None

    tries = _EFFORT // (len(best.moves) + 1)
    return replay(best, _minimized(best.moves, still_fails, tries, every_window=True))


def _minimized(
    items: Sequence[Item],
    attempt: Callable[[Sequence[Item]], Sequence[Item] | None],
    tries: int,
    every_window: bool = False,
) -> Sequence[Item]:
    """Delta debugging: leaves out ever smaller runs of items, while `attempt` gives some back."""
    for size in _sizes(len(items), every_window):
        start = 0
        while start < len(items) and tries:
            tries -= 1
            fewer = attempt([*items[:start], *items[start + size :]])
            if fewer is None:
                start += 1 if every_window and size <= 8 else size
            else:
                items = fewer
    return items


def _sizes(count: int, every_window: bool) -> Iterator[int]:
    while count > (8 if every_window else 1):
        yield (count := (count + 1) // 2)
    # Seats take turns, so a move can often go only with a whole round, whatever its length.
    yield from range(count, 0, -1) if every_window else [1]


def _shortest_found(best: Playthrough, failure: Failure) -> Playthrough:
    """Plays other games, each cut off where it could no longer be the shortest."""
    spent = index = 0
    while spent < _EFFORT and best.moves:
        walk = play_randomly(
            Playthrough(best.stage.setup), Generator.for_game(1, index), len(best.moves) - 1
        )
        spent, index = spent + len(walk.moves) + len(walk.opening) // 4 + 5, index + 1
        if failure.is_like(walk.failure):
            best = walk
    return best


def _point_of_no_return(walk: Playthrough) -> Playthrough:
    """The shortest prefix of a game from which no random game is seen to end."""

    def hopeless(count: int) -> bool:
        start = replay(walk, walk.moves[:count])
        # Many short games find an ending that is near but unlikely, and long ones one that is far.
        lengths = [*_SHORT_PROBES, *[len(walk.moves) // 10] * 2]
        return all(
            play_randomly(start.onward(), Generator.for_game(count, index), length).legal
            for index, length in enumerate(lengths)
        )

    low, high = 0, 0
    while high < len(walk.moves) and not hopeless(high):
        low, high = high + 1, min(2 * high + 1, len(walk.moves))
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if hopeless(middle) else (middle + 1, high)
    return replay(walk, walk.moves[:high])


class _Syntax:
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


@define
class _Turn:
    """A stretch of a game, from a position that `given` can set up."""

    seat: str | None
    position: Game
    lines: list[str] = Factory(list)


def as_example(rules: Rules, walk: Playthrough, failure: Failure) -> str:
    """The text of an example that meets the failure that the walk does."""
    syntax = _Syntax(rules, walk.stage.setup)
    writer = _ExampleWriter(rules, walk, failure, syntax)
    turns = _turns(walk, syntax)
    lines = [line for turn in turns for line in turn.lines]
    if failure.kind == "endless":
        return writer.text([], [*lines, "then over  # No game that went on from here has ended."])
    if len(walk.moves) > _SHORT:
        for index in reversed(range(1, len(turns))[-_TURNS_TRIED:]):
            if text := writer.from_position(turns[0].position, turns[index:]):
                return text
    return writer.text([], lines)


class _ExampleWriter:
    """Writes examples for one failure, and tries them."""

    def __init__(self, rules: Rules, walk: Playthrough, failure: Failure, syntax: _Syntax) -> None:
        self._rules = rules
        self._failure = failure
        self._syntax = syntax
        seats = walk.stage.setup.names.seats
        in_order = seats == rules.seats[: len(seats)]
        players = len(seats) if in_order else ", ".join(map(syntax.value, seats))
        self._head = [f"players {players}"] + [
            f"set {syntax.value(name)} = {syntax.value(value)}"
            for name, value in changed_settings(rules).items()
        ]
        invariants = walk.stage.setup.program.invariants
        broken = (f"{i.name}_holds" for i in invariants if i.span == failure.problem.span)
        stem, taken = next(broken, None) or _NAMES[failure.kind], examples_of(rules)
        names = (f"{stem}_{number}".removesuffix("_1") for number in count(1))
        self._name = next(name for name in names if all(e.name.text != name for e in taken))

    def text(self, facts: Sequence[str], lines: Sequence[str]) -> str:
        body = [*self._head, *_packed([f"given {fact}" for fact in facts], "given", ",")]
        body += _packed(lines, _CHANCE, "")
        return "\n    ".join([f"example {self._syntax.value(self._name)}:", *body]) + "\n"

    def from_position(self, start: Game, turns: Sequence[_Turn]) -> str | None:
        lines = [line for turn in turns for line in turn.lines]
        to_move = f"{self._syntax.value(turns[0].seat)} to move"
        usual = set(self._syntax.facts(start))
        every = self._syntax.facts(turns[0].position)

        def still_fails(facts: Sequence[str]) -> Sequence[str] | None:
            return facts if self._fails(self.text([to_move, *facts], lines)) else None

        for facts in ([fact for fact in every if fact not in usual], every):
            if lines and still_fails(facts) is not None:
                return self.text([to_move, *_minimized(facts, still_fails, _FACT_TRIES)], lines)
        return None

    def _fails(self, text: str) -> bool:
        """Whether the example meets the failure, and its moves rather than its facts cause that."""
        rules, source = self._rules, Source("example", f'game ""\n{text}')
        try:
            file = parse(source, rules.limits)
        except RulesError:
            return False
        assert isinstance(file, Ruleset) and isinstance(file.rules[0], Example)
        result = run_against(rules.assembly.ruleset, file.rules[0], {}, rules.limits)
        wanted = self._failure.problem
        return any(
            (cause.span, cause.message) == (wanted.span, wanted.message)
            and not source.text.split("\n")[problem.line - 1].lstrip().startswith("given")
            for problem in result.problems
            if problem.span.source is source
            for cause in problem.related
        )


def _turns(walk: Playthrough, syntax: _Syntax) -> list[_Turn]:
    """Plays the walk again to write its lines, and cuts them where each turn begins."""
    stage = Stage(walk.stage.setup)
    setup, turns = stage.setup, [_Turn(None, stage.game())]

    def write(line: str) -> None:
        begun = [record for record in stage.log if setup.program.events[record[0]].kind == "turn"]
        if begun:
            turns.append(_Turn(setup.names.things[begun[-1][2]], stage.game()))
        turns[-1].lines.append(line)
        stage.log.clear()

    def fall(outcomes: Sequence[int]) -> None:
        for outcome in outcomes:
            chance = stage.machine.chance(stage.memory)
            assert chance is not None
            write(f"{_CHANCE} {syntax.value(setup.names.value(chance.sort, outcome))}")
            stage.fall(outcome)

    try:
        stage.run()
        fall(walk.opening)
        for played in walk.moves:
            index = stage.legal(played.seat).index(played.candidate)
            move = setup.legal_moves(stage.memory, played.seat)[index]
            write(f"{syntax.value(move.seat)} plays {syntax.move(move)}")
            stage.make(played.seat, played.candidate)
            fall(played.outcomes)
    except PlayFault:
        pass  # The last step is the one that goes wrong, and its line is written by now.
    return turns


def _packed(lines: Sequence[str], opening: str, comma: str) -> list[str]:
    """Joins neighbouring lines that have the same opening, as far as a line's width allows."""
    packed: list[str] = []
    for line in lines:
        rest = line.removeprefix(opening)
        joinable = (
            packed and packed[-1].startswith(f"{opening} ") and line.startswith(f"{opening} ")
        )
        if joinable and len(packed[-1]) + len(rest) < _WIDTH:
            packed[-1] += comma + rest
        else:
            packed.append(line)
    return packed
