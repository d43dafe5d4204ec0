"""What the engine answers. Scores are the mover's, in hundredths; `mate` replaces `score` in a forced win."""

from dataclasses import dataclass, fields
from typing import Any, TypeVar

Reply = TypeVar("Reply", "Line", "Analysis", "State", "ReviewedMove", "Summary", "Review")


@dataclass(frozen=True)
class Line:
    move: str | None
    score: int | None
    mate: int | None
    pv: list[str]


@dataclass(frozen=True)
class Analysis:
    """`move` is None if the game is over."""

    position: str
    side: str
    move: str | None
    score: int | None
    mate: int | None
    lines: list[Line]
    depth: int
    certainty: str
    nodes: int
    seconds: float
    forbidden: list[str]
    foul: str | None


@dataclass(frozen=True)
class State:
    """A position, and the move that led to it. `result` is the points of the side that opens a game."""

    position: str
    side: str
    legal_moves: list[str]
    result: float | None
    forbidden: list[str]
    foul: str | None
    move: str | None


@dataclass(frozen=True)
class ReviewedMove:
    ply: int
    number: int | None
    side: str
    move: str
    score: int | None
    mate: int | None
    certainty: str
    best: str | None
    best_score: int | None
    best_mate: int | None
    pv: list[str]
    depth: int
    loss: int
    points: float
    points_lost: float
    mark: str | None
    missed_win: bool


@dataclass(frozen=True)
class Summary:
    inaccuracies: int
    mistakes: int
    blunders: int
    missed_wins: int
    points_lost: float
    accuracy: float | None
    mean_loss: float | None


@dataclass(frozen=True)
class Review:
    """`record` is the game with its annotations, as PGN, GGF or SGF."""

    players: list[str]
    moves: list[ReviewedMove]
    summary: list[Summary]
    record: str
    foul: str | None


def read(kind: type[Reply], reply: dict[str, Any], **parts: Any) -> Reply:
    """Keys that `kind` does not know are left out, so that a newer program can add some."""
    known: dict[str, Any] = {field.name: reply.get(field.name) for field in fields(kind)}
    return kind(**known | parts)


def read_analysis(reply: dict[str, Any]) -> Analysis:
    return read(Analysis, reply, lines=[read(Line, line) for line in reply["lines"]])


def read_review(reply: dict[str, Any]) -> Review:
    moves = [read(ReviewedMove, move) for move in reply["moves"]]
    return read(Review, reply, moves=moves, summary=[read(Summary, side) for side in reply["summary"]])
