//! The net in a weights file.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::features::{OUTPUT_BUCKETS, is_king_bucket_count};
use super::network::{BLOCK, Block, MAX_HIDDEN, MAX_OUTPUT_WEIGHT, Network};
use crate::engine::weights::{self, WeightsError};
use crate::games::chess::wdl::WdlModel;

const ARCHITECTURE: &str = "chess-768-mirrored-screlu-8-buckets";

#[derive(Serialize, Deserialize)]
struct Details {
    hidden: usize,
    /// Only in version 2. A net with one is still written as version 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    king_buckets: Option<usize>,
    wdl: WdlModel,
}

impl Network {
    /// The weights that ship in the binary.
    pub fn embedded() -> Self {
        Self::from_bytes(include_bytes!("../../../../weights/chess.nnue"))
            .expect("the embedded weights are tested")
    }

    /// Covers everything that decides an evaluation, and so not the WDL model.
    pub fn hash(&self) -> u64 {
        xxh3_64(&self.weight_bytes())
    }

    fn weight_bytes(&self) -> Vec<u8> {
        let rows = self.rows.iter().flat_map(|block| block.0).flat_map(i16::to_le_bytes);
        rows.chain(self.output_biases.into_iter().flat_map(i32::to_le_bytes)).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let king_buckets = Some(self.king_buckets).filter(|&count| count > 1);
        let details = Details { hidden: self.hidden(), king_buckets, wdl: self.wdl };
        weights::write(ARCHITECTURE, 1 + u32::from(king_buckets.is_some()), details, &self.weight_bytes())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let (Details { hidden, king_buckets, wdl }, stored) = weights::read(bytes, ARCHITECTURE)?;
        let king_buckets = king_buckets.unwrap_or(1);
        let is_width = (BLOCK..=MAX_HIDDEN).contains(&hidden) && hidden.is_multiple_of(BLOCK);
        if !is_width || !is_king_bucket_count(king_buckets) || !wdl.is_valid() {
            return Err(WeightsError::WRONG_HEADER);
        }
        let (rows, biases) = stored
            .split_at_checked(Self::row_count(king_buckets) * hidden * size_of::<i16>())
            .filter(|(_, biases)| biases.len() == OUTPUT_BUCKETS * size_of::<i32>())
            .ok_or(WeightsError::WRONG_LENGTH)?;
        let (blocks, _) = rows.as_chunks().0.as_chunks::<BLOCK>();
        let network = Self {
            wdl,
            king_buckets,
            blocks_per_row: hidden / BLOCK,
            rows: blocks.iter().map(|block| Block(block.map(i16::from_le_bytes))).collect(),
            output_biases: std::array::from_fn(|bucket| i32::from_le_bytes(biases.as_chunks().0[bucket])),
        };
        let outputs = &network.rows[network.output_row(0, 0) * network.blocks_per_row..];
        if outputs.iter().flat_map(|block| block.0).any(|weight| weight.saturating_abs() > MAX_OUTPUT_WEIGHT)
        {
            return Err(WeightsError::Damaged("an output weight is out of range"));
        }
        Ok(network)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_read_back_as_they_were_written() {
        let network = Network::embedded();
        assert_eq!(Network::from_bytes(&network.to_bytes()), Ok(network));
    }

    #[test]
    fn the_hash_follows_the_weights_and_not_the_wdl_model() {
        let network = Network::embedded();
        assert_eq!(Network { wdl: WdlModel::default(), ..network.clone() }.hash(), network.hash());
        assert_ne!(Network::material().hash(), network.hash());
    }
}
