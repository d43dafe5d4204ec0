//! The lock-free transposition table.
//!
//! A slot is two words, the data and the key XOR the data, so a slot torn by two writers matches no key.

use std::num::NonZeroU16;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use memmap2::MmapMut;

use crate::game::{Move, Score};
use crate::search::{Bound, Depth, memory};

/// The table could not be given the size asked for.
#[derive(Debug, thiserror::Error)]
#[error("cannot allocate a Hash of {megabytes} MB: {cause}")]
pub struct AllocationError {
    pub(in crate::search) megabytes: usize,
    pub(in crate::search) cause: std::io::Error,
}

/// How unsound the search behind an entry was, in five bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selectivity(u8);

impl Selectivity {
    pub const EXACT: Self = Self(0);
    const HEURISTIC: u8 = 16;
    const RISK: u8 = 15;
    const RISK_STEPS_PER_SIGMA: f64 = 2.6;

    pub fn new(heuristic_pruning: bool, probcut_threshold: Option<f64>) -> Self {
        let risk = probcut_threshold
            .map_or(0, |t| Self::RISK - ((t * Self::RISK_STEPS_PER_SIGMA) as u8).min(Self::RISK - 1));
        Self(if heuristic_pruning { Self::HEURISTIC | risk } else { risk })
    }

    pub fn is_heuristic(self) -> bool {
        self.0 & Self::HEURISTIC != 0
    }

    /// Whether a result this selective is sound enough for a search as selective as `question`.
    pub fn answers(self, question: Self) -> bool {
        self.0 & Self::HEURISTIC <= question.0 & Self::HEURISTIC
            && self.0 & Self::RISK <= question.0 & Self::RISK
    }
}

/// What the table knows about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<M> {
    pub best_move: Option<M>,
    pub score: Score,
    /// `None` if the score says nothing.
    pub bound: Option<Bound>,
    /// The uncorrected evaluation; meaningless where the mover is forced.
    pub evaluation: Score,
    pub depth: Depth,
    pub was_pv: bool,
    pub selectivity: Selectivity,
}

const SCORE_SHIFT: u32 = 16;
const EVALUATION_SHIFT: u32 = 32;
const DEPTH_SHIFT: u32 = 48;
const BOUND_SHIFT: u32 = 56;
const PV_SHIFT: u32 = 58;
const SELECTIVITY_SHIFT: u32 = 59;
const MOVE_MASK: u64 = 0xffff;
/// The check word's low byte holds the generation in place of key bits.
const GENERATION_MASK: u64 = 0xff;
/// When a slot is chosen for eviction, each search of age counts as this much less depth.
const DEPTH_PER_GENERATION: Depth = 4;
/// A position's entry gives way to one up to this much shallower, as the newer bound is the likelier to be asked.
const REPLACEMENT_SLACK: Depth = 3;
/// An exact entry this much deeper outlives its search, or the next move's first iterations would wipe out a solve.
const PROOF_LEAD: Depth = 8;
/// Up to this many entries are cleared one by one, so that a short search need not pay for a large table.
const LISTED_ENTRIES: usize = 1 << 13;

impl<M: Move> Entry<M> {
    #[inline]
    fn pack(&self) -> u64 {
        u64::from(self.best_move.map_or(0, |mv| mv.to_bits().get()))
            | u64::from(self.score.0 as u16) << SCORE_SHIFT
            | u64::from(self.evaluation.0 as u16) << EVALUATION_SHIFT
            | (self.depth.clamp(0, u8::MAX.into()) as u64) << DEPTH_SHIFT
            | self.bound.map_or(0, |bound| bound as u64) << BOUND_SHIFT
            | u64::from(self.was_pv) << PV_SHIFT
            | u64::from(self.selectivity.0) << SELECTIVITY_SHIFT
    }

    #[inline]
    fn unpack(data: u64) -> Self {
        Self {
            best_move: NonZeroU16::new(data as u16).map(M::from_bits),
            score: Score(((data >> SCORE_SHIFT) as i16).into()),
            evaluation: Score(((data >> EVALUATION_SHIFT) as i16).into()),
            depth: depth_of(data),
            bound: match data >> BOUND_SHIFT & 3 {
                1 => Some(Bound::Lower),
                2 => Some(Bound::Upper),
                3 => Some(Bound::Exact),
                _ => None,
            },
            was_pv: data >> PV_SHIFT & 1 == 1,
            selectivity: Selectivity((data >> SELECTIVITY_SHIFT) as u8),
        }
    }
}

fn depth_of(data: u64) -> Depth {
    ((data >> DEPTH_SHIFT) as u8).into()
}

#[repr(C)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

/// One cache line.
#[repr(C, align(64))]
struct Bucket([Slot; 4]);

/// The table that all threads of a search share.
pub struct TranspositionTable {
    memory: MmapMut,
    /// Never zero, which marks an empty slot.
    generation: u8,
    /// The keys that have taken an empty slot since the table was cleared, as long as there is room for them.
    listed: Box<[AtomicU64]>,
    listed_count: AtomicUsize,
}

impl TranspositionTable {
    pub fn new(megabytes: usize) -> Result<Self, AllocationError> {
        let mut table = Self {
            memory: Self::reserve(megabytes, 0)?,
            generation: 1,
            listed: (0..LISTED_ENTRIES).map(|_| AtomicU64::new(0)).collect(),
            listed_count: LISTED_ENTRIES.into(),
        };
        table.clear();
        Ok(table)
    }

    /// With the old table, `free` gives back `freed` megabytes in all. It is called before the new one is touched.
    pub fn resize(
        &mut self,
        megabytes: usize,
        freed: usize,
        free: impl FnOnce(),
    ) -> Result<(), AllocationError> {
        self.memory = Self::reserve(megabytes, freed << 20)?;
        free();
        self.listed_count = LISTED_ENTRIES.into();
        self.clear();
        Ok(())
    }

    fn reserve(megabytes: usize, reclaimed: usize) -> Result<MmapMut, AllocationError> {
        memory::reserve(megabytes.max(1).saturating_mul(1 << 20), reclaimed)
            .map_err(|cause| AllocationError { megabytes, cause })
    }

    /// Also makes every page resident, so that a search does not pay for it.
    pub fn clear(&mut self) {
        match std::mem::take(self.listed_count.get_mut()) {
            LISTED_ENTRIES.. => self.memory.fill(0),
            count => {
                for slot in self.listed[..count].iter().flat_map(|key| &self.bucket(key.load(Relaxed)).0) {
                    slot.check.store(0, Relaxed);
                    slot.data.store(0, Relaxed);
                }
            }
        }
        self.generation = 1;
    }

    /// Marks the start of a new search.
    pub fn age(&mut self) {
        self.generation = self.generation.checked_add(1).unwrap_or(1);
    }

    #[inline]
    fn buckets(&self) -> &[Bucket] {
        // SAFETY: the mapping is page-aligned, writable and ours alone, and any bytes are a valid `Bucket`.
        // Through `&self` it is only ever reached as these atomics.
        unsafe {
            std::slice::from_raw_parts(self.memory.as_ptr().cast(), self.memory.len() / size_of::<Bucket>())
        }
    }

    fn bucket(&self, key: u64) -> &Bucket {
        let buckets = self.buckets();
        &buckets[((u128::from(key) * buckets.len() as u128) >> 64) as usize]
    }

    /// Starts loading `key`'s cache line.
    pub fn prefetch(&self, key: u64) {
        memory::prefetch(self.bucket(key));
    }

    #[inline]
    pub fn probe<M: Move>(&self, key: u64) -> Option<Entry<M>> {
        self.bucket(key).0.iter().find_map(|slot| {
            let data = slot.data.load(Relaxed);
            (slot.check.load(Relaxed) ^ data ^ key <= GENERATION_MASK).then(|| Entry::unpack(data))
        })
    }

    /// An entry without a move keeps the one that the table has.
    #[inline]
    pub fn store<M: Move>(&self, key: u64, entry: Entry<M>) {
        let slots = &self.bucket(key).0;
        let mut data = entry.pack();
        let (mut victim, mut least_worth) = (&slots[0], Depth::MAX);
        for slot in slots {
            let (check, old) = (slot.check.load(Relaxed), slot.data.load(Relaxed));
            let age = Depth::from(self.generation.wrapping_sub(check as u8));
            if check ^ old ^ key <= GENERATION_MASK {
                let lead = depth_of(old) - entry.depth;
                let is_proof = lead > PROOF_LEAD && (old >> SELECTIVITY_SHIFT) as u8 == Selectivity::EXACT.0;
                let is_better = age == 0 && lead > REPLACEMENT_SLACK || is_proof;
                if is_better && (entry.bound != Some(Bound::Exact) || entry.depth == 0) {
                    return;
                }
                if entry.best_move.is_none() {
                    data |= old & MOVE_MASK;
                }
                victim = slot;
                break;
            }
            let worth = depth_of(old) - DEPTH_PER_GENERATION * age;
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        if self.listed_count.load(Relaxed) < LISTED_ENTRIES
            && victim.check.load(Relaxed) == 0
            && let Some(place) = self.listed.get(self.listed_count.fetch_add(1, Relaxed))
        {
            place.store(key, Relaxed);
        }
        victim.data.store(data, Relaxed);
        victim.check.store((key ^ data) & !GENERATION_MASK | u64::from(self.generation), Relaxed);
    }

    /// Thousandths of the slots that the current search has written.
    pub fn fill(&self) -> u16 {
        let sample = self.buckets().iter().flat_map(|bucket| &bucket.0).take(1000);
        sample.filter(|slot| slot.check.load(Relaxed) as u8 == self.generation).count() as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Move for NonZeroU16 {
        fn to_bits(self) -> NonZeroU16 {
            self
        }
        fn from_bits(bits: NonZeroU16) -> Self {
            bits
        }
    }

    const KEY: u64 = 0x9e37_79b9_7f4a_7c15;

    fn entry(seed: u16) -> Entry<NonZeroU16> {
        Entry {
            best_move: NonZeroU16::new(seed),
            score: Score(-i32::from(seed)),
            bound: Some(Bound::Exact),
            evaluation: Score(seed.into()),
            depth: (seed % 200).into(),
            was_pv: seed.is_multiple_of(2),
            selectivity: Selectivity::new(true, Some(1.5)),
        }
    }

    #[test]
    fn an_entry_comes_back_whole_and_only_for_its_key() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(KEY, entry(31_990));
        assert_eq!(table.probe(KEY), Some(entry(31_990)));
        assert_eq!(table.probe::<NonZeroU16>(KEY ^ 1 << 20), None);
    }

    #[test]
    fn an_entry_without_a_move_keeps_the_old_move() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(KEY, entry(7));
        table.store(KEY, Entry { best_move: None, ..entry(9) });
        assert_eq!(table.probe(KEY), Some(Entry { best_move: NonZeroU16::new(7), ..entry(9) }));
    }

    #[test]
    fn a_selective_result_never_answers_a_sounder_question() {
        let [exact, pruned] = [false, true].map(|heuristic| Selectivity::new(heuristic, None));
        let [bold, careful] = [1.0, 9.0].map(|t| Selectivity::new(false, Some(t)));
        assert!([pruned, bold, careful].iter().all(|&other| exact.answers(other) && !other.answers(exact)));
        assert!(careful.answers(bold) && !bold.answers(careful));
        assert!(!pruned.answers(bold) && !bold.answers(pruned));
    }

    #[test]
    fn racing_writers_never_yield_another_key_s_entry() {
        let table = TranspositionTable::new(1).unwrap();
        let key_of = |seed: u16| KEY ^ u64::from(seed) << 12;
        std::thread::scope(|scope| {
            for thread in 0..4 {
                let table = &table;
                scope.spawn(move || {
                    for seed in (0..200_000).map(|round| 1 + ((round + thread) % 9) as u16) {
                        table.store(key_of(seed), entry(seed));
                        assert!(table.probe(key_of(seed)).is_none_or(|found| found == entry(seed)));
                    }
                });
            }
        });
    }

    #[test]
    fn a_refused_size_keeps_the_table() {
        let mut table = TranspositionTable::new(1).unwrap();
        table.store(KEY, entry(7));
        assert!(table.resize(1 << 25, 1, || {}).is_err());
        assert_eq!(table.probe(KEY), Some(entry(7)));
    }

    #[test]
    fn no_certainty_s_result_answers_a_question_of_the_next() {
        use crate::search::Certainty;
        let steps = Certainty::STEPS.map(|step| Selectivity::new(false, step.threshold()));
        assert!(steps[..5].windows(2).all(|pair| !pair[0].answers(pair[1])));
        assert!(Certainty::STEPS.is_sorted());
    }

    #[test]
    fn clearing_leaves_nothing_of_few_entries_or_of_many() {
        let mut table = TranspositionTable::new(1).unwrap();
        for count in [1, LISTED_ENTRIES - 1, LISTED_ENTRIES, 3 * LISTED_ENTRIES, 5] {
            let entry = Entry::<NonZeroU16>::unpack(0x0105_0000_0001_0001);
            (1..=count as u64).for_each(|number| table.store(KEY.wrapping_mul(number), entry));
            assert!(table.memory.iter().any(|&byte| byte != 0));
            table.clear();
            assert!(table.memory.iter().all(|&byte| byte == 0), "{count}");
        }
    }
}
