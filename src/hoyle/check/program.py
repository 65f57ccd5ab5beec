"""The whole pass, from a ruleset to a program."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from attrs import evolve

from hoyle.check import examples, lints, symbols
from hoyle.check.declarations.board import finished_board
from hoyle.check.declarations.names import build_parts, declare_names, has_won, team_of
from hoyle.check.declarations.settings import Settings
from hoyle.check.environment import Environment, Scope, declared_twice
from hoyle.check.expressions import lower
from hoyle.check.expressions.lower import fixed_scalar
from hoyle.check.flow import endings, steps, triggers, turns
from hoyle.check.flow.context import Context, Lowering, TurnRestarts
from hoyle.check.flow.graph import Linked, link
from hoyle.check.flow.routines import Routine
from hoyle.check.report import LimitExceeded, Mistake
from hoyle.check.seating import Outline, seats_of
from hoyle.check.values import thing
from hoyle.core.program import Invariant, Program
from hoyle.core.scripts import Arrange, Line, Script
from hoyle.errors import Problem, RulesError, UsageError
from hoyle.limits import Limits
from hoyle.syntax import rules
from hoyle.syntax.rules import Ruleset

Named = TypeVar(
    "Named",
    rules.Action,
    rules.Procedure,
    rules.Trigger,
    rules.Ending,
    rules.Invariant,
    rules.Example,
)


def outline(ruleset: Ruleset, settings: Settings, limits: Limits) -> Outline:
    """The seats, the numbers of players, and the settings with the caller's values in force."""
    seats = seats_of(ruleset)
    env = Environment(ruleset, seats.seating(), limits)
    try:
        with _reporting(env):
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
    return _checked(Environment(ruleset, seating, limits), settings, traced)[1]


def review(ruleset: Ruleset, settings: Settings, limits: Limits) -> tuple[Problem, ...]:
    """Check every number of players, and give the warnings that hold for the most."""
    seats = seats_of(ruleset)
    for count in seats.players:
        env = Environment(ruleset, seats.seating(count), limits)
        context, _ = _checked(env, settings, traced=False)
    lints.warn_of_mistakes_in_unused_rules(context)
    lints.warn_of_unused_names(env)
    lints.warn_of_lonely_places(env)
    lints.warn_of_steps_out_of_reach(env)
    return env.report.warnings


def script(ruleset: Ruleset, example: rules.Example, settings: Settings, limits: Limits) -> Script:
    """An example, with a traced program of its own."""
    return scripts(ruleset, [example], settings, limits)[0]


def scripts(
    ruleset: Ruleset, group: Sequence[rules.Example], settings: Settings, limits: Limits
) -> list[Script]:
    """Examples that share one traced program, with the players and settings of the first."""
    first = group[0]
    try:
        seating = seats_of(ruleset).seating(players_of(first))
        settings = {**settings, **_settings_of(Environment(ruleset, seating, limits), first)}
        env = Environment(ruleset, seating, limits)
        with _reporting(env):
            context = _lower(env, settings, traced=True, for_examples=True)
            lowered = [examples.lower_lines(context, example) for example in group]
            roots = [line.block for lines in lowered for line in lines if isinstance(line, Arrange)]
            linked = link(context.graph, [0, *roots])
            program = _assembled(context, linked)
    except UsageError as error:
        raise RulesError([Problem(first.name.span, str(error))]) from None
    restarts = context.lowering.restarts
    pause = restarts.pause if restarts and restarts.turns else None

    def renumbered(line: Line) -> Line:
        return evolve(line, block=linked.roots[line.block]) if isinstance(line, Arrange) else line

    return [
        Script(example.name.text, program, pause, tuple(map(renumbered, lines)), example.name.span)
        for example, lines in zip(group, lowered, strict=True)
    ]


def players_of(example: rules.Example) -> int | tuple[str, ...] | None:
    players = example.players
    return tuple(seat.text for seat in players) if isinstance(players, tuple) else players


def _settings_of(env: Environment, example: rules.Example) -> dict[str, object]:
    values: dict[str, object] = {}
    if example.settings:
        with _reporting(env):
            declare_names(env, {})
            for name, node in example.settings:
                with env.report.noting():
                    value = fixed_scalar(Scope(env), node, "a setting")
                    values[name.text] = env.catalogue.written(value.constant or 0, value.type)
    return values


@contextmanager
def _reporting(env: Environment) -> Iterator[None]:
    try:
        with env.report.noting():
            yield
    except LimitExceeded as excess:
        env.report.add(excess.problem)
    except RecursionError:
        env.report.add(Problem(env.ruleset.span, "these rules are nested too deeply"))
    env.report.raise_problems()


def _checked(env: Environment, settings: Settings, traced: bool) -> tuple[Context, Program]:
    with _reporting(env):
        context = _lower(env, settings, traced, for_examples=False)
        return context, _assembled(context, link(context.graph, [0]))


def _by_name(env: Environment, kind: type[Named]) -> dict[str, Named]:
    found: dict[str, Named] = {}
    for rule in env.rules_of(kind):
        if (first := found.setdefault(rule.name.text, rule)) is not rule:
            env.report.add(declared_twice(rule.name, first.name))
    return found


def _lower(env: Environment, settings: Settings, traced: bool, for_examples: bool) -> Context:
    declare_names(env, settings)
    build_parts(env)
    actions, span = _by_name(env, rules.Action), env.ruleset.span
    _by_name(env, rules.Trigger)
    _by_name(env, rules.Ending)
    _by_name(env, rules.Example)
    procedures, frames = _by_name(env, rules.Procedure), len(env.state)
    lowering = Lowering(env, steps.run, actions, procedures, frames, traced, env.allocate(1, span))
    if for_examples:
        lowering.restarts = TurnRestarts(env.allocate(1, span), env.allocate(1, span))
    context = Context(lowering, Scope(env), "flow", Routine("flow", span))
    triggers.find_watched_zones(context)
    with env.report.noting():
        flow = _the_flow(env)
        context.run(flow.body)
        lowering.graph.barrier()
        endings.test_endings(context, mid_turn=False)
        endings.finish_on_scores(
            context, flow.span, partial(endings.finish, context, flow.span, "", False)
        )
    triggers.lower_deferred(context)
    lints.check_unused_rules(context)
    triggers.lower_deferred(context)
    lowering.calls.finish()
    turns.write_checkpoints(context)
    lints.warn_of_unseen_dead_ends(context)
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
    teams = env.teams()
    dealt_teams = None if teams else tuple(team_of(env, thing(seat)) for seat in env.seats)
    symbols.check_spelling(env)
    return Program(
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
        dealt_teams=dealt_teams,
    )
