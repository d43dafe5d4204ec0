"""A short match inside xboard, which reaches a UCI engine through polyglot."""

import os
import subprocess

import chess.pgn

GAMES = 2


def test_a_match_is_played_to_its_end(program, tmp_path):
    record = tmp_path / "match.pgn"
    # xboard splits an engine's command at spaces, so it gets a name without any.
    (tmp_path / "sigmacut").symlink_to(program)
    players = ["-fcp", "./sigmacut", "-scp", "./sigmacut", "-fUCI", "-sUCI"]
    unattended = ["-noGUI", "-popupExitMessage", "false", "-saveSettingsOnExit", "false", "-xponder"]
    match = ["-mg", str(GAMES), "-tc", "0:02", "-inc", "0.05", "-matchPause", "100", "-sgf", str(record)]
    # xboard hangs if an engine dies.
    subprocess.run(
        ["timeout", "180", "xvfb-run", "--auto-servernum", "xboard", *players, *unattended, *match],
        cwd=tmp_path,
        env={**os.environ, "HOME": str(tmp_path), "PATH": os.environ["PATH"] + ":/usr/games"},
        check=True,
    )
    with record.open() as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert len(games) == GAMES
    for game in games:
        outcome = game.end().board().outcome(claim_draw=True)
        assert not game.errors and "Sigmacut" in game.headers["White"]
        # xboard also calls some drawn endings itself; a win must be a mate on the board.
        assert game.headers["Result"] == (outcome.result() if outcome else "1/2-1/2"), game.end().comment
