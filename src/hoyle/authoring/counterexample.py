"""Shrinks a failing game, and writes it as an example that can be pasted into the rule file.

A short game is written move by move from the start. A long one is written as the position of its
last turn, with only the facts that matter. That form is offered only once it has been seen to fail.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count, groupby
from typing import TypeVar

from attrs import Factory, define

from hoyle.authoring.example_runner import run_against
from hoyle.authoring.playthrough import Failure, Luck, Played, Playthrough, random_game
from hoyle.authoring.programs import changed_settings, examples_of
from hoyle.core.decisions import Candidate
from hoyle.core.engine import BY_CHANCE, Engine, State, Transition
from hoyle.core.generator import Generator
from hoyle.core.program import CHANCE
from hoyle.core.things import Cell, NameParts
from hoyle.core.visibility import EventKind
from hoyle.errors import PlayFault, RulesError
from hoyle.game import REFEREE, Game, Move, Rules, Setup, candidate_of, game_at
from hoyle.game.names import written
from hoyle.game.views import ALL_SEEING
from hoyle.source import Source
from hoyle.syntax import parse
from hoyle.syntax.lines import quoted
from hoyle.syntax.rules import Example, Ruleset

Item = TypeVar("Item")

_EFFORT = 20_000
"""Moves to spend on each way of shrinking. A clock would make the result depend on the machine."""
_SHORT_PROBES = [100] * 30
_SHORT = 8
_TURNS_TRIED = 4
_FACT_TRIES = 45
_MOST_OUTCOMES = 1_000
_WIDTH = 92
_NAMES = {"stuck": "nobody_is_stuck", "fault": "no_rule_goes_wrong", "endless": "the_game_ends"}


def shrink(playthrough: Playthrough, failure: Failure) -> Playthrough:
    """A game that fails in the same way, and is no longer. An endless one is cut short."""
    if failure.kind == "endless":
        return _point_of_no_return(playthrough)
    best = _shortest_found(playthrough, failure)

    def still_fails(moves: Sequence[Played]) -> Sequence[Played] | None:
        again = best.replay(moves)
        return again.moves if failure.is_like(again.failure) else None

    tries = _EFFORT // (len(best.moves) + 1)
    return best.replay(_minimized(best.moves, still_fails, tries, every_window=True))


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
        generator = Generator.for_game(1, index)
        playthrough = random_game(best.setup, best.engine_name, generator, len(best.moves) - 1)
        spent, index = (
            spent + len(playthrough.moves) + len(playthrough.opening.outcomes) // 4 + 5,
            index + 1,
        )
        if failure.is_like(playthrough.failure):
            best = playthrough
    return best


def _point_of_no_return(playthrough: Playthrough) -> Playthrough:
    """The shortest prefix of a game from which no random game is seen to end."""

    def hopeless(count: int) -> bool:
        start = playthrough.replay(playthrough.moves[:count])
        # Many short games find an ending that is near but unlikely, and long ones one that is far.
        lengths = [*_SHORT_PROBES, *[len(playthrough.moves) // 10] * 2]
        return all(
            start.branch(Generator.for_game(count, index)).play_randomly(length).legal
            for index, length in enumerate(lengths)
        )

    low, high = 0, 0
    while high < len(playthrough.moves) and not hopeless(high):
        low, high = high + 1, min(2 * high + 1, len(playthrough.moves))
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if hopeless(middle) else (middle + 1, high)
    return playthrough.replay(playthrough.moves[:high])


class _Syntax:
    """Writes the things, moves and positions of one seating as a rule file would."""

    def __init__(self, rules: Rules, setup: Setup) -> None:
        program = setup.program
        self._things = {thing.name: thing.parts for thing in program.things}
        self._variables = {each.name: each.parts for each in program.variables if not each.piece}
        self._zones = {zone.name: zone.parts for zone in program.zones}
        self._quoted = {
            name for _, text in rules.assembly.texts() for name in re.findall(r"'(\w+)'", text)
        }

    def value(self, value: Cell) -> str:
        if isinstance(value, str) and value in self._things:
            return self._indexed(self._things[value])
        return self.name(value) if isinstance(value, str) else written(value)

    def name(self, name: str) -> str:
        # A word of the language can be a name only in quotes, so its file has it in quotes too.
        return name if re.fullmatch(r"\w+", name) and name not in self._quoted else quoted(name)

    def lines(self, moves: Sequence[Move]) -> list[str]:
        """A line for each seat's move. Outcomes of chance that follow each other share lines."""
        lines = []
        for by_chance, run in groupby(moves, lambda move: move.probability is not None):
            if by_chance:
                lines += _packed("chance gives", [self.value(move.args[0]) for move in run], "")
                continue
            for move in run:
                words = (self.name(move.action), *map(self.value, move.args))
                lines.append(f"{self.value(move.seat)} plays {' '.join(words)}")
        return lines

    def facts(self, game: Game) -> list[str]:
        """All that `given` can say of a position. The first zone takes the cards that are left."""
        view, facts = game.view(REFEREE), []
        for piece, details in view["pieces"].items():
            for name, value in details.items():
                who, what = self.value(piece), self.value(value)
                facts.append(f"{who} at {what}" if name == "at" else f"{who}.{name} = {what}")
        for name, value in view["vars"].items():
            facts.append(f"{self._indexed(self._variables[name])} = {self.value(value)}")
        for name, zone in list(view["zones"].items())[1:]:
            cards = " ".join(self.value(card["name"]) for card in zone["cards"])
            facts.append(f"{self._indexed(self._zones[name])} = {cards or 'none'}")
        return facts

    def _indexed(self, parts: NameParts) -> str:
        """Such as `mark[cell[1][2]]`."""
        indexes = (i if isinstance(i, int) else self._indexed(i) for i in parts.indexes)
        return self.name(parts.base) + "".join(f"[{index}]" for index in indexes)


@define
class _Turn:
    """A stretch of a game, from a position that `given` can set up."""

    seat: str | None
    position: Game
    moves: list[Move] = Factory(list)
    """The moves of the seats and of chance."""


def as_example(rules: Rules, playthrough: Playthrough, failure: Failure) -> str:
    """The text of an example that meets the failure that the playthrough does."""
    syntax = _Syntax(rules, playthrough.setup)
    writer = _ExampleWriter(rules, playthrough, failure, syntax)
    turns = _turns(playthrough)
    lines = syntax.lines([move for turn in turns for move in turn.moves])
    if failure.kind == "endless":
        return writer.text([], [*lines, "then over  # No game that went on from here has ended."])
    if len(playthrough.moves) > _SHORT:
        for index in reversed(range(1, len(turns))[-_TURNS_TRIED:]):
            if text := writer.from_position(turns[0].position, turns[index:]):
                return text
    return writer.text([], lines)


class _ExampleWriter:
    """Writes examples for one failure, and tries them."""

    def __init__(
        self, rules: Rules, playthrough: Playthrough, failure: Failure, syntax: _Syntax
    ) -> None:
        self._rules = rules
        self._failure = failure
        self._syntax = syntax
        seats = playthrough.setup.names.seats
        in_order = seats == rules.seats[: len(seats)]
        players = len(seats) if in_order else ", ".join(map(syntax.value, seats))
        self._head = [f"players {players}"] + [
            f"set {syntax.name(name)} = {syntax.value(value)}"
            for name, value in changed_settings(rules).items()
        ]
        invariants = playthrough.setup.program.invariants
        broken = (f"{i.name}_holds" for i in invariants if i.span == failure.problem.span)
        stem, taken = next(broken, None) or _NAMES[failure.kind], examples_of(rules)
        names = (f"{stem}_{number}".removesuffix("_1") for number in count(1))
        self._name = next(name for name in names if all(e.name.text != name for e in taken))

    def text(self, facts: Sequence[str], lines: Sequence[str]) -> str:
        body = [*self._head, *_packed("given", facts, ","), *lines]
        return "\n    ".join([f"example {self._syntax.name(self._name)}:", *body]) + "\n"

    def from_position(self, start: Game, turns: Sequence[_Turn]) -> str | None:
        lines = self._syntax.lines([move for turn in turns for move in turn.moves])
        to_move = f"{self._syntax.value(turns[0].seat)} to move"
        usual = set(self._syntax.facts(start))
        every = self._syntax.facts(turns[0].position)

        def still_fails(facts: Sequence[str]) -> Sequence[str] | None:
            return facts if self._fails([to_move, *facts], lines) else None

        for facts in ([fact for fact in every if fact not in usual], every):
            if lines and still_fails(facts) is not None:
                return self.text([to_move, *_minimized(facts, still_fails, _FACT_TRIES)], lines)
        return None

    def _fails(self, facts: Sequence[str], lines: Sequence[str]) -> bool:
        """Whether the example meets the failure, and its moves rather than its facts cause that."""
        rules, source = self._rules, Source("example", f'game ""\n{self.text(facts, lines)}')
        last_given = source.text.count("\n") - len(lines)
        try:
            file = parse(source, rules.limits)
        except RulesError:
            return False
        assert isinstance(file, Ruleset) and isinstance(file.rules[0], Example)
        result = run_against(rules.assembly.ruleset, file.rules[0], {}, rules.limits)
        wanted = self._failure.problem
        return any(
            (cause.span, cause.message) == (wanted.span, wanted.message)
            and problem.line > last_given
            for problem in result.problems
            if problem.span.source is source
            for cause in problem.related
        )


def _turns(playthrough: Playthrough) -> list[_Turn]:
    """Plays the game again to name its moves, and cuts them where each turn begins."""
    setup, engine = playthrough.setup, playthrough.engine
    turns = [_Turn(None, game_at(setup, setup.program.initial, manual=True))]

    def play(before: Transition, seat: int, candidate: Candidate) -> Transition:
        game = game_at(setup, before.state, manual=True)
        events = setup.views.events(before.log, ALL_SEEING)
        if begun := [event for event in events if event.kind == EventKind.TURN]:
            turns.append(_Turn(begun[-1].data["seat"], game))
        legal = game.legal_moves(None if seat == BY_CHANCE else game.seats[seat])
        turns[-1].moves.append(next(move for move in legal if candidate_of(move) == candidate))
        return engine.play(before.state, seat, candidate, None)

    def fall(at: Transition, luck: Luck) -> Transition:
        for outcome in luck.outcomes:
            at = play(at, BY_CHANCE, (0, outcome))
        for outcome in _outcomes_to_fault(engine, at.state, Generator(luck.generator)):
            at = play(at, BY_CHANCE, (0, outcome))
        return at

    # The last step may be the one that goes wrong, and its move is kept by then.
    with suppress(PlayFault):
        at = fall(engine.start(None), playthrough.opening)
        for played in playthrough.moves:
            at = fall(play(at, played.seat, played.candidate), played.luck)
    return turns


def _outcomes_to_fault(engine: Engine, state: State, generator: Generator) -> list[int]:
    """How the chance that is due falls on its way to a fault. Chance that never stops has none."""
    outcomes: list[int] = []
    try:
        while state[CHANCE] and len(outcomes) < _MOST_OUTCOMES:
            possible = engine.outcomes(state)
            outcomes.append(possible[generator.below(len(possible))])
            state = engine.play(state, BY_CHANCE, (0, outcomes[-1]), None).state
    except PlayFault:
        return outcomes
    return []


def _packed(opening: str, items: Sequence[str], comma: str) -> list[str]:
    """Lines that each have the opening, and as many of the items as a line's width allows."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + 1 + len(item) < _WIDTH:
            lines[-1] += f"{comma} {item}"
        else:
            lines.append(f"{opening} {item}")
    return lines
