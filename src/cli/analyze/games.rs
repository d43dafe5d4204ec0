//! `analyze` on whole games.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use crossbeam_channel::Receiver;
use indicatif::ProgressBar;
use serde_json::json;

use super::Args;
use super::checkpoint::Checkpoint;
use super::inputs::{Input, InputFile, read_games};
use super::outputs::Outputs;
use super::reviewers::Reviewers;
use super::sheet::score_sheet;
use crate::analysis::{Review, Summary, description};
use crate::cli::common::{Common, load_assets};
use crate::engine::options::Options;
use crate::engine::{Assets, Playable};
use crate::io::progress::progress_count;
use crate::io::{printable, sibling};
use crate::search::Limits;

/// Each thread but the first has so many games read ahead for it, so that a long game leaves none idle.
const GAMES_AHEAD: usize = 8;

pub fn review<'a, G: Playable>(
    common: &Common,
    args: &Args,
    limits: Limits,
    files: impl Iterator<Item = Result<(&'a Path, InputFile)>>,
) -> Result<()> {
    let options = common.options()?;
    let mut run = Run::<G> {
        common,
        args,
        limits,
        assets: load_assets(&options)?,
        options,
        outputs: Outputs::claim::<G>(args)?,
        checkpoint: None,
        reviewers: None,
        pending: VecDeque::new(),
        games: 0,
        players: BTreeMap::new(),
        bar: progress_count("moves"),
    };
    let mut unread = 0;
    for file in files {
        unread += read_games(common, args, file?, |input| run.take(input))?;
    }
    run.finish()?;
    ensure!(unread == 0, "{unread} of the games could not be read");
    Ok(())
}

enum Progress {
    Waiting,
    Asked(Receiver<Review>),
    Recalled(Review),
}

/// Games come in one at a time, and their reviews go out in the same order.
struct Run<'a, G: Playable> {
    common: &'a Common,
    args: &'a Args,
    limits: Limits,
    assets: Assets<G>,
    options: Options,
    outputs: Outputs,
    checkpoint: Option<Checkpoint>,
    /// Started once it is known whether there is a game for each thread.
    reviewers: Option<Reviewers<G>>,
    pending: VecDeque<(Input<G>, Progress)>,
    games: u64,
    /// Those whom `--player` names.
    players: BTreeMap<String, Summary>,
    bar: ProgressBar,
}

impl<G: Playable> Run<'_, G> {
    fn take(&mut self, input: Input<G>) -> Result<()> {
        if self.games == 0 {
            self.checkpoint =
                self.args.outputs().first().map(|path| self.open_checkpoint(path)).transpose()?;
        }
        self.games += 1;
        // A checkpoint is of no more use once it has lacked a game.
        let is_in_step = self.pending.iter().all(|(_, progress)| matches!(progress, Progress::Recalled(_)));
        let recalled = match &mut self.checkpoint {
            Some(checkpoint) if is_in_step => checkpoint.recall(&input.record)?,
            _ => None,
        };
        self.pending.push_back((input, recalled.map_or(Progress::Waiting, Progress::Recalled)));
        if self.pending.len() > GAMES_AHEAD * (self.options.threads as usize - 1) {
            self.show_next()
        } else {
            Ok(())
        }
    }

    fn open_checkpoint(&self, output: &Path) -> Result<Checkpoint> {
        let Limits { move_time, depth, nodes, .. } = self.limits;
        let options: Vec<_> = self.common.assignments().map(|it| [it.name, it.value]).collect();
        let movetime = move_time.map(|it| it.as_millis() as u64);
        let settings = json!({ "movetime": movetime, "depth": depth, "nodes": nodes, "options": options });
        Checkpoint::open(sibling(output, ".checkpoint"), &settings)
    }

    fn show_next(&mut self) -> Result<()> {
        let count = self.pending.len().min(self.options.threads as usize);
        let reviewers = match &mut self.reviewers {
            Some(reviewers) => reviewers,
            none => {
                none.insert(Reviewers::start(&self.assets, &self.options, count, self.limits, &self.bar)?)
            }
        };
        for (input, progress) in self.pending.iter_mut().filter(|it| matches!(it.1, Progress::Waiting)) {
            *progress = Progress::Asked(reviewers.ask(input.record.clone()));
        }
        let (input, review) = match self.pending.pop_front() {
            Some((input, Progress::Recalled(review))) => (input, review),
            Some((input, Progress::Asked(answer))) => {
                let review = answer.recv().context("a search has failed")?;
                self.checkpoint.iter_mut().try_for_each(|it| it.keep(&input.record, &review))?;
                (input, review)
            }
            _ => return Ok(()),
        };
        let (record, mut value) = (&input.record, description::of_review(&input.record, &review));
        (value["file"], value["line"]) = (json!(input.file), json!(input.line));
        self.bar.suspend(|| self.common.print(&value, score_sheet(record, &review)))?;
        for (name, summary) in record.players().into_iter().zip(Summary::of_game(record, &review)) {
            if self.args.is_player(&name) {
                self.players.entry(name).or_default().add(&summary);
            }
        }
        self.outputs.add(input, &review).context("cannot write a temporary file")
    }

    fn finish(mut self) -> Result<()> {
        while !self.pending.is_empty() {
            self.show_next()?;
        }
        self.bar.finish_and_clear();
        if self.games == 0 {
            ensure!(
                self.args.player.is_none(),
                "no game has a player {:?}",
                self.args.player.as_deref().unwrap_or_default()
            );
            return Ok(());
        }
        for (name, summary) in &self.players {
            let games = if summary.games == 1 { "game" } else { "games" };
            let text = format!("{} in {} {games}: {summary}", printable(name), summary.games);
            self.common
                .print(&json!({ "player": name, "games": summary.games, "summary": summary }), text)?;
        }
        self.outputs.finish()?;
        self.checkpoint.map_or(Ok(()), Checkpoint::remove)
    }
}
