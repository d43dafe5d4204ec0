//! `analyze` on whole games.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;
use xxhash_rust::xxh3::Xxh3;

use super::Args;
use super::presentation::presentation;
use crate::analysis::{Graph, Review, annotate};
use crate::cli::common::{Common, Usage};
use crate::engine::{Playable, Searcher};
use crate::formats::{Record, Recorded, SEAL_TAG};
use crate::game::Move;
use crate::io::progress::progress_count;
use crate::io::record_file::{Format, Journal};
use crate::io::{BLANK_SEAL, Output, ensure_distinct, sibling};
use crate::search::Limits;

const REVIEWS: Format = Format { name: "sigmacut-reviews", version: 2 };

/// Reviews the games that `next_game` gives, each with its line.
pub fn review<G: Playable>(
    common: &Common,
    args: &Args,
    searcher: &mut Searcher<G>,
    limits: Limits,
    mut next_game: impl FnMut() -> Result<Option<(u64, Record<G>)>>,
) -> Result<()> {
    let mut files = Files::claim::<G>(args)?;
    let Some(first) = next_game()? else { return Ok(()) };
    let Limits { move_time, depth, nodes, .. } = limits;
    let options: Vec<_> = common.assignments().map(|it| [it.name, it.value]).collect();
    let settings = json!({ "movetime": move_time.map(|it| it.as_millis() as u64), "depth": depth, "nodes": nodes, "options": options });
    let output = args.record.as_ref().or(args.graph.as_ref());
    let mut checkpoint =
        output.map(|path| Checkpoint::open(sibling(path, ".checkpoint"), &settings)).transpose()?;
    let (bar, mut next) = (progress_count("moves"), Some(first));
    while let Some((line, record)) = next {
        let mut search = || searcher.review(&record, Limits { answers_early: true, ..limits }, || bar.inc(1));
        let review = match &mut checkpoint {
            Some(checkpoint) => checkpoint.review_or(&record, search)?,
            None => search(),
        };
        let (value, text) = presentation(line, &record, &review);
        bar.suspend(|| common.print(&value, text))?;
        files.add(record, &review).context("cannot write a temporary file")?;
        next = bar.suspend(&mut next_game)?;
    }
    drop(bar);
    files.finish()?;
    checkpoint.map_or(Ok(()), Checkpoint::remove)
}

/// The files that were asked for, each with what it has got so far.
struct Files {
    record: Option<(Output, File)>,
    graph: Option<(Output, Graph)>,
    is_sealed: bool,
}

impl Files {
    fn claim<G: Recorded>(Args { file, record, graph, .. }: &Args) -> Result<Self> {
        let outputs: Vec<_> = [record, graph].into_iter().filter_map(Option::as_deref).collect();
        let remedy = "the input, the record and the graph must be different files";
        ensure_distinct(&outputs, file.as_deref().as_slice())
            .map_err(|error| Usage(format!("{remedy}: {error}")))?;
        let record =
            record.as_ref().map(|path| Output::claim_sealed(path, &format!("a review of {}", G::NAME)));
        let graph = graph.as_ref().map(|path| Output::claim_sealed(path, "a graph of games"));
        Ok(Self {
            record: record.map(|output| anyhow::Ok((output?, tempfile::tempfile()?))).transpose()?,
            graph: graph.map(|output| anyhow::Ok((output?, Graph::new()?))).transpose()?,
            is_sealed: false,
        })
    }

    fn add<G: Recorded>(&mut self, mut record: Record<G>, review: &Review) -> std::io::Result<()> {
        if let Some((_, graph)) = &mut self.graph {
            graph.add(&record, review)?;
        }
        let Some((_, games)) = &mut self.record else { return Ok(()) };
        record.tree.remove_tags(&[SEAL_TAG]);
        if !std::mem::replace(&mut self.is_sealed, true) {
            record.tree.lead_with_tags(&[(SEAL_TAG, BLANK_SEAL)]);
        }
        annotate(&mut record, review);
        games.write_all(G::write(&record).as_bytes())
    }

    fn finish(self) -> Result<()> {
        if let Some((mut output, mut games)) = self.record {
            games.rewind()?;
            output.write(games)?;
        }
        self.graph.map_or(Ok(()), |(mut output, graph)| output.write(graph.finish()?))
    }
}

/// Keeps the finished reviews until the files are written.
struct Checkpoint {
    path: PathBuf,
    journal: Journal,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    /// With a hash of the game.
    Version2 {
        game: u64,
        review: Review,
    },
    Version1(Review),
}

impl Checkpoint {
    fn open(path: PathBuf, settings: &impl Serialize) -> Result<Self> {
        Ok(Self { journal: Journal::open(&path, REVIEWS, settings)?, path })
    }

    fn review_or<G: Recorded>(
        &mut self,
        record: &Record<G>,
        search: impl FnOnce() -> Review,
    ) -> Result<Review> {
        let mut hasher = Xxh3::with_seed(record.start.zobrist_key());
        record.moves().for_each(|mv| hasher.update(&mv.to_bits().get().to_le_bytes()));
        let game = hasher.digest();
        let stored = self.journal.next_if(|bytes| match serde_json::from_slice(bytes).ok()? {
            Stored::Version2 { game: stored, review } => Some((stored, review)),
            Stored::Version1(review) => review.fits(record).then_some((game, review)),
        })?;
        if let Some((stored, review)) = stored {
            let shown = self.path.display();
            ensure!(stored == game, "{shown} was begun with other games; use the same input or another file");
            return Ok(review);
        }
        let review = search();
        self.journal.append(&serde_json::to_vec(&Stored::Version2 { game, review: review.clone() })?)?;
        Ok(review)
    }

    fn remove(self) -> Result<()> {
        drop(self.journal);
        fs::remove_file(&self.path).with_context(|| format!("cannot remove {}", self.path.display()))
    }
}
