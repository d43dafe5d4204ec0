"""Strength, by matches."""

from collections.abc import Iterator

from figures import Setup
from referee import Player, Referee


def referee(setup: Setup) -> Referee:
    return Referee(setup.referee, setup.data / "chess/openings-2moves.epd", setup.output, setup.concurrency)


def against_toga(setup: Setup, control: str, games: int) -> str:
    ours = Player("Sigmacut", setup.engine, {"Hash": "16"})
    toga = Player("Toga", setup.toga, {"Hash": "16", "OwnBook": "false"})
    return f"against Toga II at {control}: {referee(setup).play(ours, toga, control, games)}"


def against_off(setup: Setup, pruning: str, control: str, games: int) -> str:
    multi, off = (
        Player(f"{mode}-{pruning}", setup.engine, {"ProbCut": mode, "HeuristicPruning": pruning})
        for mode in ("multi", "off")
    )
    result = referee(setup).play(multi, off, control, games)
    return f"multi against off at {control}, HeuristicPruning={pruning}: {result}"


def strength(setup: Setup) -> Iterator[str]:
    yield against_toga(setup, "2+0.02", 400)


def repeating(setup: Setup) -> Iterator[str]:
    yield against_toga(setup, "40/2", 50)


def probcut_alone(setup: Setup) -> Iterator[str]:
    yield against_off(setup, "false", "0.4+0.004", 200)


def probcut(setup: Setup) -> Iterator[str]:
    yield against_off(setup, "true", "0.4+0.004", 1000)
