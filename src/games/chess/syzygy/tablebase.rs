//! One table file: its sections, and the value that it stores for a position.

use std::fs::File;
use std::io;
use std::path::Path;

use arrayvec::ArrayVec;
use cozy_chess::{Board, Color, Piece};
use memmap2::Mmap;

use super::bytes::{Cursor, u16_at};
use super::compression::Values;
use super::indexing::{MIRROR_RANKS, Numbering, Squares, edge_distance, pawn_order};
use super::material::{MAX_PIECES, Material};
use super::probe::Wdl;

/// A file ends with a checksum, after data that is padded to a multiple of 64 bytes.
const CHECKSUM_BYTES: usize = 16;
/// A piece is written as its kind, from 1 for a pawn to 6 for a king, plus this if it is Black's.
const BLACK_PIECE: u8 = 8;

/// The flags of a DTZ section.
const BLACK_TO_MOVE: u8 = 1;
const MAPPED: u8 = 2;
const WINS_IN_PLIES: u8 = 4;
const LOSSES_IN_PLIES: u8 = 8;
const WIDE_MAP: u8 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Win, draw or loss.
    Wdl,
    /// Distance to the next capture or pawn move.
    Dtz,
}

impl Kind {
    fn magic(self) -> [u8; 4] {
        match self {
            Self::Wdl => [0x71, 0xe8, 0x23, 0x5d],
            Self::Dtz => [0xd7, 0x66, 0x0c, 0xa5],
        }
    }
}

type Pieces = ArrayVec<u8, MAX_PIECES>;

/// The positions with one side to move and, if there are pawns, the leading one on one file.
struct Section {
    pieces: Pieces,
    numbering: Numbering,
    values: Values,
    /// Where the lists start that turn a stored value into a distance: for a win, a loss,
    /// a cursed win and a blessed loss.
    maps_at: [usize; 4],
}

pub struct Tablebase {
    file: Mmap,
    material: Material,
    /// How many sides to move are stored.
    sides: usize,
    /// By the leading pawn's file, then by side.
    sections: Vec<Section>,
}

impl Tablebase {
    pub fn open(path: &Path, material: Material, kind: Kind) -> io::Result<Self> {
        // SAFETY: the mapping is only read, through checked slices. As with every engine, the file must not be
        // rewritten while it is in use.
        let file = unsafe { Mmap::map(&File::open(path)?)? };
        if file.len() >= 4 && !file.starts_with(&kind.magic()) {
            return Err(io::Error::other("it is not a Syzygy table"));
        }
        let sides = if kind == Kind::Wdl && !material.is_symmetric() { 2 } else { 1 };
        let sections = (file.len() % 64 == CHECKSUM_BYTES)
            .then(|| read_sections(&file[..file.len() - CHECKSUM_BYTES], material, kind, sides))
            .flatten()
            .ok_or_else(|| io::Error::other("it is truncated or damaged"))?;
        Ok(Self { file, material, sides, sections })
    }

    /// The stored result, which may be too low if the best move is a capture.
    pub fn wdl(&self, board: &Board) -> Option<Wdl> {
        let (section, squares, _) = self.locate(board)?;
        Wdl::ALL.get(section.values.get(&self.file, section.numbering.number(squares)?)?).copied()
    }

    /// The plies to the next capture or pawn move, perhaps one too few, and for a result that the fifty-move
    /// rule spoils 100 too few. The inner `None` means that the table has only the other side to move.
    pub fn dtz(&self, board: &Board, wdl: Wdl) -> Option<Option<i32>> {
        let (section, squares, black_to_move) = self.locate(board)?;
        let has = |flag| section.values.flags & flag != 0;
        let serves_both = self.material.is_symmetric() && self.material.sides_with_pawns() == 0;
        if has(BLACK_TO_MOVE) != black_to_move && !serves_both {
            return Some(None);
        }
        let (map, in_plies) = match wdl {
            Wdl::Win => (0, has(WINS_IN_PLIES)),
            Wdl::Loss => (1, has(LOSSES_IN_PLIES)),
            Wdl::CursedWin => (2, false),
            Wdl::BlessedLoss | Wdl::Draw => (3, false),
        };
        let stored = section.values.get(&self.file, section.numbering.number(squares)?)?;
        let distance = match (has(MAPPED), has(WIDE_MAP)) {
            (false, _) => stored,
            (true, false) => (*self.file.get(section.maps_at[map] + stored)?).into(),
            (true, true) => u16_at(&self.file, section.maps_at[map] + 2 * stored)?,
        };
        Some(Some(1 + distance as i32 * if in_plies { 1 } else { 2 }))
    }

    /// The position's section, its pieces' squares in that section's order, and whether the table's Black moves.
    fn locate(&self, board: &Board) -> Option<(&Section, Squares, bool)> {
        let black_moves = board.side_to_move() == Color::Black;
        let swaps =
            if self.material.is_symmetric() { black_moves } else { Material::of(board) != self.material };
        let squares_of = |piece: u8| {
            let color = if (piece & BLACK_PIECE != 0) != swaps { Color::Black } else { Color::White };
            let pieces = board.colored_pieces(color, Piece::index(usize::from(piece % BLACK_PIECE) - 1));
            pieces.into_iter().map(move |square| square as u8 ^ if swaps { MIRROR_RANKS } else { 0 })
        };
        let leader = (self.material.sides_with_pawns() > 0)
            .then(|| squares_of(self.sections[0].pieces[0]).max_by_key(|&square| pawn_order(square)))
            .flatten();
        let black_to_move = black_moves != swaps;
        let side = usize::from(black_to_move) % self.sides;
        let section = &self.sections[usize::from(leader.map_or(0, edge_distance)) * self.sides + side];
        let mut squares: Squares = leader.into_iter().collect();
        for &piece in &section.pieces[squares.len()..] {
            squares.push(squares_of(piece).find(|square| !squares.contains(square))?);
        }
        Some((section, squares, black_to_move))
    }
}

fn read_sections(file: &[u8], material: Material, kind: Kind, sides: usize) -> Option<Vec<Section>> {
    let mut cursor = Cursor::new(file);
    cursor.skip(kind.magic().len() + 1)?;
    let mut sections = Vec::new();
    for leader_file in 0..if material.sides_with_pawns() > 0 { 4 } else { 1 } {
        let digits = cursor.take(material.sides_with_pawns().max(1))?;
        let pieces = cursor.take(material.pieces())?;
        // The low half of each byte is for White to move, the high half for Black.
        for side in 0..sides {
            let half = |byte: &u8| byte >> (4 * side) & 0xf;
            let pieces: Pieces = pieces.iter().map(half).collect();
            are_the_pieces_of(material, &pieces).then_some(())?;
            let numbering =
                Numbering::new(material, &pieces, [half(&digits[0]), half(digits.last()?)], leader_file)?;
            sections.push(Section { pieces, numbering, values: Values::default(), maps_at: [0; 4] });
        }
    }
    cursor.align(2)?;
    for section in &mut sections {
        section.values = Values::read(&mut cursor, section.numbering.placements)?;
    }
    if kind == Kind::Dtz {
        sections.iter_mut().try_for_each(|section| read_maps(section, &mut cursor))?;
        cursor.align(2)?;
    }
    Values::locate(sections.iter_mut().map(|section| &mut section.values).collect(), &mut cursor)?;
    Some(sections)
}

/// Whether a section lists exactly the pieces of the file's name, with any pawns leading.
fn are_the_pieces_of(material: Material, pieces: &[u8]) -> bool {
    let count = |color: Color, piece: Piece| {
        pieces.iter().filter(|&&code| code == BLACK_PIECE * color as u8 + piece as u8 + 1).count() as u8
    };
    let listed = Material(Color::ALL.map(|color| Piece::ALL.map(|piece| count(color, piece))));
    listed == material && (material.sides_with_pawns() == 0 || pieces[0] % BLACK_PIECE == 1)
}

fn read_maps(section: &mut Section, cursor: &mut Cursor) -> Option<()> {
    if section.values.flags & MAPPED == 0 {
        return Some(());
    }
    for start in &mut section.maps_at {
        let bytes = if section.values.flags & WIDE_MAP == 0 {
            cursor.u8()?.into()
        } else {
            cursor.align(2)?;
            2 * cursor.u16()?
        };
        *start = cursor.skip(bytes)?;
    }
    Some(())
}
