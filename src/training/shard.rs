//! Dealing numbered jobs out among machines.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;

use crate::io::InUse;

/// One of several equal parts of a list of jobs, which are dealt out in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn has(self, job: u64) -> bool {
        job % self.count == self.index
    }

    /// This shard's job after so many `earlier` ones.
    pub fn job(self, earlier: u64) -> u64 {
        earlier * self.count + self.index
    }

    pub fn jobs_below(self, end: u64) -> u64 {
        end.saturating_sub(self.index).div_ceil(self.count)
    }

    /// All the parts of which this is one, in order.
    pub fn siblings(self) -> impl Iterator<Item = Self> {
        (0..self.count).map(move |index| Self { index, ..self })
    }

    /// Claims a file whose name all shards may have been given. The first to come has that name, if `is_free`,
    /// and the others have their own from then on.
    pub fn claim<T>(self, path: &Path, is_free: bool, open: impl Fn(&Path) -> Result<T>) -> Result<T> {
        let own = self.own_path(path);
        let is_marked = path
            .with_extension("")
            .to_string_lossy()
            .ends_with(&*self.own_path("".as_ref()).to_string_lossy());
        match is_marked {
            true => open(path),
            false if own.exists() || !is_free => open(&own),
            false => open(path).or_else(|error| if error.is::<InUse>() { open(&own) } else { Err(error) }),
        }
    }

    /// `path`, marked so that it differs from the other shards' files.
    pub fn own_path(self, path: &Path) -> PathBuf {
        if self == Self::WHOLE {
            return path.into();
        }
        let mut stem = path.file_stem().unwrap_or_default().to_owned();
        stem.push(format!("-{}of{}", self.index + 1, self.count));
        path.with_file_name(stem).with_added_extension(path.extension().unwrap_or_default())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.index + 1, self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (number, count) = text.split_once('/')?;
            let (number, count): (u32, u32) = (number.parse().ok()?, count.parse().ok()?);
            (1..=count).contains(&number).then(|| Self { index: (number - 1).into(), count: count.into() })
        };
        read().ok_or("expected K/N, with K from 1 to N")
    }
}
