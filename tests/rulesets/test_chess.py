"""Chess beside python-chess, OpenSpiel and the published perft counts."""

from functools import cache
from itertools import chain, cycle
from random import Random
from textwrap import indent

import chess
import pyspiel
import pytest

import hoyle

PERFT = {
    "start": (chess.STARTING_FEN, [20, 400, 8_902, 197_281]),
    "kiwipete": (
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        [48, 2_039, 97_862],
    ),
    "3": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", [14, 191, 2_812]),
    "4": ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", [6, 264, 9_467]),
    "5": ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", [44, 1_486, 62_379]),
    "6": (
        "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
        [46, 2_079, 89_890],
    ),
}
"""The positions and counts of the Chess Programming Wiki's "Perft Results"."""


@cache
def rules_from(fen):
    """Chess from another position, with white to move, as a house rule."""
    board = chess.Board(fen)
    corners = ", ".join(chess.SQUARE_NAMES[n] for n in chess.SquareSet(board.castling_rights))
    return hoyle.loads(
        f'variant "Position" of chess\n'
        f"replace var may_castle per corners = it in ({corners}), bookkeeping\n"
        f"replace var man per square: chessman or none = picture:\n{indent(str(board), '    ')}"
    )


def set_up(fen):
    return rules_from(fen).new_game(engine="wasm")


def perft(game, depth):
    moves = () if game.over else game.legal_moves()
    if depth == 1:
        return len(moves)
    total = 0
    for move in moves:
        child = game.copy()
        child.play(move)
        total += perft(child, depth - 1)
    return total


def uci(move):
    origin, target, *kind = move.args
    return origin + target + "".join(chess.piece_symbol(chess.PIECE_NAMES.index(k)) for k in kind)


@pytest.mark.sampled(2)
@pytest.mark.parametrize("position", PERFT)
def test_chess_has_the_published_perft_counts(position):
    fen, counts = PERFT[position]
    game = set_up(fen)
    assert [perft(game, depth) for depth in range(1, len(counts) + 1)] == counts


@pytest.mark.sampled(2)
@pytest.mark.parametrize("position", PERFT)
def test_chess_offers_the_moves_of_python_chess(position):
    board, random = chess.Board(PERFT[position][0]), Random(1)
    game = set_up(PERFT[position][0])
    while not game.over and any(board.legal_moves) and len(board.move_stack) < 80:
        moves = {uci(move): move for move in game.legal_moves()}
        assert sorted(moves) == sorted(move.uci() for move in board.legal_moves)
        board.push_uci(chosen := random.choice(sorted(moves)))
        game.play(moves[chosen])


def test_a_move_may_leave_out_its_action():
    game = hoyle.load("chess").new_game()
    for text in ("e2 e4", "E7 E5", "g1 f3", "b8 c6", "f1 c4", "g8 f6", "e1 g1"):
        game.play(text)
    assert game.view(None)["vars"]["man.f1"] == "rook.white"
    assert [game.why_not(text).rule for text in ("e4 e3", "e8 g8", "f8 f5", "c6", "e9 e5")] == [
        "own_piece",
        "clear",
        "move",
        "ambiguous_move",
        "unknown_move",
    ]


def test_a_promotion_needs_its_kind():
    game = set_up("8/P6k/8/8/8/8/8/4K3 w - - 0 1")
    assert game.why_not("a7 a8").rule == "ambiguous_move"
    game.play("a7 a8 rook")
    assert game.view(None)["vars"]["man.a8"] == "rook.white"


def ending(board):
    """The rule that ends the game, by python-chess."""
    tests = {
        "checkmate": board.is_checkmate(),
        "stalemate": board.is_stalemate(),
        "repetition": board.is_repetition(),
        "insufficient_material": board.is_insufficient_material(),
        "fifty_moves": board.halfmove_clock >= 100,
    }
    return next((name for name, holds in tests.items() if holds), None)


def test_chess_ends_as_openspiel_and_python_chess_say():
    rules, peer, endings = hoyle.load("chess"), pyspiel.load_game("chess"), set()
    for seed in (0, 3, 4, 5, 6, 50):
        game, random = rules.new_game(engine="wasm"), Random(seed)
        state, board = peer.new_initial_state(), chess.Board()
        while not state.is_terminal():
            moves = {uci(move): move for move in game.legal_moves()}
            assert len(moves) == len(state.legal_actions()) and not ending(board)
            events = game.play(moves[chosen := random.choice(sorted(moves))])
            state.apply_action(state.parse_move_to_action(chosen))
            board.push_uci(chosen)
        assert [game.scores["black"], game.scores["white"]] == state.returns()
        assert game.over and events[-1].rule == ending(board)
        endings.add(ending(board))
    assert len(endings) == 5


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    ("fen", "opening", "shuffle"),
    [
        (chess.STARTING_FEN, "", "g1f3 g8f6 f3g1 f6g8"),
        # Castling is lost on the way.
        ("r3k3/8/8/8/8/8/8/R3K3 w Qq - 0 1", "", "a1b1 a8b8 b1a1 b8a8"),
        # The same squares come again with the other side to move.
        (
            "r3k3/8/8/8/8/8/8/R3K3 w - - 0 1",
            "",
            "a1a2 a8b8 a2a3 b8a8 a3a1 a8b8 a1a2 b8a8 a2a3 a8b8 a3a1 b8a8",
        ),
        # A capture en passant is open, out of reach, and barred by a pin.
        ("4k3/8/8/8/3p4/8/4P3/4K3 w - - 0 1", "e2e4", "e8d8 e1d1 d8e8 d1e1"),
        ("4k3/8/8/8/2p5/8/4P3/4K3 w - - 0 1", "e2e4", "e8d8 e1d1 d8e8 d1e1"),
        ("3k4/8/8/8/3p4/8/4P3/3RK3 w - - 0 1", "e2e4", "d8d7 e1f1 d7d8 f1e1"),
    ],
)
def test_a_position_is_the_same_when_python_chess_says_so(fen, opening, shuffle):
    game, board = rules_from(fen).new_game(engine="interpreter"), chess.Board(fen)
    for text in chain(opening.split(), cycle(shuffle.split())):
        game.play(f"{text[:2]} {text[2:]}")
        board.push_uci(text)
        assert game.over == board.is_repetition()
        if game.over:
            break
