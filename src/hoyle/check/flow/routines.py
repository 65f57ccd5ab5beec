"""The call graph of procedures and triggers, and the code that depends on the whole of it.

A routine's frame is a static set of slots. Whether a routine can be re-entered, and whether a
trigger can be running when its cause happens, is known only once every routine has been lowered.
`CallGraph.finish` then writes the stacks and the tests, for only the routines that need them.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple, cast

from attrs import Factory, define, evolve, frozen

from hoyle.analysis.folding import add, binary, slot, total
from hoyle.analysis.walk import N, map_children
from hoyle.check.environment import Environment
from hoyle.check.flow.graph import Graph
from hoyle.core.expressions import FALSE, Const, Expression, Load, Op
from hoyle.core.statements import (
    Ask,
    AwaitChance,
    Branch,
    Call,
    Jump,
    Return,
    Statement,
    Store,
)
from hoyle.source import Span


class Allocation(NamedTuple):
    """A run of slots in a frame, and the step that asked for it."""

    address: int
    size: int
    span: Span


@define(eq=False)
class Routine:
    """The flow, or a procedure, trigger, effect or dispatch lowered for one kind of arguments."""

    name: str
    span: Span
    entry: int = 0
    end: int | None = None
    """Its last block, once it has been lowered."""
    blocks: range = range(0)
    """The blocks that can read its frame: those that were made while it was lowered."""
    is_trigger: bool = False
    is_effect: bool = False
    lane: int | None = None
    """Within `everyone at once`, the seat that it runs for."""
    parameters: list[int] = Factory(list)
    action: int | None = None
    """The slot that says which action has called it, if a question needs to know."""
    frame: list[int] = Factory(list)
    """Every slot that it owns, the parameters included."""
    in_scope: list[Allocation] = Factory(list)
    """While it is being lowered, the runs of those slots that later steps can still read."""
    link: int | None = None
    """The slot that says where it returns."""
    sites: "list[CallSite]" = Factory(list)
    """The calls to it."""
    procedures: "dict[Routine, Span]" = Factory(dict)
    """The procedures that it does, each with a step that does it."""

    def callers(self, through: "Callable[[Routine], bool]" = lambda _: True) -> "set[Routine]":
        """The routines with a chain of calls to this one that goes only `through` some others."""
        found: set[Routine] = set()
        pending = [self]
        while pending:
            for caller in {site.caller for site in pending.pop().sites} - found:
                found.add(caller)
                if through(caller):
                    pending.append(caller)
        return found

    def is_always_within(self, trigger: str) -> bool:
        """Whether the trigger is running whenever this routine is."""
        if self.name == trigger:
            return True
        callers = self.callers(lambda caller: caller.name != trigger)
        return bool(self.sites) and all(caller.sites for caller in callers)


@frozen
class CallSite:
    """A block that is to end in a call."""

    caller: Routine
    block: int
    arguments: tuple[Expression, ...]
    then: int
    action: int | None
    """The action that the call is part of, or None for that of the caller's own caller."""
    in_scope: tuple[Allocation, ...]


@frozen
class RunningTest:
    """A block that is to go on at `running` if all of some triggers are, and else at `idle`."""

    routine: Routine
    block: int
    triggers: frozenset[str]
    lane: int | None
    running: int
    idle: int


class CallGraph:
    """All the routines of one program."""

    def __init__(self, env: Environment, graph: Graph) -> None:
        self._env = env
        self._graph = graph
        self.routines: dict[Hashable, Routine] = {}
        self.tests: list[RunningTest] = []
        self._aliases: dict[Expression, Expression] = {}
        self.control: dict[int, int | None] = {}
        """The slots that say which calls are under way, with their lanes. All are 0 if none is."""
        self.stacked: list[int] = []
        """The frames and stacks of the routines that can be re-entered."""
        self.effect_depth = 0
        """How many effects may run at once, if the rules say."""
        self._untold: list[Routine] = []
        self._effect_counts: dict[int | None, int] = {}

    def effects_running(self, lane: int | None, span: Span) -> int:
        """The slot that counts the effects that are under way in a lane."""
        if lane not in self._effect_counts:
            self._effect_counts[lane] = self._control_slot(span, lane)
        return self._effect_counts[lane]

    def action_slot(self, routine: Routine) -> int:
        """The slot in which a routine is told its action. `finish` makes it a parameter."""
        if routine.action is None:
            routine.action = self._env.allocate(1, routine.span)
            routine.frame.append(routine.action)
            self._untold.append(routine)
        return routine.action

    def _pass_actions(self) -> None:
        while self._untold:
            routine = self._untold.pop()
            routine.parameters.append(self.action_slot(routine))
            for index, site in enumerate(routine.sites):
                inherited = site.action is None
                told = slot(self.action_slot(site.caller)) if inherited else Const(site.action or 0)
                routine.sites[index] = evolve(site, arguments=(*site.arguments, told))

    def finish(self) -> None:
        """Write the calls, the returns and the tests of running triggers."""
        self._pass_actions()
        called = [routine for routine in self.routines.values() if routine.sites]
        callers = {routine: routine.callers() for routine in called}
        self._propagate_copies([routine for routine in called if routine not in callers[routine]])
        self._write_tests(called, callers)
        for routine in called:
            depth = 1
            if routine in callers[routine]:
                effects = any(caller.is_effect for caller in callers[routine])
                depth = _depth(routine, self.effect_depth * effects)
            self._write_calls(routine, depth)

    def _propagate_copies(self, routines: Sequence[Routine]) -> None:
        """Where every call passes the same slot for a parameter, read that slot instead.

        The routines must be in no cycle, so that the slot cannot change while they run.
        """
        graph, aliases = self._graph, self._aliases
        blocks: set[int] = set()
        for routine in routines:
            passed = zip(*(site.arguments for site in routine.sites), strict=True)
            for address, arguments in zip(routine.parameters, passed, strict=True):
                if len(set(arguments)) == 1:
                    aliases[slot(address)] = arguments[0]
                    blocks.update(routine.blocks)
        for parameter in aliases:
            while aliases[parameter] in aliases:
                aliases[parameter] = aliases[aliases[parameter]]
        for builder in (graph.builders[block] for block in blocks):
            builder.statements = [substituted(each, aliases) for each in builder.statements]
            builder.exit = builder.exit and substituted(builder.exit, aliases)
            match builder.exit:
                case Ask(decision=index):
                    graph.decisions[index] = substituted(graph.decisions[index], aliases)
                case AwaitChance(index):
                    graph.chances[index] = substituted(graph.chances[index], aliases)

    def _write_tests(self, called: Sequence[Routine], callers: dict[Routine, set[Routine]]) -> None:
        """Each set of triggers that is tested has a count, in each lane, of those that run."""
        counts: dict[tuple[frozenset[str], int | None], int] = {}
        above = {
            routine: {caller.name for caller in (routine, *callers[routine])} for routine in called
        }
        for test in self.tests:
            builder = self._graph.builders[test.block]
            if not test.triggers <= above.get(test.routine, set()):
                builder.exit = Jump(test.idle)
            elif all(map(test.routine.is_always_within, test.triggers)):
                builder.exit = Jump(test.running)
            else:
                keys = [(test.triggers, lane) for lane in dict.fromkeys((None, test.lane))]
                for key in keys:
                    if key not in counts:
                        counts[key] = self._control_slot(test.routine.span, key[1])
                running = total((slot(counts[key]) for key in keys), Op.ADD)
                builder.exit = Branch(
                    binary(Op.LT, running, len(test.triggers)), test.idle, test.running
                )
        for routine in called:
            for (triggers, lane), count in counts.items():
                if routine.name in triggers and routine.lane == lane:
                    self._wrap(routine, [_increase(count, 1)], [_increase(count, -1)])

    def _write_calls(self, routine: Routine, depth: int) -> None:
        link = routine.link = self._control_slot(routine.span, routine.lane)
        incoming = routine.parameters if depth == 1 else self._write_stack(routine, link, depth)
        for site in routine.sites:
            builder = self._graph.builders[site.block]
            for address, argument in zip(incoming, site.arguments, strict=True):
                if slot(address) not in self._aliases:
                    builder.statements.append(
                        Store(Const(address), substituted(argument, self._aliases))
                    )
            builder.exit = Call(routine.entry, link, site.then)
        assert routine.end is not None
        self._graph.builders[routine.end].exit = Return(link, ())

    def _write_stack(self, routine: Routine, link: int, depth: int) -> list[int]:
        """Make a routine push its frame on entry and pop it on return.

        The frame may be in use when the arguments are passed, so they go to the slots that this
        gives. Each slot of the frame has a stack of its own, and all are equally high.
        """
        env, span = self._env, routine.span
        height, site = (self._control_slot(span, routine.lane) for _ in range(2))
        incoming = [env.allocate(1, span) for _ in routine.parameters]
        push: list[Statement] = []
        pop: list[Statement] = [Store(Const(link), slot(site)), _increase(height, -1)]
        for address in (site, *routine.frame):
            stack = env.allocate(depth, span)
            top = add(slot(height), stack)
            push.append(Store(top, slot(address)))
            pop += [Store(Const(address), Load(top)), Store(top, FALSE)]
            self.stacked += [address, *range(stack, stack + depth)]
        push.append(_increase(height, 1))
        for source, target in zip((link, *incoming), (site, *routine.parameters), strict=True):
            push += [Store(Const(target), slot(source)), Store(Const(source), FALSE)]
        self._wrap(routine, push, pop)
        return incoming

    def _wrap(self, routine: Routine, first: list[Statement], last: list[Statement]) -> None:
        assert routine.end is not None
        self._graph.builders[routine.entry].statements[:0] = first
        self._graph.builders[routine.end].statements += last

    def _control_slot(self, span: Span, lane: int | None) -> int:
        self.control[address := self._env.allocate(1, span)] = lane
        return address


def substituted(node: N, new: Mapping[Expression, Expression]) -> N:
    """The code with some reads of slots replaced."""
    if not new or isinstance(node, Const):
        return node
    if isinstance(node, Load) and node in new:
        return cast(N, new[node])
    return map_children(node, lambda child: substituted(child, new))


def _increase(address: int, amount: int) -> Store:
    return Store(Const(address), add(slot(address), amount))


def _depth(routine: Routine, effects: int) -> int:
    """How many runs of a routine can be under way at once.

    A trigger or one of so many `effects` stands between any two of them, and no trigger runs twice
    at once. So each run has a different innermost trigger or effect, or none.
    """
    if routine.is_trigger:
        return 1
    callers = routine.callers(lambda caller: not caller.is_trigger)
    return effects + len({each.name for each in callers if each.is_trigger or not each.sites})
