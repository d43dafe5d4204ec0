//! The files of one shard, where all shards were given the same names.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::league::import::Input;
use crate::league::play::{Fixture, merge_journals};
use crate::learning::Shard;

/// A shard's share of a schedule.
pub struct Part<'a> {
    pub shard: Shard,
    pub names: &'a [String],
    pub pairings: &'a [[usize; 2]],
}

impl Part<'_> {
    /// `path` with the shard's mark, unless it has that already.
    pub fn file(&self, path: &Path) -> PathBuf {
        let mark = self.shard.own_path("".as_ref());
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if stem.ends_with(&*mark.to_string_lossy()) { path.into() } else { self.shard.own_path(path) }
    }

    /// A journal that holds this shard's games alone keeps its name, as no other shard can claim it.
    /// If it holds others' games too, this shard goes on in a copy.
    pub fn journal(&self, path: &Path) -> Result<PathBuf> {
        let own = self.file(path);
        if own == path || own.exists() || !fs::metadata(path).is_ok_and(|file| file.len() > 0) {
            return Ok(own);
        }
        let tally = merge_journals(vec![Input::open(path)?])?;
        let names = tally.names();
        let ours = tally.fixtures().filter(|&fixture| self.has(fixture, &names)).count() as u64;
        if ours > 0 && ours == tally.games() {
            return Ok(path.into());
        } else if ours > 0 {
            fs::copy(path, &own).with_context(|| format!("cannot write {}", own.display()))?;
        }
        Ok(own)
    }

    /// The fixture's players are numbered as in `names`.
    fn has(&self, fixture: Fixture, names: &[String]) -> bool {
        let met = fixture.players.map(|player| &names[player]);
        let is_theirs = |pairing: &[usize; 2]| pairing.iter().all(|&it| met.contains(&&self.names[it]));
        let place = self.pairings.iter().position(is_theirs);
        place.is_some_and(|place| fixture.is_dealt_to(self.shard, place as u64))
    }
}
