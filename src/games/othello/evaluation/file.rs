//! The net in a weights file: a byte for each number of a pattern's row, and two for each of a head's.

use serde::de::IgnoredAny;

use super::network::{HEAD_SHIFT, HEADS, ROW_SHIFT};
use super::patterns::PATTERNS;
use super::{HEAD_SIZE, PatternNet, WIDTH};
use crate::engine::weights::{self, WeightsError};

const ARCHITECTURE: &str = "othello-46-patterns-16-relu-by-empties";

/// The bytes of the rows, and then of the heads.
pub fn stored_in(file: &[u8]) -> Result<&[u8], WeightsError> {
    let (IgnoredAny, stored) = weights::read(file, ARCHITECTURE)?;
    let fits = stored.len() == PATTERNS.stored_rows * WIDTH + 2 * HEADS * HEAD_SIZE;
    fits.then_some(stored).ok_or(WeightsError::WRONG_LENGTH)
}

impl PatternNet {
    /// The trainer's weights in a file.
    pub fn values_of(file: &[u8]) -> Result<Vec<f32>, WeightsError> {
        let (rows, heads) = stored_in(file)?.split_at(PATTERNS.stored_rows * WIDTH);
        let scaled = |value: i16, shift: u32| f32::from(value) / (1 << shift) as f32;
        let heads = heads.as_chunks().0.iter().map(|&pair| scaled(i16::from_le_bytes(pair), HEAD_SHIFT));
        Ok(rows.iter().map(|&byte| scaled((byte as i8).into(), ROW_SHIFT)).chain(heads).collect())
    }

    /// The file of the trainer's weights.
    pub fn file_of(values: &[f32]) -> Vec<u8> {
        let (rows, heads) = values.split_at(PATTERNS.stored_rows * WIDTH);
        let scaled = |value: &f32, shift: u32| (value * (1 << shift) as f32).round();
        let rows = rows.iter().map(|value| scaled(value, ROW_SHIFT) as i8 as u8);
        let heads = heads.iter().flat_map(|value| (scaled(value, HEAD_SHIFT) as i16).to_le_bytes());
        weights::write(ARCHITECTURE, 1, (), &rows.chain(heads).collect::<Vec<_>>())
    }
}
