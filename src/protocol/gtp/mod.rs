//! The Go Text Protocol, version 2, as Quarry and GoGui speak it. One command is answered before the next is read.

mod clock;
mod sgf;
mod syntax;
mod table;

use std::time::Instant;

use self::clock::Timer;
use self::syntax::{Request, Response, colour, number, seconds};
use self::table::{SIZE, TITLE, Table, square, vertex};
use super::conversation::{Frontend, Link};
use super::lines::Line;
use super::one_line;
use crate::engine::options::{Effect, OptionError, Options};
use crate::engine::{Command, Event, Go, Info, read_file};
use crate::game::{Dialect, Game, Notation, Side};
use crate::games::othello::{Othello, Square};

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
    pub(super) fn new(link: &mut Link) -> Self {
        link.send(Command::Relay(String::new()));
        Self {
            table: Table::default(),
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
            "list_games" | "gogui-rules_game_id" => TITLE.into(),
            "showboard" => format!("\n{}", table.game.diagram(Dialect::Standard)),
            "final_score" => return Some(table.score().ok_or_else(|| "cannot score".into())),
            "final_status_list" => match request.arguments.as_str() {
                "alive" => table.occupied(),
                "dead" | "seki" => String::new(),
                _ => return Some(Err("syntax error: the statuses are alive, dead and seki".into())),
            },
            "gogui-rules_board" => table.rows(),
            "gogui-rules_board_size" => SIZE.to_string(),
            "gogui-rules_legal_moves" => table.legal_moves(),
            "gogui-rules_side_to_move" => Othello::SIDES[table.game.side_to_move() as usize].into(),
            "gogui-rules_final_result" => table.score().unwrap_or_else(|| "The game is not over.".into()),
            "gogui-rules_captured_count" => {
                table.game.discs().map(|discs| discs.count_ones().to_string()).join(" ")
            }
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
            "set_game" if !["othello", "reversi"].contains(&request.arguments.to_lowercase().as_str()) => {
                return Err("unsupported game".into());
            }
            "boardsize" if number::<i64>(request.words::<1>()?[0])? != i64::from(SIZE) => {
                return Err("unacceptable size".into());
            }
            "set_game" | "boardsize" | "clear_board" => {
                (self.table, self.timers) = (Table::default(), [self.fresh_timer; 2]);
                self.wait_for(Command::NewGame, link);
            }
            // Clients send Go's komi whatever the game.
            "komi" => drop(number::<f64>(request.words::<1>()?[0])?),
            "play" => {
                let [side, mv] = request.words()?;
                self.table.play(colour(side)?, square(mv)?)?;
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
            "loadsgf" => self.table = load(request)?,
            "sigmacut-set" => self.wait_for(assignment(&request.arguments)?, link),
            _ => return Err("unknown command".into()),
        }
        Ok(String::new())
    }

    /// The answer waits, so that the work is done before any clock runs.
    fn wait_for(&mut self, chore: Command, link: &mut Link) {
        link.send(chore);
        link.send(Command::Relay(String::new()));
        self.pending = Some(Pending::Chore(Ok(String::new())));
    }

    fn think(&mut self, side: Side, is_played: bool, link: &mut Link) -> Response {
        let asked = Instant::now();
        let Some(game) = self.table.turn_of(side)? else {
            return self.choose(side, Square::PASS, is_played, asked);
        };
        link.send(Command::set_position(&game));
        link.send(Command::Go(
            Go { limits: self.timers[side as usize].limits(), lines: Some(1), ..Go::default() }.into(),
        ));
        self.pending = Some(Pending::Move { side, is_played, asked });
        Ok(String::new())
    }

    fn choose(&mut self, side: Side, mv: Square, is_played: bool, asked: Instant) -> Response {
        if is_played {
            self.table.play(side, mv)?;
            self.timers[side as usize].charge(asked.elapsed());
        }
        Ok(vertex(mv))
    }

    fn respond(&self, response: Response, link: &mut Link) {
        link.say(&match response {
            Ok(text) => format!("={} {text}\n", self.id),
            Err(cause) => format!("?{} {}\n", self.id, one_line(&cause)),
        });
    }
}

fn load(request: &Request) -> Response<Table> {
    let [path] = request.words()?;
    let before = request.words().ok().map(|[_, before]| number::<usize>(before)).transpose()?;
    let bytes = read_file(path).map_err(|error| error.to_string());
    let table =
        bytes.and_then(|bytes| sgf::load(&String::from_utf8_lossy(&bytes), before.unwrap_or(usize::MAX)));
    table.map_err(|cause| format!("cannot load file: {cause}"))
}

/// Both the name and the value may hold spaces, so the name is the first run of words that is one.
fn assignment(text: &str) -> Response<Command> {
    let ends = text.match_indices(char::is_whitespace).map(|(end, _)| end).take(8).chain([text.len()]);
    for (name, value) in ends.map(|end| text.split_at(end)) {
        match Options::default().set(name, value) {
            Ok(Effect::ChangeGame) => return Err("set_game chooses the game".into()),
            Ok(_) => return Ok(Command::SetOption { name: name.into(), value: value.into() }),
            Err(OptionError::Unknown(_)) => {}
            Err(error) => return Err(error.to_string()),
        }
    }
    Err(format!("unknown option in {text:?}"))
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
                let mv = square(&mv.unwrap_or_default());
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
