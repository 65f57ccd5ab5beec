"""The earlier form of a wrapped rule has that rule's name in all that is shown."""

import pytest

import hoyle
from hoyle import Source
from hoyle.authoring import contents, proofread

GAME = """game "Toll"
seats a, b
var 'purse.coins' = 9
define 'fee@2' = 5
define fee = 1
define 'idle@home' = 0
procedure spend(n):
    say "Pay {n}."
    subtract n from 'purse.coins'
action pay: do spend(fee + 'fee@2')
flow: take turns: choose pay
"""
DEARER = """variant "Dearer" of toll
replace fee = original + 1
replace procedure spend(n): do original(n + 1)
"""


@pytest.fixture(scope="module")
def rules():
    return hoyle.load(Source("toll.rules", GAME), [Source("dearer.rules", DEARER)])


def test_an_event_of_an_earlier_form_names_the_rule(rules):
    (said,) = (event for event in rules.new_game().play("pay") if event.kind == "say")
    assert (said.rule, said.text) == ("spend", "Pay 8.")


def test_a_name_with_an_at_sign_is_listed_and_earlier_forms_are_not(rules):
    names = [entry.name for entry in contents(rules.assembly.ruleset)]
    assert names.count("fee") == names.count("spend") == names.count("fee@2") == 1


def test_an_unused_name_with_an_at_sign_is_warned_of():
    warnings = proofread(Source("toll.rules", GAME)).warnings
    assert "the definition `idle@home` is never used" in [each.message for each in warnings]


def test_a_variable_with_a_dot_in_its_name_is_named_in_full():
    with pytest.raises(hoyle.RulesError, match=r"`purse\.coins`"):
        hoyle.load(Source("toll.rules", GAME + "action swap: 'purse.coins' = me"))
