"""Training by self-play: each net plays the games for the next. A run that is started again goes on."""

import argparse
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Fewer might leave no game to hold out.
LEAST_POSITIONS = 10_000


@dataclass(frozen=True)
class Generation:
    """So many positions at so many nodes a move, and then a net from the `window` newest files."""

    positions: int
    nodes: int
    window: int
    training: str
    """Flags for `train`. Without any, the net is not trained and plays the next games too."""
    rule: str | None = None
    has_probcut: bool = False
    """Whether a table is first fitted to the net that plays, so that its games can use ProbCut."""


@dataclass(frozen=True)
class Run:
    game: str
    engine: Path
    folder: Path
    scale: float
    rule: str | None = None

    def sigmacut(self, *arguments: str) -> None:
        print("sigmacut", *arguments, flush=True)
        variant = f"--rule={self.rule}" if self.rule else f"--game={self.game}"
        if subprocess.run([self.engine, variant, *arguments], cwd=self.folder).returncode:
            raise SystemExit("a step failed; the same command goes on from there")

    def play(self, output: str, weights: str | None, generation: Generation, seed: int) -> None:
        player = [f"--set=EvalFile={weights}" if weights else "--bootstrap"]
        if generation.has_probcut:
            table = f"{weights}.toml"
            self.sigmacut("calibrate", *player, "--games=60", f"--output={table}")
            player += ["--set=ProbCut=multi", f"--set=ProbCutFile={table}"]
        positions = max(round(self.scale * generation.positions), LEAST_POSITIONS)
        size = [f"--positions={positions}", f"--nodes={generation.nodes}"]
        self.sigmacut("datagen", *player, *size, f"--seed={seed}", f"--output={output}")

    def evolve(self, schedule: Sequence[Generation], weights: str = "") -> str:
        """Begins with `weights`, or from nothing, and returns the name of the last ones."""
        prefix = f"{self.rule}-" if self.rule else ""
        for number, generation in enumerate(schedule):
            player, games = weights, f"{prefix}{number}.games"
            if generation.training:
                weights = f"{prefix}{number + 1}.net"
            if weights == player or not (self.folder / weights).exists():
                playing = replace(self, rule=generation.rule or self.rule)
                playing.play(games, player, generation, number)
            if not (self.folder / weights).exists():
                data = [f"{prefix}{earlier}.games" for earlier in range(number + 1)[-generation.window :]]
                self.sigmacut("train", *data, *generation.training.split(), f"--output={weights}")
        return weights

    def calibrate(self, weights: str, games: int) -> None:
        table = f"{self.game}-{self.rule}-probcut.toml" if self.rule else f"{self.game}-probcut.toml"
        self.sigmacut(
            "calibrate", f"--set=EvalFile={weights}", f"--games={games}", f"--output={table}", "--plot"
        )
        self.sigmacut("audit", f"--set=EvalFile={weights}", f"--set=ProbCutFile={table}")
        print(f"EvalFile={self.folder / weights}\nProbCutFile={self.folder / table}")


def run_of(game: str, description: str | None) -> Run:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="for the games, the nets and the table")
    parser.add_argument("--engine", type=Path, default=ROOT / "target/release/sigmacut")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of positions")
    arguments = parser.parse_args()
    if not arguments.engine.is_file():
        parser.error(f"there is no {arguments.engine}; build it with `cargo build --release`")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    return Run(game, arguments.engine.resolve(), arguments.folder.resolve(), arguments.scale)
