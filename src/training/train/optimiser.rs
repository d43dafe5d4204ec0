//! AdamW, and its state as a checkpoint.

use anyhow::{Result, ensure};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::Trained;

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
/// How many weights one thread steps at a time.
const CHUNK: usize = 4096;

#[derive(Clone, Copy)]
pub struct Step {
    /// Counted from 1.
    pub number: usize,
    /// How many samples the gradient is summed over.
    pub samples: usize,
    pub rate: f32,
    pub weight_decay: f32,
}

pub struct Optimiser<G: Trained> {
    pub weights: G::Weights,
    pub epochs_done: u32,
    momentum: Vec<f32>,
    variance: Vec<f32>,
}

impl<G: Trained> Optimiser<G> {
    pub fn new(weights: G::Weights) -> Self {
        let zeros = vec![0.0; weights.as_ref().len()];
        Self { weights, epochs_done: 0, momentum: zeros.clone(), variance: zeros }
    }

    /// Steps along the sum of `gradients`.
    pub fn step(&mut self, gradients: &[G::Weights], Step { number, samples, rate, weight_decay }: Step) {
        // Bias correction: both moments began at zero, and are too small by these factors.
        let [momentum_scale, variance_scale] =
            [MOMENTUM_DECAY, VARIANCE_DECAY].map(|decay| 1.0 / (1.0 - power(decay, number)));
        let share = 1.0 / samples as f32;
        let moments = self.momentum.par_chunks_mut(CHUNK).zip(self.variance.par_chunks_mut(CHUNK));
        let chunks = self.weights.as_mut().par_chunks_mut(CHUNK).zip(moments).enumerate();
        chunks.for_each(|(chunk, (weights, (momentum, variance)))| {
            dispatch!(Level::new(), _ => {
                let mut sum = [0.0; CHUNK];
                for gradient in gradients {
                    sum.iter_mut().zip(&gradient.as_ref()[chunk * CHUNK..]).for_each(|(sum, part)| *sum += part);
                }
                for (((weight, momentum), variance), sum) in weights.iter_mut().zip(momentum).zip(variance).zip(&sum) {
                    let slope = sum * share;
                    *momentum = flushed(MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * slope);
                    *variance = flushed(VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * slope * slope);
                    let step = momentum_scale * *momentum / ((variance_scale * *variance).sqrt() + G::EPSILON);
                    let stepped = *weight - rate * (step + weight_decay * *weight);
                    *weight = flushed(stepped).clamp(-G::WEIGHT_LIMIT, G::WEIGHT_LIMIT);
                }
            });
        });
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes_of(usize::MAX)
    }

    /// The state of the first `count` weights.
    pub fn to_bytes_of(&self, count: usize) -> Vec<u8> {
        let lists = [self.weights.as_ref(), &self.momentum, &self.variance];
        let values = lists.into_iter().flat_map(|list| list.iter().take(count));
        self.epochs_done
            .to_le_bytes()
            .into_iter()
            .chain(values.flat_map(|value| value.to_le_bytes()))
            .collect()
    }

    /// A net gains weights only at its end. Those that `bytes` are too old to have stay as they began.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let ((words, _), count) = (bytes.as_chunks(), weights_in(bytes));
        ensure!(
            words.len() == 1 + 3 * count && (1..=self.momentum.len()).contains(&count),
            "the checkpoint has the wrong length"
        );
        self.epochs_done = u32::from_le_bytes(words[0]);
        let lists = [self.weights.as_mut(), &mut self.momentum, &mut self.variance];
        let values = lists.into_iter().flat_map(|list| &mut list[..count]);
        values.zip(&words[1..]).for_each(|(value, &word)| *value = f32::from_le_bytes(word));
        Ok(())
    }
}

/// How many weights an optimiser's bytes are about.
pub fn weights_in(bytes: &[u8]) -> usize {
    bytes.len() / size_of::<[f32; 3]>()
}

/// By squaring, because `powi` may round differently from one system to the next.
fn power(base: f32, exponent: usize) -> f32 {
    match exponent {
        0 => 1.0,
        _ => power(base * base, exponent / 2) * if exponent % 2 == 1 { base } else { 1.0 },
    }
}

/// The state of an input that never occurs decays into subnormal numbers, which are very slow.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-30 { 0.0 } else { value }
}
