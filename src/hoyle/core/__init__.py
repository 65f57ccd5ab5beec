"""The core: the small, closed set of operations that every ruleset becomes.

Every value is an integer of 32 bits. A flag is 0 or 1. A named thing is its index in
`Program.things`, where 0 is `none`. The whole state of a game, with the place where its flow
stands, is one flat array of such integers. A back end needs to know nothing else of the language.
"""

from hoyle.pickles import moved

moved("hoyle.core.tally", "hoyle.core.engine")
