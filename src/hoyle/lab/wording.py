"""Figures as words, and the sentences that say what a sample shows."""

from collections.abc import Mapping
from math import floor, isfinite, log10

from hoyle.game.names import listed
from hoyle.lab.batches import CHOICES, DECISIONS, PAR, TURNS
from hoyle.lab.intervals import Estimate
from hoyle.lab.metrics import ALPHA, DRAWS, GAP, HEADLINES, LEAD, SHARES, SKILL, USES, Sample
from hoyle.lab.totals import Key

TITLES = {
    DRAWS: "no winner",
    GAP: "gap, most wins to fewest",
    SKILL: "stronger bot wins",
    PAR: "par for one seat",
    LEAD: "stronger bot's lead on par",
    DECISIONS: "decisions per game",
    TURNS: "turns per game",
    CHOICES: "choices per decision",
}

_CHANGES = {
    DECISIONS: ("games are shorter", "games are longer"),
    GAP: ("wins are shared more evenly", "wins are shared less evenly"),
    LEAD: ("luck counts for more", "skill counts for more"),
    DRAWS: ("fewer games end without a winner", "more games end without a winner"),
    CHOICES: ("there is less to choose from", "there is more to choose from"),
    TURNS: ("games have fewer turns", "games have more turns"),
}
_TOPICS = {"wins": "who wins", "teams": "who wins", "length": "length", "choices": "choices"}


def title(key: Key) -> str:
    return f"{key[1]} wins" if key[0] in ("wins", "teams") else TITLES.get(key, key[1])


def number(group: str, estimate: Estimate, value: float, change: bool = False) -> str:
    """One of an estimate's numbers, to as many places as its interval warrants."""
    scale = 100 if group in SHARES else 1
    width = scale * (estimate.high - estimate.low)
    places = max(0, min(4, 1 - floor(log10(width)))) if 0 < width < float("inf") else 1
    if group in SHARES:
        places = max(1, min(places - 1, 3))
    nearest = scale * min(abs(estimate.low), abs(estimate.high))
    if change and estimate.sign:
        # An interval that is clear of 0 must not be rounded onto it.
        places = max(places, min(6, -floor(log10(nearest))))
    unit = "%" if group in SHARES and not change else ""
    return f"{scale * value:{'+' if change else ''},.{places}f}{unit}"


def value(group: str, estimate: Estimate, change: bool = False) -> str:
    unit = " points" if change and group in SHARES else ""
    return number(group, estimate, estimate.value, change) + unit


def interval(group: str, estimate: Estimate, change: bool = False) -> str:
    if not isfinite(estimate.high - estimate.low):
        return "too few games"
    low, high = (number(group, estimate, end, change) for end in (estimate.low, estimate.high))
    return f"{low} to {high}"


def fairness(sample: Sample) -> list[str]:
    """Which sides win more or less than their share, allowing for there being several."""
    standings = sample.standings(ALPHA)
    if len(standings) < 2:
        return []
    even = sum(wins.value for wins in standings.values()) / len(standings)
    noun = "seat" if len(standings) == len(sample.seats) else "team"
    ahead = {side: wins for side, wins in standings.items() if wins.low > even}
    behind = {side: wins for side, wins in standings.items() if wins.high < even}
    if not ahead and not behind:
        widest = sample.estimates(ALPHA)[GAP].high
        return [
            f"This sample cannot tell whether any {noun} has an edge; "
            f"the gap in wins is at most {100 * widest:.1f} points."
        ]
    parts = [
        f"{listed([f'{side} ({wins.value:.1%})' for side, wins in sides.items()])} "
        f"{'wins' if len(sides) == 1 else 'win'} {word}"
        for sides, word in ((ahead, "more"), (behind, "less"))
        if sides
    ]
    return [f"Against an even share of {even:.1%}, {', and '.join(parts)}."]


def skill(bot: str | None, estimates: Mapping[Key, Estimate], games: int) -> list[str]:
    """What the stronger bot's games say of luck."""
    if LEAD not in estimates:
        return []
    wins, lead = estimates[SKILL], estimates[LEAD]
    verdict = {
        1: "Skill counts",
        0: "This sample cannot tell skill from luck",
        -1: "The bot is not the stronger player",
    }[lead.sign]
    return [
        f"{verdict}: {bot}, taking each seat in turn, won {value('skill', wins)} of {games:,} "
        f"games ({interval('skill', wins)}), where par is {estimates[PAR].value:.1%}."
    ]


def changes(
    label: str, differences: Mapping[Key, Estimate], alike: bool, only_draws: bool
) -> list[str]:
    """What changed, and then what the sample cannot tell."""
    main = {key: change for key, change in differences.items() if key[0] in HEADLINES}
    if any(group == "teams" for group, _ in main):
        main = {key: change for key, change in main.items() if key[0] != "wins"}
    if TURNS in main and main[TURNS].sign == main[DECISIONS].sign:
        del main[TURNS]
    ordered = sorted(main, key=lambda key: key not in (DECISIONS, TURNS))
    clear = [_clause(key, main[key]) for key in ordered if main[key].sign]
    topics = {key: _topic(key, only_draws) for key in main}
    told = {topics[key] for key in main if main[key].sign}
    unsure = [*dict.fromkeys(topic for topic in topics.values() if topic not in told)]
    uses = {key: change for key, change in differences.items() if key[0] in USES and change.sign}

    sentences = [f"With {label}, {listed(clear)}."] if clear else []
    if unsure:
        doubt = f"This sample cannot tell whether {label} changes {listed(unsure, 'or')}"
        sentences.append(f"{doubt}{_bound(main, unsure)}.")
    if uses:
        sentences.append(f"With {label}, the clearest changes in use per game: {_clearest(uses)}.")
    if not alike:
        sentences.append(f"With {label} the seats or teams differ, so wins are not compared.")
    return sentences


def _clause(key: Key, change: Estimate) -> str:
    words = _CHANGES.get(key, (f"{key[1]} wins less", f"{key[1]} wins more"))[change.sign > 0]
    size = value(key[0], change, change=True)
    return f"{words} ({size}{'' if key[0] in SHARES else f' {title(key)}'})"


def _clearest(uses: Mapping[Key, Estimate]) -> str:
    def blur(key: Key) -> float:
        return (uses[key].high - uses[key].low) / abs(uses[key].value)

    verbs = {"cards_chosen": " chosen", "cards_moved": " moved"}
    shown = [
        f"{name}{verbs.get(group, '')} {value(group, uses[group, name], change=True)}"
        for group, name in sorted(uses, key=blur)
    ]
    return listed(shown, most=3)


def _topic(key: Key, only_draws: bool) -> str:
    named = {
        DRAWS: "draws" if only_draws else "how often nobody wins",
        GAP: "fairness",
        LEAD: "the part that luck plays",
    }
    return named.get(key) or _TOPICS[key[0]]


def _bound(main: Mapping[Key, Estimate], unsure: list[str]) -> str:
    """What a sample that cannot tell does rule out."""
    if any(not isfinite(change.high) for change in main.values()):
        return "; it has too few games to judge a mean"
    if "who wins" not in unsure:
        return ""
    wins = [change for (group, _), change in main.items() if group in ("wins", "teams")]
    most = max(max(change.high, -change.low) for change in wins)
    return f"; nobody's wins move by more than {100 * most:.1f} points"
