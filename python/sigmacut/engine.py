"""A client of the JSON protocol."""

import json
import os
import shutil
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib import metadata
from typing import Any, Self, TypedDict, Unpack

from sigmacut.replies import Analysis, Review, State, read, read_analysis, read_review

MAX_LINE_BYTES = 1 << 20


class RequestError(ValueError):
    """The engine has refused a request, and is ready for the next."""


class EngineError(RuntimeError):
    """The program is missing, or has ended."""


class Setting(TypedDict, total=False):
    """The game is chess, and the position its start, unless these say otherwise."""

    game: str
    rule: str
    size: int | str
    position: str
    moves: Sequence[str]
    options: Mapping[str, str | int | bool]


class Limits(Setting, total=False):
    """`movetime` is in milliseconds."""

    depth: int
    nodes: int
    movetime: int


def installed_program() -> str:
    """The one that came with this package, even if its folder is not on the path."""
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files("sigmacut") or []:
            if file.name in ("sigmacut", "sigmacut.exe"):
                return str(file.locate())
    return shutil.which("sigmacut") or "sigmacut"


class Engine:
    """One running program. Threads may share it, and then take turns."""

    def __init__(self, program: str | os.PathLike[str] | None = None) -> None:
        command = [os.fspath(program or installed_program()), "--protocol=json"]
        try:
            # In a session of its own, Ctrl-C ends the search that Python waits for and not the program.
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise EngineError(f"cannot start {command[0]}: {error.strerror}") from error
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._turn = threading.Lock()
        self._last_id = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._output.close()
        with suppress(BrokenPipeError):
            self._input.close()

    def analyze(
        self,
        *,
        lines: int | None = None,
        only_moves: Sequence[str] = (),
        progress: Callable[[Analysis], object] | None = None,
        **limits: Unpack[Limits],
    ) -> Analysis:
        """The best `lines` moves. `progress` hears of each depth, and may call `stop`."""
        request = {"lines": lines, "only_moves": only_moves, "progress": progress is not None, **limits}
        return read_analysis(self._ask(request, lambda reply: progress and progress(read_analysis(reply))))

    def state(self, **setting: Unpack[Setting]) -> State:
        """The position with its legal moves, and its result if the game is over."""
        return read(State, self._ask({"action": "legal_moves", **setting}))

    def legal_moves(self, **setting: Unpack[Setting]) -> list[str]:
        return self.state(**setting).legal_moves

    def play(self, move: str | None = None, **limits: Unpack[Limits]) -> State:
        """Plays `move`, or else the one that the engine would choose in a game."""
        return read(State, self._ask({"action": "play", "move": move, **limits}))

    def review(self, record: str | None = None, **limits: Unpack[Limits]) -> Review:
        """Judges each move of `record`, which is one game as a file has it, or of `position` and `moves`."""
        return read_review(self._ask({"action": "review", "record": record, **limits}))

    def stop(self) -> None:
        """Ends the search that is running. For `progress`, or for another thread."""
        self._send({"stop": self._last_id})

    def _ask(
        self, request: Mapping[str, object], progress: Callable[[dict[str, Any]], object] = bool
    ) -> dict[str, Any]:
        with self._turn:
            self._last_id += 1
            self._send(
                {key: value for key, value in request.items() if value is not None} | {"id": self._last_id}
            )
            try:
                while not (reply := self._receive()).get("final", True):
                    progress(reply)
            except BaseException:
                with suppress(EngineError):
                    self.stop()
                raise
        if "error" in reply:
            raise RequestError(reply["error"])
        return reply

    def _send(self, request: Mapping[str, object]) -> None:
        line = json.dumps(request, ensure_ascii=False, allow_nan=False).encode()
        if len(line) > MAX_LINE_BYTES:
            raise RequestError(f"the request is too long: the limit is {MAX_LINE_BYTES} bytes")
        try:
            self._input.write(line + b"\n")
            self._input.flush()
        except (OSError, ValueError) as error:
            raise EngineError("the engine has ended") from error

    def _receive(self) -> dict[str, Any]:
        """Passes over the replies to requests that were given up."""
        for line in self._output:
            reply: dict[str, Any] = json.loads(line)
            if reply["id"] in (self._last_id, None):
                return reply
        raise EngineError(f"the engine has ended with status {self._process.wait()}")
