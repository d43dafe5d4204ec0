"""Strength, by matches."""

from collections.abc import Iterator
from dataclasses import replace

from figures import Setup
from referee import Player, Referee


def referee(setup: Setup) -> Referee:
    return Referee(setup.referee, setup.data / "chess/openings-2moves.epd", setup.output, setup.concurrency)


def against(setup: Setup, peer: Player, control: str, games: int) -> str:
    ours = Player("Sigmacut", setup.engine, {"Hash": "16"})
    return f"against {peer.name} at {control}: {referee(setup).play(ours, peer, control, games)}"


def toga(setup: Setup) -> Player:
    return Player("Toga", setup.toga, {"Hash": "16", "OwnBook": "false"})


def against_off(setup: Setup, pruning: str, control: str, games: int) -> str:
    multi, off = (
        Player(f"{mode}-{pruning}", setup.engine, {"ProbCut": mode, "HeuristicPruning": pruning})
        for mode in ("multi", "off")
    )
    result = referee(setup).play(multi, off, control, games)
    return f"multi against off at {control}, HeuristicPruning={pruning}: {result}"


def strength(setup: Setup) -> Iterator[str]:
    yield against(setup, toga(setup), "2+0.02", 400)


def ethereal(setup: Setup) -> Iterator[str]:
    yield against(setup, Player("Ethereal", setup.ethereal, {"Hash": "16"}), "2+0.02", 400)


def stockfish(setup: Setup) -> Iterator[str]:
    yield against(setup, Player("Stockfish", setup.stockfish, {"Hash": "16"}), "2+0.02", 60)


def threads(setup: Setup) -> Iterator[str]:
    two, one = (Player(f"Threads{count}", setup.engine, {"Threads": str(count)}) for count in (2, 1))
    halved = replace(setup, concurrency=max(setup.concurrency // 2, 1))
    yield f"two threads against one at 0.5+0.005: {referee(halved).play(two, one, '0.5+0.005', 300)}"


def repeating(setup: Setup) -> Iterator[str]:
    yield against(setup, toga(setup), "40/2", 50)


def probcut_alone(setup: Setup) -> Iterator[str]:
    yield against_off(setup, "false", "0.4+0.004", 200)


def probcut(setup: Setup) -> Iterator[str]:
    yield against_off(setup, "true", "0.4+0.004", 1000)
