import builtins
import json
import os
import pickle
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hoyle

SAMPLE = Path(__file__).with_name("save-1.json")


@pytest.fixture
def saved(market, wander):
    game = market.new_game(seed=4)
    wander(game, 5)
    return game.dumps()


def altered(text, change, mend_checksums=False):
    save = json.loads(text)
    change(save)
    if mend_checksums:
        for part in save["checksums"]:
            plain = json.dumps(save[part], ensure_ascii=False, sort_keys=True, separators=",:")
            save["checksums"][part] = f"{zlib.crc32(plain.encode()):08x}"
    return json.dumps(save)


@pytest.mark.parametrize("chance", ["auto", "manual"])
def test_a_restored_game_has_the_same_past_and_the_same_future(wander, chance):
    rules = hoyle.load("keezen", variants=["exchange"], settings={"pawns": 3})
    game = rules.new_game(players=4, seed=9, chance=chance)
    wander(game, 60)
    for twin in (hoyle.restore(game.dumps()), pickle.loads(pickle.dumps(game))):
        original = game.copy()
        for each in (original, twin):
            for _ in range(30):
                each.undo()
            wander(each, 60, seed=1)
        assert twin.history(hoyle.REFEREE) == original.history(hoyle.REFEREE)
        assert twin.dumps() == original.dumps()


def test_a_save_opens_after_its_rule_file_is_gone_and_reads_no_file(tmp_path, monkeypatch):
    path = tmp_path / "small.rules"
    path.write_text('variant "Small" of keezen\nset pawns = 1\n')
    text = hoyle.load(path).new_game(seed=1).dumps()
    path.unlink()
    for owner in (builtins, Path):
        monkeypatch.setattr(owner, "open", lambda *a, **k: pytest.fail("a file was opened"))
    assert list(hoyle.restore(text).view(None)["pieces"]) == ["pawn.red.1", "pawn.blue.1"]


def test_a_save_that_lacks_a_text_does_not_fetch_it():
    text = hoyle.load("keezen", variants=["exchange"]).new_game(players=4, seed=1).dumps()
    with pytest.raises(hoyle.SaveError, match="`rules`"):
        hoyle.restore(altered(text, lambda save: save["rules"].pop(1), mend_checksums=True))


def test_the_frozen_sample_still_opens():
    game = hoyle.restore(SAMPLE.read_bytes())
    # Anna sold a ware worth 2, and gambled that for a 5. Ben pushed a cart, and is picking cards.
    assert (game.to_move, game.scores) == (("ben",), {"anna": 5, "ben": 0})
    assert game.view(None)["pieces"]["cart.ben.2"] == {"at": "street.4"}
    assert [str(move) for move in game.legal_moves()] == ["pack Päärynä"]
    assert (game.rules.variants, game.rules.settings["turns"]) == (("dear",), 6)


@pytest.mark.parametrize(
    "recode",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps(json.loads(text), indent=4, sort_keys=True, ensure_ascii=False),
    ],
)
def test_a_save_survives_an_editor(saved, recode):
    assert hoyle.restore(recode(saved)).dumps() == saved


def test_a_cut_save_names_the_line_and_the_part(saved):
    cut = saved[: saved.index('"move"')]
    line = cut.count("\n") + 1
    with pytest.raises(hoyle.SaveError, match=f"cut short.*line {line}.*`steps`"):
        hoyle.restore(cut)


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (lambda save: save.update(version=2), "`version` is 2"),
        (lambda save: save.update(format="other"), "no saved game"),
        (lambda save: save.pop("seats"), "`seats`"),
        (lambda save: save["seats"].reverse(), "`seats`"),
        (lambda save: save["generator"].update(now="0"), "`generator`"),
        (lambda save: save["steps"].pop(), "`steps`.*altered"),
        (lambda save: save["steps"][3].update(move="rest"), r"`steps\[3\]`.*no other move"),
        (lambda save: save["steps"][0]["chance"].pop(), r"`steps\[0\].chance`"),
        (lambda save: save["steps"][0]["chance"].append("Blue"), r"`steps\[0\].chance`"),
        (lambda save: save["steps"][0].update(chance=["Blue"] * 4), r"`steps\[0\].chance`.*Blue"),
    ],
)
def test_an_altered_save_names_the_place(saved, change, place):
    with pytest.raises(hoyle.SaveError, match=place):
        hoyle.restore(altered(saved, change))


def test_an_altered_rule_is_noticed(saved):
    with pytest.raises(hoyle.SaveError, match=r"`rules`.*altered"):
        hoyle.restore(saved.replace("turn = 8", "turn = 9"))


@pytest.mark.parametrize("text", ["", "[]", "null", "[" * 100_000, "9" * 9000, b"\xff\x00\xfe", 7])
def test_what_is_no_save_is_refused(text):
    with pytest.raises(hoyle.SaveError):
        hoyle.restore(text)


def test_any_value_anywhere_gives_a_game_or_a_save_error(saved):
    def paths(value, path=()):
        if isinstance(value, dict | list):
            for key in value if isinstance(value, dict) else range(len(value)):
                yield (*path, key)
                yield from paths(value[key], (*path, key))

    odd = st.sampled_from([None, True, -1, 2**70, 0.5, "", "chance", [], [[]], {}, {"a": {}}])
    places = [path for path in paths(json.loads(saved)) if path[0] != "checksums"]

    @settings(max_examples=250 * settings().max_examples)
    @given(st.sampled_from(places), odd)
    def check(path, value):
        def change(save):
            for key in path[:-1]:
                save = save[key]
            save[path[-1]] = value

        try:
            game = hoyle.restore(altered(saved, change, mend_checksums=True))
        except hoyle.SaveError as error:
            assert "`" in str(error)
        else:
            assert game.seats == ("anna", "ben")

    check()


def test_a_failed_write_leaves_the_earlier_save(market, tmp_path, monkeypatch):
    path, game = tmp_path / "game.json", market.new_game(seed=1)
    game.save(path)
    earlier = game.dumps()
    game.play("push cart.anna.1 1")

    def full(handle):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(hoyle.SaveError, match=r"game\.json: No space left"):
        game.save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == [earlier]


@pytest.mark.parametrize("name", [".", "missing/game.json", "a\0b"])
def test_a_place_that_cannot_hold_a_save_is_refused(market, tmp_path, name):
    with pytest.raises(hoyle.SaveError, match="cannot write"):
        market.new_game().save(tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("seed", range(8))
def test_undo_meets_the_same_luck_in_a_restored_copy_with_a_new_seed(seed):
    game = hoyle.load("pig").new_game(seed=1).copy(seed=seed)
    rolled = game.play("roll")
    restored = hoyle.restore(game.dumps())
    assert restored.dumps() == game.dumps()
    restored.undo()
    assert restored.play("roll") == rolled
