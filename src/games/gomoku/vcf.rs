//! Victory by continuous fours (VCF): a search in which every move of the attacker's must be blocked.
//!
//! Most chains go on from the stone just played. A four elsewhere is a leap, and the search allows ever more of them.

use arrayvec::ArrayVec;

use super::point::around;
use super::{Gomoku, Point};
use crate::game::Game;

/// A quick look makes no leap, and gives up after this many moves.
const QUICK_MOVES: u64 = 200;
const MAX_FOURS: usize = 250;
/// Of one position's fours, no more are tried.
const MAX_CHOICES: usize = 96;
const USUAL_FAILURE_BITS: u32 = 16;
/// Stands for any number of leaps.
const ANY_LEAPS: u8 = u8::MAX;

/// The moves of a win from the last to the first.
type Backwards = Vec<Point>;

/// Positions that have no chain with so many leaps: the key, with that number in its low byte.
pub struct Failures {
    /// Empty until it is needed.
    slots: Vec<u64>,
    bits: u32,
}

impl Default for Failures {
    fn default() -> Self {
        Self::with_bits(USUAL_FAILURE_BITS)
    }
}

impl Failures {
    /// With two to the power of `bits` slots.
    pub fn with_bits(bits: u32) -> Self {
        Self { slots: Vec::new(), bits }
    }

    fn slot(&mut self, key: u64) -> &mut u64 {
        if self.slots.is_empty() {
            self.slots = vec![0; 1 << self.bits];
        }
        &mut self.slots[(key >> 32) as usize & ((1 << self.bits) - 1)]
    }

    fn leaps_ruled_out(&mut self, key: u64) -> Option<u8> {
        Some(*self.slot(key)).filter(|stored| (stored ^ key) >> 8 == 0).map(|stored| stored as u8)
    }

    fn add(&mut self, key: u64, leaps: u8) {
        *self.slot(key) = key & !0xff | u64::from(leaps);
    }
}

pub struct Vcf<'a> {
    game: &'a mut Gomoku,
    failures: Option<&'a mut Failures>,
    moves_made: &'a mut u64,
    move_limit: u64,
    /// Counts the fours that were left out for want of a leap.
    omissions: u64,
}

impl<'a> Vcf<'a> {
    /// Depends on the position alone.
    pub fn quick(game: &'a mut Gomoku, moves_made: &'a mut u64) -> Option<Vec<Point>> {
        let move_limit = *moves_made + QUICK_MOVES;
        Self { game, failures: None, moves_made, move_limit, omissions: 0 }.line(0)
    }

    /// Finds any chain, given `moves` enough. `failures` let a later call go on where this one stopped.
    pub fn thorough(
        game: &'a mut Gomoku,
        failures: &'a mut Failures,
        moves: u64,
        moves_made: &'a mut u64,
    ) -> Option<Vec<Point>> {
        let move_limit = *moves_made + moves;
        let mut vcf = Self { game, failures: Some(failures), moves_made, move_limit, omissions: 0 };
        for leaps in 0..MAX_FOURS as u8 {
            vcf.omissions = 0;
            let line = vcf.line(leaps);
            if line.is_some() || vcf.omissions == 0 || vcf.is_spent() {
                return line;
            }
        }
        None
    }

    fn line(&mut self, leaps: u8) -> Option<Vec<Point>> {
        let mut line = match self.game.five_point(self.game.side_to_move()) {
            _ if self.game.is_lost() => return None,
            Some(five) => vec![five],
            None => self.attack(None, leaps, 0)?,
        };
        line.reverse();
        Some(line)
    }

    fn is_spent(&self) -> bool {
        *self.moves_made >= self.move_limit
    }

    /// The mover cannot make five at once. `last` is its latest four, of which it has made `length`.
    fn attack(&mut self, last: Option<Point>, leaps: u8, length: usize) -> Option<Backwards> {
        let key = self.game.zobrist_key();
        if self.game.chances(self.game.side_to_move()).fours.is_empty() || length >= MAX_FOURS {
            return None;
        } else if let Some(failures) = &mut self.failures
            && let Some(ruled_out) = failures.leaps_ruled_out(key).filter(|&ruled_out| ruled_out >= leaps)
        {
            self.omissions += u64::from(ruled_out != ANY_LEAPS);
            return None;
        }
        let omissions = self.omissions;
        for (four, is_leap) in self.choices(last, leaps > 0) {
            if self.is_spent() {
                return None;
            } else if self.game.is_legal(four)
                && let Some(line) = self.after(four, |it| it.defend(four, leaps - u8::from(is_leap), length))
            {
                return Some(line);
            }
        }
        if !self.is_spent()
            && let Some(failures) = &mut self.failures
        {
            failures.add(key, if self.omissions == omissions { ANY_LEAPS } else { leaps });
        }
        None
    }

    /// The fours to try, each with whether it is a leap.
    fn choices(&mut self, last: Option<Point>, may_leap: bool) -> ArrayVec<(Point, bool), MAX_CHOICES> {
        let game = &*self.game;
        let mut choices = ArrayVec::new();
        if game.faces_four() {
            choices.extend(game.blocks().into_iter().filter(|&it| game.makes_four(it)).map(|it| (it, false)));
        } else if let Some(open_four) = game.open_four_point() {
            choices.push((open_four, false));
        } else {
            game.for_each_four(|four| {
                let is_leap = !(last.is_none_or(|last| are_in_reach(last, four)) && leads_on(game, four));
                if is_leap && !may_leap || choices.try_push((four, is_leap)).is_err() {
                    self.omissions += 1;
                }
            });
            if may_leap {
                choices.sort_by_key(|&(_, is_leap)| is_leap);
            }
        }
        choices
    }

    /// The longest line that the defender can hold out for, if every one loses.
    fn defend(&mut self, four: Point, leaps: u8, length: usize) -> Option<Backwards> {
        let blocks = self.game.blocks();
        if blocks.is_empty() {
            return self.finish();
        }
        let mut longest = Backwards::new();
        for block in blocks {
            let line = self.after(block, |vcf| vcf.attack(Some(four), leaps, length + 1))?;
            if line.len() > longest.len() {
                longest = line;
            }
        }
        Some(longest)
    }

    /// Any move of a defender who has no block, and the five.
    fn finish(&mut self) -> Option<Backwards> {
        let attacker = !self.game.side_to_move();
        let likeliest = self.game.five_point(attacker).filter(|&point| self.game.is_legal(point));
        match likeliest.or_else(|| self.game.legal_moves().pop()) {
            Some(vain) => self.after(vain, |vcf| vcf.game.five_point(attacker).map(|five| vec![five])),
            None => Some(Backwards::new()),
        }
    }

    fn after(
        &mut self,
        point: Point,
        search: impl FnOnce(&mut Self) -> Option<Backwards>,
    ) -> Option<Backwards> {
        self.game.play(point);
        *self.moves_made += 1;
        let line = search(self);
        self.game.undo();
        line.map(|mut line| {
            line.push(point);
            line
        })
    }
}

/// Whether two points can be part of one five.
fn are_in_reach(one: Point, other: Point) -> bool {
    one.lines().iter().any(|&(line, place)| line.places_of(other) & around(place, 4) != 0)
}

/// Whether a four may be followed by a win or by another four through the same point.
fn leads_on(game: &Gomoku, four: Point) -> bool {
    let mover = game.side_to_move();
    let on_line = |&(line, place): &(_, u32)| {
        let patterns = game.patterns(line);
        let (fours, threes) = (patterns.fours.of(mover), patterns.threes.of(mover));
        // A line with more than the two points of a closed three may hold a second four.
        let is_rich = fours >> place & 1 == 1 && (fours & around(place, 4)).count_ones() > 2;
        ((fours | threes) >> place & 1) + u32::from(is_rich)
    };
    let may_be_unblockable = game.stones().restricts(!mover);
    may_be_unblockable || four.lines().iter().map(on_line).sum::<u32>() >= 2
}
