//! A game's review as JSON and as a table.

use serde_json::{Value, json};

use super::score_and_mate;
use crate::analysis::{Review, Verdict};
use crate::formats::{Mark, Record, Recorded};
use crate::game::Side;
use crate::io::printable;

pub fn presentation<G: Recorded>(line: u64, record: &Record<G>, review: &Review) -> (Value, String) {
    let (players, mut game, mut moves) = (record.players(), record.start.clone(), Vec::new());
    let mut text = format!("{} - {}", printable(&players[0]), printable(&players[1]));
    text += "\n        move        score     loss  best line";
    for (ply, (mv, verdict)) in record.moves().zip(&review.0).enumerate() {
        let (name, best_line) = (game.written_move(mv), verdict.best_line());
        let ((score, mate), (best_score, best_mate)) =
            (score_and_mate(verdict.score), score_and_mate(verdict.best_score));
        let pv = game.written_moves(&best_line);
        moves.push(json!({
            "ply": ply + 1, "side": G::SIDES[game.side_to_move() as usize], "move": name, "score": score, "mate": mate,
            "best": pv.first(), "best_score": best_score, "best_mate": best_mate, "pv": pv, "depth": verdict.depth,
            "loss": verdict.loss(), "points": verdict.points, "points_lost": verdict.points_lost, "mark": verdict.mark(),
        }));
        let marked = name + verdict.mark().map_or("", Mark::sign);
        text += &format!("\n{:>6}  {marked:9} {:>7}", game.move_number(ply), verdict.score.signed());
        text.extend((verdict.loss() > 0).then(|| format!(" {:8.2}", f64::from(verdict.loss()) / 100.0)));
        text.extend(verdict.mark().map(|_| format!("  {}", game.written_line(&best_line))));
        game.replay(mv);
    }
    text.extend(game.foul().map(|foul| format!("\n{foul}.")));
    let summaries = [Side::First, Side::Second].map(|side| {
        let own = review.0.iter().skip(usize::from(side != record.start.side_to_move())).step_by(2);
        let (value, summary) = summary(&own.collect::<Vec<_>>());
        text += &format!("\n{}: {summary}", printable(&players[side as usize]));
        value
    });
    (
        json!({ "line": line, "players": players, "moves": moves, "summary": summaries, "foul": game.foul() }),
        text + "\n",
    )
}

fn summary(verdicts: &[&Verdict]) -> (Value, String) {
    let count = |mark| verdicts.iter().filter(|verdict| verdict.mark() == Some(mark)).count();
    let [inaccuracies, mistakes, blunders] = Mark::ALL.map(count);
    let points_lost = verdicts.iter().fold(0.0, |sum, verdict| sum + verdict.points_lost);
    (
        json!({ "inaccuracies": inaccuracies, "mistakes": mistakes, "blunders": blunders, "points_lost": points_lost }),
        format!(
            "inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}; {points_lost:.2} expected points lost"
        ),
    )
}
