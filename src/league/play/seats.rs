//! The programs that one referee keeps running between games.

use anyhow::{Context, Result};

use super::Refereed;
use super::drivers::{Driver, Terms, connect};
use super::process::{Fault, Process};
use super::referee::Referee;

/// Beyond this many, the program that has waited longest is dismissed.
const MOST_WAITING: usize = 6;

pub type Seated<'a, G> = Box<dyn Driver<G> + 'a>;

pub struct Seats<'a, G: Refereed> {
    referee: &'a Referee,
    /// With their players' numbers, the longest idle first.
    waiting: Vec<(usize, Seated<'a, G>)>,
}

impl<'a, G: Refereed> Seats<'a, G> {
    pub fn new(referee: &'a Referee) -> Self {
        Self { referee, waiting: Vec::new() }
    }

    /// A player's program, ready for a new game. The outer error is no fault of the player's.
    pub fn take(&mut self, player: usize) -> Result<Result<Seated<'a, G>, Fault>> {
        if let Some(place) = self.waiting.iter().position(|(waiting, _)| *waiting == player) {
            let (_, mut driver) = self.waiting.remove(place);
            // One that failed between games gets a fresh start rather than a forfeit.
            if driver.new_game().is_ok() {
                return Ok(Ok(driver));
            }
        }
        let (referee, player) = (self.referee, &self.referee.players[player]);
        let process = Process::start(&mut player.command()?, &referee.reaper)
            .with_context(|| format!("cannot start player {:?}", player.name))?;
        let patience = referee.limits.reply_timeout();
        let terms = Terms {
            variant: referee.variant,
            player: &player.identity,
            dialect: referee.openings.dialect,
            has_set_up_positions: referee.openings.has_set_up_positions,
            patience,
            move_timeout: referee.limits.move_timeout(),
            ponders: player.ponders(),
        };
        Ok(connect(player.protocol, process, terms).and_then(|mut driver| driver.new_game().map(|()| driver)))
    }

    /// A program that fails at this is ended, and its next game starts it again.
    pub fn give_back(&mut self, player: usize, mut driver: Seated<'a, G>) {
        if driver.end_game().is_err() {
            return;
        }
        self.waiting.push((player, driver));
        if self.waiting.len() > MOST_WAITING {
            self.waiting.remove(0).1.dismiss();
        }
    }
}

impl<G: Refereed> Drop for Seats<'_, G> {
    fn drop(&mut self) {
        self.waiting.iter_mut().for_each(|(_, driver)| driver.dismiss());
    }
}
