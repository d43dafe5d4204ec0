//! The net's forward and backward pass in floating point.
//!
//! Sums run in a fixed order over fixed lanes, so that every SIMD level gives the same bits.

use fearless_simd::{Level, dispatch};

use super::samples::Sample;
use crate::game::Score;
use crate::games::chess::nnue::{BLOCK, EVALUATION_SCALE, FloatNetwork};

type Lanes = [f32; BLOCK];

#[inline(always)]
fn lanes(row: &[f32]) -> &[Lanes] {
    row.as_chunks().0
}

#[inline(always)]
fn add_to(target: &mut Lanes, source: &Lanes) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += source);
}

/// Built on the four operations alone, because `exp` rounds differently from one system to the next.
#[inline(always)]
fn sigmoid(logit: f32) -> f32 {
    const SQUARINGS: i32 = 6;
    let small = -logit.clamp(-16.0, 16.0) / (1 << SQUARINGS) as f32;
    let series = 1.0 + small * (1.0 + small * (0.5 + small * (1.0 / 6.0 + small / 24.0)));
    1.0 / (1.0 + (0..SQUARINGS).fold(series, |power, _| power * power))
}

pub fn expected_points(score: Score) -> f32 {
    sigmoid(score.0 as f32 / EVALUATION_SCALE as f32)
}

/// One thread's scratch space.
pub struct Pass {
    /// The clipped accumulators of the mover and of the opponent.
    clipped: [Vec<Lanes>; 2],
}

impl Pass {
    pub fn new(hidden: usize) -> Self {
        Self { clipped: [0, 1].map(|_| vec![[0.0; BLOCK]; hidden / BLOCK]) }
    }

    /// The net's score in the evaluation's units.
    pub fn score(&mut self, network: &FloatNetwork, sample: &Sample) -> f32 {
        self.forward(network, sample, &sample.inputs()) * EVALUATION_SCALE as f32
    }

    /// The summed squared error of `samples`. Their gradient is added to `gradient`, if there is one.
    pub fn run(
        &mut self,
        network: &FloatNetwork,
        samples: &[Sample],
        result_weight: f32,
        mut gradient: Option<&mut FloatNetwork>,
    ) -> f64 {
        dispatch!(Level::new(), _ => {
            let mut loss = 0.0;
            for sample in samples {
                let inputs = sample.inputs();
                let predicted = sigmoid(self.forward(network, sample, &inputs));
                let error = predicted - sample.target(result_weight);
                loss += f64::from(error * error);
                if let Some(gradient) = &mut gradient {
                    self.backward(network, sample, &inputs, 2.0 * error * predicted * (1.0 - predicted), gradient);
                }
            }
            loss
        })
    }

    #[inline(always)]
    fn forward(&mut self, network: &FloatNetwork, sample: &Sample, inputs: &[impl AsRef<[u16]>; 2]) -> f32 {
        let mut output = [0.0; BLOCK];
        for (side, clipped) in self.clipped.iter_mut().enumerate() {
            let weights = lanes(network.row(FloatNetwork::output_row(sample.bucket(), side)));
            for (block, clipped) in clipped.iter_mut().enumerate() {
                let mut sum = lanes(network.row(FloatNetwork::BIAS_ROW))[block];
                for &input in inputs[side].as_ref() {
                    add_to(&mut sum, &lanes(network.row(input.into()))[block]);
                }
                for lane in 0..BLOCK {
                    clipped[lane] = sum[lane].clamp(0.0, 1.0);
                    output[lane] += weights[block][lane] * clipped[lane] * clipped[lane];
                }
            }
        }
        output.iter().sum::<f32>() + network.values[network.output_bias_index(sample.bucket())]
    }

    /// `slope` is the loss's derivative by the output.
    #[inline(always)]
    fn backward(
        &self,
        network: &FloatNetwork,
        sample: &Sample,
        inputs: &[impl AsRef<[u16]>; 2],
        slope: f32,
        gradient: &mut FloatNetwork,
    ) {
        gradient.values[network.output_bias_index(sample.bucket())] += slope;
        for (side, clipped) in self.clipped.iter().enumerate() {
            let output_row = FloatNetwork::output_row(sample.bucket(), side);
            for (block, (clipped, weights)) in clipped.iter().zip(lanes(network.row(output_row))).enumerate()
            {
                let (mut by_weight, mut by_sum) = ([0.0; BLOCK], [0.0; BLOCK]);
                for lane in 0..BLOCK {
                    let unsaturated = if clipped[lane] < 1.0 { clipped[lane] } else { 0.0 };
                    by_weight[lane] = slope * clipped[lane] * clipped[lane];
                    by_sum[lane] = 2.0 * slope * weights[lane] * unsaturated;
                }
                add_to(&mut gradient.row_mut(output_row).as_chunks_mut().0[block], &by_weight);
                add_to(&mut gradient.row_mut(FloatNetwork::BIAS_ROW).as_chunks_mut().0[block], &by_sum);
                for &input in inputs[side].as_ref() {
                    add_to(&mut gradient.row_mut(input.into()).as_chunks_mut().0[block], &by_sum);
                }
            }
        }
    }
}
