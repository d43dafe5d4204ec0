"""python-chess refuses illegal moves and undeclared options itself, and logs a PV that it cannot play."""

import logging
import time

import chess
import chess.engine
import pytest
from chess.engine import Limit


@pytest.fixture(autouse=True)
def no_complaints(caplog):
    yield
    assert [
        record.message for record in caplog.get_records("call") if record.levelno >= logging.WARNING
    ] == []


def play_out(board, choose):
    while not board.is_game_over(claim_draw=True):
        result = choose(board)
        assert result.info["pv"][0] == result.move
        board.push(result.move)
    return board


def test_more_nodes_win_a_game_with_either_colour(engine):
    for strong in chess.COLORS:

        def choose(board, strong=strong):
            # Each move is a new game, or the weak side would read the strong side's table.
            limit = Limit(nodes=30_000 if board.turn == strong else 1)
            return engine.play(board, limit, info=chess.engine.INFO_ALL, game=object())

        assert play_out(chess.Board(), choose).outcome(claim_draw=True).winner == strong


def test_a_game_in_which_both_sides_ponder(engine, program, caplog):
    caplog.set_level(logging.DEBUG, "chess.engine")
    limit = Limit(white_clock=0.5, black_clock=0.5, white_inc=0.01, black_inc=0.01, remaining_moves=300)
    with chess.engine.SimpleEngine.popen_uci(program, timeout=60) as black:
        players = {chess.WHITE: engine, chess.BLACK: black}
        board = chess.Board()
        while not board.is_game_over(claim_draw=True):
            board.push(players[board.turn].play(board, limit, ponder=True).move)
    assert "<< ponderhit" in caplog.text and "<< stop" in caplog.text


def test_multipv_gives_distinct_moves_from_best_to_worst(engine):
    engine.configure({"UCI_ShowWDL": True, "Threads": 2, "Move Overhead": 100})
    lines = engine.analyse(chess.Board(), Limit(depth=10), multipv=5)
    scores = [line["score"].white() for line in lines]
    assert len({line["pv"][0] for line in lines}) == 5
    assert scores == sorted(scores, reverse=True)
    assert all(line["wdl"].white().total() == 1000 and line["depth"] == 10 for line in lines)


def test_endless_analysis_streams_until_it_is_stopped(engine):
    with engine.analysis(chess.Board()) as analysis:
        next(info for info in analysis if info.get("depth", 0) >= 10)
        time.sleep(0.05)
    assert analysis.wait().move == analysis.info["pv"][0]


def test_chess960_games_with_castling(engine):
    castlings = 0
    for number in range(0, 960, 80):
        board = play_out(
            chess.Board.from_chess960_pos(number),
            lambda board: engine.play(board, Limit(nodes=2000), info=chess.engine.INFO_ALL),
        )
        while board.move_stack:
            castlings += board.is_castling(board.pop())
    assert castlings > 0
