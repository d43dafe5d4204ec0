//! Files of checked records after one line of JSON. They survive a kill, and show any damage.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::LockedFile;

const MAX_HEADER_BYTES: u64 = 1 << 16;
/// A record's length, the length's complement, and a checksum of the record.
const FRAME_BYTES: usize = 12;

/// The kind of a record file.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub name: &'static str,
    pub version: u32,
}

impl Format {
    /// The first line of a file: the format, and the settings that its contents depend on.
    fn header(self, settings: &impl Serialize) -> Vec<u8> {
        let Self { name, version } = self;
        let settings = serde_json::to_string(settings).expect("settings are plain data");
        format!("{{\"format\":\"{name}\",\"version\":{version},\"settings\":{settings}}}\n").into_bytes()
    }

    /// A whole file of one record.
    pub fn file_with(self, settings: &impl Serialize, record: &[u8]) -> Vec<u8> {
        [self.header(settings), framed(record)].concat()
    }
}

fn checksum(record: &[u8]) -> u32 {
    xxh3_64(record) as u32
}

fn framed(record: &[u8]) -> Vec<u8> {
    let length = record.len() as u32;
    [[length, !length, checksum(record)].map(u32::to_le_bytes).as_flattened(), record].concat()
}

/// Reads a header line and the records after it. A last record that a kill tore is left out.
pub struct RecordReader {
    input: BufReader<File>,
    path: PathBuf,
    pub settings: Value,
    /// Where the last whole record ends.
    position: u64,
    /// An earlier version of the format may lack some settings.
    is_outdated: bool,
    /// Whether the file has been found to end within a record.
    pub is_torn: bool,
}

impl RecordReader {
    pub fn open(path: &Path, format: Format) -> Result<Self> {
        Self::over(File::open(path).with_context(|| format!("cannot read {}", path.display()))?, path, format)
    }

    fn over(file: File, path: &Path, format: Format) -> Result<Self> {
        let unreadable = || format!("cannot read {}", path.display());
        let mut input = BufReader::new(file);
        let mut line = Vec::new();
        input.by_ref().take(MAX_HEADER_BYTES).read_until(b'\n', &mut line).with_context(unreadable)?;
        let header: Value = serde_json::from_slice(&line).unwrap_or_default();
        let (shown, version) = (path.display(), &header["version"]);
        ensure!(header["format"] == format.name, "{shown} is not a {} file", format.name);
        let known = version.as_u64().filter(|version| (1..=format.version.into()).contains(version));
        let version = known.with_context(|| {
            format!("{shown} has version {version}; this release reads {}", format.version)
        })?;
        Ok(Self {
            input,
            path: path.into(),
            settings: header["settings"].clone(),
            position: line.len() as u64,
            is_outdated: version < format.version.into(),
            is_torn: false,
        })
    }

    /// Fails, naming the first difference, unless the file was written with these settings.
    pub fn expect_settings(&self, settings: &impl Serialize) -> Result<()> {
        // Through text, so that numbers are rounded just as the file's were.
        let wanted: serde_json::Map<String, Value> = serde_json::from_str(&serde_json::to_string(settings)?)?;
        let is_known = |key: &str| !self.is_outdated || self.settings.get(key).is_some();
        match wanted.iter().find(|&(key, value)| is_known(key) && self.settings[key] != *value) {
            Some((key, value)) => bail!(
                "{} was begun with {key} = {}, not {value}; use the same settings or another file",
                self.path.display(),
                self.settings[key]
            ),
            None => Ok(()),
        }
    }

    pub fn next_record(&mut self) -> Result<Option<Vec<u8>>> {
        let frame = self.read_up_to(FRAME_BYTES)?;
        let &[length, complement, sum] = frame.as_chunks().0 else {
            self.is_torn |= !frame.is_empty();
            return Ok(None);
        };
        let [length, complement, sum] = [length, complement, sum].map(u32::from_le_bytes);
        ensure!(length == !complement, self.damage());
        let record = self.read_up_to(length as usize)?;
        if record.len() < length as usize {
            self.is_torn = true;
            return Ok(None);
        }
        ensure!(checksum(&record) == sum, self.damage());
        self.position += (FRAME_BYTES + record.len()) as u64;
        Ok(Some(record))
    }

    fn read_up_to(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.input.by_ref().take(count as u64).read_to_end(&mut bytes);
        read.map(|_| bytes).with_context(|| format!("cannot read {}", self.path.display()))
    }

    fn damage(&self) -> anyhow::Error {
        let (path, whole) = (self.path.display(), self.position);
        anyhow!("{path} is damaged at byte {whole}; cut it to {whole} bytes to keep the records before that")
    }
}

/// An append-only file of records, locked against a second writer.
pub struct Journal {
    file: LockedFile,
    /// Until the first record is appended.
    reader: Option<RecordReader>,
    /// Where the last record that was accepted ends.
    kept_bytes: u64,
}

impl Journal {
    /// Creates the file, or gets ready to read its records again.
    pub fn open(path: &Path, format: Format, settings: &impl Serialize) -> Result<Self> {
        let mut file = LockedFile::open(path)?;
        let handle = file.edit(|file| {
            if file.metadata()?.len() == 0 {
                file.write_all(&format.header(settings)).and_then(|()| file.rewind())?;
            }
            file.try_clone()
        })?;
        let reader = RecordReader::over(handle, path, format)?;
        reader.expect_settings(settings)?;
        Ok(Self { file, kept_bytes: reader.position, reader: Some(reader) })
    }

    /// Like [`Self::open`], and hands every record to `replay`.
    pub fn resume(
        path: &Path,
        format: Format,
        settings: &impl Serialize,
        mut replay: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<Self> {
        let mut journal = Self::open(path, format, settings)?;
        while let Some(result) = journal.next_if(|record| Some(replay(record)))? {
            result.with_context(|| format!("{} before byte {}", path.display(), journal.kept_bytes))?;
        }
        journal.stop_reading().map(|()| journal)
    }

    /// What `accept` makes of the next earlier record. Appending drops one that it refuses, and all after that.
    pub fn next_if<T>(&mut self, accept: impl FnOnce(&[u8]) -> Option<T>) -> Result<Option<T>> {
        let Some(reader) = &mut self.reader else { return Ok(None) };
        let accepted = reader.next_record()?.and_then(|record| accept(&record));
        Ok(accepted.inspect(|_| self.kept_bytes = reader.position))
    }

    pub fn append(&mut self, record: &[u8]) -> Result<()> {
        self.stop_reading()?;
        self.file.edit(|file| file.write_all(&framed(record)))
    }

    fn stop_reading(&mut self) -> Result<()> {
        if self.reader.take().is_some() {
            self.file
                .edit(|file| file.set_len(self.kept_bytes).and_then(|()| file.seek(SeekFrom::End(0))))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    const FORMAT: Format = Format { name: "test-records", version: 1 };

    fn resume(path: &Path, seed: u64) -> Result<(Journal, Vec<Vec<u8>>)> {
        let mut records = Vec::new();
        let journal = Journal::resume(path, FORMAT, &json!({ "seed": seed }), |record| {
            records.push(record.to_vec());
            Ok(())
        })?;
        Ok((journal, records))
    }

    fn two_records(path: &Path) -> Vec<u8> {
        let (mut journal, _) = resume(path, 1).unwrap();
        journal.append(b"first").unwrap();
        journal.append(b"second").unwrap();
        fs::read(path).unwrap()
    }

    #[test]
    fn a_record_torn_at_any_byte_is_dropped_and_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let whole = two_records(&path);
        for missing in 1..=FRAME_BYTES + b"second".len() {
            fs::write(&path, &whole[..whole.len() - missing]).unwrap();
            let mut reader = RecordReader::open(&path, FORMAT).unwrap();
            while reader.next_record().unwrap().is_some() {}
            assert_eq!(reader.is_torn, missing < FRAME_BYTES + b"second".len());
            let (mut journal, records) = resume(&path, 1).unwrap();
            assert_eq!(records, [b"first"]);
            journal.append(b"second").unwrap();
            drop(journal);
            assert_eq!(fs::read(&path).unwrap(), whole);
        }
    }

    #[test]
    fn damage_and_other_settings_are_refused_and_leave_the_file_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let whole = two_records(&path);
        assert!(resume(&path, 2).err().unwrap().to_string().contains("seed = 1, not 2"));
        for place in FORMAT.header(&json!({ "seed": 1 })).len()..whole.len() {
            let mut damaged = whole.clone();
            damaged[place] ^= 0x40;
            fs::write(&path, &damaged).unwrap();
            assert!(resume(&path, 1).err().unwrap().to_string().contains("damaged"), "byte {place}");
            assert_eq!(fs::read(&path).unwrap(), damaged);
        }
    }

    #[test]
    fn a_second_writer_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let _first = resume(&path, 1).unwrap();
        assert!(format!("{:#}", resume(&path, 1).err().unwrap()).contains("another process"));
    }
}
