"""Gives slots to the audiences that change in play. `flow.audiences` keeps them up to date."""

from hoyle.check.declarations import families
from hoyle.check.declarations.families import Member
from hoyle.check.environment import Audience, Environment
from hoyle.check.report import Mistake
from hoyle.core.visibility import EVERYBODY, NOBODY
from hoyle.source import Span
from hoyle.syntax import rules
from hoyle.syntax.walk import mentions

_BUILT_IN_STATE = ("turn", "over", "playing", "winners", "others", "at")


def declare_audience(
    env: Environment, rule: rules.Zone | rules.Variable, member: Member
) -> tuple[int, int | None]:
    """Those who always see one zone or variable, and the slot of all who do, if it needs one."""
    sight = rule.seen_by
    if isinstance(sight, rules.Viewers) and _reads_state(env, mentions(sight), sight.span):
        always, varies = NOBODY, True
    elif sight == "team" and member.owner and _reads_state(env, {"team"}, rule.span):
        always, varies = 1 << env.seats.index(member.owner), True
    else:
        always, varies = families.audience(env, sight, member, rule.span), False
    is_shown = (
        isinstance(rule, rules.Variable)
        and always != EVERYBODY
        and rule.name.text in env.named_in_shows
    )
    if not (varies or is_shown):
        return always, None
    viewers = env.allocate(1, rule.span)
    shown = env.allocate(1, rule.span) if is_shown else None
    env.audiences[viewers] = Audience(rule, member.owner, varies, shown)
    return always, viewers


def _reads_state(env: Environment, names: set[str], span: Span) -> bool:
    """Judged by names alone, since a variable's audience may depend on that very variable."""
    parts = rules.Zone | rules.Variable | rules.Piece
    state = {*_BUILT_IN_STATE, *(r.name.text for r in env.ruleset.rules if isinstance(r, parts))}
    pending = list(names)
    while pending:
        if isinstance(definition := env.names.get(pending.pop()), rules.Definition):
            pending += (more := mentions(definition.value) - names)
            names = names | more
    if "to_move" in names - env.names.keys():
        hint = "keep the seat in a variable, and name that"
        raise Mistake(span, "who sees something cannot depend on `to_move`", hint)
    return not state.isdisjoint(names)
