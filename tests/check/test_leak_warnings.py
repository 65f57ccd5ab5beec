"""Each way in which a secret can reach a seat gets a warning, and ordinary rules get none."""

from textwrap import indent

import pytest

import hoyle
from hoyle.analysis import leaks
from hoyle.check import review
from hoyle.source import Source
from hoyle.variants import assemble

GAME = """game "G"
seats a, b, c
kind rank: 1..3
kind suit: S, H
cards pc: 1 of each rank, suit
line track of 9
piece pawn at track[1]
zone deck: seen by nobody
zone hand per seat: seen by its owner
zone table
zone row: ordered
zone waste: ordered, top seen by everybody
var code per seat: 0..3, seen by its owner
var lit per track = false
var cup per seat, 1..2: 1..3, seen by its owner
var pip per 1..2: 1..3
var total = 0
var partner per seat: seat
define theirs = code[next(me)]
procedure tell(value): say "It is {value}."
procedure pay(card): move card to table
flow:
    deal 1 from deck to row face down
    take turns until turn = 9: choose act
""".replace("line track of 9", "board:\n    line track of 9")


def warnings(action, variant=None):
    """`action` is what follows `action act`, with `|` for a new line."""
    head, *lines = action.split("|")
    text = f"{GAME}action act{head}\n" + indent("\n".join(lines), "    ") + "\n"
    house = [Source("house.rules", f'variant "H" of g\n{variant}\n')] if variant else []
    found = review(assemble(Source("g.rules", text), house).ruleset, {}, hoyle.Limits())
    return [each for each in found if "never" not in each.message]


MOVES, TEST = "list of legal moves", "what this test decides"
LEAKS = [
    ("(n: 0..3):|require right: n = theirs", MOVES, "code"),
    ("(kept: selections(cup[next(me)])):|total = 1", MOVES, "cup"),
    (':|for each n in 1..2: say "{cup[me][n]}"', "this sentence", "cup"),
    ("(n: 0..theirs):|total = 1", MOVES, "code"),
    ("(n: 0..3):|let gap = theirs - n|require near: gap < 2", MOVES, "code"),
    ("(n: 0..3):|total = 1|require late: n = theirs", MOVES, "code"),
    (":|total = 1|if theirs > 1: require odd: total = 2", MOVES, "code"),
    ("(p: seat):|require has_it: hand[p] has 1S", MOVES, "hand"),
    (":|choose x: pc where deck has x", MOVES, "deck"),
    (":|choose x: 1 cards from hand[next(me)]", MOVES, "hand"),
    (':|require no: total = 0 else "It is {theirs * 2}."', "this refusal", "code"),
    (':|choose n: 0..3 asking "Beat {theirs}."', "this question", "code"),
    ('(n: 0..3):|label "{n} against {theirs}"|total = n', "this label", "code"),
    (':|say "{code[me] + 1}"', "this sentence", "code"),
    (':|say "{theirs}" to me', "this sentence tells a seat", "code"),
    (":|let twice = 2 * code[me]|do tell(twice)", "this sentence", "code"),
    (':|var n = 0|if code[me] > 1: n = 1|say "{n}"', "tells everybody", "code"),
    (':|var n = 0|repeat code[me] times: add 1 to n|say "{n}"', "tells everybody", "code"),
    (':|show hand[me] to next(me)|say "{first(hand[me])}"', "this sentence", "hand"),
    (':|show hand[me]|say "{first(hand[next(me)])}"', "this sentence", "hand"),
    (':|if total = 0: show hand[me]|say "{first(hand[me])}"', "this sentence", "hand"),
    (':|show code[me]|add 1 to code[me]|say "{code[me]}"', "this sentence", "code"),
    ('(x: hand[me]):|move x to hand[next(me)]|say "{x.suit}"', "this sentence", "hand"),
    ('(x: hand[me]):|say "{x}"|choose n: 0..1|move x to table', "this sentence", "hand"),
    (':|for each x in hand[me]: say "{x}"', "this sentence", "hand"),
    (':|choose xs: 2 cards from hand[me]|say "{first(xs)}"', "this sentence", "hand"),
    (':|say "{top of row}"', "this sentence", "row"),
    (':|say "{bottom of waste}"', "this sentence", "waste"),
    (':|choose secretly n: 0..3|say "{n}"', "this sentence", "n"),
    (":|total = count(x in hand[me] where x.suit is S)", "variable `total`", "hand"),
    (":|roll secretly die: 0..3|total = die", "variable `total`", "die"),
    (":|code[me] = theirs", "variable `code` tells a seat", "code"),
    (":|move pawn to track[1 + code[me]]", "what this step names", "code"),
    (":|roll die: 0..code[me]", "what this step names", "code"),
    (':|if theirs = 1: say "One."', TEST, "code"),
    (":|if hand[me] has 1S: choose n: 0..1", TEST, "hand"),
    (":|if hand[me] has 1S: me goes next", TEST, "hand"),
    (":|if theirs = 1: show hand[me] to me", TEST, "code"),
    (":|deal code[me] from deck to hand[me]", TEST, "code"),
    (":|repeat 3 times:|    deal 1 from deck to hand[me] as x|    if x is 1S: stop", TEST, "deck"),
    (":|roll die: 0..3|code[me] = 3 - die", "everybody sees the roll", "die"),
    ("(n: 0..3):|code[me] = n", "everybody sees the choice", "n"),
]


@pytest.mark.parametrize(("action", "words", "secret"), LEAKS)
def test_a_leak_is_named_with_its_secret_and_a_mark_excuses_it(action, words, secret):
    (warning,) = warnings(action)
    assert words in warning.message and f"`{secret}`" in warning.message
    assert f"discloses {secret}" in warning.hint
    assert warnings(action.replace("|", f"|discloses {secret}|", 1)) == []


@pytest.mark.parametrize(
    "action",
    [
        '(x: hand[me]):|require spade: x.suit is S else "Not {x}."|label "Play {x}"|do pay(x)',
        '(x: hand[me]):|say "{me} plays {x}."|if x.suit is S: total = 1|do pay(x)',
        '(x: hand[me]):|let suit_led = x.suit|do pay(x)|say "{suit_led}"',
        ':|say "{count(hand[next(me)])} and {count(deck)}"',
        ':|say "{code[me]}" to me|if code[me] = 1: say "One." to me',
        ":|next(me) chooses x: hand[next(me)]|move x to hand[me]",
        ":|partner[me] chooses x: hand[partner[me]]|move x to table",
        "(p: others(me)):|show hand[p] to me|choose x: hand[p]|move x to hand[me]",
        ':|for each p in seat: show hand[p]|say "{first(hand[next(me)])}"',
        ':|show code[me]|say "{code[me] + 1}"',
        ":|may choose x: hand[me]|if x is not none: move x to hand[next(me)]",
        ":|for each x in hand[me]: move x to deck",
        ":|for each x in hand[me] sorted by x.rank: move x to deck",
        ":|choose xs: 0..2 cards from hand[me]|move xs to table|total = count(2S from xs)",
        ':|deal 1 from deck to hand[me] as x|say "You get {x}." to me',
        ':|deal 1 from deck to table as x|say "{x}"',
        ':|deal 1 from deck to waste|say "{top of waste}"',
        ':|for each spot in track: if lit[spot]: say "{spot}"',
        "(kept: selections(pip)):|roll pip keeping kept",
        "(kept: selections(cup[me])):|roll cup[me]",
        ":|roll secretly die: 0..3|code[me] = die",
        ":|roll die: 0..3|code[me] = (code[me] + die) mod 4",
    ],
)
def test_what_everybody_concerned_may_know_is_no_leak(action):
    assert [str(each) for each in warnings(action)] == []


def test_a_seat_that_is_found_among_other_things_may_see_its_own_hand():
    visit = "(way: 1..5):|let host = first(x in seat + suit where position(x, seat + suit) = way)"
    assert not warnings(visit + "|if host in seat: host chooses gift: hand[host]")
    (leak,) = warnings(visit + "|if host in seat: choose gift: hand[host]")
    assert MOVES in leak.message


def test_a_mark_covers_only_its_secret_its_block_and_its_file():
    other = ':|discloses hand|say "{theirs}"'
    later = ':|if total = 0:|    discloses code|    total = theirs|say "{theirs}"'
    assert [len(warnings(each)) for each in (other, later)] == [1, 1]
    (added,) = warnings(":|discloses code|total = theirs", 'in act: at end: say "{theirs}"')
    assert added.file == "house.rules"


def test_a_warning_gives_the_steps_that_carry_the_secret():
    (warning,) = warnings(":|let one = theirs|let two = one + total|total = two")
    assert [each.line - warning.line for each in warning.related] == [-2, -1]


def test_a_variant_that_hides_what_is_said_is_told_a_mend_that_works():
    action, hides = '(x: hand[me]):|do pay(x)|say "{x}"', "replace zone table: seen by nobody\n"
    (warning,) = warnings(action, hides)
    assert (warning.file, warning.line) == ("house.rules", 2)
    assert 'in act: replace say "..."' in warning.related[0].hint
    for mend in ('replace say "A card."', "remove say", "at start: discloses hand"):
        assert warnings(action, f"{hides}in act: {mend}") == []


def test_rules_that_are_too_large_to_check_say_so(monkeypatch):
    monkeypatch.setattr(leaks, "_MOST_WORK", 5)
    (warning,) = warnings(":|total = 1")
    assert "too large" in warning.message


def test_cards_that_set_each_other_off_in_any_order_are_checked_to_the_end():
    spells = "".join(
        f"when cast_{card}: '{card}' enters table: deal 1 from deck to table\n"
        for card in ("1S", "2S", "3S", "1H", "2H", "3H")
    )
    text = f"""game "G"
seats a, b
kind rank: 1..3
kind suit: S, H
cards pc: 1 of each rank, suit
zone deck: seen by nobody
zone hand per seat: seen by its owner
zone table
action play(card: hand[me]):
    move card to table
    say "{{first(hand[me])}} is left."
{spells}flow:
    for each player in seat: deal 2 from deck to hand[player]
    take one turn each: choose play
"""
    (warning,) = review(assemble(Source("g", text)).ruleset, {}, hoyle.Limits())
    assert (warning.line, "tells everybody" in warning.message) == (11, True)
