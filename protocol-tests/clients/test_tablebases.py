"""Our Syzygy reader against python-chess's, on random positions of every table in the folder."""

import random
import shutil

import chess
import chess.engine
import chess.syzygy
import pytest
from chess.engine import Limit

TABLEBASE_WIN = 19_000


@pytest.fixture
def reference(engine, syzygy_folder):
    engine.configure({"SyzygyPath": str(syzygy_folder)})
    with chess.syzygy.open_tablebase(str(syzygy_folder)) as tables:
        yield tables


def random_positions(folder, per_table):
    rng = random.Random(1)
    for path in sorted(folder.glob("*.rtbw")):
        white, black = path.stem.split("v")
        found = 0
        while found < per_table:
            board = chess.Board(None)
            for letter, square in zip(white + black.lower(), rng.sample(chess.SQUARES, 7), strict=False):
                board.set_piece_at(square, chess.Piece.from_symbol(letter))
            board.turn = rng.choice(chess.COLORS)
            if board.is_valid() and any(board.legal_moves):
                found += 1
                yield board.mirror() if rng.random() < 0.5 else board


def verdict(line):
    score = line["score"].relative.score(mate_score=30_000)
    return (score > TABLEBASE_WIN) - (score < -TABLEBASE_WIN)


def plies_to_zeroing(tables, board, move):
    """Signed: positive if the move wins."""
    after = board.copy()
    after.push(move)
    if after.is_checkmate():
        return 1
    theirs = tables.probe_dtz(after)
    size = 1 if after.halfmove_clock == 0 else abs(theirs) + 1
    return size * ((theirs < 0) - (theirs > 0))


def test_every_move_has_the_reference_s_result_and_distance(engine, reference, syzygy_folder):
    """A move wins if its distance, which a table may round down by a ply, fits into the fifty moves."""
    for board in random_positions(syzygy_folder, 20):
        distances = {move: plies_to_zeroing(reference, board, move) for move in board.legal_moves}
        longest = max(map(abs, distances.values()))
        for plies_left in {min(max(plies, 2), 100) for plies in (longest, longest + 1)}:
            board.halfmove_clock = 100 - plies_left
            lines = engine.analyse(board, Limit(depth=1), multipv=500)
            expected = {
                move: (0 < plies < plies_left) - (0 < -plies < plies_left)
                for move, plies in distances.items()
            }
            assert {line["pv"][0]: verdict(line) for line in lines} == expected, board.fen()


def test_the_search_sees_a_win_in_the_tables_from_outside_them(engine, reference):
    board = chess.Board("8/5k2/8/8/8/2r5/1P5R/1K6 w - - 0 1")
    line = engine.analyse(board, Limit(depth=4))
    assert line["tbhits"] > 0 and verdict(line) == 1 and line["pv"][0].uci() == "b2c3"
    engine.configure({"SyzygyProbeLimit": 0, "Clear Hash": None})
    assert engine.analyse(board, Limit(depth=4))["tbhits"] == 0


def test_en_passant_counts(engine, reference):
    board = chess.Board("8/8/8/8/pP6/8/8/k6K b - b3 0 1")
    lines = engine.analyse(board, Limit(depth=1), multipv=500)
    expected = {move: plies_to_zeroing(reference, board, move) for move in board.legal_moves}
    assert {line["pv"][0]: verdict(line) for line in lines} == {
        m: (d > 0) - (d < 0) for m, d in expected.items()
    }


@pytest.mark.parametrize("fen", ["8/8/8/4k3/8/8/8/KBN5 w - - 0 1", "8/8/8/3kr3/8/8/8/KQ6 w - - 20 40"])
def test_hard_endings_are_won_at_depth_one(engine, reference, fen):
    board = chess.Board(fen)
    while not board.is_game_over() and not board.is_fifty_moves() and not board.is_repetition():
        board.push(engine.play(board, Limit(depth=1)).move)
    assert board.is_checkmate() and board.turn == chess.BLACK


def test_a_win_that_must_repeat_a_position_for_the_third_time_is_a_draw(engine, reference):
    board = chess.Board("8/8/8/8/8/2KPk3/8/8 b - - 0 1")
    for move in ["e3f4", "c3c4", "f4e3", "c4c3", "e3f4", "c3b2", "f4g4", "b2a1", "g4f3"]:
        board.push_uci(move)
    assert verdict(engine.analyse(board, Limit(depth=1))) == 0
    assert verdict(engine.analyse(chess.Board(board.fen()), Limit(depth=1))) == 1


def test_a_win_that_may_come_a_ply_late_counts_only_without_the_fifty_move_rule(engine, reference):
    board = chess.Board("5K2/N6B/8/8/8/k7/8/8 w - - 46 90")
    assert verdict(engine.analyse(board, Limit(depth=1))) == 0
    engine.configure({"Syzygy50MoveRule": False})
    assert verdict(engine.analyse(board, Limit(depth=1))) == 1


def test_a_drawn_position_of_the_tables_takes_little_of_the_clock(engine, reference):
    clock = Limit(white_clock=36_000, black_clock=36_000)
    played = engine.play(chess.Board("8/8/3k4/3r4/8/8/2R5/4K3 w - - 0 1"), clock, info=chess.engine.INFO_ALL)
    assert played.info["nodes"] < 2_000_000


def test_scrambled_tables_cannot_stop_the_engine(engine, syzygy_folder, tmp_path):
    rng = random.Random(2)
    for path in syzygy_folder.glob("K?vK.rtb?"):
        shutil.copyfile(path, tmp_path / path.name)
    boards = list(random_positions(tmp_path, 2))
    for _ in range(40):
        engine.configure({"SyzygyPath": ""})
        for path in sorted(tmp_path.iterdir()):
            data = bytearray((syzygy_folder / path.name).read_bytes())
            data[rng.randrange(min(len(data), 400))] = rng.randrange(256)
            path.write_bytes(data)
        engine.configure({"SyzygyPath": str(tmp_path)})
        assert all(engine.play(board, Limit(depth=2)).move in board.legal_moves for board in boards)
