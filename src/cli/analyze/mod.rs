//! `sigmacut analyze`.

mod games;
mod positions;
mod presentation;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::common::{Common, Usage, load_assets};
use crate::engine::{DisplayedScore, GameEntry, Playable, Searcher};
use crate::formats::{GameTree, Sifter, Source, problems, sgf};
use crate::games::GAMES;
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
    pub fn implied_game(&self) -> Option<&'static GameEntry> {
        let path = self.file.as_ref()?;
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        let sgf =
            Some(path).filter(|path| extension == "sgf" && path.is_file()).and_then(|it| Text::open(it).ok());
        let named = sgf.into_iter().flat_map(sgf::read).find_map(|(_, tree)| game_of(&tree.ok()?).ok());
        let game = GAMES.0.iter().find(|game| game.extensions.contains(&&*extension));
        named.or(game)
    }

    pub fn run<G: Playable>(self, common: &Common) -> Result<()> {
        let options = common.options()?;
        let like: G = options.variant.start();
        let lines = self.lines.map(usize::from).or(Some(options.multi_pv as usize).filter(|&it| it > 1));
        let mut searcher = Searcher::new(&load_assets::<G>(&options)?, options)?;
        let writes = self.record.is_some() || self.graph.is_some();
        if !writes {
            stdout::exit_when_closed()?;
        }
        let Some(path) = &self.file else {
            let (game, lines) = (common.position(self.position.as_deref())?, lines.unwrap_or(USUAL_LINES));
            return positions::one(common, &mut searcher, &game, self.limits(POSITION_TIME), lines);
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
                common.is_game_implied && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sgf"));
            let read = |source| {
                if checks_game && let Source::Tree(_, tree) = &source {
                    let game = game_of(tree)?.name;
                    ensure!(game == G::NAME, "this is a game of {game} among games of {}", G::NAME);
                }
                like.read_source(source)
            };
            let mut games = like.split_games(text).map(|(line, source)| (line, source.and_then(read)));
            games::review(common, &self, &mut searcher, self.limits(MOVE_TIME), || sifter.next(&mut games))?;
            ("game", "games")
        } else if writes {
            bail!(Usage("--record and --graph are for games, not for a suite".into()));
        } else {
            let (mut suite, limits) = (problems(&like, text), self.limits(POSITION_TIME));
            positions::suite(common, &mut searcher, limits, lines.unwrap_or(1), || sifter.next(&mut suite))?;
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

fn game_of(tree: &GameTree) -> Result<&'static GameEntry> {
    match (GAMES.0.iter().find(|game| (game.claims_sgf)(tree)), tree.tag("GM").unwrap_or_default()) {
        (Some(game), _) => Ok(game),
        (_, "1") => bail!("GM[1] is a game of Go; if it is really Gomoku or Othello, say so with --game"),
        (_, other) => bail!("GM[{other}] is neither Gomoku nor Othello"),
    }
}

/// A score in hundredths and the moves to a mate, of which one is null.
fn score_and_mate(score: DisplayedScore) -> (Option<i32>, Option<i32>) {
    match score {
        DisplayedScore::Centipawns(hundredths) => (Some(hundredths), None),
        DisplayedScore::Mate(moves) => (None, Some(moves)),
    }
}
