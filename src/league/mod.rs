//! Matches and leagues: playing them, evaluating their results, and learning from them.

pub mod duel;
pub mod evaluation;
pub mod import;
pub mod play;
pub mod report;
pub mod self_play;
