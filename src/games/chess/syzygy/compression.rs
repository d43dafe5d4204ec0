//! A table's values: runs replaced by paired symbols, Huffman-coded in blocks, with a sparse index of blocks.

use std::sync::OnceLock;

use super::bytes::{Cursor, u16_at, u32_at};

const CONSTANT_FLAG: u8 = 0x80;
/// The right half of a symbol that stands for a single value.
const LEAF: usize = 0xfff;
const SYMBOL_BYTES: usize = 3;
const INDEX_ENTRY_BYTES: usize = 6;
const BLOCK_ALIGNMENT: usize = 64;
const LONGEST_CODE: u32 = 32;

/// The codes of one length.
struct CodeLength {
    bits: u32,
    /// The least such code, shifted to the top of a word.
    least_code: u64,
    first_symbol: usize,
}

/// The values of one section of a file. The fields that end in `_at` are offsets into the file.
#[derive(Default)]
pub struct Values {
    pub flags: u8,
    constant: Option<usize>,
    block_bytes: usize,
    blocks: usize,
    block_length_entries: usize,
    /// The index has an entry for the middle of each span of this many values.
    span: u64,
    index_entries: usize,
    /// From the shortest to the longest.
    code_lengths: Vec<CodeLength>,
    symbols: usize,
    symbols_at: usize,
    index_at: usize,
    block_lengths_at: usize,
    blocks_at: usize,
    /// How many values each symbol stands for; worked out at the first probe.
    run_lengths: OnceLock<Option<Vec<usize>>>,
}

impl Values {
    /// Reads the description of a section of `count` values.
    pub fn read(cursor: &mut Cursor, count: u64) -> Option<Self> {
        let flags = cursor.u8()?;
        if flags & CONSTANT_FLAG != 0 {
            return Some(Self { flags, constant: Some(cursor.u8()?.into()), ..Self::default() });
        }
        let block_bytes = 1usize.checked_shl(cursor.u8()?.into())?;
        let span = u64::from(1u32.checked_shl(cursor.u8()?.into())?);
        let padding = usize::from(cursor.u8()?);
        let blocks = cursor.u32()?;
        let code_lengths = read_code_lengths(cursor)?;
        let symbols = cursor.u16()?;
        let symbols_at = cursor.skip(symbols * SYMBOL_BYTES + symbols % 2)?;
        let index_entries = count.div_ceil(span).try_into().ok()?;
        Some(Self {
            flags,
            block_bytes,
            blocks,
            block_length_entries: blocks + padding,
            span,
            index_entries,
            code_lengths,
            symbols,
            symbols_at,
            ..Self::default()
        })
    }

    /// The file ends with all sections' indices, then all their block lengths, then all their blocks.
    pub fn locate(mut sections: Vec<&mut Self>, cursor: &mut Cursor) -> Option<()> {
        for section in &mut sections {
            section.index_at = cursor.skip(section.index_entries.checked_mul(INDEX_ENTRY_BYTES)?)?;
        }
        for section in &mut sections {
            section.block_lengths_at = cursor.skip(section.block_length_entries * 2)?;
        }
        for section in sections {
            cursor.align(BLOCK_ALIGNMENT)?;
            section.blocks_at = cursor.skip(section.blocks.checked_mul(section.block_bytes)?)?;
        }
        Some(())
    }

    pub fn get(&self, file: &[u8], index: u64) -> Option<usize> {
        if self.constant.is_some() {
            return self.constant;
        }
        let run_lengths = self.run_lengths.get_or_init(|| self.measure_runs(file)).as_ref()?;
        let (block, mut place) = self.find_block(file, index)?;
        let bytes = file.get(self.blocks_at.checked_add(block.checked_mul(self.block_bytes)?)?..)?;
        let mut bit = 0;
        let mut symbol = loop {
            let symbol = self.decode(bytes, &mut bit)?;
            match place.checked_sub(*run_lengths.get(symbol)?) {
                Some(further) => place = further,
                None => break symbol,
            }
        };
        loop {
            symbol = match self.halves(file, symbol)? {
                (value, LEAF) => return Some(value),
                (left, _) if place < run_lengths[left] => left,
                (left, right) => {
                    place -= run_lengths[left];
                    right
                }
            };
        }
    }

    /// The block that holds value `index`, and the value's place in it.
    fn find_block(&self, file: &[u8], index: u64) -> Option<(usize, usize)> {
        let entry = self.index_at + usize::try_from(index / self.span).ok()? * INDEX_ENTRY_BYTES;
        let length_of = |block: usize| Some(u16_at(file, self.block_lengths_at + 2 * block)? as i64 + 1);
        let mut block = u32_at(file, entry)?;
        let mut place = u16_at(file, entry + 4)? as i64 + (index % self.span) as i64 - (self.span / 2) as i64;
        while place < 0 {
            block = block.checked_sub(1)?;
            place += length_of(block)?;
        }
        while place >= length_of(block)? {
            place -= length_of(block)?;
            block += 1;
        }
        Some((block, place as usize))
    }

    /// Reads the symbol that starts at `bit`, and moves `bit` past it.
    fn decode(&self, bytes: &[u8], bit: &mut usize) -> Option<usize> {
        let ahead = u64::from_be_bytes(*bytes.get(*bit / 8..)?.first_chunk()?) << (*bit % 8);
        let length = self.code_lengths.iter().find(|length| ahead >= length.least_code)?;
        *bit += length.bits as usize;
        Some(length.first_symbol + ((ahead - length.least_code) >> (u64::BITS - length.bits)) as usize)
    }

    fn halves(&self, file: &[u8], symbol: usize) -> Option<(usize, usize)> {
        let packed = u32_at(file, self.symbols_at + symbol * SYMBOL_BYTES)?;
        Some((packed & LEAF, packed >> 12 & LEAF))
    }

    /// Fails if a symbol contains itself.
    fn measure_runs(&self, file: &[u8]) -> Option<Vec<usize>> {
        let mut lengths = vec![0usize; self.symbols];
        for symbol in 0..self.symbols {
            let mut path = vec![symbol];
            while let Some(&top) = path.last().filter(|_| path.len() <= self.symbols) {
                let (left, right) = self.halves(file, top)?;
                if right == LEAF {
                    lengths[path.pop()?] = 1;
                } else if *lengths.get(left)? == 0 {
                    path.push(left);
                } else if *lengths.get(right)? == 0 {
                    path.push(right);
                } else {
                    lengths[path.pop()?] = lengths[left].checked_add(lengths[right])?;
                }
            }
            path.is_empty().then_some(())?;
        }
        Some(lengths)
    }
}

/// The code is canonical, with the longest codes the least, so each length's first symbol says it all.
fn read_code_lengths(cursor: &mut Cursor) -> Option<Vec<CodeLength>> {
    let (longest, shortest) = (u32::from(cursor.u8()?), u32::from(cursor.u8()?));
    (1 <= shortest && shortest <= longest && longest <= LONGEST_CODE).then_some(())?;
    let read_length = |bits| Some(CodeLength { bits, least_code: 0, first_symbol: cursor.u16()? });
    let mut lengths: Vec<CodeLength> = (shortest..=longest).map(read_length).collect::<Option<_>>()?;
    let mut least_code = 0;
    for index in (0..lengths.len() - 1).rev() {
        let longer_codes = lengths[index].first_symbol.checked_sub(lengths[index + 1].first_symbol)?;
        least_code = (least_code + longer_codes as u64) / 2;
        lengths[index].least_code = least_code << (u64::BITS - lengths[index].bits);
    }
    Some(lengths)
}
