"""Othello: the rules, the solver beside Zebra, and matches against GRhino and NTest."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from figures import Setup
from figures.responsiveness import RUNS, exchange, peak_megabytes, summary
from matches import Match, play

PERFT = (4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800, 1939886636)
DEFAULT_HASH_MEGABYTES = 16
# Zebra's default table takes as much.
SOLVER_HASH = "Hash=64"


def output_of(setup: Setup, *arguments: str, text: str = "") -> list[str]:
    command = [str(setup.engine), "--game=othello", *arguments]
    return subprocess.run(
        command, input=text, stdout=subprocess.PIPE, text=True, check=False
    ).stdout.splitlines()


def solve(setup: Setup, lines: list[str], threads: int, table: str = SOLVER_HASH) -> list[dict[str, Any]]:
    flags = ["--json", f"--threads={threads}", f"--set={table}"]
    return [json.loads(line) for line in output_of(setup, "solve", *flags, text="\n".join(lines))]


def fforum(setup: Setup, first: int, last: int) -> list[str]:
    files = ("fforum-1-19.obf", "fforum-20-39.obf", "fforum-40-59.obf")
    return [line for name in files for line in setup.lines_of(name, "othello")][first - 1 : last]


def rules(setup: Setup) -> Iterator[str]:
    counts = [int(output_of(setup, "perft", str(depth))[-1]) for depth in range(1, len(PERFT) + 1)]
    yield f"perft: {sum(map(int.__eq__, counts, PERFT))} of {len(PERFT)} right"
    games = [line.split() for line in setup.lines_of("tournament-games.txt", "othello")]
    # Over GTP a score is Black's, and only a finished game has one.
    right = 0
    with tempfile.TemporaryDirectory() as folder:
        for number, (moves, _) in enumerate(games):
            Path(folder, str(number)).write_text(moves)
        commands = "".join(
            f"loadsgf {Path(folder, str(number))}\nfinal_score\n" for number in range(len(games))
        )
        for (_, margin), reply in zip(games, output_of(setup, text=commands)[2::4], strict=True):
            right += reply == (f"= {'BW'[int(margin) < 0]}+{abs(int(margin))}" if int(margin) else "= 0")
    yield f"tournament games: {right} of {len(games)} replay to their scores"


def exactness(setup: Setup) -> Iterator[str]:
    """FForum 40-49 are checked by `solver`."""
    problems = fforum(setup, 1, 39)
    for threads in (1, 2):
        right = sum(line["correct"] for line in solve(setup, problems, threads))
        yield f"FForum 1-39 on {threads} threads: {right} of {len(problems)} right"


def after_selective(setup: Setup) -> Iterator[str]:
    """Each position is searched at bold thresholds and then solved, and the table is never cleared."""
    problems, right = fforum(setup, 1, 49), 0
    for problem in problems:
        board, *answers = (part.strip() for part in problem.split(";") if part.strip())
        requests = "".join(
            f"set depth {depth}\nhint 1\n" for depth in (10, max(board.count("-") - 6, 1) // 2 + 1, 60)
        )
        text = f"nboard 2\nset game (;BO[8 {board}];)\n{requests}"
        flags = ["--set=ProbCutThreshold=50", f"--set={SOLVER_HASH}", "--threads=2"]
        _, moves, score, _, depth = [
            line for line in output_of(setup, *flags, text=text) if line.startswith("search")
        ][-1].split()
        scores = {answer[:2].upper(): int(answer[3:]) for answer in answers}
        right += depth == "100%" and scores.get(moves[:2]) == float(score) == max(scores.values())
    yield f"FForum 1-49 after selective searches: {right} of {len(problems)} right"


def zebra_seconds(setup: Setup, problem: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "script")
        script.write_text(problem.split(";")[0] + "\n")
        command = [str(setup.zebra), "-n", "1", "-e", "0", "-script", str(script), str(Path(folder, "out"))]
        began = time.perf_counter()
        subprocess.run(command, cwd=setup.zebra.parent, capture_output=True, check=True)
        return time.perf_counter() - began


def solver(setup: Setup) -> Iterator[str]:
    """The programs take turns, so that a change in the machine's speed meets all alike. Start-up counts."""
    zebra, seconds, nodes, right = 0.0, [0.0, 0.0], [0, 0], [0, 0]
    for problem in fforum(setup, 40, 49):
        zebra += zebra_seconds(setup, problem)
        for run in (0, 1):
            began = time.perf_counter()
            [line] = solve(setup, [problem], 1 + run)
            seconds[run] += time.perf_counter() - began
            nodes[run] += line["nodes"]
            right[run] += line["correct"]
    one, two = seconds
    yield f"FForum 40-49: Zebra {zebra:.1f} s; one thread {one:.1f} s, {one / zebra:.2f} of Zebra's"
    yield f"two threads {two:.1f} s, {one / two:.2f} times as fast; nodes {nodes}; right {right}"


def deep_solver(setup: Setup) -> Iterator[str]:
    lines = solve(setup, fforum(setup, 50, 59), setup.concurrency, "Hash=1024")
    right, seconds, nodes = (sum(line[key] for line in lines) for key in ("correct", "seconds", "nodes"))
    yield f"FForum 50-59: {right} of {len(lines)} right in {seconds:.0f} s and {nodes} nodes"


def against(setup: Setup, seconds: float, games: int, name: str, *opponent: str) -> Match:
    ours = ["name=Sigmacut", f"tc={seconds}", "option.Move Overhead=1"]
    flags = ["--game=othello", f"--games={games}", f"--concurrency={setup.concurrency}"]
    flags += [f"--openings={setup.data / 'othello/openings-xot.txt'}"]
    journal = setup.output / f"{name}-{games}.jsonl"
    return play(setup.engine, journal, ours, [f"name={name}", *opponent], *flags)


def grhino(setup: Setup) -> Iterator[str]:
    # Its clock is only there to be long enough: it searches to a fixed depth.
    yield str(
        against(setup, 0.5, 200, "GRhino", f"cmd={setup.grhino}", "arg=--mid=6", "arg=--book=0", "tc=600")
    )


def ntest(setup: Setup) -> Iterator[str]:
    """It searches to a depth, so a short match first finds the clock that equals it.

    Its parameters.txt must switch its book off.
    """
    peer = ("NTest", f"cmd={setup.ntest}", f"dir={setup.ntest.parent}", "protocol=nboard", "depth=13")
    _, its_seconds = against(setup, 0.5, 30, *peer).seconds_a_game()
    yield str(against(setup, round(its_seconds, 2), 200, *peer))


def at_odds(setup: Setup, factor: int, games: int) -> str:
    """Multi-ProbCut at 0.1 s a move against brute force with `factor` times as much."""
    flags = ["--game=othello", f"--games={games}", f"--concurrency={setup.concurrency}"]
    flags += ["--set=Move Overhead=1", f"--openings={setup.data / 'othello/openings-xot.txt'}"]
    multi, off = (
        [f"name={mode}", f"option.ProbCut={mode}", f"movetime={milliseconds}"]
        for mode, milliseconds in (("multi", 100), ("off", 100 * factor))
    )
    return str(play(setup.engine, setup.output / f"othello-odds-{factor}.jsonl", multi, off, *flags))


def odds(setup: Setup) -> Iterator[str]:
    yield at_odds(setup, 5, 40)


def long_odds(setup: Setup) -> Iterator[str]:
    yield at_odds(setup, 25, 24)


def latency(setup: Setup) -> Iterator[str]:
    for name, first, reply, search, answer in (
        ("GTP", "name", "=", "time_settings 0 1 20\ngenmove b", "="),
        ("NBoard", "nboard 2\nping 1", "pong", "set depth 12\ngo", "==="),
    ):
        starts, peaks = [], []
        for _ in range(RUNS):
            began = time.perf_counter()
            command = [str(setup.engine), "--threads=2"]
            with subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            ) as process:
                exchange(process, first, reply)
                starts.append(time.perf_counter() - began)
                exchange(process, search, answer)
                time.sleep(0.05)
                peaks.append(peak_megabytes(process))
                exchange(process, "quit")
        beyond_hash = max(peaks) - DEFAULT_HASH_MEGABYTES
        yield f"{name}: first reply {summary(starts)}; memory Hash + {beyond_hash:.0f} MB"
