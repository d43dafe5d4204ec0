"""Matches through `sigmacut match`. Each keeps a journal, so a script that is run again goes on."""

import json
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Match:
    """A result from the first player's side."""

    result: dict[str, Any]

    @property
    def score(self) -> float:
        return float(self.result["score"])

    def games(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in Path(self.result["journal"]).read_text().splitlines()]

    def seconds_a_game(self) -> list[float]:
        """Each player's mean thinking time, by the referee's clock."""
        seconds: dict[str, float] = {self.result["first"]: 0.0, self.result["second"]: 0.0}
        games = self.games()
        for game in games:
            for ply, played in enumerate(game["moves"], start=len(game["opening"])):
                seconds[game["second" if ply % 2 else "first"]] += played["seconds"]
        return [total / len(games) for total in seconds.values()]

    def __str__(self) -> str:
        result, (first, second) = self.result, self.seconds_a_game()
        counts = Counter({quarters / 4: pairs for quarters, pairs in enumerate(result["pairs"])})
        variance = sum(pairs * (score - self.score) ** 2 for score, pairs in counts.items()) / counts.total()
        return (
            f"{result['first']} against {result['second']}: "
            f"+{result['wins']} ={result['draws']} -{result['losses']}, "
            f"{self.score:.1%} ± {1.96 * (variance / counts.total()) ** 0.5:.1%}; "
            f"{first:.2f} s and {second:.2f} s a game; forfeits: {result['forfeits'] or 'none'}"
        )


def play(engine: Path, journal: Path, first: Sequence[str], second: Sequence[str], *flags: str) -> Match:
    journal.parent.mkdir(parents=True, exist_ok=True)
    command = [str(engine), "match", "--json", f"--journal={journal}", *flags]
    run = subprocess.run(
        [*command, "--first", *first, "--second", *second], stdout=subprocess.PIPE, check=True
    )
    return Match(json.loads(run.stdout))
