"""`sigmacut match` against Debian's engines, with other tools reading what it writes."""

import json
import subprocess

import chess.pgn


def match(program, folder, *arguments):
    command = [program, "match", "--json", "--journal=journal", "--record=record", *arguments]
    result = json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout)
    assert result["forfeits"] == {}
    return result, [json.loads(line) for line in (folder / "journal").read_text().splitlines()]


def test_a_match_with_toga_replays_in_python_chess(program, tmp_path):
    toga = ["cmd=toga2", "option.OwnBook=false", 'name=Tóga "II" \\ {x}']
    _, entries = match(program, tmp_path, "--depth=4", "--games=6", "--second", *toga)
    assert len(entries) == 6
    with (tmp_path / "record").open(encoding="utf-8") as pgn:
        for entry in entries:
            game = chess.pgn.read_game(pgn)
            assert not game.errors
            played = entry["opening"] + [move["move"] for move in entry["moves"]]
            assert [move.uci() for move in game.mainline_moves()] == played
            expected = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}[entry["score"]]
            assert game.end().board().result(claim_draw=True) == game.headers["Result"] == expected


def test_a_match_with_grhino_which_refuses_passes(program, tmp_path):
    grhino = ["cmd=gtp-rhino", "arg=--level=1", "arg=--book=0", "tc=600"]
    result, entries = match(
        program, tmp_path, "--game=othello", "--depth=6", "--games=10", "--second", *grhino
    )
    assert result["games"] == 10 and result["score"] >= 0.8
    assert any(move["move"] == "pass" for entry in entries for move in entry["moves"])


def test_tablebases_end_a_game_with_their_result(program, tmp_path, syzygy_folder):
    (tmp_path / "book").write_text("4k3/8/8/8/8/8/4P3/4K3 w - -\n4k3/8/8/8/8/8/4P3/4K3 b - -\n")
    flags = ["--openings=book", "--opening-order=sequential", f"--tablebases={syzygy_folder}"]
    _, entries = match(program, tmp_path, "--depth=1", "--games=4", *flags)
    assert [entry["score"] for entry in entries] == [1, 1, 0.5, 0.5]
    assert {entry["ending"] for entry in entries} == {"tablebase adjudication"}
