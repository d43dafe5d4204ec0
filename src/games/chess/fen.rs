//! FEN, X-FEN and Shredder-FEN, with an error that says what is wrong.

use std::fmt::Write;

use arrayvec::ArrayVec;
use cozy_chess::{
    BitBoard, Board, BoardBuilder, BoardBuilderError, Color, File, Piece, Rank, Square, get_king_moves,
};

use super::Chess;
use super::moves::ColoredPiece;
use super::position::FIFTY_MOVE_PLIES;

/// By [`ColoredPiece::index`]. No piece is a digit.
pub const LETTERS: &[u8; 16] = b"PNBRQK00pnbrqk00";

/// Where each kind of piece stands, by colour and piece.
type Pieces = [[BitBoard; Piece::NUM]; Color::NUM];

/// Board editors leave rights in a FEN that its pieces cannot have. Those are dropped.
pub struct Fen {
    pub board: Board,
    /// Says what was dropped.
    pub warning: Option<String>,
}

/// The two counters may be left out.
pub fn parse(text: &str) -> Result<Fen, String> {
    let words = || text.trim_end().trim_end_matches(';').split_whitespace();
    let fields: ArrayVec<&str, 7> = words().take(7).collect();
    let Some((&[placement, mover, castling, en_passant], counters @ ([] | [_] | [_, _]))) =
        fields.split_first_chunk()
    else {
        return Err(format!("a FEN has 4 to 6 fields, not {}", words().count()));
    };
    let mut builder = BoardBuilder::empty();
    let pieces = place_pieces(&mut builder, placement)?;
    builder.side_to_move = mover.parse().map_err(|_| format!("the side to move is {mover:?}, not w or b"))?;
    check_pieces(&pieces)?;
    let (mut impossible, mut warnings) = (String::new(), Vec::new());
    for letter in castling.chars().filter(|&letter| letter != '-') {
        if !matches!(letter.to_ascii_lowercase(), 'a'..='h' | 'k' | 'q') {
            return Err(format!("{letter:?} is no castling right"));
        }
        impossible.extend(allow_castling(&mut builder, &pieces, letter).is_none().then_some(letter));
    }
    if !impossible.is_empty() {
        warnings.push(format!(
            "castling right {impossible:?} has no king and rook to go with it, and is dropped"
        ));
    }
    if en_passant != "-" {
        builder.en_passant = Some(en_passant.parse().map_err(|_| format!("{en_passant:?} is not a square"))?);
    }
    builder.halfmove_clock = counter(counters.first())?.min(FIFTY_MOVE_PLIES.into()) as u8;
    builder.fullmove_number = counter(counters.get(1))?.clamp(1, u16::MAX.into()) as u16;
    let mut built = builder.build();
    if let (Err(BoardBuilderError::InvalidEnPassant), Some(square)) = (&built, builder.en_passant.take()) {
        warnings.push(format!("no pawn can just have passed {square}, so the en passant square is dropped"));
        built = builder.build();
    }
    let board = built.map_err(|error| match error {
        BoardBuilderError::InvalidBoard => {
            "the side that has just moved is in check, or no move gives this check".into()
        }
        other => other.to_string(),
    })?;
    if board.checkers().len() > 2 {
        return Err("more than two men give check".into());
    }
    Ok(Fen { board, warning: (!warnings.is_empty()).then(|| warnings.join("; ")) })
}

/// Castling rights name their rooks' files if `names_rooks`, or if a rook is in no corner.
/// cozy-chess writes the same text, but too slowly for a book of millions of lines.
pub fn write(game: &Chess, names_rooks: bool) -> String {
    let (board, mut text) = (game.board(), Vec::with_capacity(96));
    let in_case = |letter: char, color| {
        if color == Color::White { letter.to_ascii_uppercase() as u8 } else { letter as u8 }
    };
    for rank in Rank::ALL.into_iter().rev() {
        // Each square is written and then perhaps taken back, since branches here cannot be foreseen.
        let mut gap = 0;
        for piece in File::ALL.map(|file| game.state().piece_on(Square::new(file, rank))) {
            let is_empty = piece == ColoredPiece::NONE;
            text.truncate(text.len() - usize::from(is_empty & (gap > 0)));
            gap = u8::from(is_empty) * (gap + 1);
            text.push(LETTERS[piece.index()] + gap);
        }
        text.push(if rank == Rank::First { b' ' } else { b'/' });
    }
    text.extend([char::from(board.side_to_move()) as u8, b' ']);
    let rights = Color::ALL.into_iter().flat_map(|color| {
        let rooks = board.castle_rights(color);
        [(rooks.short, File::H, 'k'), (rooks.long, File::A, 'q')]
            .into_iter()
            .filter_map(move |(rook, corner, wing)| Some((rook?, corner, wing, color)))
    });
    let names_rooks = names_rooks || rights.clone().any(|(rook, corner, ..)| rook != corner);
    text.extend(
        rights.map(|(rook, _, wing, color)| in_case(if names_rooks { rook.into() } else { wing }, color)),
    );
    text.extend(text.ends_with(b" ").then_some(b'-'));
    let mut text = String::from_utf8(text).expect("it is ASCII");
    match game.state().en_passant_square() {
        Some(square) => write!(text, " {square}"),
        None => write!(text, " -"),
    }
    .and_then(|()| write!(text, " {} {}", board.halfmove_clock(), board.fullmove_number()))
    .expect("a string takes any text");
    text
}

fn counter(field: Option<&&str>) -> Result<u64, String> {
    field.map_or(Ok(0), |text| text.parse().map_err(|_| format!("the move counter {text:?} is not a number")))
}

fn color_of(letter: char) -> Color {
    if letter.is_ascii_uppercase() { Color::White } else { Color::Black }
}

fn place_pieces(builder: &mut BoardBuilder, placement: &str) -> Result<Pieces, String> {
    let ranks = 1 + placement.bytes().filter(|&byte| byte == b'/').count();
    if ranks != Rank::NUM {
        return Err(format!("the board has {ranks} ranks, not 8"));
    }
    let mut pieces = Pieces::default();
    for (row, rank) in placement.split('/').zip(Rank::ALL.into_iter().rev()) {
        let mut width = 0;
        for letter in row.chars() {
            if let Some(empty @ 1..=8) = letter.to_digit(10) {
                width += empty as usize;
                continue;
            }
            let piece = Piece::try_from(letter.to_ascii_lowercase())
                .map_err(|_| format!("{letter:?} is no piece"))?;
            if let Some(square) = File::try_index(width).map(|file| Square::new(file, rank)) {
                *builder.square_mut(square) = Some((piece, color_of(letter)));
                pieces[color_of(letter) as usize][piece as usize] |= square.bitboard();
            }
            width += 1;
        }
        if width != File::NUM {
            return Err(format!("rank {rank} has {width} squares, not 8"));
        }
    }
    Ok(pieces)
}

fn check_pieces(pieces: &Pieces) -> Result<(), String> {
    for (color, own @ [pawns, .., kings]) in Color::ALL.into_iter().zip(pieces) {
        if kings.len() != 1 {
            return Err(format!("{color:?} has {} kings", kings.len()));
        }
        if pawns.len() > 8 || own.iter().map(|squares| squares.len()).sum::<u32>() > 16 {
            return Err(format!("{color:?} has more than 16 men or more than 8 pawns"));
        }
        if !pawns.is_disjoint(Rank::First.bitboard() | Rank::Eighth.bitboard()) {
            return Err(format!("{color:?} has a pawn on the first or last rank"));
        }
    }
    let [white, black] = pieces.map(|[.., king]| king);
    let touch = white.iter().any(|king| !get_king_moves(king).is_disjoint(black));
    if touch { Err("the kings touch".into()) } else { Ok(()) }
}

/// `K` and `Q` mean the outermost rook on that side of the king; any other letter is the rook's file.
fn allow_castling(builder: &mut BoardBuilder, pieces: &Pieces, letter: char) -> Option<()> {
    let color = color_of(letter);
    let home = Rank::First.relative_to(color).bitboard();
    let at_home = |piece: Piece| (pieces[color as usize][piece as usize] & home).iter().map(Square::file);
    let king = at_home(Piece::King).next()?;
    let rook = match letter.to_ascii_lowercase() {
        'k' => at_home(Piece::Rook).filter(|&file| file > king).last(),
        'q' => at_home(Piece::Rook).find(|&file| file < king),
        name => at_home(Piece::Rook).find(|&file| char::from(file) == name),
    }?;
    let rights = builder.castle_rights_mut(color);
    *(if rook > king { &mut rights.short } else { &mut rights.long }) = Some(rook);
    Some(())
}
