//! Reading FEN, X-FEN and Shredder-FEN, with an error that says what is wrong.

use cozy_chess::{Board, BoardBuilder, BoardBuilderError, Color, File, Piece, Rank, Square, get_king_moves};

use super::position::FIFTY_MOVE_PLIES;

/// The two counters may be left out.
pub fn parse(text: &str) -> Result<Board, String> {
    let fields: Vec<&str> = text.split_whitespace().collect();
    let (&[placement, mover, castling, en_passant], counters @ ([] | [_] | [_, _])) =
        fields.split_first_chunk().ok_or_else(|| field_count_error(&fields))?
    else {
        return Err(field_count_error(&fields));
    };
    let mut builder = BoardBuilder::empty();
    place_men(&mut builder, placement)?;
    builder.side_to_move = mover.parse().map_err(|_| format!("the side to move is {mover:?}, not w or b"))?;
    check_men(&builder)?;
    castling
        .chars()
        .filter(|&letter| letter != '-')
        .try_for_each(|letter| allow_castling(&mut builder, letter))?;
    if en_passant != "-" {
        builder.en_passant = Some(en_passant.parse().map_err(|_| format!("{en_passant:?} is not a square"))?);
    }
    builder.halfmove_clock = counter(counters.first())?.min(FIFTY_MOVE_PLIES.into()) as u8;
    builder.fullmove_number = counter(counters.get(1))?.clamp(1, u16::MAX.into()) as u16;
    let board = builder.build().map_err(|error| match error {
        BoardBuilderError::InvalidBoard => {
            "the side that has just moved is in check, or no move gives this check".into()
        }
        BoardBuilderError::InvalidEnPassant => format!("no pawn can just have passed {en_passant}"),
        other => other.to_string(),
    })?;
    if board.checkers().len() > 2 {
        return Err("more than two men give check".into());
    }
    Ok(board)
}

fn field_count_error(fields: &[&str]) -> String {
    format!("a FEN has 4 to 6 fields, not {}", fields.len())
}

fn counter(field: Option<&&str>) -> Result<u64, String> {
    field.map_or(Ok(0), |text| text.parse().map_err(|_| format!("the move counter {text:?} is not a number")))
}

fn color_of(letter: char) -> Color {
    if letter.is_ascii_uppercase() { Color::White } else { Color::Black }
}

fn place_men(builder: &mut BoardBuilder, placement: &str) -> Result<(), String> {
    let rows: Vec<&str> = placement.split('/').collect();
    if rows.len() != Rank::NUM {
        return Err(format!("the board has {} ranks, not 8", rows.len()));
    }
    for (row, rank) in rows.into_iter().rev().zip(Rank::ALL) {
        let mut width = 0;
        for letter in row.chars() {
            if let Some(empty @ 1..=8) = letter.to_digit(10) {
                width += empty as usize;
                continue;
            }
            let piece = Piece::try_from(letter.to_ascii_lowercase())
                .map_err(|_| format!("{letter:?} is no piece"))?;
            if let Some(file) = File::try_index(width) {
                *builder.square_mut(Square::new(file, rank)) = Some((piece, color_of(letter)));
            }
            width += 1;
        }
        if width != File::NUM {
            return Err(format!("rank {rank} has {width} squares, not 8"));
        }
    }
    Ok(())
}

fn squares_of(builder: &BoardBuilder, piece: Piece, color: Color) -> impl Iterator<Item = Square> {
    Square::ALL.into_iter().filter(move |&square| builder.square(square) == Some((piece, color)))
}

fn check_men(builder: &BoardBuilder) -> Result<(), String> {
    let mut kings = Vec::new();
    for color in Color::ALL {
        let count = |piece| squares_of(builder, piece, color).count();
        if count(Piece::King) != 1 {
            return Err(format!("{color:?} has {} kings", count(Piece::King)));
        }
        if count(Piece::Pawn) > 8 || Piece::ALL.map(count).iter().sum::<usize>() > 16 {
            return Err(format!("{color:?} has more than 16 men or more than 8 pawns"));
        }
        if squares_of(builder, Piece::Pawn, color)
            .any(|pawn| matches!(pawn.rank(), Rank::First | Rank::Eighth))
        {
            return Err(format!("{color:?} has a pawn on the first or last rank"));
        }
        kings.extend(squares_of(builder, Piece::King, color));
    }
    if get_king_moves(kings[0]).has(kings[1]) { Err("the kings touch".into()) } else { Ok(()) }
}

/// `K` and `Q` mean the outermost rook on that side of the king; any other letter is the rook's file.
fn allow_castling(builder: &mut BoardBuilder, letter: char) -> Result<(), String> {
    let color = color_of(letter);
    let at_home = |piece| {
        let home = Rank::First.relative_to(color);
        squares_of(builder, piece, color).filter(move |square| square.rank() == home).map(Square::file)
    };
    let missing = || format!("castling right {letter:?} has no king and rook to go with it");
    let king = at_home(Piece::King).next().ok_or_else(missing)?;
    let rook = match letter.to_ascii_lowercase() {
        'k' => at_home(Piece::Rook).filter(|&file| file > king).last(),
        'q' => at_home(Piece::Rook).find(|&file| file < king),
        name => at_home(Piece::Rook).find(|&file| char::from(file) == name),
    };
    let rook = rook.ok_or_else(missing)?;
    let rights = builder.castle_rights_mut(color);
    *(if rook > king { &mut rights.short } else { &mut rights.long }) = Some(rook);
    Ok(())
}
