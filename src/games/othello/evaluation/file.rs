//! The net in a weights file: a byte for each number of a pattern's row, and two for each of a head's.

use serde::de::IgnoredAny;

use super::network::{DOUBT_SIZE, HEAD_SHIFT, HEADS, ROW_SHIFT};
use super::patterns::PATTERNS;
use super::{HEAD_SIZE, PatternNet, WIDTH};
use crate::engine::weights::{self, WeightsError};

const ARCHITECTURE: &str = "othello-46-patterns-16-relu-by-empties";
const VERSION: u32 = 2;

/// The parts of a file's weights. Version 1 lacks the last two, which then count as zeros.
pub struct Stored<'a> {
    whole: &'a [u8],
    classic_rows: &'a [[u8; WIDTH]],
    heads: &'a [u8],
    further_rows: &'a [[u8; WIDTH]],
    doubts: &'a [u8],
}

impl<'a> Stored<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self, WeightsError> {
        let (IgnoredAny, whole) = weights::read(file, ARCHITECTURE)?;
        let (classic_bytes, head_bytes) = (PATTERNS.classic_rows * WIDTH, 2 * HEADS * HEAD_SIZE);
        let further_bytes = PATTERNS.rows.count * WIDTH - classic_bytes;
        let later_bytes = [0, further_bytes + 2 * HEADS * DOUBT_SIZE];
        if !later_bytes.map(|later| classic_bytes + head_bytes + later).contains(&whole.len()) {
            return Err(WeightsError::WRONG_LENGTH);
        }
        let (classic, rest) = whole.split_at(classic_bytes);
        let (heads, rest) = rest.split_at(head_bytes);
        let (further, doubts) = rest.split_at(further_bytes.min(rest.len()));
        Ok(Self {
            whole,
            classic_rows: classic.as_chunks().0,
            heads,
            further_rows: further.as_chunks().0,
            doubts,
        })
    }

    pub fn heads(&self) -> Vec<i16> {
        numbers(self.heads).collect()
    }

    pub fn doubts(&self) -> Vec<i16> {
        numbers(self.doubts).chain(std::iter::repeat(0)).take(HEADS * DOUBT_SIZE).collect()
    }

    pub fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.whole)
    }

    pub fn row(&self, index: usize) -> [u8; WIDTH] {
        let further = || self.further_rows.get(index - self.classic_rows.len());
        self.classic_rows.get(index).or_else(further).copied().unwrap_or_default()
    }
}

fn numbers(bytes: &[u8]) -> impl Iterator<Item = i16> {
    bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes)
}

impl PatternNet {
    /// The trainer's weights in a file.
    pub fn values_of(file: &[u8]) -> Result<Vec<f32>, WeightsError> {
        let stored = Stored::read(file)?;
        let scaled = |value: i16, shift: u32| f32::from(value) / (1 << shift) as f32;
        let row = |index| stored.row(index).map(|byte| scaled((byte as i8).into(), ROW_SHIFT));
        let [heads, doubts] = [stored.heads(), stored.doubts()]
            .map(|numbers| numbers.into_iter().map(|number| scaled(number, HEAD_SHIFT)));
        let (classic, all) = (PATTERNS.classic_rows, PATTERNS.rows.count);
        Ok((0..classic)
            .flat_map(row)
            .chain(heads)
            .chain((classic..all).flat_map(row))
            .chain(doubts)
            .collect())
    }

    /// The file of the trainer's weights.
    pub fn file_of(values: &[f32]) -> Vec<u8> {
        let (classic, rest) = values.split_at(PATTERNS.classic_rows * WIDTH);
        let (heads, rest) = rest.split_at(HEADS * HEAD_SIZE);
        let (further, doubts) = rest.split_at(rest.len() - HEADS * DOUBT_SIZE);
        let scaled = |value: &f32, shift: u32| (value * (1 << shift) as f32).round();
        let byte = |value| scaled(value, ROW_SHIFT) as i8 as u8;
        let [heads, doubts] = [heads, doubts]
            .map(|values| values.iter().flat_map(|value| (scaled(value, HEAD_SHIFT) as i16).to_le_bytes()));
        let [classic, further] = [classic, further].map(|values| values.iter().map(byte));
        let bytes: Vec<u8> = classic.chain(heads).chain(further).chain(doubts).collect();
        weights::write(ARCHITECTURE, VERSION, (), &bytes)
    }
}
