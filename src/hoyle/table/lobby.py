"""The jobs that need only rules: what the lobby offers, a game's opening, and its rule book."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

from attrs import evolve

import hoyle
from hoyle.errors import printable
from hoyle.table.records import RulesRequest
from hoyle.table.refusal import refusal_for
from hoyle.wording import noun
from hoyle.wording.loader import Given

PASTED = "pasted.rules"
Seats = tuple[str, ...] | None


def outline(
    order: RulesRequest, count: int | None, limits: hoyle.Limits, language: Given
) -> dict[str, Any]:
    """What is left to choose before a game can start, and who are partners if `count` play."""
    with _naming_clashes(order, None, limits):
        rules = _load(order, limits).worded(language)
    about: dict[str, Any] = {**rules.about()}
    choices = {key: about[key] for key in ("title", "seats", "players", "settings")}
    names = {name: rules.language(noun(name).text) for name in (*rules.seats, *rules.settings)}
    if count is not None:
        choices["count"] = count = count if count in rules.players else rules.players[0]
        choices["teams"] = []
        with suppress(hoyle.HoyleError):  # Another number may do, so the choice must be offered.
            choices["teams"] = rules.components(rules.seats[:count])["teams"]
    return {**choices, "variants": rules.variants, "words": {"names": names}}


@contextmanager
def _naming_clashes(order: RulesRequest, seats: Seats, limits: hoyle.Limits) -> Iterator[None]:
    try:
        yield
    except hoyle.RulesError as error:
        refusal = refusal_for(error)
        refusal.body["clashing"] = _clashing(order, seats, limits)
        raise refusal from None


def _clashing(order: RulesRequest, seats: Seats, limits: hoyle.Limits) -> list[str]:
    """House rules that fail together, though not without any one of them. Pasted text is one."""

    def fails(names: list[str]) -> bool:
        text, variants = order.text * (PASTED in names), (n for n in names if n != PASTED)
        try:
            _load(evolve(order, variants=tuple(variants), text=text, settings=()), limits).setup(
                seats
            )
        except hoyle.HoyleError as error:
            return isinstance(error, hoyle.RulesError)
        return False

    names = [*dict.fromkeys(order.variants), *([PASTED] if order.text else [])]
    if len(names) < 2 or not fails(names):
        return []
    for name in tuple(names):
        if fails(fewer := [other for other in names if other != name]):
            names = fewer
    return names if len(names) > 1 else []


def opening(order: RulesRequest, seats: tuple[str, ...], limits: hoyle.Limits) -> str:
    with _naming_clashes(order, seats, limits):
        return _load(order, limits).new_game(seats, seed=0, chance="manual").dumps()


def rulebook(opening: str, limits: hoyle.Limits, language: Given) -> str:
    from hoyle import authoring

    game = hoyle.restore(opening, limits, language=language)
    return authoring.rulebook(game.rules, "html", game.seats)


@lru_cache(maxsize=4)
def _load(order: RulesRequest, limits: hoyle.Limits) -> hoyle.Rules:
    """Names are matched against the bundled ones first, since `load` would also take a path."""
    pasted = [hoyle.Source(PASTED, order.text)] if order.text else []
    if order.game is None and pasted and not order.variants:
        return hoyle.load(pasted[0], (), dict(order.settings), limits)
    game = _one_of(order.game or "", hoyle.bundled(), "game")
    variants = [_one_of(name, hoyle.bundled_variants(game), "variant") for name in order.variants]
    return hoyle.load(game, [*variants, *pasted], dict(order.settings), limits)


def _one_of(name: str, known: tuple[str, ...], noun: str) -> str:
    if name not in known:
        choices = f"Choose from {', '.join(known)}." if known else "This game has none."
        raise hoyle.UsageError(f"There is no bundled {noun} `{printable(name[:60])}`. {choices}")
    return name
