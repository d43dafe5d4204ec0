//! Chess as UCI and PGN write it.

use cozy_chess::{Color, File, Rank, Square};

use super::moves::{ChessMove, ColoredPiece};
use super::{Chess, fen};
use crate::game::{Dialect, Game, Notation, NotationError, Side};

const NULL_MOVE: &str = "0000";

impl Chess {
    /// Whether a king or a rook that may still castle stands where only Chess960 puts it.
    pub fn is_chess960(&self) -> bool {
        Color::ALL.into_iter().any(|color| {
            let rights = self.board().castle_rights(color);
            let king_is_home = self.board().king(color).file() == File::E;
            let is_odd = |rook: Option<File>, home| rook.is_some_and(|file| file != home || !king_is_home);
            is_odd(rights.short, File::H) || is_odd(rights.long, File::A)
        })
    }

    /// The board from `side`'s end, with White's men in capitals.
    pub fn drawing(&self, side: Side) -> String {
        let files = File::ALL.map(|file| if side == Side::First { file } else { file.flip() });
        let row = |rank: Rank| {
            let rank = if side == Side::First { rank.flip() } else { rank };
            format!(
                "{rank} {}\n",
                files.map(|file| format!(" {}", self.letter(Square::new(file, rank)))).concat()
            )
        };
        format!("{}  {}", Rank::ALL.map(row).concat(), files.map(|file| format!(" {file}")).concat())
    }

    pub(super) fn letter(&self, square: Square) -> char {
        match self.state().piece_on(square) {
            ColoredPiece::NONE => '.',
            piece => fen::LETTERS[piece.index()].into(),
        }
    }

    /// A legal move in standard algebraic notation.
    pub fn san(&self, mv: ChessMove) -> String {
        cozy_chess::util::display_san_move(self.board(), mv.to_cozy()).to_string()
    }

    /// Reads SAN, also with only its letters and digits left, as in `e8Q` or `OO`.
    pub(super) fn parse_bare_san(&self, text: &str) -> Option<ChessMove> {
        let plain = match text {
            "OO" | "00" => "O-O",
            "OOO" | "000" => "O-O-O",
            _ => text,
        };
        let mv = cozy_chess::util::parse_san_move(self.board(), plain).ok()?;
        // To the parser, castling is also the king's move onto its rook.
        let mv = self.board().is_legal(mv).then(|| self.state().flagged(mv))?;
        (mv.castling_targets().is_some() == plain.starts_with('O')).then_some(mv)
    }

    /// For a file or a flag, whose reader hears through the log what had to be mended.
    pub(super) fn from_fen(text: &str) -> Result<Self, NotationError> {
        let read = fen::parse(text).map_err(NotationError::Position)?;
        read.warning.inspect(|warning| log::warn!("{}: {warning}", text.trim()));
        Ok(read.board.into())
    }
}

impl Notation for Chess {
    const SIDES: [&'static str; 2] = ["white", "black"];

    fn parse_position(text: &str) -> Result<Self, NotationError> {
        fen::parse(text).map(|read| read.board.into()).map_err(NotationError::Position)
    }

    fn position_warning(text: &str) -> Option<String> {
        fen::parse(text).ok()?.warning
    }

    fn position_text(&self, dialect: Dialect) -> String {
        fen::write(self, dialect == Dialect::Alternative)
    }

    fn move_text(&self, mv: ChessMove, dialect: Dialect) -> String {
        let mut named = mv.to_cozy();
        // In a Chess960 position the king's own move can be one step or none, which would name another move.
        if let Some((king, _)) = mv.castling_targets()
            && dialect != Dialect::Alternative
            && (king as u8).abs_diff(mv.from() as u8) >= 2
        {
            named.to = king;
        }
        named.to_string()
    }

    fn parse_move(&self, text: &str) -> Result<ChessMove, NotationError> {
        let illegal = || NotationError::Move(text.to_owned());
        let lower_case = text.to_ascii_lowercase();
        let named: cozy_chess::Move = lower_case.parse().map_err(|_| illegal())?;
        // The parser ignores whatever follows a move.
        if named.to_string() == lower_case && self.board().is_legal(named) {
            return Ok(self.state().flagged(named));
        }
        let is_named = |mv: &ChessMove| self.move_text(*mv, Dialect::Standard) == lower_case;
        self.legal_moves().into_iter().find(is_named).ok_or_else(illegal)
    }

    fn play_text(&mut self, text: &str) -> Result<(), NotationError> {
        if text == NULL_MOVE && self.play_null() {
            Ok(())
        } else {
            self.parse_move(text).map(|mv| self.play(mv))
        }
    }

    fn diagram(&self, dialect: Dialect) -> String {
        let checkers: String = self.board().checkers().iter().map(|square| format!(" {square}")).collect();
        let (drawing, fen) = (self.drawing(Side::First), self.position_text(dialect));
        format!("{drawing}\n\nFen: {fen}\nKey: {:016X}\nCheckers:{checkers}", self.zobrist_key())
    }
}
