//! The value of a board with one empty square, by table and without a branch.

use std::hint::select_unpredictable;

use crate::games::othello::board::{FILE_A, ray};

/// Gathers the a-file into the top byte, row 1 lowest.
const FILE_TO_BYTE: u64 = 0x0102_0408_1020_4080;

/// Each square's two diagonals, with the files that each crosses.
static DIAGONALS: [([u64; 2], [u8; 2]); 64] = {
    let mut all = [([0; 2], [0; 2]); 64];
    let mut square = 0;
    while square < 64 {
        let (one, other) = (ray(square, 1, 1) | ray(square, -1, -1), ray(square, -1, 1) | ray(square, 1, -1));
        all[square] = ([one, other], [files_of(one), files_of(other)]);
        square += 1;
    }
    all
};

/// By the place of the one empty square in a line and the mover's discs in it, how many discs a move turns.
static FLIP_COUNTS: [[u8; 256]; 8] = {
    let mut counts = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (place, own) = (index / 256, (index % 256) as u32);
        let (above, below) = (own >> (place + 1), own & ((1 << place) - 1));
        let rising = if above == 0 { 0 } else { above.trailing_zeros() };
        let falling = if below == 0 { 0 } else { place as u32 - 1 - below.ilog2() };
        counts[place][own as usize] = (rising + falling) as u8;
        index += 1;
    }
    counts
};

/// For squares of which no two share a file.
const fn files_of(squares: u64) -> u8 {
    (squares.wrapping_mul(FILE_A) >> 56) as u8
}

/// The final margin of the mover, who has `own` of the 63 discs.
#[inline(always)]
pub fn last_move(own: u64, square: usize) -> i32 {
    let (file, row) = (square % 8, square / 8 % 8);
    let (diagonals, lengths) = DIAGONALS[square % 64];
    let (across, down) =
        ((own >> (8 * row)) as u8, ((own >> file & FILE_A).wrapping_mul(FILE_TO_BYTE) >> 56) as u8);
    let (one, other) = (files_of(own & diagonals[0]), files_of(own & diagonals[1]));
    let count = |place: usize, line: u8| i32::from(FLIP_COUNTS[place][usize::from(line)]);
    let own_flips = count(file, across) + count(row, down) + count(file, one) + count(file, other);
    let other_flips = count(file, !across)
        + count(row, !down)
        + count(file, one ^ lengths[0])
        + count(file, other ^ lengths[1]);
    let lead = 2 * own.count_ones() as i32 - 63;
    let if_passing = select_unpredictable(other_flips > 0, -1 - 2 * other_flips, lead >> 31 | 1);
    lead + select_unpredictable(own_flips > 0, 1 + 2 * own_flips, if_passing)
}
