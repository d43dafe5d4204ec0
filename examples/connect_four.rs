//! Connect Four as a whole engine, from its rules and an evaluation alone.
//!
//!     cargo build --release --example connect_four
//!     target/release/examples/connect_four play --level 3
//!     target/release/examples/connect_four calibrate --output my.toml
//!     target/release/examples/connect_four league examples/connect-four.toml

use std::fmt;
use std::process::ExitCode;

use sigmacut::{Ending, Rules};

const COLUMNS: u32 = 7;
const ROWS: u32 = 6;
/// A column has a spare bit above it, so that no line runs on into the next one.
const STRIDE: u32 = ROWS + 1;
const BOTTOM_ROW: u64 = ((1 << (COLUMNS * STRIDE)) - 1) / ((1 << STRIDE) - 1);
const BOARD: u64 = BOTTOM_ROW * ((1 << ROWS) - 1);
/// The first, third and fifth row. When the board fills up they fall to the first player.
const ODD_ROWS: u64 = BOTTOM_ROW * 0b010101;
/// The steps along a column, a row and the two diagonals.
const DIRECTIONS: [u32; 4] = [1, STRIDE, STRIDE - 1, STRIDE + 1];
const CENTRE_FIRST: [u32; 7] = [3, 2, 4, 1, 5, 0, 6];

/// What a threat to complete a line is worth, and how much more on a row that favours its owner.
const THREAT: i32 = 12;
const WELL_PLACED_THREAT: i32 = 30;
/// What a disc is worth in each column.
const DISC: [i32; 7] = [0, 2, 5, 9, 5, 2, 0];

#[derive(Clone, Default)]
struct ConnectFour {
    /// A bit for each disc of the side to move, column by column from the bottom.
    own: u64,
    other: u64,
}

fn column(index: u32) -> u64 {
    ((1 << ROWS) - 1) << (index * STRIDE)
}

fn has_four(discs: u64) -> bool {
    DIRECTIONS.into_iter().any(|step| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step) != 0
    })
}

impl ConnectFour {
    fn occupied(&self) -> u64 {
        self.own | self.other
    }

    /// The lowest empty cell of each column.
    fn playable(&self) -> u64 {
        (self.occupied() + BOTTOM_ROW) & BOARD
    }

    fn first_player_moves(&self) -> bool {
        self.occupied().count_ones().is_multiple_of(2)
    }

    /// The empty cells that would give `discs` four in a line.
    fn threats(&self, discs: u64) -> u64 {
        let along = |step: u32| {
            let [before, after] = [u64::unbounded_shl, u64::unbounded_shr]
                .map(|shift| [1, 2, 3].map(|cells| shift(discs, cells * step)));
            before[0] & before[1] & (before[2] | after[0]) | after[0] & after[1] & (after[2] | before[0])
        };
        DIRECTIONS.into_iter().fold(0, |cells, step| cells | along(step)) & BOARD & !self.occupied()
    }

    fn worth(&self, discs: u64, is_first_player: bool) -> i32 {
        let count = |cells: u64| cells.count_ones() as i32;
        let (threats, good_rows) = (self.threats(discs), if is_first_player { ODD_ROWS } else { !ODD_ROWS });
        let placement: i32 =
            (0..COLUMNS).zip(DISC).map(|(index, worth)| worth * count(discs & column(index))).sum();
        placement + THREAT * count(threats) + WELL_PLACED_THREAT * count(threats & good_rows)
    }
}

impl Rules for ConnectFour {
    const NAME: &str = "connect-four";
    const SIDES: [&str; 2] = ["red", "yellow"];
    const STAGES: usize = 2;
    const PROBCUT_TABLE: &str = include_str!("connect-four-probcut.toml");

    /// A move is a column. Those that win or stop a win come first.
    fn moves(&self, mut visit: impl FnMut(u16)) {
        let urgent = self.threats(self.own) | self.threats(self.other);
        for cells in [urgent, !urgent] {
            let is_open = |&index: &u32| self.playable() & cells & column(index) != 0;
            CENTRE_FIRST.into_iter().filter(is_open).for_each(|index| visit(index as u16));
        }
    }

    fn play(&mut self, mv: u16) {
        *self = Self { own: self.other, other: self.own | self.playable() & column(mv.into()) };
    }

    fn ending(&self) -> Option<Ending> {
        if has_four(self.other) {
            Some(Ending::Lost)
        } else {
            (self.occupied() == BOARD).then_some(Ending::Drawn)
        }
    }

    /// The mover's discs under a marker on top of each column, which tells every position apart.
    fn key(&self) -> u64 {
        self.own | (self.occupied() + BOTTOM_ROW)
    }

    fn evaluate(&self) -> i32 {
        self.worth(self.own, self.first_player_moves()) - self.worth(self.other, !self.first_player_moves())
    }

    fn stage(&self) -> usize {
        usize::from(self.occupied().count_ones() >= 18)
    }

    fn move_name(&self, mv: u16) -> String {
        char::from(b'a' + mv as u8).into()
    }
}

impl fmt::Display for ConnectFour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (red, yellow) =
            if self.first_player_moves() { (self.own, self.other) } else { (self.other, self.own) };
        for row in (0..ROWS).rev() {
            for cell in (0..COLUMNS).map(|index| 1 << (index * STRIDE + row)) {
                let letter = [(red, 'R'), (yellow, 'Y')].into_iter().find(|(discs, _)| discs & cell != 0);
                write!(out, " {}", letter.map_or('.', |(_, letter)| letter))?;
            }
            writeln!(out)?;
        }
        write!(out, " a b c d e f g")
    }
}

fn main() -> ExitCode {
    sigmacut::run_game::<ConnectFour>()
}
