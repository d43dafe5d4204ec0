"""Latency, memory and conformance to the protocol. Memory is read from /proc, so this needs Linux."""

import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from figures import Setup

RUNS = 40
HASH_MEGABYTES = 64


def exchange(process: "subprocess.Popen[str]", commands: str, reply: str | None = None) -> None:
    assert process.stdin and process.stdout
    print(commands, file=process.stdin, flush=True)
    if reply and not any(line.startswith(reply) for line in process.stdout):
        raise SystemExit(f"the engine ended without {reply}")


def peak_megabytes(process: "subprocess.Popen[str]") -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def summary(seconds: list[float]) -> str:
    return f"median {1000 * statistics.median(seconds):.1f} ms, worst {1000 * max(seconds):.1f} ms of {RUNS}"


def latency(setup: Setup) -> Iterator[str]:
    starts, stops, peaks = [], [], []
    for run in range(RUNS):
        began = time.perf_counter()
        with subprocess.Popen(
            [setup.engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as process:
            exchange(process, "uci", "uciok")
            starts.append(time.perf_counter() - began)
            options = (
                f"setoption name Hash value {HASH_MEGABYTES}\nsetoption name Threads value {1 + run % 2}"
            )
            exchange(process, f"{options}\nisready", "readyok")
            exchange(process, "go infinite")
            time.sleep(0.01 * (run + 1))
            began = time.perf_counter()
            exchange(process, "stop", "bestmove")
            stops.append(time.perf_counter() - began)
            peaks.append(peak_megabytes(process))
            exchange(process, "quit")
    yield f"start to uciok: {summary(starts)}"
    yield f"stop to bestmove, on one and two threads: {summary(stops)}"
    yield f"peak resident memory: Hash + {max(peaks) - HASH_MEGABYTES:.0f} MB"


def compliance(setup: Setup) -> Iterator[str]:
    run = subprocess.run(
        [setup.referee, "--compliance", setup.engine], capture_output=True, text=True, check=False
    )
    passed, failed = (run.stdout.count(verdict) for verdict in ("Passed", "Failed"))
    yield f"{passed} steps passed and {failed} failed; status {run.returncode}"
