mod by_the_book;
mod proofs;
mod rules;
mod search;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Content, Gomoku, Point, Rule, Size, Stones};
use crate::game::{Game, Notation, Side};

fn at(text: &str) -> Gomoku {
    Gomoku::parse_position(text).unwrap()
}

/// Black's and White's stones by name, whatever their numbers.
fn set_up(rule: Rule, black: &str, white: &str, mover: Side) -> Gomoku {
    let mut stones = Stones::new(rule, Size::default());
    for (names, side) in [(black, Side::First), (white, Side::Second)] {
        names.split_whitespace().for_each(|name| stones.set(point(name), Content::Stone(side)));
    }
    Gomoku::new(stones, mover)
}

fn point(name: &str) -> Point {
    Point::named(name, Size::LARGEST).unwrap()
}

fn size(text: &str) -> Size {
    text.parse().unwrap()
}

/// The positions of games in which stones fall near each other, and which no five ends early.
fn crowded_positions(rule: Rule, size: Size, games: u64) -> Vec<Gomoku> {
    let course = |seed| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        std::iter::successors(Some(Gomoku::empty(rule, size)), move |game| {
            let (mut game, mut moves) = (game.clone(), game.opening_moves());
            let five = game.five_point(game.side_to_move()).filter(|_| rng.random_bool(0.9));
            moves.retain(|&mv| Some(mv) != five);
            let block =
                game.five_point(!game.side_to_move()).filter(|mv| moves.contains(mv) && rng.random_bool(0.9));
            game.play(block.or(moves.choose(&mut rng).copied())?);
            Some(game)
        })
    };
    (0..games).flat_map(course).collect()
}
