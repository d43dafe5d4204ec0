//! Playing games between programs, and keeping them.

mod adjudication;
pub mod duel;
mod entry;
mod file;
pub mod import;
mod journal;
mod league;
mod openings;
mod player;
mod pulse;
mod record;
mod referee;
mod refereed;
mod rulebook;
mod schedule;
mod seats;
mod shared_options;
mod tally;
pub mod tuning;

pub use adjudication::Adjudication;
pub use entry::Entry;
pub use file::LeagueFile;
pub use league::{Entrants, League, Plan};
pub use openings::{OpeningSource, Openings};
pub use player::PlayerSpec;
pub use refereed::{Arbiter, Refereed, replayed};
pub use rulebook::Rulebook;
#[cfg(test)]
pub use rulebook::position;
pub use schedule::{Fixture, games_in_rounds, pairings, rounds};
pub use tally::Tally;
