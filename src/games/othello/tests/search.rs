use std::time::Duration;

use fearless_simd::Level;

use super::*;
use crate::engine::Assets;
use crate::engine::options::Options;
use crate::game::{Outcome, Score};
use crate::games::othello::solver::Solver;
use crate::games::othello::{Board, DISC, Square};
use crate::search::conformance::{self, search};
use crate::search::{
    Certainty, Clock, Depth, Evaluator, Limits, Pool, Report, Request, Supervisor, Unsupervised,
};

fn assets() -> Assets<Othello> {
    Assets::load(&Options::default()).unwrap()
}

/// So bold that its selective searches often err.
fn reckless_pool() -> Pool<Othello> {
    let mut options = Options::default();
    options.set("ProbCutThreshold", "20").unwrap();
    assets().pool(&options).unwrap()
}

/// Alpha-beta by the rules alone.
fn plain_value(game: &mut Othello, mut alpha: i32, beta: i32) -> i32 {
    if let Some(Outcome::Margin(margin)) = game.outcome() {
        return margin.0;
    }
    for mv in game.legal_moves() {
        game.play(mv);
        alpha = alpha.max(-plain_value(game, -beta, -alpha));
        game.undo();
        if alpha >= beta {
            break;
        }
    }
    alpha
}

fn true_value(game: &Othello) -> Score {
    Score(plain_value(&mut game.clone(), -65 * DISC, 65 * DISC))
}

fn after(game: &Othello, mv: Square) -> Othello {
    let mut game = game.clone();
    game.play(mv);
    game
}

fn solved(pool: &mut Pool<Othello>, game: &Othello) -> Score {
    let report = search(pool, game, Limits::exact());
    assert_eq!(report.certainty, Certainty::Exact);
    report.lines[0].score
}

#[test]
fn exact_search_equals_negamax() {
    let (assets, mut games) = (assets(), random_positions(6).step_by(7).collect::<Vec<_>>());
    games.extend([at(FORCED_PASS), at(WIPE_OUT), at("d3 c3 b3 d2 e1 d6")]);
    conformance::exact_search_equals_negamax(
        &assets.evaluator,
        &assets.settings(&Options::default()),
        &games,
        4,
    );
}

#[test]
fn several_lines_are_the_best_moves() {
    for game in with_empties(40, 3).iter().chain(&with_empties(6, 3)) {
        conformance::several_lines_are_the_best_moves(&assets().evaluator, game, 6);
    }
}

#[test]
fn the_tree_searchers_conform() {
    conformance::tree_searchers_keep_the_interface(&assets().evaluator, &Othello::default());
    conformance::the_tree_lasts_and_searches_on_when_full(&assets().evaluator, &at("f5d6c3"));
}

#[test]
fn what_the_tree_proves_is_so() {
    let mut pool = conformance::tree_pool(&assets().evaluator, crate::search::Algorithm::Mcts, 4);
    for game in with_empties(11, 30) {
        let report = search(&mut pool, &game, Limits::depth(20));
        let (claim, truth) = (report.lines[0].score.0.signum(), true_value(&game).0.signum());
        assert_eq!((report.certainty, claim), (Certainty::Outcome, truth));
        assert_eq!(-true_value(&after(&game, report.lines[0].moves[0])).0.signum(), truth);
    }
}

#[test]
fn pickers_yield_each_legal_move_once() {
    conformance::pickers_yield_each_sensible_move_once(
        &assets().evaluator,
        &random_positions(200).collect::<Vec<_>>(),
    );
}

#[test]
fn incremental_evaluation_equals_a_fresh_one() {
    conformance::incremental_evaluation_equals_a_fresh_one(&assets().evaluator, &[Othello::default()]);
}

#[test]
fn the_evaluation_is_the_same_in_every_mirror() {
    let mut evaluator = assets().evaluator;
    let transposed =
        |discs: u64| (0..64).map(|square| (discs >> square & 1) << (square % 8 * 8 + square / 8)).sum();
    let mirrors: [&dyn Fn(u64) -> u64; 3] = [&u64::swap_bytes, &u64::reverse_bits, &transposed];
    for (game, mirror) in random_positions(20).zip(mirrors.iter().cycle()) {
        let Board { own, other } = game.board();
        let mirrored = Othello::new(Board { own: mirror(own), other: mirror(other) }, game.side_to_move());
        assert_eq!(evaluator.evaluate(&mirrored), evaluator.evaluate(&game));
    }
}

#[test]
fn one_thread_repeats_itself_exactly_on_every_simd_level() {
    let best = Level::new();
    let mut levels = vec![best, best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_sse4_2().map(Level::Sse4_2).into_iter().chain(best.as_avx2().map(Level::Avx2)));
    for (empties, depth) in [(36, 8), (15, 60)] {
        let game = with_empties(empties, 1).remove(0);
        let on = |&level| search(&mut reckless_pool(), &game.clone().on_level(level), Limits::depth(depth));
        assert!(levels.iter().all(|level| on(level) == on(&best)));
    }
}

#[test]
fn the_solver_s_bounds_hold_on_both_sides_of_the_true_value() {
    let mut solver = Solver::default();
    for game in random_positions(150).filter(|game| game.empties() <= 9) {
        let value = true_value(&game).0 / DISC;
        for alpha in [value - 20, value - 2, value, value + 30].map(|alpha| alpha.clamp(-64, 62)) {
            let (bound, _) = solver.test(Level::new(), game.board(), alpha);
            let range = if value > alpha { alpha + 1..=value } else { value..=alpha };
            assert!(range.contains(&bound), "{:?}: {bound} at {alpha}, not {value}", game.board());
        }
    }
}

#[test]
fn a_solve_gives_the_true_value_and_a_move_that_keeps_it() {
    let mut pool = reckless_pool();
    for game in [1, 2, 5, 10, 14].into_iter().flat_map(|empties| with_empties(empties, 5)) {
        let line = search(&mut pool, &game, Limits::exact()).lines.remove(0);
        assert_eq!(line.score, true_value(&game));
        assert_eq!(line.score, -solved(&mut pool, &after(&game, line.moves[0])));
    }
}

#[test]
fn selective_searches_and_threads_do_not_change_an_exact_solve() {
    let (mut fresh, mut used, mut errors) = (reckless_pool(), reckless_pool(), 0);
    fresh.settings.probcut = Default::default();
    for (game, threads) in with_empties(17, 30).iter().zip([1, 2, 3].into_iter().cycle()) {
        fresh.clear();
        used.set_threads(threads);
        let value = solved(&mut fresh, game);
        search(&mut used, game, Limits::depth(12));
        let guess = search(&mut used, game, Limits { solve: Some(Certainty::STEPS[0]), ..Limits::default() });
        assert_eq!(guess.certainty, Certainty::STEPS[0]);
        errors += usize::from(guess.lines[0].score != value);
        let proven = search(&mut used, game, Limits { solve: Some(Certainty::Outcome), ..Limits::default() });
        assert_eq!(proven.lines[0].score.0.signum(), value.0.signum());
        assert_eq!(solved(&mut used, game), value);
    }
    assert!(errors > 0, "the table was never misleading");
}

#[test]
fn exact_scores_agree_from_move_to_move_in_both_directions() {
    let mut pool = reckless_pool();
    let mut line = with_empties(16, 1);
    while let Some(&mv) = search(&mut pool, &line[line.len() - 1], Limits::exact()).lines[0].moves.first() {
        line.push(after(&line[line.len() - 1], mv));
    }
    let for_black =
        |pool: &mut Pool<_>, game: &Othello| solved(pool, game).0 * (1 - 2 * game.side_to_move() as i32);
    let value = for_black(&mut pool, &line[0]);
    pool.clear();
    assert!(line.iter().rev().chain(&line).all(|game| for_black(&mut pool, game) == value));
}

#[test]
fn several_exact_lines_are_the_best_moves_each_with_its_own_score() {
    let mut pool = reckless_pool();
    for game in with_empties(15, 6) {
        let lines =
            pool.search(&game, &Request { lines: 3, ..Limits::exact().into() }, &mut Unsupervised).lines;
        let mut value_of = |mv| -solved(&mut pool, &after(&game, mv));
        assert!(lines.iter().all(|line| line.score == value_of(line.moves[0])));
        let mut values: Vec<Score> = game.legal_moves().into_iter().map(value_of).collect();
        values.sort_by(|a, b| b.cmp(a));
        assert!(lines.iter().map(|line| line.score).eq(values.into_iter().take(3)));
    }
}

#[test]
fn an_endgame_widens_through_rising_certainty() {
    struct Steps(Vec<Certainty>);
    impl Supervisor<Square> for Steps {
        fn progress(&mut self, report: &Report<Square>) {
            self.0.push(report.certainty);
        }
    }
    let steps = |limits: Limits| {
        let mut steps = Steps(Vec::new());
        reckless_pool().search(&with_empties(16, 1)[0], &limits.into(), &mut steps);
        steps.0.dedup();
        steps.0
    };
    assert_eq!(steps(Limits::depth(60)), [&[Certainty::Estimate][..], &Certainty::STEPS].concat());
    let clock = Clock { remaining: Duration::from_secs(36_000), ..Clock::default() };
    let on_a_clock = steps(Limits { clock: Some(clock), ..Limits::default() });
    assert_eq!(on_a_clock[1..4], [Certainty::Probable(84), Certainty::Probable(93), Certainty::Outcome]);
}

#[test]
fn the_iterations_end_on_the_same_side_s_move_unless_self_play_wants_every_depth() {
    struct Depths(Vec<Depth>);
    impl Supervisor<Square> for Depths {
        fn progress(&mut self, report: &Report<Square>) {
            self.0.push(report.depth);
        }
    }
    let depths = |limits: Limits| {
        let mut depths = Depths(Vec::new());
        reckless_pool().search(&with_empties(41, 1)[0], &limits.into(), &mut depths);
        depths.0
    };
    assert_eq!(depths(Limits::depth(8)), [1, 2, 3, 4, 6, 8]);
    assert_eq!(depths(Limits { nodes: Some(20_000), ..Limits::default() })[..6], [1, 2, 3, 5, 7, 9]);
    assert_eq!(depths(Limits::about_nodes(20_000))[..6], [1, 2, 3, 4, 5, 6]);
}

#[test]
fn probcut_still_cuts_when_one_side_leads_by_nearly_all_the_discs() {
    let game =
        Othello::parse_position("f5f6e6f4g5d6e7g6e3f7c3h5c5e8h6h7g4h4g8c6d7d8c7g3h2c8f8h8g7g2").unwrap();
    let report = search(&mut assets().pool(&Options::default()).unwrap(), &game, Limits::depth(12));
    assert!(report.lines[0].score.0.abs() > 45 * DISC && report.nodes < 200_000, "{report:?}");
}

#[test]
fn the_clock_is_spread_up_to_the_endgame_that_it_can_solve() {
    let endgame = crate::games::othello::tuning::SEARCH.endgame.unwrap();
    let shares = |empties, millis| endgame.shares_of_clock(empties, Duration::from_millis(millis));
    assert_eq!([shares(30, 100), shares(30, 60_000), shares(22, 60_000), shares(10, 0)], [12, 7, 3, 10]);
}
