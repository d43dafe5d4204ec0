//! Othello for players: OBF, transcripts, GGF, SGF, and the federation's games as WTHOR or PGN.

use anyhow::{Result, anyhow, ensure};

use super::{DISC, Othello, Square, ggf, problems as obf, sgf, wthor};
use crate::formats::ggf::is_ggf;
use crate::formats::{
    Answer, GameTree, Items, NodeId, Picture, Problem, Record, Recorded, Source, Syntax, epd,
};
use crate::game::{Game, Score};
use crate::io::Text;

impl Recorded for Othello {
    const EXTENSION: &'static str = "ggf";
    /// GGF has no tag for this, and strict readers refuse unknown ones; its `CO` is a comment on the game.
    const ANNOTATOR_TAG: &'static str = "CO";
    const OWN_EXTENSIONS: &'static [&'static str] = &["obf", "ggf", "wtb"];

    /// GoGui does not say which game it has saved, but few moves are legal in Othello.
    fn claims_sgf(tree: &GameTree) -> bool {
        match tree.tag("GM") {
            Some(game) => game == sgf::GAME_TYPE || game.parse::<u32>().is_err() && is_ggf(tree),
            None => tree.tag("SZ") == Some("8") && sgf::read(tree).is_ok(),
        }
    }

    fn sgf_move_nodes(tree: &GameTree) -> Option<Vec<NodeId>> {
        (!is_ggf(tree)).then(|| tree.main_moves().filter(|&node| !sgf::is_pass(&tree[node].mv)).collect())
    }

    /// As on a score sheet, where the sixtieth fills the board and a pass has no number.
    fn move_number(&self, _ply: usize) -> String {
        if self.must_pass() { String::new() } else { format!("{}.", 61_u32.saturating_sub(self.empties())) }
    }

    fn picture(&self) -> Picture {
        let squares = self.squares_text(['X', 'O', '.']);
        Picture::Discs((0..8).map(|row| squares[8 * row..][..8].into()).collect())
    }

    fn read_line(&self, text: &str) -> Result<Record<Self>> {
        Self::parse_line(without_margin(text))
    }

    fn read_problem(&self, line: &str) -> Result<Problem<Self>> {
        let (position, operations) = epd::split(epd::without_comment(line));
        let read = obf::Problem::parse(without_margin(position)).map_err(|cause| anyhow!(cause))?;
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
    fn holds_games(head: &str) -> bool {
        let mut lines = head.lines().map(epd::without_comment);
        let is_game = |line: &str| {
            let record = Self::default().read_line(line).ok()?;
            Some(!record.turns.is_empty() && !line.contains(';'))
        };
        Syntax::of(head).is_some() || wthor::is_wthor(head) || lines.find_map(is_game) == Some(true)
    }

    fn split_games(&self, text: Text) -> Items<'_, Source<Self>> {
        match Syntax::of(text.head()) {
            _ if wthor::is_wthor(text.head()) => Source::records(wthor::read(text)),
            Some(syntax) => Source::trees(syntax, text),
            None => Source::lines(text),
        }
    }

    fn read_tree(&self, syntax: Syntax, tree: GameTree) -> Result<Record<Self>> {
        if syntax == Syntax::Pgn { read_pgn(tree) } else { read_ggf_or_sgf(&tree) }
    }

    fn result_tag(&self, score: f64) -> Option<(&'static str, String)> {
        let played_out = self.outcome().map(|outcome| {
            let discs = f64::from(outcome.score(0).0.abs() / DISC);
            format!("{:+.3}", if score < 0.5 { -discs } else { discs })
        });
        Some(("RE", played_out.unwrap_or_else(|| format!("{:+.3}:r", 64.0 * (2.0 * score - 1.0)))))
    }

    fn write(record: &Record<Self>) -> String {
        ggf::write(record) + "\n"
    }
}

impl Record<Othello> {
    /// Adds a move, and the pass before it if that was left out. `game` is kept at the record's end.
    /// Returns whether it was a move, which a pass after the end is not. A refused one changes nothing.
    pub(super) fn extend(&mut self, game: &mut Othello, mv: Square) -> Result<bool> {
        self.try_extend(game, mv).map_err(|error| anyhow!("{error} after {} plies", self.turns.len()))
    }

    /// The same, for a move that needs no telling where it is.
    pub(super) fn try_extend(&mut self, game: &mut Othello, mv: Square) -> Result<bool> {
        let played = game.play_recorded(mv).map_err(anyhow::Error::msg)?;
        played.iter().for_each(|&mv| _ = self.push(mv));
        Ok(!played.is_empty())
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

pub fn read_ggf_or_sgf(tree: &GameTree) -> Result<Record<Othello>> {
    if is_ggf(tree) { ggf::read(tree) } else { sgf::read(tree) }
}

/// The moves are followed by the count of the discs, as in `33-31`.
fn read_pgn(tree: GameTree) -> Result<Record<Othello>> {
    let is_count = |word: &&str| word.split('-').all(|discs| discs.parse::<u8>().is_ok());
    let words = tree.main_moves().map(|node| tree[node].mv.as_str()).filter(|word| !is_count(word));
    let mut record = Othello::parse_transcript(&words.collect::<Vec<_>>().join(" "))?;
    let renamed = [("PC", "Event"), ("DT", "Date"), ("PB", "Black"), ("PW", "White")];
    record.tree.add_tags(renamed.into_iter().filter_map(|(key, name)| Some((key, tree.tag(name)?))));
    Ok(record)
}
