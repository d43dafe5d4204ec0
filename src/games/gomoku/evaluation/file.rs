//! The net's weights, and their file.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::head::{Head, Lanes, NEARNESS_SCALE, nearness_lane};
use super::shapes::{self, SHAPES, STORED_SHAPES};
use super::{LANES, RATING_UNIT, WIDTH};
use crate::engine::weights::{self, WeightsError};
use crate::games::gomoku::point::{GRID, GRID_POINTS};

const ARCHITECTURE: &str = "gomoku-9-place-shapes-16x2-pooled-32";
/// 1.0 in a shape's row.
pub(super) const ONE: i16 = 256;
const ROW_BYTES: usize = STORED_SHAPES * WIDTH * size_of::<i16>();

/// What the header adds since version 1.
#[derive(Serialize, Deserialize)]
#[serde(default)]
struct Details {
    /// Two if each colour has its own weights.
    input_buckets: usize,
    head_rows: usize,
}

impl Default for Details {
    fn default() -> Self {
        Self { input_buckets: 1, head_rows: Head::HIDDEN_OF_CROWDING }
    }
}

/// The rows that give a colour's features, and the head that serves when it is to move.
pub struct Bucket {
    /// By stored shape.
    pub rows: Vec<[f32; WIDTH]>,
    pub head: Box<[Lanes; Head::ROWS]>,
}

/// Black's features and then White's, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Features(pub [i16; LANES]);

pub struct Weights {
    /// By shape.
    pub(super) rows: Vec<Features>,
    /// By mover.
    pub(super) heads: [[Lanes; Head::ROWS]; 2],
    /// By mover, by the age of a move, and by how far a point's index lies beyond that move's: the rating for it.
    pub(super) nearness: [[[i16; GRID_POINTS]; 2]; 2],
    pub(super) hash: u64,
}

/// A file's buckets, and their hash.
pub fn read_buckets(file: &[u8]) -> Result<(Vec<Bucket>, u64), WeightsError> {
    let (Details { input_buckets, head_rows }, stored) = weights::read(file, ARCHITECTURE)?;
    if !(1..=2).contains(&input_buckets) || ![Head::HIDDEN_OF_CROWDING, Head::ROWS].contains(&head_rows) {
        return Err(WeightsError::WRONG_HEADER);
    }
    let bucket_bytes = ROW_BYTES + head_rows * size_of::<Lanes>();
    if stored.len() != input_buckets * bucket_bytes {
        return Err(WeightsError::WRONG_LENGTH);
    }
    let bucket = |bytes: &[u8]| {
        let (rows, stored_head) = bytes.split_at(ROW_BYTES);
        let value = |bytes| f32::from(i16::from_le_bytes(bytes)) / f32::from(ONE);
        let mut head = Box::new([[0.0; LANES]; Head::ROWS]);
        for (value, &bytes) in head.as_flattened_mut().iter_mut().zip(stored_head.as_chunks().0) {
            *value = f32::from_le_bytes(bytes);
        }
        Bucket { rows: rows.as_chunks().0.as_chunks().0.iter().map(|row| row.map(value)).collect(), head }
    };
    Ok((stored.chunks(bucket_bytes).map(bucket).collect(), xxh3_64(stored)))
}

pub fn file_of(buckets: &[Bucket]) -> Vec<u8> {
    let mut stored = Vec::new();
    for Bucket { rows, head } in buckets {
        let quantised = |value: &f32| ((value * f32::from(ONE)).round() as i16).to_le_bytes();
        stored.extend(rows.as_flattened().iter().flat_map(quantised));
        stored.extend(head.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
    }
    weights::write(ARCHITECTURE, 2, Details { input_buckets: buckets.len(), head_rows: Head::ROWS }, &stored)
}

fn nearness_by_offset(row: &Lanes) -> [i16; GRID_POINTS] {
    std::array::from_fn(|offset| {
        let centred = offset + GRID / 2 * (GRID + 1);
        let [columns, rows] = [centred, centred / GRID].map(|it| (it % GRID).abs_diff(GRID / 2));
        (row[nearness_lane(columns, rows)] * NEARNESS_SCALE * RATING_UNIT as f32).round() as i16
    })
}

impl Weights {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let (buckets, hash) = read_buckets(bytes)?;
        let colours = [&buckets[0], &buckets[buckets.len() - 1]];
        let features = |stored: [usize; 2]| {
            let value = |colour: usize, lane: usize| colours[colour].rows[stored[colour]][lane];
            std::array::from_fn(|lane| (value(lane / WIDTH, lane % WIDTH) * f32::from(ONE)) as i16)
        };
        let row = |shape| Features(shapes::stored_rows(shape).map_or([0; LANES], features));
        let nearness =
            |bucket: &Bucket| [0, 1].map(|age| nearness_by_offset(&bucket.head[Head::NEARNESS + age]));
        let (rows, heads) = ((0..SHAPES).map(row).collect(), colours.map(|bucket| *bucket.head));
        Ok(Self { rows, heads, nearness: colours.map(nearness), hash })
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
        let rows = shapes::prospects().into_iter().map(row).collect();
        Self::from_bytes(&file_of(&[Bucket { rows, head: head.into() }])).expect("the file is whole")
    }
}
