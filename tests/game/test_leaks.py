"""Two games that differ only in what a seat has not seen must look the same to it, to the byte.

What a seat has not seen is judged here from the referee's history, from who is declared to see each
zone and variable, and from the rules of the games whose audiences change. It is never judged by the
code that is under test.
"""

import json
from functools import cache

import pytest

import hoyle
from hoyle import testing
from hoyle.authoring import twin_games
from hoyle.authoring.twins import Twins
from hoyle.core.visibility import EVERYBODY, SPECTATOR
from hoyle.game import move_parsing, setup_of, state_of
from hoyle.game.views import ALL_SEEING, Views
from hoyle.syntax import rules as kinds
from hoyle.syntax import steps
from hoyle.syntax.walk import walk
from hoyle.variants import bundled_variants

RULESETS = [
    (game, variant) for game in hoyle.bundled() for variant in (None, *bundled_variants(game))
]
PLAYERS = {"Werewolf": 7}
"""Where the fewest players would leave a secret out."""
REVEALED_ONLY_TO = {("Werewolf", "role"): "Wolf", ("Werewolf", "point"): "Seer"}
"""The rules that reveal a variable only to the seats with some role. Others reveal it to all."""


@cache
def done_in_secret(rules):
    """The names of the actions and the rolls that are declared secret."""
    nodes = walk(rules.assembly.ruleset.rules)
    return {n.name.text for n in nodes if isinstance(n, kinds.Action | steps.Roll) and n.secret}


def observed(game, viewer, guesses):
    """All that a front end could send to a viewer."""
    seen = [game.view(viewer), game.history(viewer)]
    seen.append([event.to_json() for event in game.last_events(viewer)])
    if viewer is not None:
        seen.append([move.to_json() for move in game.legal_moves(viewer)])
        seen.append([str(game.why_not(guess, viewer)) for guess in guesses])
        seen.append(game.can_take_back(viewer))
    return json.dumps(seen)


def sees_what_arrives(zone, viewer, game):
    """A spectator sees a pile's top card where every seat does."""
    on_top = zone.get("top_seen_by", ())
    return zone["public"] or viewer in (*zone["seen_by"], *on_top) or {*on_top} == {*game.seats}


def judge(rules, start):
    """A test of whether two games' latest moves did the same, but for what a viewer never saw."""
    zones, variables = rules.components(start.seats)["zones"], setup_of(start).program.variables

    def outline(game, viewer):
        eyes = 1 << game.seats.index(viewer) if viewer else SPECTATOR
        hidden = {variable.name for variable in variables if not variable.audience & eyes}
        unseen = {zone["name"] for zone in zones if not sees_what_arrives(zone, viewer, game)}
        for event in game.last_events(hoyle.REFEREE):
            data = event.data
            if event.kind == "reveal" and (role := REVEALED_ONLY_TO.get((rules.title, event.rule))):
                if game.view(hoyle.REFEREE)["vars"].get(f"role.{viewer}") != role:
                    continue
            elif event.kind == "set" and data["var"] in hidden:
                continue
            elif event.kind == "roll" and event.rule in done_in_secret(rules):
                data = None  # The viewer's own rolls are kept in variables that it sees.
            elif event.kind in ("card", "cards") and {data["from"], data["to"]} <= unseen:
                data = data["from"], data["to"], data.get("count")
            elif event.kind == "move":
                args, now = [*data["args"].values()], game.view(hoyle.REFEREE)["zones"]
                held = [[card["name"]] for zone in unseen for card in now[zone]["cards"]]
                is_secret = event.rule in done_in_secret(rules) or args in held
                data = data["seat"], None if is_secret and data["seat"] != viewer else args
            yield event.kind, event.rule, data

    return lambda one, other, viewer: [*outline(one, viewer)] == [*outline(other, viewer)]


def hunt(rules, seed=0):
    """Runs the twin-game test with this file's own judge. Gives the comparisons made."""
    start = rules.new_game(PLAYERS.get(rules.title), chance="manual")
    twins = Twins(rules, seed, judge(rules, start), moves=120)
    difference = twins.search(setup_of(start), state_of(start))
    assert difference is None, str(difference)
    return twins.compared


@pytest.mark.sampled(5)
@pytest.mark.parametrize(("name", "variant"), RULESETS)
def test_what_a_seat_has_not_seen_changes_nothing_that_it_is_given(name, variant):
    rules = hoyle.load(name, variants=[variant] if variant else [])
    has_private_cards = any(
        zone["seen_by"] and not zone["public"] for zone in rules.components()["zones"]
    )
    if has_private_cards:
        assert any(hunt(rules, seed) for seed in range(8))
    if any(variable.audience != EVERYBODY for variable in rules.program(None).variables):
        assert sum(hunt(rules, seed) for seed in range(2))
    game = rules.new_game(seed=1)
    for viewer in (*game.seats, None):
        assert observed(game, viewer, ["x"]) == observed(game.copy(seed=2), viewer, ["x"])


def leak_in_views(patch):
    view = Views.view
    patch.setattr(Views, "view", lambda self, m, *rest: view(self, m, *rest) | {"id": hash((*m,))})


def leak_in_events(patch):
    events = Views.events
    patch.setattr(Views, "events", lambda self, log, eyes: events(self, log, ALL_SEEING))


def leak_in_refusals(patch):
    worded = move_parsing.find_move

    def find_move(notation, engine, m, seat, legal, text):
        card = notation.read(tuple(text.split()[1:2]), [(move_parsing.Sort.THING, range(53))])
        if card and card[0] and m[notation.program.zones[0].address + card[0]]:
            raise hoyle.IllegalMove("card", "That card is still in the deck.")
        return worded(notation, engine, m, seat, legal, text)

    patch.setattr(move_parsing, "find_move", find_move)


def leak_in_the_number_of_events(patch):
    """Each viewer gets an event, which says nothing, for every one that it should not get."""
    events, blank = Views.events, hoyle.Event("say", "", "")

    def padded(self, log, eyes):
        return tuple(event for each in log for event in events(self, [each], eyes) or [blank])

    patch.setattr(Views, "events", padded)


@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    ("name", "plant"),
    [
        ("keezen", leak_in_views),
        ("keezen", leak_in_events),
        ("keezen", leak_in_refusals),
        ("liars_dice", leak_in_views),
        ("liars_dice", leak_in_events),
        ("werewolf", leak_in_views),
        ("werewolf", leak_in_events),
        ("werewolf", leak_in_the_number_of_events),
    ],
)
def test_a_planted_leak_is_caught(name, plant, monkeypatch):
    rules = hoyle.load(name)
    plant(monkeypatch)
    with pytest.raises(AssertionError):
        for seed in range(8):
            hunt(rules, seed)
    assert twin_games(rules)


@pytest.mark.parametrize("name", ["keezen", "courtiers", "fireworks", "werewolf"])
def test_the_products_own_judge_finds_no_leak_in_a_bundled_game(name, bundled):
    testing.secrets_are_kept(bundled(name).new_game(seed=1))


@pytest.mark.parametrize(
    ("edit", "where"),
    [
        ('at end: say "{first(hand[me])}"', "a sentence"),
        ("require strong: hand[opponent(me)] has J", "its legal moves"),
        ('require never: false else "{first(hand[opponent(me)])}"', "a refusal"),
        ('label "Bet against {first(hand[opponent(me)])}"', "the label of a move"),
    ],
)
def test_a_leak_in_a_rule_is_caught_unless_it_is_marked(edit, where):
    def kuhn(mark):
        text = f'variant "V" of kuhn_poker\nin bet:\n    {mark}{edit}\n'
        return hoyle.load("kuhn_poker", [hoyle.Source("v", text)])

    with pytest.raises(testing.BrokenProperty, match=f"by {where}"):
        testing.secrets_are_kept(kuhn("").new_game(chance="manual"))
    assert twin_games(kuhn("discloses hand\n    ")) is None


SECRET_BIDS = """
game "Bids"
seats a, b
var bid per seat: 0..3, seen by its owner
flow:
    everyone at once:
        choose secretly amount: 1..3
        bid[me] = amount
define score(player) = bid[player]
"""


def test_a_pending_secret_choice_shows_only_to_its_maker():
    rules = hoyle.loads(SECRET_BIDS)
    low, high = rules.new_game(), rules.new_game()
    low.play("amount 1", "a")
    high.play("amount 3", "a")
    for viewer in ("b", None):
        assert observed(low, viewer, ["amount 9"]) == observed(high, viewer, ["amount 9"])
    assert [game.view("a")["vars"]["bid.a"] for game in (low, high)] == [1, 3]
    assert "bid.a" not in low.view("b")["vars"]


def test_no_string_gives_the_referees_sight():
    game = hoyle.load("keezen").new_game(seed=1)
    for name in ("referee", "REFEREE", "chance", ""):
        with pytest.raises(hoyle.UsageError, match="the seats are red and blue"):
            game.view(name)
