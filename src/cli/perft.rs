//! `sigmacut perft`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::json;

use super::common::Common;
use crate::engine::Playable;
use crate::engine::options::Options;
use crate::game::{Dialect, MAX_PLY, divide};
use crate::io::stdout;

/// Count the leaves of the game tree under each move; the last line is the total
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sigmacut perft 5\n  sigmacut perft 8 --game othello --position f5d6")]
pub struct Args {
    /// Plies to look ahead
    #[arg(value_parser = clap::value_parser!(u32).range(0..=MAX_PLY as i64))]
    depth: u32,
    /// A FEN, of Chess960 too; in Othello a transcript, an OBF line or GGF; in Gomoku moves such as h8i9 [default: the start position]
    #[arg(long, allow_hyphen_values = true)]
    position: Option<String>,
}

impl Args {
    pub fn run<G: Playable>(self, common: &Common) -> Result<()> {
        stdout::exit_when_closed()?;
        let game: G = common.position(self.position.as_deref())?;
        // A game that UCI always spells otherwise keeps its own names here.
        let dialect = G::dialect(&common.options()?);
        let dialect = if dialect == G::dialect(&Options::default()) { Dialect::Standard } else { dialect };
        let mut by_move = BTreeMap::new();
        let total = divide(&game, self.depth, &mut || true, |mv, leaves| {
            by_move.insert(game.move_text(mv, dialect), leaves);
        });
        let total = total.expect("nothing stops it");
        let lines: String = by_move.iter().map(|(mv, leaves)| format!("{mv}: {leaves}\n")).collect();
        common.print(
            &json!({ "depth": self.depth, "moves": by_move, "total": total }),
            format!("{lines}{total}"),
        )
    }
}
