import pytest

import hoyle
from hoyle import lab
from hoyle.lab import Estimate

ONE = {"seed": 1, "workers": 1}

CARDS = """
game "Cards"
seats a, b, c, d
define team(player) = player.number mod 2
cards pack: Gold, Lead
zone hand
zone table
var made = 0
procedure note: add 1 to made
when glitter: Gold enters table: do note
action lay(card: hand):
    move card to table
    do note
flow:
    a chooses lay
    a chooses lay
win laid: made = 3
draw never: made = 99
"""


def values(figures):
    return {name: estimate.value for name, estimate in figures.items()}


@pytest.mark.parametrize("how", [{"engine": "wasm"}, {"engine": "interpreter"}, {"bots": "greedy"}])
def test_every_count_of_a_game_that_always_goes_alike(how):
    result = lab.simulate(hoyle.loads(CARDS), 30, **ONE, **how)
    figures = result.figures
    assert values(figures["wins"]) == {"a": 1, "b": 0, "c": 1, "d": 0}
    assert values(figures["teams"]) == {"a+c": 1, "b+d": 0}
    assert values(figures["actions"]) == {"lay": 2}
    assert values(figures["rules"]) == {"note": 3, "glitter": 1, "laid": 1, "never": 0}
    assert values(figures["cards_chosen"]) == values(figures["cards_moved"])
    assert values(figures["cards_moved"]) == {"Gold": 1, "Lead": 1}
    assert figures["choices"]["per decision"] == Estimate(1.5, 1.5, 1.5)
    assert result.lengths == {2: 30}
    assert result.findings == (
        "Against an even share of 50.0%, a+c (100.0%) wins more, and b+d (0.0%) wins less.",
    )


@pytest.mark.sampled(6)
@pytest.mark.parametrize("game", hoyle.bundled())
def test_either_engine_gives_the_same_result(game):
    rules = hoyle.load(game)
    compiled, interpreted = (
        lab.simulate(rules, 2, **ONE, engine=e) for e in ("wasm", "interpreter")
    )
    assert compiled == interpreted


def test_the_games_are_those_of_playouts(noughts):
    result, playouts = lab.simulate(noughts, 1001, **ONE), noughts.playouts(1001, seed=1)
    assert values(result.figures["wins"]) == {s: n / 1001 for s, n in playouts.wins.items()}
    assert sum(length * games for length, games in result.lengths.items()) == playouts.decisions


def test_the_spread_of_tic_tac_toe(noughts):
    # Games end after 5 to 9 moves with odds of 9.5%, 8.8%, 26.4%, 20% and 35.2%.
    assert [*lab.simulate(noughts, 4000, **ONE).spread.values()] == [5, 5, 7, 8, 9, 9, 9]


def test_the_seed_that_is_reported_gives_the_result_again(noughts):
    result = lab.simulate(noughts, 50, workers=1)
    assert lab.simulate(noughts, 50, workers=1, seed=result.seed) == result
    assert lab.simulate(noughts, 50, workers=1, seed=-1) != result


def test_a_comparison_says_what_changed(coin):
    result = lab.compare(coin(), [coin(odds=8), coin(rounds=3)], 3000, **ONE)
    wins = result.differences["odds=8"]["wins"]["first_seat"]
    assert 0.2 < wins.low < 0.3 < wins.high < 0.4
    assert result.differences["rounds=3"]["actions"]["wait"] == Estimate(2, 2, 2)
    odds, _, rounds, doubt, uses = result.findings
    assert odds.startswith("With odds=8, first_seat wins more (+")
    assert "wins are shared less evenly" in odds
    assert rounds == "With rounds=3, games are longer (+2.0 decisions per game)."
    assert doubt.startswith("This sample cannot tell whether rounds=3 changes who wins")
    assert uses == "With rounds=3, the clearest changes in use per game: wait +2.0."


def test_a_small_sample_admits_that_it_cannot_tell(coin):
    (finding,) = lab.compare(coin(), {"a nudge": coin(odds=6)}, 10, **ONE).findings
    assert finding.startswith("This sample cannot tell whether a nudge changes who wins")


def test_a_rule_that_one_game_lacks_is_used_0_times_there():
    shorter = hoyle.loads(CARDS.replace("when glitter", "when shine"))
    result = lab.compare(hoyle.loads(CARDS), {"renamed": shorter}, 30, **ONE)
    changes = values(result.differences["renamed"]["rules"])
    assert (changes["glitter"], changes["shine"]) == (-1, 1)


def test_a_comparison_seats_as_many_as_every_ruleset_allows():
    result = lab.compare(hoyle.load("keezen"), hoyle.load("keezen", ["teams"]), 2, **ONE)
    assert len(result.base.bots) == 4
    assert "wins" not in result.differences["teams"]
    assert result.findings[-1] == "With teams the seats or teams differ, so wins are not compared."


def test_a_stronger_bot_tells_a_game_of_skill_from_one_of_luck(noughts, coin):
    options = {**ONE, "skill": "search:40", "skill_games": 59}
    skilled, lucky = (lab.simulate(rules, 500, **options) for rules in (noughts, coin()))
    assert skilled.skill_games == 60, "each seat is taken equally often"
    assert skilled.findings[-1].startswith("Skill counts")
    assert lucky.findings[-1].startswith("This sample cannot tell skill from luck")
    assert lucky.figures["skill"]["par"].value == 0.5


def test_the_stronger_bot_gains_nothing_from_a_better_seat(coin):
    result = lab.simulate(coin(odds=10), 40, **ONE, skill="random", skill_games=40)
    assert result.figures["skill"]["lead"].value == 0


def test_a_bot_plays_the_seat_that_it_is_given(noughts):
    result = lab.simulate(noughts, 40, **ONE, bots={"o": "search:100"})
    assert result.bots == {"x": "random", "o": "search:100"}
    assert result.figures["wins"]["o"].low > 121 / 420


def test_the_game_that_is_counted_is_the_one_that_the_bot_saw():
    rules = hoyle.loads("""
game "Echo"
seats caller, banker
var shown = 0
var heard = 0
action echo(number: 1..20): heard = number
flow:
    roll face: 1..20
    shown = face
    caller chooses echo
define score(player) = if player is caller and heard = shown then 1 else 0
""")
    assert lab.simulate(rules, 20, **ONE, bots="greedy").figures["wins"]["caller"].value == 1


def test_a_bot_that_breaks_is_named(noughts, tmp_path, monkeypatch):
    (tmp_path / "lab_broken.py").write_text("class Bot:\n    def choose(self, s): return 1 / 0\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(hoyle.UsageError, match="the bot Bot failed: ZeroDivisionError"):
        lab.simulate(noughts, 1, workers=1, bots="lab_broken:Bot")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"games": 0}, "number of games is from 1"),
        ({"games": 2.5}, "number of games is from 1"),
        ({"workers": 0}, "number of workers is from 1"),
        ({"bots": "nobody"}, "no bot 'nobody'"),
        ({"bots": {"z": "random"}}, "z"),
        ({"skill": "nobody"}, "no bot 'nobody'"),
        ({"skill_games": 5}, "needs a bot"),
        ({"engine": "steam"}, "no engine 'steam'"),
        ({"players": 3}, "2"),
        ({"cluster": ""}, "scheduler's address"),
        ({"sed": 1}, "no option `sed`"),
    ],
)
def test_a_wrong_call_is_explained(noughts, options, words):
    with pytest.raises(hoyle.UsageError, match=words):
        lab.simulate(noughts, **options)


@pytest.mark.parametrize("others", [[], "gentle", [None]])
def test_a_comparison_needs_rules_to_compare(noughts, others):
    with pytest.raises(hoyle.UsageError):
        lab.compare(noughts, others)
