//! Why was this move missed? The search with ProbCut is compared with the one without, and its cuts are checked.

use std::cmp::Reverse;

use crate::game::Score;
use crate::search::alphabeta::Settings;
use crate::search::alphabeta::probcut::{Cut, Observer, Visit};
use crate::search::{
    Bound, Depth, Heuristics, Limits, Line, Pool, Report, Request, Searchable, Unsupervised, Window,
};

/// So many wrong cuts are each forbidden in turn, to see whether the move is then found.
const MAX_SUSPECTS: usize = 30;

pub struct Explanation<G: Searchable> {
    pub with_probcut: Report<G::Move>,
    pub without_probcut: Report<G::Move>,
    /// The best line that starts with the move, without ProbCut.
    pub true_line: Line<G::Move>,
    pub verdict: Verdict<G>,
}

pub enum Verdict<G: Searchable> {
    /// The search with ProbCut chooses the move.
    Found,
    /// The search without ProbCut prefers another move too, or rates ProbCut's choice as highly.
    NoBetter,
    /// `None` if every cut that bears on the two moves is right, so that only the order of the search differs.
    Hidden(Option<Box<Culprit<G>>>),
}

/// A wrong cut that told against the move, or for the one that was chosen in its place.
pub struct Culprit<G: Searchable> {
    /// The way to the node, where `None` is a null move.
    pub line: Vec<Option<G::Move>>,
    pub game: G,
    pub height: Depth,
    pub cut: Cut,
    pub true_value: Score,
    /// Without this one cut, the search chooses the move.
    pub is_decisive: bool,
}

/// `pool` has the settings to be explained. Without `mv`, the move is the one that ProbCut should have found.
pub fn explain<G: Searchable>(
    pool: &mut Pool<G>,
    game: &G,
    mv: Option<G::Move>,
    depth: Depth,
) -> Explanation<G> {
    let selective = pool.settings.clone();
    let mut inquiry = Inquiry { pool, root: game, depth, selective };
    let (with_probcut, Tracer { cuts, .. }) = inquiry.selective_search(None);
    let without_probcut = inquiry.full_search(Vec::new());
    let [chosen, best] = [&with_probcut, &without_probcut].map(|report| report.lines[0].moves[0]);
    let mv = mv.unwrap_or(best);
    let mut line_of = |mv| {
        if mv == best {
            without_probcut.lines[0].clone()
        } else {
            inquiry.full_search(vec![mv]).lines.remove(0)
        }
    };
    let true_line = line_of(mv);
    let verdict = if mv == chosen {
        Verdict::Found
    } else if true_line.score < without_probcut.lines[0].score || true_line.score <= line_of(chosen).score {
        Verdict::NoBetter
    } else {
        Verdict::Hidden(inquiry.culprit(cuts, &true_line.moves, chosen).map(Box::new))
    };
    Explanation { with_probcut, without_probcut, true_line, verdict }
}

/// A cut, and the key of each position on the way to it.
struct Traced {
    keys: Vec<u64>,
    height: Depth,
    cut: Cut,
}

/// Keeps the cuts of the last iteration.
struct Tracer {
    depth: Depth,
    cuts: Vec<Traced>,
    /// The key of a position in which no cut is allowed. With one, no cuts are kept.
    spared: Option<u64>,
}

impl<G: Searchable> Observer<G> for Tracer {
    fn see(&mut self, game: &G, Visit { height, ply, root_depth, is_within_try, cut, .. }: Visit) {
        let Some(cut) = cut.filter(|_| root_depth == self.depth && !is_within_try && self.spared.is_none())
        else {
            return;
        };
        let (mut earlier, mut keys) = (game.clone(), vec![0; ply]);
        for key in keys.iter_mut().rev() {
            *key = earlier.zobrist_key();
            earlier.undo();
        }
        self.cuts.push(Traced { keys, height, cut });
    }

    fn allows_cut(&self, game: &G) -> bool {
        self.spared != Some(game.zobrist_key())
    }
}

struct Inquiry<'a, G: Searchable> {
    pool: &'a mut Pool<G>,
    root: &'a G,
    depth: Depth,
    selective: Settings,
}

impl<G: Searchable> Inquiry<'_, G> {
    fn fresh_pool(&mut self, has_probcut: bool) -> &mut Pool<G> {
        let probcut = if has_probcut { self.selective.probcut.clone() } else { Default::default() };
        self.pool.settings.probcut = probcut;
        self.pool.clear();
        self.pool
    }

    fn selective_search(&mut self, spared: Option<u64>) -> (Report<G::Move>, Tracer) {
        let (root, depth) = (self.root, self.depth);
        self.fresh_pool(true).search_observed(
            root,
            Limits::depth(depth),
            Tracer { depth, cuts: Vec::new(), spared },
        )
    }

    fn full_search(&mut self, only_moves: Vec<G::Move>) -> Report<G::Move> {
        let (root, request) = (self.root, Request { only_moves, ..Limits::depth(self.depth).into() });
        self.fresh_pool(false).search(root, &request, &mut Unsupervised)
    }

    fn keys_along(&self, line: &[G::Move]) -> Vec<u64> {
        let mut game = self.root.clone();
        let key_after = |&mv| {
            game.play(mv);
            game.zobrist_key()
        };
        line.iter().map(key_after).collect()
    }

    fn culprit(
        &mut self,
        mut cuts: Vec<Traced>,
        true_line: &[G::Move],
        chosen: G::Move,
    ) -> Option<Culprit<G>> {
        let (true_keys, chosen_key) = (self.keys_along(true_line), self.keys_along(&[chosen])[0]);
        let is_on_true_line = |traced: &Traced| true_keys.contains(&traced.keys[traced.keys.len() - 1]);
        cuts.retain(|traced| {
            let favours_root =
                traced.keys.len().is_multiple_of(2) == (traced.cut.attempt.bound == Bound::Lower);
            if favours_root {
                traced.keys[0] == chosen_key
            } else {
                traced.keys[0] == true_keys[0] || is_on_true_line(traced)
            }
        });
        let shared_plies =
            |traced: &Traced| traced.keys.iter().zip(&true_keys).take_while(|(a, b)| a == b).count();
        cuts.sort_by_cached_key(|it| Reverse((is_on_true_line(it), it.height, shared_plies(it))));

        let mut suspects = Vec::new();
        for traced in cuts {
            let Some(mut culprit) = self.if_wrong(&traced) else { continue };
            let (report, _) = self.selective_search(Some(culprit.game.zobrist_key()));
            culprit.is_decisive = report.lines[0].moves[0] == true_line[0];
            if culprit.is_decisive {
                return Some(culprit);
            }
            suspects.push(culprit);
            if suspects.len() == MAX_SUSPECTS {
                break;
            }
        }
        suspects.into_iter().next()
    }

    fn if_wrong(&mut self, &Traced { ref keys, height, cut }: &Traced) -> Option<Culprit<G>> {
        let mut game = self.root.clone();
        let line = keys.iter().map(|&key| step_to(&mut game, key)).collect();
        let scores = self.fresh_pool(false).scores_at(&game, Window::FULL, 0..=height);
        let true_value = scores[height as usize];
        let is_wrong = cut.window.bound_of(true_value) != cut.attempt.bound;
        is_wrong.then_some(Culprit { line, game, height, cut, true_value, is_decisive: false })
    }
}

/// Plays the move that leads to `key`, or else the null move.
fn step_to<G: Searchable>(game: &mut G, key: u64) -> Option<G::Move> {
    for mv in game.legal_moves() {
        game.play(mv);
        if game.zobrist_key() == key {
            return Some(mv);
        }
        game.undo();
    }
    (G::Heuristics::TUNING.null_move.expect("only a null move is not among the legal ones").play)(game);
    None
}
