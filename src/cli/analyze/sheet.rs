//! A game's review as a table.

use crate::analysis::{Review, Summary};
use crate::engine::Playable;
use crate::formats::{Mark, Record};
use crate::io::printable;
use crate::search::Certainty;

pub fn score_sheet<G: Playable>(record: &Record<G>, review: &Review) -> String {
    let (players, mut game) = (record.players(), record.start.clone());
    let has_certainties = game.plies_to_end().is_some();
    let certainty_cell = |text: &str| if has_certainties { format!("  {text:9}") } else { String::new() };
    let mut text = format!("{} - {}", printable(&players[0]), printable(&players[1]));
    text += &format!("\n        move        score{}     loss  best line", certainty_cell("certainty"));
    for (ply, (mv, verdict)) in record.moves().zip(&review.0).enumerate() {
        let marked = game.written_move(mv) + verdict.mark().map_or("", Mark::sign);
        let certainty =
            Some(verdict.certainty).filter(|&it| it != Certainty::Estimate).map(|it| it.to_string());
        let mut row = format!("{:>6}  {marked:9} {:>7}", game.move_number(ply), verdict.score.signed());
        row += &certainty_cell(&certainty.unwrap_or_default());
        match verdict.best_score.mate().filter(|_| verdict.misses_win()) {
            Some(moves) => row += &format!(" {:>8}", format!("missed #{moves}")),
            None if verdict.loss() > 0 => row += &format!(" {:8.2}", f64::from(verdict.loss()) / 100.0),
            None => {}
        }
        row.extend(verdict.mark().map(|_| format!("  {}", game.written_line(&verdict.best_line()))));
        text += &format!("\n{}", row.trim_end());
        game.replay(mv);
    }
    text.extend(game.foul().map(|foul| format!("\n{foul}.")));
    for (name, summary) in players.iter().zip(Summary::of_game(record, review)) {
        text += &format!("\n{}: {summary}", printable(name));
    }
    text + "\n"
}
