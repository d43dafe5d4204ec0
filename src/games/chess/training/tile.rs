//! The samples that go through the net together, with their inputs listed both ways.

use fearless_simd::{Level, dispatch};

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

/// For each sample and active input: the number that the mover sees, and the one that the opponent sees.
pub type Inputs = Lists<[u16; 2]>;

pub struct Tile {
    /// In the order of their numbers of pieces, so that the processor foresees where each loop over them ends.
    pub samples: Vec<Sample>,
    pub inputs: Inputs,
    pub relations: Inputs,
}

impl Tile {
    /// One block of units for so many samples takes half a megabyte.
    pub const SAMPLES: usize = 4096;

    pub fn new(samples: &[Sample], king_buckets: usize) -> Self {
        let mut order: Vec<u32> =
            samples.iter().zip(0..).map(|(it, index)| it.pieces() << 16 | index).collect();
        order.sort_unstable();
        let samples: Vec<Sample> = order.iter().map(|key| samples[*key as u16 as usize]).collect();
        let [mut inputs, mut relations] =
            [(); 2].map(|()| Lists { items: Vec::with_capacity(32 * samples.len()), ends: Vec::new() });
        // For the sake of the population count, which a portable x86-64 build otherwise does in software.
        dispatch!(Level::new(), _ => for sample in &samples {
            sample.list_inputs(king_buckets, &mut inputs.items);
            sample.list_relations(&mut relations.items);
            inputs.ends.push(inputs.items.len() as u32);
            relations.ends.push(relations.items.len() as u32);
        });
        Self { samples, inputs, relations }
    }
}

impl Inputs {
    /// The views in which each of so many inputs is active. Sample n has the views 2n and 2n + 1.
    pub fn views_by_input(&self, inputs: usize) -> Lists<u16> {
        let active = self.items.as_flattened();
        let mut ends = vec![0; inputs];
        active.iter().for_each(|&input| ends[usize::from(input)] += 1);
        // Each list begins empty, where the one before it will end.
        let mut filled = 0;
        ends.iter_mut().for_each(|end| filled += std::mem::replace(end, filled));
        let mut items = vec![0; active.len()];
        for (pieces, mover) in self.iter().zip((0..).step_by(2)) {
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
