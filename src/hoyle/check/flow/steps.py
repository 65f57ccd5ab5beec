"""Checks each kind of step, and writes its blocks."""

from collections.abc import Mapping
from functools import partial
from typing import assert_never

from attrs import evolve

from hoyle.analysis.folding import binary, cond, is_cheap, total
from hoyle.check.declarations.names import seat_bit
from hoyle.check.environment import Lazy, trail_name
from hoyle.check.expressions import access, chains, collections, lower
from hoyle.check.expressions.conversions import as_all_of, as_collection, as_number, wrong_sort
from hoyle.check.expressions.scalars import arithmetic, narrowed
from hoyle.check.expressions.unknown_names import unknown_rule
from hoyle.check.flow import (
    actions,
    audiences,
    calls,
    cells,
    choices,
    conditions,
    dice,
    effects,
    endings,
    laws,
    loops,
    movement,
    piles,
    reactions,
    restoring,
    turns,
    variables,
)
from hoyle.check.flow.context import ALL, Context, field_of
from hoyle.check.report import Mistake
from hoyle.check.values import Cell, ErrorValue, Family, Scalar, Value, Zone, members_of, thing
from hoyle.core.expressions import FALSE, Expression, Fault, Load, Op
from hoyle.core.statements import Jump
from hoyle.core.visibility import EventKind
from hoyle.errors import Problem
from hoyle.syntax import expressions as tree
from hoyle.syntax import steps
from hoyle.syntax.rules import Definition

_PARTS_TO_A_STEP = 3
_PARTS_TO_A_ROUTINE = 20
_HANDLES_CARDS = (
    steps.Move,
    steps.Flip,
    steps.Show,
    steps.Shuffle,
    steps.ChooseCards,
    steps.Undo,
    steps.StartAgain,
)
"""Steps that go through hidden cards only to do what they say, which is no leak."""
_NEEDS_THE_FLOW = (
    *(steps.ChooseAction, steps.ChooseValue, steps.ChooseCards, steps.Require),
    *(steps.TakeTurns, steps.AtOnce, steps.Undo, steps.StartAgain),
)


def run(context: Context, block: steps.Block) -> Context:
    """Lower a block's steps, and give the context with the names that they declare."""
    ends_turn, env, graph = context.ends_turn, context.env, context.graph
    block = steps.unmarked(block)
    if context.resigning:
        block = _until_the_flow_is_needed(context, block)
    for index, step in enumerate(block, 1):
        if ends_turn:
            context = evolve(context, ends_turn=index == len(block))
        written, before = None, len(context.routine.in_scope)
        graph.mark(step.span, context.loop_exit)
        with (
            env.report.noting(context.scope.spans),
            env.deeper(step.span, _PARTS_TO_A_STEP),
            graph.writing(None if isinstance(step, _HANDLES_CARDS) else step.span),
        ):
            laws.note_step(context, step)
            written = _step(context, step) or context
        if written and written.scope is context.scope:  # It gives no name to the later steps.
            del context.routine.in_scope[before:]
        context = written or _with_error_values(context, step)
    return context


def _until_the_flow_is_needed(context: Context, block: steps.Block) -> steps.Block:
    """A resignation may have interrupted the flow anywhere, so what follows it cannot ask a seat.

    In a procedure, which other rules may need as it is, such a step ends its block.
    """
    for index, step in enumerate(block):
        if isinstance(step, _NEEDS_THE_FLOW) and context.routine.is_trigger:
            hint = "a seat can resign at any moment, even while others are choosing"
            problem = Problem(step.span, "this cannot be done when a seat resigns", hint)
            context.env.report.add(problem)
        if isinstance(step, _NEEDS_THE_FLOW) or (
            isinstance(step, steps.Named)
            and _until_the_flow_is_needed(context, inner := steps.unmarked(step.body)) != inner
        ):
            return block[: index + isinstance(step, steps.Named)]
    return block


def _with_error_values(context: Context, step: steps.Step) -> Context:
    names: list[tree.Name | None] = []
    match step:
        case steps.Let() | steps.Var() | steps.ChooseCards() | steps.Roll() | steps.Deal():
            names = [step.name]
        case steps.ChooseValue():
            names = [parameter.name for parameter in step.parameters]
    for name in filter(None, names):
        context = context.naming(name.text, ErrorValue())
    return context


def _step(context: Context, step: steps.Step) -> Context | None:
    match step:
        case steps.Let():
            return _let(context, step)
        case steps.Var():
            return variables.declare(context, step)
        case steps.Named():
            return reactions.run_step(context, step)
        case steps.ChooseValue():
            return choices.choose_value(context, step)
        case steps.ChooseCards():
            return choices.choose_cards(context, step)
        case steps.Roll():
            return choices.roll(context, step)
        case steps.Deal():
            return movement.deal(context, step)
        case steps.ChooseAction():
            actions.choose_action(context, step)
        case steps.RollDice():
            dice.roll(context, step)
        case steps.Require():
            _require(context, step)
        case steps.Assign():
            _assign(context, step)
        case steps.If():
            _if(context, step)
        case steps.Branches():
            _branches(context, step)
        case steps.ForEach():
            loops.for_each(context, step)
        case steps.Repeat():
            loops.repeat(context, step)
        case steps.TakeTurns():
            turns.take_turns(context, step)
        case steps.AtOnce():
            turns.at_once(context, step)
        case steps.Move():
            return _move(context, step)
        case steps.Shuffle():
            movement.shuffle(context, step)
        case steps.Flip():
            movement.turn_over(context, step)
        case steps.Show():
            _show(context, step)
        case steps.Say():
            _say(context, step)
        case steps.Do():
            _do(context, step)
        case steps.DoEffect():
            effects.do_effect(context, step)
        case steps.Cancel():
            reactions.cancel(context, step)
        case steps.GoesNext() | steps.AnotherTurn():
            turns.give_turn(context, step)
        case steps.Reverses(span):
            turns.reverse(context, span)
        case steps.DropsOut(seat, span):
            endings.drop_out(
                context, context.kept_scalar(lower.seat(context.scope, seat), span), span
            )
        case steps.ComesBack(seat, span):
            endings.come_back(
                context, context.kept_scalar(lower.seat(context.scope, seat), span), span
            )
        case steps.Undo():
            restoring.undo(context, step)
        case steps.StartAgain():
            restoring.start_again(context, step)
        case steps.Stop():
            context.graph.close(Jump(_exit(context, step)))
        case steps.Discloses():
            pass
        case steps.Original(span):
            raise Mistake(span, "`original` has a meaning only where a variant replaces something")
        case _:
            assert_never(step)
    return None


def _exit(context: Context, step: steps.Stop) -> int:
    """The block at which play goes on after a `stop`."""
    if step.rule is None:
        if context.loop_exit is None:
            hint = "to end the game, make an ending hold, such as `win` or `draw`"
            if context.in_action:
                hint = f"to leave an action or a procedure, write its name after `stop`; {hint}"
            raise Mistake(step.span, "there is no loop here for `stop` to leave", hint)
        return context.loop_exit
    if context.rule_exit is None:
        hint = "it leaves an action, a procedure or a trigger, but not from within `take turns` or "
        hint += "`everyone at once`"
        raise Mistake(step.span, f"`stop {step.rule.text}` cannot stand here", hint)
    name, block = context.rule_exit
    if step.rule.text != name:
        message = f"`stop` leaves only the rule that it is written in, which is `{name}`"
        raise Mistake(step.rule.span, message, f"write `stop {name}`")
    return block


def _let(context: Context, step: steps.Let) -> Context:
    value = lower.value(context.scope, step.value)
    return context.naming(step.name.text, context.kept_value(value, step.span))


def _require(context: Context, step: steps.Require) -> None:
    guards = conditions.guards(context, step.condition, actions.unmet(context, step))
    if not context.in_action:
        hint = "write `if`, or add `where ...` to the choice"
        raise Mistake(
            step.name.span, "`require` limits an action, but this is outside any action", hint
        )
    for guard in guards:
        context.demand(guard.test, guard.refusal)


def _test(context: Context, step: steps.If) -> Expression:
    with context.env.report.noting(context.scope.spans):
        return lower.condition(context.scope, step.condition)
    return Load(FALSE)  # Stands in for a faulty test, so that both blocks are checked.


def _branches(context: Context, step: steps.Branches) -> None:
    """Finds the arm to take, and goes to it by binary search."""
    first = chains.first_to_hold(context.env, [_test(context, arm) for arm in step.arms])
    taken = context.kept(first.code, step.span)
    blocks = [step.otherwise, *(arm.then for arm in step.arms)]

    def search(low: int, high: int) -> None:
        if (middle := (low + high) // 2) == low:
            context.run(blocks[low])
        else:
            test = binary(Op.LT, taken, middle)
            context.graph.branch(test, lambda: search(low, middle), lambda: search(middle, high))

    search(0, len(blocks))


def _if(context: Context, step: steps.If) -> None:
    test = _test(context, step)
    context.graph.branch(test, lambda: context.run(step.then), lambda: context.run(step.otherwise))


def variable(context: Context, node: tree.Expression) -> tuple[Scalar, Cell]:
    """The variable that an assignment names."""
    target = lower.value(context.scope, node)
    if isinstance(target, Scalar) and target.cell:
        is_own = isinstance(node, tree.Name) and not target.cell.options
        if is_own or not _is_borrowed(context, node):
            return evolve(target, type=target.cell.holds or target.type), target.cell
    if isinstance(target, Zone):
        raise Mistake(node.span, "a zone cannot be assigned to", "write `move` or `deal`")
    if not isinstance(target, Scalar):
        raise wrong_sort(context.env, target, "a single variable", node.span)
    hint = "only what is declared with `var` can change"
    if isinstance(node, tree.Name) and node.text in context.env.settings:
        hint = "a setting is fixed for the whole game; declare a `var` that starts at it"
    raise Mistake(node.span, "this is not a variable, so it cannot be changed", hint)


def _is_borrowed(context: Context, node: tree.Expression) -> bool:
    """Whether this is a local name or a definition that reads a variable, and not the variable."""
    if isinstance(node, tree.Name):
        return node.text in context.scope.names or not isinstance(
            context.env.names.get(node.text), Lazy | None
        )
    return not isinstance(node, tree.Index | tree.Field)


def assigned(
    context: Context, target: Scalar, cell: Cell, value: Scalar, node: tree.Expression
) -> Scalar:
    name = cell.options[0].parts.base if cell.options else "this variable"
    value = narrowed(context.env, value, target.type, node.span, f"`{name}`")
    if isinstance(value.code, Fault) and lower.is_literal(context.scope, node):
        raise Mistake(node.span, value.code.site.message)
    return value


def _assign(context: Context, step: steps.Assign) -> None:
    env, span = context.env, step.span
    target, cell = variable(context, step.target)
    if cell.locked:
        raise Mistake(step.target.span, "this cannot be assigned to", cell.locked)
    value = lower.scalar(context.scope, step.value)
    if value.origin and value.origin.position:
        value = context.kept_scalar(value, span)
    if not is_cheap(cell.address):
        cell = evolve(cell, address=context.kept(cell.address, span))
    now = Scalar(Load(cell.address), target.type)
    if step.operator != "=":
        amount = as_number(env, value, step.value.span)
        value = arithmetic(
            env, Op(step.operator), as_number(env, now, step.target.span), amount, span
        )
    value = assigned(context, target, cell, value, step.value)
    if cell.copy:
        piles.assign(context, cell, value, span)
    else:
        variables.store(context, cell, target.type, value.code, span)


def _move(context: Context, step: steps.Move) -> Context:
    if family := cells.moved_variable(context, step):
        cells.move_contents(context, step, family, _assign)
        return context
    env, what = context.env, lower.value(context.scope, step.what)
    if isinstance(what, Scalar) and members_of(what) & env.positions.keys():
        if step.face_down is not None:
            raise Mistake(step.span, "only a card has a face", "for a piece, declare a variable")
        movement.move_piece(context, step, what, lower.value(context.scope, step.target))
        return context
    if (
        not isinstance(what, Zone)
        and members_of(as_collection(env, what, step.what.span)) & env.positions.keys()
    ):
        hint = "write `for each x in ...: move x to ...`"
        raise Mistake(step.what.span, "pieces move one at a time", hint)
    is_alike = isinstance(what, Scalar) and not members_of(what).isdisjoint(env.owned.values())
    if is_alike or (isinstance(what, Family) and access.is_of_places(env, what)):
        hint = "name the variable that holds it, as in `move man from e2 to e4`"
        raise Mistake(step.what.span, "say which place this piece moves from", hint)
    return movement.move_cards(context, step, what)


def _audience(context: Context, node: tree.Expression | None) -> Expression:
    if node is None:
        return ALL
    env = context.env
    seats = as_all_of(env, lower.value(context.scope, node), "seat", node.span)
    bits = (
        cond(collections.contains(env, seats, seat), seat_bit(env, seat), FALSE)
        for seat in map(thing, env.seats)
    )
    return total(bits, Op.BIT_OR)


def _show(context: Context, step: steps.Show) -> None:
    what, audience = lower.value(context.scope, step.what), _audience(context, step.audience)
    is_own = not _is_borrowed(context, step.what)
    if not (is_own and audiences.show_variables(context, what, audience, step.span)):
        movement.show(context, step, audience)


def _say(context: Context, step: steps.Say) -> None:
    sentence, values = lower.message(context.scope, step.message)
    fields = [field_of(str(index), value) for index, value in enumerate(values)]
    context.announce(
        EventKind.SAY, step.span, sentence, fields, audience=_audience(context, step.audience)
    )


def _do(context: Context, step: steps.Do) -> None:
    procedures, name = context.lowering.procedures, step.name.text
    if name not in procedures:
        if isinstance(context.env.names.get(name), Definition):
            hint = "a definition is a value; steps go in a `procedure`"
            raise Mistake(step.name.span, f"`{name}` is a definition, so it cannot be done", hint)
        raise unknown_rule(context.env, "procedure", step.name, procedures)
    procedure = procedures[name]
    context.lowering.used.add(procedure.name.span)
    lower.refuse_miscount(procedure.name, procedure.parameters, len(step.arguments), step.span)
    names = {
        parameter.text: context.kept_value(lower.value(context.scope, argument), argument.span)
        for parameter, argument in zip(procedure.parameters, step.arguments, strict=True)
    }

    def body(inner: Context, arguments: Mapping[str, Value]) -> None:
        context.env.spend(_PARTS_TO_A_ROUTINE)
        if not isinstance(name, tree.Alias):  # Its wrapper has fired under the same name.
            inner.fired(procedure.name.span)
        run = partial(reactions.run_procedure, procedure=procedure, arguments=arguments)
        inner.whole_rule(procedure.body, run)

    label = trail_name(procedure)
    inner = evolve(context.inside(label, step.span, {}), rule=tree.plain(name))
    routine = calls.call(inner, label, procedure.name.span, names, body)
    calls.refuse_circles(inner.scope, routine, set())
    context.routine.procedures.setdefault(routine, step.span)
