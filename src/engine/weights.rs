//! The weights file of any game: a line of JSON that names the architecture, the weights, and a checksum of both.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub const FORMAT: &str = "sigmacut-weights";
const VERSION: u32 = 2;

/// Bytes that are no usable weights.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    #[error("not a Sigmacut weights file")]
    Foreign,
    #[error("the weights have format version {0}; this release reads 1 to {VERSION}")]
    Version(u32),
    #[error("the weights are for the architecture {found:?}, not {wanted:?}")]
    Architecture { found: String, wanted: &'static str },
    #[error("the weights file is damaged: {0}")]
    Damaged(&'static str),
    #[error("there is not enough memory for the weights")]
    NoMemory,
}

impl WeightsError {
    pub const WRONG_LENGTH: Self = Self::Damaged("its length does not fit its architecture");
    pub const WRONG_HEADER: Self = Self::Damaged("its header does not fit its architecture");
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

/// `details` go into the header.
pub fn write(architecture: &str, version: u32, details: impl Serialize, weights: &[u8]) -> Vec<u8> {
    let header = Header { format: FORMAT.into(), version, architecture: architecture.into(), details };
    let mut bytes = serde_json::to_vec(&header).expect("a header is plain data");
    bytes.push(b'\n');
    bytes.extend(weights);
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// The header's details, and the weights.
pub fn read<'a, T: DeserializeOwned>(
    bytes: &'a [u8],
    wanted: &'static str,
) -> Result<(T, &'a [u8]), WeightsError> {
    let first_line = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    let header: Header<serde_json::Value> =
        serde_json::from_slice(first_line).map_err(|_| WeightsError::Foreign)?;
    if header.format != FORMAT {
        return Err(WeightsError::Foreign);
    } else if !(1..=VERSION).contains(&header.version) {
        return Err(WeightsError::Version(header.version));
    } else if header.architecture != wanted {
        return Err(WeightsError::Architecture { found: header.architecture, wanted });
    }
    let (checked, _) = bytes
        .split_last_chunk()
        .filter(|&(checked, &sum)| xxh3_64(checked) == u64::from_le_bytes(sum))
        .ok_or(WeightsError::Damaged("its checksum is wrong, so it was cut short or changed"))?;
    let details = serde_json::from_value(header.details).map_err(|_| WeightsError::WRONG_HEADER)?;
    Ok((details, checked.get(first_line.len()..).ok_or(WeightsError::WRONG_LENGTH)?))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn every_cut_and_every_changed_byte_is_noticed() {
        let bytes = write("a", 1, json!({ "width": 3 }), b"one\ntwo");
        assert_eq!(read(&bytes, "a"), Ok((json!({ "width": 3 }), &b"one\ntwo"[..])));
        for place in 0..bytes.len() {
            assert!(read::<Value>(&bytes[..place], "a").is_err(), "cut at {place}");
            let mut changed = bytes.clone();
            changed[place] ^= 1;
            assert!(read::<Value>(&changed, "a").is_err(), "changed at {place}");
        }
    }

    #[test]
    fn a_later_version_and_another_architecture_are_named() {
        let read = |header: &str| read::<Value>(header.as_bytes(), "a").unwrap_err();
        assert_eq!(read(r#"{"format":"sigmacut-weights","version":3}"#), WeightsError::Version(3));
        let other = read(r#"{"format":"sigmacut-weights","version":1,"architecture":"x"}"#);
        assert_eq!(other, WeightsError::Architecture { found: "x".into(), wanted: "a" });
    }
}
