"""Finds the legal move that some text means, or says why there is none.

A refusal is made of the text, the seat's own legal moves and the rule file's own sentences. Which
names are known never depends on where cards lie, so guessing at a hidden card learns nothing.
"""

from collections.abc import Sequence

from hoyle.core.decisions import Option
from hoyle.core.visibility import Sort
from hoyle.errors import IllegalMove, did_you_mean, shortened
from hoyle.game.move_parsing import Reading, Slot, Words, split
from hoyle.game.moves import Move
from hoyle.game.names import fill, listed
from hoyle.game.setup import Setup
from hoyle.interpreter import Memory, Objection, objection, picks

_LONGEST_MOVE = 2_000
_MOST_SHOWN = 8


def find_move(setup: Setup, m: Memory, seat: int, legal: Sequence[Move], text: str) -> Move:
    """The one of a seat's legal moves that the text means."""
    for move in legal:
        if text.startswith(move.action) and str(move) == text:
            return move
    action, *rest = _words(text, legal)
    decision = setup.machine.decision(m, seat)
    offered = [option.action for option in decision.options]
    name = action if action in offered else _matching(action, offered, legal)
    refusals = []
    for index, option in enumerate(decision.options):
        if option.action != name:
            continue
        try:
            slots = [(pick.sort, pick.values) for pick in picks(option)]
            reading = _read(setup, tuple(rest), slots, _usage(option), legal)
            if fitting := _only_fit(index, reading, legal):
                return fitting
            if found := objection(setup.machine, m, seat, index, reading):
                raise _worded(setup, found)
            message = f"You may {name.replace('_', ' ')} only if you have no other move."
            raise IllegalMove(name, message, str(decision.site.span))
        except IllegalMove as refusal:
            refusals.append(refusal)
    raise refusals[0]


def find_outcome(setup: Setup, m: Memory, legal: Sequence[Move], text: str) -> Move:
    """The one of chance's moves that the text means. The word `deal` or `roll` is optional."""
    chance = setup.machine.chance(m)
    assert chance is not None
    words = _words(text, legal)
    if words[0].casefold() == chance.action:
        words = words[1:]
    usage = f"{chance.action} {legal[0].arguments[0].name.upper()}"
    reading = _read(setup, words, [(chance.sort, chance.values)], usage, legal)
    if move := _only_fit(0, reading, legal):
        return move
    message = f"Chance cannot give {_quoted(' '.join(words))} now. {_choices(legal)}"
    raise IllegalMove(chance.action, message, str(chance.site.span))


def _words(text: str, legal: Sequence[Move]) -> Words:
    if len(text) > _LONGEST_MOVE:
        raise IllegalMove("unknown_move", f"That is too long for a move. {_choices(legal)}")
    if not (words := split(text)):
        raise IllegalMove("unknown_move", f"No move is given. {_choices(legal)}")
    return words


def _matching(action: str, offered: Sequence[str], legal: Sequence[Move]) -> str:
    for name in offered:
        if name.casefold() == action.casefold():
            return name
    cause = _sentence(f"{_quoted(action)} is not on offer now", did_you_mean(action, offered))
    raise IllegalMove("unknown_move", f"{cause} {_choices(legal)}")


def _read(
    setup: Setup, words: Words, slots: Sequence[Slot], usage: str, legal: Sequence[Move]
) -> Reading:
    reading = setup.notation.read(words, slots)
    if reading is not None:
        return reading
    cause = f"{_quoted(' '.join(words))} does not fit `{usage}`."
    if slots and (word := setup.notation.unknown(words)):
        things = [setup.names.things[n] for sort, all_ in slots if sort is Sort.THING for n in all_]
        near = did_you_mean(word, things, most=len(things))
        cause = _sentence(f"Nothing is called {_quoted(word)}", near)
    alike = [move for move in legal if move.action == usage.split()[0]]
    raise IllegalMove("unknown_move", f"{cause} {_choices(alike or legal)}")


def _only_fit(option: int, reading: Reading, legal: Sequence[Move]) -> Move | None:
    wanted = (option, *reading)
    fitting = [
        move
        for move in legal
        if all(a is None or a == b for a, b in zip(wanted, move._candidate, strict=False))
    ]
    if len(fitting) > 1:
        raise IllegalMove("ambiguous_move", f"More than one move fits. {_choices(fitting)}")
    return fitting[0] if fitting else None


def _worded(setup: Setup, found: Objection) -> IllegalMove:
    refusal = found.refusal
    if found.lacking:
        message = f"There is no {found.lacking.replace('_', ' ')} to choose."
    else:
        sorts = [sort for sort, _ in refusal.values]
        message = fill(refusal.sentence, list(map(setup.names.words, sorts, found.values)))
    return IllegalMove(refusal.rule, message, str(refusal.span))


def _usage(option: Option) -> str:
    return " ".join([option.action, *(pick.name.upper() for pick in picks(option))])


def _choices(moves: Sequence[Move]) -> str:
    if len(moves) > _MOST_SHOWN and len(actions := dict.fromkeys(m.action for m in moves)) > 1:
        return f"Choose {listed([f'`{action}`' for action in actions], 'or')}."
    return f"Choose {listed([f'`{move}`' for move in moves], 'or', _MOST_SHOWN)}."


def _sentence(cause: str, hint: str) -> str:
    return f"{cause}; {hint}" if hint else f"{cause}."


def _quoted(text: str) -> str:
    return f"`{shortened(text)}`"
