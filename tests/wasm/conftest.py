"""Ways to hold the compiled engine to the interpreter, which defines what a ruleset means."""

import functools
import random

import pytest

import hoyle
from hoyle import interpreter, wasm
from hoyle.core.engine import Objection
from hoyle.core.generator import Generator
from hoyle.core.program import ASKED, CHANCE
from hoyle.errors import PlayFault
from hoyle.interpreter.machine import Machine
from hoyle.interpreter.why_not import objection
from hoyle.wasm.host import Instance, Native
from hoyle.wasm.layout import OPEN


def outcome_of(action):
    """What a call gives, or the problem that it meets, with its line and its words."""
    try:
        return action()
    except PlayFault as fault:
        return fault.problems[0]


class Stopped(Exception):
    """Both engines have met the same fault."""


class Lockstep:
    """One game, played by the interpreter and by a full build, and compared at every step."""

    def __init__(self, program):
        self.program = program
        self.machine = Machine(program)
        self.module = wasm.compile_module(program, wasm.Build.FULL)
        self.instance = Instance(Native(self.module))
        self.layout = self.module.layout

    def play(self, seed, steps):
        """Plays so many decisions and chances, and gives the fault that stopped it, if any did."""
        self.m, self.rng = self.machine.memory(), random.Random(seed)
        generator = Generator.for_game(seed, 0)
        self.instance.call("seed", seed, 0)
        try:
            self.step(lambda log: self.machine.run(self.m, 0, log), "start")
            for _ in range(steps):
                if self.m[CHANCE]:
                    self.fall(generator)
                elif seats := self.machine.asked(self.m):
                    self.decide(self.rng.choice(seats))
            for seat, score in enumerate(self.program.scores):
                self.same(
                    functools.partial(self.machine.evaluate, self.m, score),
                    functools.partial(self.instance.call, "score", seat),
                )
        except Stopped as stopped:
            return stopped.args[0]
        return None

    def fall(self, generator):
        outcomes = self.same(
            lambda: list(self.machine.outcomes(self.m)), lambda: self.written("outcomes")
        )
        outcome = outcomes[generator.below(len(outcomes))]
        assert self.instance.call("draw") == outcome
        by_hand = self.rng.random() < 0.2
        fall = self.machine.fall if by_hand else self.machine.follow
        self.step(lambda log: fall(self.m, outcome, log), "fall", outcome, int(by_hand))

    def decide(self, seat):
        first = self.layout.first_options[self.m[ASKED + seat] - 1]

        def expected():
            if found := self.machine.legal(self.m, seat):
                return found
            raise self.machine.stuck(self.m, seat)

        def legal():
            words, size = self.written("legal", seat), self.layout.record // 4
            return [
                (words[at] - first, *words[at + 1 :][: len(self.layout.options[words[at]].picks)])
                for at in range(0, len(words), size)
            ]

        move = self.rng.choice(self.same(expected, legal))
        self.object(seat, first)
        self.instance.write("i", self.layout.move, (first + move[0], *move[1:]))
        self.step(lambda log: self.machine.make(self.m, seat, move, log), "play", seat)

    def object(self, seat, first):
        """Asks both why not a move at random, with some of its arguments left open."""
        options = self.machine.decision(self.m, seat).options
        index = self.rng.randrange(len(options))
        arguments = options[index].picks
        wanted = [
            self.rng.choice(pick.values) if pick.values and self.rng.random() < 0.7 else None
            for pick in arguments
        ]
        given = [OPEN if value is None else value for value in wanted]
        self.instance.write("i", self.layout.move, (first + index, *given))

        def compiled():
            if not (words := self.written("why_not", seat)):
                return None
            refusal, lacking, *values = words
            name = None if lacking < 0 else arguments[lacking].name
            return Objection(self.module.refusals[refusal], tuple(values), name)

        self.same(lambda: objection(self.machine, self.m.copy(), seat, index, wanted), compiled)

    def step(self, interpreted, *call):
        def expected():
            interpreted(log := [])
            words = [word for record in log for word in (len(record), *record)]
            return words, self.machine.state(self.m)

        size = len(self.program.initial)
        self.same(expected, lambda: (self.written(*call), self.instance.read("i", 0, size)))

    def written(self, *call):
        count = self.instance.call(*call)
        return list(self.instance.read("i", self.instance.reserve(4 * count), count))

    def same(self, interpreted, compiled):
        expected = outcome_of(interpreted)
        assert outcome_of(compiled) == expected
        if isinstance(expected, hoyle.errors.Problem):
            raise Stopped(expected)
        return expected


@pytest.fixture(scope="session")
def lockstep():
    return Lockstep


@pytest.fixture(scope="session")
def same_playouts():
    """Checks that both engines play the same random games, and gives their tally or fault."""

    def compare(program, games, seed=1):
        expected = outcome_of(lambda: interpreter.Interpreter(program).playouts(games, seed))
        assert outcome_of(lambda: wasm.Engine(program).playouts(games, seed)) == expected
        return expected

    return compare


@pytest.fixture(scope="session")
def program_of():
    """The program of a bundled game or variant by its name, or of a rule text."""

    @functools.cache
    def load(source, players=None, **limits):
        loader = hoyle.loads if "\n" in source else hoyle.load
        return loader(source, limits=hoyle.Limits(**limits)).program(players)

    return load
