#!/usr/bin/env python3
"""Plays Sigmacut against itself, or against another build, through fastchess or cutechess-cli.

Example: scripts/selfplay.py --referee ~/fastchess --openings book.epd --base-set NullMove=false
"""

import argparse
import os
from pathlib import Path

from referee import Player, Referee

ROOT = Path(__file__).resolve().parent.parent


def assignment(text: str) -> tuple[str, str]:
    name, value = text.split("=", 1)
    return name, value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--referee", type=Path, required=True, help="fastchess or cutechess-cli")
    parser.add_argument("--openings", type=Path, required=True, help="an EPD file")
    for side in ("new", "base"):
        parser.add_argument(f"--{side}", type=Path, default=ROOT / "target/release/sigmacut")
        parser.add_argument(
            f"--{side}-set", type=assignment, action="append", default=[], metavar="NAME=VALUE"
        )
    parser.add_argument("--control", default="1+0.01", help="seconds+increment, or moves/seconds")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--concurrency", type=int, default=os.cpu_count())
    parser.add_argument("--output", type=Path, default=ROOT / "target/matches", help="for games and logs")
    args = parser.parse_args()
    new, base = Player("new", args.new, dict(args.new_set)), Player("base", args.base, dict(args.base_set))
    referee = Referee(args.referee, args.openings, args.output, args.concurrency)
    print("new against base:", referee.play(new, base, args.control, args.games))


if __name__ == "__main__":
    main()
