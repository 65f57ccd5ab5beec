"""The traced programs that a ruleset is tested with.

Lowering takes far longer than running an example, so it is done once for each seating and choice of
settings, and the warnings, the examples and the random games all share the result.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from hoyle.check import TracedProgram, players_of, script, settings_of
from hoyle.check.declarations.settings import Settings
from hoyle.check.seating import seats_of
from hoyle.core.scripts import Script
from hoyle.errors import HoyleError, Problem, RulesError
from hoyle.game import Rules
from hoyle.limits import Limits
from hoyle.source import Span
from hoyle.syntax.rules import Example, Ruleset

_Key = tuple[tuple[str, ...], frozenset[tuple[str, object]]]
"""A seating, and the settings that an example gives."""


class Programs:
    """The programs of one ruleset under one caller's settings, each lowered on first use."""

    def __init__(
        self, ruleset: Ruleset, examples: Sequence[Example], settings: Settings, limits: Limits
    ) -> None:
        self._ruleset = ruleset
        self._examples = examples
        self._settings = settings
        self._limits = limits
        self._lowered: dict[_Key, TracedProgram] = {}

    def for_seating(self, seating: tuple[str, ...]) -> TracedProgram:
        return self._traced((seating, frozenset()))

    def warnings(self) -> tuple[Problem, ...]:
        """Checks every number of players, and gives the warnings that hold for the most."""
        seats = seats_of(self._ruleset)
        return [self.for_seating(seats.seating(count)) for count in seats.players][-1].warnings

    def script(self, example: Example) -> Script:
        """The example, ready to run. Raises `RulesError` if it cannot be."""
        if shared := self._shared(example):
            with suppress(RulesError):
                return shared.script(example)
        # Examples may pass a limit together that none does alone.
        return script(self._ruleset, example, self._settings, self._limits)

    def mistakes(self, example: Example) -> tuple[Problem, ...]:
        """What keeps the example from being run."""
        if not (shared := self._shared(example)) or shared.mistakes(example):
            try:
                self.script(example)
            except RulesError as error:
                return error.problems
        return ()

    def _shared(self, example: Example) -> TracedProgram | None:
        if example in self._examples and (key := self._keys.get(example.name.span)):
            with suppress(HoyleError):
                return self._traced(key)
        return None

    @cached_property
    def _keys(self) -> dict[Span, _Key]:
        """What each example is lowered with, unless its players or settings are wrong."""
        keys, seats = {}, seats_of(self._ruleset)
        for example in self._examples:
            with suppress(HoyleError):
                seating = seats.seating(players_of(example))
                own = settings_of(self._ruleset, example, seating, self._limits)
                keys[example.name.span] = seating, frozenset(own.items())
        return keys

    def _traced(self, key: _Key) -> TracedProgram:
        if key not in self._lowered:
            seating, own = key
            group = [each for each in self._examples if self._keys.get(each.name.span) == key]
            settings = {**self._settings, **dict(own)}
            traced = TracedProgram(self._ruleset, seating, settings, self._limits, group)
            self._lowered[key] = traced
        return self._lowered[key]


@lru_cache(maxsize=2)
def programs_of(rules: Rules) -> Programs:
    """The programs of the rules in force."""
    ruleset = rules.assembly.ruleset
    return Programs(ruleset, examples_of(rules), changed_settings(rules), rules.limits)


def examples_of(rules: Rules) -> tuple[Example, ...]:
    """The examples of the game and of its variants."""
    return tuple(rule for rule in rules.assembly.ruleset.rules if isinstance(rule, Example))


def changed_settings(rules: Rules) -> dict[str, int | bool | str]:
    """The settings that the caller has changed."""
    settings = rules.outline.settings
    return {s.name: s.value for s in settings if s.value != s.default and s.value is not None}
