"""Static checks: the errors and warnings of a ruleset, for every number of players."""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from hoyle.authoring.example_runner import mistakes_in_examples
from hoyle.authoring.programs import programs_of
from hoyle.check import check
from hoyle.check.lints import READ_BY_THE_ENGINE
from hoyle.check.seating import seats_of
from hoyle.errors import Problem, RulesError
from hoyle.game import Rules
from hoyle.game.rules import File, Players, Settings, checked_limits
from hoyle.limits import Limits
from hoyle.rulebook.headcount import headcount
from hoyle.rulebook.stale import sentence_warnings
from hoyle.syntax.rules import Example, Variable
from hoyle.syntax.uses import Usable, Uses
from hoyle.syntax.walk import mentions
from hoyle.variants import Assembly, assemble
from hoyle.variants.draft import in_words, key_of


@frozen
class Proof:
    """What `proofread` found. Examples are checked only once the rules themselves have no error.

    Examples:
        >>> proof = proofread("examples/high_card.rules")
        >>> proof.rules, proof.problems
        (<Rules High card>, ())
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
        rules = Rules(assembly, settings, limits, lazy=True)
        warnings = _warnings(rules)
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


def load_for_testing(
    game: File, variants: Sequence[File], settings: Settings, limits: Limits, players: Players
) -> Rules:
    """Like `hoyle.load`, but checks by lowering the programs that the tests will go on to use."""
    rules = Rules(assemble(game, variants, limits), settings, limits, lazy=True)
    for each in (None, players):
        programs_of(rules).for_seating(rules.outline.seating(each))
    return rules


def warnings_of(rules: Rules) -> tuple[Problem, ...]:
    """The warnings for rules that load, or none if some other number of players has an error."""
    try:
        return _warnings(rules)
    except RulesError:
        return ()


def _warnings(rules: Rules) -> tuple[Problem, ...]:
    found = (*programs_of(rules).warnings(), *rules.assembly.warnings(rules.limits))
    lines = {(problem.file, problem.line) for problem in found}
    unused = (p for p in _changes_to_unused_rules(rules.assembly) if (p.file, p.line) not in lines)
    found += tuple(unused)
    lines = {(problem.file, problem.line) for problem in found}
    found += tuple(p for p in sentence_warnings(rules) if (p.file, p.line) not in lines)
    return tuple(sorted({*found}, key=lambda p: (p.file, p.line, p.column, p.message)))


def _changes_to_unused_rules(assembly: Assembly) -> Iterator[Problem]:
    """The checker lets a variant leave a rule unused, but to change such a rule is a slip."""
    if not assembly.changes:
        return
    ruleset = assembly.ruleset
    roots = tuple(rule for rule in ruleset.rules if not isinstance(rule, Usable | Example))
    reached = map(key_of, Uses(ruleset).reached({*mentions(roots), *READ_BY_THE_ENGINE}))
    # A variable is seen in views, whether or not a rule uses it.
    usable = (r for r in ruleset.rules if isinstance(r, Usable) and not isinstance(r, Variable))
    unused = set(map(key_of, usable)).difference(reached)
    for change in assembly.changes:
        if (key := (change.kind, change.name)) in unused and (
            change.part or change.verb != "added"
        ):
            message = f"this change has no effect: play never reaches {in_words(key)}"
            yield Problem(change.span, message, "no rule in force uses it")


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
