"""Settings, and the values that a caller gives them."""

from collections.abc import Mapping

from hoyle.check.environment import Environment, Scope
from hoyle.check.expressions import lower
from hoyle.check.expressions.collections import as_things, contains
from hoyle.check.expressions.lower import fixed_scalar, settled
from hoyle.check.expressions.scalars import adapted, compatible
from hoyle.check.report import Mistake, listed
from hoyle.check.values import (
    Collection,
    Flag,
    Numbers,
    Scalar,
    Setting,
    Things,
    Type,
    flag,
    number,
    thing,
    things,
)
from hoyle.core.expressions import Const, Range
from hoyle.errors import UsageError, did_you_mean, echoed, shortened
from hoyle.syntax import rules

Settings = Mapping[str, object]

_FLAGS = {"true": 1, "yes": 1, "on": 1, "false": 0, "no": 0, "off": 0}


def refuse_unknown(env: Environment, given: Settings) -> None:
    known = [rule.name.text for rule in env.rules_of(rules.Setting)]
    for name in given:
        if name not in known:
            choices = f"its settings are {listed(known, 'and', 30)}" if known else "it has none"
            hint = did_you_mean(str(name), known) or choices
            shown = shortened(str(name))
            raise UsageError(f"{env.ruleset.title} has no setting called `{shown}`: {hint}")


def declare_setting(env: Environment, rule: rules.Setting, given: Settings) -> Scalar:
    name, scope = rule.name.text, Scope(env)
    default = fixed_scalar(scope, rule.value, "a setting")
    choices = lower.collection(scope, rule.choices) if rule.choices else None
    if choices:
        choices = as_things(env, choices, default.type)
        default = adapted(env, default, choices.type)
    words = _in_words(env, default.type, choices)
    if not _allowed(env, rule, default, choices):
        shown = env.catalogue.written(default.constant or 0, default.type)
        raise Mistake(rule.value.span, f"`{name}` cannot be {shown}", f"it must be {words}")
    value = default
    if name in given:
        parsed = _parsed(env, given[name], default.type)
        if parsed is None or not _allowed(env, rule, parsed, choices):
            raise UsageError(f"the setting `{name}` must be {words}, not {echoed(given[name])}")
        value = parsed
    now, before = (env.catalogue.shown(v.constant or 0, v.type) for v in (value, default))
    env.settings[name] = Setting(name, now, before, words, rule.text, _bounds(choices))
    return value


def _allowed(
    env: Environment, rule: rules.Setting, value: Scalar, choices: Collection | None
) -> bool:
    if choices is None:
        return True
    if not compatible(env, value.type, choices.type):
        return False
    test = flag(contains(env, choices, value))
    return bool(settled(env, test, rule.span, "what a setting may be").constant)


def _parsed(env: Environment, given: object, like: Type) -> Scalar | None:
    text = str(given).strip()
    match like:
        case Flag() if text.lower() in _FLAGS:
            return flag(Const(_FLAGS[text.lower()]))
        case Numbers() if text.removeprefix("-").isdecimal() and len(text) < 12:
            return number(int(text)) if abs(int(text)) <= env.limits.number else None
        case Things() if text in env.catalogue.numbers:
            named = env.catalogue.numbers[text]
            return thing(named) if env.catalogue.akin(like, things([named])) else None
    return None


def _bounds(choices: Collection | None) -> tuple[int, int] | None:
    match choices:
        case Collection(Range(Const(low), Const(high)), Numbers(), where=None, item=None):
            return low, high
    return None


def _in_words(env: Environment, like: Type, choices: Collection | None) -> str:
    if choices is None:
        return "true or false" if isinstance(like, Flag) else env.catalogue.describe(like)
    if bounds := _bounds(choices):
        return "from {} to {}".format(*bounds)
    return listed([env.catalogue.written(each, choices.type) for each in choices.fixed or ()])
