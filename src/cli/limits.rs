//! The flags that limit each search of a subcommand.

use std::time::Duration;

use crate::search::{Depth, Limits, MAX_DEPTH};

#[derive(clap::Args)]
pub struct SearchLimits {
    /// Milliseconds for each search
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// The depth of each search
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<Depth>,
    /// The nodes of each search
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

impl SearchLimits {
    pub fn or(&self, usual: Limits) -> Limits {
        let move_time = self.movetime.map(|time| Duration::from_millis(time.into()));
        let given = Limits { move_time, depth: self.depth, nodes: self.nodes, ..Limits::default() };
        if given == Limits::default() { usual } else { given }
    }
}
