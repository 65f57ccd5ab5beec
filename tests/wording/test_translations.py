"""Keys, values and translations, as the library gives them."""

import pickle
import random
from pathlib import Path

import pytest

import hoyle
from hoyle.wording import loader, po

MARKET, FINNISH = Path(__file__).with_name("market.rules"), Path(__file__).with_name("market.fi.po")


def begun(*variants, **options):
    """A game in which each seat holds two pears and two plums."""
    game = hoyle.load(MARKET, variants, **options).new_game(chance="manual")
    for card in ("Pear", "Plum") * 4:
        game.play(card)
    return game


def file_with(key, english, translation, header=""):
    lines = f'msgctxt "{key}"\nmsgid "{english}"\n{translation}\n'
    return hoyle.Source("own.po", f'msgid ""\nmsgstr ""\n"{header}\\n"\n\n{lines}')


def test_events_prompts_and_refusals_have_keys_and_values():
    game = begun()
    assert game.view("red")["prompt"]["key"].startswith("hoyle.prompt.")
    refusal = game.why_not("rest 3")
    assert (refusal.key, refusal.values) == ("rest.paid.refusal", {"days": 3})
    assert pickle.loads(pickle.dumps(refusal)).values == {"days": 3}
    told = {event.key: event.values for event in game.play("sell Plum")}
    assert told["sell.say.1"] == {"me": "red", "item.price": 2, "item": "Plum"}
    assert told["hoyle.event.card"] == {"card": "Plum", "source": "hand.red", "target": "stall"}


def test_values_hold_nothing_hidden():
    game = begun()
    dealt = [event for event in game.history("blue") if event.get("to") == "hand.red"]
    assert [event["values"] for event in dealt] == [{"source": "deck", "target": "hand.red"}] * 4
    game.play("sell Plum")
    assert game.last_events("blue")[0].values == {"seat": "red", "action": "sell", "arguments": []}


def test_two_seats_read_one_game_in_two_languages():
    game = begun()
    game.play("sell Plum")
    finnish = [event.text for event in game.worded(FINNISH).last_events("red")]
    assert "Luumu siirtyy punaisen kädestä kojuun." in finnish
    assert "punainen saa Luumusta 2 kolikkoa." in finnish
    assert "red gets 2 coins for Plum." in [event.text for event in game.last_events("blue")]


def test_a_file_falls_back_on_the_bundled_language_and_then_on_english():
    game = begun(language=FINNISH)
    assert game.history(None)[-1]["text"] == "Vuorossa on punainen."
    game.play("sell Plum"), game.play("sell Plum")
    assert "All is quiet." in [event.text for event in game.play("rest 1")]


def test_labels_card_texts_titles_and_plurals_are_translated():
    game = begun(language=FINNISH)
    move = game.parse_move("sell Pear")
    assert (str(move), move.label, move.description) == ("sell Pear", "Myy Päärynä", "Myy tavara.")
    assert game.rules.about()["title"] == game.rules.components()["title"] == "Tori"
    assert game.rules.components()["cards"]["ware"][1]["text"] == "Sen arvo on 2 kolikkoa."
    assert game.why_not("rest 1").message == "Tarvitset yhden kolikon."
    assert game.why_not("rest 2").message == "Tarvitset 2 kolikkoa."


def test_plurals_follow_the_files_own_rule():
    polish = "n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2"
    forms = 'msgid_plural "-"\nmsgstr[0] "moneta"\nmsgstr[1] "monety"\nmsgstr[2] "monet"'
    header = f"Plural-Forms: nplurals=3; plural=({polish});"
    game = begun(language=file_with("rest.paid.refusal", "You need {days} coins.", forms, header))
    said = [game.why_not(f"rest {days}").message for days in (1, 3, 5, 12, 22)]
    assert said == ["moneta", "monety", "monet", "monet", "monety"]


def test_peoples_names_stand_for_seats_in_words_but_not_in_values():
    game = begun().worded(names={"red": "Anna\x1b"})
    card = game.play("sell Pear")[1]
    assert card.text == "Pear goes from Anna\ufffd's hand to stall."
    assert card.values["source"] == "hand.red"
    inflected = game.worded(FINNISH, {"red": "Anna"}).last_events(None)[1]
    assert inflected.text == "Päärynä siirtyy pelaajan Anna kädestä kojuun."
    with pytest.raises(hoyle.UsageError, match="no seat 'green'"):
        game.worded(names={"green": "Anna"})


def test_a_translation_changes_no_move_and_no_save():
    games = [hoyle.load(MARKET, language=each).new_game(seed=2) for each in (None, FINNISH)]
    choose = random.Random(1).choice
    while not games[0].over:
        moves = [[str(move) for move in game.legal_moves()] for game in games]
        assert moves[0] == moves[1]
        move = choose(moves[0])
        games[0].play(move), games[1].play(move)
    assert games[0].dumps() == games[1].dumps()
    assert hoyle.restore(games[0].dumps(), language=FINNISH).history(None) == games[1].history(None)
    assert pickle.loads(pickle.dumps(games[1])).history(None) == games[1].history(None)


def test_a_reworded_rule_loses_its_translation_and_a_renumbered_message_keeps_it():
    change = """variant "Lazy" of market
replace action rest(days: 1..30):
    require paid: days < 9  else "{days} days are too many."
    say "A yawn."
    say "{me} rests."
"""
    game = begun(hoyle.Source("lazy.rules", change), language=FINNISH)
    assert game.why_not("rest 9").message == "9 days are too many."
    assert ("rest.say.2", "punainen lepää.") in [(e.key, e.text) for e in game.play("rest 1")]


@pytest.mark.parametrize(
    ("translation", "header", "line", "cause"),
    [
        ('msgstr "{mee} lepää."', "", 7, "has no `{mee}`"),
        ('msgstr "{me.__class__}"', "", 7, "has no `{me.__class__}`"),
        ('msgstr "{me lepää."', "", 7, "no partner"),
        (f'msgstr "{"{me}" * 9}"', "", 7, "more than 3 times"),
        (f'msgstr "{"a" * 2000}"', "", 7, "longer than"),
        ('msgstr "a "quote""', "", 7, "not a line of a PO file"),
        ('msgid_plural "-"\nmsgstr[0] "a"', "", 8, "needs 2 plural forms"),
        ('msgstr "a"', "Plural-Forms: nplurals=2; plural=open(n);", 3, "cannot be worked out"),
        ('msgstr "a"', "Plural-Forms: nplurals=2; plural=1/n;", 3, "cannot be worked out"),
        ('msgstr "a"', "Plural-Forms: nplurals=2; plural=n;", 3, "a form that there is not"),
    ],
    ids=range(10),
)
def test_a_mistake_has_its_file_and_line(translation, header, line, cause):
    with pytest.raises(hoyle.RulesError) as raised:
        hoyle.load(MARKET, language=file_with("rest.say.1", "{me} rests.", translation, header))
    (problem,) = raised.value.problems
    assert (problem.file, problem.line) == ("own.po", line)
    assert cause in problem.message


def test_a_translation_is_only_text():
    escape = file_with("name.red", "red", 'msgstr "\x1b[2J\\nred"')
    assert begun(language=escape).history(None)[-1]["text"] == "It is \ufffd[2J red's turn."
    invented = file_with("name.red", "{secret}", 'msgstr "{secret}"')
    assert begun(language=invented).history(None)[-1]["text"] == "It is red's turn."


def test_a_language_that_cannot_be_had_is_explained(tmp_path):
    (tmp_path / "huge.po").write_text("#" * 4_000_001)
    for given, cause in [("xx", "en, fi"), ("no.po", "cannot read"), (3, "a code or a PO file")]:
        with pytest.raises(hoyle.UsageError, match=cause):
            hoyle.load(MARKET, language=given)
    with pytest.raises(hoyle.UsageError, match="the limit"):
        hoyle.load(MARKET, language=tmp_path / "huge.po")


def test_a_bundled_game_and_variant_have_their_translations_beside_them(tmp_path, monkeypatch):
    (tmp_path / "shop").mkdir()
    for name, word in [("shop.fi.po", "peli"), ("shop/big.fi.po", "muunnelma")]:
        (tmp_path / name).write_text(file_with("name.red", "red", f'msgstr "{word}"').text)
    monkeypatch.setattr(loader, "RULESETS", tmp_path)
    red = hoyle.wording.noun("red").text
    assert loader.load_language("fi", "shop")(red) == "peli"
    assert loader.load_language("fi", "shop", ["big"])(red) == "muunnelma"


def test_every_bundled_translation_can_be_read():
    for path in [*loader.LOCALE.glob("*.po"), *loader.RULESETS.rglob("*.po")]:
        assert po.read(loader.read_file(path)).code == path.stem.rpartition(".")[2]


def test_a_place_that_shares_a_seats_name_keeps_it_beside_the_persons():
    text = """game "Coast"
seats Ayr, Hull
board:
    places port: Hull, Leith
zone hand per seat: seen by its owner
cards goods: Tea
action sail(goal: port):
    say "{me} sails to {goal}."
flow:
    take turns: choose sail
"""
    rules = hoyle.loads(text).worded(names={"Ayr": "Anna", "Hull": "Ben"})
    assert rules.new_game().play("sail Hull")[1].text == "Anna sails to Hull (Ben)."
    assert rules.components()["names"]["hand.Hull"]["words"] == "Ben's hand"
