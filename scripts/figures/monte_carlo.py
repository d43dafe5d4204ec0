"""`uct` beside OpenSpiel's C++ MCTSBot, and `mcts` against `uct` and a shallow alpha-beta."""

import importlib
import math
import statistics
import subprocess
import time
from collections.abc import Iterator

from figures import Setup
from figures.responsiveness import exchange
from matches import play

ROUNDS = 5
# Enough for about a second each. Ours is then the larger tree, which is the slower.
OUR_SIMULATIONS, PEER_SIMULATIONS = 100_000, 5_000
MEGABYTES = 256
OPENINGS = {
    "chess": "chess/openings-2moves.epd",
    "othello": "othello/openings-xot.txt",
    "gomoku": "gomoku/openings-freestyle-15.txt",
}


def our_rate(setup: Setup, game: str, seed: int) -> float:
    command = [str(setup.engine), f"--game={game}", f"--set=Seed={seed}"]
    command += ["--set=Searcher=uct", f"--set=Hash={MEGABYTES}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        exchange(process, "isready", "readyok")
        began = time.perf_counter()
        exchange(process, f"go nodes {OUR_SIMULATIONS}", "bestmove")
        seconds = time.perf_counter() - began
        exchange(process, "quit")
    return OUR_SIMULATIONS / seconds


def peer_rate(game: str, seed: int) -> float:
    """One random playout a simulation, C = √2 and no solver. Only this needs `pip install open_spiel`."""
    pyspiel = importlib.import_module("pyspiel")
    rules, playouts = pyspiel.load_game(game), pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(rules, playouts, math.sqrt(2), PEER_SIMULATIONS, MEGABYTES, False, seed, False)
    began = time.perf_counter()
    bot.step(rules.new_initial_state())
    return PEER_SIMULATIONS / (time.perf_counter() - began)


def simulations(setup: Setup) -> Iterator[str]:
    """From the start position, in turns."""
    for game in ("gomoku", "othello"):
        rates = [(our_rate(setup, game, seed), peer_rate(game, seed)) for seed in range(ROUNDS)]
        ours, peer = (statistics.median(column) for column in zip(*rates, strict=True))
        ratio = statistics.median(ours / peer for ours, peer in rates)
        yield f"{game}: {ours:,.0f} a second against {peer:,.0f}; the median ratio is {ratio:.1f}"


def mcts_against(setup: Setup, milliseconds: int, name: str, *opponent: str) -> Iterator[str]:
    ours = ["name=mcts", "option.Searcher=mcts", f"movetime={milliseconds}"]
    for game, openings in OPENINGS.items():
        flags = [f"--game={game}", "--games=100", f"--openings={setup.data / openings}"]
        flags += [f"--concurrency={setup.concurrency}", "--set=Move Overhead=0"]
        if game == "chess":
            flags += ["--resign=800", "--resign-plies=6", "--max-plies=240"]
        journal = setup.output / f"mcts-{name}-{game}.jsonl"
        yield f"{game}: {play(setup.engine, journal, ours, [f'name={name}', *opponent], *flags)}"


def against_uct(setup: Setup) -> Iterator[str]:
    return mcts_against(setup, 30, "uct", "option.Searcher=uct", "movetime=30")


def against_depth_four(setup: Setup) -> Iterator[str]:
    return mcts_against(setup, 100, "depth-4", "depth=4")
