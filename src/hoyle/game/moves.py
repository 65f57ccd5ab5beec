"""Moves, as callers see them."""

from fractions import Fraction
from functools import cached_property
from typing import Any

from attrs import asdict, field, frozen

from hoyle.cache import Memo
from hoyle.core.decisions import Candidate, Chance, Decision, Option
from hoyle.core.things import Cell
from hoyle.game.names import Names, written
from hoyle.types import ArgumentJson, ArgumentSort, MoveJson

CHANCE = "chance"
"""Who is to move when a draw or a roll is due, in a game whose caller plays them."""


@frozen
class Argument:
    """One argument of a move.

    Examples:
        >>> import hoyle
        >>> game = hoyle.load("examples/high_card.rules").new_game(seed=1)
        >>> game.legal_moves()[0].arguments
        (Argument(name='card', value='Jack', sort='card'),)
    """

    name: str
    value: Cell
    sort: ArgumentSort
    """`card`, `seat`, `piece`, `place`, `route`, `thing`, `number` or `flag`."""
    zone: str | None = field(default=None, repr=False)
    """If the value is a card's position, the zone that it counts in, such as `hand`."""

    def __getstate__(self) -> dict[str, Any]:
        return asdict(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An older pickle lacks `zone`."""
        Argument.__init__(self, **state)


@frozen(cache_hash=True, repr=False)
class Move:
    """One decision by a seat or by chance. `str(move)` is text that `Game.play` accepts.

    Examples:
        >>> import hoyle
        >>> game = hoyle.load("examples/high_card.rules").new_game(seed=1)
        >>> move = game.legal_moves()[0]
        >>> move.seat, move.action, move.args
        ('north', 'play', ('Jack',))
        >>> str(move)
        'play Jack'
    """

    seat: str
    action: str
    args: tuple[Cell, ...] = ()
    """Things by name, numbers, flags, and `None` for `none`."""
    probability: Fraction | None = field(default=None, eq=False, kw_only=True)
    """The odds of a move by chance."""
    label: str = field(default="", eq=False, kw_only=True)
    """A few words for a button or a menu."""
    label_key: str = field(default="", eq=False, kw_only=True)
    """The label's stable key, or "" if the label is only the action and its arguments."""
    description: str = field(default="", eq=False, kw_only=True)
    """The action's sentence in the rule file."""
    arguments: tuple[Argument, ...] = field(default=(), eq=False, kw_only=True)
    """The `args`, each with its name and what sort of value it is."""
    _candidate: Candidate = field(default=(), eq=False, kw_only=True)
    _quoted: bool = field(default=False, eq=False, kw_only=True)

    @property
    def text(self) -> str:
        """The move as text that `Game.play` accepts, which is also what `str` gives."""
        return str(self)

    def __str__(self) -> str:
        words = map(written, self.args)
        return " ".join(
            [self.action, *(f"'{w}'" if self._quoted and " " in w else w for w in words)]
        )

    def __repr__(self) -> str:
        return f"<Move {self.seat}: {self}>"

    def __getstate__(self) -> dict[str, Any]:
        return asdict(self, recurse=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An older pickle lacks some fields, which get their defaults."""
        Move.__init__(self, **{name.lstrip("_"): value for name, value in state.items()})

    def to_json(self) -> MoveJson:
        """The move as a dictionary that is ready for JSON."""
        move: MoveJson = {
            "seat": self.seat,
            "action": self.action,
            "text": str(self),
            "label": self.label,
            "description": self.description,
            "args": [*map(_argument_json, self.arguments)],
        }
        if self.label_key:
            move["label_key"] = self.label_key
        if self.probability is not None:
            move["probability"] = str(self.probability)
        return move


def _argument_json(argument: Argument) -> ArgumentJson:
    given: ArgumentJson = {"name": argument.name, "value": argument.value, "sort": argument.sort}
    if argument.zone:
        given["zone"] = argument.zone
    return given


def candidate_of(move: Move) -> Candidate:
    """A move that `legal_moves` gave, as an engine knows it."""
    return move._candidate


class Form:
    """What the moves of one option have in common."""

    def __init__(self, names: Names, option: Option) -> None:
        self._names = names
        self.option = option
        self.picks = option.picks

    @cached_property
    def _sorts(self) -> list[ArgumentSort]:
        return [self._names.sort_of(pick.sort, pick.values) for pick in self.picks]

    @cached_property
    def _description(self) -> str:
        return self._names.language(self.option.text)

    @cached_property
    def _quoted(self) -> bool:
        return self._names.needs_quotes((pick.sort, pick.values) for pick in self.picks)

    def move(self, seat: str, candidate: Candidate) -> Move:
        given = list(zip(self.picks, candidate[1:], strict=True))
        args = tuple([self._names.value(pick.sort, number) for pick, number in given])
        return Move(
            seat,
            self.option.action,
            args,
            label=self._names.label(
                self.option.action, [self._names.words(p.sort, n) for p, n in given]
            ),
            description=self._description,
            arguments=tuple(
                Argument(pick.name, value, sort, pick.zone)
                for pick, value, sort in zip(self.picks, args, self._sorts, strict=True)
            ),
            candidate=candidate,
            quoted=self._quoted,
        )


def menu(names: Names, seat: str, decision: Decision) -> Memo[Candidate, Move]:
    """The move for each candidate of a seat's decision, made once however often it is offered."""
    forms = [Form(names, option) for option in decision.options]
    return Memo(lambda candidate: forms[candidate[0]].move(seat, candidate))


def chance_move(names: Names, chance: Chance, outcome: int, ways: int = 1, of: int = 1) -> Move:
    """The move for an outcome that can come about in so many ways of all."""
    value, sort = names.value(chance.sort, outcome), names.sort_of(chance.sort, chance.values)
    return Move(
        CHANCE,
        chance.action,
        (value,),
        probability=Fraction(ways, of),
        label=names.label(chance.action, [names.words(chance.sort, outcome)]),
        arguments=(Argument("card" if chance.action == "deal" else "value", value, sort),),
        candidate=(0, outcome),
    )
