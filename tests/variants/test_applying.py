"""Each change gives the rules that editing the game's own text would give."""

from collections import Counter

import pytest

from hoyle.syntax.expressions import Alias
from hoyle.syntax.steps import Original
from hoyle.syntax.walk import walk, wording

LAST = "    then round = 1\n"
PAY = "    step pay:\n        if true:\n            step toll: round = 2\n"
LANE = "lane Ayr - w1 - w2 - Bude -> Cork"

CHANGES = {
    "set size = 5": ("size = 3", "size = 5"),
    "set size = original + 1": ("size = 3", "size = 3 + 1"),
    "set goal = 7": ("goal = 10", "goal = 7"),
    "set round = 2": ("var round = 1", "var round = 2"),
    "set Brig.points = -2": ("Brig   3", "Brig   -2"),
    "set ship.fast = false": ("1       true", "1       false"),
    "set Brig.count = 4": (
        "fast\n",
        "fast  count\n",
        "1       true",
        "1  true  1",
        "false",
        "false  4",
    ),
    "set KH.count = 2": ("1 of", "(if rank is K and suit is H then 2 else 1) of"),
    "remove AS": ("1 of", "(if rank is A and suit is S then 0 else 1) of"),
    "add to rank: 2..3": ("A, K, Q", "A, K, Q, 2, 3"),
    "add to seats: green": ("red, blue", "red, blue, green"),
    "add to ship: Raft": ("false\n", "false\n    Raft  0  false\n"),
    "add to ship:\n name fast points\n Ark true 9": ("false\n", "false\n    Ark  9  true\n"),
    "remove Sloop": ("    Sloop  1       true\n", ""),
    "remove seat blue": ("red, blue", "red"),
    "remove K, Q from rank": ("A, K, Q", "A"),
    "remove w2": ("w1, w2,", "w1,", LANE, "lane Ayr - w1\n    lane Bude -> Cork"),
    "remove lane Bude - Ayr": (LANE, "lane Bude -> Cork"),
    "remove lane w1 - w2": (LANE, "lane Ayr - w1\n    lane w2 - Bude -> Cork"),
    "remove lane Ayr - Cork": ("    lane ferry: Cork - Ayr\n", ""),
    "remove lane ferry": ("    lane ferry: Cork - Ayr\n", ""),
    "replace lane ferry: Cork -> Ayr": ("Cork - Ayr", "Cork -> Ayr"),
    "remove rich, sane": ("win rich: round > 5\nalways sane: round > 0\n", ""),
    "remove example opening": ("example opening:\n" + LAST, ""),
    "remove trigger dawn": ("when dawn: turn starts:\n    round = 5\n", ""),
    "remove rest": ("action rest:\n    round = 3\n", "", " otherwise rest", ""),
    "zone pile": (LAST, LAST + "zone pile"),
    "board sea:\n place dock": (LAST, LAST + "board sea:\n place dock"),
    "replace zone deck: seen by nobody": ("zone deck", "zone deck: seen by nobody"),
    "replace seats a, b": ("red, blue", "a, b"),
    "replace players 2": (LAST, LAST + "players 2"),
    "replace goal = 4": ("goal = 10", "goal = 4"),
    "replace define goal = 4": ("goal = 10", "goal = 4"),
    "replace draw rich: original and true": (
        "win rich: round > 5",
        "draw rich: round > 5 and true",
    ),
    "replace always sane: not original": ("round > 0", "not round > 0"),
    "replace action rest:\n original\n original": ("round = 3\n", "round = 3\n    round = 3\n"),
    "replace procedure tidy:\n if false: original": ("round = 4", "if false: round = 4"),
    "replace when dawn: turn ends: original": ("starts", "ends"),
    "action row: stop\noffer row with sail": (
        LAST,
        LAST + "action row: stop",
        "choose sail",
        "choose sail, row",
    ),
    "action nap: stop\noffer nap with rest\nremove rest": (
        "action rest:\n    round = 3",
        "action nap: stop",
        "otherwise rest",
        "otherwise nap",
    ),
    "in action sail: require calm: false": ("wind = 1\n", "wind = 1\n    require calm: false\n"),
    "in sail: remove die, wind": ("    let wind = 1\n", "", "    roll die: 1..6\n", ""),
    "in action sail: remove pay": (PAY, ""),
    "in action sail: before toll: stop": ("step toll", "stop\n            step toll"),
    "in action sail: after die: stop": ("1..6\n", "1..6\n    stop\n"),
    "in trigger dawn: at start: stop": ("round = 5\n", "stop\n    round = 5\n"),
    "in procedure tidy: at end: stop": ("round = 4\n", "round = 4\n    stop\n"),
    "in action sail: replace pay: stop": (PAY, "    step pay: stop\n"),
    "in action sail: replace toll: repeat: original": ("toll: round", "toll: repeat: round"),
    "in action sail: replace let wind = original * 2": ("wind = 1", "wind = 1 * 2"),
    "in action sail: replace require afloat: original or false": (
        "afloat: true",
        "afloat: true or false",
    ),
    "in action sail: replace roll die: 1..8": ("1..6", "1..8"),
    "in action sail: replace choose card: ship from original": (
        "card: deck",
        "card: ship from deck",
    ),
    "in flow: replace act: choose rest": ("sail otherwise rest", "rest"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_gives_what_editing_the_game_would(bench, change):
    rules = bench.rules(ours=change)
    assert Counter(wording(rules)) == Counter(wording(bench.edited(*CHANGES[change])))
    assert not any(isinstance(node, Original) for node in walk(rules))


def numbered(words):
    """A wording in which each earlier form of a rule has a name that a file could give it."""
    if isinstance(words, tuple):
        return tuple(map(numbered, words))
    return f"{words.of}_{words.serial}" if isinstance(words, Alias) else words


def test_a_wrapped_definition_keeps_each_earlier_one_under_another_name(bench):
    rules = bench.rules(
        one="replace worth(c) = original(original(c)) + 1",
        two="with one\nreplace worth(card) = 2 * original",
    )
    expected = bench.edited(
        "define worth(card) = 1",
        "define worth_2(card) = 1\n"
        "define worth_3(c) = worth_2(worth_2(c)) + 1\n"
        "define worth(card) = 2 * worth_3(card)",
    )
    assert Counter(numbered(wording(rules))) == Counter(wording(expected))


def test_a_procedure_can_do_its_original_with_other_values(bench):
    rules = bench.rules(ours="replace procedure tidy(who): do original(next(who))")
    new = "procedure tidy(who): do tidy_2(next(who))\nprocedure tidy_2(player):"
    expected = bench.edited("procedure tidy(player):", new)
    assert Counter(numbered(wording(rules))) == Counter(wording(expected))


def test_removing_the_only_action_of_a_choice_brings_its_fallback_forward(bench):
    flow = next(rule for rule in bench.rules(ours="remove sail") if type(rule).__name__ == "Flow")
    choice = flow.body[0].body[0].body[0]
    assert (wording(choice.actions), choice.fallbacks) == (("rest",), ())


def test_a_replaced_rule_keeps_its_place_and_a_new_one_goes_last(bench):
    rules = bench.rules(ours="draw slow: turn > 9\nreplace win rich: false")
    assert [rule.name.text for rule in rules[-4:]] == ["rich", "sane", "opening", "slow"]


def test_a_wrapper_keeps_the_text_and_an_edit_may_give_a_new_one(bench):
    def text(change):
        return next(r.text for r in bench.rules(ours=change) if type(r).__name__ == "Action")

    assert text("replace action sail:\n original\n stop") == "Set sail."
    assert text("replace action sail: stop") == ""
    assert text('in action sail:\n "Drift."\n remove die') == "Drift."


def test_each_change_is_recorded_with_its_place_in_the_variant(bench):
    text = "set Brig.points = 2\nremove sane\nzone pile\nin sail:\n replace toll: repeat: original"
    changes = bench.assemble(ours=text).changes
    assert [(c.verb, c.kind, c.name, c.part, str(c.span), str(c.old)) for c in changes] == [
        ("set", "table", "ship", "Brig", "ours.rules:2", "base.rules:10"),
        ("removed", "invariant", "sane", "", "ours.rules:3", "base.rules:38"),
        ("added", "zone", "pile", "", "ours.rules:4", "None"),
        ("wrapped", "action", "sail", "toll", "ours.rules:6", "base.rules:26"),
    ]
    assert [change.column for change in changes] == ["points", "", "", ""]


@pytest.mark.parametrize(
    ("change", "near"),
    [
        ("set siez = 1", "size"),
        ("set Brigg.points = 1", "Brig"),
        ("set Brig.point = 1", "points"),
        ("add to ships: Ark", "ship"),
        ("add to ship:\n name pionts\n Ark 1", "points"),
        ("remove Slop", "Sloop"),
        ("remove Slop from ship", "Sloop"),
        ("remove action rst", "rest"),
        ("remove lane fery", "ferry"),
        ("remove lane Ayr - Bud", "Bude"),
        ("replace goals = 1", "goal"),
        ("replace zone decks", "deck"),
        ("replace win richer: true", "rich"),
        ("offer sial with rest", "sail"),
        ("offer sail with rests", "rest"),
        ("in sails: remove pay", "sail"),
        ("in trigger down: at end: stop", "dawn"),
        ("in sail: remove tol", "toll"),
        ("in sail: before tol: stop", "toll"),
        ("in sail: replace require aflot: true", "afloat"),
    ],
)
def test_a_change_to_a_missing_name_is_an_error_with_the_near_name(bench, change, near):
    (problem,) = bench.problems(ours=change)
    assert (problem.file, problem.hint) == ("ours.rules", f"did you mean `{near}`?")


@pytest.mark.parametrize(
    "change",
    [
        "action row: original",
        "define more = original",
        "in sail: at end: original",
        "in sail: require calm: original",
        "in sail: replace pay: round = original",
        "replace action rest: round = original",
        "replace zone deck: refilled from original",
        "replace lane ferry: original - Bude",
        "replace example opening:\n then original",
        "replace win rich: original(1)",
        "set Brig.points = original",
    ],
)
def test_an_original_with_nothing_to_stand_for_is_refused(bench, change):
    (problem,) = bench.problems(ours=change)
    assert problem.message == "there is nothing here for `original` to stand for"


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("replace always sane: not original\n", "more than 50 levels"),
        ("replace always sane: original and original\n", "limit of 200,000 steps"),
        ("replace action rest:\n original\n original\n", "limit of 200,000 steps"),
    ],
)
def test_wrapping_cannot_grow_a_rule_without_end(bench, line, limit):
    assert limit in bench.problems(ours=line * 100)[0].message
