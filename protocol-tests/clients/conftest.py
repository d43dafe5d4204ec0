"""Real clients against the release binary. SIGMACUT and SIGMACUT_DATA override where things are."""

import os
from pathlib import Path

import chess.engine
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def program():
    return str(Path(os.environ.get("SIGMACUT", ROOT / "target/release/sigmacut")).resolve())


@pytest.fixture
def engine(program):
    with chess.engine.SimpleEngine.popen_uci(program, timeout=60) as running:
        yield running


@pytest.fixture(scope="session")
def syzygy_folder():
    folder = Path(os.environ.get("SIGMACUT_DATA", ROOT.parent / "shared/data")) / "chess/syzygy"
    if not folder.is_dir():
        pytest.skip(f"no tablebases in {folder}")
    return folder


@pytest.fixture(scope="session")
def connect_four(program):
    return str(Path(program).parent / "examples/connect_four")
