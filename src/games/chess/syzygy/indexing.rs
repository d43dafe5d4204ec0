//! Numbering the placements of a table's pieces, with the board's symmetries taken out.
//!
//! The pieces fall into groups: a leading one that fixes the symmetry, then runs of like pieces. A placement's
//! number has one digit for each group, in an order that the file gives. Squares count from a1 = 0 to h8 = 63.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::material::{MAX_PIECES, Material};

pub type Squares = ArrayVec<u8, MAX_PIECES>;

const MIRROR_FILES: u8 = 7;
pub const MIRROR_RANKS: u8 = 56;
const PAWN_SQUARES: u64 = 48;
/// The squares of the a1-d1-d4 triangle: those below the long diagonal, then those on it.
const TRIANGLE: [u8; 10] = [1, 2, 3, 10, 11, 19, 0, 9, 18, 27];
const SQUARES_BELOW_DIAGONAL: u64 = 28;
/// The placements of three unlike pieces, by how many of them in a row stand on the diagonal.
const TRIPLES: [u64; 4] =
    [6 * 63 * 62, 4 * SQUARES_BELOW_DIAGONAL * 62, 4 * 7 * SQUARES_BELOW_DIAGONAL, 4 * 7 * 6];

/// The placements of two kings, in the order of their numbers.
static KING_PAIRS: LazyLock<Vec<[u8; 2]>> = LazyLock::new(|| {
    let are_apart = |[a, b]: [u8; 2]| file(a).abs_diff(file(b)) > 1 || rank(a).abs_diff(rank(b)) > 1;
    let mut pairs: Vec<[u8; 2]> =
        TRIANGLE.iter().flat_map(|&first| (0..64).map(move |second| [first, second])).collect();
    pairs.retain(|&pair| are_apart(pair) && !(is_on_diagonal(pair[0]) && rank(pair[1]) > file(pair[1])));
    pairs.sort_by_key(|pair| pair.iter().all(|&square| is_on_diagonal(square)));
    pairs
});

fn file(square: u8) -> u8 {
    square % 8
}

fn rank(square: u8) -> u8 {
    square / 8
}

fn is_on_diagonal(square: u8) -> bool {
    file(square) == rank(square)
}

fn choose(n: u64, k: usize) -> u64 {
    (0..k as u64).fold(1, |ways, taken| ways * n.saturating_sub(taken) / (taken + 1))
}

/// How far a square is from the nearer of the a- and h-files.
pub fn edge_distance(square: u8) -> u8 {
    file(square).min(7 - file(square))
}

/// Orders pawn squares so that the greatest is nearest to the edge, and there on the lowest rank.
pub fn pawn_order(square: u8) -> u64 {
    PAWN_SQUARES
        - 1
        - u64::from(2 * (6 * edge_distance(square) + rank(square) - 1) + u8::from(file(square) > 3))
}

/// The placements of `pawns` pawns whose leader stands on `leader_file` below `rank_limit`.
fn pawn_placements(pawns: usize, leader_file: u8, rank_limit: u8) -> u64 {
    (1..rank_limit).map(|rank| choose(pawn_order(8 * rank + leader_file), pawns - 1)).sum()
}

struct Group {
    pieces: usize,
    /// What the group's digit is multiplied by.
    weight: u64,
}

/// How one section of a table numbers its placements.
pub struct Numbering {
    groups: ArrayVec<Group, MAX_PIECES>,
    sides_with_pawns: usize,
    pub placements: u64,
}

impl Numbering {
    /// `pieces` are in the file's order. `digit_of` gives the digits of the leading group and of the other
    /// side's pawns; the remaining groups fill the remaining digits in order.
    pub fn new(material: Material, pieces: &[u8], digit_of: [u8; 2], leader_file: u8) -> Option<Self> {
        let sides_with_pawns = material.sides_with_pawns();
        let mut runs = ArrayVec::<usize, MAX_PIECES>::new();
        if sides_with_pawns == 0 {
            runs.push(if material.has_unique_piece() { 3 } else { 2 });
        }
        runs.extend(pieces[runs.iter().sum()..].chunk_by(u8::eq).map(<[u8]>::len));

        let special = if sides_with_pawns == 2 { 2 } else { 1 };
        let radix = |group: usize| match (group, sides_with_pawns) {
            (0, 0) if runs[0] == 3 => TRIPLES.iter().sum(),
            (0, 0) => KING_PAIRS.len() as u64,
            (0, _) => pawn_placements(runs[0], leader_file, 7),
            (1, 2) => choose(PAWN_SQUARES - runs[0] as u64, runs[1]),
            _ => choose(64 - runs[..group].iter().sum::<usize>() as u64, runs[group]),
        };
        let mut groups: ArrayVec<Group, MAX_PIECES> =
            runs.iter().map(|&pieces| Group { pieces, weight: 0 }).collect();
        let (mut ordinary, mut placements) = (special..runs.len(), 1);
        for digit in 0..runs.len() as u8 {
            let group =
                digit_of[..special].iter().position(|&its| its == digit).or_else(|| ordinary.next())?;
            groups[group].weight = placements;
            placements *= radix(group);
        }
        Some(Self { groups, sides_with_pawns, placements })
    }

    /// `squares` are in the order of the pieces, with the leading pawn first if there are pawns.
    pub fn number(&self, mut squares: Squares) -> Option<u64> {
        let leaders = self.groups[0].pieces;
        if file(squares[0]) > 3 {
            squares.iter_mut().for_each(|square| *square ^= MIRROR_FILES);
        }
        let leading_digit = if self.sides_with_pawns > 0 {
            pawn_digit(&mut squares[..leaders])
        } else {
            fold_into_triangle(&mut squares, leaders);
            piece_digit(&squares[..leaders])?
        };
        let mut number = leading_digit * self.groups[0].weight;
        let mut placed = leaders;
        for (index, group) in self.groups.iter().enumerate().skip(1) {
            let (earlier, later) = squares.split_at_mut(placed);
            let own = &mut later[..group.pieces];
            own.sort_unstable();
            let first_square = if index == 1 && self.sides_with_pawns == 2 { 8 } else { 0 };
            for (count, &square) in own.iter().enumerate() {
                number +=
                    group.weight * choose(among_free(square, earlier).checked_sub(first_square)?, count + 1);
            }
            placed += group.pieces;
        }
        Some(number)
    }
}

/// A square's number when the `taken` ones are not counted.
fn among_free(square: u8, taken: &[u8]) -> u64 {
    u64::from(square) - taken.iter().filter(|&&other| other < square).count() as u64
}

fn pawn_digit(pawns: &mut [u8]) -> u64 {
    let before = pawn_placements(pawns.len(), file(pawns[0]), rank(pawns[0]));
    pawns[1..].sort_unstable_by_key(|&square| pawn_order(square));
    before + (1..pawns.len()).map(|count| choose(pawn_order(pawns[count]), count)).sum::<u64>()
}

/// Puts the first piece in the triangle, and the first leader that is off the diagonal below it.
fn fold_into_triangle(squares: &mut [u8], leaders: usize) {
    if rank(squares[0]) > 3 {
        squares.iter_mut().for_each(|square| *square ^= MIRROR_RANKS);
    }
    if squares[..leaders]
        .iter()
        .find(|&&square| !is_on_diagonal(square))
        .is_some_and(|&off| rank(off) > file(off))
    {
        squares.iter_mut().for_each(|square| *square = 8 * file(*square) + rank(*square));
    }
}

fn piece_digit(leaders: &[u8]) -> Option<u64> {
    let &[first, second, third] = leaders else {
        return KING_PAIRS.iter().position(|pair| pair == leaders).map(|index| index as u64);
    };
    let below_diagonal = |square: u8| (0..square).filter(|&other| rank(other) < file(other)).count() as u64;
    let ranks = [first, second, third].map(rank);
    let on_diagonal = |piece: usize| among_free(ranks[piece], &ranks[..piece]);
    let anywhere = |piece: usize| among_free(leaders[piece], &leaders[..piece]);
    let leading_on_diagonal = leaders.iter().take_while(|&&square| is_on_diagonal(square)).count();
    let within_kind = match leading_on_diagonal {
        0 => {
            (TRIANGLE.iter().position(|&square| square == first)? as u64 * 63 + anywhere(1)) * 62
                + anywhere(2)
        }
        1 => (on_diagonal(0) * SQUARES_BELOW_DIAGONAL + below_diagonal(second)) * 62 + anywhere(2),
        2 => (on_diagonal(0) * 7 + on_diagonal(1)) * SQUARES_BELOW_DIAGONAL + below_diagonal(third),
        _ => (on_diagonal(0) * 7 + on_diagonal(1)) * 6 + on_diagonal(2),
    };
    Some(TRIPLES[..leading_on_diagonal].iter().sum::<u64>() + within_kind)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn two_kings_have_462_placements() {
        assert_eq!(KING_PAIRS.len(), 462);
    }

    #[test]
    fn three_unlike_pieces_use_each_of_their_31332_numbers() {
        let numbering = Numbering::new(Material::named("KQvK").unwrap(), &[6, 5, 14], [0, 15], 0).unwrap();
        let placements =
            (0..64 * 64 * 64).map(|code: u32| [0, 6, 12].map(|shift| (code >> shift & 63) as u8));
        let numbers: BTreeSet<u64> = placements
            .filter(|[a, b, c]| a != b && b != c && a != c)
            .map(|squares| numbering.number(squares.into_iter().collect()).unwrap())
            .collect();
        assert_eq!(numbering.placements, 31_332);
        assert!(numbers.into_iter().eq(0..31_332));
    }
}
