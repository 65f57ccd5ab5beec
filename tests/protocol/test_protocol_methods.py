"""The methods give what the library gives, in the shapes that the schema publishes."""

import json
import random
import unicodedata

import pytest
from jsonschema import Draft202012Validator

import hoyle
from hoyle import protocol

FORFEITS = """\
game "Forfeits"
seats åsa, ben
var pot = 6
action share(ways: 0..3):
    require few: ways < 3  else "{ways} is too many."
    pot = pot / ways
action dare:
    roll secretly die: 1..6
    me drops out
flow:
    åsa drops out
    åsa comes back
    take turns: choose share, dare
"""
SECRETS = """\
game "Secrets"
seats åsa, ben
cards pack: Sun, Moon
zone row: ordered
var note = 0, seen by nobody
flow:
    show note
    note = 1
    shuffle row
    turn top of row face down
"""


def test_the_schema_is_sound_and_lists_each_method_with_its_parameters_in_order():
    schema = json.loads(protocol.schema())
    Draft202012Validator.check_schema(schema)
    definitions = schema["$defs"]
    published = {
        method: [(name, name in params["required"]) for name in params["properties"]]
        for method in definitions["request"]["properties"]["method"]["enum"]
        for params in [definitions[f"{method}.params"]]
    }
    assert published == {name: list(takes.items()) for name, takes in protocol.METHODS.items()}


def test_the_schema_refuses_wrong_shapes(validator):
    view = hoyle.load("hearts").new_game().view(None)
    assert validator("view").is_valid(view)
    assert not validator("view").is_valid({**view, "zones": {"deck": {"count": "52"}}})
    assert not validator("view", closed=True).is_valid({**view, "seed": 1})
    assert not validator("event").is_valid({"kind": "piece", "rule": "go", "text": "It goes."})
    assert not validator().is_valid({"jsonrpc": "2.0", "id": 1})


@pytest.mark.sampled(3)
@pytest.mark.parametrize("name", hoyle.bundled())
def test_a_bundled_game_plays_as_in_the_library(name, call):
    rules, rng = hoyle.load(name), random.Random(1)
    twin, game = rules.new_game(seed=3), call.start(name, seed=3)
    assert call("components", rules="rules-1") == rules.components()
    while not twin.over and twin.moves_made < 13:
        seat = rng.choice(twin.to_move)
        moves = twin.legal_moves(seat)
        if twin.moves_made % 12 == 0:
            assert call("legal_moves", game=game, seat=seat) == [move.to_json() for move in moves]
            assert call("view", game=game, seat=seat) == twin.view(seat)
        move = rng.choice(moves)
        played = call("play", game=game, move=str(move), seat=seat)
        assert played["events"] == [event.to_json() for event in twin.play(move)]
        assert played["to_move"] == list(twin.to_move)
    assert call("last_events", game=game) == [e.to_json() for e in twin.last_events(None)]
    assert call("view", game=game, referee=True) == twin.view(hoyle.REFEREE)
    assert call("scores", game=game) == twin.scores
    assert call("dumps", game=game) == twin.dumps()


def test_every_kind_of_event_and_a_finished_view_fit_the_schema(call, validator):
    shapes = {}
    rare = map(hoyle.loads, [FORFEITS.replace("0..3", "1..3"), SECRETS])
    for rules in [*rare, *map(hoyle.load, ["keezen", "parkkipeli", "courtiers"])]:
        game, rng = rules.new_game(seed=2), random.Random(2)
        while not game.over and game.moves_made < 100:
            game.play(rng.choice(game.legal_moves(game.to_move[0])))
        for viewer in (None, hoyle.REFEREE):
            validator("view", closed=True).validate(game.view(viewer))
            for event in game.history(viewer):
                shapes[event["kind"], *event, *map(type, event.values())] = event
    for event in shapes.values():
        validator("event", closed=True).validate(event)
    kinds = json.loads(protocol.schema())["$defs"]["event"]["properties"]["kind"]["enum"]
    assert {kind for kind, *_ in shapes} == set(kinds)


def test_only_the_referee_flag_shows_everything(call):
    game = call.start("hearts")

    def cards_seen(**viewer):
        return sum(len(z["cards"]) for z in call("view", game=game, **viewer)["zones"].values())

    seat = call("status", game=game)["seats"][0]
    assert [cards_seen(), cards_seen(seat=seat), cards_seen(referee=True)] == [0, 13, 52]
    assert not any("card" in event for event in call("history", game=game))
    for viewer in ({"seat": "referee"}, {"referee": "false"}, {"seat": seat, "referee": True}):
        assert call.error("view", game=game, **viewer)["code"] == -32602


def test_many_games_are_open_at_once_up_to_the_limit_and_a_handle_is_never_reused(call):
    rules = call("load", file="tic_tac_toe")["rules"]
    games = [call("new_game", rules=rules)["game"] for _ in range(299)]
    call("play", game=games[5], move="place cell.1.1")
    assert [call("status", game=game)["moves_made"] for game in games[4:7]] == [0, 1, 0]
    assert "`close` some" in call.error("copy", game=games[0])["message"]
    assert call("close", handle=games[5]) is None
    assert call("copy", game=games[0])["game"] not in games
    for wrong in (games[5], rules):
        assert wrong in call.error("status", game=wrong)["message"]
    assert call.error("close", handle=games[5])["code"] == -32602


def test_a_refusal_and_a_fault_each_have_their_code_and_change_nothing(call):
    game = call.start({"name": "forfeits.rules", "text": FORFEITS})
    refusal = {"rule": "few", "message": "3 is too many.", "where": "forfeits.rules:5"}
    refusal |= {"key": "share.few.refusal", "values": {"ways": 3}}
    assert call("why_not", game=game, move="share 3") == refusal
    assert call("why_not", game=game, move="share 2") is None
    refused, fault = (call.error("play", game=game, move=f"share {ways}") for ways in (3, 0))
    assert (refused["code"], refused["data"]) == (1, refusal)
    assert (fault["code"], fault["data"]["problems"][0]["line"]) == (3, 6)
    assert call("status", game=game)["moves_made"] == 0


def test_rules_come_by_name_path_or_text_with_settings(call, tmp_path):
    path = tmp_path / "ours.rules"
    path.write_text('variant "Ours" of keezen\nset fields = 48\n')
    loaded = call("load", file="keezen", variants=[{"path": str(path)}], settings={"pawns": 2.0})
    assert (loaded["variants"], loaded["settings"]) == (["ours"], {"pawns": 2, "fields": 48})
    error = call.error("load", file={"text": FORFEITS.replace("pot / ways", "pott")})
    assert (error["code"], error["data"]["problems"][0]["line"]) == (2, 6)
    assert "bundled" in call.error("load", file=str(path))["message"]


def test_numbers_and_names_may_come_as_other_languages_write_them(call):
    large = 2**63 + 1
    game = call.start("keezen", players=4.0, seed=str(large))
    assert call("dumps", game=game) == hoyle.load("keezen").new_game(4, large).dumps()
    game = call.start({"text": FORFEITS}, players=None)
    assert call("view", game=game, seat=unicodedata.normalize("NFD", "åsa"))["seat"] == "åsa"


def test_the_caller_can_play_chance(call):
    game = call.start({"text": FORFEITS}, chance="manual")
    assert call("play", game=game, move="dare")["to_move"] == ["chance"]
    assert [move["probability"] for move in call("legal_moves", game=game)] == ["1/6"] * 6
    assert call("parse_move", game=game, move="4")["text"] == "roll 4"


def test_a_game_is_undone_copied_at_an_earlier_move_saved_and_restored(call):
    game = call.start("tic_tac_toe")
    for cell in ("1.1", "2.2", "3.3"):
        call("play", game=game, move=f"place cell.{cell}")
    earlier = call("copy", game=game, moves=1)["game"]
    assert list(call("view", game=earlier)["vars"].values()).count(None) == 8
    assert call.error("copy", game=game, moves=4)["code"] == -32602
    save = call("dumps", game=game)

    assert [call("can_take_back", game=game, seat=seat) for seat in "xo"] == [True, False]
    assert call.error("take_back", game=game, seat="o")["data"]["rule"] == "take_back"
    assert call("take_back", game=game, seat="x")["move"]["text"] == "place cell.3.3"
    assert call("undo", game=game)["moves_made"] == 1

    restored = call("restore", save=save)
    assert (restored["moves_made"], restored["to_move"]) == (3, ["o"])
    assert call("rules_of", game=restored["game"])["name"] == "tic_tac_toe"
    assert call.error("restore", save=save[:-9])["code"] == 4


def test_each_bot_suggests_a_legal_move_and_no_other_code_is_imported(call):
    game = call.start("tic_tac_toe")
    for cell in ("1.1", "2.1", "1.2", "2.2"):
        call("play", game=game, move=f"place cell.{cell}")
    legal = call("legal_moves", game=game)
    for bot in call("about")["bots"]:
        assert call("suggest", game=game, bot=bot, seed=1) in legal
    assert call("suggest", game=game, seed=1)["text"] == "place cell.1.3"
    assert "there is no bot" in call.error("suggest", game=game, bot="os:getcwd")["message"]
    totals = call("playouts", game=game, games=20, seed=1, engine="interpreter")
    assert sum(totals["wins"].values()) + totals["draws"] == 20
    assert call("status", game=game)["moves_made"] == 4


def test_one_reply_has_all_that_a_seat_is_shown(call):
    game = call.start("kuhn_poker", seed=1)
    first, second = call("status", game=game)["seats"]
    before = call("state", game=game, seat=first)
    assert before["moves"] == call("legal_moves", game=game)
    move = before["moves"][0]["text"]
    foreseen = call("preview", game=game, move=move)
    events = call("play", game=game, move=move)["events"]
    assert foreseen == events[: len(foreseen)] != []
    after = call("state", game=game, seat=first, since=len(before["events"]))
    assert (after["events"], after["moves"]) == (events, [])
    assert after["view"] == call("view", game=game, seat=first)
    assert after["story"][0]["seat"] == first
    assert call("history", game=game, seat=first, since=len(before["events"])) == events
    assert call("state", game=game, seat=second)["moves"]
    assert call("state", game=game)["view"] == call("view", game=game)


def test_a_snapshot_and_a_save_open_with_rules_that_are_loaded(call):
    rules, other = (call("load", file=name)["rules"] for name in ("tic_tac_toe", "pig"))
    game = call("new_game", rules=rules)["game"]
    for cell in ("cell.1.1", "cell.2.2"):
        call("play", game=game, move=f"place {cell}")
    snapshot, save = call("snapshot", game=game), call("dumps", game=game)
    resumed = call("resume", rules=rules, snapshot=snapshot)["game"]
    for again in (resumed, call("restore", save=save, rules=rules)["game"]):
        assert call("view", game=again) == call("view", game=game)
    assert call.error("resume", rules=other, snapshot=snapshot)["code"] == 4
    assert call.error("restore", rules=other, save=save)["code"] == 4
    assert "from 2 to 2" in call.error("copy", game=resumed, moves=1)["message"]
    assert call("take_back", game=game, seat="x", freely=True)["moves_made"] == 0


def test_the_rule_book_comes_in_either_form_and_any_language(call):
    rules = call("load", file="tic_tac_toe")["rules"]
    assert call("rulebook", rules=rules).startswith("# ")
    assert '<html lang="fi">' in call("rulebook", rules=rules, format="html", language="fi")
    assert call.error("rulebook", rules=rules, format="pdf")["code"] == -32602


def test_a_referee_sets_up_asks_changes_the_rules_and_ends_a_game(call):
    game = call.start("keezen", players=4, given="hand[red] = 4H 5S")
    assert call("evaluate", game=game, expression="hand")["red"] == ["4H", "5S"]
    left = call("resign", game=game, seat="red", language="fi", names={"red": "Anna"})
    assert (left["events"][0]["text"], left["resigned"]) == ("Anna luovuttaa pelin.", ["red"])
    assert call("evaluate", game=game, expression="hand[me]", seat="red") == []
    rules = call("load", file="keezen", settings={"pawns": 3})["rules"]
    assert "pawn.red.4" in call.error("with_rules", game=game, rules=rules)["message"]
    fourth = [f"pawn.{seat}.4" for seat in left["seats"]]
    game = call("with_rules", game=game, rules=rules, dropping=fourth)["game"]
    ended = call("end", game=game, winners=["blue"], reason="Time.")
    assert (ended["winners"], ended["events"][0]["values"]["reason"]) == (["blue"], "Time.")
    assert call("undo", game=game)["over"] is False
    problem = call.error("evaluate", game=game, expression="1 + hnad")["data"]["problems"][0]
    assert (problem["line"], problem["column"]) == (1, 5)
