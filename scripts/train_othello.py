#!/usr/bin/env python3
"""Trains Othello weights from nothing by the embedded ones' schedule, and their ProbCut table.

Of the embedded net's ancestors only the last six had all its inputs, and only the last three learnt a doubt.
Here all do. The games of its thirteenth and fourteenth generations were both played by the twelfth net.
Of the last generation's games, two in five were played without ProbCut.
"""

from generations import Generation, run_of

ANEW = "--from=9.net --result-weight=0.8"
WIDELY = "--result-weight=0.6 --max-swing=8 --batch-size=65536"
FINELY = "--result-weight=0.8 --weight-decay=0.01 --batch-size=8192"
LONG = "--epochs=6 --learning-rate=0.002 --weight-decay=0.05 --result-weight=0.85 --batch-size=65536"
SCHEDULE = [
    Generation(500_000, 100, 1, "--epochs=8 --result-weight=0.7"),
    Generation(600_000, 100, 2, "--epochs=8 --result-weight=0.85"),
    Generation(1_500_000, 100, 2, "--epochs=6 --result-weight=0.8"),
    Generation(3_000_000, 150, 2, "--epochs=6 --result-weight=0.7"),
    Generation(4_900_000, 200, 2, "--epochs=4 --result-weight=0.7"),
    Generation(3_300_000, 250, 3, "--epochs=3 --result-weight=0.93"),
    Generation(3_700_000, 120, 4, "--epochs=6 --result-weight=0.85"),
    Generation(7_900_000, 200, 1, "--from=7.net --epochs=3 --learning-rate=0.0007 --result-weight=0.85"),
    Generation(2_900_000, 300, 2, "--from=8.net --epochs=3 --learning-rate=0.0005 --result-weight=0.8"),
    Generation(3_400_000, 400, 1, f"{ANEW} --epochs=1 --learning-rate=0.0012 --batch-size=8192"),
    Generation(5_800_000, 300, 2, f"{ANEW} --epochs=2 --learning-rate=0.0015 --batch-size=16384"),
    Generation(5_900_000, 300, 3, f"{ANEW} --epochs=4 --learning-rate=0.002 --weight-decay=0.2"),
    Generation(29_000_000, 50, 1, f"--from=12.net {WIDELY} --epochs=2 --learning-rate=0.0015"),
    Generation(1_350_000, 500, 1, f"--from=13.net {FINELY} --epochs=1 --learning-rate=0.0003"),
    Generation(42_000_000, 600, 1, f"--from=14.net {LONG} --keep=0.45", has_probcut=True),
]

if __name__ == "__main__":
    run = run_of("othello", __doc__)
    run.calibrate(run.evolve(SCHEDULE), games=200)
