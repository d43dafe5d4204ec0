//! The programs that one referee keeps running between games.

use anyhow::{Context, Result};

use super::player::Player;
use super::referee::Referee;
use crate::protocol::client::{Driver, Fault, Process, Terms};

/// Beyond this many, the program that has waited longest is dismissed.
const MAX_WAITING: usize = 6;

pub type Seated<'a> = Box<dyn Driver + 'a>;

pub struct Seats<'a> {
    referee: &'a Referee,
    pub players: &'a [Player],
    /// With their players' numbers, the longest idle first.
    waiting: Vec<(usize, Seated<'a>)>,
}

impl<'a> Seats<'a> {
    pub fn new(referee: &'a Referee) -> Self {
        Self::of(referee, &referee.players)
    }

    /// For other players than the referee's own.
    pub fn of(referee: &'a Referee, players: &'a [Player]) -> Self {
        Self { referee, players, waiting: Vec::new() }
    }

    /// A player's program, ready for a new game. The outer error is no fault of the player's.
    pub fn take(&mut self, player: usize) -> Result<Result<Seated<'a>, Fault>> {
        if let Some(place) = self.waiting.iter().position(|(waiting, _)| *waiting == player) {
            let (_, mut driver) = self.waiting.remove(place);
            // One that failed between games gets a fresh start rather than a forfeit.
            if driver.new_game().is_ok() {
                return Ok(Ok(driver));
            }
        }
        let Referee { plan, openings, reaper, .. } = self.referee;
        let player = &self.players[player];
        let process = Process::start(&mut player.command()?, reaper, plan.limits.reply_timeout())
            .with_context(|| format!("cannot start player {:?}", player.name))?;
        let terms = Terms {
            variant: plan.variant,
            registry: plan.registry,
            options: &player.identity.options,
            uci_options: &(plan.rulebook.uci_options)(plan.variant, openings.dialect),
            limits: player.identity.limits,
            has_set_up_positions: openings.has_set_up_positions,
            move_timeout: plan.limits.move_timeout(),
            ponders: player.ponders(),
        };
        Ok((player.protocol.connect)(process, terms)
            .and_then(|mut driver| driver.new_game().map(|()| driver)))
    }

    /// A program that fails at this is ended, and its next game starts it again.
    pub fn give_back(&mut self, player: usize, mut driver: Seated<'a>) {
        if driver.end_game().is_err() {
            return;
        }
        self.waiting.push((player, driver));
        if self.waiting.len() > MAX_WAITING {
            self.waiting.remove(0).1.dismiss();
        }
    }
}

impl Drop for Seats<'_> {
    fn drop(&mut self) {
        self.waiting.iter_mut().for_each(|(_, driver)| driver.dismiss());
    }
}
