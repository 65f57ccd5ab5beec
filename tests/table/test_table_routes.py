import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import hoyle
import hoyle.table

PEEK = """game "Peek"
seats anna, ben
cards side: Left, Right
zone deck: seen by nobody
zone hand per seat: seen by its owner
board:
    places spot: Start, West, East
piece runner at Start
action run:
    move runner to if hand[ben] has Left then West else East
action walk:
    move runner to East
action draw:
    deal 1 from deck to hand[me]
action plan(pace: 1..2):
    if pace = 1: choose walk
    else: choose run
flow:
    deal 1 from deck to hand[ben]
    take one turn each: choose run, walk, draw, plan
"""
TALLY = """game "Tally"
seats anna, ben
var total = 0
action count:
    add 1 to total
    say "{me} counts."
action throw:
    roll die: 1..6
    add die to total
flow:
    take turns: choose count, throw
"""


def test_the_list_has_every_bundled_game_and_variant(server):
    games = server.http.get("api/games").json()["games"]
    listed = {game["name"]: tuple(v["name"] for v in game["variants"]) for game in games}
    assert listed == {name: hoyle.bundled_variants(name) for name in hoyle.bundled()}


def test_neither_the_server_nor_the_page_names_a_game_or_another_site():
    files = [p for p in Path(hoyle.table.__file__).parent.rglob("*.*") if p.suffix != ".pyc"]
    text = "".join(path.read_text("utf-8") for path in files).lower()
    assert "board.js" in {path.name for path in files}
    words = {"hearts", "go", "hex"}  # These are also a suit, a verb and a shape.
    assert [g for g in hoyle.bundled() if g not in words and re.search(rf"\b{g}\b", text)] == []
    assert set(re.findall(r"https?://(\w[\w.]*)", text)) == {"www.w3.org"}
    assert "innerhtml" not in text


def test_a_mistake_in_pasted_rules_comes_with_its_place(server):
    text = 'variant "Ours" of tic_tac_toe\n\nin action plaec:\n    remove free\n'
    reply = server.http.post("api/rules", json={"game": "tic_tac_toe", "text": text})
    (problem,) = reply.json()["problems"]
    assert reply.status_code == 422
    assert (problem["file"], problem["line"], problem["column"]) == ("pasted.rules", 3, 11)
    assert "`place`" in problem["hint"]


def test_a_pasted_house_rule_is_played_by(server):
    text = 'variant "Ours" of tic_tac_toe\nin action place:\n    remove free\n'
    seats = server.open("tic_tac_toe", "x", "o", text=text)
    seats["x"].play("place cell.1.1")
    seats["o"].play("place cell.1.1")
    assert seats[None].state()["view"]["vars"]["mark.cell.1.1"] == "o"


def test_a_path_is_no_name_for_a_game_or_a_variant(server, tmp_path):
    (game := tmp_path / "peek.rules").write_text(PEEK)
    (variant := tmp_path / "ours.rules").write_text('variant "Ours" of pig\nset target = 5\n')
    for order in ({"game": str(game)}, {"game": "pig", "variants": [str(variant)]}):
        reply = server.http.post("api/rules", json=order)
        assert reply.status_code == 400 and "no bundled" in reply.json()["message"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"players": None}, "`players` should be a list"),
        ({"players": ["x", "o"]}, "should be an object"),
        ({"players": [{"seat": "x"}]}, "for 2 players"),
        ({"players": [{"seat": "x"}, {"seat": "x"}]}, "named twice"),
        ({"players": [{"seat": "x"}, {"seat": "o", "bot": "hoyle.bots:make"}]}, "no bot"),
        ({"players": [{"seat": "x"}, {"seat": "o", "bot": "search:999s"}]}, "no bot"),
        ({"players": [{"seat": "x"}, {"seat": "o", "name": "n" * 41}]}, "at most 40"),
        ({"game": 3}, "`game` should be a string"),
        ({"game": None}, "no bundled game"),
        ({"variants": [[]]}, "should be a string"),
        ({"settings": {"size": 3}}, "size"),
        ({"settings": {"size": [3]}}, "whole number"),
    ],
)
def test_a_wrong_order_is_refused_with_its_cause(server, change, named):
    order = {"game": "tic_tac_toe", "players": [{"seat": "x"}, {"seat": "o"}]}
    reply = server.http.post("api/tables", json=order | change)
    assert reply.status_code == 400 and named in reply.json()["message"]


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"\xff", b'{"text": "\\ud800"}', b"[" * 10**5],
    ids=lambda body: str(body[:8]),
)
def test_a_body_that_is_no_json_object_is_refused(server, body):
    headers = {"Content-Type": "application/json"}
    reply = server.http.post("api/rules", content=body, headers=headers)
    assert (reply.status_code, reply.json()["error"]) == (400, "bad_request")


def test_a_move_is_pushed_to_the_other_seat_and_to_spectators(server):
    seats = server.open("tic_tac_toe", "x", "o")
    with seats["o"].updates() as for_o, seats[None].updates() as for_watcher:
        assert next(for_o)["whole"] and next(for_watcher)["version"] == 0
        assert seats["x"].play("place cell.2.2") == {"version": 1}
        told, watched = next(for_o), next(for_watcher)
    assert not told["whole"] and told["events"][0]["args"] == {"spot": "cell.2.2"}
    assert (len(told["moves"]), watched["moves"]) == (8, [])
    assert watched["view"]["vars"]["mark.cell.2.2"] == "x"


def test_the_events_of_each_update_add_up_to_the_history(server):
    seats = server.open("crazy_eights", "north", "south")
    heard = seats["north"].state()["events"]
    for version in range(20):
        mover = seats[seats[None].state()["view"]["to_move"][0]]
        mover.play(mover.state()["moves"][-1]["text"])
        update = seats["north"].state(since=version)
        assert not update["whole"]
        heard += update["events"]
    far_behind = seats["north"].state(since=0)
    assert far_behind["whole"] and far_behind["events"] == heard


def test_a_move_sent_many_times_at_once_is_played_once(server):
    seats = server.open("crazy_eights", "north", "south")
    mover = seats[seats[None].state()["view"]["to_move"][0]]
    # After a draw the same seat may draw again, so only the version can tell a repeat.
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(lambda _: mover.post("moves", version=0, move="draw"), range(6))
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 5
    assert seats[None].state()["view"]["zones"]["deck"]["count"] == 52 - 14 - 1 - 1


def test_seats_that_decide_at_once_do_not_make_each_others_moves_stale(server):
    seats = server.open("goofspiel", "north", "south")
    assert seats["north"].post("moves", version=0, move="bid AS").json() == {"version": 1}
    assert seats["south"].post("moves", version=0, move="bid 2H").json() == {"version": 2}
    assert seats["south"].post("moves", version=1, move="bid 3H").json()["error"] == "stale"


def test_a_refused_move_names_its_rule_and_changes_nothing(server):
    seats = server.open("tic_tac_toe", "x", "o")
    seats["x"].play("place cell.1.1")
    before = seats["o"].state()
    for route in ("moves", "why-not"):
        assert seats["o"].post(route, version=1, move="place cell.1.1").json()["rule"] == "free"
    assert (
        seats["x"].post("moves", version=1, move="place cell.1.2").json()["rule"] == "not_to_move"
    )
    assert seats["o"].post("why-not", move="place cell.1.2").json()["move"]["action"] == "place"
    assert seats["o"].state() == before


def test_a_take_back_gives_a_new_version_and_the_history_afresh(server):
    seats = server.open("tic_tac_toe", "x", "o")
    start = seats["o"].state()
    seats["x"].play("place cell.1.1")
    assert seats["o"].post("take-back", version=1).json()["rule"] == "take_back"
    assert seats["x"].post("take-back", version=1).json() == {"version": 2}
    assert seats["o"].state(since=1) == start | {"version": 2}
    assert seats["x"].post("moves", version=0, move="place cell.1.1").status_code == 409
    seats["x"].play("place cell.3.3")
    assert seats["o"].state(since=1)["whole"]


def test_a_won_game_stays_won(server):
    for free in (False, True):
        seats = server.open("tic_tac_toe", "x", "o", free_take_back=free)
        for seat, cell in zip("xoxox", ("1.1", "2.1", "1.2", "2.2", "1.3"), strict=True):
            seats[seat].play(f"place cell.{cell}")
        assert seats["x"].post("take-back", version=5).json()["rule"] == "take_back"
        state = seats["x"].state()
        assert (state["view"]["winners"], state["can_take_back"]) == (["x"], False)


def test_the_host_can_let_a_roll_and_the_answers_to_it_be_taken_back(server):
    seats = server.open(None, "anna", "ben", text=TALLY, free_take_back=True)
    seats["anna"].play("count")
    seats["ben"].play("count")
    before = seats["anna"].state()
    seats["anna"].play("throw")
    seats["ben"].play("throw")
    version = seats["anna"].post("take-back", version=4).json()["version"]
    assert version > 4 and seats["anna"].state(since=4) == before | {"version": version}
    seats["anna"].play("count")
    assert seats[None].state()["view"]["vars"]["total"] == 3


def test_sentences_have_each_tables_own_names_and_moves_keep_their_seats(server):
    for name in ("Äiti", '"\\ufdd1 <b>'):
        players = {"seat": "anna", "name": name}, {"seat": "ben", "name": "Bo"}
        seats = server.open(None, *players, text=TALLY)
        seats["anna"].play("count")
        state = seats["ben"].state()
        assert [e["text"] for e in state["events"] if e["kind"] == "say"] == [f"{name} counts."]
        assert state["moves"][0]["seat"] == "ben" and state["players"][0]["name"] == name
        assert "Bo" in seats["anna"].post("moves", version=1, move="count").json()["message"]


def test_a_player_resigns_out_of_turn_and_only_once(server):
    seats = server.open("tic_tac_toe", "x", "o")
    assert seats[None].post("resign").status_code == 403
    with seats["x"].updates() as states:
        next(states)
        assert seats["o"].post("resign").json() == {"version": 1}
        view = next(states)["view"]
    assert (view["resigned"], view["winners"]) == (["o"], ["x"])
    assert seats["x"].post("resign").json()["rule"] == "game_over"


def test_an_empty_seat_is_handed_to_a_bot_and_taken_back(server):
    seats = server.open("tic_tac_toe", "x", "o")
    seats["x"].play()
    assert seats["x"].get("summary").json()["away"] == ["o"]
    assert seats["o"].post("seat", bot="my_bots:Own").status_code == 400
    with seats["x"].updates() as states:
        seats["o"].post("seat", bot="greedy")
        assert next(s for s in states if s["version"] == 2)["players"][1]["bot"] == "greedy"
    seats["o"].post("seat", bot=None)
    seats["x"].play()
    assert seats["o"].play() == {"version": 4}


def test_everybody_follows_to_the_same_next_table_in_their_own_seat(server):
    seats = server.open("tic_tac_toe", {"seat": "x", "name": "Anna"}, "o", free_take_back=True)
    assert seats["x"].post("again").json()["error"] == "not_over"
    seats["x"].post("resign")
    assert seats[None].post("again").status_code == 403
    with ThreadPoolExecutor(4) as pool:
        replies = [*pool.map(lambda seat: seats[seat].post("again").json(), "xoxo")]
    assert replies[:2] == replies[2:] and seats[None].state()["again"]
    watch = seats[None].post("again").json()["token"]
    for seat, reply in zip("xo", replies, strict=False):
        new = server.client(reply["token"]).get("summary").json()
        assert (new["seat"], new["watch"], new["to_move"]) == (seat, watch, ["x"])
        assert new["players"][0]["name"] == "Anna" and new["free_take_back"]


def test_the_outline_has_the_partners_and_names_the_house_rules_that_clash(server):
    order = {"game": "keezen", "variants": ["teams"], "count": 2}
    outline = server.http.post("api/rules", json=order).json()
    assert (outline["count"], outline["teams"]) == (4, [["red", "green"], ["blue", "yellow"]])
    # Both set the length of the track.
    order["variants"] = ["six_players", "gentle", "tock"]
    assert server.http.post("api/rules", json=order).json()["clashing"] == ["six_players", "tock"]


def test_a_roll_cannot_be_taken_back(server):
    north = server.open("pig", "north", "south")["north"]
    north.play("roll")
    assert north.post("take-back", version=1).json()["rule"] == "take_back"


def test_no_token_gets_another_seats_cards(server):
    seats = server.open("crazy_eights", "north", "south")
    hand = [card["name"] for card in seats["south"].state()["view"]["zones"]["hand.south"]["cards"]]
    assert len(hand) == 7
    for viewer in ("north", None):
        told = json.dumps(seats[viewer].state(seat="south"))
        assert [card for card in hand if f'"{card}"' in told] == []
        told += seats[viewer].get().text
        assert seats["south"].token not in told and "generator" not in told and "seed" not in told


def test_a_preview_shows_the_landing_unless_a_hidden_card_decides_it(server):
    anna = server.open(None, "anna", "ben", text=PEEK)["anna"]
    found = anna.get("previews").json()
    assert [step["to"] for step in found["previews"]["walk"]] == ["East"]
    assert [event["kind"] for event in found["events"]["run"]] == ["move"]
    assert "run" not in found["previews"]


def test_previews_tell_where_a_draw_comes_from_and_what_is_asked_next(server):
    found = server.open(None, "anna", "ben", text=PEEK)["anna"].get("previews").json()
    assert found["transfers"] == {"draw": {"from": "deck", "to": "hand.anna"}}
    follows = {text: [move["text"] for move in moves] for text, moves in found["follows"].items()}
    assert follows == {"plan 1": ["walk"], "plan 2": ["run"]}


def test_a_fault_in_play_names_its_line_and_no_more(server):
    text = 'variant "Ours" of pig\nin action hold:\n    at start: at_risk = 1 / at_risk\n'
    north = server.open("pig", "north", "south", text=text)["north"]
    refusal = north.post("moves", version=0, move="hold").json()
    assert refusal["message"] == "A rule went wrong at pasted.rules:3. Nothing has changed."
    assert north.play("roll") == {"version": 1}


def test_a_spectator_cannot_act_and_a_wrong_token_opens_nothing(server):
    seats = server.open("tic_tac_toe", "x", "o")
    assert seats[None].post("moves", version=0, move="place cell.1.1").status_code == 403
    assert seats[None].get("hint").status_code == seats[None].get("previews").status_code == 403
    assert server.client(seats["x"].token[:-1]).get().status_code == 404
    assert server.http.get("api/table").status_code == 403
    assert len(seats["x"].token) >= 22  # Letters of six bits each


def test_a_hint_takes_the_win(server):
    seats = server.open("tic_tac_toe", "x", "o")
    for seat, cell in zip("xoxo", ("1.1", "2.1", "1.2", "2.2"), strict=True):
        seats[seat].play(f"place cell.{cell}")
    assert seats["x"].get("hint").json()["move"]["text"] == "place cell.1.3"


def test_bots_play_a_watched_game_to_its_end(server):
    seats = server.open("tic_tac_toe", *({"seat": seat, "bot": "random"} for seat in "xo"))
    assert list(seats) == [None]
    with seats[None].updates() as states:
        assert 5 <= next(state for state in states if state["view"]["over"])["version"] <= 9


def test_the_rule_book_is_of_the_tables_own_rules_and_may_run_no_script(server):
    text = 'variant "Ours" of pig\n    "<b>Mind</b> the goat."\nset target = 37\n'
    seats = server.open("pig", "north", "south", text=text)
    reply = server.http.get(f"rulebook/{seats[None].token}")
    assert "&lt;b&gt;Mind&lt;/b&gt; the goat." in reply.text and "37" in reply.text
    assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'")
