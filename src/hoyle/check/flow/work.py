"""Makes a program count its work, so that `Limits.work` bounds the time of one decision.

The checker adds up *effort*: the most operations that some code could take, with every branch and
every round. Wherever code can run many times over, it first spends work in proportion. Code that
runs only once is bounded by the limits on size, and pays nothing.
"""

from collections.abc import Sequence

from attrs import Factory, define

from hoyle.check.environment import Environment
from hoyle.check.values import Collection
from hoyle.core.decisions import Clause, Guard, Pick
from hoyle.core.expressions import TRUE, Const, Each, Expression, Fold, Held, Range, Reduce, Site
from hoyle.core.faults import TOO_MUCH_WORK
from hoyle.core.visibility import Refusal
from hoyle.limits import LARGEST
from hoyle.source import Span
from hoyle.syntax.steps import Block, ChooseAction, ChooseValue, Named

EFFORT_OF_A_STEP = 30
_EFFORT_OF_A_CANDIDATE = 10
_EFFORT_TO_A_UNIT = 150
_EFFORT_TO_A_UNIT_OF_SEARCH = 10_000
"""A real search runs its conditions thousands of times, and they stop far short of their worst."""
_SLIGHT_EFFORT = 1_000
"""`Program.trial_work` covers this much for each risky block."""
_FREE_FOR_A_DECISION = 8_000_000
"""The effort that listing moves may take without a charge, where no look-ahead repeats it."""
_PAID_AT_ONCE = 30_000
"""Where one can, candidates that could take more than this pay one by one, as they are reached."""


def units(effort: int) -> int:
    """The work that some effort counts for in a loop."""
    return min(effort // _EFFORT_TO_A_UNIT, LARGEST)


def search_units(effort: int) -> int:
    """The work that some effort counts for in finding legal moves."""
    return min(effort // _EFFORT_TO_A_UNIT_OF_SEARCH, LARGEST) or int(effort > _SLIGHT_EFFORT)


def always_asks(body: Block) -> bool:
    """Whether every run of some steps stops at a decision, so that they cannot run on and on."""
    return any(
        isinstance(step, ChooseAction | ChooseValue)
        or (isinstance(step, Named) and always_asks(step.body))
        for step in body
    )


def work_charge(env: Environment, work: int, site: Site) -> Expression:
    """An expression that is always true, and whose evaluation spends some units of work."""
    if not work:
        return TRUE
    spent = Range(TRUE, Const(work), site)
    return Fold(Reduce.FIRST, Each(env.temp(), spent, TRUE, TRUE))


@define
class _Level:
    """A pick, with the clauses and the effort that follow for each of its members."""

    pick: Pick | None = None
    rounds: int = 1
    clauses: list[Clause] = Factory(list)
    effort: int = 0


class Clauses:
    """Builds the clauses of one option, and counts the effort of all that is lowered meanwhile."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._levels = [_Level()]
        self._before = env.effort

    def pick(self, pick: Pick, source: Collection) -> None:
        """Add a loop inside the others."""
        rounds = source.most
        match source.domain:
            case Held(low=low, high=high):
                rounds = high - low + 1
            case Range(meter=Site()):
                rounds = 0  # Each member pays for itself, but not for what follows.
        self.add(len(self._levels) - 1)
        self._levels[-1].effort += rounds
        self._levels.append(_Level(pick, min(rounds or LARGEST, source.most)))

    def add(self, picks: int, *clauses: Clause) -> None:
        """Add clauses that are to run once so many picks have been made."""
        level = self._levels[picks]
        level.clauses += clauses
        # The charges pay for it, so a loop round the choice does not.
        level.effort += self._env.effort - self._before
        self._env.effort = self._before

    def metered(self, span: Span, ahead: bool, options: int = 1) -> tuple[Clause, ...]:
        """The clauses, with guards that spend work where listing the candidates could be slow.

        The decision has so many `options`, and may be met in looking `ahead`.
        """
        free = _PAID_AT_ONCE if ahead else _FREE_FOR_A_DECISION // options
        clauses: Sequence[Clause] = ()
        unpaid = 0
        for level in self._levels[:0:-1]:
            assert level.pick
            own, before, after = level.effort + _EFFORT_OF_A_CANDIDATE, 0, 0
            # What the level's own conditions turn away does not pay for the levels inside it.
            if unpaid and level.rounds * (own + unpaid) > free:
                after, unpaid = search_units(unpaid) or 1, 0
            if level.rounds * own > free:
                before, own = search_units(own) or 1, 0
            paying = [*self._charge(before, span), *level.clauses, *self._charge(after, span)]
            clauses, unpaid = [level.pick, *paying, *clauses], level.rounds * (own + unpaid)
        first = self._levels[0]
        unpaid += first.effort
        # Many slight options add up.
        due = search_units(unpaid) or int(unpaid * options > _EFFORT_TO_A_UNIT_OF_SEARCH)
        due *= ahead or unpaid > free
        return (*self._charge(due, span), *first.clauses, *clauses)

    def _charge(self, work: int, span: Span) -> list[Guard]:
        test = work_charge(self._env, work, Site(span, TOO_MUCH_WORK))
        return [Guard(test, Refusal("", (), (), span))] if work else []
