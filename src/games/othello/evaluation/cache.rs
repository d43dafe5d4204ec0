//! One thread's latest judgements. Ordering moves, ProbCut's tries and the search itself ask for the same ones.

use super::network::Judgement;

const SLOT_BITS: u32 = 15;
const NUMBER_BITS: u32 = 14;

/// A slot has the key's bits that its place does not tell, as far as there is room beside the two numbers.
#[derive(Clone)]
pub struct Cache(Box<[u64; 1 << SLOT_BITS]>);

impl Default for Cache {
    fn default() -> Self {
        Self(vec![0; 1 << SLOT_BITS].try_into().expect("the length is right"))
    }
}

impl Cache {
    #[inline]
    pub fn recall(&self, key: u64) -> Option<Judgement> {
        let slot = self.0[Self::place(key)];
        let number =
            |place: u32| ((slot >> (place * NUMBER_BITS)) as i16) << (16 - NUMBER_BITS) >> (16 - NUMBER_BITS);
        ((slot ^ key) >> (2 * NUMBER_BITS) == 0).then(|| Judgement { value: number(0), doubt: number(1) })
    }

    #[inline]
    pub fn keep(&mut self, key: u64, Judgement { value, doubt }: Judgement) {
        let bits = |number: i16| number as u64 % (1 << NUMBER_BITS);
        self.0[Self::place(key)] =
            key >> (2 * NUMBER_BITS) << (2 * NUMBER_BITS) | bits(doubt) << NUMBER_BITS | bits(value);
    }

    fn place(key: u64) -> usize {
        key as usize % (1 << SLOT_BITS)
    }
}
