//! How Gomoku is played for training data, and sampled for its ProbCut table.

use std::ops::RangeInclusive;

use crate::games::gomoku::Gomoku;
use crate::games::gomoku::evaluation::{MAX_SCORE, ShapeNet, Weights};
use crate::training::SelfPlay;
use crate::training::probcut::{Calibrated, Design, Pairs, Thresholds};

impl SelfPlay for Gomoku {
    const OPENING_PLIES: RangeInclusive<usize> = 2..=9;
    const OPENING_SCORE_LIMIT: i32 = 300;
    const RANDOM_SHARE: f64 = 0.01;
    const WIN_ADJUDICATION: Option<(i32, usize)> = Some((MAX_SCORE + 1, 4));
    const DRAW_ADJUDICATION: Option<(i32, usize, usize)> = Some((60, 8, 110));

    fn untrained_evaluator() -> ShapeNet {
        ShapeNet::new(Weights::counting())
    }
}

impl Calibrated for Gomoku {
    fn design(heuristic_pruning: bool) -> Design {
        let pairs = Pairs::by_rule(1..=40, |height| if height < 4 { vec![0] } else { vec![0, height / 2] });
        match heuristic_pruning {
            true => Design { position: Thresholds::new(1.6, &[1.7; 5]), ..Design::beside_pruning(13) },
            false => Design { single_height: 3, audited_height: 2, ..Design::without_pruning(pairs, 3) },
        }
    }
}
