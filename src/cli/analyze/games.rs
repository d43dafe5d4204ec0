//! `analyze` on whole games.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::{Args, score_and_mate};
use crate::analysis::{Analyst, Review, Verdict, graph};
use crate::cli::common::{Common, Usage};
use crate::engine::Playable;
use crate::game::Side;
use crate::io::Output;
use crate::io::printable;
use crate::io::progress::{advance, progress_bar};
use crate::io::record_file::Format;
use crate::io::record_file::Journal;
use crate::io::sibling;
use crate::records::{Mark, Record, Recorded};
use crate::search::Limits;

const REVIEWS: Format = Format { name: "sigmacut-reviews", version: 1 };
const ANNOTATOR: &str = "Sigmacut analyze";

pub struct Work<'a> {
    pub common: &'a Common,
    pub args: &'a Args,
    pub limits: Limits,
    pub input: &'a [u8],
}

impl Work<'_> {
    pub fn run<G: Playable + Recorded>(
        &self,
        analyst: &mut Analyst<G>,
        games: Vec<(usize, Record<G>)>,
    ) -> Result<()> {
        self.check_outputs()?;
        let (mut journal, mut earlier) = (None, VecDeque::new());
        if let Some(path) = self.checkpoint() {
            let search =
                format!("{:?} {:?} {:?}", self.limits, analyst.options.variant, analyst.options.list());
            let [input, search] =
                [self.input, search.as_bytes()].map(|bytes| format!("{:016x}", xxh3_64(bytes)));
            let replay = |bytes: &[u8]| {
                serde_json::from_slice(bytes).map(|it| earlier.push_back(it)).map_err(Into::into)
            };
            journal =
                Some(Journal::resume(&path, REVIEWS, &json!({ "input": input, "search": search }), replay)?);
        }
        let plies = |count| games.iter().take(count).map(|(_, record)| record.turns.len() as u64).sum();
        let bar = progress_bar(plies(games.len()), "moves");
        advance(&bar, plies(earlier.len()));
        let mut reviewed = Vec::new();
        for (line, record) in games {
            let review = match earlier.pop_front() {
                Some(review) => review,
                None => {
                    let limits = Limits { answers_early: true, ..self.limits };
                    let review = analyst.review(&record, limits, || bar.inc(1));
                    journal
                        .iter_mut()
                        .try_for_each(|journal| journal.append(&serde_json::to_vec(&review)?))?;
                    review
                }
            };
            let (value, text) = presentation(line, &record, &review);
            bar.suspend(|| self.common.print(&value, text))?;
            reviewed.extend(journal.is_some().then_some((record, review)));
        }
        drop((bar, journal));
        self.write(reviewed)
    }

    /// Where the finished games are kept until the files are written.
    fn checkpoint(&self) -> Option<PathBuf> {
        self.args.record.as_deref().or(self.args.graph.as_deref()).map(|path| sibling(path, ".checkpoint"))
    }

    fn check_outputs(&self) -> Result<()> {
        let Args { file, record, graph, .. } = self.args;
        let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let [file, record_path, graph_path] =
            [file, record, graph].map(|path| path.as_deref().and_then(real));
        let is_distinct = record_path.is_none() || record_path != file && record_path != graph_path;
        ensure!(is_distinct, Usage("the input, the record and the graph must be different files".into()));
        // Only an earlier analysis is replaced, never a file of someone's games.
        record.iter().try_for_each(|path| Output::claim_sealed(path, "a review").map(drop))?;
        graph.iter().try_for_each(|path| Output::claim_sealed(path, "a graph").map(drop))
    }

    fn write<G: Recorded>(&self, reviewed: Vec<(Record<G>, Review)>) -> Result<()> {
        if let Some(path) = &self.args.graph {
            Output::claim_sealed(path, "a graph")?.write(graph::svg(&reviewed).as_bytes())?;
        }
        if let Some(path) = &self.args.record {
            let annotated = |(mut record, review): (Record<G>, Review)| {
                review.annotate(&mut record);
                record.tags.retain(|(name, _)| name != G::ANNOTATOR_TAG);
                record.tags.insert(0, (G::ANNOTATOR_TAG.into(), ANNOTATOR.into()));
                G::write(&record)
            };
            Output::claim_sealed(path, "a review")?
                .write(reviewed.into_iter().map(annotated).collect::<String>().as_bytes())?;
        }
        let remove = |path: PathBuf| {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
        };
        self.checkpoint().map_or(Ok(()), remove)
    }
}

/// One game as JSON and as a table.
fn presentation<G: Recorded>(line: usize, record: &Record<G>, review: &Review) -> (Value, String) {
    let (players, mut game, mut moves) = (record.players(), record.start.clone(), Vec::new());
    let mut text = format!("{} - {}", printable(&players[0]), printable(&players[1]));
    text += "\n        move        score     loss  best line";
    for (ply, (mv, verdict)) in record.moves().zip(&review.0).enumerate() {
        let (name, best_line) = (game.written_move(mv), verdict.best_line());
        let ((score, mate), (best_score, best_mate)) =
            (score_and_mate(verdict.score), score_and_mate(verdict.best_score));
        let pv = game.written_moves(&best_line);
        moves.push(json!({
            "ply": ply + 1, "side": G::SIDES[game.side_to_move() as usize], "move": name, "score": score, "mate": mate,
            "best": pv.first(), "best_score": best_score, "best_mate": best_mate, "pv": pv, "depth": verdict.depth,
            "loss": verdict.loss(), "points": verdict.points, "points_lost": verdict.points_lost, "mark": verdict.mark(),
        }));
        let marked = name + verdict.mark().map_or("", Mark::sign);
        text += &format!("\n{:>6}  {marked:9} {:>7}", game.move_number(ply), verdict.score.signed());
        text.extend((verdict.loss() > 0).then(|| format!(" {:8.2}", f64::from(verdict.loss()) / 100.0)));
        text.extend(verdict.mark().map(|_| format!("  {}", game.written_line(&best_line))));
        game.play(mv);
    }
    let summaries = [Side::First, Side::Second].map(|side| {
        let own = review.by_side(record.start.side_to_move()).filter(|&(mover, _)| mover == side);
        let (value, summary) = summary(&own.map(|(_, verdict)| verdict).collect::<Vec<_>>());
        text += &format!("\n{}: {summary}", printable(&players[side as usize]));
        value
    });
    (json!({ "line": line, "players": players, "moves": moves, "summary": summaries }), text + "\n")
}

fn summary(verdicts: &[&Verdict]) -> (Value, String) {
    let count = |mark| verdicts.iter().filter(|verdict| verdict.mark() == Some(mark)).count();
    let [inaccuracies, mistakes, blunders] = Mark::ALL.map(count);
    let points_lost = verdicts.iter().fold(0.0, |sum, verdict| sum + verdict.points_lost);
    (
        json!({ "inaccuracies": inaccuracies, "mistakes": mistakes, "blunders": blunders, "points_lost": points_lost }),
        format!(
            "inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}; {points_lost:.2} expected points lost"
        ),
    )
}
