//! The positions that the trainer learns from, packed small.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use arrayvec::ArrayVec;
use cozy_chess::{BitBoard, Color, Piece, Square};
use xxhash_rust::xxh3::Xxh3;

use crate::game::Score;
use crate::games::chess::Chess;
use crate::games::chess::nnue::features::{View, output_bucket};
use crate::learning::records::{self, Labelled};

/// One game in this many is held out. Whole games, since the positions of one share its result.
const HELD_OUT_EVERY: u64 = 50;

/// A position with its labels, both for the mover.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    occupied: BitBoard,
    /// Four bits for each occupied square in order: the colour above the piece.
    men: [u8; 16],
    /// The mover's, then the opponent's.
    kings: [Square; 2],
    mover: Color,
    pub result: i8,
    pub material: u8,
    pub score: i16,
}

impl Sample {
    pub fn new(game: &Chess, score: Score, result: i16) -> Self {
        let board = game.board();
        let mut men = [0; 16];
        for (index, square) in board.occupied().into_iter().enumerate() {
            let piece = board.piece_on(square).unwrap_or(Piece::Pawn);
            let code = u8::from(board.colors(Color::Black).has(square)) << 3 | piece as u8;
            men[index / 2] |= code << (index % 2 * 4);
        }
        let mover = board.side_to_move();
        Self {
            occupied: board.occupied(),
            men,
            kings: [board.king(mover), board.king(!mover)],
            mover,
            result: result.signum() as i8,
            material: game.material().min(u8::MAX.into()) as u8,
            score: score.0 as i16,
        }
    }

    #[inline(always)]
    pub fn bucket(&self) -> usize {
        output_bucket(self.occupied.len())
    }

    /// The active inputs of the mover and of the opponent.
    #[inline(always)]
    pub fn inputs(&self) -> [ArrayVec<u16, 32>; 2] {
        let views = [View::new(self.mover, self.kings[0]), View::new(!self.mover, self.kings[1])];
        let mut inputs = [ArrayVec::new(), ArrayVec::new()];
        for (index, square) in self.occupied.into_iter().enumerate() {
            let code = usize::from(self.men[index / 2] >> (index % 2 * 4));
            for (inputs, view) in inputs.iter_mut().zip(views) {
                inputs.push(view.input(Color::index(code >> 3 & 1), code & 7, square) as u16);
            }
        }
        inputs
    }
}

/// Whether a static evaluation could be expected to match the search's score.
fn is_quiet(position: &Labelled<Chess>) -> bool {
    !position.game.in_check() && position.mv.is_quiet() && !position.score.is_decided()
}

pub struct Dataset {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
    /// Identifies the samples, so that a checkpoint is resumed only on the same ones.
    pub hash: u64,
}

impl Dataset {
    pub fn load(files: &[PathBuf]) -> Result<Self> {
        let (mut training, mut held_out, mut hasher) = (Vec::new(), Vec::new(), Xxh3::new());
        for file in files {
            records::for_each_position::<Chess>(file, |position| {
                if is_quiet(&position) {
                    let sample = Sample::new(position.game, position.score, position.result);
                    hasher.update(&sample.men);
                    hasher.update(&(sample.occupied.0 ^ sample.score as u64).to_le_bytes());
                    let is_held_out = position.game_number % HELD_OUT_EVERY == 0;
                    if is_held_out { &mut held_out } else { &mut training }.push(sample);
                }
            })?;
        }
        ensure!(!training.is_empty() && !held_out.is_empty(), "too little data: it takes at least two games");
        Ok(Self { training, held_out, hash: hasher.digest() })
    }
}
