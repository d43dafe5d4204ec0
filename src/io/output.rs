//! Writing a whole file without ever destroying someone's work.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use super::lock::Lock;
use super::seal::Seal;

/// `path` with `suffix` added to its name.
pub fn sibling(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// A file that this process alone may replace. It is claimed before the work, so that a refusal costs none.
pub struct Output {
    path: PathBuf,
    lock: Lock,
    /// The hash of what the file held when we last saw it.
    known_content: Option<u64>,
    sealed_kind: Option<String>,
}

impl Output {
    /// For a format that shows by itself whether a file is whole. `is_ours` judges one that is already there.
    pub fn claim(path: &Path, kind: &str, is_ours: impl FnOnce(&File) -> bool) -> Result<Self> {
        let (lock, shown) = (Lock::take(path)?, path.display());
        if let Err(error) = &lock.marker {
            bail!("cannot write {shown}: {error}");
        }
        let unreadable = || format!("cannot read {shown}");
        if fs::metadata(&lock.target).is_ok_and(|file| file.len() > 0) {
            ensure!(
                is_ours(&File::open(&lock.target).with_context(unreadable)?),
                "{shown} holds something else than {kind} as this program left it, which writing to it would \
                 destroy; move it or name another file"
            );
        }
        let known_content = content_hash(&lock.target).with_context(unreadable)?;
        Ok(Self { path: path.into(), lock, known_content, sealed_kind: None })
    }

    /// For text, which must hold [`super::BLANK_SEAL`]. Only an unedited file of the same `kind` is replaced.
    pub fn claim_sealed(path: &Path, kind: &str) -> Result<Self> {
        Self::claim_sealed_or(path, kind, || false)
    }

    /// Also replaces a file without a seal if `is_unedited` can tell.
    pub fn claim_sealed_or(path: &Path, kind: &str, is_unedited: impl FnOnce() -> bool) -> Result<Self> {
        let is_ours = |file: &File| {
            Seal::of(file, kind).is_ok_and(|seal| seal.map_or_else(is_unedited, |it| it.is_intact()))
        };
        Ok(Self { sealed_kind: Some(kind.into()), ..Self::claim(path, kind, is_ours)? })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the file in one step, so that it always holds either the old bytes or the new ones.
    pub fn write(&mut self, mut content: impl Read) -> Result<()> {
        self.write_with(|file| Ok(io::copy(&mut content, file)?)).map(drop)
    }

    /// Like [`Self::write`], for content that is made as it is written.
    pub fn write_with<T>(&mut self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let (shown, target) = (self.path.display(), &self.lock.target);
        let unwritable = || format!("cannot write {shown}");
        let (draft, made) = self.draft(fill).with_context(unwritable)?;
        let present = content_hash(target).with_context(unwritable)?;
        if present.is_some() && present != self.known_content {
            let (_, kept) = draft.keep().with_context(unwritable)?;
            bail!(
                "{shown} was changed during the work and is left alone; the result is in {}",
                kept.display()
            );
        }
        self.known_content = content_hash(draft.path()).with_context(unwritable)?;
        replace(target, draft).with_context(unwritable).map(|()| made)
    }

    pub fn remove(self) -> Result<()> {
        fs::remove_file(&self.path).with_context(|| format!("cannot remove {}", self.path.display()))
    }

    fn draft<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<(NamedTempFile, T)> {
        let (target, mut builder) = (&self.lock.target, tempfile::Builder::new());
        let prefix = sibling(target.file_name().unwrap_or_default().as_ref(), ".");
        builder.prefix(&prefix).suffix(".new");
        // A new file gets what the umask allows, and an old one's draft is never more open than it.
        #[cfg(unix)]
        if !target.exists() {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut draft = builder.tempfile_in(target.parent().unwrap_or(target))?;
        let made = fill(&mut draft)?;
        if let Some(kind) = &self.sealed_kind
            && let Some(seal) = Seal::of(draft.as_file(), kind)?
        {
            seal.fill_in(draft.as_file())?;
        }
        draft.as_file().sync_all()?;
        Ok((draft, made))
    }
}

pub fn file_hash(path: &Path) -> io::Result<u64> {
    let mut hasher = Xxh3::new();
    io::copy(&mut File::open(path)?, &mut hasher).map(|_| hasher.digest())
}

fn content_hash(path: &Path) -> io::Result<Option<u64>> {
    match file_hash(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        hash => hash.map(Some),
    }
}

/// Keeps the old file's mode, owner and hard links.
fn replace(target: &Path, mut draft: NamedTempFile) -> io::Result<()> {
    if let Ok(old) = fs::metadata(target) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // A rename would part the file from its other names. If this is cut short, the draft remains.
            if old.nlink() > 1 {
                draft.disable_cleanup(true);
                draft.rewind()?;
                let mut file = File::create(target)?;
                io::copy(&mut draft, &mut file).and_then(|_| file.sync_all())?;
                return fs::remove_file(draft.path());
            }
            // Only root may give a file away, but anyone may choose among their own groups.
            let _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(draft.as_file(), None, Some(old.gid())));
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft.persist(target).map(drop)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::{BLANK_SEAL, InUse};

    fn write_sealed(path: &Path, kind: &str, text: &str) -> Result<()> {
        Output::claim_sealed(path, kind)?.write(format!("{BLANK_SEAL}\n{text}").as_bytes())
    }

    #[test]
    fn only_an_unedited_file_of_the_same_kind_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_sealed(&path, "a graph", "first").unwrap();
        write_sealed(&path, "a graph", "second").unwrap();
        let ours = fs::read_to_string(&path).unwrap();
        assert!(ours.ends_with("second") && write_sealed(&path, "a report", "").is_err());
        for theirs in [ours.replace("second", "Second"), format!("{ours}\n"), "a logo".into()] {
            fs::write(&path, &theirs).unwrap();
            assert!(write_sealed(&path, "a graph", "").unwrap_err().to_string().contains("would destroy"));
            assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
        }
    }

    #[test]
    fn a_change_during_the_work_is_kept_and_so_is_the_result() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let mut output = Output::claim(&path, "weights", |_| true).unwrap();
        assert!(Output::claim(&path, "weights", |_| true).err().unwrap().is::<InUse>());
        fs::write(&path, "theirs").unwrap();
        let message = output.write(&b"ours"[..]).unwrap_err().to_string();
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert_eq!(fs::read_to_string(message.split_once(" is in ").unwrap().1).unwrap(), "ours");
    }

    #[cfg(unix)]
    #[test]
    fn mode_links_and_neighbours_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [file, soft, hard, partial] =
            ["file", "soft", "hard", "file.partial"].map(|it| folder.path().join(it));
        let write = |text: &str| Output::claim(&soft, "text", |_| true)?.write(text.as_bytes());
        let set_mode = |mode| fs::set_permissions(&file, PermissionsExt::from_mode(mode)).unwrap();
        fs::write(&partial, "mine").unwrap();
        symlink("file", &soft).unwrap();
        write("first").unwrap();
        set_mode(0o640);
        write("second").unwrap();
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
        fs::hard_link(&file, &hard).unwrap();
        write("third").unwrap();
        set_mode(0o444);
        assert!(write("fourth").unwrap_err().to_string().contains("read-only"));
        assert_eq!(
            [&file, &hard, &partial].map(|it| fs::read_to_string(it).unwrap()),
            ["third", "third", "mine"]
        );
        assert!(soft.is_symlink() && fs::read_dir(&folder).unwrap().count() == 4);
    }

    #[test]
    fn a_folder_is_not_replaced_and_a_missing_one_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let refusal = |path: &Path| format!("{:#}", Output::claim(path, "text", |_| true).err().unwrap());
        assert!(refusal(folder.path()).contains("not a regular file"));
        assert!(refusal(&folder.path().join("no/file")).contains("no such folder"));
    }
}
