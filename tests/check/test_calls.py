"""Procedures and triggers are compiled once and called, in both engines."""

import pytest

import hoyle

engines = pytest.mark.parametrize("engine", ["interpreter", "wasm"])


def cascade(cards, effect="deal 1 from deck to table", more=""):
    """Each card that reaches the table scores a point, and then has the effect."""
    names = [f"c{n}" for n in range(1, cards + 1)]
    triggers = "".join(
        f"when cast_{name}: {name} enters table:\n    add 1 to points[me]\n    {effect}\n"
        for name in names
    )
    return f"""\
game "Cascade"
seats a, b
cards spell: {", ".join(names)}
zone deck: seen by nobody
zone hand per seat: seen by its owner
zone table
var points per seat = 0
action play(card: hand[me]): move card to table
{triggers}{more}
flow:
    for each player in seat: deal 1 from deck to hand[player]
    take one turn each: choose play
"""


def moves(game, seat=None):
    return [str(move) for move in game.legal_moves(seat)]


def variables(game):
    return {name: value for name, value in game.view(None)["vars"].items() if name != "turn"}


def started(text, engine, *played):
    game = hoyle.loads(text).new_game(seed=1, engine=engine)
    for move in played:
        game.play(move)
    return game


@engines
@pytest.mark.parametrize("cards", [7, 40])
def test_triggers_that_set_each_other_off_run_through_the_deck(cards, engine):
    game = started(cascade(cards), engine)
    for _ in range(2):
        game.play(game.legal_moves()[0])
    # The first card brings out every other but the second seat's.
    assert variables(game) == {"points.a": cards - 1, "points.b": 1}


@pytest.mark.parametrize(
    "parts",
    [(), ("do cast", "procedure cast:\n" + "    deal 1 from deck to table\n" * 10)],
    ids=["own steps", "one procedure"],
)
def test_code_and_state_grow_in_step_with_the_triggers(parts):
    small, large = (hoyle.loads(cascade(cards, *parts)).program() for cards in (20, 40))
    assert len(large.blocks) <= 2 * len(small.blocks)
    assert len(large.initial) <= 2 * len(small.initial)


HEIR = """\
game "Heir"
seats a, b
cards character: Heir, Sentry, Page
zone hand
zone discard
var trace = 0
procedure knock_out(mark):
    let before = trace
    move hand to discard
    trace = trace * 10 + mark + before
when heir: Heir enters discard:
    trace = 1
    do knock_out(turn + 2)
action play(card: hand):
    move card to discard
    if card is Sentry: do knock_out(turn + 2)
flow:
    take turns until turn = 1: choose play
"""


@engines
def test_a_procedure_that_a_trigger_does_again_keeps_its_own_names(engine):
    game = started(HEIR, engine, "play Sentry")
    # The inner run makes 1 * 10 + 2 + 1, and the outer, which began at 0, makes 13 * 10 + 2 + 0.
    assert variables(game) == {"trace": 132}
    assert game.view(None)["zones"]["discard"]["count"] == 3


@engines
def test_a_zone_moves_at_once_where_its_only_trigger_is_running(engine):
    events = started(HEIR, engine).play("play Sentry")
    kinds = [event.kind for event in events if event.kind.startswith("card")]
    assert kinds == ["card", "card", "cards"]


def test_a_circle_of_procedures_is_refused_though_a_trigger_meets_it_first():
    more = "procedure first:\n    move hand to discard\n    do second\nprocedure second: do first\n"
    text = HEIR.replace("do knock_out(turn + 2)", "do second", 1) + more
    with pytest.raises(hoyle.RulesError, match="goes round in a circle"):
        hoyle.loads(text.replace("    move card to discard\n", "    do first\n"))


BIDS = """\
game "Bids"
seats a, b
var sum = 0
procedure bid(most):
    choose amount: 1..most
    add amount to sum
action pair:
    do bid(sum + 3)
    do bid(sum + 2)
    require enough: sum >= 6
action single:
    do bid(sum + 3)
    sum = -sum
flow:
    take one turn each: choose pair, single
"""


@engines
def test_looking_ahead_returns_to_the_place_of_each_call(engine):
    # A first bid of x allows a second of x + 2, so only 2 and 3 can reach 6.
    assert moves(started(BIDS, engine, "pair")) == ["amount 2", "amount 3"]
    assert moves(started(BIDS, engine, "pair", "amount 2")) == ["amount 4"]
    assert moves(started(BIDS, engine, "single")) == ["amount 1", "amount 2", "amount 3"]


@engines
def test_a_call_that_waits_for_a_decision_is_saved_and_undone(engine):
    game = started(BIDS, engine, "pair", "amount 3")
    again = hoyle.restore(game.dumps(), engine=engine)
    assert moves(again) == ["amount 3", "amount 4", "amount 5"]
    again.play("amount 5")
    assert (variables(again), list(again.to_move)) == ({"sum": 8}, ["b"])
    again.undo()
    again.undo()
    again.play("amount 2")
    assert moves(again) == ["amount 4"]


def test_a_call_is_not_looked_through_for_the_sake_of_another():
    steps = "let amount = most" + "\n    add 0 to sum" * 20
    program = hoyle.loads(BIDS.replace("choose amount: 1..most", steps)).program()
    risky = {o.action: program.blocks[o.block].risky for o in program.decisions[0].options}
    assert risky == {"pair": True, "single": False}


@engines
def test_a_trigger_that_waits_for_one_seat_still_fires_for_another(engine):
    text = """\
game "Together"
seats a, b
cards coin:
    name   count
    penny  6
zone bank
zone pot
var gain per seat = 0
when paid: penny enters pot:
    choose amount: 1..2
    add amount to gain[me]
    move penny from bank to pot
flow:
    everyone at once: move penny from bank to pot
"""
    game = started(text, engine)
    game.play("amount 2", seat="b")
    game.play("amount 1", seat="a")
    assert variables(game) == {"gain.a": 1, "gain.b": 2}
    assert not game.to_move


def test_a_trigger_need_not_make_sense_where_only_it_could_set_itself_off():
    effect = "everyone at once: deal 1 from deck to table"
    text = cascade(1, effect).replace("deal 1 from deck to hand[player]", "move deck to hand[a]")
    assert variables(started(text, "interpreter", "play c1"))["points.a"] == 1
