"""The measurements behind benchmark.py. Each takes a Setup and yields lines of results."""

from dataclasses import dataclass
from pathlib import Path

import chess.engine


@dataclass(frozen=True)
class Setup:
    data: Path
    engine: Path
    native: Path
    referee: Path
    toga: Path
    ethereal: Path
    akimbo: Path
    stockfish: Path
    grhino: Path
    zebra: Path
    ntest: Path
    gomoku_referee: Path
    cutechess: Path
    wine: Path
    pentazen: Path
    rapfi: Path
    previous: Path
    concurrency: int
    output: Path

    def lines_of(self, name: str, game: str = "chess") -> list[str]:
        return [line for line in (self.data / game / name).read_text().splitlines() if line.strip()]


def start(program: Path) -> chess.engine.SimpleEngine:
    return chess.engine.SimpleEngine.popen_uci(str(program.resolve()), timeout=60)
