"""The game that examples/connect_four.rs adds from outside the crate."""

import json
import subprocess
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def run(program, *arguments):
    return subprocess.run([program, *arguments, "--json"], capture_output=True, text=True, check=True)


def test_its_rules_give_the_published_count_of_games(connect_four):
    assert json.loads(run(connect_four, "perft", "8").stdout)["total"] == 5_673_234


def test_its_embedded_table_is_its_own_and_passes_the_audit(connect_four):
    audit = run(connect_four, "audit")
    assert json.loads(audit.stdout)["passed"] and audit.stderr == ""


def test_its_league_is_played_by_every_searcher_without_a_forfeit(connect_four, tmp_path):
    journal = tmp_path / "journal.jsonl"
    run(connect_four, "league", EXAMPLES / "connect-four.toml", "--games=2", f"--journal={journal}")
    games = [json.loads(line) for line in journal.read_text().splitlines()]
    assert len(games) == 12 and len({game["first"] for game in games}) == 4
    assert [game["forfeit"] for game in games] == [None] * 12
