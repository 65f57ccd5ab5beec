import pytest

OURS = 'variant "Ours" of race\n'


@pytest.fixture
def offered(editor, uri, race):
    return lambda text: {item.label for item in editor.at(uri, text, "completion")}


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("in action |", "run wait"),
        ("in procedure r|", "rest"),
        ("in action run:\n    after |", "fresh landing pay travel"),
        ("in run:\n    remove pay, t|", "fresh landing pay travel"),
        ("in action run:\n    replace require |", "fresh"),
        ("in flow:\n    before |", "refill"),
        ("in flow:\n    at |", "start end"),
        ("in flow:\n    at end: choose |", "run wait secretly as"),
        ("in flow:\n    at end: choose as in |", "refill rest flow pay travel"),
        ("in flow:\n    at end:\n        choose run otherwise w|", "run wait"),
        ("remove wait\noffer |", "run"),
        ("action jump:\n    do |\noffer jump with run", "rest effect"),
        ("action jump:\n    do\noffer |", "run wait jump"),
        ("action jump(c: hand[me]):\n    if c.|", "steps"),
        ("action jump:\n    if runner[me].|", "at owner"),
        ("action jump:\n    if runner[me].at.|", "number"),
        ("action jump:\n    let spot = ahead(runner[me].at, 1)\n    if spot.|", "number"),
        ("action jump:\n    if count(c in hand[me] where (if true then c.|", "steps"),
        ("when t: c in boost enters deck:\n    let best = c\n    if best.|", "steps"),
        ('action jump:\n    say "So {me.|', "number tired"),
        ("in action run:\n    require big: card.|", "steps"),
        ("var leader: seat or |", "none"),
        ("set Small.|", "count steps"),
        ("zone pile per seat: seen by its |", "owner team"),
        ("example e:\n    red |", "plays resigns can cannot"),
        ("example e:\n    red cannot run Small because |", "fresh"),
        ("example e:\n    set |", "goal"),
        ("example e:\n    then true\noverturns |", "e"),
        ("action jump:\n    me gets |", "another"),
        ("action |", ""),
        ("action jump:\n    let |", ""),
        ("# set |", ""),
        ('action jump:\n    "Go to |', ""),
        ('action jump:\n    say "{me} goes |."', ""),
    ],
)
def test_just_what_fits_is_offered(offered, text, labels):
    assert offered(OURS + text) == set(labels.split())


@pytest.mark.parametrize(
    ("text", "among", "not_among"),
    [
        ("|", "action replace set zone", "require goal"),
        ("action jump:\n    |", "require move choose tired", "zone else before"),
        ("action jump:\n    if true: stop\n    |", "else move", "zone"),
        ("in action run:\n    |", "before after require", "zone"),
        ("in action run:\n    require x: |", "card landing goal hand Small count not", "pay run"),
        ("replace action run:\n    |", "original landing", "zone"),
        ("replace reach(c) = 1 + |", "c original reach", "landing"),
        ("replace |", "reach action zone", "hand"),
        ("define far(a, b) = a\n    + |", "a b goal", "original action"),
        ("define far = any x in seat: |", "x", "landing"),
        ("define far = sum(| for x in seat)", "x", "landing"),
        ("action jump(n: 1..3):\n    oops ) (\n    let a = 1\n    if |\n    let b = 2", "n a", "b"),
        ("action jump:\n    if true:\n        let a = 1\n    if |", "goal", "a"),
        ("action jump:\n    step s:\n        roll die: 1..6\n    if |", "die", "s"),
        ("action jump:\n    for each p in seat:\n        if |", "p", "each"),
        ("action jump:\n    let a =\n    if (:\n        let b = 1\n        if |", "a b", "x"),
        ("define far = sum(|\n    for x in seat)", "x", "landing"),
        ("in action run:\n    at start:\n        let a = go|al", "card", "landing a"),
        ("action jump:\n    for each p in seat: stop\n    if |", "me", "p"),
        ("action jump:\n    choose a: seat, b: 1..2 where |", "a b", "run"),
        ("when t: c in boost enters hand[who]:\n    if |", "c who", "t"),
        ('action jump(n: 1..3):\n    say "a {|}"', "n me goal", "move"),
        ("action jump:\n    move runner[me] |", "to", "goal"),
        ("example e:\n    red plays |", "run wait", "rest goal"),
        ("board:\n    lane way per seat: track[|", "owner", "zone"),
        ("zone pile per seat: seen by |", "everybody nobody others its owner red", "zone run"),
    ],
)
def test_the_names_and_keywords_suit_the_place(offered, text, among, not_among):
    labels = offered(OURS + text)
    assert set(among.split()) - labels == set()
    assert set(not_among.split()) & labels == set()


def test_a_heading_offers_games_and_their_variants(offered):
    assert {"race", "keezen"} <= offered('variant "Ours" of |')
    variants = offered('variant "Ours" of keezen with |')
    assert "teams" in variants and "canal" not in variants


def test_names_come_from_the_variants_that_it_builds_on(offered):
    line = "\ndefine ally = |"
    assert {"partner", "7H"} <= offered('variant "Ours" of keezen with exchange' + line)
    assert "partner" not in offered('variant "Ours" of keezen' + line)


@pytest.mark.parametrize("typed", ["Bi", "'Big P"])
def test_a_name_with_a_space_replaces_the_typed_word_in_quotes(editor, uri, race, typed):
    items = editor.at(uri, f"{OURS}define best = {typed}|", "completion")
    (edit,) = (item.text_edit for item in items if item.label == "Big Push")
    assert edit.new_text == "'Big Push'"
    assert (edit.range.start.character, edit.range.end.character) == (14, 14 + len(typed))
