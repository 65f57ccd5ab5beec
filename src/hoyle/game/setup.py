"""What all the games of one program share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import accumulate
from operator import itemgetter

from attrs import evolve

from hoyle.analysis.liveness import Liveness
from hoyle.analysis.walk import nodes
from hoyle.cache import Memo
from hoyle.core.decisions import Candidate
from hoyle.core.engine import BY_CHANCE, Engine, State
from hoyle.core.expressions import CanMake, Held, Load, Trial
from hoyle.core.program import ASKED, CHANCE, Program
from hoyle.game import moves, snapshots
from hoyle.game.captions import told
from hoyle.game.engines import Engines
from hoyle.game.move_parsing import Notation
from hoyle.game.moves import Move
from hoyle.game.names import Names
from hoyle.game.preview import Previews
from hoyle.game.views import Views
from hoyle.wording import Language

_MOST_WORDINGS = 16
_MOST_OUTCOMES = 10_000


class Setup:
    """A program with its engines and its caches. It belongs to no one game."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.engines = Engines(program)
        self._speak(names := Names(program))
        self.indexes = {moves.CHANCE: BY_CHANCE} | {n: seat for seat, n in enumerate(names.seats)}
        self._wordings = Memo(self._worded, _MOST_WORDINGS)
        self._wordings[names.language, ()] = self._english = self
        self.labels_vary = Memo(self._labels_vary)
        """By an `ASKED` slot, whether a label of that decision depends on the position."""
        sizes = (len(decision.options) for decision in program.decisions)
        self._first_labels = [*accumulate(sizes, initial=1 + len(program.decisions))]
        self._asked = itemgetter(*range(CHANCE, ASKED + len(names.seats)))
        self._to_move = Memo(self._name_asked)
        # Checkpoints cost about the same for each move, whatever the size of the state.
        self.checkpoint_gap = min(len(program.initial) // 64 + 1, 256)

    @cached_property
    def liveness(self) -> Liveness:
        return Liveness(self.program)

    @cached_property
    def previews(self) -> Previews:
        english = self._english
        return Previews(self.program, self.liveness) if self is english else english.previews

    @cached_property
    def layout_digest(self) -> bytes:
        english = self._english
        return snapshots.layout_digest(self.program) if self is english else english.layout_digest

    def to_move(self, state: State) -> tuple[str, ...]:
        """The seats that owe a decision, or else chance, or nobody."""
        return self._to_move[self._asked(state)]

    def chance_moves(self, chance: int, outcomes: Sequence[int]) -> tuple[Move, ...]:
        """A move for each different outcome of the chance with this index, with its odds."""
        counted = Counter(outcomes).items()
        return tuple([self._outcomes[chance, each, ways, len(outcomes)] for each, ways in counted])

    def labelled(self, move: Move, asked: int, engine: Engine, state: State) -> Move:
        """The move with the label that the rules give it, if they do."""
        option, *arguments = moves.candidate_of(move)
        if (caption := self.program.decisions[asked - 1].options[option].label) is None:
            return move
        values = engine.read(state, self._first_labels[asked - 1] + option, arguments)
        said = told(self.names, caption, values)
        return evolve(move, label=said.text, label_key=said.key)

    def _labels_vary(self, asked: int) -> bool:
        labels = (o.label for o in self.program.decisions[asked - 1].options if o.label)
        return any(isinstance(node, Load | Held | CanMake | Trial) for node in nodes(*labels))

    def worded(self, language: Language, people: Mapping[str, str]) -> "Setup":
        """The same program and engines in another language, with people's names for seats."""
        return self._wordings[language, tuple(people.items())]

    def _worded(self, key: tuple[Language, tuple[tuple[str, str], ...]]) -> "Setup":
        other = copy(self)
        other._speak(Names(self.program, key[0], dict(key[1])))
        return other

    def _speak(self, names: Names) -> None:
        """Sets up all that holds words."""
        self.names = names
        self.notation = Notation(self.program, names)
        self.views = Views(self.program, names)
        chances = self.program.chances
        self._outcomes = Memo[tuple[int, ...], Move](
            lambda key: moves.chance_move(names, chances[key[0]], *key[1:]), _MOST_OUTCOMES
        )
        self.menus = Memo(self._menu)
        """By a seat's index and its `ASKED` slot, the move for each candidate."""

    def _name_asked(self, slots: tuple[int, ...]) -> tuple[str, ...]:
        chance, *asked = slots
        if chance:
            return (moves.CHANCE,)
        return tuple(name for name, owed in zip(self.names.seats, asked, strict=True) if owed)

    def _menu(self, key: tuple[int, int]) -> Memo[Candidate, Move]:
        seat, asked = key
        menu = moves.menu(self.names, self.names.seats[seat], self.program.decisions[asked - 1])
        if self.labels_vary[asked]:
            return menu
        engine, anywhere = self.engines.interpreter, self.program.initial
        return Memo(lambda candidate: self.labelled(menu[candidate], asked, engine, anywhere))
