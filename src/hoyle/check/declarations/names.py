"""Declares all of a game's parts and names, and lays out the state that holds them."""

from collections.abc import Callable
from functools import cache, partial

from hoyle.analysis.folding import NotConstant, add, binary, equal, nonzero, slot, table, within
from hoyle.check.declarations import board, cards, grids, piles, storage
from hoyle.check.declarations.settings import Settings, declare_setting, refuse_unknown
from hoyle.check.declarations.things import count_packs, declare_tables
from hoyle.check.environment import Environment, Lazy, Scope
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.conversions import as_scalar
from hoyle.check.report import Mistake
from hoyle.check.values import Collection, Numbers, Scalar, Value, flag, number, thing
from hoyle.core.expressions import FALSE, TRUE, Expression, Fault, Load, Op, Reduce
from hoyle.core.program import ASKED, OVER, WINNERS
from hoyle.core.refereeing import Refereeing
from hoyle.core.things import NameParts
from hoyle.core.visibility import EVERYBODY, Sort, Variable
from hoyle.errors import Problem
from hoyle.syntax import rules, steps

_ENGINE_NAMES = ("me", "none", "true", "false", "seat", "players", "turn")


def declare_names(env: Environment, settings: Settings) -> None:
    """Make every name known. Nothing is worked out until it is asked for."""
    refuse_unknown(env, settings)
    declare_tables(env)
    cards.declare_card_groups(env)
    uses = cache(partial(piles.uses_of, env))
    for rule in env.ruleset.rules:
        match rule:
            case rules.Setting():
                env.declare(rule.name, partial(declare_setting, env, rule, settings))
            case rules.Shape():
                env.declare(rule.name, partial(board.declare_shape, env, rule))
            case rules.Piece():
                env.declare(rule.name, partial(storage.declare_piece, env, rule))
            case rules.Zone():
                env.declare(rule.name, partial(storage.declare_zone, env, rule, uses))
            case rules.Variable():
                env.declare(rule.name, partial(storage.declare_variable, env, rule))
            case rules.Definition():
                env.declare(rule.name, rule)
    env.links = board.Links(env)
    env.teams = cache(partial(_teams, env))
    _declare_built_ins(env)
    grids.declare_directions(env)
    _refuse_clashes(env)


def build_parts(env: Environment) -> None:
    for shape in env.rules_of(rules.Shape):
        if shape.letters:  # Any rule may name its cells.
            with env.report.noting():
                env.declared(shape.name)
    board.declare_ends(env)
    count_packs(env)
    for declared in list(env.names.values()):
        if isinstance(declared, Lazy):
            with env.report.noting():
                declared.get()
    for zone in env.rules_of(rules.Zone):
        with env.report.noting():
            storage.link_refills(env, zone)
    with env.report.noting():
        storage.fill_first_zone(env)
    cards.write_texts(env)
    with env.report.noting():
        env.links()


def _refuse_clashes(env: Environment) -> None:
    rows = {row.name.text: row.name for t in env.rules_of(rules.Table) for row in t.rows}
    for text, declared in env.names.items():
        if text in _ENGINE_NAMES:
            message = f"`{text}` has a meaning of its own, so a rule cannot be called that"
            env.report.add(Problem(declared.name.span, message, "choose another name"))
        elif text in rows:
            row = Problem(rows[text].span, "it is listed here")
            message = f"`{text}` is already the name of a thing"
            env.report.add(Problem(declared.name.span, message, "choose another name", (row,)))


def _declare_built_ins(env: Environment) -> None:
    span, catalogue = env.ruleset.span, env.catalogue
    env.turn, env.result = env.allocate(1, span), env.allocate(1, span)
    first = env.allocate(5, span)
    env.referee = Refereeing(first, first + 1, first + 2, first + 3, first + 4)
    turns = Numbers(0, env.limits.number)
    env.variables[env.turn] = Variable(
        "turn", env.turn, Sort.NUMBER, EVERYBODY, range(turns.high + 1)
    )
    if any(_drops_out(node) for node in env.nodes):
        env.playing = env.allocate(len(env.seats), span)
        for address, name in enumerate(env.seating, env.playing):
            env.state[address] = 1
            parts = NameParts("playing", (NameParts(name),))
            env.variables[address] = Variable(
                str(parts), address, Sort.FLAG, EVERYBODY, range(2), parts=parts
            )
    locked = "`turn` counts the turns by itself"
    env.built_in = {
        "true": lambda: flag(TRUE),
        "false": lambda: flag(FALSE),
        "seat": lambda: collections.fixed_things(env.seats),
        "players": lambda: number(len(env.seats)),
        "card": lambda: collections.fixed_things(catalogue.of_kind("card")),
        "place": lambda: board.all_places(env),
        "piece": lambda: _all_pieces(env),
        "turn": lambda: env.variable_at(add(env.turn, 0), [env.turn], turns, locked),
        "over": lambda: flag(slot(OVER)),
        "playing": lambda: _seats_where(env, env.is_playing),
        "winners": lambda: _seats_where(env, partial(has_won, env)),
        "to_move": lambda: _seats_where(
            env, lambda seat: nonzero(Load(add(env.seat_index(seat.code), ASKED)))
        ),
    }


def _drops_out(node: object) -> bool:
    return isinstance(node, steps.DropsOut) or (
        isinstance(node, rules.Ending) and node.outcome == "lose"
    )


def _all_pieces(env: Environment) -> Value:
    for piece in env.rules_of(rules.Piece):
        env.declared(piece.name)
    if env.owned or (env.grids and not env.positions):
        message = "`piece` leaves out the pieces that a variable of places holds"
        env.report.warn(env.here, message, "name the variable, as in `ray(...) up to man`")
    return collections.fixed_things(sorted(env.positions))


def _seats_where(env: Environment, test: Callable[[Scalar], Expression]) -> Collection:
    seats = collections.filtered(env, collections.fixed_things(env.seats), test)
    return collections.solidified(env, seats)


def seat_bit(env: Environment, seat: Scalar) -> Expression:
    return table(seat.code, {each: 1 << index for index, each in enumerate(env.seats)})


def has_won(env: Environment, seat: Scalar) -> Expression:
    return nonzero(binary(Op.BIT_AND, slot(WINNERS), seat_bit(env, seat)))


def for_each_seat(env: Environment, name: str) -> list[tuple[Scalar, rules.Definition]]:
    """The value of `score`, `team` or `estimate` for each seat, or nothing if it is not defined."""
    definition = env.names.get(name)
    if not isinstance(definition, rules.Definition):
        return []
    span = definition.name.span
    if len(definition.parameters) != 1:
        message = f"the engine reads `{name}` for each seat, so it must take one argument"
        raise Mistake(span, message, f"write `define {name}(player) = ...`, or choose another name")
    values = (lower.apply(Scope(env), definition, [thing(s)], span) for s in env.seats)
    return [(as_scalar(env, value, definition.value.span), definition) for value in values]


def _teams(env: Environment) -> tuple[int, ...] | None:
    sides = list(env.seats)
    with env.report.noting():
        found = for_each_seat(env, "team")
        for value, definition in found:
            if isinstance(value.code, Fault):
                raise Mistake(definition.value.span, value.code.site.message)
        try:
            sides = [env.evaluator.value(value.code, {}) for value, _ in found] or sides
        except NotConstant:
            return None
    return tuple(sum(1 << i for i, other in enumerate(sides) if other == side) for side in sides)


def team_of(env: Environment, seat: Scalar) -> Expression:
    """The bits of the seats on a seat's team."""
    if (teams := env.teams()) is not None:
        return table(seat.code, dict(zip(env.seats, teams, strict=True)))
    definition = env.names["team"]
    assert isinstance(definition, rules.Definition)

    def side(player: Scalar) -> Scalar:
        value = lower.apply(Scope(env), definition, [player], definition.name.span)
        return as_scalar(env, value, definition.value.span)

    bindings, own = env.named(side(seat))
    return within(bindings, bits_where(env, lambda other: equal(side(other).code, own.code)))


def bits_where(env: Environment, test: Callable[[Scalar], Expression]) -> Expression:
    """The bits of the seats that pass a test."""
    seats = collections.filtered(env, collections.fixed_things(env.seats), test)
    bits = collections.transformed(env, seats, partial(seat_bit, env), env.numbers)
    return collections.reduced(env, Reduce.SUM, bits)
