"""A sample of each kind of line, by its first word, and hints for other languages' habits.

The commonest lines come first, as an error shows the first few. A test parses every sample.
"""

RULES = {
    "action": "action play(card: hand[me]):",
    "shown": 'shown some_definition(player) "{some_definition(player)} points"',
    "define": "define double(n) = 2 * n",
    "zone": "zone hand per seat: seen by its owner",
    "var": "var bid per seat: 0..13 = 0",
    "flow": "flow:",
    "language": "language 1",
    "game": 'game "Its name"',
    "variant": 'variant "Its name" of some_game with other_variant',
    "seats": "seats red, blue",
    "players": "players 2..4",
    "setting": "setting rounds = 3 in 1..9",
    "kind": "kind colour: black, white",
    "cards": "cards pack: 1 of each rank, suit",
    "card": 'card Sun: "What it does."',
    "effects": "effects nest 12 deep",
    "board": "board:",
    "places": "places town: Here, There",
    "links": "links track:",
    "ring": "ring track of 40",
    "line": "line home of 4 per seat",
    "grid": "grid cell 3 by 3",
    "hex": "hex grid cell a..k by 1..11",
    "pieces": "pieces army: tower, scout",
    "place": "place camp per seat",
    "lane": "lane Here - w1 - There",
    "piece": "piece token per seat, 1..4 at camp[owner]",
    "secret": "secret action bid(amount: 1..9):",
    "procedure": "procedure punish(victim):",
    "when": "when its_name: some_card enters hand[player]:",
    "win": "win its_name: hand[me] is empty",
    "lose": "lose its_name: chips[me] = 0",
    "draw": "draw its_name: turn >= 100",
    "end": "end its_name: deck is empty",
    "always": "always its_name: count(deck) <= 52",
    "never": 'never its_name: token[me] lands on camp  else "Why not."',
    "example": "example its_name:",
    "set": "set some_setting = 3",
    "add": "add to some_table: Here, There",
    "remove": "remove some_rule",
    "replace": "replace some_rule(card) = original(card) + 1",
    "offer": "offer new_action with old_action",
    "overturns": "overturns some_example, other_example",
    "in": "in action some_action:",
}

STEPS = {
    "move": "move card to discard",
    "require": 'require its_name: card in hand[me]  else "Why not."',
    "choose": "choose keep: 2 cards from hand[me]",
    "if": "if hand[me] is empty:",
    "say": 'say "{me} wins."',
    "let": "let total = 1 + 2",
    "add": "add 1 to round",
    "subtract": "subtract 1 from round",
    "may": "may choose some_action",
    "roll": "roll die: 1..6",
    "deal": "deal 5 from deck to hand[me]",
    "shuffle": "shuffle discard into deck",
    "turn": "turn card face up",
    "show": "show hand[me] to next(me)",
    "do": "do some_procedure(me)",
    "else": "else:",
    "for": "for each player in seat:",
    "repeat": "repeat 3 times:",
    "take": "take turns:",
    "everyone": "everyone at once:",
    "step": "step its_name:",
    "stop": "stop",
    "play": "play reverses",
    "undo": "undo last move keeping some_variable",
    "start": "start again keeping some_variable",
    "cancel": "cancel",
    "discloses": "discloses hand",
    "original": "original",
}

CARD_LINES = {
    "effect": "effect:",
    "when": "when its_name: it enters played[player]:",
    "reaction": "reaction its_name from hand[victim] before some_procedure(victim):",
    "while": "while in played[holder]:",
}

EDITS = {
    "before": "before some_step:",
    "after": "after some_step:",
    "replace": "replace some_step:",
    "remove": "remove some_step",
    "at": "at end:",
}

CARD_EDITS = {**CARD_LINES, **EDITS, "require": STEPS["require"], "let": STEPS["let"]}

EXAMPLE_LINES = {
    "given": "given token[red] at track[5], hand[red] = Sun Moon",
    "then": "then red in winners",
    "chance": "chance gives 6 2",
    "players": "players 4",
    "set": "set some_setting = 3",
}

FOREIGN_OPENINGS = {
    word: mend
    for words, mend in {
        "elif elsif elseif": "write `else if`",
        "otherwise": "write `else:`, or indent this line further to continue a `choose`",
        "while until loop": "write `repeat until ...:`",
        "foreach": "write `for each`",
        "reverse": "write `play reverses`",
        "break": "write `stop`",
        "return leave exit": "write `stop NAME`, with the name of the action or procedure",
        "continue pass": "put the steps that may be skipped under an `if`",
        "restart reset": "write `start again`",
        "print log tell announce": 'write `say "..."`',
        "def function func fn rule": "write `define` for a value, or `procedure` for steps",
        "variable": "write `var`",
        "trigger on": "write `when its_name: its cause:`",
        "call run": "write `do some_procedure`",
        "set": "write `some_variable = value`, with no `set`",
        "flip": "write `turn card face up`",
        "draw": "write `deal 1 from deck to hand[me]`",
        "discard put give": "write `move card to some_zone`",
        "reveal": "write `show`",
        "delete": "write `remove`",
        "change override modify": "write `replace`, `set` or `in action ...:`",
        "import include use extends": "a variant names what it builds on: `of some_game with ...`",
        "assert expect check": "write `require` in an action, or `then` in an example",
    }.items()
    for word in words.split()
}

FOREIGN_SIGNS = {
    sign: mend
    for signs, mend in {
        "==": "write `is`, or a single `=`",
        "!= <> ≠": "write `is not`",
        "!": "write `not`",
        "&& &": "write `and`",
        "|| |": "write `or`",
        "=>": "write `>=`",
        "=<": "write `<=`",
        "+= ++": "write `add 1 to some_variable`",
        "-=": "write `subtract 1 from some_variable`",
        ":=": "write `=`",
        "... …": "a range has two dots, as in `1..6`",
        "%": "write `mod` for a remainder",
        "÷": "write `/`",
        "//": "a comment starts with `#`, and `/` by itself divides and rounds down",
        "<->": "a plain `-` is a link both ways",
        ";": "put each step on a line of its own",
        "{ }": "a block is a colon and indented lines, and a list goes in round brackets",
        "?": "write `if a then b else c`",
        "\\": "to continue a line, just indent the next one further",
    }.items()
    for sign in signs.split()
}
