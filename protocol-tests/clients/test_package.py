"""The Python package: its client, and a wheel that is installed away from the checkout."""

import ast
import os
import subprocess
import sys
import threading
import venv

import chess
import pytest
from conftest import ROOT

import sigmacut


@pytest.fixture
def client(program):
    with sigmacut.Engine(program) as running:
        yield running


def test_an_analysis_has_its_lines_and_a_refusal_costs_only_itself(client):
    with pytest.raises(sigmacut.RequestError, match="f5"):
        client.analyze(game="othello", position="f5f5")
    with pytest.raises(sigmacut.RequestError, match="too long"):
        client.analyze(position="e4 " * 400_000)
    found = client.analyze(position="1. f3 e5 2. g4", depth=4, lines=2)
    assert (found.move, found.mate, found.score, found.side) == ("Qh4#", 1, None, "black")
    assert [line.pv[0] for line in found.lines] == ["Qh4#", found.lines[1].move]


def test_a_whole_game_has_the_moves_and_the_result_that_python_chess_finds(client):
    board, moves, state = chess.Board(), [], client.state()
    while state.result is None:
        assert sorted(state.legal_moves) == sorted(board.san(move) for move in board.legal_moves)
        state = client.play(moves=moves, depth=1 if board.turn else 4)
        moves.append(state.move)
        board.push_san(state.move)
    assert state.result == {"1-0": 1, "0-1": 0, "1/2-1/2": 0.5}[board.result(claim_draw=True)]


def test_a_search_ends_by_its_progress_by_another_thread_or_by_an_exception(client):
    assert client.analyze(movetime=10**7, progress=lambda so_far: so_far.depth >= 3 and client.stop()).move
    begun = threading.Event()
    threading.Thread(target=lambda: begun.wait() and client.stop()).start()
    assert client.analyze(movetime=10**7, progress=lambda _: begun.set()).move
    with pytest.raises(ZeroDivisionError):
        client.analyze(movetime=10**7, progress=lambda _: 1 / 0)
    assert client.analyze(game="gomoku", position="h8g8i8a1j8a2k8a3", depth=2).move == "l8"


def test_a_review_marks_the_blunder(client):
    review = client.review('[White "Zoë"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0', depth=6)
    assert (review.players[0], review.moves[5].mark, review.summary[1].blunders) == ("Zoë", "blunder", 1)
    assert "Nf6 $4" in review.record


def test_a_missing_or_closed_program_is_an_engine_error(program, tmp_path):
    with pytest.raises(sigmacut.EngineError, match="cannot start"):
        sigmacut.Engine(tmp_path / "nothing")
    with sigmacut.Engine(program) as client:
        pass
    with pytest.raises(sigmacut.EngineError, match="has ended"):
        client.state()


def test_a_wheel_gives_the_module_and_the_command(tmp_path):
    # The tests' own build, since a release build would take as long again.
    build = [sys.executable, "-m", "maturin", "build", "--profile=dev", f"--out={tmp_path}"]
    subprocess.run(build, cwd=ROOT, check=True)
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env/bin"

    def run(*command):
        bare = {"PATH": os.defpath}
        return subprocess.run(
            command, cwd=tmp_path, env=bare, check=True, capture_output=True, text=True
        ).stdout

    run(programs / "pip", "install", "--no-index", *tmp_path.glob("*.whl"))
    assert run(programs / "sigmacut", "--version").startswith("sigmacut ")
    points = ast.literal_eval(run(programs / "python", ROOT / "examples/self_play.py"))
    assert points["alphabeta"] + points["mcts"] == 10
