//! One game, from its opening to its entry in the journal.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};

use super::control::Timer;
use super::drivers::Table;
use super::entry::{self, Entry, Offence, Played};
use super::openings::Openings;
use super::player::Player;
use super::process::{Fault, quoted};
use super::pulse::Pulse;
use super::reaper::Reaper;
use super::seats::{Seated, Seats};
use super::{Adjudication, Fixture, Limits, Refereed};
use crate::game::{Outcome, Side};
use crate::games::Variant;

/// A shutdown signals each process in turn. A player's failure counts once the runner has outlived it by this.
const SHUTDOWN_TIME: Duration = Duration::from_secs(1);

/// What all the games of a run share.
pub struct Referee {
    pub variant: Variant,
    pub players: Vec<Player>,
    pub openings: Openings,
    pub limits: Limits,
    pub adjudication: Adjudication,
    pub reaper: Reaper,
    pub pulse: Pulse,
}

/// How a game ended for one side.
struct Ending {
    side: Side,
    points: f64,
    margin: Option<i32>,
    reason: String,
    offence: Option<Offence>,
}

impl Ending {
    fn new(side: Side, points: f64, reason: &str) -> Self {
        Self { side, points, margin: None, reason: reason.into(), offence: None }
    }

    fn forfeit(side: Side, fault: Fault) -> Self {
        Self { offence: Some(fault.offence), ..Self::new(side, 0.0, &fault.detail) }
    }

    fn by_fault<G: Refereed>(game: &G, fault: Fault) -> Self {
        let side = game.side_to_move();
        if fault.offence == Offence::Time && !game.can_win(!side) {
            let reason = format!("{} ran out of time, but the opponent cannot win", G::SIDES[side as usize]);
            return Self { offence: Some(fault.offence), ..Self::new(side, 0.5, &reason) };
        }
        Self::forfeit(side, fault)
    }

    fn by_rule<G: Refereed>(game: &G) -> Option<Self> {
        let (points, margin) = match game.outcome()? {
            Outcome::Loss => (0.0, None),
            Outcome::Margin(margin) => (f64::from(margin.0.signum() + 1) / 2.0, G::counted_margin(margin)),
        };
        Some(Self { margin, ..Self::new(game.side_to_move(), points, game.ending()) })
    }
}

impl Referee {
    /// What decides a game apart from its players.
    pub fn conditions<G: Refereed>(&self) -> Value {
        let mut conditions = self.rules::<G>();
        if self.players.iter().any(Player::ponders) {
            conditions["pondering"] = true.into();
        }
        conditions
    }

    /// The conditions that do not follow from the players' options.
    pub fn rules<G: Refereed>(&self) -> Value {
        let mut conditions = json!({
            "game": G::NAME,
            "openings": self.openings.description(),
            "adjudication": self.adjudication,
            "margin": self.limits.margin().as_millis() as u64,
        });
        if let Some(start) = self.variant.start_text() {
            conditions["variant"] = start.into();
        }
        conditions
    }

    /// `None` if `is_called_off` ended the game. One that the referee's own pause has spoilt is played again.
    pub fn play<G: Refereed>(
        &self,
        fixture: Fixture,
        seats: &mut Seats<G>,
        is_called_off: &AtomicBool,
    ) -> Result<Option<Entry>> {
        loop {
            let began = Instant::now();
            let Some((entry, offence)) = self.play_once(fixture, seats, is_called_off)? else {
                return Ok(None);
            };
            let is_late = matches!(offence, Some(Offence::Time | Offence::Hang));
            if !(is_late && self.pulse.has_paused_since(began)) {
                // A dying program may also answer with nonsense.
                if offence.is_some() && !is_late {
                    thread::sleep(SHUTDOWN_TIME);
                }
                return Ok(Some(entry));
            }
            log::warn!("the runner was suspended, so a game of pair {} is played again", fixture.pair);
        }
    }

    /// With the offence that ended the game, which need not have lost it.
    fn play_once<G: Refereed>(
        &self,
        fixture: Fixture,
        seats: &mut Seats<G>,
        is_called_off: &AtomicBool,
    ) -> Result<Option<(Entry, Option<Offence>)>> {
        let started = format!("{:.0}", jiff::Timestamp::now());
        let opening = self.openings.of_pair::<G>(fixture.pair);
        let [first, second] = fixture.players.map(|player| &self.players[player]);
        let mut table = Table {
            start: opening.start.clone(),
            moves: opening.moves.clone(),
            times: vec![None; opening.moves.len()],
            game: opening.position::<G>(),
            timers: [first, second].map(|player| Timer::new(player.identity.limits)),
        };
        let mut moves = Vec::new();
        let mut seated = [seats.take(fixture.players[0])?, seats.take(fixture.players[1])?];
        let ending = match &mut seated {
            [Err(fault), _] => Some(Ending::forfeit(Side::First, fault.clone())),
            [_, Err(fault)] => Some(Ending::forfeit(Side::Second, fault.clone())),
            [Ok(first), Ok(second)] => self.play_out(&mut table, [first, second], &mut moves, is_called_off),
        };
        let culprit = ending.as_ref().filter(|ending| ending.offence.is_some()).map(|it| it.side as usize);
        for (side, driver) in seated.into_iter().enumerate() {
            // Dropping the culprit kills it, and its next game starts it again.
            if let Some(driver) = driver.ok().filter(|_| culprit != Some(side)) {
                seats.give_back(fixture.players[side], driver);
            }
        }
        Ok(ending.map(|Ending { side, points, margin, reason, offence }| {
            let entry = Entry {
                format: entry::FORMAT.into(),
                version: entry::VERSION,
                game: G::NAME.into(),
                pair: fixture.pair,
                first: first.name.clone(),
                second: second.name.clone(),
                score: if side == Side::First { points } else { 1.0 - points },
                margin: margin.map(|margin| if side == Side::First { margin } else { -margin }),
                ending: reason,
                forfeit: offence.filter(|_| points == 0.0),
                started,
                start: opening.start,
                opening: opening.moves,
                moves,
                first_player: first.identity.clone(),
                second_player: second.identity.clone(),
                conditions: self.conditions::<G>(),
            };
            (entry, offence)
        }))
    }

    fn play_out<G: Refereed>(
        &self,
        table: &mut Table<G>,
        drivers: [&mut Seated<G>; 2],
        moves: &mut Vec<Played>,
        is_called_off: &AtomicBool,
    ) -> Option<Ending> {
        while !is_called_off.load(Relaxed) {
            let side = table.game.side_to_move();
            let adjudicated = || Some(Ending::new(side, self.adjudication.verdict(moves)?, "adjudication"));
            if let Some(ending) = Ending::by_rule(&table.game).or_else(adjudicated) {
                return Some(ending);
            }
            match self.take_turn(table, drivers[side as usize]) {
                Ok(Some(played)) => moves.push(played),
                Ok(None) => return Some(Ending::new(side, 0.0, "resignation")),
                Err(fault) => return Some(Ending::by_fault(&table.game, fault)),
            }
        }
        None
    }

    /// `None` if the mover resigns.
    fn take_turn<G: Refereed>(
        &self,
        table: &mut Table<G>,
        driver: &mut Seated<G>,
    ) -> Result<Option<Played>, Fault> {
        let dialect = self.openings.dialect;
        // Not every program can say that it passes.
        if let Some(pass) = table.game.forced_pass() {
            return Ok(Some(Played { mv: table.play(pass, Duration::ZERO, dialect), ..Played::default() }));
        }
        let allowance = table.timers[table.game.side_to_move() as usize].allowance(self.limits.margin());
        let has_node_limit = table.timers[table.game.side_to_move() as usize].control.nodes.is_some();
        let blame = |fault: Fault| match fault.offence {
            Offence::Hang if allowance.is_some() => Fault { offence: Offence::Time, ..fault },
            Offence::Hang if has_node_limit => {
                Fault { detail: format!("{fault}; it may not heed a node limit"), ..fault }
            }
            _ => fault,
        };
        let reply = driver.think(table, allowance.unwrap_or(self.limits.move_timeout())).map_err(blame)?;
        if reply.mv.eq_ignore_ascii_case("resign") {
            return Ok(None);
        }
        let illegal = |_| Fault::new(Offence::IllegalMove, format!("it played {}", quoted(&reply.mv)));
        let mv = table.play(table.game.parse_move(&reply.mv).map_err(illegal)?, reply.time, dialect);
        driver.ponder(table);
        Ok(Some(Played { mv, thought: reply.thought, seconds: reply.time.as_micros() as f64 / 1e6 }))
    }
}
