//! Where `play` keeps its game. Others may add to the same file meanwhile.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::formats::{Record, Recorded};
use crate::io::{InUse, LockedFile, Text};

/// Our game is looked for this far from the end. Only games that were added during it can follow it.
const SEARCHED_BYTES: u64 = 4 << 20;
/// Another `play` holds the file for a moment, and a match for as long as it runs.
const LOCK_TRIES: u32 = 40;
const LOCK_PAUSE: Duration = Duration::from_millis(25);

pub struct GameFile {
    /// The file in use first, and then the one to turn to if that fails.
    paths: Vec<PathBuf>,
    /// The game as that file has it.
    saved: String,
}

impl GameFile {
    /// `chosen` must hold games that ours can follow, if it holds anything. Without it a new file is named by `time`.
    pub fn new<G: Recorded>(chosen: Option<&Path>, like: &G, time: &str) -> Result<Self> {
        chosen.map(|path| ensure_appendable(path, like)).transpose()?;
        let paths = chosen.map(Path::to_owned).into_iter().chain([unused_path(time, G::EXTENSION)]).collect();
        Ok(Self { paths, saved: String::new() })
    }

    /// Where the game is, if it has been saved.
    pub fn path(&self) -> Option<&Path> {
        self.paths.first().map(PathBuf::as_path).filter(|_| !self.saved.is_empty())
    }

    /// A file that cannot be written costs a warning, and never the game.
    pub fn save(&mut self, text: &str) {
        while let Some(path) = self.paths.first() {
            match lock(path).and_then(|mut file| file.edit(|file| replace(file, &self.saved, text))) {
                Ok(()) => return text.clone_into(&mut self.saved),
                Err(error) => {
                    self.paths.remove(0);
                    self.saved.clear();
                    match self.paths.first() {
                        Some(next) => log::warn!("{error:#}; the game goes into {}", next.display()),
                        None => log::warn!("{error:#}; the game will be printed when it ends"),
                    }
                }
            }
        }
    }
}

fn unused_path(time: &str, extension: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("sigmacut-{time}-{number}.{extension}"));
    let mut paths = [format!("sigmacut-{time}.{extension}")].into_iter().chain(numbered).map(PathBuf::from);
    paths.find(|path| !path.exists()).expect("the names never end")
}

fn ensure_appendable<G: Recorded>(path: &Path, like: &G) -> Result<()> {
    let (shown, folder) = (path.display(), path.parent().filter(|folder| !folder.as_os_str().is_empty()));
    ensure!(folder.is_none_or(Path::is_dir), "cannot write {shown}: there is no such folder");
    if !path.exists() {
        return Ok(());
    }
    ensure!(path.is_file(), "{shown} is not a regular file");
    let mut start = Vec::new();
    File::open(path)?.take(4).read_to_end(&mut start)?;
    ensure!(!start.contains(&0), "{shown} is not in UTF-8, so a game that is added could not be read");
    let head = Text::open(path)?.head().to_owned();
    let count = |text: &str| like.read_games(Text::of(text)).filter(|(_, game)| game.is_ok()).count();
    let ours = G::write(&Record::new(like.clone(), like.legal_moves().into_iter().take(1)));
    let can_follow = head.is_empty() || count(&head) > 0 && count(&format!("{head}\n{ours}")) > count(&head);
    ensure!(can_follow, "{shown} holds something other than {} games as .{}", G::NAME, G::EXTENSION);
    Ok(())
}

fn lock(path: &Path) -> Result<LockedFile> {
    for _ in 1..LOCK_TRIES {
        match LockedFile::open(path) {
            Err(error) if error.is::<InUse>() => thread::sleep(LOCK_PAUSE),
            result => return result,
        }
    }
    LockedFile::open(path)
}

/// Puts `new` in the place of `old`, or at the end if that is not there. All that comes before is left untouched.
fn replace(file: &mut File, old: &str, new: &str) -> io::Result<()> {
    let (length, mut tail) = (file.metadata()?.len(), Vec::new());
    let tail_start = file.seek(SeekFrom::Start(length.saturating_sub(SEARCHED_BYTES)))?;
    file.read_to_end(&mut tail)?;
    let begins_line = |&place: &usize| place == 0 || tail[place - 1] == b'\n';
    let (place, bytes) =
        match memchr::memmem::rfind_iter(&tail, old).find(begins_line).filter(|_| !old.is_empty()) {
            Some(place) => (place, [new.as_bytes(), &tail[place + old.len()..]].concat()),
            None => {
                // A game of several lines is set off by a blank one.
                let gap = if new.ends_with("\n\n") { "\n\n" } else { "\n" };
                let breaks = tail
                    .iter()
                    .rev()
                    .take_while(|byte| b"\r\n".contains(byte))
                    .filter(|&&it| it == b'\n')
                    .count();
                let missing = if tail.is_empty() { "" } else { &gap[breaks.min(gap.len())..] };
                (tail.len(), format!("{missing}{new}").into_bytes())
            }
        };
    // The room is taken first, so that a full disk fails before anything is overwritten.
    file.write_all(&vec![b'\n'; (place + bytes.len()).saturating_sub(tail.len())])?;
    let start = file.seek(SeekFrom::Start(tail_start + place as u64))?;
    file.write_all(&bytes)?;
    file.set_len(start + bytes.len() as u64)
}
