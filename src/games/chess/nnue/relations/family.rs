//! The numbering of the relations. Saved weights depend on it, and on the meaning of each digit.

/// Relations of one sort, one for each combination of its digits.
#[derive(Clone, Copy)]
pub struct Family<const DIGITS: usize> {
    first: u32,
    radices: [u32; DIGITS],
}

impl<const DIGITS: usize> Family<DIGITS> {
    const fn end(self) -> u32 {
        let (mut size, mut place) = (1, 0);
        while place < DIGITS {
            size *= self.radices[place];
            place += 1;
        }
        self.first + size
    }

    const fn then<const NEXT: usize>(self, radices: [u32; NEXT]) -> Family<NEXT> {
        Family { first: self.end(), radices }
    }

    /// A digit that is too great counts as the greatest.
    #[inline(always)]
    pub fn relation(self, digits: [u32; DIGITS]) -> u32 {
        let mut number = 0;
        for (digit, radix) in digits.into_iter().zip(self.radices) {
            number = number * radix + digit.min(radix - 1);
        }
        self.first + number
    }
}

pub const OFFICER: Family<5> = Family { first: 0, radices: [4, 10, 4, 2, 2] };
pub const THREAT: Family<5> = OFFICER.then([5, 5, 4, 2, 2]);
pub const PIN: Family<5> = THREAT.then([2, 5, 2, 2, 2]);
pub const SAFE_CHECKS: Family<6> = PIN.then([2, 2, 2, 2, 4, 2]);
pub const KING_ZONE: Family<4> = SAFE_CHECKS.then([6, 4, 2, 2]);
pub const INITIATIVE: Family<3> = KING_ZONE.then([3, 3, 2]);
pub const PASSER_PATH: Family<5> = INITIATIVE.then([6, 3, 2, 2, 2]);
pub const PASSER_KINGS: Family<3> = PASSER_PATH.then([6, 5, 7]);
pub const PASSER_RACE: Family<3> = PASSER_KINGS.then([6, 5, 2]);
pub const RELATIONS: usize = PASSER_RACE.end() as usize;
