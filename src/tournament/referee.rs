//! One game, from its opening to its entry in the journal.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};

use super::entry::{self, Entry, Played};
use super::openings::Openings;
use super::player::Player;
use super::pulse::Pulse;
use super::seats::{Seated, Seats};
use super::{Arbiter, Fixture, Plan};
use crate::game::Side;
use crate::protocol::client::reaper::Reaper;
use crate::protocol::client::{Fault, GameInProgress, GameResult, Offence, Position, Timer, quoted};

/// A shutdown signals each process in turn. A player's failure counts once the runner has outlived it by this.
const SHUTDOWN_TIME: Duration = Duration::from_secs(1);
/// On a machine that always stalls, a player that always hangs must still lose.
const MAX_REPLAYS: u32 = 3;

/// What all the games of a run share.
pub struct Referee {
    pub plan: Plan,
    pub players: Vec<Player>,
    pub openings: Openings,
    pub tablebases: Option<Arbiter>,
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

    fn by_fault(game: &dyn Position, fault: Fault) -> Self {
        let side = game.mover();
        if fault.offence == Offence::Time && !game.can_win(!side) {
            let reason = format!("{} ran out of time, but the opponent cannot win", game.side_name(side));
            return Self { offence: Some(fault.offence), ..Self::new(side, 0.5, &reason) };
        }
        Self::forfeit(side, fault)
    }

    fn by_rule(game: &dyn Position) -> Option<Self> {
        let GameResult { points, margin, reason } = game.result()?;
        Some(Self { margin, ..Self::new(game.mover(), points, reason) })
    }
}

impl Referee {
    /// What decides a game apart from its players.
    pub fn conditions(&self) -> Value {
        let mut conditions = self.rules();
        if self.players.iter().any(Player::ponders) {
            conditions["pondering"] = true.into();
        }
        conditions
    }

    /// The conditions that do not follow from the players' options.
    pub fn rules(&self) -> Value {
        let mut conditions = json!({
            "game": self.plan.variant.game.name,
            "openings": self.openings.description(),
            "adjudication": self.plan.adjudication,
            "margin": self.plan.limits.margin().as_millis() as u64,
        });
        if let Some(start) = self.plan.variant.start_text() {
            conditions["variant"] = start.into();
        }
        conditions
    }

    /// `None` if `is_called_off` ended the game. One that the referee's own pause has spoilt is played again.
    pub fn play(
        &self,
        fixture: Fixture,
        seats: &mut Seats,
        is_called_off: &AtomicBool,
    ) -> Result<Option<Entry>> {
        let mut replays = 0;
        loop {
            let began = Instant::now();
            let Some((entry, offence)) = self.play_once(fixture, seats, is_called_off)? else {
                return Ok(None);
            };
            let is_late = matches!(offence, Some(Offence::Time | Offence::Hang));
            if !(is_late && replays < MAX_REPLAYS && self.pulse.excuses_lateness(began)) {
                // A dying program may also answer with nonsense.
                if offence.is_some() && !is_late {
                    thread::sleep(SHUTDOWN_TIME);
                }
                return Ok(Some(entry));
            }
            replays += 1;
            log::warn!("the runner was held up, so a game of pair {} is played again", fixture.pair);
        }
    }

    /// With the offence that ended the game, which need not have lost it.
    fn play_once(
        &self,
        fixture: Fixture,
        seats: &mut Seats,
        is_called_off: &AtomicBool,
    ) -> Result<Option<(Entry, Option<Offence>)>> {
        let started = chrono::Utc::now().format("%FT%TZ").to_string();
        let (opening, position) = (self.plan.rulebook.opening)(&self.openings, fixture.pair);
        let [first, second] = fixture.players.map(|player| &seats.players[player]);
        let mut game = GameInProgress {
            start: opening.start.clone(),
            moves: opening.moves.clone(),
            times: vec![None; opening.moves.len()],
            position,
            timers: [first, second].map(|player| Timer::new(player.identity.limits)),
        };
        let mut moves = Vec::new();
        let mut seated = [seats.take(fixture.players[0])?, seats.take(fixture.players[1])?];
        let ending = match &mut seated {
            [Err(fault), _] => Some(Ending::forfeit(Side::First, fault.clone())),
            [_, Err(fault)] => Some(Ending::forfeit(Side::Second, fault.clone())),
            [Ok(first), Ok(second)] => self.play_out(&mut game, [first, second], &mut moves, is_called_off),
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
                game: self.plan.variant.game.name.into(),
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
                conditions: self.conditions(),
            };
            (entry, offence)
        }))
    }

    fn play_out(
        &self,
        game: &mut GameInProgress,
        drivers: [&mut Seated; 2],
        moves: &mut Vec<Played>,
        is_called_off: &AtomicBool,
    ) -> Option<Ending> {
        while !is_called_off.load(Relaxed) {
            let side = game.position.mover();
            let verdict = self.plan.adjudication.verdict(moves);
            let adjudicated = verdict.map(|points| Ending::new(side, points, "adjudication"));
            let by_tablebases = || {
                let points = self.tablebases.as_ref()?(game.position.game())?;
                Some(Ending::new(side, points, "tablebase adjudication"))
            };
            if let Some(ending) = Ending::by_rule(&*game.position).or_else(by_tablebases).or(adjudicated) {
                return Some(ending);
            }
            match self.take_turn(game, drivers[side as usize]) {
                Ok(Some(played)) => moves.push(played),
                Ok(None) => return Some(Ending::new(side, 0.0, "resignation")),
                Err(fault) => return Some(Ending::by_fault(&*game.position, fault)),
            }
        }
        None
    }

    /// `None` if the mover resigns.
    fn take_turn(&self, game: &mut GameInProgress, driver: &mut Seated) -> Result<Option<Played>, Fault> {
        // Not every program can say that it passes.
        if let Some(mv) = game.position.forced_pass().and_then(|pass| game.play(&pass, Duration::ZERO)) {
            return Ok(Some(Played { mv, ..Played::default() }));
        }
        let allowance = game.timer().allowance(self.plan.limits.margin());
        let has_node_limit = game.timer().control.nodes.is_some();
        let blame = |fault: Fault| match fault.offence {
            Offence::Hang if allowance.is_some() => Fault { offence: Offence::Time, ..fault },
            Offence::Hang if has_node_limit => {
                Fault { detail: format!("{fault}; it may not heed a node limit"), ..fault }
            }
            _ => fault,
        };
        let within = allowance.unwrap_or(self.plan.limits.move_timeout());
        let reply = driver.think(game, within).map_err(blame)?;
        if reply.mv.eq_ignore_ascii_case("resign") {
            return Ok(None);
        }
        let illegal = || Fault::new(Offence::IllegalMove, format!("it played {}", quoted(&reply.mv)));
        let mv = game.play(&reply.mv, reply.time).ok_or_else(illegal)?;
        driver.ponder(game);
        Ok(Some(Played { mv, thought: reply.thought, seconds: reply.time.as_micros() as f64 / 1e6 }))
    }
}
