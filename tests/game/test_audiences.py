"""Audiences that change in play, dealt teams, and the four ways in which a game can end."""

import random

import pytest

import hoyle

PLOT = """
game "Plot"
seats ann, bo, cy
cards badge: Rebel, Traitor, Loyal, Cloak
zone deck: seen by nobody
zone badges per seat: seen by its team
zone box: seen by (player in seat where box has no Cloak)
var code per seat: 0..9, seen by its team
var note: 0..9, seen by nobody
define team(player) = if badges[player] has Rebel + Traitor then 0 else player.number
action enlist(player: seat): deal 1 from deck to badges[player]
action resign: move badges[me] to box
action stash: deal 1 from deck to box
secret action encode(digit: 1..2): code[me] = digit
secret action write(digit: 1..2): note = digit
action leak(player: seat): show note to player
action publish: show note
flow:
    take turns until turn = 9: choose enlist, resign, stash, encode, write, leak, publish
define score(player) = code[player]
"""


def played(*moves):
    game = hoyle.loads(PLOT).new_game(chance="manual")
    for move in moves:
        game.play(move)
    return game


def cards(game, viewer, zone):
    return sorted(card["name"] for card in game.view(viewer)["zones"][zone]["cards"])


def last(game, viewer):
    return [event.text for event in game.last_events(viewer) if event.kind != "turn"]


def test_seats_that_come_to_be_a_team_are_told_what_they_see_and_nobody_else_is():
    start = ("encode 2", "enlist ann", "deal Rebel", "enlist bo")
    game, twin = (played(*start, f"deal {card}") for card in ("Traitor", "Loyal"))
    assert cards(game, "bo", "badges.ann") == ["Rebel"] and cards(twin, "bo", "badges.ann") == []
    assert game.view("bo")["vars"]["code.ann"] == 2 and "code.ann" not in twin.view("bo")["vars"]
    told = [event.data for event in game.last_events("bo")]
    assert {"zone": "badges.ann", "cards": ["Rebel"]} in told
    assert {"var": "code.ann", "value": 2} in told
    for viewer in ("cy", None):
        assert game.history(viewer) == twin.history(viewer)
        assert game.view(viewer) == twin.view(viewer)


def test_a_card_that_hides_its_zone_is_not_seen_to_arrive():
    assert "Loyal" in str(played("stash", "deal Loyal").history("bo"))
    assert "Cloak" not in str(played("stash", "deal Cloak").history("bo"))
    assert "Cloak" not in str(played("enlist bo", "deal Cloak", "resign").history("ann"))


def test_a_variable_is_shown_until_it_is_next_given_a_value_even_the_same_one():
    game = played("write 2", "leak cy")
    assert [viewer for viewer in (*game.seats, None) if "note" in game.view(viewer)["vars"]] == [
        "cy"
    ]
    assert last(game, "ann") == ["bo: leak cy"]
    game.play("publish")
    assert game.view(None)["vars"]["note"] == 2
    game.play("write 2")
    assert "note" not in game.view("cy")["vars"]
    assert last(game, "cy") == ["ann: write ?", "note is hidden again."]


def from_history(events, start):
    """The variables and the cards that a viewer sees, worked out from its history alone."""
    variables, zones = dict(start["vars"]), dict(start["zones"])
    for event in events:
        match event:
            case {"kind": "set" | "reveal"}:
                variables[event["var"]] = event["value"]
            case {"kind": "out" | "back"}:
                variables[f"playing.{event['seat']}"] = event["kind"] == "back"
            case {"kind": "hide", "var": name}:
                del variables[name]
            case {"kind": "hide", "zone": name}:
                del zones[name]
            case {"kind": "show"}:
                zones[event["zone"]] = event["cards"]
            case {"kind": "card", "from": source, "to": target}:
                if source in zones:
                    zones[source] = [card for card in zones[source] if card != event["card"]]
                if target in zones:
                    zones[target] = [*zones[target], event["card"]]
    return variables, {name: sorted(held) for name, held in zones.items() if held}


@pytest.mark.parametrize(("name", "players"), [("plot", 3), ("werewolf", 7), ("liars_dice", 2)])
def test_a_history_alone_accounts_for_a_view(name, players):
    rules, rng = hoyle.loads(PLOT) if name == "plot" else hoyle.load(name), random.Random(1)
    for _ in range(12 if name == "plot" else 2):
        game = rules.new_game(players, chance="manual")
        viewers = (*game.seats, None)
        starts = {
            viewer: {"vars": game.view(viewer)["vars"], "zones": {f"badges.{viewer}": []}}
            for viewer in viewers
        }
        while not game.over:
            game.play(rng.choice(game.legal_moves(rng.choice(game.to_move))))
            for viewer in viewers:
                view = game.view(viewer)
                variables, zones = from_history(game.history(viewer), starts[viewer])
                assert variables | {"turn": view["vars"]["turn"]} == view["vars"]
                assert zones == {z: held for z in view["zones"] if (held := cards(game, viewer, z))}


def test_a_save_keeps_who_has_been_shown_what():
    game = played("write 2", "leak cy", "enlist ann", "deal Rebel", "enlist bo", "deal Traitor")
    again = hoyle.restore(game.dumps())
    assert again.view("cy")["vars"]["note"] == 2 and "note" not in again.view("bo")["vars"]
    assert cards(again, "bo", "badges.ann") == ["Rebel"] and not cards(again, "cy", "badges.ann")


def test_dealt_teams_are_not_in_the_box_and_win_together():
    assert hoyle.loads(PLOT).components()["teams"] == []
    game = played("encode 2", "enlist ann", "deal Rebel", "enlist cy", "deal Traitor")
    while not game.over:
        game.play("publish")
    assert (game.result, game.winners) == ("won", ("ann", "cy"))


def test_a_fixed_collection_of_viewers_is_in_the_box():
    text = 'game "G"\nseats a, b, c\ncards pack: X\nzone deck: seen by nobody\n'
    text += "zone brow per seat: seen by others\nzone gift per seat: seen by next(owner)\n"
    zones = hoyle.loads(text + 'flow: say "Hello."').components()["zones"]
    seen = {zone["name"]: zone["seen_by"] for zone in zones if not zone["public"]}
    assert (seen["brow.b"], seen["gift.c"]) == (["a", "c"], ["a"])


@pytest.mark.parametrize(
    ("seats", "rest", "result", "text"),
    [
        ("a, b", "win first: done", "won", "The game is won by a."),
        ("a, b", "draw truce: done", "drawn", "The game is drawn."),
        ("a, b", "end level: done", "drawn", "The game is drawn."),
        ("a, b", "lose doom for each player: done", "lost", "The game is lost."),
        ("a, b", "define team(player) = 1\nend time: done", "scored", "The game is over."),
        ("a, b", "define team(player) = 1\nwin saved: done", "won", "The game is won by a and b."),
        ("a", "lose stuck: done", "lost", "The game is lost."),
        ("a", "end time: done", "scored", "The game is over."),
    ],
)
def test_each_way_to_end_has_its_result(seats, rest, result, text):
    source = f'game "G"\nseats {seats}\nvar done = false\naction act: done = true\n'
    game = hoyle.loads(f"{source}flow:\n    take turns: choose act\n{rest}").new_game()
    assert game.result is None
    assert game.play("act")[-1].text == text
    assert game.result == result


def test_an_actions_own_variable_is_in_no_view_and_no_event():
    source = 'game "G"\nseats a\naction act:\n    var total = 1\n    add 2 to total\n'
    game = hoyle.loads(source + '    say "{total}"\nflow:\n    take turns: choose act').new_game()
    assert [event.text for event in game.play("act")][:2] == ["a: act", "3"]
    assert set(game.view(hoyle.REFEREE)["vars"]) == {"turn"}
