//! The incremental evaluation. A move is only noted; its sums are worked out if an evaluation needs them.

use std::sync::Arc;

use cozy_chess::{Color, Piece};
use fearless_simd::{Level, Simd, dispatch};

use super::features::{View, output_bucket};
use super::kernels;
use super::network::{Block, Network};
use super::refresh::RefreshCache;
use super::relations::{self, Pieces};
use crate::game::{MAX_PLY, Ply, Score};
use crate::games::chess::moves::{ChessMove, ColoredPiece};
use crate::games::chess::position::Played;
use crate::games::chess::{Chess, endings};
use crate::search::Evaluator;

/// The net with one thread's accumulators.
#[derive(Clone)]
pub struct Nnue {
    network: Arc<Network>,
    hash: u64,
    level: Level,
    ply: Ply,
    /// For each ply and side, the view in which its sums are up to date.
    computed: Vec<[Option<View>; 2]>,
    /// For each side, a row of sums for each ply.
    sums: [Vec<Block>; 2],
    cache: RefreshCache,
}

impl Nnue {
    pub fn new(network: Network) -> Self {
        Self::with_level(network, Level::new())
    }

    /// Uses the given vector instructions in place of the best ones that the CPU has.
    pub fn with_level(network: Network, level: Level) -> Self {
        let sums = Color::ALL.map(|_| vec![Block::default(); (MAX_PLY + 1) * network.blocks_per_row]);
        let computed = vec![[None; 2]; MAX_PLY + 1];
        let cache = RefreshCache::new(&network);
        Self { hash: network.hash(), network: Arc::new(network), level, ply: 0, computed, sums, cache }
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    #[inline(always)]
    fn evaluate_with<S: Simd>(&mut self, simd: S, game: &Chess) -> Score {
        for side in Color::ALL {
            self.catch_up(simd, game, side);
        }
        let (network, mover) = (&*self.network, game.board().side_to_move());
        let width = network.blocks_per_row;
        let bucket = output_bucket(game.board().occupied().len());
        let sums = |side: Color| &self.sums[side as usize][self.ply * width..][..width];
        let weights = |side| network.row(network.output_row(bucket, side));
        let (sums, weights) = ([sums(mover), sums(!mover)], [weights(0), weights(1)]);
        let mut related = [kernels::zero(simd); 2];
        if let Some(rows) = network.relation_rows() {
            relations::for_each(
                &Pieces::of(game.board()),
                mover,
                #[inline(always)]
                |input| {
                    related[0] += kernels::load(simd, &rows[input]);
                    related[1] += kernels::load(simd, &rows[input ^ 1]);
                },
            );
        }
        let weighed = kernels::activate_and_weigh(simd, sums, related, weights);
        endings::judge(game.board(), Score::estimate(network.output(weighed, bucket)))
    }

    /// Updates one side's sums from the nearest ply that has them, or afresh if its king has changed wings or buckets.
    #[inline(always)]
    fn catch_up<S: Simd>(&mut self, simd: S, game: &Chess, side: Color) {
        let view = View::of(game.board(), side, self.network.king_buckets);
        let known = self.computed[..=self.ply].iter().rposition(|views| views[side as usize].is_some());
        match known {
            Some(known) if self.computed[known][side as usize] == Some(view) => {
                for ply in known + 1..=self.ply {
                    self.apply(simd, side, view, ply, game.played(self.ply - ply));
                }
            }
            _ => self.refresh(simd, game, side, view),
        }
    }

    #[inline(always)]
    fn apply<S: Simd>(
        &mut self,
        simd: S,
        side: Color,
        view: View,
        ply: Ply,
        Played { mv, moved, captured }: Played,
    ) {
        self.computed[ply][side as usize] = Some(view);
        let network = &*self.network;
        let width = network.blocks_per_row;
        let (source, target) = self.sums[side as usize][(ply - 1) * width..][..2 * width].split_at_mut(width);
        if mv == ChessMove::NULL {
            return target.copy_from_slice(source);
        }
        let row = |piece: ColoredPiece, square| network.row(view.input(piece.color(), piece.kind(), square));
        let left = row(moved, mv.from());
        if let Some((king_to, rook_to)) = mv.castling_targets() {
            let rook = ColoredPiece::new(moved.color(), Piece::Rook);
            let arrived = [row(moved, king_to), row(rook, rook_to)];
            return kernels::update(simd, target, source, arrived, [left, row(rook, mv.to())]);
        }
        let arrived =
            row(mv.promotion().map_or(moved, |piece| ColoredPiece::new(moved.color(), piece)), mv.to());
        if captured == ColoredPiece::NONE {
            kernels::update(simd, target, source, [arrived], [left]);
        } else {
            kernels::update(simd, target, source, [arrived], [left, row(captured, mv.victim_square())]);
        }
    }

    #[inline(always)]
    fn refresh<S: Simd>(&mut self, simd: S, game: &Chess, side: Color, view: View) {
        self.computed[self.ply][side as usize] = Some(view);
        let width = self.network.blocks_per_row;
        let sums = &mut self.sums[side as usize][self.ply * width..][..width];
        sums.copy_from_slice(self.cache.sums(simd, &self.network, game.board(), view));
    }
}

impl Evaluator<Chess> for Nnue {
    fn hash(&self) -> u64 {
        self.hash
    }

    fn reset(&mut self, game: &Chess) {
        self.ply = 0;
        self.computed[0] = [None; 2];
        self.evaluate(game);
    }

    #[inline]
    fn push(&mut self, _game: &Chess) {
        self.ply += 1;
        self.computed[self.ply] = [None; 2];
    }

    fn pop(&mut self) {
        self.ply -= 1;
    }

    fn prepare(&mut self, game: &Chess) {
        dispatch!(self.level, simd => for side in Color::ALL {
            self.catch_up(simd, game, side);
        });
    }

    fn evaluate(&mut self, game: &Chess) -> Score {
        dispatch!(self.level, simd => self.evaluate_with(simd, game))
    }
}
