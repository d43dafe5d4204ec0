//! Portable Game Notation (PGN), as programs export it and as people type it.

mod read;
mod skim;
mod token;
mod write;

pub use read::{parse_moves, read, skim};
pub use token::begins_with_tag;
pub use write::{move_number, write};

use anyhow::{Context, Result};

use super::GameTree;

/// By White's half points.
pub const RESULTS: [&str; 3] = ["0-1", "1/2-1/2", "1-0"];
pub const UNFINISHED: &str = "*";

/// The Result tag in its standard spelling, unless it is missing or left open.
pub fn tagged_result(tree: &GameTree) -> Result<Option<&'static str>> {
    let Some(value) = tree.tag("Result").filter(|value| !matches!(*value, "" | "?")) else { return Ok(None) };
    let whole = token::result(value).filter(|(_, rest)| rest.is_empty());
    let (result, _) =
        whole.with_context(|| format!("the result {value:?} is none of 1-0, 0-1, 1/2-1/2 and *"))?;
    Ok(Some(result))
}
