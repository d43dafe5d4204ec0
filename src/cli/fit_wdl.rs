//! `sigmacut fit-wdl`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::common::Common;
use crate::engine::{Assets, Playable};
use crate::games::chess::Chess;
use crate::games::chess::nnue::Network;
use crate::games::chess::training::wdl_fit::{Outcomes, fallback};
use crate::io::{Output, read_bytes};
use crate::search::alphabeta::probcut::ProbCutTable;
use crate::training::records::{self, for_each_position};

/// Refit the weights' win-draw-loss model, and so their centipawn scale, to games that they played
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sigmacut fit-wdl slow.games --set EvalFile=my.nnue --output my.nnue")]
pub struct Args {
    /// Files written by `datagen` with the same EvalFile, at as many nodes as you can afford
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The weights file to write: the same net with the new model; it never replaces another net
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

impl Args {
    pub fn run(self, common: Common) -> Result<()> {
        let common = &common.bound_to_game(Chess::ENTRY)?;
        let present_net = || Network::from_bytes(&read_bytes(&self.output).ok()?).ok();
        let mut output = Output::claim(&self.output, "chess weights", |_| present_net().is_some())?;
        let mut network = Assets::<Chess>::load_evaluator(&common.options()?, 0)?.network().clone();
        ensure!(
            present_net().is_none_or(|present| present.hash() == network.hash()),
            "{0} holds another net than the one being fitted, which would replace it; \
             add --set EvalFile={0} or name another output",
            self.output.display()
        );
        self.data.iter().try_for_each(|file| ensure_played_by(&network, file))?;
        let (mut outcomes, mut games, mut last_number) = (Outcomes::default(), 0, None);
        for_each_position::<Chess>(&self.data, |position| {
            games += usize::from(last_number.replace(position.game_number) != last_number);
            outcomes.add(position.score, position.game.material(), position.result);
        })?;
        let (positions, fitted) = (outcomes.positions(), outcomes.fit(games));
        ensure!(positions > 0, "the data holds no position to fit");
        let is_fitted = fitted.is_ok();
        network.wdl = fitted.unwrap_or_else(|cause| {
            let (wdl, whose) = fallback(Some(network.wdl));
            log::warn!("these games fit no win model: {cause}; the net keeps {whose} scale");
            wdl
        });
        output.write(&network.to_bytes()[..])?;
        let [ending, opening] = network.wdl.midpoint;
        let basis = if is_fitted { format!("from {positions} positions") } else { "not refitted".into() };
        common.print(
            &json!({ "positions": positions, "fitted": is_fitted, "wdl": network.wdl }),
            format!("{basis}: +100 cp is a raw {opening} in the opening and {ending} in the ending"),
        )
    }
}

/// The scores in a data file are on the scale of the net that played it.
fn ensure_played_by(network: &Network, file: &Path) -> Result<()> {
    let player = records::open::<Chess>(file)?.settings["evaluation"].take();
    let wanted = ProbCutTable::hash_text(network.hash());
    ensure!(
        player == wanted,
        "{} was played by other weights (evaluation {player}) than those being fitted ({wanted:?}); \
         give datagen and fit-wdl the same --set EvalFile",
        file.display()
    );
    Ok(())
}
