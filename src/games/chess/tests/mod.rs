mod rules;
mod search;

use super::Chess;
use crate::game::Notation;
use crate::game::conformance::random_game;

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const CHESS960: &str = "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/R4KR1 w GAgb - 0 1";
const PROMOTIONS: &str = "r3k1nr/1P4P1/8/2pP4/4pP2/8/1p4p1/RN2K2R w KQkq c6 0 1";

fn at(fen: &str) -> Chess {
    Chess::parse_position(fen).unwrap()
}

fn after(mut game: Chess, moves: &str) -> Chess {
    moves.split_whitespace().for_each(|mv| game.play_text(mv).unwrap());
    game
}

fn starts() -> [Chess; 4] {
    [Chess::default(), at(KIWIPETE), at(CHESS960), at(PROMOTIONS)]
}

/// Every `step`th position of `games` random games.
pub(super) fn random_positions(games: usize, step: usize) -> Vec<Chess> {
    let starts = starts().into_iter().cycle().take(games).zip(0..);
    starts.flat_map(|(start, seed)| random_game(&start, 100, seed)).step_by(step).collect()
}
