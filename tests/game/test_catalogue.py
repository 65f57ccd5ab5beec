import json

import hoyle


def test_the_catalogue_has_each_game_and_variant_in_its_own_words():
    games = {game["name"]: game for game in hoyle.catalogue()}
    assert tuple(games) == hoyle.bundled()
    assert games["parkkipeli"]["title"] == "Alastalon salissa"
    variants = {variant["name"]: variant for variant in games["keezen"]["variants"]}
    assert len(variants) == 15
    assert variants["dog"]["title"] == "Brändi Dog"
    holds = [games[name]["holds"] for name in ("keezen", "tic_tac_toe", "hearts", "pig")]
    assert holds == [["board", "cards"], ["board"], ["cards"], []]
    assert games["keezen"]["players"] == [2, 4]


def test_rules_tell_of_their_variants_and_settings():
    ours = hoyle.Source("ours.rules", 'variant "Ours" of keezen\n    "Fewer."\nset pawns = 2\n')
    about = json.loads(json.dumps(hoyle.load("keezen", [ours]).about()))
    assert about["variants"] == [{"name": "ours", "title": "Ours", "text": "Fewer."}]
    assert about["players"] == [2, 4]
    assert about["settings"][0] == {
        "name": "pawns",
        "value": 2,
        "choices": "from 1 to 4",
        "bounds": [1, 4],
        "text": "Pawns that each player has.",
    }


def test_a_card_that_shares_a_places_name_has_only_its_own_columns():
    components = hoyle.load("parkkipeli").components()
    assert [[*card] for card in components["cards"]["hazard"]] == [["name", "text"]] * 2
    assert {"name": "Mustaklupu", "x": 8, "y": 12} in components["board"]["places"]


def test_a_card_that_shares_a_seats_name_lacks_the_seats_number():
    text = 'variant "Patrons" of parkkipeli\ncards patron: Alastalo\n'
    assert hoyle.loads(text).components()["cards"]["patron"] == [{"name": "Alastalo"}]
