//! Joining the shards of a run of self-play.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Shard;
use super::datagen::Totals;
use super::records::{FORMAT, GameRecord};
use crate::game::Move;
use crate::io::record_file::{Journal, RecordReader};

/// Deals the games of all the shards of one run back into the file that an unsharded run writes.
pub fn games<M: Move>(files: &[PathBuf], output: &Path) -> Result<Totals> {
    let mut parts = Vec::new();
    for path in files {
        ensure_whole(path)?;
        let mut reader = RecordReader::open(path, FORMAT)?;
        let label = reader.settings.get_mut("shard").map(Value::take);
        let shard = label.and_then(|label| label.as_str()?.parse::<Shard>().ok());
        parts.push((shard.with_context(|| format!("{} is not a shard", path.display()))?, reader));
    }
    let (first, settings) =
        parts.first().map(|(shard, reader)| (*shard, reader.settings.clone())).context("no files")?;
    let mut readers = Vec::new();
    for wanted in first.siblings() {
        let place = parts.iter().position(|(shard, _)| *shard == wanted);
        readers.push(parts.swap_remove(place.with_context(|| format!("shard {wanted} is missing"))?));
    }
    ensure!(parts.is_empty(), "shard {} is given twice or is of another run", parts[0].0);
    readers.iter().try_for_each(|(_, reader)| reader.expect_settings(&settings))?;

    let mut totals = Totals::default();
    let mut journal = Journal::resume(output, FORMAT, &settings, |bytes| totals.count::<M>(bytes))?;
    let count = readers.len() as u64;
    let mut number = 0;
    let short = loop {
        let (shard, reader) = &mut readers[(number % count) as usize];
        let Some(bytes) = reader.next_record()? else { break *shard };
        let found = GameRecord::<M>::from_bytes(&bytes)?.number;
        ensure!(found == number, "shard {shard} has game {found} in place of game {number}");
        if number >= totals.games {
            journal.append(&bytes)?;
            totals.count::<M>(&bytes)?;
        }
        number += 1;
    };
    for (_, reader) in &mut readers {
        ensure!(
            reader.next_record()?.is_none(),
            "shard {short} is unfinished; run it again, and then the merge"
        );
    }
    Ok(totals)
}

fn ensure_whole(path: &Path) -> Result<()> {
    let mut reader = RecordReader::open(path, FORMAT)?;
    while reader.next_record()?.is_some() {}
    ensure!(
        !reader.is_torn,
        "{} is torn: it ends within a game; run that shard again, and then the merge",
        path.display()
    );
    Ok(())
}
