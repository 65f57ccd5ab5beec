import hoyle
from hoyle.analysis.secrecy import Secrecy
from hoyle.core.expressions import Const, Load
from hoyle.core.visibility import SPECTATOR

NORTH, SOUTH = 0b01, 0b10

RULES = """
game "Secrets"
seats north, south
cards playing_card: J, Q, K
zone deck: seen by nobody
zone hand per seat: seen by its owner
var tally: 0..9 = 0

flow:
    deal 2 from deck to hand[north]
    let size = count(hand[north])
    let lowest = first(hand[north])
    let is_jack = lowest is J
    south chooses guess: 1..2
    if is_jack: tally = guess
    south chooses again: 1..2
    tally = size + again
"""


def test_a_hand_is_seen_by_its_owner_and_its_size_by_everybody():
    program = hoyle.loads(RULES).program()
    secrecy = Secrecy(program)
    hand = next(zone.address for zone in program.zones if zone.name == "hand.north")
    assert secrecy.audience(Load(Const(hand + 1))) == NORTH
    assert secrecy.audience(Load(Const(hand))) == NORTH | SOUTH | SPECTATOR


def test_a_value_worked_out_from_a_hand_is_a_secret_from_the_others_until_its_last_use():
    program = hoyle.loads(RULES).program()
    secrecy = Secrecy(program)

    def asked_with_secrets(viewer):
        found = secrecy.decisions_with_secrets(viewer)
        return {program.decisions[n].options[0].action for n in found}

    assert asked_with_secrets(SOUTH) == asked_with_secrets(SPECTATOR) == {"guess"}
    assert asked_with_secrets(NORTH) == set()


def test_moving_pawns_in_keezen_keeps_no_secret():
    assert Secrecy(hoyle.load("keezen").program()).decisions_with_secrets() == frozenset()
