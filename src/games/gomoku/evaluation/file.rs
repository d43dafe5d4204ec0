//! The net's weights, and their file.

use serde::de::IgnoredAny;
use xxhash_rust::xxh3::xxh3_64;

use super::head::{Head, Lanes};
use super::shapes::{self, SHAPES, STORED_SHAPES};
use super::{LANES, WIDTH};
use crate::engine::weights::{self, WeightsError};

const ARCHITECTURE: &str = "gomoku-9-place-shapes-16x2-pooled-32";
/// 1.0 in a shape's row.
pub(super) const ONE: i16 = 256;
const ROW_BYTES: usize = STORED_SHAPES * WIDTH * size_of::<i16>();

/// Black's features and then White's, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Features(pub [i16; LANES]);

pub struct Weights {
    /// By shape.
    pub(super) rows: Vec<Features>,
    pub(super) head: [Lanes; Head::ROWS],
    pub(super) hash: u64,
}

/// The bytes of the rows, and then of the head.
fn stored_in(file: &[u8]) -> Result<&[u8], WeightsError> {
    let (IgnoredAny, stored) = weights::read(file, ARCHITECTURE)?;
    let fits = stored.len() == ROW_BYTES + size_of::<[Lanes; Head::ROWS]>();
    fits.then_some(stored).ok_or(WeightsError::WRONG_LENGTH)
}

impl Weights {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let stored = stored_in(bytes)?;
        let (rows, head) = (stored.as_chunks().0, stored[ROW_BYTES..].as_chunks().0.as_chunks().0);
        let features = |[black, white]: [usize; 2]| {
            let place = |lane: usize| if lane < WIDTH { black } else { white } * WIDTH + lane % WIDTH;
            std::array::from_fn(|lane| i16::from_le_bytes(rows[place(lane)]))
        };
        let row = |shape| Features(shapes::stored_rows(shape).map_or([0; LANES], features));
        let head = std::array::from_fn(|row| head[row].map(f32::from_le_bytes));
        Ok(Self { rows: (0..SHAPES).map(row).collect(), head, hash: xxh3_64(stored) })
    }

    /// The numbers of a file's rows, and of its head.
    pub fn values_of(bytes: &[u8]) -> Result<[Vec<f32>; 2], WeightsError> {
        let (rows, head) = stored_in(bytes)?.split_at(ROW_BYTES);
        let rows =
            rows.as_chunks().0.iter().map(|&value| f32::from(i16::from_le_bytes(value)) / f32::from(ONE));
        Ok([rows.collect(), head.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()])
    }

    /// The file of a row for each stored shape, and a head.
    pub fn file_of(rows: &[[f32; WIDTH]], head: Head) -> Vec<u8> {
        let quantised = |value: &f32| ((value * f32::from(ONE)).round() as i16).to_le_bytes();
        let head = head.0.as_flattened().iter().flat_map(|value| value.to_le_bytes());
        let stored: Vec<u8> = rows.as_flattened().iter().flat_map(quantised).chain(head).collect();
        weights::write(ARCHITECTURE, 1, (), &stored)
    }

    /// A net that only counts each side's stones in the lines with room for five, for the first generation of games.
    pub fn counting() -> Self {
        let row = |[own, _]: [shapes::Prospect; 2]| {
            let worth = [0.0, 0.05, 0.12, 0.25, 0.5][own.stones] * (1 + own.ways) as f32 / 2.0;
            std::array::from_fn(|lane| if lane == 0 { worth } else { 0.0 })
        };
        let mut head = [[0.0; LANES]; Head::ROWS];
        for (row, mover, opponent) in
            [(Head::VALUE_OF_POOLED, 2.4, -2.0), (Head::POLICY_LAYER + LANES, 10.0, 8.0)]
        {
            (head[row][0], head[row][WIDTH]) = (mover, opponent);
        }
        let rows: Vec<_> = shapes::prospects().into_iter().map(row).collect();
        Self::from_bytes(&Self::file_of(&rows, Head(&head))).expect("the file is whole")
    }
}
