#!/usr/bin/env python3
"""Runs an engine as Gomocup's referee does: suspended from each of its moves until its next command.

Usage: suspender.py ENGINE.
"""

import re
import signal
import subprocess
import sys
import threading

MOVE = re.compile(r"\d+,\d+|bestmove .*")
LAST_COMMANDS = ("END", "quit")


def pass_answers(engine: "subprocess.Popen[str]") -> None:
    assert engine.stdout
    for line in engine.stdout:
        if MOVE.fullmatch(line.strip()):
            engine.send_signal(signal.SIGSTOP)
        print(line, end="", flush=True)


def main() -> None:
    with subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
        threading.Thread(target=pass_answers, args=[engine], daemon=True).start()
        for line in sys.stdin:
            engine.send_signal(signal.SIGCONT)
            print(line, end="", file=engine.stdin, flush=True)
            if line.strip() in LAST_COMMANDS:
                break
        engine.send_signal(signal.SIGCONT)


if __name__ == "__main__":
    main()
