"""Plays one batch of games, in whichever process it is sent to, and sums it up."""

import pickle
import time
from collections import Counter
from functools import lru_cache
from itertools import chain

from attrs import frozen

from hoyle import bots
from hoyle.check import check
from hoyle.core import faults
from hoyle.core.engine import Counting, Results
from hoyle.core.generator import Generator
from hoyle.core.program import ASKED, WINNERS
from hoyle.core.visibility import EventKind, EventType
from hoyle.errors import PlayFault
from hoyle.game import Game, Rules, Setup, candidate_of, latest_step, new_game, state_of
from hoyle.lab.intervals import Sums
from hoyle.lab.totals import Key, Totals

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
        self._program, self._setup = program, Setup(program)
        options = (option for decision in program.decisions for option in decision.options)
        self._actions = [*dict.fromkeys(option.action for option in options)]
        self._events: dict[Key, list[int]] = {}
        for index, event in enumerate(program.events):
            if key := self._key(event):
                self._events.setdefault(key, []).append(index)

    def play(self, series: Series, numbers: range) -> Results:
        """Plays one block of games."""
        if series.challenger or set(series.bots) != {"random"}:
            return self._play_with_bots(series, numbers)
        engine = self._setup.engines.named(series.engine)
        return engine.results(len(numbers), series.seed, (), numbers[0], counts=True, choices=True)

    def ratios(self, blocks: list[Results]) -> dict[Key, Sums]:
        program = self._program
        games = [len(block.winners) for block in blocks]
        decisions = [sum(block.decisions) for block in blocks]
        counts = [block.counts for block in blocks if block.counts]
        per_game = {DECISIONS: decisions}
        if program.score_range != (0, 1):
            for index, seat in enumerate(self._seats):
                per_game["scores", seat] = [sum(block.scores[index]) for block in blocks]
        for action in self._actions:
            per_game["actions", action] = [each.actions.get(action, 0) for each in counts]
        for key, events in self._events.items():
            per_game[key] = [sum(map(each.events.__getitem__, events)) for each in counts]
        for card, thing in enumerate(program.things[1 : program.cards + 1], 1):
            per_game["cards_chosen", thing.name] = [each.chosen[card] for each in counts]
            per_game["cards_moved", thing.name] = [each.cards_moved[card] for each in counts]
        winners = [sum(map(int.bit_count, block.winners)) for block in blocks]
        return {
            **{key: Sums.of(column, games) for key, column in per_game.items()},
            CHOICES: Sums.of([sum(block.choices or ()) for block in blocks], decisions),
            PAR: Sums.of(winners, [count * len(self._seats) for count in games]),
        }

    def _play_with_bots(self, series: Series, numbers: range) -> Results:
        counting = Counting(self._program)
        games, choices = zip(*(self._bot_game(series, n, counting) for n in numbers), strict=True)
        return Results(
            over=[int(game.over) for game in games],
            winners=[state_of(game)[WINNERS] for game in games],
            decisions=[game.moves_made for game in games],
            scores=tuple(zip(*(game.scores.values() for game in games), strict=True)),
            estimates=None,
            choices=choices,
            counts=counting.counts(),
        )

    def _bot_game(self, series: Series, number: int, counting: Counting) -> tuple[Game, int]:
        """A finished game, and the legal moves of all its decisions together."""
        program, names = self._program, [*series.bots]
        if series.challenger:
            names[number % len(names)] = series.challenger
        seeds = Generator.for_game(series.seed, number)
        game, choices = new_game(self._rules, self._setup, seeds.next(), engine=series.engine), 0
        players = [bots.make(name, seeds.next()) for name in names]
        counting.add_log(latest_step(game).log)
        while game.to_move:
            seat = game.to_move[0]
            index = self._setup.indexes[seat]
            decision = program.decisions[state_of(game)[ASKED + index] - 1]
            if game.moves_made >= program.limits.game_length:
                raise PlayFault([faults.too_long(decision.site.span, program.limits)])
            choices += len(game.legal_moves(seat))
            game.play(move := bots.ask(players[index], game, seat))
            candidate = candidate_of(move)
            counting.add_move(decision.options[candidate[0]], candidate)
            counting.add_log(latest_step(game).log)
        return game, choices

    def _key(self, event: EventType) -> Key | None:
        if event.kind is EventKind.FIRED and event.rule not in self._actions:
            return "rules", event.rule
        return TURNS if event.kind is EventKind.TURN else None


_counter = lru_cache(maxsize=MOST_RULESETS)(_Counter)
