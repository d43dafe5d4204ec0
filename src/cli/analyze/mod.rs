//! `sigmacut analyze`.

mod checkpoint;
mod games;
mod inputs;
mod outputs;
mod positions;
mod reviewers;
mod sheet;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use self::inputs::InputFile;
use super::common::{Common, Usage, load_assets};
use crate::engine::{GameEntry, Playable, Searcher};
use crate::formats::{GameTree, sgf};
use crate::games::GAMES;
use crate::io::{Text, stdout};
use crate::search::{Depth, Limits, MAX_DEPTH, Request};

const EXAMPLES: &str = "\
Examples:
  sigmacut analyze --position '1. e4 c5 2. Nf3' --lines 5
  sigmacut analyze tactics.epd --movetime 500
  sigmacut analyze games.pgn --record annotated.pgn --report review.html
  sigmacut analyze 2025.pgn 2026.pgn --player Morphy --threads 4
  sigmacut analyze --game othello --position f5d6c3 --depth 16";

const POSITION_TIME: Duration = Duration::from_millis(1000);
const MOVE_TIME: Duration = Duration::from_millis(200);
const USUAL_LINES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Contents {
    Suite,
    Games,
}

/// Find a position's best lines, score a suite, or find the mistakes of games; the status is 1 if part of the file is bad
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A suite (EPD, OBF, move strings) or games (PGN, GGF, transcripts, WTHOR, SGF, psq); - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// One position: a FEN, an OBF line, or moves from the start [default: the start position]
    #[arg(long, conflicts_with = "files", allow_hyphen_values = true)]
    position: Option<String>,
    /// Consider only these moves of the position, as in e4,d4
    #[arg(long, value_delimiter = ',', num_args = 1.., conflicts_with = "files")]
    moves: Vec<String>,
    /// Review only the Nth game of each file
    #[arg(long, value_name = "N", requires = "files", value_parser = clap::value_parser!(u32).range(1..))]
    number: Option<u32>,
    /// Review only this player's games, and sum them up; a word of the name is enough
    #[arg(long, value_name = "NAME", requires = "files")]
    player: Option<String>,
    /// What the files hold [default: told from their contents]
    #[arg(long = "as", value_name = "CONTENTS", requires = "files")]
    contents: Option<Contents>,
    /// Lines to show for each position [default: MultiPV; 3 for one position]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=500))]
    lines: Option<u16>,
    /// Milliseconds for each search [default without other limits: 1000, and 200 in games]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// The depth of each search
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<Depth>,
    /// The nodes of each search
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Write the games with annotations, as PGN, GGF or SGF
    #[arg(long, short = 'o', value_name = "FILE", requires = "files", visible_aliases = ["output", "pgn", "ggf", "sgf"])]
    record: Option<PathBuf>,
    /// Draw the course of the games as SVG
    #[arg(long, value_name = "FILE", requires = "files", visible_alias = "plot")]
    graph: Option<PathBuf>,
    /// Write a web page on which to step through the games
    #[arg(long, value_name = "FILE", requires = "files")]
    report: Option<PathBuf>,
}

impl Args {
    /// The game that the files' names stand for, if they stand for one.
    pub fn implied_game(&self) -> Option<&'static GameEntry> {
        self.files.iter().find_map(|path| game_of_file(path))
    }

    pub fn run<G: Playable>(self, common: &Common) -> Result<()> {
        if self.outputs().is_empty() {
            stdout::exit_when_closed()?;
        }
        // A slip in the last name should not cost the work on the files before it.
        if let Some(missing) = self.files.iter().skip(1).find(|path| !path.exists()) {
            Text::open_or_stdin(missing)?;
        }
        let mut files =
            self.files.iter().map(|path| Ok((path.as_path(), InputFile::open::<G>(path, &self)?)));
        let first = files.next().transpose()?;
        let contents = first.as_ref().map(|(_, file)| file.contents);
        let files = first.map(Ok).into_iter().chain(files);
        if contents == Some(Contents::Games) {
            return games::review::<G>(common, &self, self.limits(MOVE_TIME), files);
        } else if self.needs_games() {
            bail!(Usage(
                "--record, --graph, --report, --player and --number are for games, not for a suite".into()
            ));
        }
        let (options, limits) = (common.options()?, self.limits(POSITION_TIME));
        let lines = self.lines.map(usize::from).or(Some(options.multi_pv as usize).filter(|&it| it > 1));
        let mut searcher = Searcher::new(&load_assets::<G>(&options)?, options)?;
        if contents.is_some() {
            return positions::suites(common, &mut searcher, limits, lines.unwrap_or(1), files);
        }
        let game: G = common.position(self.position.as_deref())?;
        let only_moves =
            self.moves.iter().flat_map(|names| names.split_whitespace()).map(|name| game.read_move(name));
        let only_moves: Vec<_> =
            only_moves.collect::<Result<_, _>>().map_err(|error| Usage(format!("--moves: {error}")))?;
        let lines = lines.unwrap_or(if only_moves.is_empty() { USUAL_LINES } else { only_moves.len() });
        positions::one(common, &mut searcher, &game, Request { lines, only_moves, ..limits.into() })
    }

    fn outputs(&self) -> Vec<&Path> {
        [&self.record, &self.graph, &self.report].into_iter().filter_map(Option::as_deref).collect()
    }

    fn needs_games(&self) -> bool {
        !self.outputs().is_empty() || self.player.is_some() || self.number.is_some()
    }

    /// Whether `name` has every word of `--player`, in any order and case.
    fn is_player(&self, name: &str) -> bool {
        let words = |name: &str| -> Vec<String> {
            name.replace(',', " ").split_whitespace().map(str::to_lowercase).collect()
        };
        self.player.as_ref().is_some_and(|wanted| words(wanted).iter().all(|word| words(name).contains(word)))
    }

    fn limits(&self, usual: Duration) -> Limits {
        let usual = (self.depth.is_none() && self.nodes.is_none()).then_some(usual);
        let move_time = self.movetime.map(|time| Duration::from_millis(time.into())).or(usual);
        Limits { move_time, depth: self.depth, nodes: self.nodes, ..Limits::default() }
    }
}

/// The game that a file's name, or the first game in an SGF file, stands for.
pub fn game_of_file(path: &Path) -> Option<&'static GameEntry> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    let sgf =
        Some(path).filter(|path| extension == "sgf" && path.is_file()).and_then(|it| Text::open(it).ok());
    let named = sgf.into_iter().flat_map(sgf::read).find_map(|(_, tree)| game_of(&tree.ok()?).ok());
    named.or(GAMES.0.iter().find(|game| game.extensions.contains(&&*extension)))
}

fn game_of(tree: &GameTree) -> Result<&'static GameEntry> {
    match (GAMES.0.iter().find(|game| (game.claims_sgf)(tree)), tree.tag("GM").unwrap_or_default()) {
        (Some(game), _) => Ok(game),
        (_, "1") => bail!("GM[1] is a game of Go; if it is really Gomoku or Othello, say so with --game"),
        (_, other) => bail!("GM[{other}] is neither Gomoku nor Othello"),
    }
}

fn is_sgf(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sgf"))
}
