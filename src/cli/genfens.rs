//! `sigmacut genfens`, in the words that OpenBench uses.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::common::{Common, Usage, load_assets};
use crate::engine::Playable;
use crate::league::play::{OpeningSource, Openings, Refereed};
use crate::learning::SelfPlay;
use crate::search::{Limits, Unsupervised};

const NODES: u64 = 2000;
/// Random moves after a book's position, and one more in every other opening.
const PLIES_AFTER_BOOK: usize = 2;
/// A book without a level position must not stall the run.
const MOST_TRIES: u64 = 50;

/// Print random, roughly level openings as `info string genfens POSITION`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sigmacut \"genfens 100 seed 7 book None\" quit")]
pub struct Args {
    /// How many
    count: u32,
    /// `seed NUMBER`, and `book FILE` or `book None`
    #[arg(value_name = "KEY VALUE")]
    settings: Vec<String>,
}

/// OpenBench passes the whole command as one argument, and `quit` as another.
pub fn split_command(arguments: Vec<OsString>) -> Vec<OsString> {
    let Some(command) = arguments.get(1).and_then(|it| it.to_str()).filter(|it| it.starts_with("genfens "))
    else {
        return arguments;
    };
    // A book's path may have spaces.
    let (words, book) =
        command.split_once(" book ").map_or((command, None), |(words, book)| (words, Some(book.trim())));
    let words =
        words.split_whitespace().chain(book.into_iter().flat_map(|book| ["book", book])).map(OsString::from);
    let others = arguments[2..].iter().filter(|argument| *argument != "quit").cloned();
    arguments[..1].iter().cloned().chain(words).chain(others).collect()
}

impl Args {
    pub fn run<G: Playable + SelfPlay + Refereed>(self, common: &Common) -> Result<()> {
        let options = common.options()?;
        let (seed, book) = self.seed_and_book(options.seed)?;
        let plies = if book.is_some() { PLIES_AFTER_BOOK } else { *G::OPENING_PLIES.start() };
        let load = |plies| {
            Openings::load::<G>(
                &OpeningSource::new(book.clone(), plies as u8),
                options.variant,
                Path::new(""),
                seed,
            )
        };
        let (by_side, mut pool) =
            ([load(plies)?, load(plies + 1)?], load_assets::<G>(&options)?.pool(&options)?);
        let mut numbers = 1..;
        for index in 0..self.count as usize {
            let openings = &by_side[index % 2];
            let mut candidates = numbers
                .by_ref()
                .take(MOST_TRIES as usize)
                .map(|number| openings.of_pair::<G>(number).position::<G>());
            let is_level = |game: &G| {
                let report = pool.search(game, &Limits::about_nodes(NODES).into(), &mut Unsupervised);
                report.lines[0].score.0.abs() <= G::OPENING_SCORE_LIMIT
            };
            let text = candidates
                .find(is_level)
                .context("the openings are all lopsided")?
                .position_text(openings.dialect);
            common.print(&text, format!("info string genfens {text}"))?;
        }
        Ok(())
    }

    fn seed_and_book(&self, mut seed: u64) -> Result<(u64, Option<PathBuf>)> {
        let mut book = None;
        for setting in self.settings.chunks(2) {
            match setting.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["seed", number] if let Ok(number) = number.parse() => seed = number,
                ["book", path] => book = (path != "None").then(|| path.into()),
                _ => bail!(Usage(format!("expected seed NUMBER or book FILE, not {:?}", setting.join(" ")))),
            }
        }
        Ok((seed, book))
    }
}
