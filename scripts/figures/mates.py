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


def is_false(board: chess.Board, info: chess.engine.InfoDict, known: int) -> bool:
    """A claim is false if it is for the wrong side, beats the known length, or its line does not mate.

    A bound has no whole line, since its search was cut off.
    """
    claimed, line, end = info["score"].relative.mate() or 0, info["pv"], board.copy()
    for move in line:
        end.push(move)
    plies = 2 * claimed - 1 if claimed > 0 else -2 * claimed
    is_shown = info.get("lowerbound", False) or (len(line) == plies and end.is_checkmate())
    return claimed * known < 0 or abs(claimed) < abs(known) or not is_shown


def measure(setup: Setup) -> Iterator[str]:
    short = shortest = total = claims = false_claims = 0
    with start(setup.engine) as engine:
        for board, known in problems(setup):
            is_short = abs(known) <= SHORT
            limit = chess.engine.Limit(time=SECONDS_FOR_SHORT if is_short else SECONDS_FOR_LONG)
            with engine.analysis(board, limit, game=object()) as analysis:
                lines = [info for info in analysis if "pv" in info]
            mates = [info for info in lines if info["score"].is_mate()]
            total, short, claims = total + 1, short + is_short, claims + bool(mates)
            is_shortest = lines[-1]["score"].relative.mate() == known
            shortest += is_short and is_shortest
            if is_short and not is_shortest:
                yield f"missed #{known}: {board.fen()}"
            if any(is_false(board, info, known) for info in mates):
                false_claims += 1
                yield f"false claim: {board.fen()}"
    yield f"the shortest mate in {shortest} of the {short} mates in {SHORT} or fewer ({shortest / short:.1%})"
    yield f"a mate claimed in {claims} of all {total} positions, falsely in {false_claims}"
