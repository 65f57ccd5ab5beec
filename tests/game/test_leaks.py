"""Two games that differ only in what a seat has not seen must look the same to it, to the byte.

What a seat has not seen is judged here from the referee's history, from who is declared to see each
zone and variable, and from the rules of the games whose audiences change. It is never judged by the
code that is under test.
"""

import json
import random
from functools import cache

import pytest

import hoyle
from hoyle.core.visibility import EVERYBODY, SPECTATOR
from hoyle.game import move_parsing
from hoyle.game.views import ALL_SEEING, Views
from hoyle.syntax import rules as kinds
from hoyle.syntax import steps
from hoyle.syntax.walk import walk
from hoyle.variants import bundled_variants

RULESETS = [
    (game, variant) for game in hoyle.bundled() for variant in (None, *bundled_variants(game))
]
MOVES_COMPARED = 10
PLAYERS = {"Werewolf": 7}
"""Where the fewest players would leave a secret out."""
REVEALED_ONLY_TO = {("Werewolf", "role"): "Wolf", ("Werewolf", "point"): "Seer"}
"""The rules that reveal a variable only to the seats with some role. Others reveal it to all."""


@cache
def done_in_secret(rules):
    """The names of the actions and the rolls that are declared secret."""
    nodes = walk(rules.assembly.ruleset.rules)
    return {n.name.text for n in nodes if isinstance(n, kinds.Action | steps.Roll) and n.secret}


def hidden_variables(game, viewer):
    eyes = 1 << game.seats.index(viewer) if viewer else SPECTATOR
    variables = game.rules.program(game.seats).variables
    return {variable.name for variable in variables if not variable.audience & eyes}


def is_private(event, game, viewer):
    """Whether the viewer must not learn even that this has happened."""
    if event.kind == "reveal" and (role := REVEALED_ONLY_TO.get((game.rules.title, event.rule))):
        return game.view(hoyle.REFEREE)["vars"].get(f"role.{viewer}") != role
    return event.kind == "set" and event.data["var"] in hidden_variables(game, viewer)


def observed(game, viewer, guesses):
    """All that a front end could send to a viewer."""
    seen = [game.view(viewer), game.history(viewer)]
    seen.append([event.to_json() for event in game.last_events(viewer)])
    if viewer is not None:
        seen.append([move.to_json() for move in game.legal_moves(viewer)])
        seen.append([str(game.why_not(guess, viewer)) for guess in guesses])
        seen.append(game.can_take_back(viewer))
    return json.dumps(seen)


def differ_only_in_secret(one, other, viewer, unseen):
    """Whether the latest moves did the same, but for what the viewer never saw."""

    def outline(game):
        for event in game.last_events(hoyle.REFEREE):
            data = event.data
            if is_private(event, game, viewer):
                continue
            if event.kind == "roll" and event.rule in done_in_secret(game.rules):
                data = None  # The viewer's own rolls are kept in variables that it sees.
            elif event.kind in ("card", "cards") and {data["from"], data["to"]} <= unseen:
                data = data["from"], data["to"], data.get("count")
            elif event.kind == "move" and data["seat"] != viewer:
                data = data["seat"]
            yield event.kind, event.rule, data

    same_end = not one.over or one.scores == other.scores
    return list(outline(one)) == list(outline(other)) and one.to_move == other.to_move and same_end


def next_move(game, rng):
    return rng.choice(game.legal_moves(rng.choice(game.to_move)))


def counterpart(move, twin, pair):
    """The same move in the twin, or else the move with the two cards exchanged."""
    exchange = {pair[0]: pair[1], pair[1]: pair[0]}
    exchanged = hoyle.Move(move.seat, move.action, tuple(exchange.get(a, a) for a in move.args))
    return next((m for m in (move, exchanged) if m in twin.legal_moves(move.seat)), None)


def secret_fork(game, move, viewer, unseen, rng):
    """A twin in which chance or another seat took a different card or value, and that one."""
    is_card = [argument.sort for argument in move.arguments] == ["card"]
    is_roll = (move.seat, move.action) == ("chance", "roll")
    is_secret = is_roll or move.action in done_in_secret(game.rules)
    if move.seat == viewer or not (is_card or (is_secret and len(move.args) == 1)):
        return None
    others = [m for m in game.legal_moves(move.seat) if m.action == move.action and m != move]
    if not others:
        return None
    if is_card and move.seat != "chance":
        zones = game.view(hoyle.REFEREE)["zones"]
        held = {card["name"] for zone in unseen for card in zones[zone]["cards"]}
        if not {m.args[0] for m in (move, *others)} <= held:
            return None
    twin = game.copy()
    other = rng.choice(others)
    twin.play(other)
    return twin, other.args[0]


def compare_twins(game, twin, pair, viewer, unseen, rng):
    """Plays both on for as long as they differ only in secret, and counts the comparisons."""
    compared = decisions = 0
    while differ_only_in_secret(game, twin, viewer, unseen):
        waiting = game.to_move == ("chance",)
        if not waiting or not compared:
            actions = list(game.view(viewer)["prompt"]["actions"]) if viewer in game.to_move else []
            guesses = ["nonsense", *actions, *(f"{a} {card}" for a in actions for card in pair)]
            assert observed(game, viewer, guesses) == observed(twin, viewer, guesses)
            compared += 1
            decisions += not waiting
        if game.over or decisions == MOVES_COMPARED:
            return compared
        move = next_move(game, rng)
        if (matching := counterpart(move, twin, pair)) is None:
            return compared
        game.play(move)
        twin.play(matching)
    if compared:
        # The secret has come out. Once the referee takes that back, no trace of it may stay.
        game.undo()
        twin.undo()
        guesses = [*map(str, pair)]
        assert observed(game, viewer, guesses) == observed(twin, viewer, guesses)
    return compared


def sees_what_arrives(zone, viewer, game):
    """A spectator sees a pile's top card where every seat does."""
    on_top = zone.get("top_seen_by", ())
    return zone["public"] or viewer in (*zone["seen_by"], *on_top) or {*on_top} == {*game.seats}


def hunt(rules, seed):
    """Forks a random game at secret deals, rolls and choices. Gives the comparisons made."""
    rng = random.Random(seed)
    game = rules.new_game(PLAYERS.get(rules.title), chance="manual")
    zones = rules.components(game.seats)["zones"]
    compared, forks = 0, {True: 3, False: 3}
    for _ in range(120):
        if game.over or not any(forks.values()):
            break
        move, viewer = next_move(game, rng), rng.choice([*game.seats, *game.seats, None])
        unseen = {zone["name"] for zone in zones if not sees_what_arrives(zone, viewer, game)}
        by_chance = move.seat == "chance"
        fork = forks[by_chance] and secret_fork(game, move, viewer, unseen, rng)
        game.play(move)
        if fork:
            pair = move.args[0], fork[1]
            found = compare_twins(game.copy(), fork[0], pair, viewer, unseen, rng)
            compared += found
            forks[by_chance] -= bool(found)
    return compared


@pytest.mark.parametrize(("name", "variant"), RULESETS)
def test_what_a_seat_has_not_seen_changes_nothing_that_it_is_given(name, variant):
    rules = hoyle.load(name, variants=[variant] if variant else [])
    has_private_cards = any(
        zone["seen_by"] and not zone["public"] for zone in rules.components()["zones"]
    )
    if has_private_cards:
        assert any(hunt(rules, seed) for seed in range(8))
    if any(variable.audience != EVERYBODY for variable in rules.program(None).variables):
        assert sum(hunt(rules, seed) for seed in range(8))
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
