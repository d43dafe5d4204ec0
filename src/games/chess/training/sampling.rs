//! How chess is played for training data, and sampled for its ProbCut table.

use std::ops::RangeInclusive;

use crate::games::chess::Chess;
use crate::games::chess::nnue::{Network, Nnue};
use crate::training::SelfPlay;
use crate::training::probcut::{Calibrated, Design, Pairs, Thresholds};

impl SelfPlay for Chess {
    const OPENING_PLIES: RangeInclusive<usize> = 8..=9;
    const LATE_STARTS: Option<(f64, RangeInclusive<usize>)> = Some((0.1, 20..=80));
    const OPENING_SCORE_LIMIT: i32 = 600;
    const WIN_ADJUDICATION: Option<(i32, usize)> = Some((2000, 4));
    const DRAW_ADJUDICATION: Option<(i32, usize, usize)> = Some((12, 12, 80));

    fn untrained_evaluator() -> Nnue {
        Nnue::new(Network::material())
    }
}

impl Calibrated for Chess {
    fn design(heuristic_pruning: bool) -> Design {
        let pairs = Pairs::by_rule(1..=32, |height| match height {
            ..=3 => vec![0],
            _ => vec![(height - 4) / 2, height / 2],
        });
        match heuristic_pruning {
            // A wrong cut is mostly a missed tactic, which costs more than bolder ones would save.
            true => {
                let careful = Thresholds::new(2.0, &[2.0; 3]);
                Design { linear: careful.clone(), position: careful, ..Design::beside_pruning(10) }
            }
            false => Design { single_height: 4, audited_height: 4, ..Design::without_pruning(pairs, 6) },
        }
    }
}
