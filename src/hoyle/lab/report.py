"""What `simulate` and `compare` return, and its forms: JSON, text tables, CSV and HTML."""

import csv
import html
import io
from base64 import b64encode
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from math import ceil, isfinite
from typing import Any

from attrs import asdict, astuple, field, frozen

from hoyle.core.things import Cell
from hoyle.errors import printable
from hoyle.game.names import listed
from hoyle.lab import wording
from hoyle.lab.intervals import Estimate
from hoyle.lab.metrics import GROUPS, HEADLINES, USES, Figures
from hoyle.lab.totals import Key

VERSION = 1
"""Of the JSON and of the CSV."""

_MARKS = {"min": 0, "p5": 5, "p25": 25, "median": 50, "p75": 75, "p95": 95, "max": 100}


@frozen
class Simulation:
    """The statistics of many games of one ruleset, made by `simulate`.

    Examples:
        >>> import hoyle.lab
        >>> rules = hoyle.load("examples/high_card.rules")
        >>> result = hoyle.lab.simulate(rules, games=200, seed=1, workers=1)
        >>> result.spread["min"], result.spread["max"]
        (2, 2)
        >>> wins = result.figures["wins"]["north"]
        >>> wins.low < 0.5 < wins.high
        True
    """

    label: str
    title: str
    variants: tuple[str, ...] = field(repr=False)
    settings: Mapping[str, Cell] = field(repr=False)
    bots: Mapping[str, str] = field(repr=False)
    """Who played each seat, in order of play."""
    seed: int
    games: int
    """How many were played, not counting those with the stronger bot."""
    skill: str | None = field(repr=False)
    skill_games: int = field(repr=False)
    stopped: str | None
    """Why fewer games were played than were asked for: `"interrupted"`, or what went wrong."""
    figures: Figures = field(repr=False)
    """By group and name, as in `figures["outcome"]["draws"]`, each with its 95% interval."""
    lengths: Mapping[int, int] = field(repr=False)
    """How many games took each number of decisions, from the shortest."""
    findings: tuple[str, ...]
    """What the figures show, in sentences."""

    @property
    def spread(self) -> dict[str, int]:
        """The shortest and longest game in decisions, and some percentiles between them."""
        lengths, so_far = [*self.lengths], [*accumulate(self.lengths.values())]
        return {
            name: lengths[bisect_left(so_far, ceil(self.games * percent / 100))]
            for name, percent in _MARKS.items()
        }

    def to_json(self) -> dict[str, Any]:
        """The simulation as a dictionary that is ready for JSON."""
        return {
            "format": "hoyle-simulation",
            "version": VERSION,
            "label": self.label,
            "title": self.title,
            "variants": [*self.variants],
            "settings": {**self.settings},
            "bots": {**self.bots},
            "seed": self.seed,
            "games": self.games,
            "skill": self.skill,
            "skill_games": self.skill_games,
            "stopped": self.stopped,
            "findings": [*self.findings],
            "spread": self.spread,
            "figures": _figures_json(self.figures),
            "lengths": {str(length): games for length, games in self.lengths.items()},
        }

    def to_csv(self) -> str:
        """A row for each figure. No cell is one that a spreadsheet would run as a formula."""
        return _csv(self)

    def to_html(self) -> str:
        """A page with plots, which needs no other file. It takes the extra `lab`."""
        return _page(self)


@frozen
class Comparison:
    """Simulations of some rulesets, and how each differs from a base. Made by `compare`.

    Examples:
        >>> import hoyle.lab
        >>> path = "examples/high_card.rules"
        >>> few, many = (hoyle.load(path, settings={"dealt": n}) for n in (2, 3))
        >>> result = hoyle.lab.compare(few, many, games=50, seed=1, workers=1)
        >>> result.differences["dealt=3"]["choices"]["per decision"].sign
        1
    """

    base: Simulation
    others: tuple[Simulation, ...]
    differences: Mapping[str, Figures] = field(repr=False)
    """By label, each other's figures less the base's. All the intervals hold at once, at 95%."""
    findings: tuple[str, ...]
    """What changed and what the sample cannot tell, in sentences."""

    @property
    def stopped(self) -> str | None:
        """Why fewer games were played than were asked for, if they were."""
        return self.base.stopped

    def to_json(self) -> dict[str, Any]:
        """The comparison as a dictionary that is ready for JSON."""
        return {
            "format": "hoyle-comparison",
            "version": VERSION,
            "stopped": self.stopped,
            "findings": [*self.findings],
            "differences": {label: _figures_json(f) for label, f in self.differences.items()},
            "base": self.base.to_json(),
            "others": [other.to_json() for other in self.others],
        }

    def to_csv(self) -> str:
        """A row for each figure. No cell is one that a spreadsheet would run as a formula."""
        return _csv(self)

    def to_html(self) -> str:
        """A page with plots, which needs no other file. It takes the extra `lab`."""
        return _page(self)


def runs(result: Simulation | Comparison) -> tuple[Simulation, ...]:
    """The simulations in a result, with the base first."""
    return (result,) if isinstance(result, Simulation) else (result.base, *result.others)


def _figures_json(figures: Figures) -> dict[str, Any]:
    return {
        group: {
            name: {part: n if isfinite(n) else None for part, n in asdict(estimate).items()}
            for name, estimate in estimates.items()
        }
        for group, estimates in figures.items()
    }


CAPTIONS = {
    "scores": "Mean score",
    "actions": "Actions, per game",
    "rules": "Rules fired, per game",
    "cards_chosen": "Cards chosen, per game",
    "cards_moved": "Cards moved, per game",
}
CLEAR = "*"
KEY = f"{CLEAR} marks a clear change. The intervals of all the changes hold together, at 95%."


@frozen
class Table:
    """The first column holds names, and the others figures."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    left_out: int = 0
    detail: bool = False
    """Whether it is for looking things up in, and not for reading through."""


def heading(result: Simulation | Comparison) -> tuple[str, str]:
    """The game, and how it was played."""
    every = runs(result)
    first, counts = every[0], [f"{n:,}" for n in sorted({run.games for run in every})]
    games = counts[0] if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
    bots = [*first.bots.values()]
    who = f"{len(bots)} {bots[0]} player{'s' * (len(bots) > 1)}"
    if len(set(bots)) > 1:
        who = listed([f"{bot} as {seat}" for seat, bot in first.bots.items()])
    labels = listed([run.label for run in every[1:]], most=4)
    what = f"{labels} beside {first.label}" if every[1:] else first.label
    played = f"{games} game{'s' * (games != '1')}{' of each' * (len(every) > 1)}"
    stopped = f" Stopped early: {first.stopped}." if first.stopped else ""
    return f"{first.title}: {what}", f"{played} with {who}, from seed {first.seed}.{stopped}"


def asides(result: Simulation | Comparison) -> list[str]:
    """What a comparison found of each ruleset taken alone."""
    every = runs(result) if isinstance(result, Comparison) else ()
    return [f"{run.label}: {sentence}" for run in every for sentence in run.findings]


def tables(result: Simulation | Comparison, most: int | None = None) -> Iterator[Table]:
    """With `most`, a long table keeps only so many rows, and a comparison only what changed."""
    if isinstance(result, Simulation):
        yield _figures_table("", result, _keys(result.figures, HEADLINES), None)
        yield _spread_table(result)
        for group in CAPTIONS:
            if group in result.figures:
                yield _figures_table(CAPTIONS[group], result, _keys(result.figures, [group]), most)
        return
    for other in result.others:
        changes = result.differences[other.label]
        yield _changes_table("", result, other, _keys(changes, HEADLINES), None)
        for group in CAPTIONS:
            keys = [k for k in _keys(changes, [group]) if not most or changes[group][k[1]].sign]
            if keys:
                yield _changes_table(CAPTIONS[group], result, other, keys, most)
    yield _spread_table(result)


def _keys(figures: Figures, groups: Sequence[str]) -> list[Key]:
    """Uses come with the largest first, and all else in its own order."""
    keys = [(group, name) for group in groups for name in figures.get(group, ())]
    return sorted(keys, key=lambda key: -abs(figures[key[0]][key[1]].value) * (key[0] in USES))


def _figures_table(caption: str, run: Simulation, keys: list[Key], most: int | None) -> Table:
    rows = [
        (
            wording.title((group, name)),
            wording.value(group, run.figures[group][name]),
            wording.interval(group, run.figures[group][name]),
        )
        for group, name in keys[:most]
    ]
    return Table((caption, "", "95% interval"), rows, len(keys) - len(rows), bool(caption))


def _changes_table(
    caption: str, result: Comparison, other: Simulation, keys: list[Key], most: int | None
) -> Table:
    def row(group: str, name: str) -> tuple[str, ...]:
        change = result.differences[other.label][group][name]
        old, new = (run.figures.get(group, {}).get(name) for run in (result.base, other))
        return (
            wording.title((group, name)),
            *(wording.number(group, old or e, e.value) if e else "-" for e in (old, new)),
            wording.number(group, change, change.value, change=True),
            wording.interval(group, change, change=True),
            CLEAR if change.sign else "",
        )

    rows = [row(*key) for key in keys[:most]]
    header = (caption, result.base.label, other.label, "change", "interval", "")
    return Table(header, rows, len(keys) - len(rows), bool(caption))


def _spread_table(result: Simulation | Comparison) -> Table:
    rows = [(run.label, *(f"{n:,}" for n in run.spread.values())) for run in runs(result)]
    marks = ("fewest", "5%", "25%", "median", "75%", "95%", "most")
    return Table(("Decisions in a game", *marks), rows)


_CSV_COLUMNS = (
    *("version", "rules", "seed", "games", "group", "name", "value", "low", "high"),
    *("change", "change_low", "change_high"),
)
# The full-width forms start a formula too, where the spreadsheet is set up for East Asia.
_STARTS_A_FORMULA = (*"=+-@", *"\uff1d\uff0b\uff0d\uff20")


def _csv(result: Simulation | Comparison) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_CSV_COLUMNS)
    for run in runs(result):
        changes = result.differences.get(run.label, {}) if isinstance(result, Comparison) else {}
        source = (VERSION, _escape_formulas(run.label), run.seed, run.games)
        for group in GROUPS:
            figures, changed = run.figures.get(group, {}), changes.get(group, {})
            for name in {**figures, **changed}:
                numbers = (*_csv_cells(figures.get(name)), *_csv_cells(changed.get(name)))
                writer.writerow((*source, group, _escape_formulas(name), *numbers))
        for name, decisions in run.spread.items():
            writer.writerow((*source, "spread", name, decisions, *[""] * 5))
    return text.getvalue()


def _escape_formulas(text: str) -> str:
    """Text that stays text, even in a spreadsheet that parts its cells at semicolons."""
    parts = printable(text).split(";")
    return ";".join(f"'{p}" if p.lstrip(' "').startswith(_STARTS_A_FORMULA) else p for p in parts)


def _csv_cells(estimate: Estimate | None) -> list[float | str]:
    return [n if isfinite(n) else "" for n in astuple(estimate)] if estimate else [""] * 3


_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff;
  max-width: 50rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }}
h1 {{ line-height: 1.2; margin-bottom: 0 }}
h2 {{ font-size: 1.1rem; margin: 2rem 0 .3rem }}
ul {{ background: #f7f4ec; border-left: 4px solid #d55e00; padding: .8rem 1rem .8rem 2rem }}
img {{ width: 100% }}
.table {{ overflow-x: auto; margin: 1.5rem 0 }}
table {{ border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }}
th, td {{ padding: .2rem .5rem; text-align: right; border-bottom: 1px solid #e6e2d8 }}
td {{ white-space: nowrap }}
tr > :first-child {{ text-align: left }}
tbody th {{ font-weight: normal }}
summary {{ cursor: pointer; padding: .2rem 0 }}
</style>
<h1>{title}</h1>
<p>{method}</p>
<ul>{findings}</ul>
{headlines}
{key}
{asides}
{plots}
<h2>Every count</h2>
{details}
</html>
"""


def _page(result: Simulation | Comparison) -> str:
    from hoyle.lab.plots import Run, plots  # Needs matplotlib.

    plotted = [Run(run.label, run.figures, run.lengths, run.spread) for run in runs(result)]
    title, method = heading(result)
    every = [*tables(result)]
    return _PAGE.format(
        title=_html_text(title),
        method=_html_text(method),
        findings=_elements("li", result.findings),
        asides=_elements("p", asides(result)),
        headlines="\n".join(_html_table(table) for table in every if not table.detail),
        key=_elements("p", [KEY] if isinstance(result, Comparison) else []),
        plots="\n".join(_html_plot(*plot) for plot in plots(plotted)),
        details="\n".join(_html_details(table) for table in every if table.detail),
    )


def _html_text(text: str) -> str:
    return html.escape(printable(text))


def _elements(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{_html_text(text)}</{tag}>" for text in texts)


def _html_table(table: Table) -> str:
    rows = "\n".join(
        f"<tr>{_elements('th', row[:1])}{_elements('td', row[1:])}</tr>" for row in table.rows
    )
    head = f"<thead><tr>{_elements('th', table.header)}</tr></thead>"
    return f'<div class="table"><table>{head}<tbody>\n{rows}</tbody></table></div>'


def _html_details(table: Table) -> str:
    summary = table.header[0] + (f": {table.header[2]}" if table.header[3:] else "")
    return f"<details>{_elements('summary', [summary])}{_html_table(table)}</details>"


def _html_plot(caption: str, svg: str) -> str:
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return f'{_elements("h2", [caption])}<img alt="{_html_text(caption)}" src="{source}">'
