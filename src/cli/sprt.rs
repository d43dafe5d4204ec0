//! The flags of a sequential test, which `match` and `rank` share.

use super::common::Usage;
use crate::ranking::{EloModel, Sprt};

#[derive(clap::Args)]
pub struct SprtFlags {
    /// Test which of these two leads the first player has; a match stops once that is decided
    #[arg(long, value_name = "ELO0,ELO1", value_parser = two_numbers, allow_hyphen_values = true)]
    sprt: Option<[f64; 2]>,
    /// The kind of Elo that the two leads are in
    #[arg(long, value_name = "MODEL", default_value = "normalised", requires = "sprt")]
    sprt_model: EloModel,
    /// The test's chance of wrongly accepting the greater lead
    #[arg(long, default_value_t = 0.05, requires = "sprt")]
    alpha: f64,
    /// Its chance of wrongly accepting the smaller one
    #[arg(long, default_value_t = 0.05, requires = "sprt")]
    beta: f64,
}

impl SprtFlags {
    pub fn test(&self) -> Result<Option<Sprt>, Usage> {
        let test = |[low, high]: [f64; 2]| {
            Ok(Sprt::new(low, high, self.alpha, self.beta)?.in_model(self.sprt_model))
        };
        self.sprt.map(test).transpose().map_err(|error: anyhow::Error| Usage(format!("--sprt: {error:#}")))
    }
}

fn two_numbers(text: &str) -> Result<[f64; 2], &'static str> {
    let numbers =
        text.split_once(',').and_then(|(low, high)| low.trim().parse().ok().zip(high.trim().parse().ok()));
    numbers.map(Into::into).ok_or("expected two numbers, such as 0,5")
}
