//! The net in a weights file.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::features::{OUTPUT_BUCKETS, is_king_bucket_count};
use super::network::{BLOCK, Block, MAX_HIDDEN, MAX_OUTPUT_WEIGHT, Network};
use super::relations;
use crate::engine::weights::{self, WeightsError};
use crate::games::chess::wdl::WdlModel;

const ARCHITECTURE: &str = "chess-768-mirrored-screlu-8-buckets";

#[derive(Serialize, Deserialize)]
struct Details {
    hidden: usize,
    /// These two are only in version 2. A net that needs neither is still written as version 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    king_buckets: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relation_inputs: Option<usize>,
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
        let biases = self.output_biases.into_iter().flat_map(i32::to_le_bytes);
        bytes_of(&self.rows).chain(biases).chain(bytes_of(&self.relation_rows)).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let king_buckets = Some(self.king_buckets).filter(|&count| count > 1);
        let relation_inputs = self.relation_rows().map(|rows| rows.len());
        let details = Details { hidden: self.hidden(), king_buckets, relation_inputs, wdl: self.wdl };
        let version = 1 + u32::from(king_buckets.or(relation_inputs).is_some());
        weights::write(ARCHITECTURE, version, details, &self.weight_bytes())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let (Details { hidden, king_buckets, relation_inputs, wdl }, stored) =
            weights::read(bytes, ARCHITECTURE)?;
        let king_buckets = king_buckets.unwrap_or(1);
        let is_shape = (BLOCK..=MAX_HIDDEN).contains(&hidden)
            && hidden.is_multiple_of(BLOCK)
            && relation_inputs.is_none_or(|count| count == relations::INPUTS);
        if !is_shape || !is_king_bucket_count(king_buckets) || !wdl.is_valid() {
            return Err(WeightsError::WRONG_HEADER);
        }
        let row_bytes = Self::row_count(king_buckets) * hidden * size_of::<i16>();
        let bias_bytes = OUTPUT_BUCKETS * size_of::<i32>();
        let relation_bytes = relation_inputs.unwrap_or(0) * size_of::<Block>();
        if stored.len() != row_bytes + bias_bytes + relation_bytes {
            return Err(WeightsError::WRONG_LENGTH);
        }
        let (rows, rest) = stored.split_at(row_bytes);
        let (biases, relation_rows) = rest.split_at(bias_bytes);
        let network = Self {
            wdl,
            king_buckets,
            blocks_per_row: hidden / BLOCK,
            rows: blocks_in(rows),
            output_biases: std::array::from_fn(|bucket| i32::from_le_bytes(biases.as_chunks().0[bucket])),
            relation_rows: blocks_in(relation_rows),
        };
        let outputs = &network.rows[network.output_row(0, 0) * network.blocks_per_row..];
        if outputs.iter().flat_map(|block| block.0).any(|weight| weight.saturating_abs() > MAX_OUTPUT_WEIGHT)
        {
            return Err(WeightsError::Damaged("an output weight is out of range"));
        }
        Ok(network)
    }
}

fn bytes_of(blocks: &[Block]) -> impl Iterator<Item = u8> {
    blocks.iter().flat_map(|block| block.0).flat_map(i16::to_le_bytes)
}

fn blocks_in(bytes: &[u8]) -> Vec<Block> {
    let (blocks, _) = bytes.as_chunks().0.as_chunks::<BLOCK>();
    blocks.iter().map(|block| Block(block.map(i16::from_le_bytes))).collect()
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
