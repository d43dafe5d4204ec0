//! The reviews that a run has finished, kept until its files are written.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::analysis::Review;
use crate::formats::{Record, Recorded};
use crate::game::Move;
use crate::io::record_file::{Format, Journal};

const REVIEWS: Format = Format { name: "sigmacut-reviews", version: 3 };

pub struct Checkpoint {
    path: PathBuf,
    journal: Journal,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    /// With a hash of the game.
    Hashed {
        game: u64,
        review: Review,
    },
    Version1(Review),
}

impl Checkpoint {
    pub fn open(path: PathBuf, settings: &impl Serialize) -> Result<Self> {
        Ok(Self { journal: Journal::open(&path, REVIEWS, settings)?, path })
    }

    /// The next review of an earlier run, which must be that of `record`.
    pub fn recall<G: Recorded>(&mut self, record: &Record<G>) -> Result<Option<Review>> {
        let stored = self.journal.next_if(|bytes| match serde_json::from_slice(bytes).ok()? {
            Stored::Hashed { game, review } => Some((game, review)),
            Stored::Version1(review) => review.fits(record).then(|| (hash(record), review)),
        })?;
        let Some((game, review)) = stored else { return Ok(None) };
        let shown = self.path.display();
        ensure!(
            game == hash(record),
            "{shown} was begun with other games; use the same input or another file"
        );
        Ok(Some(review))
    }

    pub fn keep<G: Recorded>(&mut self, record: &Record<G>, review: &Review) -> Result<()> {
        self.journal
            .append(&serde_json::to_vec(&Stored::Hashed { game: hash(record), review: review.clone() })?)
    }

    pub fn remove(self) -> Result<()> {
        drop(self.journal);
        fs::remove_file(&self.path).with_context(|| format!("cannot remove {}", self.path.display()))
    }
}

fn hash<G: Recorded>(record: &Record<G>) -> u64 {
    let mut hasher = Xxh3::with_seed(record.start.zobrist_key());
    record.moves().for_each(|mv| hasher.update(&mv.to_bits().get().to_le_bytes()));
    hasher.digest()
}
