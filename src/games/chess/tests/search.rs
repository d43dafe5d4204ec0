use fearless_simd::Level;

use super::*;
use crate::engine::options::Options;
use crate::engine::{Assets, Searcher};
use crate::game::{Dialect, Game, Outcome, Score, Side};
use crate::games::chess::nnue::{Network, Nnue};
use crate::search::alphabeta::mate_sweep::shortest_mate;
use crate::search::alphabeta::probcut::Mode;
use crate::search::alphabeta::{Settings, Techniques};
use crate::search::conformance::{self, search};
use crate::search::{Evaluator, Limits, Pool};

fn assets() -> Assets<Chess> {
    Assets::load(&Options::default()).unwrap()
}

fn default_pool() -> Pool<Chess> {
    assets().pool(&Options::default()).unwrap()
}

fn nodes(count: u64) -> Limits {
    Limits { nodes: Some(count), ..Limits::default() }
}

#[test]
fn exact_search_equals_negamax() {
    let (assets, games) = (assets(), random_positions(8, 23));
    let selective = assets.settings(&Options::default().with_probcut());
    conformance::exact_search_equals_negamax(&assets.evaluator, &selective, &games, 3);
    let endings = ["8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", "8/1p3k2/8/8/3n4/8/5PP1/6K1 b - -"].map(at);
    conformance::exact_search_equals_negamax(&assets.evaluator, &selective, &endings, 5);
}

#[test]
fn the_key_after_a_move_is_known_before_it() {
    let games = starts().map(|start| crate::game::conformance::random_game(&start, 60, 0));
    conformance::the_key_after_a_move_has_the_right_high_half(&games.concat());
}

#[test]
fn several_lines_are_the_best_moves() {
    conformance::several_lines_are_the_best_moves(&assets().evaluator, &at(KIWIPETE), 4);
}

#[test]
fn pickers_yield_each_legal_move_once() {
    let mut games = random_positions(200, 1);
    // A move of the position two plies back is often still legal, and so tests the table move's stage.
    games.extend(random_positions(20, 2));
    conformance::pickers_yield_each_sensible_move_once(&assets().evaluator, &games);
}

#[test]
fn incremental_evaluation_equals_a_fresh_one() {
    conformance::incremental_evaluation_equals_a_fresh_one(&assets().evaluator, &starts());
}

#[test]
fn mate_claims_are_true() {
    let tree = conformance::tree_pool(&assets().evaluator, crate::search::Algorithm::Mcts, 4);
    for (mut pool, limits) in [(default_pool(), nodes(4000)), (tree, nodes(400))] {
        let checked = conformance::mate_claims_are_true(&mut pool, &random_positions(24, 4), limits);
        assert!(checked >= 10, "only {checked} claims");
    }
}

#[test]
fn the_tree_searchers_conform() {
    conformance::tree_searchers_keep_the_interface(&assets().evaluator, &Chess::default());
    conformance::the_tree_lasts_and_searches_on_when_full(&assets().evaluator, &at(KIWIPETE));
}

#[test]
fn the_bootstrap_net_counts_material() {
    let mut evaluator = Nnue::new(Network::material());
    for (fen, pawns) in
        [(KIWIPETE, 0), ("4k3/p7/8/8/8/8/PP6/R3K3 w - -", 6), ("4k3/p7/8/8/8/8/8/Q3K3 b - -", -8)]
    {
        evaluator.reset(&at(fen));
        assert!((evaluator.evaluate(&at(fen)).0 - 100 * pawns).abs() <= 10, "{fen}");
    }
}

#[test]
fn one_thread_repeats_itself_exactly_on_every_simd_level() {
    let best = Level::new();
    let mut levels = vec![best, best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_sse4_2().map(Level::Sse4_2).into_iter().chain(best.as_avx2().map(Level::Avx2)));
    let reports = levels.into_iter().map(|level| {
        let mut pool = default_pool();
        pool.set_evaluator(&Nnue::with_level(Network::embedded(), level));
        [Limits::depth(9), nodes(20_000)].map(|limits| search(&mut pool, &at(KIWIPETE), limits))
    });
    let reports: Vec<_> = reports.collect();
    assert!(reports.iter().all(|report| *report == reports[0]));
    assert_eq!(reports[0][1].nodes, 20_000);
}

#[test]
fn every_switch_changes_the_search() {
    let count = |techniques| {
        let mut pool =
            Pool::<Chess>::new(assets().evaluator, Settings::without_probcut(techniques), 1).unwrap();
        search(&mut pool, &at(KIWIPETE), Limits::depth(11)).nodes
    };
    let with_all = count(Techniques::all());
    for (name, technique) in Techniques::NAMED.into_iter().filter(|it| it.1 != Techniques::THREAT_SEARCH) {
        assert_ne!(count(Techniques::all() - technique), with_all, "{name}");
    }
}

#[test]
fn probcut_saves_nodes_and_multi_probcut_saves_more() {
    let count = |probcut| {
        let mut options = Options::default();
        (options.probcut, options.heuristic_pruning) = (Some(probcut), false);
        let mut pool = assets().pool(&options).unwrap();
        starts().iter().map(|game| search(&mut pool, game, Limits::depth(6)).nodes).sum::<u64>()
    };
    let counts = [Mode::Multi, Mode::Single, Mode::Off].map(count);
    assert!(counts[0] < counts[1] && counts[1] < counts[2], "{counts:?}");
}

#[test]
fn a_mate_by_zugzwang_is_found_with_its_whole_line() {
    let mut game = at("kbK5/pp6/1P6/8/8/8/8/R7 w - -");
    let line = search(&mut default_pool(), &game, nodes(50_000)).lines.remove(0);
    assert_eq!(
        (line.score, game.move_text(line.moves[0], Dialect::Standard)),
        (Score::mate_in(3), "a1a6".into())
    );
    line.moves.iter().for_each(|&mv| game.play(mv));
    assert_eq!(game.outcome(), Some(Outcome::Loss));
}

#[test]
fn a_mate_in_two_is_found_at_every_depth_from_three() {
    let game = at("4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k -");
    for depth in 3..=7 {
        let report = search(&mut default_pool(), &game, Limits::depth(depth));
        assert_eq!(report.lines[0].score, Score::mate_in(3), "depth {depth}");
    }
}

#[test]
fn the_sweep_finds_the_mates_that_an_exact_search_finds() {
    let mut pool =
        Pool::<Chess>::new(assets().evaluator, Settings::without_probcut(Techniques::empty()), 1).unwrap();
    let mut mates = 0;
    for mut game in random_positions(24, 5).into_iter().filter(|game| game.outcome().is_none()) {
        let exact = search(&mut pool, &game, Limits::depth(4)).lines[0].score;
        let swept = shortest_mate(&game, &game.legal_moves(), 4, &mut || true);
        let is_short = exact.mate_distance().is_some_and(|plies| plies <= 4);
        assert_eq!(swept.as_ref().map(|line| line.score), is_short.then_some(exact));
        if let Some(line) = swept {
            line.moves.iter().for_each(|&mv| game.play(mv));
            assert_eq!(
                (game.outcome(), Some(line.moves.len())),
                (Some(Outcome::Loss), exact.mate_distance())
            );
            mates += 1;
        }
    }
    assert!(mates >= 10, "only {mates} mates");
}

#[test]
fn a_mate_that_the_fifty_move_rule_forestalls_is_not_claimed_from_the_table() {
    let mut pool = default_pool();
    let mut score = |clock| {
        search(&mut pool, &at(&format!("7k/8/8/6K1/8/8/8/R7 w - - {clock} 90")), Limits::depth(10)).lines[0]
            .score
    };
    assert_eq!([score(0), score(98), score(97)], [Score::mate_in(3), Score::DRAW, Score::mate_in(3)]);
}

#[test]
fn the_weakest_level_still_mates_a_bare_king() {
    let mut options = Options::default();
    options.set("Skill Level", "0").unwrap();
    let (mut weak, mut strong) = (Searcher::new(&assets(), options).unwrap(), default_pool());
    for fen in ["8/8/8/4k3/8/8/8/R3K3 w - -", "8/8/8/3k4/8/8/8/Q3K3 w - -", "8/8/8/2k5/8/8/8/K6R w - -"] {
        let mut game = at(fen);
        while game.outcome().is_none() {
            let report = match game.side_to_move() {
                Side::First => weak.choose(&game, Limits::depth(30), 1, 0).unwrap(),
                Side::Second => search(&mut strong, &game, nodes(5000)),
            };
            game.play(report.lines[0].moves[0]);
        }
        assert_eq!(game.outcome(), Some(Outcome::Loss), "{fen}");
    }
}

#[test]
fn a_lost_side_takes_the_threefold_repetition() {
    let game = after(at("1n2k3/8/8/8/8/8/8/QR2K3 w - -"), "a1a2 b8c6 a2a1 c6b8 a1a2 b8c6 a2a1");
    let line = search(&mut default_pool(), &game, Limits::depth(6)).lines.remove(0);
    assert_eq!((line.score, line.moves), (Score::DRAW, vec![game.parse_move("c6b8").unwrap()]));
}

#[test]
fn the_tree_is_not_kept_for_the_same_position_with_another_past() {
    let mut pool = conformance::tree_pool(&assets().evaluator, crate::search::Algorithm::Mcts, 1);
    let [one, other] = ["g1f3 g8f6 b1c3 b8c6", "b1c3 b8c6 g1f3 g8f6"].map(|it| after(Chess::default(), it));
    let mut kept_plies = |game| {
        search(&mut pool, &one, Limits::depth(8));
        search(&mut pool, game, Limits { nodes: Some(0), ..Limits::default() }).lines[0].moves.len() - 1
    };
    assert!(kept_plies(&one) > 0);
    assert_eq!(kept_plies(&other), 0);
}
