"""A game and its variants, made into one ruleset."""

from collections.abc import Container, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve, field, frozen

from hoyle.bundle import RULESETS
from hoyle.errors import Problem, RulesError, UsageError
from hoyle.limits import Limits
from hoyle.source import Source
from hoyle.syntax.changes import Change, Overturns
from hoyle.syntax.expressions import Name
from hoyle.syntax.rules import Ruleset
from hoyle.variants.applying import apply
from hoyle.variants.cards import with_listed_cards
from hoyle.variants.commutation import applied, order_dependence, wrong_order
from hoyle.variants.components import lost_rows, places_lost_to_lanes, with_numbered_rows
from hoyle.variants.draft import Amendment, Draft, Exhausted, Key
from hoyle.variants.loader import Given, Shelf, file_name
from hoyle.variants.no_effect import changes_without_effect
from hoyle.variants.ordering import Overlay, Stack, stack


@frozen
class Assembly:
    """The rules in force, and where they came from.

    Examples:
        >>> game = Source("race.rules", 'game "Race"\\nsetting goal = 5')
        >>> longer = Source("long.rules", 'variant "Long" of race\\nset goal = 9')
        >>> [(c.variant, c.verb, c.name) for c in assemble(game, [longer]).changes]
        [('long', 'set', 'goal')]
    """

    name: str
    """The game's short name: that of its file."""
    ruleset: Ruleset
    variants: tuple[Overlay, ...]
    """In the order in which they were applied."""
    changes: tuple[Amendment, ...]
    _files: Stack = field(eq=False, repr=False)
    worded: frozenset[tuple[str, Key]] = frozenset()
    """Each variant with each rule that it has given a sentence."""

    @property
    def game(self) -> Source:
        """The text of the game itself."""
        return self.ruleset.span.source

    def texts(self) -> tuple[tuple[str, str], ...]:
        """Each file's name, without its folder, and its text: all that `reassemble` needs."""
        sources = (self.game, *(variant.source for variant in self.variants))
        return tuple((file_name(source), source.text) for source in sources)

    def overturned(self) -> tuple[Name, ...]:
        """The examples that the variants say they overturn, each where it is said."""
        lines = (change for _, variant in self._files.variants for change in variant.changes)
        return tuple(n for c in lines if isinstance(c, Overturns) for n in c.examples)

    def warnings(self, limits: Limits) -> tuple[Problem, ...]:
        """The changes that have no effect, and those whose effect depends on a file's name."""
        if not self.variants:
            return ()
        game = with_numbered_rows(with_listed_cards(self._files.game))
        variants = self._files.variants
        found: list[Problem] = []
        for lint in (changes_without_effect, order_dependence):
            with suppress(Exhausted):
                found += lint(game, variants, limits)
        return tuple(dict.fromkeys(found))

    def with_only(self, variants: Container[str], limits: Limits) -> "Assembly":
        """The game with some of these variants, which include all that they build on."""
        kept = tuple(each for each in self._files.variants if each[0].name in variants)
        return _applied(evolve(self._files, variants=kept), limits)


def assemble(
    game: Given,
    variants: Sequence[Given] = (),
    limits: Limits = Limits(),
    shelf: Path | None = None,
) -> Assembly:
    """Apply variants to a game. Each is a bundled name, a path or a text.

    `game` may itself be a variant. A name inside a file stands for a bundled file or for one that
    is passed here, and never leads to any other. `shelf` is a folder to use as the bundled one.
    """
    return _applied(stack(game, variants, Shelf(shelf or RULESETS, limits)), limits)


def reassemble(texts: Sequence[Sequence[str]], limits: Limits = Limits()) -> Assembly:
    """The assembly that gave these `texts()`, made without reading any rule file."""
    if not texts:
        raise UsageError("there are no rules to assemble")
    game, *variants = (Source(name, text) for name, text in texts)
    return _applied(stack(game, variants, Shelf(None, limits)), limits)


def with_changes(
    ruleset: Ruleset, changes: Sequence[Change], limits: Limits
) -> tuple[Ruleset, list[Problem]]:
    """The ruleset with changes that belong to no variant, and the problems of those that fail."""
    draft = Draft(ruleset, limits)
    draft.begin(Overlay("", "", "", ruleset.span, (), frozenset()))
    problems = apply(changes, draft)
    return evolve(ruleset, rules=tuple(draft.rules.values())), problems


def _applied(files: Stack, limits: Limits) -> Assembly:
    game = with_numbered_rows(with_listed_cards(files.game))
    if not files.variants:
        return Assembly(files.name, game, (), (), files)
    draft, problems = applied(game, files.variants, limits)
    if problems and not problems[0].related:
        problems += wrong_order(game, files.variants, limits, problems[0].span)
    if problems := problems or places_lost_to_lanes(game, draft):
        raise RulesError(problems)
    amended = (
        *(Name(each.column or each.part or each.name, each.span) for each in draft.amendments),
        *(Name(row, each.span) for each, rows in lost_rows(game, draft) for row in rows),
    )
    ruleset = with_numbered_rows(evolve(game, rules=tuple(draft.rules.values()), amended=amended))
    overlays = tuple(overlay for overlay, _ in files.variants)
    return Assembly(
        files.name, ruleset, overlays, tuple(draft.amendments), files, frozenset(draft.worded)
    )
