#!/usr/bin/env python3
"""Builds versioned archives whose programs need no other runtime.

Example: scripts/release.py x86_64-pc-windows-gnu
"""

import argparse
import hashlib
import os
import shlex
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGETS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu"]
PROGRAMS = ["sigmacut", "pbrain-sigmacut"]
DOCUMENTS = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"]
# What the compiler does not see run, it makes small and not fast. So this has every kind of heavy work.
WORKLOAD = [
    f"{command} --game={game}"
    for game in ["chess", "othello", "gomoku"]
    for command in [
        "bench",
        "bench --set=Searcher=mcts --depth=12",
        f"datagen --positions=10000 --nodes=100 --output={game}.games",
        f"train {game}.games --epochs=2 --output={game}.net",
    ]
] + ["solve --position='----X---X--XXX-OXXXXXXOOXXXXOXXO-XOOOOOOOOOOOOO---OOOO-----O---- O'"]


def rustc_print(what: str) -> str:
    return subprocess.check_output(["rustc", f"--print={what}"], cwd=ROOT, text=True).strip()


def build(target: str, *flags: str) -> list[Path]:
    """The C runtime is linked in, and nothing is tuned to this machine's processor."""
    command = ["cargo", "build", "--locked", "--profile=dist", "--bins", f"--target={target}"]
    environment = os.environ | {
        "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(["-Ctarget-feature=+crt-static", *flags])
    }
    if subprocess.run([*command, "--target-dir=target"], cwd=ROOT, env=environment, check=False).returncode:
        raise SystemExit(f"cannot build for {target}; it needs `rustup target add {target}` and a linker")
    suffix = ".exe" if "windows" in target else ""
    return [ROOT / "target" / target / "dist" / f"{program}{suffix}" for program in PROGRAMS]


def build_by_profile(target: str) -> list[Path]:
    """Builds a program that counts what it does, gives it work, and builds again with those counts."""
    merger = shutil.which("llvm-profdata", path=Path(rustc_print("target-libdir")).with_name("bin"))
    if not merger:
        raise SystemExit("profile-guided optimisation needs `rustup component add llvm-tools`")
    with tempfile.TemporaryDirectory() as folder:
        counting = build(target, "-Cprofile-generate")[0]
        for command in WORKLOAD:
            subprocess.run([counting, *shlex.split(command), "--threads=1"], cwd=folder, check=True)
        profile = Path(folder, "sigmacut.profdata")
        subprocess.run([merger, "merge", f"--output={profile}", *Path(folder).glob("*.profraw")], check=True)
        return build(target, f"-Cprofile-use={profile}")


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
        programs = build_by_profile(target) if target == rustc_print("host-tuple") else build(target)
        archive = pack(f"sigmacut-{version}-{target}", programs, kind, args.output.resolve())
        print(f"{hashlib.sha256(archive.read_bytes()).hexdigest()}  {archive}")


if __name__ == "__main__":
    main()
