//! `sigmacut analyze`.

mod games;
mod positions;
mod presentation;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::common::{Common, Usage, load_assets};
use crate::analysis::Analyst;
use crate::engine::{Playable, Shown};
use crate::formats::{GameTree, Recorded, Sifter, Source, ggf, problems, sgf};
use crate::games::{GameName, gomoku, othello};
use crate::io::{Text, stdout};
use crate::search::{Depth, Limits, MAX_DEPTH};

const EXAMPLES: &str = "\
Examples:
  sigmacut analyze --position '1. e4 c5 2. Nf3' --lines 5
  sigmacut analyze tactics.epd --movetime 500
  sigmacut analyze games.pgn --record annotated.pgn --graph games.svg
  sigmacut analyze --game othello --position f5d6c3 --depth 16";

const POSITION_TIME: Duration = Duration::from_millis(1000);
const MOVE_TIME: Duration = Duration::from_millis(200);
const USUAL_LINES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Contents {
    Suite,
    Games,
}

/// Find a position's best lines, score a suite, or find the mistakes of games; the status is 1 if part of the file is bad
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A suite (EPD, OBF, move strings) or games (PGN, GGF, transcripts, WTHOR, SGF, psq); - is standard input
    file: Option<PathBuf>,
    /// One position: a FEN, an OBF line, or moves from the start [default: the start position]
    #[arg(long, conflicts_with = "file", allow_hyphen_values = true)]
    position: Option<String>,
    /// What the file holds [default: told from its contents]
    #[arg(long = "as", value_name = "CONTENTS", requires = "file")]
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
    #[arg(long, short = 'o', value_name = "FILE", requires = "file", visible_aliases = ["output", "pgn", "ggf", "sgf"])]
    record: Option<PathBuf>,
    /// Draw the course of the games as SVG
    #[arg(long, value_name = "FILE", requires = "file", visible_alias = "plot")]
    graph: Option<PathBuf>,
}

impl Args {
    /// The game that the file's name stands for, if it stands for one.
    pub fn implied_game(&self) -> Option<GameName> {
        let path = self.file.as_ref()?;
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "obf" | "ggf" | "wtb" => Some(GameName::Othello),
            "psq" => Some(GameName::Gomoku),
            "sgf" => {
                let trees = Text::open(path).ok().filter(|_| path.is_file()).into_iter().flat_map(sgf::read);
                Some(
                    trees
                        .filter_map(|(_, tree)| game_of(&tree.ok()?).ok())
                        .next()
                        .unwrap_or(GameName::Gomoku),
                )
            }
            _ => None,
        }
    }

    pub fn run<G: Playable + Recorded>(self, common: &Common) -> Result<()> {
        let options = common.options()?;
        let like: G = options.variant.start();
        let lines = self.lines.map(usize::from).or(Some(options.multi_pv as usize).filter(|&it| it > 1));
        let mut analyst = Analyst::new(&load_assets::<G>(&options)?, options)?;
        let writes = self.record.is_some() || self.graph.is_some();
        if !writes {
            stdout::exit_when_closed()?;
        }
        let Some(path) = &self.file else {
            let (game, lines) = (common.position(self.position.as_deref())?, lines.unwrap_or(USUAL_LINES));
            return positions::one(common, &mut analyst, &game, self.limits(POSITION_TIME), lines);
        };
        let text = Text::open_or_stdin(path)?;
        let (name, is_binary, holds_games) =
            (text.name().to_owned(), text.is_binary(), G::holds_games(text.head()));
        ensure!(!is_binary || holds_games, "{name} is not text, and no file of {} games", G::NAME);
        let mut sifter = Sifter::new(&name, if is_binary { "game" } else { "line" }, log::Level::Error);
        let (noun, plural) = if is_binary
            || self.contents.map_or(writes || holds_games, |it| it == Contents::Games)
        {
            let checks_game =
                common.is_game_implied() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sgf"));
            let read = |source| {
                if checks_game && let Source::Tree(_, tree) = &source {
                    let game = game_of(tree)?.name();
                    ensure!(game == G::NAME, "this is a game of {game} among games of {}", G::NAME);
                }
                like.read_source(source)
            };
            let mut games = like.split_games(text).map(|(line, source)| (line, source.and_then(read)));
            games::review(common, &self, &mut analyst, self.limits(MOVE_TIME), || sifter.next(&mut games))?;
            ("game", "games")
        } else if writes {
            bail!(Usage("--record and --graph are for games, not for a suite".into()));
        } else {
            let (mut suite, limits) = (problems(&like, text), self.limits(POSITION_TIME));
            positions::suite(common, &mut analyst, limits, lines.unwrap_or(1), || sifter.next(&mut suite))?;
            ("position", "lines")
        };
        ensure!(sifter.sound > 0, "{name} holds no {noun}; is --game right?");
        ensure!(sifter.bad == 0, "{} of the {plural} could not be read", sifter.bad);
        Ok(())
    }

    fn limits(&self, usual: Duration) -> Limits {
        let usual = (self.depth.is_none() && self.nodes.is_none()).then_some(usual);
        let move_time = self.movetime.map(|time| Duration::from_millis(time.into())).or(usual);
        Limits { move_time, depth: self.depth, nodes: self.nodes, ..Limits::default() }
    }
}

/// GoGui does not say which game it has saved, but few moves are legal in Othello.
fn game_of(tree: &GameTree) -> Result<GameName> {
    let is_othello = || tree.tag("SZ") == Some("8") && othello::sgf::read(tree).is_ok();
    match tree.tag("GM") {
        Some(othello::sgf::GAME_TYPE) => Ok(GameName::Othello),
        Some(gomoku::sgf::GAME_TYPE) => Ok(GameName::Gomoku),
        Some("1") => bail!("GM[1] is a game of Go; if it is really Gomoku or Othello, say so with --game"),
        Some(_) if ggf::is_ggf(tree) => Ok(GameName::Othello),
        Some(other) => bail!("GM[{other}] is neither Gomoku nor Othello"),
        None => Ok(if is_othello() { GameName::Othello } else { GameName::Gomoku }),
    }
}

/// A score in hundredths and the moves to a mate, of which one is null.
fn score_and_mate(score: Shown) -> (Value, Value) {
    match score {
        Shown::Centipawns(hundredths) => (json!(hundredths), Value::Null),
        Shown::Mate(moves) => (Value::Null, json!(moves)),
    }
}
