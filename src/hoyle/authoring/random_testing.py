"""Random testing: plays seeded random games, and reports the first that goes wrong."""

from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from hoyle import wasm
from hoyle.authoring.blame import blame
from hoyle.authoring.counterexample import as_example, shrink
from hoyle.authoring.playthrough import Failure, Playthrough, random_game, rules_fired
from hoyle.authoring.programs import programs_of
from hoyle.core.generator import Generator
from hoyle.core.program import OVER
from hoyle.errors import Problem
from hoyle.game import Rules, Setup
from hoyle.game.rules import Players
from hoyle.source import Span
from hoyle.syntax import rules as tree
from hoyle.syntax.expressions import Alias

LONGEST = 50_000
"""Decisions after which a game is taken to be endless."""

_ENOUGH_DECISIONS = 10_000
_ENOUGH_GAMES = 500


@frozen
class Finding:
    """Something that went wrong in a random game, with an example that reproduces it.

    Examples:
        >>> import hoyle
        >>> brief = hoyle.Source("brief", 'variant "Brief" of high_card\\nalways brief: turn < 1')
        >>> finding = random_games(hoyle.load("examples/high_card.rules", [brief])).finding
        >>> finding.kind, finding.problem.message
        ('invariant', 'the invariant `brief` is broken')
    """

    kind: Literal["invariant", "stuck", "fault", "endless"]
    problem: Problem
    seats: tuple[str, ...]
    game: int
    """Which game of the run it was, from 1."""
    decisions: int
    """How far into that game it came, before shrinking."""
    example: str
    """The text of an example that fails in the same way."""

    def __str__(self) -> str:
        return (
            f"{self.problem}\n\nThis came in game {self.game}, after {self.decisions:,} decisions. "
            f"To see it again, paste this into the rule file:\n\n{self.example}"
        )


@frozen
class Trials:
    """The result of `random_games`, which stops at its first finding.

    Examples:
        >>> import hoyle
        >>> trials = random_games(hoyle.load("examples/high_card.rules"), games=5)
        >>> trials.games, trials.finding
        (5, None)
    """

    games: int
    decisions: int
    players: tuple[int, ...]
    fired: frozenset[Span]
    finding: Finding | None


def random_games(
    rules: Rules,
    games: int | None = None,
    players: Players = None,
    seed: int = 0,
    longest: int = LONGEST,
    engine: str | None = None,
) -> Trials:
    """Plays with each number of players in turn, unless `players` is given.

    Without `games`, it plays a few seconds' worth. That is counted in decisions and not by the
    clock, so that a run is the same on any machine, and on either `engine`. That is chosen as it is
    for `Rules.new_game`.
    """
    seatings = [rules.outline.seating(p) for p in (rules.players if players is None else [players])]
    setups = [Setup(programs_of(rules).for_seating(seats).program) for seats in seatings[:games]]
    # A default run repays compiling. A thread compiles the next seating while one is played.
    compiling = games is None and engine is None and wasm.available()
    fired: set[Span] = set()
    played = decisions = 0
    finding = None
    while finding is None and not _enough(games, played, decisions, len(seatings)):
        seats, setup = seatings[played % len(seatings)], setups[played % len(seatings)]
        if compiling and played < len(setups):
            for later in setups[played + 1 : played + 2]:
                later.engines.change_over_soon()
            setup.engines.change_over()
        playthrough = random_game(setup, engine, Generator.for_game(seed, played), longest)
        played, decisions = played + 1, decisions + len(playthrough.moves)
        fired.update(
            event.span for event in rules_fired(playthrough.setup.program, playthrough.log)
        )
        if failure := playthrough.failure or _endless(rules, playthrough):
            short = shrink(playthrough, failure)
            # The short game may fail for another seat, and it is the one that the author sees.
            failure = short.failure or failure
            problem, example = blame(rules, short, failure), as_example(rules, short, failure)
            finding = Finding(failure.kind, problem, seats, played, len(playthrough.moves), example)
    counts = tuple(sorted(map(len, seatings[:played])))
    return Trials(played, decisions, counts, frozenset(fired), finding)


def never_fired(rules: Rules, fired: frozenset[Span]) -> Sequence[tuple[str, str, Span]]:
    """The kind, name and place of each rule with steps, and each ending, that took no part."""
    kinds = (tree.Action, tree.Procedure, tree.Trigger, tree.Effect, tree.Reaction, tree.Ending)
    return [
        (type(rule).__name__.lower(), rule.name.text, rule.name.span)
        for rule in rules.assembly.ruleset.rules
        if isinstance(rule, kinds)
        and not isinstance(rule.name.text, Alias)
        and not isinstance(getattr(rule, "cause", None), tree.Resigns)  # No random game has one.
        and not fired & {rule.name.span, rule.span}
    ]


def _enough(games: int | None, played: int, decisions: int, seatings: int) -> bool:
    if games is not None:
        return played >= games
    return played >= seatings and (decisions >= _ENOUGH_DECISIONS or played >= _ENOUGH_GAMES)


def _endless(rules: Rules, playthrough: Playthrough) -> Failure | None:
    if playthrough.state[OVER]:
        return None
    flow = next(rule for rule in rules.assembly.ruleset.rules if isinstance(rule, tree.Flow))
    message = f"the game does not end: it is still going after {len(playthrough.moves):,} decisions"
    hint = "if random play can go on for ever, add an ending such as `draw too_long: turn >= 1000`"
    return Failure("endless", Problem(flow.span, message, hint))
