//! `sigmacut genfens`, in the words that OpenBench uses.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::common::{Common, Usage, load_assets};
use crate::engine::Playable;
use crate::io::stdout;
use crate::search::{Limits, Unsupervised};
use crate::tournament::{OpeningSource, Openings, Refereed};
use crate::training::SelfPlay;

/// Of a book's openings.
const MIN_SAMPLE: usize = 1000;
const MAX_SAMPLE: usize = 10_000;
const NODES: u64 = 2000;
/// Random moves after a book's position, and one more in every other opening.
const PLIES_AFTER_BOOK: usize = 2;
/// A book without a level position must not stall the run.
const MAX_TRIES: usize = 50;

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
    let flags = arguments[2..].iter().filter(|argument| *argument != "quit").cloned();
    let words = command.split(' ').skip(1).skip_while(|word| word.is_empty()).map(OsString::from);
    let head = [arguments[0].clone(), "genfens".into()];
    head.into_iter().chain(flags).chain(["--".into()]).chain(words).collect()
}

impl Args {
    pub fn run<G: Playable + SelfPlay + Refereed>(self, common: &Common) -> Result<()> {
        let options = common.options()?;
        let (seed, book) = self.seed_and_book(options.seed)?;
        let plies = if book.is_some() { PLIES_AFTER_BOOK } else { *G::OPENING_PLIES.start() };
        let sample_size = (2 * self.count as usize).clamp(MIN_SAMPLE, MAX_SAMPLE);
        stdout::exit_when_closed()?;
        let source = OpeningSource::sample_of(book, sample_size);
        let mut openings = Openings::load::<G>(&source, options.variant, Path::new(""), seed)?;
        let (mut pool, mut numbers) = (load_assets::<G>(&options)?.pool(&options)?, 1..);
        for index in 0..self.count as usize {
            openings.random_plies = plies + index % 2;
            let mut candidates =
                numbers.by_ref().take(MAX_TRIES).map(|number| openings.of_pair::<G>(number).position::<G>());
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
        let (mut book, mut rest) = (None, &self.settings[..]);
        while let [key, after @ ..] = rest {
            let value = after.first().map_or("", String::as_str);
            let taken = match key.as_str() {
                "" => 0,
                "seed" if let Ok(number) = value.parse() => {
                    seed = number;
                    1
                }
                "book" if !after.is_empty() => {
                    // A path may have spaces, and further arguments may follow it.
                    let length = (2..=after.len())
                        .rfind(|&words| Path::new(&after[..words].join(" ")).is_file())
                        .unwrap_or(1);
                    book = Some(after[..length].join(" "));
                    length
                }
                _ if book.is_some() => {
                    log::warn!("{key:?} is ignored");
                    0
                }
                _ => bail!(Usage(format!("expected seed NUMBER or book FILE, not {:?}", rest.join(" ")))),
            };
            rest = &after[taken..];
        }
        Ok((seed, book.filter(|path| path != "None").map(PathBuf::from)))
    }
}
