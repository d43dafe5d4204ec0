//! `sigmacut fit-wdl`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::common::Common;
use crate::engine::{Assets, Playable};
use crate::games::chess::Chess;
use crate::io::Output;
use crate::io::read_bytes;
use crate::learning::records::for_each_position;
use crate::learning::wdl_fit::Outcomes;

/// Refit the weights' win-draw-loss model, and so their centipawn scale, to games that they played
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sigmacut fit-wdl slow.games --set EvalFile=my.nnue --output my.nnue")]
pub struct Args {
    /// Files written by `datagen` with the same EvalFile, at as many nodes as you can afford
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The weights file to write: the same net with the new model
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<()> {
        let is_ours =
            |_: &_| read_bytes(&self.output).is_ok_and(|bytes| Chess::read_evaluator(&bytes).is_ok());
        let mut output = Output::claim(&self.output, "chess weights", is_ours)?;
        let mut network = Assets::<Chess>::load_evaluator(&common.options()?)?.network().clone();
        let mut outcomes = Outcomes::default();
        for file in &self.data {
            for_each_position::<Chess>(file, |position| {
                outcomes.add(position.score, position.game.material(), position.result)
            })?;
        }
        let positions = outcomes.positions();
        ensure!(positions > 0, "the data holds no position to fit");
        network.wdl = outcomes.fit();
        output.write(&network.to_bytes()[..])?;
        let [ending, opening] = network.wdl.midpoint;
        common.print(
            &json!({ "positions": positions, "wdl": network.wdl }),
            format!("from {positions} positions: +100 cp is a raw {opening} in the opening and {ending} in the ending"),
        )
    }
}
