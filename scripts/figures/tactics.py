"""The chess positions of Win at Chess, a second each."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import chess
import chess.engine

from figures import Setup, start


def missed(setup: Setup, line: str) -> str | None:
    """The position's name, unless one of its best moves is played."""
    board, operations = chess.Board.from_epd(line)
    with start(setup.engine) as engine:
        played, best = engine.play(board, chess.engine.Limit(time=1)).move, operations["bm"]
    return None if isinstance(best, list) and played in best else str(operations["id"])


def win_at_chess(setup: Setup) -> Iterator[str]:
    lines = setup.lines_of("tactics-wac.epd")
    with ThreadPoolExecutor(setup.concurrency) as pool:
        misses = [name for name in pool.map(partial(missed, setup), lines) if name]
    yield f"{len(lines) - len(misses)} of {len(lines)}; missed: {' '.join(misses)}"
