use fearless_simd::Level;

use super::*;
use crate::engine::options::Options;
use crate::engine::{Assets, bench};
use crate::game::{Dialect, Outcome, Score};
use crate::games::gomoku::heuristics::GomokuHeuristics;
use crate::search::conformance::{self, search};
use crate::search::{Algorithm, Effort, Evaluator, Heuristics, Limits, Pool, Report, Supervisor};

const SEARCHERS: [Algorithm; 3] = [Algorithm::AlphaBeta, Algorithm::Mcts, Algorithm::Uct];

fn assets() -> Assets<Gomoku> {
    Assets::load(&Options::default()).unwrap()
}

fn pool(searcher: Algorithm) -> Pool<Gomoku> {
    let mut options = Options::default();
    (options.searcher, options.hash_megabytes) = (searcher, 2);
    assets().pool(&options).unwrap()
}

fn nodes(count: u64) -> Limits {
    Limits { nodes: Some(count), ..Limits::default() }
}

/// Unfinished positions of every rule, on a board small enough to try every move on.
fn small_positions(games: u64) -> Vec<Gomoku> {
    let all = Rule::ALL.into_iter().flat_map(|rule| crowded_positions(rule, size("8x7"), games));
    all.filter(|game| game.outcome().is_none()).collect()
}

/// The plies to a mate within `plies` by either side, by the rules alone.
fn plain_value(game: &mut Gomoku, ply: usize, plies: usize, mut alpha: Score, beta: Score) -> Score {
    if let Some(outcome) = game.outcome() {
        return outcome.score(ply);
    } else if ply == plies {
        return Score::DRAW;
    }
    for mv in game.legal_moves() {
        game.play(mv);
        alpha = alpha.max(-plain_value(game, ply + 1, plies, -beta, -alpha));
        game.undo();
        if alpha >= beta {
            break;
        }
    }
    alpha
}

fn value_within(game: &Gomoku, plies: usize) -> Score {
    plain_value(&mut game.clone(), 0, plies, -Score::INFINITE, Score::INFINITE)
}

#[test]
fn the_key_after_a_move_is_known_before_it() {
    conformance::the_key_after_a_move_has_the_right_high_half(&small_positions(2));
}

#[test]
fn exact_search_equals_negamax() {
    let (assets, games) = (assets(), small_positions(2).into_iter().step_by(9).collect::<Vec<_>>());
    conformance::exact_search_equals_negamax(
        &assets.evaluator,
        &assets.settings(&Options::default()),
        &games,
        2,
    );
}

#[test]
fn several_lines_are_the_best_moves() {
    for text in ["9x9 e5d4", "renju 9x9 e5a1e6a9e7"] {
        conformance::several_lines_are_the_best_moves(&assets().evaluator, &at(text), 2);
    }
}

#[test]
fn pickers_yield_each_sensible_move_once() {
    let mut games = small_positions(4);
    games.extend(crowded_positions(Rule::Renju, Size::LARGEST, 1));
    conformance::pickers_yield_each_sensible_move_once(&assets().evaluator, &games);
}

#[test]
fn incremental_evaluation_equals_a_fresh_one() {
    let starts = ["", "22x22", "5x9", "5/2*2/1P*2/3p1/5 w"].map(at);
    conformance::incremental_evaluation_equals_a_fresh_one(&assets().evaluator, &starts);
}

#[test]
fn the_evaluation_is_the_same_in_every_mirror_and_for_either_colour() {
    let mut evaluator = assets().evaluator;
    let mut evaluate = |game: &Gomoku| {
        evaluator.reset(game);
        evaluator.evaluate(game)
    };
    for game in crowded_positions(Rule::Freestyle, size("14x10"), 2).iter().filter(|game| !game.is_lost()) {
        let mut stones = Stones::new(Rule::Freestyle, size("10x14"));
        for point in game.size().points() {
            if let (Content::Stone(side), (x, y)) = (game.stones().at(point), point.coordinates()) {
                stones.set(Point::at(9 - y, x), Content::Stone(!side));
            }
        }
        assert_eq!(evaluate(&Gomoku::new(stones, !game.side_to_move())), evaluate(game));
    }
}

#[test]
fn known_values_are_true_and_no_move_left_out_is_better() {
    let (mut known, mut limited) = (0, 0);
    for mut game in small_positions(10).into_iter().filter(|game| game.faces_four() || game.faces_three()) {
        let ((least, most), board) = (game.bounds(0), game.diagram(Dialect::Standard));
        let truth = value_within(&game, 4);
        assert!(least < most || least == truth, "{board}");
        known += usize::from(least == most);
        let sensible = GomokuHeuristics::sensible_moves(&game);
        limited += usize::from(sensible.len() < game.count_moves());
        for mv in game.legal_moves().into_iter().filter(|mv| !sensible.contains(mv) && !truth.is_win()) {
            game.play(mv);
            assert!(value_within(&game, 3).is_win(), "{}\n{board}", mv.name());
            game.undo();
        }
    }
    assert!(known > 20 && limited > 100, "{known} {limited}");
}

#[test]
fn a_chain_is_legal_forcing_and_ends_in_a_win() {
    let (mut heuristics, mut longest) = (GomokuHeuristics::default(), 0);
    for mut game in Rule::ALL.into_iter().flat_map(|rule| crowded_positions(rule, size("12"), 6)) {
        let attacker = game.side_to_move();
        let quick = heuristics.forced_win(&mut game, Effort::Quick, &mut 0);
        let thorough = heuristics.forced_win(&mut game, Effort::Nodes(20_000), &mut 0);
        assert!(thorough.is_some() || quick.is_none());
        for line in quick.into_iter().chain(thorough) {
            let mut game = game.clone();
            longest = longest.max(line.len());
            for mv in line {
                assert!(game.is_legal(mv) && (game.side_to_move() == attacker || game.faces_four()));
                game.play(mv);
            }
            assert_eq!((game.outcome(), game.side_to_move()), (Some(Outcome::Loss), !attacker));
        }
    }
    assert!(longest >= 11, "{longest}");
}

#[test]
fn mate_claims_are_true() {
    let games: Vec<_> =
        small_positions(1).into_iter().filter(|game| game.empties() < 40).step_by(2).collect();
    for searcher in [Algorithm::AlphaBeta, Algorithm::Mcts] {
        let checked = conformance::mate_claims_are_true(&mut pool(searcher), &games, nodes(2000));
        assert!(checked >= 10, "only {checked} claims");
    }
}

#[test]
fn a_proven_win_is_never_taken_back() {
    struct Scores(Vec<Score>);
    impl Supervisor<Point> for Scores {
        fn progress(&mut self, report: &Report<Point>) {
            self.0.push(report.lines[0].score);
        }
    }
    let (mut pool, mut searches_after_wins) = (pool(Algorithm::AlphaBeta), 0);
    for mut game in bench::positions::<Gomoku>() {
        while game.outcome().is_none() && game.points_played() < 60 {
            let mut scores = Scores(Vec::new());
            let best = pool.search(&game, &nodes(2000).into(), &mut scores).lines.remove(0);
            let from_first_win: Vec<_> = scores.0.into_iter().skip_while(|score| !score.is_win()).collect();
            assert!(from_first_win.iter().chain([&best.score]).is_sorted(), "{from_first_win:?}, {best:?}");
            searches_after_wins += from_first_win.len().saturating_sub(1);
            game.play(best.moves[0]);
        }
    }
    assert!(searches_after_wins > 100, "{searches_after_wins}");
}

#[test]
fn the_tree_searchers_conform() {
    conformance::tree_searchers_keep_the_interface(&assets().evaluator, &at("h8i9j7"));
    conformance::the_tree_lasts_and_searches_on_when_full(&assets().evaluator, &at("c3e4e6"));
}

#[test]
fn every_searcher_blocks_every_four_at_any_limit() {
    let fours = [
        ("d8 e8 f8 g8", "c8", "h8"),
        ("d8 e8 g8 h8", "", "f8"),
        ("d4 f6 g7 h8", "", "e5"),
        ("a1 a2 a3 a4", "", "a5"),
        ("o15 n14 m13 k11", "", "l12"),
        ("o1 n2 m3 l4", "", "k5"),
    ];
    let no_time = Limits { move_time: Some(Default::default()), ..Limits::default() };
    for mut pool in SEARCHERS.map(pool) {
        for (rule, (four, own, block)) in [Rule::Freestyle, Rule::Standard, Rule::Renju]
            .into_iter()
            .flat_map(|rule| fours.map(|it| (rule, it)))
        {
            // The defender's own open three is a temptation.
            let own = format!("{own} c12 d12 e12");
            for game in [set_up(rule, four, &own, Side::Second), set_up(rule, &own, four, Side::First)] {
                for limits in [no_time, nodes(0), nodes(1), Limits::depth(1), nodes(300)] {
                    assert_eq!(search(&mut pool, &game, limits).lines[0].moves[0].name(), block);
                }
            }
        }
    }
}

#[test]
fn every_searcher_plays_on_where_the_only_block_is_forbidden() {
    let game = set_up(Rule::Renju, "f8 g8 h6 h7 m13", "i9 j10 k11 l12", Side::First);
    assert!(game.faces_four() && !game.is_legal(point("h8")));
    for searcher in SEARCHERS {
        let line = search(&mut pool(searcher), &game, nodes(300)).lines.remove(0);
        assert!(game.is_legal(line.moves[0]));
        assert!(searcher == Algorithm::Uct || line.score == Score::mated_in(2), "{line:?}");
    }
}

#[test]
fn every_searcher_finishes_games_under_every_rule_on_every_size_with_legal_moves() {
    for (mut pool, first) in SEARCHERS.map(pool).into_iter().zip(0..) {
        for (width, rule) in Size::LENGTHS.zip(Rule::ALL.into_iter().cycle().skip(first)) {
            let mut game = Gomoku::empty(rule, Size::new(width, 5 + (width * 7 + first) % 18).unwrap());
            while game.outcome().is_none() {
                let mv = search(&mut pool, &game, nodes(20)).lines[0].moves[0];
                assert!(game.is_legal(mv), "{}", game.diagram(Dialect::Standard));
                game.play(mv);
            }
            assert_eq!(search(&mut pool, &game, nodes(20)).lines[0].moves, []);
        }
    }
}

#[test]
fn the_last_empty_point_is_played_however_far_it_lies() {
    let game = at("1*********/**********/**********/**********/********Pp w");
    for searcher in SEARCHERS {
        assert_eq!(search(&mut pool(searcher), &game, nodes(50)).lines[0].moves, [point("a5")]);
    }
}

#[test]
fn a_threat_far_from_all_other_stones_is_answered() {
    let game = set_up(Rule::Freestyle, "h8 j7 g11", "i8 n2 n3 n4", Side::First);
    for searcher in SEARCHERS {
        let mv = search(&mut pool(searcher), &game, nodes(300)).lines[0].moves[0];
        assert!(["n1", "n5", "n6"].contains(&mv.name().as_str()), "{}", mv.name());
    }
}

#[test]
fn one_thread_repeats_itself_exactly_on_every_simd_level() {
    let best = Level::new();
    let mut levels = vec![best, best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_sse4_2().map(Level::Sse4_2).into_iter().chain(best.as_avx2().map(Level::Avx2)));
    for (searcher, game) in
        [Algorithm::AlphaBeta, Algorithm::Mcts].into_iter().zip(bench::positions::<Gomoku>())
    {
        let on = |&level| {
            let mut pool = pool(searcher);
            pool.set_evaluator(&assets().evaluator.on_level(level));
            search(&mut pool, &game, Limits::depth(11))
        };
        let reports: Vec<_> = levels.iter().map(on).collect();
        assert!(reports.iter().all(|report| *report == reports[0]), "{reports:?}");
    }
}
