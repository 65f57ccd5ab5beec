"""Type-checks an expression and lowers it to the core. Definitions are inlined."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import assert_never

from attrs import evolve

from hoyle.analysis.folding import Bindings, NotConstant, binary, cond, negation, within
from hoyle.check.environment import Environment, Lazy, Scope
from hoyle.check.expressions import (
    access,
    chains,
    collections,
    connection,
    conversions,
    piles,
    ranking,
)
from hoyle.check.expressions.collections import solidified
from hoyle.check.expressions.conversions import as_number
from hoyle.check.expressions.functions import FUNCTIONS, Call
from hoyle.check.expressions.operators import operate, side_by_side
from hoyle.check.expressions.scalars import arithmetic, bounds, narrowed, unified
from hoyle.check.expressions.tabulation import tabulated
from hoyle.check.expressions.unknown_names import refuse_unquoted, unknown_name
from hoyle.check.piles import either_origin, in_order
from hoyle.check.report import AlreadyReported, Mistake, counted, listed
from hoyle.check.values import (
    Collection,
    ErrorValue,
    Family,
    Numbers,
    OffBoard,
    Scalar,
    Type,
    Value,
    Zone,
    flag,
    holding,
    members_of,
    number,
    thing,
)
from hoyle.core import expressions as core
from hoyle.core.expressions import Const, Fault, Op
from hoyle.core.texts import Sentence
from hoyle.source import Span
from hoyle.syntax import expressions as tree
from hoyle.syntax.expressions import Expression
from hoyle.syntax.rules import Definition
from hoyle.wording.templates import placeholders

_ENTRIES_TO_A_PART = 50


def value(scope: Scope, node: tree.Expression) -> Value:
    env = scope.env
    with env.deeper(node.span):
        result = _value(scope, node)
        # Whatever uses the result makes tables with an entry for each thing that it could be.
        if isinstance(result, Scalar | Collection):
            env.spend(
                len(members_of(result) or getattr(result, "fixed", None) or ())
                // _ENTRIES_TO_A_PART
            )
        return result


def scalar(scope: Scope, node: tree.Expression) -> Scalar:
    return conversions.as_scalar(scope.env, value(scope, node), node.span)


def numeric(scope: Scope, node: tree.Expression) -> Scalar:
    return conversions.as_number(scope.env, value(scope, node), node.span)


def condition(scope: Scope, node: tree.Expression) -> core.Expression:
    return conversions.as_test(scope.env, value(scope, node), node.span)


def collection(scope: Scope, node: tree.Expression) -> Collection:
    return conversions.as_collection(scope.env, value(scope, node), node.span)


def zone(scope: Scope, node: tree.Expression) -> Zone:
    return conversions.as_zone(scope.env, value(scope, node), node.span)


def seat(scope: Scope, node: tree.Expression) -> Scalar:
    return conversions.as_seat(scope.env, value(scope, node), node.span)


def message(scope: Scope, node: tree.Message) -> tuple[Sentence, list[Scalar]]:
    """A message under its key, and its values. Its first number chooses among plural forms."""
    text = scope.env.texts[node.span]
    values = [scalar(scope, part) for part in node.parts if not isinstance(part, str)]
    fills = {name: index for index, name in enumerate(placeholders(text.template))}
    count = next((name for name, n in fills.items() if isinstance(values[n].type, Numbers)), "")
    return Sentence(evolve(text, count=count), tuple(fills.items())), values


def _value(scope: Scope, node: tree.Expression) -> Value:
    env = scope.env
    match node:
        case tree.Name():
            return _named(scope, node)
        case tree.Number(whole, span):
            if abs(whole) > env.limits.number:
                raise Mistake(
                    span,
                    f"this number is past {env.limits.number:,}, the limit",
                    env.limits.advice("number"),
                )
            return number(whole)
        case tree.Index(target, index, span):
            family, key = value(scope, target), value(scope, index)
            if is_literal(scope, index):
                access.refuse_outside(env, family, key, index.span)
            return access.index(env, family, key, span, index.span)
        case tree.Field(target, name):
            return access.column(env, value(scope, target), name, target.span)
        case tree.Call():
            return _call(scope, node, connection.Terms())
        case tree.Search():
            return _call(scope, node.call, _terms(scope, node))
        case tree.Unary("not", operand):
            return flag(negation(condition(scope, operand)))
        case tree.Unary("empty", operand):
            return flag(_is_empty(scope, operand))
        case tree.Unary("top" | "bottom" as end, operand):
            return piles.end_of(env, end, value(scope, operand), operand.span)
        case tree.Unary(_, operand, span):
            return arithmetic(env, Op.SUB, number(0), numeric(scope, operand), span)
        case tree.Binary(operator, left, right):
            if operator == "-":
                refuse_unquoted(env, left, right)
            return operate(env, node, value(scope, left), value(scope, right))
        case tree.Conditional():
            return _conditional(scope, node)
        case tree.Chain(_, operands):
            return chains.operate_all(env, node, [value(scope, each) for each in operands])
        case tree.Cases():
            return _cases(scope, node)
        case tree.Quantifier():
            return _quantifier(scope, node)
        case tree.Selection():
            return _selection(scope, node)
        case tree.Listing():
            return _listing(scope, node)
        case tree.CanMove():
            return flag(env.can_move(scope, node))
        case tree.Repeats():
            return flag(env.repeats(scope, node))
        case tree.Picture():
            hint = "it gives a value to a variable that each cell of a grid has"
            raise Mistake(node.span, "a picture is no single value", hint)
        case _:
            assert_never(node)


def is_literal(scope: Scope, node: tree.Expression) -> bool:
    """Whether the author wrote this very number or thing, so that it can be judged at once."""
    if isinstance(node, tree.Name):
        return node.text not in scope.names and node.text in scope.env.catalogue.numbers
    return isinstance(node, tree.Number)


def _named(scope: Scope, name: tree.Name) -> Value:
    env = scope.env
    if (local := scope.names.get(name.text)) is not None:
        if isinstance(local, ErrorValue):
            raise AlreadyReported
        return local
    if name.text == "me":
        if scope.me is None:
            hint = "name a seat, or put this inside a turn or an action"
            raise scope.nobodys_turn(
                name.span, "there is no `me` here, as it is nobody's turn", hint
            )
        return scope.me
    match env.names.get(name.text):
        case Lazy() as declared:
            return declared.get()
        case Definition() as definition:
            return apply(scope, definition, (), name.span)
    if name.text in env.built_in:
        return env.built_in[name.text]()
    if name.text in env.catalogue.numbers:
        return thing(env.catalogue.numbers[name.text])
    raise unknown_name(env, name, scope.names)


def _terms(scope: Scope, node: tree.Search) -> connection.Terms:
    env, name, measure = scope.env, node.call.name, node.counting
    function = FUNCTIONS.get(name.text)
    is_defined = isinstance(env.names.get(name.text), Definition)
    for word, term in (("through", node.through), ("over", node.over), ("counting", measure)):
        if term and (is_defined or (function and word not in function.terms)):
            takers = listed([f"`{n}`" for n, f in FUNCTIONS.items() if word in f.terms], "and")
            whose = "the definition " * is_defined
            raise Mistake(term.span, f"{whose}`{name.text}` takes no `{word}`", f"{takers} do")
    through, over = (
        connection.as_filter(env, value(scope, term), kind, term.span) if term else None
        for term, kind in ((node.through, "place"), (node.over, "link"))
    )
    if measure is None:
        return connection.Terms(through, over)
    connection.require_links(env, measure.span)

    def length(link: Scalar) -> Scalar:
        if isinstance(definition := env.names.get(measure.text), Definition):
            return as_number(env, apply(scope, definition, [link], measure.span), measure.span)
        found = as_number(env, access.column(env, link, measure, measure.span), measure.span)
        if found.cell is None and bounds(found).low < 0:
            message = f"`{measure.text}` is {bounds(found).low} for one of the links"
            raise Mistake(measure.span, message, "a length is 0 or more")
        return found

    return connection.Terms(through, over, length)


def _call(scope: Scope, node: tree.Call, terms: connection.Terms) -> Value:
    name = node.name.text
    declared = scope.env.names.get(name)
    if isinstance(declared, Definition):
        return apply(scope, declared, [value(scope, each) for each in node.arguments], node.span)
    if name not in FUNCTIONS:
        if name in scope.names or declared:
            hint = f"for an index, write `{name}[...]`"
            raise Mistake(
                node.name.span, f"`{name}` is not a definition that takes arguments", hint
            )
        raise unknown_name(scope.env, node.name, FUNCTIONS)
    function = FUNCTIONS[name]
    if len(node.arguments) not in function.arities:
        given = counted(len(node.arguments), "argument")
        raise Mistake(node.span, f"`{name}` cannot take {given}", f"write `{function.usage}`")
    with scope.env.counting_leavers() if name == "position" else nullcontext():
        values = tuple(value(scope, argument) for argument in node.arguments)
    spans = tuple(argument.span for argument in node.arguments)
    return function.make(Call(scope.env, values, spans, node.span, terms))


def refuse_miscount(
    name: tree.Name, parameters: Sequence[tree.Name], given: int, span: Span
) -> None:
    if given != len(parameters):
        text = name.text
        usage = f"{text}({', '.join(each.text for each in parameters)})" if parameters else text
        takes = counted(len(parameters), "argument")
        raise Mistake(
            span, f"`{text}` takes {takes}, but has {given or 'none'}", f"write `{usage}`"
        )


def apply(scope: Scope, definition: Definition, arguments: Sequence[Value], span: Span) -> Value:
    env = scope.env
    refuse_miscount(definition.name, definition.parameters, len(arguments), span)
    bindings: Bindings = ()
    names: dict[str, Value] = {}
    for parameter, argument in zip(definition.parameters, arguments, strict=True):
        if isinstance(argument, Scalar):
            needed, argument = env.named(argument)
            bindings += needed
        names[parameter.text] = argument
    inner = scope.entering(definition.name.text, span, names)
    with env.report.noting(inner.spans):
        result = value(inner, definition.value)
        if change := env.lasting.get(definition.name.text):
            result = bound(*change(inner, [*names.values()], result))
        varying = [a for a in names.values() if isinstance(a, Scalar) and a.constant is None]
        return bound(bindings, tabulated(env, result, varying))
    raise AlreadyReported


def bound(bindings: Bindings, result: Value) -> Value:
    match result:
        case _ if not bindings:
            return result
        case Scalar(code, type_, origin):
            found_in = origin and _zone_within(bindings, origin)
            return Scalar(within(bindings, code), type_, found_in)
        case Collection() if result.fixed is None:
            found_in = result.origin and _zone_within(bindings, result.origin)
            return evolve(result, bindings=bindings + result.bindings, origin=found_in)
        case Zone():
            return _zone_within(bindings, result)
        case Family():
            return evolve(result, base=within(bindings, result.base))
    return result


def _zone_within(bindings: Bindings, inner: Zone) -> Zone:
    position, label = (part and within(bindings, part) for part in (inner.position, inner.label))
    address, off = within(bindings, inner.address), inner.off_board
    off = off and OffBoard(within(bindings, off.is_on), within(bindings, off.address))
    return evolve(inner, address=address, owner=None, position=position, label=label, off_board=off)


def _is_empty(scope: Scope, node: tree.Expression) -> core.Expression:
    env, operand = scope.env, value(scope, node)
    if isinstance(operand, Scalar) and not collections.may_be_a_list(env, operand):
        hint = "for a single value, write `is none`"
        raise conversions.wrong_sort(env, operand, "a zone or a collection", node.span, hint)
    return negation(collections.exists(env, conversions.as_collection(env, operand, node.span)))


def _conditional(scope: Scope, node: tree.Conditional) -> Value:
    test = condition(scope, node.condition)
    return _one_of(scope.env, node, test, value(scope, node.then), value(scope, node.otherwise))


def _cases(scope: Scope, node: tree.Cases) -> Value:
    env, tests = scope.env, [condition(scope, test) for test in node.parts[:-1:2]]
    bindings, taken = env.named(chains.first_to_hold(env, tests))
    arms = (node.parts[-1], *node.parts[1::2])

    def join(
        low: tuple[int, Expression, Value], high: tuple[int, Expression, Value]
    ) -> tuple[int, Expression, Value]:
        pair = tree.Conditional(node, low[1], high[1], node.span)
        return low[0], pair, _one_of(env, pair, binary(Op.LT, taken.code, high[0]), low[2], high[2])

    values = [(n, arm, value(scope, arm)) for n, arm in enumerate(arms)]
    return bound(bindings, chains.balanced(join, values)[2])


def _one_of(
    env: Environment, node: tree.Conditional, test: core.Expression, then: Value, otherwise: Value
) -> Value:
    match then, otherwise:
        case Scalar(), Scalar():
            (then, otherwise), type_ = unified(env, [then, otherwise], node.span)
            if isinstance(test, Const):
                return then if test.value else otherwise
            origin = either_origin(test, then.origin, otherwise.origin)
            return Scalar(cond(test, then.code, otherwise.code), type_, origin)
        case Zone(picked_from=None), Zone(picked_from=None):
            options = tuple(dict.fromkeys(then.options + otherwise.options))
            return Zone(cond(test, then.address, otherwise.address), options)
    a = conversions.as_collection(env, then, node.then.span)
    b = conversions.as_collection(env, otherwise, node.otherwise.span)
    return collections.one_of(env, test, *side_by_side(env, a, b, node), node.span)


def _quantifier(scope: Scope, node: tree.Quantifier) -> Scalar:
    source = in_order(scope.env, collection(scope, node.source))

    def counts(member: Scalar) -> core.Expression:
        holds = condition(scope.with_name(node.name.text, member), node.condition)
        return negation(holds) if node.word == "all" else holds

    found = collections.exists(scope.env, source, counts)
    return flag(found if node.word == "any" else negation(found))


def _selection(scope: Scope, node: tree.Selection) -> Scalar | Collection:
    env, source = scope.env, in_order(scope.env, collection(scope, node.source))
    name = node.name.text
    sample = scope.with_name(name, Scalar(core.Temp(env.temp()), source.type, source.origin))
    result = source
    if test := node.condition:
        condition(sample, test)
        result = collections.filtered(
            env, result, lambda member: condition(scope.with_name(name, member), test)
        )
        result = evolve(result, face_up=result.face_up or piles.only_face_up(env, name, test))
    if node.key:
        result = _ranked(scope, sample, node, node.key, result)
    if not (isinstance(node.item, tree.Name) and node.item.text == name):
        type_: Type = scalar(sample, node.item).type
        result = collections.transformed(
            env,
            result,
            lambda member: scalar(scope.with_name(name, member), node.item).code,
            type_,
        )
    result = collections.solidified(env, result) if source.fixed is not None else result
    return collections.first(env, result) if node.ranking in ("highest", "lowest") else result


def _ranked(
    scope: Scope, sample: Scope, node: tree.Selection, key: Expression, source: Collection
) -> Collection:
    env = scope.env
    ranking.as_key(env, scalar(sample, key), key.span)

    def key_of(member: Scalar) -> core.Expression:
        return ranking.as_key(env, scalar(scope.with_name(node.name.text, member), key), key.span)

    if node.ranking == "sorted":
        return ranking.in_order(env, solidified(env, source), key_of)
    extreme = core.Reduce.MAX if node.ranking == "highest" else core.Reduce.MIN
    return ranking.best(env, source, key_of, extreme)


def _listing(scope: Scope, node: tree.Listing) -> Collection:
    env = scope.env
    if not node.items:
        return collections.fixed_things(())
    values = [value(scope, item) for item in node.items]
    singles = [each for each in values if isinstance(each, Scalar)]
    if len(singles) < len(values):
        parts = [conversions.as_collection(env, v, node.span) for v in values]
        whole = parts[0]
        for part in parts[1:]:
            whole = collections.joined_up(env, *side_by_side(env, whole, part, node), node.span)
        return whole
    singles, type_ = unified(env, singles, node.span)
    if all(each.constant is not None for each in singles):
        return collections.fixed(tuple(each.constant or 0 for each in singles), type_)

    def item(index: core.Expression, low: int = 0, high: int = len(singles)) -> core.Expression:
        if high - low == 1:
            return singles[low].code
        middle = (low + high) // 2
        return cond(
            binary(Op.LT, index, middle), item(index, low, middle), item(index, middle, high)
        )

    domain = core.Range(Const(0), Const(len(singles) - 1))
    return Collection(domain, type_, len(singles), item=item, distinct=False)


_HINT = "it can use settings and `players`, but nothing that changes in play"


def settled(env: Environment, value: Scalar, span: Span, role: str) -> Scalar:
    if isinstance(value.code, Fault):
        raise Mistake(span, value.code.site.message)
    with suppress(NotConstant):
        result = env.evaluator.value(value.code, {}) if value.constant is None else value.constant
        return Scalar(Const(result), holding(value.type, [result]))
    raise Mistake(span, f"{role} cannot be worked out before the game starts", _HINT)


def fixed_scalar(scope: Scope, node: Expression, role: str, wanted: Type | None = None) -> Scalar:
    value = settled(scope.env, scalar(scope, node), node.span, role)
    if wanted is None:
        return value
    return settled(scope.env, narrowed(scope.env, value, wanted, node.span, role), node.span, role)


def fixed_number(scope: Scope, node: Expression, role: str, least: int) -> int:
    value = as_number(scope.env, fixed_scalar(scope, node, role), node.span).constant or 0
    if value < least:
        raise Mistake(node.span, f"{role} must be at least {least}, but this is {value}")
    return value


def fixed_collection(scope: Scope, node: Expression, role: str) -> tuple[tuple[int, ...], Type]:
    source: Collection = solidified(scope.env, collection(scope, node))
    if source.most > scope.env.limits.things:
        raise Mistake(
            node.span,
            f"{role} has more than {scope.env.limits.things:,} members, the limit",
            scope.env.limits.advice("things"),
        )
    if source.fixed is None:
        raise Mistake(node.span, f"{role} cannot be worked out before the game starts", _HINT)
    if not source.fixed:
        raise Mistake(node.span, f"{role} is empty", "it needs at least one member")
    return tuple(dict.fromkeys(source.fixed)), source.type
