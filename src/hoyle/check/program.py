"""The whole pass, from a ruleset to a program."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import TypeVar

from attrs import evolve

from hoyle.check import captions, examples, lasting, leaks, lints, symbols
from hoyle.check.bypasses import warn_of_bypassed_conditions
from hoyle.check.declarations.board import finished_board
from hoyle.check.declarations.names import build_parts, declare_names, has_won, team_of
from hoyle.check.declarations.settings import Settings
from hoyle.check.environment import Environment, Scope, declared_twice
from hoyle.check.expressions import lower
from hoyle.check.expressions.lower import fixed_scalar
from hoyle.check.flow import (
    audiences,
    dead_ends,
    effects,
    endings,
    piles,
    reactions,
    resigning,
    restoring,
    steps,
    triggers,
    turns,
)
from hoyle.check.flow.context import Context, Lowering
from hoyle.check.flow.graph import Linked, link
from hoyle.check.flow.narration import narrated
from hoyle.check.flow.probes import Probes
from hoyle.check.flow.repetition import History
from hoyle.check.flow.routines import Routine
from hoyle.check.metering import metered, metered_expression
from hoyle.check.report import LimitExceeded, Mistake
from hoyle.check.seating import Outline, seats_of
from hoyle.check.turn_conflicts import warn_of_rival_turns
from hoyle.check.values import thing
from hoyle.core.program import Invariant, Program
from hoyle.core.scripts import Arrange, Holds, Line, Script
from hoyle.errors import Problem, RulesError, UsageError
from hoyle.limits import Limits
from hoyle.source import Span
from hoyle.syntax import rules
from hoyle.syntax.rules import Ruleset

Named = TypeVar(
    "Named",
    rules.Action,
    rules.Procedure,
    rules.Trigger,
    rules.Law,
    rules.Effect,
    rules.Reaction,
    rules.Ending,
    rules.Invariant,
    rules.Example,
)


def outline(ruleset: Ruleset, settings: Settings, limits: Limits) -> Outline:
    """The seats, the numbers of players, and the settings with the caller's values in force."""
    seats = seats_of(ruleset)
    env = Environment(ruleset, seats.seating(), limits)
    try:
        with reporting(env):
            declare_names(env, settings)
            for setting in env.rules_of(rules.Setting):
                with env.report.noting():
                    env.declared(setting.name)
    except RulesError:
        check(ruleset, seats.seating(), settings, limits)  # It finds the other problems as well.
        raise
    return evolve(seats, settings=tuple(env.settings.values()))


def check(
    ruleset: Ruleset,
    seating: Sequence[str],
    settings: Settings,
    limits: Limits,
    traced: bool = False,
) -> Program:
    """The program for one seating. A traced one also has an event for each rule that fires."""
    env = Environment(ruleset, seating, limits)
    with reporting(env):
        return _spellchecked(_lower(env, settings, traced, for_examples=False))


def lowered(env: Environment, settings: Settings) -> tuple[Context, Program]:
    """A game's program, with the context in which more code can be lowered for its states."""
    with reporting(env):
        context = _lower(env, settings, traced=False, for_examples=True)
        return context, _assembled(context, link(context.graph, [0]))


class TracedProgram:
    """One lowering of a seating that serves all its tests: examples, random games and warnings.

    Raises `RulesError` for a mistake in the rules. One in an example spoils only that example.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        seating: Sequence[str],
        settings: Settings,
        limits: Limits,
        group: Sequence[rules.Example] = (),
    ) -> None:
        env = Environment(ruleset, seating, limits)
        with reporting(env):
            self._context = _lower(env, settings, traced=True, for_examples=True)
            self.program = _spellchecked(self._context)
        self._entered = set(env.entered)
        self._lines: dict[Span, list[Line] | RulesError] = {}
        for example in group:
            try:
                with env.report.apart(), reporting(env):
                    self._lines[example.name.span] = examples.lower_lines(self._context, example)
            except RulesError as error:
                self._lines[example.name.span] = error
        self._with_examples: tuple[Program, Linked] | None = None

    def mistakes(self, example: rules.Example) -> tuple[Problem, ...]:
        """What keeps one of the group's examples from being run."""
        lines = self._lines[example.name.span]
        return lines.problems if isinstance(lines, RulesError) else ()

    def script(self, example: rules.Example) -> Script:
        """One of the group's examples, which all share a program."""
        lines = self._lines[example.name.span]
        if isinstance(lines, RulesError):
            raise lines
        program, linked = self._linked_examples()

        def finished(line: Line) -> Line:
            if isinstance(line, Arrange):
                return evolve(line, block=linked.roots[line.block])
            if isinstance(line, Holds):
                meter = partial(metered_expression, self._context.env, program, span=line.span)
                found = line.found and (line.found[0], meter(line.found[1]))
                return evolve(line, test=meter(line.test), found=found)
            return line

        ready = tuple(map(finished, lines))
        return Script(example.name.text, program, ready, example.name.span)

    @cached_property
    def warnings(self) -> tuple[Problem, ...]:
        """Likely slips in the rules. What only an example uses counts as unchecked."""
        env = self._context.env
        if self._lines:
            with suppress(RulesError):
                self._linked_examples()  # Unused rules are lowered into the graph, which spoils it.
        env.entered = self._entered
        lints.warn_of_idle_card_rules(self._context)
        lints.warn_of_mistakes_in_unused_rules(self._context)
        lints.warn_of_unused_refusals(self._context)
        lints.warn_of_unused_names(env)
        lints.warn_of_lonely_places(env)
        leaks.warn_of_leaks(env, self._context.lowering.unmetered or self.program)
        lints.warn_of_steps_out_of_reach(env)
        warn_of_rival_turns(env)
        warn_of_bypassed_conditions(env)
        return env.report.warnings

    def _linked_examples(self) -> tuple[Program, Linked]:
        if self._with_examples is None:
            env = self._context.env
            sound = (lines for lines in self._lines.values() if isinstance(lines, list))
            roots = [line.block for lines in sound for line in lines if isinstance(line, Arrange)]
            with env.report.apart(), reporting(env):
                linked = link(self._context.graph, [0, *roots])
                self._with_examples = _assembled(self._context, linked), linked
        return self._with_examples


def review(ruleset: Ruleset, settings: Settings, limits: Limits) -> tuple[Problem, ...]:
    """Check every number of players, and give the warnings that hold for the most."""
    seats = seats_of(ruleset)
    for count in seats.players:
        traced = TracedProgram(ruleset, seats.seating(count), settings, limits)
    return traced.warnings


def script(ruleset: Ruleset, example: rules.Example, settings: Settings, limits: Limits) -> Script:
    """An example, with a traced program of its own."""
    try:
        seating = seats_of(ruleset).seating(players_of(example))
        settings = {**settings, **settings_of(ruleset, example, seating, limits)}
        return TracedProgram(ruleset, seating, settings, limits, [example]).script(example)
    except UsageError as error:
        raise RulesError([Problem(example.name.span, str(error))]) from None


def players_of(example: rules.Example) -> int | tuple[str, ...] | None:
    players = example.players
    return tuple(seat.text for seat in players) if isinstance(players, tuple) else players


def settings_of(
    ruleset: Ruleset, example: rules.Example, seating: Sequence[str], limits: Limits
) -> dict[str, object]:
    """The values that an example's `set` lines give."""
    values: dict[str, object] = {}
    if example.settings:
        env = Environment(ruleset, seating, limits)
        with reporting(env):
            declare_names(env, {})
            for name, node in example.settings:
                with env.report.noting():
                    value = fixed_scalar(Scope(env), node, "a setting")
                    values[name.text] = env.catalogue.written(value.constant or 0, value.type)
    return values


@contextmanager
def reporting(env: Environment) -> Iterator[None]:
    try:
        with env.report.noting():
            yield
    except LimitExceeded as excess:
        env.report.add(excess.problem)
    except RecursionError:
        env.report.add(Problem(env.ruleset.span, "these rules are nested too deeply"))
    env.report.raise_problems()


def _by_name(env: Environment, kind: type[Named]) -> dict[str, Named]:
    found: dict[str, Named] = {}
    for rule in env.rules_of(kind):
        if (first := found.setdefault(rule.name.text, rule)) is not rule:
            env.report.add(declared_twice(rule.name, first.name))
    return found


def _lower(env: Environment, settings: Settings, traced: bool, for_examples: bool) -> Context:
    declare_names(env, settings)
    lasting.apply_lasting_changes(env)
    build_parts(env)
    actions, span = _by_name(env, rules.Action), env.ruleset.span
    _by_name(env, rules.Trigger)
    _by_name(env, rules.Law)
    _by_name(env, rules.Effect)
    _by_name(env, rules.Reaction)
    _by_name(env, rules.Ending)
    _by_name(env, rules.Example)
    history = History(env)
    procedures, frames = _by_name(env, rules.Procedure), len(env.state)
    lowering = Lowering(
        env, steps.run, actions, procedures, frames, traced, turns.allocate_order(env), history
    )
    history.next_to_move = partial(turns.next_to_move, lowering)
    lowering.narrated = narrated(env.ruleset, procedures)
    env.plays_on = endings.can_play_on(env)
    context = Context(lowering, Scope(env), "flow", Routine("flow", span))
    probes = Probes(context)
    env.repeats, env.can_move = history.repeats, probes.can_move
    triggers.find_watched_zones(context)
    effects.find_effects(context)
    reactions.find_reactions(context)
    with env.report.noting():
        flow = _the_flow(env)
        restoring.prepare(context)
        piles.uncover_first_zone(context)
        context.run(flow.body)
        lowering.graph.barrier()
        endings.test_endings(context, mid_turn=False)
        endings.finish_on_scores(
            context, flow.span, partial(endings.finish, context, flow.span, "", False)
        )
    resigning.write_entries(context)
    triggers.lower_deferred(context)
    lints.check_unused_rules(context)
    probes.write_steps(for_examples)
    triggers.lower_deferred(context)
    effects.refuse_unbounded_nesting(context)
    lowering.calls.finish()
    restoring.abandon_calls(context)
    probes.abandon_calls()
    turns.write_unwinding(context)
    dead_ends.warn_of_unseen_dead_ends(context)
    dead_ends.warn_of_unseen_breaches(context)
    return context


def _the_flow(env: Environment) -> rules.Flow:
    flows = env.rules_of(rules.Flow)
    if not flows:
        hint = "add `flow:` and under it, for instance, `take turns: choose ACTION`"
        raise Mistake(env.ruleset.span, f"{env.ruleset.title} has no order of play", hint)
    for extra in flows[1:]:
        first = Problem(flows[0].span, "the first is here")
        env.report.add(Problem(extra.span, "a game has only one `flow`", "join them", (first,)))
    return flows[0]


def _spellchecked(context: Context) -> Program:
    """The program of the game itself. Its names can be checked only once all of it is lowered."""
    program = _assembled(context, link(context.graph, [0]))
    symbols.check_spelling(context.env)
    return program


def _assembled(context: Context, linked: Linked) -> Program:
    env = context.env
    invariants = []
    for name, rule in _by_name(env, rules.Invariant).items():
        with env.report.noting():
            test = lower.condition(Scope(env), rule.condition)
            invariants.append(Invariant(name, test, rule.name.span))
    scores = estimates = None
    with env.report.noting():
        scores = endings.per_seat_numbers(env, "score")
    with env.report.noting():
        estimates = endings.per_seat_numbers(env, "estimate")
    figures = captions.figures(env)
    teams = env.teams()
    dealt_teams = None if teams else tuple(team_of(env, thing(seat)) for seat in env.seats)
    program = Program(
        title=env.ruleset.title,
        things=env.catalogue.things(),
        seats=env.seats,
        cards=len(env.copies),
        card_tables=env.card_tables,
        teams=teams or tuple(1 << index for index in range(len(env.seats))),
        board=finished_board(env),
        zones=tuple(env.zones.values()),
        variables=tuple(env.variables.values()),
        initial=tuple(env.state),
        frames=context.lowering.frames,
        temps=env.temps,
        blocks=linked.blocks,
        decisions=linked.decisions,
        chances=linked.chances,
        events=tuple(context.graph.events),
        scores=tuple(scores or (has_won(env, thing(seat)) for seat in env.seats)),
        estimates=tuple(estimates) if estimates else None,
        invariants=tuple(invariants),
        limits=env.limits,
        score_range=endings.score_range(env) if scores else (0, 1),
        result=env.result,
        turn=env.turn,
        dealt_teams=dealt_teams,
        figures=figures,
        actions=tuple(context.lowering.asking),
        probes=linked.probes,
        dice=tuple(sorted(env.dice)),
        referee=resigning.linked_entries(context, linked),
    )
    with env.counting_leavers():
        program = audiences.kept_right(env, program)
    context.lowering.unmetered = context.lowering.unmetered or program
    return metered(env, program, linked.spans)
