"""The protocol's methods, which are the public methods of `Session`, with their parameters."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from importlib.resources import files
from itertools import chain, count
from typing import Any, TypeVar

from attrs import asdict

import hoyle
from hoyle import Event, Game, IllegalMove, Limits, Rules, UsageError, bots
from hoyle.game import Viewer
from hoyle.game.rules import File, Players
from hoyle.protocol.parameters import Parameters, quoted
from hoyle.rulebook import rulebook
from hoyle.types import ChanceMode, EngineName
from hoyle.wording import languages
from hoyle.wording.loader import Given, kept

VERSION = 1
"""It rises only when a client would break. Methods, parameters and fields may be added."""

Json = Mapping[str, Any]
People = dict[str, str] | None
Held = TypeVar("Held", Rules, Game)


class Session:
    """The rules and games that one client has open, each under a handle that is never reused."""

    def __init__(self, limits: Limits, language: Given | None = None) -> None:
        self.limits = limits
        self._language = kept(language)
        self._open: dict[str, Rules | Game] = {}
        self._numbers = {Rules: count(1), Game: count(1)}

    def about(self) -> Json:
        return {
            "protocol": VERSION,
            "hoyle": version("hoyle"),
            "methods": list(METHODS),
            "games": {game: hoyle.bundled_variants(game) for game in hoyle.bundled()},
            "bots": bots.NAMES,
            "languages": languages(),
        }

    def load(
        self,
        file: File,
        variants: Sequence[File] = (),
        settings: Json | None = None,
        language: Given | None = None,
    ) -> Json:
        rules = hoyle.load(file, variants, settings, self.limits)
        return self._opened_rules(rules.worded(language or self._language))

    def rules_of(self, game: str) -> Json:
        return self._opened_rules(self._get(Game, game).rules)

    def components(
        self,
        rules: str,
        players: Players = None,
        language: Given | None = None,
        names: People = None,
    ) -> Json:
        return self._get(Rules, rules).worded(language, names).components(players)

    def rulebook(
        self,
        rules: str,
        format: str = "markdown",
        players: Players = None,
        language: Given | None = None,
    ) -> str:
        return rulebook(self._get(Rules, rules).worded(language), format, players)

    def new_game(
        self,
        rules: str,
        players: Players = None,
        seed: int | None = None,
        chance: ChanceMode = "auto",
        given: str | None = None,
    ) -> Json:
        game = self._get(Rules, rules).new_game(players, seed, chance, given=given)
        return self.status(self._hold(game))

    def status(self, game: str) -> Json:
        held = self._get(Game, game)
        keys = ("seats", "to_move", "over", "result", "winners", "resigned", "moves_made")
        return {"game": game, **{key: getattr(held, key) for key in keys}}

    def legal_moves(
        self,
        game: str,
        seat: str | None = None,
        language: Given | None = None,
        names: People = None,
    ) -> list[Json]:
        return [move.to_json() for move in self._worded(game, language, names).legal_moves(seat)]

    def parse_move(
        self,
        game: str,
        move: str,
        seat: str | None = None,
        language: Given | None = None,
        names: People = None,
    ) -> Json:
        return self._worded(game, language, names).parse_move(move, seat).to_json()

    def why_not(
        self,
        game: str,
        move: str,
        seat: str | None = None,
        language: Given | None = None,
        names: People = None,
    ) -> Json | None:
        refusal = self._worded(game, language, names).why_not(move, seat)
        return None if refusal is None else refusal_json(refusal)

    def play(
        self,
        game: str,
        move: str,
        seat: str | None = None,
        language: Given | None = None,
        names: People = None,
    ) -> Json:
        return self._change(game, language, names, lambda each: each.play(move, seat))

    def resign(
        self, game: str, seat: str, language: Given | None = None, names: People = None
    ) -> Json:
        return self._change(game, language, names, lambda each: each.resign(seat))

    def end(
        self,
        game: str,
        winners: Sequence[str],
        reason: str = "",
        language: Given | None = None,
        names: People = None,
    ) -> Json:
        return self._change(game, language, names, lambda each: each.end(winners, reason))

    def evaluate(self, game: str, expression: str, seat: str | None = None) -> Any:
        return self._get(Game, game).evaluate(expression, seat)

    def with_rules(self, game: str, rules: str, dropping: Sequence[str] = ()) -> Json:
        mended = self._get(Game, game).with_rules(self._get(Rules, rules), dropping)
        return self.status(self._hold(mended))

    def preview(
        self,
        game: str,
        move: str,
        seat: str | None = None,
        language: Given | None = None,
        names: People = None,
    ) -> list[Json]:
        return [each.to_json() for each in self._worded(game, language, names).preview(move, seat)]

    def state(
        self,
        game: str,
        seat: str | None = None,
        since: int = 0,
        language: Given | None = None,
        names: People = None,
    ) -> Json:
        held = self._worded(game, language, names)
        view, events = held.view(seat), held.history(seat, since)
        return {
            "view": view,
            "moves": [move.to_json() for move in held.legal_moves(seat)] if seat else [],
            "events": events,
            "story": held.narrate(events),
            "can_take_back": seat is not None and held.can_take_back(seat),
        }

    def view(
        self,
        game: str,
        seat: str | None = None,
        referee: bool = False,
        language: Given | None = None,
        names: People = None,
    ) -> Json:
        return self._worded(game, language, names).view(_viewer(seat, referee))

    def history(
        self,
        game: str,
        seat: str | None = None,
        referee: bool = False,
        language: Given | None = None,
        names: People = None,
        since: int = 0,
    ) -> Sequence[Json]:
        return self._worded(game, language, names).history(_viewer(seat, referee), since)

    def last_events(
        self,
        game: str,
        seat: str | None = None,
        referee: bool = False,
        language: Given | None = None,
        names: People = None,
    ) -> list[Json]:
        events = self._worded(game, language, names).last_events(_viewer(seat, referee))
        return [event.to_json() for event in events]

    def scores(self, game: str) -> dict[str, int]:
        return self._get(Game, game).scores

    def suggest(
        self, game: str, seat: str | None = None, bot: str = bots.DEFAULT, seed: int | None = None
    ) -> Json:
        return bots.ask(bots.make(bot, seed, trusted=False), self._get(Game, game), seat).to_json()

    def undo(self, game: str) -> Json:
        move = self._get(Game, game).undo()
        return {**self.status(game), "move": move.to_json()}

    def can_take_back(self, game: str, seat: str, freely: bool = False) -> bool:
        return self._get(Game, game).can_take_back(seat, freely)

    def take_back(self, game: str, seat: str, freely: bool = False) -> Json:
        move = self._get(Game, game).take_back(seat, freely)
        return {**self.status(game), "move": move.to_json()}

    def copy(self, game: str, seed: int | None = None, moves: int | None = None) -> Json:
        held = self._get(Game, game)
        if moves is not None:
            first, last = next(past := held.replay()), held.moves_made
            if not first.moves_made <= moves <= last:
                span = f"from {first.moves_made} to {last}"
                raise UsageError(f"`moves` must be {span}, the moves made")
            held = next(each for each in chain([first], past) if each.moves_made == moves)
        return self.status(self._hold(held.copy(seed)))

    def playouts(
        self, game: str, games: int, seed: int | None = None, engine: EngineName | None = None
    ) -> Json:
        return asdict(self._get(Game, game).playouts(games, seed, engine))

    def dumps(self, game: str) -> str:
        return self._get(Game, game).dumps()

    def restore(self, save: str, language: Given | None = None, rules: str | None = None) -> Json:
        loaded = None if rules is None else self._get(Rules, rules)
        language = language or (None if loaded else self._language)
        game = hoyle.restore(save, self.limits, language=language, rules=loaded)
        return self.status(self._hold(game))

    def snapshot(self, game: str) -> str:
        return self._get(Game, game).snapshot()

    def resume(self, rules: str, snapshot: str) -> Json:
        return self.status(self._hold(self._get(Rules, rules).resume(snapshot)))

    def close(self, handle: str) -> None:
        if self._open.pop(handle, None) is None:
            raise UsageError(f"nothing is open under the handle {quoted(handle)}")

    def _opened_rules(self, rules: Rules) -> Json:
        keys = ("name", "title", "variants", "seats", "players")
        outline = {key: getattr(rules, key) for key in keys}
        return {"rules": self._hold(rules), **outline, "settings": dict(rules.settings)}

    def _worded(self, handle: str, language: Given | None, names: People) -> Game:
        game = self._get(Game, handle)
        return game if language is None and names is None else game.worded(language, names)

    def _change(
        self,
        handle: str,
        language: Given | None,
        names: People,
        change: Callable[[Game], Sequence[Event]],
    ) -> Json:
        """Changes a game, and gives its status with the events, in the words that are asked for."""
        held, worded = self._get(Game, handle), self._worded(handle, language, names)
        events = change(worded)
        if worded is not held:
            change(held)
        return {**self.status(handle), "events": [event.to_json() for event in events]}

    def _hold(self, held: Rules | Game) -> str:
        if len(self._open) >= self.limits.open_games:
            most = f"{self.limits.open_games:,} games and rules"
            raise UsageError(f"{most} are open, which is the limit; `close` some first")
        handle = f"{type(held).__name__.lower()}-{next(self._numbers[type(held)])}"
        self._open[handle] = held
        return handle

    def _get(self, kind: type[Held], handle: str) -> Held:
        if not isinstance(held := self._open.get(handle), kind):
            name, maker = ("game", "new_game") if kind is Game else ("rules", "load")
            raise UsageError(
                f"`{name}` must be an open handle that `{maker}` gave, and {quoted(handle)} is not"
            )
        return held


def schema() -> str:
    """The JSON Schema of every message, view and event."""
    return files("hoyle.protocol").joinpath("schema.json").read_text("utf-8")


def refusal_json(refusal: IllegalMove) -> Json:
    return {key: getattr(refusal, key) for key in ("rule", "message", "where", "key", "values")}


def _viewer(seat: str | None, referee: bool) -> Viewer:
    if referee and seat is not None:
        raise UsageError("give `seat` or `referee`, and not both")
    return hoyle.REFEREE if referee else seat


METHODS: Mapping[str, Parameters] = {
    name: {
        parameter.name: parameter.default is parameter.empty
        for parameter in [*inspect.signature(method).parameters.values()][1:]
    }
    for name, method in vars(Session).items()
    if not name.startswith("_")
}
