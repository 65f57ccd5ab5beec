"""The words in a drawing of the board."""

from hoyle.wording import Catalogue

TEXTS = Catalogue("hoyle.drawing", "In a drawing of the board, where room is short.")
WAY_ON = TEXTS.add("way_on", "start {field}", "Where a seat's pieces join a ring.")
WAY_OFF = TEXTS.add("way_off", "exit after {field}", "Where a seat's pieces leave a ring.")
