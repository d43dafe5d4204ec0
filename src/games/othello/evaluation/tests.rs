use fearless_simd::{Level, dispatch};

use super::cache::Cache;
use super::counts::COUNTS;
use super::network::Judgement;
use super::patterns::{INPUTS, PATTERNS};
use super::shapes::{CLASSIC_SHAPES, FURTHER_SHAPES, MOVE_SHAPES, Shape};
use super::{PatternNet, USUAL_DOUBT};
use crate::engine::Playable;
use crate::game::conformance::random_game;
use crate::game::{Notation, Score};
use crate::games::othello::{Board, DISC, Othello};
use crate::search::Evaluator;
use crate::search::alphabeta::reference::negamax;

fn configurations(game: &Othello) -> [u16; INPUTS] {
    dispatch!(Level::new(), simd => PATTERNS.configurations(simd, game.board(), game.playable_squares()))
}

#[test]
fn a_shape_s_configuration_has_a_digit_for_each_square() {
    let of_discs = CLASSIC_SHAPES.iter().chain(&FURTHER_SHAPES).map(|shape| (Shape::named(shape), 3));
    let shapes: Vec<_> = (of_discs.chain(MOVE_SHAPES.iter().map(|shape| (Shape::named(shape), 6))))
        .map(|(shape, base)| (shape.filed_configurations(base), shape.images, base))
        .collect();
    for game in (0..5).flat_map(|seed| random_game(&Othello::default(), 99, seed)) {
        let (Board { own, other }, moves) = (game.board(), game.playable_squares());
        let replies = dispatch!(Level::new(), simd => game.board().swapped().moves(simd));
        let digit =
            |square: usize, base: usize| match [own, other, moves, replies].map(|set| set >> square & 1) {
                [1, ..] => 1,
                [_, 1, ..] => 2,
                [.., 1, 0] if base == 6 => 3,
                [.., 0, 1] if base == 6 => 4,
                [.., 1, 1] if base == 6 => 5,
                _ => 0,
            };
        let mut in_memory = configurations(&game).into_iter();
        for (filed, images, base) in &shapes {
            for (image, configuration) in images.iter().zip(&mut in_memory) {
                let plain = image.iter().rfold(0, |sum, &square| sum * base + digit(square, *base));
                assert_eq!(filed[usize::from(configuration)], plain);
            }
        }
        assert_eq!(in_memory.len(), COUNTS);
    }
}

#[test]
fn a_move_that_turns_only_enclosed_discs_is_quiet_and_an_enclosed_square_is_a_hole() {
    // Black's a1 and h8 each turn one disc, of which only g7 touches another empty square, g6.
    let rows =
        ["-XXXXXXX", "XOXXXXXX", "XXXXXXXX", "XXXXXXXX", "XXXXXXXX", "XXXXXX-X", "XXXXXXOX", "XXXXXXX-"];
    let game = Othello::parse_position(&format!("{} X", rows.concat())).unwrap();
    let [own, other, quiet, holes, north_west, north_east, _, south_east] =
        *configurations(&game).last_chunk().unwrap();
    assert_eq!([own, other, quiet, holes], [3, 0, 8, 3 * 64]);
    assert_eq!([north_west, north_east, south_east], [54 + 18 + 1, 0, 2 * 54 + 2 * 18 + 1]);
}

#[test]
fn the_net_of_the_first_release_evaluates_as_it_did_and_keeps_doing_so_when_it_is_saved_again() {
    let released = include_bytes!("../../../../protocol-tests/released/othello.net");
    let saved = PatternNet::file_of(&PatternNet::values_of(released).unwrap());
    assert_eq!(PatternNet::from_bytes(released).unwrap().hash(), 0x573d_0abb_1fb8_d31c);
    for file in [&released[..], &saved] {
        let mut net = PatternNet::from_bytes(file).unwrap();
        let scores = ["f5d6c3d3c4f4", "f5f6e6f4e3c5c4e7c6e2f3f2"]
            .map(|moves| net.evaluate(&Othello::parse_position(moves).unwrap()));
        assert_eq!(scores, [168, 593].map(Score));
        assert_eq!(net.doubt(&Othello::default()), USUAL_DOUBT * DISC);
    }
}

#[test]
fn the_cache_returns_what_it_was_given_for_that_key_alone() {
    let (mut cache, key) = (Cache::default(), 0x1234_5678_9abc_def0);
    for judgement in [Judgement { value: -6300, doubt: 6300 }, Judgement { value: 6300, doubt: 0 }] {
        cache.keep(key, judgement);
        assert_eq!([key, key ^ 1, key ^ 1 << 28].map(|key| cache.recall(key)), [Some(judgement), None, None]);
    }
}

#[test]
fn the_net_doubts_most_where_a_search_finds_it_most_wrong() {
    let mut net = Othello::embedded_evaluator(0);
    let games = (0..400).filter_map(|seed| random_game(&Othello::default(), 99, seed).into_iter().nth(34));
    let mut judged: Vec<(i32, i32)> = (games.filter(|game| game.playable_squares() != 0))
        .map(|game| (net.doubt(&game), (negamax(&game, &net, 2).0 - net.evaluate(&game)).abs()))
        .collect();
    judged.sort_by_key(|&(doubt, _)| doubt);
    let error = |part: &[(i32, i32)]| part.iter().map(|(_, error)| error).sum::<i32>();
    let [surest, most_doubtful] = [&judged[..100], &judged[judged.len() - 100..]].map(error);
    assert!(6 * surest < 5 * most_doubtful, "{surest} {most_doubtful}");
}
