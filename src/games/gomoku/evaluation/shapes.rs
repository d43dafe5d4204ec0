//! Shapes: what stands on the four places either side of a point along one line.

use std::sync::LazyLock;

use crate::game::Side;
use crate::games::gomoku::point::{ALONG, DIRECTIONS, GRID_POINTS, LINES};
use crate::games::gomoku::{Content, Point, Stones};

const REACH: u32 = 4;
/// Up to four places, each empty or of either colour, before a wall.
const ARMS: usize = 81 + 27 + 9 + 3 + 1;
pub const SHAPES: usize = ARMS * ARMS;
/// A shape and its mirror image have one row of weights.
pub const STORED_SHAPES: usize = ARMS * (ARMS + 1) / 2;

/// What stands on a place, in two bits.
const BLACK: u8 = 1;
const WHITE: u8 = 2;
const WALL: u8 = 3;

/// The places of an arm, from the point outwards.
type Arm = [u8; REACH as usize];

/// Arms are numbered by their length, and then as numbers in base three.
const fn arm_number(arm: Arm) -> u8 {
    let (mut length, mut shorter, mut number, mut power) = (0, 0, 0, 1);
    while length < arm.len() && arm[length] != WALL {
        (shorter, number) = (shorter + power, number + power * arm[length]);
        (length, power) = (length + 1, 3 * power);
    }
    shorter + number
}

/// By the bits of four places, the number of the arm that runs down them and of the one that runs up.
static ARM_NUMBERS: [[u8; 256]; 2] = {
    let (mut numbers, mut bits) = ([[0; 256]; 2], 0);
    while bits < 256 {
        let [a, b, c, d] = [bits as u8 & 3, bits as u8 >> 2 & 3, bits as u8 >> 4 & 3, bits as u8 >> 6];
        (numbers[0][bits], numbers[1][bits]) = (arm_number([d, c, b, a]), arm_number([a, b, c, d]));
        bits += 1;
    }
    numbers
};

/// A line with two bits for each place.
#[derive(Clone, Copy)]
struct Strip(u64);

impl Strip {
    #[inline(always)]
    fn shape(self, place: u32) -> usize {
        let bits = self.0 >> (2 * (place - REACH));
        let (down, up) = (bits as u8, (bits >> (2 * REACH + 2)) as u8);
        usize::from(ARM_NUMBERS[0][usize::from(down)]) * ARMS + usize::from(ARM_NUMBERS[1][usize::from(up)])
    }

    /// Adds a stone to an empty place, or takes it away again.
    fn toggled(self, place: u32, side: Side) -> Self {
        Self(self.0 ^ (1 + side as u64) << (2 * place))
    }
}

/// Every line of a board.
#[derive(Clone)]
pub struct Strips([Strip; LINES]);

impl Strips {
    pub fn new(stones: &Stones) -> Self {
        let mut strips = [Strip(u64::MAX); LINES];
        for point in stones.size().points() {
            let code = match stones.at(point) {
                Content::Empty => 0,
                Content::Stone(side) => BLACK + side as u8,
                Content::Dead => WALL,
            };
            for (line, place) in point.lines() {
                strips[line.index()].0 ^= u64::from(WALL ^ code) << (2 * place);
            }
        }
        Self(strips)
    }

    #[inline(always)]
    pub fn toggle(&mut self, point: Point, side: Side) {
        for (line, place) in point.lines() {
            self.0[line.index()] = self.0[line.index()].toggled(place, side);
        }
    }

    /// Each empty point whose shape a stone on `point` would change, with that shape before and after.
    /// All four lines are gone through in one loop, whose end is the only branch that is hard to predict.
    #[inline(always)]
    pub fn changes(&self, point: Point, side: Side) -> impl Iterator<Item = (usize, [usize; 2])> + use<> {
        const MIDDLE: u32 = 2 * REACH;
        let (mut strips, mut empty) = ([Strip(0); DIRECTIONS], 0);
        for (direction, (line, place)) in point.lines().into_iter().enumerate() {
            let strip = self.0[line.index()].0.rotate_right((2 * place).wrapping_sub(2 * MIDDLE));
            let neighbours = strip >> (2 * REACH) & 0xff | strip >> (2 * REACH + 2) & 0xff00;
            empty |= (!(neighbours | neighbours >> 1) & 0x5555) << (16 * direction);
            strips[direction] = Strip(strip);
        }
        std::iter::from_fn(move || {
            let neighbour = (empty != 0).then(|| empty.trailing_zeros() / 2)?;
            empty &= empty - 1;
            let (direction, place) =
                (neighbour as usize / 8 % DIRECTIONS, REACH + neighbour % 8 + neighbour % 8 / REACH);
            let before = strips[direction];
            let index = point.index() + ALONG[direction] * (GRID_POINTS + place as usize - MIDDLE as usize);
            Some((index % GRID_POINTS, [before.shape(place), before.toggled(MIDDLE, side).shape(place)]))
        })
    }

    #[inline(always)]
    pub fn shapes(&self, point: Point) -> [usize; DIRECTIONS] {
        point.lines().map(|(line, place)| self.0[line.index()].shape(place))
    }
}

/// How near one side is to a five through the point: the most stones that it has in five places with room for
/// one, and in how many ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prospect {
    pub stones: usize,
    pub ways: usize,
}

impl Prospect {
    pub const KINDS: usize = 5 * 6;

    pub fn kind(self) -> usize {
        6 * self.stones + self.ways
    }

    fn new([down, up]: [Arm; 2], colour: u8) -> Self {
        let places: Vec<u8> = down.into_iter().rev().chain([0]).chain(up).collect();
        let roomy = places.windows(5).filter(|five| five.iter().all(|&it| it == 0 || it == colour));
        let counts: Vec<usize> = roomy.map(|five| five.iter().filter(|&&it| it == colour).count()).collect();
        let stones = counts.iter().copied().max().unwrap_or(0);
        Self { stones, ways: counts.iter().filter(|&&count| count == stones).count() }
    }
}

static ARM_PLACES: LazyLock<[Arm; ARMS]> = LazyLock::new(|| {
    let mut arms = [Arm::default(); ARMS];
    for bits in 0..=u8::MAX {
        let mut arm = [0, 2, 4, 6].map(|shift| bits >> shift & 3);
        let length = arm.iter().take_while(|&&it| it != WALL).count();
        arm[length..].fill(WALL);
        arms[usize::from(arm_number(arm))] = arm;
    }
    arms
});

fn arms_of(shape: usize) -> [Arm; 2] {
    [ARM_PLACES[shape / ARMS], ARM_PLACES[shape % ARMS]]
}

/// The stored rows of a shape as Black sees it and as White does; `None` if it holds no stone.
pub fn stored_rows(shape: usize) -> Option<[usize; 2]> {
    let row = |arms: [Arm; 2]| {
        let [one, other] = arms.map(|arm| usize::from(arm_number(arm)));
        one.max(other) * (one.max(other) + 1) / 2 + one.min(other)
    };
    let arms = arms_of(shape);
    let swapped = arms.map(|arm| arm.map(|it| [0, WHITE, BLACK, WALL][usize::from(it)]));
    (swapped != arms).then(|| [row(arms), row(swapped)])
}

/// By stored row, the prospects of the side that sees the shape so, and of its opponent.
pub fn prospects() -> Vec<[Prospect; 2]> {
    let shapes = (0..ARMS).flat_map(|higher| (0..=higher).map(move |lower| higher * ARMS + lower));
    shapes.map(|shape| [BLACK, WHITE].map(|colour| Prospect::new(arms_of(shape), colour))).collect()
}
