"""Plays one batch of games, in whichever process it is sent to, and sums it up."""

import pickle
import time
from collections import Counter
from functools import cached_property, lru_cache
from itertools import chain

from attrs import frozen

from hoyle import wasm
from hoyle.check import check
from hoyle.core.generator import Generator
from hoyle.core.visibility import EventType
from hoyle.game import Rules
from hoyle.interpreter import Machine
from hoyle.lab import stepping
from hoyle.lab.intervals import Sums
from hoyle.lab.totals import Block, Key, Totals

MOST_RULESETS = 64
"""In one comparison. A worker keeps each of them compiled."""

DECISIONS: Key = ("length", "decisions")
TURNS: Key = ("length", "turns")
CHOICES: Key = ("choices", "per decision")
PAR: Key = ("skill", "par")


@frozen
class Series:
    """Games of one ruleset among the same players. Each has a number, which decides its chance."""

    rules: bytes
    """Pickled, so that a worker knows rules that it has seen without reading them again."""
    seats: tuple[str, ...]
    bots: tuple[str, ...]
    challenger: str | None
    """A bot that takes over one seat in each game, going round the table."""
    engine: str | None
    seed: int
    numbers: range
    block: int
    """The engine counts events for so many games together, and intervals come from such blocks."""


def play(series: Series, numbers: range) -> tuple[Totals, float]:
    """Plays some whole blocks of a series. Gives their totals, and the seconds that they took."""
    counter, start = _counter(series.rules, series.seats), time.perf_counter()
    blocks = (numbers[n : n + series.block] for n in range(0, len(numbers), series.block))
    played = [counter.play(series, block) for block in blocks]
    winners = [*chain.from_iterable(block.winners for block in played)]
    challenged = zip(numbers, winners, strict=True) if series.challenger else ()
    totals = Totals(
        Counter(winners),
        Counter(chain.from_iterable(block.decisions for block in played)),
        counter.ratios(played),
        sum(bits >> number % len(series.seats) & 1 for number, bits in challenged),
    )
    return totals, time.perf_counter() - start


class _Counter:
    """Plays games of one ruleset and counts what happens. Its program is traced, to count rules."""

    def __init__(self, pickled: bytes, seats: tuple[str, ...]) -> None:
        self._rules: Rules = pickle.loads(pickled)
        rules, self._seats = self._rules, seats
        program = check(
            rules.assembly.ruleset, seats, rules.given_settings, rules.limits, traced=True
        )
        self._program, self._machine = program, Machine(program)
        options = (option for decision in program.decisions for option in decision.options)
        self._actions = [*dict.fromkeys(option.action for option in options)]
        self._events: dict[Key, list[int]] = {}
        for index, event in enumerate(program.events):
            if key := self._key(event):
                self._events.setdefault(key, []).append(index)

    def play(self, series: Series, numbers: range) -> Block:
        if series.challenger or set(series.bots) != {"random"}:
            tables = (self._seated(series, number) for number in numbers)
        elif series.engine == "interpreter" or not (series.engine or wasm.available()):
            generators = (Generator.for_game(series.seed, number) for number in numbers)
            tables = (stepping.at_random(self._machine, generator) for generator in generators)
        else:
            return self._play_compiled(series.seed, numbers)
        return stepping.play_block(self._machine, tables)

    def ratios(self, blocks: list[Block]) -> dict[Key, Sums]:
        program = self._program
        games = [len(block.winners) for block in blocks]
        decisions = [sum(block.decisions) for block in blocks]
        per_game = {DECISIONS: decisions}
        if program.score_range != (0, 1):
            for index, seat in enumerate(self._seats):
                per_game["scores", seat] = [sum(block.scores[index]) for block in blocks]
        for action in self._actions:
            per_game["actions", action] = [block.actions.get(action, 0) for block in blocks]
        for key, events in self._events.items():
            per_game[key] = [sum(map(block.events.__getitem__, events)) for block in blocks]
        for card, thing in enumerate(program.things[1 : program.cards + 1], 1):
            per_game["cards_chosen", thing.name] = [block.chosen[card] for block in blocks]
            per_game["cards_moved", thing.name] = [block.cards_moved[card] for block in blocks]
        winners = [sum(map(int.bit_count, block.winners)) for block in blocks]
        return {
            **{key: Sums.of(column, games) for key, column in per_game.items()},
            CHOICES: Sums.of([sum(block.choices) for block in blocks], decisions),
            PAR: Sums.of(winners, [count * len(self._seats) for count in games]),
        }

    @cached_property
    def _compiled(self) -> "wasm.Engine":
        return wasm.Engine(self._program)

    def _play_compiled(self, seed: int, numbers: range) -> Block:
        ran = self._compiled.results(len(numbers), seed, (), numbers[0], counts=True, choices=True)
        assert ran.counts is not None and ran.choices is not None
        counts = ran.counts.events, ran.counts.actions, ran.counts.chosen, ran.counts.cards_moved
        return Block(ran.winners, ran.decisions, ran.choices, ran.scores, *counts)

    def _seated(self, series: Series, number: int) -> stepping.Table:
        names, luck = list(series.bots), Generator.for_game(series.seed, number)
        if series.challenger:
            names[number % len(names)] = series.challenger
        return stepping.with_bots(self._rules, series.seats, names, luck)

    def _key(self, event: EventType) -> Key | None:
        if event.kind == "fired" and event.rule not in self._actions and "@" not in event.rule:
            return "rules", event.rule
        return TURNS if event.kind == "turn" else None


_counter = lru_cache(maxsize=MOST_RULESETS)(_Counter)
