"""The runner beside fastchess, `rank` on large inputs, and our PGN in python-chess."""

import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import chess.pgn

from figures import Setup
from matches import play

GAMES = 400
ROUNDS = 3


def cost(command: list[str], folder: str) -> tuple[float, float]:
    """Seconds, and peak resident megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def runner(setup: Setup) -> Iterator[str]:
    """Both play each opening of one small book from both sides, so the games are the same."""
    engine, ratios, speeds = str(setup.engine.resolve()), [], []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "book.epd").write_text(
                "\n".join(setup.lines_of("openings-2moves.epd")[: GAMES // 2])
            )
            ours = [engine, "match", "--depth=1", f"--games={GAMES}", "--openings=book.epd", "--pgn=ours.pgn"]
            theirs = [str(setup.referee), "-engine", "name=a", "-engine", "name=b", "-each", f"cmd={engine}"]
            theirs += ["depth=1", "-rounds", str(GAMES // 2), "-openings", "file=book.epd", "format=epd"]
            theirs += ["-pgnout", "file=theirs.pgn"]
            seconds, peer_seconds = cost(ours, folder)[0], cost(theirs, folder)[0]
            ratios.append(peer_seconds / seconds)
            speeds.append(GAMES / seconds)
    yield f"{statistics.median(speeds):.0f} games a second, {statistics.median(ratios):.2f} times fastchess"


def scale(setup: Setup) -> Iterator[str]:
    rng, players = random.Random(1), range(200)
    payoffs = {(one, other): round(rng.uniform(-0.5, 0.5), 3) for one in players for other in range(one)}
    rows = [
        [payoffs.get((one, other), -payoffs.get((other, one), 0)) for other in players] for one in players
    ]
    with tempfile.TemporaryDirectory() as folder:
        lines = [",".join(["", *(f"p{one}" for one in players)])]
        lines += [",".join([f"p{one}", *map(str, row)]) for one, row in enumerate(rows)]
        Path(folder, "payoffs.csv").write_text("\n".join(lines))
        with Path(folder, "games.pgn").open("w") as pgn:
            for game in range(100_000):
                white, black = random.Random(game // 2).sample(players, 2)[:: 1 - 2 * (game % 2)]
                result = rng.choice(["1-0", "1/2-1/2", "0-1"])
                moves = " ".join(
                    f"{number}. Nf3 {{+0.12/9 0.01s}} Nf6 {{-0.08/9 0.01s}}" for number in range(1, 60)
                )
                pgn.write(
                    f'[Round "{game // 2}"]\n[White "p{white}"]\n[Black "p{black}"]\n[Result "{result}"]\n'
                )
                pgn.write(f"\n{moves} 60. R{game} {result}\n\n")
        for name, what in (("payoffs.csv", "200 strategies"), ("games.pgn", "100,000 games of 200 players")):
            seconds, megabytes = cost([str(setup.engine.resolve()), "rank", name, "--report=r.html"], folder)
            yield f"rank on {what}: {seconds:.1f} s, {megabytes:.0f} MB"


def replay(setup: Setup) -> Iterator[str]:
    record = setup.output / "toga.pgn"
    toga = [f"cmd={setup.toga}", "option.OwnBook=false"]
    flags = ["--tc=1+0.01", "--games=20", f"--pgn={record}", f"--concurrency={setup.concurrency}"]
    match, same = play(setup.engine, record.with_suffix(".jsonl"), ["name=Sigmacut"], toga, *flags), 0
    with record.open() as pgn:
        for entry in match.games():
            game = chess.pgn.read_game(pgn)
            expected = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}[entry["score"]]
            same += bool(game and not game.errors and game.end().board().result(claim_draw=True) == expected)
    yield f"{match}; {same} of {len(match.games())} replay to their results"
