//! A position and its mirror images count as one.

use std::collections::HashSet;
use std::num::NonZeroU16;

use super::Booked;
use crate::game::Move;

/// The image of a position that has the least key.
#[derive(Clone, Copy)]
pub struct Canonical {
    pub key: u64,
    /// A bit for each symmetry that gives it. There are several if the position is symmetric.
    symmetries: u8,
}

impl Canonical {
    pub fn of<G: Booked>(game: &G) -> Self {
        let mut least = Self { key: u64::MAX, symmetries: 0 };
        for symmetry in 0..game.symmetries() {
            let key = game.book_key(symmetry);
            if key <= least.key {
                least = Self {
                    key,
                    symmetries: 1 << symmetry | if key == least.key { least.symmetries } else { 0 },
                };
            }
        }
        least
    }

    fn images<G: Booked>(self, game: &G, mv: G::Move) -> impl Iterator<Item = NonZeroU16> {
        let symmetries = (0..game.symmetries()).filter(move |symmetry| self.symmetries >> symmetry & 1 == 1);
        symmetries.map(move |symmetry| game.image(mv, symmetry).to_bits())
    }

    /// The same for a move and for its mirror images in a symmetric position.
    pub fn stored<G: Booked>(self, game: &G, mv: G::Move) -> NonZeroU16 {
        self.images(game, mv).min().expect("some symmetry gives the least key")
    }

    pub fn is_stored_as<G: Booked>(self, game: &G, mv: G::Move, bits: NonZeroU16) -> bool {
        self.images(game, mv).any(|image| image == bits)
    }
}

/// `moves` without those that mirror an earlier one.
pub fn distinct_moves<G: Booked>(game: &G, mut moves: Vec<G::Move>) -> Vec<G::Move> {
    let (canonical, mut seen) = (Canonical::of(game), HashSet::new());
    moves.retain(|&mv| seen.insert(canonical.stored(game, mv)));
    moves
}

/// Looks at the position after `mv` and after any pass that this forces, which no book holds. The number is what
/// turns a value there into one for the mover here.
pub fn after<G: Booked, T>(game: &mut G, mv: G::Move, look: impl FnOnce(&mut G, i32) -> T) -> T {
    game.play(mv);
    let pass = game.plies_to_end().filter(|_| game.count_moves() == 1).and_then(|_| game.legal_moves().pop());
    let pass = pass.filter(|&only| G::is_pass(only));
    pass.inspect(|&pass| game.play(pass));
    let seen = look(game, if pass.is_some() { 1 } else { -1 });
    pass.inspect(|_| game.undo());
    game.undo();
    seen
}
