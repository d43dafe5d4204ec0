//! Othello for the engine: its protocols, its files, and how its scores are shown.

use super::evaluation::PatternNet;
use super::{DISC, Othello, gtp, nboard};
use crate::engine::{DisplayedScore, Level, Playable};
use crate::game::Score;
use crate::protocol::gtp::GtpRules;
use crate::protocol::{GTP, Protocol, Spoken};
use crate::search::Depth;

impl Spoken for Othello {
    const PROTOCOLS: &'static [&'static Protocol] = &[&GTP, &nboard::NBOARD];
    const GTP_RULES: Option<&'static GtpRules> = Some(&gtp::RULES);
}

impl Playable for Othello {
    const BENCH_POSITIONS: &'static str = include_str!("bench.txt");
    const BENCH_DEPTH: Depth = 16;
    const LEVELS: &'static [Level] = &[
        Level { elo: 1320, nodes: 32.0, noise: 0.4, lapses: 0.0 },
        Level { elo: 2220, nodes: 1400.0, noise: 0.125, lapses: 0.0 },
        Level { elo: 2860, nodes: 15_000.0, noise: 0.043, lapses: 0.0 },
        Level { elo: 3190, nodes: 100_000.0, noise: 0.016, lapses: 0.0 },
    ];
    const DECISIVE_LEAD: i32 = 6400;

    fn embedded_evaluator(_rule_index: usize) -> PatternNet {
        Self::read_evaluator(include_bytes!("../../../weights/othello.net"))
            .expect("the embedded weights are tested")
    }

    fn embedded_probcut_table(_rule_index: usize) -> &'static str {
        include_str!("../../../weights/othello-probcut.toml")
    }

    fn read_evaluator(bytes: &[u8]) -> anyhow::Result<PatternNet> {
        Ok(PatternNet::from_bytes(bytes)?)
    }

    /// A disc counts as a pawn does.
    fn show(&self, _evaluator: &PatternNet, score: Score) -> DisplayedScore {
        DisplayedScore::Centipawns(score.0 * 100 / DISC)
    }
}
