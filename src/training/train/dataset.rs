//! The positions that the trainer learns from, and those that it is judged on.

use std::hash::Hash;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use xxhash_rust::xxh3::Xxh3;

use super::{Recipe, Trained};
use crate::training::records::for_each_position;

/// One game in this many is held out. Whole games, since the positions of one share its result.
const HELD_OUT_EVERY: u64 = 50;

pub struct Dataset<G: Trained> {
    pub training: Vec<G::Sample>,
    pub held_out: Vec<G::Sample>,
    pub held_out_games: usize,
    /// Identifies the samples, so that a checkpoint is resumed only on the same ones.
    pub hash: u64,
}

impl<G: Trained> Dataset<G> {
    pub fn load(files: &[PathBuf], recipe: &Recipe) -> Result<Self> {
        let (mut training, mut held_out, mut hasher) = (Vec::new(), Vec::new(), Xxh3::new());
        let mut held_out_numbers = Vec::new();
        for_each_position::<G>(files, |position| {
            let Some(sample) = G::sample(&position, recipe) else { return };
            sample.hash(&mut hasher);
            if position.game_number % HELD_OUT_EVERY == 0 {
                held_out.push(sample);
                held_out_numbers.push(position.game_number);
            } else {
                training.push(sample);
            }
        })?;
        held_out_numbers.dedup();
        ensure!(!training.is_empty() && !held_out.is_empty(), "too little data: it takes at least two games");
        Ok(Self { training, held_out, held_out_games: held_out_numbers.len(), hash: hasher.digest() })
    }
}
