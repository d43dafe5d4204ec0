//! What makes one game of five in a row differ from another: the rule and the board.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::Point;

/// What wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rule {
    /// Five or more in a row
    #[default]
    Freestyle,
    /// Exactly five
    Standard,
    /// Exactly five for Black, who has forbidden points; five or more for White
    Renju,
    /// Exactly five, unless the opponent has a stone at both ends
    Caro,
    /// As caro, but six or more win too
    LooseCaro,
}

impl Rule {
    pub const ALL: [Self; 5] = [Self::Freestyle, Self::Standard, Self::Renju, Self::Caro, Self::LooseCaro];

    pub const fn name(self) -> &'static str {
        ["freestyle", "standard", "renju", "caro", "loose-caro"][self as usize]
    }

    /// The value of Gomocup's `INFO rule`.
    pub fn code(self) -> u32 {
        [0, 1, 4, 9, 8][self as usize]
    }

    pub(super) fn is_caro(self) -> bool {
        matches!(self, Self::Caro | Self::LooseCaro)
    }
}

/// A board's width and height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 15, height: 15 }
    }
}

impl Size {
    pub const LENGTHS: RangeInclusive<usize> = 5..=22;
    pub const LARGEST: Self = Self { width: *Self::LENGTHS.end() as u8, height: *Self::LENGTHS.end() as u8 };
    pub const MAX_POINTS: usize = *Self::LENGTHS.end() * *Self::LENGTHS.end();

    pub fn new(width: usize, height: usize) -> Result<Self, String> {
        if Self::LENGTHS.contains(&width) && Self::LENGTHS.contains(&height) {
            Ok(Self { width: width as u8, height: height as u8 })
        } else {
            let (least, most) = Self::LENGTHS.into_inner();
            Err(format!("unsupported board size {width}x{height}: each side must be from {least} to {most}"))
        }
    }

    pub fn width(self) -> usize {
        self.width.into()
    }

    pub fn height(self) -> usize {
        self.height.into()
    }

    pub fn is_square(self) -> bool {
        self.width == self.height
    }

    /// The point with these coordinates, which count from 0, if it is on the board.
    pub fn point(self, x: usize, y: usize) -> Option<Point> {
        (x < self.width() && y < self.height()).then(|| Point::at(x, y))
    }

    pub fn centre(self) -> Point {
        Point::at(self.width() / 2, self.height() / 2)
    }

    /// Row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height()).flat_map(move |y| (0..self.width()).map(move |x| Point::at(x, y)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = String;

    /// `15`, or the width and the height as in `20x15`.
    fn from_str(text: &str) -> Result<Self, String> {
        let (width, height) = text.split_once(['x', 'X', ',', ':', ' ']).unwrap_or((text, text));
        let length = |word: &str| word.trim().parse().map_err(|_| format!("{text:?} is no board size"));
        Self::new(length(width)?, length(height)?)
    }
}
