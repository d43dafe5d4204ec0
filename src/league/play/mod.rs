//! Playing games between programs, and keeping them.

mod adjudication;
mod control;
mod drivers;
mod entry;
mod file;
mod games;
mod journal;
mod league;
mod openings;
mod player;
mod process;
mod pulse;
pub mod reaper;
mod record;
mod referee;
mod schedule;
mod seats;
mod shared_options;
mod tally;

pub use adjudication::Adjudication;
pub use control::Limits;
pub use file::LeagueFile;
pub use games::{Refereed, written};
pub use journal::merge as merge_journals;
pub use league::{Entrants, League, Plan};
pub use openings::{OpeningSource, Openings};
pub use player::PlayerSpec;
pub use schedule::{Fixture, games_in_rounds, pairings, rounds};
pub use tally::Tally;
