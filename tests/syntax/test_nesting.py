"""Texts that are too large or too deep are refused, and never overflow the stack."""

import pytest

from hoyle.limits import Limits

DEEP = {
    "brackets": lambda n: "define x = " + "(" * n + "1" + ")" * n,
    "products": lambda n: "define x = 1" + " * 1" * n,
    "negations": lambda n: "define x = " + "not " * n + "a",
    "fields": lambda n: "define x = a" + ".b" * n,
    "conditionals": lambda n: "define x = " + "if a then " * n + "0" + " else 1" * n,
    "inline blocks": lambda n: "flow: " + "repeat: " * n + "stop",
    "blocks": lambda n: (
        "flow:\n" + "".join(" " * k + "repeat:\n" for k in range(1, n)) + " " * n + "stop"
    ),
}
FLAT = {
    "sums": lambda n: "define x = 1" + " + 1" * n,
    "conditionals": lambda n: "define x = " + "if a then 1 else " * n + "0",
    "else ifs": lambda n: "flow:\n if a: stop\n" + " else if a: stop\n" * (n - 1),
}


@pytest.mark.parametrize("kind", DEEP)
def test_nesting_is_allowed_up_to_the_limit_and_no_further(rules, problems, kind):
    assert len(rules(DEEP[kind](48))) == 1
    for depth in (52, 900):
        assert "more than 50 levels" in problems(DEEP[kind](depth))[0].message


@pytest.mark.parametrize("kind", FLAT)
def test_a_flat_chain_may_have_fifty_links_for_each_level(rules, problems, kind):
    limits = Limits(nesting=4)
    assert len(rules(FLAT[kind](200), limits=limits)) == 1
    for length in (201, 900):
        assert "more than 200 links" in problems(FLAT[kind](length), limits=limits)[0].message


def test_a_raised_limit_does_not_overflow_the_parser(rules):
    assert len(rules(DEEP["brackets"](3000), limits=Limits(nesting=4000))) == 1


def test_a_file_over_the_size_limit_is_refused(rules, problems):
    assert rules("zone z", limits=Limits(file_size=15))
    assert "limit of 14 characters" in problems("zone z", limits=Limits(file_size=14))[0].message


def test_ranges_are_not_written_out_past_the_limit(problems):
    assert "limit of 20,000 things" in problems("kind k: 1..999999999")[0].message
    many = "".join(f"kind k{n}: a1..a15000\n" for n in range(1000))
    assert "limit of 20,000 things" in problems(many)[0].message


@pytest.mark.parametrize("text", ["define x = {}", "kind k:\n  name  n\n  a  {}"])
def test_a_number_of_any_length_is_refused_plainly(problems, text):
    assert problems(text.format("9" * 5000))[0].message == "this number is too large"
