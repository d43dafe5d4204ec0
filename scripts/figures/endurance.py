"""Long runs. Memory is read from /proc, so these need Linux."""

import json
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import chess
import chess.engine

from figures import Setup, start

THINKING_MINUTES = 30
SEARCHERS = ("alphabeta", "mcts", "uct")
SOAK_GAMES = 2000
SOAK_CONTROL = "0.03+0.001"


def resident_megabytes(process_id: int) -> float:
    return int(Path(f"/proc/{process_id}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def think(setup: Setup, searcher: str) -> str:
    board, memory = chess.Board(), []
    with start(setup.engine) as engine:
        engine.configure({"Searcher": searcher})
        with engine.analysis(board) as analysis:
            for _ in range(THINKING_MINUTES):
                time.sleep(60)
                memory.append(resident_megabytes(engine.transport.get_pid()))
            began = time.perf_counter()
            analysis.stop()
            move, waited = analysis.wait().move, time.perf_counter() - began
            last = analysis.info
    return (
        f"{searcher}: {move} at depth {last['depth']} after {last['nodes']} nodes and {last['time']:.0f} s; "
        f"{memory[0]:.1f} MB after a minute, at most {max(memory):.1f}; stopped in {1000 * waited:.1f} ms"
    )


def long_thinking(setup: Setup) -> Iterator[str]:
    """The searchers run side by side."""
    with ThreadPoolExecutor(len(SEARCHERS)) as pool:
        yield from pool.map(partial(think, setup), SEARCHERS)


def children_of(process_id: int) -> list[int]:
    lists = Path(f"/proc/{process_id}/task").glob("*/children")
    return [int(child) for children in lists for child in children.read_text().split()]


def soak(setup: Setup) -> Iterator[str]:
    """One game at a time, so that each player is one process from the first game to the last."""
    for game in ("chess", "othello", "gomoku"):
        memory: defaultdict[int, list[float]] = defaultdict(list)
        command = [str(setup.engine.resolve()), "match", "--json", f"--game={game}", f"--tc={SOAK_CONTROL}"]
        command += [f"--games={SOAK_GAMES}", "--set=Hash=1", "--set=Move Overhead=1"]
        command += ["--first", "name=one", "--second", "name=other"]
        with (
            tempfile.TemporaryDirectory() as folder,
            subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as runner,
        ):
            while runner.poll() is None:
                # A process may end between the two readings.
                with suppress(OSError, IndexError):
                    for process in [runner.pid, *children_of(runner.pid)]:
                        memory[process].append(resident_megabytes(process))
                time.sleep(1)
            result = json.loads(runner.communicate()[0])
        courses = [sizes for sizes in memory.values() if len(sizes) >= 10]
        growth = ", ".join(f"{sizes[len(sizes) // 10]:.1f} to {max(sizes):.1f}" for sizes in courses)
        yield (
            f"{game}: {result['games']} games; forfeits: {result['forfeits'] or 'none'}; "
            f"MB of the runner and its children, after a tenth of the run and at most: {growth}"
        )
