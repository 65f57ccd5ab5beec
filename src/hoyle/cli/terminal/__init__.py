"""A game at the terminal, for any ruleset.

All that a person is shown comes from their seat's view, events and legal moves. `session` is the
game loop, `turn` reads commands, `menu` lists and matches moves, `picture` shows a position,
`story` narrates events, and `screen` reads lines and hides one person's screen from the next.
"""
