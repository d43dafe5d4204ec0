"""Matches through fastchess or cutechess-cli, which take nearly the same arguments."""

import math
import statistics
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import chess.pgn

POINTS_FOR_WHITE = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
CLEAN_ENDINGS = {"normal", "adjudication"}


@dataclass(frozen=True)
class Player:
    name: str
    program: Path
    options: dict[str, str] = field(default_factory=dict)

    def arguments(self) -> list[str]:
        options = [f"option.{name}={value}" for name, value in self.options.items()]
        return ["-engine", f"name={self.name}", f"cmd={self.program.resolve()}", *options]


@dataclass(frozen=True)
class Result:
    """A match from its first player's side."""

    pairs: list[list[float]]
    forfeits: Counter[str]
    warnings: Counter[str]

    def __str__(self) -> str:
        points = Counter(point for pair in self.pairs for point in pair)
        means = [statistics.mean(pair) for pair in self.pairs]
        score = statistics.mean(means)
        # The games of a pair share an opening, so the pairs are the independent samples.
        error = 1.96 * statistics.pstdev(means) / math.sqrt(len(means))
        low, middle, high = (elo(score + offset) for offset in (-error, 0, error))
        interval = f"95%: {low:+.0f} to {high:+.0f}" if error else "all pairs scored alike: no interval"
        return (
            f"+{points[1.0]} ={points[0.5]} -{points[0.0]}, {score:.1%}, {middle:+.0f} Elo ({interval}); "
            f"forfeits: {dict(self.forfeits) or 'none'}; warnings: {dict(self.warnings) or 'none'}"
        )


def elo(score: float) -> float:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else math.copysign(math.inf, score - 0.5)


@dataclass(frozen=True)
class Referee:
    program: Path
    openings: Path
    folder: Path
    concurrency: int

    def play(self, first: Player, second: Player, control: str, games: int) -> Result:
        """Plays colour-swapped pairs, and leaves the games and the referee's log in the folder."""
        self.folder.mkdir(parents=True, exist_ok=True)
        stem = f"{first.name}-{second.name}-{control.replace('/', 'in')}"
        record, log = ((self.folder / f"{stem}.{kind}").resolve() for kind in ("pgn", "log"))
        record.unlink(missing_ok=True)
        is_fastchess = "fastchess" in self.program.name
        command = [
            *(str(self.program.resolve()), *first.arguments(), *second.arguments()),
            *("-each", "proto=uci", f"tc={control}", "-games", "2", "-repeat", "-recover"),
            *("-rounds", str(games // 2), "-concurrency", str(self.concurrency), "-srand", "1"),
            *("-openings", f"file={self.openings.resolve()}", "format=epd", "order=random"),
            *("-pgnout", f"file={record}" if is_fastchess else str(record)),
            *("-draw", "movenumber=40", "movecount=8", "score=8"),
            *("-resign", "movecount=4", "score=500", "twosided=true"),
        ]
        with log.open("w") as output:
            subprocess.run(command, stdout=output, stderr=subprocess.STDOUT, cwd=self.folder, check=False)
        if not record.exists():
            raise SystemExit(f"the referee played no game; see {log}")
        warnings = [line for line in log.read_text(errors="replace").splitlines() if "Warning" in line]
        blamed = Counter(
            player.name for line in warnings for player in (first, second) if player.name in line
        )
        return Result(*read_games(record, first.name), blamed)


def read_games(record: Path, first: str) -> tuple[list[list[float]], Counter[str]]:
    pairs: defaultdict[str, list[float]] = defaultdict(list)
    forfeits: Counter[str] = Counter()
    with record.open() as file:
        while headers := chess.pgn.read_headers(file):
            for_white = POINTS_FOR_WHITE[headers["Result"]]
            pairs[headers["Round"]].append(for_white if headers["White"] == first else 1 - for_white)
            ending = headers.get("Termination", "normal")
            if ending not in CLEAN_ENDINGS:
                forfeits[f"{headers['Black' if for_white == 1 else 'White']}: {ending}"] += 1
    return list(pairs.values()), forfeits
