import pytest

import hoyle
from hoyle.authoring import examples_of, never_fired, random_games, run_example, run_examples
from hoyle.source import Source

COUNTING = """game "Counting"
seats anna, ben
setting goal = 30 in 1..99
var total = 0
var idle = 0
action climb(size: 1..3):
    add size to total
action rest:
    add 1 to idle
flow:
    take turns: choose climb, rest
win top: total >= goal
"""


def found(text, settings=None, **options):
    finding = random_games(hoyle.loads(text, settings=settings), 50, **options).finding
    assert finding is not None
    return finding


def pasted(text, finding):
    """What the printed example says when it is run as part of the file."""
    *_, result = run_examples(hoyle.loads(f"{text}\n{finding.example}"))
    assert result.status == "failed", finding.example
    return str(result)


def test_sound_rules_have_no_finding_and_a_seed_repeats_the_run():
    rules = hoyle.loads(COUNTING)
    first, again, other = (random_games(rules, 20, seed=seed) for seed in (1, 1, 2))
    assert (first.games, first.finding) == (20, None)
    assert first.decisions == again.decisions != other.decisions


def test_every_number_of_players_is_tried_unless_one_is_given():
    text = COUNTING.replace("seats anna, ben", "seats anna, ben, cleo\nplayers 1..3")
    text += "always not_two: players is not 2\n"
    assert found(text).seats == ("anna", "ben")
    assert "`not_two` is broken" in pasted(text, found(text))
    assert random_games(hoyle.loads(text), 5, players=3).finding is None


def test_a_broken_invariant_is_shrunk_to_the_fewest_moves():
    text = f"{COUNTING}always not_seven: total is not 7\n"
    finding = found(text)
    assert finding.kind == "invariant"
    assert finding.example.count(" plays ") == 3  # No two climbs make 7.
    assert "`not_seven` is broken" in pasted(text, finding)


def test_a_stuck_seat_is_found():
    guard = "    require going: total is not 4\n    add"
    text = COUNTING.replace("    add", guard)
    finding = found(text)
    assert finding.kind == "stuck"
    assert finding.example.count(" plays ") == 2
    assert "has no legal move" in pasted(text, finding)


@pytest.mark.parametrize("seed", range(6))
def test_a_finding_names_the_seat_that_is_stuck_in_its_example_and_a_mend(seed):
    text = COUNTING.replace("    add", "    require going: total is not 4\n    add")
    finding = found(text, seed=seed)
    # The shortest way to 4 is two climbs, which leaves the first seat to move.
    assert finding.problem.message.startswith("anna must choose")
    assert "`otherwise`" in finding.problem.hint and not finding.problem.related


@pytest.mark.parametrize(
    ("change", "line"),
    [
        ("var spare = 0\nreplace open = total < 4\n", 3),
        ("set goal = 99\nin action climb:\n    at end: add 40 to total\n", 4),
        ("set goal = 99\nin action rest:\n    at end: add 900 to idle\n", 4),
    ],
)
def test_a_failure_in_the_games_file_points_at_the_variants_change(change, line):
    text = COUNTING.replace("    add", "    require going: open\n    add")
    text += "define open = total < 40\nalways awake: idle < 900\n"
    rules = hoyle.loads(text, [Source("ours.rules", f'variant "Ours" of counting\n{change}')])
    (cause,) = random_games(rules, 20).finding.problem.related
    assert (cause.file, cause.line) == ("ours.rules", line)


def test_a_seat_stuck_after_a_variants_question_is_pointed_at_that_question():
    text = COUNTING.replace("add 1 to idle", "step nap: add 1 to idle\n    choose hours: idle..3")
    text = text.replace("var idle = 0", "var idle: 0..9").replace("idle..3", "1..3 where idle < 9")
    text = text.replace("add 1 to idle", "idle = 0")
    variant = 'variant "Ours" of counting\nin action rest:\n    after nap:\n'
    variant += "        next(me) chooses noise: 8..9\n        idle = noise\n"
    finding = random_games(hoyle.loads(text, [Source("ours.rules", variant)]), 20).finding
    (cause,) = finding.problem.related
    assert (finding.kind, cause.file, cause.line) == ("stuck", "ours.rules", 4)
    assert "turn ends" in cause.hint


def test_a_fault_is_found_with_the_chance_and_the_setting_that_lead_to_it():
    text = COUNTING.replace("add 1 to idle", "roll die: 1..6\n    idle = 6 / (goal - total - die)")
    finding = found(text, {"goal": 8})
    assert finding.kind == "fault"
    assert "set goal = 8" in finding.example and "chance gives" in finding.example
    assert finding.problem.message in pasted(text, finding)


def test_an_endless_game_is_cut_at_the_move_after_which_it_cannot_end():
    text = COUNTING.replace("total >= goal", "total = 3")
    finding = found(text, longest=200)
    assert finding.kind == "endless"
    *_, last, claim = finding.example.strip().split("\n")
    climbs = [int(line.split()[-1]) for line in finding.example.split("\n") if "climb" in line]
    assert "climb" in last and sum(climbs[:-1]) < 3 < sum(climbs)
    assert claim.strip().startswith("then over") and "does not hold" in pasted(text, finding)


def test_a_failure_deep_in_a_game_is_written_as_a_position():
    variant = 'variant "Planted" of keezen\nset pawns = 2\n'
    variant += "always one_at_home: count(mover in pawn where mover.at in home) < 2\n"
    finding = found(variant, players=2)
    assert "given" in finding.example and len(finding.example.split("\n")) <= 8
    rules = hoyle.loads(f"{variant}{finding.example}")
    result = run_example(rules, examples_of(rules)[-1])
    assert result.status == "failed" and "`one_at_home` is broken" in str(result)


def test_names_that_need_quotes_or_brackets_are_written_so():
    text = """game "Odd"
seats 'Old Anna', 'move'
cards coin: 'Two pence', Groat
zone bag: seen by nobody
zone purse per seat
board:
    grid cell 2 by 2
    places town: 'St Ives', Ely
    lane 'St Ives' - Ely
action go(spot: cell, way: routes(Ely, town), amount: -2..-1):
    deal 1 from bag to purse[me]
flow:
    take one turn each: choose go
always some_left: bag is not empty
"""
    assert "`some_left` is broken" in pasted(text, found(text))


def test_an_example_gets_a_name_that_is_not_in_use():
    text = f"{COUNTING}always low: total < 2\n"
    text += found(text).example
    assert found(text).example.startswith("example low_holds_2:")


def test_rules_that_never_fire_are_listed():
    text = COUNTING.replace("add 1 to idle", "if total < 0: do sulk\n    add 1 to idle")
    text += "procedure sulk:\n    idle = 0\ndraw bored: idle > 999\n"
    text += "when tick: turn ends:\n    add 0 to idle\n"
    rules = hoyle.loads(text)
    idle = never_fired(rules, random_games(rules, 5).fired)
    assert [(kind, name) for kind, name, _ in idle] == [("procedure", "sulk"), ("ending", "bored")]


@pytest.mark.parametrize(
    "text",
    [
        f"{COUNTING}always not_seven: total is not 7\n",
        COUNTING.replace("    add", "    require going: total is not 4\n    add"),
        COUNTING.replace("add 1 to idle", "roll die: 1..6\n    idle = 6 / (8 - total - die)"),
    ],
    ids=["invariant", "stuck", "fault"],
)
def test_either_engine_finds_the_same_failure(text):
    rules = hoyle.loads(text)
    compiled, interpreted = (random_games(rules, 50, engine=e) for e in ("wasm", "interpreter"))
    assert compiled.finding is not None
    assert compiled == interpreted


def test_chance_that_never_stops_is_a_fault():
    rolls = "repeat until idle = 7:\n        roll die: 1..6\n        idle = die"
    text = COUNTING.replace("add 1 to idle", rolls).replace("choose climb, rest", "choose rest")
    finding = random_games(hoyle.loads(text, limits=hoyle.Limits(work=20_000)), 1).finding
    assert finding.kind == "fault"
    assert finding.example.strip().endswith("anna plays rest")
