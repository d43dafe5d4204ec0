//! The samples that go through the net together, with their inputs listed both ways.

use super::samples::Sample;

/// Lists that lie end to end.
pub struct Lists<T> {
    items: Vec<T>,
    ends: Vec<u32>,
}

impl<T> Lists<T> {
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&end| &self.items[std::mem::replace(&mut start, end as usize)..end as usize])
    }
}

pub struct Tile {
    /// In the order of their numbers of pieces, so that the processor foresees where each loop over them ends.
    pub samples: Vec<Sample>,
    /// For each sample and piece: the input that the mover sees, and the one that the opponent sees.
    pub inputs: Lists<[u16; 2]>,
}

impl Tile {
    /// One block of units for so many samples takes half a megabyte.
    pub const SAMPLES: usize = 4096;

    pub fn new(samples: &[Sample], king_buckets: usize) -> Self {
        let mut order: Vec<u32> =
            samples.iter().zip(0..).map(|(it, index)| it.pieces() << 16 | index).collect();
        order.sort_unstable();
        let samples: Vec<Sample> = order.iter().map(|key| samples[*key as u16 as usize]).collect();
        let mut inputs = Lists { items: Vec::with_capacity(32 * samples.len()), ends: Vec::new() };
        for sample in &samples {
            sample.list_inputs(king_buckets, &mut inputs.items);
            inputs.ends.push(inputs.items.len() as u32);
        }
        Self { samples, inputs }
    }

    /// The views in which each of so many inputs is active. Sample n has the views 2n and 2n + 1.
    pub fn views_by_input(&self, inputs: usize) -> Lists<u16> {
        let active = self.inputs.items.as_flattened();
        let mut ends = vec![0; inputs];
        active.iter().for_each(|&input| ends[usize::from(input)] += 1);
        // Each list begins empty, where the one before it will end.
        let mut filled = 0;
        ends.iter_mut().for_each(|end| filled += std::mem::replace(end, filled));
        let mut items = vec![0; active.len()];
        for (pieces, mover) in self.inputs.iter().zip((0..).step_by(2)) {
            for &[ours, theirs] in pieces {
                for (input, view) in [(ours, mover), (theirs, mover + 1)] {
                    let end = &mut ends[usize::from(input)];
                    items[*end as usize] = view;
                    *end += 1;
                }
            }
        }
        Lists { items, ends }
    }
}
