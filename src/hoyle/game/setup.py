"""What all the games of one program share."""

from functools import cached_property

from hoyle import wasm
from hoyle.core.program import Program
from hoyle.game.move_parsing import Notation
from hoyle.game.moves import Move
from hoyle.game.names import Names
from hoyle.game.positions import Log, Positions
from hoyle.game.views import Sight
from hoyle.interpreter import Machine, Memory


class Setup:
    """A program with its machine and its caches. It belongs to no one game."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.machine = Machine(program)
        self.names = Names(program)
        self.notation = Notation(self.names)
        self.sight = Sight(self.machine, self.names)
        self.positions = Positions(self.machine, self.names)
        self.indexes = self.positions.indexes
        # Checkpoints cost about the same for each move, whatever the size of the state.
        self.checkpoint_gap = min(len(program.initial) // 64 + 1, 256)

    @property
    def opening(self) -> tuple[Memory, Log]:
        """How every game stands before its first decision or chance. Copy it to use it."""
        position, log = self.positions.opening
        return position.memory, log

    def to_move(self, m: Memory) -> tuple[str, ...]:
        return self.positions.at(m).to_move

    def legal_moves(self, m: Memory, seat: int) -> tuple[Move, ...]:
        return self.positions.legal_moves(self.positions.at(m), seat)

    @cached_property
    def compiled(self) -> "wasm.Engine":
        return wasm.Engine(self.program)
