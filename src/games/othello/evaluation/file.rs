//! The net in a weights file.

use serde::{Deserialize, Serialize};

use super::PatternNet;
use crate::games::weights::{self, WeightsError};

const ARCHITECTURE: &str = "othello-46-patterns-16-relu-by-empties";

/// The architecture's name says everything.
#[derive(Serialize, Deserialize)]
struct Details {}

impl PatternNet {
    /// The weights that ship in the binary.
    pub fn embedded() -> Self {
        Self::from_bytes(include_bytes!("../../../../weights/othello.net"))
            .expect("the embedded weights are tested")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let (Details {}, stored) = weights::read(bytes, ARCHITECTURE)?;
        Self::from_stored(stored).ok_or(WeightsError::WRONG_LENGTH)
    }

    /// The trainer's weights in a file.
    pub fn values_of(bytes: &[u8]) -> Result<Vec<f32>, WeightsError> {
        let (Details {}, stored) = weights::read(bytes, ARCHITECTURE)?;
        Self::dequantise(stored).ok_or(WeightsError::WRONG_LENGTH)
    }

    /// The file of the trainer's weights.
    pub fn file_of(values: &[f32]) -> Vec<u8> {
        weights::write(ARCHITECTURE, Details {}, &Self::quantise(values))
    }
}
