mod notation;
mod rules;
mod search;

use super::Othello;
use crate::game::conformance::random_game;
use crate::game::{Game, Notation};

/// Black has no move, and White has e3 and f6.
const FORCED_PASS: &str = "d3 c3 b3 b2 f5 a3 a1 c1";
/// Black has 13 discs and White none.
const WIPE_OUT: &str = "d3 c3 b3 d2 e1 d6 d7 e3 f4";

fn at(text: &str) -> Othello {
    Othello::parse_position(text).unwrap()
}

fn random_positions(games: u64) -> impl Iterator<Item = Othello> {
    (0..games).flat_map(|seed| random_game(&Othello::default(), 99, seed))
}

/// One unfinished position from each of several random games.
fn with_empties(empties: u32, games: u64) -> Vec<Othello> {
    random_positions(games).filter(|game| game.empties() == empties && game.outcome().is_none()).collect()
}
