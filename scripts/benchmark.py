#!/usr/bin/env python3
"""Measures the figures of docs/figures.md, each beside its peer. Run it on an idle machine.

Example: scripts/benchmark.py --data DATA --referee ~/fastchess speed perft
"""

import argparse
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from figures import (
    Setup,
    endings,
    endurance,
    extrapolation,
    gomoku,
    league,
    mates,
    monte_carlo,
    othello,
    responsiveness,
    scaling,
    speed,
    strength,
    tactics,
)

ROOT = Path(__file__).resolve().parent.parent
FIGURES: dict[str, Callable[[Setup], Iterator[str]]] = {
    "strength": strength.strength,
    "ethereal": strength.ethereal,
    "akimbo": strength.akimbo,
    "stockfish": strength.stockfish,
    "threads": strength.threads,
    "repeating": strength.repeating,
    "probcut-alone": strength.probcut_alone,
    "probcut": strength.probcut,
    "savings": speed.savings,
    "mates": mates.measure,
    "endings": endings.measure,
    "wac": tactics.win_at_chess,
    "speed": speed.search,
    "portability": speed.portability,
    "perft": speed.perft,
    "latency": responsiveness.latency,
    "compliance": responsiveness.compliance,
    "runner": league.runner,
    "scale": league.scale,
    "replay": league.replay,
    "othello-rules": othello.rules,
    "exactness": othello.exactness,
    "after-selective": othello.after_selective,
    "solver": othello.solver,
    "deep-solver": othello.deep_solver,
    "grhino": othello.grhino,
    "ntest": othello.ntest,
    "odds": othello.odds,
    "long-odds": othello.long_odds,
    "othello-latency": othello.latency,
    "vcf": gomoku.tactics,
    "wine": gomoku.wine,
    "pentazen": gomoku.pentazen,
    "rapfi": gomoku.rapfi,
    "rapfi-standard": gomoku.rapfi_standard,
    "rapfi-renju": gomoku.rapfi_renju,
    "large-board": gomoku.large_board,
    "gomoku-probcut": gomoku.probcut,
    "gomoku-clients": gomoku.clients,
    "footprint": gomoku.footprint,
    "simulations": monte_carlo.simulations,
    "mcts-uct": monte_carlo.against_uct,
    "mcts-depth": monte_carlo.against_depth_four,
    "extrapolation": extrapolation.measure,
    "long-thinking": endurance.long_thinking,
    "soak": endurance.soak,
    "scaling": scaling.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figures", nargs="+", choices=[*FIGURES, "all"])
    parser.add_argument("--data", type=Path, required=True, help="the folder with a folder for each game")
    parser.add_argument("--engine", type=Path, default=ROOT / "target/release/sigmacut")
    parser.add_argument("--native", type=Path, default=ROOT / "target/native/release/sigmacut")
    parser.add_argument("--referee", type=Path, default=Path("fastchess"), help="the path of fastchess")
    for peer, program in (("toga", "toga2"), ("ethereal", "ethereal-chess"), ("stockfish", "stockfish")):
        parser.add_argument(f"--{peer}", type=Path, default=Path("/usr/games") / program)
    parser.add_argument("--akimbo", type=Path, default=Path("akimbo"), help="v0.8.0")
    parser.add_argument("--grhino", type=Path, default=Path("/usr/games/gtp-rhino"))
    parser.add_argument("--zebra", type=Path, default=Path("scrzebra"), help="with coeffs2.bin beside it")
    parser.add_argument("--ntest", type=Path, default=Path("ntest"), help="with its files beside it")
    parser.add_argument("--gomoku-referee", type=Path, default=Path("c-gomoku-cli"))
    parser.add_argument("--cutechess", type=Path, default=Path("cutechess-cli"))
    for peer in ("wine", "pentazen", "rapfi"):
        parser.add_argument(f"--{peer}", type=Path, default=Path(f"pbrain-{peer}"))
    parser.add_argument("--previous", type=Path, default=Path("pbrain-sigmacut"), help="an earlier release")
    parser.add_argument("--concurrency", type=int, default=os.cpu_count())
    parser.add_argument("--output", type=Path, default=ROOT / "target/matches", help="for games and logs")
    arguments = vars(parser.parse_args())
    chosen = arguments.pop("figures")
    setup = Setup(**arguments)
    for name in FIGURES if "all" in chosen else chosen:
        for line in FIGURES[name](setup):
            print(f"{name}: {line}", flush=True)


if __name__ == "__main__":
    main()
