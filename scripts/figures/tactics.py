"""The chess positions of Win at Chess, a second each."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import chess
import chess.engine

from figures import Setup, start


def missed(setup: Setup, mode: str, line: str) -> str | None:
    """The position's name, unless one of its best moves is played."""
    board, operations = chess.Board.from_epd(line)
    with start(setup.engine) as engine:
        engine.configure({"ProbCut": mode})
        played, best = engine.play(board, chess.engine.Limit(time=1)).move, operations["bm"]
    return None if isinstance(best, list) and played in best else str(operations["id"])


def win_at_chess(setup: Setup) -> Iterator[str]:
    lines = setup.lines_of("tactics-wac.epd")
    for mode in ("off", "multi"):
        with ThreadPoolExecutor(setup.concurrency) as pool:
            misses = [name for name in pool.map(partial(missed, setup, mode), lines) if name]
        yield f"ProbCut={mode}: {len(lines) - len(misses)} of {len(lines)}; missed: {' '.join(misses)}"
