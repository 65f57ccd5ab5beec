"""One game, from its first deal to its end."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any

from attrs import evolve

from hoyle.core import faults
from hoyle.core.engine import BY_CHANCE, Engine, State, Transition
from hoyle.core.program import ASKED, CHANCE, OVER
from hoyle.core.visibility import SPECTATOR
from hoyle.errors import (
    HoyleError,
    IllegalMove,
    OutOfMemory,
    PlayFault,
    Problem,
    SaveError,
    UsageError,
    echoed,
    needing_memory,
    shortened,
)
from hoyle.game import history, move_parsing, origins, rulings, saves, snapshots, turns
from hoyle.game.events import Event
from hoyle.game.history import Chooser, Step
from hoyle.game.moves import Move
from hoyle.game.names import listed
from hoyle.game.playouts import Playouts, run_playouts
from hoyle.game.seeds import generator_for
from hoyle.game.setup import Setup
from hoyle.game.story import narrate
from hoyle.game.views import ALL_SEEING, Viewer, no_such_seat
from hoyle.limits import Limits
from hoyle.types import EngineName, EventJson, Paragraph, Result, View
from hoyle.wording import texts
from hoyle.wording.loader import Given

if TYPE_CHECKING:
    from hoyle.game.rules import Rules

_WORK_OF_A_MOVE = 12
_SLOTS_COPIED_TO_A_UNIT = 200


class NoLegalMove(PlayFault):
    """A seat is asked, and has no legal move."""


class Game:
    """A game in progress, made by `Rules.new_game` or `hoyle.restore`.

    Whoever holds it is the referee. Show a player only what `view`, `history`, `last_events`,
    `legal_moves` and `why_not` give for that seat. One game is for one thread at a time.

    Examples:
        >>> import hoyle
        >>> game = hoyle.load("examples/high_card.rules").new_game(seed=1)
        >>> [str(move) for move in game.legal_moves()]
        ['play Jack', 'play Ace']
        >>> print(game.why_not("play King").message)
        King is not among the cards that you can choose.
        >>> print(game.play("play Jack")[1])
        Jack goes from north's hand to north's table.
        >>> game.to_move
        ('south',)
        >>> game.undo()
        <Move north: play Jack>
    """

    __slots__ = (
        "_engine_name",
        "_generator",
        "_legal",
        "_listing_work",
        "_manual",
        "_rules",
        "_setup",
        "_state",
        "_step",
        "_to_move",
    )

    def __init__(
        self,
        rules: "Rules | None",
        setup: Setup,
        engine_name: str | None,
        state: State,
        step: Step,
        generator: int,
        manual: bool,
    ) -> None:
        self._rules = rules
        self._setup = setup
        self._engine_name = engine_name
        self._state = state
        self._to_move = setup.to_move(state)
        self._legal: dict[str | None, tuple[Move, ...]] = {}
        """The moves that have been listed in this state, by the seat as the caller gave it."""
        self._listing_work = 0
        self._step = step
        self._generator = generator
        self._manual = manual

    @property
    def rules(self) -> "Rules":
        """The rules that it is played by."""
        if self._rules is None:
            raise UsageError("this game began at an arranged position, so it cannot be saved")
        return self._rules

    @property
    def seats(self) -> tuple[str, ...]:
        """The seats, in order of play."""
        return self._setup.names.seats

    @property
    def to_move(self) -> tuple[str, ...]:
        """The seats that owe a decision, or `("chance",)`, or `()` once the game is over."""
        return self._to_move

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._state[OVER] != 0

    @property
    def winners(self) -> tuple[str, ...]:
        """The seats that have won: none unless the `result` is `"won"`."""
        return self._setup.views.winners(self._state)

    @property
    def result(self) -> Result | None:
        """`"won"`, `"drawn"`, `"lost"` by all, or only `"scored"`; `None` before the end."""
        return self._setup.views.result(self._state)

    @property
    def scores(self) -> dict[str, int]:
        """Each seat's score, which may count what is hidden."""
        return dict(zip(self.seats, self._engine.scores(self._state), strict=True))

    @property
    def resigned(self) -> tuple[str, ...]:
        """The seats that have resigned."""
        return self._setup.views.resigned(self._state)

    @property
    def moves_made(self) -> int:
        """How many moves have gone through `play`, with one for each `resign` or `end`."""
        return self._step.number

    def legal_moves(self, seat: str | None = None) -> tuple[Move, ...]:
        """A seat's moves, in a stable order. `seat` is optional where only one is to move."""
        moves = self._legal.get(seat) if seat is None or type(seat) is str else None
        if moves is None:
            index = self._mover(seat)
            try:
                moves = () if index is None else self._list(index)
            except PlayFault as fault:
                raise _blamed(fault, self._step.move) from None
            except MemoryError:
                raise OutOfMemory from None
            self._legal[seat] = moves
        return moves

    def parse_move(self, move: Move | str, seat: str | None = None) -> Move:
        """The legal move that some text means. If there is none, raises `IllegalMove`."""
        names = self._setup.names
        if isinstance(move, Move):
            if seat not in (None, move.seat):
                owner = names.seat(shortened(move.seat))
                raise names.language.say(texts.NOT_YOURS, seat=owner).refusing("not_to_move")
            seat = move.seat
            if move in (legal := self.legal_moves(seat)):
                return legal[legal.index(move)]
        elif not isinstance(move, str):
            raise UsageError(f"a move is a Move or its text, not {type(move).__name__}")
        index = self._mover(seat)
        if index is None and self.over:
            raise names.language.say(texts.GAME_OVER).refusing("game_over")
        if index is None:
            seats = names.language.listed([*map(names.seat, self.to_move)])
            raise names.language.say(texts.NOT_TO_MOVE, seats=seats).refusing("not_to_move")
        setup, legal = self._setup, self.legal_moves(seat)
        if index == BY_CHANCE:
            return move_parsing.find_outcome(setup.notation, self._state, legal, str(move))
        return move_parsing.find_move(
            setup.notation, self._engine, self._state, index, legal, str(move)
        )

    def why_not(self, move: Move | str, seat: str | None = None) -> IllegalMove | None:
        """`None` if `play` would accept the move, and otherwise the refusal that it would raise."""
        try:
            self.parse_move(move, seat)
        except IllegalMove as refusal:
            return refusal.with_traceback(None)
        return None

    def play(self, move: Move | str, seat: str | None = None) -> tuple[Event, ...]:
        """Makes a move, and gives what followed as the mover saw it.

        After an `IllegalMove` or a `PlayFault`, the game is as it was.
        """
        # A move that has just been listed needs no second look.
        listed_moves = self._legal.get(None) or self._legal.get(getattr(move, "seat", None), ())
        for legal in listed_moves if seat is None or seat == getattr(move, "seat", None) else ():
            if legal is move:
                break
        else:
            legal = self.parse_move(move, seat)
        setup, seat_index = self._setup, self._setup.indexes[legal.seat]
        try:
            transition = setup.engines.for_game(self._engine_name).play(
                self._state,
                seat_index,
                legal._candidate,
                None if self._manual else self._generator,
            )
        except PlayFault as fault:
            raise _blamed(fault, legal) from None
        except MemoryError:
            raise OutOfMemory from None
        self._record(legal, transition)
        eyes = ALL_SEEING if seat_index == BY_CHANCE else 1 << seat_index
        return setup.views.deferred_events(transition.trace, eyes)

    def resign(self, seat: str) -> tuple[Event, ...]:
        """Takes a seat out of the game, at any moment, and gives what followed as it saw it.

        The others play on, unless only one side is left, which then wins.

        Examples:
            >>> import hoyle
            >>> game = hoyle.load("examples/high_card.rules").new_game(seed=1)
            >>> [event.text for event in game.resign("south")]
            ['south resigns.', 'The game is won by north.']
        """
        return self._rule(rulings.resignation(self._setup, self._state, seat), seat)

    def end(self, winners: Iterable[str], reason: str = "") -> tuple[Event, ...]:
        """Stops the game, as on a time-out. With no winners it is drawn. Everybody is told why.

        Examples:
            >>> import hoyle
            >>> game = hoyle.load("examples/high_card.rules").new_game(seed=1)
            >>> print(*game.end(["south"], "North's time is up."))
            The game is won by south. North's time is up.
        """
        return self._rule(rulings.ending(self._setup, self._state, winners, reason), None)

    def preview(self, move: Move | str, seat: str | None = None) -> tuple[Event, ...]:
        """The first of the events that `play` would give: those that the mover can be sure of.

        They stop at chance, and where a rule first reads what the mover does not see.

        Examples:
            >>> import hoyle
            >>> game = hoyle.load("examples/high_card.rules").new_game(seed=1)
            >>> print(game.preview("play Jack")[1])
            Jack goes from north's hand to north's table.
        """
        legal, setup = self.parse_move(move, seat), self._setup
        if (index := setup.indexes[legal.seat]) == BY_CHANCE:
            return self.copy().play(legal)
        log, _ = setup.previews.run(self._state, index, legal._candidate, 1 << index)
        return setup.views.events(log, 1 << index)

    def evaluate(self, expression: str, seat: str | None = None) -> Any:
        """The value of any expression of the language, ready for JSON. It can read every secret.

        `me` is the given seat, or else the one that is to move. Raises `RulesError` for a mistake.

        Examples:
            >>> import hoyle
            >>> game = hoyle.load("examples/high_card.rules").new_game(seed=1)
            >>> game.evaluate("hand[me]"), game.evaluate("count(hand[south])")
            (['Jack', 'Ace'], 2)
        """
        if not isinstance(expression, str):
            raise UsageError(f"an expression is text, not {type(expression).__name__}")
        if seat is not None and seat not in self.seats:
            raise no_such_seat(seat, self.seats)
        if seat is None and len(self._to_move) == 1 and self._to_move[0] in self.seats:
            seat = self._to_move[0]
        return self.rules._evaluators[self.seats, expression, seat](self._state)

    def with_rules(self, rules: "Rules", dropping: Collection[str] = ()) -> "Game":
        """A game with no past that goes on from this position by other rules, between turns.

        Each part is carried over by its name. A `UsageError` lists any that cannot be, unless
        they are named in `dropping`. This game stays as it is.
        """
        if not isinstance(rules, type(self.rules)):
            raise UsageError(f"rules are what `hoyle.load` gives, not {type(rules).__name__}")
        try:
            setup = rules.setup(self.seats)
        except UsageError as error:
            raise UsageError(f"these rules cannot seat {listed(self.seats)}: {error}") from None
        old = (self._setup, self._state, self._step)
        start = origins.mended(*old, setup, self._generator, self._manual, dropping)
        return _without_past(rules, setup, self._engine_name, start, self._manual, self.moves_made)

    def view(self, seat: Viewer) -> View:
        """The position as a seat, a spectator (`None`) or `REFEREE` sees it, ready for JSON."""
        # A score can count hidden cards, so none is shown before the end.
        scores = self.scores if self.over else None
        return self._setup.views.view(self._state, seat, self.to_move, scores, self._engine)

    @needing_memory()
    def history(self, seat: Viewer, since: int = 0) -> list[EventJson]:
        """The events so far as that viewer saw them, but for the first `since`, ready for JSON."""
        views, since = self._setup.views, _whole(since, "`since` is a number of events")
        events = history.events_since(views, self._step, views.eyes(seat), since)
        return [event.to_json() for event in events]

    def last_events(self, seat: Viewer, moves: int = 1) -> tuple[Event, ...]:
        """The events of the latest `moves` as that viewer saw them. The set-up counts as one."""
        views = self._setup.views
        steps = history.steps_to(self._step, _whole(moves, "`moves` is a number of moves"))
        return views.events((record for step in steps for record in step.log), views.eyes(seat))

    def narrate(self, events: Iterable[Event | Mapping[str, Any]]) -> list[Paragraph]:
        """The story in one viewer's events, ready for JSON.

        Each paragraph has the `seat` whose move it was, and `sentences`, each with its `kind`,
        `text`, `key` and `values`.
        """
        try:
            return narrate(self._setup.names, events)
        except (LookupError, TypeError, AttributeError) as error:
            raise UsageError("`narrate` takes events as this game gives them") from error

    def key(self) -> tuple[int, ...]:
        """A hashable form of the position, hidden parts and all, without its past or its seed.

        It leaves out what no rule will read again, such as the arguments of the latest move.
        """
        return self._setup.liveness.canonical(self._state)

    def copy(self, seed: int | None = None) -> "Game":
        """An independent game with the same past. Its chance falls alike, unless given a seed."""
        generator = self._generator if seed is None else generator_for(seed).state
        copy = self._at(self._state, self._step, generator)
        copy._legal = self._legal
        return copy

    def worded(
        self, language: Given | None = None, names: Mapping[str, str] | None = None
    ) -> "Game":
        """A copy that speaks another language, or has people's names in place of seats.

        It costs no more than `copy`, so each seat can have its own for each call.
        """
        other = self.copy()
        other._rules = rules = self.rules.worded(language, names)
        other._setup, other._legal = self._setup.worded(rules.language, rules.names), {}
        return other

    def undo(self) -> Move:
        """Takes back the latest move with the chance that followed it, and gives that move."""
        step = self._step
        if step.before is None or step.move is None:
            raise UsageError("there is no move to undo")
        self._state = history.state_before(self._setup, self._engine, step)
        self._to_move, self._legal = self._setup.to_move(self._state), {}
        self._step, self._generator = step.before, step.generator
        return step.move

    def can_take_back(self, seat: str, freely: bool = False) -> bool:
        """Whether the latest move is the seat's own, and neither chance nor a secret came of it.

        Where a host allows it `freely`, the seat need only have made a move.
        """
        return self._to_take_back(seat, freely) is not None

    def take_back(self, seat: str, freely: bool = False) -> Move:
        """A player's undo, of the seat's latest move and all that followed it.

        Unless `can_take_back` allows it, raises `IllegalMove`.
        """
        if (step := self._to_take_back(seat, freely)) is None:
            raise self._setup.names.language.say(texts.NO_TAKE_BACK).refusing("take_back")
        self._step = step
        return self.undo()

    def replay(self) -> Iterator["Game"]:
        """A copy of the game as it stood after the set-up, and then after each move."""
        setup, steps, state = self._setup, history.steps_to(self._step), self._state
        if steps[1:]:
            state = history.state_before(setup, self._engine, steps[1])
        generators = [*(step.generator for step in steps[1:]), self._generator]
        for step, generator in zip(steps, generators, strict=True):
            if step.move is not None:
                state = history.replayed(setup, self._engine, state, [step])
            yield self._at(state, step, generator)

    def playouts(
        self, games: int, seed: int | None = None, engine: EngineName | None = None
    ) -> Playouts:
        """Plays random games on from this position, which stays as it is."""
        return run_playouts(self._setup, games, seed, engine, self._state)

    @needing_memory()
    def dumps(self) -> str:
        """The game as JSON text for `hoyle.restore`. It holds every secret, and the seed."""
        rules, steps = self.rules, history.steps_to(self._step)
        entries, first = [saves.entry(self._setup, step) for step in steps], steps[0]
        if first.checkpoint is not None:
            entries[0] = {"snapshot": self._snapshot(first.checkpoint, first.left, first.number)}
            if named := turns.first_opening(self._setup, steps):
                step, position = named
                by_name = {"position": position, "moves_made": step.number}
                entries[step.number - first.number] |= by_name
        return saves.dumps(
            {
                "rules": [{"name": name, "text": text} for name, text in rules.assembly.texts()],
                "settings": rules.given_settings,
                "seats": self.seats,
                "chance": "manual" if self._manual else "auto",
                "generator": {
                    "start": f"{steps[0].generator:016x}",
                    "now": f"{self._generator:016x}",
                },
                "steps": entries,
            }
        )

    def snapshot(self) -> str:
        """The position without its past, as short text for `Rules.resume`. It holds every secret.

        Examples:
            >>> import hoyle
            >>> rules = hoyle.load("examples/high_card.rules")
            >>> game = rules.new_game(seed=1)
            >>> rules.resume(game.snapshot()).view("north") == game.view("north")
            True
        """
        return self._snapshot(self._state, self._generator, self.moves_made)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes `dumps()` to a file. If that fails, an earlier file of that name is untouched."""
        saves.write(path, self.dumps())

    def __repr__(self) -> str:
        stand = "over" if self.over else f"{listed(self.to_move)} to move"
        return f"<Game {self._setup.program.title}: {self.moves_made} moves made, {stand}>"

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def __reduce__(self) -> tuple[Callable[..., "Game"], tuple[object, ...]]:
        return _unpickled, (self.rules, self.dumps(), self._engine_name)

    @property
    def _engine(self) -> Engine:
        return self._setup.engines.for_game(self._engine_name)

    def _at(self, state: State, step: Step, generator: int) -> "Game":
        return Game(
            self._rules, self._setup, self._engine_name, state, step, generator, self._manual
        )

    def _snapshot(self, state: State, generator: int, moves_made: int) -> str:
        rules, setup = self.rules, self._setup
        seats = [*map(rules.seats.index, self.seats)]
        changes = snapshots.changes(setup.program, state)
        parts = (generator, self._manual, moves_made, seats, changes)
        return snapshots.dumps(snapshots.Snapshot(rules._digest, setup.layout_digest, *parts))

    def _to_take_back(self, seat: str, freely: bool) -> Step | None:
        """The step of the move that a seat may take back, if there is one."""
        if seat not in self.seats:
            raise no_such_seat(seat, self.seats)
        setup, step = self._setup, self._step
        while freely and step.before and type(step.move) is Move and step.move.seat != seat:
            step = step.before
        if type(move := step.move) is not Move or move.seat != seat:
            return None
        index = setup.indexes[seat]

        def is_public() -> bool:
            before = history.state_before(setup, self._engine, step)
            return setup.previews.run(before, index, move._candidate, SPECTATOR)[1]

        final = not freely and (step.outcomes or setup.views.discloses(step.log, index, is_public))
        return None if final else step

    def _mover(self, seat: str | None) -> int | None:
        """The index of the seat that is meant, or `None` if it is not to move."""
        to_move, indexes = self._to_move, self._setup.indexes
        if seat is None:
            if len(to_move) > 1:
                raise UsageError(f"{listed(to_move)} are to move, so say which with `seat=`")
            return indexes[to_move[0]] if to_move else None
        if not isinstance(seat, str) or seat not in indexes:
            raise no_such_seat(seat, self.seats)
        return indexes[seat] if seat in to_move else None

    def _list(self, seat: int) -> tuple[Move, ...]:
        """The legal moves of chance, or of a seat that is to move."""
        setup, state = self._setup, self._state
        if seat == BY_CHANCE:
            outcomes = self._engine.outcomes(state)
            self._listing_work = len(outcomes)
            return setup.chance_moves(state[CHANCE] - 1, outcomes)
        asked = state[ASKED + seat]
        candidates, work = setup.engines.for_game(self._engine_name).legal(state, seat)
        self._listing_work = work + len(candidates)
        if not candidates:
            span = setup.program.decisions[asked - 1].site.span
            raise NoLegalMove([Problem(span, faults.stuck(setup.program, seat))])
        moves = tuple(map(setup.menus[seat, asked].__getitem__, candidates))
        if setup.labels_vary[asked]:
            return tuple(setup.labelled(move, asked, self._engine, state) for move in moves)
        return moves

    @needing_memory()
    def _rule(self, ruling: rulings.Ruling, viewer: Viewer) -> tuple[Event, ...]:
        setup, generator = self._setup, None if self._manual else self._generator
        try:
            transition = rulings.played(setup, self._engine, self._state, ruling, generator)
        except PlayFault as fault:
            raise _blamed(fault, ruling) from None
        self._record(ruling, transition)
        return setup.views.events(transition.log, setup.views.eyes(viewer))

    def _record(self, move: Move, transition: Transition) -> None:
        """Moves on to where a move has led."""
        setup, step, before = self._setup, self._step, self._generator
        self._generator = after = before if transition.generator is None else transition.generator
        checkpoint = None if step.number % setup.checkpoint_gap and step.before else self._state
        self._step = Step(transition.trace, step, step.number + 1, move, before, after, checkpoint)
        self._state = state = transition.state
        self._to_move, self._legal = setup.to_move(state), {}

    def _play_again(self, move: Move, choose: Chooser) -> int:
        """Makes a saved move, with the chance that followed it, and gives the work that it took."""
        setup, engine = self._setup, self._engine
        try:
            after = rulings.played(setup, engine, self._state, move, None)
            if not self._manual:
                after = history.settled(setup, engine, after, self._generator, choose)
        except PlayFault as fault:
            raise _blamed(fault, move) from None
        self._record(move, after)
        return self._listing_work + after.work


def _whole(number: object, wanted: str) -> int:
    if not isinstance(number, Integral) or isinstance(number, bool):
        raise UsageError(f"{wanted}, not {echoed(number)}")
    return int(number)


def _blamed(fault: PlayFault, move: Move | None) -> PlayFault:
    """The fault, naming the move that led to it."""
    cause = f" (after {move.seat} played `{move}`)" if move else ""
    return type(fault)(evolve(each, message=each.message + cause) for each in fault.problems)


def _begun(
    rules: "Rules | None",
    setup: Setup,
    engine: str | None,
    start: Transition,
    generator: int,
    manual: bool,
) -> Game:
    after = generator if start.generator is None else start.generator
    first = Step(start.trace, None, 0, None, generator, after, None)
    return Game(rules, setup, engine, start.state, first, after, manual)


@needing_memory()
def new_game(
    rules: "Rules", setup: Setup, seed: int | None, manual: bool = False, engine: str | None = None
) -> Game:
    """A game from its beginning. The set-up is one of the rules' own, and may be traced."""
    generator = generator_for(seed).state
    start = setup.engines.for_game(engine).start(None if manual else generator)
    return _begun(rules, setup, engine, start, generator, manual)


@needing_memory()
def given_game(
    rules: "Rules", setup: Setup, given: str, seed: int | None, manual: bool, engine: str | None
) -> Game:
    """A game from a position that is given in the words of an example."""
    start = origins.given(
        rules._inquiries[setup.names.seats], setup, given, generator_for(seed), manual
    )
    return _without_past(rules, setup, engine, start, manual, 0)


def _without_past(
    rules: "Rules", setup: Setup, engine: str | None, start: origins.Start, manual: bool, made: int
) -> Game:
    state, generator, origin = start
    first = Step((), None, made, None, generator, generator, state, origin=origin)
    return Game(rules, setup, engine, state, first, generator, manual)


def game_at(
    setup: Setup,
    state: State,
    seed: int | None = None,
    manual: bool = False,
    engine: str | None = None,
) -> Game:
    """A game with no past at an arranged state, as for an example or a bot's guess at the world."""
    stream, start = generator_for(seed), Transition((), tuple(state), None, 0)
    generator = stream.state
    if state[CHANCE] and not manual:
        playing = setup.engines.for_game(engine)
        outcomes = playing.outcomes(state)
        outcome = outcomes[stream.below(len(outcomes))]
        start = playing.play(state, BY_CHANCE, (0, outcome), stream.state)
    return _begun(None, setup, engine, start, generator, manual)


def positioned(game: Game, state: State) -> Game:
    """The game at another state, with no past. Unlike one of `game_at`, it can be saved."""
    state, generator = tuple(state), game._generator
    return game._at(state, Step((), None, 0, None, generator, generator, state), generator)


def resumed(rules: "Rules", text: str | bytes, engine: str | None) -> Game:
    """The game at a snapshot's position."""
    snapshot = snapshots.loads(text)
    if snapshot.rules != rules._digest:
        raise SaveError("the snapshot is of other rules: a file, a variant or a setting differs")
    try:
        setup = rules.setup([rules.seats[index] for index in snapshot.seats])
    except (IndexError, UsageError):
        raise snapshots.damaged() from None
    if snapshot.layout != setup.layout_digest:
        raise SaveError("the snapshot was made under other limits, or by another version of Hoyle")
    state = snapshots.changed(setup.program, snapshot.changes)
    start = origins.Start(state, snapshot.generator, None)
    return _without_past(rules, setup, engine, start, snapshot.manual, snapshot.moves_made)


def restored(rules: "Rules", save: Mapping[str, Any], limits: Limits, engine: str | None) -> Game:
    """The game that a save's moves lead to, when they are played again by its rules."""
    if save["chance"] not in ("auto", "manual"):
        raise saves.damaged("chance", 'it should be "auto" or "manual"')
    if not save["steps"]:
        raise saves.damaged("steps", "the set-up is missing")
    place, manual = "seats", save["chance"] == "manual"
    try:
        setup = rules.setup(save["seats"])
        each = _WORK_OF_A_MOVE + len(setup.program.initial) // _SLOTS_COPIED_TO_A_UNIT
        work, skipped = each * len(save["steps"]), 0
        for index, step in enumerate(save["steps"]):
            if work > limits.replay:
                raise SaveError(f"the save takes too much work to play: {limits.advice('replay')}")
            place = f"steps[{index}]"
            outcomes = saves.Outcomes(setup.names, step, place)
            if index == 0 and "snapshot" in step:
                game, skipped = _opening(rules, save, engine, setup)
            elif index == 0:
                generator = saves.generator(save["generator"], "generator", "start")
                start = (first := setup.engines.for_game(engine)).start(None)
                if not manual:
                    start = history.settled(setup, first, start, generator, outcomes.next)
                game = _begun(rules, setup, engine, start, generator, manual)
            elif index <= skipped:
                continue
            else:
                if "generator" in step:
                    game._generator = saves.generator(step, place, "generator")
                work += game._play_again(_saved_move(game, step, place), outcomes.next)
            outcomes.finish()
    except (SaveError, OutOfMemory):
        raise
    except HoyleError as error:
        raise saves.damaged(place, error) from error
    # Replaying first lets an altered move be named, where the checksum could only say "somewhere".
    saves.verify(save, ["steps"])
    game._generator = saves.generator(save["generator"], "generator", "now")
    return game


def _saved_move(game: Game, step: Mapping[str, Any], place: str) -> Move:
    """The legal move or the ruling that a step of a save names."""
    if ruling := rulings.from_save(game._setup, game._state, step):
        return ruling
    seat, move = (saves.typed(step.get(key), str, f"{place}.{key}") for key in ("seat", "move"))
    return game.parse_move(move, seat)


def _opening(
    rules: "Rules", save: Mapping[str, Any], engine: str | None, setup: Setup
) -> tuple[Game, int]:
    """The game at the snapshot with which a save begins, or failing that at its named position.

    The number is the index of the step that it stands at.
    """
    manual, steps = save["chance"] == "manual", save["steps"]
    try:
        game = resumed(rules, steps[0]["snapshot"], engine)
    except SaveError as error:
        named = (n for n, step in enumerate(steps) if isinstance(step, dict) and "position" in step)
        if (index := next(named, None)) is None:
            raise saves.damaged("steps[0].snapshot", error) from None
        step, place = steps[index], f"steps[{index}]"
        generator = saves.generator(save["generator"], "generator", "start")
        made = saves.typed(step.get("moves_made"), int, f"{place}.moves_made")
        start = origins.restored(setup, step["position"], f"{place}.position", generator, manual)
        return _without_past(rules, setup, engine, start, manual, made), index
    if (game.seats, game._manual) != (setup.names.seats, manual):
        raise saves.damaged("steps[0].snapshot", "its seats or its chance are not the save's")
    game._step.origin = steps[0].get("position")
    return game, 0


def _unpickled(rules: "Rules", text: str, engine: str | None) -> Game:
    """A pickle is trusted anyway, so it may hold a game of any length."""
    return restored(rules, saves.loads(text), Limits(), engine)


def setup_of(game: Game) -> Setup:
    """The program, engines and names behind a game."""
    return game._setup


def state_of(game: Game) -> State:
    """A game's whole state, as its engine takes it."""
    return game._state


def latest_step(game: Game) -> Step:
    """A game's latest move with its log, from which the earlier steps can be reached."""
    return game._step


def is_arranged(game: Game) -> bool:
    """Whether a game began at a position that play did not lead to."""
    return game._rules is None or history.steps_to(game._step)[0].checkpoint is not None
