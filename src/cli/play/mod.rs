//! `sigmacut play`.

mod file;

use std::io::{self, StdinLock, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use self::file::GameFile;
use super::common::{Common, Usage, load_assets};
use crate::engine::{ELO_RANGE, FULL_SKILL, Playable, Searcher};
use crate::formats::Record;
use crate::game::Side;
use crate::io::{Lines, printable};
use crate::search::{Limits, Line};
use crate::tournament::Refereed;

const EXAMPLES: &str = "\
Examples:
  sigmacut play --level 3
  sigmacut play --game othello --side white --record my-games.ggf";

const COMMANDS: &str = "Type a move, or: moves, hint, undo, level N, board, resign, quit.";
/// Full strength.
const TOP_LEVEL: u64 = 10;
/// Where no book varies the opening, so many plies are chosen among so many nearly equal moves.
const VARIED_PLIES: usize = 6;
const OPENING_CHOICES: usize = 4;
const MAX_ENTRY_BYTES: usize = 4096;

/// Play against the engine in the terminal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Your side: white, black, first or second [default: the one to move]
    #[arg(long, visible_aliases = ["colour", "color"])]
    side: Option<String>,
    /// From 1, a beginner, to 10, full strength [default: 10, or what UCI_Elo or Skill Level says]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=TOP_LEVEL))]
    level: Option<u64>,
    /// The most milliseconds that the engine thinks about a move or a hint
    #[arg(long, value_name = "MS", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    movetime: u32,
    /// Where to start: a FEN, an OBF line, or moves [default: the start position]
    #[arg(long, allow_hyphen_values = true)]
    position: Option<String>,
    /// The file to add the game to, as PGN, GGF or SGF [default: a new one, named by the time]
    #[arg(long, short = 'o', value_name = "FILE", visible_aliases = ["output", "pgn", "ggf", "sgf"])]
    record: Option<PathBuf>,
}

impl Args {
    pub fn run<G: Playable + Refereed>(self, common: &Common) -> Result<()> {
        ensure!(!common.json, Usage("play is for a person, and has no --json".into()));
        let (mut options, game) = (common.options()?, common.position::<G>(self.position.as_deref())?);
        options.own_book |= !options.is_book_chosen;
        ensure!(game.outcome().is_none(), Usage("--position: the game is already over".into()));
        let now = chrono::Utc::now();
        let mut table = Sitting {
            common,
            person: self.side::<G>()?.unwrap_or(game.side_to_move()),
            limits: Limits {
                move_time: Some(Duration::from_millis(self.movetime.into())),
                answers_early: true,
                ..Limits::default()
            },
            seed: common.seed.unwrap_or(now.timestamp_micros() as u64),
            file: GameFile::new(self.record.as_deref(), &game, &now.format("%Y%m%d-%H%M%S").to_string())?,
            input: Lines::new(io::stdin().lock(), MAX_ENTRY_BYTES),
            searcher: Searcher::new(&load_assets::<G>(&options)?, options)?,
            record: Record::new(game.clone(), []),
            varied_plies: if self.position.is_none() { VARIED_PLIES } else { 0 },
            game,
        };
        self.level.into_iter().try_for_each(|level| table.set_level(level))?;
        table.play()
    }

    fn side<G: Playable>(&self) -> Result<Option<Side>> {
        let Some(name) = &self.side else { return Ok(None) };
        let is_named = |side: &Side| {
            [G::SIDES, ["first", "second"]].iter().any(|it| it[*side as usize].eq_ignore_ascii_case(name))
        };
        match [Side::First, Side::Second].into_iter().find(is_named) {
            None => bail!(Usage(format!("--side: expected {}, first or second", G::SIDES.join(", ")))),
            side => Ok(side),
        }
    }
}

/// How a game ended.
#[derive(Clone, Copy)]
struct Ending {
    winner: Option<Side>,
    reason: &'static str,
}

struct Sitting<'a, G: Playable> {
    common: &'a Common,
    searcher: Searcher<G>,
    limits: Limits,
    seed: u64,
    person: Side,
    varied_plies: usize,
    game: G,
    record: Record<G>,
    file: GameFile,
    input: Lines<StdinLock<'static>>,
}

impl<G: Playable + Refereed> Sitting<'_, G> {
    fn play(mut self) -> Result<()> {
        self.common.say(format!("You play {}. {COMMANDS}", G::SIDES[self.person as usize]))?;
        let ending = loop {
            let mover = self.game.side_to_move();
            if let Some(outcome) = self.game.outcome() {
                self.show_board()?;
                let lead = outcome.score(0).0;
                let winner = (lead != 0).then_some(if lead > 0 { mover } else { !mover });
                break Some(Ending { winner, reason: self.game.ending() });
            }
            let mv = if let Some(pass) = self.game.forced_pass() {
                let who = if mover == self.person { "You" } else { "Sigmacut" };
                self.common.say(format!("{who} must pass."))?;
                pass
            } else if mover == self.person {
                match self.ask()? {
                    Continue(mv) => mv,
                    Break(ending) => break ending,
                }
            } else {
                let mv = self.think()?;
                self.common.say(format!("Sigmacut plays {}.", self.game.written_move(mv)))?;
                mv
            };
            self.game.play(mv);
            self.record.push(mv);
            // After every move, so that Ctrl-C loses nothing.
            self.save(None);
        };
        self.conclude(ending)
    }

    fn think(&mut self) -> Result<G::Move> {
        let (game, searcher) = (&self.game, &mut self.searcher);
        if let Some(found) = searcher.book_move(game, Some(self.seed)) {
            return Ok(found.mv);
        }
        let margin = searcher.variety_margin(game);
        // A weaker level has its own noise.
        let is_varied = self.record.turns.len() < self.varied_plies
            && margin > 0
            && searcher.options.handicap().is_none();
        let mut lines =
            searcher.choose(game, self.limits, if is_varied { OPENING_CHOICES } else { 1 }, self.seed)?.lines;
        let (best, hundredths) =
            (lines[0].clone(), |line: &Line<_>| searcher.show(game, line.score).hundredths());
        let least = hundredths(&best).map(|score| score - margin).filter(|_| is_varied);
        lines.retain(|line| least.is_some() && hundredths(line) >= least);
        Ok(lines
            .choose(&mut ChaCha8Rng::seed_from_u64(self.seed ^ game.zobrist_key()))
            .unwrap_or(&best)
            .moves[0])
    }

    fn conclude(&mut self, ending: Option<Ending>) -> Result<()> {
        if let Some(Ending { winner, reason }) = ending {
            let verdict =
                winner.map_or("A draw", |side| if side == self.person { "You win" } else { "Sigmacut wins" });
            self.common.say(format!("{verdict}: {reason}."))?;
        } else if self.record.turns.is_empty() && self.file.path().is_none() {
            return Ok(());
        }
        let text = self.save(ending);
        match self.file.path() {
            Some(path) => self.common.say(format!("The game is saved in {}.", path.display())),
            None => {
                self.common.say(format!("The game could not be saved, so here it is:\n\n{}", text.trim_end()))
            }
        }
    }

    /// The person's move. If they leave instead, it breaks, with an ending if they resigned.
    fn ask(&mut self) -> Result<ControlFlow<Option<Ending>, G::Move>> {
        self.show_board()?;
        loop {
            let Some(entry) = self.prompt()? else {
                return Ok(Break(None));
            };
            match entry.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                ["quit" | "exit"] => return Ok(Break(None)),
                ["resign"] => {
                    return Ok(Break(Some(Ending { winner: Some(!self.person), reason: "resignation" })));
                }
                ["help" | "?"] => self.common.say(COMMANDS)?,
                ["board"] => self.show_board()?,
                ["moves"] => self.common.say(self.legal_moves())?,
                ["hint"] => self.hint()?,
                ["undo"] => self.undo()?,
                ["level", ref rest @ ..] => match rest.concat().parse() {
                    Ok(level @ 1..=TOP_LEVEL) => self.set_level(level)?,
                    _ => self.common.say(format!("The levels are 1 to {TOP_LEVEL}."))?,
                },
                _ => match self.game.read_move(entry.trim()) {
                    Ok(mv) => return Ok(Continue(mv)),
                    Err(_) => {
                        let shown: String = printable(entry.trim()).chars().take(40).collect();
                        self.common.say(format!(
                            "\"{shown}\" is not a legal move. {}\n{COMMANDS}",
                            self.legal_moves()
                        ))?;
                    }
                },
            }
        }
    }

    fn show_board(&self) -> Result<()> {
        self.common.say(format!("\n{}\n", self.game.board_for(self.person)))
    }

    fn legal_moves(&self) -> String {
        let mut names: Vec<_> =
            self.game.legal_moves().into_iter().map(|mv| self.game.written_move(mv)).collect();
        names.sort_by_key(|name| (name.chars().next(), name.len(), name.clone()));
        format!("Legal moves: {}", names.join(" "))
    }

    fn hint(&mut self) -> Result<()> {
        let line = self.searcher.search(&self.game, self.limits, 1).lines.swap_remove(0);
        let score = self.searcher.show(&self.game, line.score).signed();
        // A weaker level must not find the hint's search in its table.
        self.searcher.clear();
        self.common.say(format!("Hint: {} ({score})", self.game.written_move(line.moves[0])))
    }

    /// Goes back to before the person's last move that was no pass.
    fn undo(&mut self) -> Result<()> {
        let mut own_turns = self.record.turns.iter().enumerate().rev().skip(1).step_by(2);
        let Some((ply, _)) = own_turns.find(|(_, turn)| !G::is_pass(turn.mv)) else {
            return self.common.say("There is no move of yours to take back.");
        };
        self.record.truncate(ply);
        self.game = self.record.position();
        self.save(None);
        self.show_board()
    }

    fn set_level(&mut self, level: u64) -> Result<()> {
        let (least, most) = ELO_RANGE.into_inner();
        let elo = least + (most - least) * (level - 1) / (TOP_LEVEL - 1);
        self.searcher.options.set("UCI_LimitStrength", &(level < TOP_LEVEL).to_string())?;
        self.searcher.options.set("Skill Level", &FULL_SKILL.to_string())?;
        self.searcher.options.set("UCI_Elo", &elo.to_string())?;
        self.common.say(format!("Level {level} of {TOP_LEVEL}."))
    }

    /// Returns what was saved.
    fn save(&mut self, ending: Option<Ending>) -> String {
        let mut record = self.record.clone();
        let name = |side: Side| {
            (G::PLAYER_TAGS[side as usize], if side == self.person { "Player" } else { "Sigmacut" })
        };
        record.tree.add_tags([Side::First, Side::Second].map(name));
        if let Some(Ending { winner, reason }) = ending {
            let first_players_score = winner.map_or(0.5, |side| f64::from(side == Side::First));
            record.tree.add_tags(self.game.result_tag(first_players_score));
            record.comment(reason);
        }
        let text = G::write(&record);
        self.file.save(&text);
        text
    }

    /// `None` at the end of the input.
    fn prompt(&mut self) -> Result<Option<String>> {
        let number = self.game.move_number(self.record.turns.len());
        // With nobody to read the prompt, the game can still be saved.
        let _ = write!(io::stdout(), "{number} ").and_then(|()| io::stdout().flush());
        Ok(self.input.next_line()?.map(|line| String::from_utf8_lossy(line.bytes).replace('\u{feff}', "")))
    }
}
