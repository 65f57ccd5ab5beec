"""Gathers the variants in force with their dependencies, and sorts them topologically."""

from collections.abc import Sequence

from attrs import frozen

from hoyle.errors import Problem, RulesError, UsageError, did_you_mean, printable
from hoyle.source import Source, Span
from hoyle.syntax.changes import Variant
from hoyle.syntax.expressions import Name
from hoyle.syntax.rules import Ruleset
from hoyle.variants.loader import File, Given, Shelf, slug


@frozen
class Overlay:
    """A variant in force."""

    name: str
    title: str
    text: str
    span: Span
    builds_on: tuple[str, ...]
    follows: frozenset[str]
    """Every variant in force that it is known to come after, by `with` or `after` at any remove."""

    @property
    def source(self) -> Source:
        return self.span.source


@frozen
class Stack:
    """A game, with its variants in the order in which they apply."""

    name: str
    game: Ruleset
    variants: tuple[tuple[Overlay, Variant], ...]


def stack(game: Given, variants: Sequence[Given], shelf: Shelf) -> Stack:
    """Open what the caller gives, with the game and the variants that those files name."""
    first = shelf.open_game(game)
    base: File | None = first
    if isinstance(first.tree, Variant):
        known_as = first.tree.game.text
    else:
        known_as = slug(first.tree.title) if first.name not in shelf.games() else first.name
    files = _open_all(variants, known_as, shelf)
    if isinstance(first.tree, Variant):
        base = next((f for f in files if f.name == known_as and isinstance(f.tree, Ruleset)), None)
        files = [first, *(file for file in files if file is not base)]
        base = base or shelf.game(known_as)
        if base is None:
            raise _unknown_game(first.tree.game, shelf)
    assert base is not None
    if not isinstance(base.tree, Ruleset):
        raise UsageError(f"{printable(base.source.name)} is a variant, not a game")
    found = _with_dependencies(_by_name(files), known_as, shelf)
    strangers = [v.game for v in found.values() if v.game.text not in (base.name, known_as)]
    if strangers:
        raise RulesError(_other_game(name, base.name) for name in strangers)
    return Stack(base.name, base.tree, _in_order(found))


def _open_all(variants: Sequence[Given], game: str, shelf: Shelf) -> list[File]:
    if isinstance(variants, str):
        raise UsageError(f"variants are given in a list, as in [{variants!r}]")
    if len(variants) > shelf.limits.variants:
        raise UsageError(f"those are too many variants: {shelf.limits.advice('variants')}")
    files, problems = [], list[Problem]()
    for given in variants:
        try:
            files.append(shelf.open_variant(game, given))
        except RulesError as error:
            problems.extend(error.problems)
    if problems:
        raise RulesError(problems)
    return files


def _by_name(files: list[File]) -> dict[str, Variant]:
    found: dict[str, Variant] = {}
    for file in files:
        name = printable(file.source.name)
        if not isinstance(file.tree, Variant):
            raise UsageError(f"{name} is a whole game, so it cannot be added as a variant")
        earlier = found.setdefault(file.name, file.tree).span.source
        if earlier.text != file.source.text:
            both = f"{printable(earlier.name)} and {name}"
            raise UsageError(f"two variants are called `{file.name}`: {both}; rename one")
    return found


def _with_dependencies(found: dict[str, Variant], game: str, shelf: Shelf) -> dict[str, Variant]:
    pending = list(found.values())
    while pending:
        for name in pending.pop().builds_on:
            if name.text in found:
                continue
            file = shelf.variant(game, name.text)
            if file is None or not isinstance(file.tree, Variant):
                hint = did_you_mean(name.text, [*found, *shelf.variants(game)])
                hint = hint or f"load {name.text}.rules too: `--with {name.text}.rules`"
                message = f"there is no variant of {game} called `{name.text}`"
                raise RulesError([Problem(name.span, message, hint)])
            if len(found) >= shelf.limits.variants:
                message = f"this makes more than the limit of {shelf.limits.variants} variants"
                raise RulesError([Problem(name.span, message, shelf.limits.advice("variants"))])
            found[name.text] = file.tree
            pending.append(file.tree)
    return found


def _in_order(found: dict[str, Variant]) -> tuple[tuple[Overlay, Variant], ...]:
    """Topological order, with ties broken by name so that the caller's order does not matter."""
    earlier = {
        name: {other.text: other for other in (*v.builds_on, *v.follows) if other.text in found}
        for name, v in found.items()
    }
    placed: dict[str, Overlay] = {}
    while waiting := sorted(found.keys() - placed.keys()):
        name = next((n for n in waiting if earlier[n].keys() <= placed.keys()), None)
        if name is None:
            raise _circle(waiting, earlier)
        variant = found[name]
        follows = frozenset(earlier[name]).union(*(placed[n].follows for n in earlier[name]))
        builds_on = tuple(dict.fromkeys(other.text for other in variant.builds_on))
        placed[name] = Overlay(name, variant.title, variant.text, variant.span, builds_on, follows)
    return tuple((overlay, found[name]) for name, overlay in placed.items())


def _circle(waiting: list[str], earlier: dict[str, dict[str, Name]]) -> RulesError:
    trail: dict[str, Name] = {}
    name = waiting[0]
    while name not in trail:
        trail[name] = next(other for other in earlier[name].values() if other.text in waiting)
        name = trail[name].text
    (_, start), *rest = list(trail.items())[list(trail).index(name) :]
    if not rest:
        hint = "a variant is known by its file's name, so rename this file"
        return RulesError([Problem(start.span, f"`{name}` cannot come after itself", hint)])
    related = tuple(Problem(o.span, f"and `{n}` comes after `{o.text}`") for n, o in rest)
    message = f"these variants wait for each other: `{name}` comes after `{start.text}`"
    return RulesError([Problem(start.span, message, "take one of these names away", related)])


def _unknown_game(name: Name, shelf: Shelf) -> RulesError:
    hint = did_you_mean(name.text, shelf.games())
    hint = hint or f"load your game, and add this file to it: `{name.text}.rules --with ...`"
    message = f"there is no bundled game called `{name.text}`"
    return RulesError([Problem(name.span, message, hint)])


def _other_game(name: Name, game: str) -> Problem:
    message = f"this is a variant of `{name.text}`, but the game being loaded is `{game}`"
    return Problem(name.span, message, did_you_mean(name.text, [game]))
