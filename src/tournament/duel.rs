//! The score of a match between players 0 and 1.
//!
//! Pairs count in the order of the schedule, so that neither short games nor a restart can sway a test.

use std::collections::HashSet;
use std::fmt;
use std::iter::Peekable;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Fixture, Tally};
use crate::ranking::{Decision, Pentanomial, Sprt};

/// A test that has met nothing but replays for this many pairs will never decide.
const MAX_REPLAYS_IN_A_ROW: u64 = 100;

pub struct Duel<'a> {
    pairs: Peekable<Box<dyn Iterator<Item = u64> + 'a>>,
    /// Player 0's losses, draws and wins.
    games: [u64; 3],
    /// Without the replays.
    samples: Pentanomial,
    seen: HashSet<[u64; 2]>,
    replays: u64,
    replays_in_a_row: u64,
    sprt: Option<Sprt>,
    llr: f64,
}

impl<'a> Duel<'a> {
    pub fn new(schedule: impl Iterator<Item = Fixture> + 'a, sprt: Option<Sprt>) -> Self {
        let pairs: Box<dyn Iterator<Item = u64>> = Box::new(schedule.step_by(2).map(|fixture| fixture.pair));
        Self {
            pairs: pairs.peekable(),
            games: [0; 3],
            samples: Pentanomial::default(),
            seen: HashSet::new(),
            replays: 0,
            replays_in_a_row: 0,
            sprt,
            llr: 0.0,
        }
    }

    /// Counts the pairs that have become complete.
    pub fn follow(&mut self, tally: &Tally) -> Result<()> {
        while !self.is_over()
            && let Some(&pair) = self.pairs.peek()
            && let [Some(own), Some(swapped)] = Fixture::both(pair, [0, 1]).map(|fixture| tally.game(fixture))
        {
            self.pairs.next();
            let half_points = [own.score, 1.0 - swapped.score].map(|points| (2.0 * points) as usize);
            half_points.iter().for_each(|&half_points| self.games[half_points] += 1);
            if self.seen.insert([own.fingerprint, swapped.fingerprint]) {
                self.samples.0[half_points[0] + half_points[1]] += 1;
                self.replays_in_a_row = 0;
            } else {
                self.replays += 1;
                self.replays_in_a_row += 1;
            }
            if let Some(sprt) = &self.sprt {
                self.llr = sprt.llr(&self.samples)?;
            }
        }
        Ok(())
    }

    /// Whether a test has ended.
    pub fn is_over(&self) -> bool {
        self.decision()
            .is_some_and(|it| it != Decision::Continue || self.replays_in_a_row >= MAX_REPLAYS_IN_A_ROW)
    }

    fn decision(&self) -> Option<Decision> {
        self.sprt.as_ref().map(|sprt| sprt.decide(self.llr))
    }

    fn share(&self) -> f64 {
        let [losses, draws, wins] = self.games.map(|count| count as f64);
        (wins + draws / 2.0) / (losses + draws + wins).max(1.0)
    }

    pub fn live_score(&self) -> String {
        let elo = self
            .samples
            .summary()
            .and_then(|it| Some(format!(", Elo {:+.0} ± {:.0}", it.elo?, it.elo_margin?)));
        self.score_with(&elo.unwrap_or_default())
    }

    fn score_with(&self, figures: &str) -> String {
        let [losses, draws, wins] = self.games;
        let test = self.sprt.as_ref().map(|sprt| {
            let (low, high) = sprt.bounds();
            format!(", LLR {:.2} ({low:.2} to {high:.2})", self.llr)
        });
        format!(
            "+{wins} ={draws} -{losses}, {:.1}%{figures}{}",
            100.0 * self.share(),
            test.unwrap_or_default()
        )
    }

    pub fn to_json(&self) -> Value {
        let [losses, draws, wins] = self.games;
        let test =
            |sprt: &Sprt| json!({ "llr": self.llr, "bounds": sprt.bounds(), "decision": self.decision() });
        json!({
            "games": losses + draws + wins,
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "score": self.share(),
            "pairs": self.samples.0,
            "replayed_pairs": self.replays,
            "summary": self.samples.summary(),
            "sprt": self.sprt.as_ref().map(test),
        })
    }
}

impl fmt::Display for Duel<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{} games: {}", self.games.iter().sum::<u64>(), self.score_with(""))?;
        writeln!(out, "{}", self.samples)?;
        if self.replays > 0 {
            writeln!(
                out,
                "{} pairs replayed an earlier pair and are no samples; use more openings.",
                self.replays
            )?;
        }
        match self.decision() {
            Some(Decision::H1) => write!(out, "SPRT: H1, the greater lead, is accepted."),
            Some(Decision::H0) => write!(out, "SPRT: H0, the smaller lead, is accepted."),
            Some(Decision::Continue) => write!(out, "SPRT: undecided."),
            None => Ok(()),
        }
    }
}
