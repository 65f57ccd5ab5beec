"""The properties. Each takes a game, leaves it as it was, and raises `BrokenProperty`."""

from collections import Counter
from collections.abc import Callable, Iterable

from hoyle.authoring.twins import Twins
from hoyle.errors import HoyleError, IllegalMove, PlayFault
from hoyle.game import REFEREE, Game, Move, setup_of, state_of
from hoyle.game.moves import CHANCE


class BrokenProperty(HoyleError, AssertionError):
    """Something that must be true of every game is not true of this one."""


def cards_are_conserved(game: Game) -> None:
    """The zones hold just the cards that were in the box, and each knows how many it has."""
    program = setup_of(game).program
    missing: Counter[str] = Counter()
    for card in range(1, program.cards + 1):
        copies = sum(program.initial[zone.address + card] for zone in program.zones)
        missing[program.things[card].name] = copies
    for name, zone in game.view(REFEREE)["zones"].items():
        _expect(zone["count"] == len(zone["cards"]), f"{name} miscounts its cards")
        missing.subtract(card["name"] for card in zone["cards"])
    _expect(not +missing, f"cards are lost: {dict(+missing)}")
    _expect(not -missing, f"there are cards too many: {dict(-missing)}")


def pieces_are_conserved(game: Game) -> None:
    """Every piece stands on a place that is open to it, or is off the board if it may be."""
    setup, pieces = setup_of(game), game.view(REFEREE)["pieces"]
    things = setup.names.things
    for variable in setup.program.variables:
        if variable.piece and variable.name == "at":
            piece = things[variable.piece]
            _expect(piece in pieces, f"{piece} is lost")
            place = setup.names.number(variable.sort, pieces[piece]["at"])
            _expect(place in variable.values, f"{piece} cannot be at {pieces[piece]['at']}")


def invariants_hold(game: Game) -> None:
    """Each `always` holds, unless chance is still to fall."""
    setup = setup_of(game)
    for invariant in () if game.to_move == (CHANCE,) else setup.program.invariants:
        (holds,) = setup.engines.interpreter.evaluate(state_of(game), [invariant.test])
        _expect(bool(holds), f"the invariant `{invariant.name}` ({invariant.span}) is broken")


def a_legal_move_exists(game: Game) -> None:
    """Somebody is to move until the game is over, and whoever is has a move."""
    _expect(game.over != bool(game.to_move), f"over is {game.over}, with {game.to_move} to move")
    for seat in game.to_move:
        try:
            _expect(bool(game.legal_moves(seat)), f"{seat} has no legal move")
        except PlayFault as fault:
            raise BrokenProperty(f"the moves of {seat} cannot be listed:\n{fault}") from fault


def listed_moves_can_be_played(game: Game) -> None:
    """Each legal move is listed once, is accepted as text, and leads to no dead end."""
    listed = _all_moves(game)
    _expect(len(set(listed)) == len(listed), "a move is listed twice")
    for move in listed:
        after = game.copy()
        try:
            _expect(after.parse_move(str(move), move.seat) == move, f"`{move}` is misread")
            after.play(move)
            a_legal_move_exists(after)
        except (IllegalMove, PlayFault, BrokenProperty) as error:
            raise BrokenProperty(f"{move.seat} is offered `{move}`, but: {error}") from error


def a_refused_move_changes_nothing(game: Game, texts: Iterable[str] = ()) -> None:
    """A move that `why_not` refuses, `play` refuses too, and the game stays as it was.

    It tries nonsense, the legal moves out of turn, and any further `texts`, for each seat.
    """
    listed = _all_moves(game)[:2]
    before, trial = _all_about(game), game.copy()
    for text in ("", "no such move", *(f"{m} {m}" for m in listed), *map(str, listed), *texts):
        for seat in dict.fromkeys((*game.to_move, *game.seats[:2])):
            if trial.why_not(text, seat) is not None:
                try:
                    trial.play(text, seat)
                except IllegalMove:
                    continue
                raise BrokenProperty(f"`{text}` is refused for {seat}, and yet is played")
    _expect(_all_about(trial) == before, "a refused move has changed the game")
    _expect(_next_key(trial) == _next_key(game), "a refused move has changed how chance falls")


def a_copy_is_independent(game: Game) -> None:
    """A copy is the same game, and play in either leaves the other alone."""
    before, first = _all_about(game), game.copy()
    second = first.copy()
    _expect(_all_about(second) == before, "a copy differs from its game")
    for move in _all_moves(game)[-1:]:
        first.play(move)
        _expect(_all_about(second) == before, f"`{move}` in a game has changed its copy")
        _expect(_all_about(game) == before, f"`{move}` in a copy has changed its game")
        second.play(move)
        _expect(_all_about(second) == _all_about(first), f"`{move}` goes otherwise in a copy")


def undo_restores(game: Game) -> None:
    """After a move and an undo, all is as before, down to how chance will fall."""
    before, trial, listed = _all_about(game), game.copy(), _all_moves(game)
    for move in dict.fromkeys((*listed[:1], *listed[-1:])):
        trial.play(move)
        after = trial.key()
        _expect(trial.undo() == move, f"undo gives another move than `{move}`")
        _expect(_all_about(trial) == before, f"undoing `{move}` does not restore the game")
        trial.play(move)
        _expect(trial.key() == after, f"`{move}` goes otherwise after an undo")
        trial.undo()


def odds_sum_to_one(game: Game) -> None:
    """When chance is to move, each outcome has odds above 0, and they add up to exactly 1."""
    if game.to_move == (CHANCE,):
        odds = [move.probability or 0 for move in game.legal_moves()]
        _expect(all(each > 0 for each in odds), "chance lists an outcome that cannot fall")
        _expect(sum(odds) == 1, f"the odds add up to {sum(odds)}")


def secrets_are_kept(game: Game, seed: int = 0) -> None:
    """From here on, two games that differ only in what a seat has not seen look the same to it.

    It plays a few hundred moves, so `check_position` leaves it out.
    """
    if difference := Twins(game.rules, seed).search(setup_of(game), state_of(game)):
        raise BrokenProperty(str(difference))


PROPERTIES: tuple[Callable[[Game], None], ...] = (
    cards_are_conserved,
    pieces_are_conserved,
    invariants_hold,
    a_legal_move_exists,
    odds_sum_to_one,
    listed_moves_can_be_played,
    a_refused_move_changes_nothing,
    a_copy_is_independent,
    undo_restores,
)


def check_position(game: Game) -> None:
    """Checks every property of one position."""
    for check in PROPERTIES:
        check(game)


def _expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise BrokenProperty(otherwise)


def _all_moves(game: Game) -> list[Move]:
    return [move for seat in game.to_move for move in game.legal_moves(seat)]


def _all_about(game: Game) -> object:
    return game.key(), game.moves_made, game.last_events(REFEREE), _all_moves(game)


def _next_key(game: Game) -> object:
    after = game.copy()
    for move in _all_moves(game)[:1]:
        after.play(move)
    return after.key()
