//! The Go Text Protocol, version 2, as Quarry and GoGui speak it. One command is answered before the next is read.

mod clock;
mod gomoku;
mod load;
mod othello;
mod syntax;
mod table;

use std::time::Instant;

use self::clock::Timer;
use self::syntax::{PASS, Request, Response, colour, number, seconds};
use self::table::Table;
use super::conversation::{Frontend, Link};
use super::lines::Line;
use super::one_line;
use crate::engine::options::{Effect, OptionError, Options};
use crate::engine::{Command, Event, Go, Info};
use crate::game::{Notation, Side};
use crate::games::gomoku::{Gomoku, Size};
use crate::games::othello::Othello;
use crate::games::{GameName, Variant};

const COMMANDS: &str = "\
    protocol_version name version known_command list_commands quit boardsize clear_board komi play genmove undo \
    time_settings time_left final_score final_status_list loadsgf reg_genmove showboard list_games set_game \
    gogui-rules_game_id gogui-rules_board gogui-rules_board_size gogui-rules_legal_moves gogui-rules_side_to_move \
    gogui-rules_final_result gogui-rules_captured_count sigmacut-set sigmacut-last_search";

fn is_known(name: &str) -> bool {
    COMMANDS.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

/// Only in GTP does a line begin with a number.
pub fn is_command(text: &str) -> bool {
    Request::parse(text)
        .is_some_and(|request| is_known(&request.name) || !request.id.is_empty() && !request.name.is_empty())
}

/// What the engine is busy with.
enum Pending {
    /// Anything but a search, with the answer so far.
    Chore(Response),
    Move {
        side: Side,
        is_played: bool,
        asked: Instant,
    },
}

pub struct Gtp {
    variant: Variant,
    table: Table,
    /// What a game begins with, and each side's time in this one.
    fresh_timer: Timer,
    timers: [Timer; 2],
    /// Of the command that is being answered.
    id: String,
    pending: Option<Pending>,
    last_search: Option<Info>,
    /// The engine is still taking the options that it starts with, whose errors are no command's.
    is_starting: bool,
    has_quit: bool,
}

impl Gtp {
    pub(super) fn new(variant: Variant, link: &mut Link) -> Self {
        link.send(Command::Relay(String::new()));
        Self {
            variant,
            table: fresh_table(variant),
            fresh_timer: Timer::default(),
            timers: Default::default(),
            id: String::new(),
            pending: None,
            is_starting: true,
            last_search: None,
            has_quit: false,
        }
    }

    /// The commands that change nothing. `None` for any other.
    fn tell(&self, request: &Request) -> Option<Response> {
        let Self { table, .. } = self;
        Some(Ok(match request.name.as_str() {
            "protocol_version" => "2".into(),
            "name" => "Sigmacut".into(),
            "version" => env!("CARGO_PKG_VERSION").into(),
            "known_command" => return Some(request.words::<1>().map(|[name]| is_known(name).to_string())),
            "list_commands" => COMMANDS.replace(' ', "\n"),
            "list_games" => "Othello\nGomoku".into(),
            "showboard" => format!("\n{}", table.position.drawing()),
            "final_score" => return Some(table.score().ok_or_else(|| "cannot score".into())),
            "final_status_list" => match request.arguments.as_str() {
                "alive" => return Some(table.vertices(&table.position.occupied(), "\n")),
                "dead" | "seki" => String::new(),
                _ => return Some(Err("syntax error: the statuses are alive, dead and seki".into())),
            },
            "gogui-rules_game_id" => table.position.title().into(),
            "gogui-rules_board" => table.position.rows().join("\n"),
            "gogui-rules_board_size" => table.position.rows().len().to_string(),
            "gogui-rules_legal_moves" => return Some(table.vertices(&table.position.move_names(), " ")),
            "gogui-rules_side_to_move" => Othello::SIDES[table.position.mover() as usize].into(),
            "gogui-rules_final_result" => table.score().unwrap_or_else(|| "The game is not over.".into()),
            "gogui-rules_captured_count" if self.variant.game == GameName::Othello => table.counts(),
            "gogui-rules_captured_count" => "0 0".into(),
            "sigmacut-last_search" => {
                return Some(self.last_search.as_ref().map(summary).ok_or_else(|| "no search yet".into()));
            }
            _ => return None,
        }))
    }

    /// Leaves something pending if the answer is the engine's to give.
    fn obey(&mut self, request: &Request, link: &mut Link) -> Response {
        match request.name.as_str() {
            "quit" => {
                self.has_quit = true;
                link.send(Command::Quit(Instant::now()));
            }
            "set_game" => match request.arguments.to_lowercase().as_str() {
                "othello" | "reversi" => {
                    self.start(Variant { game: GameName::Othello, ..self.variant }, link)
                }
                "gomoku" => self.start(Variant { game: GameName::Gomoku, ..self.variant }, link),
                _ => return Err("unsupported game".into()),
            },
            "boardsize" => {
                let length = usize::try_from(number::<i64>(request.words::<1>()?[0])?).unwrap_or(0);
                match (self.variant.game, Size::new(length, length)) {
                    (GameName::Gomoku, Ok(size)) => self.start(Variant { size, ..self.variant }, link),
                    (GameName::Othello, _) if length == othello::SIZE => self.start(self.variant, link),
                    _ => return Err("unacceptable size".into()),
                }
            }
            "clear_board" => self.start(self.variant, link),
            // Clients send Go's komi whatever the game.
            "komi" => drop(number::<f64>(request.words::<1>()?[0])?),
            "play" => {
                let [side, mv] = request.words()?;
                self.table.play(colour(side)?, mv).map_err(|cause| fixed_reply("illegal move", &cause))?;
            }
            "undo" => self.table.undo()?,
            "genmove" | "reg_genmove" => {
                return self.think(colour(request.words::<1>()?[0])?, request.name == "genmove", link);
            }
            "time_settings" => {
                let [main, period, moves] = request.words()?;
                self.fresh_timer = Timer::new(seconds(main)?, seconds(period)?, number(moves)?);
                self.timers = [self.fresh_timer; 2];
            }
            "time_left" => {
                let [side, time, moves] = request.words()?;
                self.timers[colour(side)? as usize].correct(seconds(time)?, number(moves)?);
            }
            "loadsgf" => self.load(request)?,
            "sigmacut-set" => self.set(&request.arguments, link)?,
            _ => return Err("unknown command".into()),
        }
        Ok(String::new())
    }

    fn load(&mut self, request: &Request) -> Response<()> {
        request.words::<1>()?;
        self.table = load::load(&request.arguments, self.variant)
            .map_err(|cause| fixed_reply("cannot load file", &format!("{}: {cause:#}", request.arguments)))?;
        if self.variant.game == GameName::Gomoku {
            let rows = self.table.position.rows();
            self.variant.size = Size::new(rows[0].len(), rows.len())?;
        }
        Ok(())
    }

    fn start(&mut self, variant: Variant, link: &mut Link) {
        if std::mem::replace(&mut self.variant, variant).game != variant.game {
            link.send(Command::SetOption { name: "UCI_Variant".into(), value: variant.in_uci().1.into() });
        }
        (self.table, self.timers) = (fresh_table(variant), [self.fresh_timer; 2]);
        self.wait_for(Command::NewGame, link);
    }

    /// Both the name and the value may hold spaces, so the name is the first run of words that is one.
    fn set(&mut self, text: &str, link: &mut Link) -> Response<()> {
        let ends = text.match_indices(char::is_whitespace).map(|(end, _)| end).take(8).chain([text.len()]);
        for (name, value) in ends.map(|end| text.split_at(end)) {
            let mut options = Options::default();
            options.variant = self.variant;
            match options.set(name, value) {
                Ok(Effect::ChangeGame) if options.variant.game == GameName::Chess => {
                    return Err("unsupported game".into());
                }
                Ok(Effect::ChangeGame) => self.start(options.variant, link),
                Ok(_) => self.wait_for(Command::SetOption { name: name.into(), value: value.into() }, link),
                Err(OptionError::Unknown(_)) => continue,
                Err(error) => return Err(error.to_string()),
            }
            return Ok(());
        }
        Err(format!("unknown option in {text:?}"))
    }

    /// The answer waits, so that the work is done before any clock runs.
    fn wait_for(&mut self, chore: Command, link: &mut Link) {
        link.send(chore);
        link.send(Command::Relay(String::new()));
        self.pending = Some(Pending::Chore(Ok(String::new())));
    }

    fn think(&mut self, side: Side, is_played: bool, link: &mut Link) -> Response {
        let asked = Instant::now();
        let Some(question) = self.table.position.question(side)? else {
            return self.choose(side, PASS.into(), is_played, asked);
        };
        link.send(question);
        link.send(Command::Go(
            Go { limits: self.timers[side as usize].limits(), lines: Some(1), ..Go::default() }.into(),
        ));
        self.pending = Some(Pending::Move { side, is_played, asked });
        Ok(String::new())
    }

    fn choose(&mut self, side: Side, vertex: String, is_played: bool, asked: Instant) -> Response {
        if is_played {
            self.table.play(side, &vertex)?;
            self.timers[side as usize].charge(asked.elapsed());
        }
        Ok(vertex)
    }

    fn respond(&self, response: Response, link: &mut Link) {
        link.say(&match response {
            Ok(text) => format!("={} {text}\n", self.id),
            Err(cause) => format!("?{} {}\n", self.id, one_line(&cause)),
        });
    }
}

fn fresh_table(variant: Variant) -> Table {
    match variant.game {
        GameName::Gomoku => Table::new(variant.start::<Gomoku>()),
        _ => Table::new(Othello::default()),
    }
}

/// Clients compare some of GTP's errors word for word, so their cause goes to the log.
fn fixed_reply(text: &str, cause: &str) -> String {
    log::warn!("{text}: {cause}");
    text.into()
}

fn summary(Info { depth, certainty, lines, nodes, .. }: &Info) -> String {
    format!(
        "score {} depth {depth} certainty {certainty} nodes {nodes} pv {}",
        lines[0].score,
        lines[0].moves.join(" ")
    )
}

impl Frontend for Gtp {
    fn hear(&mut self, line: &Line, link: &mut Link) {
        let Some(request) = Request::parse(&line.text) else { return };
        self.id.clone_from(&request.id);
        let response = line
            .ensure_whole()
            .and_then(|()| self.tell(&request).unwrap_or_else(|| self.obey(&request, link)));
        if self.pending.is_none() {
            self.respond(response, link);
        }
    }

    fn report(&mut self, event: Event, link: &mut Link) {
        match (event, self.pending.take()) {
            (Event::BestMove { mv, .. }, Some(Pending::Move { side, is_played, asked })) => {
                let mv = self.table.position.vertex(&mv.unwrap_or_default());
                let response = mv.and_then(|mv| self.choose(side, mv, is_played, asked));
                self.respond(response, link);
            }
            (Event::Relayed(_), pending) if self.is_starting => {
                (self.is_starting, self.pending) = (false, pending)
            }
            (Event::Relayed(_), Some(Pending::Chore(response))) => self.respond(response, link),
            (Event::Error(cause), Some(Pending::Chore(_))) if !self.is_starting => {
                self.pending = Some(Pending::Chore(Err(cause)))
            }
            (event, pending) => {
                self.pending = pending;
                match event {
                    Event::Info(info) => self.last_search = Some(info),
                    Event::Error(message) => log::error!("{message}"),
                    Event::Warning(message) => log::warn!("{message}"),
                    _ => {}
                }
            }
        }
    }

    fn is_waiting(&self) -> bool {
        self.pending.is_some() || self.has_quit
    }
}
