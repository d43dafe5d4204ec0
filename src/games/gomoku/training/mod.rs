//! Training the Gomoku net: its value by temporal differences, and its policy on the moves that the search chose.

mod gradient;
mod sampling;
mod table;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};

use rand_chacha::ChaCha8Rng;

use self::table::Layout;
use crate::engine::weights::WeightsError;
use crate::game::{Game, Side};
use crate::games::gomoku::evaluation::head::Head;
use crate::games::gomoku::evaluation::{LANES, WIDTH, expected_points, file_of, read_buckets};
use crate::games::gomoku::{Content, Gomoku, Point, Points, Rule};
use crate::training::records::Labelled;
use crate::training::train::{Dataset, Recipe, Shape, Trained, random_weight};

/// Self-play is on the usual board.
const SIDE: usize = 15;
const INITIAL_KIND_RANGE: f32 = 0.25;
const INITIAL_HEAD_RANGE: f32 = 0.15;

/// A bit for each point of each row.
type Plane = [u16; SIDE];

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The mover's stones, and the opponent's.
    stones: [Plane; 2],
    /// The moves that the policy chooses among; none if the move played is not one of them.
    candidates: Plane,
    /// Its column and row.
    best: [u8; 2],
    /// The mover's expected points, as a share of the greatest number.
    target: u16,
    /// The column and row of the last move, and of the one before.
    recent: [[u8; 2]; 2],
    mover: Side,
}

/// The boards alone tell one set of games from another, and checkpoints know their data by them.
impl Hash for Sample {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.stones, self.candidates, self.best, self.target).hash(hasher);
    }
}

fn column_and_row(point: Point) -> [u8; 2] {
    let (x, y) = if point == Point::NOWHERE { (2 * SIDE, 2 * SIDE) } else { point.coordinates() };
    [x as u8, y as u8]
}

fn plane(points: impl Iterator<Item = Point>) -> Plane {
    let mut plane = Plane::default();
    points.map(Point::coordinates).for_each(|(x, y)| plane[y] |= 1 << x);
    plane
}

impl Sample {
    fn new(game: &Gomoku, best: Point, expected: f32) -> Self {
        let of_side =
            |side| plane(game.size().points().filter(|&it| game.stones().at(it) == Content::Stone(side)));
        let mut candidates = Points::new();
        game.add_candidates(&mut candidates);
        Self {
            stones: [game.side_to_move(), !game.side_to_move()].map(of_side),
            candidates: if candidates.contains(&best) {
                plane(candidates.into_iter())
            } else {
                Plane::default()
            },
            best: column_and_row(best),
            recent: game.recent_moves().map(column_and_row),
            mover: game.side_to_move(),
            target: (expected * f32::from(u16::MAX)).round() as u16,
        }
    }
}

impl Trained for Gomoku {
    type Sample = Sample;
    type Weights = Vec<f32>;

    const RECIPE: Recipe = Recipe {
        shape: Shape { hidden: WIDTH, input_buckets: 1 },
        epochs: 4,
        batch_size: 2048,
        learning_rate: 0.004,
        weight_decay: 0.05,
        result_weight: 0.7,
        max_swing: None,
    };
    const PARTS: usize = 2;
    const WEIGHT_LIMIT: f32 = 8.0;
    const EPSILON: f32 = 1e-5;

    fn check_shape(Shape { hidden, input_buckets }: Shape) -> Result<(), String> {
        if input_buckets == 0 || input_buckets > 2 {
            return Err("--input-buckets: the gomoku net has 1, or 2 if each colour has its own".into());
        }
        Self::RECIPE.shape.admit_only(Shape { hidden, input_buckets: 1 }, Self::NAME)
    }

    fn least_input_buckets(&self) -> usize {
        if self.rule() == Rule::Renju { 2 } else { 1 }
    }

    /// The net is never asked about a position that is forced, or won by a chain of fours.
    fn sample(position: &Labelled<Self>, recipe: &Recipe) -> Option<Sample> {
        let expected =
            position.blended(recipe.result_weight, recipe.max_swing, expected_points).clamp(0.0, 1.0);
        position.game.is_calm().then(|| Sample::new(position.game, position.mv, expected))
    }

    /// Shapes start as their kind does, so that one which never occurs stays so.
    fn initial_weights(recipe: &Recipe, rng: &mut ChaCha8Rng) -> Vec<f32> {
        let mut values = vec![0.0; Layout::VALUES];
        let (rows, head) = values.split_at_mut(Layout::HEAD);
        rows[Layout::KINDS..].fill_with(|| random_weight(INITIAL_KIND_RANGE, rng));
        head[..Head::VALUE_BIAS * LANES].fill_with(|| random_weight(INITIAL_HEAD_RANGE, rng));
        Self::widened(values, recipe, rng)
    }

    fn import(file: &[u8]) -> Result<(Vec<f32>, Shape), WeightsError> {
        let (buckets, _) = read_buckets(file)?;
        let shape = Shape { input_buckets: buckets.len(), ..Self::RECIPE.shape };
        Ok((buckets.iter().flat_map(table::imported).collect(), shape))
    }

    fn widened(weights: Vec<f32>, recipe: &Recipe, _rng: &mut ChaCha8Rng) -> Vec<f32> {
        weights.repeat(recipe.shape.input_buckets * Layout::VALUES / weights.len())
    }

    fn loss(
        _recipe: &Recipe,
        weights: &Vec<f32>,
        samples: &[Sample],
        gradient: Option<&mut Vec<f32>>,
    ) -> f64 {
        gradient::run(weights, samples, gradient.map(Vec::as_mut_slice))
    }

    fn export(weights: &Vec<f32>, _data: &Dataset<Self>, _start_file: Option<&[u8]>) -> Vec<u8> {
        file_of(&weights.chunks(Layout::VALUES).map(table::exported).collect::<Vec<_>>())
    }
}
