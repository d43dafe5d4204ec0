#!/usr/bin/env python3
"""Trains chess weights from nothing by the embedded ones' schedule, and their ProbCut table.

Of the embedded net's ancestors only the last five saw the relations among the pieces. Here all do.
"""

from generations import Generation, run_of

REFINING = "--weight-decay=0.02 --result-weight=0.03"
WIDENING = (
    "--from=11.net --hidden=256 --epochs=4 --learning-rate=0.0012 --weight-decay=0.05 --result-weight=0.05"
)
CONTINUING = "--learning-rate=0.0005 --result-weight=0.05"
LIMITING = "--learning-rate=0.001 --result-weight=0.06 --max-swing=0.05"
SCHEDULE = [
    Generation(400_000, 600, 1, "--hidden=32 --epochs=5 --weight-decay=0.3 --result-weight=0.4"),
    Generation(400_000, 400, 2, "--hidden=32 --epochs=8 --weight-decay=0.3 --result-weight=0.4"),
    Generation(500_000, 400, 2, "--hidden=32 --epochs=10 --weight-decay=0.3 --result-weight=0.3"),
    Generation(700_000, 500, 3, "--hidden=64 --epochs=12 --weight-decay=0.3 --result-weight=0.3"),
    Generation(1_000_000, 600, 3, "--hidden=64 --epochs=12 --weight-decay=0.3 --result-weight=0.3"),
    Generation(1_500_000, 800, 3, "--hidden=64 --epochs=12 --weight-decay=0.3 --result-weight=0.25"),
    Generation(1_700_000, 800, 3, "--hidden=96 --epochs=12"),
    Generation(2_000_000, 800, 4, "--epochs=12"),
    Generation(780_000, 800, 5, "--epochs=16"),
    Generation(5_200_000, 1000, 1, f"--from=9.net --epochs=4 --learning-rate=0.0004 {REFINING}"),
    Generation(4_100_000, 1000, 2, f"--from=10.net --epochs=5 --learning-rate=0.0006 {REFINING}"),
    Generation(18_900_000, 60, 1, WIDENING),
    Generation(9_800_000, 80, 2, WIDENING),
    Generation(14_000_000, 60, 1, f"--from=13.net --epochs=2 --weight-decay=0.1 {CONTINUING}"),
    Generation(14_600_000, 60, 2, f"--from=14.net --epochs=2 --weight-decay=0.1 {CONTINUING}"),
    Generation(22_500_000, 60, 2, f"--from=15.net --epochs=3 --weight-decay=0.05 {CONTINUING}"),
    Generation(36_700_000, 60, 1, f"--from=16.net --epochs=2 --weight-decay=0.05 {LIMITING}"),
    Generation(31_800_000, 60, 2, f"--from=17.net --epochs=3 --weight-decay=0.04 {LIMITING}"),
]

if __name__ == "__main__":
    run = run_of("chess", __doc__)
    weights = run.evolve(SCHEDULE)
    run.play("slow.games", weights, Generation(20_000, 10_000, 0, ""), seed=len(SCHEDULE))
    run.sigmacut("fit-wdl", "slow.games", f"--set=EvalFile={weights}", "--output=chess.nnue")
    run.calibrate("chess.nnue", games=100)
