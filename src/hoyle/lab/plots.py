"""The plots of a report, as SVG. No other file knows of matplotlib."""

import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from math import ceil, isfinite
from typing import Any, NamedTuple

from hoyle.errors import HoyleError, printable
from hoyle.lab import wording
from hoyle.lab.intervals import Estimate
from hoyle.lab.metrics import GAP, SHARES, Figures

try:
    import matplotlib
    from matplotlib.figure import Figure
except ImportError:
    raise HoyleError(
        "An HTML report needs matplotlib. Install it with: pip install matplotlib"
    ) from None

_STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "hoyle",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e2d8",
}
_COLOURS = ("#555555", "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
"""Okabe and Ito's, which people with colour blindness can tell apart."""
_MOST_ROWS = 14
_BINS = 40
_GAP = wording.title(GAP)

Row = tuple[str, Sequence[Estimate | None]]
"""A name, and its estimate in each run."""


class Run(NamedTuple):
    """What is plotted of one simulation."""

    label: str
    figures: Figures
    lengths: Mapping[int, int]
    spread: Mapping[str, int]


def plots(runs: Sequence[Run]) -> list[tuple[str, str]]:
    """The caption and the SVG of each plot."""
    shares = [(n, e) for group in SHARES for n, e in _rows(runs, group) if n != _GAP]
    means = [(_text(run.label), [run.figures["length"]["decisions"]]) for run in runs]
    found = [
        ("Who wins, with 95% intervals", _dots(runs, shares, "% of games", 100)),
        ("The length of a game", _svg(3, lambda axes: _lengths(axes, runs))),
    ]
    if runs[1:]:
        found.append(("Mean length, with 95% intervals", _dots(runs[:1], means, "decisions")))
    for group in ("actions", "rules", "cards_chosen"):
        rows = sorted(_rows(runs, group), key=lambda row: -max(e.value for e in row[1] if e))
        if rows:
            most = f": the {_MOST_ROWS} commonest" if rows[_MOST_ROWS:] else ""
            caption = f"{group.replace('_', ' ').capitalize()}{most}"
            found.append((caption, _dots(runs, rows[:_MOST_ROWS], "times in a game")))
    return found


def _rows(runs: Sequence[Run], group: str) -> list[Row]:
    figures = [run.figures.get(group, {}) for run in runs]
    names = dict.fromkeys(name for some in figures for name in some)
    return [(_text(wording.title((group, n))), [some.get(n) for some in figures]) for n in names]


def _dots(runs: Sequence[Run], rows: Sequence[Row], unit: str, scale: int = 1) -> str:
    def draw(axes: Any) -> None:
        for index in range(len(runs)):
            shift, colour = 0.6 * ((index + 0.5) / len(runs) - 0.5), _colour(index, len(runs))
            shown = [(n + shift, e) for n, row in enumerate(rows) if (e := row[1][index])]
            xs, ys = [scale * e.value for _, e in shown], [y for y, _ in shown]
            axes.plot(xs, ys, "o", color=colour, markersize=4, clip_on=False)
            bounded = [(y, scale * e.low, scale * e.high) for y, e in shown if isfinite(e.high)]
            if bounded:
                axes.hlines(*zip(*bounded, strict=True), color=colour)
        axes.set_yticks(range(len(rows)), [name for name, _ in rows])
        axes.set(xlabel=unit, ylim=(len(rows) - 0.5, -0.5))
        axes.set_xlim(left=0)
        axes.grid(axis="x")
        _legend(axes, runs)

    return _svg(min(0.9 + len(rows) * (0.14 + 0.08 * len(runs)), 14), draw)


def _lengths(axes: Any, runs: Sequence[Run]) -> None:
    least = min(run.spread["min"] for run in runs)
    # A few very long games would squeeze all the others into a corner.
    most = max(min(run.spread["max"], 2 * run.spread["p95"]) for run in runs)
    width = ceil((most - least + 1) / _BINS)
    edges = [edge - 0.5 for edge in range(least, most + width + 1, width)]
    for index, run in enumerate(runs):
        total = sum(run.lengths.values())
        weights = [100 * games / total for games in run.lengths.values()]
        colour = _colour(index, len(runs))
        axes.hist([*run.lengths], edges, weights=weights, histtype="step", color=colour, lw=1.6)
    axes.set(xlabel="decisions", ylabel="% of games")
    _legend(axes, runs)


def _legend(axes: Any, runs: Sequence[Run]) -> None:
    if runs[1:]:
        keys = [axes.plot([], [], color=_colour(n, len(runs)))[0] for n in range(len(runs))]
        labels = [_text(run.label) for run in runs]
        axes.legend(keys, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _colour(index: int, count: int) -> Any:
    if count <= len(_COLOURS) or not index:
        return _COLOURS[index]
    return matplotlib.colormaps["viridis"](index / count)


def _text(name: str) -> str:
    return printable(name if len(name) <= 32 else f"{name[:31]}…")


def _svg(height: float, draw: Callable[[Any], None]) -> str:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The browser draws the letters, so a glyph that matplotlib's font lacks does no harm.
        warnings.simplefilter("ignore", UserWarning)
        figure, text = Figure((8, height), layout="constrained"), io.StringIO()
        draw(figure.subplots())
        figure.savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()
