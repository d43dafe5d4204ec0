#!/usr/bin/env python3
"""Buro's experiment in Othello: brute force, ProbCut and Multi-ProbCut with one evaluation.

Prints the regression table and draws its plot, plays the three searches at equal time, and finds the
time odds at which brute force draws level. Run it on an idle machine; run it again to go on.

Example: scripts/buro.py --openings openings-xot.txt
"""

import argparse
import math
import os
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

from matches import Match, play

ROOT = Path(__file__).resolve().parent.parent
NAMES = {"off": "brute force", "single": "ProbCut", "multi": "Multi-ProbCut"}
SHOWN_PAIRS = {(4, 2), (8, 4), (10, 4), (16, 4)}
ODDS = (3, 9, 27, 81)


@dataclass(frozen=True)
class Experiment:
    engine: Path
    openings: Path | None
    output: Path
    concurrency: int
    calibration_games: int
    seconds: float
    games: int
    odds_seconds: float
    odds_games: int

    @property
    def table(self) -> Path:
        return self.output / "othello-probcut.toml"

    def regress(self) -> None:
        self.output.mkdir(parents=True, exist_ok=True)
        flags = [f"--games={self.calibration_games}", f"--output={self.table}", "--plot"]
        subprocess.run([self.engine, "calibrate", "--game=othello", *flags], check=True)
        print(f"The plot is {self.table.with_suffix('.svg')}. In discs:")
        print("stage  pair      a      b  sigma      r")
        for row in tomllib.loads(self.table.read_text())["fit"][0]["rows"]:
            if (row["height"], row["shallow"]) in SHOWN_PAIRS and "r" in row:
                model = f"{row['a']:6.2f} {row['b'] / 100:6.2f} {row['sigma'] / 100:6.2f} {row['r']:6.3f}"
                print(f"{row['stage']:5} {row['height']:3}:{row['shallow']} {model}")

    def match(self, sides: dict[str, float], games: int) -> Match:
        """`sides` gives each of two ProbCut modes its seconds a game."""
        first, second = (
            [f"name={NAMES[mode]}", f"option.ProbCut={mode}", f"tc={seconds}"]
            for mode, seconds in sides.items()
        )
        options = ["HeuristicPruning=false", "Move Overhead=1", f"ProbCutFile={self.table.resolve()}"]
        flags = ["--game=othello", f"--games={games}", f"--concurrency={self.concurrency}"]
        flags += [f"--set={option}" for option in options]
        flags += [f"--openings={self.openings}"] if self.openings else []
        journal = self.output / ("-".join(f"{mode}-{seconds}" for mode, seconds in sides.items()) + ".jsonl")
        result = play(self.engine, journal, first, second, *flags)
        print(result, flush=True)
        return result

    def at_equal_time(self) -> None:
        for pairing in (("multi", "off"), ("multi", "single"), ("single", "off")):
            self.match(dict.fromkeys(pairing, self.seconds), self.games)

    def level_odds(self) -> str:
        """Between the last odds that lose and the first that do not, on a logarithmic scale."""
        earlier: tuple[int, float] | None = None
        for odds in (1, *ODDS):
            score = self.match(
                {"off": odds * self.odds_seconds, "multi": self.odds_seconds}, self.odds_games
            ).score
            if score >= 0.5:
                low, low_score = earlier or (odds, 0.0)
                level = low * math.pow(odds / low, (0.5 - low_score) / (score - low_score))
                return f"Brute force draws level at about {level:.1f} to 1."
            earlier = odds, score
        return f"Brute force does not draw level at {ODDS[-1]} to 1."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--engine", type=Path, default=ROOT / "target/release/sigmacut")
    parser.add_argument("--openings", type=Path, help="a transcript a line (default: random moves)")
    parser.add_argument("--output", type=Path, default=ROOT / "target/buro")
    parser.add_argument("--concurrency", type=int, default=os.cpu_count())
    parser.add_argument("--calibration-games", type=int, default=160)
    parser.add_argument("--seconds", type=float, default=2.0, help="each side's time a game")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--odds-seconds", type=float, default=0.25, help="Multi-ProbCut's time at odds")
    parser.add_argument("--odds-games", type=int, default=60)
    experiment = Experiment(**vars(parser.parse_args()))
    experiment.regress()
    experiment.at_equal_time()
    print(experiment.level_odds())


if __name__ == "__main__":
    main()
