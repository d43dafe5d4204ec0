//! Plain negamax: the value that the real search must equal, and the tree that it is measured against.

use super::moves::PickerOf;
use crate::game::{MAX_PLY, Outcome, Ply, Score};
use crate::search::{Depth, Effort, Evaluator, Heuristics, Picker, Scope, Searchable, Window};

/// The value of `game` at `depth`, and the number of moves made to find it.
pub fn negamax<G: Searchable>(game: &G, evaluator: &G::Evaluator, depth: Depth) -> (Score, u64) {
    let mut tree =
        Tree { game: game.clone(), evaluator: evaluator.clone(), heuristics: Default::default(), nodes: 0 };
    tree.evaluator.reset(game);
    (tree.value(depth, 0, Window::FULL), tree.nodes)
}

struct Tree<G: Searchable> {
    game: G,
    evaluator: G::Evaluator,
    heuristics: G::Heuristics,
    nodes: u64,
}

impl<G: Searchable> Tree<G> {
    /// Above the horizon every move gets the full window. Beyond it `window` prunes, which changes no value
    /// and without which the captures of one position can outnumber the whole tree.
    fn value(&mut self, depth: Depth, ply: Ply, mut window: Window) -> Score {
        let (least, most) = G::Heuristics::known_bounds(&self.game, ply);
        if ply > 0 && least == most {
            return least;
        }
        let may_stand_pat = ply >= MAX_PLY || depth <= 0 && !G::Heuristics::is_forced(&self.game);
        let mut best = may_stand_pat.then(|| self.evaluator.evaluate(&self.game));
        if may_stand_pat
            && let Some(threats) = G::Heuristics::TUNING.threat_search
            && let Some(line) =
                (threats.forced_win)(&mut self.heuristics, &mut self.game, Effort::Quick, &mut self.nodes)
        {
            return Score::mate_in(ply + line.len());
        }
        let scope = if may_stand_pat { Scope::Quiescence } else { Scope::All };
        let mut picker = PickerOf::<G>::new(scope, None, ply);
        while ply < MAX_PLY
            && best < Some(window.beta)
            && let Some(mv) = picker.next(&self.game, &self.heuristics, &mut self.evaluator)
        {
            if depth <= 0 {
                window.alpha = window.alpha.max(best.unwrap_or(window.alpha));
            }
            self.game.play(mv);
            self.evaluator.push(&self.game);
            self.nodes += 1;
            best = best.max(Some(-self.value(depth - Depth::from(!G::is_pass(mv)), ply + 1, -window)));
            self.game.undo();
            self.evaluator.pop();
        }
        best.unwrap_or_else(|| self.game.outcome().unwrap_or(Outcome::DRAW).score(ply))
    }
}
