import pickle
import textwrap
from collections import Counter

import pytest

import hoyle
from hoyle import bots


class Says:
    def __init__(self, answer):
        self.answer = answer

    def choose(self, situation):
        self.situation = situation
        return self.answer


@pytest.fixture
def own_module(tmp_path, monkeypatch):
    name = f"bots_of_{tmp_path.name}"
    source = """
        class Last:
            def choose(self, situation):
                return situation.moves[-1]

        class Seeded(Last):
            def __init__(self, seed):
                self.seed = seed

        def broken():
            return 1 / 0
    """
    (tmp_path / f"{name}.py").write_text(textwrap.dedent(source))
    monkeypatch.syspath_prepend(tmp_path)
    return name


@pytest.mark.parametrize("name", [*bots.NAMES, "search:1", "search:300", "search:0.01s"])
def test_each_name_gives_a_legal_move_and_leaves_the_game_alone(bundled, name):
    game = bundled("tic_tac_toe").new_game()
    before = game.dumps()
    assert bots.ask(bots.make(name, seed=1), game) in game.legal_moves()
    assert game.dumps() == before


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("clever", "choose random, greedy, search"),
        ("", "there is no bot"),
        ("search:", "no level"),
        ("search:0", "no level"),
        ("search:0s", "no level"),
        ("search:-5", "no level"),
        ("search:infs", "no level"),
        ("search:brutal", "easy, medium or hard"),
        ("greedy:hard", "has no levels"),
        ("no_such_module:Bot", "No module named 'no_such_module'"),
        ("fractions:Fraction", "has no `choose`"),
        (7, "not by int"),
    ],
)
def test_a_bad_name_is_explained(name, words):
    with pytest.raises(hoyle.UsageError, match=words):
        bots.make(name)


@pytest.mark.parametrize("name", ["random", "greedy", "search:20"])
def test_a_bot_that_has_played_is_pickled_and_plays_on(bundled, scripted, name):
    game, bot = scripted(bundled("kuhn_poker"), "deal K", "deal Q"), bots.make(name, seed=1)
    bots.ask(bot, game)
    stored = pickle.dumps(bot)
    game.play("check")
    game.play("bet")
    first, second = (bots.ask(pickle.loads(stored), game) for _ in range(2))
    assert first == second and first in game.legal_moves()
    assert name == "random" or str(first) == "call"


def test_a_bot_is_imported_by_its_path(bundled, own_module):
    game = bundled("connect_four").new_game()
    assert str(bots.ask(bots.make(f"{own_module}:Last", seed=5), game)) == "drop 7"
    assert bots.make(f"{own_module}:Seeded", seed=5).seed == 5
    with pytest.raises(hoyle.UsageError, match="ZeroDivisionError"):
        bots.make(f"{own_module}:broken")


def test_a_stranger_can_name_only_the_listed_bots(own_module):
    for name in (f"{own_module}:Last", "search:999999999", "search:3600s"):
        with pytest.raises(hoyle.UsageError, match="there is no bot"):
            bots.make(name, trusted=False)
    assert all(isinstance(bots.make(name, trusted=False), bots.Bot) for name in bots.NAMES)


def test_a_bot_is_told_what_its_seat_has_seen(bundled):
    game, bot = bundled("kuhn_poker").new_game(seed=1), Says("bet")
    move = bots.ask(bot, game)
    told = (game.legal_moves(), game.view("north"), game.history("north"))
    game.play(move)
    situation = bot.situation
    assert (situation.moves, situation.view(), situation.history()) == told
    assert {name for name in dir(situation) if not name.startswith("_")} == {
        *("seat", "seats", "moves", "view", "history")
    }


@pytest.mark.parametrize(("answer", "words"), [("fold", "not legal"), (None, "must give a Move")])
def test_a_bad_answer_is_blamed_on_the_bot(bundled, answer, words):
    with pytest.raises(hoyle.UsageError, match=f"the bot Says.*{words}"):
        bots.ask(Says(answer), bundled("kuhn_poker").new_game(seed=1))


def test_only_a_seat_that_is_to_move_can_be_asked(bundled, scripted):
    rules, bot = bundled("kuhn_poker"), bots.make("random")
    with pytest.raises(hoyle.UsageError, match="chance is to move"):
        bots.ask(bot, scripted(rules))
    with pytest.raises(hoyle.UsageError, match="south is not to move"):
        bots.ask(bot, scripted(rules, "deal J", "deal Q"), "south")
    with pytest.raises(hoyle.UsageError, match="the game is over"):
        bots.ask(bot, scripted(rules, "deal J", "deal Q", "bet", "fold"))


def test_the_random_bot_gives_each_move_equal_odds(bundled):
    game, bot = bundled("connect_four").new_game(), bots.make("random", seed=1)
    counts = Counter(bots.ask(bot, game) for _ in range(2100))
    # Four standard deviations of a count whose mean is 300 are 64.
    assert len(counts) == 7 and all(abs(count - 300) < 64 for count in counts.values())


def test_a_bot_that_fails_or_is_none_is_explained():
    class Broken:
        def choose(self, situation):
            return situation.moves[99]

    game = hoyle.load("pig").new_game()
    with pytest.raises(hoyle.UsageError, match="the bot Broken failed: IndexError"):
        bots.ask(Broken(), game)
    with pytest.raises(hoyle.UsageError, match="a str is no bot"):
        bots.ask("random", game)
