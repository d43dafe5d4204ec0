//! `sigmacut tunables`.

use anyhow::Result;
use serde_json::json;

use super::common::Common;
use crate::engine::options::Value;
use crate::tournament::tuning::{Parameter, USUAL_RATE};

/// List the search's numbers as the inputs of `tune --params`, or of OpenBench
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sigmacut tunables --game gomoku")]
pub struct Args {}

impl Args {
    pub fn run(self, common: &Common) -> Result<()> {
        let options = common.options()?;
        for (name, value) in options.tunables.list(options.variant.game) {
            if let Value::Number { value, min, max } = value {
                let step = Parameter::usual_step(value as f64, min as f64, max as f64, true);
                common.print(
                    &json!({ "name": name, "value": value, "min": min, "max": max }),
                    format!("{name}, int, {value}, {min}, {max}, {step:.1}, {USUAL_RATE}"),
                )?;
            }
        }
        Ok(())
    }
}
