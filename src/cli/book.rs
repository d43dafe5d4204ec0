//! `sigmacut book`.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::common::{Common, load_assets};
use super::limits::SearchLimits;
use crate::engine::book::file::Header;
use crate::engine::book::{Book, BookMove};
use crate::engine::{Assets, DisplayedScore, GameEntry, Playable, Searcher};
use crate::formats::Sifter;
use crate::game::Dialect;
use crate::games::GAMES;
use crate::io::progress::{advance, progress_bar};
use crate::io::{Interrupt, Interrupted, Output, Text, printable};
use crate::search::Limits;
use crate::training::book::{Draft, Grower, Popularity};

const EXAMPLES: &str = "\
Examples:
  sigmacut book show --position f5
  sigmacut book build games.pgn --output my.book --plies 12 --min-games 3
  sigmacut book grow my.book --positions 5000
  sigmacut book import book.dat --output edax.book";

const USUAL_NODES: u64 = 500_000;
const USUAL_GROWTH: u64 = 1000;
/// A ply costs a line one part in so many of a three-to-one lead.
const PLY_COST_PARTS: i32 = 16;
/// A kill loses the work of so long, or of so many times what it takes to save the book.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
const WORK_PER_SAVE: u32 = 20;

/// Make an opening book, or list its moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add the openings of games to a book, and search each new position; the same command resumes
    Build {
        /// Files of games, as `analyze` reads them
        #[arg(required = true, value_name = "GAMES")]
        files: Vec<PathBuf>,
        /// The book, which may be new
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
        /// Take this many plies of each game
        #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..=200))]
        plies: u16,
        /// Leave out a position that fewer games have reached
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
        min_games: u32,
        #[command(flatten, next_help_heading = "Limits (500,000 nodes by default)")]
        limits: SearchLimits,
    },
    /// Deepen a book's best lines by drop-out expansion; the same command resumes
    Grow {
        /// The book, which may be new
        file: PathBuf,
        /// Stop once the book holds this many positions [default: 1000 more than it has]
        #[arg(long)]
        positions: Option<u64>,
        /// Grow only what follows this position [default: the start position]
        #[arg(long, allow_hyphen_values = true)]
        position: Option<String>,
        /// The loss, in hundredths, that a line may have for each ply by which it is shorter; more makes a wider book
        /// [default: about 8 in chess and 75 in Othello]
        #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
        ply_cost: Option<u16>,
        #[command(flatten, next_help_heading = "Limits (500,000 nodes by default)")]
        limits: SearchLimits,
    },
    /// Add the positions of Edax's book.dat or Egaroucid's .egbk3 to a book
    Import {
        file: PathBuf,
        /// The book, which may be new [default: the file's name, ending in .book]
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// List a position's moves in a book of ours or a Polyglot book
    Show {
        /// [default: BookFile, or else the built-in book of Othello]
        file: Option<PathBuf>,
        /// A FEN, an OBF line, or moves from the start [default: the start position]
        #[arg(long, allow_hyphen_values = true)]
        position: Option<String>,
    },
}

impl Args {
    /// The game that the files are of, if they say.
    pub fn implied_game(&self, common: &Common) -> Option<&'static GameEntry> {
        let of_book = |path: &Path| {
            let file = File::open(Some(path).filter(|it| it.is_file())?).ok()?;
            GAMES.game(&Header::read(file).ok()??.0.game).ok()
        };
        match &self.action {
            Action::Build { files, output, .. } => {
                of_book(output).or_else(|| super::analyze::game_of_file(&files[0]))
            }
            Action::Grow { file, .. } | Action::Show { file: Some(file), .. } => of_book(file),
            Action::Show { file: None, .. } => match common.options().ok()?.book_file.as_str() {
                "" => GAMES.game("othello").ok(),
                path => of_book(path.as_ref()),
            },
            Action::Import { .. } => GAMES.game("othello").ok(),
        }
    }

    pub fn run<G: Playable>(self, common: &Common) -> Result<()> {
        let start: G = common.options()?.variant.start();
        match self.action {
            Action::Build { files, output, plies, min_games, limits } => {
                let workshop = Workshop::claim::<G>(&output, common)?;
                let (popularity, bad) = count_games(&start, &files, plies.into())?;
                workshop.search(&limits, |grower, bar| {
                    grower.build(popularity, min_games, |size| bar.set_length(size))
                })?;
                ensure!(bad == 0, "{bad} of the games could not be read");
                Ok(())
            }
            Action::Grow { file, positions, position, ply_cost, limits } => {
                let roots = [common.position::<G>(position.as_deref())?, start];
                Workshop::claim::<G>(&file, common)?.search(&limits, |grower, bar| {
                    let lead =
                        Searcher::new(grower.assets, grower.options.clone())?.three_to_one_lead(&roots[1]);
                    let size = positions.unwrap_or(grower.draft.len() + USUAL_GROWTH);
                    bar.set_length(size);
                    grower.grow(&roots, size, ply_cost.map_or(lead / PLY_COST_PARTS, i32::from))
                })
            }
            Action::Import { file, output } => {
                let mut workshop =
                    Workshop::claim::<G>(&output.unwrap_or_else(|| file.with_extension("book")), common)?;
                let mut input = BufReader::new(
                    File::open(&file).with_context(|| format!("cannot read {}", file.display()))?,
                );
                let imported = G::import_book(&mut input, &mut |position| workshop.draft.import(position));
                imported.with_context(|| file.display().to_string())?;
                workshop.finish::<G>()
            }
            Action::Show { file, position } => {
                show(common, file.as_deref(), &common.position::<G>(position.as_deref())?)
            }
        }
    }
}

/// With the number of games that were bad.
fn count_games<G: Playable>(like: &G, files: &[PathBuf], plies: usize) -> Result<(Popularity<G>, u64)> {
    let (mut popularity, mut bad) = (Popularity::new(), 0);
    for file in files {
        let text = Text::open_or_stdin(file)?;
        let mut sifter =
            Sifter::new(text.name(), if text.is_binary() { "game" } else { "line" }, log::Level::Error);
        let mut games = like.read_games(text);
        while let Some((_, record)) = sifter.next(&mut games)? {
            popularity.add(&record.start, record.moves().take(plies));
        }
        ensure!(sifter.sound > 0, "{} holds no game; is --game right?", file.display());
        bad += sifter.bad;
    }
    Ok((popularity, bad))
}

/// A book that this process alone may change.
struct Workshop<'a> {
    common: &'a Common,
    output: Output,
    draft: Draft,
    former_size: u64,
}

impl<'a> Workshop<'a> {
    fn claim<G: Playable>(path: &Path, common: &'a Common) -> Result<Self> {
        let output = Output::claim(path, "a book", |file| Header::read(file).is_ok_and(|it| it.is_some()))?;
        let is_new = path.metadata().map_or(true, |file| file.len() == 0);
        let draft = if is_new {
            Ok(Draft::default())
        } else {
            Book::open::<G>(path).and_then(|book| Draft::of(&book))
        };
        let draft = draft.with_context(|| path.display().to_string())?;
        Ok(Self { common, output, former_size: draft.len(), draft })
    }

    fn search<G: Playable>(
        mut self,
        limits: &SearchLimits,
        work: impl FnOnce(&mut Grower<G>, &ProgressBar) -> Result<()>,
    ) -> Result<()> {
        let mut options = self.common.options()?;
        options.threads = 1;
        let (assets, bar, interrupt) =
            (load_assets::<G>(&options)?, progress_bar(0, "positions"), Interrupt::catch()?);
        let (output, mut next_save) = (&mut self.output, Instant::now() + SAVE_INTERVAL);
        let mut grower = Grower {
            draft: self.draft,
            assets: &assets,
            options: &options,
            limits: limits.or(Limits { nodes: Some(USUAL_NODES), ..Limits::default() }),
            threads: self.common.job_threads()?,
            progress: &|size| {
                advance(&bar, size);
                !interrupt.has_come()
            },
            keep: &mut |draft| {
                let began = Instant::now();
                if began >= next_save {
                    output.write_with(|out| Ok(draft.write::<G>(out)?))?;
                    next_save = Instant::now() + SAVE_INTERVAL.max(began.elapsed() * WORK_PER_SAVE);
                }
                Ok(())
            },
        };
        work(&mut grower, &bar)?;
        self.draft = grower.draft;
        bar.finish_and_clear();
        self.finish::<G>()?;
        ensure!(!interrupt.has_come(), Interrupted("; the same command goes on".into()));
        Ok(())
    }

    fn finish<G: Playable>(mut self) -> Result<()> {
        self.output.write_with(|out| Ok(self.draft.write::<G>(out)?))?;
        let (positions, added) = (self.draft.len(), self.draft.len() - self.former_size);
        let text = format!("{} has {positions} positions, {added} of them new", self.output.path().display());
        self.common.print(&json!({ "positions": positions, "added": added }), printable(&text))
    }
}

fn show<G: Playable>(common: &Common, file: Option<&Path>, game: &G) -> Result<()> {
    let book = match file {
        Some(path) => Book::open::<G>(path).with_context(|| path.display().to_string())?,
        None => Assets::<G>::open_book(&common.options()?)?
            .with_context(|| format!("there is no built-in book of {}; name a file", G::NAME))?,
    };
    let (moves, side) = (book.moves(game), G::SIDES[game.side_to_move() as usize]);
    let total_weight: u32 = moves.iter().filter_map(|it| it.weight).map(u32::from).sum();
    let describe = |&BookMove { mv, score, weight, depth, is_exit }: &BookMove<G::Move>| {
        let name = game.written_move(mv);
        let worth = match (score.map(DisplayedScore::Centipawns), weight.unwrap_or(0)) {
            (Some(score), _) => {
                format!("{:>7}{}", score.signed(), if is_exit { "  leaves the book" } else { "" })
            }
            (None, weight) => {
                format!("{weight:7}  {:5.1}%", 100.0 * f64::from(weight) / f64::from(total_weight))
            }
        };
        let value =
            json!({ "move": name, "score": score, "weight": weight, "depth": depth, "leaves_book": is_exit });
        (value, format!("\n  {name:7}{worth}"))
    };
    let (values, rows): (Vec<Value>, String) = moves.iter().map(describe).unzip();
    let heading = match (values.is_empty(), total_weight) {
        (true, _) => "The book has no move for this position.".into(),
        (false, 0) => format!("Scores for {side}:"),
        (false, _) => format!("Weights of {side}'s moves:"),
    };
    let position = game.position_text(Dialect::Standard);
    common.print(
        &json!({ "position": position, "side": side, "moves": values, "entries": book.records().count }),
        heading + &rows,
    )
}
