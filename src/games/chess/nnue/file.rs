//! The weights file: a line of JSON that names the architecture, the weights, and a checksum of both.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::features::OUTPUT_BUCKETS;
use super::network::{BLOCK, Block, FloatNetwork, MAX_HIDDEN, MAX_OUTPUT_WEIGHT, Network};
use crate::games::chess::wdl::WdlModel;

pub const FORMAT: &str = "sigmacut-weights";
const VERSION: u32 = 1;
const ARCHITECTURE: &str = "chess-768-mirrored-screlu-8-buckets";

/// Bytes that are no usable weights.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    #[error("not a Sigmacut weights file")]
    Foreign,
    #[error("the weights have format version {0}; this release reads {VERSION}")]
    Version(u32),
    #[error("the weights are for the architecture {0:?}, not {ARCHITECTURE:?}")]
    Architecture(String),
    #[error("the weights file is damaged: {0}")]
    Damaged(&'static str),
}

#[derive(Serialize, Deserialize)]
struct Header<T> {
    format: String,
    version: u32,
    #[serde(default)]
    architecture: String,
    #[serde(flatten)]
    details: T,
}

#[derive(Serialize, Deserialize)]
struct Details {
    hidden: usize,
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
        let details = Details { hidden: self.hidden(), wdl: self.wdl };
        let header =
            Header { format: FORMAT.into(), version: VERSION, architecture: ARCHITECTURE.into(), details };
        let mut bytes = serde_json::to_vec(&header).expect("a header is plain data");
        bytes.push(b'\n');
        bytes.extend(self.weight_bytes());
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let first_line = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let Details { hidden, wdl } = read_header(first_line)?;
        let weights = match bytes.split_last_chunk() {
            Some((checked, &sum)) if xxh3_64(checked) == u64::from_le_bytes(sum) => {
                checked.get(first_line.len()..)
            }
            _ => return Err(WeightsError::Damaged("its checksum is wrong, so it was cut short or changed")),
        };
        let (rows, biases) = weights
            .and_then(|weights| weights.split_at_checked(Self::ROWS * hidden * size_of::<i16>()))
            .filter(|(_, biases)| biases.len() == OUTPUT_BUCKETS * size_of::<i32>())
            .ok_or(WeightsError::Damaged("its length does not fit its architecture"))?;
        let (blocks, _) = rows.as_chunks().0.as_chunks::<BLOCK>();
        let network = Self {
            wdl,
            blocks_per_row: hidden / BLOCK,
            rows: blocks.iter().map(|block| Block(block.map(i16::from_le_bytes))).collect(),
            output_biases: std::array::from_fn(|bucket| i32::from_le_bytes(biases.as_chunks().0[bucket])),
        };
        let outputs = &network.rows[FloatNetwork::output_row(0, 0) * network.blocks_per_row..];
        if outputs.iter().flat_map(|block| block.0).any(|weight| weight.saturating_abs() > MAX_OUTPUT_WEIGHT)
        {
            return Err(WeightsError::Damaged("an output weight is out of range"));
        }
        Ok(network)
    }
}

fn read_header(line: &[u8]) -> Result<Details, WeightsError> {
    let header: Header<serde_json::Value> =
        serde_json::from_slice(line).map_err(|_| WeightsError::Foreign)?;
    if header.format != FORMAT {
        return Err(WeightsError::Foreign);
    } else if header.version != VERSION {
        return Err(WeightsError::Version(header.version));
    } else if header.architecture != ARCHITECTURE {
        return Err(WeightsError::Architecture(header.architecture));
    }
    serde_json::from_value(header.details)
        .ok()
        .filter(|Details { hidden, wdl }| {
            (BLOCK..=MAX_HIDDEN).contains(hidden) && hidden.is_multiple_of(BLOCK) && wdl.is_valid()
        })
        .ok_or(WeightsError::Damaged("its header has no valid width and WDL model"))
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

    #[test]
    fn every_cut_and_every_changed_byte_is_noticed() {
        let bytes = Network::material().to_bytes();
        for place in (0..200).chain((200..bytes.len()).step_by(997)).chain([bytes.len() - 1]) {
            assert!(Network::from_bytes(&bytes[..place]).is_err(), "cut at {place}");
            let mut changed = bytes.clone();
            changed[place] ^= 1;
            assert!(Network::from_bytes(&changed).is_err(), "changed at {place}");
        }
    }

    #[test]
    fn a_later_version_and_another_architecture_are_named() {
        let read = |header: &str| Network::from_bytes(header.as_bytes()).unwrap_err();
        assert_eq!(read(r#"{"format":"sigmacut-weights","version":2}"#), WeightsError::Version(2));
        let other = read(r#"{"format":"sigmacut-weights","version":1,"architecture":"x"}"#);
        assert_eq!(other, WeightsError::Architecture("x".into()));
    }
}
