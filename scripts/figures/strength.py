"""Strength, by matches."""

from collections.abc import Iterator
from dataclasses import replace

from figures import Setup
from matches import play
from referee import Player, Referee


def referee(setup: Setup) -> Referee:
    return Referee(setup.referee, setup.data / "chess/openings-2moves.epd", setup.output, setup.concurrency)


def against(setup: Setup, peer: Player, control: str, games: int) -> str:
    ours = Player("Sigmacut", setup.engine, {"Hash": "16"})
    return f"against {peer.name} at {control}: {referee(setup).play(ours, peer, control, games)}"


def toga(setup: Setup) -> Player:
    return Player("Toga", setup.toga, {"Hash": "16", "OwnBook": "false"})


def strength(setup: Setup) -> Iterator[str]:
    yield against(setup, toga(setup), "2+0.02", 400)


def ethereal(setup: Setup) -> Iterator[str]:
    yield against(setup, Player("Ethereal", setup.ethereal, {"Hash": "16"}), "2+0.02", 400)


def akimbo(setup: Setup) -> Iterator[str]:
    yield against(setup, Player("Akimbo", setup.akimbo, {"Hash": "16"}), "2+0.02", 400)


def stockfish(setup: Setup) -> Iterator[str]:
    yield against(setup, Player("Stockfish", setup.stockfish, {"Hash": "16"}), "2+0.02", 400)


def threads(setup: Setup) -> Iterator[str]:
    two, one = (Player(f"Threads{count}", setup.engine, {"Threads": str(count)}) for count in (2, 1))
    halved = replace(setup, concurrency=max(setup.concurrency // 2, 1))
    yield f"two threads against one at 0.5+0.005: {referee(halved).play(two, one, '0.5+0.005', 300)}"


def repeating(setup: Setup) -> Iterator[str]:
    yield against(setup, toga(setup), "40/2", 50)


def probcut_alone(setup: Setup) -> Iterator[str]:
    multi, off = (
        Player(mode, setup.engine, {"ProbCut": mode, "HeuristicPruning": "false"})
        for mode in ("multi", "off")
    )
    yield f"multi against off at 0.4+0.004: {referee(setup).play(multi, off, '0.4+0.004', 200)}"


def probcut(setup: Setup) -> Iterator[str]:
    """Through `sigmacut match`, whose journal lets a long test be stopped and resumed."""
    flags = ["--tc=0.2+0.002", "--sprt=0,10", "--set=Move Overhead=1", "--set=Hash=4"]
    flags += ["--resign=500", "--resign-plies=8", "--draw=8", "--draw-plies=16", "--draw-after=80"]
    flags += [f"--concurrency={setup.concurrency}", f"--openings={referee(setup).openings}"]
    multi, off = ([f"name={mode}", f"option.ProbCut={mode}"] for mode in ("multi", "off"))
    match = play(setup.engine, setup.output / "chess-probcut.jsonl", multi, off, *flags)
    yield f"{match}; {match.result['sprt']}"
