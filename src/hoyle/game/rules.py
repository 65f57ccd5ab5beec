"""A game's rules, loaded and checked."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property, lru_cache
from itertools import zip_longest
from numbers import Integral
from types import MappingProxyType
from typing import Any, cast

from attrs import asdict

from hoyle.cache import Memo
from hoyle.check import Outline, check, outline
from hoyle.check.inquiries import Inquiries
from hoyle.core.program import Program
from hoyle.core.things import Cell
from hoyle.errors import (
    HoyleError,
    OutOfMemory,
    SaveError,
    UsageError,
    echoed,
    needing_memory,
    printable,
)
from hoyle.game import saves, snapshots
from hoyle.game.catalogue import described
from hoyle.game.components import components
from hoyle.game.engines import checked_engine
from hoyle.game.evaluation import Evaluator
from hoyle.game.game import Game, given_game, new_game, restored, resumed
from hoyle.game.names import written
from hoyle.game.playouts import Playouts, run_playouts
from hoyle.game.setup import Setup
from hoyle.game.views import no_such_seat
from hoyle.limits import LARGEST, Limits
from hoyle.source import Source
from hoyle.syntax.rules import Pack, Piece, Shape, Table, Variable, Zone
from hoyle.types import ChanceMode, Components, EngineName
from hoyle.variants import Assembly, assemble, reassemble
from hoyle.wording import ENGLISH, Language, description, load_language, summary, title
from hoyle.wording.loader import Given

Players = int | Sequence[str] | None
"""How many play, or the names of their seats, or `None` for the fewest."""
Settings = Mapping[str, int | bool | str]
File = str | os.PathLike[str] | Source

_MOST_SEATINGS = 32
_MOST_EXPRESSIONS = 256
_LONGEST_NAME = 100


class Rules:
    """A game with its variants and settings, made by `hoyle.load`. Threads may share it.

    Examples:
        >>> rules = load("examples/high_card.rules", settings={"dealt": 3})
        >>> rules
        <Rules High card>
        >>> rules.seats, len(rules.new_game().legal_moves())
        (('north', 'south'), 3)
    """

    def __init__(
        self, assembly: Assembly, settings: Settings, limits: Limits, *, lazy: bool = False
    ) -> None:
        """Checks the rules for the fewest players, unless a caller that will do so is `lazy`."""
        self.assembly = assembly
        self.limits = limits
        self.outline: Outline = outline(assembly.ruleset, settings, limits)
        self.given_settings = {s.name: s.value for s in self.outline.settings if s.name in settings}
        self.language: Language = ENGLISH
        self.names: Mapping[str, str] = {}
        """The people's names that stand in place of seats."""
        self._setups = self._in_english = Memo(self._prepare, _MOST_SEATINGS)
        self._seatings = Memo(self.outline.seating, _MOST_SEATINGS)
        self._inquiries = Memo[tuple[str, ...], Inquiries](
            lambda seats: Inquiries(assembly.ruleset, seats, self.given_settings, limits),
            _MOST_SEATINGS,
        )
        self._evaluators = Memo[tuple[tuple[str, ...], str, str | None], Evaluator](
            lambda key: Evaluator(self._inquiries[key[0]], *key[1:]), _MOST_EXPRESSIONS
        )
        if not lazy:
            self.setup()

    @property
    def name(self) -> str:
        """The game's short name: that of its file."""
        return self.assembly.name

    @property
    def title(self) -> str:
        """The game's name as its file gives it."""
        return self.language(title(self.name, self.assembly.ruleset.title))

    @property
    def variants(self) -> tuple[str, ...]:
        """The names of the variants in force, with those that they build on."""
        return tuple(variant.name for variant in self.assembly.variants)

    @property
    def seats(self) -> tuple[str, ...]:
        """Every seat that can play."""
        return self.outline.seats

    @property
    def players(self) -> tuple[int, ...]:
        """The numbers of players that can play, ascending."""
        return self.outline.players

    @property
    def settings(self) -> Mapping[str, Cell]:
        """The value of every setting."""
        return MappingProxyType({setting.name: setting.value for setting in self.outline.settings})

    @cached_property
    def _digest(self) -> bytes:
        """What tells a snapshot of these rules from one of any others."""
        return snapshots.rules_digest((text for _, text in self.assembly.texts()), self.settings)

    def new_game(
        self,
        players: Players = None,
        seed: int | None = None,
        chance: ChanceMode = "auto",
        engine: EngineName | None = None,
        *,
        given: str | None = None,
    ) -> Game:
        """Starts a game. With `chance="manual"`, the caller plays each draw and roll.

        It begins at the first turn if a position is `given`, in the words of an example, such as
        `"hand[red] = 4H 5S, blue to move"`. What that does not place is dealt at random.

        The `engine` is `"interpreter"` or `"wasm"`. Without one, play begins in the interpreter and
        changes over to the compiled engine, if that is installed, once compiling pays.
        """
        if chance != "auto" and chance != "manual":
            raise UsageError(f"chance is 'auto' or 'manual', not {echoed(chance)}")
        setup, options = self.setup(players), (seed, chance == "manual", checked_engine(engine))
        if given is None:
            return new_game(self, setup, *options)
        return given_game(self, setup, given, *options)

    def resume(self, snapshot: str | bytes, engine: EngineName | None = None) -> Game:
        """The game at the position that `Game.snapshot` gave this text for, with no past."""
        return resumed(self, snapshot, checked_engine(engine))

    def playouts(
        self,
        games: int,
        players: Players = None,
        seed: int | None = None,
        engine: EngineName | None = None,
    ) -> Playouts:
        """Plays random games. The engine is `"wasm"` if it is installed, else `"interpreter"`."""
        return run_playouts(self.setup(players), games, seed, engine, None)

    def worded(
        self, language: Given | None = None, names: Mapping[str, str] | None = None
    ) -> "Rules":
        """The same rules in another language, or with people's names in place of seats.

        A language is a bundled code or a PO file's path. What is not given stays as it is.
        """
        if language is None and names is None:
            return self
        other = copy(self)
        if language is not None:
            other.language = load_language(language, self.name, self.variants)
        if names is not None:
            other.names = _checked_names(names, self.seats)
        english, wording = self._in_english, (other.language, other.names)
        other._setups = Memo(lambda seating: english[seating].worded(*wording), _MOST_SEATINGS)
        return other

    def about(self) -> dict[str, Any]:
        """The game, its variants in force and its settings, in words for a menu, ready for JSON."""
        return {
            "name": self.name,
            "title": self.title,
            "text": self.language(summary(self.name, self.assembly.ruleset.text, self.settings)),
            "variants": [
                described(v, self.language, self.settings) for v in self.assembly.variants
            ],
            "seats": list(self.seats),
            "players": list(self.players),
            "settings": [
                {
                    "name": each.name,
                    "value": each.value,
                    "choices": each.choices,
                    "bounds": each.bounds and list(each.bounds),
                    "text": self.language(description(each.name, each.text, self.settings)),
                }
                for each in self.outline.settings
            ],
        }

    def components(self, players: Players = None) -> Components:
        """The seats, cards, zones, pieces and board, with their sentences, ready for JSON."""
        sentences = {
            rule.name.text: self.language(description(rule.name.text, rule.text, self.settings))
            for rule in self.assembly.ruleset.rules
            if isinstance(rule, Table | Pack | Shape | Piece | Zone | Variable) and rule.text
        }
        named = {"title": self.title, "texts": sentences}
        return cast("Components", components(self.setup(players)) | named)

    def program(self, players: Players = None) -> Program:
        """The core for a seating, for engines and tools."""
        return self.setup(players).program

    def setup(self, players: Players = None) -> Setup:
        """What games of a seating share. The rules are checked for it on first use."""
        key = players if players is None or type(players) is int else _hashable(players)
        return self._setups[self._seatings[key]]

    def __repr__(self) -> str:
        return f"<Rules {' with '.join(filter(None, (self.title, ', '.join(self.variants))))}>"

    def __copy__(self) -> "Rules":
        other = object.__new__(Rules)
        vars(other).update(vars(self))
        return other

    def __deepcopy__(self, memo: object) -> "Rules":
        return self

    def __reduce__(self) -> tuple[Callable[..., "Rules"], tuple[object, ...]]:
        parts = (self.assembly.texts(), tuple(self.given_settings.items()), self.limits)
        if self.language is ENGLISH and not self.names:
            return from_texts, parts
        return _unpickled_worded, (parts, self.language, self.names)

    @needing_memory()
    def _prepare(self, seating: tuple[str, ...]) -> Setup:
        return Setup(check(self.assembly.ruleset, seating, self.given_settings, self.limits))


@needing_memory()
def load(
    game: File,
    variants: Sequence[File] = (),
    settings: Settings | None = None,
    limits: Limits | None = None,
    *,
    language: Given | None = None,
) -> Rules:
    """Loads a game or a variant, given by its bundled name or its path, with further variants."""
    if isinstance(variants, str | os.PathLike | Source):
        variants = [variants]
    if not isinstance(variants, Iterable | None):
        raise UsageError(f"variants are a list of names or paths, not {type(variants).__name__}")
    files = [game, *(variants or ())]
    for file in files:
        if not isinstance(file, str | os.PathLike | Source):
            raise UsageError(f"rules are given by a name or a path, not {type(file).__name__}")
    if not isinstance(settings, Mapping | None):
        raise UsageError(
            f"settings are a mapping of names to values, not {type(settings).__name__}"
        )
    limits = checked_limits(limits)
    return Rules(assemble(game, files[1:], limits), settings or {}, limits).worded(language)


def loads(
    text: str,
    variants: Sequence[File] = (),
    settings: Settings | None = None,
    limits: Limits | None = None,
    *,
    language: Given | None = None,
) -> Rules:
    """Loads a game or a variant from its text."""
    if not isinstance(text, str):
        raise UsageError(f"`loads` takes the text of a rule file, not {type(text).__name__}")
    return load(Source("<text>", text), variants, settings, limits, language=language)


@needing_memory()
def restore(
    text: str | bytes,
    limits: Limits | None = None,
    *,
    engine: EngineName | None = None,
    language: Given | None = None,
    rules: Rules | None = None,
) -> Game:
    """The game that `Game.dumps` gave this text for. It reads no rule file.

    Given the save's own `rules`, it uses those, with their language, and does not load them again.
    """
    if not isinstance(rules, Rules | None):
        raise UsageError(f"rules are what `hoyle.load` gives, not {type(rules).__name__}")
    limits = checked_limits(rules.limits if rules and limits is None else limits)
    engine, save = checked_engine(engine), saves.loads(text, limits)
    return restored(_rules_of(save, limits, rules).worded(language), save, limits, engine)


def unpickled(text: str, limits: Limits) -> Game:
    """What the first release's pickle of a game calls."""
    save = saves.loads(text)
    return restored(_rules_of(save, limits), save, Limits(), None)


def _rules_of(save: Mapping[str, Any], limits: Limits, loaded: Rules | None = None) -> Rules:
    saves.verify(save, [part for part in saves.PARTS if part != "steps"])
    texts, settings = saves.rule_texts(save), saves.settings(save)
    try:
        return _matching(loaded, texts, settings) if loaded else from_texts(texts, settings, limits)
    except (OutOfMemory, SaveError):
        raise
    except HoyleError as error:
        raise saves.damaged("rules` or `settings" if settings else "rules", error) from error


def _matching(
    rules: Rules, texts: Sequence[tuple[str, str]], settings: Sequence[tuple[str, str]]
) -> Rules:
    """The rules, if they have a save's texts and settings."""
    for mine, saved in zip_longest(rules.assembly.texts(), texts):
        if not mine or not saved or mine[1].splitlines() != saved[1].splitlines():
            name = printable((saved or mine)[0])
            raise SaveError(f"the save is of other rules than those given: they differ in {name}")
    if dict(settings) != {name: written(value) for name, value in rules.given_settings.items()}:
        for each in outline(rules.assembly.ruleset, dict(settings), rules.limits).settings:
            if each.value != rules.settings[each.name]:
                raise SaveError(f"the save has another value for the setting `{each.name}`")
    return rules


@lru_cache(maxsize=8)
def from_texts(
    texts: tuple[tuple[str, str], ...], settings: tuple[tuple[str, Any], ...], limits: Limits
) -> Rules:
    """The rules of a save or a pickle. A server restores many games of the same few rules."""
    return Rules(reassemble(texts, limits), dict(settings), limits)


def _unpickled_worded(
    parts: tuple[Any, ...], language: Language, names: Mapping[str, str]
) -> Rules:
    return from_texts(*parts).worded(language, names)


def _checked_names(names: Mapping[str, str], seats: Sequence[str]) -> dict[str, str]:
    if not isinstance(names, Mapping) or not all(isinstance(n, str) for n in names.values()):
        raise UsageError("names are a mapping from seats to people's names")
    for seat, name in names.items():
        if seat not in seats:
            raise no_such_seat(seat, seats)
        if len(name) > _LONGEST_NAME:
            raise UsageError(f"the name for {seat} is longer than {_LONGEST_NAME} characters")
    return {seat: printable(name) for seat, name in names.items()}


def checked_limits(limits: Limits | None) -> Limits:
    if not isinstance(limits, Limits | None):
        raise UsageError(f"limits are a `hoyle.Limits`, not {type(limits).__name__}")
    limits = limits or Limits()
    for name, value in asdict(limits).items():
        most = LARGEST if name == "number" else 2**63 - 1
        if type(value) is not int or not 0 <= value <= most:
            raise UsageError(f"the limit `{name}` is a whole number from 0 to {most:,}")
    return limits


def _hashable(players: object) -> int | tuple[str, ...]:
    if isinstance(players, Integral) and not isinstance(players, bool):
        return int(players)
    if isinstance(players, list | tuple) and all(isinstance(seat, str) for seat in players):
        return tuple(players)
    raise UsageError(f"players is a number or a list of seats, not {echoed(players)}")
