"""The words in a drawing of the board."""

from hoyle.wording import Catalogue

TEXTS = Catalogue("hoyle.drawing", "In a drawing of the board, where room is short.")
WAY_ON = TEXTS.add("way_on", "start {field}", "Where a seat's pieces join a ring.")
WAY_OFF = TEXTS.add("way_off", "exit after {field}", "Where a seat's pieces leave a ring.")
LAST_MOVE = TEXTS.add("last_move", "last move", "In the key, after the mark for it.")
CAPTURE = TEXTS.add("capture", "can be captured", "In the key, after the mark for it.")
COUNT = TEXTS.add("count", "number of {name}", "In the key, after `xN`.")
FREE_LINKS = TEXTS.add("free_links", "Unclaimed:", "Links follow.")
