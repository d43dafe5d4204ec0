//! Chess for the engine: its options, its files, and how its scores are shown.

use super::nnue::{Network, Nnue};
use super::syzygy::Probing;
use super::{Chess, Tablebases};
use crate::engine::options::{Effect, GameOption, Options, Value};
use crate::engine::{DisplayedScore, Level, Playable};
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
const SYZYGY_PROBE_DEPTH: GameOption = GameOption {
    name: "SyzygyProbeDepth",
    default: &Value::Number { value: 1, min: 1, max: 100 },
    effect: Effect::AdjustOracle,
    follows: "UCI_Variant",
};
const SYZYGY_50_MOVE_RULE: GameOption = GameOption {
    name: "Syzygy50MoveRule",
    default: &Value::Switch(true),
    effect: Effect::AdjustOracle,
    follows: "UCI_Variant",
};
const CONTEMPT: GameOption = GameOption {
    name: "Contempt",
    default: &Value::Number { value: 0, min: -100, max: 100 },
    effect: Effect::Nothing,
    follows: "Skill Level",
};
const ANALYSE_MODE: GameOption = GameOption {
    name: "UCI_AnalyseMode",
    default: &Value::Switch(false),
    effect: Effect::Nothing,
    follows: "Skill Level",
};

/// A tablebase win is shown as this, less its distance in plies, which GUIs know from Stockfish.
const TABLEBASE_WIN_CENTIPAWNS: i32 = 20_000;
/// No estimate is shown as more than this, so that none looks like a tablebase win.
const MAX_CENTIPAWNS: i32 = 15_000;

impl Spoken for Chess {}

impl Playable for Chess {
    const BENCH_POSITIONS: &'static str = include_str!("bench.fen");
    const BENCH_DEPTH: Depth = 13;
    /// 1500, 2100 and 2700 score about half against Stockfish 15.1 at the same `UCI_Elo`.
    const LEVELS: &'static [Level] = &[
        Level { elo: 1320, nodes: 32.0, noise: 0.4, lapses: 1.0 },
        Level { elo: 1500, nodes: 800.0, noise: 0.165, lapses: 0.7 },
        Level { elo: 1800, nodes: 5000.0, noise: 0.085, lapses: 0.46 },
        Level { elo: 2100, nodes: 18_000.0, noise: 0.047, lapses: 0.2 },
        Level { elo: 2400, nodes: 30_000.0, noise: 0.033, lapses: 0.08 },
        Level { elo: 2700, nodes: 50_000.0, noise: 0.023, lapses: 0.0 },
        Level { elo: 3190, nodes: 800_000.0, noise: 0.005, lapses: 0.0 },
    ];
    /// The curve that Lichess has fitted to its players' games.
    const HUMAN_WIN_PERCENT: Option<fn(i32) -> f64> =
        Some(|centipawns| 100.0 / (1.0 + (-0.003_682_08 * f64::from(centipawns)).exp()));
    const OPTIONS: &'static [GameOption] = &[
        CHESS960,
        CONTEMPT,
        ANALYSE_MODE,
        SYZYGY_PATH,
        SYZYGY_PROBE_LIMIT,
        SYZYGY_PROBE_DEPTH,
        SYZYGY_50_MOVE_RULE,
    ];

    fn embedded_evaluator(_rule_index: usize) -> Nnue {
        Nnue::new(Network::embedded())
    }

    fn embedded_probcut_table(_rule_index: usize) -> &'static str {
        include_str!("../../../weights/chess-probcut.toml")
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
        oracle.set_probing(Probing {
            max_pieces: options.number(&SYZYGY_PROBE_LIMIT) as u32,
            min_depth: options.number(&SYZYGY_PROBE_DEPTH) as Depth,
            keeps_fifty_move_rule: options.is_on(&SYZYGY_50_MOVE_RULE),
        });
    }

    fn is_analysing(options: &Options) -> bool {
        options.is_on(&ANALYSE_MODE)
    }

    fn contempt(&self, evaluator: &Nnue, options: &Options) -> i32 {
        let centipawns = if Self::is_analysing(options) { 0 } else { options.number(&CONTEMPT) as i32 };
        evaluator.network().wdl.score(centipawns, self.material()).0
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
