import pickle
from collections import Counter

import pytest

import hoyle
from hoyle import REFEREE, bots
from hoyle.bots.determinize.replay import Replay
from hoyle.game import game_at, setup_of, state_of

RULESETS = [
    *((name,) for name in hoyle.bundled()),
    ("keezen", "exchange"),
    ("keezen", "ten_discards"),
    ("parkkipeli", "trade"),
    ("parkkipeli", "storm"),
]

TABLE = """\
game "Table"
seats ann, bob
cards token: A, B, C, D, E, F, G, H
zone deck: seen by nobody, refilled from discard
zone hand per seat: seen by its owner
zone box: seen by nobody
zone discard
action reveal: show hand[me]
action stow(card: hand[me]): move card to box
action drop(card: hand[me]): move card to discard
action draw: deal 1 from deck to hand[me]
action wait: say "{me} waits."
flow:
    deal 4 from deck to hand[bob]
    take turns from bob: choose reveal, stow, drop, draw, wait
"""
DEALT = ("deal A", "deal B", "deal C", "deal D")

SECRETS = """\
game "Secrets"
seats ann, bob
var code: 0..9, seen by nobody
action wait: say "{me} waits."
flow:
    bob chooses secretly digit: 0..9
    code = digit
    let half = digit / 5
    bob chooses secretly spare: 1..3
    ann chooses wait
    say "It is in half {half}."
    take turns until turn = 80: choose wait
    say "The spare was {spare}, and the code {code}."
"""


def cards(game, zone):
    return [card["name"] for card in game.view(REFEREE)["zones"][zone]["cards"]]


def every_card(game):
    return Counter(name for zone in game.view(REFEREE)["zones"] for name in cards(game, zone))


def worlds(game, seat, count=60):
    dealer, situation = bots.Dealer(seed=1), bots.Situation(game, seat)
    return [dealer.deal(situation) for _ in range(count)]


def hands(scripted, *moves):
    game = scripted(hoyle.loads(TABLE), *DEALT, *moves)
    return {"".join(cards(world, "hand.bob")) for world in worlds(game, "ann", 200)}


@pytest.mark.sampled(3)
@pytest.mark.parametrize("ruleset", RULESETS, ids="-".join)
def test_a_world_looks_the_same_has_every_card_and_can_be_played(bundled, stroll, ruleset):
    rules = bundled(*ruleset)
    game, dealer = rules.new_game(4 if 4 in rules.players else None, seed=3), bots.Dealer(seed=1)
    setup, dealt = setup_of(game), 0
    for seat in stroll(game, 500 if ruleset == ("parkkipeli",) else 150):
        if seat != game.seats[:2][-1] or (game.moves_made > 30 and game.moves_made % 7):
            continue
        world, dealt = dealer.deal(bots.Situation(game, seat)), dealt + 1
        assert world.view(seat) == game.view(seat)
        assert world.legal_moves(seat) == game.legal_moves(seat)
        assert every_card(world) == every_card(game)
        invariants = [rule.test for rule in setup.program.invariants]
        assert all(setup.engines.interpreter.evaluate(state_of(world), invariants))
        assert len(list(stroll(world, 8))) == 8 or world.over
    assert dealt


def test_unseen_cards_are_dealt_with_equal_odds(bundled, scripted):
    game = scripted(bundled("kuhn_poker"), "deal Q", "deal J")
    counts = Counter(cards(world, "hand.south")[0] for world in worlds(game, "north", 400))
    # Four standard deviations are 40.
    assert counts.keys() == {"J", "K"} and abs(counts["J"] - 200) < 40


def test_cards_that_were_shown_and_kept_stay_where_they_were_seen(scripted):
    moves = ("reveal", "wait", "drop B", "wait", "draw", "deal H")
    assert hands(scripted, *moves) == {"ACDE", "ACDF", "ACDG", "ACDH"}


def test_one_card_leaving_unseen_takes_just_one_of_those_shown(scripted):
    moves = ("reveal", "wait", "draw", "deal H", "wait", "stow A")
    kept = {f"{old}{new}" for old in ("ABC", "ABD", "ACD", "BCD") for new in "EFGH"}
    assert hands(scripted, *moves) == kept | {"ABCD"}


def test_a_hand_holds_no_more_reshuffled_cards_than_it_has_drawn_since(scripted):
    emptied = [move for card in "EFGH" for move in ("wait", "draw", f"deal {card}")]
    dropped = ("wait", "drop E", "wait", "drop F", "wait", "drop G")
    found = hands(scripted, *emptied, *dropped, "draw", "deal F")
    assert found == {"ABCDE", "ABCDF", "ABCDG"}


def test_what_the_set_up_does_without_chance_is_no_secret(bundled):
    game = bundled("goofspiel").new_game(seed=1)
    assert all(
        cards(w, "hand.south") == cards(game, "hand.south") for w in worlds(game, "north", 5)
    )


def test_a_choice_made_at_the_same_time_is_guessed(bundled):
    game = bundled("goofspiel").new_game(seed=1)
    game.play("bid KH", "south")
    assert len({cards(world, "offer.south")[0] for world in worlds(game, "north", 150)}) == 13


def test_cards_chosen_but_not_yet_moved_are_guessed_from_the_guessed_hand(bundled, stroll):
    game = next(g for n in range(9) if len((g := bundled("hearts").new_game(seed=n)).to_move) > 1)
    for _ in range(2):
        game.play(game.legal_moves("east")[0])
    passed = set()
    for world in worlds(game, "north", 20):
        hand = cards(world, "hand.east")
        world.play(world.legal_moves("east")[0])
        assert len(cards(world, "passed.east")) == 3 and {*cards(world, "passed.east")} <= {*hand}
        passed |= {*cards(world, "passed.east")}
    assert len(passed) > 13


def test_hidden_variables_and_the_flows_own_secrets_fit_the_clues(scripted, stroll):
    game = scripted(hoyle.loads(SECRETS), "digit 7", "spare 2")
    assert {w.view(REFEREE)["vars"]["code"] for w in worlds(game, "ann", 150)} == {*range(10)}
    game.play("wait")
    endings = set()
    for world in worlds(game, "ann", 150):
        list(stroll(world, 100))
        endings.add(next(e.text for e in world.last_events(None) if "spare" in e.text))
    assert endings == {
        f"The spare was {spare}, and the code {code}."
        for spare in (1, 2, 3)
        for code in range(5, 10)
    }


def test_a_guess_made_long_ago_is_mended_when_a_clue_refutes_it(scripted):
    late = SECRETS.replace("ann chooses wait", "repeat 70 times: ann chooses wait")
    for digit in range(10):
        game = scripted(hoyle.loads(late), f"digit {digit}", "spare 1", *["wait"] * 70)
        assert worlds(game, "ann", 1)[0].view(REFEREE)["vars"]["code"] // 5 == digit // 5


def test_where_no_guess_fits_there_is_no_world_and_bots_still_move(scripted):
    text = SECRETS.replace("half = digit / 5", "half = digit * 1000000 + a * 1000 + b")
    text = text.replace("    code =", "    bob chooses secretly a: 0..999\n    code =")
    text = text.replace("    code =", "    bob chooses secretly b: 0..999\n    code =")
    text = text.replace("take turns until turn = 80: choose wait", "ann chooses side: 1..2")
    game = scripted(hoyle.loads(text), "digit 1", "a 2", "b 3", "spare 1", "wait")
    assert worlds(game, "ann", 1) == [None]
    assert bots.ask(bots.make("search:50"), game) in game.legal_moves()


def test_a_dealer_follows_an_undo_and_another_game(scripted):
    rules, dealer = hoyle.loads(TABLE), bots.Dealer(seed=1)

    def found(game):
        return {"".join(cards(dealer.deal(bots.Situation(game)), "hand.bob")) for _ in range(9)}

    game = scripted(rules, *DEALT, "reveal")
    assert found(game) == {"ABCD"}
    game.undo()
    game.play("wait")
    assert len(found(game)) > 1
    assert found(scripted(rules, "deal E", "deal F", "deal G", "deal H", "reveal")) == {"EFGH"}


def test_a_pickled_dealer_still_knows_the_cards_that_were_shown(scripted):
    game, dealer = scripted(hoyle.loads(TABLE), *DEALT, "reveal"), bots.Dealer(seed=1)
    dealer.deal(bots.Situation(game))
    world = pickle.loads(pickle.dumps(dealer)).deal(bots.Situation(game))
    assert cards(world, "hand.bob") == ["A", "B", "C", "D"]


def test_hidden_cards_of_a_world_are_hidden_from_a_bot_that_is_asked_in_it(scripted):
    world = worlds(scripted(hoyle.loads(TABLE), *DEALT, "wait"), "ann", 1)[0]
    assert len({"".join(cards(inner, "hand.bob")) for inner in worlds(world, "ann", 9)}) > 1


@pytest.mark.parametrize("name", ["keezen", "parkkipeli"])
def test_a_search_does_not_play_a_long_game_again_for_each_world(
    bundled, stroll, monkeypatch, name
):
    steps, play = [], Replay.step
    monkeypatch.setattr(Replay, "step", lambda *a: steps.append(1) or play(*a))
    game, dealer, worlds = bundled(name).new_game(4, seed=1), bots.Dealer(seed=1), 0
    for seat in stroll(game, 300):
        if seat == game.seats[0]:
            worlds += len(dealer.states(bots.Situation(game, seat), 10))
    assert worlds > 400 and 300 < len(steps) < 15 * worlds


@pytest.mark.parametrize("seed", range(3))
def test_no_world_gives_a_seat_a_suit_that_it_failed_to_follow(bundled, stroll, seed):
    game, dealer, checked = bundled("hearts").new_game(seed=seed), bots.Dealer(seed=1), 0
    for seat in stroll(game, 64, seed):
        if seat != "north":
            continue
        plays = [event for event in game.history(seat) if event.get("to", "")[:5] == "trick"]
        suits = [event["card"][-1] for event in plays]
        led = [suits[n - n % 4] for n in range(len(suits))]
        voids = {(e["from"], led[n]) for n, e in enumerate(plays) if suits[n] != led[n]}
        for state in dealer.states(bots.Situation(game, seat), 8):
            world = game_at(setup_of(game), state, 1)
            for hand, suit in voids:
                assert suit not in [card[-1] for card in cards(world, hand)]
                checked += 1
    assert checked > 20


@pytest.mark.parametrize(("name", "seats", "seed"), [("courtiers", 4, 11), ("werewolf", 7, 5)])
def test_a_world_is_found_after_secret_exchanges_and_killings(bundled, stroll, name, seats, seed):
    game, dealer = bundled(name).new_game(seats, seed), bots.Dealer(seed=1)
    for seat in stroll(game, 70, seed):
        if seat in game.seats[:2]:
            assert dealer.deal(bots.Situation(game, seat)).view(seat) == game.view(seat)
