//! What the shared search needs to know about Gomoku.

use super::evaluation::{RATING_UNIT, ShapeNet};
use super::picker::GomokuPicker;
use super::point::GRID_POINTS;
use super::threats::Points;
use super::vcf::{Failures, Vcf};
use super::{Gomoku, Point, Size, risk, tuning};
use crate::game::{Game, Ply, Score};
use crate::search::alphabeta::probcut::GameFeatures;
use crate::search::alphabeta::{Tuning, nudge};
use crate::search::{Depth, Effort, Heuristics};

pub struct GomokuHeuristics {
    /// How well each point has done for each side.
    history: [[i16; GRID_POINTS]; 2],
    failures: Failures,
}

impl Default for GomokuHeuristics {
    fn default() -> Self {
        Self { history: [[0; GRID_POINTS]; 2], failures: Failures::default() }
    }
}

impl GomokuHeuristics {
    /// A move's history, in the units of the net's ratings.
    pub fn worth(&self, game: &Gomoku, point: Point) -> i32 {
        i32::from(self.history[game.side_to_move() as usize][point.index()]) / tuning::HISTORY_PER_RATING
    }

    fn reward(&mut self, game: &Gomoku, point: Point, bonus: i32) {
        nudge(&mut self.history[game.side_to_move() as usize][point.index()], bonus, tuning::HISTORY_LIMIT);
    }

    pub(super) fn forced_win(
        &mut self,
        game: &mut Gomoku,
        effort: Effort,
        nodes: &mut u64,
    ) -> Option<Vec<Point>> {
        match effort {
            Effort::Quick => Vcf::quick(game, nodes),
            Effort::Nodes(most) => Vcf::thorough(game, &mut self.failures, most, nodes),
        }
    }
}

impl Heuristics<Gomoku> for GomokuHeuristics {
    type Picker = GomokuPicker;

    const TUNING: Tuning<Gomoku> = tuning::SEARCH;
    const STAGES: usize = tuning::STAGE_STARTS.len() + 1;
    const FEATURES: &'static [&'static str] = risk::FEATURES;

    #[inline]
    fn features(&self, game: &Gomoku, _: &ShapeNet, _ply: Ply) -> GameFeatures {
        risk::features(game)
    }

    fn stage(game: &Gomoku) -> usize {
        tuning::STAGE_STARTS.iter().filter(|&&start| game.points_played() >= start).count()
    }

    fn known_bounds(game: &Gomoku, ply: Ply) -> (Score, Score) {
        game.bounds(ply)
    }

    fn key_after(game: &Gomoku, point: Point) -> Option<u64> {
        Some(game.key_after(point))
    }

    fn is_forced(game: &Gomoku) -> bool {
        game.faces_four()
    }

    /// The few answers to a threat are not quiet; the fours that would put it off are.
    fn is_quiet(game: &Gomoku, point: Point) -> bool {
        !game.faces_four() && (!game.faces_three() || game.makes_four(point))
    }

    fn sensible_moves(game: &Gomoku) -> Vec<Point> {
        let mut urgent = Points::new();
        if !game.is_lost() && game.add_urgent_moves(&mut urgent) {
            urgent.to_vec()
        } else {
            game.legal_moves()
        }
    }

    fn learn_cutoff(&mut self, game: &Gomoku, best: Point, failed: &[Point], depth: Depth, _ply: Ply) {
        if !game.faces_four() {
            let bonus = (tuning::HISTORY_BONUS_PER_PLY * depth).min(tuning::HISTORY_BONUS_LIMIT);
            self.reward(game, best, bonus);
            failed.iter().for_each(|&point| self.reward(game, point, -bonus));
        }
    }
}

/// The net's policy, with the far points last.
pub fn rate_moves(game: &Gomoku, net: &mut ShapeNet, rated: &mut Vec<(Point, f32)>) {
    let (mut points, mut ratings) = (Points::new(), [0; Size::MAX_POINTS]);
    let is_urgent = game.add_candidates(&mut points);
    let (near, centre) = (points.len(), game.size().centre());
    net.rate(game, &points, &mut ratings[..near]);
    if !is_urgent {
        let far = ratings[..near].iter().max().unwrap_or(&0) - tuning::FAR_MOVE_PENALTY;
        let mut others = Points::new();
        game.add_moves_that(false, &mut others);
        for (rating, point) in ratings[near..].iter_mut().zip(&others) {
            *rating = far - RATING_UNIT / 8 * point.distance_squared(centre) as i32;
        }
        points.extend(others);
    }
    rated.extend(points.into_iter().zip(ratings.map(|rating| rating as f32 / RATING_UNIT as f32)));
}
