"""`PARTS repeats within N turns`: the positions that a game remembers, and the test itself.

As each turn begins, the parts are packed into a few words, as the digits of mixed-radix numbers,
and written to a ring buffer. Packing loses nothing, so two positions are never taken for one, as
they could be by a hash. Row `turn mod size` is that of the present turn. A row begins with a
checksum, which only spares comparing the rest of most rows.
"""

from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple

from attrs import frozen

from hoyle.analysis.folding import (
    add,
    binary,
    both,
    cond,
    equal,
    nonzero,
    slot,
    table,
    total,
    within,
)
from hoyle.check.environment import Environment, Scope
from hoyle.check.expressions import lower
from hoyle.check.report import Mistake, counted
from hoyle.check.values import members_of
from hoyle.core.expressions import (
    FALSE,
    TRUE,
    Const,
    Each,
    Expression,
    Fold,
    Load,
    Lookup,
    Op,
    Range,
    Reduce,
    Temp,
)
from hoyle.core.refereeing import NamedSlots
from hoyle.core.statements import Statement, Store
from hoyle.core.visibility import EVERYBODY, Sort, Variable, Zone
from hoyle.errors import did_you_mean
from hoyle.limits import LARGEST
from hoyle.syntax import expressions as tree
from hoyle.syntax import rules, steps

_TO_MOVE = "to_move"
_PRIME = 8191


class _Digit(NamedTuple):
    """A slot, and all that it can hold."""

    address: int
    values: Sequence[int]
    meaning: object
    """The slot and its values by name, which other rules may lay out and number otherwise."""


@frozen
class _Ring:
    """The rows of positions for one choice of parts. A row whose checksum is 0 holds none."""

    address: int
    size: int
    words: tuple[Expression, ...]
    """The position as it is now, but for the seat to move."""

    def row(self, turn: Expression) -> Expression:
        return binary(Op.MOD, turn, self.size)

    def word(self, row: Expression, column: int) -> Expression:
        """The address of a word. Column 0 has the checksums, and each column lies in one piece."""
        return add(row, self.address + column * self.size)


class History:
    """The slots in which one program remembers positions. It has none unless a rule asks."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self.next_to_move: Callable[[Expression], Expression]
        """Who would follow a seat, if its turn ended now."""
        self._rings: dict[frozenset[str], _Ring] = {}
        tests = [node for node in env.nodes if isinstance(node, tree.Repeats)]
        if not tests:
            return
        self._acted = env.allocate(1, tests[0].span)
        """A flag: whether play has moved on since this turn began."""
        self._seat = env.allocate(1, tests[0].span)
        """Whose turn it is, or is to be once this one has been counted."""
        widest: dict[frozenset[str], tuple[int, tree.Repeats]] = {}
        for test in tests:
            with env.report.noting():
                key, window = _names(test), self._window(test)
                widest[key] = max(widest.get(key, (0, test)), (window, test), key=lambda w: w[0])
        for key, (window, test) in widest.items():
            with env.report.noting():
                digits = self._digits(test)
                words = _packed(env, digits, len(env.seats) if _TO_MOVE in key else 1)
                size = (window + 1) * (1 + len(words))
                address = env.allocate(size, test.window.span)
                self._rings[key] = _Ring(address, window + 1, words)
                # The rows mean the same only to rules that pack a position alike.
                packing = repr((sorted(key), window, [digit.meaning for digit in digits]))
                name = f"earlier positions {sha256(packing.encode()).hexdigest()[:16]}"
                env.remembered.append(NamedSlots(name, address, size, is_needed=False))

    def turn_begins(self, seat: Expression) -> Iterator[Statement]:
        if self._rings:
            yield from (Store(Const(self._seat), seat), Store(Const(self._acted), FALSE))
        for key, ring in self._rings.items():
            row = ring.row(slot(self._env.turn))
            addresses = [ring.word(row, 1 + column) for column in range(len(ring.words))]
            yield from map(Store, addresses, self._now(key, slot(self._seat)))
            yield Store(ring.word(row, 0), _checksum([*map(Load, addresses)]))

    def moving_on(self) -> Iterator[Statement]:
        """From a turn's first move, or from its end, the position counts as that of the next."""
        if self._rings:
            yield Store(Const(self._acted), TRUE)

    def turn_counted(self) -> Iterator[Statement]:
        if self._rings:
            yield Store(Const(self._acted), FALSE)
        if any(_TO_MOVE in key for key in self._rings):
            yield Store(Const(self._seat), self.next_to_move(slot(self._seat)))
        for ring in self._rings.values():
            yield Store(ring.word(ring.row(slot(self._env.turn)), 0), FALSE)

    def repeats(self, scope: Scope, test: tree.Repeats) -> Expression:
        env, key, window = self._env, _names(test), self._window(test)
        for part in test.parts:
            if isinstance(part, tree.Name) and part.text in scope.names:
                raise _no_part(env, part)
        if (ring := self._rings.get(key)) is None or window >= ring.size:
            self._digits(test)
            message = "the game does not remember these parts for so many turns"
            raise Mistake(test.span, message, "ask only what one of its rules asks")
        seat = slot(self._seat)
        seat = cond(nonzero(slot(self._acted)), self.next_to_move(seat), seat)
        now, row = Temp(env.temp()), Temp(env.temp())
        words = tuple((env.temp(), word) for word in self._now(key, seat))
        words += ((env.temp(), _checksum([Temp(temp) for temp, _ in words])),)
        wanted = enumerate(Temp(temp) for temp, _ in (words[-1], *words[:-1]))
        same = [equal(Load(ring.word(row, column)), word) for column, word in wanted]
        if window == ring.size - 1:
            # A scan of all the checksums is one that an engine can vectorize.
            age = binary(Op.MOD, add(binary(Op.SUB, now, row), -1), ring.size)
            where = both(*same, binary(Op.LT, age, binary(Op.MIN, now, window)))
            matches = Each(row.index, Range(FALSE, Const(window)), where, TRUE, span=test.span)
        else:
            age = Temp(env.temp())
            where = within(((row.index, ring.row(binary(Op.SUB, now, age))),), both(*same))
            ages = Range(TRUE, binary(Op.MIN, now, window))
            matches = Each(age.index, ages, where, TRUE, window, test.span)
        found: Expression = Fold(Reduce.FIRST, matches)
        if test.times:
            times = lower.numeric(scope, test.times)
            if isinstance(test.times, tree.Number) and not 0 < test.times.value <= window:
                message = f"this {'never' if test.times.value > window else 'always'} holds"
                hint = f"in {counted(window, 'turn')}, a position can repeat 1 to {window} times"
                env.report.warn(test.times.span, message, hint)
            found = binary(Op.LE, times.code, Fold(Reduce.SUM, matches))
        return within(((now.index, add(slot(env.turn), slot(self._acted))), *words), found)

    def _window(self, test: tree.Repeats) -> int:
        if not any(isinstance(node, steps.TakeTurns) for node in self._env.nodes):
            hint = "a position is remembered at the start of each turn of a `take turns`"
            raise Mistake(test.span, "this game has no turns", hint)
        return lower.fixed_number(Scope(self._env), test.window, "the number of turns", 1)

    def _now(self, key: frozenset[str], seat: Expression) -> list[Expression]:
        first, *rest = self._rings[key].words
        return [add(first, self._env.seat_index(seat)) if _TO_MOVE in key else first, *rest]

    def _digits(self, test: tree.Repeats) -> list[_Digit]:
        env, has_seat = self._env, _TO_MOVE in _names(test)
        if has_seat and any(isinstance(n, steps.TakeTurns) and n.skipping for n in env.nodes):
            message = "where turns are skipped, it is not known ahead who is to move"
            raise Mistake(test.span, message, "leave out `to_move`")
        digits = {digit.address: digit for part in test.parts for digit in _digits_of(env, part)}
        env.spend(len(digits))
        return [digits[address] for address in sorted(digits)]


def _packed(env: Environment, digits: Sequence[_Digit], weight: int) -> tuple[Expression, ...]:
    """The words of a position. A first weight above 1 leaves room for the index of a seat."""
    words: list[list[tuple[_Digit, int]]] = [[]]
    for digit in digits:
        if weight * len(digit.values) > LARGEST:
            words.append([])
            weight = 1
        words[-1].append((digit, weight))
        weight *= len(digit.values)
    return tuple(_word(env, word) for word in words)


def _checksum(words: Sequence[Expression]) -> Expression:
    terms = (binary(Op.MUL, binary(Op.MOD, w, _PRIME), 1 + n % 31) for n, w in enumerate(words))
    return add(total(terms), 1)


def _word(env: Environment, digits: Sequence[tuple[_Digit, int]]) -> Expression:
    """The sum of some digits by their weights, with a loop for each run of slots that are alike."""
    if digits and len(digits[0][0].values) > LARGEST:
        return slot(digits[0][0].address)  # A number with no bounds has a word to itself.
    runs = groupby(
        enumerate(digits), lambda each: (each[1][0].address - each[0], each[1][0].values)
    )
    return total(_sum(env, [digit for _, digit in run]) for _, run in runs)


def _sum(env: Environment, run: Sequence[tuple[_Digit, int]]) -> Expression:
    (address, values, _), index = run[0][0], Temp(env.temp())
    held = Load(add(index, address))
    if isinstance(values, range):
        digit = binary(Op.SUB, held, values.start)
    else:
        digit = table(held, {value: rank for rank, value in enumerate(values)})
    item = binary(Op.MUL, digit, Lookup(tuple(weight for _, weight in run), index))
    return Fold(Reduce.SUM, Each(index.index, Range(FALSE, Const(len(run) - 1)), TRUE, item))


def _names(test: tree.Repeats) -> frozenset[str]:
    for part in test.parts or (test,):
        if not isinstance(part, tree.Name):
            hint = "name whole variables, pieces or zones, as in `(stone, to_move) repeats ...`"
            raise Mistake(part.span, "this is no part of the position", hint)
    return frozenset(part.text for part in test.parts if isinstance(part, tree.Name))


def _digits_of(env: Environment, part: tree.Expression) -> list[_Digit]:
    """The slots of a variable, of some pieces or of a zone."""
    assert isinstance(part, tree.Name)
    if part.text == _TO_MOVE and part.text not in env.names:
        return []
    found: list[Zone | Variable]
    if any(rule.name.text == part.text for rule in env.rules_of(rules.Piece)):
        pieces = members_of(lower.collection(Scope(env), part))
        found = [env.variables[env.positions[piece][0]] for piece in pieces]
    else:
        every: list[Zone | Variable] = [*env.zones.values(), *env.variables.values()]
        found = [
            each for each in every if each.parts.base == part.text and each.address != env.turn
        ]
    if not found:
        raise _no_part(env, part)
    digits = []
    for each in found:
        if each.audience != EVERYBODY:
            message = f"`{part.text}` is not seen by everybody, so a repetition would give it away"
            raise Mistake(part.span, message, "name only what lies in the open")
        if isinstance(each, Variable):
            names = env.catalogue.names
            values = [names[v] for v in each.values] if each.sort is Sort.THING else each.values
            digits.append(
                _Digit(
                    each.address, each.values, (each.name, each.piece and names[each.piece], values)
                )
            )
        elif each.order:
            message = f"`{part.text}` keeps its cards in a list, which cannot be compared"
            raise Mistake(part.span, message, "keep what matters of it in a variable")
        else:
            for card, copies in env.copies.items():
                meaning = each.name, env.catalogue.names[card], copies
                digits.append(_Digit(each.address + card, range(copies + 1), meaning))
    return digits


def _no_part(env: Environment, part: tree.Name) -> Mistake:
    kinds = rules.Zone | rules.Piece | rules.Variable
    known = [rule.name.text for rule in env.ruleset.rules if isinstance(rule, kinds)]
    hint = did_you_mean(part.text, [*known, _TO_MOVE])
    hint = hint or "name what makes a position, as in `(stone, to_move) repeats ...`"
    hint = "for whose turn it is, write `to_move`" if part.text in ("me", "turn") else hint
    return Mistake(part.span, f"`{part.text}` is no variable, piece or zone of the game", hint)
