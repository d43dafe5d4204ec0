//! Reading a table file's fields. Running off the end gives `None`, so a damaged file cannot crash a probe.

pub fn u16_at(file: &[u8], offset: usize) -> Option<usize> {
    Some(u16::from_le_bytes(*file.get(offset..)?.first_chunk()?).into())
}

pub fn u32_at(file: &[u8], offset: usize) -> Option<usize> {
    usize::try_from(u32::from_le_bytes(*file.get(offset..)?.first_chunk()?)).ok()
}

/// Walks through a file from front to back.
pub struct Cursor<'a> {
    file: &'a [u8],
    offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self { file, offset: 0 }
    }

    /// Passes over `length` bytes and returns where they start.
    pub fn skip(&mut self, length: usize) -> Option<usize> {
        let end = self.offset.checked_add(length).filter(|&end| end <= self.file.len())?;
        Some(std::mem::replace(&mut self.offset, end))
    }

    pub fn align(&mut self, alignment: usize) -> Option<()> {
        self.skip(self.offset.next_multiple_of(alignment) - self.offset).map(drop)
    }

    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.skip(length).map(|start| &self.file[start..self.offset])
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.take(1).map(|bytes| bytes[0])
    }

    pub fn u16(&mut self) -> Option<usize> {
        u16_at(self.file, self.skip(2)?)
    }

    pub fn u32(&mut self) -> Option<usize> {
        u32_at(self.file, self.skip(4)?)
    }
}
