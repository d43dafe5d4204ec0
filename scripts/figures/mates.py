"""Finding short mates, and never claiming a false one."""

import re
from collections.abc import Iterator

import chess
import chess.engine

from figures import Setup, start

SHORT = 3
SECONDS_FOR_SHORT = 0.5
SECONDS_FOR_LONG = 0.02


def problems(setup: Setup) -> Iterator[tuple[chess.Board, int]]:
    for line in setup.lines_of("mates.epd"):
        if found := re.match(r"(.+?) bm #(-?\d+)", line):
            yield chess.Board(found[1]), int(found[2])


def is_false(board: chess.Board, claimed: int, line: list[chess.Move], known: int) -> bool:
    """A claim is false if it is for the wrong side, beats the known length, or its line does not mate."""
    end = board.copy()
    for move in line:
        end.push(move)
    plies = 2 * claimed - 1 if claimed > 0 else -2 * claimed
    return claimed * known < 0 or abs(claimed) < abs(known) or len(line) != plies or not end.is_checkmate()


def measure(setup: Setup) -> Iterator[str]:
    short = shortest = total = claims = false_claims = 0
    with start(setup.engine) as engine:
        for board, known in problems(setup):
            is_short = abs(known) <= SHORT
            limit = chess.engine.Limit(time=SECONDS_FOR_SHORT if is_short else SECONDS_FOR_LONG)
            with engine.analysis(board, limit, game=object()) as analysis:
                lines = [(info["score"].relative.mate(), info["pv"]) for info in analysis if "pv" in info]
            mates = [(moves, line) for moves, line in lines if moves is not None]
            total, short, claims = total + 1, short + is_short, claims + bool(mates)
            shortest += is_short and lines[-1][0] == known
            if is_short and lines[-1][0] != known:
                yield f"missed #{known}: {board.fen()}"
            if any(is_false(board, moves, line, known) for moves, line in mates):
                false_claims += 1
                yield f"false claim: {board.fen()}"
    yield f"the shortest mate in {shortest} of the {short} mates in {SHORT} or fewer ({shortest / short:.1%})"
    yield f"a mate claimed in {claims} of all {total} positions, falsely in {false_claims}"
