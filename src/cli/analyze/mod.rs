//! `sigmacut analyze`.

mod games;
mod positions;

use std::fs::File;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::common::{Common, Usage, load_assets};
use crate::analysis::Analyst;
use crate::engine::{Playable, Shown};
use crate::games::GameName;
use crate::io::printable;
use crate::io::read_text;
use crate::learning::text::whole_bytes;
use crate::learning::text::whole_text;
use crate::records::{Items, Recorded, problems};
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
            "sgf" if read_text(path).is_ok_and(|text| text.contains("GM[2]")) => Some(GameName::Othello),
            "obf" | "ggf" | "wtb" => Some(GameName::Othello),
            "psq" | "sgf" => Some(GameName::Gomoku),
            _ => None,
        }
    }

    pub fn run<G: Playable + Recorded>(self, common: &Common) -> Result<()> {
        let options = common.options()?;
        let like: G = options.variant.start();
        let chosen_lines =
            self.lines.map(usize::from).or(Some(options.multi_pv as usize).filter(|&it| it > 1));
        let mut analyst = Analyst::new(&load_assets::<G>(&options)?, options)?;
        let Some(path) = &self.file else {
            let (game, lines) =
                (common.position(self.position.as_deref())?, chosen_lines.unwrap_or(USUAL_LINES));
            return positions::one(common, &mut analyst, &game, self.limits(POSITION_TIME), lines);
        };
        let (name, bytes) = read(path)?;
        let text = whole_text(Cursor::new(bytes.clone())).with_context(|| name.clone())?;
        let binary = G::read_binary_games(&bytes);
        ensure!(
            binary.is_some() || !text.contains('\0'),
            "{name} is not text, and no file of {} games",
            G::NAME
        );
        let writes = self.record.is_some() || self.graph.is_some();
        if binary.is_some()
            || self.contents.map_or(writes || G::holds_games(&text), |it| it == Contents::Games)
        {
            let unit = if binary.is_some() { "game" } else { "line" };
            let games = binary.unwrap_or_else(|| like.read_games(&text)).with_context(|| name.clone())?;
            let (games, faults) = sound_items(games, &name, unit, "game")?;
            let work = games::Work { common, limits: self.limits(MOVE_TIME), input: &bytes, args: &self };
            work.run(&mut analyst, games)?;
            ensure!(faults == 0, "{faults} of the games could not be read");
        } else if writes {
            bail!(Usage("--record and --graph are for games, not for a suite".into()));
        } else {
            let (suite, faults) = sound_items(problems(&like, &text), &name, "line", "position")?;
            positions::suite(
                common,
                &mut analyst,
                &suite,
                self.limits(POSITION_TIME),
                chosen_lines.unwrap_or(1),
            )?;
            ensure!(faults == 0, "{faults} of the lines could not be read");
        }
        Ok(())
    }

    fn limits(&self, usual: Duration) -> Limits {
        let usual = (self.depth.is_none() && self.nodes.is_none()).then_some(usual);
        let move_time = self.movetime.map(|time| Duration::from_millis(time.into())).or(usual);
        Limits { move_time, depth: self.depth, nodes: self.nodes, ..Limits::default() }
    }
}

fn read(path: &Path) -> Result<(String, Vec<u8>)> {
    if path.as_os_str() == "-" {
        return Ok(("standard input".into(), whole_bytes(io::stdin())?));
    }
    let bytes = File::open(path).map_err(Into::into).and_then(whole_bytes);
    Ok((path.display().to_string(), bytes.with_context(|| format!("cannot read {}", path.display()))?))
}

/// The items that could be read, and how many could not. Those are named at once.
fn sound_items<T>(items: Items<T>, file: &str, unit: &str, noun: &str) -> Result<(Vec<(usize, T)>, usize)> {
    const MOST_NAMED: usize = 20;
    let (mut sound, mut faults) = (Vec::new(), 0);
    for (place, item) in items {
        match item {
            Ok(item) => sound.push((place, item)),
            Err(error) if faults < MOST_NAMED => {
                log::error!("{file}, {unit} {place}: {}", printable(&format!("{error:#}")));
                faults += 1;
            }
            Err(_) => faults += 1,
        }
    }
    ensure!(!sound.is_empty(), "{file} holds no {noun}; is --game right?");
    Ok((sound, faults))
}

/// A score in hundredths and the moves to a mate, of which one is null.
fn score_and_mate(score: Shown) -> (Value, Value) {
    match score {
        Shown::Centipawns(hundredths) => (json!(hundredths), Value::Null),
        Shown::Mate(moves) => (Value::Null, json!(moves)),
    }
}
