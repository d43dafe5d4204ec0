//! One thread's table of solved boards. It is small enough for the cache, and holds whole boards, so it never errs.

use crate::games::othello::Board;

const SLOTS: usize = 1 << 14;
pub const NO_SQUARE: u8 = 64;

#[derive(Clone, Copy)]
pub struct Knowledge {
    pub least: i8,
    pub most: i8,
    pub best: u8,
}

impl Knowledge {
    pub const NOTHING: Self = Self { least: -64, most: 64, best: NO_SQUARE };
}

pub struct Memory(Box<[(Board, Knowledge); SLOTS]>);

impl Default for Memory {
    fn default() -> Self {
        Self(
            vec![(Board::default(), Knowledge::NOTHING); SLOTS].try_into().ok().expect("the length is right"),
        )
    }
}

impl Memory {
    pub fn clear(&mut self) {
        self.0.fill((Board::default(), Knowledge::NOTHING));
    }

    #[inline(always)]
    pub fn slot_of(board: Board) -> usize {
        board.hash() as usize % SLOTS
    }

    #[inline(always)]
    pub fn recall(&self, slot: usize, board: Board) -> Knowledge {
        let (stored, knowledge) = self.0[slot % SLOTS];
        if stored == board { knowledge } else { Knowledge::NOTHING }
    }

    pub fn keep(&mut self, slot: usize, board: Board, knowledge: Knowledge) {
        self.0[slot % SLOTS] = (board, knowledge);
    }
}
