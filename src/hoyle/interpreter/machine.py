"""Plays one program: lists moves, makes them, and lets chance fall."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TypeVar

from hoyle.cache import Memo
from hoyle.core import faults
from hoyle.core.decisions import Candidate, Chance, Decision
from hoyle.core.engine import Outcome
from hoyle.core.expressions import Each, Expression, Site
from hoyle.core.generator import Generator
from hoyle.core.program import AHEAD, ASKED, CHANCE, OVER, Program
from hoyle.core.readings import Reading
from hoyle.core.statements import Ask, Exit
from hoyle.errors import PlayFault
from hoyle.interpreter import choices
from hoyle.interpreter.blocks import Blocks
from hoyle.interpreter.expressions import Compiler, Members
from hoyle.interpreter.memory import Memory, fault
from hoyle.interpreter.statements import Log

Node = TypeVar("Node")
Closure = TypeVar("Closure")

_TOO_DEEP = "the moves of this choice have too many arguments and conditions to work out"


class Search:
    """Where the work and the faults of looking ahead are put down to."""

    def __init__(self, compiler: Compiler, site: Site) -> None:
        self.site = site
        work = compiler.program.trial_work
        self.pay_for_trial = compiler.meter.spending(faults.looking_ahead(site.span), work)


class Question(Search):
    """A decision's closures, each built when it is first needed."""

    def __init__(self, compiler: Compiler, decision: Decision) -> None:
        super().__init__(compiler, decision.site)
        self._compiler = compiler
        self.decision = decision
        options, blocks = decision.options, compiler.program.blocks
        self.slots = [[*enumerate((p.slot for p in o.picks), 1)] for o in options]
        self.blocks = [option.block for option in options]
        self.risky = [blocks[option.block].risky for option in options]
        self.safe = not any(self.risky)

    @cached_property
    def listers(self) -> list[list[choices.Walk[list[Candidate]]]]:
        return [choices.listers(self._compiler, self.decision, kind) for kind in (False, True)]

    @cached_property
    def seeker(self) -> choices.Walk[choices.Judge]:
        return choices.seeker(self._compiler, self.decision)


class Machine:
    """Runs a program on memories that its caller keeps. Seats are given by their index.

    Methods change a memory in place, and a `PlayFault` leaves it half changed. Those that take a
    `log` add a `Record` of each event to it; without one, events are not worked out at all.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self._compiler = compiler = Compiler(program)
        self.layout = compiler.layout
        self._work, self._deadline = compiler.layout.work, compiler.layout.deadline
        self._resigned = program.referee.resigned
        self._loud, self._quiet = Blocks(compiler, loud=True), Blocks(compiler, loud=False)
        decisions, chances = program.decisions, program.chances
        self._questions = Memo[int, Question](
            lambda index: Question(compiler, decisions[index]), len(decisions)
        )
        self._domains = Memo[int, Members](
            lambda index: compiler.members(chances[index].domain), len(chances)
        )
        self._probes = [Search(compiler, probe.site) for probe in program.probes]
        compiler.finishes = self._finishes
        self._closures: dict[int, tuple[object, object]] = {}

    def memory(self, state: Sequence[int] | None = None) -> Memory:
        """Room to play from a state. Without one it is `initial`, and block 0 has yet to run."""
        state = self.program.initial if state is None else state
        return [*state, *[0] * (self.layout.temp(self.program.temps) - self.layout.size)]

    def state(self, m: Memory) -> tuple[int, ...]:
        """The part of a memory that all engines share."""
        return tuple(m[: self.layout.size])

    def run(self, m: Memory, block: int, log: Log | None = None) -> None:
        """Runs from a block until play halts."""
        m[self._work] = 0
        self._resume(m, block, log)
        self._go_past_leavers(m, log)

    def afresh(self, m: Memory) -> Memory:
        """The memory, with no work counted yet."""
        m[self._work] = 0
        return m

    def evaluate(self, m: Memory, node: Expression) -> int:
        """The value of an expression."""
        return self._built(node, self._compiler.value)(self.afresh(m))

    def read(self, m: Memory, reading: Reading, arguments: Sequence[int]) -> tuple[int, ...]:
        """The values of a reading."""
        m[self._work] = 0
        for temp, argument in zip(reading.temps, arguments, strict=True):
            m[self.layout.temp(temp)] = argument
        closures = self._built(reading, lambda each: [*map(self._compiler.value, each.codes)])
        return tuple([closure(m) for closure in closures])

    def items(self, m: Memory, each: Each) -> Sequence[int]:
        """The items of a sequence."""
        return self._built(each, self._compiler.items)(self.afresh(m))

    def asked(self, m: Memory) -> list[int]:
        """The seats that owe a decision. They must wait while chance is due."""
        return [seat for seat in range(len(self.program.seats)) if m[ASKED + seat]]

    def decision(self, m: Memory, seat: int) -> Decision:
        """The decision that a seat owes."""
        return self.program.decisions[m[ASKED + seat] - 1]

    def legal(self, m: Memory, seat: int) -> list[Candidate]:
        """The legal moves of a seat that is asked. There may be none."""
        for fallback in (False, True):
            found = self.candidates(m, seat, fallback)
            question = self._questions[m[ASKED + seat] - 1]
            if not question.safe:
                risky = question.risky
                found = [c for c in found if not risky[c[0]] or self.finishable(m, seat, c)]
            if found:
                break
        return found

    def random_move(self, m: Memory, seat: int, generator: Generator) -> Candidate:
        """One of a seat's legal moves, each with equal odds, found with little looking ahead."""
        for fallback in (False, True):
            candidates = self.candidates(m, seat, fallback)
            while candidates:
                index = generator.below(len(candidates))
                if self.finishable(m, seat, candidates[index]):
                    return candidates[index]
                candidates[index] = candidates[-1]
                candidates.pop()
        raise self.stuck(m, seat)

    def candidates(self, m: Memory, seat: int, fallback: bool = False) -> list[Candidate]:
        """A seat's candidates that are fallbacks, or those that are not, finishable or no."""
        if not fallback:
            m[self._work], m[self._deadline] = 0, self._compiler.meter.deadline()
        question = self._questions[m[ASKED + seat] - 1]
        found: list[Candidate] = []
        try:
            for lister in question.listers[fallback]:
                if lister(m, found):
                    span = question.decision.site.span
                    raise PlayFault([faults.too_many(span, self.program.limits)])
        except RecursionError:
            raise fault(question.decision.site, _TOO_DEEP) from None
        return found

    def finishable(self, m: Memory, seat: int, candidate: Candidate) -> bool:
        """Whether a candidate can be played without meeting a dead end."""
        question = self._questions[m[ASKED + seat] - 1]
        try:
            return self._finishable(m, seat, question, question, candidate)
        except RecursionError:
            raise fault(question.decision.site, _TOO_DEEP) from None

    def try_out(self, m: Memory, seat: int, candidate: Candidate) -> tuple[Memory, Exit | None]:
        """A copy on which a move has run while it was risky, and any `Ask` or `Refuse` it met."""
        ahead = m.copy()
        ahead[AHEAD] += 1
        return ahead, self._quiet.probe(ahead, self._answer(ahead, seat, candidate))

    def make(self, m: Memory, seat: int, candidate: Candidate, log: Log | None = None) -> None:
        """Makes a legal move, and plays on until somebody is asked or chance is due."""
        m[self._work] = m[self._deadline] = 0
        if log is None:
            self._quiet.run(m, self._answer(m, seat, candidate), [])
        else:
            self._loud.run(m, self._answer(m, seat, candidate), log)
        if m[self._resigned]:
            self._go_past_leavers(m, log)

    def rule(self, m: Memory, ruling: int, argument: int, log: Log | None = None) -> None:
        """Makes a referee's ruling."""
        m[self.program.referee.argument] = argument
        self.run(m, self.program.referee.rulings[ruling], log)

    def chance(self, m: Memory) -> Chance | None:
        """The draw or roll that is due, if one is."""
        return self.program.chances[m[CHANCE] - 1] if m[CHANCE] else None

    def outcomes(self, m: Memory) -> Sequence[int]:
        """How the chance that is due can fall. Each has equal odds, and one may come twice."""
        return self._domains[m[CHANCE] - 1](m)

    def fall(self, m: Memory, outcome: int, log: Log | None = None) -> None:
        """Lets the chance that is due fall as the caller says, which counts as a move."""
        m[self._work] = 0
        self.follow(m, outcome, log)

    def settle(self, m: Memory, generator: Generator, log: Log | None = None) -> list[Outcome]:
        """Lets chance fall at random for as long as it is due, and gives the outcomes."""
        fallen = []
        while m[CHANCE]:
            outcomes = self.outcomes(m)
            fallen.append((m[CHANCE] - 1, outcome := outcomes[generator.below(len(outcomes))]))
            self.follow(m, outcome, log)
        return fallen

    def stuck(self, m: Memory, seat: int) -> Exception:
        """The fault for a seat that is asked and has no legal move."""
        return fault(self.decision(m, seat).site, faults.stuck(self.program, seat))

    def follow(self, m: Memory, outcome: int, log: Log | None = None) -> None:
        """Lets the chance that is due fall as the caller says, as part of the move before it."""
        chance = self.program.chances[m[CHANCE] - 1]
        m[CHANCE] = 0
        m[chance.slot] = outcome
        self._resume(m, chance.block, log)
        if m[self._resigned]:
            self._go_past_leavers(m, log)

    def _go_past_leavers(self, m: Memory, log: Log | None) -> None:
        """Plays on until no seat that has resigned is asked, as `core.refereeing` lays down."""
        referee = self.program.referee
        while m[referee.resigned] and not m[OVER] and not m[CHANCE]:
            blocks = (self._way_past(m, seat) for seat in self.asked(m))
            if m[referee.unsettled]:
                self._resume(m, referee.settle, log)
            elif (block := next((each for each in blocks if each is not None), None)) is not None:
                self._resume(m, block, log)
            else:
                return

    def _way_past(self, m: Memory, seat: int) -> int | None:
        """If a seat is not to be waited for, takes its decision away and says where play goes."""
        program, referee, decision = self.program, self.program.referee, self.decision(m, seat)
        way_out, gone = decision.forfeit, m[referee.resigned] >> seat & 1
        is_own = way_out is not None or m[referee.mover] == program.seats[seat]
        if way_out is None and m[referee.mover] and (turn := referee.turns[m[referee.latest_turn]]):
            way_out = turn.forfeit
        work = m[self._work]
        moves = [] if gone and is_own else self.legal(m, seat)
        m[self._work], m[self._deadline] = work, 0
        if not gone if moves else way_out is None:
            return None
        m[self._work] += referee.work(program.limits)
        if m[self._work] > program.limits.work:
            raise PlayFault([faults.abandoned(decision.site.span)])
        if moves:
            return self._answer(m, seat, moves[-1])
        m[ASKED + seat] = 0
        return way_out

    def _resume(self, m: Memory, block: int, log: Log | None) -> None:
        if log is None:
            self._quiet.run(m, block, [])
        else:
            self._loud.run(m, block, log)

    def _answer(self, m: Memory, seat: int, candidate: Candidate) -> int:
        """Stores a seat's answer, and gives the block that acts on it."""
        question = self._questions[m[ASKED + seat] - 1]
        m[ASKED + seat] = 0
        for position, slot in question.slots[candidate[0]]:
            m[slot] = candidate[position]
        return question.blocks[candidate[0]]

    def _finishable(
        self, m: Memory, seat: int, question: Question, first: Search, candidate: Candidate
    ) -> bool:
        if not question.risky[candidate[0]]:
            return True
        self._begin_trial(m, first)
        return self._end_trial(m, seat, first, *self.try_out(m, seat, candidate))

    def _finishes(self, m: Memory, index: int, seat: int, arguments: list[int]) -> bool:
        """The value of a `Trial`."""
        probe, first = self.program.probes[index], self._probes[index]
        if probe.block is None:
            return True
        self._begin_trial(m, first)
        ahead = m.copy()
        ahead[AHEAD] += 1
        ahead[ASKED + seat] = 0
        for slot, argument in zip(probe.slots, arguments, strict=True):
            ahead[slot] = argument
        try:
            return self._end_trial(m, seat, first, ahead, self._quiet.probe(ahead, probe.block))
        except RecursionError:
            raise fault(probe.site, _TOO_DEEP) from None

    def _begin_trial(self, m: Memory, first: Search) -> None:
        first.pay_for_trial(m)
        if m[AHEAD] >= self.program.limits.look_ahead:
            raise PlayFault([faults.too_deep(first.site.span, self.program.limits)])

    def _end_trial(
        self, m: Memory, seat: int, first: Search, ahead: Memory, met: Exit | None
    ) -> bool:
        finishable = met is None
        if type(met) is Ask:
            finishable = self._can_answer(ahead, seat, met, first)
        m[self._work : self._deadline] = ahead[self._work : self._deadline]
        return finishable

    def _can_answer(self, m: Memory, seat: int, ask: Ask, first: Search) -> bool:
        if self._built(ask.seat, self._compiler.value)(m) != seat:
            return True
        m[ASKED + seat] = ask.decision + 1
        question = self._questions[ask.decision]
        judge = bool if question.safe else partial(self._finishable, m, seat, question, first)
        return bool(question.seeker(m, judge))

    def _built(self, node: Node, build: Callable[[Node], Closure]) -> Closure:
        # Hashing a node would walk its tables. Keeping the node keeps its id from being reused.
        if id(node) not in self._closures:
            self._closures[id(node)] = node, build(node)
        return self._closures[id(node)][1]  # type: ignore[return-value]
