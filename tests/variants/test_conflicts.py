"""Variants stack where their order cannot matter, and are a named conflict where it could."""

from collections import Counter

import pytest

from hoyle.syntax.walk import wording

CONFLICTS = [
    ("set size = 4", "set size = 5"),
    ("set size = 4", "remove size"),
    ("set Brig.points = 4", "set ship.points = 5"),
    ("set Brig.points = 4", "remove Brig"),
    ("add to ship: Ark", "replace cards ship: Raft"),
    ("add to ship: Ark", "remove ship"),
    ("zone pile", "zone pile per seat"),
    ("replace goal = 1", "replace goal = original + 1"),
    ("replace goal = original * 2", "replace goal = original + 1"),
    ("replace goal = original + original", "replace goal = original + 1"),
    ("replace wild(c) = original(c) or true", "replace wild(c) = original(c) and false"),
    ("replace wild(c) = original(AS) or true", "replace wild(c) = original(c) or false"),
    (
        "replace worth(c) = if c.rank is K then 2 else original(c)",
        "replace worth(c) = if c.rank in (Q, K) then 3 else original(c)",
    ),
    (
        "replace worth(c) = if c.rank is K then 2 else original(c)",
        "replace worth(c) = if c.suit is H then 3 else original(c)",
    ),
    (
        "replace worth(c) = if c.rank is K then 2 else original(c)",
        "replace worth(c) = if c.rank is goal then 3 else original(c)",
    ),
    (
        "replace worth(c) = if c.rank is K then 2 else original(c)",
        "replace worth(c) = if c.rank in rank then 3 else original(c)",
    ),
    ("remove sail", "in action sail: remove die"),
    ("remove sail", "in sail: require calm: true"),
    ("replace action sail: stop", "in sail: after die: stop"),
    ("replace action rest:\n original\n stop", "in rest: at end: round = 9"),
    ("in sail: remove pay", "in sail: replace toll: stop"),
    ("in sail: replace pay: stop", "in sail: after toll: stop"),
    ("in sail: remove pay", "in sail: after pay: stop"),
    ("in sail: after pay: round = 1", "in sail: after pay: round = 2"),
    ("in flow: at start: round = 1", "in flow: at start: round = 2"),
    ("in sail: require calm: true", "in sail: require calm: false"),
]

EITHER_ORDER = [
    ("set size = 4", "set size = 4"),
    ("remove sane", "remove sane"),
    ("remove Brig", "remove Brig"),
    ("add to ship: Ark", "add to ship: Ark"),
    ("remove lane Ayr - Bude", "remove lane Bude - Ayr"),
    ("in sail: remove pay", "in sail: remove pay"),
    ("in sail: require calm: true", "in sail: require calm: true"),
    ("set Brig.points = 4", "set Brig.fast = true"),
    ("set Brig.points = 4", "add to ship: Ark"),
    ("in sail: replace pay: stop", "in sail: after pay: round = 1"),
    ("in sail: replace pay: repeat: original", "in sail: replace toll: stop"),
    ("in sail: after pay: round = 1", "in sail: before die: round = 2"),
    ("in sail: at start: round = 1", "in sail: require calm: true"),
    ("replace action sail:\n original\n stop", "in sail: remove die"),
    ("action row: stop\noffer row with sail", "in flow: replace act: may choose sail"),
    ("remove rest", "in flow: replace act: choose sail, rest"),
]

SAME_MEANING = [
    (
        "replace wild(c) = original(c) or c is KH",
        "replace wild(card) = card is QH or original(card)",
    ),
    ("replace goal = original + 1", "replace goal = 2 + original"),
    ("replace win rich: original and true", "replace win rich: original and turn > 2"),
    (
        "replace worth(c) = if c.rank is K then 2 else original(c)",
        "replace worth(card) = if card.rank in (A, Q) then 3 else original(card)",
    ),
    ("in sail: require calm: true", "in sail: require light: true"),
    (
        "in sail: replace require afloat: original and true",
        "in sail: replace require afloat: original and false",
    ),
    ("add to ship: Ark", "add to ship: Raft"),
    ("example mine:\n then true", "example mine:\n then not false"),
]


@pytest.mark.parametrize("pair", CONFLICTS)
def test_changes_whose_order_matters_are_a_conflict_that_names_both_places(bench, pair):
    for one, other in (pair, pair[::-1]):
        problem = bench.problems(a=one, b=other)[0]
        assert problem.message.startswith("`b` and `a` conflict")
        assert [problem.file, problem.related[0].file] == ["b.rules", "a.rules"]


@pytest.mark.parametrize(("one", "other"), EITHER_ORDER)
def test_changes_that_commute_give_the_same_rules_in_either_order(bench, one, other):
    forward, backward = (
        Counter(wording(bench.rules(a=a, b=b))) for a, b in ((one, other), (other, one))
    )
    assert forward == backward != Counter(wording(bench.rules()))


@pytest.mark.parametrize(("one", "other"), SAME_MEANING)
def test_changes_that_mean_the_same_in_either_order_are_both_made(bench, one, other):
    assert [change.variant for change in bench.assemble(a=one, b=other).changes] == ["a", "b"]


@pytest.mark.parametrize("word", ["after", "with"])
def test_an_author_can_state_the_order(bench, word):
    rules = bench.rules(a=f"{word} b\nset size = 4", b="set size = 5")
    assert wording(rules) == wording(bench.edited("size = 3", "size = 4"))


def test_an_order_holds_at_any_remove(bench):
    assembly = bench.assemble(a="after b\nset size = 4", b="with c", c="set size = 5")
    assert [variant.name for variant in assembly.variants] == ["c", "b", "a"]


def test_after_does_not_bring_a_variant_in(bench):
    assert len(bench.assemble(a="after absent\nset size = 4").variants) == 1


def test_a_variant_cannot_lean_on_another_that_it_does_not_name(bench):
    assert "conflict" in bench.problems(a="zone pile", b="remove pile")[0].message


def test_the_callers_order_does_not_change_the_rules(bench):
    one, other = "add to ship: Ark", "add to ship: Raft"
    assert bench.assemble(a=one, b=other) == bench.assemble(b=other, a=one)


def test_variants_that_wait_for_each_other_are_refused_with_each_place(bench):
    (problem,) = bench.problems(a="with b", b="after c", c="with b")
    assert [problem.file, *(other.file for other in problem.related)] == ["b.rules", "c.rules"]
