"""Reads a move as people type it, and finds the legal move that it means or says why there is none.

A move may be in any letter case, and may leave out arguments, or before a card or a lettered
cell, the action. A refusal is made of the text, the seat's own legal moves and the rule file's own
sentences. Which names are known never depends on where cards lie, so guessing at a hidden card
learns nothing.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from hoyle.core.decisions import Bind, Option
from hoyle.core.engine import Engine, Objection, State
from hoyle.core.program import ASKED, CHANCE, Program
from hoyle.core.visibility import Sort
from hoyle.errors import IllegalMove, nearest, shortened
from hoyle.game.moves import Move, candidate_of
from hoyle.game.names import Names
from hoyle.limits import LARGEST
from hoyle.wording import Phrase, Said, Text, texts, verb

Words = tuple[str, ...]
Slot = tuple[Sort, Sequence[int]]
"""An argument's sort, and all the values that it could ever have."""
Reading = tuple[int | None, ...]
"""A value for each argument, or `None` for one that is left out."""

_PUNCTUATION = str.maketrans(
    {"[": ".", "]": "", ",": " ", "\ufeff": "", "\u200b": ""}
    | dict.fromkeys("'\"\u2018\u2019\u201c\u201d", "")
    | dict.fromkeys("\u2010\u2011\u2013\u2212", "-")
)
_NUMBER = re.compile(r"[+-]?[0-9]{1,10}")
_MOST_ARGUMENTS = 100
"""A move with more must be typed exactly."""
_FLAGS = {"true": 1, "yes": 1, "false": 0, "no": 0}


def split(text: str) -> Words:
    """The words of a move or a name, without the punctuation and spacing that mean nothing."""
    spaced = " ".join(unicodedata.normalize("NFC", text).translate(_PUNCTUATION).split())
    return tuple(spaced.replace(" .", ".").replace(". ", ".").split())


def folded(words: Words) -> Words:
    return tuple(word.casefold() for word in words)


class Notation:
    """Finds the values that words stand for in one program."""

    def __init__(self, program: Program, names: Names) -> None:
        self.program = program
        self.names = names

    @cached_property
    def _things(self) -> dict[Words, list[int]]:
        things: dict[Words, list[int]] = {}
        for index, name in enumerate(self.names.things):
            things.setdefault(folded(split(name if index else "none")), []).append(index)
        return things

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._things))

    def read(self, words: Words, slots: Sequence[Slot]) -> Reading | None:
        """Gives each word to the first argument that it could ever fit, legal now or not.

        If that fails, words go to the arguments in order, so that a rule can refuse them.
        """
        if len(slots) > _MOST_ARGUMENTS:
            return None
        if (reading := self._read(words, slots, strict=True)) is not None:
            return reading
        return self._as_a_group(words, slots) or self._read(words, slots, strict=False)

    def _as_a_group(self, words: Words, slots: Sequence[Slot]) -> Reading | None:
        """A lone argument such as `3+6+6`, from its members in any order, as in `6 3 6`."""
        if len(slots) != 1 or slots[0][0] is not Sort.THING:
            return None
        names, typed = self.names.things, _members(" ".join(words))
        groups = (thing for thing in slots[0][1] if "+" in names[thing])
        return next(((thing,) for thing in groups if _members(names[thing]) == typed), None)

    def opens(self, option: Option, word: str) -> bool:
        """Whether the word is a card or a cell such as `e2`, and could be the first argument."""
        things = (thing for thing in self._values((word,), Sort.THING) if thing in self.openers)
        first = option.picks[:1]
        return any(p.sort is Sort.THING and thing in p.values for thing in things for p in first)

    @cached_property
    def openers(self) -> set[int]:
        """The things before which a move may leave out its action."""
        cells = (c for shape in self.program.board.shapes if shape.letters for c in shape.places)
        return {*range(1, self.program.cards + 1), *cells}

    def unknown(self, words: Words) -> str | None:
        """The first word that is no part of any value."""
        known = {word for name in self._things for word in name} | set(_FLAGS)
        strange = (w for w in words if w.casefold() not in known and not _NUMBER.fullmatch(w))
        return next(strange, None)

    def _read(self, words: Words, slots: Sequence[Slot], strict: bool) -> Reading | None:
        @cache
        def rest(word: int, slot: int) -> Reading | None:
            if word == len(words):
                return (None,) * (len(slots) - slot)
            if slot == len(slots):
                return None
            sort, possible = slots[slot]
            for end in range(min(len(words), word + self._longest), word, -1):
                for value in self._values(words[word:end], sort):
                    fits = not strict or value in possible
                    if fits and (later := rest(end, slot + 1)) is not None:
                        return (value, *later)
            if strict and (later := rest(word, slot + 1)) is not None:
                return (None, *later)
            return None

        return rest(0, 0)

    def _values(self, words: Words, sort: Sort) -> Iterator[int]:
        if sort is Sort.THING:
            # Of two names that differ only in letter case, the one that was typed comes first.
            alike = self._things.get(folded(words), [])
            yield from sorted(alike, key=lambda thing: split(self.names.things[thing]) != words)
        elif len(words) > 1:
            return
        elif sort is Sort.FLAG and words[0].casefold() in _FLAGS:
            yield _FLAGS[words[0].casefold()]
        elif sort is Sort.NUMBER and _NUMBER.fullmatch(words[0]) and abs(int(words[0])) <= LARGEST:
            yield int(words[0])


def _members(text: str) -> list[str]:
    return sorted(folded(split(text.replace("+", " "))))


_LONGEST_MOVE = 2_000
_MOST_SHOWN = 8


def find_move(
    notation: Notation, engine: Engine, state: State, seat: int, legal: Sequence[Move], text: str
) -> Move:
    """The one of a seat's legal moves that the text means."""
    for move in legal:
        if text.startswith(move.action) and str(move) == text:
            return move
    action, *rest = _words(notation, text, legal)
    decision = notation.program.decisions[state[ASKED + seat] - 1]
    offered = [option.action for option in decision.options]
    options = [n for n, option in enumerate(decision.options) if notation.opens(option, action)]
    if options and action.casefold() not in folded(tuple(offered)):
        return _unnamed(notation, engine, state, seat, legal, options, (action, *rest))
    name = action if action in offered else _matching(notation, action, offered, legal)
    refusals = []
    for index, option in enumerate(decision.options):
        if option.action != name:
            continue
        try:
            return _of_option(notation, engine, state, seat, legal, index, tuple(rest))
        except IllegalMove as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _of_option(
    notation: Notation,
    engine: Engine,
    state: State,
    seat: int,
    legal: Sequence[Move],
    index: int,
    words: Words,
) -> Move:
    decision = notation.program.decisions[state[ASKED + seat] - 1]
    option = decision.options[index]
    slots = [(pick.sort, pick.values) for pick in option.picks]
    reading = _read(notation, words, slots, option.action, _usage(option), legal)
    if fitting := _only_fit(notation, index, reading, legal):
        return fitting
    if found := engine.why_not(state, seat, index, reading):
        raise _worded(notation, found)
    said = notation.names.language.say(texts.LAST_RESORT, action=verb(option.action))
    raise said.refusing(option.action, str(decision.site.span))


def _unnamed(
    notation: Notation,
    engine: Engine,
    state: State,
    seat: int,
    legal: Sequence[Move],
    options: Sequence[int],
    words: Words,
) -> Move:
    """The move for some arguments without their action, or the refusal that came nearest to one."""
    decision = notation.program.decisions[state[ASKED + seat] - 1]
    moves, refusals = [], {}
    for index in options:
        try:
            moves.append(_of_option(notation, engine, state, seat, legal, index, words))
        except IllegalMove as refusal:
            near = nearness(decision.options[index])
            refusals[refusal] = near.get(refusal.key, near.get(refusal.rule, LARGEST))
    if len(moves) > 1:
        raise _say(notation, texts.AMBIGUOUS, moves).refusing("ambiguous_move")
    unsure = [refusal for refusal in refusals if refusal.rule == "ambiguous_move"]
    if moves and not unsure:
        return moves[0]
    raise max(unsure or refusals, key=refusals.__getitem__)


def nearness(option: Option) -> dict[str, int]:
    """How near to success a move has come when each rule, or each key of a text, refuses it.

    That is the number of clauses that it has passed. A refusal in the action's own name says only
    that the arguments do not suit the action, unless an earlier one does. Any other rule is met
    after all the clauses.
    """
    clauses = [clause for clause in option.clauses if not isinstance(clause, Bind)]
    passed = {clause.refusal.rule: count for count, clause in enumerate(clauses)}
    for count, clause in enumerate(clauses):
        if clause.refusal.sentence.text == texts.NOT_WITH:
            passed.setdefault(texts.NOT_WITH.key, count)
    return passed | {option.action: -1, "unknown_move": -2}


def find_outcome(notation: Notation, state: State, legal: Sequence[Move], text: str) -> Move:
    """The one of chance's moves that the text means. The word `deal` or `roll` is optional."""
    for outcome in legal:
        if str(outcome) == text:
            return outcome
    chance = notation.program.chances[state[CHANCE] - 1]
    words = _words(notation, text, legal)
    if words[0].casefold() == chance.action:
        words = words[1:]
    usage = f"{chance.action} {legal[0].arguments[0].name.upper()}"
    reading = _read(notation, words, [(chance.sort, chance.values)], chance.action, usage, legal)
    if move := _only_fit(notation, 0, reading, legal):
        return move
    said = _say(notation, texts.NO_SUCH_OUTCOME, legal, typed=" ".join(words))
    raise said.refusing(chance.action, str(chance.site.span))


def _words(notation: Notation, text: str, legal: Sequence[Move]) -> Words:
    if len(text) > _LONGEST_MOVE:
        raise _say(notation, texts.TOO_LONG, legal).refusing("unknown_move")
    if not (words := split(text)):
        raise _say(notation, texts.EMPTY, legal).refusing("unknown_move")
    return words


def _matching(
    notation: Notation, action: str, offered: Sequence[str], legal: Sequence[Move]
) -> str:
    for name in offered:
        if name.casefold() == action.casefold():
            return name
    near = nearest(action, offered)
    cause = texts.NOT_ON_OFFER_NEAR if near else texts.NOT_ON_OFFER
    raise _say(notation, cause, legal, typed=action, near=near).refusing("unknown_move")


def _read(
    notation: Notation,
    words: Words,
    slots: Sequence[Slot],
    action: str,
    usage: str,
    legal: Sequence[Move],
) -> Reading:
    reading = notation.read(words, slots)
    if reading is not None:
        return reading
    cause, values = texts.MISFIT, {"typed": " ".join(words), "usage": usage}
    if slots and (word := notation.unknown(words)):
        things = [
            notation.names.things[n] for sort, all_ in slots if sort is Sort.THING for n in all_
        ]
        near = nearest(word, things, most=len(things))
        cause, values = texts.UNKNOWN_NEAR if near else texts.UNKNOWN, {"typed": word, "near": near}
    alike = [move for move in legal if move.action == action]
    raise _say(notation, cause, alike or legal, **values).refusing("unknown_move")


def _only_fit(
    notation: Notation, option: int, reading: Reading, legal: Sequence[Move]
) -> Move | None:
    wanted = (option, *reading)
    fitting = [
        move
        for move in legal
        if all(a is None or a == b for a, b in zip(wanted, candidate_of(move), strict=False))
    ]
    if len(fitting) > 1:
        raise _say(notation, texts.AMBIGUOUS, fitting).refusing("ambiguous_move")
    return fitting[0] if fitting else None


def _worded(notation: Notation, found: Objection) -> IllegalMove:
    refusal, names = found.refusal, notation.names
    if found.lacking:
        said = names.language.say(texts.NOTHING_TO_CHOOSE)
    else:
        sorts = [sort for sort, _ in refusal.values]
        said = names.tell(refusal.sentence, zip(sorts, found.values, strict=False))
    return said.refusing(refusal.rule, str(refusal.span))


def _usage(option: Option) -> str:
    return " ".join([option.action, *(pick.name.upper() for pick in option.picks)])


def _say(notation: Notation, text: Text, moves: Sequence[Move], **given: str) -> Said:
    """Why some text is no move, with the moves that could be typed."""
    language, choices = notation.names.language, [str(move) for move in moves]
    most: int | None = _MOST_SHOWN
    if len(moves) > _MOST_SHOWN and len(actions := dict.fromkeys(m.action for m in moves)) > 1:
        choices, most = list(actions), None
    values = {
        name: shortened(v) if name == "typed" else v
        for name, v in given.items()
        if v or name != "near"
    }
    return language.say(
        text, **values, choices=language.listed([*map(_code, choices)], texts.OR, most)
    )


def _code(text: str) -> Phrase:
    return Phrase(text, lambda _: f"`{text}`")
