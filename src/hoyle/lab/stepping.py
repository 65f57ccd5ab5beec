"""Games in the interpreter, counted exactly as the compiled engine counts them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from hoyle import bots
from hoyle.core.generator import Generator
from hoyle.core.program import OVER, WINNERS
from hoyle.core.visibility import Sort
from hoyle.game import Rules
from hoyle.game.seeds import generator_for
from hoyle.interpreter import Candidate, Machine, Memory, Record, picks, random_move
from hoyle.interpreter.memory import fault
from hoyle.lab.totals import Block

Decide = Callable[[Memory, int, Sequence[Candidate]], Candidate]
"""Picks one of a seat's legal moves."""
Table = tuple[Generator, Decide]
"""The chance and the players of one game."""


def at_random(machine: Machine, generator: Generator) -> Table:
    return generator, lambda m, seat, _: random_move(machine, m, seat, generator)


def with_bots(rules: Rules, seats: Sequence[str], names: Sequence[str], luck: Generator) -> Table:
    """Bots play an ordinary game. The one that is counted follows it, with the same chance."""
    seed = luck.next()
    game = rules.new_game(seats, seed)
    players = [bots.make(name, luck.next()) for name in names]

    def decide(_: Memory, seat: int, legal: Sequence[Candidate]) -> Candidate:
        moves = game.legal_moves(seats[seat])
        move = bots.ask(players[seat], game, seats[seat])
        game.play(move)
        return legal[moves.index(move)]

    return generator_for(seed), decide


def play_block(machine: Machine, tables: Iterable[Table]) -> Block:
    """Plays a game at each table."""
    tally = _Tally(machine)
    winners, decisions, choices, *scores = zip(*(tally.play(*t) for t in tables), strict=True)
    counts = tally.events, tally.actions, tally.chosen, tally.cards_moved
    return Block(winners, decisions, choices, scores, *counts)


class _Tally:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        program = machine.program
        self.events = [0] * len(program.events)
        self.actions: Counter[str] = Counter()
        self.chosen = [0] * len(program.things)
        self.cards_moved = [0] * (program.cards + 1)

    def play(self, generator: Generator, decide: Decide) -> tuple[int, ...]:
        """One game's winners, decisions and choices, and then each seat's score."""
        machine, program = self._machine, self._machine.program
        m, decisions, choices = machine.memory(), 0, 0
        log: list[Record] = []
        machine.run(m, 0, log)
        machine.settle(m, generator, log)
        while not m[OVER] and (asked := machine.asked(m)):
            seat, decision = asked[0], machine.decision(m, asked[0])
            if decisions >= program.limits.game_length:
                raise fault(decision.site, f"the game has not ended after {decisions} decisions")
            legal = machine.legal(m, seat)
            move = decide(m, seat, legal)
            option = decision.options[move[0]]
            decisions, choices = decisions + 1, choices + len(legal)
            self.actions[option.action] += 1
            for pick, argument in zip(picks(option), move[1:], strict=True):
                if pick.sort is Sort.THING:
                    self.chosen[argument] += 1
            machine.make(m, seat, move, log)
            machine.settle(m, generator, log)
            self._drain(log)
        self._drain(log)
        return m[WINNERS], decisions, choices, *(machine.evaluate(m, s) for s in program.scores)

    def _drain(self, log: list[Record]) -> None:
        for record in log:
            self.events[record[0]] += 1
            event = self._machine.program.events[record[0]]
            if event.kind == "card" or event.kind == "cards":
                for card in record[4:5] if event.kind == "card" else record[5:]:
                    self.cards_moved[card] += 1
        log.clear()
