"""Runs the examples of the rules in force, line by line.

A house rule is meant to change the game, so it may well overturn an example of the game's own, or
of another variant. Such an example is *changed*. It has *failed* only if it also fails with no
more than its own file and what that file builds on. A change is *meant* if a variant names the
example after `overturns`.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal

from attrs import asdict, evolve, frozen

from hoyle.authoring.playthrough import (
    check_captions,
    check_invariants,
    legal_candidates,
    rules_fired,
)
from hoyle.authoring.programs import Programs, changed_settings, examples_of, programs_of
from hoyle.core.engine import BY_CHANCE, Record, State, Transition
from hoyle.core.expressions import Expression
from hoyle.core.generator import Generator
from hoyle.core.program import CHANCE, OVER, Program
from hoyle.core.scripts import Arrange, Claim, Holds, Line, Outcome, Script, Sees
from hoyle.core.visibility import EventKind, Sort
from hoyle.errors import (
    HoyleError,
    IllegalMove,
    PlayFault,
    Problem,
    RulesError,
    UsageError,
    did_you_mean,
    printable,
    shortened,
)
from hoyle.game import Game, Move, Rules, Setup, game_at
from hoyle.game.names import listed, written
from hoyle.game.rules import Settings
from hoyle.game.rulings import played, resignation
from hoyle.game.turns import random_set_up
from hoyle.game.views import ALL_SEEING
from hoyle.limits import Limits
from hoyle.source import Source, Span
from hoyle.syntax.rules import Example, Ruleset

_MOST_MOVES = 20
_MOST_EVENTS = 10
_UNTRUE = "this does not hold"


@frozen
class ExampleResult:
    """The result of running one example.

    Examples:
        >>> import hoyle
        >>> [result.status for result in run_examples(hoyle.load("examples/high_card.rules"))]
        ['passed']
    """

    name: str
    span: Span
    status: Literal["passed", "failed", "changed"]
    problems: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()
    """What had happened, and the legal moves, where it went wrong."""
    changed_by: tuple[str, ...] = ()
    """The variants, and `NAME=VALUE` for the settings, that overturn it."""
    fired: frozenset[Span] = frozenset()
    variant: str = ""
    """The variant whose example it is, or "" for the game's."""
    meant: bool = False
    """Whether it is changed on purpose: by `overturns`, a setting, or other numbers of players."""

    def __getstate__(self) -> dict[str, Any]:
        return asdict(self, recurse=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An older pickle lacks some fields, which get their defaults."""
        ExampleResult.__init__(self, **state)

    def fails(self, strict: bool = False) -> bool:
        """Whether it has failed, or with `strict`, is changed without that being meant."""
        return self.status == "failed" or (strict and self.status == "changed" and not self.meant)

    @property
    def verdict(self) -> str:
        """In one sentence, what has become of the example."""
        by = ", ".join(self.changed_by)
        if self.variant and by and not self.meant:
            clash = f"The variants {self.variant} and {by} clash"
            return f"{clash}: {self.variant}'s example {self.name} fails under {by}."
        if self.status == "changed":
            unsaid = "" if self.meant else ", which does not name it after `overturns`"
            return f"The example {self.name} is changed by {by}{unsaid}."
        return f"The example {self.name} {'fails' if self.problems else 'passes'}."

    @property
    def reason(self) -> str:
        """In one line, the first thing that goes wrong, or "" if nothing does."""
        if not self.problems:
            return ""
        first = self.problems[0]
        more = (each for each in first.related[:1] if each.message not in first.message)
        cause = ": ".join(problem.message for problem in (first, *more))
        line = first.span.source.text.split("\n")[first.line - 1].strip()
        # A refusal quotes its move, and any other message needs its line.
        is_quoted = "`" in first.message and not first.message.startswith(_UNTRUE)
        return cause if is_quoted else f"`{line}`: {cause}"

    def __str__(self) -> str:
        notes = (f"    {printable(note)}" for note in self.notes)
        return "\n".join((*map(str, self.problems), *notes))


def run_examples(rules: Rules, only: Sequence[str] = ()) -> Iterator[ExampleResult]:
    """Runs each example against the rules in force. `only` names examples, or their variants."""
    only = [only] if isinstance(only, str) else only
    labelled = [(each, {each.name.text, _author(rules, each.span)}) for each in examples_of(rules)]
    known = {label for _, labels in labelled for label in labels if label}
    for name in only:
        if name not in known:
            message = f"no example, and no variant with examples, is called `{shortened(name)}`"
            raise UsageError("; ".join(filter(None, (message, did_you_mean(name, known)))))
    wanted = (each for each, labels in labelled if not only or not labels.isdisjoint(only))
    return (run_example(rules, example) for example in wanted)


def needless_overturns(rules: Rules, results: Sequence[ExampleResult]) -> tuple[Problem, ...]:
    """A warning for each example that still passes under the variant that says it overturns it."""
    passed = {result.span for result in results if result.status == "passed"}
    examples = {each.name.text: each for each in examples_of(rules) if each.name.span in passed}
    return tuple(
        Problem(name.span, f"the example `{name.text}` is not overturned: it still passes")
        for name in rules.assembly.overturned()
        if (example := examples.get(name.text))
        and _passes(rules, example, [*_own(rules, name.span), *_own(rules, example.span)])
    )


def _author(rules: Rules, span: Span) -> str:
    return next((v.name for v in rules.assembly.variants if v.source == span.source), "")


def _own(rules: Rules, span: Span) -> set[str]:
    """The variant that a place is in, and those that it comes after."""
    variants = (v for v in rules.assembly.variants if v.source == span.source)
    return {name for variant in variants for name in (variant.name, *variant.follows)}


def run_example(rules: Rules, example: Example) -> ExampleResult:
    """Runs one example against the rules in force."""
    result = evolve(_run(programs_of(rules), example), variant=_author(rules, example.span))
    return _blame_variants(rules, example, result) if result.problems else result


def mistakes_in_examples(rules: Rules) -> tuple[Problem, ...]:
    """What keeps examples from being run at all, apart from those that a variant has changed."""
    problems: list[Problem] = []
    for example in examples_of(rules):
        mistakes = programs_of(rules).mistakes(example)
        if mistakes and run_example(rules, example).status == "failed":
            problems += mistakes
    return tuple(dict.fromkeys(problems))


def run_against(
    ruleset: Ruleset, example: Example, settings: Settings, limits: Limits
) -> ExampleResult:
    """Runs an example, which need not be the ruleset's own. It passes or it fails."""
    return _run(Programs(ruleset, (), settings, limits), example)


def _run(programs: Programs, example: Example) -> ExampleResult:
    try:
        prepared = programs.script(example)
    except RulesError as error:
        return ExampleResult(example.name.text, example.name.span, "failed", error.problems)
    run = _ScriptRun(prepared)
    problem = run.run()
    fired = frozenset(event.span for event in rules_fired(prepared.program, run.log))
    result = ExampleResult(prepared.name, prepared.span, "passed", fired=fired)
    if problem is None:
        return result
    return evolve(result, status="failed", problems=(problem,), notes=run.notes())


def _blame_variants(rules: Rules, example: Example, failure: ExampleResult) -> ExampleResult:
    variants, settings = rules.assembly.variants, changed_settings(rules)
    own = _own(rules, example.span)
    others = [variant.name for variant in variants if variant.name not in own]
    if not (others or settings) or not _passes(rules, example, [*own]):
        return evolve(failure, changed_by=_clashing_predecessors(rules, example, own))
    meant = True
    suspects = [f"{name}={value}" for name, value in settings.items()]
    if not settings or not _passes(rules, example, [*own, *others]):
        # Variants come in order, so the first that overturns it is found by adding them in turn.
        growing = ((name, [*own, *others[: count + 1]]) for count, name in enumerate(others))
        culprits = (name for name, stack in growing if not _passes(rules, example, stack))
        suspects = others if len(others) == 1 else [next(culprits, others[-1])]
        named = any(name.text == example.name.text for name in rules.assembly.overturned())
        meant = named or _has_other_players(rules, example)
    return evolve(failure, status="changed", changed_by=tuple(suspects), meant=meant)


def _has_other_players(rules: Rules, example: Example) -> bool:
    count = len(example.players) if isinstance(example.players, tuple) else example.players
    return count is not None and count not in rules.players


def _clashing_predecessors(rules: Rules, example: Example, own: set[str]) -> tuple[str, ...]:
    """The variants that the example's own only comes `after`, if it passes without them."""
    needed = {_author(rules, example.span)}
    for variant in reversed(rules.assembly.variants):
        needed.update(variant.builds_on if variant.name in needed else ())
    optional = sorted(own - needed)
    return tuple(optional) if optional and _passes(rules, example, [*needed]) else ()


def _passes(rules: Rules, example: Example, variants: Sequence[str]) -> bool:
    """Whether the example passes with only some of the variants, and no setting changed."""
    try:
        fewer = _with_only(rules, frozenset(variants), example.span.source)
        return not _run(fewer, example).problems
    except HoyleError:
        return False


@lru_cache(maxsize=4)
def _with_only(rules: Rules, variants: frozenset[str], source: Source) -> Programs:
    """The programs for one file's examples, under only some of the variants."""
    fewer = rules.assembly.with_only(variants, rules.limits)
    examples = [example for example in examples_of(rules) if example.span.source == source]
    return Programs(fewer.ruleset, examples, {}, rules.limits)


class _Mismatch(Exception):
    """A line of the example does not hold."""


@lru_cache(maxsize=4)
def _setup(program: Program) -> Setup:
    """Examples that share a program share its closures too."""
    return Setup(program)


class _ScriptRun:
    """One run of a script. It is interpreted, as it runs blocks and expressions of its own."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._setup = _setup(script.program)
        self._engine = self._setup.engines.interpreter
        self._state: State = script.program.initial
        self.log: list[Record] = []
        self._latest = 0
        """Where in the log the latest `given` or move begins."""
        self._arranged = 0
        """Where the latest `given` begins."""
        self._generator = Generator.for_game(0, 0)
        self._outcomes: deque[Outcome] = deque()
        self._blamed: Span = script.span

    def run(self) -> Problem | None:
        """Plays the lines, and gives the first that fails."""
        lines = self._script.lines
        try:
            self._open()
            for line in lines:
                self._run_line(line)
            self._reach_decision()
            if self._outcomes:
                self._blamed = self._outcomes[0].span
                raise _Mismatch("nothing was dealt or rolled for this")
            if not lines or _changes_the_game(lines[-1]):
                legal_candidates(self._script.program, self._engine, self._state)
        except _Mismatch as mismatch:
            return Problem(self._blamed, str(mismatch))
        except PlayFault as fault:
            return Problem(self._blamed, "a rule goes wrong here", related=fault.problems)
        return None

    def notes(self) -> tuple[str, ...]:
        """What happened last and what could be played, to go with a failure."""
        events, game = self._setup.views.events(self.log[self._latest :], ALL_SEEING), self._game()
        story = [event.text for event in events if event.kind != EventKind.FIRED]
        if len(story) > _MOST_EVENTS:
            story = ["...", *story[-_MOST_EVENTS:]]
        notes = ["What happened last:", *(f"    {line}" for line in story)] if story else []
        if game.over:
            notes.append(f"The game is over, and {listed(game.winners or ['nobody'])} won.")
        for seat in game.to_move:
            try:
                notes.append(f"{seat} can: {_shown(game.legal_moves(seat))}")
            except PlayFault:
                notes.append(f"{seat} is to move.")
        return tuple(notes)

    def _game(self) -> Game:
        """The position as a game of its own, to read moves and word refusals."""
        return game_at(self._setup, self._state, seed=0, manual=True, engine="interpreter")

    def _arrive(self, transition: Transition) -> None:
        self._state = transition.state
        self.log += transition.log
        if transition.generator is not None:
            self._generator.state = transition.generator

    def _play(self, move: Move) -> None:
        """Makes a move, and halts at any chance, which a later line may decide."""
        self._arrive(played(self._setup, self._engine, self._state, move, None))

    def _settle(self) -> None:
        """Plays any chance that is due, at random."""
        if self._state[CHANCE]:
            possible = self._engine.outcomes(self._state)
            first = (0, possible[self._generator.below(len(possible))])
            self._arrive(self._engine.play(self._state, BY_CHANCE, first, self._generator.state))

    def _open(self) -> None:
        """Starts the game. Before a `given`, plays at random up to the first turn."""
        program, lines = self._script.program, self._script.lines
        if not (lines and isinstance(lines[0], Arrange) and any(program.referee.turns)):
            self._arrive(self._engine.start(None))
            return
        try:
            stops = tuple(turn.start for turn in program.referee.turns if turn)
            for transition in random_set_up(program, stops, self._generator):
                self._arrive(transition)
        except UsageError as error:
            raise _Mismatch(str(error)) from None

    def _left_side(self, sort: Sort, value: Expression) -> str:
        (number,) = self._engine.evaluate(self._state, [value])
        return f", since the left side is `{written(self._setup.names.value(sort, number))}`"

    def _run_line(self, line: Line) -> None:
        if isinstance(line, Outcome):
            self._outcomes.append(line)
            return
        self._reach_decision()
        self._blamed, logged = line.span, len(self.log)
        match line:
            case Arrange(block):
                self._latest = self._arranged = logged
                self._arrive(self._engine.run(self._state, block, None))
            case Holds(test, _, found):
                if not all(self._engine.evaluate(self._state, [test])):
                    left = self._left_side(*found) if found else ""
                    raise _Mismatch(_UNTRUE + left)
            case Sees():
                self._sees(line)
            case Claim(verb="plays"):
                self._play(self._allowed(line.seat, line.moves[0]))
                self._latest = logged
            case Claim(verb="resigns"):
                try:
                    self._play(resignation(self._setup, self._state, line.seat))
                except IllegalMove as refusal:
                    raise _Mismatch(f"{line.seat} cannot resign: {refusal}") from None
                self._latest = logged
            case Claim(verb="cannot"):
                for text in line.moves:
                    self._forbidden(line, text)
            case Claim():
                self._can(line)

    def _reach_decision(self) -> None:
        while self._state[CHANCE] and self._outcomes:
            outcome = self._outcomes.popleft()
            self._blamed = outcome.span
            try:
                self._play(self._game().parse_move(outcome.text))
            except IllegalMove:
                raise _Mismatch(f"chance cannot give {outcome.text} now") from None
        self._settle()
        if self._setup.to_move(self._state) or self._state[OVER]:
            check_invariants(self._script.program, self._engine, self._state)
            check_captions(self._script.program, self._engine, self._state)

    def _sees(self, claim: Sees) -> None:
        views = self._setup.views
        eyes, where = views.eyes(claim.seat), ""
        if claim.audience is not None:
            seen = bool(self._engine.evaluate(self._state, [claim.audience])[0] & eyes)
        else:
            events = views.events(self.log[self._arranged :], eyes)
            told = [each.text for each in events if _names(each.to_json(), claim.name)]
            seen = bool(told) or _names(self._game().view(claim.seat), claim.name)
            where = f", and was told: {told[0]}" if told else ""
        if seen != claim.expected:
            raise _Mismatch(f"{claim.seat} {'can' if seen else 'cannot'} see {claim.name}{where}")

    def _can(self, claim: Claim) -> None:
        named = {self._allowed(claim.seat, text) for text in claim.moves}
        others = [move for move in self._game().legal_moves(claim.seat) if move not in named]
        if claim.verb == "can only" and others:
            raise _Mismatch(f"{claim.seat} can also play {_shown(others)}")

    def _allowed(self, seat: str, text: str) -> Move:
        try:
            return self._game().parse_move(text, seat)
        except IllegalMove as refusal:
            raise _Mismatch(f"{seat} cannot play `{text}`: {refusal}") from None

    def _forbidden(self, claim: Claim, text: str) -> None:
        refusal = self._game().why_not(text, claim.seat)
        # A move with arguments left out is refused when several legal moves fit it.
        if refusal is None or refusal.rule == "ambiguous_move":
            raise _Mismatch(f"{claim.seat} can play `{text}`")
        if claim.because not in (None, refusal.rule):
            raise _Mismatch(f"`{text}` is refused, but not because of `{claim.because}`: {refusal}")


def _names(data: object, card: str) -> bool:
    """Whether a card is among the values of a view or an event."""
    if isinstance(data, dict | list):
        return any(
            _names(part, card) for part in (data.values() if isinstance(data, dict) else data)
        )
    return data == card


def _changes_the_game(line: Line) -> bool:
    if isinstance(line, Claim):
        return line.verb in ("plays", "resigns")
    return not isinstance(line, Holds | Sees)


def _shown(moves: Sequence[Move]) -> str:
    return listed([f"`{move}`" for move in moves], "or", _MOST_MOVES)
