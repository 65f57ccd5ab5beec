"""Klondike, played beside OpenSpiel's `solitaire` from the same deal.

The peer turns three cards at a time, and may play any that this could bring up. It also leaves out
moves that repeat a position, and a king's move to a space from a space or from a foundation. So
its moves must be legal here, and where it leaves none out, the moves on the table are the same.
"""

from random import Random

import pyspiel
import pytest

import hoyle

SIGNS = str.maketrans({"♠": "S", "♥": "H", "♣": "C", "♦": "D", "T": "10"})
HOME, SPACE = "home", "space"


def piles(game, family):
    zones = game.view(hoyle.REFEREE)["zones"]
    return {n.split(".")[-1]: z["copies"] for n, z in zones.items() if n.split(".")[0] == family}


def top(copies):
    return copies[-1]["card"] if copies else None


def our_moves(game):
    """Each move of a card, by that card and where it goes."""
    columns, homes, found = piles(game, "column"), piles(game, "foundation"), {}
    for move in game.legal_moves():
        match move.action, *move.args:
            case ("play", card, onto) | ("shift", _, card, onto):
                found[card, top(columns[str(onto)]) or SPACE] = move
            case "take_back", suit, onto:
                found[top(homes[suit]), top(columns[str(onto)]) or SPACE] = move
            case "play_home", card:
                found[card, HOME] = move
            case "home", pile:
                found[top(columns[str(pile)]), HOME] = move
    return found


def their_moves(state):
    found = {}
    for action in state.legal_actions():
        if "←" in (text := state.action_to_string(action).translate(SIGNS)):
            target, card = (part.strip() for part in text.split("←"))
            onto = target if target[-1] in "SHCD" else SPACE
            found[card, HOME if target[-1] == card[-1] else onto] = action
    return found


def their_columns(state):
    table = str(state).split("TABLEAUS    : ")[1].split("TARGETS")[0].translate(SIGNS)
    return [line.split() for line in table.splitlines() if line.strip()]


def reveal(state, cards):
    for card in cards:
        outcomes = {state.action_to_string(a).translate(SIGNS): a for a in state.legal_actions()}
        state.apply_action(outcomes[f"Reveal{card}"])


@pytest.mark.parametrize("seed", range(4))
def test_the_table_is_the_same_after_every_move(seed):
    game = hoyle.load("klondike", settings={"patience": 1000}).new_game(seed=seed)
    state, random = pyspiel.load_game("solitaire").new_initial_state(), Random(seed)
    reveal(state, map(top, piles(game, "column").values()))
    reveal(state, [card["name"] for card in game.view(hoyle.REFEREE)["zones"]["stock"]["cards"]])
    is_complete, played = True, 0
    while played < 40 and (theirs := their_moves(state)):
        columns = piles(game, "column")
        on_table = {c["card"] for p in (columns | piles(game, "foundation")).values() for c in p}
        ours = {move for move in our_moves(game) if move[0] in on_table}
        expected = {move for move in theirs if move[0] in on_table}
        assert expected <= ours
        assert not is_complete or all(onto == SPACE for _, onto in ours - expected)
        card, _ = chosen = random.choice(sorted(theirs))
        while card not in on_table and top(piles(game, "waste")["waste"]) != card:
            game.play("redeal" if game.why_not("draw") else "draw")
        covered = {c["card"] for p in columns.values() for c in p if not c["face_up"]}
        game.play(our_moves(game)[chosen])
        state.apply_action(theirs[chosen])
        columns = piles(game, "column").values()
        reveal(state, covered & set(map(top, columns)))
        seen = [[c["card"] if c["face_up"] else "🂠" for c in pile] for pile in columns if pile]
        assert sorted(seen) == sorted(their_columns(state))
        is_complete, played = card not in on_table, played + 1
    assert played > 0
