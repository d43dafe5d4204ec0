//! How Othello is played for training data, and sampled for its ProbCut table.

use std::ops::RangeInclusive;

use crate::games::othello::evaluation::PatternNet;
use crate::games::othello::{DISC, Othello};
use crate::search::Depth;
use crate::training::SelfPlay;
use crate::training::probcut::{Calibrated, Design, EndgameDesign, Pairs, Thresholds};

impl SelfPlay for Othello {
    const OPENING_PLIES: RangeInclusive<usize> = 2..=12;
    const OPENING_SCORE_LIMIT: i32 = 16 * DISC;
    const RANDOM_SHARE: f64 = 0.04;
    const SOLVED_PLIES: usize = 16;

    fn untrained_evaluator() -> PatternNet {
        PatternNet::mobility()
    }
}

impl Calibrated for Othello {
    fn design(_heuristic_pruning: bool) -> Design {
        let with_static_try = |depth: Depth| if depth == 0 { vec![0] } else { vec![0, depth] };
        Design {
            heuristic_pruning: false,
            pairs: Pairs::by_rule(1..=40, |height| match height / 4 * 2 + height % 2 {
                _ if height == 1 => vec![0],
                depth @ ..=5 => with_static_try(depth),
                depth => vec![depth - 4, depth],
            }),
            linear: Thresholds::new(1.6, &[]),
            // Late in the game a further ply tells little, and is not worth bold cuts.
            position: Thresholds { by_stage: vec![1.6, 1.6, 1.7, 2.0, 2.0], ..Thresholds::new(1.6, &[]) },
            single_height: 8,
            sampled_height: 10,
            tall_surplus: 4,
            audited_height: 7,
            search_surplus: 1,
            score_limit: 58 * DISC,
            parity_period: 2,
            endgame: Some(EndgameDesign {
                pairs: Pairs::by_rule(13..=48, |empties| match (empties - 8) / 2 {
                    depth @ ..=5 => with_static_try(depth),
                    depth => vec![depth - 4, depth],
                }),
                sampled_plies: 19,
                tall_surplus: 3,
                audited_plies: 15,
            }),
        }
    }
}
