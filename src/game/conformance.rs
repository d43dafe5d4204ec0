//! What every game must satisfy. A game's tests call [`check`] with a few of its positions.

use std::collections::HashMap;
use std::num::NonZeroU16;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Dialect, Game, Move, Notation};

/// Up to `plies` positions of a seeded random game from `start`.
pub fn random_game<G: Game>(start: &G, plies: usize, seed: u64) -> Vec<G> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let next = |game: &G| {
        let mut game = game.clone();
        game.play(*game.legal_moves().choose(&mut rng)?);
        Some(game)
    };
    std::iter::successors(Some(start.clone()), next).take(plies).collect()
}

pub fn check<G: Notation>(starts: &[G]) {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut moves_by_key = HashMap::new();
    for (seed, start) in starts.iter().cycle().take(40).enumerate() {
        for mut game in random_game(start, 120, seed as u64) {
            check_moves(&mut game, &mut rng);
            check_notation(&game);
            let mut moves: Vec<_> = game.legal_moves().into_iter().map(Move::to_bits).collect();
            moves.sort();
            assert_eq!(*moves_by_key.entry(game.zobrist_key()).or_insert_with(|| moves.clone()), moves);
        }
    }
}

fn check_moves<G: Game>(game: &mut G, rng: &mut ChaCha8Rng) {
    let (moves, key, side, outcome) =
        (game.legal_moves(), game.zobrist_key(), game.side_to_move(), game.outcome());
    assert_eq!(game.count_moves(), moves.len());
    assert!(!moves.is_empty() || outcome.is_some());
    for &mv in &moves {
        assert_eq!(G::Move::from_bits(mv.to_bits()), mv);
        assert!(game.is_legal(mv));
        // A table can hand over any bits, and those near a legal move are the likeliest to slip through.
        if let Some(bits) = NonZeroU16::new(mv.to_bits().get() ^ 1 << rng.random_range(0..16)) {
            let near = G::Move::from_bits(bits);
            assert_eq!(game.is_legal(near), moves.contains(&near), "{near:?}");
        }
        game.play(mv);
        assert_ne!(game.side_to_move(), side);
        game.undo();
        assert_eq!(game.zobrist_key(), key);
    }
    game.trim_history();
    assert_eq!((game.legal_moves(), game.outcome()), (moves, outcome));
}

fn check_notation<G: Notation>(game: &G) {
    for dialect in [Dialect::Standard, Dialect::Alternative, Dialect::Alternative] {
        let text = game.position_text(dialect);
        let reread = G::parse_position(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(reread.zobrist_key(), game.zobrist_key(), "{text}");
        for mv in game.legal_moves() {
            assert_eq!(game.parse_move(&game.move_text(mv, dialect)), Ok(mv), "{text}");
        }
    }
}
