//! The net in a weights file: a byte for each number of a pattern's row, and two for each of a head's.

use serde::de::IgnoredAny;

use super::network::{HEAD_SHIFT, HEADS, ROW_SHIFT};
use super::patterns::PATTERNS;
use super::{HEAD_SIZE, PatternNet, WIDTH};
use crate::engine::weights::{self, WeightsError};

const ARCHITECTURE: &str = "othello-46-patterns-16-relu-by-empties";
const VERSION: u32 = 2;

/// The three parts of a file's weights.
pub struct Stored<'a> {
    whole: &'a [u8],
    classic_rows: &'a [[u8; WIDTH]],
    pub heads: &'a [u8],
    /// Version 1 has none, and they then count as zeros.
    further_rows: &'a [[u8; WIDTH]],
}

impl<'a> Stored<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self, WeightsError> {
        let (IgnoredAny, whole) = weights::read(file, ARCHITECTURE)?;
        let head_bytes = 2 * HEADS * HEAD_SIZE;
        if ![PATTERNS.classic_rows, PATTERNS.rows.count]
            .map(|rows| rows * WIDTH + head_bytes)
            .contains(&whole.len())
        {
            return Err(WeightsError::WRONG_LENGTH);
        }
        let (classic, rest) = whole.split_at(PATTERNS.classic_rows * WIDTH);
        let (heads, further) = rest.split_at(head_bytes);
        Ok(Self { whole, classic_rows: classic.as_chunks().0, heads, further_rows: further.as_chunks().0 })
    }

    pub fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.whole)
    }

    pub fn row(&self, index: usize) -> [u8; WIDTH] {
        let further = || self.further_rows.get(index - self.classic_rows.len());
        self.classic_rows.get(index).or_else(further).copied().unwrap_or_default()
    }
}

impl PatternNet {
    /// The trainer's weights in a file.
    pub fn values_of(file: &[u8]) -> Result<Vec<f32>, WeightsError> {
        let stored = Stored::read(file)?;
        let scaled = |value: i16, shift: u32| f32::from(value) / (1 << shift) as f32;
        let row = |index| stored.row(index).map(|byte| scaled((byte as i8).into(), ROW_SHIFT));
        let heads =
            stored.heads.as_chunks().0.iter().map(|&pair| scaled(i16::from_le_bytes(pair), HEAD_SHIFT));
        let (classic, all) = (PATTERNS.classic_rows, PATTERNS.rows.count);
        Ok((0..classic).flat_map(row).chain(heads).chain((classic..all).flat_map(row)).collect())
    }

    /// The file of the trainer's weights.
    pub fn file_of(values: &[f32]) -> Vec<u8> {
        let (classic, rest) = values.split_at(PATTERNS.classic_rows * WIDTH);
        let (heads, further) = rest.split_at(HEADS * HEAD_SIZE);
        let scaled = |value: &f32, shift: u32| (value * (1 << shift) as f32).round();
        let byte = |value| scaled(value, ROW_SHIFT) as i8 as u8;
        let heads = heads.iter().flat_map(|value| (scaled(value, HEAD_SHIFT) as i16).to_le_bytes());
        let bytes: Vec<u8> = classic.iter().map(byte).chain(heads).chain(further.iter().map(byte)).collect();
        weights::write(ARCHITECTURE, VERSION, (), &bytes)
    }
}
