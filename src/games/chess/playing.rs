//! Chess for the engine: its options, its files, and how its scores are shown.

use super::nnue::{Network, Nnue};
use super::{Chess, Tablebases};
use crate::engine::options::{Effect, GameOption, Options, Value};
use crate::engine::{DisplayedScore, Playable};
use crate::game::{Dialect, Score};
use crate::protocol::Spoken;
use crate::search::Depth;

pub const CHESS960: GameOption = GameOption {
    name: "UCI_Chess960",
    default: &Value::Switch(false),
    effect: Effect::Nothing,
    follows: "Move Overhead",
};
const SYZYGY_PATH: GameOption = GameOption {
    name: "SyzygyPath",
    default: &Value::Text(String::new()),
    effect: Effect::OpenOracle,
    follows: "UCI_Variant",
};
const SYZYGY_PROBE_LIMIT: GameOption = GameOption {
    name: "SyzygyProbeLimit",
    default: &Value::Number { value: 7, min: 0, max: 7 },
    effect: Effect::AdjustOracle,
    follows: "UCI_Variant",
};

/// A tablebase win is shown as this, less its distance in plies, which GUIs know from Stockfish.
const TABLEBASE_WIN_CENTIPAWNS: i32 = 20_000;
/// No estimate is shown as more than this, so that none looks like a tablebase win.
const MAX_CENTIPAWNS: i32 = 15_000;

impl Spoken for Chess {}

impl Playable for Chess {
    const EMBEDDED_PROBCUT_TABLE: &'static str = include_str!("../../../weights/chess-probcut.toml");
    const BENCH_POSITIONS: &'static str = include_str!("bench.fen");
    const BENCH_DEPTH: Depth = 13;
    const OPTIONS: &'static [GameOption] = &[CHESS960, SYZYGY_PATH, SYZYGY_PROBE_LIMIT];

    fn embedded_evaluator() -> Nnue {
        Nnue::new(Network::embedded())
    }

    fn read_evaluator(bytes: &[u8]) -> anyhow::Result<Nnue> {
        Ok(Nnue::new(Network::from_bytes(bytes)?))
    }

    fn dialect(options: &Options) -> Dialect {
        if options.is_on(&CHESS960) { Dialect::Alternative } else { Dialect::Standard }
    }

    fn open_oracle(options: &Options) -> (Tablebases, Option<String>, Vec<String>) {
        let (tablebases, faults) = Tablebases::open(options.text(&SYZYGY_PATH));
        let summary = tablebases.summary();
        (tablebases, summary, faults)
    }

    fn adjust_oracle(oracle: &mut Tablebases, options: &Options) {
        oracle.limit_to(options.number(&SYZYGY_PROBE_LIMIT) as u32);
    }

    fn show(&self, evaluator: &Nnue, score: Score) -> DisplayedScore {
        if let Some(moves) = score.mate_in_moves() {
            DisplayedScore::Mate(moves)
        } else if score.is_decided() {
            let plies = Score::proven_win_at(0).0 - score.0.abs();
            DisplayedScore::Centipawns(score.0.signum() * (TABLEBASE_WIN_CENTIPAWNS - plies))
        } else {
            let centipawns = evaluator.network().wdl.centipawns(score, self.material());
            DisplayedScore::Centipawns(centipawns.clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS))
        }
    }

    fn chances(&self, evaluator: &Nnue, score: Score) -> Option<[u32; 3]> {
        Some(evaluator.network().wdl.per_mille(score, self.material()))
    }
}
