"""Builds the blocks of a program, one step at a time."""

from collections.abc import Callable

from attrs import Factory, define

from hoyle.core.decisions import Chance, Decision
from hoyle.core.expressions import Const, Expression
from hoyle.core.statements import Branch, Exit, If, Jump, Statement, Store, While
from hoyle.core.visibility import EventType
from hoyle.source import Span


@define
class Draft:
    """A block that is being written."""

    statements: list[Statement] = Factory(list)
    exit: Exit | None = None
    barrier: bool = False
    """Looking ahead ends here, whatever follows."""
    certain: tuple[int, ...] | None = None
    """For a block that asks: the seat always has a move, and is safe if these blocks are."""
    effort: int = 0
    """Of the steps that begin here."""
    span: Span | None = None
    """The last of those steps."""


class Graph:
    """Loops and branches stay nested statements, unless play can pause or leave inside them."""

    def __init__(self) -> None:
        self.drafts = [Draft()]
        self.current = 0
        self.decisions: list[Decision] = []
        self.chances: list[Chance] = []
        self.events: dict[EventType, int] = {}
        self.effort = 0
        """All that has been put down to some draft."""

    def block(self) -> int:
        self.drafts.append(Draft())
        return len(self.drafts) - 1

    def emit(self, *statements: Statement) -> None:
        self.drafts[self.current].statements += statements

    def store(self, address: Expression | int, value: Expression | int) -> None:
        self.emit(Store(*(Const(x) if isinstance(x, int) else x for x in (address, value))))

    def charge(self, block: int, effort: int, span: Span) -> None:
        """Put a step's effort down to the block where it began."""
        self.drafts[block].effort += effort
        self.drafts[block].span = span
        self.effort += effort

    def close(self, exit_: Exit, then: int | None = None) -> None:
        """End the current block, and go on writing at `then`, or where nothing leads."""
        self.drafts[self.current].exit = exit_
        self.current = self.block() if then is None else then

    def enter(self, block: int) -> None:
        self.close(Jump(block), block)

    def barrier(self) -> None:
        self.enter(self.block())
        self.drafts[self.current].barrier = True

    def unless(self, test: Expression, otherwise: int) -> None:
        """Go on if the test holds, and leave for another block if not."""
        onward = self.block()
        self.close(_branch(test, onward, otherwise), onward)

    def branch(
        self, test: Expression, then: Callable[[], object], otherwise: Callable[[], object] = tuple
    ) -> None:
        head = self.current
        (a, a_end), (b, b_end) = self._aside(then), self._aside(otherwise)
        self.current = head
        if a == a_end and b == b_end:
            yes, no = tuple(self.drafts[a].statements), tuple(self.drafts[b].statements)
            self.drafts[head].effort += max(self.drafts[a].effort, self.drafts[b].effort)
            if isinstance(test, Const):
                self.emit(*(yes if test.value else no))
            elif yes or no:
                self.emit(If(test, yes, no))
            return
        after = self.block()
        self.drafts[a_end].exit = self.drafts[b_end].exit = Jump(after)
        self.close(_branch(test, a, b), after)

    def loop(self, test: Expression, body: Callable[[int], object]) -> None:
        """Run the body while the test holds. It is given the block that follows the loop."""
        before, after = self.current, self.block()
        start, end = self._aside(lambda: body(after))
        self.current = before
        if start == end:
            self.emit(While(test, tuple(self.drafts[start].statements)))
            return
        head = self.block()
        self.drafts[end].exit = Jump(head)
        self.enter(head)
        self.close(_branch(test, start, after), after)

    def _aside(self, write: Callable[[], object]) -> tuple[int, int]:
        self.current = start = self.block()
        write()
        return start, self.current


def _branch(test: Expression, then: int, otherwise: int) -> Exit:
    if isinstance(test, Const):
        return Jump(then if test.value else otherwise)
    return Branch(test, then, otherwise)
