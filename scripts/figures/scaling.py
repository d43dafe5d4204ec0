"""What ten times the input costs."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from figures import Setup

RUNS = 3
SHUFFLE = "g1f3 g8f6 f3g1 f6g8 "
PGN = '[White "a"]\n[Black "b"]\n\n1. e4 {good} e5 (1... c5) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n'
OBF = "---XXO--X-XXOOOOXXOOXOOOXXOXXXXO-XOOXOXOOOXOXOOO--OXXO-O---OX--- X\n"
ANALYZE = "analyze - --depth=1 --set=Hash=1"
# Each has its arguments, its usual size, and its standard input for a size.
CASES: dict[str, tuple[str, int, Callable[[int], str]]] = {
    "UCI commands": ("", 20_000, lambda size: "position startpos moves e2e4\nisready\n" * size),
    "UCI moves": ("", 5_000, lambda size: f"position startpos moves {SHUFFLE * size}\ngo depth 1\n"),
    "GTP commands": ("", 10_000, lambda size: "play b f5\nundo\n" * size),
    "NBoard commands": ("", 10_000, lambda size: "nboard 2\n" + "set game (;B[F5];)\nping 1\n" * size),
    "Gomocup commands": ("", 5_000, lambda size: "START 15\n" + "PLAY 7,7\nTAKEBACK 7,7\n" * size),
    "EPD lines": (ANALYZE, 500, lambda size: "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n" * size),
    "PGN games": (ANALYZE, 200, lambda size: PGN * size),
    "PGN comment": (ANALYZE, 200_000, lambda size: PGN.replace("good", "word\n" * size)),
    "GGF games": (f"{ANALYZE} --game=othello", 200, lambda size: "(;GM[Othello]B[F5]W[D6];)\n" * size),
    "SGF games": (f"{ANALYZE} --game=gomoku", 200, lambda size: "(;GM[4]SZ[15];B[hh];W[ii])\n" * size),
    "OBF lines": ("solve --set=Hash=1", 50, lambda size: OBF * size),
}


def seconds(setup: Setup, arguments: str, text: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input").write_text(text)
        with Path(folder, "input").open() as file:
            began = time.perf_counter()
            command = [str(setup.engine), *arguments.split()]
            output = subprocess.run(command, stdin=file, stdout=subprocess.PIPE, check=True).stdout
            elapsed = time.perf_counter() - began
    if b"ERROR" in output or b"\n?" in output:
        raise SystemExit(f"the input was refused: {text[:80]!r}")
    return elapsed


def measure(setup: Setup) -> Iterator[str]:
    """The best of three runs, start-up included."""
    for name, (arguments, size, text_of) in CASES.items():
        usual, tenfold = (
            min(seconds(setup, arguments, text_of(count)) for _ in range(RUNS)) for count in (size, 10 * size)
        )
        yield f"{name}: {usual:.3f} s for {size}; {tenfold / usual:.1f} times as long for ten times as many"
