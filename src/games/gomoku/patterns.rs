//! The patterns of one line, found for all its places and both sides at once by shifting words.

use super::Rule;
use crate::game::Side;

/// Places of a line for each side: Black's in the low half, and White's in the high.
/// What a shift carries from one half to the other falls into the margin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Places(pub u64);

impl Places {
    pub fn of(self, side: Side) -> u32 {
        (self.0 >> (32 * side as u32)) as u32
    }

    pub fn add(&mut self, side: Side, places: u32) {
        self.0 |= u64::from(places) << (32 * side as u32);
    }

    fn for_both(places: u32) -> u64 {
        u64::from(places) * 0x1_0000_0001
    }
}

/// What stands on a line. A place that is neither taken nor empty is dead or off the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    pub stones: Places,
    pub empty: u32,
}

/// Where a side's next stone would make something of a line, forbidden points aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Patterns {
    pub fives: Places,
    pub fours: Places,
    /// The first of each four places that hold three stones and need one more to be an open four.
    pub open_threes: Places,
    /// Any three, open or not, which is what a further four could come of.
    pub threes: Places,
}

impl Patterns {
    pub fn open_fours(&self, side: Side, empty: u32) -> u32 {
        spread(self.open_threes.of(side).into(), 4) as u32 & empty
    }
}

/// Each set place and those after it, `length` in all.
fn spread(starts: u64, length: u32) -> u64 {
    let pairs = starts | starts << 1;
    let fours = pairs | pairs << 2;
    if length == 4 { fours } else { fours | starts << 4 }
}

/// The places at which four set ones in a row begin.
fn four_in_a_row(places: u64) -> u64 {
    let pairs = places & places >> 1;
    pairs & pairs >> 2
}

impl Contents {
    pub fn with_stone(mut self, side: Side, places: u32) -> Self {
        self.stones.add(side, places);
        self.empty &= !places;
        self
    }

    /// The stones that spoil a five by touching it, and those that do so only from both ends.
    fn spoilers(self, rule: Rule) -> (u64, u64) {
        const EXACT_SIDES: [u64; Rule::ALL.len()] = [0, u64::MAX, u32::MAX as u64, u64::MAX, 0];
        let own = self.stones.0;
        (own & EXACT_SIDES[rule as usize], if rule.is_caro() { own.rotate_left(32) } else { 0 })
    }

    /// The places at which a winning five could begin that lies within `usable`.
    fn room_for_five(self, rule: Rule, usable: u64) -> u64 {
        let (overlong, fences) = self.spoilers(rule);
        four_in_a_row(usable) & usable >> 4 & !(overlong << 1 | overlong >> 5 | fences << 1 & fences >> 5)
    }

    pub fn has_five(self, rule: Rule, side: Side) -> bool {
        four_in_a_row(self.stones.0) != 0 && Places(self.room_for_five(rule, self.stones.0)).of(side) != 0
    }

    /// Only patterns that lie within `scope` count.
    #[inline]
    pub fn patterns(self, rule: Rule, scope: u32) -> Patterns {
        let (own, empty) = (self.stones.0, Places::for_both(self.empty & scope));
        let usable = own & Places::for_both(scope) | empty;

        // How many stones lie on each place and the three after it, added up bit by bit.
        let (one_of_two, both) = (own ^ own >> 1, own & own >> 1);
        let odd = one_of_two ^ one_of_two >> 2;
        let two_or_three = both ^ both >> 2 ^ one_of_two & one_of_two >> 2;
        let counts = [odd & !two_or_three, two_or_three & !odd, two_or_three & odd, both & both >> 2];

        let (room, fifth) = (self.room_for_five(rule, usable), own >> 4);
        let joining = |stones: usize| {
            Places(empty & spread(room & (counts[stones - 1] & !fifth | counts[stones - 2] & fifth), 5))
        };
        let (overlong, fences) = self.spoilers(rule);
        let cramped = (overlong | fences) << 2 | (overlong | fences) >> 5;
        let open = four_in_a_row(usable) & empty << 1 & empty >> 4 & !cramped;
        Patterns {
            fives: joining(4),
            fours: joining(3),
            open_threes: Places(open & counts[2]),
            threes: joining(2),
        }
    }
}
