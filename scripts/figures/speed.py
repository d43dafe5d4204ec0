"""Nodes per second, nodes saved, and perft."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
import chess.engine

from figures import Setup, start

BENCH_POSITIONS = Path(__file__).resolve().parents[2] / "src/games/chess/bench.fen"
SECONDS_PER_POSITION = 1.0
PORTABILITY_ROUNDS = 21
DEEPEST_PERFT = 5
PERFT_RACE = (
    (chess.STARTING_FEN, 6),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
)


def search(setup: Setup) -> Iterator[str]:
    """The contestants take turns on each position, so that a slow minute costs them alike."""
    with start(setup.engine) as one, start(setup.engine) as two, start(setup.ethereal) as peer:
        two.configure({"Threads": 2})
        nodes, seconds = [0, 0, 0], [0.0, 0.0, 0.0]
        for fen in BENCH_POSITIONS.read_text().splitlines():
            for index, engine in enumerate((one, two, peer)):
                info = engine.analyse(
                    chess.Board(fen), chess.engine.Limit(time=SECONDS_PER_POSITION), game=fen
                )
                nodes[index] += info["nodes"]
                seconds[index] += info["time"]
    ours, doubled, theirs = (count / spent for count, spent in zip(nodes, seconds, strict=True))
    yield f"{ours:,.0f} nodes/s against Ethereal's {theirs:,.0f}: {ours / theirs:.2f} times"
    yield f"{doubled:,.0f} nodes/s with two threads: {doubled / ours:.2f} times one"


def portability(setup: Setup) -> Iterator[str]:
    """The portable build in turn with one for this processor."""
    for game in ("chess", "othello", "gomoku"):
        rounds = [
            [bench(program, f"--game={game}") for program in (setup.engine, setup.native)]
            for _ in range(PORTABILITY_ROUNDS)
        ]
        counts = sorted({result["nodes"] for pair in rounds for result in pair})
        low, *_, high = ratios = sorted(portable["nps"] / native["nps"] for portable, native in rounds)
        yield f"{game}: {statistics.median(ratios):.3f} of native ({low:.3f} to {high:.3f}); nodes: {counts}"


def bench(program: Path, *flags: str) -> dict[str, int]:
    return dict(json.loads(subprocess.check_output([program, "bench", "--json", *flags])))


def savings(setup: Setup) -> Iterator[str]:
    for depth in (13, 16):
        multi, off = (
            bench(setup.engine, f"--depth={depth}", f"--set=ProbCut={mode}")["nodes"]
            for mode in ("multi", "off")
        )
        yield f"depth {depth}: {multi:,} nodes against {off:,} without ProbCut: {1 - multi / off:.1%} saved"


def perft(setup: Setup) -> Iterator[str]:
    def wrong_counts(line: str) -> list[bool]:
        fen, *fields = line.split(";")
        known = {int(field.split()[0][1:]): field.split()[1] for field in fields if field.strip()}
        depths = [depth for depth in known if depth <= DEEPEST_PERFT]
        found = go_perft(setup.engine, [(fen, depth) for depth in depths])
        return [count != known[depth] for depth, count in zip(depths, found, strict=True)]

    with ThreadPoolExecutor(setup.concurrency) as pool:
        lines = setup.lines_of("perft-standard.epd") + setup.lines_of("perft-960.epd")
        verdicts = [wrong for line in pool.map(wrong_counts, lines) for wrong in line]
    yield f"{sum(verdicts)} of {len(verdicts)} counts up to depth {DEEPEST_PERFT} are wrong"

    rounds = [(race_seconds(setup.engine), race_seconds(setup.stockfish)) for _ in range(5)]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    yield f"{ours:.2f} s against Stockfish's {theirs:.2f} s: {theirs / ours:.2f} times as fast"


def go_perft(program: Path, tasks: list[tuple[str, int]]) -> list[str]:
    commands = "".join(f"position fen {fen}\ngo perft {depth}\n" for fen, depth in tasks)
    output = subprocess.check_output([program], input=commands, text=True)
    return [line.split()[-1] for line in output.splitlines() if line.startswith("Nodes searched")]


def race_seconds(program: Path) -> float:
    """Less the time that the program takes to start."""
    started = time.perf_counter()
    go_perft(program, [])
    ready = time.perf_counter()
    go_perft(program, list(PERFT_RACE))
    return (time.perf_counter() - ready) - (ready - started)
