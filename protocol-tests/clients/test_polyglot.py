"""Debian's gnuchess-book, as Sigmacut and python-chess read it."""

import json
import random
import subprocess
from pathlib import Path

import chess
import chess.polyglot

BOOK = next(Path("/usr/share/games/gnuchess").glob("*book.bin"))


def test_a_thousand_positions_have_the_same_moves_and_weights(program):
    chance, seen, board = random.Random(1), set(), chess.Board()
    with chess.polyglot.open_reader(BOOK) as book:
        while len(seen) < 1000:
            entries = list(book.find_all(board, minimum_weight=0))
            if board.fen() not in seen:
                seen.add(board.fen())
                command = [program, "book", "show", BOOK, "--json", "--position", board.fen(en_passant="fen")]
                shown = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["moves"]
                expected = sorted((board.san(entry.move), entry.weight) for entry in entries)
                assert sorted((it["move"], it["weight"]) for it in shown) == expected, board.fen()
            if entries:
                board.push(chance.choice(entries).move)
            else:
                board.reset()
