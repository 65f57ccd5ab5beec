"""The headings and the fixed phrases of the rule book. The rest is the authors' own sentences."""

from hoyle.wording import Catalogue, Text

TEXTS = Catalogue("hoyle.book", "In the rule book.")


def _heading(name: str, english: str) -> Text:
    return TEXTS.add(name, english, "A heading.")


GOAL = _heading("goal", "The goal")
SET_UP = _heading("set_up", "Set-up")
PLAYERS = _heading("players", "Players")
BOARD = _heading("board", "The board")
CARDS = _heading("cards", "Cards")
ZONES = _heading("zones", "Where cards lie")
RECORDS = _heading("records", "To keep track of")
PRELUDE = _heading("prelude", "Before the first turn")
ORDER = _heading("order", "The order of play")
TURN = _heading("turn", "A turn")
OTHER_MOVES = _heading("other_moves", "Other moves")
LAWS = _heading("laws", "What no move may do")
TRIGGERS = _heading("triggers", "What happens when")
CARD_TEXTS = _heading("card_texts", "What the cards do")
SETTINGS = _heading("settings", "Settings")
VARIANTS = _heading("variants", "House rules in force")
APPENDIX = _heading("appendix", "Appendix: the exact rules")

NAME = TEXTS.add("name", "name", "It heads a column.")
COPIES = TEXTS.add("copies", "copies", "It heads a column: how many there are of each card.")

WITH = TEXTS.add("with", "With the house rules {variants}.")
ADDED = TEXTS.add("added", "added by {variants}", "A mark on a rule.")
CHANGED = TEXTS.add("changed", "changed by {variants}", "A mark on a rule.")
USUALLY = TEXTS.add("usually", "usually {value}", "A mark on a setting.")
YES = TEXTS.add("yes", "yes", "The value of a setting that is on.")
NO = TEXTS.add("no", "no", "The value of a setting that is off.")

HIGHEST_WINS = TEXTS.add("highest_wins", "The highest score wins.")
SECRET = TEXTS.add("secret", "The others do not see what you choose.")

SOLO = TEXTS.add("solo", "For one player.")
SEATS = TEXTS.add(
    "seats", "For {counts} players, in this order: {seats}.", "{counts} may be a range or a list."
)
RANGE = TEXTS.add("range", "{least} to {most}", "Numbers of players.")
SEATING = TEXTS.add("seating", "The board and the numbers of cards below are for {count}.")
TEAMS = TEXTS.add("teams", "The teams are {teams}.")
ONE_TEAM = TEXTS.add("one_team", "All the players are one team.")
DEALT_TEAMS = TEXTS.add("dealt_teams", "The teams are settled in play.")

CARD_COUNT = TEXTS.add("card_count", "There is {count} card.", plural="There are {count} cards.")
ONE_EACH = TEXTS.add("one_each", "One each of {cards}.")
IN_ALL = TEXTS.add("in_all", "{count} in all.", "Pieces, places or piles.")
EACH = TEXTS.add("each", "{count} for each player.", "Pieces, places or piles.")
PER_COPY = TEXTS.add("per_copy", "One for each copy in the {zones}.", "A mark that cards bear.")
AT_FIRST = TEXTS.add("at_first", "At first {value}.")
ORDERED = TEXTS.add("ordered", "Its cards stay in order.")
FIRST_ZONE = TEXTS.add("first_zone", "All the cards begin here.")
REFILLED = TEXTS.add("refilled", "When it runs out, shuffle the cards of the {zone} into it.")
SEEN = TEXTS.add("seen", "Seen by {viewers}.")
TOP_SEEN = TEXTS.add("top_seen", "Its top card is seen by {viewers}.")
VIEWERS = {
    sight: TEXTS.add(f"seen_by_{sight}", english, "Who sees something: the {viewers}.")
    for sight, english in {
        "everybody": "everybody",
        "nobody": "nobody",
        "owner": "its owner alone",
        "team": "its owner's team",
        "others": "all but its owner",
        "some": "only some players",
    }.items()
}
