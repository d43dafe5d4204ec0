//! Files that survive a kill: written whole or not at all, or appended to in checked records.

use std::fs::{self, File, OpenOptions};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

const MAX_HEADER_BYTES: u64 = 1 << 16;
/// A record's length, the length's complement, and a checksum of the record.
const FRAME_BYTES: usize = 12;

/// `path` with `suffix` added to its name.
pub fn sibling(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Refuses to go on if writing `path` would destroy a file of another kind. One of its own kind has `mark`
/// near its start.
pub fn ensure_replaceable(path: &Path, mark: &str) -> Result<()> {
    const START_BYTES: u64 = 2048;
    let mut start = Vec::new();
    if path.is_file() {
        let read = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
        read.with_context(|| format!("cannot read {}", path.display()))?;
    }
    let is_own_kind = start.is_empty() || String::from_utf8_lossy(&start).contains(mark);
    ensure!(is_own_kind, "{} holds something else, which writing to it would destroy", path.display());
    resolve(path).map(drop)
}

/// Where a write to `path` belongs: behind any link, and never in place of a device or a pipe.
fn resolve(path: &Path) -> Result<PathBuf> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    ensure!(target.is_file() || !target.exists(), "{} is not a regular file", path.display());
    Ok(target)
}

/// Replaces `path` in one step, so that it always holds either the old bytes or the new ones.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = resolve(path)?;
    let partial = sibling(&target, ".partial");
    let write = || {
        let mut file = File::create(&partial)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&partial, &target)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Opens or creates a file to read and then append to, and keeps a second writer out.
pub fn open_locked(path: &Path) -> Result<File> {
    let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(resolve(path)?);
    let file = file.with_context(|| format!("cannot append to {}", path.display()))?;
    // A file system without locks is no reason to refuse.
    let is_taken = matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
    ensure!(!is_taken, "another process is writing {}", path.display());
    Ok(file)
}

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

    /// A whole file, for [`write_atomically`].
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
        ensure!(
            *version == format.version,
            "{shown} has version {version}; this release reads {}",
            format.version
        );
        Ok(Self {
            input,
            path: path.into(),
            settings: header["settings"].clone(),
            position: line.len() as u64,
        })
    }

    /// Fails, naming the first difference, unless the file was written with these settings.
    pub fn expect_settings(&self, settings: &impl Serialize) -> Result<()> {
        // Through text, so that numbers are rounded just as the file's were.
        let wanted: serde_json::Map<String, Value> = serde_json::from_str(&serde_json::to_string(settings)?)?;
        match wanted.iter().find(|&(key, value)| self.settings[key] != *value) {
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
        let &[length, complement, sum] = frame.as_chunks().0 else { return Ok(None) };
        let [length, complement, sum] = [length, complement, sum].map(u32::from_le_bytes);
        ensure!(length == !complement, self.damage());
        let record = self.read_up_to(length as usize)?;
        if record.len() < length as usize {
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
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Creates the file, or hands its records to `replay` and gets ready to append after them.
    pub fn resume(
        path: &Path,
        format: Format,
        settings: &impl Serialize,
        mut replay: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<Self> {
        if fs::metadata(path).map_or(true, |file| file.len() == 0) {
            write_atomically(path, &format.header(settings))?;
        }
        let unwritable = || format!("cannot append to {}", path.display());
        let mut file = open_locked(path)?;
        // Through the same handle, because where locks are mandatory ours would keep any other out.
        let mut reader = RecordReader::over(file.try_clone().with_context(unwritable)?, path, format)?;
        reader.expect_settings(settings)?;
        while let Some(record) = reader.next_record()? {
            replay(&record).with_context(|| format!("{} before byte {}", path.display(), reader.position))?;
        }
        file.set_len(reader.position).and_then(|()| file.seek(SeekFrom::End(0))).with_context(unwritable)?;
        Ok(Self { file, path: path.into() })
    }

    pub fn append(&mut self, record: &[u8]) -> Result<()> {
        self.file
            .write_all(&framed(record))
            .with_context(|| format!("cannot append to {}", self.path.display()))
    }
}

#[cfg(test)]
mod tests {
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

    #[cfg(unix)]
    #[test]
    fn a_link_is_written_through_and_a_folder_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, "old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert!(link.is_symlink() && fs::read(&file).unwrap() == b"new");
        assert!(
            write_atomically(folder.path(), b"new").unwrap_err().to_string().contains("not a regular file")
        );
    }

    #[test]
    fn a_second_writer_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let _first = resume(&path, 1).unwrap();
        assert!(format!("{:#}", resume(&path, 1).err().unwrap()).contains("another process"));
    }
}
