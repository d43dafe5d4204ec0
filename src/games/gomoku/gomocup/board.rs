//! The board as the protocol sees it: a stone is the engine's or the opponent's, and its colour must be inferred.

use super::Reply;
use super::info::Infos;
use crate::game::Side;
use crate::games::gomoku::{Content, Gomoku, Point, Size, Stones};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Engine,
    Opponent,
    /// The stone is part of a finished five, in a continuous game.
    Nobody,
}

impl Owner {
    pub fn other(self) -> Self {
        match self {
            Self::Engine => Self::Opponent,
            Self::Opponent => Self::Engine,
            Self::Nobody => Self::Nobody,
        }
    }
}

#[derive(Clone)]
pub struct Board {
    pub size: Size,
    /// In the order given.
    stones: Vec<(Point, Owner)>,
}

impl Board {
    pub fn new(size: Size) -> Self {
        Self { size, stones: Vec::new() }
    }

    /// The first two stones of a Swap2 opening. Black's is near the edge, which takes its lead away.
    pub fn opening(size: Size) -> Self {
        let (x, y) = (size.width() / 5, size.height() / 3);
        let stones = vec![(Point::at(x, y), Owner::Engine), (Point::at(x + 2, y + 1), Owner::Opponent)];
        Self { size, stones }
    }

    pub fn stones(&self) -> usize {
        self.stones.len()
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.stones.iter().map(|&(point, _)| point)
    }

    pub fn with(mut self, point: Point, owner: Owner) -> Reply<Self> {
        if self.points().any(|taken| taken == point) {
            return Err(format!("the point {} is taken", point.numbers()));
        }
        self.stones.push((point, owner));
        Ok(self)
    }

    pub fn without(&self, point: Point) -> Reply<Self> {
        let place = self.points().position(|taken| taken == point);
        let mut board = self.clone();
        board.stones.remove(place.ok_or_else(|| format!("there is no stone on {}", point.numbers()))?);
        Ok(board)
    }

    pub fn swapped(mut self) -> Self {
        self.stones.iter_mut().for_each(|(_, owner)| *owner = owner.other());
        self
    }

    /// The stones that took a turn. A dead one did only in a continuous game.
    fn turns(&self, infos: &Infos) -> impl DoubleEndedIterator<Item = Owner> {
        self.stones.iter().map(|&(_, owner)| owner).filter(|&it| it != Owner::Nobody || infos.is_continuous())
    }

    /// Whose turn it is if the stones were given in the order of play.
    pub fn next_owner(&self, infos: &Infos) -> Owner {
        let last_living = self.turns(infos).rev().enumerate().find(|&(_, owner)| owner != Owner::Nobody);
        last_living.map_or(Owner::Engine, |(later, owner)| if later % 2 == 0 { owner.other() } else { owner })
    }

    pub fn as_played(&self, infos: &Infos) -> Gomoku {
        self.game(infos, self.next_owner(infos))
    }

    /// The mover is Black unless it has fewer stones. Once some have lost their owner, the number of turns tells.
    pub fn game(&self, infos: &Infos, mover: Owner) -> Gomoku {
        let count = |wanted| self.turns(infos).filter(|&owner| owner == wanted).count();
        let is_white = match count(Owner::Nobody) {
            0 => count(mover) < count(mover.other()),
            _ => self.stones() % 2 == 1,
        };
        let side = if is_white { Side::Second } else { Side::First };
        let mut stones = Stones::new(infos.rule(), self.size);
        for &(point, owner) in &self.stones {
            let stone = Content::Stone(if owner == mover { side } else { !side });
            stones.set(point, if owner == Owner::Nobody { Content::Dead } else { stone });
        }
        Gomoku::new(stones, side)
    }
}

/// What is to be done with a list of stones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    Move,
    SetUp,
    Swap2,
    /// Points, not stones: the engine is not to play there, or may again.
    Bar,
    Unbar,
}

/// A list of stones that is being read. Its first fault is kept until its end, so that it gets one answer.
pub struct Block {
    pub kind: BlockKind,
    pub board: Reply<Board>,
}

impl Block {
    pub fn new(kind: BlockKind, replaced: Reply<Board>) -> Self {
        Self { kind, board: replaced.map(|board| Board::new(board.size)) }
    }

    pub fn with_line(self, text: &str) -> Self {
        let add = |board: Board| {
            let (numbers, field) =
                text.rsplit_once(',').filter(|(numbers, _)| numbers.contains(',')).unwrap_or((text, ""));
            let point = Point::of_numbers(numbers, board.size)?;
            let owner = match (self.kind, field.trim()) {
                // The engine is asked for White's move. Some managers add a field, which the order makes needless.
                (BlockKind::Swap2, _) => [Owner::Opponent, Owner::Engine][board.stones() % 2],
                (BlockKind::Bar | BlockKind::Unbar, _) => Owner::Nobody,
                (_, "1") => Owner::Engine,
                (_, "2") => Owner::Opponent,
                (_, "3") => Owner::Nobody,
                _ => {
                    return Err(format!(
                        "a stone's third field must be 1, 2 or 3, and {text:?} has none such"
                    ));
                }
            };
            board.with(point, owner)
        };
        Self { kind: self.kind, board: self.board.and_then(add) }
    }
}
