"""Warns of steps that say who takes the next turn, where one can overrule another in one turn.

The steps of a turn are followed in the tree. A step reaches the rules that it names, and the
triggers, effects and reactions that it may set off.
"""

from collections.abc import Iterator
from itertools import combinations

from hoyle.check.environment import Environment
from hoyle.errors import Problem
from hoyle.syntax import rules, steps
from hoyle.syntax.expressions import Binary, Field, Name, Number
from hoyle.syntax.steps import AnotherTurn, GoesNext, Reverses, plays_again
from hoyle.syntax.uses import stored_in
from hoyle.syntax.walk import children, mentions, walk, wording

TurnStep = GoesNext | AnotherTurn | Reverses
_Scripted = (
    rules.Action | rules.Procedure | rules.Trigger | rules.Effect | rules.Reaction | rules.Flow
)


def warn_of_rival_turns(env: Environment) -> None:
    found = [node for node in env.nodes if isinstance(node, TurnStep)]
    if len(found) > 1 and any(not isinstance(s, Reverses) and not plays_again(s) for s in found):
        for earlier, later in _Turns(env).meetings():
            _judge(env, earlier, later)
    if any(isinstance(step, GoesNext) for step in found):
        _warn_of_skipped_seats(env)


def _warn_of_skipped_seats(env: Environment) -> None:
    """If a seat that is named to go next is skipped, so are all the seats before it."""
    turns = (node for node in env.nodes if isinstance(node, steps.TakeTurns))
    for skipping in filter(None, (each.skipping for each in turns)):
        tested = mentions(skipping) - {"me"}
        for rule in env.ruleset.rules:
            named = (s for s in walk(rule) if isinstance(s, GoesNext) and "me" not in mentions(s))
            for step in named:
                if tested.isdisjoint(env.uses.names_under(rule)):
                    message = "if that seat is skipped, the seats before it lose their turns too"
                    related = Problem(skipping.span, "seats are skipped by this")
                    env.report.warn(step.span, message, "test for that with an `if`", related)


def _judge(env: Environment, earlier: TurnStep, later: TurnStep) -> None:
    if wording(earlier) == wording(later):
        return
    other: TurnStep
    match earlier, later:
        case (GoesNext(), GoesNext()) | (AnotherTurn(), AnotherTurn()):
            step, other = later, earlier
            message = "another step of the same turn can say who is next, and this one overrules it"
            hint = "join the two with `else`, or use `play reverses` and `me gets another turn`"
        case (Reverses() as other, GoesNext() as step) | (GoesNext() as step, Reverses() as other):
            if plays_again(step):
                return
            message = "this counts in the seating order, and overrules a `play reverses`"
            hint = "`next` and `previous` do not follow the direction of play"
        case AnotherTurn() as other, GoesNext() as step:
            if plays_again(step) or step.span.source == other.span.source:
                return
            message = "this does not cancel an extra turn: the seat goes next once that is over"
            hint = "to change the direction of play, write `play reverses`"
        case _:
            return
    env.report.warn(step.span, message, hint, Problem(other.span, "this is the other step"))


class _Turns:
    """The steps that each part of a ruleset can reach."""

    def __init__(self, env: Environment) -> None:
        self._scripted = [rule for rule in env.ruleset.rules if isinstance(rule, _Scripted)]
        self._zones = {zone.name.text for zone in env.rules_of(rules.Zone)}
        self._by_cause: dict[object, list[_Scripted]] = {}
        for rule in self._scripted:
            self._by_cause.setdefault(_cause(rule), []).append(rule)
        self._parts = {
            cause: self._directly(tuple(rule.body for rule in found))
            for cause, found in self._by_cause.items()
        }
        fixed = {r.name.text for t in env.rules_of(rules.Table) for r in t.rows}
        self._cases = {
            id(step): case
            for rule in self._scripted
            for branch in walk(rule.body)
            if isinstance(branch, steps.If) and (case := _case(branch, fixed))
            for step in walk(branch.then)
        }

    def meetings(self) -> Iterator[tuple[TurnStep, TurnStep]]:
        """Each pair that can be done in one turn, in the order in which they are done."""
        for sequence in self._sequences():
            reached = [found for part in sequence if (found := self._reach(part))]
            for before, after in combinations(reached, 2):
                yield from ((a, b) for a in before for b in after if not self._exclusive(a, b))

    def _sequences(self) -> Iterator[tuple[object, ...]]:
        """Lists of parts that are done one after another."""
        starts, ends = (self._bodies(("turn", edge)) for edge in (True, False))
        for cause, found in self._by_cause.items():
            if not isinstance(found[0], rules.Effect):
                yield self._bodies(cause)
        for rule in self._scripted:
            yield rule.body
            for node in walk(rule.body):
                if isinstance(node, steps.TakeTurns):
                    yield starts, node.body, ends
                if isinstance(node, steps.Repeat | steps.ForEach | steps.AtOnce):
                    yield node.body, node.body
                if isinstance(node, steps.Step):
                    yield from (getattr(node, name, ()) for name in ("body", "then", "otherwise"))

    def _bodies(self, cause: object) -> tuple[object, ...]:
        return tuple(rule.body for rule in self._by_cause.get(cause, ()))

    def _reach(self, part: object) -> list[TurnStep]:
        found, causes = self._directly(part)
        seen = set(causes)
        for cause in causes:
            more, further = self._parts.get(cause, ([], []))
            found += more
            causes += (each for each in further if each not in seen)
            seen.update(further)
        return found

    def _directly(self, part: object) -> tuple[list[TurnStep], list[object]]:
        """The steps in a part, and what it sets off. A `take turns` has turns of its own."""
        found: list[TurnStep] = []
        causes: list[object] = []
        pending = [part]
        for node in pending:
            match node:
                case GoesNext() | AnotherTurn() | Reverses():
                    found.append(node)
                case steps.Do(name):
                    causes.append(("procedure", name.text))
                case steps.ChooseAction(actions=actions, fallbacks=fallbacks):
                    causes += (("action", name.text) for name in (*actions, *fallbacks))
                case steps.DoEffect():
                    causes.append("effect")
                case steps.Move(target=target) | steps.Deal(target=target):
                    name_ = stored_in(target)
                    zones = [name_] if name_ in self._zones else sorted(self._zones)
                    causes += (("enters", zone) for zone in zones)
                    causes += ["lands"] * (name_ not in self._zones)
                case _ if not isinstance(node, steps.TakeTurns):
                    pending += children(node)
        return found, list(dict.fromkeys(causes))

    def _exclusive(self, one: TurnStep, other: TurnStep) -> bool:
        """Whether they are under `if card.rank is Q` and `if card.rank is K`, or the like."""
        ours, theirs = self._cases.get(id(one)), self._cases.get(id(other))
        return bool(ours and theirs and ours[0] == theirs[0] and ours[1] != theirs[1])


def _case(branch: steps.If, things: set[str]) -> tuple[object, object] | None:
    match branch.condition:
        case Binary("is" | "=", Name() | Field() as subject, value) if (
            isinstance(value, Number) or wording(value) in things
        ):
            return wording(subject), wording(value)
    return None


def _cause(rule: _Scripted) -> object:
    """What sets a rule off."""
    match rule:
        case rules.Action(name):
            return "action", name.text
        case rules.Procedure(name) | rules.Reaction(procedure=name):
            return "procedure", name.text
        case rules.Trigger(cause=rules.TurnEdge(starts)):
            return "turn", starts
        case rules.Trigger(cause=rules.Enters(zone=zone)):
            return "enters", zone.text
        case rules.Trigger(cause=rules.Resigns()):
            return "resigns"
        case rules.Trigger():
            return "lands"
    return "effect" if isinstance(rule, rules.Effect) else "flow"
