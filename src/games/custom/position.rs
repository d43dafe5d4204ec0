//! An outside game's rules in the engine's own terms.

use std::num::NonZeroU16;

use super::{Ending, Rules};
use crate::game::{Dialect, Game, Move, Notation, NotationError, Outcome, Side};

/// One more than the game's own number for a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbered(NonZeroU16);

impl Numbered {
    fn new(number: u16) -> Self {
        Self(NonZeroU16::MIN.checked_add(number).expect("a move's number is below 65,535"))
    }

    pub fn number(self) -> u16 {
        self.0.get() - 1
    }
}

impl Move for Numbered {
    fn to_bits(self) -> NonZeroU16 {
        self.0
    }

    fn from_bits(bits: NonZeroU16) -> Self {
        Self(bits)
    }
}

/// A game from its start. A position's text is the list of its moves.
#[derive(Clone, Default)]
pub struct Custom<R> {
    pub(super) now: R,
    /// Each earlier position, with the move that was played there.
    past: Vec<(R, Numbered)>,
}

impl<R: Rules> Game for Custom<R> {
    type Move = Numbered;

    const NAME: &'static str = R::NAME;

    fn side_to_move(&self) -> Side {
        if self.past.len().is_multiple_of(2) { Side::First } else { Side::Second }
    }

    /// The table needs well-mixed bits, which the game need not give.
    fn zobrist_key(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64_with_seed(&self.now.key().to_le_bytes(), self.side_to_move() as u64)
    }

    fn for_each_move(&self, mut visit: impl FnMut(Numbered)) {
        if self.now.ending().is_none() {
            self.now.moves(|number| visit(Numbered::new(number)));
        }
    }

    fn is_legal(&self, mv: Numbered) -> bool {
        let mut is_listed = false;
        self.for_each_move(|legal| is_listed |= legal == mv);
        is_listed
    }

    fn play(&mut self, mv: Numbered) {
        self.past.push((self.now.clone(), mv));
        self.now.play(mv.number());
    }

    fn undo(&mut self) {
        (self.now, _) = self.past.pop().expect("there is a move to undo");
    }

    fn outcome(&self) -> Option<Outcome> {
        self.now.ending().map(|ending| if ending == Ending::Lost { Outcome::Loss } else { Outcome::DRAW })
    }
}

impl<R: Rules> Notation for Custom<R> {
    const SIDES: [&'static str; 2] = R::SIDES;

    fn parse_position(text: &str) -> Result<Self, NotationError> {
        Self::after(None, &text.split_whitespace().collect::<Vec<_>>())
    }

    fn position_text(&self, _dialect: Dialect) -> String {
        self.past.iter().map(|(position, mv)| position.move_name(mv.number())).collect::<Vec<_>>().join(" ")
    }

    fn move_text(&self, mv: Numbered, _dialect: Dialect) -> String {
        self.now.move_name(mv.number())
    }

    fn parse_move(&self, text: &str) -> Result<Numbered, NotationError> {
        let is_named = |mv: &Numbered| self.now.move_name(mv.number()) == text;
        self.legal_moves().into_iter().find(is_named).ok_or_else(|| NotationError::Move(text.into()))
    }

    fn diagram(&self, _dialect: Dialect) -> String {
        self.now.to_string()
    }
}
