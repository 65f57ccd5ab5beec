"""`simulate` and `compare`: checks their options, plans the games, and builds the report."""

import pickle
import secrets
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from numbers import Integral
from typing import TypedDict, Unpack

from attrs import evolve

from hoyle import bots as registry
from hoyle.errors import UsageError
from hoyle.game import Rules
from hoyle.game.engines import checked_engine
from hoyle.game.names import listed, written
from hoyle.game.rules import Players
from hoyle.game.seeds import seed_or_random
from hoyle.game.views import no_such_seat
from hoyle.lab import executors, wording
from hoyle.lab.batches import MOST_RULESETS, Series
from hoyle.lab.executors import INTERRUPTED, Progress, run
from hoyle.lab.metrics import ALPHA, Sample, differences, grouped
from hoyle.lab.report import Comparison, Simulation
from hoyle.lab.totals import Totals
from hoyle.syntax.rules import Ending

GAMES = 2_000
SKILL_GAMES = 100

_MOST_GAMES = 2**40
"""Each series numbers its games from another multiple of this, so no two share their chance."""
_MOST_WORKERS = 256
_BLOCKS = 200
_LARGEST_BLOCK = 200


class Options(TypedDict, total=False):
    """The keywords that `simulate` and `compare` share. `None` is the default for each."""

    players: Players
    seed: int | None
    bots: str | Mapping[str, str] | None
    """A bot's name for all the seats, or names by seat with `"*"` for the rest. Else `random`."""
    skill: str | None
    """A stronger bot, which takes each seat in turn in some further games."""
    skill_games: int | None
    workers: int | None
    cluster: str | None
    """The address of a Dask scheduler."""
    engine: str | None
    progress: Progress | None


def simulate(rules: Rules, games: int = GAMES, **options: Unpack[Options]) -> Simulation:
    """Plays many games. After Ctrl-C it gives those played so far, and sets `stopped`."""
    ((simulation, _),) = _study({_label(_checked(rules)): rules}, games, options)
    return simulation


def compare(
    base: Rules,
    others: Rules | Iterable[Rules] | Mapping[str, Rules],
    games: int = GAMES,
    **options: Unpack[Options],
) -> Comparison:
    """Plays so many games of each ruleset, and sets each of the others beside the base.

    Others are named for their variants and settings, unless they come in a mapping by name.
    """
    rulesets = _labelled(_checked(base), others)
    (first, control), *rest = _study(rulesets, games, options)
    changes = differences(control, [sample for _, sample in rest])
    by_label, findings = {}, []
    for (other, sample), found in zip(rest, changes, strict=True):
        by_label[other.label] = grouped(found)
        findings += wording.changes(
            other.label, found, sample.is_like(control), sample.only_draws and control.only_draws
        )
    return Comparison(first, tuple(other for other, _ in rest), by_label, tuple(findings))


def _study(
    rulesets: Mapping[str, Rules], games: int, options: Options
) -> list[tuple[Simulation, Sample]]:
    if unknown := sorted(options.keys() - Options.__optional_keys__):
        known = listed([*Options.__annotations__], "or")
        raise UsageError(f"there is no option `{unknown[0]}`; choose {known}")
    games, given = _count("games", games, _MOST_GAMES), options.get("seed")
    # A seed of the lab's own making is short, since people copy it and JSON readers round it.
    seed = secrets.randbelow(10**9) if given is None else seed_or_random(given)
    players = options.get("players")
    if players is None:
        players = min(set.intersection(*(set(r.players) for r in rulesets.values())), default=None)
    plans = [
        _plan(rules, players, games, seed, 2 * index * _MOST_GAMES, options)
        for index, rules in enumerate(rulesets.values())
    ]
    series = [one for plan in plans for one in plan]
    totals, stopped = run(series, _executor(options, games * len(series)), options.get("progress"))

    found, remaining = [], iter(totals)
    for (label, rules), (main, *further) in zip(rulesets.items(), plans, strict=True):
        teams = rules.program(main.seats).teams
        endings = [r.outcome for r in rules.assembly.ruleset.rules if isinstance(r, Ending)]
        only_draws = len(set(teams)) > 1 and "lose" not in endings
        sample = Sample(
            main.seats, teams, next(remaining), next(remaining) if further else Totals(), only_draws
        )
        if sample.totals.games:
            found.append((_simulation(label, rules, main, sample, options, stopped), sample))
    if len(found) < min(len(rulesets), 2):
        raise KeyboardInterrupt if stopped == INTERRUPTED else executors.WorkersLost(stopped)
    return found


def _plan(
    rules: Rules, players: Players, games: int, seed: int, first: int, options: Options
) -> list[Series]:
    """The games of one ruleset, and then those with the stronger bot if there is one."""
    seats = rules.setup(players).names.seats
    bots, skill, engine = (
        _bots(options.get("bots"), seats),
        options.get("skill"),
        checked_engine(options.get("engine")),
    )
    block = max(1, min(games // _BLOCKS, _LARGEST_BLOCK)) if set(bots) == {"random"} else 1
    numbers = range(first, first + games)
    main = Series(pickle.dumps(rules), seats, bots, None, engine, seed, numbers, block)
    wanted = options.get("skill_games")
    if skill is None:
        if wanted is not None:
            raise UsageError("a number of skill games needs a bot to play them, given by `skill`")
        return [main]
    registry.make(skill)
    wanted = _count("skill games", SKILL_GAMES if wanted is None else wanted, _MOST_GAMES // 2)
    start, rounds = first + _MOST_GAMES, -(-wanted // len(seats))
    numbers = range(start, start + rounds * len(seats))
    return [main, evolve(main, challenger=skill, numbers=numbers, block=1)]


def _simulation(
    label: str, rules: Rules, series: Series, sample: Sample, options: Options, stopped: str | None
) -> Simulation:
    estimates, skill, challenges = sample.estimates(ALPHA), options.get("skill"), sample.challenges
    return Simulation(
        label=label,
        title=rules.title,
        variants=rules.variants,
        settings=dict(rules.settings),
        bots=dict(zip(series.seats, series.bots, strict=True)),
        seed=series.seed,
        games=sample.totals.games,
        skill=skill,
        skill_games=challenges.games,
        stopped=stopped,
        figures=grouped(estimates),
        lengths=dict(sorted(sample.totals.lengths.items())),
        findings=(*wording.fairness(sample), *wording.skill(skill, estimates, challenges.games)),
    )


def _executor(options: Options, games: int) -> AbstractContextManager[executors.Executor]:
    workers, address = options.get("workers"), options.get("cluster")
    if address is None:
        count = executors.cores() if workers is None else _count("workers", workers, _MOST_WORKERS)
        return executors.local(count if options.get("skill") else min(count, games))
    if workers is not None:
        raise UsageError("a cluster has its own workers, so give either workers or a cluster")
    if not isinstance(address, str) or not address.strip():
        raise UsageError(f"a cluster is given by its scheduler's address, not by {address!r}")
    from hoyle.lab.cluster import remote

    return remote(address)


def _bots(given: str | Mapping[str, str] | None, seats: tuple[str, ...]) -> tuple[str, ...]:
    named = given if isinstance(given, Mapping) else {"*": "random" if given is None else given}
    for seat, name in named.items():
        if seat != "*" and seat not in seats:
            raise no_such_seat(seat, seats)
        registry.make(name)
    return tuple(named.get(seat, named.get("*", "random")) for seat in seats)


def _count(what: str, given: object, most: int) -> int:
    if not isinstance(given, Integral) or isinstance(given, bool) or not 1 <= int(given) <= most:
        raise UsageError(f"the number of {what} is from 1 to {most:,}, not {given!r}")
    return int(given)


def _checked(rules: object) -> Rules:
    if not isinstance(rules, Rules):
        raise UsageError(f"the lab takes rules from `hoyle.load`, not {type(rules).__name__}")
    return rules


def _labelled(base: Rules, others: object) -> dict[str, Rules]:
    if isinstance(others, Mapping):
        named = [(str(label), _checked(rules)) for label, rules in others.items()]
    else:
        several = others if isinstance(others, Iterable) else [others]
        named = [(_label(rules, base), rules) for rules in map(_checked, several)]
    if not 0 < len(named) < MOST_RULESETS:
        raise UsageError(f"compare 1 to {MOST_RULESETS - 1} rulesets with a base, not {len(named)}")
    rulesets = {_label(base): base}
    for label, rules in named:
        unique = (f"{label} ({n})" if n > 1 else label for n in range(1, MOST_RULESETS + 1))
        rulesets[next(name for name in unique if name not in rulesets)] = rules
    return rulesets


def _label(rules: Rules, base: Rules | None = None) -> str:
    """What sets some rules apart from a base, or else their whole name."""
    if base is None or base.name != rules.name:
        settings = (f"{name}={written(value)}" for name, value in rules.given_settings.items())
        return "+".join((rules.name, *rules.variants, *settings))
    variants = [name for name in rules.variants if name not in base.variants]
    settings = (
        f"{name}={written(value)}"
        for name, value in rules.given_settings.items()
        if base.settings.get(name) != value
    )
    return "+".join((*variants, *settings)) or _label(rules)
