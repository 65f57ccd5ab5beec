"""The terminal's own texts."""

from hoyle.wording import Catalogue

TEXTS = Catalogue("hoyle.terminal", "In `hoyle play`.")
_TYPED = "Commands are typed in English."

HELP = TEXTS.add(
    "help",
    """\
Type a move's number, or the move itself. A part of a move narrows the list,
and an empty line shows it all again. A piece may go by its token on the board,
and a cell of a grid by its column and row.

  hint          what a bot would play
  undo          take back your last move, if nothing has come to light
  look [ZONE]   the position again, or the cards that you can see in a zone
  card [NAME]   what a card does, or what each does
  rules [NAME]  the rules in short, one of them in full, or `all`
  save [FILE]   save the game
  resign        give up, and let the others play on
  quit          leave

If a move has the name of a command, put / before the command.""",
    _TYPED,
)

WITH_VARIANTS = TEXTS.add("with_variants", "{game}, with {variants}")
PLAYING = TEXTS.add("playing", "Playing:", "The seats follow.")
YOU = TEXTS.add("you", "you", "Who has a seat.")
A_PERSON = TEXTS.add("a_person", "a person", "Who has a seat.")
WELCOME = TEXTS.add("welcome", "Type a move or its number. `help` lists the commands.", _TYPED)
CANNOT_HIDE = TEXTS.add(
    "cannot_hide", "This is no terminal that can be wiped, so hands will stay in sight."
)
PASS_TO = TEXTS.add("pass_to", "Pass the terminal to {seat}, and press Enter.")
TO_MOVE = TEXTS.add("to_move", "{seat} to move.")
BARRED = TEXTS.add(
    "barred", "Not possible now: {actions}. Type one to learn why, or `rules` to read about it."
)
WHICH_ONE = TEXTS.add("which_one", "Which one? An empty line goes back.")
UNLISTED = TEXTS.add("unlisted", "Choose a number from {first} to {last}, or type `help`.", _TYPED)
WAYS = TEXTS.add("ways", "{start} ... ({count} ways)", "Moves that start alike.")
ROUTE = TEXTS.add("route", "{length} to {place}", "A route's length and its end.")
TO_PLACE = TEXTS.add("to_place", "to {place}", "Where some routes end.")
ENDS_ON = TEXTS.add("ends_on", "ends on {place}", "Of a move on the menu.")
CAPTURES = TEXTS.add("captures", "captures on {places}", "Of a move on the menu.")
ANY_CELL = TEXTS.add("any_cell", "Type a cell, such as {cell}.", "For a long menu.")
HINT = TEXTS.add("hint", "Hint:", "A move follows.")
NUMBER = TEXTS.add("number", "number {number}", "A move's number on the menu.")
NO_ZONE = TEXTS.add("no_zone", "There is no zone `{typed}`. This game has {zones}.")
NO_CARD = TEXTS.add("no_card", "There is no card `{typed}`.")
NO_CARD_NEAR = TEXTS.add("no_card_near", "There is no card `{typed}`; did you mean `{near}`?")
NO_TEXTS = TEXTS.add("no_texts", "No card in this game has a text.")

NOT_OWN_MOVE = TEXTS.add("not_own_move", "You can take back only your own latest move.")
TOO_LATE = TEXTS.add(
    "too_late",
    "That cannot be taken back. Chance has fallen since, or something hidden may have been shown.",
)
NOT_MOVED = TEXTS.add("not_moved", "You have not moved yet.")
TAKES_BACK = TEXTS.add("takes_back", "{seat} takes a move back.")
RESIGN_SURE = TEXTS.add("resign_sure", "Resign? It cannot be taken back. [y/N]")

SAVED = TEXTS.add("saved", "Saved. To go on later: {command}")
SAVED_ON_LEAVING = TEXTS.add("saved_on_leaving", "Saved. To go on: {command}")
ALREADY_SAVED = TEXTS.add("already_saved", "The game is saved. To go on: {command}")
SAVE_FIRST = TEXTS.add("save_first", "Save the game first? [y/N]")
YES = TEXTS.add("yes", "y", "How an answer of yes begins.")
NOT_SAVING = TEXTS.add("not_saving", "No longer saving after each move: {error}")
GOODBYE = TEXTS.add("goodbye", "Goodbye.")

WINS = TEXTS.add("wins", "Game over: {seat} wins.")
WIN = TEXTS.add("win", "Game over: {seats} win.", "More than one has won.")
DRAWN = TEXTS.add("drawn", "Game over: it is a draw.")
LOST = TEXTS.add("lost", "Game over: the game is lost.")
SCORED = TEXTS.add("scored", "Game over: it ends with a score.")
SCORES = TEXTS.add("scores", "Scores: {scores}")

EMPTY = TEXTS.add("empty", "empty", "Of a zone.")
CARDS = TEXTS.add("cards", "{count} card", plural="{count} cards")
HIDDEN_CARDS = TEXTS.add("hidden_cards", "{count} card, hidden", plural="{count} cards, hidden")
HIDDEN_RUN = TEXTS.add("hidden_run", "{count} hidden", "Cards in a row.")
FACE_DOWN_RUN = TEXTS.add("face_down_run", "{count} face down", "Cards in a row.")
FACE_DOWN = TEXTS.add("face_down", "face down", "Of one card.")
YOUR = TEXTS.add("your", "Your {zone}:", "Its cards follow.")
PICKED = TEXTS.add("picked", "Picked so far:", "Some cards follow.")
RESIGNED = TEXTS.add("resigned", "resigned", "Of a seat.")
OUT = TEXTS.add("out", "out", "Of a seat that has dropped out.")

REPLAY_HELP = TEXTS.add(
    "replay_help",
    "Enter goes on, b goes back, a number goes to that move, e to the end, and q leaves.",
    _TYPED,
)
REPLAY_MOVE = TEXTS.add("replay_move", "Move {number} of {total}")
REPLAY_SET_UP = TEXTS.add("replay_set_up", "The set-up")
AS_SEAT = TEXTS.add("as_seat", "{game}, as {seat} saw it.")
AS_SPECTATOR = TEXTS.add("as_spectator", "{game}, as the spectator saw it.")
AS_REFEREE = TEXTS.add("as_referee", "{game}, as the referee saw it.")
