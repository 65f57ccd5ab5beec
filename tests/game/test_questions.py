"""Questions, labels, figures and bookkeeping, on the sample `Ferry`."""

from pathlib import Path

import pytest

import hoyle
from hoyle.source import Source

FERRY = Path(__file__).parents[1] / "samples" / "questions-1.rules"
ANNA, BEN = ("Penny", "Groat", "Groat"), ("Penny", "Florin", "Shield")


@pytest.fixture(scope="module")
def ferry():
    return hoyle.load(FERRY)


def dealt(rules, engine="interpreter", anna=ANNA, ben=BEN):
    game = rules.new_game(chance="manual", engine=engine)
    return played(game, *(f"deal {card}" for card in (*anna, *ben)))


def played(game, *moves):
    for move in moves:
        game.play(move)
    return game


def varied(*lines):
    text = "\n".join(['variant "House" of ferry', *lines])
    return hoyle.load(FERRY, variants=[Source("house.rules", text)])


def labels(game):
    return {str(move): move.label for move in game.legal_moves()}


def test_a_question_has_its_values_and_tells_what_is_left_to_pay(ferry, engine):
    game = dealt(ferry, engine)
    assert game.view("anna")["prompt"]["text"] == "You have 5 in coins. What will you do?"
    prompt = played(game, "cross Isle").view("anna")["prompt"]
    assert prompt == {
        "text": "Pay exactly 3 to reach Isle.",
        "key": "cross.fare.asking",
        "values": {"stop.fee": 3, "stop": "Isle"},
        "action": "cross",
        "asked_by": None,
        "zone": "hand.anna",
        "wanted": {"least": 0, "most": None},
        "sum": {"column": "value", "needed": 3, "reached": 0},
        "only_pass": False,
        "actions": {"fare": ""},
        "picked": [],
    }
    prompt = played(game, "fare Groat").view("anna")["prompt"]
    assert prompt["text"] == "Pay exactly 3 to reach Isle. You have 2 of 3, and 1 to go."
    assert prompt["sum"]["reached"] == 2


def test_labels_are_worded_from_the_arguments_and_the_position(ferry, engine):
    game = dealt(ferry, engine)
    assert labels(game)["cross South"] == "Cross to South for 4"
    assert labels(game)["trade ben Penny"] == "Offer Penny to ben, who holds 3"
    assert labels(game)["fish"] == "Fish"
    assert labels(played(game, "cross South")) == {"fare Groat": "Pay a Groat"}
    played(game, "fare Groat", "fare Groat")
    assert labels(game)["trade anna Penny"] == "Offer Penny to anna, who holds 1"


def test_a_seat_asked_out_of_turn_learns_who_asks_and_why(ferry):
    game = played(dealt(ferry), "trade ben Groat")
    prompt = game.view("ben")["prompt"]
    assert prompt["text"] == "anna offers you a Groat. Give a card back, or refuse."
    assert (prompt["asked_by"], prompt["action"], prompt["zone"]) == ("anna", "trade", "hand.ben")
    assert labels(game)["pass"] == "Refuse"
    assert game.view("anna")["prompt"] is None


def test_a_reaction_has_its_words_and_the_next_choice_those_of_the_engine(ferry):
    game = played(dealt(ferry), "collect")
    assert game.view("ben")["prompt"]["text"] == "anna wants a toll from you. Block it?"
    assert labels(game) == {"block Shield": "Block with Shield", "pass": "Pay anna"}
    assert played(game, "pass").view("ben")["prompt"]["text"] == (
        "anna chose to collect, and you are asked. For due, choose a card from ben's hand."
    )
    assert labels(game)["pass"] == "Pass: no due"


def test_a_seat_that_can_only_pass_is_told_so(ferry, engine):
    game = played(dealt(ferry, engine, ben=("Penny", "Penny", "Penny")), "collect")
    prompt = game.view("ben")["prompt"]
    assert prompt["only_pass"]
    assert prompt["text"].endswith("You can only pass, and are asked so that nobody else can tell.")
    assert not played(game, "pass").view("ben")["prompt"]["only_pass"]


@pytest.mark.parametrize("action", ["fish", "dredge"])
def test_a_shared_procedure_names_the_action_that_led_to_it(ferry, engine, action):
    game = played(dealt(ferry, engine), action, "deal Penny", "deal Penny")
    prompt = game.view("anna")["prompt"]
    question = f"You chose to {action}. For spare, choose 1 to 2 cards from anna's hand."
    assert (prompt["text"], prompt["action"]) == (question, action)
    assert prompt["wanted"] == {"least": 1, "most": 2}
    prompt = played(game, "spare Groat").view("anna")["prompt"]
    assert prompt["text"] == f"{question} You have chosen 1 so far."


def test_each_viewer_has_the_figures_that_it_may_see(ferry, engine):
    game = played(dealt(ferry, engine), "cross Isle", "fare Groat", "fare Penny")
    public = {
        "to_go.anna": 2,
        "to_go.ben": 3,
        "leaky.boat.anna": True,
        "leaky.boat.ben": False,
        "fee.North": 2,
        "fee.Isle": 3,
        "fee.South": 4,
        "goal": 3,
    }
    assert game.view(None)["shown"] == public
    assert game.view("ben")["shown"] == {**public, "purse.ben": 4}
    assert game.view(hoyle.REFEREE)["shown"] == {**public, "purse.anna": 2, "purse.ben": 4}
    figures = game.view(None)["figures"]
    assert figures.keys() == public.keys() - {"leaky.boat.ben"}
    assert figures["to_go.anna"] == {
        "name": "to_go",
        "subject": "anna",
        "about": "seat",
        "text": "2 of 3 crossings to go",
        "key": "to_go.label",
        "values": {"to_go(player)": 2, "goal": 3},
    }
    others = [figures[name] for name in ("leaky.boat.anna", "fee.Isle", "goal")]
    assert [(each["about"], each["subject"], each["text"]) for each in others] == [
        ("piece", "boat.anna", "leaks"),
        ("place", "Isle", "costs 3"),
        (None, None, "goal: 3"),
    ]


def test_changing_a_view_changes_no_later_one(ferry):
    game = played(dealt(ferry), "cross Isle")
    view, before = game.view("anna"), repr(game.view("anna"))
    for part in (view["shown"], view["figures"]["goal"]["values"], *view["prompt"].values()):
        if isinstance(part, dict):
            part.clear()
    assert repr(game.view("anna")) == before


def test_bookkeeping_is_in_no_view_and_no_event_and_is_no_secret(ferry):
    game = played(dealt(ferry), "cross Isle", "fare Groat", "fare Penny")
    assert "moves_made" not in repr((game.view(hoyle.REFEREE), game.history(hoyle.REFEREE)))
    open_game = hoyle.loads(
        'game "Count"\nseats a, b\nvar along = 0, bookkeeping\n'
        "action go: add 1 to along\nflow: take turns: choose go\nwin third: along = 3"
    ).new_game()
    assert played(open_game, "go").can_take_back("a")
    assert played(open_game, "go", "go").winners == ("a",)


def test_a_variant_adds_replaces_and_removes_figures_and_they_follow_its_rules():
    rules = varied(
        "replace to_go(player) = original(player) + 2",
        'replace shown purse(player), seen by everybody  "purse of {purse(player)}"',
        "shown crossings(player)",
        "remove shown fee, goal, leaky",
    )
    assert {name: f["text"] for name, f in dealt(rules).view(None)["figures"].items()} == {
        "to_go.anna": "5 of 3 crossings to go",
        "to_go.ben": "5 of 3 crossings to go",
        "purse.anna": "purse of 5",
        "purse.ben": "purse of 4",
        "crossings.anna": "crossings: 0",
        "crossings.ben": "crossings: 0",
    }


def test_a_variant_adds_replaces_and_removes_questions_and_labels():
    rules = varied(
        'in flow: replace act asking "Your move."',
        'in action fish: label "Cast a net"',
        "in action cross:\n    remove label\n    remove asking from fare",
        'in procedure toll: replace due asking "Pay {me}?" passing "Dodge"',
    )
    game = dealt(rules)
    assert game.view("anna")["prompt"]["text"] == "Your move."
    assert (labels(game)["fish"], labels(game)["cross Isle"]) == ("Cast a net", "Cross Isle")
    assert played(game.copy(), "cross Isle").view("anna")["prompt"]["text"] == (
        "You chose to cross. For fare, choose cards from anna's hand that make exactly 3 in value."
    )
    played(game, "collect", "pass")
    assert (game.view("ben")["prompt"]["text"], labels(game)["pass"]) == ("Pay anna?", "Dodge")


def test_a_variant_that_removes_what_the_words_quote_loses_only_those_words():
    view = dealt(varied("remove purse")).view("anna")
    assert view["prompt"]["text"] == "Choose a move."
    assert "purse.anna" not in view["shown"]


def test_a_figure_that_cannot_be_worked_out_names_its_line(engine):
    rules = varied("define rate(player) = 6 / crossings[player]", "shown rate(player)")
    game = dealt(rules, engine)
    with pytest.raises(hoyle.PlayFault) as caught:
        game.view("anna")
    assert caught.value.problems[0].line == 2
    assert "fish" in labels(game)


def test_parkkipeli_shows_shares_to_all_and_a_crew_to_its_owner():
    game = hoyle.load("parkkipeli", ["short"]).new_game(["Alastalo", "Pukkila"], seed=1)
    view, needed = game.view("Pukkila"), game.rules.settings["shares_needed"]
    assert needed < 33
    assert view["figures"]["shares.Alastalo"]["text"] == f"8 of {needed} shares"
    assert (view["shown"]["shares.Pukkila"], view["shown"]["crew.Pukkila"]) == (4, 0)
    assert "crew.Alastalo" not in view["shown"]
    assert view["shown"]["favourite.Härkäniemi"] == "Hullin piippu"
