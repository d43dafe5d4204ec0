//! Othello as text: squares, boards as in OBF, and transcripts.

use anyhow::{Context, Result, anyhow, bail};

use super::records::read_ggf_or_sgf;
use super::{Board, Othello, Square};
use crate::formats::{Record, sgf};
use crate::game::{Dialect, Game, Notation, NotationError, Side};

const PASS_NAMES: [&str; 5] = ["pass", "pa", "ps", "--", "0000"];

impl Square {
    /// Any square or pass, in either case.
    pub fn named(text: &str) -> Option<Self> {
        match text.to_ascii_lowercase().as_bytes() {
            &[file @ b'a'..=b'h', row @ b'1'..=b'8'] => {
                Some(Self::at(usize::from(8 * (row - b'1') + file - b'a')))
            }
            name => PASS_NAMES.iter().any(|pass| pass.as_bytes() == name).then_some(Self::PASS),
        }
    }

    /// `f5`, or `pass`.
    pub fn name(self) -> String {
        match self.index() as u8 {
            index @ ..64 => [b'a' + index % 8, b'1' + index / 8].map(char::from).iter().collect(),
            _ => PASS_NAMES[0].into(),
        }
    }

    /// `F5`, or `PA`.
    pub fn short_name(self) -> String {
        self.name()[..2].to_ascii_uppercase()
    }
}

impl Othello {
    /// Plays a move, and before it the pass that a record may have left out. Returns what was played.
    /// A pass after the end is allowed and is no move. A refused move changes nothing.
    pub fn play_recorded(&mut self, mv: Square) -> Result<Vec<Square>, NotationError> {
        let mut played = Vec::new();
        if mv != Square::PASS && self.must_pass() {
            self.play(Square::PASS);
            played.push(Square::PASS);
        }
        if self.is_legal(mv) {
            self.play(mv);
            played.push(mv);
        } else if mv != Square::PASS || self.outcome().is_none() {
            played.iter().for_each(|_| self.undo());
            return Err(NotationError::Move(mv.name()));
        }
        Ok(played)
    }

    /// The 64 squares, in the letters given for Black, White and nobody.
    pub fn squares_text(&self, [black, white, empty]: [char; 3]) -> String {
        let [black_discs, white_discs] = self.discs();
        let letter = |square: usize| match (black_discs >> square & 1, white_discs >> square & 1) {
            (1, _) => black,
            (_, 1) => white,
            _ => empty,
        };
        (0..64).map(letter).collect()
    }

    /// Reads 64 squares and the mover. Space does not count.
    pub(super) fn parse_board(text: &str) -> Result<Self> {
        let owner = |letter: char| match letter.to_ascii_uppercase() {
            'X' | '*' | 'B' => Ok(Some(Side::First)),
            'O' | '0' | 'W' => Ok(Some(Side::Second)),
            '-' | '.' | '_' => Ok(None),
            _ => bail!("{letter:?} is neither a disc nor an empty square"),
        };
        let owners: Vec<_> =
            text.chars().filter(|it| !it.is_whitespace()).map(owner).collect::<Result<_>>()?;
        let (65, Some(&Some(mover))) = (owners.len(), owners.last()) else {
            bail!("a board is 64 squares and then X or O to move, not {} letters", owners.len());
        };
        let discs_of = |side| (0..64).filter(|&square| owners[square] == Some(side)).map(|it| 1 << it).sum();
        Ok(Self::new(Board { own: discs_of(mover), other: discs_of(!mover) }, mover))
    }

    /// A transcript's game from the usual start, with every pass filled in.
    pub fn parse_transcript(text: &str) -> Result<Record<Self>> {
        let (mut game, mut record) = (Self::default(), Record::new(Self::default(), []));
        let is_filler =
            |letter: char| letter.is_whitespace() || letter.is_ascii_digit() || ".…,:)".contains(letter);
        let mut rest = text.trim_start_matches(is_filler);
        while !rest.is_empty() {
            // A digit may follow only as the next move's number, or f55 would pass for f5.
            let is_whole = |after: &str| {
                let past_digits = after.trim_start_matches(|it: char| it.is_ascii_digit());
                past_digits.len() == after.len() || past_digits.starts_with(['.', ':', ')'])
            };
            let read = |length| {
                let (name, after) = rest.split_at_checked(length)?;
                Some((Square::named(name).filter(|_| is_whole(after))?, length))
            };
            let shown = || rest.chars().take_while(|it| !it.is_whitespace()).take(8).collect::<String>();
            let (mv, length) =
                read(4).or_else(|| read(2)).with_context(|| format!("{:?} is no move", shown()))?;
            record.extend(&mut game, mv)?;
            rest = rest[length..].trim_start_matches(is_filler);
        }
        Ok(record)
    }

    /// A start and the moves after it, from a transcript, an OBF line or GGF.
    pub fn parse_line(text: &str) -> Result<Record<Self>> {
        let text = text.trim();
        if text.starts_with('(') {
            let record =
                sgf::parse(text).and_then(|tree| read_ggf_or_sgf(&tree)).map_err(|it| anyhow!("{it:#}"))?;
            return Ok(Record::new(record.start.clone(), record.moves()));
        }
        let position = text.split(';').next().unwrap_or_default();
        let has_square_name =
            position.as_bytes().windows(2).any(|pair| matches!(pair, [b'A'..=b'z', b'1'..=b'9']));
        if has_square_name {
            Self::parse_transcript(position)
        } else {
            Ok(Record::new(Self::parse_board(position)?, []))
        }
    }
}

impl Notation for Othello {
    const SIDES: [&'static str; 2] = ["black", "white"];

    fn colour_index(side: Side) -> usize {
        !side as usize
    }

    fn parse_position(text: &str) -> Result<Self, NotationError> {
        let record = Self::parse_line(text).map_err(|cause| NotationError::Position(cause.to_string()))?;
        Ok(record.position())
    }

    fn position_text(&self, _dialect: Dialect) -> String {
        format!("{} {}", self.squares_text(['X', 'O', '-']), ['X', 'O'][self.side_to_move() as usize])
    }

    fn move_text(&self, mv: Square, _dialect: Dialect) -> String {
        mv.name()
    }

    fn parse_move(&self, text: &str) -> Result<Square, NotationError> {
        Square::named(text).filter(|&mv| self.is_legal(mv)).ok_or_else(|| NotationError::Move(text.into()))
    }

    fn play_text(&mut self, text: &str) -> Result<(), NotationError> {
        self.play_recorded(Square::named(text).ok_or_else(|| NotationError::Move(text.into()))?).map(drop)
    }

    fn diagram(&self, _dialect: Dialect) -> String {
        let mut text = String::from("   a b c d e f g h");
        for (square, letter) in self.squares_text(['X', 'O', '.']).chars().enumerate() {
            if square % 8 == 0 {
                text += &format!("\n{} ", square / 8 + 1);
            }
            text.extend([' ', letter]);
        }
        let [black, white] = self.discs().map(u64::count_ones);
        let turn = ["Black to move", "White to move"][self.side_to_move() as usize];
        let state = if self.outcome().is_some() { "The game is over" } else { turn };
        format!("{text}\nBlack (X) {black}, White (O) {white}. {state}.")
    }
}
