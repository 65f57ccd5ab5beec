"""Cards' texts and effects, as a program meets them."""

import random
from pathlib import Path

import pytest

import hoyle
from hoyle.authoring import proofread, run_examples
from hoyle.source import Source

TESTS = Path(__file__).parents[1]
SPELLS, CANTRIPS = (TESTS / "samples" / f"{name}-1.rules" for name in ("spells", "cantrips"))
BLOCKS = Path(__file__).parent / "constructs" / "card_blocks.rules"
ENGINES = ("interpreter", "wasm")


def texts_of(rules):
    tables = rules.components()["cards"].values()
    return {card["name"]: card.get("text") for table in tables for card in table}


@pytest.mark.parametrize(("files", "count"), [([SPELLS], 11), ([SPELLS, CANTRIPS], 1)])
def test_the_examples_of_the_frozen_samples_hold(files, count):
    every = run_examples(hoyle.load(files[0], files[1:]))
    results = [result for result in every if result.span.source.name == str(files[-1])]
    assert [result.status for result in results] == ["passed"] * count, "".join(map(str, results))


def test_a_card_has_the_text_of_its_most_specific_block_with_the_values_filled_in():
    texts = texts_of(hoyle.load(SPELLS, settings={"spark_mana": 5}))
    assert [texts[name] for name in ("7S", "KS", "KH", "Spark", "Wall")] == [
        "A plain 7.",
        "A court card.",
        "The king of hearts.",
        "Gain 5 mana. It costs 1.",
        None,
    ]


@pytest.mark.parametrize("files", [["keezen"], ["keezen", "jokers"], ["parkkipeli", "storm"]])
def test_every_card_of_the_founding_games_says_what_it_does(files):
    assert all(texts_of(hoyle.load(files[0], files[1:])).values())


def test_a_view_has_the_text_of_each_card_that_it_shows():
    game = hoyle.load("keezen").new_game(players=2, chance="manual")
    while game.to_move != ("red",):
        game.play(game.legal_moves()[0])
    hidden, shown = (game.view(seat)["zones"]["hand.red"] for seat in ("blue", "red"))
    assert "pawn" not in str(hidden) and all("pawn" in card["text"] for card in shown["cards"])


@pytest.mark.parametrize("path", [SPELLS, BLOCKS], ids=lambda path: path.stem)
def test_a_reaction_draws_no_warning(path):
    assert proofread(path).warnings == ()


@pytest.mark.parametrize("path", [SPELLS, BLOCKS], ids=lambda path: path.stem)
def test_both_engines_save_restore_and_undo_in_the_middle_of_an_effect(path):
    rules, met = hoyle.load(path), set()
    for seed in range(4):
        games = [rules.new_game(seed=seed, engine=engine) for engine in ENGINES]
        choices, keys = random.Random(seed), []
        while not games[0].over:
            move = choices.choice(games[0].legal_moves())
            met.add(str(move).split()[0])
            keys.append(games[0].key())
            restored = hoyle.restore(games[1].dumps())
            events = [game.play(str(move)) for game in (*games, restored)]
            assert events[0] == events[1] == events[2]
            assert games[0].key() == games[1].key() == restored.key()
        for key in reversed(keys):
            for game in games:
                game.undo()
                assert game.key() == key
    assert {"twice", "pass"} <= met


def test_effects_that_nest_too_deep_are_a_fault():
    text = BLOCKS.read_text("utf-8").replace("nest 3 deep", "nest 1 deep")
    for engine in ENGINES:
        rules = hoyle.load(Source("blocks.rules", text))
        game = rules.new_game(chance="manual", engine=engine)
        for move in ("deal Echo", "deal Jab"):
            game.play(move)
        while game.to_move != ("ann",):
            game.play(game.legal_moves()[0])
        game.play("play Echo")
        with pytest.raises(hoyle.HoyleError, match="effects nest more than 1 deep"):
            game.play("twice Jab")
