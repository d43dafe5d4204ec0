#!/usr/bin/env python3
"""Trains Gomoku weights from nothing by the embedded ones' schedule, and their ProbCut table."""

from generations import Generation, run_of

SCHEDULE = [
    Generation(60_000, 200, 1, "--epochs=4"),
    Generation(100_000, 300, 2, "--epochs=4"),
    Generation(300_000, 300, 2, "--epochs=4"),
    Generation(600_000, 400, 2, "--epochs=5"),
    Generation(1_160_000, 650, 2, "--epochs=5"),
    Generation(500_000, 800, 3, "--epochs=6"),
    Generation(740_000, 800, 1, "--from=6.net --epochs=3 --learning-rate=0.001"),
]

if __name__ == "__main__":
    run = run_of("gomoku", __doc__)
    run.calibrate(run.evolve(SCHEDULE), games=160)
