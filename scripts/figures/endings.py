"""Hard wins without tablebases, against a defender who has them."""

import random
from collections.abc import Iterator

import chess
import chess.engine
import chess.syzygy

from figures import Setup, start

NODES = 100_000
GAMES = 100


def random_wins(tables: chess.syzygy.Tablebase, pieces: str) -> Iterator[chess.Board]:
    """White is to move and wins, but not by a capture at once."""
    rng = random.Random(pieces)
    while True:
        board = chess.Board(None)
        for letter, square in zip(pieces, rng.sample(chess.SQUARES, len(pieces)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if board.is_valid() and tables.probe_wdl(board) == 2 and tables.probe_dtz(board) > 1:
            yield board


def longest_defence(tables: chess.syzygy.Tablebase, board: chess.Board) -> chess.Move:
    def worth(move: chess.Move) -> tuple[int, int]:
        after = board.copy(stack=False)
        after.push(move)
        return -tables.probe_wdl(after), tables.probe_dtz(after)

    return max(board.legal_moves, key=worth)


def is_won(engine: chess.engine.SimpleEngine, tables: chess.syzygy.Tablebase, board: chess.Board) -> bool:
    game = object()
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        if board.turn == chess.WHITE:
            board.push(
                engine.play(board, chess.engine.Limit(nodes=NODES), game=game).move or chess.Move.null()
            )
        else:
            board.push(longest_defence(tables, board))
    return board.is_checkmate() and board.turn == chess.BLACK


def measure(setup: Setup) -> Iterator[str]:
    with (
        chess.syzygy.open_tablebase(str(setup.data / "chess/syzygy")) as tables,
        start(setup.engine) as engine,
    ):
        for name, pieces in (("bishop and knight", "KBNk"), ("queen against rook", "KQkr")):
            boards = random_wins(tables, pieces)
            wins = sum(is_won(engine, tables, next(boards)) for _ in range(GAMES))
            yield f"{name}: won {wins} of {GAMES} at {NODES} nodes a move"
