//! An exhaustive look for a short mate, by the rules alone. Pruning hides quiet mates and zugzwangs
//! at any depth; without evaluation, looking at everything costs only milliseconds.

use super::{Interrupted, Searched};
use crate::game::{Outcome, Ply, Score};
use crate::search::{Bound, Heuristics, Line, Searchable};

/// Subtrees shallower than this are finished without asking to go on.
const UNINTERRUPTED_PLIES: Ply = 3;

/// The shortest mate within `most_plies`, of either side, if the mover keeps to `moves`.
/// `None` also if `keep_going` ended the sweep.
pub fn shortest_mate<G: Searchable>(
    game: &G,
    moves: &[G::Move],
    most_plies: Ply,
    keep_going: &mut dyn FnMut() -> bool,
) -> Option<Line<G::Move>> {
    let mut sweep = Sweep { game: game.clone(), killers: vec![None; most_plies + 1], keep_going };
    for plies in 1..=most_plies {
        if sweep.is_mate_among(moves, plies).ok()? {
            let score = if mover_attacks(plies) { Score::mate_in(plies) } else { Score::mated_in(plies) };
            return Some(Line { score, bound: Bound::Exact, moves: sweep.line(moves.to_vec(), plies).ok()? });
        }
    }
    None
}

/// The attacker makes the last move.
fn mover_attacks(plies: Ply) -> bool {
    plies % 2 == 1
}

struct Sweep<'a, G: Searchable> {
    game: G,
    /// By plies left, the move that last settled a node.
    killers: Vec<Option<G::Move>>,
    keep_going: &'a mut dyn FnMut() -> bool,
}

impl<G: Searchable> Sweep<'_, G> {
    /// Whether the attacker mates within `plies` of the position before `mv`.
    fn is_mate_after(&mut self, mv: G::Move, plies: Ply) -> Searched<bool> {
        self.game.play(mv);
        let is_mate = if plies == 1 && !G::Heuristics::is_forced(&self.game) {
            false
        } else if let Some(outcome) = self.game.outcome() {
            outcome == Outcome::Loss && mover_attacks(plies)
        } else {
            plies > 1 && self.is_mate_among(&self.game.legal_moves(), plies - 1)?
        };
        self.game.undo();
        Ok(is_mate)
    }

    fn is_mate_among(&mut self, moves: &[G::Move], plies: Ply) -> Searched<bool> {
        if plies >= UNINTERRUPTED_PLIES && !(self.keep_going)() {
            return Err(Interrupted);
        }
        let attacks = mover_attacks(plies);
        let killer = self.killers[plies].filter(|killer| moves.contains(killer));
        for mv in killer.into_iter().chain(moves.iter().copied().filter(|&mv| Some(mv) != killer)) {
            if self.is_mate_after(mv, plies)? == attacks {
                self.killers[plies] = Some(mv);
                return Ok(attacks);
            }
        }
        Ok(!attacks)
    }

    /// Best play in a position whose mate takes exactly `plies`.
    fn line(&mut self, mut moves: Vec<G::Move>, plies: Ply) -> Searched<Vec<G::Move>> {
        let mut line = Vec::new();
        for left in (1..=plies).rev() {
            for mv in moves {
                let is_best = match mover_attacks(left) {
                    true => self.is_mate_after(mv, left)?,
                    false => left == 2 || !self.is_mate_after(mv, left - 2)?,
                };
                if is_best {
                    self.game.play(mv);
                    line.push(mv);
                    break;
                }
            }
            moves = self.game.legal_moves();
        }
        Ok(line)
    }
}
