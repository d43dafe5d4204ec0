"""ProbCut's error rates at heights above those that were sampled."""

import json
import subprocess
from collections.abc import Iterator
from typing import Any

from figures import Setup

# For each game: the highest sampled height, and the highest that is audited.
HEIGHTS = {"chess": (10, 13), "othello": (10, 12), "gomoku": (13, 15)}
OTHELLO_ENDGAME_STAGE = 5
OTHELLO_SAMPLED_EMPTIES = 19


def pooled(game: str, cells: list[dict[str, Any]]) -> str:
    def is_extrapolated(cell: dict[str, Any]) -> bool:
        is_endgame = game == "othello" and cell["stage"] == OTHELLO_ENDGAME_STAGE
        return bool(cell["height"] > (OTHELLO_SAMPLED_EMPTIES if is_endgame else HEIGHTS[game][0]))

    high = list(filter(is_extrapolated, cells))
    cuts, residuals = (sum(cell[count] for cell in high) for count in ("cuts", "residuals"))

    def mean(rate: str, count: str, total: int) -> str:
        return f"{sum(cell[rate] * cell[count] for cell in high if cell[count]) / total:.1%}"

    wrong, promised = (mean(rate, "cuts", cuts) for rate in ("wrong_rate", "promised_rate"))
    upper, lower, tail = (
        mean(rate, "residuals", residuals) for rate in ("upper_tail", "lower_tail", "promised_tail")
    )
    tails = f"tails {upper} and {lower} of {residuals}, {tail} promised"
    return f"{wrong} of {cuts} cuts wrong, {promised} promised; {tails}"


def measure(setup: Setup) -> Iterator[str]:
    for game, (_, height) in HEIGHTS.items():
        command = [str(setup.engine), "audit", "--json", f"--game={game}", f"--max-height={height}"]
        # An audit that fails has its figures too.
        findings = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
        yield f"{game} up to height {height}: {pooled(game, findings['cells'])}"
