//! The search's invariants. A game's tests call each with its evaluation and a few of its positions.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::alphabeta::reference::negamax;
use super::alphabeta::{Settings, Techniques};
use super::{
    Algorithm, Depth, Evaluator, Heuristics, Limits, Picker, Pool, Report, Request, Scope, Searchable,
    Unsupervised,
};
use crate::game::{Move, Outcome, Score};

pub fn search<G: Searchable>(pool: &mut Pool<G>, game: &G, limits: Limits) -> Report<G::Move> {
    let report = pool.search(game, &limits.into(), &mut Unsupervised);
    Report { elapsed: Default::default(), ..report }
}

/// Even on a table that `selective` searches have filled, and with several threads.
pub fn exact_search_equals_negamax<G: Searchable>(
    evaluator: &G::Evaluator,
    selective: &Settings,
    games: &[G],
    depth: Depth,
) {
    let mut pool = Pool::<G>::new(evaluator.clone(), selective.clone(), 1).unwrap();
    for (index, game) in games.iter().enumerate() {
        pool.set_threads(1 + index % 2);
        pool.settings = selective.clone();
        search(&mut pool, game, Limits::depth(depth));
        pool.settings = Settings::without_probcut(Techniques::empty());
        let found = search(&mut pool, game, Limits::depth(depth)).lines[0].score;
        assert_eq!(found, negamax(game, evaluator, depth).0, "position {index}");
    }
}

/// Each of several lines has the exact value of its first move, and they are the best ones.
pub fn several_lines_are_the_best_moves<G: Searchable>(evaluator: &G::Evaluator, game: &G, depth: Depth) {
    let mut pool =
        Pool::<G>::new(evaluator.clone(), Settings::without_probcut(Techniques::empty()), 1).unwrap();
    let mut scores = |lines, only_moves| {
        let request = Request { lines, only_moves, ..Limits::depth(depth).into() };
        pool.search(game, &request, &mut Unsupervised).lines.iter().map(|line| line.score).collect::<Vec<_>>()
    };
    let mut one_by_one: Vec<Score> =
        game.legal_moves().into_iter().flat_map(|mv| scores(1, vec![mv])).collect();
    one_by_one.sort_by(|a, b| b.cmp(a));
    one_by_one.truncate(4);
    assert_eq!(scores(4, Vec::new()), one_by_one);
}

pub fn pickers_yield_each_sensible_move_once<G: Searchable>(evaluator: &G::Evaluator, games: &[G]) {
    let (heuristics, mut evaluator) = (G::Heuristics::default(), evaluator.clone());
    let mut table_move = None;
    for game in games {
        let mut picker = <G::Heuristics as Heuristics<G>>::Picker::new(Scope::All, table_move, 0);
        evaluator.reset(game);
        let mut picked: Vec<_> =
            std::iter::from_fn(|| picker.next(game, &heuristics, &mut evaluator)).collect();
        let mut sensible = G::Heuristics::sensible_moves(game);
        sensible.extend(table_move.filter(|&mv| game.is_legal(mv) && !sensible.contains(&mv)));
        // A move of this position may or may not be legal in the next.
        table_move = picked.last().copied().or(table_move);
        picked.sort_by_key(|mv| mv.to_bits());
        sensible.sort_by_key(|mv| mv.to_bits());
        assert_eq!(picked, sensible);
    }
}

pub fn the_key_after_a_move_has_the_right_high_half<G: Searchable>(games: &[G]) {
    for mut game in games.iter().cloned() {
        for mv in game.legal_moves() {
            let key_after = G::Heuristics::key_after(&game, mv).unwrap();
            game.play(mv);
            assert_eq!(game.zobrist_key() >> 32, key_after >> 32, "{mv:?}");
            game.undo();
        }
    }
}

/// Walks a random tree, evaluating only some of its nodes, as a search does.
pub fn incremental_evaluation_equals_a_fresh_one<G: Searchable>(evaluator: &G::Evaluator, starts: &[G]) {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let (mut incremental, mut fresh) = (evaluator.clone(), evaluator.clone());
    for start in starts.iter().cycle().take(200) {
        let (mut game, mut ply) = (start.clone(), 0);
        incremental.reset(&game);
        for _ in 0..150 {
            if let Some(&mv) =
                game.legal_moves().choose(&mut rng).filter(|_| ply == 0 || rng.random_bool(0.6))
            {
                game.play(mv);
                incremental.push(&game);
                ply += 1;
            } else if ply > 0 {
                game.undo();
                incremental.pop();
                ply -= 1;
            }
            if rng.random_bool(0.3) {
                incremental.prepare(&game);
            }
            if rng.random_bool(0.4) {
                fresh.reset(&game);
                assert_eq!(incremental.evaluate(&game), fresh.evaluate(&game));
            }
        }
    }
}

/// Whether the mover can force a mate within `plies`, by the rules alone.
fn forces_mate<G: Searchable>(game: &mut G, plies: usize) -> bool {
    game.legal_moves().into_iter().any(|mv| {
        game.play(mv);
        let mates = is_mated_within(game, plies - 1);
        game.undo();
        mates
    })
}

fn is_mated_within<G: Searchable>(game: &mut G, plies: usize) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome == Outcome::Loss;
    }
    plies >= 2
        && game.legal_moves().into_iter().all(|mv| {
            game.play(mv);
            let loses = forces_mate(game, plies - 1);
            game.undo();
            loses
        })
}

/// Returns how many claims were short enough to be checked against every defence.
pub fn mate_claims_are_true<G: Searchable>(pool: &mut Pool<G>, games: &[G], limits: Limits) -> usize {
    const LONGEST_CHECKED: usize = 5;
    let mut checked = 0;
    for game in games {
        let line = search(pool, game, limits).lines.remove(0);
        let Some(plies) = line.score.mate_distance().filter(|&plies| plies <= LONGEST_CHECKED) else {
            continue;
        };
        let holds = if line.score.is_win() { forces_mate } else { is_mated_within };
        assert!(holds(&mut game.clone(), plies), "{line:?}");
        checked += 1;
    }
    checked
}

pub fn tree_pool<G: Searchable>(evaluator: &G::Evaluator, searcher: Algorithm, megabytes: usize) -> Pool<G> {
    let mut pool = Pool::new(evaluator.clone(), Settings::without_probcut(Techniques::all()), 1).unwrap();
    pool.allocate(searcher, megabytes).unwrap();
    pool
}

/// `game` must be far from its end.
pub fn tree_searchers_keep_the_interface<G: Searchable>(evaluator: &G::Evaluator, game: &G) {
    let nodes = |nodes| Limits { nodes: Some(nodes), ..Limits::default() };
    for searcher in [Algorithm::Uct, Algorithm::Mcts] {
        let mut pool = tree_pool::<G>(evaluator, searcher, 1);
        let first = search(&mut pool, game, nodes(300));
        pool.clear();
        assert_eq!((first.nodes, &first), (300, &search(&mut pool, game, nodes(300))), "{searcher:?}");
        assert_eq!(search(&mut pool, game, Limits::depth(7)).nodes, 128);

        let some_moves = game.legal_moves()[1..4].to_vec();
        for (threads, simulations) in [(1, 0), (3, 600)] {
            pool.set_threads(threads);
            let request = Request { lines: 5, only_moves: some_moves.clone(), ..nodes(simulations).into() };
            let report = pool.search(game, &request, &mut Unsupervised);
            assert_eq!((report.lines.len(), report.nodes), (3, simulations));
            assert!(some_moves.iter().all(|mv| report.lines.iter().any(|line| line.moves[0] == *mv)));
            for line in report.lines {
                let mut game = game.clone();
                for mv in line.moves {
                    assert!(game.is_legal(mv));
                    game.play(mv);
                }
            }
        }
    }
}

/// On a Hash that a few thousand simulations fill.
pub fn the_tree_lasts_and_searches_on_when_full<G: Searchable>(evaluator: &G::Evaluator, game: &G) {
    let (mut pool, mut game) = (tree_pool::<G>(evaluator, Algorithm::Mcts, 1), game.clone());
    let full = search(&mut pool, &game, Limits::depth(13));
    assert_eq!((full.nodes, full.table_fill), (1 << 13, 1000));
    let expected = &full.lines[0].moves;
    expected[..2].iter().for_each(|&mv| game.play(mv));
    let idle = Limits { nodes: Some(0), ..Limits::default() };
    assert_eq!(search(&mut pool, &game, idle).lines[0].moves, expected[2..]);
    assert!(expected.len() > 3);
    pool.clear();
    let fresh = search(&mut pool, &game, idle).lines.remove(0).moves;
    assert_eq!(fresh.len(), 1);

    // What a restricted search was made to visit says nothing of which move is best.
    let only_moves = game.legal_moves().into_iter().filter(|&mv| mv != fresh[0]).take(1).collect();
    pool.search(&game, &Request { only_moves, ..Limits::depth(6).into() }, &mut Unsupervised);
    assert_eq!(search(&mut pool, &game, idle).lines[0].moves, fresh);
}
