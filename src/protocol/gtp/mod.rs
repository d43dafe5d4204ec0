//! The Go Text Protocol, version 2, as Quarry and GoGui speak it. One command is answered before the next is read.

mod board;
mod client;
mod clock;
mod load;
mod syntax;

use std::time::Instant;

pub use self::board::{Board, Common, GtpRules, Moves, Position};
use self::clock::Timer;
pub use self::syntax::{PASS, Response};
use self::syntax::{Request, colour, number, seconds};
use super::{Features, Frontend, Line, Link, Protocol, Registry, Urgent, one_line, starts_with_word};
use crate::engine::options::{Effect, OptionError, Options};
use crate::engine::{BoardSize, Catalogue, Command, Event, Go, Info, Variant};
use crate::game::Side;

pub static GTP: Protocol = Protocol {
    name: "gtp",
    recognises: |text| is_command(text) && !text.eq_ignore_ascii_case("quit"),
    urgency: |line| {
        let without_id = line.text.trim_start_matches(|sign: char| sign.is_ascii_digit()).trim_start();
        starts_with_word(without_id, "quit").then_some(Urgent::Quit)
    },
    frontend: |options, registry, link| Box::new(Gtp::new(&options, registry, link)),
    connect: |process, terms| Ok(Box::new(client::Gtp::connect(process, terms)?)),
    untold_limit: |limits| {
        // It counts whole seconds, so the program would hear at every move that it has no time left.
        let times = [limits.move_time(), limits.tc.map(|tc| tc.base + tc.increment)];
        times
            .into_iter()
            .flatten()
            .any(|time| time.as_secs() == 0)
            .then_some("a movetime or a tc under a second")
    },
    features: Features::COUNTS_ANSWERS.union(Features::SETS_OPTIONS),
};

const UNSUPPORTED_GAME: &str = "unsupported game";
const COLOURS: [&str; 2] = ["black", "white"];
const COMMANDS: &str = "\
    protocol_version name version known_command list_commands quit boardsize clear_board komi play genmove undo \
    time_settings time_left final_score final_status_list loadsgf reg_genmove showboard list_games set_game \
    gogui-rules_game_id gogui-rules_board gogui-rules_board_size gogui-rules_legal_moves gogui-rules_side_to_move \
    gogui-rules_final_result gogui-rules_captured_count sigmacut-set sigmacut-last_search";

fn is_known(name: &str) -> bool {
    COMMANDS.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

/// Only in GTP does a line begin with a number.
fn is_command(text: &str) -> bool {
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

struct Gtp {
    games: Catalogue,
    registry: Registry,
    rules: &'static GtpRules,
    variant: Variant,
    board: Board,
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
    fn new(&Options { games, variant, .. }: &Options, registry: Registry, link: &mut Link) -> Self {
        let rules = registry.gtp_rules(variant.game).expect("the game was checked against the protocol");
        link.send(Command::Relay(String::new()));
        Self {
            variant,
            games,
            registry,
            rules,
            board: (rules.fresh_board)(variant),
            fresh_timer: Timer::default(),
            timers: Default::default(),
            id: String::new(),
            pending: None,
            is_starting: true,
            last_search: None,
            has_quit: false,
        }
    }

    /// The commands that change nothing.
    fn tell(&self, request: &Request) -> Response {
        let Self { board, .. } = self;
        Ok(match request.name.as_str() {
            "protocol_version" => "2".into(),
            "name" => "Sigmacut".into(),
            "version" => env!("CARGO_PKG_VERSION").into(),
            "known_command" => is_known(request.words::<1>()?[0]).to_string(),
            "list_commands" => COMMANDS.replace(' ', "\n"),
            "list_games" => {
                self.registry.gtp_games().map(|(_, rules)| rules.titles[0]).collect::<Vec<_>>().join("\n")
            }
            "showboard" => format!("\n{}", board.position.drawing()),
            "final_score" => board.score().ok_or("cannot score")?,
            "final_status_list" => match request.arguments.as_str() {
                "alive" => board.occupied().join("\n"),
                "dead" | "seki" => String::new(),
                _ => return Err("syntax error: the statuses are alive, dead and seki".into()),
            },
            "gogui-rules_game_id" => self.rules.titles[0].into(),
            "gogui-rules_board" => board.position.rows().join("\n"),
            "gogui-rules_board_size" => board.position.rows().len().to_string(),
            "gogui-rules_legal_moves" => board.legal_moves()?.join(" "),
            "gogui-rules_side_to_move" => COLOURS[board.position.mover() as usize].into(),
            "gogui-rules_final_result" => board.score().unwrap_or_else(|| "The game is not over.".into()),
            "gogui-rules_captured_count" if self.rules.counts_stones => board.counts(),
            "gogui-rules_captured_count" => "0 0".into(),
            "sigmacut-last_search" => summary(self.last_search.as_ref().ok_or("no search yet")?),
            _ => return Err("unknown command".into()),
        })
    }

    /// Leaves something pending if the answer is the engine's to give.
    fn obey(&mut self, request: &Request, link: &mut Link) -> Response {
        match request.name.as_str() {
            "quit" => {
                self.has_quit = true;
                link.send(Command::Quit(Instant::now()));
            }
            "set_game" => {
                let is_meant = |title: &&str| title.eq_ignore_ascii_case(&request.arguments);
                let found = self.registry.gtp_games().find(|(_, rules)| rules.titles.iter().any(is_meant));
                self.start(Variant { game: found.ok_or(UNSUPPORTED_GAME)?.0, ..self.variant }, link)?;
            }
            "boardsize" => {
                let length = usize::try_from(number::<i64>(request.words::<1>()?[0])?).unwrap_or(0);
                let resized = (self.rules.resized)(self.variant, BoardSize { width: length, height: length });
                self.start(resized.ok_or("unacceptable size")?, link)?;
            }
            "clear_board" => self.start(self.variant, link)?,
            // Clients send Go's komi whatever the game.
            "komi" => drop(number::<f64>(request.words::<1>()?[0])?),
            "play" => {
                let [side, mv] = request.words()?;
                self.board.play(colour(side)?, mv).map_err(|cause| fixed_reply("illegal move", &cause))?;
            }
            "undo" => self.board.undo()?,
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
            _ => return self.tell(request),
        }
        Ok(String::new())
    }

    fn load(&mut self, request: &Request) -> Response<()> {
        request.words::<1>()?;
        self.board = load::load(&request.arguments, self.rules, self.variant)
            .map_err(|cause| fixed_reply("cannot load file", &format!("{}: {cause:#}", request.arguments)))?;
        self.variant = (self.rules.resized)(self.variant, self.board.size()).unwrap_or(self.variant);
        Ok(())
    }

    fn start(&mut self, variant: Variant, link: &mut Link) -> Response<()> {
        self.rules = self.registry.gtp_rules(variant.game).ok_or(UNSUPPORTED_GAME)?;
        if std::mem::replace(&mut self.variant, variant).game != variant.game {
            link.send(Command::SetOption { name: "UCI_Variant".into(), value: variant.in_uci().1.into() });
        }
        (self.board, self.timers) = ((self.rules.fresh_board)(variant), [self.fresh_timer; 2]);
        self.wait_for(Command::NewGame, link);
        Ok(())
    }

    /// Both the name and the value may hold spaces, so the name is the first run of words that is one.
    fn set(&mut self, text: &str, link: &mut Link) -> Response<()> {
        let ends = text.match_indices(char::is_whitespace).map(|(end, _)| end).take(8).chain([text.len()]);
        for (name, value) in ends.map(|end| text.split_at(end)) {
            let mut options = Options::new(self.games);
            options.variant = self.variant;
            match options.set(name, value) {
                Ok(Effect::ChangeGame) => self.start(options.variant, link)?,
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
        let Some(question) = self.board.position.question(side)? else {
            return self.choose(side, PASS.into(), is_played, asked);
        };
        link.send(question);
        let limits = self.timers[side as usize].limits();
        link.send(Command::Go(Go { limits, lines: Some(1), ..Go::default() }.into()));
        self.pending = Some(Pending::Move { side, is_played, asked });
        Ok(String::new())
    }

    fn choose(&mut self, side: Side, vertex: String, is_played: bool, asked: Instant) -> Response {
        if is_played {
            self.board.play(side, &vertex)?;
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

/// Clients compare some of GTP's errors word for word, so their cause goes to the log.
fn fixed_reply(text: &str, cause: &str) -> String {
    log::warn!("{text}: {cause}");
    text.into()
}

fn summary(Info { depth, certainty, lines, nodes, .. }: &Info) -> String {
    let (score, moves) = (lines[0].score, lines[0].moves.join(" "));
    format!("score {score} depth {depth} certainty {certainty} nodes {nodes} pv {moves}")
}

impl Frontend for Gtp {
    fn hear(&mut self, line: &Line, link: &mut Link) {
        let Some(request) = Request::parse(&line.text) else { return };
        self.id.clone_from(&request.id);
        let response = line.ensure_whole().and_then(|()| self.obey(&request, link));
        if self.pending.is_none() {
            self.respond(response, link);
        }
    }

    fn report(&mut self, event: Event, link: &mut Link) {
        match (event, self.pending.take()) {
            (Event::BestMove { mv, .. }, Some(Pending::Move { side, is_played, asked })) => {
                let mv = self.board.position.vertex(&mv.unwrap_or_default());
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
