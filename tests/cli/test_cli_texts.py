"""`hoyle texts`, and `--language`."""

import shutil
from pathlib import Path

import polib
import pytest

SAMPLES = Path(__file__).parents[1] / "wording"


@pytest.fixture(autouse=True)
def _market(command):
    shutil.copy(SAMPLES / "market.rules", ".")
    shutil.copy(SAMPLES / "market.fi.po", "fi.po")


def entries(text):
    return {entry.msgctxt: entry for entry in polib.pofile(text)}


def test_every_kind_of_text_is_written(command):
    found = entries(command("texts market.rules --language sv").out)
    names = "name.red name.Pear name.hand name.coins name.price name.days name.goal action.sell"
    sentences = "sell.text sell.say.1 rest.say.2 card.Plum.text rich.text goal.text"
    own = "file.market.title hoyle.event.card hoyle.action.pass hoyle.terminal.help"
    assert found.keys() >= {*f"{names} {sentences} {own}".split()}
    refusal = found["rest.paid.refusal"]
    assert refusal.msgid == refusal.msgid_plural == "You need {days} coins."
    assert "coins[me] >= days" in refusal.comment
    assert not found["rest.say.1"].msgid_plural


def test_a_second_run_keeps_translations_and_marks_what_has_changed(command):
    rules = Path("market.rules")
    rules.write_text(rules.read_text().replace("Sell a ware.", "Sell one.").replace("Pear", "Figs"))
    assert "1 to check" in command("texts market.rules -o fi.po").out
    found = entries(first := Path("fi.po").read_text("utf-8"))
    assert found["sell.say.1"].msgstr_plural[0] == "{me} saa {item:elative} kolikon."
    assert found["hoyle.terminal.goodbye"].msgstr == "Näkemiin."
    changed = found["sell.text"]
    assert (changed.fuzzy, changed.msgstr) == (True, "Myy tavara.")
    assert changed.previous_msgid == "Sell a ware."
    assert found["name.Pear"].obsolete
    command("texts market.rules -o fi.po")
    assert Path("fi.po").read_text("utf-8") == first
    assert "Myy tavara." not in command("play market.rules --language fi.po", "quit").out


def test_only_what_a_variant_adds_can_be_written(command):
    Path("tax.rules").write_text('variant "Tax" of market\nzone purse\n')
    found = entries(command("texts market.rules --with tax.rules --only-new").out)
    assert found.keys() == {"file.tax.title", "name.purse"}


def test_a_file_that_is_no_translation_is_left_alone(command):
    Path("notes.po").write_text("My notes\n")
    assert "notes.po:1" in command("texts market.rules -o notes.po").err
    assert command("texts market.rules -o market.rules").status == 2
    assert Path("notes.po").read_text() == "My notes\n"


def test_a_move_can_be_typed_in_translated_words(command):
    out = command("play market.rules --language fi.po --seed 1", "myy luumu", "quit").out
    assert "punainen saa Luumusta 2 kolikkoa." in out


def test_the_terminal_speaks_the_language_and_resumes_in_it(command):
    out = command("play market.rules --language fi.po --seed 1", "rest 2", "save", "quit").out
    for words in ("Tori", "punainen>", "Tarvitset 2 kolikkoa.", "--language fi.po", "Näkemiin."):
        assert words in out
