//! Learning from self-play: data, weights and ProbCut tables.

pub mod book;
pub mod datagen;
pub mod export;
pub mod jobs;
pub mod merge;
pub mod probcut;
pub mod records;
mod self_play;
mod shard;
pub mod train;

pub use self_play::SelfPlay;
pub use shard::Shard;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// What random numbers are drawn for. No two purposes share a stream, so an audit never meets
/// the games of a calibration, whatever the seeds.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Datagen = 0,
    InitialWeights = 1,
    Shuffling = 2,
    Calibration = 3,
    Audit = 4,
    Openings = 5,
    Tuning = 6,
}

/// The random numbers of one job, the same on every machine and for any number of threads.
pub fn rng_for(purpose: Purpose, seed: u64, job: u64) -> ChaCha8Rng {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8] = purpose as u8;
    let mut rng = ChaCha8Rng::from_seed(key);
    rng.set_stream(job);
    rng
}
