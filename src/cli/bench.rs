//! `sigmacut bench`.

use anyhow::Result;
use serde_json::json;

use super::branching::Survey;
use super::common::{Common, load_assets};
use crate::engine::Playable;
use crate::engine::bench::{self, nodes_per_second};
use crate::io::stdout;
use crate::search::{Depth, MAX_DEPTH};

/// Search fixed positions to a fixed depth; the last line is `N nodes M nps`
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sigmacut bench --game gomoku\n  sigmacut bench --branching")]
pub struct Args {
    /// The depth to search to [default: the game's own; with --branching, as deep as --nodes allows]
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<Depth>,
    /// Compare how the tree grows under negamax, alpha-beta, ProbCut and Multi-ProbCut
    #[arg(long)]
    branching: bool,
    /// With --branching, try no depth that is expected to take more nodes than this
    #[arg(long, default_value_t = 8_000_000, requires = "branching")]
    nodes: u64,
}

impl Args {
    pub fn run<G: Playable>(self, common: &Common) -> Result<()> {
        stdout::exit_when_closed()?;
        let options = common.options()?;
        let assets = load_assets::<G>(&options)?;
        if self.branching {
            let survey = Survey { common, max_depth: self.depth.unwrap_or(MAX_DEPTH), max_nodes: self.nodes };
            return survey.run(&assets, &options);
        }
        let depth = self.depth.unwrap_or(G::BENCH_DEPTH);
        let tally = bench::run(&mut assets.pool(&options)?, depth, &mut || true).expect("nothing stops it");
        let nps = nodes_per_second(tally.nodes, tally.elapsed);
        common.print(&json!({ "depth": depth, "nodes": tally.nodes, "nps": nps }), tally)
    }
}
