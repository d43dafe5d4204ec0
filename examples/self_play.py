"""A match of ten Othello games between alpha-beta and Monte-Carlo tree search."""

import random

import sigmacut

points = {"alphabeta": 0.0, "mcts": 0.0}
with sigmacut.Engine() as engine:
    for game in range(10):
        black, white = ("alphabeta", "mcts") if game % 2 else ("mcts", "alphabeta")
        chance = random.Random(game // 2)  # Each random opening is played from both sides.
        state, moves = engine.state(game="othello"), list[str]()
        while state.result is None:
            move = chance.choice(state.legal_moves) if len(moves) < 6 else None
            searcher = black if state.side == "black" else white
            state = engine.play(move, game="othello", moves=moves, nodes=2000, options={"Searcher": searcher})
            moves.append(str(state.move))
        points[black] += state.result
        points[white] += 1 - state.result
print(points)
