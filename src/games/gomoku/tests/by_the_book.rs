//! The rules as they are written, point by point, with none of the engine's patterns.

use super::*;

const STEPS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];
const BLACK: Side = Side::First;

fn along(stones: &Stones, from: Point, (right, up): (isize, isize), steps: isize) -> Option<Point> {
    let (x, y) = from.coordinates();
    stones.size().point(x.checked_add_signed(right * steps)?, y.checked_add_signed(up * steps)?)
}

fn holds(stones: &Stones, point: Option<Point>, content: Content) -> bool {
    point.is_some_and(|point| stones.at(point) == content)
}

fn with(stones: &Stones, point: Point, side: Side) -> Stones {
    let mut after = stones.clone();
    after.set(point, Content::Stone(side));
    after
}

/// The length of the unbroken row through a point that `side` has or takes, and the points at its ends.
fn row(stones: &Stones, point: Point, side: Side, step: (isize, isize)) -> (isize, [Option<Point>; 2]) {
    let reach = |sign| {
        (1..)
            .find(|steps| !holds(stones, along(stones, point, step, sign * steps), Content::Stone(side)))
            .unwrap()
    };
    let (down, up) = (reach(-1), reach(1));
    (down + up - 1, [along(stones, point, step, -down), along(stones, point, step, up)])
}

pub fn makes_five(stones: &Stones, point: Point, side: Side) -> bool {
    STEPS.into_iter().any(|step| {
        let (length, ends) = row(stones, point, side, step);
        let is_closed = ends.into_iter().all(|end| holds(stones, end, Content::Stone(!side)));
        match stones.rule {
            Rule::Freestyle => length >= 5,
            Rule::Standard => length == 5,
            Rule::Renju => length == 5 || length > 5 && side != BLACK,
            Rule::Caro => length == 5 && !is_closed,
            Rule::LooseCaro => length == 5 && !is_closed || length > 5,
        }
    })
}

/// The empty points of a line that a further black stone might join to the one on `point`.
fn nearby(stones: &Stones, point: Point, step: (isize, isize)) -> Vec<Point> {
    let points = (-4..=4).filter_map(|steps| along(stones, point, step, steps));
    points.filter(|&other| stones.at(other) == Content::Empty).collect()
}

fn is_open_four(stones: &Stones, point: Point, step: (isize, isize)) -> bool {
    let (length, ends) = row(stones, point, BLACK, step);
    let completes = |end: Option<Point>| {
        holds(stones, end, Content::Empty) && row(stones, end.unwrap(), BLACK, step).0 == 5
    };
    length == 4 && ends.into_iter().all(completes)
}

pub fn is_forbidden(stones: &Stones, point: Point) -> bool {
    if makes_five(stones, point, BLACK) {
        return false;
    }
    let after = with(stones, point, BLACK);
    let fours = |step| {
        let completes = |&other: &Point| row(&with(&after, other, BLACK), point, BLACK, step).0 == 5;
        if is_open_four(&after, point, step) {
            1
        } else {
            nearby(&after, point, step).into_iter().filter(completes).count()
        }
    };
    let is_three = |&step: &(isize, isize)| {
        fours(step) == 0
            && nearby(&after, point, step).into_iter().any(|other| {
                is_open_four(&with(&after, other, BLACK), point, step)
                    && !makes_five(&after, other, BLACK)
                    && !is_forbidden(&after, other)
            })
    };
    STEPS.into_iter().any(|step| row(&after, point, BLACK, step).0 > 5)
        || STEPS.into_iter().map(fours).sum::<usize>() >= 2
        || STEPS.iter().filter(|step| is_three(step)).count() >= 2
}
