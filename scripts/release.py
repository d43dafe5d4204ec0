#!/usr/bin/env python3
"""Builds versioned archives whose programs need no other runtime.

Example: scripts/release.py x86_64-pc-windows-gnu
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGETS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu"]
PROGRAMS = ["sigmacut", "pbrain-sigmacut"]
DOCUMENTS = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"]


def build(target: str) -> list[Path]:
    """The C runtime is linked in, and nothing is tuned to this machine's processor."""
    command = ["cargo", "build", "--locked", "--profile=dist", "--bins", f"--target={target}"]
    environment = os.environ | {"RUSTFLAGS": "-C target-feature=+crt-static"}
    if subprocess.run([*command, "--target-dir=target"], cwd=ROOT, env=environment, check=False).returncode:
        raise SystemExit(f"cannot build for {target}; it needs `rustup target add {target}` and a linker")
    suffix = ".exe" if "windows" in target else ""
    return [ROOT / "target" / target / "dist" / f"{program}{suffix}" for program in PROGRAMS]


def pack(name: str, programs: list[Path], kind: str, output: Path) -> Path:
    with tempfile.TemporaryDirectory() as staging:
        folder = Path(staging, name)
        shutil.copytree(ROOT / "docs", folder / "docs")
        shutil.copytree(
            ROOT / "examples", folder / "examples", ignore=shutil.ignore_patterns("*.jsonl", "*.pgn")
        )
        for file in [*programs, *(ROOT / document for document in DOCUMENTS)]:
            shutil.copy(file, folder)
        return Path(shutil.make_archive(str(output / name), kind, staging, name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", default=TARGETS, help=f"default: {' '.join(TARGETS)}")
    parser.add_argument("--output", type=Path, default=ROOT / "target/archives")
    args = parser.parse_args()
    version = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]["version"]
    for target in args.targets:
        kind = "zip" if "windows" in target else "gztar"
        archive = pack(f"sigmacut-{version}-{target}", build(target), kind, args.output.resolve())
        print(f"{hashlib.sha256(archive.read_bytes()).hexdigest()}  {archive}")


if __name__ == "__main__":
    main()
