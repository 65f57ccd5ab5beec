"""Static checks: the errors and warnings of a ruleset, for every number of players."""

from collections.abc import Sequence

from attrs import evolve, frozen

from hoyle.authoring.example_runner import changed_settings, mistakes_in_examples
from hoyle.check import check, review
from hoyle.check.seating import seats_of
from hoyle.errors import Problem, RulesError
from hoyle.game import Rules
from hoyle.game.rules import File, Settings, checked_limits
from hoyle.limits import Limits
from hoyle.rulebook.headcount import headcount
from hoyle.variants import assemble


@frozen
class Proof:
    """What `proofread` found. Examples are checked only once the rules themselves have no error.

    >>> proof = proofread("tic_tac_toe")
    >>> proof.rules, proof.problems
    (<Rules Tic-tac-toe>, ())
    """

    rules: Rules | None
    problems: tuple[Problem, ...]
    warnings: tuple[Problem, ...] = ()


def proofread(
    game: File,
    variants: Sequence[File] = (),
    settings: Settings | None = None,
    limits: Limits | None = None,
) -> Proof:
    """Checks the rules for every number of players, and then their examples."""
    limits, settings = checked_limits(limits), settings or {}
    try:
        assembly = assemble(game, variants, limits)
        seats = seats_of(assembly.ruleset)
    except RulesError as error:
        return Proof(None, error.problems)
    try:
        rules = Rules(assembly, settings, limits)
        warnings = review(assembly.ruleset, settings, limits)
    except RulesError as error:
        counts: dict[Problem, list[int]] = {}
        for count in seats.players:
            try:
                check(assembly.ruleset, seats.seating(count), settings, limits)
            except RulesError as more:
                for problem in more.problems:
                    counts.setdefault(problem, []).append(count)
        return Proof(None, _once_each(counts, seats.players) or error.problems)
    return Proof(rules, mistakes_in_examples(rules), warnings)


def warnings_of(rules: Rules) -> tuple[Problem, ...]:
    """The warnings for rules that load, or none if some other number of players has an error."""
    try:
        return review(rules.assembly.ruleset, changed_settings(rules), rules.limits)
    except RulesError:
        return ()


def _once_each(counts: dict[Problem, list[int]], players: Sequence[int]) -> tuple[Problem, ...]:
    """A problem that only some numbers of players have says which."""
    alike: dict[object, tuple[Problem, set[int]]] = {}
    for problem, met in counts.items():
        alike.setdefault((problem.span, problem.message), (problem, set()))[1].update(met)
    return tuple(
        problem
        if len(met) == len(players)
        else evolve(problem, message=f"{problem.message} (with {headcount(sorted(met))})")
        for problem, met in alike.values()
    )
