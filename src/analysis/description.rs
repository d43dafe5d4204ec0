//! Positions and reviews as JSON, for `analyze` and for the JSON protocol.

use serde_json::{Value, json};

use super::{Review, Summary};
use crate::engine::Playable;
use crate::formats::Record;
use crate::game::Dialect;
use crate::search::{Line, Report};

pub fn of_search<G: Playable>(evaluator: &G::Evaluator, game: &G, report: &Report<G::Move>) -> Value {
    let described = |line: &Line<G::Move>| {
        let (score, moves) = (game.show(evaluator, line.score), game.written_moves(&line.moves));
        json!({ "move": moves.first(), "score": score.hundredths(), "mate": score.mate(), "pv": moves })
    };
    let lines: Vec<Value> = report.lines.iter().map(described).collect();
    json!({
        "position": game.position_text(Dialect::Standard), "side": G::SIDES[game.side_to_move() as usize],
        "move": lines[0]["move"], "score": lines[0]["score"], "mate": lines[0]["mate"], "lines": lines,
        "depth": report.depth, "certainty": report.certainty.to_string(), "foul": game.foul(),
        "forbidden": game.forbidden(), "nodes": report.nodes, "seconds": report.elapsed.as_secs_f64(),
    })
}

pub fn of_review<G: Playable>(record: &Record<G>, review: &Review) -> Value {
    let (mut game, mut moves) = (record.start.clone(), Vec::new());
    for (ply, (mv, verdict)) in record.moves().zip(&review.0).enumerate() {
        let (score, best, pv) = (verdict.score, verdict.best_score, game.written_moves(&verdict.best_line()));
        moves.push(json!({
            "ply": ply + 1, "number": game.move_number(ply).trim_end_matches('.').parse::<u32>().ok(),
            "side": G::SIDES[game.side_to_move() as usize], "move": game.written_move(mv),
            "score": score.hundredths(), "mate": score.mate(), "certainty": verdict.certainty.to_string(),
            "best": pv.first(), "best_score": best.hundredths(), "best_mate": best.mate(), "pv": pv,
            "depth": verdict.depth, "loss": verdict.loss(), "points": verdict.points,
            "points_lost": verdict.points_lost, "mark": verdict.mark(), "missed_win": verdict.misses_win(),
        }));
        game.replay(mv);
    }
    let summary = Summary::of_game(record, review);
    json!({ "players": record.players(), "moves": moves, "summary": summary, "foul": game.foul() })
}
