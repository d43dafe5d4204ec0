#!/usr/bin/env python3
"""Trains each Gomoku rule's weights from nothing by the embedded ones' schedule, and their ProbCut tables."""

from dataclasses import replace

from generations import Generation, run_of

SCHEDULE = [
    Generation(60_000, 200, 1, "--epochs=4"),
    Generation(100_000, 300, 2, "--epochs=4"),
    Generation(300_000, 300, 2, "--epochs=4"),
    Generation(600_000, 400, 2, "--epochs=5"),
    Generation(1_160_000, 650, 2, "--epochs=5"),
    Generation(500_000, 800, 3, "--epochs=6"),
    Generation(740_000, 800, 1, "--from=6.net --epochs=3 --learning-rate=0.001"),
    Generation(1_600_000, 300, 0, ""),
    Generation(3_500_000, 100, 2, "--from=7.net --epochs=4 --learning-rate=0.008"),
    Generation(2_300_000, 220, 0, "", rule="standard"),
    Generation(1_500_000, 240, 4, "--from=9.net --epochs=3 --learning-rate=0.006 --batch-size=4096"),
]
# Each of these begins with the last net above.
FREESTYLE = [
    Generation(1_500_000, 250, 1, "--from=11.net --epochs=2 --learning-rate=0.003 --batch-size=4096"),
    Generation(
        2_200_000, 300, 2, "--from=freestyle-1.net --epochs=3 --learning-rate=0.003 --batch-size=4096"
    ),
]
STANDARD = [Generation(2_500_000, 220, 1, "--from=11.net --epochs=1 --learning-rate=0.001 --batch-size=4096")]
RENJU = [
    Generation(1_500_000, 160, 1, "--from=11.net --epochs=2 --batch-size=4096"),
    Generation(3_600_000, 200, 2, "--from=11.net --epochs=3 --learning-rate=0.005 --batch-size=4096"),
    Generation(1_600_000, 210, 2, "--from=renju-2.net --epochs=2 --learning-rate=0.004 --batch-size=4096"),
    Generation(2_200_000, 300, 2, "--from=renju-3.net --epochs=4 --learning-rate=0.003 --batch-size=4096"),
]

if __name__ == "__main__":
    run = run_of("gomoku", __doc__)
    common = run.evolve(SCHEDULE)
    for rule, schedule in (("freestyle", FREESTYLE), ("standard", STANDARD), ("renju", RENJU)):
        under_rule = replace(run, rule=rule)
        under_rule.calibrate(under_rule.evolve(schedule, common), games=100)
