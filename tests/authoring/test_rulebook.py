import re
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import hoyle
from hoyle.authoring import rulebook
from hoyle.cli.texts import own_texts
from hoyle.game.texts import texts_of
from hoyle.rulebook import reference
from hoyle.rulebook.stale import sentence_warnings
from hoyle.source import Source
from hoyle.variants import assemble
from hoyle.wording import Language
from hoyle.wording.language import Translation, lookups
from hoyle.wording.templates import source

GAME = """game "Market"
    "Buy low."
seats anna, ben
setting price = 2 in 1..9  "What a card costs."
cards goods:
    name    count  worth
    Apple   3      1
    Pepper  2      5
zone deck: seen by nobody
zone hand per seat: seen by its owner
var coins per seat = 5
board:
    places town: Ely, Wells
    lane Ely - Wells
piece cart per seat at Ely
define rich(player) = coins[player] >= price  "You are rich if you can pay."
define estimate(player) = coins[player]
action buy:
    "Buy a card."
    require can_pay: rich(me)  else "You are too poor."
    step pay: subtract price from coins[me]
    step take: deal 1 from deck to hand[me]
action drive(goal: town):
    require elsewhere: cart[me].at is not goal
    move cart[me] to goal
flow:
    take turns until deck is empty: choose buy otherwise drive
win spiced: hand[me] has Pepper
"""
HOUSE = """variant "Dear" of market
    "Things cost more."
set price = 3
set Apple.worth = 2
in action buy:
    require in_wells: cart[me].at is Wells
remove spiced
draw tired: turn > 9
"""


BUNDLED = [(g, v) for g in hoyle.bundled() for v in ("", *hoyle.bundled_variants(g))]


@cache
def bundled(game, variant):
    """Only the seatings that a test asks for are checked."""
    return hoyle.Rules(assemble(game, [variant] * bool(variant)), {}, hoyle.Limits(), lazy=True)


def family_part(book):
    return book[: book.rindex("\n## ")]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.ids, self.links, self.text = set(), set(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.ids.add(dict(attributes).get("id"))
        self.links |= {value[1:] for name, value in attributes if name == "href"}

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "words",
    [
        "# Market\n\n## The goal\n\nBuy low.",
        "For 2 players, in this order: anna and ben.",
        "**Price**: 2. What a card costs.",
        "There are 5 cards.",
        "| Pepper | 2 | 5 |",
        "**Hand**: 1 for each player. Seen by its owner alone.",
        "Take turns, until the deck is empty. On your turn: Choose *Buy*.",
        "If none of these is possible: *Drive*.",
        "Buy a card.\n\n- You are rich if you can pay.",
        "- “You are too poor.”",
        "1. Take 2 off your “coins”.",
        "- Move your cart to the town.",
        "It needs that your cart is not at the town.",
        "You win if your hand holds Pepper.",
        '```hoyle\ngame "Market"',
        "define rich(player) = coins[player] >= price",
    ],
)
def test_the_book_says_each_rule_in_words(words):
    assert words in rulebook(hoyle.loads(GAME))


def test_the_book_draws_the_board_and_leaves_out_what_only_bots_use():
    book = rulebook(hoyle.loads(GAME))
    drawing = book.split("```")[1]
    assert "Ely" in drawing and "Wells" in drawing
    assert "stimate" not in book and "**(" not in book


def test_each_change_bears_its_variants_mark():
    book = rulebook(hoyle.loads(GAME, [Source("dear.rules", HOUSE)]))
    assert [line for line in book.split("\n") if "Dear)" in line] == [
        "- Things cost more. The game is drawn if the number of turns played is more than 9. "
        "**(added by Dear)**",
        "#### Goods **(changed by Dear)**",
        "| Apple **(changed by Dear)** | 3 | 2 |",
        "### Buy **(changed by Dear)**",
        "- **Price**: 3. What a card costs. **(changed by Dear)**",
        "- It needs that your cart is at Wells. **(added by Dear)**",
    ]
    assert "Removes the ending “spiced”." in book and "You win if" not in book


def test_a_variants_sentence_goes_to_the_action_that_it_changes_and_not_to_the_flow():
    game = GAME.replace("flow:\n", 'flow:\n    "Take turns."\n')
    house = """variant "Tips" of market
    "Buyers tip."
action rest:
    "Do nothing."
    say "Zzz."
offer rest with buy
in action buy: after pay: subtract 1 from coins[me]
"""
    book = rulebook(hoyle.loads(game, [Source("tips.rules", house)]))
    assert "Buy a card.\n\n- Buyers tip." in book


def test_a_value_that_a_card_changes_is_not_spelt_out_and_a_score_is():
    more = """define wage = 1
define score(player) = coins[player]
end late: turn > 9
when payday: turn starts: add wage to coins[me]
card Pepper:
    while in hand[me]: set wage = original + 1
"""
    book = rulebook(hoyle.loads(GAME + more))
    assert "Add the wage to your “coins”." in book and "Your score is your “coins”." in book


def test_a_files_sentence_quotes_a_setting():
    house = Source("dear.rules", 'variant "Dear" of market\n    "Now {price}."\nset price = 3\n')
    rules = hoyle.loads(GAME.replace("Buy low.", "Buy at {price}."), [house], {"price": 4})
    assert (rules.about()["text"], rules.about()["variants"][0]["text"]) == ("Buy at 4.", "Now 4.")
    assert all(text in family_part(rulebook(rules)) for text in ("Buy at 4.", "Now 4."))


def test_a_setting_that_the_caller_changed_is_marked():
    assert "7. What a card costs. **(usually 2)**" in rulebook(
        hoyle.loads(GAME, settings={"price": 7})
    )


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_a_rule_files_text_stays_text(form):
    sly = "<script>x</script> ![a](b) **c** | `d` ``` &amp;"
    text = GAME.replace("Buy low.", f"- {sly}").replace('"Market"', f'"{sly}"')
    text = text.replace("Wells", "'<img src=x>```'").replace("Apple ", "<i>|x")
    book = rulebook(hoyle.loads(text), form)
    page = Page(MarkdownIt().enable("table").render(book) if form == "markdown" else book)
    assert not page.tags & {"script", "img", "i"}
    assert f"- {sly}" in page.text and "<i>|x" in page.text


@pytest.mark.sampled(3)
@pytest.mark.parametrize("game", hoyle.bundled())
def test_a_bundled_games_page_has_its_sentences_and_no_loose_link(game):
    variants = hoyle.bundled_variants(game)
    rules = bundled(game, "".join(variants[-1:]))
    page = Page(rulebook(rules, "html"))
    moves = [rule for rule in rules.assembly.ruleset.rules if type(rule).__name__ == "Action"]
    assert all(quoted(action, rules) in page.text for action in moves)
    assert page.links <= page.ids
    assert ("svg" in page.tags) == bool(rules.components()["board"]["places"])
    assert not re.search(r"\w@\d", page.text)


def quoted(rule, rules):
    return getattr(rule, "text", "").format_map(rules.settings)


def reading(rules):
    """The book without its drawing and its appendix."""
    return re.sub(r"(?s)```.*?```", "", rulebook(rules).partition("## Appendix")[0])


TRIALS = Path(__file__).parent.parent / "language" / "house_rules"


@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    "name",
    [*hoyle.bundled(), *sorted(map(str, TRIALS.glob("*.rules")))],
    ids=lambda n: Path(n).stem,
)
def test_the_main_reading_has_no_code(name):
    text = reading(bundled(name, ""))
    assert not re.findall(r"\w_\w|\\[\[{_]|\* \(|\b(?:true|false|becomes)\b", text)
    bare = text if name in hoyle.bundled() else text.replace("*the exact rules* for this step", "")
    assert "exact rules" not in bare


@pytest.mark.parametrize("name", hoyle.bundled())
def test_every_sentence_of_a_game_is_in_its_main_reading(name):
    rules = bundled(name, "")
    text = Page(MarkdownIt().enable("table").render(reading(rules))).text
    aside = ("Example", "Invariant", "Card")  # A card's text is read with its values filled in.
    told = [r for r in rules.assembly.ruleset.rules if type(r).__name__ not in aside]
    assert [r.text for r in told if quoted(r, rules) not in text] == []
    cards = [card for table in rules.components()["cards"].values() for card in table]
    assert [card["name"] for card in cards if card.get("text", "") not in text] == []


def test_cards_with_one_text_are_told_together_and_a_changed_text_is_marked():
    text = reading(hoyle.load("keezen", ["king_13"]))
    assert "- **Q**: Move a pawn 12 forward.\n" in text and "**QH**" not in text
    assert "move a pawn 13 forward. **(changed by King of thirteen)**" in text


def test_a_card_without_a_text_is_told_by_its_rules():
    text = reading(hoyle.load(Path(__file__).parents[1] / "samples" / "spells-1.rules"))
    assert "Before “suffer”, with Cloak in your hand, you may react" in text
    assert "### Shield\n\nWall: Show this, and the attack passes you by." in text
    assert "### 7\n\n- Add 7 to your “mana”." in text
    assert "When Omen comes to a player's played pile" in text


def test_a_flag_is_a_mark_or_a_switch_whatever_its_name():
    text = reading(hoyle.load("keezen", [TRIALS / "shield.rules", TRIALS / "reverse.rules"]))
    assert "Give the pawn the mark “shielded”." in text
    assert "Switch “backwards” on, or off if it is on." in text


def test_a_rule_that_a_variant_puts_out_of_use_is_not_told():
    assert "backs over its start" not in rulebook(hoyle.load("keezen", ["classic"]))


def test_a_rule_with_no_sentence_and_no_plain_words_has_its_say_lines_and_the_appendix():
    steps = '    coins[me] = (coins[me] + 1) * 2 mod 7\n    say "{me} drives to {goal}."\n'
    rules = hoyle.loads(GAME.replace("flow:", f"{steps}flow:") + "example e:\n    then true\n")
    assert "### Drive\n\nThe player drives to the town." in reading(rules)
    assert "See *the exact rules*" in reading(rules) and "mod 7" not in reading(rules)
    assert steps in rulebook(rules) and "example" not in rulebook(rules)


def test_one_rule_can_be_looked_up():
    rules = hoyle.loads(GAME)
    assert "  Buy: Buy a card." in reference(rules, 2, "")
    assert "  - Move your cart to the town." in reference(rules, 2, "DRIVE")
    with pytest.raises(hoyle.UsageError, match="did you mean `drive`"):
        reference(rules, 2, "drivve")


def test_an_unknown_form_is_refused():
    with pytest.raises(hoyle.UsageError, match="'markdown' or 'html'"):
        rulebook(hoyle.loads(GAME), "pdf")


def test_a_variants_step_that_has_no_plain_words_points_to_the_exact_rules():
    text = """variant "Short deal" of keezen
    "Finished players get no cards."
in flow:
    replace dealing:
        for each player in seat where not all_home(player): deal 5 from deck to hand[player]
"""
    assert "get no cards. See *the exact rules* for this step." in rulebook(hoyle.loads(text))


def test_the_letters_of_a_name_do_not_change_the_grammar_round_it():
    text = """game "Inn"
seats anna, ben
cards ware: 'Fish and Chips', Ale
zone deck
zone hand per seat
board:
    line road of 3
    place stairs
piece guest per seat at road[1]
action wait:
    if deck has 'Fish and Chips' and deck has Ale: move guest[me] to stairs
when trip: guest lands on stairs:
    deal 1 from deck to hand[anna]
flow:
    take turns: choose wait
"""
    book = rulebook(hoyle.loads(text))
    assert "If the deck holds Fish and Chips and the deck holds Ale" in book
    assert "When one of the guests lands on the stairs:" in book


def test_the_best_by_a_value_is_put_in_words():
    text = reading(hoyle.load(Path(__file__).parents[1] / "samples" / "masks-1.rules"))
    assert "Set “picked” to the card in your hand with the highest worth." in text


@pytest.mark.parametrize(
    ("team", "told"),
    [
        ("1", "All the players are one team."),
        ("player.number mod 2", "The teams are a and c; b."),
        ("side[player]", "The teams are settled in play."),
    ],
)
def test_the_book_says_what_the_teams_are(team, told):
    text = 'game "G"\nseats a, b, c\nvar side per seat = 0\nflow: side[a] = 1\n'
    assert told in reading(hoyle.loads(f"{text}define team(player) = {team}"))


@pytest.mark.parametrize(("game", "variant"), BUNDLED)
def test_a_bundled_book_says_each_rule_once_in_any_language(game, variant, monkeypatch):
    rules = bundled(game, variant)
    assert [warning.message for warning in sentence_warnings(rules)] == []
    fewest = rules.players[0]
    book = rulebook(rules, players=fewest)
    assert not re.search(r"(?i)see \*?the exact rules|boat's place", book)
    lines = [line for line in family_part(book).split("\n") if line.endswith(".")]
    assert {line for line in lines if lines.count(line) > 1} <= {
        "The others do not see what you choose."
    }
    # Gathering the texts checks every seating, which is slow.
    if variant == "dog" or (not variant and (game == "parkkipeli" or len(rules.players) == 1)):
        language = without_letters([*texts_of(rules), *own_texts()])
        monkeypatch.setattr("hoyle.game.rules.load_language", lambda *_: language)
        text = re.sub(
            r"(?s)```.*?```", "", family_part(rulebook(rules.worded("xx"), players=fewest))
        )
        assert re.findall(r"[A-Za-z]{2,}", text) == []


def without_letters(texts):
    """A language that has each of the texts, and writes a sign for all of its words."""
    return Language(
        "xx",
        {
            lookup: Translation((tuple("§" if isinstance(p, str) else p for p in text.template),))
            for text in texts
            for lookup in lookups(text.key, source(text.template))
        },
    )
