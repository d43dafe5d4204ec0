//! Which pieces a table is about.

use std::fmt;

use cozy_chess::{Board, Color, Piece};

/// Syzygy tables go up to this many pieces.
pub const MAX_PIECES: usize = 7;

/// How many of each piece the two sides have. In a table's name White comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Material(pub [[u8; Piece::NUM]; Color::NUM]);

impl Material {
    pub fn of(board: &Board) -> Self {
        Self(Color::ALL.map(|color| Piece::ALL.map(|piece| board.colored_pieces(color, piece).len() as u8)))
    }

    /// Reads a name such as `KRPvKR`.
    pub fn named(name: &str) -> Option<Self> {
        let (white, black) = name.split_once('v').filter(|_| name.len() <= MAX_PIECES + 1)?;
        let count = |side: &str, piece| side.matches(char::from(piece).to_ascii_uppercase()).count() as u8;
        let material = Self([white, black].map(|side| Piece::ALL.map(|piece| count(side, piece))));
        let has_kings = material.0.iter().all(|side| side[Piece::King as usize] == 1);
        (has_kings && material.pieces() > 2 && material.to_string() == name).then_some(material)
    }

    pub fn swapped(self) -> Self {
        Self([self.0[1], self.0[0]])
    }

    pub fn is_symmetric(self) -> bool {
        self == self.swapped()
    }

    pub fn pieces(self) -> usize {
        self.0.as_flattened().iter().map(|&count| usize::from(count)).sum()
    }

    pub fn sides_with_pawns(self) -> usize {
        self.0.iter().filter(|side| side[Piece::Pawn as usize] > 0).count()
    }

    /// Whether any piece but a king is the only one of its kind and colour.
    pub fn has_unique_piece(self) -> bool {
        self.0.iter().any(|side| side[..Piece::King as usize].contains(&1))
    }

    /// The material after each possible capture.
    pub fn after_captures(self) -> impl Iterator<Item = Self> {
        let victims =
            (0..Color::NUM).flat_map(|side| (0..Piece::King as usize).map(move |piece| (side, piece)));
        victims.filter_map(move |(side, piece)| {
            let mut fewer = self;
            fewer.0[side][piece] = self.0[side][piece].checked_sub(1)?;
            Some(fewer)
        })
    }
}

impl fmt::Display for Material {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [white, black] = self.0.map(|side| {
            let letters = |piece: Piece| piece.to_string().to_uppercase().repeat(side[piece as usize].into());
            Piece::ALL.into_iter().rev().map(letters).collect::<String>()
        });
        write!(out, "{white}v{black}")
    }
}
