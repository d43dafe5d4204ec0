"""Gomoku: puzzles, matches under c-gomoku-cli, and games under both referees with the engine suspended."""

import re
import statistics
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from figures import Setup
from figures.responsiveness import exchange, peak_megabytes
from matches import play
from referee import Result, read_games

CLEAN_ENDINGS = ("five connection", "fullfilled board")
GOMOCUP_BYTES = 350 << 20
SUSPENDER = Path(__file__).with_name("suspender.py")


def brain(setup: Setup) -> Path:
    return setup.engine.resolve().with_name("pbrain-sigmacut")


def tactics(setup: Setup) -> Iterator[str]:
    """Each puzzle gets an ordinary search on a cleared table, which is stopped when it shows a win."""
    rows = [line.split("\t") for line in setup.lines_of("tactics-renju15.tsv", "gomoku")[1:]]
    puzzles, proven, seconds = [moves for _, _, kind, moves in rows if kind == "VCF"], 0, []
    command = [str(setup.engine), "--set=UCI_Variant=renju"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        for moves in puzzles:
            exchange(process, f"ucinewgame\nposition fen {moves}\nisready", "readyok")
            began = time.perf_counter()
            exchange(process, "go movetime 1000")
            for line in process.stdout:
                if re.search(r"score mate \d", line):
                    proven += 1
                    seconds.append(time.perf_counter() - began)
                    exchange(process, "stop", "bestmove")
                if line.startswith("bestmove") or re.search(r"score mate \d", line):
                    break
        exchange(process, "quit")
    yield (
        f"{proven} of {len(puzzles)} VCF puzzles proven, {proven / len(puzzles):.1%}; "
        f"median {1000 * statistics.median(seconds):.1f} ms, longest {1000 * max(seconds):.0f} ms"
    )


@dataclass(frozen=True)
class Games:
    """c-gomoku-cli's games, from Sigmacut's side."""

    result: Result
    milliseconds: dict[str, list[int]]

    def __str__(self) -> str:
        times = (
            f"{name} {statistics.mean(times):.0f} ms a move, at most {max(times)}"
            for name, times in sorted(self.milliseconds.items())
        )
        return "; ".join([str(self.result), *times])


def read_sgf(record: Path) -> Games:
    pairs: defaultdict[int, list[float]] = defaultdict(list)
    forfeits: Counter[str] = Counter()
    milliseconds: defaultdict[str, list[int]] = defaultdict(list)
    # The record blames the side to move for either's failure to start. Only the log says whose it was.
    absentees = re.findall(r"engine (\S+) \w+ at start", record.with_suffix(".log").read_text())
    for game in record.read_text().split("(;FF")[1:]:
        tags = dict(re.findall(r"([A-Z]{2})\[([^]]*)]", game))
        for_black = {"B": 1.0, "W": 0.0}.get(tags["RE"][0], 0.5)
        if absentees and "ms]" not in game:
            for_black, tags["TE"] = float(absentees.pop(0) != tags["PB"]), "no answer to START"
        pairs[(int(tags["GN"]) - 1) // 2].append(for_black if tags["PB"] == "Sigmacut" else 1 - for_black)
        if not tags["TE"].endswith(CLEAN_ENDINGS):
            forfeits[f"{tags['PW' if for_black == 1 else 'PB']}: {tags['TE']}"] += 1
        for colour, taken in re.findall(r";([BW])\[\w+]C\[(\d+)ms]", game):
            milliseconds[tags[f"P{colour}"]].append(int(taken))
    return Games(Result(list(pairs.values()), forfeits, Counter()), milliseconds)


def refereed(setup: Setup, title: str, commands: dict[str, str], *flags: str) -> Games:
    setup.output.mkdir(parents=True, exist_ok=True)
    record = (setup.output / f"{title}.sgf").resolve()
    record.unlink(missing_ok=True)
    command = [str(setup.gomoku_referee), "-repeat", "-concurrency", str(setup.concurrency), *flags]
    for name, program in commands.items():
        command += ["-engine", f"name={name}", f"cmd={program}"]
    with record.with_suffix(".log").open("w") as log:
        # The referee waits for ever for a program that does not answer ABOUT.
        command += ["-sgf", str(record)]
        subprocess.run(command, stdout=log, stderr=subprocess.STDOUT, check=True, timeout=3600)
    return read_sgf(record)


def book(setup: Setup, name: str, form: str = "pos") -> list[str]:
    return ["-openings", f"file={setup.data / 'gomoku' / f'openings-{name}.txt'}", f"type={form}"]


def against(
    setup: Setup, name: str, program: Path, rule: int = 0, openings: str = "freestyle-15"
) -> Iterator[str]:
    commands = {"Sigmacut": str(brain(setup)), name: str(program.resolve())}
    flags = ["-each", "tc=0/0.2", "-rule", str(rule), "-boardsize", "15", "-games", "200"]
    yield str(refereed(setup, f"{name}-{rule}", commands, *flags, *book(setup, openings)))


def wine(setup: Setup) -> Iterator[str]:
    return against(setup, "Wine", setup.wine)


def pentazen(setup: Setup) -> Iterator[str]:
    return against(setup, "PentaZen", setup.pentazen)


def rapfi(setup: Setup) -> Iterator[str]:
    return against(setup, "Rapfi", setup.rapfi)


def rapfi_standard(setup: Setup) -> Iterator[str]:
    return against(setup, "Rapfi", setup.rapfi, rule=1)


def rapfi_renju(setup: Setup) -> Iterator[str]:
    return against(setup, "Rapfi", setup.rapfi, rule=4, openings="renju-15")


def in_nearest_corner(opening: str) -> str:
    """An opening of 15x15 on 20x20, as near to the edges as before, since those are what balances it."""
    points = [(ord(file) - ord("a"), int(row) - 1) for file, row in re.findall(r"([a-o])(\d+)", opening)]
    right, up = (5 * (statistics.mean(axis) > 7) for axis in zip(*points, strict=True))
    return "".join(f"{chr(ord('a') + x + right)}{y + up + 1}" for x, y in points)


def large_board(setup: Setup) -> Iterator[str]:
    """Not from Piskvork's openings, most of which the same colour wins whoever plays it."""
    balanced = (setup.data / "gomoku/openings-freestyle-15.txt").read_text().split()
    openings = setup.output / "openings-20.txt"
    openings.parent.mkdir(parents=True, exist_ok=True)
    openings.write_text("".join(f"{in_nearest_corner(opening)}\n" for opening in balanced))
    commands = {"Sigmacut": str(brain(setup)), "Previous": str(setup.previous.resolve())}
    flags = ["-each", "tc=0/0.2", "-rule", "0", "-boardsize", "20", "-games", "200"]
    yield str(refereed(setup, "large-board", commands, *flags, "-openings", f"file={openings}", "type=pos"))


def probcut(setup: Setup) -> Iterator[str]:
    flags = ["--game=gomoku", "--games=600", "--movetime=30", "--set=Move Overhead=0", "--max-plies=150"]
    flags += [f"--concurrency={setup.concurrency}"]
    flags += [f"--openings={setup.data / 'gomoku/openings-freestyle-15.txt'}"]
    multi, off = ([f"name={mode}", f"option.ProbCut={mode}"] for mode in ("multi", "off"))
    yield str(play(setup.engine, setup.output / "gomoku-probcut.jsonl", multi, off, *flags))


def clients(setup: Setup) -> Iterator[str]:
    """Self-play on a short clock. The side that is called Suspended is so between its moves."""
    commands = {"Sigmacut": str(brain(setup)), "Suspended": f"{SUSPENDER.resolve()} {brain(setup)}"}
    for title, rule, size, openings in (
        ("freestyle", 0, 20, book(setup, "piskvork-20", "offset")),
        ("standard", 1, 15, book(setup, "freestyle-15")),
        ("renju", 4, 15, book(setup, "renju-15")),
    ):
        flags = ["-each", "tc=2/0.2", "-rule", str(rule), "-boardsize", str(size), "-games", "20"]
        yield f"c-gomoku-cli, {title} {size}x{size}: {refereed(setup, title, commands, *flags, *openings)}"
    for variant in ("gomoku", "gomokufreestyle"):
        record = setup.output / f"{variant}.pgn"
        record.unlink(missing_ok=True)
        command = [str(setup.cutechess), "-variant", variant, "-each", "proto=uci", "tc=1+0.01"]
        command += ["-engine", "name=Sigmacut", f"cmd={setup.engine.resolve()}"]
        command += [
            "-engine",
            "name=Suspended",
            f"cmd={SUSPENDER.resolve()}",
            f"arg={setup.engine.resolve()}",
        ]
        command += ["-games", "2", "-rounds", "10", "-concurrency", str(setup.concurrency)]
        log = subprocess.run([*command, "-pgnout", str(record)], capture_output=True, text=True, check=True)
        warnings = Counter(line for line in (log.stdout + log.stderr).splitlines() if "Warning" in line)
        yield f"cutechess-cli, {variant}: {Result(*read_games(record, 'Sigmacut'), warnings)}"


def footprint(setup: Setup) -> Iterator[str]:
    """Under Gomocup's limit and its longest clock, with the usual Hash and with far too large a one."""
    yield f"pbrain-sigmacut: {brain(setup).stat().st_size / 2**20:.1f} MB"
    for searcher in ("alphabeta", "mcts"):
        for wish in ("thread_num 1", "thread_num 2\nINFO hash_size 4000000"):
            command = [str(brain(setup)), f"--set=Searcher={searcher}"]
            with subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            ) as process:
                exchange(process, "START 20", "OK")
                exchange(process, f"INFO max_memory {GOMOCUP_BYTES}\nINFO timeout_turn 300000\nINFO {wish}")
                exchange(process, "TURN 9,9")
                time.sleep(5)
                exchange(process, "YXSTOP\nRESTART", "OK")
                yield f"{searcher}, {' '.join(wish.split())}: peak memory {peak_megabytes(process):.0f} MB"
                exchange(process, "END")
