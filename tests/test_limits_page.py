"""The page on limits is the one place that states them, so it must agree with the code."""

import re
from pathlib import Path

import pytest
from attrs import asdict

import hoyle
from hoyle.limits import MOST_SEATS, NO_LIMIT
from hoyle.table import TableLimits

PAGE = (Path(__file__).parents[1] / "docs" / "limits.md").read_text("utf-8")


def written(value):
    return "none" if value in (NO_LIMIT, None) else f"{value:,}"


def test_the_page_states_where_the_strict_limits_differ():
    rows = re.findall(r"^\| `(\w+)` \| [\w,]+ \| ([\d,]+) \|", PAGE, re.MULTILINE)
    usual, strict = asdict(hoyle.Limits()), asdict(hoyle.Limits.strict())
    assert dict(rows) == {name: written(n) for name, n in strict.items() if n != usual[name]}


@pytest.mark.parametrize(
    ("heading", "limits"), [("The library", hoyle.Limits()), ("The web table", TableLimits())]
)
def test_the_page_states_every_limit_with_its_default(heading, limits):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \| ([\d,]+|none) \|", section, re.MULTILINE)
    defaults = asdict(limits, filter=lambda _, value: not isinstance(value, hoyle.Limits))
    assert dict(rows) == {name: written(value) for name, value in defaults.items()}


def test_the_page_states_the_most_seats():
    assert f"at most {MOST_SEATS} seats" in PAGE
