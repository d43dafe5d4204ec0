//! `sigmacut tunables`.

use anyhow::Result;
use serde_json::json;

use super::common::Common;
use crate::engine::options::Value;

/// SPSA's last step as a share of the value, and its last learning rate.
const STEP_SHARE: f64 = 0.1;
const LEARNING_RATE: f64 = 0.002;
/// A smaller step would be rounded away.
const MIN_STEP: f64 = 0.5;

/// List the search's numbers as OpenBench's tuning inputs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sigmacut tunables --game gomoku")]
pub struct Args {}

impl Args {
    pub fn run(self, common: &Common) -> Result<()> {
        let options = common.options()?;
        for (name, value) in options.tunables.list(options.variant.game) {
            if let Value::Number { value, min, max } = value {
                let step = (STEP_SHARE * value as f64).max(MIN_STEP);
                common.print(
                    &json!({ "name": name, "value": value, "min": min, "max": max }),
                    format!("{name}, int, {value}, {min}, {max}, {step:.1}, {LEARNING_RATE}"),
                )?;
            }
        }
        Ok(())
    }
}
