//! Counting the leaves of the game tree.

use super::Game;

/// Subtrees this shallow take a few milliseconds at most, so they are counted without asking to go on.
const UNINTERRUPTED_DEPTH: u32 = 3;

/// Reports the leaves `depth` plies down under each move, and returns their total,
/// or `None` if `keep_going` ended the count.
pub fn divide<G: Game>(
    game: &G,
    depth: u32,
    keep_going: &mut dyn FnMut() -> bool,
    mut report: impl FnMut(G::Move, u64),
) -> Option<u64> {
    if depth == 0 {
        return Some(1);
    }
    let mut counter = Counter { game: game.clone(), pending: Vec::new(), keep_going };
    let mut total = finished_game_leaves(game);
    for mv in game.legal_moves() {
        let leaves = counter.leaves_after(mv, depth - 1)?;
        report(mv, leaves);
        total += leaves;
    }
    Some(total)
}

/// By custom, a game that ends in a margin is a leaf at every greater depth, and a mate is none.
fn finished_game_leaves<G: Game>(game: &G) -> u64 {
    u64::from(game.plies_to_end().is_some() && game.outcome().is_some())
}

struct Counter<'a, G: Game> {
    game: G,
    /// The moves still to count at every ply of the current line.
    pending: Vec<G::Move>,
    keep_going: &'a mut dyn FnMut() -> bool,
}

impl<G: Game> Counter<'_, G> {
    #[inline]
    fn leaves_after(&mut self, mv: G::Move, depth: u32) -> Option<u64> {
        self.game.play(mv);
        let leaves = match depth {
            0 => 1,
            1 => self.game.count_moves() as u64 + finished_game_leaves(&self.game),
            _ => self.leaves(depth)?,
        };
        self.game.undo();
        Some(leaves)
    }

    fn leaves(&mut self, depth: u32) -> Option<u64> {
        if depth >= UNINTERRUPTED_DEPTH && !(self.keep_going)() {
            return None;
        }
        let first = self.pending.len();
        self.game.for_each_move(|mv| self.pending.push(mv));
        let mut total = finished_game_leaves(&self.game);
        for index in first..self.pending.len() {
            total += self.leaves_after(self.pending[index], depth - 1)?;
        }
        self.pending.truncate(first);
        Some(total)
    }
}
