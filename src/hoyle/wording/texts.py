"""The engine's own texts. Their keys and their placeholders are public, and never change."""

from hoyle.wording.catalogue import Catalogue

_names = Catalogue("hoyle.name", "A part of a name.")
OWNED = _names.add("owned", "{owner}'s {name}", "As in: red's hand.")
OF_PIECE = _names.add("of_piece", "{name} of {piece}", "A variable that a piece has.")
PERSON = _names.add("person", "{name}", "A person's own name, which stands for a seat.")
NONE = _names.add("none", "none", "No thing at all.")
TRUE = _names.add("true", "true")
FALSE = _names.add("false", "false")
NOTHING = _names.add("nothing", "nothing", "An empty list.")

_lists = Catalogue("hoyle.list", "The end of a list.")
AND = _lists.add("and", "{others} and {last}")
OR = _lists.add("or", "{others} or {last}")
MORE = _lists.add("more", "{count} more", "It stands for those that are left out.")

_events = Catalogue("hoyle.event", "An event.")
MOVE = _events.add("move", "{seat}: {action} {arguments}", "A seat has made a move.")
CARD = _events.add("card", "{card} goes from {source} to {target}.")
CARD_UNSEEN = _events.add("card_unseen", "A card goes from {source} to {target}.")
CARD_DOWN = _events.add("card_down", "{card} goes face down from {source} to {target}.")
CARD_DOWN_UNSEEN = _events.add(
    "card_down_unseen", "A card goes face down from {source} to {target}."
)
CARD_UNDER = _events.add("card_under", "{card} goes from {source} to the bottom of {target}.")
CARD_UNDER_UNSEEN = _events.add(
    "card_under_unseen", "A card goes from {source} to the bottom of {target}."
)
SHUFFLE = _events.add("shuffle", "The cards of {zone} are shuffled.")
FACE_UP = _events.add("face_up", "{card} in {zone} is turned face up.")
FACE_UP_UNSEEN = _events.add("face_up_unseen", "A card in {zone} is turned face up.")
FACE_DOWN = _events.add("face_down", "{card} in {zone} is turned face down.")
FACE_DOWN_UNSEEN = _events.add("face_down_unseen", "A card in {zone} is turned face down.")
CARDS = _events.add("cards", "From {source} to {target}: {cards}.")
CARDS_UNSEEN = _events.add("cards_unseen", "From {source} to {target}: {count} face down.")
PIECE = _events.add("piece", "{piece} goes to {place}.")
SET = _events.add("set", "{variable} is now {value}.")
SET_AT = _events.add("set_at", "{variable} of card {position} in {zone} is now {value}.")
SET_IN = _events.add("set_in", "{variable} of a card in {zone} is now {value}.")
ROLL = _events.add("roll", "The {roll} is {value}.", "{roll} is a name such as die.")
ROLL_UNSEEN = _events.add("roll_unseen", "The {roll} is rolled in secret.")
SHOW = _events.add("show", "Shown from {zone}: {cards}.")
SHOW_UNSEEN = _events.add("show_unseen", "Cards from {zone} are shown to others.")
SHOW_AT = _events.add("show_at", "Card {position} of {zone} is {cards}.")
SHOW_AT_UNSEEN = _events.add("show_at_unseen", "Card {position} of {zone} is shown to others.")
SEEN = _events.add("seen", "Seen in {zone}: {cards}.")
REVEAL = _events.add("reveal", "{variable} is shown to be {value}.")
HIDE = _events.add("hide", "{name} is hidden again.", "It is a zone or a variable.")
TURN = _events.add("turn", "It is {seat}'s turn.")
REVERSED = _events.add("reversed", "The direction of play is reversed.")
UNDONE = _events.add("undone", "The last move is taken back.")
STARTED_AGAIN = _events.add("started_again", "A new game begins.")
OUT = _events.add("out", "{seat} drops out.")
RESIGNED = _events.add("resigned", "{seat} resigns.")
BACK = _events.add("back", "{seat} comes back.")
_REASON = "{reason} is the ending's own sentence, if it has one."
WON = _events.add("won", "The game is won by {winners}. {reason}", _REASON)
DRAWN = _events.add("drawn", "The game is drawn. {reason}", _REASON)
LOST = _events.add("lost", "The game is lost. {reason}", _REASON)
SCORED = _events.add("scored", "The game is over. {reason}", _REASON)

_story = Catalogue("hoyle.story", "A part of the story.")
REPEATED = _story.add("repeated", "{event} ({count} times).")
ROLLS = _story.add("rolls", "The rolls are {values}.", "Several dice, one after the other.")
COPIES = _story.add("copies", "{card} x{count}", "Some copies of a card.")
MANY_CARDS = _story.add("many_cards", "{count} cards", "They are too many to name.")

_prompts = Catalogue("hoyle.prompt", "What a seat is asked, or may answer.")
CHOOSE = _prompts.add("choose", "Choose: {action}.")
CHOOSE_A_MOVE = _prompts.add("choose_a_move", "Choose a move.")
_NAME = "{name} is the name of the choice."
CHOOSE_A_CARD = _prompts.add("a_card", "For {name}, choose a card from {zone}.", _NAME)
CHOOSE_CARDS = _prompts.add(
    "cards",
    "For {name}, choose {count} card from {zone}.",
    _NAME,
    plural="For {name}, choose {count} cards from {zone}.",
)
CHOOSE_SOME_CARDS = _prompts.add(
    "some_cards", "For {name}, choose {least} to {count} cards from {zone}.", _NAME
)
CHOOSE_ANY_CARDS = _prompts.add("any_cards", "For {name}, choose any cards from {zone}.", _NAME)
CHOOSE_WORTH = _prompts.add(
    "worth", "For {name}, choose cards from {zone} that make exactly {count} in {column}.", _NAME
)
REACT = _prompts.add("react", "You may react to {action}.")
_OPENING = "It comes before the question."
PART_OF = _prompts.add("part_of", "You chose to {action}.", _OPENING)
ASKED = _prompts.add("asked", "It is {seat}'s turn, and you are asked.", _OPENING)
ASKED_IN = _prompts.add("asked_in", "{seat} chose to {action}, and you are asked.", _OPENING)
SUM_SO_FAR = _prompts.add("sum_so_far", "You have {reached} of {needed}, and {count} to go.")
CARDS_TO_GO = _prompts.add("cards_to_go", "Choose {count} more.")
CARDS_SO_FAR = _prompts.add("cards_so_far", "You have chosen {count} so far.")
ONLY_PASS = _prompts.add("only_pass", "You can only pass.")
ONLY_PASS_UNSEEN = _prompts.add(
    "only_pass_unseen", "You can only pass, and are asked so that nobody else can tell."
)
PASS_CHOICE = _prompts.add("pass_choice", "Pass: no {name}", _NAME)
PASS_ACTION = _prompts.add("pass_action", "Pass: do not {name}", "{name} is an action.")
PASS_ACTIONS = _prompts.add("pass_actions", "Pass: do nothing")
PASS_REACTION = _prompts.add("pass_reaction", "Pass: do not react")
FIGURE = _prompts.add("figure", "{name}: {value}", "A figure that has no label of its own.")
MARK = _prompts.add("mark", "{name}", "The same, for a flag that is set.")
DO_NOTHING = _prompts.add("do_nothing", "Do nothing.")
CHOOSE_NOTHING = _prompts.add("choose_nothing", "Choose nothing.")
CHOOSE_NO_MORE = _prompts.add("choose_no_more", "Choose no more cards.")
DO_NOT_REACT = _prompts.add("do_not_react", "Do not react.")

_refusals = Catalogue("hoyle.refusal", "Why a move is refused.")
BREAKS_RULE = _refusals.add("breaks_rule", "That breaks the rule `{rule}`.")
NOT_NOW = _refusals.add("not_now", "You cannot choose {value} now.")
NOT_WITH = _refusals.add("not_with", "You cannot choose {value} with {other}.")
NOT_A_CHOICE = _refusals.add("not_a_choice", "That is not one of the choices.")
NOT_YOUR_CARD = _refusals.add("not_your_card", "{card} is not among the cards that you can choose.")
NOT_THERE = _refusals.add("not_there", "That card is not to be chosen at position {position}.")
NO_CARD_AT = _refusals.add("no_card_at", "There is no card to choose at position {position}.")
LEAVES_NO_CHOICE = _refusals.add("leaves_no_choice", "That would leave nothing to choose next.")
LEAVES_NO_MOVE = _refusals.add("leaves_no_move", "That would leave no move to go on with.")
NOTHING_TO_CHOOSE = _refusals.add("nothing_to_choose", "That leaves nothing to choose from.")
CANNOT_ADD_UP = _refusals.add("cannot_add_up", "Your cards cannot add up to that.")
TOO_MUCH = _refusals.add("too_much", "{card} is worth {worth}, which is too much: {left} is due.")
LACKS_CARDS = _refusals.add("lacks_cards", "You lack the cards for that.")
TOO_FEW_CARDS = _refusals.add("too_few_cards", "You must choose more cards first.")
BEGUN = _refusals.add("begun", "You have begun to choose cards.")
LAST_RESORT = _refusals.add("last_resort", "You may {action} only if you have no other move.")
GAME_OVER = _refusals.add("game_over", "The game is over.")
HAS_RESIGNED = _refusals.add("resigned", "{seat} has resigned already.")
NOT_TO_MOVE = _refusals.add("not_to_move", "It is for {seats} to move.")
NOT_YOURS = _refusals.add("not_yours", "That move is {seat}'s to make.")
NO_TAKE_BACK = _refusals.add(
    "no_take_back",
    "You can take back only your own latest move, "
    "and not once chance has fallen or something hidden may have been shown.",
)

_typing = Catalogue("hoyle.typing", "A typed move is not understood. {choices} are moves to type.")
TOO_LONG = _typing.add("too_long", "That is too long for a move. Choose {choices}.")
EMPTY = _typing.add("empty", "No move is given. Choose {choices}.")
AMBIGUOUS = _typing.add("ambiguous", "More than one move fits. Choose {choices}.")
NO_SUCH_OUTCOME = _typing.add("outcome", "Chance cannot give `{typed}` now. Choose {choices}.")
MISFIT = _typing.add("misfit", "`{typed}` does not fit `{usage}`. Choose {choices}.")
NOT_ON_OFFER = _typing.add("not_on_offer", "`{typed}` is not on offer now. Choose {choices}.")
NOT_ON_OFFER_NEAR = _typing.add(
    "not_on_offer_near", "`{typed}` is not on offer now; did you mean `{near}`? Choose {choices}."
)
UNKNOWN = _typing.add("unknown", "Nothing is called `{typed}`. Choose {choices}.")
UNKNOWN_NEAR = _typing.add(
    "unknown_near", "Nothing is called `{typed}`; did you mean `{near}`? Choose {choices}."
)

TEXTS = (*_names, *_lists, *_events, *_story, *_prompts, *_refusals, *_typing)
