//! What the engine needs of a game beyond searching it: its files, and how its scores are shown.

use super::Shown;
use super::options::Options;
use crate::game::{Dialect, Notation, Score};
use crate::games::chess::nnue::{Network, Nnue};
use crate::games::chess::{Chess, Tablebases};
use crate::games::gomoku::Gomoku;
use crate::games::gomoku::evaluation::{self, SCORE_UNIT, ShapeNet, Weights};
use crate::games::othello::evaluation::PatternNet;
use crate::games::othello::{DISC, Othello};
use crate::search::{Depth, Searchable};

pub trait Playable: Searchable + Notation {
    const EMBEDDED_PROBCUT_TABLE: &'static str;
    /// One position a line.
    const BENCH_POSITIONS: &'static str;
    const BENCH_DEPTH: Depth;

    fn embedded_evaluator() -> Self::Evaluator;

    fn read_evaluator(bytes: &[u8]) -> anyhow::Result<Self::Evaluator>;

    /// How UCI spells the moves.
    fn dialect(options: &Options) -> Dialect {
        if options.chess960 { Dialect::Chess960 } else { Dialect::Standard }
    }

    /// The oracle whose files lie on `path`, a summary of them, and what was wrong with any.
    fn open_oracle(_path: &str) -> (Self::Oracle, Option<String>, Vec<String>) {
        Default::default()
    }

    fn limit_oracle(_oracle: &mut Self::Oracle, _men: u32) {}

    /// A score of this position on a scale that does not depend on the weights.
    fn show(&self, evaluator: &Self::Evaluator, score: Score) -> Shown;

    /// The wins, draws and losses in a thousand that a score of this position promises, if a model says.
    fn chances(&self, _evaluator: &Self::Evaluator, _score: Score) -> Option<[u32; 3]> {
        None
    }
}

/// A tablebase win is shown as this, less its distance in plies, which GUIs know from Stockfish.
const TABLEBASE_WIN_CENTIPAWNS: i32 = 20_000;
/// No estimate is shown as more than this, so that none looks like a tablebase win.
const MOST_CENTIPAWNS: i32 = 15_000;

impl Playable for Chess {
    const EMBEDDED_PROBCUT_TABLE: &'static str = include_str!("../../weights/chess-probcut.toml");
    const BENCH_POSITIONS: &'static str = include_str!("../games/chess/bench.fen");
    const BENCH_DEPTH: Depth = 13;

    fn embedded_evaluator() -> Nnue {
        Nnue::new(Network::embedded())
    }

    fn read_evaluator(bytes: &[u8]) -> anyhow::Result<Nnue> {
        Ok(Nnue::new(Network::from_bytes(bytes)?))
    }

    fn open_oracle(path: &str) -> (Tablebases, Option<String>, Vec<String>) {
        let (tablebases, faults) = Tablebases::open(path);
        let summary = tablebases.summary();
        (tablebases, summary, faults)
    }

    fn limit_oracle(oracle: &mut Tablebases, men: u32) {
        oracle.limit_to(men);
    }

    fn show(&self, evaluator: &Nnue, score: Score) -> Shown {
        if let Some(moves) = score.mate_in_moves() {
            Shown::Mate(moves)
        } else if score.is_decided() {
            let plies = Score::proven_win_at(0).0 - score.0.abs();
            Shown::Centipawns(score.0.signum() * (TABLEBASE_WIN_CENTIPAWNS - plies))
        } else {
            let centipawns = evaluator.network().wdl.centipawns(score, self.material());
            Shown::Centipawns(centipawns.clamp(-MOST_CENTIPAWNS, MOST_CENTIPAWNS))
        }
    }

    fn chances(&self, evaluator: &Nnue, score: Score) -> Option<[u32; 3]> {
        Some(evaluator.network().wdl.per_mille(score, self.material()))
    }
}

impl Playable for Othello {
    const EMBEDDED_PROBCUT_TABLE: &'static str = include_str!("../../weights/othello-probcut.toml");
    const BENCH_POSITIONS: &'static str = include_str!("../games/othello/bench.txt");
    const BENCH_DEPTH: Depth = 16;

    fn embedded_evaluator() -> PatternNet {
        PatternNet::embedded()
    }

    fn read_evaluator(bytes: &[u8]) -> anyhow::Result<PatternNet> {
        Ok(PatternNet::from_bytes(bytes)?)
    }

    /// A disc counts as a pawn does.
    fn show(&self, _evaluator: &PatternNet, score: Score) -> Shown {
        Shown::Centipawns(score.0 * 100 / DISC)
    }
}

impl Playable for Gomoku {
    const EMBEDDED_PROBCUT_TABLE: &'static str = include_str!("../../weights/gomoku-probcut.toml");
    const BENCH_POSITIONS: &'static str = include_str!("../games/gomoku/bench.txt");
    const BENCH_DEPTH: Depth = 16;

    fn embedded_evaluator() -> ShapeNet {
        ShapeNet::new(Weights::embedded())
    }

    fn read_evaluator(bytes: &[u8]) -> anyhow::Result<ShapeNet> {
        Ok(ShapeNet::new(Weights::from_bytes(bytes)?))
    }

    fn dialect(_options: &Options) -> Dialect {
        Dialect::Drops
    }

    /// As in chess, 100 is worth three quarters of a point.
    fn show(&self, _evaluator: &ShapeNet, score: Score) -> Shown {
        let estimate =
            || Shown::Centipawns((100.0 * score.0 as f32 / (SCORE_UNIT * 3_f32.ln())).round() as i32);
        score.mate_in_moves().map_or_else(estimate, Shown::Mate)
    }

    /// The net tells a draw from an even chance no more than a score does.
    fn chances(&self, _evaluator: &ShapeNet, score: Score) -> Option<[u32; 3]> {
        let wins = (1000.0 * evaluation::expected_points(score)).round() as u32;
        Some([wins, 0, 1000 - wins])
    }
}
