"""The compiled engine."""

import threading
from collections import Counter
from collections.abc import Sequence

from hoyle.core.decisions import Candidate
from hoyle.core.engine import Counts, Listing, Objection, Results, State, Tally, Transition
from hoyle.core.program import Program
from hoyle.errors import UsageError
from hoyle.wasm.host import Instance, Native
from hoyle.wasm.layout import Build
from hoyle.wasm.module import compile_module
from hoyle.wasm.stepper import Stepper


class _Builds:
    """The builds of a program as machine code, each compiled on its first use."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._natives: dict[Build, Native] = {}
        self._compiling = threading.Lock()

    def get(self, build: Build) -> Native:
        with self._compiling:
            if build not in self._natives:
                self._natives[build] = Native(compile_module(self._program, build))
            return self._natives[build]


class _PerThread(threading.local):
    """Gives each thread an instance of its own."""

    def __init__(self, builds: _Builds) -> None:
        self._builds = builds

    def __getattr__(self, name: str) -> Stepper:
        self.stepper = stepper = Stepper(self._builds.get(Build.FULL))
        return stepper


class Engine:
    """Plays a program as WebAssembly. Threads may share it, and then play at the same time.

    Examples:
        >>> import hoyle
        >>> Engine(hoyle.load("examples/high_card.rules").program()).playouts(10, seed=1).decisions
        20
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        self._builds = _Builds(program)
        self._idle: dict[Build, list[Instance]] = {Build.PLAYOUTS: [], Build.COUNTING: []}
        self._own = _PerThread(self._builds)

    def __reduce__(self) -> tuple[type["Engine"], tuple[Program]]:
        return Engine, (self._program,)

    def start(self, generator: int | None) -> Transition:
        """Begins a game."""
        return self._own.stepper.start(generator)

    def legal(self, state: State, seat: int) -> Listing:
        """The legal moves of a seat that is asked."""
        return self._own.stepper.legal(state, seat)

    def outcomes(self, state: State) -> Sequence[int]:
        """How the chance that is due can fall."""
        return self._own.stepper.outcomes(state)

    def play(
        self, state: State, seat: int, candidate: Candidate, generator: int | None
    ) -> Transition:
        """Makes a legal move."""
        return self._own.stepper.play(state, seat, candidate, generator)

    def why_not(
        self, state: State, seat: int, option: int, wanted: Sequence[int | None]
    ) -> Objection | None:
        """Why no move of an option with the wanted arguments can be finished."""
        return self._own.stepper.why_not(state, seat, option, wanted)

    def scores(self, state: State) -> Sequence[int]:
        """Each seat's score."""
        return self._own.stepper.scores(state)

    def read(self, state: State, reading: int, arguments: Sequence[int] = ()) -> tuple[int, ...]:
        """The values of one of the program's readings."""
        return self._own.stepper.reading(state, reading, arguments)

    def broken_invariant(self, state: State) -> int | None:
        """The index of the first invariant that does not hold."""
        return self._own.stepper.broken_invariant(state)

    def playouts(self, games: int, seed: int, start: State | None = None, first: int = 0) -> Tally:
        """Plays games `first` onward of a seed's run, from the beginning or from a state."""
        instance = self._take(Build.PLAYOUTS)
        layout = instance.layout
        starts = () if start is None else (start,)
        _play(instance, starts, 0, games=games, seed=seed, first=first, cap=-1)
        decisions, draws, *wins = instance.read("q", layout.field("decisions"), 2 + layout.seats)
        self._idle[Build.PLAYOUTS].append(instance)
        return Tally(games, decisions, tuple(wins), draws)

    def results(
        self,
        games: int,
        seed: int,
        starts: Sequence[State] = (),
        first: int = 0,
        *,
        cap: int | None = None,
        counts: bool = False,
        choices: bool = False,
    ) -> Results:
        """Plays the same games as `playouts`, and tells how each one ended.

        The games begin from each of `starts` in turn, and are cut short after `cap` decisions.
        Asking for `choices` lists every legal move, which takes longer than drawing one.
        """
        if games < 0 or (cap is not None and cap < 0):
            raise UsageError("A count of games or of decisions cannot be below 0.")
        build = Build.COUNTING if counts or choices else Build.PLAYOUTS
        instance = self._take(build)
        layout = instance.layout
        size = games * layout.result_size
        if counts:
            zeros = bytes(layout.counts_end - layout.event_counts)
            instance.memory[layout.event_counts : layout.counts_end] = zeros
        job = {"games": games, "seed": seed, "first": first, "cap": -1 if cap is None else cap}
        _play(instance, starts, size, **job, results=layout.end, list_moves=choices)

        width, seats = layout.result_size // 8, layout.seats
        table = instance.memory[layout.end : layout.end + size].cast("q")
        over, winners, decisions, offered, *rest = (table[n::width].tolist() for n in range(width))
        results = Results(
            over,
            winners,
            decisions,
            scores=tuple(rest[:seats]),
            estimates=None if self._program.estimates is None else tuple(rest[seats:]),
            choices=offered if choices else None,
            counts=self._counts(instance) if counts else None,
        )
        self._idle[build].append(instance)
        return results

    def _take(self, build: Build) -> Instance:
        """An instance that nobody else is using. One that meets an error is never put back."""
        try:
            return self._idle[build].pop()
        except IndexError:
            return Instance(self._builds.get(build))

    def _counts(self, instance: Instance) -> Counts:
        program, layout = self._program, instance.layout
        actions: Counter[str] = Counter()
        made = instance.read("q", layout.option_counts, len(layout.options))
        for option, count in zip(layout.options, made, strict=True):
            actions[option.action] += count
        return Counts(
            events=instance.read("q", layout.event_counts, len(program.events)),
            actions=dict(actions),
            chosen=instance.read("q", layout.chosen_counts, len(program.things)),
            cards_moved=instance.read("q", layout.card_counts, program.cards + 1),
        )


def _play(instance: Instance, starts: Sequence[State], reserved: int, **job: int) -> None:
    """Runs a job, with its starts laid out after the first `reserved` bytes of the heap."""
    size = instance.layout.state_size
    address = instance.reserve(reserved + size * len(starts)) + reserved
    for index, state in enumerate(starts):
        instance.write_state(address + size * index, state)
    instance.set_job(**job, starts=address, start_count=len(starts), made=-1)
    # The module comes back every few milliseconds, which is when Python can answer Ctrl-C.
    while not instance.call("playouts"):
        pass
