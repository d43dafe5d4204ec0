"""Chess, Othello and Gomoku through one running Sigmacut.

>>> with sigmacut.Engine() as engine:
...     engine.analyze(game="chess", position="1. f3 e5 2. g4", depth=4).move
'Qh4#'
"""

from sigmacut.engine import Engine, EngineError, Limits, RequestError, Setting
from sigmacut.replies import Analysis, Line, Review, ReviewedMove, State, Summary

__all__ = [
    "Analysis",
    "Engine",
    "EngineError",
    "Limits",
    "Line",
    "RequestError",
    "Review",
    "ReviewedMove",
    "Setting",
    "State",
    "Summary",
]
