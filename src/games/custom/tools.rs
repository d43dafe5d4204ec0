//! What the engine and its tools need of an outside game.

use std::ops::RangeInclusive;

use anyhow::{Result, bail};

use super::search::{LEAD, OwnEvaluation};
use super::{Custom, Rules};
use crate::engine::book::Booked;
use crate::engine::{DisplayedScore, Playable};
use crate::formats::Recorded;
use crate::game::{Game, Outcome, Score};
use crate::protocol::{Protocol, UCI};
use crate::search::Depth;
use crate::tournament::Refereed;
use crate::training::SelfPlay;
use crate::training::probcut::{Calibrated, Design, Pairs, Thresholds};

impl<R: Rules> Playable for Custom<R> {
    /// The start position alone.
    const BENCH_POSITIONS: &'static str = "\n";
    const BENCH_DEPTH: Depth = 10;
    const UCI_VARIANTS: &'static [(&'static str, &'static [usize])] = &[];

    fn embedded_evaluator(_rule_index: usize) -> OwnEvaluation<R> {
        OwnEvaluation::default()
    }

    fn embedded_probcut_table(_rule_index: usize) -> &'static str {
        R::PROBCUT_TABLE
    }

    fn read_evaluator(_bytes: &[u8]) -> Result<OwnEvaluation<R>> {
        bail!("{} has its evaluation built in", R::NAME)
    }

    fn show(&self, _evaluator: &OwnEvaluation<R>, score: Score) -> DisplayedScore {
        score.mate_in_moves().map_or(DisplayedScore::Centipawns(score.0), DisplayedScore::Mate)
    }
}

impl<R: Rules> SelfPlay for Custom<R> {
    const OPENING_PLIES: RangeInclusive<usize> = 2..=6;
    const OPENING_SCORE_LIMIT: i32 = 2 * LEAD;
    const RANDOM_SHARE: f64 = 0.04;

    fn untrained_evaluator() -> OwnEvaluation<R> {
        OwnEvaluation::default()
    }
}

impl<R: Rules> Calibrated for Custom<R> {
    /// Checks keep the height's parity, since in most games the last mover looks the better.
    fn design(_heuristic_pruning: bool) -> Design {
        Design {
            heuristic_pruning: false,
            pairs: Pairs::by_rule(3..=40, |height| vec![height / 4 * 2 + height % 2]),
            linear: Thresholds::new(1.5, &[]),
            position: Thresholds::new(1.5, &[]),
            single_height: 6,
            sampled_height: 7,
            tall_surplus: 2,
            audited_height: 6,
            search_surplus: 1,
            score_limit: 5 * LEAD,
            parity_period: 2,
            endgame: None,
        }
    }
}

impl<R: Rules> Booked for Custom<R> {}

impl<R: Rules> Recorded for Custom<R> {}

impl<R: Rules> Refereed for Custom<R> {
    const PROTOCOL: &'static Protocol = &UCI;
    const RANDOM_PLIES: usize = 4;

    fn ending(&self) -> &'static str {
        if self.outcome() == Some(Outcome::Loss) { "won by the rules" } else { "drawn by the rules" }
    }
}
