//! The JSON protocol: one request a line, for any game, and exactly one final reply or error to each.
//!
//! Searches take turns on a thread of their own. All else is answered at once.

mod answers;
mod request;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use self::answers::GameDesk;
use self::request::Request;
use super::outbox::Outbox;
use super::{Conversation, Line, one_line};
use crate::engine::options::Options;
use crate::engine::queue::{HeapSize, Load, QueueSender, queue};
use crate::engine::{Catalogue, GameEntry, Playable};
use crate::search::STACK_BYTES;

/// A search beyond these is refused, so that a `stop` behind it can still be read.
const MAX_WAITING: Load = Load { items: 100_000, bytes: 64 << 20 };
const POLL_INTERVAL: Duration = Duration::from_millis(5);

pub fn recognises(line: &str) -> bool {
    line.starts_with('{')
}

/// A game that the protocol can play.
pub struct JsonGame {
    game: &'static GameEntry,
    open_desk: fn() -> Box<dyn Desk>,
}

impl JsonGame {
    pub const fn of<G: Playable>() -> Self {
        Self { game: G::ENTRY, open_desk: || Box::new(GameDesk::<G>(Vec::new())) }
    }
}

trait Desk {
    fn answer(&mut self, request: &Request, options: Options, asker: &Asker) -> Result<Value>;
}

/// The way back to whoever has sent a request.
struct Asker {
    id: Value,
    outbox: Arc<Outbox>,
    has_said_stop: AtomicBool,
}

impl Asker {
    fn has_said_stop(&self) -> bool {
        self.has_said_stop.load(Relaxed)
    }

    /// Dropped if the client has fallen behind.
    fn tell_progress(&self, mut value: Value) {
        if !self.outbox.is_full() {
            value["final"] = false.into();
            self.say(value);
        }
    }

    fn conclude(&self, answer: Result<Value>) {
        while self.outbox.is_full() && !self.outbox.is_closed() {
            thread::sleep(POLL_INTERVAL);
        }
        match answer {
            Ok(mut value) => {
                value["final"] = true.into();
                self.say(value);
            }
            Err(error) => self.say(json!({ "error": one_line(&format!("{error:#}")) })),
        }
    }

    fn say(&self, mut value: Value) {
        value["id"] = self.id.clone();
        log::debug!(">> {value}");
        self.outbox.push(&format!("{value}\n"));
    }
}

struct Job {
    request: Request,
    asker: Arc<Asker>,
    line_bytes: usize,
}

impl HeapSize for Job {
    fn heap_bytes(&self) -> usize {
        self.line_bytes
    }
}

/// Hands each request to the desk of its game.
struct Office {
    games: Catalogue,
    options: Options,
    desks: Vec<(&'static GameEntry, Box<dyn Desk>)>,
}

impl Office {
    fn new(games: Catalogue, roster: &[JsonGame], options: Options) -> Self {
        Self { games, options, desks: roster.iter().map(|it| (it.game, (it.open_desk)())).collect() }
    }

    fn answer(&mut self, request: &Request, asker: &Asker) -> Result<Value> {
        let options = request.options(self.games, &self.options)?;
        let desk = self.desks.iter_mut().find(|(game, _)| *game == options.variant.game);
        desk.context("this program does not play that game")?.1.answer(request, options, asker)
    }
}

struct Server {
    outbox: Arc<Outbox>,
    office: Office,
    searches: QueueSender<Job>,
    /// Of the searches that may not have ended, the oldest first.
    askers: VecDeque<Arc<Asker>>,
}

impl Server {
    fn hear(&mut self, line: &Line) {
        let value = match line.flaw {
            Some(flaw) => Err(flaw.into()),
            None => serde_json::from_str::<Value>(&line.text).context("the line is not JSON"),
        };
        let id = value.as_ref().map_or(Value::Null, |value| value["id"].clone());
        let asker = Arc::new(Asker { id, outbox: self.outbox.clone(), has_said_stop: false.into() });
        if let Some(answer) = value.and_then(|value| self.obey(value, &asker, line.text.len())).transpose() {
            asker.conclude(answer);
        }
    }

    /// `None` if there is nothing to say now.
    fn obey(&mut self, value: Value, asker: &Arc<Asker>, line_bytes: usize) -> Result<Option<Value>> {
        let keys = value.as_object().context("a request is a JSON object")?;
        while self.askers.pop_front_if(|oldest| Arc::strong_count(oldest) == 1).is_some() {}
        if let Some(id) = keys.get("stop") {
            ensure!(keys.len() == 1, "stop takes no other key");
            self.askers.iter().filter(|it| it.id == *id).for_each(|it| it.has_said_stop.store(true, Relaxed));
            return Ok(None);
        }
        let request = Request::read(value)?;
        if !request.needs_search() {
            return self.office.answer(&request, asker).map(Some);
        }
        ensure!(!self.searches.is_full(), "too many searches are waiting");
        self.askers.push_back(asker.clone());
        self.searches.send(Job { request, asker: asker.clone(), line_bytes })?;
        Ok(None)
    }
}

/// Serves until the input has ended and all is answered, or until nobody listens.
pub fn serve(
    mut conversation: Conversation,
    games: Catalogue,
    roster: &'static [JsonGame],
    options: Options,
) -> Result<()> {
    let (searches, waiting) = queue::<Job>(MAX_WAITING);
    let office = Office::new(games, roster, options.clone());
    let searcher: JoinHandle<()> =
        thread::Builder::new().name("search".into()).stack_size(STACK_BYTES).spawn(move || {
            let mut office = Office::new(games, roster, options);
            for Job { request, asker, .. } in waiting.into_iter().map(|job| job.item) {
                asker.conclude(office.answer(&request, &asker));
            }
        })?;
    let mut server = Server { outbox: conversation.outbox(), office, searches, askers: VecDeque::new() };
    while let Some(line) = conversation.next_line(|| searcher.is_finished()) {
        if !line.text.is_empty() {
            server.hear(&line);
        }
    }
    drop(server);
    while !(searcher.is_finished() && conversation.outbox().drains(POLL_INTERVAL)) {
        if conversation.has_lost_listener(None) {
            return Ok(());
        }
        thread::sleep(POLL_INTERVAL);
    }
    searcher.join().map_err(|_| anyhow!("the search thread failed"))
}
