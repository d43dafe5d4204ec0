//! The files that a review is written to, each with what it has got so far.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Args;
use super::inputs::Input;
use crate::analysis::{Graph, Page, Review, annotate, annotate_as};
use crate::cli::common::Usage;
use crate::engine::Playable;
use crate::formats::{SEAL_TAG, sgf};
use crate::io::{BLANK_SEAL, Output, ensure_distinct};

pub struct Outputs {
    record: Option<(Output, File)>,
    graph: Option<(Output, Graph)>,
    page: Option<(Output, Page)>,
    is_sealed: bool,
}

impl Outputs {
    pub fn claim<G: Playable>(args: &Args) -> Result<Self> {
        let inputs: Vec<&Path> = args.files.iter().map(PathBuf::as_path).collect();
        let remedy = "the input, the record, the graph and the report must be different files";
        ensure_distinct(&args.outputs(), &inputs).map_err(|error| Usage(format!("{remedy}: {error}")))?;
        Ok(Self {
            record: claim(&args.record, &format!("a review of {}", G::NAME), tempfile::tempfile)?,
            graph: claim(&args.graph, "a graph of games", Graph::new)?,
            page: claim(&args.report, "a report of games", Page::new)?,
            is_sealed: false,
        })
    }

    pub fn add<G: Playable>(
        &mut self,
        Input { record, sgf, .. }: Input<G>,
        review: &Review,
    ) -> io::Result<()> {
        self.graph.iter_mut().try_for_each(|(_, graph)| graph.add(&record, review))?;
        let in_sgf = sgf.and_then(|tree| record.in_sgf(tree));
        self.page
            .iter_mut()
            .try_for_each(|(_, page)| page.add(in_sgf.as_ref().unwrap_or(&record), review))?;
        let Some((output, games)) = &mut self.record else { return Ok(()) };
        let in_sgf = in_sgf.filter(|_| super::is_sgf(output.path()));
        let stays_sgf = in_sgf.is_some();
        let mut record = in_sgf.unwrap_or(record);
        record.tree.remove_tags(&[SEAL_TAG]);
        if !std::mem::replace(&mut self.is_sealed, true) {
            record.tree.lead_with_tags(&[(SEAL_TAG, BLANK_SEAL)]);
        }
        if stays_sgf {
            annotate_as(&mut record, review, true);
            record.tree.lead_with_tags(&[("CA", "UTF-8")]);
            games.write_all(sgf::write(&record.tree).as_bytes())
        } else {
            annotate(&mut record, review);
            games.write_all(G::write(&record).as_bytes())
        }
    }

    pub fn finish(self) -> Result<()> {
        if let Some((mut output, mut games)) = self.record {
            games.rewind()?;
            output.write(games)?;
        }
        self.graph.map_or(Ok(()), |(mut output, graph)| output.write(graph.finish()?))?;
        self.page.map_or(Ok(()), |(mut output, page)| output.write(page.finish()?))
    }
}

fn claim<T>(path: &Option<PathBuf>, kind: &str, draft: fn() -> io::Result<T>) -> Result<Option<(Output, T)>> {
    path.as_ref().map(|path| Ok((Output::claim_sealed(path, kind)?, draft()?))).transpose()
}
