//! Othello for players: OBF, transcripts, GGF, and the federation's games as WTHOR or PGN.

use anyhow::{Result, anyhow, ensure};

use super::pgn::MainLine;
use super::{
    Answer, Items, Problem, Record, Recorded, Turn, games_by_line, games_in_parentheses,
    has_parenthesised_game, has_pgn_tag, pgn_games, problems, wthor,
};
use crate::game::{Game, Score};
use crate::games::othello::ggf::{self, RecordedMove};
use crate::games::othello::{DISC, Othello, Square, problems as obf, sgf};
use crate::games::properties::properties;
use crate::games::without_comment;

/// What GGF says of a game beside its position and moves. SGF has the first four too.
const GAME_INFO: [&str; 10] = ["PC", "DT", "PB", "PW", "RE", "RB", "RW", "TI", "TB", "TW"];

impl Recorded for Othello {
    const EXTENSION: &'static str = "ggf";
    /// GGF has no tag for this, and strict readers refuse unknown ones; its `CO` is a comment on the game.
    const ANNOTATOR_TAG: &'static str = "CO";

    fn read_line(&self, text: &str) -> Result<Record<Self>> {
        let (start, moves) = Self::parse_line(without_margin(text)).map_err(|cause| anyhow!(cause))?;
        Ok(Record::new(start, moves))
    }

    fn read_problem(&self, line: &str) -> Result<Problem<Self>> {
        let (position, operations) = problems::split(without_comment(line));
        let read =
            obf::Problem::parse(without_margin(position)).unwrap_or(Err("there is no position".into()));
        let read = read.map_err(|cause| anyhow!(cause))?;
        let (moves, margin) = (read.best_moves(), read.best_score().map(|discs| discs.saturating_mul(DISC)));
        ensure!(moves.iter().all(|&mv| read.game.is_legal(mv)), "an answer is an illegal move");
        let mut problem = Problem::with_operations(read.game, operations)?;
        problem.answers.extend(if moves.is_empty() {
            margin.map(|margin| Answer::Margin(Score(margin)))
        } else {
            Some(Answer::OneOf(moves))
        });
        Ok(problem)
    }

    /// A transcript without answers is a game.
    fn holds_games(text: &str) -> bool {
        let first = text.lines().map(without_comment).find(|line| !line.is_empty()).unwrap_or_default();
        let has_moves = Self::default().read_line(first).is_ok_and(|record| !record.turns.is_empty());
        has_parenthesised_game(text) || has_pgn_tag(text) || has_moves && !first.contains(';')
    }

    fn read_games(&self, text: &str) -> Result<Items<Record<Self>>> {
        if has_parenthesised_game(text) {
            Ok(games_in_parentheses(text, read_ggf_or_sgf))
        } else if has_pgn_tag(text) {
            pgn_games(text, read_pgn)
        } else {
            Ok(games_by_line(self, text))
        }
    }

    fn read_binary_games(bytes: &[u8]) -> Option<Result<Items<Record<Self>>>> {
        wthor::is_wthor(bytes).then(|| wthor::read(bytes))
    }

    fn result_tag(&self, score: f64) -> Option<(&'static str, String)> {
        let played_out = self.outcome().map(|outcome| {
            let discs = f64::from(outcome.score(0).0.abs() / DISC);
            format!("{:+.3}", if score < 0.5 { -discs } else { discs })
        });
        Some(("RE", played_out.unwrap_or_else(|| format!("{:+.3}:r", 64.0 * (2.0 * score - 1.0)))))
    }

    /// GGF has a place for each move's evaluation, and for no comment.
    fn write(record: &Record<Self>) -> String {
        let recorded = |turn: &Turn<Square>| RecordedMove {
            square: turn.mv,
            evaluation: turn.evaluation,
            time: turn.time,
        };
        let info = GAME_INFO.into_iter().filter_map(|key| Some((key, record.tag(key)?.into())));
        let remarks =
            record.annotation().map(|text| (Self::ANNOTATOR_TAG, text)).into_iter().chain(info).collect();
        let start = record.start.clone();
        let moves = record.turns.iter().map(recorded).collect();
        format!("{}\n", ggf::Record { remarks, clocks: [None; 2], start, moves })
    }
}

/// A transcript may be followed by the game's margin, such as `+30`.
fn without_margin(line: &str) -> &str {
    match line.rsplit_once(char::is_whitespace) {
        Some((moves, margin)) if !line.contains(';') && margin.parse::<i8>().is_ok_and(|_| margin != "0") => {
            moves
        }
        _ => line,
    }
}

/// Fills in the passes that were left out.
pub(super) fn replay(start: Othello, moves: impl Iterator<Item = Square>) -> Result<Record<Othello>> {
    let (mut game, mut played) = (start.clone(), Vec::new());
    for mv in moves {
        played
            .extend(game.play_recorded(mv).map_err(|error| anyhow!("{error} after {} plies", played.len()))?);
    }
    Ok(Record::new(start, played))
}

fn read_ggf_or_sgf(text: &str) -> Result<Record<Othello>> {
    let items = properties(text).map_err(|cause| anyhow!(cause))?;
    let (mut record, kept) = if sgf::is_sgf(&items) {
        let (start, moves) = sgf::main_line(&items, usize::MAX).map_err(|cause| anyhow!(cause))?;
        (replay(start, moves.into_iter().map(|(_, mv)| mv))?, &GAME_INFO[..4])
    } else {
        let read = ggf::Record::parse(text).map_err(|cause| anyhow!(cause))?;
        let turns = read.moves.iter().map(|mv| Turn { time: mv.time, ..mv.square.into() }).collect();
        (Record { turns, ..Record::new(read.start, []) }, &GAME_INFO[..])
    };
    record.add_tags(items.into_iter().filter(|(key, _)| kept.contains(key)));
    Ok(record)
}

fn read_pgn(line: MainLine) -> Result<Record<Othello>> {
    let mut record = Record { tags: line.tags, ..Othello::default().read_line(&line.moves)? };
    let renamed = [("PC", "Event"), ("DT", "Date"), ("PB", "Black"), ("PW", "White")]
        .map(|(key, name)| Some((key.to_owned(), record.tag(name)?.to_owned())));
    record.tags = renamed.into_iter().flatten().collect();
    Ok(record)
}
