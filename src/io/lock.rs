//! Keeping a second writer away from a file.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Debug, thiserror::Error)]
#[error("another process is writing {0}")]
pub struct InUse(String);

/// The right to write one file. It rests on a hidden file beside that one, because the file itself may be
/// replaced or not exist yet, and because on Windows a lock keeps readers out too.
pub(super) struct Lock {
    /// The file behind any symbolic links.
    pub target: PathBuf,
    /// An error in a folder that cannot be written.
    pub marker: io::Result<File>,
}

impl Lock {
    /// Refuses a folder, a device, a pipe and a file that is marked read-only.
    pub fn take(path: &Path) -> Result<Self> {
        let shown = path.display();
        if let Ok(file) = fs::metadata(path) {
            ensure!(file.is_file(), "{shown} is not a regular file");
            ensure!(!file.permissions().readonly(), "{shown} is read-only");
        }
        let target = behind_links(path).with_context(|| format!("cannot write {shown}"))?;
        let marker_path = marker_path(&target);
        loop {
            let marker = match File::options().create(true).append(true).open(&marker_path) {
                Ok(marker) => marker,
                Err(error) => return Ok(Self { target, marker: Err(error) }),
            };
            lock_file(&marker, path)?;
            // The last holder may have removed the marker between our opening and our locking it.
            if Handle::from_path(&marker_path).ok() == Some(Handle::from_file(marker.try_clone()?)?) {
                return Ok(Self { target, marker: Ok(marker) });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.marker.is_ok() {
            // One that stays, as after a kill, is unlocked and harms nobody.
            let _ = fs::remove_file(marker_path(&self.target));
        }
    }
}

fn marker_path(target: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([target.file_name().unwrap_or_default(), ".sigmacut-lock".as_ref()]);
    target.with_file_name(name)
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
fn behind_links(path: &Path) -> Result<PathBuf> {
    let follow = |link: &PathBuf| fs::read_link(link).ok().map(|target| link.with_file_name(target));
    let mut chain = std::iter::successors(Some(std::path::absolute(path)?), follow).take(MAX_LINKS);
    let target = chain.find(|path| !path.is_symlink()).context("its links form a loop")?;
    ensure!(target.parent().is_some_and(Path::is_dir), "there is no such folder");
    Ok(target)
}

/// A file system without locks is no reason to refuse.
fn lock_file(file: &File, path: &Path) -> Result<(), InUse> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(InUse(path.display().to_string())),
        _ => Ok(()),
    }
}

/// A file to read and then add to, which has no other writer.
pub struct LockedFile {
    pub file: File,
    pub path: PathBuf,
    _lock: Lock,
}

impl LockedFile {
    /// Creates the file if there is none. If it has a writer, the error is [`InUse`].
    pub fn open(path: &Path) -> Result<Self> {
        let lock = Lock::take(path)?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&lock.target);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        // This also holds in a folder that cannot be written, and under another hard link.
        #[cfg(unix)]
        lock_file(&file, path)?;
        Ok(Self { file, path: path.into(), _lock: lock })
    }

    /// Does something to the file, and names it if that fails.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        change(&mut self.file).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_writer_is_refused_until_the_first_is_done_and_nothing_is_left_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        let first = LockedFile::open(&path).unwrap();
        assert!(LockedFile::open(&path).err().unwrap().is::<InUse>());
        assert!(Lock::take(&folder.path().join("./games")).err().unwrap().is::<InUse>());
        drop(first);
        drop(Lock::take(&path).unwrap());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
